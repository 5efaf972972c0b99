#include "document/cut_check.h"

#include <string.h>

#include "document/value_info.h"
#include "graph/patch.h"
#include "solve/solve.h"

bool view_is_resized(const View *view)
{
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (!view_tensor(view, id)->removed && view_tensor_changed(view, id))
            return true;
    return false;
}

Repaired repair_fully(View *view, BatchAxes batch, const InferOptions *options)
{
    RepairRequest request = {.options = *options};
    for (int i = 0; i < batch.count; i++) {
        TensorId id = batch.items[i].input;
        if (id < view->tensors.count && view_tensor(view, id)->is_input && !view_tensor(view, id)->removed)
            PUSH(view->arena, request.batch, batch.items[i]);
    }
    PUSH(view->arena, request.choices, (RepairChoice){0});
    return repair_view(view, &request, NEW(view->arena, Notes));
}

/* The uncut graph, with the declarations that its inputs have got since the cut. */
static View *whole_view(Arena *arena, const Applying *applying)
{
    View *view = view_copy(arena, applying->uncut);
    Ids inputs = view_inputs(view, arena);
    for (int i = 0; i < inputs.count; i++) {
        const Type *now = view_tensor(applying->view, inputs.items[i])->declared;
        if (!type_equal(now, view_tensor(view, inputs.items[i])->declared))
            patch_declare(view, inputs.items[i], now);
    }
    patch_settle(view);
    return view;
}

static const Dim *symbol_named(void *pool, const char *name)
{
    return dim_symbol(pool, name);
}

/* A start's dim "12*N" is a plain name in the part, and a product in the whole. This reads it as the product.
 */
static const Dim *name_as_formula(void *pool, const Dim *symbol)
{
    const Dim *formula = symbol->name ? dim_parse(pool, symbol->name, symbol_named, pool) : NULL;
    return formula ? formula : symbol;
}

static bool shapes_differ(DimPool *pool, Shape a, Shape b)
{
    for (int i = 0; a.rank == b.rank && i < a.rank; i++) {
        const Dim *first = dim_substitute(pool, a.sizes[i].dim, name_as_formula, pool);
        const Dim *second = dim_substitute(pool, b.sizes[i].dim, name_as_formula, pool);
        if (!first->hidden && !second->hidden && first != second)
            return true;
    }
    return a.rank != b.rank && has_rank(a) && has_rank(b);
}

enum { HOLDS_OLD_SIZE = 1, IS_OPEN = 2 };

/* By node of the uncut graph. It is open if its shapes rest on an answer, or it has an error. */
static const uint8_t *mark_nodes(Arena *arena, int count, const Repaired *repaired)
{
    uint8_t *marks = NEW_ARRAY(arena, uint8_t, count);
    for (int i = 0; i < repaired->repairs.count; i++) {
        const Repair *repair = &repaired->repairs.items[i];
        if (repair->node != NO_ID && repair->node < count)
            marks[repair->node] |= HOLDS_OLD_SIZE | (repair->reading_count ? IS_OPEN : 0);
    }
    for (int i = 0; i < repaired->analysis->findings.count; i++) {
        const Finding *finding = &repaired->analysis->findings.items[i];
        bool is_baked = finding->code == FINDING_BAKED_DIM || finding->code == FINDING_MIXED_SAMPLES;
        if (finding->severity == SEVERITY_ERROR && finding->node != NO_ID && finding->node < count)
            marks[finding->node] |= IS_OPEN | (is_baked ? HOLDS_OLD_SIZE : 0);
    }
    return marks;
}

/* By tensor: whether the two graphs may rightly differ in it. At first those are the starts that were
 * resized. */
static bool *resized_starts(Arena *arena, const Applying *applying, const Repaired *whole)
{
    bool *differs = NEW_ARRAY(arena, bool, applying->view->tensors.count);
    OutputTypes *types = output_types(arena, whole->analysis);
    for (int i = 0; i < applying->starts.count; i++) {
        TensorId id = applying->starts.items[i];
        differs[id] = id >= applying->uncut->tensors.count ||
                      !type_equal(output_type(types, id), view_tensor(applying->view, id)->declared);
    }
    return differs;
}

