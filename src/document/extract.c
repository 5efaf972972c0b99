/* The part is a second view of the model, patched to hold nothing else, which the ordinary saver writes. */
#include "document/extract.h"

#include "base/quote.h"
#include "document/records.h"
#include "edit/inputs.h"
#include "file/data.h"
#include "graph/patch.h"

typedef VECTOR(Record) RecordList;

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
    SaveOptions records;            /* What an edited save of the whole model would write. */
} Cutting;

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

static void read_marks(Cutting *cutting)
{
    for (int i = 0; i < cutting->marks->count; i++) {
        Mark mark = cutting->marks->items[i];
        TensorId id = extract_find_tensor(cutting->state->view, mark.name);
        if (mark.kind == MARK_FROM && !cutting->is_from[id])
            PUSH(cutting->scratch, cutting->from, id);
        if (mark.kind == MARK_TO && !cutting->is_to[id])
            PUSH(cutting->scratch, cutting->to, id);
        cutting->is_from[id] |= mark.kind == MARK_FROM;
        cutting->is_to[id] |= mark.kind == MARK_TO;
    }
    if (!cutting->to.count)
        guard_fail("no tensor is marked as an end of the part");
}

static void need(Cutting *cutting, TensorId id)
{
    if (id == NO_ID || cutting->needed[id])
        return;
    cutting->needed[id] = true;
    PUSH(cutting->scratch, cutting->pending, id);
}

static void keep_what_is_needed(Cutting *cutting)
{
    const View *view = cutting->state->view;
    for (int i = 0; i < cutting->to.count; i++)
        need(cutting, cutting->to.items[i]);
    while (cutting->pending.count) {
        TensorId tensor = cutting->pending.items[--cutting->pending.count];
        NodeId id = view_tensor(view, tensor)->producer;
        if (cutting->is_from[tensor] || id == NO_ID || cutting->kept[id])
            continue;
        cutting->kept[id] = true;
        for (int i = 0; i < view_node(view, id)->input_count; i++)
            need(cutting, view_node(view, id)->inputs[i]);
        Ids captures = view_captures(view, id, cutting->scratch);
        for (int i = 0; i < captures.count; i++)
            need(cutting, captures.items[i]);
    }
}

