/* The keys as they are bound now, the commands, the words of a search, and the marks. */
#include "ui/commands/commands.h"
#include "ui/graph/query.h"
#include "ui/panes/panes.h"

enum { FIRST_COLUMN = 20 };

static void add_entry(Pane *pane, Ink style, const char *first, const char *help)
{
    Line *line = pane_line(pane, NOWHERE);
    line_format(line, style, " %s ", first);
    line_pad(line, FIRST_COLUMN);
    line->hang = FIRST_COLUMN;
    line_add(line, INK_PLAIN, help);
}

static void add_legend(Pane *pane)
{
    pane_heading(pane, "On the screen");
    add_entry(pane, INK_FIXED, "224", "A fixed dim");
    add_entry(pane, INK_NAMED, "batch", "A named dim, or an expression over named dims");
    add_entry(pane, INK_UNKNOWN, "?", "An unknown dim or shape");
    add_entry(pane, INK_CHANGED, "8", "A dim that the edits changed");
    add_entry(pane, INK_PLAIN, "● ○ ∙", "A node; an input or output; a constant");
    add_entry(pane, INK_PLAIN, "◆ ■", "A node with a subgraph or function inside; a folded module");
    add_entry(pane, INK_PLAIN, "✗ !", "An error; a warning");
    add_entry(pane, INK_PLAIN, "×32", "So many layers, inputs or outputs that are alike");
    add_entry(pane, INK_PLAIN, "as u8", "Hidden nodes quantise the tensor to that type, and back");
    add_entry(pane, INK_LANE, "─│─ ─┬─", "In the drawing: two edges that cross; one that branches");
    add_entry(pane, INK_LANE, "┊", "Long edges that share one lane");
}

static void add_action(const Editor *editor, Pane *pane, Action action)
{
    add_entry(pane, INK_KEY, keymap_names(pane->arena, &editor->config.keymap, action, KEYS_PER_ACTION),
              action_info(action)->help);
}

static void build(Editor *editor, Pane *pane)
{
    static const Action first_steps[] = {
        ACTION_OPEN,         ACTION_COLLAPSE, ACTION_DRAWING, ACTION_SEARCH, ACTION_NEXT_PANE, ACTION_EDIT,
        ACTION_NEXT_FINDING, ACTION_WHY,      ACTION_REPAIRS, ACTION_UNDO,   ACTION_REVIEW,    ACTION_QUIT};
    pane_heading(pane, "First steps");
    for (int i = 0; i < COUNT_OF(first_steps); i++)
        add_action(editor, pane, first_steps[i]);
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const ActionInfo *info = action_info(action);
        if (info->section)
            pane_heading(pane, info->section);
        add_action(editor, pane, action);
    }
    pane_heading(pane, "Commands");
    for (int i = 0; command_info(i); i++)
        add_entry(pane, INK_KEY,
                  arena_format(pane->arena, ":%s %s", command_info(i)->name, command_info(i)->usage),
                  command_info(i)->help);
    pane_heading(pane, "Words to search and filter by");
    for (int i = 0; query_form(i); i++)
        add_entry(pane, INK_KEY, query_form(i)->example, query_form(i)->help);
    add_legend(pane);
}

const PaneKind HELP_PAGE = {"Help", IN_TEXT, build, .no_cursor = true};
