/* Nodes that regroup elements without moving them: Reshape, Flatten, Squeeze, Unsqueeze, and x[0] of a batch
 * of 1. */
#include <string.h>

#include "repair/choose.h"
#include "repair/leftover.h"
#include "repair/repairs.h"
#include "repair/reshape_factors.h"
#include "repair/reshape_target.h"

/* The node's result as it states it, and the shapes that it may have been meant to give. */
typedef struct {
    int rank;
    const Dim **stated; /* NULL for the entry that takes the rest. */
    /* Makes the node give `to`, and returns what it has become; AS_IT_IS if it does already; or NULL. */
    const char *(*rewrite)(Visit *visit, const Dim *const *stated, int rank, const Dim *const *to);
    Groupings groupings;
} Regrouping;

/* A varying size of the first operand, the batch if there is one; or NULL. */
static const Dim *varying_size(const Visit *visit)
{
    Changes *changes = visit->search->changes;
    Shape shape = operand_shape(&visit->site, 0);
    const Dim *found = NULL;
    for (int i = 0; visit->site.node->output_count == 1 && i < shape.rank; i++)
        if (dim_varies(changes, shape.sizes[i].dim) &&
            (!found || dim_holds_batch(changes, shape.sizes[i].dim)))
            found = shape.sizes[i].dim;
    return found;
}

/* A -1 that has no varying factor depends on the sizes only in how it is written. */
static bool follows_size(const Visit *visit, const Regrouping *regrouping, Grouping grouping, int axis)
{
    return dim_varies(visit->search->changes, grouping.dims[axis]) &&
           (regrouping->stated[axis] || grouping.factors[axis].count);
}

/* "axes 2 and 4 follow the size" */
static const char *growing_axes(const Visit *visit, const Regrouping *regrouping, Grouping grouping)
{
    if (grouping.sure || regrouping->groupings.count < 2)
        return NULL;
    Text text = {.arena = visit->search->scratch};
    int count = 0, left = 0;
    for (int i = 0; i < regrouping->rank; i++)
        left += follows_size(visit, regrouping, grouping, i);
    text_append(&text, left == 1 ? "axis " : "axes ");
    for (int i = 0; i < regrouping->rank; i++)
        if (follows_size(visit, regrouping, grouping, i))
            text_format(&text, "%s%d", ++count == 1 ? "" : count == left ? " and " : ", ", i);
    text_append(&text, left == 1 ? " follows the size" : " follow the size");
    return left ? text_string(&text) : NULL;
}

static bool apply_grouping(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Regrouping *regrouping = context;
    Grouping grouping = regrouping->groupings.items[index];
    *candidate = (Candidate){regrouping->rewrite(visit, regrouping->stated, regrouping->rank, grouping.dims),
                             grouping.sure, grouping.factors};
    candidate->words = visit->search->trials ? NULL : growing_axes(visit, regrouping, grouping);
    return candidate->text;
}

static bool regroup(Visit *visit, Fix fix, Regrouping regrouping)
{
    regrouping.groupings =
        group_factors(visit->search, operand_shape(&visit->site, 0), regrouping.rank, regrouping.stated);
    return choose_repair(visit, fix, (Candidates){regrouping.groupings.count, apply_grouping, &regrouping});
}

static const char *rewrite_reshape(Visit *visit, const Dim *const *stated, int rank, const Dim *const *to)
{
    for (int i = 0; i < rank; i++)
        if (stated[i] && stated[i] != to[i])
            return rewrite_target(visit, read_list(visit, "shape", 1), to);
    return AS_IT_IS;
}

static bool gives(const Visit *visit, int rank, const Dim *const *to)
{
    Shape result = result_shape(&visit->site, 0);
    for (int i = 0; result.rank == rank && i < rank; i++)
        if (result.sizes[i].dim != to[i])
            return false;
    return result.rank == rank;
}

static const char *keep_or_reshape(Visit *visit, const Dim *const *stated, int rank, const Dim *const *to)
{
    (void)stated;
    return gives(visit, rank, to) ? AS_IT_IS : become_reshape(visit, rank, to);
}

static const char *rewrite_flatten(Visit *visit, const Dim *const *stated, int rank, const Dim *const *to)
{
    DimPool *pool = visit->search->pool;
    Shape from = operand_shape(&visit->site, 0);
    const Dim *outer = dim_constant(pool, 1);
    for (int axis = 0; axis <= from.rank && !gives(visit, rank, to); axis++) {
        if (outer == to[0]) {
            set_integer(visit, "axis", axis);
            return arena_format(visit->search->scratch, "%d", axis);
        }
        outer = axis < from.rank ? dim_multiply(pool, outer, from.sizes[axis].dim) : outer;
    }
    return keep_or_reshape(visit, stated, rank, to);
}

