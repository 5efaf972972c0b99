/* Each change of the typed text searches again from where the cursor was. */
#include "ui/search.h"

#include "ui/graph/folding.h"
#include "ui/graph/outline.h"
#include "ui/graph/query.h"
#include "ui/graph/travel.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/progress.h"
#include "ui/prompt.h"

struct Search {
    Query *query; /* Or NULL. */
    bool highlighted;
    /* Where the cursor was when the typing began. */
    Place origin, revealed;
    int origin_row, revealed_module;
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

/* While the graph is folded, a folded module whose own name matches is one match, at its last node. */
typedef struct {
    const Query *query;
    int *matching; /* By module: the outermost such module around it, or ROOT_MODULE. NULL if unfolded. */
    NodeId *last;  /* By such a module. */
} SearchTarget;

static int matching_module(const Editor *editor, const SearchTarget *target, NodeId node)
{
    const View *view = editor_view(editor);
    if (!target->matching || node == NO_ID || view_node(view, node)->scope != editor->outline->scope)
        return ROOT_MODULE;
    return target->matching[module_of(editor->outline->modules, view, node)];
}

static SearchTarget describe_target(Editor *editor, const Query *query)
{
    const Outline *outline = editor->outline;
    if (!outline->folded)
        return (SearchTarget){query};
    const Modules *modules = outline->modules;
    SearchTarget target = {query, NEW_ARRAY(editor->scratch, int, modules->all.count),
                           NEW_ARRAY(editor->scratch, NodeId, modules->all.count)};
    for (int i = ROOT_MODULE + 1; i < modules->all.count; i++) {
        int around = target.matching[modules->all.items[i].parent];
        target.matching[i] =
            !around && outline->folded[i] && query_matches_module(editor, query, &modules->all.items[i])
                ? i
                : around;
        target.last[i] = NO_ID;
    }
    Ids order = view_scope(editor_view(editor), outline->scope)->order;
    for (int i = 0; i < order.count; i++)
        if (!outline_is_noise(editor, AT_NODE(order.items[i])))
            target.last[matching_module(editor, &target, order.items[i])] = order.items[i];
    return target;
}

static bool fits_query(const Editor *editor, Place place, const void *context)
{
    const SearchTarget *target = context;
    int module = matching_module(editor, target, place.node);
    return module ? target->last[module] == place.node : query_matches(editor, target->query, place, NULL);
}

static bool search_graph(Editor *editor, int direction)
{
    SearchTarget target = describe_target(editor, editor->search->query);
    Row row = pane_row(&editor->panes[PANE_GRAPH]);
    /* Onward from a fold that is no match itself, its own nodes come first. */
    bool inside = row.kind == ROW_FOLD && direction >= 0 &&
                  matching_module(editor, &target, row.place.node) != row.index;
    Place found = travel_find(editor, inside ? AT_NODE(outline_fold(editor, row.index)->first) : row.place,
                              inside ? 0 : direction, fits_query, &target);
    int module = matching_module(editor, &target, found.node);
    editor->focus = PANE_GRAPH;
    if (module)
        travel_show_module(editor, module, found.node);
    else
        travel_show(editor, found, LAND_EXACTLY);
    return is_somewhere(found);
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
    editor->search->highlighted = true;
    if (!(editor->page_count ? search_page(editor, editor_pane(editor), direction)
                             : search_graph(editor, direction)))
        guard_fail("nothing matches %s", query_text(editor->search->query));
}

static void return_to_origin(Editor *editor)
{
    if (editor->page_count) {
        pane_select(editor_pane(editor), editor->search->origin_row);
        return;
    }
    Outline *outline = editor->outline;
    const Search *search = editor->search;
    editor->panes[PANE_GRAPH].stale |= !same_place(outline->revealed, search->revealed) ||
                                       outline->revealed_module != search->revealed_module;
    outline->revealed = search->revealed;
    outline->revealed_module = search->revealed_module;
    travel_show(editor, editor->search->origin, LAND_NEARBY);
}

static void follow_search(Editor *editor, const char *text)
{
    search_clear(editor->search);
    return_to_origin(editor);
    if (why_is_message(text)) {
        editor_say(editor, "An error message: %s goes to its node", editor_key(editor, ACTION_ACCEPT));
        return;
    }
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
    if (why_is_message(text)) {
        why_follow_message(editor, text);
        return;
    }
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
    const Pane *pane = searched_pane(editor);
    editor->search->origin = pane_row(pane).place;
    editor->search->origin_row = pane->cursor;
    editor->search->revealed = editor->outline->revealed;
    editor->search->revealed_module = editor->outline->revealed_module;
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
    if (!editor->page_count)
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
