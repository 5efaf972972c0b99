/* Types and shapes as a file or the user declares them. */
#ifndef ONNXED_GRAPH_TYPE_H
#define ONNXED_GRAPH_TYPE_H

#include <stdint.h>

#include "base/text.h"

/* The numbers are the format's. A file may hold later ones, which are kept as they are. */
typedef enum {
    ELEMENT_UNKNOWN,
    ELEMENT_FLOAT32,
    ELEMENT_UINT8,
    ELEMENT_INT8,
    ELEMENT_UINT16,
    ELEMENT_INT16,
    ELEMENT_INT32,
    ELEMENT_INT64,
    ELEMENT_STRING,
    ELEMENT_BOOL,
    ELEMENT_FLOAT16,
    ELEMENT_FLOAT64,
    ELEMENT_UINT32,
    ELEMENT_UINT64,
    ELEMENT_COMPLEX64,
    ELEMENT_COMPLEX128,
    ELEMENT_BFLOAT16,
    ELEMENT_FLOAT8E4M3FN,
    ELEMENT_FLOAT8E4M3FNUZ,
    ELEMENT_FLOAT8E5M2,
    ELEMENT_FLOAT8E5M2FNUZ,
    ELEMENT_UINT4,
    ELEMENT_INT4,
    ELEMENT_FLOAT4E2M1,
    ELEMENT_FLOAT8E8M0,
    ELEMENT_UINT2,
    ELEMENT_INT2,
    ELEMENT_COUNT
} ElementType;

/* "float32" and "f32"; NULL for an unknown type. */
const char *element_name(ElementType element);
const char *element_short_name(ElementType element);
/* Takes either name, or ONNX's "float" and "double", in any case. ELEMENT_UNKNOWN if it is none. */
ElementType element_from_name(const char *name);
/* 0 for strings and unknown types. */
int element_bits(ElementType element);
/* Booleans count as integers here. */
bool element_is_integer(ElementType element);
bool element_is_signed(ElementType element);
bool element_is_float(ElementType element);

typedef enum { DECLARED_UNKNOWN, DECLARED_FIXED, DECLARED_NAMED } DeclaredKind;

/* As written: a size of -1 and the name "None" are kept. */
typedef struct {
    DeclaredKind kind;
    int64_t size;
    const char *name;
} DeclaredDim;

/* "None", "?", "-1" and the like, which exporters write for an unknown size. */
bool name_is_placeholder(const char *name);
/* What the dim means: negative sizes and placeholder names become unknown. */
DeclaredDim declared_dim_meaning(DeclaredDim dim);
bool declared_dim_equal(DeclaredDim a, DeclaredDim b);

typedef enum {
    TYPE_UNKNOWN,
    TYPE_TENSOR,
    TYPE_SPARSE,
    TYPE_SEQUENCE,
    TYPE_MAP,
    TYPE_OPTIONAL,
    TYPE_OPAQUE
} TypeKind;

enum { UNKNOWN_RANK = -1 };

typedef struct Type {
    TypeKind kind;
    ElementType element; /* A tensor's elements, or a map's keys. */
    int rank;            /* UNKNOWN_RANK where there is no shape. */
    const DeclaredDim *dims;
    const struct Type *inner; /* What a sequence, map or optional holds; may be NULL. */
} Type;

/* With their names. The type may be NULL. */
DeclaredDim declared_dim_copy(Arena *arena, DeclaredDim dim);
const Type *type_copy(Arena *arena, const Type *type);
/* Either may be NULL. */
bool type_equal(const Type *a, const Type *b);
/* "[N, 3, ?]", or "?" for an unknown rank. Names are raw. */
void declared_shape_print(Text *out, int rank, const DeclaredDim *dims);
/* "f32[N, 3]", "seq<f32[?]>", "map<i64, f32>"; "?" for NULL. */
void type_print(Text *out, const Type *type);

#endif
