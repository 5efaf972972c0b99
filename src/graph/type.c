#include "graph/type.h"

#include <string.h>
#include <strings.h>

typedef enum { OTHER, UNSIGNED, SIGNED, FLOATING } Class;

static const struct {
    const char *name, *short_name;
    int bits;
    Class class;
} ELEMENTS[ELEMENT_COUNT] = {
    [ELEMENT_FLOAT32] = {"float32", "f32", 32, FLOATING},
    [ELEMENT_UINT8] = {"uint8", "u8", 8, UNSIGNED},
    [ELEMENT_INT8] = {"int8", "i8", 8, SIGNED},
    [ELEMENT_UINT16] = {"uint16", "u16", 16, UNSIGNED},
    [ELEMENT_INT16] = {"int16", "i16", 16, SIGNED},
    [ELEMENT_INT32] = {"int32", "i32", 32, SIGNED},
    [ELEMENT_INT64] = {"int64", "i64", 64, SIGNED},
    [ELEMENT_STRING] = {"string", "str", 0, OTHER},
    [ELEMENT_BOOL] = {"bool", "bool", 8, UNSIGNED},
    [ELEMENT_FLOAT16] = {"float16", "f16", 16, FLOATING},
    [ELEMENT_FLOAT64] = {"float64", "f64", 64, FLOATING},
    [ELEMENT_UINT32] = {"uint32", "u32", 32, UNSIGNED},
    [ELEMENT_UINT64] = {"uint64", "u64", 64, UNSIGNED},
    [ELEMENT_COMPLEX64] = {"complex64", "c64", 64, OTHER},
    [ELEMENT_COMPLEX128] = {"complex128", "c128", 128, OTHER},
    [ELEMENT_BFLOAT16] = {"bfloat16", "bf16", 16, FLOATING},
    [ELEMENT_FLOAT8E4M3FN] = {"float8e4m3fn", "f8e4m3fn", 8, FLOATING},
    [ELEMENT_FLOAT8E4M3FNUZ] = {"float8e4m3fnuz", "f8e4m3fnuz", 8, FLOATING},
    [ELEMENT_FLOAT8E5M2] = {"float8e5m2", "f8e5m2", 8, FLOATING},
    [ELEMENT_FLOAT8E5M2FNUZ] = {"float8e5m2fnuz", "f8e5m2fnuz", 8, FLOATING},
    [ELEMENT_UINT4] = {"uint4", "u4", 4, UNSIGNED},
    [ELEMENT_INT4] = {"int4", "i4", 4, SIGNED},
    [ELEMENT_FLOAT4E2M1] = {"float4e2m1", "f4e2m1", 4, FLOATING},
    [ELEMENT_FLOAT8E8M0] = {"float8e8m0", "f8e8m0", 8, FLOATING},
    [ELEMENT_UINT2] = {"uint2", "u2", 2, UNSIGNED},
    [ELEMENT_INT2] = {"int2", "i2", 2, SIGNED},
};

static int row(ElementType element)
{
    return element > ELEMENT_UNKNOWN && element < ELEMENT_COUNT ? element : ELEMENT_UNKNOWN;
}

const char *element_name(ElementType element)
{
    return ELEMENTS[row(element)].name;
}

const char *element_short_name(ElementType element)
{
    return ELEMENTS[row(element)].short_name;
}

ElementType element_from_name(const char *name)
{
    for (int i = ELEMENT_UNKNOWN + 1; i < ELEMENT_COUNT; i++)
        if (strcasecmp(name, ELEMENTS[i].name) == 0 || strcasecmp(name, ELEMENTS[i].short_name) == 0)
            return i;
    if (strcasecmp(name, "float") == 0)
        return ELEMENT_FLOAT32;
    return strcasecmp(name, "double") == 0 ? ELEMENT_FLOAT64 : ELEMENT_UNKNOWN;
}

int element_bits(ElementType element)
{
    return ELEMENTS[row(element)].bits;
}

bool element_is_integer(ElementType element)
{
    return ELEMENTS[row(element)].class == UNSIGNED || element_is_signed(element);
}

