/* onnxed extract */
#include "cli/command.h"
#include "report/surgery.h"

static Status run(Call *call)
{
    const char *path = call_output(call);
    if (!call_value(call, OPTION_TO))
        guard_fail("say where the part ends, with --to TENSOR");
    Marks marks = {0};
    for (int i = 0; i < call->arguments.options.count; i++) {
        Given given = call->arguments.options.items[i];
        if (given.id == OPTION_FROM || given.id == OPTION_TO)
            PUSH(call->arena, marks, (Mark){given.value, given.id == OPTION_FROM ? MARK_FROM : MARK_TO});
    }
    Excerpt excerpt;
    const State *state = call_open(call);
    if (!extract_save(state, &marks, path, call_write_plan(call), NULL, call->arena, &excerpt, &call->error))
        call_fail(call);
    report_excerpt(&call->out, path, &excerpt);
    for (int i = 0; i < excerpt.notes.count; i++)
        report_line(&call->diagnostics, STYLE_FAINT, "note: %s", excerpt.notes.items[i]);
    for (int i = 0; i < excerpt.warnings.count; i++)
        report_line(&call->diagnostics, STYLE_WARNING, "warning: %s", excerpt.warnings.items[i]);
    if (excerpt.error_count)
        report_line(&call->diagnostics, STYLE_WARNING,
                    "warning: the part holds %d of the model's errors; see `onnxed check`",
                    excerpt.error_count);
    return STATUS_DONE;
}

const Command EXTRACT_COMMAND = {
    .name = "extract",
    .usage = "[EDITS] [--from TENSOR]... --to TENSOR... -o OUT MODEL",
    .summary = "save the part between some tensors as a model",
    .options = TAKES_EDITS | TAKES(FROM) | TAKES(TO) | TAKES(OUTPUT),
    .operand_count = 1,
    .run = run,
};
