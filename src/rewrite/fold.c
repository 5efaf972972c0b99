/*
 * Folding: size arithmetic whose value is known and small constant arithmetic become constants, decided Ifs
 * give way to their live branch, and nodes that only copy go. Functions are left as they are, since each call
 * may compute other values.
 */
#include "rewrite/fold.h"

#include <string.h>

#include "graph/patch.h"
#include "infer/meaning.h"
#include "rewrite/builder.h"
#include "rewrite/bypass.h"
#include "rewrite/constant_nodes.h"
#include "rewrite/inline.h"

typedef struct {
    bool may_differ; /* Its known value rests on a default that a caller can override. */
    bool from_sizes; /* It comes from a Shape or a Size. */
} Marks;

typedef struct {
    View *view;
    const Analysis *analysis;
    Arena *scratch;
    Marks *marks;         /* By tensor. */
    bool *known;          /* By tensor: inference knows its values, and they hold for every run. */
    VECTOR(NodeId) order; /* The nodes that may run. */
    VECTOR(Decision) decisions;
    int folded;
} Folder;

static bool is_certain(const Fact *fact, bool floats_too)
{
    if (shape_fixed_count(fact->shape) != fact->value_count || element_bits(fact->element) < 8)
        return false;
    for (int i = 0; i < fact->shape.rank; i++)
        if (size_is_assumed(fact->shape.sizes[i]))
            return false;
    bool real =
        floats_too && fact->reals && (fact->element == ELEMENT_FLOAT32 || fact->element == ELEMENT_FLOAT64);
    for (int i = 0; i < fact->value_count; i++) {
        if (fact->integers && (!dim_is_constant(fact->integers[i].dim) || size_is_assumed(fact->integers[i])))
            return false;
        if (real && (fact->reals[i].kind != REAL_NUMBER || size_is_assumed(fact->reals[i].numerator)))
            return false;
    }
    return fact->integers || real;
}

static uint64_t element_bits_at(const Fact *fact, int index)
{
    if (fact->integers)
        return fact->integers[index].dim->constant;
    float single = fact->reals[index].number;
    uint32_t short_bits;
    uint64_t long_bits;
    memcpy(&short_bits, &single, sizeof short_bits);
    memcpy(&long_bits, &fact->reals[index].number, sizeof long_bits);
    return fact->element == ELEMENT_FLOAT32 ? short_bits : long_bits;
}

static const Data *data_of_fact(Arena *arena, const Fact *fact)
{
    int width = element_bits(fact->element) / 8;
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, fact->value_count * width);
    for (int i = 0; i < fact->value_count * width; i++)
        bytes[i] = element_bits_at(fact, i / width) >> i % width * 8;
    int64_t *dims = NEW_ARRAY(arena, int64_t, fact->shape.rank);
    for (int i = 0; i < fact->shape.rank; i++)
        dims[i] = fact->shape.sizes[i].dim->constant;
    Data data = {DATA_IN_MEMORY, fact->element,     fact->shape.rank,
                 dims,           fact->value_count, .length = fact->value_count * width,
                 .bytes = bytes};
    return COPY_ARRAY(arena, Data, &data, 1);
}

static void mark_scope(Folder *folder, ScopeId scope);

static void mark_node(Folder *folder, NodeId id)
{
    const View *view = folder->view;
    const Node *node = view_node(view, id);
    const Meaning *meaning = site_at(folder->analysis, NULL, id).meaning;
    bool measures = only_measures(meaning);
    Marks marks = {.from_sizes = measures};
    for (int i = 0; i < node->input_count; i++) {
        if (node->inputs[i] == NO_ID)
            continue;
        bool steers = view_may_be_overridden(view, node->inputs[i]) && !measures &&
                      (analysis_fact(folder->analysis, NULL, node->inputs[i])->value_count > 0);
        marks.may_differ |= steers || folder->marks[node->inputs[i]].may_differ;
        marks.from_sizes |= folder->marks[node->inputs[i]].from_sizes;
    }
    ScopeId live = marks.may_differ ? NO_ID : live_branch(folder->analysis, id);
    if (live != NO_ID)
        PUSH(folder->scratch, folder->decisions, (Decision){id, live});
    Ids subgraphs = node_subgraphs(node, folder->scratch);
    for (int i = 0; i < subgraphs.count; i++) {
        /* What an unknown operator feeds its subgraphs is anyone's guess. */
        if ((live != NO_ID && subgraphs.items[i] != live) || node->domain[0])
            continue;
        mark_scope(folder, subgraphs.items[i]);
        ValueInfos results = view_scope(view, subgraphs.items[i])->outputs;
        for (int k = 0; k < results.count; k++)
            marks.may_differ |=
                results.items[k].tensor != NO_ID && folder->marks[results.items[k].tensor].may_differ;
    }
    for (int i = 0; i < node->output_count; i++) {
        if (node->outputs[i] == NO_ID)
            continue;
        folder->known[node->outputs[i]] =
            !marks.may_differ && meaning->result != RESULT_CONSTANT &&
            is_certain(analysis_fact(folder->analysis, NULL, node->outputs[i]), marks.from_sizes);
        folder->marks[node->outputs[i]] = marks;
    }
    PUSH(folder->scratch, folder->order, id);
}

