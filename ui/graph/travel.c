/* Jumps, and the choosers that come before some of them. */
#include "ui/graph/travel.h"

#include "ui/graph/outline.h"
#include "ui/panes/chooser.h"
#include "ui/present.h"
#include "ui/progress.h"

/* The place as a row of the graph pane has it. */
static Place row_place(const View *view, Place place)
{
    if (place.node != NO_ID || place.is_output)
        return place.node != NO_ID ? AT_NODE(place.node) : place;
    const Tensor *tensor = view_tensor(view, place.tensor);
    Ids readers = view_consumers(view, place.tensor);
    if (tensor->producer != NO_ID)
        return AT_NODE(tensor->producer);
    return (tensor->data || !tensor->is_input) && readers.count ? AT_NODE(readers.items[0]) : place;
}

static void set_scope(Editor *editor, ScopeId scope)
{
    Pane *graph = &editor->panes[PANE_GRAPH];
    if (editor->outline->scope != scope) {
        editor->outline->scope = scope;
        graph->stale = true;
        graph->rows.count = graph->cursor = 0;
    }
    editor_refresh(editor);
}

void travel_show(Editor *editor, Place place, Landing landing)
{
    Pane *graph = &editor->panes[PANE_GRAPH];
    if (!place_exists(editor, place))
        return;
    place = row_place(editor_view(editor), place);
    set_scope(editor, place_scope(editor, place));
    int row = outline_row(editor, place);
    if (row < 0 || (landing == LAND_EXACTLY && (graph->rows.items[row].kind == ROW_FOLD ||
                                                !same_place(graph->rows.items[row].place, place)))) {
        Outline *outline = editor->outline;
        outline->revealed = place;
        if (outline->folded && place.node != NO_ID)
            outline->revealed_module = module_of(outline->modules, editor_view(editor), place.node);
        graph->stale = true;
        editor_refresh(editor);
        row = outline_row(editor, place);
    }
    if (row >= 0)
        pane_select(graph, row);
}

void travel_show_module(Editor *editor, int module, NodeId node)
{
    Outline *outline = editor->outline;
    outline->revealed = NOWHERE;
    outline->revealed_module = outline->modules->all.items[module].parent;
    editor->panes[PANE_GRAPH].stale = true;
    travel_show(editor, AT_NODE(node), LAND_NEARBY);
}

void travel_remember(Editor *editor, Place place)
{
    Outline *outline = editor->outline;
    if (is_somewhere(place))
        PUSH(outline->arena, outline->back, place);
    outline->forward.count = 0;
}

static Place here(const Editor *editor)
{
    return pane_row(&editor->panes[PANE_GRAPH]).place;
}

static void begin_jump(Editor *editor)
{
    travel_remember(editor, here(editor));
    editor_close_pages(editor);
    editor->focus = PANE_GRAPH;
}

void travel_to(Editor *editor, Place place, Landing landing)
{
    begin_jump(editor);
    travel_show(editor, place, landing);
}

void travel_back(Editor *editor, bool forward)
{
    Outline *outline = editor->outline;
    Places *from = forward ? &outline->forward : &outline->back,
           *to = forward ? &outline->back : &outline->forward;
    Place now = here(editor);
    while (from->count && (!place_exists(editor, from->items[from->count - 1]) ||
                           same_place(from->items[from->count - 1], now)))
        from->count--;
    if (!from->count) {
        editor_say(editor, forward ? "No jump to make again" : "No jump to take back");
        return;
    }
    PUSH(outline->arena, *to, now);
    editor->focus = PANE_GRAPH;
    travel_show(editor, from->items[--from->count], LAND_NEARBY);
}

void travel_use_frame(Editor *editor, const Frame *frame)
{
    for (; frame && frame->caller; frame = frame->caller) {
        editor->panes[PANE_DETAIL].stale |= editor->outline->calls[frame->root] != frame->call;
        editor->outline->calls[frame->root] = frame->call;
    }
}

typedef struct {
    Editor *editor;
    int own_row;
    Map seen;
    Places places[2]; /* Those that count, and the noise. */
} Gathering;

static void gather(Gathering *gathering, Place place)
{
    Editor *editor = gathering->editor;
    int row = place.is_output ? -1 : outline_row(editor, place);
    /* Two places on one row are one choice. */
    int32_t key[] = {row, row < 0 ? place.node : 0, row < 0 && place.node == NO_ID ? place.tensor : 0};
    if ((row >= 0 && row == gathering->own_row) ||
        map_get_bytes(&gathering->seen, key, sizeof key) != MAP_ABSENT)
        return;
    map_put_bytes(&gathering->seen, key, sizeof key, 1);
    Places *places = &gathering->places[outline_is_noise(editor, place)];
    PUSH(editor->scratch, *places, place);
}

static bool is_hidden_quantizer(const Editor *editor, NodeId node)
{
    return node != NO_ID && editor->outline->hiding &&
           editor->outline->listing->roles[node] == NODE_QUANTIZER;
}

static void gather_ends(Gathering *gathering, Ids tensors, bool downstream)
{
    const View *view = editor_view(gathering->editor);
    for (int i = 0; i < tensors.count; i++) {
        TensorId id = tensors.items[i];
        if (id == NO_ID)
            continue;
        const Tensor *tensor = view_tensor(view, id);
        Ids readers = downstream ? view_consumers(view, id) : (Ids){0};
        for (int j = 0; j < readers.count; j++) {
            const Node *reader = view_node(view, readers.items[j]);
            if (is_hidden_quantizer(gathering->editor, readers.items[j]))
                gather_ends(gathering, (Ids){reader->output_count, reader->outputs}, true);
            else
                gather(gathering, (Place){readers.items[j], id});
        }
        if (downstream && tensor->is_output)
            gather(gathering, (Place){NO_ID, id, true});
        if (!downstream && is_hidden_quantizer(gathering->editor, tensor->producer))
            gather_ends(gathering, (Ids){1, view_node(view, tensor->producer)->inputs}, false);
        else if (!downstream && !tensor->data && !tensor->undefined)
            gather(gathering, (Place){tensor->producer, id});
    }
}

