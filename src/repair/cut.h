#ifndef ONNXED_REPAIR_CUT_H
#define ONNXED_REPAIR_CUT_H

#include "repair/plan.h"

/*
 * The tensors at which a model could end so that nothing is refused: for a detector, the outputs of its
 * heads. None if nothing is refused, or no layer comes before that. `repaired` is the analysis after all
 * repairs.
 */
Ids cut_before_refusals(Arena *arena, const Plan *plan, const Analysis *repaired);

#endif
