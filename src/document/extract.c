/* The part is a second view of the model, patched to hold nothing else, which the ordinary saver writes. */
#include "document/extract.h"

#include "base/quote.h"
#include "document/value_info.h"
#include "edit/inputs.h"
#include "file/data.h"
#include "graph/patch.h"

typedef VECTOR(ValueInfo) ValueInfoList;

typedef struct {
    Arena *scratch;
    const State *state;
    const Marks *marks;
    const char *path;
    WritePlan *plan;
    const Progress *progress;
    Arena *arena;
    Excerpt *excerpt;
    Error *error;

    View *part;
    VECTOR(TensorId) from, to, pending;
    bool *is_from, *is_to, *needed; /* By tensor. */
    bool *kept;                     /* By node. */
    bool *called;                   /* By scope. */
    SaveOptions whole_model;        /* What an edited save of the whole model would write. */
} Extraction;

static View *fork_view(Arena *arena, const View *view)
{
    View *fork = NEW(arena, View);
    *fork = (View){.model = view->model, .arena = arena};
    for (int i = 0; i < view->nodes.count; i++)
        PUSH(arena, fork->nodes, view_node(view, i));
    for (int i = 0; i < view->tensors.count; i++)
        PUSH(arena, fork->tensors, view_tensor(view, i));
    for (int i = 0; i < view->scopes.count; i++)
        PUSH(arena, fork->scopes, view_scope(view, i));
    return fork;
}

static void read_marks(Extraction *extraction)
{
    for (int i = 0; i < extraction->marks->count; i++) {
        Mark mark = extraction->marks->items[i];
        TensorId id = extract_find_tensor(extraction->state->view, mark.name);
        if (mark.kind == MARK_FROM && !extraction->is_from[id])
            PUSH(extraction->scratch, extraction->from, id);
        if (mark.kind == MARK_TO && !extraction->is_to[id])
            PUSH(extraction->scratch, extraction->to, id);
        extraction->is_from[id] |= mark.kind == MARK_FROM;
        extraction->is_to[id] |= mark.kind == MARK_TO;
    }
    if (!extraction->to.count)
        guard_fail("no tensor is marked as an end of the part");
}

static void need(Extraction *extraction, TensorId id)
{
    if (id == NO_ID || extraction->needed[id])
        return;
    extraction->needed[id] = true;
    PUSH(extraction->scratch, extraction->pending, id);
}

static void keep_what_is_needed(Extraction *extraction)
{
    const View *view = extraction->state->view;
    for (int i = 0; i < extraction->to.count; i++)
        need(extraction, extraction->to.items[i]);
    while (extraction->pending.count) {
        TensorId tensor = extraction->pending.items[--extraction->pending.count];
        NodeId id = view_tensor(view, tensor)->producer;
        if (extraction->is_from[tensor] || id == NO_ID || extraction->kept[id])
            continue;
        extraction->kept[id] = true;
        for (int i = 0; i < view_node(view, id)->input_count; i++)
            need(extraction, view_node(view, id)->inputs[i]);
        Ids captures = view_captures(view, id, extraction->scratch);
        for (int i = 0; i < captures.count; i++)
            need(extraction, captures.items[i]);
    }
}

/* Before any node is removed, since a node takes the outputs that it still makes with it. */
static void detach_starts(Extraction *extraction)
{
    View *part = extraction->part;
    for (int i = 0; i < extraction->from.count; i++) {
        TensorId id = extraction->from.items[i];
        Tensor *tensor = patch_tensor(part, id);
        if (!extraction->needed[id]) {
            PUSH(extraction->arena, extraction->excerpt->notes,
                 arena_format(extraction->arena, "the part does not use %s, so that is no input of it",
                              tensor->name));
            continue;
        }
        tensor->data = NULL;
        const Node *node = tensor->producer == NO_ID ? NULL : view_node(part, tensor->producer);
        for (int k = 0; node && k < node->output_count; k++)
            if (node->outputs[k] == id)
                patch_set_output(
                    part, tensor->producer, k,
                    patch_add_tensor(part, MAIN_SCOPE, arena_format(part->arena, "%s_unused", tensor->name)));
    }
}

