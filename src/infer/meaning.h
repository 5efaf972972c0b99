/*
 * What an operator does, beyond the shape of its result. Each row of the operator table points at one
 * Meaning; whatever it does not say is unknown, and unknown never counts as safe.
 */
#ifndef ONNXED_INFER_MEANING_H
#define ONNXED_INFER_MEANING_H

#include "dim/quantity.h"
#include "infer/analysis.h"

typedef enum {
    ROLE_UNKNOWN,
    ROLE_DATA,
    ROLE_WEIGHT,  /* Learned, and the same for every sample. */
    ROLE_STATE,   /* What earlier steps left: a recurrent layer's state, or a cache of keys. */
    ROLE_SIZES,   /* Sizes, bounds, counts or scales of axes. */
    ROLE_AXES,    /* Numbers of axes. */
    ROLE_INDICES, /* Positions on the axes that the node selects from. */
    ROLE_SETTING, /* A condition, a threshold, a quantisation scale. */
} Role;

/*
 * What a node does along one axis of one operand. The letters are those of Meaning.operands. Positions are
 * apart if changing one changes only that position of the results, and swapping two, in every operand that
 * has the axis, swaps them in the results. tests/ops/test_meanings.c holds each such claim against a kernel.
 */
typedef enum {
    AXIS_UNKNOWN = '?',
    AXIS_APART = 'a',     /* Treats each position alike and by itself, as Relu does. */
    AXIS_BATCH = 'b',     /* The same, and the operator's fixed layout calls this axis the batch. */
    AXIS_COMBINED = 'c',  /* A reduction, Softmax, attention, statistics. */
    AXIS_MEASURED = 'm',  /* Reads only its size. */
    AXIS_REGROUPED = 'r', /* Merges or divides it, keeping the order of the elements. */
    AXIS_SELECTED = 's',  /* Picks, cuts, joins or repeats positions, without combining them. */
    AXIS_TIME = 't',      /* Steps along it, carrying a state. */
    AXIS_WINDOW = 'w',    /* Combines neighbours. */
} AxisUse;

/* How the elements of the results relate to those of the first operand. */
typedef enum {
    RESULT_COMPUTED,
    RESULT_COPIED,    /* They are its elements, moved or converted to another type. */
    RESULT_COMPARED,  /* They depend only on the order or the equality of its elements. */
    RESULT_SUMMED,    /* They are totals, which grow with the size of the combined axes. */
    RESULT_POSITIONS, /* They number positions, or add up along an axis: Range, NonZero, CumSum. */
    RESULT_RANDOM,
    RESULT_CONSTANT, /* They stand in the node itself. */
} ResultKind;

/* A node in one call of its graph, with what inference knows there. */
typedef struct {
    const Analysis *analysis;
    const Frame *frame; /* NULL means what it does in analysis_fact. */
    NodeId id;
    const Node *node;
    int opset;
    const struct Meaning *meaning; /* Never NULL. */
} Site;

typedef struct Meaning {
    /*
     * One word for each operand: its role, then after a colon a letter for each axis, as in
     * "data:bcw* weight weight". A letter before "*" fills as many axes as the rank leaves, and "f" leaves
     * the answer to `axis_use`. "-" is an operand of unknown role, and "..." repeats the last word.
     */
    const char *operands;
    AxisUse (*axis_use)(const Site *site, int operand, int axis, int rank);
    /* NULL if it multiplies no matrices and applies no filters. */
    Quantity (*multiply_adds)(Arena *arena, const Site *site);
    ResultKind result;
    bool any_rank;     /* It takes any number of leading axes. */
    bool shares_scale; /* It quantises with one scale for the whole operand, so positions are only nearly
                          apart. */
} Meaning;

#define COST_NOT_KNOWN ((Quantity){.incomplete = true})
/* For Meaning.multiply_adds, where the work has not been counted. */
Quantity uncounted(Arena *arena, const Site *site);

/* site.c */
Site site_at(const Analysis *analysis, const Frame *frame, NodeId id);
/* The operand or result at that index, or NO_ID. */
TensorId site_operand(const Site *site, int index);
TensorId site_result(const Site *site, int index);
/* Unknown for one that is omitted. */
const Fact *operand_fact(const Site *site, int index);
Shape operand_shape(const Site *site, int index);
Shape result_shape(const Site *site, int index);
/* With a reference to the caller's resolved. NULL if absent. */
const Attribute *site_attribute(const Site *site, const char *name);
int64_t site_int(const Site *site, const char *name, int64_t fallback);
const char *site_string(const Site *site, const char *name, const char *fallback);
/* An axis as a position from 0, or -1 if there is no such axis. */
int axis_position(int64_t axis, int rank);

/* meaning.c */
Role operand_role(const Meaning *meaning, int operand);
/* The first operand with that role, or -1. */
int operand_with_role(const Meaning *meaning, Role role);
/* Whether the operator's layout fixes a batch axis, as Conv's and LSTM's do; and whether in that operand. */
bool names_a_batch(const Meaning *meaning);
bool operand_has_batch(const Site *site, int operand);
AxisUse axis_use(const Site *site, int operand, int axis);
/* The same if the operand had that rank. */
AxisUse axis_use_at_rank(const Site *site, int operand, int axis, int rank);
/* Whether it reads nothing of its operand but the shape, as Shape and Size do. */
bool only_measures(const Meaning *meaning);
/* Whether the text of Meaning.operands follows its syntax. */
bool meaning_is_well_formed(const Meaning *meaning);

static inline bool keeps_apart(AxisUse use)
{
    return use == AXIS_APART || use == AXIS_BATCH;
}

#endif
