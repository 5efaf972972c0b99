/* onnxed check */
#include "cli/command.h"
#include "report/findings.h"
#include "report/questions.h"
#include "report/target.h"

static Status run(Call *call)
{
    const State *state = call_open(call);
    const Target *target = document_settings(call->document).target;
    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_findings(&json, state, false);
        json_repairs(&json, state);
        json_target(&json, target, NULL);
        json_close(&json);
    } else {
        report_findings(&call->out, state, false);
        report_questions(&call->out, state);
        report_unchecked(&call->out, target, state);
        report_finding_counts(&call->out, state);
        report_end_line(&call->out);
    }
    return findings_count(&state->analysis->findings, SEVERITY_ERROR) ? STATUS_FOUND : STATUS_DONE;
}

const Command CHECK_COMMAND = {
    .name = "check",
    .usage = "[EDITS] [--json] [--target T] MODEL",
    .summary = "what is wrong with the model, and how to fix it",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(TARGET),
    .operand_count = 1,
    .run = run,
};
