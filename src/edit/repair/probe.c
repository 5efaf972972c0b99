#include "edit/repair/probe.h"

#include <string.h>

/* Trials may run this many nodes for each of the model's, and some more, which keeps the search linear. */
enum { BUDGET_PER_NODE = 4, BUDGET_BESIDES = 100000 };

static const struct {
    const char *op_type;
    bool (*follow)(Visit *visit);
} FOLLOWERS[] = {
    {"Reshape", follow_regrouping},
    {"Flatten", follow_regrouping},
    {"Squeeze", follow_regrouping},
    {"Unsqueeze", follow_regrouping},
    {"Gather", follow_regrouping},
    {"Gather", follow_indexing},
    {"GatherND", follow_indexing},
    {"GatherElements", follow_indexing},
    {"ScatterND", follow_indexing},
    {"Resize", follow_resize},
    {"AveragePool", follow_pool},
    {"MaxPool", follow_pool},
    {"Slice", follow_slice},
    {"Split", follow_split},
    {"Expand", follow_expand},
    {"Pad", follow_uneven_padding},
    {"Conv", follow_uneven_padding},
    {"MaxPool", follow_uneven_padding},
    {"AveragePool", follow_uneven_padding},
};

const char *repair_key(Arena *arena, const View *view, NodeId node)
{
    Text key = {.arena = arena};
    view_print_scope_path(&key, view, view_node(view, node)->scope);
    text_format(&key, "%s%s", key.count ? "/" : "", view_node_label(view, node));
    return text_string(&key);
}

static void remember(Probe *probe, TensorId tensor)
{
    if (probe->trials && tensor != NO_ID)
        PUSH(probe->arena, probe->undo, (OldFact){tensor, engine_fact(probe->engine, tensor)});
}

void probe_set_fact(Probe *probe, TensorId tensor, const Fact *fact)
{
    remember(probe, tensor);
    engine_set_fact(probe->engine, tensor, fact);
}

void probe_set_shape(Probe *probe, TensorId tensor, Shape shape)
{
    if (tensor == NO_ID)
        return;
    Size *sizes = has_rank(shape) ? COPY_ARRAY(probe->arena, Size, shape.sizes, shape.rank) : NULL;
    for (int i = 0; sizes && i < shape.rank; i++) {
        sizes[i].tensor = tensor;
        sizes[i].index = i;
    }
    const Fact *old = engine_fact(probe->engine, tensor);
    Fact fact = {TYPE_TENSOR, old->element, {shape.rank, sizes}};
    probe_set_fact(probe, tensor, COPY_ARRAY(probe->arena, Fact, &fact, 1));
}

void visit_run(Visit *visit)
{
    Probe *probe = visit->probe;
    Engine *engine = probe->engine;
    const Analysis *analysis = engine->analysis;
    for (int i = 0; i < visit->node->output_count; i++)
        remember(probe, visit->node->outputs[i]);
    /* A branch that may not run has to be repaired like any other, so its requirements count here. */
    int uncertain = engine->uncertain;
    engine->uncertain = 0;
    EngineMark mark = engine_mark(engine);
    engine_run_node(engine, visit->id);
    engine->uncertain = uncertain;
    /* Trials are no expansion of the model. */
    engine->visited -= probe->trials > 0;

    visit->conflict = false;
    visit->requirements.count = 0;
    for (int i = mark.findings; i < analysis->findings.count; i++)
        visit->conflict |= analysis->findings.items[i].code == FINDING_SHAPE_CONFLICT;
    for (int i = mark.requirements; i < analysis->requirements.count; i++)
        PUSH(probe->arena, visit->requirements, analysis->requirements.items[i]);
    add_implied_requirements(visit);
    mark.frames = analysis->frames.count;
    engine_rollback(engine, mark);
}

static void see(Probe *probe, Shape shape)
{
    for (int i = 0; !probe->trials && i < shape.rank; i++) {
        const Dim *dim = shape.sizes[i].dim;
        int32_t key[] = {dim->id, i, shape.rank};
        if (!dim_varies(probe->changes, dim) ||
            map_get_bytes(&probe->seen_keys, key, sizeof key) != MAP_ABSENT)
            continue;
        map_put_bytes(&probe->seen_keys, key, sizeof key, 1);
        PUSH(probe->arena, probe->seen, (Seen){dim, i, shape.rank});
    }
}

static bool is_concerned(const Visit *visit)
{
    Changes *changes = visit->probe->changes;
    for (int i = 0; i < visit->node->input_count; i++) {
        const Fact *fact = operand_fact(visit, i);
        if (shape_varies(changes, fact->shape))
            return true;
        for (int k = 0; fact->integers && k < fact->value_count; k++)
            if (dim_varies(changes, fact->integers[k].dim))
                return true;
    }
    return false;
}

/* Whether the node runs graphs of its own, whose nodes are visited in their turn. */
static bool prepare_subgraphs(const Visit *visit)
{
    Probe *probe = visit->probe;
    const Node *node = visit->node;
    bool any = node->function != NO_ID;
    for (int i = 0; i < node->attribute_count; i++) {
        const Attribute *attribute = &node->attributes[i];
        for (int k = 0; attribute->graphs && k < attribute->count; k++) {
            List condition = node_is(node, "If") ? visit_list(visit, NULL, 0) : (List){.count = -1};
            const Dim *now = condition.count == 1 ? dim_now(probe->changes, condition.entries[0]) : NULL;
            bool skipped = now && dim_is_constant(now) &&
                           dim_is(now, 0) == (strcmp(attribute->name, "then_branch") == 0);
            probe->dead[attribute->graphs[k]] = probe->dead[node->scope] || skipped;
            any = true;
        }
    }
    return any;
}

