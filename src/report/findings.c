/* Findings and repairs, as text and as JSON. */
#include "report/findings.h"

#include <string.h>

#include "base/escape.h"
#include "infer/describe.h"

enum { ERRORS_OF_A_CODE = 20, WARNINGS_OF_A_CODE = 6, REPAIRABLE_SHOWN = 3 };

const char *command_as_option(Arena *arena, const char *command)
{
    Text text = {.arena = arena};
    int length = strcspn(command, " ");
    bool is_choice = strncmp(command, "repair ", length + 1) == 0;
    text_append(&text, "--");
    text_append(&text, is_choice ? "choose" : arena_substring(arena, command, length));
    if (command[length]) {
        /* As a word of its own, a name such as --force would be taken for an option. */
        text_append(&text, command[length + 1] == '-' && command[length + 2] == '-' ? "=" : " ");
        escape_for_shell(&text, command + length + 1);
    }
    return text_string(&text);
}

const char *edit_as_option(Arena *arena, const Edit *edit)
{
    Text command = {.arena = arena};
    edit_print(&command, edit);
    return command_as_option(arena, text_string(&command));
}

static void report_finding(Report *report, const State *state, const Finding *finding)
{
    report_text(report, finding->severity == SEVERITY_ERROR ? STYLE_ERROR : STYLE_WARNING,
                severity_name(finding->severity));
    report_format(report, STYLE_PLAIN, ": %s ", finding->message);
    report_line(report, STYLE_FAINT, "[%s]", finding_code_name(finding->code));
    const char *remedy = finding_remedy(report->arena, state, finding);
    if (finding_is_cured(state, finding))
        report_line(report, STYLE_GOOD, "  fix: saving with these edits rewrites it");
    else if (finding->repairable)
        report_line(report, STYLE_GOOD, "  fix: --repair");
    else if (remedy && finding->remedy_too)
        report_line(report, STYLE_GOOD, "  fix: %s %s", command_as_option(report->arena, remedy),
                    command_as_option(report->arena, finding->remedy_too));
    else if (remedy)
        report_line(report, STYLE_GOOD, "  fix: %s", command_as_option(report->arena, remedy));
}

/* What --repair cures needs no thought, and must not crowd out what does. */
static void report_severity(Report *report, const State *state, Severity severity, bool saved)
{
    const Findings *findings = &state->analysis->findings;
    int counts[FINDING_CODE_COUNT] = {0}, repairable = 0;
    int limit = severity == SEVERITY_ERROR ? ERRORS_OF_A_CODE : WARNINGS_OF_A_CODE;
    for (int i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (finding->severity != severity || (saved && finding_is_cured(state, finding)))
            continue;
        if (finding->repairable ? ++repairable <= REPAIRABLE_SHOWN : ++counts[finding->code] <= limit)
            report_finding(report, state, finding);
    }
    if (repairable > REPAIRABLE_SHOWN)
        report_line(report, STYLE_FAINT, "... and %d more that --repair fixes; --json lists them all",
                    repairable - REPAIRABLE_SHOWN);
    for (int code = 0; code < FINDING_CODE_COUNT; code++)
        if (counts[code] > limit)
            report_line(report, STYLE_FAINT, "... and %d more of %s; --json lists them all",
                        counts[code] - limit, finding_code_name(code));
}

void report_findings(Report *report, const State *state, bool saved)
{
    report_severity(report, state, SEVERITY_ERROR, saved);
    report_severity(report, state, SEVERITY_WARNING, saved);
}

void report_finding_counts(Report *report, const State *state)
{
    const Findings *findings = &state->analysis->findings;
    Text text = {.arena = report->arena};
    text_append_counted(&text, findings_count(findings, SEVERITY_ERROR), "error");
    text_append(&text, ", ");
    text_append_counted(&text, findings_count(findings, SEVERITY_WARNING), "warning");
    report_text(report, STYLE_PLAIN, text_string(&text));
}

static void json_place(Json *json, const View *view, NodeId node, TensorId tensor)
{
    json_string(json, "node", node == NO_ID ? NULL : view_node_label(view, node));
    json_string(json, "tensor", tensor == NO_ID ? NULL : view_tensor(view, tensor)->name);
    ScopeId scope = node != NO_ID     ? view_node(view, node)->scope
                    : tensor != NO_ID ? view_tensor(view, tensor)->scope
                                      : MAIN_SCOPE;
    json_string(json, "graph", scope_path(json->report->arena, view, scope));
}

void json_findings(Json *json, const State *state, bool saved)
{
    json_array(json, "findings");
    for (int i = 0; i < state->analysis->findings.count; i++) {
        const Finding *finding = &state->analysis->findings.items[i];
        if (saved && finding_is_cured(state, finding))
            continue;
        json_object(json, NULL);
        json_string(json, "severity", severity_name(finding->severity));
        json_string(json, "code", finding_code_name(finding->code));
        json_place(json, state->view, finding->node, finding->tensor);
        json_string(json, "message", finding->message);
        json_boolean(json, "repairable", finding->repairable);
        json_string(json, "remedy", finding->remedy);
        if (finding->remedy_too)
            json_string(json, "remedy_too", finding->remedy_too);
        json_close(json);
    }
    json_close(json);
}

void json_repairs(Json *json, const State *state)
{
    json_array(json, "repairs");
    for (int i = 0; i < state->repairs.count; i++) {
        const Repair *repair = &state->repairs.items[i];
        json_object(json, NULL);
        json_string(json, "key", repair->key);
        json_place(json, state->view, repair->node, repair->tensor);
        json_string(json, "subject", repair->subject);
        json_string(json, "before", repair->before);
        json_string(json, "after", repair->after);
        json_boolean(json, "applied", repair->applied);
        if (repair->reading_count) {
            json_strings(json, "readings", repair->readings, repair->reading_count);
            json_integer(json, "alike", repair->alike);
        }
        json_close(json);
    }
    json_close(json);
}
