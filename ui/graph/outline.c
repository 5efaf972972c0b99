/* Building the graph pane's rows, in time linear in the scope. */
#include "ui/graph/outline.h"

#include <string.h>

#include "analyze/cost.h"
#include "base/limits.h"
#include "ui/graph/noise.h"
#include "ui/graph/query.h"
#include "ui/present.h"
#include "ui/progress.h"

Outline *outline_create(Arena *parent, const Model *model, bool hiding)
{
    Arena *arena = arena_child(parent);
    Outline *outline = NEW(arena, Outline);
    *outline = (Outline){arena, MAIN_SCOPE, NEW_ARRAY(arena, NodeId, model->scopes.count), hiding,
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

/* Its operands, and what its subgraphs take from outside. */
static Ids reads_of(Arena *arena, const View *view, NodeId id)
{
    const Node *node = view_node(view, id);
    if (!node_runs_graphs(node))
        return (Ids){node->input_count, node->inputs};
    Ids captures = view_captures(view, id, arena);
    TensorId *all = NEW_ARRAY(arena, TensorId, node->input_count + captures.count);
    for (int i = 0; i < node->input_count + captures.count; i++)
        all[i] = i < node->input_count ? node->inputs[i] : captures.items[i - node->input_count];
    return (Ids){node->input_count + captures.count, all};
}

static bool is_new(Map *seen, Place place)
{
    int32_t key = 2 * place.tensor + place.is_output;
    if (map_get_bytes(seen, &key, sizeof key) != MAP_ABSENT)
        return false;
    map_put_bytes(seen, &key, sizeof key, 1);
    return true;
}

static void walk_input(Map *seen, const View *view, ScopeId scope, TensorId id, Places *places)
{
    const Tensor *tensor = id == NO_ID ? NULL : view_tensor(view, id);
    if (tensor && tensor->is_input && !tensor->data && tensor->scope == scope && is_new(seen, AT_TENSOR(id)))
        PUSH(seen->arena, *places, AT_TENSOR(id));
}

static void walk_output(Map *seen, const View *view, TensorId id, Places *places)
{
    if (id != NO_ID && view_tensor(view, id)->is_output && is_new(seen, (Place){NO_ID, id, true}))
        PUSH(seen->arena, *places, (Place){NO_ID, id, true});
}

void outline_walk(Arena *arena, const View *view, ScopeId id, Places *places)
{
    const Scope *scope = view_scope(view, id);
    Map seen = {.arena = arena};
    for (int i = 0; i < scope->inputs.count; i++)
        if (!view_consumers(view, scope->inputs.items[i].tensor).count)
            walk_input(&seen, view, id, scope->inputs.items[i].tensor, places);
    for (int i = 0; i < scope->order.count; i++) {
        const Node *node = view_node(view, scope->order.items[i]);
        Ids reads = reads_of(arena, view, scope->order.items[i]);
        for (int j = 0; j < reads.count; j++)
            walk_input(&seen, view, id, reads.items[j], places);
        PUSH(arena, *places, AT_NODE(scope->order.items[i]));
        for (int j = 0; j < node->output_count; j++)
            walk_output(&seen, view, node->outputs[j], places);
    }
    for (int i = 0; i < scope->outputs.count; i++)
        walk_output(&seen, view, scope->outputs.items[i].tensor, places);
}

bool outline_is_noise(const Editor *editor, Place place)
{
    const View *view = editor_view(editor);
    const bool *noise = editor->outline->noise;
    if (place.node == NO_ID)
        return !place.is_output && view_tensor(view, place.tensor)->data;
    return (noise && noise[place.node]) || node_is(view_node(view, place.node), "Constant");
}

const Modules *outline_modules(Editor *editor)
{
    Outline *outline = editor->outline;
    if (!outline->modules)
        outline->modules =
            modules_find(outline->arena, editor_view(editor), progress_shown(editor, "Reading modules"));
    return outline->modules;
}

int *outline_module_sizes(Editor *editor, Arena *arena)
{
    const Modules *modules = outline_modules(editor);
    const View *view = editor_view(editor);
    Ids order = view_scope(view, editor->outline->scope)->order;
    int *sizes = NEW_ARRAY(arena, int, modules->all.count);
    for (int i = 0; i < order.count; i++)
        sizes[module_of(modules, view, order.items[i])] += !outline_is_noise(editor, AT_NODE(order.items[i]));
    for (int module = modules->all.count - 1; module > ROOT_MODULE; module--)
        sizes[modules->all.items[module].parent] += sizes[module];
    return sizes;
}

typedef struct {
    Editor *editor;
    Outline *outline;
    const View *view;
    Pane *pane;
    Arena *scratch;
    const bool *noise; /* By node, hidden or not. */
    int *outermost;    /* By module: the fold that it is in, or ROOT_MODULE. NULL while nothing is folded. */
} Builder;

static void find_outermost(Builder *builder)
{
    const Outline *outline = builder->outline;
    const Modules *modules = outline->modules;
    int *sizes = outline_module_sizes(builder->editor, builder->scratch);
    const Query *filter = builder->pane->filter;
    for (int open = outline->revealed_module; open != ROOT_MODULE; open = modules->all.items[open].parent)
        sizes[open] = 0;
    builder->outermost = NEW_ARRAY(builder->scratch, int, modules->all.count);
    for (int module = ROOT_MODULE + 1; module < modules->all.count; module++) {
        int around = builder->outermost[modules->all.items[module].parent];
        bool folded = !around && outline->folded[module] && sizes[module] > 1 &&
                      (!filter || query_matches_module(builder->editor, filter, &modules->all.items[module]));
        builder->outermost[module] = folded ? module : around;
    }
}

static int fold_of(const Builder *builder, NodeId node)
{
    if (!builder->outermost || node == NO_ID)
        return ROOT_MODULE;
    return builder->outermost[module_of(builder->outline->modules, builder->view, node)];
}

static bool leaves_fold(const Builder *builder, TensorId tensor, int module)
{
    Ids readers = view_consumers(builder->view, tensor);
    for (int i = 0; i < readers.count; i++)
        if (fold_of(builder, readers.items[i]) != module && !builder->noise[readers.items[i]])
            return true;
    return view_tensor(builder->view, tensor)->is_output;
}

/* `read_by` holds, by tensor, the last fold that read it. */
static void add_to_fold(Builder *builder, int module, NodeId id, int *read_by)
{
    Fold *fold = &builder->outline->folds[module];
    const Node *node = view_node(builder->view, id);
    fold->first = fold->nodes++ ? fold->first : id;
    fold->parameters += node_parameters(builder->view, id);
    fold->severity_level = most(fold->severity_level, builder->editor->digest.severity_levels[id]);
    if (outline_is_noise(builder->editor, AT_NODE(id)))
        return;
    fold->last = id;
    Ids reads = reads_of(builder->scratch, builder->view, id);
    for (int i = 0; i < reads.count; i++) {
        TensorId tensor = reads.items[i];
        if (tensor == NO_ID || read_by[tensor] == module)
            continue;
        read_by[tensor] = module;
        NodeId maker = view_tensor(builder->view, tensor)->producer;
        if (fold_of(builder, maker) != module && !view_tensor(builder->view, tensor)->data &&
            (maker == NO_ID || !builder->noise[maker]))
            PUSH(builder->pane->arena, fold->reads, tensor);
    }
    for (int i = 0; i < node->output_count && !builder->noise[id]; i++)
        if (node->outputs[i] != NO_ID && leaves_fold(builder, node->outputs[i], module))
            PUSH(builder->pane->arena, fold->gives, node->outputs[i]);
}

static void find_folds(Builder *builder, Ids order)
{
    find_outermost(builder);
    builder->outline->folds = NEW_ARRAY(builder->pane->arena, Fold, builder->outline->modules->all.count);
    int *read_by = NEW_ARRAY(builder->scratch, int, builder->view->tensors.count);
    for (int i = 0; i < order.count; i++)
        if (fold_of(builder, order.items[i]))
            add_to_fold(builder, fold_of(builder, order.items[i]), order.items[i], read_by);
}

static void add_row(Builder *builder, Place place)
{
    pane_add(builder->pane, (Row){place});
    if (place.node != NO_ID)
        builder->outline->node_rows[place.node] = builder->pane->rows.count;
    else
        builder->outline->port_rows[2 * place.tensor + place.is_output] = builder->pane->rows.count;
}

static void add_folded(Builder *builder, Place place, int module)
{
    Fold *fold = &builder->outline->folds[module];
    if (place.is_output) {
        PUSH(builder->pane->arena, fold->graph_outputs, place);
    } else if (place.node == fold->last) {
        TensorId result = fold->gives.count ? fold->gives.items[fold->gives.count - 1] : NO_ID;
        pane_add(builder->pane, (Row){{fold->last, result}, ROW_FOLD, module});
        builder->outline->node_rows[fold->last] = builder->pane->rows.count;
        for (int i = 0; i < fold->graph_outputs.count; i++)
            add_row(builder, fold->graph_outputs.items[i]);
    }
}

static void add_place(Builder *builder, Place place)
{
    Outline *outline = builder->outline;
    const Query *filter = builder->pane->filter;
    int module =
        fold_of(builder, place.is_output ? view_tensor(builder->view, place.tensor)->producer : place.node);
    bool hidden = place.node != NO_ID && outline->noise && outline->noise[place.node];
    bool revealed = same_place(place, outline->revealed);
    if (hidden && !revealed)
        outline->hidden++;
    else if (module && !(place.is_output && outline->node_rows[outline->folds[module].last]))
        add_folded(builder, place, module);
    else if (revealed || !filter || query_matches(builder->editor, filter, place, NULL))
        add_row(builder, place);
}

int outline_row(const Editor *editor, Place place)
{
    const Outline *outline = editor->outline;
    if (place.node != NO_ID)
        return outline->node_rows[place.node] - 1;
    return place.tensor == NO_ID ? -1 : outline->port_rows[2 * place.tensor + place.is_output] - 1;
}

static Ids reads_of_row(const Builder *builder, const Row *row)
{
    if (row->kind == ROW_FOLD && builder->outline->folds) {
        const Tensors *reads = &builder->outline->folds[row->index].reads;
        return (Ids){reads->count, reads->items};
    }
    if (row->place.node != NO_ID)
        return reads_of(builder->scratch, builder->view, row->place.node);
    return (Ids){row->place.is_output, &row->place.tensor};
}

static Edges find_edges(const Builder *builder)
{
    Pane *pane = builder->pane;
    int *first = NEW_ARRAY(pane->arena, int, pane->rows.count + 1);
    bool *minor = NEW_ARRAY(pane->arena, bool, pane->rows.count);
    VECTOR(int) sources = {0};
    for (int row = 0; row < pane->rows.count; row++) {
        NodeId node = pane->rows.items[row].place.node;
        minor[row] = node != NO_ID && pane->rows.items[row].kind != ROW_FOLD && builder->noise[node];
        Ids reads = reads_of_row(builder, &pane->rows.items[row]);
        for (int i = 0; i < reads.count; i++) {
            if (reads.items[i] == NO_ID)
                continue;
            Place maker = {view_tensor(builder->view, reads.items[i])->producer, reads.items[i]};
            int source = outline_row(builder->editor, maker);
            if (source >= 0 && source < row && !view_constant(builder->view, maker.tensor))
                PUSH(pane->arena, sources, source);
        }
        first[row + 1] = sources.count;
    }
    return (Edges){pane->rows.count, first, sources.items, minor};
}

const char *outline_row_name(const Editor *editor, const Row *row)
{
    if (row->kind == ROW_FOLD)
        return editor->outline->modules->all.items[row->index].path;
    return place_name(editor, row->place) + (row->place.node == NO_ID ? 0 : editor->outline->prefix);
}

static void measure(const Builder *builder, Ids order)
{
    Outline *outline = builder->outline;
    const char *first = order.count > 1 ? view_node_label(builder->view, order.items[0]) : "";
    outline->prefix = strlen(first);
    for (int i = 1; i < order.count && outline->prefix; i++) {
        const char *name = view_node_label(builder->view, order.items[i]);
        while (strncmp(name, first, outline->prefix) != 0 ||
               (outline->prefix && first[outline->prefix - 1] != '/'))
            outline->prefix--;
    }
    outline->prefix = outline->prefix > 1 ? outline->prefix : 0;
    outline->role_width = outline->folds ? strlen("9,999 nodes") : 0;
    outline->name_width = 0;
    for (int i = 0; i < builder->pane->rows.count; i++) {
        const Row *row = &builder->pane->rows.items[i];
        int name = text_width(builder->scratch, outline_row_name(builder->editor, row));
        outline->role_width = most(outline->role_width, strlen(place_role(builder->editor, row->place)));
        outline->name_width = most(outline->name_width, name);
    }
}

void outline_build(Editor *editor, Pane *pane)
{
    Outline *outline = editor->outline;
    const View *view = editor_view(editor);
    while (view_scope(view, outline->scope)->removed)
        outline->scope = most(view_scope(view, outline->scope)->parent, MAIN_SCOPE);
    if (!place_exists(editor, outline->revealed))
        outline->revealed = NOWHERE;
    Builder builder = {editor, outline, view, pane, arena_child(pane->arena)};
    Ids order = view_scope(view, outline->scope)->order;
    outline->order = view_scope_patched(view, outline->scope) ? NULL : order.items;
    outline->hidden = 0;
    outline->folds = NULL;
    builder.noise = noise_find(editor, pane->arena, outline->scope);
    outline->noise = outline->hiding ? builder.noise : NULL;
    outline->node_rows = NEW_ARRAY(pane->arena, int, view->nodes.count);
    outline->port_rows = NEW_ARRAY(pane->arena, int, 2 * view->tensors.count);
    if (outline->folded)
        find_folds(&builder, order);
    Places places = {0};
    outline_walk(builder.scratch, view, outline->scope, &places);
    RESERVE(pane->arena, pane->rows, places.count);
    for (int i = 0; i < places.count; i++)
        add_place(&builder, places.items[i]);
    for (int i = 0; outline->folds && i < order.count; i++)
        if (fold_of(&builder, order.items[i]))
            outline->node_rows[order.items[i]] =
                outline->node_rows[outline->folds[fold_of(&builder, order.items[i])].last];
    outline->lanes =
        pane->filter ? NULL : lanes_assign(pane->arena, find_edges(&builder), pane->rect.width / 18);
    measure(&builder, order);
    arena_destroy(builder.scratch);
}

bool outline_still_fits(const Editor *editor)
{
    const Outline *outline = editor->outline;
    const View *view = editor_view(editor);
    return !outline->hiding && !outline->folded && !editor->panes[PANE_GRAPH].filter && outline->order &&
           view->nodes.count == view->model->nodes.count &&
           view->tensors.count == view->model->tensors.count &&
           view_scope(view, outline->scope)->order.items == outline->order;
}