/* The first node that both repair, but in other ways: "repeated to [N, 5]" is not "0, 1, ... in [N, 5]". */
static NodeId first_other_repair(Arena *arena, const Repaired *whole, const Repaired *part)
{
    Map places = {.arena = arena};
    for (int i = 0; i < whole->repairs.count; i++)
        if (whole->repairs.items[i].applied && whole->repairs.items[i].node != NO_ID)
            map_put_bytes(&places, &whole->repairs.items[i].node, sizeof(NodeId), i);
    for (int i = 0; i < part->repairs.count; i++) {
        const Repair *repair = &part->repairs.items[i];
        int place =
            repair->reading_count ? MAP_ABSENT : map_get_bytes(&places, &repair->node, sizeof(NodeId));
        const char *other = place == MAP_ABSENT ? repair->after : whole->repairs.items[place].after;
        const char *shape = strstr(other, " [");
        if (shape && strncmp(repair->after, other, shape - other) != 0)
            return repair->node;
    }
    return NO_ID;
}

static NodeId first_disagreement(Arena *arena, const Applying *applying, const Repaired *whole,
                                 const Repaired *part)
{
    const View *view = applying->view;
    const uint8_t *in_whole = mark_nodes(arena, applying->uncut->nodes.count, whole);
    const uint8_t *in_part = mark_nodes(arena, applying->uncut->nodes.count, part);
    for (NodeId id = 0; id < applying->uncut->nodes.count; id++)
        if (!view_node(view, id)->removed && in_whole[id] & ~in_part[id] & HOLDS_OLD_SIZE)
            return id;
    bool *may_differ = resized_starts(arena, applying, whole);
    Ids order = view_scope(view, MAIN_SCOPE)->order;
    for (int i = 0; i < order.count; i++) {
        NodeId id = order.items[i];
        const Node *node = view_node(view, id);
        bool is_open = (in_whole[id] | in_part[id]) & IS_OPEN || node_runs_graphs(node);
        for (int k = 0; k < node->input_count; k++)
            is_open |= node->inputs[k] != NO_ID && may_differ[node->inputs[k]];
        for (int k = 0; k < node->output_count; k++) {
            TensorId result = node->outputs[k];
            if (result == NO_ID || result >= applying->uncut->tensors.count)
                continue;
            const Fact *fact = analysis_fact(whole->analysis, NULL, result);
            may_differ[result] = is_open || fact->after_error;
            /* A repair that only the part needs rests on what the cut has made unknown. */
            if (!may_differ[result] && in_part[id] & ~in_whole[id] & HOLDS_OLD_SIZE)
                return id;
            if (!may_differ[result] && shapes_differ(part->analysis->pool, fact->shape,
                                                     analysis_fact(part->analysis, NULL, result)->shape))
                return id;
        }
    }
    return first_other_repair(arena, whole, part);
}

void check_cut(const Applying *applying, Repaired *part)
{
    Analysis *analysis = part->analysis;
    Arena *scratch = arena_child(analysis->arena);
    View *view = whole_view(scratch, applying);
    NodeId node = NO_ID;
    if (view_is_resized(view)) {
        BatchAxes batch = applying->uncut_batch.count ? applying->uncut_batch : applying->request.batch;
        Repaired whole = repair_fully(view, batch, &applying->request.options);
        node = first_disagreement(scratch, applying, &whole, part);
    }
    arena_destroy(scratch);
    if (node == NO_ID)
        return;
    const char *message = arena_format(
        analysis->arena,
        "%s holds an old size, and only what is cut away shows how to repair it; repair and save the "
        "whole model, and cut that file",
        node_title(analysis->arena, applying->view, node));
    PUSH(analysis->arena, analysis->findings,
         (Finding){SEVERITY_ERROR, FINDING_BAKED_DIM, view_node(part->view, node)->removed ? NO_ID : node,
                   NO_ID, .message = message});
}