static void remove_the_rest(Extraction *extraction)
{
    const View *view = extraction->state->view;
    Scope *graph = patch_scope(extraction->part, MAIN_SCOPE);
    graph->nodes = graph->order;
    for (int i = 0; i < graph->nodes.count; i++) {
        extraction->excerpt->node_count += extraction->kept[graph->nodes.items[i]];
        if (!extraction->kept[graph->nodes.items[i]])
            patch_remove_node(extraction->part, graph->nodes.items[i]);
    }
    for (TensorId id = 0; id < view->tensors.count; id++) {
        const Tensor *tensor = view_tensor(view, id);
        if (tensor->scope != MAIN_SCOPE || tensor->producer != NO_ID)
            continue;
        if (!extraction->needed[id])
            patch_tensor(extraction->part, id)->removed = true;
        extraction->excerpt->weight_count +=
            extraction->needed[id] && view_tensor(extraction->part, id)->data;
    }
}

static void remove_unused_functions(Extraction *extraction)
{
    View *part = extraction->part;
    VECTOR(ScopeId) pending = {0};
    PUSH(extraction->scratch, pending, MAIN_SCOPE);
    while (pending.count) {
        Ids nodes = view_scope(part, pending.items[--pending.count])->nodes;
        for (int i = 0; i < nodes.count; i++) {
            const Node *node = view_node(part, nodes.items[i]);
            Ids subgraphs = node->removed ? (Ids){0} : node_subgraphs(node, extraction->scratch);
            for (int k = 0; k < subgraphs.count; k++)
                PUSH(extraction->scratch, pending, subgraphs.items[k]);
            if (node->removed || node->function == NO_ID || extraction->called[node->function])
                continue;
            extraction->called[node->function] = true;
            extraction->excerpt->function_count++;
            PUSH(extraction->scratch, pending, node->function);
        }
    }
    for (ScopeId id = 0; id < part->scopes.count; id++) {
        if (view_scope(part, id)->kind != SCOPE_FUNCTION || extraction->called[id])
            continue;
        Scope *function = patch_scope(part, id);
        function->removed = true;
        for (int i = 0; i < function->nodes.count; i++)
            patch_remove_node(part, function->nodes.items[i]);
    }
}

static void add_port(Extraction *extraction, ValueInfoList *infos, Ports *ports, ValueInfo info)
{
    PUSH(extraction->scratch, *infos, info);
    if (ports == &extraction->excerpt->inputs && view_tensor(extraction->part, info.tensor)->data)
        return;
    Text type = analysis_text(extraction->state->analysis, extraction->arena);
    type_print(&type, info.type);
    PUSH(extraction->arena, *ports, (Port){arena_string(extraction->arena, info.name), text_string(&type)});
    if (!info.type || (type_tensor(info.type) && type_tensor(info.type)->rank == UNKNOWN_RANK))
        PUSH(extraction->arena, extraction->excerpt->notes,
             arena_format(extraction->arena,
                          "the %s of %s is not known, which strict checkers refuse; declare it",
                          info.type ? "shape" : "type", info.name));
}

/* Declared as it would be if it were an output of the whole model. */
static ValueInfo inferred_info(const Extraction *extraction, TensorId id)
{
    const Tensor *tensor = view_tensor(extraction->state->view, id);
    ValueInfo info = {tensor->name, id, tensor->declared};
    info.type =
        extraction->whole_model.retype(extraction->whole_model.context, MAIN_SCOPE, INFO_OUTPUT, &info);
    return info;
}

static void declare_inputs(Extraction *extraction, Scope *graph)
{
    ValueInfoList inputs = {0};
    for (int i = 0; i < extraction->from.count; i++) {
        TensorId id = extraction->from.items[i];
        if (!extraction->needed[id] || view_tensor(extraction->part, id)->is_input)
            continue;
        ValueInfo info = inferred_info(extraction, id);
        if (!info.type)
            guard_fail("the type of %s is not known, and an input needs one; give it with --declare %s",
                       info.name, quoted_argument(extraction->scratch, info.name, "=TYPE[DIMS]"));
        add_port(extraction, &inputs, &extraction->excerpt->inputs, info);
    }
    for (int i = 0; i < graph->inputs.count; i++) {
        ValueInfo info = graph->inputs.items[i];
        if (!extraction->needed[info.tensor])
            continue;
        info.type =
            extraction->whole_model.retype(extraction->whole_model.context, MAIN_SCOPE, INFO_INPUT, &info);
        add_port(extraction, &inputs, &extraction->excerpt->inputs, info);
        if (extraction->from.count && !extraction->is_from[info.tensor] &&
            !view_tensor(extraction->part, info.tensor)->data)
            PUSH(extraction->arena, extraction->excerpt->notes,
                 arena_format(extraction->arena, "the part also needs the model's input %s", info.name));
    }
    graph->inputs = (ValueInfos){inputs.count, inputs.items};
}

