/* What lies behind a runtime's error message, as text and as JSON. */
#ifndef ONNXED_REPORT_EXPLAIN_H
#define ONNXED_REPORT_EXPLAIN_H

#include "report/json.h"
#include "solve/explain.h"

/* What goes before a sentence of that kind, with its indentation. */
const char *saying_label(Saying kind);
void report_explanation(Report *report, const Explanation *explanation);
/* The members "node", "tensor", "findings", "needs", "operands", "notes" and "steps". */
void json_explanation(Json *json, const View *view, const Explanation *explanation);

#endif
