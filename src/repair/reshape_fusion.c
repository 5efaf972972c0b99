/*
 * Release 1.26 merges a Reshape with a Reshape, Squeeze or Unsqueeze that alone reads it, if it knows all the
 * sizes of the result. The merged node inherits the first one's edges, and loading fails if one of those
 * comes from a node that computes the target. Naming a dim brings that about, since a target that is computed
 * from a dynamic shape is no longer folded. It also merges, and fails, where the second node reads the first
 * as its list of sizes and not as its data.
 */
#include "repair/reshape_fusion.h"

#include "infer/folding.h"
#include "infer/meaning.h"
#include "rewrite/builder.h"

static bool is_mergeable(const Node *node)
{
    return !node->removed && node->input_count && node->inputs[0] != NO_ID && node->output_count == 1 &&
           node->outputs[0] != NO_ID &&
           (node_is(node, "Reshape") || node_is(node, "Squeeze") || node_is(node, "Unsqueeze"));
}

static bool is_made_by(const View *view, TensorId id, const char *op_type)
{
    NodeId producer = id == NO_ID ? NO_ID : view_tensor(view, id)->producer;
    return producer != NO_ID && node_is(view_node(view, producer), op_type);
}

static bool has_one_reader(const View *view, TensorId id)
{
    return !view_tensor(view, id)->is_output && view_consumers(view, id).count == 1;
}

/* The Reshape that makes the tensor, maybe through Identity nodes, and may start a merge; or NO_ID. */
static NodeId reshape_behind(const Analysis *analysis, TensorId id)
{
    const View *view = analysis->view;
    for (int steps = 0; steps < view->nodes.count && is_made_by(view, id, "Identity"); steps++) {
        const Node *identity = view_node(view, view_tensor(view, id)->producer);
        id = identity->input_count && has_one_reader(view, id) ? identity->inputs[0] : NO_ID;
    }
    if (!is_made_by(view, id, "Reshape") || !has_one_reader(view, id))
        return NO_ID;
    Site site = site_at(analysis, NULL, view_tensor(view, id)->producer);
    bool is_whole = is_mergeable(site.node) && site.node->input_count == 2 && site.node->inputs[1] != NO_ID;
    return is_whole && !site_int(&site, "allowzero", 0) ? site.id : NO_ID;
}

/*
 * Whether the optimiser first makes a constant of the target. It does for a Concat in which every computed
 * entry can become a 0, which keeps the size of that axis, except for one that becomes the only -1.
 */
static bool may_become_constant(const Site *first, const bool *is_folded)
{
    const View *view = first->analysis->view;
    TensorId target = first->node->inputs[1];
    if (!is_made_by(view, target, "Concat") || !has_one_reader(view, target))
        return false;
    Site concat = site_at(first->analysis, NULL, view_tensor(view, target)->producer);
    Shape data = operand_shape(first, 0);
    int axis = 0, open = 0;
    for (int i = 0; i < concat.node->input_count; i++) {
        TensorId id = concat.node->inputs[i];
        const Fact *part = operand_fact(&concat, i);
        int64_t count = shape_fixed_count(part->shape);
        if (id == NO_ID || count < 0 || (count != 1 && !is_folded[id]))
            return false;
        for (int k = 0; is_folded[id] && part->integers && k < part->value_count; k++)
            open += dim_is_constant(part->integers[k].dim) && part->integers[k].dim->constant == -1;
        bool keeps_axis = is_made_by(view, id, "Unsqueeze") && part->integers && axis < data.rank &&
                          dim_equal(part->integers[0].dim, data.sizes[axis].dim);
        open += !is_folded[id] && !keeps_axis;
        axis += part->value_count;
    }
    return open <= 1;
}

static bool is_all_positive(const Fact *fact)
{
    for (int i = 0; fact->integers && i < fact->value_count; i++)
        if (!dim_is_constant(fact->integers[i].dim) || fact->integers[i].dim->constant <= 0)
            return false;
    return fact->integers;
}

/* A saved file states the inferred shape of each output, and of each tensor whose shape it stated before. */
static bool is_stated_as_fixed(const Analysis *analysis, TensorId id)
{
    const Tensor *tensor = view_tensor(analysis->view, id);
    return (tensor->declared || tensor->is_output) &&
           shape_fixed_count(analysis_fact(analysis, NULL, id)->shape) >= 0;
}

static bool runtime_knows_result(const Site *second, const bool *is_folded)
{
    const Node *node = second->node;
    if (is_stated_as_fixed(second->analysis, node->outputs[0]))
        return true;
    TensorId list = node->input_count > 1 ? node->inputs[1] : NO_ID;
    /* It follows some computed sizes, and which ones is hard to tell; a copy too many does no harm. */
    if (list != NO_ID && !is_folded[list])
        return node_is(node, "Reshape") && is_all_positive(operand_fact(second, 1)) &&
               may_become_constant(second, is_folded);

    return is_stated_as_fixed(second->analysis, node->inputs[0]) ||
           (node_is(node, "Reshape") && is_all_positive(operand_fact(second, 1)));
}

/* A node with a fixed result, whose operand at that place comes from the Reshape `first`. */
typedef struct {
    NodeId first, second;
    int operand;
} Pair;

typedef struct {
    VECTOR(Pair) pairs;
    const bool *is_folded; /* By tensor; NULL until needed. */
} Risks;

