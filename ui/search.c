/* Each change of the typed text searches again from where the cursor was. */
#include "ui/search.h"

#include "ui/graph/folding.h"
#include "ui/graph/outline.h"
#include "ui/graph/query.h"
#include "ui/graph/travel.h"
#include "ui/present.h"
#include "ui/progress.h"
#include "ui/prompt.h"

struct Search {
    Query *query; /* Or NULL. */
    bool highlighted;
    /* Where the cursor was when the typing began. */
    Place origin;
    int origin_row;
};

Search *search_create(Arena *arena)
{
    return NEW(arena, Search);
}

void search_clear(Search *search)
{
    if (!search)
        return;
    query_destroy(search->query);
    search->query = NULL;
}

static Pane *searched_pane(Editor *editor)
{
    return editor->page_count ? editor_pane(editor) : &editor->panes[PANE_GRAPH];
}

bool search_row_matches(Editor *editor, const Pane *pane, int index, const Query *query)
{
    Arena *scratch = editor->scratch;
    /* A million rows would otherwise pile up in the scratch arena. */
    Line line = {.arena = arena_child(scratch)};
    const Row *row = &pane->rows.items[index];
    if (!row->line)
        pane->kind->draw(editor, pane, row, &line);
    bool matches =
        query_matches(editor, query, row->place, line_text(row->line ? row->line : &line, line.arena));
    arena_destroy(line.arena);
    return matches;
}

void search_highlight(Editor *editor, const Pane *pane, Line *line)
{
    if (editor->search->query && editor->search->highlighted && pane == searched_pane(editor))
        query_highlight(editor->search->query, line);
}

/* The row of the fold that holds the place, if the fold's own name matches; else NULL. */
static const Row *matching_fold(const Editor *editor, const Query *query, Place place)
{
    int index = place.node == NO_ID ? -1 : outline_row(editor, place);
    const Row *row = index < 0 ? NULL : &editor->panes[PANE_GRAPH].rows.items[index];
    if (!row || row->kind != ROW_FOLD)
        return NULL;
    return query_matches(editor, query, NOWHERE, editor->outline->modules->all.items[row->index].path) ? row
                                                                                                       : NULL;
}

static bool fits_query(const Editor *editor, Place place, const void *query)
{
    const Row *fold = matching_fold(editor, query, place);
    return fold ? fold->place.node == place.node : query_matches(editor, query, place, NULL);
}

static bool search_page(Editor *editor, Pane *pane, int direction)
{
    int count = pane->rows.count;
    const Progress *progress =
        prompt_is_open(editor) ? progress_yielding(editor) : progress_shown(editor, "Searching");
    for (int step = direction != 0; step < count + (direction != 0); step++) {
        int index = (pane->cursor + count + (direction < 0 ? -step : step)) % count;
        progress_report(progress, step, count);
        if (search_row_matches(editor, pane, index, editor->search->query)) {
            pane_select(pane, index);
            return true;
        }
    }
    return false;
}

static void find(Editor *editor, int direction)
{
    Pane *pane = searched_pane(editor);
    const Query *query = editor->search->query;
    editor->search->highlighted = true;
    Place found = editor->page_count
                      ? NOWHERE
                      : travel_find(editor, pane_row(pane).place, direction, fits_query, query);
    if (is_somewhere(found)) {
        editor->focus = PANE_GRAPH;
        travel_show(editor, found, matching_fold(editor, query, found) ? LAND_NEARBY : LAND_EXACTLY);
    } else if (!editor->page_count || !search_page(editor, pane, direction)) {
        guard_fail("nothing matches %s", query_text(query));
    }
}

static void return_to_origin(Editor *editor)
{
    if (editor->page_count) {
        pane_select(editor_pane(editor), editor->search->origin_row);
        return;
    }
    if (is_somewhere(editor->outline->revealed))
        folding_rebuild(editor);
    travel_show(editor, editor->search->origin, LAND_NEARBY);
}

static void follow_search(Editor *editor, const char *text)
{
    search_clear(editor->search);
    return_to_origin(editor);
    editor->search->query = query_parse(text);
    if (editor->search->query)
        find(editor, 0);
}

static void accept_search(Editor *editor, const char *text)
{
    if (!*text && editor->search->query) {
        search_next(editor, 1);
        return;
    }
    follow_search(editor, text);
    if (!editor->page_count)
        travel_remember(editor, editor->search->origin);
    if (editor->search->query)
        editor_say(editor, "%s next match, %s the one before", editor_key(editor, ACTION_NEXT_MATCH),
                   editor_key(editor, ACTION_PREVIOUS_MATCH));
}

static void cancel_search(Editor *editor)
{
    follow_search(editor, "");
}

static void begin(Editor *editor, const PromptKind *kind, const char *text)
{
    if (editor_context(editor) == IN_NEIGHBOURS)
        editor_close_pages(editor);
    const Pane *pane = searched_pane(editor);
    editor->search->origin = pane_row(pane).place;
    editor->search->origin_row = pane->cursor;
    prompt_open(editor, kind, text);
}

void search_begin(Editor *editor)
{
    static const PromptKind kind = {"/", false, accept_search, cancel_search, follow_search};
    begin(editor, &kind, "");
}

void search_next(Editor *editor, int direction)
{
    if (!editor->search->query)
        guard_fail("nothing has been searched for; %s starts a search", editor_key(editor, ACTION_SEARCH));
    find(editor, direction);
}

static bool fits_unknown(const Editor *editor, Place place, const void *context)
{
    (void)context;
    const Node *node = place.node == NO_ID ? NULL : view_node(editor_view(editor), place.node);
    for (int i = 0; node && i < node->output_count; i++)
        if (node->outputs[i] != NO_ID && !fact_is_known(editor_fact(editor, node->outputs[i])))
            return true;
    return !node && !place.is_output && !fact_is_known(editor_fact(editor, place.tensor));
}

void search_next_unknown(Editor *editor)
{
    Place found = travel_find(editor, pane_row(&editor->panes[PANE_GRAPH]).place, 1, fits_unknown, NULL);
    if (is_somewhere(found))
        travel_to(editor, found, LAND_EXACTLY);
    else
        editor_say(editor, "Every shape is known");
}

static void set_filter(Editor *editor, const char *text)
{
    Pane *pane = searched_pane(editor);
    Query *query = query_parse(text);
    query_destroy(pane->filter);
    pane->filter = query;
    pane->stale = true;
    if (editor->page_count)
        return;
    editor->focus = PANE_GRAPH;
    folding_rebuild(editor);
}

static void cancel_filter(Editor *editor)
{
    set_filter(editor, "");
    return_to_origin(editor);
}

void filter_begin(Editor *editor)
{
    static const PromptKind kind = {"filter: ", false, set_filter, cancel_filter, set_filter};
    const Query *filter = searched_pane(editor)->filter;
    begin(editor, &kind, filter ? query_text(filter) : "");
}

bool search_dismiss(Editor *editor)
{
    bool filtered = searched_pane(editor)->filter != NULL;
    editor->search->highlighted = false;
    if (filtered)
        set_filter(editor, "");
    return filtered;
}
