#include "repair/positions.h"

#include "file/data.h"
#include "repair/choose.h"
#include "repair/index_tables.h"
#include "repair/number_formulas.h"
#include "repair/size_source.h"

/* Where an axis has no exact middle, the indices 0, 1 and 2 are too common to mean that. */
enum { LEAST_MIDDLE = 3 };

const Dim *share_of(DimPool *pool, const Dim *size, int64_t taken, int parts)
{
    return dim_floor_divide(pool, dim_multiply(pool, size, dim_constant(pool, taken)),
                            dim_constant(pool, parts));
}

const Dim *simple_share(Search *search, const Dim *size, int64_t count, int most_parts)
{
    DimPool *pool = search->pool;
    const Dim *old = dim_old(search->changes, size);
    if (!dim_is_constant(old) || count >= old->constant || old->constant >= INT32_MAX)
        return NULL;
    /* Only exact shares count, but for half of an odd size, and for counts too large to match by chance. */
    for (int rounded = 0; rounded < 2; rounded++) {
        for (int parts = 2; parts <= most_parts; parts++) {
            int64_t taken = (count * parts + old->constant - 1) / old->constant;
            bool is_exact = old->constant * taken % parts == 0;
            if (old->constant * taken / parts == count &&
                (is_exact || parts == 2 || (rounded && count > MOST_PARTS)))
                return share_of(pool, size, taken, parts);
        }
    }
    return NULL;
}

bool refuse_unrolled_loop(Visit *visit, const Dim *size)
{
    Search *search = visit->search;
    const Dim *old = dim_old(search->changes, size);
    const Node *node = view_node(search->declared, visit->site.id);
    Ids readers = view_consumers(search->declared, node->inputs[0]);
    if (!dim_is_constant(old) || old->constant < 2 || readers.count < old->constant ||
        !dim_is_resized(search->changes, size))
        return false;
    /* The two positions of 2*N are halves, which grow. */
    if (dim_exact_quotient(search->pool, size, old))
        return false;
    int alike = 0;
    for (int i = 0; i < readers.count && i < 2 * MOST_SIBLINGS; i++) {
        Site reader = visit_of(search, readers.items[i]).site;
        alike += node_is(reader.node, node->op_type) &&
                 site_int(&reader, "axis", 0) == site_int(&visit->site, "axis", 0);
    }
    if (alike < old->constant && alike < MOST_SIBLINGS)
        return false;
    Fix fix = fix_for(visit, size, "operand", operand_name(visit, 0));
    fix.problem = arena_format(search->scratch, "each of the %jd positions of %s has such a node of its own",
                               (intmax_t)old->constant, fix.before);
    refuse(search, fix,
           "that is a loop which the exporter unrolled, and only a new export can change its length");
    return true;
}

Fix indices_fix(const Visit *visit, const Dim *size)
{
    return fix_for(visit, size, "index tensor", operand_name(visit, 1));
}

static void refuse_indices(Visit *visit, const Dim *size)
{
    refuse(visit->search, indices_fix(visit, size),
           "the indices were worked out for that size, and only a new export can redo them");
}

bool ask_if_far_position(const Visit *visit, Fix fix, int64_t position)
{
    if (position < LEAST_TELLING_SIZE && position > -LEAST_TELLING_SIZE)
        return false;
    fix.doubt = position > 0 ? "a position so far from the start may have been worked out from the length"
                             : "a position so far from the end may have been worked out from the length";
    ask_to_keep(visit, fix, "the same positions at every size");
    return true;
}

/* An index that was the last may have meant the last. */
static bool ask_if_last(Visit *visit, const Dim *size)
{
    DimPool *pool = visit->search->pool;
    List index = read_list(visit, NULL, 1);
    const Dim *last = visit->site.opset >= OPSET_NEGATIVE_INDICES
                          ? dim_constant(pool, -1)
                          : dim_add(pool, size, dim_constant(pool, -1));
    return index.count == 1 && (refuse_unrolled_loop(visit, size) ||
                                choose_list_or_keep(visit, list_fix(visit, size, "index", index), index,
                                                    &last, "the last position, whatever the length"));
}

/* An index in the middle, as of a median, may have meant the middle. */
static bool ask_if_middle(Visit *visit, const Dim *size, int64_t old)
{
    DimPool *pool = visit->search->pool;
    List index = read_list(visit, NULL, 1);
    const Dim *middle = dim_floor_divide(pool, size, dim_constant(pool, 2));
    return index.count == 1 && old / 2 >= (old % 2 ? 1 : LEAST_MIDDLE) && dim_is(index.entries[0], old / 2) &&
           (refuse_unrolled_loop(visit, size) ||
            choose_list_or_keep(visit, list_fix(visit, size, "index", index), index, &middle,
                                "the middle position, whatever the length"));
}

