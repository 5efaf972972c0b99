/* onnxed why */
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "report/solve.h"

typedef struct {
    TensorId tensor;
    bool has_axis;
    long axis; /* As typed. */
} Question;

/* A tensor, or else the first output of the node of that name, since findings name nodes. */
static TensorId find_tensor(const View *view, const char *name)
{
    TensorId tensor = view_find_tensor_anywhere(view, name);

    for (NodeId id = 0; tensor == NO_ID && id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (!node->removed && node->output_count && name[0] && strcmp(node->name, name) == 0)
            tensor = node->outputs[0];
    }
    return tensor;
}

static Question read_question(Call *call, const View *view, const char *text)
{
    const char *bracket = strrchr(text, '['), *name = text;
    Question question = {find_tensor(view, text)};
    char *end = NULL;

    if (question.tensor == NO_ID && bracket) {
        question.axis = strtol(bracket + 1, &end, 10);
        question.has_axis = true;
        if (end == bracket + 1 || strcmp(end, "]") != 0)
            guard_fail("%s: the axis must be a number, as in 'y[2]' or 'y[-1]'", text);
        name = arena_substring(call->arena, text, bracket - text);
        question.tensor = find_tensor(view, name);
    }
    if (question.tensor == NO_ID)
        guard_fail("the model has no tensor or node called '%s'; `onnxed shapes` lists the tensors", name);
    return question;
}

/* The axes to explain, counted as they are printed. */
static Bounds axes_of(const Analysis *analysis, Question question, int rank)
{
    if (!question.has_axis || rank == UNKNOWN_RANK)
        return (Bounds){0, rank - 1};
    if (question.axis < -rank || question.axis >= rank)
        guard_fail("%s has rank %d, so it has no axis %ld",
                   view_tensor(analysis->view, question.tensor)->name, rank, question.axis);
    int64_t axis = question.axis < 0 ? question.axis + rank : question.axis;
    return (Bounds){axis, axis};
}

static const char *lack_of_axes(Arena *arena, const Analysis *analysis, TensorId tensor, int rank)
{
    const char *name = view_tensor(analysis->view, tensor)->name;

    if (rank != UNKNOWN_RANK)
        return arena_format(arena, "%s is a scalar", name);
    return arena_format(arena, "%s has no known rank: %s", name, why_unranked(arena, analysis, NULL, tensor));
}

static Status run(Call *call)
{
    const State *state = call_open(call);
    const Analysis *analysis = state->analysis;
    Question question = read_question(call, state->view, call->arguments.operands.items[1]);
    int rank = analysis_fact(analysis, NULL, question.tensor)->shape.rank;
    Bounds axes = axes_of(analysis, question, rank);
    const char *note = rank > 0 ? NULL : lack_of_axes(call->arena, analysis, question.tensor, rank);
    WhyRows rows = {0};

    for (int axis = axes.low; axis <= axes.high; axis++) {
        WhyRows more =
            why_axis(call->arena, analysis, NULL, question.tensor, analysis_shown_axis(analysis, rank, axis));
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
