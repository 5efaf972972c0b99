/* Which field holds which kind of type or attribute. */
#include "file/fields.h"

static const uint32_t TYPE_FIELDS[] = {
    [TYPE_TENSOR] = IN_TYPE_TENSOR, [TYPE_SPARSE] = IN_TYPE_SPARSE,     [TYPE_SEQUENCE] = IN_TYPE_SEQUENCE,
    [TYPE_MAP] = IN_TYPE_MAP,       [TYPE_OPTIONAL] = IN_TYPE_OPTIONAL, [TYPE_OPAQUE] = IN_TYPE_OPAQUE,
};

static const uint32_t ATTRIBUTE_FIELDS[] = {
    [ATTRIBUTE_FLOAT] = IN_ATTRIBUTE_FLOAT,
    [ATTRIBUTE_INT] = IN_ATTRIBUTE_INT,
    [ATTRIBUTE_STRING] = IN_ATTRIBUTE_STRING,
    [ATTRIBUTE_TENSOR] = IN_ATTRIBUTE_TENSOR,
    [ATTRIBUTE_GRAPH] = IN_ATTRIBUTE_GRAPH,
    [ATTRIBUTE_FLOATS] = IN_ATTRIBUTE_FLOATS,
    [ATTRIBUTE_INTS] = IN_ATTRIBUTE_INTS,
    [ATTRIBUTE_STRINGS] = IN_ATTRIBUTE_STRINGS,
    [ATTRIBUTE_TENSORS] = IN_ATTRIBUTE_TENSORS,
    [ATTRIBUTE_GRAPHS] = IN_ATTRIBUTE_GRAPHS,
    [ATTRIBUTE_SPARSE_TENSOR] = IN_ATTRIBUTE_SPARSE_TENSOR,
    [ATTRIBUTE_SPARSE_TENSORS] = IN_ATTRIBUTE_SPARSE_TENSORS,
    [ATTRIBUTE_TYPE] = IN_ATTRIBUTE_TYPE,
    [ATTRIBUTE_TYPES] = IN_ATTRIBUTE_TYPES,
};

static int place_of(const uint32_t *fields, int count, uint32_t number)
{
    for (int i = 1; i < count; i++)
        if (fields[i] == number)
            return i;
    return 0;
}

uint32_t type_field(TypeKind kind)
{
    return TYPE_FIELDS[kind];
}

uint32_t attribute_field(AttributeKind kind)
{
    return ATTRIBUTE_FIELDS[kind];
}

TypeKind type_kind_of_field(uint32_t number)
{
    return place_of(TYPE_FIELDS, COUNT_OF(TYPE_FIELDS), number);
}

AttributeKind attribute_kind_of_field(uint32_t number)
{
    return place_of(ATTRIBUTE_FIELDS, COUNT_OF(ATTRIBUTE_FIELDS), number);
}
