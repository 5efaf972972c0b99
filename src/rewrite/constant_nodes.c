#include "rewrite/constant_nodes.h"

#include "base/limits.h"
#include "rewrite/evaluate.h"

typedef struct {
    const Dense *values;
    int64_t freed; /* The bytes of the constants that only it needs. */
    bool needless; /* It has been stored, or all that read it have. */
} Result;

typedef struct {
    Arena *arena;
    View *view;
    const Analysis *analysis;
    const bool *known;
    Result *results; /* By tensor. */
    int64_t elements_left;
} Computer;

static int64_t bytes_of(ElementType element, int64_t count)
{
    return count * element_bits(element) / 8;
}

static bool take_elements(Computer *computer, const Fact *fact)
{
    int64_t count = shape_fixed_count(fact->shape);
    bool fits = count >= 0 && count <= LIMIT_FOLDED_TENSOR_ELEMENTS && count <= computer->elements_left;
    computer->elements_left -= fits ? count : 0;
    return fits;
}

static bool is_available(const Computer *computer, TensorId id)
{
    return id == NO_ID || computer->results[id].values || computer->known[id] ||
           (view_constant(computer->view, id) && !view_may_be_overridden(computer->view, id));
}

/* A constant is read only when all of a node's operands are there. */
static const Dense *values_of(Computer *computer, TensorId id)
{
    Result *result = &computer->results[id];
    const Data *data = view_constant(computer->view, id);
    const Fact *fact = analysis_fact(computer->analysis, NULL, id);
    if (result->values || !take_elements(computer, fact))
        return result->values;
    result->values = data ? dense_of_data(computer->arena, computer->view->model, data)
                          : dense_of_fact(computer->arena, fact);
    result->freed = data ? bytes_of(data->element, data->count) : 0;
    return result->values;
}

/* Weights are stored in 8 or 16 bits on purpose. */
static bool widens(const Site *site)
{
    ElementType from = operand_fact(site, 0)->element;
    return from != ELEMENT_BOOL && element_bits(from) < 32 && shape_fixed_count(operand_shape(site, 0)) > 1 &&
           element_bits(analysis_fact(site->analysis, NULL, site_result(site, 0))->element) >
               element_bits(from);
}

static void compute(Computer *computer, NodeId id)
{
    const Node *node = view_node(computer->view, id);
    for (int i = 0; i < node->input_count; i++)
        if (!is_available(computer, node->inputs[i]))
            return;
    Site site = site_at(computer->analysis, NULL, id);
    if (!can_evaluate(&site) || widens(&site))
        return;
    const Dense **operands = NEW_ARRAY(computer->arena, const Dense *, node->input_count);
    int64_t freed = 0;
    for (int i = 0; i < node->input_count; i++) {
        TensorId operand = node->inputs[i];
        if (operand != NO_ID && !(operands[i] = values_of(computer, operand)))
            return;
        if (operand != NO_ID && view_consumers(computer->view, operand).count == 1 && node->output_count == 1)
            freed += computer->results[operand].freed;
    }
    for (int i = 0; i < node->output_count; i++)
        if (node->outputs[i] != NO_ID &&
            take_elements(computer, analysis_fact(computer->analysis, NULL, node->outputs[i])))
            computer->results[node->outputs[i]] =
                (Result){evaluate_node(computer->arena, &site, operands, i), freed};
}

static bool is_needed(const Computer *computer, TensorId id)
{
    Ids readers = view_consumers(computer->view, id);
    for (int i = 0; i < readers.count; i++) {
        const Node *reader = view_node(computer->view, readers.items[i]);
        for (int k = 0; k < reader->output_count; k++) {
            TensorId output = reader->outputs[k];
            if (output != NO_ID && !computer->results[output].needless && !computer->known[output])
                return true;
        }
    }
    return view_tensor(computer->view, id)->is_output;
}

static int64_t weight_bytes(const View *view)
{
    int64_t total = 0;
    for (TensorId id = 0; id < view->tensors.count; id++) {
        const Data *data = view_tensor(view, id)->removed ? NULL : view_constant(view, id);
        total +=
            data && data->count > 0 && data->count < INT32_MAX ? bytes_of(data->element, data->count) : 0;
    }
    return total;
}

const Data **results_worth_storing(Arena *arena, View *view, const Analysis *analysis, Ids order,
                                   const bool *known)
{
    Computer computer = {
        arena, view, analysis, known, NEW_ARRAY(arena, Result, view->tensors.count), LIMIT_FOLDED_ELEMENTS};
    for (int i = 0; i < order.count; i++)
        compute(&computer, order.items[i]);

    /* From the end, so that of a chain only the last result that is affordable is stored. */
    const Data **constants = NEW_ARRAY(arena, const Data *, view->tensors.count);
    int64_t room = LIMIT_FOLD_GROWTH_BYTES + weight_bytes(view) / LIMIT_FOLD_GROWTH_SHARE;
    for (int i = order.count - 1; i >= 0; i--) {
        const Node *node = view_node(view, order.items[i]);
        for (int k = 0; k < node->output_count; k++) {
            TensorId id = node->outputs[k];
            Result *result =
                id == NO_ID || known[id] || view_constant(view, id) ? NULL : &computer.results[id];
            if (!result || !result->values)
                continue;
            int64_t growth = bytes_of(result->values->element, result->values->count) - result->freed;
            result->needless = !is_needed(&computer, id);
            /* A copy of a shared weight is better bypassed than stored. */
            if (result->needless || growth > room || node_is(node, "Identity"))
                continue;
            room -= growth > 0 ? growth : 0;
            constants[id] = data_of_dense(view->arena, result->values);
            result->needless = true;
        }
    }
    return constants;
}
