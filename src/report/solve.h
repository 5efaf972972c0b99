/* What the graph requires of its inputs, and where a size comes from, as text and as JSON. */
#ifndef ONNXED_REPORT_SOLVE_H
#define ONNXED_REPORT_SOLVE_H

#include "report/json.h"
#include "solve/solve.h"
#include "solve/why.h"

void report_solution(Report *report, const Analysis *analysis, const Solution *solution);
/* The members "inputs", "contradiction" and "complete". */
void json_solution(Json *json, const Analysis *analysis, const Solution *solution);

void report_why(Report *report, WhyRows rows);
/* The member "steps". */
void json_why(Json *json, const View *view, WhyRows rows);

#endif
