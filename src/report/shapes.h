/* Every tensor's type and shape. */
#ifndef ONNXED_REPORT_SHAPES_H
#define ONNXED_REPORT_SHAPES_H

#include "infer/analysis.h"
#include "report/json.h"

void report_shapes(Report *report, const Analysis *analysis);
/* The member "tensors". */
void json_shapes(Json *json, const Analysis *analysis);

/* Adds two cells: the element type, and the shape. */
void columns_add_fact(Columns *table, const Analysis *analysis, const Fact *fact);

#endif
