/* Slice, Split and Expand with numbers that were worked out from an old size. */
#include <string.h>

#include "base/limits.h"
#include "edit/repair/probe.h"

enum { MOST_MATCHES = 3, NUM_OUTPUTS_OPSET = 18, MOST_PARTS = 64 };

typedef struct {
    Visit *visit;
    Shape from;
    List bounds[2]; /* Starts and ends. */
    int axes[LIMIT_RANK];
    Readings readings;
} Slicing;

/* As an offset from the axis's start. */
static const Dim *offset_of(DimPool *pool, const Dim *bound, const Dim *size)
{
    if (dim_is_constant(bound) && bound->constant >= INT32_MAX)
        return size;
    return bound->bounds[USUALLY].high < 0 ? dim_add(pool, size, bound) : bound;
}

/* For a range in the middle of the old size, the bound of one as long in the middle of the new; or NULL. */
static const Dim *centred_bound(const Slicing *slicing, int side, int index, int64_t old)
{
    DimPool *pool = slicing->visit->probe->pool;
    const Dim *start = slicing->bounds[0].entries[index], *end = slicing->bounds[1].entries[index];
    if (!dim_is_constant(start) || !dim_is_constant(end) || start->constant < 1 ||
        end->constant <= start->constant || end->constant >= old)
        return NULL;
    int64_t length = end->constant - start->constant;
    if ((old - length) / 2 != start->constant)
        return NULL;
    const Dim *margins =
        dim_subtract(pool, slicing->from.sizes[slicing->axes[index]].dim, dim_constant(pool, length));
    return dim_add(pool, dim_floor_divide(pool, margins, dim_constant(pool, 2)),
                   dim_constant(pool, side * length));
}

/* What a bound may have been worked out from: the axis's own size, or the match-th other of that value. */
static const Dim *guess_bound(const Slicing *slicing, int side, int index, int match, bool *certain)
{
    Probe *probe = slicing->visit->probe;
    const Dim *size = slicing->from.sizes[slicing->axes[index]].dim,
              *bound = slicing->bounds[side].entries[index];
    const Dim *old = dim_before(probe->changes, size), *found[MOST_MATCHES];
    if (!dim_varies(probe->changes, size) || !dim_is_constant(bound) || bound->constant <= 0)
        return NULL;
    if (side && bound == old) {
        /* [0:1] of an axis that was 1 may as well mean its first element. */
        *certain &= bound->constant > 1 || dim_holds_batch(probe->changes, size);
        return dim_constant(probe->pool, INT64_MAX);
    }
    if (!dim_is_constant(old) || bound->constant >= old->constant ||
        (bound->constant == 1 && !dim_holds_batch(probe->changes, size)))
        return NULL;
    int count = seen_sizes(probe, bound, size, -1, 0, found, MOST_MATCHES);
    const Dim *centred = count ? NULL : centred_bound(slicing, side, index, old->constant);
    if (centred)
        found[count++] = centred;
    *certain &= !count;
    return count ? found[match < count ? match : count - 1] : NULL;
}

/* Returns the size of an axis that the reading changes, or NULL. */
static const Dim *offer_slice(Slicing *slicing, int match)
{
    Visit *visit = slicing->visit;
    Probe *probe = visit->probe;
    const Dim *changed[2][LIMIT_RANK], *baked = NULL;
    Shape to = output_shape(visit, 0);
    bool certain = true, any[2] = {false, false};
    for (int i = 0; i < slicing->bounds[0].count; i++) {
        Size size = slicing->from.sizes[slicing->axes[i]];
        const Dim *offsets[2];
        for (int side = 0; side < 2; side++) {
            changed[side][i] = guess_bound(slicing, side, i, match, &certain);
            any[side] |= changed[side][i] != NULL;
            offsets[side] =
                offset_of(probe->pool, changed[side][i] ? changed[side][i] : slicing->bounds[side].entries[i],
                          size.dim);
        }
        if (!changed[0][i] && !changed[1][i])
            continue;
        baked = size.dim;
        const Dim *length = dim_subtract(probe->pool, offsets[1], offsets[0]);
        to = shape_with(visit, to, slicing->axes[i], length == size.dim ? size : made_size(visit, length));
    }
    Reading reading = {.outputs = COPY_ARRAY(probe->arena, Shape, &to, 1), .sure = certain};
    const char *texts[2];
    for (int side = 0; side < 2; side++) {
        if (any[side] && !encode_list(visit, slicing->bounds[side], changed[side], &reading))
            return baked;
        texts[side] = any[side]
                          ? reading.text
                          : list_text(visit, slicing->bounds[side].count, slicing->bounds[side].entries);
    }
    reading.text = arena_format(probe->arena, "%s to %s", texts[0], texts[1]);
    if (baked && (!slicing->readings.count ||
                  strcmp(slicing->readings.items[slicing->readings.count - 1].text, reading.text) != 0))
        PUSH(probe->arena, slicing->readings, reading);
    return baked;
}

