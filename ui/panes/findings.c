/* What is wrong, errors first, each with the key that cures it. */
#include <string.h>

#include "document/queries.h"
#include "ui/change.h"
#include "ui/commands/commands.h"
#include "ui/graph/travel.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/prompt.h"

/* The pane's data. */
typedef struct {
    Map repairs; /* From a node to the first repair that is on offer there. */
    int visited; /* 1 plus the row that findings_go_to_next last went to. */
} FindingList;

static void build(Editor *editor, Pane *pane)
{
    const Findings *findings = &editor->state->analysis->findings;
    const Repairs *repairs = &editor->state->repairs;
    FindingList *list = pane->data;
    list->repairs = (Map){.arena = pane->arena};
    for (int i = repairs->count - 1; i >= 0; i--)
        if (!repairs->items[i].applied && repairs->items[i].node != NO_ID)
            map_put_bytes(&list->repairs, &repairs->items[i].node, sizeof(NodeId), i);
    for (int i = 0; i < findings->count; i++)
        pane_add(pane,
                 (Row){{findings->items[i].node, findings->items[i].tensor}, .index = i, .wraps = true});
    if (!findings->count)
        line_add(&pane->title, INK_FAINT, ": none");
}

static void add_cure(Editor *editor, const Pane *pane, const Finding *finding, Line *line)
{
    int index = map_get_bytes(&((const FindingList *)pane->data)->repairs, &finding->node, sizeof(NodeId));
    const Repair *repair = index == MAP_ABSENT ? NULL : &editor->state->repairs.items[index];
    const char *remedy = finding_remedy(line->arena, editor->state, finding);
    if (finding_is_cured(editor->state, finding)) {
        line_add(line, INK_GOOD, "Saving cures it");
    } else if (repair && repair->reading_count) {
        present_key(editor, line, ACTION_REPAIRS, "answers it");
    } else if (repair || finding->repairable) {
        present_key(editor, line, ACTION_REPAIRS, "repairs it");
        if (repair)
            line_format(line, INK_GOOD, ": %s → %s", repair->before, repair->after);
    } else if (remedy) {
        line_format(line, INK_GOOD, "Try :%s", remedy);
        if (finding->remedy_too)
            line_format(line, INK_GOOD, " and :%s", finding->remedy_too);
    }
}

static void draw(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    const Finding *finding = &editor->state->analysis->findings.items[row->index];
    Line cure = {.arena = line->arena};
    present_severity(line, finding->severity);
    line_format(line, INK_PLAIN, " %s", finding->message);
    line->hang = 2;
    if (pane == editor_pane(editor))
        line_format(line, INK_FAINT, " · %s", finding_code_name(finding->code));
    add_cure(editor, pane, finding, &cure);
    if (cure.width && line->width + cure.width + 4 > pane->rect.width)
        line_break(line);
    else if (cure.width)
        line_add(line, INK_PLAIN, "   ");
    line_append(line, &cure);
}

const Finding *findings_selected(const Editor *editor)
{
    int index = pane_row(&editor->panes[PANE_FINDINGS]).index;
    return index < 0 ? NULL : &editor->state->analysis->findings.items[index];
}

static void go_to_selected(Editor *editor)
{
    const Finding *finding = findings_selected(editor);
    travel_use_frame(editor, finding->frame);
    travel_to(editor, (Place){finding->node, finding->tensor}, LAND_EXACTLY);
}

void findings_go_to_next(Editor *editor)
{
    Pane *pane = &editor->panes[PANE_FINDINGS];
    int *visited = &((FindingList *)pane->data)->visited;
    if (!pane->rows.count) {
        editor_say(editor, "There are no findings");
        return;
    }
    pane_select(pane, *visited == pane->cursor + 1 ? *visited % pane->rows.count : pane->cursor);
    *visited = pane->cursor + 1;
    go_to_selected(editor);
    editor_say(editor, "Finding %d of %d", pane->cursor + 1, pane->rows.count);
}

/* As one step of the history. */
static void apply_both_remedies(Editor *editor, const Finding *finding)
{
    const char *lines[] = {finding->remedy, finding->remedy_too};
    Edits edits = {0};
    Error error = {0};
    for (int i = 0; i < COUNT_OF(lines); i++) {
        size_t length = strcspn(lines[i], " ");
        if (!edit_parse_all(editor->scratch, editor_view(editor),
                            arena_substring(editor->scratch, lines[i], length), lines[i] + length + 1,
                            document_settings(editor->document).column_major, &edits, &error))
            guard_pass_on(&error);
    }
    change_apply(editor, edits.items, edits.count);
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    (void)pane;
    const Finding *finding = findings_selected(editor);
    if (!finding || (action != ACTION_OPEN && action != ACTION_REMEDY))
        return false;
    const char *remedy = finding_remedy(editor->scratch, editor->state, finding);
    if (action == ACTION_OPEN)
        go_to_selected(editor);
    else if (finding->remedy_too)
        apply_both_remedies(editor, finding);
    else if (finding->remedy)
        command_run(editor, arena_string(editor->scratch, finding->remedy));
    else if (remedy)
        prompt_command(editor, arena_substring(editor->scratch, remedy, strlen(remedy) - strlen(TYPE_BLANK)));
    else
        editor_say(editor, "This finding proposes no edit");
    return true;
}

const PaneKind FINDINGS_PANE = {"Findings", IN_FINDINGS, build, draw, act, .data_size = sizeof(FindingList)};
