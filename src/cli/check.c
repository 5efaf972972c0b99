/* onnxed check */
#include "cli/command.h"
#include "report/findings.h"
#include "report/questions.h"
#include "report/target.h"

/* `json` is NULL for text. */
static Status check(Call *call, const State *state, Json *json)
{
    const Target *target = document_settings(call->document).target;
    const Findings *findings = &state->analysis->findings;
    if (json) {
        json_findings(json, state, false);
        json_repairs(json, state);
        json_target(json, target, NULL);
    } else {
        report_findings(&call->out, state, false);
        report_questions(&call->out, state);
        report_cut(&call->out, call->document);
        report_unchecked(&call->out, target, state);
        report_finding_counts(&call->out, state);
        report_end_line(&call->out);
    }
    bool warned = call_value(call, OPTION_STRICT) && findings_count(findings, SEVERITY_WARNING);
    return warned || findings_count(findings, SEVERITY_ERROR) ? STATUS_FOUND : STATUS_DONE;
}

static Status check_alone(Call *call)
{
    const State *state = call_open(call);
    if (!call_value(call, OPTION_JSON))
        return check(call, state, NULL);
    Json json = json_begin(&call->out);
    Status status = check(call, state, &json);
    json_close(&json);
    return status;
}

static void open_first_operand(void *call)
{
    call_open(call);
}

/* A model that cannot be opened or edited is told of, and does not end the command. */
static Status check_one_of_several(Call *call, const char *path, Json *json)
{
    Error failure = {0};
    Status status = STATUS_TROUBLE;
    if (json) {
        json_object(json, NULL);
        json_string(json, "path", path);
    } else {
        report_line(&call->out, STYLE_HEADING, "%s:", path);
        report_flush(&call->out);
    }
    if (guard_run(open_first_operand, call, &failure)) {
        status = check(call, document_state(call->document), json);
    } else {
        const char *message = error_message(&failure);
        bool named = starts_with(message, path);
        report_text(&call->diagnostics, STYLE_ERROR, "onnxed:");
        report_line(&call->diagnostics, STYLE_PLAIN, " %s%s%s", named ? "" : path, named ? "" : ": ",
                    message);
        report_flush(&call->diagnostics);
        if (json)
            json_string(json, "error", message);
    }
    error_clear(&failure);
    if (json)
        json_close(json);
    return status;
}

static void report_totals(Report *report, const int *totals)
{
    report_format(report, STYLE_HEADING, "%d of %d models passed", totals[STATUS_DONE],
                  totals[STATUS_DONE] + totals[STATUS_FOUND] + totals[STATUS_TROUBLE]);
    if (totals[STATUS_TROUBLE])
        report_format(report, STYLE_HEADING, "; %d could not be checked", totals[STATUS_TROUBLE]);
    report_end_line(report);
}

static Status check_several(Call *call)
{
    Arguments *arguments = &call->arguments;
    Arena *lasting = call->arena;
    Json list, *json = call_value(call, OPTION_JSON) ? &list : NULL;
    int totals[STATUS_TROUBLE + 1] = {0};
    if (json) {
        list = json_begin(&call->out);
        json_array(json, "models");
    }
    for (; arguments->operands.count; arguments->operands.items++, arguments->operands.count--) {
        /* Memory does not grow with the number of models. */
        call->arena = arena_child(lasting);
        totals[check_one_of_several(call, arguments->operands.items[0], json)]++;
        document_close(call->document);
        call->document = NULL;
        arena_destroy(call->arena);
        call->arena = lasting;
        if (!json)
            report_end_line(&call->out);
    }
    if (json) {
        json_close(json);
        json_close(json);
    } else {
        report_totals(&call->out, totals);
    }
    return totals[STATUS_TROUBLE] ? STATUS_TROUBLE : totals[STATUS_FOUND] ? STATUS_FOUND : STATUS_DONE;
}

static Status run(Call *call)
{
    return call->arguments.operands.count == 1 ? check_alone(call) : check_several(call);
}

const Command CHECK_COMMAND = {
    .name = "check",
    .usage = "[EDITS] [--json] [--target T] [--strict] MODEL...",
    .summary = "what is wrong with the model, and how to fix it",
    .options = TAKES_EDITS | TAKES(JSON) | TAKES(TARGET) | TAKES(STRICT),
    .operand_count = 1,
    .takes_more = true,
    .run = run,
};
