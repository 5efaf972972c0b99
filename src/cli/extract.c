/* onnxed extract */
#include "cli/command.h"
#include "report/surgery.h"

/*
 * Takes --from and --to out of the edits, so that the cut is made last and the others name the whole model's
 * tensors. They stay edits if one that changes the interface follows them.
 */
static Marks take_marks(Call *call)
{
    const OptionSet cut = TAKES(FROM) | TAKES(TO);
    const OptionSet interface =
        TAKES(RENAME) | TAKES(CAST) | TAKES(LAYOUT) | TAKES(BIND) | TAKES(ADD_OUTPUT) | TAKES(DROP_OUTPUT);
    Marks marks = {0};
    Arguments rest = {.operands = call->arguments.operands};
    for (int i = 0; i < call->arguments.options.count; i++) {
        Given given = call->arguments.options.items[i];
        if (marks.count && interface >> given.id & 1)
            return (Marks){0};
        if (cut >> given.id & 1)
            PUSH(call->arena, marks, (Mark){given.value, given.id == OPTION_FROM ? MARK_FROM : MARK_TO});
        else
            PUSH(call->arena, rest.options, given);
    }
    call->arguments = rest;
    return marks;
}

static Status run(Call *call)
{
    const char *path = call_output(call);
    if (!call_value(call, OPTION_TO) && !call_value(call, OPTION_RECIPE))
        guard_fail("say where the part ends, with --to TENSOR");
    Marks marks = take_marks(call);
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
    .options = TAKES_EDITS | TAKES(OUTPUT),
    .operand_count = 1,
    .run = run,
};
