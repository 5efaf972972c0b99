#include "repair/leftover.h"

#include "base/limits.h"
#include "repair/node_edit.h"

static bool is_uneven(Search *search, Parts parts)
{
    return dim_is_resized(search->changes, parts.size) &&
           !(parts.length && dim_exact_quotient(search->pool, dim_new(search->changes, parts.size),
                                                dim_constant(search->pool, parts.length)));
}

/* NULL if there is none. */
static const Parts *first_uneven(Search *search, Grouping grouping)
{
    for (int i = 0; i < grouping.parts.count; i++)
        if (is_uneven(search, grouping.parts.items[i]))
            return &grouping.parts.items[i];
    return NULL;
}

bool has_leftover(const Visit *visit, int rank, Grouping grouping)
{
    Search *search = visit->search;
    if (!first_uneven(search, grouping))
        return false;
    Shape from = operand_shape(&visit->site, 0);
    const Dim *given = dim_constant(search->pool, 1), *taken = given;
    for (int i = 0; i < from.rank; i++)
        given = dim_multiply(search->pool, given, dim_new(search->changes, from.sizes[i].dim));
    for (int i = 0; i < rank; i++)
        taken = dim_multiply(search->pool, taken, dim_new(search->changes, grouping.dims[i]));
    return given != taken;
}

bool may_have_leftover(const Visit *visit, int rank, Groupings groupings)
{
    bool any = false;
    for (int i = 0; i < groupings.count; i++) {
        Grouping grouping = groupings.items[i];
        if (!has_leftover(visit, rank, grouping))
            continue;
        any = true;
        for (int k = 0; k < grouping.parts.count; k++)
            change_in(visit->search->changes, grouping.parts.items[k].size)->divided = true;
    }
    return any;
}

/* For each axis of the operand, its length in whole parts; NULL where it stays. False if an axis has none. */
static bool find_whole_lengths(Search *search, Grouping grouping, Leftover leftover, const Dim **lengths)
{
    DimPool *pool = search->pool;
    for (int i = 0; i < grouping.parts.count; i++) {
        Parts parts = grouping.parts.items[i];
        /* No network keeps the number of its windows down the image, and their size across it. */
        if (parts.outer != grouping.parts.items[0].outer)
            return false;
        if (!is_uneven(search, parts))
            continue;
        if (parts.axis < 0 || !parts.length)
            return false;
        const Dim *length = dim_constant(pool, parts.length);
        const Dim *size =
            dim_add(pool, parts.size, dim_constant(pool, leftover == LEFTOVER_PADDED ? parts.length - 1 : 0));
        lengths[parts.axis] = dim_multiply(pool, dim_floor_divide(pool, size, length), length);
        if (dim_is(dim_new(search->changes, lengths[parts.axis]), 0))
            return false;
    }
    return true;
}

static TensorId build_cut(const Visit *visit, int rank, const Dim *const *lengths)
{
    SizeBuilder sizes = helpers_of(visit);
    Builder builder = sizes.builder;
    const Dim *ends[LIMIT_RANK];
    int64_t starts[LIMIT_RANK] = {0}, axes[LIMIT_RANK];
    int count = 0;
    for (int axis = 0; axis < rank; axis++) {
        if (!lengths[axis])
            continue;
        ends[count] = lengths[axis];
        axes[count++] = axis;
    }
    const char *name = helper_name(visit, 0, "whole_parts");
    TensorId operands[] = {site_operand(&visit->site, 0), NO_ID, NO_ID, NO_ID};
    operands[2] = builder_opset(builder) < OPSET_SLICE_OPERANDS
                      ? NO_ID
                      : build_sizes(&sizes, builder_name(builder, name, "ends"), count, ends, NO_ID);
    if (operands[2] == NO_ID)
        return NO_ID;
    operands[1] = build_integers(builder, builder_name(builder, name, "starts"), count, starts);
    operands[3] = build_integers(builder, builder_name(builder, name, "axes"), count, axes);
    return build_node(builder, "Slice", name, (Ids){COUNT_OF(operands), operands}, NULL);
}

/* Only of floats: among indices, a zero would be a token like any other. */
static TensorId build_padding(const Visit *visit, Shape from, const Dim *const *lengths)
{
    DimPool *pool = visit->search->pool;
    SizeBuilder sizes = helpers_of(visit);
    if (!element_is_float(operand_fact(&visit->site, 0)->element))
        return NO_ID;
    const Dim *pads[2 * LIMIT_RANK];
    for (int axis = 0; axis < from.rank; axis++) {
        pads[axis] = dim_constant(pool, 0);
        pads[from.rank + axis] =
            lengths[axis] ? dim_subtract(pool, lengths[axis], from.sizes[axis].dim) : pads[axis];
    }
    return build_pad(&sizes, helper_name(visit, 0, "whole_parts"), site_operand(&visit->site, 0), from.rank,
                     pads);
}

const char *make_whole_parts(Visit *visit, Grouping grouping, Leftover leftover)
{
    Shape from = operand_shape(&visit->site, 0);
    const Dim *lengths[LIMIT_RANK] = {0};
    if (!find_whole_lengths(visit->search, grouping, leftover, lengths))
        return NULL;
    bool pads = leftover == LEFTOVER_PADDED;
    TensorId whole = pads ? build_padding(visit, from, lengths) : build_cut(visit, from.rank, lengths);
    if (whole == NO_ID)
        return NULL;
    set_operand(visit, 0, whole);
    infer_node(visit);
    return pads ? "Pad" : "Slice";
}

const char *leftover_problem(const Visit *visit, Grouping grouping)
{
    Search *search = visit->search;
    const Change *change = change_in(search->changes, first_uneven(search, grouping)->size);
    return arena_format(search->scratch,
                        "it cuts an axis into parts, which came out even while %s[%d] was %jd",
                        view_tensor(search->view, change->input)->name, change->axis, (intmax_t)change->old);
}

/* "runs only where H is a multiple of 2 and W of 4". NULL if the sizes are numbers, at which it cannot run.
 */
static const char *condition_text(Search *search, Grouping grouping)
{
    Text text = {.arena = search->scratch};
    for (int i = 0; i < grouping.parts.count; i++) {
        Parts parts = grouping.parts.items[i];
        const Dim *size = dim_new(search->changes, parts.size);
        if (!is_uneven(search, parts))
            continue;
        if (dim_is_constant(size))
            return NULL;
        if (!parts.length)
            return "runs only where the parts come out even";
        bool first = !text.count;
        text_append(&text, first ? "runs only where " : " and ");
        dim_print(&text, size);
        text_format(&text, "%s of %jd", first ? " is a multiple" : "", (intmax_t)parts.length);
    }
    return text_string(&text);
}

void describe_leftover(const Visit *visit, Grouping grouping, Leftover leftover, Candidate *candidate)
{
    Search *search = visit->search;
    const char *effect = leftover == LEFTOVER_DROPPED  ? "what is left over at the end is dropped"
                         : leftover == LEFTOVER_PADDED ? "zeros fill up the last part"
                                                       : condition_text(search, grouping);
    if (!effect)
        return;
    candidate->words =
        candidate->words ? arena_format(search->scratch, "%s; %s", candidate->words, effect) : effect;
    candidate->unproven = true;
}
