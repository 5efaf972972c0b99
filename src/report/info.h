/* What a model is: producer, opsets, inputs, outputs, operator counts and parameters. */
#ifndef ONNXED_REPORT_INFO_H
#define ONNXED_REPORT_INFO_H

#include "document/state.h"
#include "report/json.h"

void report_info(Report *report, const State *state);
/* Only its first table: producer, versions, counts and metadata. */
void report_summary(Report *report, const View *view);
void info_count(Arena *arena, const View *view, int *nodes, int64_t *parameters);
/* Adds its members to the open object. */
void json_info(Json *json, const State *state);
/* Only the members "inputs" and "outputs". */
void json_interface(Json *json, const State *state);

#endif
