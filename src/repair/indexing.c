/* Indices into a batch that were worked out for its old size. They are rewritten to pick from each sample. */
#include "base/limits.h"
#include "file/data.h"
#include "repair/factor_order.h"
#include "repair/pinned_sizes.h"
#include "repair/positions.h"
#include "repair/propagate.h"
#include "repair/question.h"
#include "repair/repairs.h"
#include "repair/reshape_target.h"
#include "repair/size_source.h"

#define SAME_IN_EACH "the same indices in each sample"

typedef struct {
    Shape data, indices;
    int axis; /* Of the data, which holds the batch. */
    const Change *batch;
    const int64_t *numbers; /* The indices, if they are a constant; else NULL. */
} Indexing;

static const int64_t *constant_indices(const Visit *visit)
{
    const Data *data = operand_fact(&visit->site, 1)->data;
    if (data && data->count > 0 && data->count <= MOST_CONSTANT_ELEMENTS && element_is_integer(data->element))
        return data_integers(visit->search->scratch, visit->search->view->model, data);
    return NULL;
}

/* A constant of that shape with every `stride`-th of the numbers. */
static TensorId build_picked(const Visit *visit, const int64_t *numbers, int stride, Shape shape)
{
    int64_t count = shape_fixed_count(shape), *picked = NEW_ARRAY(visit->search->scratch, int64_t, count),
            dims[LIMIT_RANK];
    for (int64_t i = 0; i < count; i++)
        picked[i] = numbers[i * stride];
    for (int i = 0; i < shape.rank; i++)
        dims[i] = number_of(shape.sizes[i]);
    return build_constant(helpers_of(visit).builder, helper_name(visit, 1, "one_sample"),
                          data_of_integers(visit->search->view->arena, shape.rank, dims, picked));
}

static void copy_dims(const Dim **to, const Size *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from[i].dim;
}

/* The data with its axis of batch*n made into two, [batch, n]; or NO_ID. */
static TensorId build_unflattened(const Visit *visit, const Indexing *indexing)
{
    Shape data = indexing->data;
    int axis = indexing->axis;
    const Dim *within =
                  dim_exact_quotient(visit->search->pool, data.sizes[axis].dim, indexing->batch->symbol),
              *dims[LIMIT_RANK];
    if (!within || data.rank == LIMIT_RANK)
        return NO_ID;
    copy_dims(dims, data.sizes, axis);
    dims[axis] = indexing->batch->symbol;
    dims[axis + 1] = within;
    copy_dims(dims + axis + 2, data.sizes + axis + 1, data.rank - axis - 1);
    return build_reshaped_operand(visit, 0, data.rank + 1, dims);
}

/* Whether the indices of each sample are the first's, moved on by `inner` for each sample. */
static bool pick_alike(const Indexing *indexing, int64_t inner)
{
    const int64_t *numbers = indexing->numbers;
    int64_t samples = indexing->batch->old, each = shape_fixed_count(indexing->indices) / samples;
    for (int64_t i = 0; i < each * samples; i++)
        if (numbers[i] < -inner * samples || numbers[i] - i / each * inner != numbers[i % each] ||
            numbers[i % each] >= inner)
            return false;
    return true;
}

/* Gather from [batch*n] with indices [batch, ...] that pick alike becomes Gather from [batch, n] along n. */
static bool gather_alike(Visit *visit, const Indexing *indexing)
{
    Shape indices = indexing->indices;
    BatchPlace place;
    if (!batch_leads(visit->search, indexing->data.sizes[indexing->axis], &place) || indices.rank < 1 ||
        !size_is(indices.sizes[0], indexing->batch->old))
        return false;
    if (indexing->numbers ? !dim_is_constant(place.inner) || !pick_alike(indexing, place.inner->constant)
                          : indexing->batch->old > 1)
        return false;
    Shape one_sample = {indices.rank - 1, indices.sizes + 1};
    const Dim *dims[LIMIT_RANK];
    copy_dims(dims, one_sample.sizes, one_sample.rank);
    TensorId data = build_unflattened(visit, indexing);
    TensorId picks = indexing->numbers ? build_picked(visit, indexing->numbers, 1, one_sample)
                                       : build_reshaped_operand(visit, 1, one_sample.rank, dims);
    if (data == NO_ID || picks == NO_ID)
        return false;
    set_operand(visit, 0, data);
    set_operand(visit, 1, picks);
    set_integer(visit, "axis", indexing->axis + 1);
    finish_repair(visit, indices_fix(visit, indexing->batch->symbol), SAME_IN_EACH);
    return true;
}