static bool read_slice(Slicing *slicing)
{
    const Visit *visit = slicing->visit;
    List axes = visit_list(visit, "axes", 3), steps = visit_list(visit, NULL, 4);
    int count = slicing->bounds[0].count;
    bool has_axes = axes.attribute || has_rank(operand_shape(visit, 3)),
         has_steps = has_rank(operand_shape(visit, 4));
    if (count < 1 || count > slicing->from.rank || slicing->bounds[1].count != count ||
        (has_axes && axes.count != count) || (has_steps && steps.count != count) ||
        output_shape(visit, 0).rank != slicing->from.rank ||
        (!slicing->bounds[0].attribute && operand_fact(visit, 1)->element != ELEMENT_INT64))
        return false;
    for (int i = 0; i < count; i++) {
        slicing->axes[i] = !has_axes ? i
                           : dim_is_constant(axes.entries[i])
                               ? position_of(axes.entries[i]->constant, slicing->from.rank)
                               : -1;
        if (slicing->axes[i] < 0)
            return false;
    }
    return true;
}

/* With a step above 1, the lengths of what offer_slice took for contiguous ranges. */
static bool apply_steps(Slicing *slicing)
{
    Visit *visit = slicing->visit;
    DimPool *pool = visit->probe->pool;
    List steps = visit_list(visit, NULL, 4);
    for (int i = 0; i < steps.count; i++) {
        const Dim *step = steps.entries[i];
        if (!dim_is_constant(step) || step->constant < 1)
            return false;
        for (int k = 0; step->constant > 1 && k < slicing->readings.count; k++) {
            Shape *to = slicing->readings.items[k].outputs;
            const Dim *length = to->sizes[slicing->axes[i]].dim;
            if (length != output_shape(visit, 0).sizes[slicing->axes[i]].dim)
                length = dim_floor_divide(pool, dim_add(pool, length, dim_constant(pool, step->constant - 1)),
                                          step);
            *to = shape_with(visit, *to, slicing->axes[i], made_size(visit, length));
        }
    }
    return true;
}

bool follow_slice(Visit *visit)
{
    Probe *probe = visit->probe;
    Slicing slicing = {
        visit, operand_shape(visit, 0), {visit_list(visit, "starts", 1), visit_list(visit, "ends", 2)}};
    if (visit->node->output_count != 1 || !read_slice(&slicing))
        return false;
    const Dim *baked = NULL;
    for (int match = 0; match < MOST_MATCHES && (baked || !match); match++)
        baked = offer_slice(&slicing, match);
    if (!baked || !apply_steps(&slicing))
        return false;
    Shape as_is = output_shape(visit, 0);
    if (slicing.readings.count && !slicing.readings.items[0].sure)
        PUSH(probe->arena, slicing.readings,
             (Reading){"as it is", .outputs = COPY_ARRAY(probe->arena, Shape, &as_is, 1)});
    const char *before = arena_format(probe->arena, "%s to %s",
                                      list_text(visit, slicing.bounds[0].count, slicing.bounds[0].entries),
                                      list_text(visit, slicing.bounds[1].count, slicing.bounds[1].entries));
    choose_reading(visit, fix_for(visit, baked, "range", before), slicing.readings);
    return true;
}

static Reading split_reading(Visit *visit, int axis, const Dim *const *parts, bool sure)
{
    Reading reading = {.outputs = NEW_ARRAY(visit->probe->arena, Shape, visit->node->output_count),
                       .sure = sure};
    for (int i = 0; i < visit->node->output_count; i++)
        reading.outputs[i] = shape_with(visit, operand_shape(visit, 0), axis, made_size(visit, parts[i]));
    return reading;
}

static void offer_equal_parts(Visit *visit, int axis, List split, Readings *readings)
{
    Probe *probe = visit->probe;
    const Dim *count = dim_constant(probe->pool, split.count), *parts[MOST_PARTS];
    for (int i = 0; i < split.count; i++) {
        if (split.entries[i] != split.entries[0])
            return;
        parts[i] = dim_floor_divide(probe->pool, operand_shape(visit, 0).sizes[axis].dim, count);
    }
    /* Parts of size 1 are an unrolled loop, which has no more turns for a longer axis. */
    if (dim_is(split.entries[0], 1) &&
        !dim_holds_batch(probe->changes, operand_shape(visit, 0).sizes[axis].dim))
        return;
    Reading reading = split_reading(visit, axis, parts, true);
    reading.text = arena_format(probe->arena, "%d equal parts", split.count);
    PUSH(probe->arena, reading.steps,
         split.attribute ? (Step){STEP_DROP_ATTRIBUTE, .name = "split"} : (Step){STEP_DROP_OPERANDS, 1});
    if (node_opset(probe->view, visit->id) >= NUM_OUTPUTS_OPSET)
        PUSH(probe->arena, reading.steps, integer_step(probe, "num_outputs", split.count));
    PUSH(probe->arena, *readings, reading);
}