bool element_is_signed(ElementType element)
{
    return ELEMENTS[row(element)].class == SIGNED;
}

bool element_is_float(ElementType element)
{
    return ELEMENTS[row(element)].class == FLOATING;
}

bool name_is_placeholder(const char *name)
{
    static const char placeholders[][sizeof "unknown"] = {"",     "?",    "*",       "-1",
                                                          "none", "null", "missing", "unknown"};
    for (int i = 0; i < COUNT_OF(placeholders); i++)
        if ((name[0] | ' ') == (placeholders[i][0] | ' ') && strcasecmp(name, placeholders[i]) == 0)
            return true;
    return false;
}

DeclaredDim declared_dim_meaning(DeclaredDim dim)
{
    bool unknown = dim.kind == DECLARED_FIXED ? dim.size < 0
                                              : dim.kind == DECLARED_NAMED && name_is_placeholder(dim.name);
    return unknown ? (DeclaredDim){.kind = DECLARED_UNKNOWN} : dim;
}

bool declared_dim_equal(DeclaredDim a, DeclaredDim b)
{
    if (a.kind != b.kind)
        return false;
    return a.kind == DECLARED_FIXED ? a.size == b.size
                                    : a.kind == DECLARED_UNKNOWN || strcmp(a.name, b.name) == 0;
}

bool type_equal(const Type *a, const Type *b)
{
    if (!a || !b || a == b)
        return a == b;
    if (a->kind != b->kind || a->element != b->element || !type_equal(a->inner, b->inner))
        return false;
    if (a->kind != TYPE_TENSOR && a->kind != TYPE_SPARSE)
        return true;
    if (a->rank != b->rank)
        return false;
    for (int i = 0; i < a->rank; i++)
        if (!declared_dim_equal(a->dims[i], b->dims[i]))
            return false;
    return true;
}

void declared_shape_print(Text *out, int rank, const DeclaredDim *dims)
{
    if (rank == UNKNOWN_RANK) {
        text_append(out, "?");
        return;
    }
    text_append(out, "[");
    for (int i = 0; i < rank; i++) {
        DeclaredDim dim = dims[text_shown_axis(out, rank, i)];
        text_append(out, i ? ", " : "");
        if (dim.kind == DECLARED_FIXED)
            text_append_integer(out, dim.size);
        else
            text_append(out, dim.kind == DECLARED_NAMED ? dim.name : "?");
    }
    text_append(out, "]");
}

void type_print(Text *out, const Type *type)
{
    const char *element = type && element_short_name(type->element) ? element_short_name(type->element) : "?";
    switch (type ? type->kind : TYPE_UNKNOWN) {
    case TYPE_UNKNOWN:
        text_append(out, "?");
        return;
    case TYPE_OPAQUE:
        text_append(out, "opaque");
        return;
    case TYPE_TENSOR:
    case TYPE_SPARSE:
        text_append(out, type->kind == TYPE_SPARSE ? "sparse " : "");
        text_append(out, element);
        if (type->rank != UNKNOWN_RANK)
            declared_shape_print(out, type->rank, type->dims);
        return;
    case TYPE_MAP:
        text_format(out, "map<%s, ", element);
        break;
    case TYPE_SEQUENCE:
        text_append(out, "seq<");
        break;
    case TYPE_OPTIONAL:
        text_append(out, "optional<");
        break;
    }
    type_print(out, type->inner);
    text_append(out, ">");
}

DeclaredDim declared_dim_copy(Arena *arena, DeclaredDim dim)
{
    dim.name = dim.kind == DECLARED_NAMED ? arena_string(arena, dim.name) : NULL;
    return dim;
}

const Type *type_copy(Arena *arena, const Type *type)
{
    if (!type)
        return NULL;
    Type *copy = COPY_ARRAY(arena, Type, type, 1);
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, type->rank > 0 ? type->rank : 0);
    for (int i = 0; i < type->rank; i++)
        dims[i] = declared_dim_copy(arena, type->dims[i]);
    copy->dims = dims;
    copy->inner = type_copy(arena, type->inner);
    return copy;
}