/* Gather from [batch*n, ...] with each sample's own positions. Their offset was 0, so the exporter dropped
 * it. */
static bool gather_own_positions(Visit *visit, const Indexing *indexing)
{
    Shape indices = indexing->indices;
    BatchPlace place;
    if (indexing->axis || indexing->batch->old > 1 ||
        !batch_leads(visit->search, indexing->data.sizes[0], &place) || indices.rank < 1 ||
        indices.rank == LIMIT_RANK || indices.sizes[0].dim != indexing->batch->symbol ||
        operand_fact(&visit->site, 1)->element != ELEMENT_INT64 || visit->site.opset < OPSET_BATCH_DIMS)
        return false;
    const Dim *dims[LIMIT_RANK];
    copy_dims(dims, indices.sizes, indices.rank);
    dims[indices.rank] = dim_constant(visit->search->pool, 1);
    TensorId data = build_unflattened(visit, indexing),
             tuples = build_reshaped_operand(visit, 1, indices.rank + 1, dims);
    if (data == NO_ID || tuples == NO_ID)
        return false;
    become(visit, "GatherND", 2);
    set_operand(visit, 0, data);
    set_operand(visit, 1, tuples);
    set_integer(visit, "batch_dims", 1);
    finish_repair(visit, indices_fix(visit, indexing->batch->symbol), "positions within each sample");
    return true;
}

/* Whether the values come straight from a TopK, ArgMax or the like, and so are never counted from the end. */
static bool are_found_positions(Search *search, TensorId tensor)
{
    for (int steps = 0; steps < MOST_NODES_BETWEEN && tensor != NO_ID; steps++) {
        NodeId producer = view_tensor(search->declared, tensor)->producer;
        if (producer == NO_ID)
            return false;
        Site site = visit_of(search, producer).site;
        if (site.meaning->result != RESULT_COPIED || site_result(&site, 0) != tensor)
            return engine_fact(search->engine, tensor)->element == ELEMENT_INT64 &&
                   (node_is(site.node, "TopK") ? site_result(&site, 0) != tensor
                                               : site.meaning->result == RESULT_COMPARED);
        tensor = view_node(search->declared, producer)->input_count
                     ? view_node(search->declared, producer)->inputs[0]
                     : NO_ID;
    }
    return false;
}

/* The same where the positions, as from a TopK, were flattened too: [batch*k] gets each sample's offset back.
 */
static bool add_offsets(Visit *visit, const Indexing *indexing)
{
    Search *search = visit->search;
    Shape indices = indexing->indices;
    bool may_be_negative =
        !are_found_positions(search, view_node(search->declared, visit->site.id)->inputs[1]);
    BatchPlace place;
    if (indexing->batch->old > 1 || indices.rank < 1 || indices.rank > 2 ||
        (indices.rank == 2 && !size_is(indices.sizes[1], 1)) ||
        operand_fact(&visit->site, 1)->element != ELEMENT_INT64 ||
        (may_be_negative && visit->site.opset < OPSET_MOD) || site_int(&visit->site, "batch_dims", 0) ||
        !batch_leads(search, indexing->data.sizes[indexing->axis], &place) ||
        !batch_leads(search, indices.sizes[0], &place))
        return false;
    SizeBuilder helpers = helpers_of(visit);
    const Dim *batch = indexing->batch->symbol, *flat[2];
    copy_dims(flat, indices.sizes, indices.rank);
    const Dim *rows = dim_exact_quotient(search->pool, indexing->data.sizes[indexing->axis].dim, batch),
              *picks = dim_exact_quotient(search->pool, flat[0], batch);
    if (!rows || !picks)
        return false;
    TensorId each = build_reshaped_operand(visit, 1, 2, (const Dim *[]){batch, picks});
    TensorId offsets = build_count(&helpers, helper_name(visit, 1, "offsets"), batch, rows, 0, 2);
    TensorId length =
        may_be_negative ? build_size_scalar(&helpers, helper_name(visit, 0, "rows"), rows) : each;
    if (each == NO_ID || offsets == NO_ID || length == NO_ID)
        return false;
    /* -1 means the last row of the sample, not of the one before it. */
    if (may_be_negative)
        each = build_node(helpers.builder, "Mod", helper_name(visit, 1, "from_start"), OPERANDS(each, length),
                          NULL);
    TensorId moved = build_node(helpers.builder, "Add", helper_name(visit, 1, "each_sample"),
                                OPERANDS(each, offsets), NULL);
    moved = build_reshape(&helpers, helper_name(visit, 1, "flat"), moved, indices.rank, flat);
    if (moved == NO_ID)
        return false;
    label_sizes(search, moved, indices);
    Fix fix = indices_fix(visit, batch);
    set_operand(visit, 1, moved);
    finish_repair(visit, fix, "positions within each sample");
    return true;
}

