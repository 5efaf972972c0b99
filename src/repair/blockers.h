/* Repairs that follow straight from a finding, and need no changed dim. */
#ifndef ONNXED_REPAIR_BLOCKERS_H
#define ONNXED_REPAIR_BLOCKERS_H

#include "repair/plan.h"

/* Adds an item for each finding that has such a repair, unless the plan has it already. */
void add_blockers(Plan *plan, const Analysis *analysis);
/* Applies the items from `first` on that are marked as applied, or `all`. Returns whether the view changed.
 */
bool apply_blockers(const Plan *plan, View *view, int first, bool all);
/* What a wrong declaration becomes is known only after the other repairs. */
void describe_declarations(Plan *plan, const Analysis *repaired);

#endif
