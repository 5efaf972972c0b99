/* What inference knows about one tensor, and where each of its sizes came from. All of it is immutable. */
#ifndef ONNXED_INFER_FACT_H
#define ONNXED_INFER_FACT_H

#include "dim/dim.h"
#include "graph/view.h"

typedef struct Frame Frame;
typedef struct Origin Origin;

/* A dim of a shape, or an element of a small integer tensor, with its history. */
typedef struct {
    const Dim *dim;
    const Origin *origin; /* NULL for a number that an attribute or the operator itself gives. */
    TensorId tensor;      /* The tensor that it was last part of, or NO_ID for one just computed. */
    int16_t index;        /* Its axis there, or for an element -1 minus its position. */
    uint16_t hops;        /* Nodes that it has passed unchanged since its origin. */
} Size;

typedef enum {
    ORIGIN_INPUT,      /* Axis `index` of the input `tensor`. */
    ORIGIN_WEIGHT,     /* Axis `index` of the constant `tensor`. */
    ORIGIN_CONSTANT,   /* Element `index` of the constant `tensor`. */
    ORIGIN_VALUE_INFO, /* Axis `index` of `tensor`, as the file records it or the user asserts it. */
    ORIGIN_DATA,       /* Not known before `node` runs. */
    ORIGIN_NODE,       /* Computed by `node`, from its parents and its attributes. */
} OriginKind;

/* A formula of several steps is several origins with the same node. */
struct Origin {
    OriginKind kind;
    NodeId node;
    TensorId tensor;
    int16_t index;
    bool assumed;     /* It may be false when an input is empty: show it, but never save or fold it. */
    bool from_values; /* Known only by following computed values, which a runtime does not do when loading. */
    const Frame *frame;
    const Dim *dim;
    const Origin *parents[2]; /* Or NULL. */
    uint16_t parent_hops[2];
};

typedef struct {
    int rank; /* Or UNKNOWN_RANK. */
    const Size *sizes;
} Shape;

/* An element of a small float tensor. */
typedef struct {
    enum { REAL_UNKNOWN, REAL_NUMBER, REAL_RATIO } kind;
    double number;
    Size numerator;      /* A ratio's. For a number, only its origin counts. */
    int64_t denominator; /* A ratio's, above 0. */
} Real;

typedef enum {
    BASIS_INFERRED,
    BASIS_RECORDED, /* From the file's value_info, because the operator has no rule. */
    BASIS_ASSERTED, /* From the user's `declare` edit. */
} Basis;

typedef enum { PRESENCE_UNKNOWN, PRESENCE_EMPTY, PRESENCE_FULL } Presence;

typedef struct Contents Contents;

typedef struct Fact {
    TypeKind kind;
    ElementType element; /* A tensor's elements, or a map's keys. */
    Shape shape;
    uint8_t basis;    /* A Basis. */
    bool after_error; /* An error upstream may be why it is not fully known. */
    bool after_edit;  /* An edit upstream may have outdated what the file records of it. */
    bool from_values; /* Known only by following computed values, which a runtime does not do when loading. */

    /* Known values, in row-major order. A constant's are read on demand, so here it may only have `data`. */
    int16_t value_count;
    const Size *integers; /* Or NULL. Booleans too. An unknown element is a hidden symbol. */
    const Real *reals;    /* Or NULL. */
    const Data *data;     /* The constant whose elements these are, in the same order; or NULL. */
    /*
     * Or NULL: the least and the greatest element, both really reached unless the tensor is empty. A float
     * tensor has them only if all its elements are whole.
     */
    const Size *extremes;
    /* Or NULL: such a pair for each position on the last axis, with NULL dims where there is none. */
    const Size *columns;

    const Contents *contents; /* Of a sequence, map or optional; else NULL. */
} Fact;

/* A tensor cut along an axis into parts of one size, but for a shorter last. */
typedef struct {
    Shape whole;
    int axis;
    Size part;
} Cut;

struct Contents {
    const Fact *item;         /* What all items share. Never NULL. */
    Size length;              /* A sequence's. */
    const Fact *const *items; /* Each item, where the length is a small number; else NULL. */
    Presence presence;        /* An optional's. */
    const Cut *cut;           /* Or NULL: what the items are, where their number is not known. */
};

/* Nothing known. */
extern const Fact UNKNOWN_FACT;

static inline bool has_rank(Shape shape)
{
    return shape.rank != UNKNOWN_RANK;
}

static inline bool size_is_assumed(Size size)
{
    return size.origin && size.origin->assumed;
}

/* Whether the rank and every dim can be written down. For a container, those of its items. */
bool fact_is_known(const Fact *fact);
/* Whether the shapes and the known integers are the same dims. Both facts are of one pool. */
bool facts_have_same_sizes(const Fact *a, const Fact *b);
/* Whether the types and shapes are the same, where all unknown dims count as equal. The pools may differ. */
bool facts_look_alike(const Fact *a, const Fact *b);
/* The number of elements, or -1 unless every dim is a number and the product fits. */
int64_t shape_fixed_count(Shape shape);

/* "[N, 3, (H + 1)//2, ?]", or "?" for an unknown rank. Names are raw. */
void shape_print(Text *out, Shape shape);
/* As type_print does. */
void fact_print(Text *out, const Fact *fact);
/* "[N, -1]" or "0.5" for known values, else nothing. Returns whether there were any. */
bool fact_print_values(Text *out, const Fact *fact);

#endif
