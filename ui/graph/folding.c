/* The user's choices of what the outline shows. */
#include "ui/graph/folding.h"

#include "analyze/architecture.h"
#include "ui/graph/outline.h"
#include "ui/present.h"
#include "ui/screen.h"

enum { NEAREST_ROWS = 256 };

void folding_rebuild(Editor *editor)
{
    Pane *graph = &editor->panes[PANE_GRAPH];
    int count = least(NEAREST_ROWS, graph->rows.count - graph->cursor), offset = graph->cursor - graph->top;
    const Row *old =
        count > 0 ? COPY_ARRAY(editor->scratch, Row, graph->rows.items + graph->cursor, count) : NULL;
    editor->outline->revealed = NOWHERE;
    editor->outline->revealed_module = ROOT_MODULE;
    editor->focus = PANE_GRAPH;
    graph->stale = true;
    editor_refresh(editor);
    int row = -1;
    for (int i = 0; row < 0 && i < count; i++)
        row = outline_row(editor, old[i].place);
    pane_select(graph, row);
    graph->top = graph->cursor - offset;
}

/* Modules that a jump opened temporarily stay open once the user folds or unfolds something. */
static void keep_revealed(Outline *outline)
{
    for (int open = outline->revealed_module; outline->folded && open != ROOT_MODULE;
         open = outline->modules->all.items[open].parent)
        outline->folded[open] = false;
}

static void begin_folding(Editor *editor)
{
    Outline *outline = editor->outline;
    const Modules *modules = outline_modules(editor);
    if (modules->all.count == 1)
        guard_fail("there is nothing to fold: the graph has no modules, and too few nodes for blocks");
    if (!outline->folded)
        outline->folded = NEW_ARRAY(outline->arena, bool, modules->all.count);
}

/* Opens the module, and on down while one child holds all of its nodes. */
static void open_module(Editor *editor, int module)
{
    const Modules *modules = editor->outline->modules;
    const int *sizes = outline_module_sizes(editor, editor->scratch);
    editor->outline->folded[module] = false;
    for (int child = module + 1; child < modules->all.count; child++) {
        if (modules->all.items[child].parent == module && sizes[child] == sizes[module]) {
            module = child;
            editor->outline->folded[module] = false;
        }
    }
}

void folding_toggle_all(Editor *editor)
{
    Outline *outline = editor->outline;
    if (outline->folded) {
        outline->folded = NULL;
    } else {
        begin_folding(editor);
        const bool *fitting =
            fold_to_fit(editor->scratch, outline->listing, outline->modules, screen_graph_rows());
        /* A graph that fits as it is gets folded all the way. */
        bool fits = outline->listing->entries.count <= screen_graph_rows();
        for (int module = ROOT_MODULE + 1; module < outline->modules->all.count; module++)
            outline->folded[module] = fits || fitting[module];
        editor_say(editor, "%s opens a fold, %s closes it, %s unfolds all", editor_key(editor, ACTION_OPEN),
                   editor_key(editor, ACTION_COLLAPSE), editor_key(editor, ACTION_FOLD_ALL));
    }
    folding_rebuild(editor);
}

void folding_collapse(Editor *editor)
{
    Row row = pane_row(&editor->panes[PANE_GRAPH]);
    const Modules *modules = outline_modules(editor);
    const int *sizes = outline_module_sizes(editor, editor->scratch);
    int module =
        row.place.node == NO_ID ? ROOT_MODULE : module_of(modules, editor_view(editor), row.place.node);
    int shown = 1;
    if (row.kind == ROW_FOLD)
        shown = sizes[module = row.index];
    while (module != ROOT_MODULE && sizes[module] <= shown)
        module = modules->all.items[module].parent;
    if (module == ROOT_MODULE)
        guard_fail("no module is around this row");
    begin_folding(editor);
    keep_revealed(editor->outline);
    editor->outline->folded[module] = true;
    folding_rebuild(editor);
}

static bool is_inside(const Editor *editor, Row row, int module)
{
    const Modules *modules = editor->outline->modules;
    int around =
        row.place.node == NO_ID ? ROOT_MODULE : module_of(modules, editor_view(editor), row.place.node);
    while (around > module)
        around = modules->all.items[around].parent;
    return around == module;
}

void folding_expand(Editor *editor)
{
    Pane *graph = &editor->panes[PANE_GRAPH];
    Row row = pane_row(graph);
    if (row.kind != ROW_FOLD)
        guard_fail("this row is no fold; %s folds the graph", editor_key(editor, ACTION_FOLD_ALL));
    int top = graph->top, first = 0;
    keep_revealed(editor->outline);
    open_module(editor, row.index);
    editor->focus = PANE_GRAPH;
    graph->stale = true;
    editor_refresh(editor);
    while (first < graph->rows.count - 1 && !is_inside(editor, graph->rows.items[first], row.index))
        first++;
    pane_select(graph, first);
    graph->top = top;
}

void folding_toggle_hiding(Editor *editor)
{
    editor->outline->hiding = !editor->outline->hiding;
    keep_revealed(editor->outline);
    folding_rebuild(editor);
    if (editor->outline->hiding)
        editor_say(editor, "Constants, size arithmetic and quantisers are hidden: %s",
                   counted(editor->scratch, editor->outline->listing->hidden, "node"));
    else
        editor_say(editor, "All nodes are shown");
}
