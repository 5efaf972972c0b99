/* The IR version as an edit, and as a repair for a target that cannot read the model's. */
#ifndef ONNXED_DOCUMENT_IR_VERSION_H
#define ONNXED_DOCUMENT_IR_VERSION_H

#include "document/state.h"
#include "repair/mend.h"

/* Leaves the guard if the finished view has something that the version which an edit set does not. */
void require_ir_version_fits(const View *view, const Model *original);
/* Offers the highest version that the target reads, if the content needs no more; sets it if that is chosen.
 */
void repair_ir_version(State *state, const Target *target, bool chosen);

#endif
