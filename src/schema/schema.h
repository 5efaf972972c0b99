/*
 * What the standard and ONNX Runtime say of each operator at each opset: whether it exists, its attributes,
 * the types of its operands, and which of those the CPU kernels take. These are facts, read from a generated
 * table; infer/conformance.c holds a node against them.
 */
#ifndef ONNXED_SCHEMA_SCHEMA_H
#define ONNXED_SCHEMA_SCHEMA_H

#include "graph/model.h"

/* A bit for each ElementType. */
typedef uint32_t TypeSet;

#define TYPE_BIT(name) (UINT32_C(1) << ELEMENT_##name)

typedef struct {
    TypeSet tensors;
    unsigned containers; /* A bit for each TypeKind. */
} Types;

enum { MOST_TYPE_VARIABLES = 26 };

/* An input or output. */
typedef struct {
    const char *name;
    int variable; /* Operands with the same one have the same type, unless they are `mixed`. */
    bool optional, repeats, mixed;
} Formal;

typedef VECTOR(Formal) Formals;

typedef struct {
    const char *name;
    AttributeKind kind;
    bool required;
    const char *words; /* What a string may be, as "edge|wrap"; NULL for anything. */
} FormalAttribute;

typedef struct {
    const char *domain, *name;
    int since;
    int expands_from; /* From this opset on, other operators can stand in for a missing kernel; or 0. */
    bool standard;    /* If not, it is ONNX Runtime's own. */
    bool in_runtime;  /* ONNX Runtime knows this version. */
    bool removed;     /* From `since` on the operator no longer exists. */
    bool lenient;     /* It may have attributes that are not listed. */
    Formals inputs, outputs;
    VECTOR(FormalAttribute) attributes;
    VECTOR(Types) types;   /* By variable. */
    VECTOR(Types) kernels; /* For each CPU kernel in turn, what it takes by variable. */
    const char *gaps;      /* For schema_expansion_gap; or NULL. */
} Schema;

/* The latest version that the opset has, or else the operator's first; NULL if it has none. */
const Schema *schema_find(Arena *arena, const char *domain, const char *name, int64_t opset);
/* The operator's version before or after this one, or NULL. */
const Schema *schema_earlier(Arena *arena, const Schema *schema);
const Schema *schema_later(Arena *arena, const Schema *schema);
/* For an operator that has no schema: one of that name in other letter case or another domain, or NULL. */
const Schema *schema_near_miss(Arena *arena, const char *domain, const char *name);
/* The newest opset in the table; 0 for a domain that it lacks. */
int schema_latest_opset(const char *domain);

/* The first variable for whose type the operator's expansion has no CPU kernel at that opset; or -1. */
int schema_expansion_gap(const Schema *schema, int64_t opset, const ElementType *elements);

static inline bool schema_exists_at(const Schema *schema, int64_t opset)
{
    return schema->since <= opset && !schema->removed;
}

/* What the operand at that place is; NULL if there is none such. */
static inline const Formal *formal_at(const Formals *formals, int index)
{
    if (index < formals->count)
        return &formals->items[index];
    const Formal *last = formals->count ? &formals->items[formals->count - 1] : NULL;
    return last && last->repeats ? last : NULL;
}

/* The place of the input that has taken over from an attribute of that name, or -1. */
int schema_input_named(const Schema *schema, const char *name);
/* NULL if it has none such. */
const FormalAttribute *schema_attribute(const Schema *schema, const char *name);
/* Whether it is not listed, and no checker would pass over it. */
bool schema_refuses_attribute(const Schema *schema, const char *name);
bool attribute_allows_word(const FormalAttribute *formal, const char *word);
/* "a list of integers" */
const char *attribute_kind_title(AttributeKind kind);

/* What is not known is always allowed. `element` counts only for a tensor. */
static inline bool types_allow(Types types, TypeKind kind, ElementType element)
{
    if (kind == TYPE_SEQUENCE || kind == TYPE_MAP || kind == TYPE_OPTIONAL)
        return types.containers >> kind & 1U;
    return kind != TYPE_TENSOR || element <= ELEMENT_UNKNOWN || element >= ELEMENT_COUNT ||
           types.tensors >> element & 1U;
}

/* "float32, int64 or a sequence" */
const char *types_text(Arena *arena, Types types);

#endif
