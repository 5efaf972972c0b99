/* A rule's view of its node and attributes. */
#include <string.h>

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

static const Attribute *function_default(const Scope *function, const char *name)
{
    for (int i = 0; i < function->default_count; i++)
        if (strcmp(function->defaults[i].name, name) == 0)
            return function->defaults[i].reference ? NULL : &function->defaults[i];
    return NULL;
}

static const Attribute *resolve(const View *view, const Frame *frame, const Attribute *found)
{
    if (!found || !found->reference)
        return found;
    if (!frame->caller)
        return NULL;
    const Attribute *given =
        resolve(view, frame->caller, node_attribute(view_node(view, frame->call), found->reference));
    return given ? given : function_default(view_scope(view, frame->root), found->reference);
}

const Attribute *engine_attribute(const Engine *engine, const Node *node, const char *name)
{
    return resolve(engine->view, engine->frame, node_attribute(node, name));
}

const Attribute *attribute(Op *op, const char *name)
{
    return engine_attribute(op->engine, op->node, name);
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
