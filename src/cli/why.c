/* onnxed why */
#include <stdio.h>
#include <string.h>

#include "base/escape.h"
#include "cli/command.h"
#include "document/queries.h"
#include "report/explain.h"
#include "report/solve.h"

#define USAGE "[EDITS] [--json] MODEL ('TENSOR[AXIS]' | --error TEXT)"

static const char *read_message(Call *call, const char *value)
{
    if (strcmp(value, "-") != 0)
        return value;
    if (strcmp(call->arguments.operands.items[0], "-") == 0)
        guard_fail("the model and the message cannot both come from standard input");
    /* One byte too many is enough for it to be refused. */
    uint8_t *bytes = NEW_ARRAY(call->arena, uint8_t, LONGEST_COMPLAINT + 1);
    size_t length = fread(bytes, 1, LONGEST_COMPLAINT + 1, stdin);
    if (ferror(stdin))
        guard_fail("cannot read the message from standard input");
    return string_from_bytes(call->arena, bytes, length);
}

static Status explain_error(Call *call)
{
    const char *message = read_message(call, call_value(call, OPTION_ERROR));
    const Analysis *analysis = call_open(call)->analysis;
    Explanation explanation =
        explain(call->arena, analysis, complaint_read(call->arena, analysis, message), NULL);

    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_explanation(&json, analysis->view, &explanation);
        json_close(&json);
    } else {
        report_explanation(&call->out, &explanation);
    }
    return STATUS_DONE;
}

static Status trace_axes(Call *call)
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

static Status run(Call *call)
{
    bool has_error = call_value(call, OPTION_ERROR) != NULL;
    int surplus = call->arguments.operands.count - (has_error ? 1 : 2);

    if (surplus)
        guard_fail("%s; usage: onnxed why " USAGE,
                   surplus < 0 ? "an argument is missing"
                               : "too many arguments: a message or shape with spaces needs quotes");
    return has_error ? explain_error(call) : trace_axes(call);
}

const Command WHY_COMMAND = {
    .name = "why",
    .usage = USAGE,
    .summary = "where a dim comes from, or the cause of a runtime's error",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(ERROR),
    .operand_count = 1,
    .takes_more = true,
    .run = run,
};
