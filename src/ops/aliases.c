/* Operators that existed under another name or domain before the standard took them in, and share its rules.
 */
#include "infer/engine.h"
#include "ops/families.h"

static void as_standard(Op *op, const char *name, int opset)
{
    op->opset = opset;
    rule_find("", name, opset)->infer(op);
}

static void dynamic_slice(Op *op)
{
    as_standard(op, "Slice", 10);
}

static void of_opset_14(Op *op)
{
    as_standard(op, op_type(op), 14);
}

static const Rule RULES[] = {
    {"DynamicSlice", 1, "T index index index? > T", dynamic_slice, &SLICING, 10},
};

static const Rule MICROSOFT[] = {
    {"GatherND", 1, "T index > T", of_opset_14, &GATHERING_TUPLES},
    {"Pad", 1, "T i64 T? > T", of_opset_14, &PADDING},
    {"Range", 1, "T T T? > T", of_opset_14, &COUNTING},
    {"Trilu", 1, "T i64? > T", of_opset_14, &TRIANGLE},
};

RULE_FAMILY(FORERUNNER_RULES, "", "Experimental", RULES);
RULE_FAMILY(MICROSOFT_FORERUNNER_RULES, MICROSOFT_DOMAIN, "Fused activations and others", MICROSOFT);
