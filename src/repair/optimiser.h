/* Valid models that ONNX Runtime refuses to load while its graph optimisation is on, which it is by default.
 */
#ifndef ONNXED_REPAIR_OPTIMISER_H
#define ONNXED_REPAIR_OPTIMISER_H

#include "infer/analysis.h"

/* Adds a finding for each such node: an error where an edit has brought it about, and else a warning. */
void report_optimiser_faults(Analysis *analysis);

#endif
