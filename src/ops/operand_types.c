#include "ops/operand_types.h"

void require_element_among(Op *op, const char *what, int64_t element, TypeSet types)
{
    if (element <= ELEMENT_UNKNOWN || element >= ELEMENT_COUNT || types >> element & 1)
        return;
    Text allowed = {.arena = op_arena(op)};
    for (ElementType type = ELEMENT_UNKNOWN + 1; type < ELEMENT_COUNT; type++) {
        const char *separator = !allowed.count ? "" : types >> type == 1 ? " or " : ", ";
        if (types >> type & 1)
            text_format(&allowed, "%s%s", separator, element_name(type));
    }
    type_conflict(op, "%s is %s, but at opset %d it must be %s", what, element_name(element), op_opset(op),
                  text_string(&allowed));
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
