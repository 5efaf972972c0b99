/* Finding, applying and reporting repairs, and folding. docs/repair.md describes the method. */
#ifndef ONNXED_EDIT_REPAIR_REPAIR_H
#define ONNXED_EDIT_REPAIR_REPAIR_H

#include "edit/state.h"

/*
 * Completes a state whose view holds the declarations: applies the repairs and the fold that the edits ask
 * for, lists all repairs, and leaves the final analysis with its findings. Runs under a guard.
 */
void repair_state(State *state, const Edit *edits, int count, const InferOptions *options);

#endif
