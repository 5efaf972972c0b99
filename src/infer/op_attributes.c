/* A rule's view of its node and attributes. */
#include "infer/internal.h"

const char *op_type(const Op *op)
{
    return op->node->op_type;
}

int op_opset(const Op *op)
{
    return op->opset;
}

Arena *op_arena(Op *op)
{
    return op->engine->arena;
}

const Attribute *attribute(Op *op, const char *name)
{
    return frame_attribute(op->engine->view, op->engine->frame, op->node, name);
}

const Attribute *required_attribute(Op *op, const char *name)
{
    const Attribute *found = attribute(op, name);
    if (!found)
        malformed(op, "the attribute %s is missing", name);
    return found;
}

/* NULL if absent. */
static const Attribute *single(Op *op, const char *name, AttributeKind kind, const char *what)
{
    const Attribute *found = attribute(op, name);
    if (found && (found->kind != kind || found->count != 1))
        malformed(op, "the attribute %s must be %s", name, what);
    return found;
}

int64_t attribute_int(Op *op, const char *name, int64_t fallback)
{
    const Attribute *found = single(op, name, ATTRIBUTE_INT, "an integer");
    return found ? found->ints[0] : fallback;
}

int64_t required_int(Op *op, const char *name)
{
    required_attribute(op, name);
    return attribute_int(op, name, 0);
}

bool attribute_flag(Op *op, const char *name)
{
    return attribute_int(op, name, 0) != 0;
}

double attribute_float(Op *op, const char *name, double fallback)
{
    const Attribute *found = single(op, name, ATTRIBUTE_FLOAT, "a float");
    return found ? found->floats[0] : fallback;
}

const char *attribute_string(Op *op, const char *name, const char *fallback)
{
    const Attribute *found = single(op, name, ATTRIBUTE_STRING, "a string");
    return found ? found->strings[0] : fallback;
}

Ints attribute_ints(Op *op, const char *name)
{
    const Attribute *found = attribute(op, name);
    if (!found)
        return (Ints){-1, NULL};
    if (found->count && !found->ints)
        malformed(op, "the attribute %s must be a list of integers", name);
    return (Ints){found->count, found->ints};
}

Ints required_ints(Op *op, const char *name)
{
    required_attribute(op, name);
    return attribute_ints(op, name);
}

Size attribute_entry(Op *op, const Attribute *list, int index)
{
    if (!list->formulas || !op->engine->options.seeks_repairs || dim_is_constant(list->formulas[index]))
        return number(op, list->ints[index]);
    return derived(op, list->formulas[index], (Size){0}, (Size){0});
}
