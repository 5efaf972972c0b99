/* What a list of edits has done to a model. */
#ifndef ONNXED_REPORT_CHANGES_H
#define ONNXED_REPORT_CHANGES_H

#include "document/state.h"
#include "report/json.h"

/* The edits with their notes, the inputs and outputs that changed, and the repairs that were applied. */
void report_changes(Report *report, const State *state, const Edit *edits, int count);
/* The members "edits", "notes", "inputs", "outputs" and "repairs". */
void json_changes(Json *json, const State *state, const Edit *edits, int count);

#endif
