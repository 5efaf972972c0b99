/* What `check` and `info` say of a target, beyond its findings. With a NULL target they say nothing. */
#ifndef ONNXED_REPORT_TARGET_H
#define ONNXED_REPORT_TARGET_H

#include "document/state.h"
#include "report/json.h"
#include "target/target.h"

/* What the profile does not cover, unless the model already breaks one of its rules. */
void report_unchecked(Report *report, const Target *target, const State *state);
/* The consumer's line alone goes to `out`, so that a script can use it. */
void report_usage(Report *out, Report *diagnostics, Usage usage);
/* The member "target"; with a usage, it has the consumer's line too. */
void json_target(Json *json, const Target *target, const Usage *usage);

#endif