/* Before any node is removed, since a node takes the outputs that it still makes with it. */
static void detach_starts(Cutting *cutting)
{
    View *part = cutting->part;
    for (int i = 0; i < cutting->from.count; i++) {
        TensorId id = cutting->from.items[i];
        Tensor *tensor = patch_tensor(part, id);
        if (!cutting->needed[id]) {
            PUSH(cutting->arena, cutting->excerpt->notes,
                 arena_format(cutting->arena, "the part does not use %s, so that is no input of it",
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

static void remove_the_rest(Cutting *cutting)
{
    const View *view = cutting->state->view;
    Scope *graph = patch_scope(cutting->part, MAIN_SCOPE);
    graph->nodes = graph->order;
    for (int i = 0; i < graph->nodes.count; i++) {
        cutting->excerpt->node_count += cutting->kept[graph->nodes.items[i]];
        if (!cutting->kept[graph->nodes.items[i]])
            patch_remove_node(cutting->part, graph->nodes.items[i]);
    }
    for (TensorId id = 0; id < view->tensors.count; id++) {
        const Tensor *tensor = view_tensor(view, id);
        if (tensor->scope != MAIN_SCOPE || tensor->producer != NO_ID)
            continue;
        if (!cutting->needed[id])
            patch_tensor(cutting->part, id)->removed = true;
        cutting->excerpt->weight_count += cutting->needed[id] && view_tensor(cutting->part, id)->data;
    }
}

static void remove_unused_functions(Cutting *cutting)
{
    View *part = cutting->part;
    VECTOR(ScopeId) pending = {0};
    PUSH(cutting->scratch, pending, MAIN_SCOPE);
    while (pending.count) {
        Ids nodes = view_scope(part, pending.items[--pending.count])->nodes;
        for (int i = 0; i < nodes.count; i++) {
            const Node *node = view_node(part, nodes.items[i]);
            Ids subgraphs = node->removed ? (Ids){0} : node_subgraphs(node, cutting->scratch);
            for (int k = 0; k < subgraphs.count; k++)
                PUSH(cutting->scratch, pending, subgraphs.items[k]);
            if (node->removed || node->function == NO_ID || cutting->called[node->function])
                continue;
            cutting->called[node->function] = true;
            cutting->excerpt->function_count++;
            PUSH(cutting->scratch, pending, node->function);
        }
    }
    for (ScopeId id = 0; id < part->scopes.count; id++) {
        if (view_scope(part, id)->kind != SCOPE_FUNCTION || cutting->called[id])
            continue;
        Scope *function = patch_scope(part, id);
        function->removed = true;
        for (int i = 0; i < function->nodes.count; i++)
            patch_remove_node(part, function->nodes.items[i]);
    }
}

static void add_port(Cutting *cutting, RecordList *records, Ports *ports, Record record)
{
    PUSH(cutting->scratch, *records, record);
    if (ports == &cutting->excerpt->inputs && view_tensor(cutting->part, record.tensor)->data)
        return;
    Text type = analysis_text(cutting->state->analysis, cutting->arena);
    type_print(&type, record.type);
    PUSH(cutting->arena, *ports, (Port){arena_string(cutting->arena, record.name), text_string(&type)});
    if (!record.type || (type_tensor(record.type) && type_tensor(record.type)->rank == UNKNOWN_RANK))
        PUSH(cutting->arena, cutting->excerpt->notes,
             arena_format(cutting->arena,
                          "the %s of %s is not known, which strict checkers refuse; declare it",
                          record.type ? "shape" : "type", record.name));
}

/* Declared as it would be if it were an output of the whole model. */
static Record inferred_record(const Cutting *cutting, TensorId id)
{
    const Tensor *tensor = view_tensor(cutting->state->view, id);
    Record record = {tensor->name, id, tensor->declared};
    record.type = cutting->records.retype(cutting->records.context, MAIN_SCOPE, RECORD_OUTPUT, &record);
    return record;
}

static void declare_inputs(Cutting *cutting, Scope *graph)
{
    RecordList inputs = {0};
    for (int i = 0; i < cutting->from.count; i++) {
        TensorId id = cutting->from.items[i];
        if (!cutting->needed[id] || view_tensor(cutting->part, id)->is_input)
            continue;
        Record record = inferred_record(cutting, id);
        if (!record.type)
            guard_fail("the type of %s is not known, and an input needs one; give it with --declare %s",
                       record.name, quoted_argument(cutting->scratch, record.name, "=TYPE[DIMS]"));
        add_port(cutting, &inputs, &cutting->excerpt->inputs, record);
    }
    for (int i = 0; i < graph->inputs.count; i++) {
        Record record = graph->inputs.items[i];
        if (!cutting->needed[record.tensor])
            continue;
        record.type = cutting->records.retype(cutting->records.context, MAIN_SCOPE, RECORD_INPUT, &record);
        add_port(cutting, &inputs, &cutting->excerpt->inputs, record);
        if (cutting->from.count && !cutting->is_from[record.tensor] &&
            !view_tensor(cutting->part, record.tensor)->data)
            PUSH(cutting->arena, cutting->excerpt->notes,
                 arena_format(cutting->arena, "the part also needs the model's input %s", record.name));
    }
    graph->inputs = (Records){inputs.count, inputs.items};
}

static void declare_outputs(Cutting *cutting, Scope *graph)
{
    RecordList outputs = {0};
    for (int i = 0; i < cutting->to.count; i++)
        add_port(cutting, &outputs, &cutting->excerpt->outputs,
                 inferred_record(cutting, cutting->to.items[i]));
    graph->outputs = (Records){outputs.count, outputs.items};
}

static const Type *retype(void *context, ScopeId scope, RecordRole role, const Record *record)
{
    const Cutting *cutting = context;
    TensorId id = record->tensor;
    if (scope == MAIN_SCOPE && role != RECORD_INTERMEDIATE)
        return record->type;
    if (id == NO_ID || id >= cutting->state->view->tensors.count ||
        (scope == MAIN_SCOPE && (cutting->is_from[id] || cutting->is_to[id])))
        return NULL;
    return cutting->records.retype(cutting->records.context, scope, role, record);
}

static bool lies_in_part(const Cutting *cutting, const Finding *finding)
{
    for (const Frame *frame = finding->frame; frame && frame->call != NO_ID; frame = frame->caller)
        if (view_node(cutting->part, frame->call)->removed)
            return false;
    if (finding->node != NO_ID)
        return !view_node(cutting->part, finding->node)->removed;
    return finding->tensor == NO_ID || !view_tensor(cutting->part, finding->tensor)->removed;
}

static void count_errors(Cutting *cutting)
{
    const Findings *findings = &cutting->state->analysis->findings;
    for (int i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        cutting->excerpt->error_count += finding->severity == SEVERITY_ERROR && !finding->cured_by_saving &&
                                         lies_in_part(cutting, finding);
    }
}

static void cut_and_save(void *context)
{
    Cutting *cutting = context;
    Arena *scratch = cutting->scratch;
    const View *view = cutting->state->view;
    cutting->part = fork_view(scratch, view);
    cutting->is_from = NEW_ARRAY(scratch, bool, view->tensors.count);
    cutting->is_to = NEW_ARRAY(scratch, bool, view->tensors.count);
    cutting->needed = NEW_ARRAY(scratch, bool, view->tensors.count);
    cutting->kept = NEW_ARRAY(scratch, bool, view->nodes.count);
    cutting->called = NEW_ARRAY(scratch, bool, view->scopes.count);
    State edited = *cutting->state;
    edited.edited = true;
    Notes unheard = {0};
    cutting->records = records_save_options(scratch, &edited, SHAPES_KEEP, &unheard);

    read_marks(cutting);
    keep_what_is_needed(cutting);
    detach_starts(cutting);
    remove_the_rest(cutting);
    remove_unused_functions(cutting);
    Scope *graph = patch_scope(cutting->part, MAIN_SCOPE);
    declare_inputs(cutting, graph);
    declare_outputs(cutting, graph);
    count_errors(cutting);
    MissingDataList missing = data_find_missing(cutting->scratch, cutting->part);
    for (int i = 0; i < missing.count; i++)
        PUSH(cutting->arena, cutting->excerpt->warnings,
             arena_string(cutting->arena, missing.items[i].message));
    SaveOptions options = {retype, cutting, cutting->progress, .excerpt = true, .plan = cutting->plan};
    if (!view_save(cutting->part, cutting->path, &options, cutting->error))
        guard_pass_on(cutting->error);
}

bool extract_save(const State *state, const Marks *marks, const char *path, WritePlan *plan,
                  const Progress *progress, Arena *arena, Excerpt *excerpt, Error *error)
{
    *excerpt = (Excerpt){0};
    Cutting cutting = {NULL, state, marks, path, plan, progress, arena, excerpt, error};
    return guard_run_with_arena(&cutting.scratch, cut_and_save, &cutting, error);
}
