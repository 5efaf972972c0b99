/* What `extract` wrote and what `diff` found. */
#include "report/surgery.h"

enum { SHAPES_SHOWN = 20 };

static void add_ports(Table *table, const char *role, Ports ports)
{
    for (int i = 0; i < ports.count; i++) {
        table_cell(table, STYLE_FAINT, role);
        table_cell(table, STYLE_PLAIN, ports.items[i].name);
        table_cell(table, STYLE_PLAIN, ports.items[i].type);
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
    Table table = {.report = report, .columns = 3, .indent = 2};
    add_ports(&table, "input", excerpt->inputs);
    add_ports(&table, "output", excerpt->outputs);
    table_print(&table);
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

void json_diff(Json *json, const Diff *diff)
{
    json_array(json, "differences");
    for (int i = 0; i < diff->differences.count; i++) {
        const Difference *difference = &diff->differences.items[i];
        json_object(json, NULL);
        json_string(json, "kind", diff_kind_name(difference->kind));
        json_string(json, "change",
                    !difference->before  ? "added"
                    : !difference->after ? "removed"
                                         : "changed");
        json_string(json, "graph", difference->graph);
        json_string(json, "name", difference->name);
        json_string(json, "part", difference->part[0] ? difference->part : NULL);
        json_string(json, "before", difference->before);
        json_string(json, "after", difference->after);
        json_close(json);
    }
    json_close(json);
    json_strings(json, "notes", diff->notes.items, diff->notes.count);
}
