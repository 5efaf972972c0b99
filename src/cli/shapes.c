/* onnxed shapes */
#include "report/shapes.h"
#include "cli/command.h"

static Status run(Call *call)
{
    const State *state = call_open(call);
    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_shapes(&json, state->analysis);
        json_close(&json);
    } else {
        report_shapes(&call->out, state->analysis);
    }
    call_mention_errors(call, state);
    return STATUS_DONE;
}

const Command SHAPES_COMMAND = {
    .name = "shapes",
    .usage = "[EDITS] [--json] MODEL",
    .summary = "every tensor's type and shape",
    .options = TAKES_EDITS | TAKES(JSON),
    .operand_count = 1,
    .run = run,
};