/* Whether the node treats the last axes of that operand the same if it gets one more axis in front. */
static bool takes_another_axis(const Site *site, const View *view, TensorId tensor)
{
    /* Any rank will do that is above the axes which attributes name. */
    enum { RANK = 8 };
    for (int i = 0; i < site->node->input_count; i++) {
        bool apart = true;
        for (int axis = 0; axis < RANK; axis++) {
            AxisUse use = axis_use_at_rank(site, i, axis, RANK);
            if (site->node->inputs[i] == tensor && use != axis_use_at_rank(site, i, axis + 1, RANK + 1))
                return false;
            apart &= keeps_apart(use) || operand_role(site->meaning, i) == ROLE_SETTING;
        }
        /* In a product, the new axis would change which axes meet, unless the other side is a weight. */
        if (i > 0 && !apart &&
            (site->node->inputs[i] == NO_ID || !view_constant(view, site->node->inputs[i])))
            return false;
    }
    return site->meaning->any_rank;
}

/* Whether one more leading axis would go through all that follows the tensor unnoticed. */
static bool may_gain_axis(Search *search, TensorId tensor, int *budget)
{
    Ids consumers = view_consumers(search->declared, tensor);
    for (int i = 0; i < consumers.count; i++) {
        Site site = visit_of(search, consumers.items[i]).site;
        if (--*budget < 0 || !takes_another_axis(&site, search->view, tensor) ||
            !may_gain_axis(search, site_result(&site, 0), budget))
            return false;
    }
    return true;
}

static bool result_may_gain_axis(const Visit *visit)
{
    return may_gain_axis(visit->search, site_result(&visit->site, 0), &(int){MOST_NODES_OF_ANY_RANK});
}

static bool apply_list_of_scalars(Visit *visit, const void *size, int index, Candidate *candidate)
{
    const Dim *length = size;
    candidate->text = index ? AS_IT_IS : become_reshape(visit, 1, &length);
    candidate->words = index ? "a scalar for one sample, and a list for more" : "a list, also for one sample";
    return candidate->text;
}

/*
 * A scalar for each sample makes a list. A Squeeze of all ones gives that by itself, except for one sample,
 * so with `may_stay` the user is asked.
 */
static bool repair_scalar(Visit *visit, Fix fix, const Dim *size, bool may_stay)
{
    Shape from = operand_shape(&visit->site, 0);
    bool is_list = result_may_gain_axis(visit);
    for (int i = 0; i < from.rank; i++)
        is_list &= from.sizes[i].dim == size || size_is(from.sizes[i], 1);
    if (!is_list || !choose_repair(visit, fix, (Candidates){1 + may_stay, apply_list_of_scalars, size}))
        refuse(visit->search, fix, "it makes a scalar, which has no axis for the size");
    return true;
}

static Regrouping read_reshape(const Visit *visit, List target)
{
    Shape from = operand_shape(&visit->site, 0);
    const Dim **stated = NEW_ARRAY(visit->search->scratch, const Dim *, target.count);
    for (int i = 0; i < target.count; i++) {
        bool copies =
            dim_is(target.entries[i], 0) && i < from.rank && !site_int(&visit->site, "allowzero", 0);
        stated[i] = copies ? from.sizes[i].dim : dim_is(target.entries[i], -1) ? NULL : target.entries[i];
    }
    return (Regrouping){target.count, stated, rewrite_reshape,
                        group_factors(visit->search, from, target.count, stated)};
}

/* The same grouping of an operand that has first been cut or padded to whole parts. */
static bool apply_to_whole_parts(Visit *visit, Grouping grouping, int index, Leftover leftover,
                                 Candidate *candidate)
{
    const char *helper = make_whole_parts(visit, grouping, leftover);
    if (!helper)
        return false;
    Regrouping whole = read_reshape(visit, read_list(visit, "shape", 1));
    if (index >= whole.groupings.count || has_leftover(visit, whole.rank, whole.groupings.items[index]) ||
        !apply_grouping(visit, &whole, index, candidate))
        return false;
    candidate->text = strcmp(candidate->text, AS_IT_IS) == 0
                          ? arena_format(visit->search->scratch, "a %s before it", helper)
                          : arena_format(visit->search->scratch, "%s after a %s", candidate->text, helper);
    return true;
}

/* For a Reshape of which some grouping leaves elements over. */
static bool apply_uneven_grouping(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Regrouping *regrouping = context;
    Leftover leftover = index / regrouping->groupings.count;
    index %= regrouping->groupings.count;
    Grouping grouping = regrouping->groupings.items[index];
    if (!has_leftover(visit, regrouping->rank, grouping))
        return leftover == LEFTOVER_FAILS && apply_grouping(visit, context, index, candidate);
    if (!(leftover == LEFTOVER_FAILS ? apply_grouping(visit, context, index, candidate)
                                     : apply_to_whole_parts(visit, grouping, index, leftover, candidate)))
        return false;
    describe_leftover(visit, grouping, leftover, candidate);
    return true;
}