Places travel_neighbours(Editor *editor, Row row, bool downstream)
{
    const View *view = editor_view(editor);
    Place place = row.place;
    Gathering gathering = {
        editor, row.kind == ROW_FOLD ? outline_row(editor, place) : -1, {.arena = editor->scratch}};
    if (row.kind == ROW_FOLD) {
        const Fold *fold = outline_fold(editor, row.index);
        const Tensors *tensors = downstream ? &fold->gives : &fold->reads;
        gather_ends(&gathering, (Ids){tensors->count, tensors->items}, downstream);
    } else if (place.node != NO_ID) {
        const Node *node = view_node(view, place.node);
        gather_ends(&gathering,
                    downstream ? (Ids){node->output_count, node->outputs}
                               : (Ids){node->input_count, node->inputs},
                    downstream);
        if (!downstream)
            gather_ends(&gathering, view_captures(view, place.node, editor->scratch), false);
    } else if (place.is_output != downstream) {
        gather_ends(&gathering, (Ids){1, &place.tensor}, downstream);
    }
    return gathering.places[gathering.places[0].count == 0];
}

static void take_edge(Editor *editor, Row row)
{
    travel_to(editor, row.place, LAND_NEARBY);
}

void travel_follow(Editor *editor, Row row, bool downstream)
{
    Places places = travel_neighbours(editor, row, downstream);
    if (places.count == 1)
        travel_to(editor, places.items[0], LAND_NEARBY);
    else if (!places.count)
        editor_say(editor, downstream ? "Nothing reads it" : "No edge leads here");
    if (places.count < 2)
        return;
    Pane *chooser = chooser_open(editor, downstream ? "Consumers" : "Producers", take_edge);
    for (int i = 0; i < places.count; i++)
        chooser_add(chooser, (Row){places.items[i]});
}

static void enter_scope(Editor *editor, Row row)
{
    begin_jump(editor);
    set_scope(editor, row.index);
}

bool travel_enter(Editor *editor, NodeId id)
{
    const View *view = editor_view(editor);
    const Node *node = view_node(view, id);
    VECTOR(ScopeId) scopes = {0};
    if (node->function != NO_ID) {
        PUSH(editor->scratch, scopes, node->function);
        editor->outline->calls[node->function] = id;
    }
    for (int i = 0; i < node->attribute_count; i++)
        for (int j = 0; node->attributes[i].graphs && j < node->attributes[i].count; j++)
            PUSH(editor->scratch, scopes, node->attributes[i].graphs[j]);
    if (scopes.count == 1)
        enter_scope(editor, (Row){.index = scopes.items[0]});
    Pane *chooser = scopes.count > 1 ? chooser_open(editor, "Subgraphs", enter_scope) : NULL;
    for (int i = 0; chooser && i < scopes.count; i++) {
        const Scope *scope = view_scope(view, scopes.items[i]);
        Line *line = chooser_add_line(chooser, (Row){NOWHERE, .index = scopes.items[i]});
        line_add(line, INK_PLAIN, scope->kind == SCOPE_FUNCTION ? scope->name : scope->attribute);
        line_format(line, INK_FAINT, "  %s", counted(editor->scratch, scope->order.count, "node"));
    }
    return scopes.count > 0;
}

NodeId travel_way_out(const Editor *editor, ScopeId id)
{
    const Scope *scope = view_scope(editor_view(editor), id);
    if (scope->kind != SCOPE_FUNCTION)
        return scope->owner;
    const Frame *first = editor->state->analysis->first_frames[id];
    NodeId call = editor->outline->calls[id];
    return place_exists(editor, AT_NODE(call)) ? call : first ? first->call : NO_ID;
}

void travel_leave(Editor *editor)
{
    NodeId node = travel_way_out(editor, editor->outline->scope);
    if (node != NO_ID)
        travel_to(editor, AT_NODE(node), LAND_EXACTLY);
    else if (editor->outline->scope != MAIN_SCOPE)
        enter_scope(editor, (Row){.index = MAIN_SCOPE});
    else
        editor_say(editor, "This is the main graph");
}

Place travel_find(Editor *editor, Place from, int direction,
                  bool (*fits)(const Editor *, Place, const void *), const void *context)
{
    const View *view = editor_view(editor);
    Places places = {0};
    for (ScopeId scope = 0; scope < view->scopes.count; scope++)
        if (!view_scope(view, scope)->removed)
            places_in_order(editor->scratch, view, scope, &places);
    from = is_somewhere(from) ? row_place(view, from) : from;
    int start = 0;
    while (start < places.count - 1 && !same_place(places.items[start], from))
        start++;
    const Progress *progress =
        editor_context(editor) == IN_LINE ? progress_yielding(editor) : progress_shown(editor, "Searching");
    Place fallback = NOWHERE;
    for (int step = direction != 0; step < places.count + (direction != 0); step++) {
        Place place = places.items[(start + places.count + (direction < 0 ? -step : step)) % places.count];
        if (step % 256 == 0)
            progress_report(progress, step, places.count);
        if (!fits(editor, place, context))
            continue;
        /* What the user has hidden or filtered out comes only if nothing else fits. */
        if (place.is_output || place_scope(editor, place) != editor->outline->scope ||
            outline_row(editor, place) >= 0)
            return place;
        fallback = is_somewhere(fallback) ? fallback : place;
    }
    return fallback;
}