/* Whether the indices are tuples (sample, ...) of that width whose other numbers are alike in each sample. */
static bool tuples_are_alike(const Indexing *indexing, int64_t width)
{
    int64_t count = shape_fixed_count(indexing->indices), each = count / indexing->batch->old;
    for (int64_t i = 0; i < count; i++)
        if (indexing->numbers[i] != (i % width ? indexing->numbers[i % each] : i / each))
            return false;
    return true;
}

/* GatherND from [batch, n, ...] with pairs (sample, position) becomes Gather of the positions along n. */
static bool gather_pairs(Visit *visit, const Indexing *indexing)
{
    Shape indices = indexing->indices;
    if (!indexing->numbers || indices.rank < 2 || !size_is(indices.sizes[0], indexing->batch->old) ||
        !size_is(indices.sizes[indices.rank - 1], 2) || !tuples_are_alike(indexing, 2))
        return false;
    TensorId positions =
        build_picked(visit, indexing->numbers + 1, 2, (Shape){indices.rank - 2, indices.sizes + 1});
    become(visit, "Gather", 2);
    set_operand(visit, 1, positions);
    set_integer(visit, "axis", 1);
    finish_repair(visit, indices_fix(visit, indexing->batch->symbol), SAME_IN_EACH);
    return true;
}

/* Any other tuples (sample, ...) become the first sample's, plus (0, 0, ...), (1, 0, ...) and so on. */
static bool number_tuples(Visit *visit, const Indexing *indexing)
{
    Search *search = visit->search;
    Shape indices = indexing->indices;
    const Change *batch = indexing->batch;
    if (indices.rank < 2 || !is_number(indices.sizes[indices.rank - 1]) ||
        site_int(&visit->site, "batch_dims", 0) ||
        !dim_is(dim_old(search->changes, indices.sizes[0].dim), batch->old))
        return false;
    int64_t width = number_of(indices.sizes[indices.rank - 1]);
    if (width < 1 || width > LIMIT_RANK ||
        (indexing->numbers ? !tuples_are_alike(indexing, width) : batch->old > 1))
        return false;
    SizeBuilder helpers = helpers_of(visit);
    TensorId samples = build_count(&helpers, helper_name(visit, 1, "samples"), batch->symbol,
                                   dim_constant(search->pool, 1), 0, indices.rank);
    if (samples == NO_ID)
        return false;
    TensorId first =
        batch->old == 1
            ? site_operand(&visit->site, 1)
            : build_picked(visit, indexing->numbers, 1,
                           shape_with(visit, indices, 0, made_size(visit, dim_constant(search->pool, 1))));
    TensorId unit =
        build_integers(helpers.builder, helper_name(visit, 1, "unit"), width, (int64_t[LIMIT_RANK]){1});
    TensorId offsets =
        build_node(helpers.builder, "Mul", helper_name(visit, 1, "offsets"), OPERANDS(samples, unit), NULL);
    set_operand(visit, 1,
                build_node(helpers.builder, "Add", helper_name(visit, 1, "each_sample"),
                           OPERANDS(first, offsets), NULL));
    finish_repair(visit, indices_fix(visit, batch->symbol), SAME_IN_EACH);
    unpin_sizes(visit);
    return true;
}

/* Indices that are computed from a constant which counts the old samples. */
static bool count_again(Visit *visit, const Indexing *indexing)
{
    const Change *batch = indexing->batch;
    if (batch->old == 1 || indexing->indices.rank < 1 || !size_is(indexing->indices.sizes[0], batch->old) ||
        !repair_size_source(visit, (Wanted){1, 0, made_size(visit, batch->symbol), visit->site.id}) ||
        !tensor_notes(visit->search, site_operand(&visit->site, 1)).counts)
        return false;
    infer_node(visit);
    unpin_sizes(visit);
    return true;
}

