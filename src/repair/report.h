/* What a plan means for the findings: which are repairable, which are cured, and what is baked in silently.
 */
#ifndef ONNXED_REPAIR_REPORT_H
#define ONNXED_REPAIR_REPORT_H

#include "repair/plan.h"

/* Marks the repairable findings and adds baked-dim. `fully_repaired` is after all repairs, or NULL if
 * `analysis` is. */
void report_plan(const Plan *plan, Analysis *analysis, const Analysis *fully_repaired);

#endif
