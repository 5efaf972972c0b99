#include "repair/constants.h"

#include <math.h>

#include "rewrite/evaluate.h"

typedef struct {
    Search *search;
    Arena *arena;
    Map places; /* A tensor, to its place in `known`. */
    VECTOR(const Dense *) known;
    int nodes_left;
    int64_t elements_left;
    bool starts_from_table;
} Evaluation;

/* Whether some value lies on each side of the bound. */
static bool is_crossed(const Dense *values, const Dense *bound)
{
    bool below = false, above = false;
    for (int64_t i = 0; i < values->count; i++) {
        below |= values->items[i] < bound->items[0];
        above |= values->items[i] > bound->items[0];
    }
    return below && above;
}

/* Positions and distances do. A mask has two values. */
static bool has_many_values(const Dense *values)
{
    int64_t second = 0;
    for (int64_t i = 1; i < values->count; i++) {
        if (second && values->items[i] != values->items[0] && values->items[i] != values->items[second])
            return true;
        second = values->items[i] == values->items[0] ? second : i;
    }
    return false;
}

static bool hides_limit(const Site *site, const Dense *const *operands, const Dense *result)
{
    const Node *node = site->node;
    bool bounds = node_is(node, "Clip") || node_is(node, "Min") || node_is(node, "Max"), same = true;
    for (int i = 0; site->meaning->any_rank && i < node->input_count; i++) {
        if (!operands[i] || (element_is_integer(operands[i]->element) ? dense_is_uniform(operands[i])
                                                                      : !has_many_values(operands[i])))
            continue;
        if (dense_is_uniform(result))
            return true;
        for (int k = 0; bounds && k < node->input_count; k++)
            if (operands[k] && operands[k]->count == 1 && !is_crossed(operands[i], operands[k]))
                return true;
    }
    if (!node_is(node, "Trilu"))
        return false;
    for (int64_t i = 0; i < result->count; i++)
        same &= result->items[i] == operands[0]->items[i];
    return same || dense_is_uniform(result);
}

static const Dense *evaluate(Evaluation *evaluation, TensorId tensor, Role role);

static const Dense *evaluate_producer(Evaluation *evaluation, const Site *site, TensorId tensor)
{
    const Node *node = site->node;
    if (!can_evaluate(site) || --evaluation->nodes_left < 0)
        return NULL;
    const Dense **operands = NEW_ARRAY(evaluation->arena, const Dense *, node->input_count);
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] != NO_ID &&
            !(operands[i] = evaluate(evaluation, node->inputs[i], operand_role(site->meaning, i))))
            return NULL;
    int index = 0;
    while (node->outputs[index] != tensor)
        index++;
    const Dense *result = evaluate_node(evaluation->arena, site, operands, index);
    /* A diagonal further out is the length of a cache, or a window. */
    evaluation->starts_from_table |= result && node_is(node, "Trilu") && node->input_count > 1 &&
                                     operands[1] && fabs(operands[1]->items[0]) > 1;
    return result && !hides_limit(site, operands, result) ? result : NULL;
}

static const Dense *evaluate_new(Evaluation *evaluation, TensorId tensor, Role role)
{
    Search *search = evaluation->search;
    const Fact *fact = engine_fact(search->engine, tensor);
    const Data *data = view_constant(search->view, tensor);
    int64_t count = data ? data->count : shape_fixed_count(fact->shape);
    if (count < 0 || count > MOST_CONSTANT_ELEMENTS || (evaluation->elements_left -= count) < 0)
        return NULL;
    bool is_sizes = role == ROLE_SIZES || role == ROLE_AXES;
    if (data) {
        evaluation->starts_from_table |=
            !is_sizes && count > 1 && (element_is_float(data->element) || data->element == ELEMENT_BOOL);
        return data->formulas ? NULL : dense_of_data(evaluation->arena, search->view->model, data);
    }
    NodeId producer = view_tensor(search->view, tensor)->producer;
    if (producer == NO_ID)
        return NULL;
    Site site = visit_of(search, producer).site;
    /* In a function, the next call may see other shapes. */
    if (site.meaning->result == RESULT_CONSTANT ||
        (!site.frame->caller && (is_sizes || only_measures(site.meaning))))
        return dense_of_fact(evaluation->arena, engine_fact_with_values(search->engine, tensor));
    return evaluate_producer(evaluation, &site, tensor);
}

static const Dense *evaluate(Evaluation *evaluation, TensorId tensor, Role role)
{
    int32_t place = map_get_bytes(&evaluation->places, &tensor, sizeof tensor);
    if (place != MAP_ABSENT && evaluation->known.items)
        return evaluation->known.items[place];
    const Dense *values = evaluate_new(evaluation, tensor, role);
    map_put_bytes(&evaluation->places, &tensor, sizeof tensor, evaluation->known.count);
    PUSH(evaluation->arena, evaluation->known, values);
    return values;
}

Constant constant_behind(Search *search, Arena *arena, TensorId tensor)
{
    Evaluation evaluation = {search,
                             arena,
                             {.arena = arena},
                             .nodes_left = MOST_TABLE_NODES,
                             .elements_left = MOST_EVALUATED_ELEMENTS};
    const Dense *values =
        tensor_notes(search, tensor).from_inputs ? NULL : evaluate(&evaluation, tensor, ROLE_DATA);
    return (Constant){values, evaluation.starts_from_table};
}