static bool index_each_sample(Visit *visit, const Indexing *indexing, const Dim *size)
{
    const Node *node = visit->site.node;
    if (node_is(node, "Gather"))
        return gather_alike(visit, indexing) || gather_own_positions(visit, indexing) ||
               add_offsets(visit, indexing) || count_again(visit, indexing);
    if (node_is(node, "GatherND") && size != indexing->batch->symbol)
        return indexing->indices.rank == 2 && add_offsets(visit, indexing);
    if (indexing->axis || size != indexing->batch->symbol || node_is(node, "GatherElements"))
        return false;
    return (node_is(node, "GatherND") && gather_pairs(visit, indexing)) || number_tuples(visit, indexing) ||
           count_again(visit, indexing);
}

/* The first varying axis that the indices select from, a batch if there is one; or -1. */
static int indexed_axis(const Visit *visit, Shape data)
{
    Changes *changes = visit->search->changes;
    int found = -1;
    for (int i = 0; i < data.rank; i++)
        if (dim_varies(changes, data.sizes[i].dim) && axis_use(&visit->site, 0, i) == AXIS_SELECTED &&
            (found < 0 || dim_holds_batch(changes, data.sizes[i].dim)))
            found = i;
    return found;
}

/* The batch of a ScatterND's updates, where it writes them into a tensor that may still have the old size. */
static const Dim *scattered_batch(const Visit *visit, Shape data)
{
    Changes *changes = visit->search->changes;
    Shape updates = operand_shape(&visit->site, 2);
    bool alike = data.rank > 0 && updates.rank > 0 && dim_holds_batch(changes, updates.sizes[0].dim) &&
                 dim_old(changes, updates.sizes[0].dim) == dim_old(changes, data.sizes[0].dim);
    return alike ? updates.sizes[0].dim : NULL;
}

/* Constant indices that now pick from each sample were still worked out for the old size of any other axis.
 */
static void ask_about_other_axes(Visit *visit, const Dim *length)
{
    Search *search = visit->search;
    if (!length || search->trials || !visit->may_look_ahead ||
        is_resized_for_later_node(search, visit->site.id))
        return;
    Fix fix = indices_fix(visit, length);
    fix.doubt = "it is made from constants, which may have been worked out for that size";
    ask_to_keep(visit, fix, "the same positions at every size");
}

/* A changed height, width or length among the factors of the axes that the indices select from; or NULL. */
static const Dim *indexed_length(const Visit *visit, Shape data)
{
    Changes *changes = visit->search->changes;
    for (int i = 0; i < data.rank; i++) {
        Factors factors = axis_use(&visit->site, 0, i) == AXIS_SELECTED
                              ? factors_of(visit->search, data.sizes[i])
                              : (Factors){0};
        for (int k = 0; k < factors.count; k++) {
            const Dim *size = factors.items[k].dim;
            if (size && dim_is_resized(changes, size) && !dim_holds_batch(changes, size))
                return size;
        }
    }
    return NULL;
}

bool repair_indices(Visit *visit)
{
    Search *search = visit->search;
    Indexing indexing = {operand_shape(&visit->site, 0), operand_shape(&visit->site, 1)};
    const Dim *size = scattered_batch(visit, indexing.data);
    indexing.axis = size ? 0 : indexed_axis(visit, indexing.data);
    if (indexing.axis < 0 || visit->conflict || site_operand(&visit->site, 1) == NO_ID ||
        visit->site.node->output_count != 1 || !has_rank(result_shape(&visit->site, 0)))
        return false;
    size = size ? size : indexing.data.sizes[indexing.axis].dim;
    indexing.batch = change_in(search->changes, size);
    indexing.numbers = constant_indices(visit);
    if (!indexing.batch->batch || (indexing.batch->old > 1 && indexing.indices.rank == 0)) {
        if (indexing.numbers)
            return repair_constant_positions(visit, size, indexing.numbers);
        /* That is one axis, and the general checks see to the others. */
        repair_computed_positions(visit, indexing.data.sizes[indexing.axis]);
        return false;
    }

    /* Indices that the caller feeds may name any sample, unless there was only one to name. */
    TensorNotes notes = tensor_notes(search, site_operand(&visit->site, 1));
    const Dim *length = notes.from_inputs || notes.counts ? NULL : indexed_length(visit, indexing.data);
    if (!indexing.numbers && (notes.counts || (indexing.batch->old > 1 && notes.from_inputs)))
        unpin_sizes(visit);
    else if (index_each_sample(visit, &indexing, size))
        ask_about_other_axes(visit, length);
    else
        refuse(search, indices_fix(visit, size),
               "the indices name the samples of the old batch, and only a new export can redo them");
    return true;
}
