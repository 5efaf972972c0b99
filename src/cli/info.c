/* onnxed info */
#include "report/info.h"
#include "cli/command.h"
#include "report/target.h"

static Status run(Call *call)
{
    const State *state = call_open(call);
    const Target *target = document_settings(call->document).target;
    Usage usage = target ? target_usage(call->arena, target, state->analysis) : (Usage){0};
    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_info(&json, state);
        json_target(&json, target, &usage);
        json_close(&json);
    } else if (target) {
        report_usage(&call->out, &call->diagnostics, usage);
    } else {
        report_info(&call->out, state);
    }
    return STATUS_DONE;
}

const Command INFO_COMMAND = {
    .name = "info",
    .usage = "[EDITS] [--json] [--target T] MODEL",
    .summary = "producer, opsets, inputs, outputs, operator counts, parameters",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(TARGET),
    .operand_count = 1,
    .run = run,
};