/* Indices that count through the whole axis go on doing so. */
static bool gather_all(Visit *visit, const Dim *size)
{
    for (int axis = 0; axis < operand_shape(&visit->site, 1).rank; axis++)
        if (count_operand(visit, (Wanted){1, axis, made_size(visit, size), visit->site.id}))
            return true;
    return false;
}

/* The largest step from the first index to its neighbour along any axis: 2 for windows [[0, 1, 2], [2, 3,
 * 4]]. */
static int64_t largest_step(Shape shape, const int64_t *numbers)
{
    int64_t largest = 0, distance = 1;
    for (int axis = shape.rank - 1; axis >= 0 && is_number(shape.sizes[axis]);
         distance *= number_of(shape.sizes[axis--])) {
        int64_t step;
        if (number_of(shape.sizes[axis]) > 1 &&
            !__builtin_sub_overflow(numbers[distance], numbers[0], &step) && step > largest)
            largest = step;
    }
    return largest;
}

/*
 * Indices depend on the size if they reach the end of the axis, or if one more of their steps would pass it.
 * Those that stay near the start are meant as they are. Two numbers make no pattern of steps.
 */
bool repair_constant_positions(Visit *visit, const Dim *size, const int64_t *numbers)
{
    Changes *changes = visit->search->changes;
    const Fact *indices = operand_fact(&visit->site, 1);
    const Dim *old = dim_old(changes, size);
    int64_t count = indices->data->count, greatest = 0;
    for (int64_t i = 0; i < count; i++)
        greatest = numbers[i] > greatest ? numbers[i] : greatest;
    int64_t step = count > 2 ? largest_step(indices->shape, numbers) : 0;
    bool is_gather = node_is(visit->site.node, "Gather");
    if (!dim_is_constant(old) || dim_new(changes, size) == old)
        return false;
    if (old->constant - greatest > (step ? step : 1)) {
        if (is_gather && ask_if_middle(visit, size, old->constant))
            return true;
        ask_if_far_position(visit, indices_fix(visit, size), greatest);
        return false;
    }
    /* Of a single position, index 0 is both the first and the last. */
    if (old->constant < 2 && count < 2)
        return is_gather && !numbers[0] && !dim_holds_batch(changes, size) && ask_if_last(visit, size);
    if (count > 2 && repair_index_table(visit, size, numbers))
        return true;
    if (!is_gather ||
        !(count == 1 ? ask_if_last(visit, size) : count == old->constant && gather_all(visit, size)))
        refuse_indices(visit, size);
    return true;
}

/* As many indices as the axis was long, computed from constants alone, were meant to cover it. */
static bool cover_again(Visit *visit, const Dim *size)
{
    Search *search = visit->search;
    TensorId tensor = site_operand(&visit->site, 1);
    Shape indices = operand_shape(&visit->site, 1);
    const Dim *old = dim_old(search->changes, size);
    if (tensor_notes(search, tensor).from_inputs || dim_is(old, 1) || !dim_is_resized(search->changes, size))
        return false;
    bool follows = false;
    for (int axis = 0; axis < indices.rank; axis++)
        follows |= dims_share_change(search->changes, indices.sizes[axis].dim, size);
    for (int axis = 0; axis < indices.rank; axis++) {
        if (indices.sizes[axis].dim != old)
            continue;
        /* Another axis counts windows already, so this one is the width of a window. */
        if (follows) {
            Fix fix = indices_fix(visit, size);
            fix.doubt = "it reads windows as wide as the axis was, and only a new export can widen them";
            ask_to_keep(visit, fix, "the windows have this width at every size");
        } else if (repair_size_source(visit, (Wanted){1, axis, made_size(visit, size), visit->site.id}) &&
                   tensor_notes(search, tensor).counts)
            infer_node(visit);
        else
            refuse_indices(visit, size);
        return true;
    }
    return false;
}

