/* Facts about sequences, shared by their operators and by the loops that fill them. */
#ifndef ONNXED_OPS_CONTAINERS_H
#define ONNXED_OPS_CONTAINERS_H

#include "infer/rule.h"

/* Requires a sequence. Never NULL. */
const Contents *input_sequence(Op *op, int index);
const Fact *new_container(Op *op, TypeKind kind, Contents contents);
/* A sequence of which only what all items share is known. */
const Fact *new_sequence(Op *op, const Fact *item, Size length);
/* A sequence of just these items, which are kept. `element` is for when there are none. */
const Fact *sequence_of(Op *op, ElementType element, const Fact *const *items, int count);
/* One item, whichever it is. An unknown size in what all items share may differ from item to item. */
const Fact *any_item(Op *op, const Contents *sequence);

#endif
