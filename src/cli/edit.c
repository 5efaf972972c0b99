/* onnxed edit. The files are written before anything is printed, so that a closed pipe cannot stop it. */
#include "cli/command.h"
#include "report/changes.h"
#include "report/findings.h"
#include "report/questions.h"

typedef struct {
    const char *model, *recipe; /* Either may be NULL. */
    bool refused;
    int errors, repairable;
    Notes warnings;
} Outcome;

static Outcome plan(const Call *call)
{
    Outcome outcome = {.recipe = call_value(call, OPTION_WRITE_RECIPE)};
    if (!outcome.recipe || call_value(call, OPTION_OUTPUT))
        outcome.model = call_output(call);
    return outcome;
}

static void count_errors(const State *state, Outcome *outcome)
{
    outcome->errors = state_blocking_errors(state);
    for (int i = 0; i < state->analysis->findings.count; i++) {
        const Finding *finding = &state->analysis->findings.items[i];
        outcome->repairable +=
            finding->severity == SEVERITY_ERROR && finding->repairable && !finding_is_cured(state, finding);
    }
}

static void write_files(Call *call, ShapePolicy shapes, Outcome *outcome)
{
    SaveRequest request = {outcome->model, outcome->recipe, shapes, .plan = call_write_plan(call)};
    if (!document_write(call->document, request, call->arena, &outcome->warnings, &call->error))
        call_fail(call);
}

static void tell_how_to_answer(Report *report, const State *state, int questions)
{
    report_format(report, STYLE_PLAIN, "Run it again with %sone --choose option from ",
                  count_certain_repairs(state) ? "--repair and " : "");
    if (questions == 1)
        report_text(report, STYLE_PLAIN, "the question above");
    else
        report_format(report, STYLE_PLAIN, "each of the %d questions above", questions);
}

static void tell_refusal(Report *report, const Document *document, const Outcome *outcome)
{
    const State *state = document_state(document);
    int questions = count_open_questions(state);
    bool one = outcome->errors == 1;
    report_questions(report, state);
    report_cut(report, document);
    report_text(report, STYLE_ERROR, "onnxed:");
    report_format(report, STYLE_PLAIN, " nothing written: %d error%s. ", outcome->errors,
                  one ? " remains" : "s remain");
    if (questions && outcome->errors - outcome->repairable <= questions)

        tell_how_to_answer(report, state, questions);
    else if (outcome->repairable >= outcome->errors)
        report_format(report, STYLE_PLAIN, "Add --repair to fix %s", one ? "it" : "them");
    else if (outcome->repairable)
        report_format(report, STYLE_PLAIN, "--repair fixes only %d of them", outcome->repairable);
    else
        report_format(report, STYLE_PLAIN, "--repair cannot fix %s", one ? "it" : "them");
    report_line(report, STYLE_PLAIN, "; --force writes anyway.");
}

static void tell_trouble(Report *report, const Document *document, const Outcome *outcome)
{
    const State *state = document_state(document);
    report_findings(report, state, true);
    for (int i = 0; i < outcome->warnings.count; i++) {
        report_text(report, STYLE_WARNING, "warning");
        report_line(report, STYLE_PLAIN, ": %s", outcome->warnings.items[i]);
    }
    if (outcome->refused)
        tell_refusal(report, document, outcome);
    report_flush(report);
}

static void tell_written(Report *report, const Outcome *outcome)
{
    if (outcome->model && outcome->errors)
        report_line(report, STYLE_WARNING, "Wrote %s, which still has %d error%s", outcome->model,
                    outcome->errors, outcome->errors == 1 ? "" : "s");
    else if (outcome->model)
        report_line(report, STYLE_GOOD, "Wrote %s", outcome->model);
    if (outcome->recipe)
        report_line(report, STYLE_GOOD, "Wrote %s", outcome->recipe);
}

static void tell(Call *call, const State *state, const Outcome *outcome)
{
    int count = 0;
    const Edit *edits = document_edits(call->document, &count);
    if (call_value(call, OPTION_JSON)) {
        Json json = json_begin(&call->out);
        json_boolean(&json, "written", !outcome->refused);
        json_changes(&json, state, edits, count);
        json_findings(&json, state, true);
        json_strings(&json, "warnings", outcome->warnings.items, outcome->warnings.count);
        json_close(&json);
    } else {
        report_changes(&call->out, state, edits, count);
    }
    report_flush(&call->out);
    tell_trouble(&call->diagnostics, call->document, outcome);
    if (!outcome->refused && !call_value(call, OPTION_JSON))
        tell_written(&call->out, outcome);
}

static Status run(Call *call)
{
    Outcome outcome = plan(call);
    ShapePolicy shapes = call_shape_policy(call);
    const State *state = call_open_quietly(call);
    count_errors(state, &outcome);
    outcome.refused = outcome.errors && !call_value(call, OPTION_FORCE);
    if (!outcome.refused)
        write_files(call, shapes, &outcome);
    tell(call, state, &outcome);
    return outcome.refused ? STATUS_FOUND : STATUS_DONE;
}

const Command EDIT_COMMAND = {
    .name = "edit",
    .usage = "[EDITS] [--json] [--target T] [--force] -o OUT MODEL",
    .summary = "apply the edits and write the model, unless an error remains",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(TARGET) | TAKES(OUTPUT) | TAKES(FORCE) | TAKES(SHAPES) |
               TAKES(WRITE_RECIPE),
    .operand_count = 1,
    .run = run,
};
