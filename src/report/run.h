/* What happened in ONNX Runtime, as text and as JSON. */
#ifndef ONNXED_REPORT_RUN_H
#define ONNXED_REPORT_RUN_H

#include "report/json.h"
#include "run/run.h"

void report_run(Report *report, const Analysis *analysis, const RunResult *result);
/* Adds its members to the open object. */
void json_run(Json *json, const View *view, const RunResult *result);

#endif
