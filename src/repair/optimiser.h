/* Valid models that ONNX Runtime refuses to load while its graph optimisation is on, which it is by default.
 */
#ifndef ONNXED_REPAIR_OPTIMISER_H
#define ONNXED_REPAIR_OPTIMISER_H

#include "infer/analysis.h"

/* Adds a finding for each If that an edit has decided, and that the optimiser would then fail to inline. */
void report_optimiser_faults(Analysis *analysis);

#endif
