/* onnxed info */
#include "report/info.h"
#include "cli/command.h"

static Status run(Call *call)
{
    const State *state = call_open(call);
    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_info(&json, state);
        json_close(&json);
    } else {
        report_info(&call->out, state);
    }
    return STATUS_DONE;
}

const Command INFO_COMMAND = {
    .name = "info",
    .usage = "[EDITS] [--json] MODEL",
    .summary = "producer, opsets, inputs, outputs, operator counts, parameters",
    .options = TAKES_EDITS | TAKES(JSON),
    .operand_count = 1,
    .run = run,
};
