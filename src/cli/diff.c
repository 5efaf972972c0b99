/* onnxed diff */
#include <string.h>

#include "cli/command.h"
#include "report/surgery.h"

static const Analysis *analyse(Call *call, const Model *model)
{
    return infer(call->arena, view_create(call->arena, model), NULL);
}

static Status run(Call *call)
{
    const char *const *paths = call->arguments.operands.items;
    if (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
        guard_fail("only one of the models can come from standard input");
    const Model *first = call_open_model(call, paths[0]), *second = call_open_model(call, paths[1]);
    Diff diff = diff_models(call->arena, analyse(call, first), analyse(call, second));
    if (!diff.differences.count &&
        (first->size != second->size || memcmp(first->bytes, second->bytes, first->size) != 0))
        PUSH(call->arena, diff.notes,
             "the files differ only in what is not compared: storage, order, doc strings and annotations");
    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_diff(&json, &diff);
        json_close(&json);
    } else {
        report_diff(&call->out, &diff);
        for (int i = 0; i < diff.notes.count; i++)
            report_line(&call->diagnostics, STYLE_FAINT, "note: %s", diff.notes.items[i]);
    }
    return diff.differences.count ? STATUS_FOUND : STATUS_DONE;
}

const Command DIFF_COMMAND = {
    .name = "diff",
    .usage = "[--json] MODEL MODEL",
    .summary = "what differs between two models",
    .options = TAKES(JSON),
    .operand_count = 2,
    .run = run,
};
