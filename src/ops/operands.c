/* Checks of operands and attributes that the rules of layers share. */
#include "ops/operands.h"

#include <inttypes.h>
#include <string.h>

Size equal_because(Op *op, Size a, Size b, const char *reason)
{
    because(op, reason);
    return require_equal(op, a, b);
}

void at_most_because(Op *op, Size a, Size b, const char *reason)
{
    because(op, reason);
    require_at_most(op, a, b);
}

Size divide_because(Op *op, Size a, Size b, const char *reason)
{
    if (size_is(b, 1))
        return a;
    because(op, reason);
    return exact_divide(op, a, b);
}

void require_input_shape(Op *op, int index, Shape shape, const char *reason)
{
    if (!has_input(op, index) || !has_rank(shape))
        return;
    Shape given = input_of_rank(op, index, shape.rank);
    for (int i = 0; i < shape.rank; i++)
        equal_because(op, given.sizes[i], shape.sizes[i], reason);
}

void require_input_broadcasts(Op *op, int index, Shape to, const char *reason)
{
    if (!has_input(op, index) || !has_rank(to) || !has_rank(input(op, index)))
        return;
    Shape from = input_of_rank_between(op, index, 0, to.rank);
    for (int i = 1; i <= from.rank; i++) {
        because(op, reason);
        require_broadcasts_to(op, SHAPE(from.sizes[from.rank - i]), SHAPE(to.sizes[to.rank - i]));
    }
}

void require_input_count(Op *op, int index, Size count, const char *reason)
{
    if (has_input(op, index) && has_rank(input(op, index)))
        equal_because(op, element_count(op, input(op, index)), count, reason);
}

void require_single(Op *op, int index)
{
    if (has_input(op, index) && input_of_rank_between(op, index, 0, 1).rank == 1)
        equal_because(op, input(op, index).sizes[0], number(op, 1), "the operand must be a single value");
}

void require_singles(Op *op, int first, int last)
{
    for (int i = first; i <= last; i++)
        require_single(op, i);
}

void require_single_or_each(Op *op, int index, Size count, const char *reason)
{
    require_input_broadcasts(op, index, SHAPE(count), reason);
}

void require_elements_between(Op *op, int index, Size least, Size greatest, const char *reason)
{
    const Size *extremes = has_input(op, index) ? input_extremes(op, index) : NULL;
    if (!extremes || shape_fixed_count(input(op, index)) == 0)
        return;
    at_most_because(op, least, extremes[0], reason);
    at_most_because(op, extremes[1], greatest, reason);
}

int64_t positive_int(Op *op, const char *name, int64_t fallback)
{
    int64_t value = fallback ? attribute_int(op, name, fallback) : required_int(op, name);
    if (value < 1 || value > INT32_MAX)
        malformed(op, "%s is %" PRId64 ", but must be from 1 to %d", name, value, INT32_MAX);
    return value;
}

int attribute_choice(Op *op, const char *name, const char *const *choices)
{
    const char *value = attribute_string(op, name, choices[0]);
    for (int i = 0; choices[i]; i++)
        if (strcmp(value, choices[i]) == 0)
            return i;
    Text known = {.arena = op_arena(op)};
    for (int i = 0; choices[i]; i++)
        if (*choices[i])
            text_format(&known, "%s%s", known.count ? ", " : "", choices[i]);
    malformed(op, "%s is '%s', but must be one of %s", name, value, text_string(&known));
}

int64_t attribute_length(Op *op, const char *name)
{
    const Attribute *found = attribute(op, name);
    if (found && found->kind == ATTRIBUTE_TENSOR && found->count == 1)
        return found->tensors[0].count < 0 ? 0 : found->tensors[0].count;
    return found ? found->count : 0;
}

void like_first_input(Op *op)
{
    set_output(op, 0, input(op, 0));
}
