/* onnxed info */
#include "report/info.h"
#include "cli/command.h"
#include "document/ranges.h"
#include "report/target.h"

static Usage find_usage(Call *call, const Target *target, const State *state)
{
    Notes ranges = {0};
    for (int i = 0; i < call->arguments.options.count; i++)
        if (call->arguments.options.items[i].id == OPTION_RANGE)
            PUSH(call->arena, ranges, call->arguments.options.items[i].value);
    if (ranges.count)
        return usage_with_ranges(call->arena, call->document, ranges);
    return target ? target_usage(call->arena, target, state->analysis) : (Usage){0};
}

static Status run(Call *call)
{
    const State *state = call_open(call);
    const Target *target = document_settings(call->document).target;
    Usage usage = find_usage(call, target, state);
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
    .usage = "[EDITS] [--json] [--target T] [--range R]... MODEL",
    .summary = "producer, opsets, inputs, outputs, operator counts, parameters",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(TARGET) | TAKES(RANGE),
    .operand_count = 1,
    .run = run,
};
