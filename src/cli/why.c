/* onnxed why */
#include "cli/command.h"
#include "document/queries.h"
#include "report/solve.h"

static Status run(Call *call)
{
    const State *state = call_open(call);
    const Analysis *analysis = state->analysis;
    AxisChoice asked = query_axis(call->arena, analysis, call->arguments.operands.items[1]);
    const char *note = query_lack_of_axes(call->arena, analysis, NULL, asked.tensor);
    int rank = analysis_fact(analysis, NULL, asked.tensor)->shape.rank;
    WhyRows rows = {0};

    for (int position = 0; position < rank; position++) {
        int axis = analysis_shown_axis(analysis, rank, position);
        if (asked.axis != EVERY_AXIS && asked.axis != axis)
            continue;
        WhyRows more = why_axis(call->arena, analysis, NULL, asked.tensor, axis);
        for (int i = 0; i < more.count; i++)
            PUSH(call->arena, rows, more.items[i]);
    }
    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_why(&json, state->view, rows);
        json_string(&json, "note", note);
        json_close(&json);
    } else if (note) {
        report_line(&call->out, STYLE_PLAIN, "%s", note);
    } else {
        report_why(&call->out, rows);
    }
    return STATUS_DONE;
}

const Command WHY_COMMAND = {
    .name = "why",
    .usage = "[EDITS] [--json] MODEL 'TENSOR[AXIS]'",
    .summary = "where a dim comes from",
    .options = TAKES_EDITS | TAKES(JSON),
    .operand_count = 2,
    .run = run,
};
