/* onnxed without a command: the editor on a terminal, and otherwise `info`. */
#include "cli/command.h"

static Status run(Call *call)
{
    return INFO_COMMAND.run(call);
}

const Command EDITOR_COMMAND = {
    .name = "",
    .usage = "[EDITS] MODEL",
    .summary = "open the editor; like info when the output is no terminal",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(TARGET) | TAKES(SHAPES),
    .operand_count = 1,
    .run = run,
};
