/* What `extract` wrote and what `diff` found. */
#include "report/surgery.h"

#include <inttypes.h>

enum { SHAPES_SHOWN = 20 };

static void add_ports(Columns *table, const char *role, Ports ports)
{
    for (int i = 0; i < ports.count; i++) {
        columns_add(table, STYLE_FAINT, role);
        columns_add(table, STYLE_PLAIN, ports.items[i].name);
        columns_add(table, STYLE_PLAIN, ports.items[i].type);
    }
}

void report_excerpt(Report *report, const char *path, const Excerpt *excerpt)
{
    report_format(report, STYLE_PLAIN, "Wrote %s: %s, %s", path,
                  counted(report->arena, excerpt->node_count, "node"),
                  counted(report->arena, excerpt->weight_count, "initializer"));
    if (excerpt->function_count)
        report_format(report, STYLE_PLAIN, ", %s",
                      counted(report->arena, excerpt->function_count, "function"));
    report_end_line(report);
    Columns table = {.report = report, .columns = 3, .indent = 2};
    add_ports(&table, "input", excerpt->inputs);
    add_ports(&table, "output", excerpt->outputs);
    columns_print(&table);
}

static void report_difference(Report *report, const Difference *difference)
{
    const char *before = difference->before, *after = difference->after;
    report_text(report,
                !before  ? STYLE_GOOD
                : !after ? STYLE_ERROR
                         : STYLE_WARNING,
                !before  ? "+"
                : !after ? "-"
                         : "~");
    report_format(report, STYLE_FAINT, " %s ", diff_kind_name(difference->kind));
    report_text(report, STYLE_HEADING, difference->name);
    if (difference->graph[0])
        report_format(report, STYLE_FAINT, " in %s", difference->graph);
    report_format(report, STYLE_PLAIN, "%s%s: ", difference->part[0] ? ", " : "", difference->part);
    report_line(report, STYLE_PLAIN, "%s%s%s", before ? before : "", before && after ? " -> " : "",
                after ? after : "");
}

void report_diff(Report *report, const Diff *diff)
{
    for (int i = 0, of_kind = 0; i < diff->differences.count; i++) {
        const Difference *difference = &diff->differences.items[i];
        bool cut = ++of_kind > SHAPES_SHOWN && difference->kind >= DIFF_SHAPE;
        if (!cut)
            report_difference(report, difference);
        if (i + 1 < diff->differences.count && difference[1].kind == difference->kind)
            continue;
        if (cut)
            report_line(report, STYLE_FAINT, "... and %d more of %s; --json lists them all",
                        of_kind - SHAPES_SHOWN,
                        difference->kind == DIFF_SHAPE ? "the shapes" : "the records");
        of_kind = 0;
    }
}

typedef enum { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_ALTERED, CHANGE_COUNT } Change;

static const char *const CHANGE_NAMES[] = {"added", "removed", "changed"};

static Change change_of(const Difference *difference)
{
    return !difference->before ? CHANGE_ADDED : !difference->after ? CHANGE_REMOVED : CHANGE_ALTERED;
}

/* Returns whether there is any of that kind. */
static bool count_changes(const Diff *diff, DiffKind kind, int *counts)
{
    bool any = false;
    for (int i = 0; i < diff->differences.count; i++)
        if (diff->differences.items[i].kind == kind) {
            counts[change_of(&diff->differences.items[i])]++;
            any = true;
        }
    return any;
}

void report_diff_summary(Report *report, const Diff *diff)
{
    Columns table = {.report = report, .columns = 2};
    for (DiffKind kind = 0; kind < DIFF_KIND_COUNT; kind++) {
        int counts[CHANGE_COUNT] = {0};
        Text text = {.arena = report->arena};
        if (!count_changes(diff, kind, counts))
            continue;
        for (Change change = 0; change < CHANGE_COUNT; change++)
            if (counts[change])
                text_format(&text, "%s%d %s", text.count ? ", " : "", counts[change], CHANGE_NAMES[change]);
        columns_add(&table, STYLE_HEADING, diff_kind_name(kind));
        columns_add(&table, STYLE_PLAIN, text_string(&text));
    }
    columns_print(&table);
    int64_t nans[2] = {0};
    for (int i = 0; i < diff->differences.count; i++)
        for (int side = 0; diff->differences.items[i].gap && side < COUNT_OF(nans); side++)
            nans[side] += diff->differences.items[i].gap->nans[side];
    if (nans[0] || nans[1])
        report_line(report, STYLE_WARNING, "NaNs in the changed constants: %" PRId64 " -> %" PRId64, nans[0],
                    nans[1]);
}

static void json_summary(Json *json, const Diff *diff)
{
    json_array(json, "summary");
    for (DiffKind kind = 0; kind < DIFF_KIND_COUNT; kind++) {
        int counts[CHANGE_COUNT] = {0};
        if (!count_changes(diff, kind, counts))
            continue;
        json_object(json, NULL);
        json_string(json, "kind", diff_kind_name(kind));
        for (Change change = 0; change < CHANGE_COUNT; change++)
            json_integer(json, CHANGE_NAMES[change], counts[change]);
        json_close(json);
    }
    json_close(json);
}

static void json_differences(Json *json, const Diff *diff)
{
    json_array(json, "differences");
    for (int i = 0; i < diff->differences.count; i++) {
        const Difference *difference = &diff->differences.items[i];
        json_object(json, NULL);
        json_string(json, "kind", diff_kind_name(difference->kind));
        json_string(json, "change", CHANGE_NAMES[change_of(difference)]);
        json_string(json, "graph", difference->graph);
        json_string(json, "name", difference->name);
        json_string(json, "part", difference->part[0] ? difference->part : NULL);
        json_string(json, "before", difference->before);
        json_string(json, "after", difference->after);
        if (difference->gap) {
            json_integer(json, "nan_before", difference->gap->nans[0]);
            json_integer(json, "nan_after", difference->gap->nans[1]);
        }
        json_close(json);
    }
    json_close(json);
}

void json_diff(Json *json, const Diff *diff, bool brief)
{
    if (!brief)
        json_differences(json, diff);
    json_summary(json, diff);
    json_strings(json, "notes", diff->notes.items, diff->notes.count);
}
