/* What `check` and `info` say of a target, beyond its findings. */
#include "report/target.h"

#include <string.h>

void report_unchecked(Report *report, const Target *target, const State *state)
{
    const Findings *findings = &state->analysis->findings;

    for (int i = 0; i < findings->count; i++)
        if (findings->items[i].code == FINDING_TARGET && findings->items[i].severity == SEVERITY_ERROR)
            return;
    if (target)
        report_line(report, STYLE_FAINT, "%s", target_unchecked(report->arena, target));
}

void report_usage(Report *out, Report *diagnostics, Usage usage)
{
    for (const char *at = usage.line; at;) {
        const char *end = usage.is_file ? strchr(at, '\n') : NULL;
        report_line(out, STYLE_PLAIN, "%s", end ? arena_substring(out->arena, at, end - at) : at);
        at = end ? end + 1 : NULL;
    }
    report_flush(out);
    if (usage.note)
        report_line(diagnostics, STYLE_FAINT, "note: %s", usage.note);
}

void json_target(Json *json, const Target *target, const Usage *usage)
{
    if (!target)
        return;
    json_object(json, "target");
    json_string(json, "name", target_name(target));
    json_string(json, "unchecked", target_unchecked(json->report->arena, target));
    if (usage) {
        json_string(json, "line", usage->line);
        json_string(json, "note", usage->note);
    }
    json_close(json);
}
