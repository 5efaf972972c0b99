/* The model at a glance: what `onnxed info` prints, the total cost, and all metadata. */
#include <string.h>

#include "report/info.h"
#include "target/target.h"
#include "ui/panes/cost.h"
#include "ui/panes/panes.h"

enum { LABEL_WIDTH = 20 };

static void add_usage(Editor *editor, Pane *pane, const Target *target)
{
    Usage usage = target_usage(pane->arena, target, editor->state->analysis);
    pane_heading(pane, arena_format(pane->arena, "For %s", target_title(target)));
    for (const char *rest = usage.line; rest && *rest;) {
        size_t length = usage.is_file ? strcspn(rest, "\n") : strlen(rest);
        line_add(pane_field(pane, NOWHERE, "", 2), INK_PLAIN, arena_substring(pane->arena, rest, length));
        rest += length + (rest[length] == '\n');
    }
    if (usage.note)
        line_add(pane_field(pane, NOWHERE, "", 2), INK_FAINT, usage.note);
}

static void add_metadata(Pane *pane, const Model *model)
{
    if (*model->doc || model->metadata.count)
        pane_heading(pane, "Metadata in full");
    if (*model->doc)
        line_format(pane_field(pane, NOWHERE, "  doc", LABEL_WIDTH), INK_PLAIN, "%.2000s", model->doc);
    for (int i = 0; i < model->metadata.count; i++)
        line_format(pane_field(pane, NOWHERE, arena_format(pane->arena, "  %s", model->metadata.items[i].key),
                               LABEL_WIDTH),
                    INK_PLAIN, "%.2000s", model->metadata.items[i].value);
}

static void build(Editor *editor, Pane *pane)
{
    const Target *target = document_settings(editor->document).target;
    Report report = report_create(pane->arena, -1);
    report_summary(&report, editor_view(editor));
    pane_heading(pane, editor_view(editor)->model->path);
    pane_add_report(pane, text_string(&report.pending));
    if (target)
        add_usage(editor, pane, target);
    line_format(pane_heading(pane, "Cost"), INK_FAINT, "  %s shows it by module, operator and node",
                editor_key(editor, ACTION_COST));
    cost_add_totals(editor, pane, LABEL_WIDTH);
    add_metadata(pane, editor_view(editor)->model);
}

const PaneKind OVERVIEW_PAGE = {"Overview", IN_PLACES, build};
