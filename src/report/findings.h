/* Findings and repairs, as text and as JSON. */
#ifndef ONNXED_REPORT_FINDINGS_H
#define ONNXED_REPORT_FINDINGS_H

#include "document/queries.h"
#include "report/json.h"

/* "input x=[1, 3]" as an option that a shell takes: "--input 'x=[1, 3]'". */
const char *command_as_option(Arena *arena, const char *command);
/* The same from an edit, in ONNX's order. It can be pasted into a shell whatever the names are. */
const char *edit_as_option(Arena *arena, const Edit *edit);

/* Each with its remedy; a long run of one code is cut short. With `saved`, only what saving would leave. */
void report_findings(Report *report, const State *state, bool saved);
/* "2 errors, 1 warning" */
void report_finding_counts(Report *report, const State *state);

/* The members "findings" and "repairs". */
void json_findings(Json *json, const State *state, bool saved);
void json_repairs(Json *json, const State *state);

#endif