void repair_computed_positions(Visit *visit, Size size)
{
    Factors factors = factors_of(visit->search, size);
    for (int i = 0; factors.count > 1 && i < factors.count; i++)
        if (factors.items[i].dim && cover_again(visit, factors.items[i].dim))
            return;
    if (cover_again(visit, size.dim))
        return;
    /* PyTorch writes x[:, rows, columns] as rows*W + columns, so the tables are a step away from the Gather.
     */
    Search *search = visit->search;
    TensorNotes notes = tensor_notes(search, site_operand(&visit->site, 1));
    if (!notes.from_inputs && !notes.counts &&
        shape_fixed_count(operand_shape(&visit->site, 1)) > GREATEST_COMMON_NUMBER &&
        dim_is_resized(search->changes, size.dim)) {
        Fix fix = indices_fix(visit, size.dim);
        fix.doubt = "it is made from constants, which may have been worked out for that size";
        ask_to_keep(visit, fix, "the same positions at every size");
    }
}

/* The greatest number that is copied into the tensor from a constant which no repair has made; or 0. */
static int64_t greatest_copied(Search *search, TensorId tensor, int *budget)
{
    TensorNotes notes = tensor_notes(search, tensor);
    if (tensor == NO_ID || --*budget < 0)
        return 0;
    int64_t greatest = 0;
    const Data *data = view_constant(search->view, tensor);
    if (data) {
        bool is_read = !notes.counts && !notes.is_table && tensor < search->declared->tensors.count &&
                       element_is_integer(data->element) && data->count <= MOST_CONSTANT_ELEMENTS;
        const int64_t *numbers = is_read ? data_integers(search->scratch, search->view->model, data) : NULL;
        for (int64_t i = 0; numbers && i < data->count; i++)
            greatest = numbers[i] > greatest ? numbers[i] : greatest;
        return greatest;
    }
    NodeId producer = view_tensor(search->view, tensor)->producer;
    Site site = producer == NO_ID ? (Site){0} : visit_of(search, producer).site;
    /* A part of a longer count, as a Slice takes, need not hold its end. */
    for (int i = 0;
         site.node && (site.meaning->result == RESULT_COPIED || node_is(site.node, "Concat")) &&
         !node_is(site.node, "Slice") && !node_is(site.node, "Gather") && i < site.node->input_count;
         i++) {
        int64_t own = operand_role(site.meaning, i) == ROLE_DATA
                          ? greatest_copied(search, site_operand(&site, i), budget)
                          : 0;
        greatest = own > greatest ? own : greatest;
    }
    return greatest;
}

/* The indices into that axis of the data: one column of tuples that a Concat has joined, or else all of them.
 */
static TensorId indices_into(const Visit *visit, int axis)
{
    TensorId indices = site_operand(&visit->site, 1);
    NodeId producer = view_tensor(visit->search->view, indices)->producer;
    Shape shape = operand_shape(&visit->site, 1);
    Site join = visit_of(visit->search, producer).site;
    bool has_columns = (node_is(visit->site.node, "ScatterND") || node_is(visit->site.node, "GatherND")) &&
                       node_is(join.node, "Concat") && shape.rank > 0 &&
                       axis_position(site_int(&join, "axis", 0), shape.rank) == shape.rank - 1 &&
                       size_is(shape.sizes[shape.rank - 1], join.node->input_count) &&
                       !site_int(&visit->site, "batch_dims", 0);
    return has_columns ? site_operand(&join, axis) : indices;
}

void ask_about_copied_positions(const Visit *visit)
{
    Search *search = visit->search;
    Shape data = operand_shape(&visit->site, 0);
    TensorId indices =
        operand_role(visit->site.meaning, 1) == ROLE_INDICES ? site_operand(&visit->site, 1) : NO_ID;
    if (search->trials || indices == NO_ID || view_constant(search->view, indices) ||
        view_tensor(search->view, indices)->producer == NO_ID)
        return;
    for (int axis = 0; axis < data.rank; axis++) {
        const Dim *size = data.sizes[axis].dim;
        if (!dim_is_resized(search->changes, size) || dim_holds_batch(search->changes, size) ||
            axis_use(&visit->site, 0, axis) != AXIS_SELECTED)
            continue;
        int64_t position = greatest_copied(search, indices_into(visit, axis), &(int){MOST_TABLE_NODES});
        if (position < LEAST_TELLING_SIZE &&
            (position < 2 || old_value(search, size) != (double)position + 1))
            continue;
        Fix fix = indices_fix(visit, size);
        fix.doubt = arena_format(search->scratch,
                                 "it holds the position %jd, which may have been counted from the end",
                                 (intmax_t)position);
        ask_to_keep(visit, fix, "the same positions at every size");
        return;
    }
}
