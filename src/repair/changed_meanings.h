/*
 * A node that had to be mended was written for another opset than the model states, and so the others may
 * have been too. A few operators are spelled alike in two opsets and compute something else.
 */
#ifndef ONNXED_REPAIR_CHANGED_MEANINGS_H
#define ONNXED_REPAIR_CHANGED_MEANINGS_H

#include "repair/mend.h"

#define OPSET_KEY MEND_KEY "opset"

/* If the model has such a node: adds one question for them all, and an error until it is answered. */
void ask_about_changed_meanings(Repaired *result, const RepairRequest *request, OtherOpsets written_for);

#endif
