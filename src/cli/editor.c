/* onnxed without a command: the editor on a terminal, and otherwise `info`. */
#include <unistd.h>

#include "cli/command.h"
#include "ui/ui.h"

static Status run(Call *call)
{
    if (!isatty(STDOUT_FILENO) || call_value(call, OPTION_JSON))
        return INFO_COMMAND.run(call);
    ShapePolicy shapes = call_shape_policy(call);
    call_open_quietly(call);
    report_flush(&call->diagnostics);
    if (!ui_run(call->document, shapes, &call->error))
        call_fail(call);
    return STATUS_DONE;
}

const Command EDITOR_COMMAND = {
    .name = "",
    .usage = "[EDITS] MODEL",
    .summary = "open the editor; like info when the output is no terminal",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(TARGET) | TAKES(SHAPES),
    .operand_count = 1,
    .run = run,
};