static void add_lineage(Probe *probe, Lineage *lineage, TensorId from)
{
    if (from != NO_ID) {
        lineage->from_inputs |= probe->lineage[from].from_inputs;
        lineage->counts |= probe->lineage[from].counts;
    }
}

static void give_lineage(Probe *probe, Records records, Lineage lineage)
{
    for (int i = 0; i < records.count; i++)
        if (records.items[i].tensor != NO_ID)
            probe->lineage[records.items[i].tensor] = lineage;
}

/* A node with graphs is taken to compute all that they give from all that they are given. */
static void pass_on_lineage(const Visit *visit, bool concerned, bool has_graphs)
{
    Probe *probe = visit->probe;
    const Node *node = visit->node;
    Lineage lineage = {.counts = concerned && (has_graphs || node_is(node, "Range") ||
                                               node_is(node, "NonZero") || node_is(node, "CumSum"))};
    for (int i = 0; i < node->input_count && !node_is(node, "Shape") && !node_is(node, "Size"); i++)
        add_lineage(probe, &lineage, node->inputs[i]);
    if (has_graphs) {
        Ids captures = view_captures(probe->view, visit->id, probe->arena),
            subgraphs = node_subgraphs(node, probe->arena);
        for (int i = 0; i < captures.count; i++)
            add_lineage(probe, &lineage, captures.items[i]);
        for (int i = 0; i < subgraphs.count; i++)
            give_lineage(probe, view_scope(probe->view, subgraphs.items[i])->inputs, lineage);
    }
    Records parameters =
        node->function == NO_ID ? (Records){0} : view_scope(probe->view, node->function)->inputs;
    for (int i = 0; i < parameters.count && i < node->input_count; i++)
        if (node->inputs[i] != NO_ID)
            give_lineage(probe, (Records){1, &parameters.items[i]}, probe->lineage[node->inputs[i]]);
    for (int i = 0; i < node->output_count; i++)
        if (node->outputs[i] != NO_ID)
            probe->lineage[node->outputs[i]] = lineage;
}

static void follow(Visit *visit)
{
    follow_broadcast_batch(visit);
    for (int i = 0; i < COUNT_OF(FOLLOWERS); i++)
        if (node_is(visit->node, FOLLOWERS[i].op_type) && FOLLOWERS[i].follow(visit))
            return;
    follow_ties(visit);
    follow_total_length(visit);
    visit->probe->faults += visit->conflict;
    follow_samples(visit);
}

void probe_step(Probe *probe, NodeId id, Ids order, int position)
{
    Visit visit = visit_of(probe, id);
    visit.order = order;
    visit.position = position;
    bool has_graphs = prepare_subgraphs(&visit), concerned = is_concerned(&visit);
    pass_on_lineage(&visit, concerned, has_graphs);
    visit_run(&visit);
    if (has_graphs || probe->dead[visit.node->scope])
        return;
    if (!(visit.conflict && node_is(visit.node, "Gemm") && follow_gemm(&visit)) && concerned)
        follow(&visit);

    if (concerned)
        follow_outputs(&visit);
    for (int i = 0; concerned && i < visit.node->output_count; i++)
        see(probe, output_shape(&visit, i));
}

static void on_visit(void *context, Engine *engine, Ids order, int position)
{
    Probe *probe = context;
    if (!probe->engine) {
        probe->engine = engine;
        probe->pool = probe->changes->pool = engine->pool;
        Ids inputs = view_inputs(probe->view, probe->arena);
        for (int i = 0; i < inputs.count; i++) {
            see(probe, engine_fact(engine, inputs.items[i])->shape);
            probe->lineage[inputs.items[i]].from_inputs = true;
        }
    }
    probe->loans[order.items[position]] = NULL;
    probe_step(probe, order.items[position], order, position);
}

static const Dim *on_input_dim(void *context, DimPool *pool, TensorId input, int axis, const Dim *declared)
{
    const Probe *probe = context;
    return changes_input_dim(probe->changes, pool, input, axis, declared);
}

Probe *probe_run(Arena *arena, const View *view, Changes *changes, const Edit *edits, int count,
                 const Progress *progress)
{
    Probe *probe = NEW(arena, Probe);
    *probe = (Probe){arena, view, changes};
    probe->choices.arena = probe->precedents.arena = probe->layout_of.arena = probe->seen_keys.arena = arena;
    probe->dead = NEW_ARRAY(arena, bool, view->scopes.count);
    probe->lineage = NEW_ARRAY(arena, Lineage, view->tensors.count);
    probe->positions = NEW_ARRAY(arena, int, view->nodes.count);
    for (ScopeId scope = 0; scope < view->scopes.count; scope++)
        for (int i = 0; i < view_scope(view, scope)->order.count; i++)
            probe->positions[view_scope(view, scope)->order.items[i]] = i;
    probe->loans = NEW_ARRAY(arena, const Loan *, view->nodes.count);
    probe->revisits = probe->budget = (int64_t)BUDGET_PER_NODE * view->nodes.count + BUDGET_BESIDES;
    for (int i = 0; i < count; i++)
        if (edits[i].kind == EDIT_REPAIR && edits[i].name && edits[i].reading > 0)
            map_put(&probe->choices, edits[i].name, edits[i].reading);
    infer(arena, view,
          &(InferOptions){
              .progress = progress, .input_dim = on_input_dim, .visit = on_visit, .context = probe});
    probe->engine = NULL;
    return probe;
}
