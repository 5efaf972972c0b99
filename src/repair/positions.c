#include "repair/positions.h"

#include "repair/choose.h"
#include "repair/index_tables.h"
#include "repair/size_source.h"

/* The indices 0, 1 and 2 are too common to mean the middle. */
enum { LEAST_MIDDLE = 3 };

Fix indices_fix(const Visit *visit, const Dim *size)
{
    return fix_for(visit, size, "index tensor", operand_name(visit, 1));
}

static void refuse_indices(Visit *visit, const Dim *size)
{
    refuse(visit->search, indices_fix(visit, size),
           "the indices were worked out for that size, and only a new export can redo them");
}

/* An index that was the last may have meant the last. */
static bool ask_if_last(Visit *visit, const Dim *size)
{
    DimPool *pool = visit->search->pool;
    List index = read_list(visit, NULL, 1);
    const Dim *last = visit->site.opset >= OPSET_NEGATIVE_INDICES
                          ? dim_constant(pool, -1)
                          : dim_add(pool, size, dim_constant(pool, -1));
    return index.count == 1 && choose_list_or_keep(visit, list_fix(visit, size, "index", index), index, &last,
                                                   "the last position, whatever the length");
}

/* An index in the middle, as of a median, may have meant the middle. */
static bool ask_if_middle(Visit *visit, const Dim *size, int64_t old)
{
    DimPool *pool = visit->search->pool;
    List index = read_list(visit, NULL, 1);
    const Dim *middle = dim_floor_divide(pool, size, dim_constant(pool, 2));
    return index.count == 1 && old / 2 >= LEAST_MIDDLE && dim_is(index.entries[0], old / 2) &&
           choose_list_or_keep(visit, list_fix(visit, size, "index", index), index, &middle,
                               "the middle position, whatever the length");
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
 * Those that stop short for no such reason are meant as they are. Two numbers make no pattern of steps.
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
    if (old->constant - greatest > (step ? step : 1))
        return is_gather && ask_if_middle(visit, size, old->constant);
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
    if (tensor_notes(search, tensor).from_inputs || dim_is(old, 1) || dim_new(search->changes, size) == old)
        return false;
    for (int axis = 0; axis < indices.rank; axis++) {
        if (indices.sizes[axis].dim != old)
            continue;
        if (repair_size_source(visit, (Wanted){1, axis, made_size(visit, size), visit->site.id}) &&
            tensor_notes(search, tensor).counts)
            infer_node(visit);
        else
            refuse_indices(visit, size);
        return true;
    }
    return false;
}

bool repair_computed_positions(Visit *visit, Size size)
{
    Factors factors = factors_of(visit->search, size);
    for (int i = 0; factors.count > 1 && i < factors.count; i++)
        if (factors.items[i].dim && cover_again(visit, factors.items[i].dim))
            return true;
    return cover_again(visit, size.dim);
}
