/* Setting a node's outputs. */
#include "infer/internal.h"

int output_count(const Op *op)
{
    return op->node->output_count;
}

bool has_output(const Op *op, int index)
{
    return index >= 0 && index < op->node->output_count && op->node->outputs[index] != NO_ID;
}

/* A size that comes out of computed values is one that a runtime does not see when it loads the model. */
static Size mark_from_values(Op *op, Size size)
{
    if (!op->from_values || size.index >= 0 || !size.origin || size.origin->from_values)
        return size;
    Origin *origin = COPY_ARRAY(op_arena(op), Origin, size.origin, 1);
    origin->from_values = true;
    size.origin = origin;
    return size;
}

static void check_size(Op *op, Size size)
{
    if (size.dim->overflowed)
        conflict(op, "a size of its output overflows 64 bits");
    /* A size that was already an axis of an earlier tensor was checked there. */
    if (size.dim->bounds[ALWAYS].low < 0 && (size.tensor == NO_ID || size.index < 0)) {
        because(op, "a size of its output must not be negative");
        require_at_most(op, number(op, 0), size);
    }
}

void set_output(Op *op, int index, Shape shape)
{
    if (!has_output(op, index))
        return;
    Fact *fact = &op->outputs[index];
    *fact = (Fact){TYPE_TENSOR, fact->element, UNKNOWN_SHAPE};
    if (!has_rank(shape))
        return;
    if (shape.rank > LIMIT_RANK)
        new_sizes(op, shape.rank);
    Size *sizes = NEW_ARRAY(op->engine->arena, Size, shape.rank);
    bool fixed = true;
    for (int i = 0; i < shape.rank; i++) {
        const Size *size = &shape.sizes[i];
        check_size(op, *size);
        /* Most sizes are handed on from an operand's shape, and need none of these steps. */
        if (!size->origin || size->dim->has_extreme || size->index < 0) {
            sizes[i] = mark_from_values(op, size_as_decided(op, size_simplified(op, *size)));
            size = &sizes[i];
        }
        sizes[i] = size_relabelled(size, op->node->outputs[index], i, 1);
        fixed &= is_number(sizes[i]) && !size_is(sizes[i], 0);
    }
    if (fixed && shape_fixed_count((Shape){shape.rank, sizes}) < 0)
        conflict(op, "the element count of its output overflows 64 bits");
    fact->shape = (Shape){shape.rank, sizes};
}

void set_output_type(Op *op, int index, int64_t element)
{
    if (!has_output(op, index))
        return;
    if (op->outputs[index].kind == TYPE_UNKNOWN)
        op->outputs[index].kind = TYPE_TENSOR;
    op->outputs[index].element = element > 0 && element <= INT32_MAX ? element : ELEMENT_UNKNOWN;
}

static bool takes_values(const Op *op, int index, int count)
{
    return has_output(op, index) && count >= 0 && count <= LIMIT_KNOWN_VALUES &&
           count == shape_fixed_count(op->outputs[index].shape);
}

void set_output_values(Op *op, int index, Values values)
{
    if (!takes_values(op, index, values.count))
        return;
    Size sizes[LIMIT_KNOWN_VALUES];
    for (int i = 0; i < values.count; i++) {
        /* A tensor's own arithmetic wraps, which is no fault. */
        bool wrapped = values.items[i].dim->overflowed;
        sizes[i] = wrapped ? unknown_between(op, BOUNDS_ANY) : size_as_decided(op, values.items[i]);
    }
    op->outputs[index].value_count = values.count;
    op->outputs[index].reals = NULL;
    op->outputs[index].integers =
        engine_relabel_sizes(op->engine, sizes, values.count, op->node->outputs[index], true, 1);
}

void set_output_reals(Op *op, int index, Reals reals)
{
    if (!takes_values(op, index, reals.count))
        return;
    op->outputs[index].value_count = reals.count;
    op->outputs[index].integers = NULL;
    op->outputs[index].reals = COPY_ARRAY(op_arena(op), Real, reals.items, reals.count);
}

void set_output_extremes(Op *op, int index, Size least, Size greatest)
{
    if (!has_output(op, index) || least.dim->overflowed || greatest.dim->overflowed)
        return;
    Fact *fact = &op->outputs[index];
    fact->extremes = COPY_ARRAY(op_arena(op), Size, ((Size[]){least, greatest}), 2);
    if (least.dim == greatest.dim && element_is_integer(fact->element) && !fact->integers &&
        shape_fixed_count(fact->shape) == 1)
        set_output_values(op, index, (Values){1, &least});
}

void set_output_columns(Op *op, int index, const Size *columns)
{
    if (has_output(op, index))
        op->outputs[index].columns = columns;
}

void keep_elements(Op *op, int index, int input_index)
{
    if (!has_output(op, index) || !has_input(op, input_index))
        return;
    /* Integers are read now, so that their origin is the constant and not this output. */
    const Fact *from = input_fact(op, input_index);
    if (element_is_integer(from->element))
        from = engine_fact_with_values(op->engine, op->node->inputs[input_index]);
    Fact *to = &op->outputs[index];
    to->extremes = from->extremes;
    if (from->columns && to->shape.rank > 0 && axis(op, to->shape, -1).dim == axis(op, from->shape, -1).dim)
        to->columns = from->columns;
    if (from->data && from->data->count == shape_fixed_count(to->shape))
        to->data = from->data;
    if (from->integers)
        set_output_values(op, index, (Values){from->value_count, from->integers});
    else if (from->reals)
        set_output_reals(op, index, (Reals){from->value_count, from->reals});
}

void set_output_fact(Op *op, int index, const Fact *fact)
{
    if (!has_output(op, index))
        return;
    ElementType known = op->outputs[index].element;
    op->outputs[index] = *fact;
    engine_relabel(op->engine, &op->outputs[index], op->node->outputs[index], 1);
    op->outputs[index].basis = BASIS_INFERRED;
    if (!fact->element && !fact->contents && known)
        set_output_type(op, index, known);
}

void set_output_constant(Op *op, int index, const Data *data)
{
    if (has_output(op, index))
        op->outputs[index] = engine_constant_fact(op->engine, op->node->outputs[index], data);
}
