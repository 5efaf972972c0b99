/*
 * The dim algebra: interned, canonical integer expressions. It knows nothing of ONNX.
 *
 * A dim is a sum of products of atoms; an atom is a symbol, a floor division, a minimum or a maximum.
 * `a % b` is kept as `a - b*(a//b)`, so that padding to a multiple cancels. Within one pool, equal dims
 * are equal pointers. No function returns NULL unless it says so: a result that overflows or passes the
 * limits is a new hidden symbol.
 */
#ifndef ONNXED_DIM_DIM_H
#define ONNXED_DIM_DIM_H

#include <stdint.h>

#include "base/text.h"

typedef struct DimPool DimPool;
typedef struct Dim Dim;

typedef enum { DIM_CONSTANT, DIM_SYMBOL, DIM_FLOOR, DIM_MIN, DIM_MAX, DIM_PRODUCT, DIM_SUM } DimKind;

/* Inclusive. INT64_MIN and INT64_MAX stand for no bound. */
typedef struct {
    int64_t low, high;
} Bounds;

#define BOUNDS_ANY ((Bounds){INT64_MIN, INT64_MAX})
#define BOUNDS_SIZE ((Bounds){0, INT64_MAX})

/* An input's size is USUALLY at least 1, which keeps expressions short, but is ALWAYS only at least 0. */
typedef enum { USUALLY, ALWAYS } Certainty;

typedef struct {
    int64_t coefficient;
    const Dim *dim; /* An atom or a product. */
} Term;

struct Dim {
    DimKind kind;
    int id;                     /* Dense, from 0, in the order of creation. */
    int weight;                 /* Numbers, names and operators, written out. */
    bool hidden;                /* Holds a hidden symbol, and so prints as "?". */
    bool overflowed;            /* Holds a hidden symbol that stands for a result beyond 64 bits. */
    bool has_extreme;           /* Holds a minimum or a maximum. */
    uint8_t count;              /* Of terms, or of operands. */
    Bounds bounds[2];           /* By Certainty. */
    int64_t constant;           /* A constant's value, or a sum's constant term. */
    const char *name;           /* A symbol's; NULL if hidden. */
    const Term *terms;          /* A sum's. */
    const Dim *const *operands; /* A product's atoms, or the two sides of a floor, minimum or maximum. */
};

DimPool *dim_pool_create(Arena *arena);
/* One more than the highest id. */
int dim_pool_count(const DimPool *pool);
/* How often a result has relied on sizes being at least 1. Read it before and after a calculation. */
int64_t dim_pool_assumptions(const DimPool *pool);

const Dim *dim_constant(DimPool *pool, int64_t value);
/* An input's size: the same symbol for the same name, which is copied, and a new hidden one for NULL. */
const Dim *dim_symbol(DimPool *pool, const char *name);
/* A new hidden symbol for any other integer. */
const Dim *dim_hidden(DimPool *pool, Bounds bounds);

const Dim *dim_add(DimPool *pool, const Dim *a, const Dim *b);
const Dim *dim_subtract(DimPool *pool, const Dim *a, const Dim *b);
const Dim *dim_multiply(DimPool *pool, const Dim *a, const Dim *b);
/* As Python's // and %. Division by zero gives a hidden symbol. */
const Dim *dim_floor_divide(DimPool *pool, const Dim *a, const Dim *b);
const Dim *dim_modulo(DimPool *pool, const Dim *a, const Dim *b);
const Dim *dim_min(DimPool *pool, const Dim *a, const Dim *b);
const Dim *dim_max(DimPool *pool, const Dim *a, const Dim *b);
/* The q with a == q*b as polynomials, or NULL. */
const Dim *dim_exact_quotient(DimPool *pool, const Dim *a, const Dim *b);
/* The largest number times atoms that divides every term of both; 1 if there is none. */
const Dim *dim_common_factor(DimPool *pool, const Dim *a, const Dim *b);

/* Proofs: false means "not shown", never "untrue". */
bool dim_at_most(DimPool *pool, const Dim *a, const Dim *b, Certainty certainty);
bool dim_less(DimPool *pool, const Dim *a, const Dim *b, Certainty certainty);
bool dim_differs(DimPool *pool, const Dim *a, const Dim *b, Certainty certainty);

static inline bool dim_is_constant(const Dim *dim)
{
    return dim->kind == DIM_CONSTANT;
}

static inline bool dim_is(const Dim *dim, int64_t value)
{
    return dim->kind == DIM_CONSTANT && dim->constant == value;
}

/* One of its `count` parts: a sum's term without the coefficient, or else an operand. */
static inline const Dim *dim_part(const Dim *dim, int index)
{
    return dim->kind == DIM_SUM ? dim->terms[index].dim : dim->operands[index];
}

/* Calls `visit` for each occurrence of a symbol. */
void dim_each_symbol(const Dim *dim, void (*visit)(void *context, const Dim *symbol), void *context);
bool dim_mentions(const Dim *dim, const Dim *symbol);
/* Whether two dims of any pools are the same expression, whatever order their terms have. */
bool dim_equal(const Dim *a, const Dim *b);
/* Rebuilds the dim with each symbol replaced; `replace` returns the symbol itself to keep it. */
const Dim *dim_substitute(DimPool *pool, const Dim *dim,
                          const Dim *(*replace)(void *context, const Dim *symbol), void *context);
/* Rebuilds the dim with each minimum and maximum replaced by what `decide` gives, unless that is NULL. */
const Dim *dim_decide_extremes(DimPool *pool, const Dim *dim,
                               const Dim *(*decide)(void *context, DimKind kind, const Dim *a, const Dim *b),
                               void *context);
/* Bounds that hold while each symbol stays within its own. Exact where those are single numbers. */
Bounds dim_evaluate(const Dim *dim, Bounds (*bounds_of)(void *context, const Dim *symbol), void *context);

/* Whether the name can stand in an expression without back quotes. */
bool name_is_identifier(const char *name);
/* A Python expression, or "?" if anything in it is hidden. Names are raw. */
void dim_print(Text *out, const Dim *dim);
const char *dim_text(Arena *arena, const Dim *dim);
/* The same, but `name_of` spells each symbol, hidden ones too, and its text is used as it is. */
void dim_print_with(Text *out, const Dim *dim, const char *(*name_of)(void *context, const Dim *symbol),
                    void *context);
/* Reads what dim_print writes. NULL if the text is no expression, or `lookup` gives NULL for a name in it. */
const Dim *dim_parse(DimPool *pool, const char *text, const Dim *(*lookup)(void *context, const char *name),
                     void *context);

#endif
