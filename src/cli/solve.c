/* onnxed solve */
#include "report/solve.h"
#include "cli/command.h"

static Status run(Call *call)
{
    const Analysis *analysis = call_open(call)->analysis;
    const Solution *solution = solve(call->arena, analysis, NULL);

    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_solution(&json, analysis, solution);
        json_close(&json);
    } else {
        report_solution(&call->out, analysis, solution);
    }
    return STATUS_DONE;
}

const Command SOLVE_COMMAND = {
    .name = "solve",
    .usage = "[EDITS] [--json] MODEL",
    .summary = "what the graph requires of each input",
    .options = TAKES_EDITS | TAKES(JSON),
    .operand_count = 1,
    .run = run,
};
