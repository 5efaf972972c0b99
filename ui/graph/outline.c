/* Building the graph pane's rows, in time linear in the scope. */
#include "ui/graph/outline.h"

#include <string.h>

#include "analyze/architecture.h"
#include "base/limits.h"
#include "ui/graph/query.h"
#include "ui/present.h"
#include "ui/progress.h"
#include "ui/screen.h"

Outline *outline_create(Arena *parent, const Model *model, const Config *config)
{
    Arena *arena = arena_child(parent);
    Outline *outline = NEW(arena, Outline);
    *outline = (Outline){arena,
                         MAIN_SCOPE,
                         NEW_ARRAY(arena, NodeId, model->scopes.count),
                         config->hide_constants,
                         .may_fold = config->open_folded,
                         .revealed = NOWHERE};
    for (int i = 0; i < model->scopes.count; i++)
        outline->calls[i] = NO_ID;
    return outline;
}

static const Frame *frame_of(const Outline *outline, const Analysis *analysis, ScopeId scope, int depth)
{
    NodeId call = outline->calls[view_scope(analysis->view, scope)->root];
    if (call == NO_ID || call >= analysis->view->nodes.count || depth > LIMIT_CALL_DEPTH)
        return NULL;
    const Frame *caller = frame_of(outline, analysis, view_node(analysis->view, call)->scope, depth + 1);
    return analysis_callee(analysis, caller, call);
}

const Frame *outline_frame(const Outline *outline, const Analysis *analysis, ScopeId scope)
{
    return frame_of(outline, analysis, scope, 0);
}

bool outline_is_noise(const Editor *editor, Place place)
{
    const View *view = editor_view(editor);
    if (place.node == NO_ID)
        return !place.is_output && view_tensor(view, place.tensor)->data;
    return listing_is_noise(editor->outline->listing, view, place.node);
}

const Modules *outline_modules(Editor *editor)
{
    Outline *outline = editor->outline;
    if (!outline->modules)
        outline->modules =
            modules_find(outline->arena, editor->state->analysis, progress_shown(editor, "Reading modules"));
    return outline->modules;
}

int *outline_module_sizes(Editor *editor, Arena *arena)
{
    return listing_module_sizes(arena, editor->outline->listing, editor_view(editor),
                                outline_modules(editor));
}

int outline_row(const Editor *editor, Place place)
{
    return listing_entry(editor->outline->listing, place);
}

const Fold *outline_fold(const Editor *editor, int module)
{
    return &editor->outline->listing->folds[module];
}

static Edges find_edges(Arena *arena, const Listing *listing)
{
    int count = listing->entries.count, *first = NEW_ARRAY(arena, int, count + 1);
    bool *minor = NEW_ARRAY(arena, bool, count);
    VECTOR(int) sources = {0};
    for (int row = 0; row < count; row++) {
        Entry entry = listing->entries.items[row];
        NodeRole role =
            entry.module || entry.place.node == NO_ID ? NODE_DATA : listing->roles[entry.place.node];
        minor[row] = role == NODE_SIZES || role == NODE_CONSTANT;
        for (int i = listing->first_link[row]; i < listing->first_link[row + 1]; i++)
            if (listing->links[i].source < row)
                PUSH(arena, sources, listing->links[i].source);
        first[row + 1] = sources.count;
    }
    return (Edges){count, first, sources.items, minor};
}

const char *outline_row_name(const Editor *editor, const Row *row)
{
    const Outline *outline = editor->outline;
    if (row->kind == ROW_FOLD)
        return module_title(editor->scratch, outline->modules, row->index, true) + outline->fold_prefix;
    const char *name = place_name(editor, row->place);
    int alike = outline->listing->entries.items[outline_row(editor, row->place)].alike;
    if (row->place.node != NO_ID)
        return name + outline->prefix;
    return alike ? arena_format(editor->scratch, "%s ×%d", name, alike + 1) : name;
}

const char *outline_row_role(const Editor *editor, const Row *row)
{
    return row->kind == ROW_FOLD ? outline_fold(editor, row->index)->summary : place_role(editor, row->place);
}

/* Shortens a length to that of the whole segments with which both paths start. */
static size_t shared_segments(const char *first, const char *other, size_t length)
{
    while (strncmp(other, first, length) != 0 || (length && first[length - 1] != '/'))
        length--;
    return length;
}