static bool is_risky(const Analysis *analysis, Pair pair, const bool *is_folded)
{
    Site first = site_at(analysis, NULL, pair.first);
    TensorId target = first.node->inputs[1];
    if (pair.operand == 1)
        return !is_folded[first.node->outputs[0]];
    return view_tensor(analysis->view, target)->producer != NO_ID && !is_folded[target] &&
           !may_become_constant(&first, is_folded);
}

/* The pairs that fail if the runtime merges them. */
static Risks find_risks(Arena *arena, const Analysis *analysis)
{
    Risks risks = {0};
    for (NodeId id = 0; id < analysis->view->nodes.count; id++) {
        const Node *node = view_node(analysis->view, id);
        if (node->scope != MAIN_SCOPE || !is_mergeable(node))
            continue;
        const Fact *result = analysis_fact(analysis, NULL, node->outputs[0]);
        if (result->after_error || shape_fixed_count(result->shape) < 0)
            continue;
        for (int operand = 0; operand < node->input_count && operand < 2; operand++) {
            Pair pair = {reshape_behind(analysis, node->inputs[operand]), id, operand};
            /* The repair cannot copy a scalar. */
            if (pair.first == NO_ID || !analysis_fact(analysis, NULL, node->inputs[operand])->shape.rank)
                continue;
            risks.is_folded = risks.is_folded ? risks.is_folded : folded_on_loading(arena, analysis);
            if (is_risky(analysis, pair, risks.is_folded))
                PUSH(arena, risks.pairs, pair);
        }
    }
    return risks;
}

static bool is_merged(const Analysis *analysis, Pair pair, const bool *is_folded)
{
    const Node *first = view_node(analysis->view, pair.first);
    Site second = site_at(analysis, NULL, pair.second);
    if (pair.operand == 1)
        return is_stated_as_fixed(analysis, second.node->outputs[0]);
    /* Then the merge starts at the Reshape before, and the first one's target is dropped. */
    if (reshape_behind(analysis, first->inputs[0]) != NO_ID &&
        is_stated_as_fixed(analysis, first->outputs[0]))
        return false;
    return runtime_knows_result(&second, is_folded);
}

static void report(Analysis *analysis, Pair pair)
{
    const View *view = analysis->view;
    const Node *node = view_node(view, pair.second);
    bool edited = analysis_fact(analysis, NULL, node->outputs[0])->after_edit ||
                  view_tensor_patched(view, node->outputs[0]);
    const char *message = arena_format(
        analysis->arena,
        pair.operand ? "%s %s has a fixed result and gets its sizes from Reshape %s; ONNX Runtime's "
                       "optimiser refuses such a model"
                     : "%s %s has a fixed result and follows Reshape %s, whose target is computed; "
                       "ONNX Runtime's optimiser may refuse such a model",
        node->op_type, view_node_label(view, pair.second), view_node_label(view, pair.first));
    PUSH(analysis->arena, analysis->findings,
         (Finding){edited ? SEVERITY_ERROR : SEVERITY_WARNING, FINDING_OPTIMISER_FAULT, pair.second,
                   node->inputs[pair.operand], .message = message});
}

void report_reshape_fusions(Analysis *analysis)
{
    Risks risks = find_risks(analysis->arena, analysis);
    for (int i = 0; i < risks.pairs.count; i++)
        if (is_merged(analysis, risks.pairs.items[i], risks.is_folded))
            report(analysis, risks.pairs.items[i]);
}

const bool *shapes_that_invite_fusion(Arena *arena, const Analysis *analysis)
{
    bool *invites = NEW_ARRAY(arena, bool, analysis->view->tensors.count);
    Risks risks = find_risks(arena, analysis);
    for (int i = 0; i < risks.pairs.count; i++) {
        Pair pair = risks.pairs.items[i];
        const Node *first = view_node(analysis->view, pair.first),
                   *second = view_node(analysis->view, pair.second);
        invites[first->outputs[0]] = invites[second->inputs[pair.operand]] = invites[second->outputs[0]] =
            true;
    }
    return invites;
}

/*
 * A Concat of one operand is a copy that the optimiser keeps, unlike an Identity. It holds no size, so it is
 * right whatever other repairs do to the two nodes.
 */
static void copy_operand(View *view, const Item *item)
{
    Builder builder = {view, item->repair.node};
    TensorId operand = item->repair.tensor;
    Attribute axis = integer_attribute(view->arena, "axis", 0);
    for (int i = 0; i < view_node(view, builder.before)->input_count; i++)
        if (view_node(view, builder.before)->inputs[i] == operand)
            patch_set_input(view, builder.before, i,
                            build_node(builder, "Concat",
                                       builder_name(builder, view_tensor(view, operand)->name, "copy"),
                                       OPERANDS(operand), &axis));
}

bool reshape_fusion_item(Arena *arena, const View *view, const Finding *finding, Item *item)
{
    const Node *node = view_node(view, finding->node);
    if (!is_mergeable(node))
        return false;
    /* Not the node's own key, which a repair of its target has. */
    Repair repair = {
        arena_format(arena, "copy:%s", view_tensor(view, finding->tensor)->name),
        finding->node,
        finding->tensor,
        arena_format(arena, "%s %s: operand", node->op_type, view_node_label(view, finding->node)),
        "the result of a Reshape",
        "a copy of it"};
    *item = (Item){repair, .apply = copy_operand};
    return true;
}
