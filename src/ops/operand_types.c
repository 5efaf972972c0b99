#include "ops/operand_types.h"

void require_element_among(Op *op, const char *what, int64_t element, TypeSet types)
{
    Types allowed = {types};
    if (element < ELEMENT_COUNT && element > ELEMENT_UNKNOWN && !types_allow(allowed, TYPE_TENSOR, element))
        type_conflict(op, "%s is %s, but at opset %d it must be %s", what, element_name(element),
                      op_opset(op), types_text(op_arena(op), allowed));
}

void require_type_among(Op *op, int index, TypeSet types)
{
    if (has_input(op, index))
        require_element_among(op, input_name(op, index), input_type(op, index), types);
}

void require_type_of(Op *op, int index, ElementType element, const char *owner)
{
    const char *given = element_name(input_type(op, index)), *wanted = element_name(element);
    if (given && wanted && input_type(op, index) != element)
        type_conflict(op, "%s is %s, but must have the type of %s, %s", input_name(op, index), given, owner,
                      wanted);
}