static void declare_outputs(Extraction *extraction, Scope *graph)
{
    ValueInfoList outputs = {0};
    for (int i = 0; i < extraction->to.count; i++)
        add_port(extraction, &outputs, &extraction->excerpt->outputs,
                 inferred_info(extraction, extraction->to.items[i]));
    graph->outputs = (ValueInfos){outputs.count, outputs.items};
}

static const Type *retype(void *context, ScopeId scope, ValueInfoRole role, const ValueInfo *info)
{
    const Extraction *extraction = context;
    TensorId id = info->tensor;
    if (scope == MAIN_SCOPE && role != INFO_INTERMEDIATE)
        return info->type;
    if (id == NO_ID || id >= extraction->state->view->tensors.count ||
        (scope == MAIN_SCOPE && (extraction->is_from[id] || extraction->is_to[id])))
        return NULL;
    return extraction->whole_model.retype(extraction->whole_model.context, scope, role, info);
}

static bool lies_in_part(const Extraction *extraction, const Finding *finding)
{
    for (const Frame *frame = finding->frame; frame && frame->call != NO_ID; frame = frame->caller)
        if (view_node(extraction->part, frame->call)->removed)
            return false;
    if (finding->node != NO_ID)
        return !view_node(extraction->part, finding->node)->removed;
    return finding->tensor == NO_ID || !view_tensor(extraction->part, finding->tensor)->removed;
}

static void count_errors(Extraction *extraction)
{
    const Findings *findings = &extraction->state->analysis->findings;
    for (int i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        extraction->excerpt->error_count += finding->severity == SEVERITY_ERROR &&
                                            !finding->cured_by_saving && lies_in_part(extraction, finding);
    }
}

static void cut_and_save(void *context)
{
    Extraction *extraction = context;
    Arena *scratch = extraction->scratch;
    const View *view = extraction->state->view;
    extraction->part = fork_view(scratch, view);
    extraction->is_from = NEW_ARRAY(scratch, bool, view->tensors.count);
    extraction->is_to = NEW_ARRAY(scratch, bool, view->tensors.count);
    extraction->needed = NEW_ARRAY(scratch, bool, view->tensors.count);
    extraction->kept = NEW_ARRAY(scratch, bool, view->nodes.count);
    extraction->called = NEW_ARRAY(scratch, bool, view->scopes.count);
    State edited = *extraction->state;
    edited.edited = true;
    Notes unheard = {0};
    extraction->whole_model = value_info_save_options(scratch, &edited, SHAPES_KEEP, &unheard);

    read_marks(extraction);
    keep_what_is_needed(extraction);
    detach_starts(extraction);
    remove_the_rest(extraction);
    remove_unused_functions(extraction);
    Scope *graph = patch_scope(extraction->part, MAIN_SCOPE);
    declare_inputs(extraction, graph);
    declare_outputs(extraction, graph);
    count_errors(extraction);
    MissingDataList missing = data_find_missing(extraction->scratch, extraction->part);
    for (int i = 0; i < missing.count; i++)
        PUSH(extraction->arena, extraction->excerpt->warnings,
             arena_string(extraction->arena, missing.items[i].message));
    SaveOptions options = {retype, extraction, extraction->progress, .excerpt = true,
                           .plan = extraction->plan};
    if (!view_save(extraction->part, extraction->path, &options, extraction->error))
        guard_pass_on(extraction->error);
}

bool extract_save(const State *state, const Marks *marks, const char *path, WritePlan *plan,
                  const Progress *progress, Arena *arena, Excerpt *excerpt, Error *error)
{
    *excerpt = (Excerpt){0};
    Extraction extraction = {NULL, state, marks, path, plan, progress, arena, excerpt, error};
    return guard_run_with_arena(&extraction.scratch, cut_and_save, &extraction, error);
}
