/* What `extract` wrote and what `diff` found. */
#ifndef ONNXED_REPORT_SURGERY_H
#define ONNXED_REPORT_SURGERY_H

#include "analyze/diff.h"
#include "document/extract.h"
#include "report/json.h"

void report_excerpt(Report *report, const char *path, const Excerpt *excerpt);

/* A line for each; a long run of shapes or value_info entries is cut short. */
void report_diff(Report *report, const Diff *diff);
/* A line for each kind, with how many were added, removed and changed. */
void report_diff_summary(Report *report, const Diff *diff);
/* The members "summary", "notes" and, unless `brief`, "differences". */
void json_diff(Json *json, const Diff *diff, bool brief);

#endif
