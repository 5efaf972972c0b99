/* onnxed run */
#include "report/run.h"
#include "cli/command.h"

static Status run(Call *call)
{
    const State *state = call_open(call);
    const RunResult *result = run_document(call->arena, call->document, NULL, &call->error);

    if (!result)
        call_fail(call);
    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_run(&json, state->view, result);
        json_close(&json);
    } else {
        report_run(&call->out, state->analysis, result);
    }
    call_mention_errors(call, state);
    return run_passed(result) ? STATUS_DONE : STATUS_FOUND;
}

const Command RUN_COMMAND = {
    .name = "run",
    .usage = "[EDITS] [--json] MODEL",
    .summary = "run it in ONNX Runtime and compare the real shapes",
    .options = TAKES_EDITS | TAKES(JSON),
    .operand_count = 1,
    .run = run,
};
