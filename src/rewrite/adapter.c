/* What an adapter makes of axes and types. adapter_nodes.c builds it. */
#include "rewrite/adapter.h"

#include <string.h>

void adapter_lay_out(Arena *arena, Adapter *adapter, const char *from, const char *to)
{
    int rank = strlen(to), *axes = NEW_ARRAY(arena, int, rank);
    const char *letters = adapter->axes ? adapter->letters : from;
    bool same = rank == (int)strlen(letters);
    for (int i = 0; i < rank; i++) {
        const char *at = strchr(from, to[i]);
        axes[i] = !at ? ADDED_AXIS : adapter->axes ? adapter->axes[at - from] : at - from;
        /* A letter that comes back is the axis that was dropped. */
        const char *dropped = !at && adapter->axes ? strchr(letters, to[i]) : NULL;
        if (dropped && adapter_outer_axis(adapter, dropped - letters) < 0)
            axes[i] = dropped - letters;
        same &= axes[i] == i;
    }
    *adapter = (Adapter){adapter->element, rank, same ? NULL : axes, letters};
}

int adapter_outer_axis(const Adapter *adapter, int inner_axis)
{
    for (int i = 0; adapter->axes && i < adapter->rank; i++)
        if (adapter->axes[i] == inner_axis)
            return i;
    return adapter->axes ? -1 : inner_axis;
}

const Type *adapter_type(Arena *arena, const Adapter *adapter, const Type *inner)
{
    if (!adapter->element && !adapter->axes)
        return inner;
    Type type = inner && inner->kind == TYPE_TENSOR ? *inner : (Type){TYPE_TENSOR, .rank = UNKNOWN_RANK};
    type.element = adapter->element ? adapter->element : type.element;
    if (adapter->axes) {
        DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, adapter->rank);
        for (int i = 0; i < adapter->rank; i++) {
            if (adapter->axes[i] == ADDED_AXIS)
                dims[i] = (DeclaredDim){DECLARED_FIXED, 1};
            else if (type.rank == (int)strlen(adapter->letters))
                dims[i] = type.dims[adapter->axes[i]];
        }
        type.rank = adapter->rank;
        type.dims = dims;
    }
    return COPY_ARRAY(arena, Type, &type, 1);
}

int cast_opset(ElementType element)
{
    static const struct {
        ElementType last;
        int opset;
    } since[] = {{ELEMENT_INT64, 6},      {ELEMENT_STRING, 9},      {ELEMENT_UINT64, 6},
                 {ELEMENT_COMPLEX128, 0}, {ELEMENT_BFLOAT16, 13},   {ELEMENT_FLOAT8E5M2FNUZ, 19},
                 {ELEMENT_INT4, 21},      {ELEMENT_FLOAT4E2M1, 23}, {ELEMENT_FLOAT8E8M0, 24},
                 {ELEMENT_INT2, 25}};
    for (int i = 0; i < COUNT_OF(since); i++)
        if (element <= since[i].last)
            return since[i].opset;
    return 0;
}
