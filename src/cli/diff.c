/* onnxed diff */
#include <math.h>
#include <string.h>

#include "cli/command.h"
#include "document/queries.h"
#include "report/surgery.h"

static Status run(Call *call)
{
    const char *const *paths = call->arguments.operands.items;
    if (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
        guard_fail("only one of the models can come from standard input");
    double tolerance = call_tolerance(call);
    bool brief = call_value(call, OPTION_SUMMARY) != NULL;
    const State *state = call_open_quietly(call);
    Diff diff = query_diff(call->arena, state, SHAPES_KEEP, call_open_model(call, paths[1]), NULL);
    if (!isnan(tolerance))
        diff_tolerate(call->arena, &diff, tolerance);
    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_diff(&json, &diff, brief);
        json_close(&json);
    } else {
        (brief ? report_diff_summary : report_diff)(&call->out, &diff);
        for (int i = 0; i < diff.notes.count; i++)
            report_line(&call->diagnostics, STYLE_FAINT, "note: %s", diff.notes.items[i]);
    }
    return diff.differences.count ? STATUS_FOUND : STATUS_DONE;
}

const Command DIFF_COMMAND = {
    .name = "diff",
    .usage = "[EDITS] [--json] [--summary] [--tolerance X] MODEL MODEL",
    .summary = "what differs between two models",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(SUMMARY) | TAKES(TOLERANCE),
    .operand_count = 2,
    .run = run,
};
