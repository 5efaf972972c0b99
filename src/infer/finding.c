#include "infer/finding.h"

const char *finding_code_name(FindingCode code)
{
    static const char *const names[FINDING_CODE_COUNT] = {
        [FINDING_SHAPE_CONFLICT] = "shape-conflict",
        [FINDING_TYPE_CONFLICT] = "type-conflict",
        [FINDING_DECLARED_MISMATCH] = "declared-mismatch",
        [FINDING_MALFORMED_GRAPH] = "malformed-graph",
        [FINDING_IRREGULAR_GRAPH] = "irregular-graph",
        [FINDING_PINNED_DIM] = "pinned-dim",
        [FINDING_BAKED_DIM] = "baked-dim",
        [FINDING_DEAD_BRANCH] = "dead-branch",
        [FINDING_EXTERNAL_OPERAND] = "external-operand",
        [FINDING_TARGET] = "target",
        [FINDING_UNDECLARED_INPUT] = "undeclared-input",
        [FINDING_NEGATIVE_DIM] = "negative-dim",
        [FINDING_PLACEHOLDER_NAME] = "placeholder-name",
        [FINDING_ZERO_DIM] = "zero-dim",
        [FINDING_UNKNOWN_OPERATOR] = "unknown-operator",
        [FINDING_MISSING_DATA] = "missing-data",
        [FINDING_MIXED_SAMPLES] = "mixed-samples",
        [FINDING_OPTIMISER_FAULT] = "optimiser-fault",
        [FINDING_UNCHECKED] = "unchecked",
    };
    return names[code];
}

const char *severity_name(Severity severity)
{
    return severity == SEVERITY_ERROR ? "error" : "warning";
}

int findings_count(const Findings *findings, Severity severity)
{
    int count = 0;
    for (int i = 0; i < findings->count; i++)
        count += findings->items[i].severity == severity;
    return count;
}
