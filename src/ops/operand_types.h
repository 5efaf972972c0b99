/* Requirements on element types that neither a schema nor a signature can state. A type that is not known
 * meets them all. */
#ifndef ONNXED_OPS_OPERAND_TYPES_H
#define ONNXED_OPS_OPERAND_TYPES_H

#include "infer/rule.h"

/* `what` names it in the finding. Takes an attribute's number. */
void require_element_among(Op *op, const char *what, int64_t element, TypeSet types);
/* These do nothing if the operand is omitted. */
void require_type_among(Op *op, int index, TypeSet types);
/* `owner` is what has that type: "the keys". */
void require_type_of(Op *op, int index, ElementType element, const char *owner);

#endif
