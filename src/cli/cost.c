/* onnxed cost */
#include "cli/command.h"

static Status run(Call *call)
{
    call_open(call);
    guard_fail("the costs are only in the editor yet");
}

const Command COST_COMMAND = {
    .name = "cost",
    .usage = "[EDITS] [--json] [--at DIM=SIZE]... [--sort COLUMN] MODEL",
    .summary = "parameters, multiply-adds and memory by module and operator",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(AT) | TAKES(SORT) | TAKES(DEPTH),
    .operand_count = 1,
    .run = run,
};