/* Each part is a size seen before; or with a `taker`, that part takes what the others leave. */
static void offer_parts(Visit *visit, int axis, List split, int taker, Readings *readings)
{
    Probe *probe = visit->probe;
    const Dim *whole = operand_shape(visit, 0).sizes[axis].dim, *rest = whole, *parts[MOST_PARTS];
    for (int i = 0; i < split.count; i++) {
        parts[i] = split.entries[i];
        if (taker < 0)
            seen_sizes(probe, split.entries[i], whole, -1, 0, &parts[i], 1);
        rest = i == taker ? rest : dim_subtract(probe->pool, rest, parts[i]);
    }
    if (taker >= 0)
        parts[taker] = rest;
    else if (!dim_is(rest, 0))
        return;
    Reading reading = split_reading(visit, axis, parts, taker < 0);
    if (encode_list(visit, split, parts, &reading))
        PUSH(probe->arena, *readings, reading);
}

bool follow_split(Visit *visit)
{
    Probe *probe = visit->probe;
    Shape from = operand_shape(visit, 0);
    List split = visit_list(visit, "split", 1);
    int axis = position_of(visit_int(visit, "axis", 0), from.rank);
    if (axis < 0 || split.count != visit->node->output_count || split.count < 1 || split.count > MOST_PARTS ||
        !dim_varies(probe->changes, from.sizes[axis].dim))
        return false;
    const Dim *sum = dim_constant(probe->pool, 0);
    for (int i = 0; i < split.count; i++)
        sum = dim_add(probe->pool, sum, split.entries[i]);
    if (sum != dim_before(probe->changes, from.sizes[axis].dim))
        return false;
    Readings readings = {0};
    offer_parts(visit, axis, split, -1, &readings);
    offer_equal_parts(visit, axis, split, &readings);
    for (int taker = 0; taker < split.count && !(readings.count && readings.items[0].sure); taker++)
        if (!dim_is(split.entries[taker], 1))
            offer_parts(visit, axis, split, taker, &readings);
    Fix fix =
        fix_for(visit, from.sizes[axis].dim, "list of parts", list_text(visit, split.count, split.entries));
    if (!readings.count && dim_is(split.entries[0], 1))
        add_obstacle(probe, fix,
                     "it has one output for each element, so only a new export can change the size");
    else
        choose_reading(visit, fix, readings);
    return true;
}

/* An entry that only repeats the operand's own old size becomes 1, which keeps whatever size comes. */
bool follow_expand(Visit *visit)
{
    Probe *probe = visit->probe;
    Shape from = operand_shape(visit, 0), to = output_shape(visit, 0);
    List shape = visit_list(visit, NULL, 1);
    if (shape.count < 1 || shape.count > LIMIT_RANK || !has_rank(to) || !has_rank(from) ||
        visit->node->output_count != 1)
        return false;
    const Dim *changed[LIMIT_RANK] = {0}, *baked = NULL;
    for (int back = 1; back <= shape.count && back <= from.rank; back++) {
        Size size = from.sizes[from.rank - back];
        const Dim *entry = shape.entries[shape.count - back];
        if (size.dim == entry || dim_is(entry, 1) || dim_before(probe->changes, size.dim) != entry)
            continue;
        baked = size.dim;
        changed[shape.count - back] = dim_constant(probe->pool, 1);
        to = shape_with(visit, to, to.rank - back, size);
    }
    if (!baked)
        return false;
    Reading reading = {.outputs = COPY_ARRAY(probe->arena, Shape, &to, 1), .sure = true};
    Readings readings = {0};
    if (encode_list(visit, shape, changed, &reading))
        PUSH(probe->arena, readings, reading);
    choose_reading(visit, fix_for(visit, baked, "shape", list_text(visit, shape.count, shape.entries)),
                   readings);
    return true;
}

/* GroupQueryAttention is told the total length as a number, which no shape is held against. */
void follow_total_length(Visit *visit)
{
    enum { TOTAL_LENGTH = 6 };
    if (strcmp(visit->node->op_type, "GroupQueryAttention") != 0)
        return;
    List total = visit_list(visit, NULL, TOTAL_LENGTH);
    const Changes *changes = visit->probe->changes;
    for (int i = 0; total.count == 1 && i < changes->list.count; i++) {
        const Change *change = &changes->list.items[i];
        if (change->symbol && !change->batch && dim_is(total.entries[0], change->old)) {
            add_obstacle(visit->probe,
                         fix_for(visit, change->symbol, "total length", list_text(visit, 1, total.entries)),
                         "it was worked out for that size, and only a new export can redo it");
            return;
        }
    }
}