bool repair_reshape(Visit *visit)
{
    const Dim *size = varying_size(visit);
    List target = read_list(visit, "shape", 1);
    bool is_unknown = target.count != 0;
    for (int i = 0; i < target.count; i++)
        is_unknown &= target.entries[i]->hidden && !dim_varies(visit->search->changes, target.entries[i]);
    if (!size || is_unknown)
        return false;
    Fix fix = list_fix(visit, size, "target", target);
    if (!target.count)
        return repair_scalar(visit, fix, size, false);
    Regrouping regrouping = read_reshape(visit, target);
    Candidates candidates = {regrouping.groupings.count, apply_grouping, &regrouping};
    /* An answer counts the readings of the node as the file has it, so one that is patched gets no others. */
    if (!visit->search->trials && is_as_declared(visit) &&
        may_have_leftover(visit, target.count, regrouping.groupings)) {
        candidates.apply = apply_uneven_grouping;
        candidates.variants = LEFTOVER_PADDED;
        fix.problem = candidates.count == 1 ? leftover_problem(visit, regrouping.groupings.items[0]) : NULL;
    }
    return choose_repair(visit, fix, candidates);
}

/* The result as it is, but without a batch of 1 wherever that shares an axis, so that its place is chosen
 * anew. */
static bool regroup_result(Visit *visit, Fix fix, Regrouping regrouping)
{
    Search *search = visit->search;
    Shape result = result_shape(&visit->site, 0);
    if (result.rank < 1)
        return false;
    regrouping.rank = result.rank;
    regrouping.stated = NEW_ARRAY(search->scratch, const Dim *, result.rank);
    for (int i = 0; i < result.rank; i++) {
        const Dim *dim = result.sizes[i].dim;
        const Change *change = change_in(search->changes, dim);
        bool shared = change && change->batch && change->old == 1 && dim != change->symbol;
        const Dim *rest = shared ? dim_exact_quotient(search->pool, dim, change->symbol) : NULL;
        regrouping.stated[i] = rest ? rest : dim;
    }
    return regroup(visit, fix, regrouping);
}

bool repair_flatten(Visit *visit)
{
    const Dim *size = varying_size(visit);
    const char *axis =
        size ? arena_format(visit->search->scratch, "%jd", (intmax_t)site_int(&visit->site, "axis", 1))
             : NULL;
    return size && regroup_result(visit, fix_for(visit, size, "axis", axis),
                                  (Regrouping){.rewrite = rewrite_flatten});
}

bool repair_unsqueeze(Visit *visit)
{
    const Dim *size = varying_size(visit);
    return size && regroup_result(visit, list_fix(visit, size, "list of axes", read_list(visit, "axes", 1)),
                                  (Regrouping){.rewrite = keep_or_reshape});
}

/* For a node that drops those of the `axes` that were 1, or without a list all such axes. */
static bool repair_dropped_axes(Visit *visit, Fix fix, const Dim *size, List axes)
{
    Changes *changes = visit->search->changes;
    Shape from = operand_shape(&visit->site, 0);
    Regrouping regrouping = {0, NEW_ARRAY(visit->search->scratch, const Dim *, from.rank), keep_or_reshape};
    bool drops_varying = false;
    for (int i = 0; i < from.rank; i++) {
        bool dropped = axes.count < 0;
        for (int k = 0; k < axes.count; k++)
            dropped |=
                dim_is_constant(axes.entries[k]) && axis_position(axes.entries[k]->constant, from.rank) == i;
        dropped &= dim_is(dim_old(changes, from.sizes[i].dim), 1);
        drops_varying |= dropped && dim_varies(changes, from.sizes[i].dim);
        if (!dropped)
            regrouping.stated[regrouping.rank++] = from.sizes[i].dim;
    }
    if (!drops_varying)
        return false;
    return regrouping.rank ? regroup(visit, fix, regrouping)
                           : repair_scalar(visit, fix, size, axes.count < 0);
}

bool repair_squeeze(Visit *visit)
{
    const Dim *size = varying_size(visit);
    List axes = read_list(visit, "axes", 1);
    if (!size)
        return false;
    if (axes.count >= 0)
        return repair_dropped_axes(visit, list_fix(visit, size, "list of axes", axes), size, axes);
    if (visit->site.node->input_count > 1)
        return true;
    /* Given a number other than 1, a Squeeze of all ones leaves the axis alone. Given a name, its rank would
     * vary. */
    if (dim_is_constant(dim_new(visit->search->changes, size)) && result_may_gain_axis(visit))
        return true;
    return repair_dropped_axes(visit, fix_for(visit, size, "list of axes", "(all of size 1)"), size, axes);
}

/* A Gather with a scalar index into a batch that was 1 is a Squeeze. */
bool repair_first_sample(Visit *visit)
{
    const Dim *size = varying_size(visit);
    Shape from = operand_shape(&visit->site, 0);
    int axis = axis_position(site_int(&visit->site, "axis", 0), from.rank);
    if (!size || axis < 0 || operand_shape(&visit->site, 1).rank != 0 ||
        !dim_holds_batch(visit->search->changes, from.sizes[axis].dim))
        return false;
    List index = read_list(visit, NULL, 1);
    const Dim *number = dim_constant(visit->search->pool, axis);
    List axes = {.count = 1, .entries = &number};
    return index.count == 1 && dim_is_constant(index.entries[0]) &&
           repair_dropped_axes(visit, list_fix(visit, size, "axis", axes), size, axes);
}
