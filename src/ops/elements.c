/* The known elements of small tensors, and the lists of sizes and axes that operators take. */
#include "ops/elements.h"

#include "ops/scalar.h"

_Static_assert(LIMIT_RANK <= 64, "a set of axes is one word");

bool small_layout(Shape shape, Layout *layout)
{
    if (!has_rank(shape))
        return false;
    int stride = 1;
    bool empty = false;
    for (int i = shape.rank - 1; i >= 0; i--) {
        Size size = shape.sizes[i];
        if (!is_number(size) || number_of(size) < 0 || number_of(size) > LIMIT_KNOWN_VALUES / stride)
            return false;
        layout->dims[i] = number_of(size);
        layout->strides[i] = stride;
        if (size_is(size, 0))
            empty = true;
        else
            stride *= number_of(size);
    }
    layout->rank = shape.rank;
    layout->count = empty ? 0 : stride;
    return true;
}

int broadcast_source(const Layout *from, const Layout *to, int position)
{
    int source = 0;
    for (int i = 0; i < from->rank; i++)
        if (from->dims[i] > 1)
            source += from->strides[i] * coordinate(to, position, i + to->rank - from->rank);
    return source;
}

bool input_elements(Op *op, int index, Elements *elements)
{
    ElementType element = input_type(op, index);
    if (!small_layout(input(op, index), &elements->layout))
        return false;
    elements->integers = NULL;
    elements->reals = NULL;
    if (element_is_integer(element)) {
        Values values = input_values(op, index);
        elements->integers = values.items;
        return values.count == elements->layout.count;
    }
    if (!is_followed_float(element))
        return false;
    Reals reals = input_reals(op, index);
    elements->reals = reals.items;
    return reals.count == elements->layout.count;
}

bool known_elements(Op *op, int index, Elements *elements)
{
    return has_values(op, index) && input_elements(op, index, elements);
}

bool worth_following(const Op *op, int first)
{
    int known = 0, given = 0;
    for (int i = first; i < input_count(op); i++) {
        given += has_input(op, i);
        known += has_values(op, i);
    }
    return element_is_integer(input_type(op, first)) ? known > 0 : known == given;
}

bool new_elements(Op *op, ElementType element, Shape shape, NewElements *elements)
{
    bool integer = element_is_integer(element);
    if (!(integer || is_followed_float(element)) || !small_layout(shape, &elements->layout))
        return false;
    elements->integers = integer ? NEW_ARRAY(op_scratch(op), Size, elements->layout.count) : NULL;
    elements->reals = integer ? NULL : NEW_ARRAY(op_scratch(op), Real, elements->layout.count);
    return true;
}

void copy_element(NewElements *to, int position, const Elements *from, int source)
{
    if (to->integers)
        to->integers[position] = from->integers[source];
    else
        to->reals[position] = from->reals[source];
}

void set_output_elements(Op *op, int index, const NewElements *elements)
{
    if (elements->integers)
        set_output_values(op, index, (Values){elements->layout.count, elements->integers});
    else
        set_output_reals(op, index, (Reals){elements->layout.count, elements->reals});
}

void keep_extremes(Op *op, int index, int input_index)
{
    const Size *extremes = input_extremes(op, input_index);
    if (extremes)
        set_output_extremes(op, index, extremes[0], extremes[1]);
}

const Size *uniform_value(Op *op, int index)
{
    const Size *extremes = input_extremes(op, index);
    return extremes && extremes[0].dim == extremes[1].dim ? extremes : NULL;
}

void keep_uniform(Op *op, int index, int input_index)
{
    const Size *value = input_fact(op, input_index)->extremes ? uniform_value(op, input_index) : NULL;
    if (value)
        set_output_extremes(op, index, *value, *value);
}

bool usually_filled(Shape shape)
{
    for (int i = 0; i < shape.rank; i++) {
        const Dim *dim = shape.sizes[i].dim;
        if (dim->bounds[USUALLY].low < 1 && (dim->hidden || dim_is_constant(dim)))
            return false;
    }
    return has_rank(shape);
}

Values list_operand(Op *op, int index)
{
    shape_operand(op, index);
    input_of_rank_between(op, index, 1, 1);
    return input_values(op, index);
}

Values attribute_or_list(Op *op, const char *name, int index)
{
    Ints ints = attribute_ints(op, name);
    if (ints.count < 0)
        return has_input(op, index) ? list_operand(op, index) : (Values){-1, NULL};
    Size *items = NEW_ARRAY(op_scratch(op), Size, ints.count);
    for (int i = 0; i < ints.count; i++)
        items[i] = attribute_entry(op, attribute(op, name), i);
    return (Values){ints.count, items};
}

bool has_list(Op *op, const char *name, int index)
{
    if (has_input(op, index))
        return shape_fixed_count(input(op, index)) != 0;
    return attribute_ints(op, name).count > 0;
}

Size entry_or_unknown(Op *op, Values values, int index)
{
    return values.count < 0 ? unknown_integer(op, ELEMENT_INT64) : values.items[index];
}

Size sum_of(Op *op, Values values)
{
    Size sum = values.count > 0 ? values.items[0] : number(op, 0);
    for (int i = 1; i < values.count; i++)
        sum = plus(op, sum, values.items[i]);
    return sum;
}

Shape shape_of_values(Op *op, Values values)
{
    Size *sizes = new_sizes(op, values.count);
    for (int i = 0; i < values.count; i++) {
        because(op, "a size cannot be negative");
        require_at_most(op, number(op, 0), values.items[i]);
        sizes[i] = values.items[i];
    }
    return (Shape){values.count, sizes};
}

Size whole_scalar(Op *op, int index)
{
    if (!element_is_float(input_type(op, index)))
        return input_scalar(op, index);
    because(op, "it must be a single number");
    require_equal(op, element_count(op, input(op, index)), number(op, 1));
    Reals reals = input_reals(op, index);
    return real_to_integer(op, reals.count == 1 ? reals.items[0] : UNKNOWN_REAL, ROUND_TO_ZERO);
}

uint64_t axis_set(Op *op, Ints axes, int rank, bool may_repeat)
{
    uint64_t set = 0;
    for (int i = 0; i < axes.count; i++) {
        int index = axis_index(op, axes.items[i], rank);
        if (has_axis(set, index) && !may_repeat)
            conflict(op, "axis %d is named twice", index);
        set |= UINT64_C(1) << index;
    }
    return set;
}
