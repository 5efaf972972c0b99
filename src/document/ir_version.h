/* The IR version as an edit, and as a repair for a target that cannot read the model's. */
#ifndef ONNXED_DOCUMENT_IR_VERSION_H
#define ONNXED_DOCUMENT_IR_VERSION_H

#include "document/state.h"
#include "repair/mend.h"

/* Leaves the guard if the finished view has something that the version which an edit set does not. */
void require_ir_version_fits(const View *view, const Model *original);
/*
 * The repair to the highest version that the target reads, made if the request chooses it. NULL if there is
 * no target, or it reads the model's version, or the content needs a later one.
 */
const Repair *repair_ir_version(View *view, const Target *target, const RepairRequest *request);

#endif