static void find_prefixes(Outline *outline, const View *view, Ids order)
{
    const char *first = order.count > 1 ? view_node_label(view, order.items[0]) : "";
    outline->prefix = strlen(first);
    for (int i = 1; i < order.count && outline->prefix; i++)
        outline->prefix = shared_segments(first, view_node_label(view, order.items[i]), outline->prefix);
    outline->prefix = outline->prefix > 1 ? outline->prefix : 0;
    first = NULL;
    for (int i = 0; i < outline->listing->entries.count; i++) {
        int module = outline->listing->entries.items[i].module;
        const char *path = module ? outline->modules->all.items[module].path : NULL;
        if (path)
            outline->fold_prefix = first ? shared_segments(first, path, outline->fold_prefix)
                                         : shared_segments(path, path, strlen(path));
        first = first ? first : path;
    }
}

static void measure(const Editor *editor, const Pane *pane, Ids order)
{
    Outline *outline = editor->outline;
    find_prefixes(outline, editor_view(editor), order);
    outline->role_width = outline->name_width = 0;
    for (const Row *row = pane->rows.items; row && row < pane->rows.items + pane->rows.count; row++) {
        outline->role_width = most(outline->role_width, strlen(outline_row_role(editor, row)));
        outline->name_width =
            most(outline->name_width, text_width(editor->scratch, outline_row_name(editor, row)));
    }
}

static bool keeps(void *context, Place place)
{
    const Editor *editor = context;
    return query_matches(editor, editor->panes[PANE_GRAPH].filter, place, NULL);
}

static bool keeps_module(void *context, const Module *module)
{
    const Editor *editor = context;
    return query_matches_module(editor, editor->panes[PANE_GRAPH].filter, module);
}

static const Listing *list(Editor *editor, Arena *arena)
{
    const Outline *outline = editor->outline;
    const Analysis *analysis = editor->state->analysis;
    bool filters = editor->panes[PANE_GRAPH].filter;
    return listing_make(
        arena, &(ListingRequest){analysis, outline_frame(outline, analysis, outline->scope), outline->scope,
                                 editor->digest.severity_levels, outline->hiding, outline->modules,
                                 outline->folded, outline->revealed, outline->revealed_module,
                                 filters ? keeps : NULL, filters ? keeps_module : NULL, editor});
}

/* A few rows too many are scrolled to more easily than a fold is opened, so then it only hides nodes. */
static void fold_first_screen(Editor *editor, Arena *scratch)
{
    Outline *outline = editor->outline;
    int rows = screen_graph_rows(), most_rows = rows * 3 / 2;
    const Scope *scope = view_scope(editor_view(editor), MAIN_SCOPE);
    outline->may_fold = false;
    if (scope->order.count + view_inputs(editor_view(editor), scratch).count + scope->outputs.count <= rows)
        return;
    outline->hiding = true;
    const Listing *open = list(editor, scratch);
    if (open->entries.count > most_rows && outline_modules(editor)->all.count > 1)
        outline->folded = fold_to_fit(outline->arena, open, outline->modules, rows);
}

void outline_build(Editor *editor, Pane *pane)
{
    Outline *outline = editor->outline;
    const View *view = editor_view(editor);
    while (view_scope(view, outline->scope)->removed)
        outline->scope = most(view_scope(view, outline->scope)->parent, MAIN_SCOPE);
    if (!place_exists(editor, outline->revealed))
        outline->revealed = NOWHERE;
    if (outline->may_fold)
        fold_first_screen(editor, editor->scratch);
    Ids order = view_scope(view, outline->scope)->order;
    outline->order = view_scope_patched(view, outline->scope) ? NULL : order.items;
    const Listing *listing = outline->listing = list(editor, pane->arena);
    RESERVE(pane->arena, pane->rows, listing->entries.count);
    for (int i = 0; i < listing->entries.count; i++) {
        Entry entry = listing->entries.items[i];
        pane_add(pane, (Row){entry.place, entry.module ? ROW_FOLD : ROW_PLACE, entry.module});
    }
    outline->lanes = pane->filter
                         ? NULL
                         : lanes_assign(pane->arena, find_edges(pane->arena, listing), pane->rect.width / 18);
    measure(editor, pane, order);
}

bool outline_still_fits(const Editor *editor)
{
    const Outline *outline = editor->outline;
    const View *view = editor_view(editor);
    return editor->panes[PANE_GRAPH].kind->context == IN_GRAPH && !outline->hiding && !outline->folded &&
           !editor->panes[PANE_GRAPH].filter && outline->order &&
           view->nodes.count == view->model->nodes.count &&
           view->tensors.count == view->model->tensors.count &&
           view_scope(view, outline->scope)->order.items == outline->order;
}