static void mark_scope(Folder *folder, ScopeId scope)
{
    Ids order = view_scope(folder->view, scope)->order;
    for (int i = 0; i < order.count; i++)
        mark_node(folder, order.items[i]);
}

/* A graph's output keeps its name, so a node has to make it. */
static void replace_tensor(Folder *folder, TensorId id, const Data *computed)
{
    View *view = folder->view;
    const Tensor *tensor = view_tensor(view, id);
    const Node *producer = view_node(view, tensor->producer);
    Ids users = view_consumers(view, id);
    bool whole_node =
        tensor->is_output && producer->output_count == 1 && !node_subgraphs(producer, folder->scratch).count;
    if (!users.count && !whole_node)
        return;
    if (tensor->is_output && node_is(producer, "Identity") && producer->inputs[0] != NO_ID &&
        view_constant(view, producer->inputs[0]))
        return;
    const Data *data =
        computed ? computed : data_of_fact(view->arena, analysis_fact(folder->analysis, NULL, id));
    TensorId constant = build_constant((Builder){view, tensor->producer},
                                       arena_format(folder->scratch, "%s/folded", tensor->name), data);
    for (int i = 0; i < users.count; i++)
        for (int k = 0; k < view_node(view, users.items[i])->input_count; k++)
            if (view_node(view, users.items[i])->inputs[k] == id)
                patch_set_input(view, users.items[i], k, constant);
    if (whole_node) {
        Node *node = patch_node(view, tensor->producer);
        *node = (Node){node->name,
                       "Identity",
                       "",
                       node->scope,
                       NO_ID,
                       1,
                       1,
                       .inputs = COPY_ARRAY(view->arena, TensorId, &constant, 1),
                       .outputs = node->outputs};
    }
    folder->folded++;
}

static int live_nodes(const View *view)
{
    int count = 0;
    for (NodeId id = 0; id < view->nodes.count; id++)
        count += !view_node(view, id)->removed;
    return count;
}

bool fold_sizes(View *view, const Analysis *analysis, Notes *notes)
{
    Folder folder = {view, analysis, arena_child(view->arena)};
    int tensors = view->tensors.count, nodes = live_nodes(view);
    folder.marks = NEW_ARRAY(folder.scratch, Marks, tensors);
    folder.known = NEW_ARRAY(folder.scratch, bool, tensors);
    mark_scope(&folder, MAIN_SCOPE);
    const Data **computed = results_worth_storing(
        folder.scratch, view, analysis, (Ids){folder.order.count, folder.order.items}, folder.known);
    for (TensorId id = 0; id < tensors; id++)
        if (folder.known[id] || computed[id])
            replace_tensor(&folder, id, computed[id]);
    inline_branches(view, folder.decisions.items, folder.decisions.count);
    patch_sweep(view);
    int copies = bypass_copies(view);
    if (copies)
        patch_sweep(view);

    bool changed = folder.folded || folder.decisions.count || copies;
    Text note = {.arena = view->arena};
    text_append(&note, changed ? "folding removed " : "there is nothing to fold");
    if (changed)
        text_append_counted(&note, nodes - live_nodes(view), "node");
    if (folder.decisions.count) {
        text_append(&note, " and decided ");
        text_append_counted(&note, folder.decisions.count, "If");
    }
    PUSH(view->arena, *notes, text_string(&note));
    arena_destroy(folder.scratch);
    return changed;
}
