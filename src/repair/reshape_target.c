#include "repair/reshape_target.h"

typedef struct {
    const Visit *visit;
    SizeBuilder sizes;
    Shape from;
    int rank;
    const Dim *const *to;
    const List *old; /* Or NULL. */
    bool may_copy;   /* A 0 can be made to mean "as in the operand". */
} Goal;

typedef struct {
    const Dim **entries; /* NULL where the old entry stays. */
    bool allowzero;
} Target;

static const Dim *code(const Goal *goal, int64_t value)
{
    return dim_constant(goal->visit->search->pool, value);
}

static bool is_open(const Goal *goal, int axis)
{
    return !is_written_as_number(&goal->sizes, goal->to[axis]);
}

static bool keeps_axis(const Goal *goal, int axis)
{
    return axis < goal->from.rank && goal->from.sizes[axis].dim == goal->to[axis];
}

/* Whether the old entry still gives the wanted size, so that what computes it can stay. */
static bool still_right(const Goal *goal, int axis)
{
    return goal->old && (goal->old->entries[axis] == goal->to[axis] ||
                         (dim_is(goal->old->entries[axis], 0) && keeps_axis(goal, axis)));
}

static const Dim **shortest_entries(const Goal *goal)
{
    const Dim **entries = NEW_ARRAY(goal->visit->search->scratch, const Dim *, goal->rank);
    int open = 0, rest = -1;
    for (int i = 0; i < goal->rank; i++) {
        entries[i] = still_right(goal, i) ? NULL : goal->to[i];
        open += entries[i] && is_open(goal, i);
        if (goal->old && dim_is(goal->old->entries[i], -1))
            rest = i;
    }
    /* An old -1 stays where it is, unless another entry needs it more. */
    for (int i = 0; i < goal->rank; i++) {
        if (i == rest || !entries[i] || !is_open(goal, i))
            continue;
        if (goal->may_copy && keeps_axis(goal, i) && (open > 1 || rest >= 0))
            entries[i] = code(goal, 0);
        else if (rest < 0 || !is_open(goal, rest))
            rest = i;
    }
    if (rest >= 0)
        entries[rest] = code(goal, -1);
    return entries;
}

static bool is_divided(const Dim *dim)
{
    for (int i = 0; i < dim->count; i++)
        if (is_divided(dim_part(dim, i)))
            return true;
    return dim->kind == DIM_FLOOR;
}

/* A cache is empty at the first step. A batch never is, nor an axis that is filtered or cut into patches. */
static bool may_be_empty(const Goal *goal, int axis)
{
    const Dim *dim = goal->to[axis];
    const Change *change = dim ? change_in(goal->visit->search->changes, dim) : NULL;
    return change && !change->batch && !change->windowed && !is_divided(dim) && is_open(goal, axis) &&
           dim->bounds[ALWAYS].low <= 0;
}

/* Beside an empty axis -1 cannot be worked out, and without allowzero a computed 0 means "as in the operand".
 */
static bool holds_when_empty(const Goal *goal, Target target)
{
    int rest = -1;
    for (int i = 0; i < goal->rank; i++)
        rest = target.entries[i] && dim_is(target.entries[i], -1) ? i : rest;
    for (int i = 0; i < goal->rank; i++)
        if (i != rest && may_be_empty(goal, i) && (rest >= 0 || !(target.allowzero || keeps_axis(goal, i))))
            return false;
    return true;
}

/* -1 at `rest` if that is an axis, and elsewhere the size itself or a 0 that copies it. */
static Target spelt_out(const Goal *goal, int rest, bool allowzero)
{
    Target target = {NEW_ARRAY(goal->visit->search->scratch, const Dim *, goal->rank), allowzero};
    for (int i = 0; i < goal->rank; i++) {
        if (i == rest)
            target.entries[i] = code(goal, -1);
        else if (goal->old && goal->old->entries[i] == goal->to[i])
            target.entries[i] = NULL;
        else
            target.entries[i] = !allowzero && goal->may_copy && keeps_axis(goal, i) && is_open(goal, i)
                                    ? code(goal, 0)
                                    : goal->to[i];
    }
    return target;
}

static bool can_build_target(const Goal *goal, Target target)
{
    for (int i = 0; i < goal->rank; i++)
        if (target.entries[i] && !can_build_size(&goal->sizes, target.entries[i]))
            return false;
    return !target.allowzero || builder_opset(goal->sizes.builder) >= OPSET_ALLOWZERO;
}

/* The shortest target that also holds when an axis is empty; or the shortest of all, if the opset has none.
 */
static Target target_for(const Goal *goal, bool allowzero)
{
    Target shortest = {shortest_entries(goal), allowzero};
    int empty = -1;
    for (int i = 0; i < goal->rank; i++) {
        shortest.allowzero &= !shortest.entries[i] || !dim_is(shortest.entries[i], 0);
        empty = may_be_empty(goal, i) ? i : empty;
    }
    if (holds_when_empty(goal, shortest))
        return shortest;
    Target others[] = {spelt_out(goal, empty, !goal->may_copy), spelt_out(goal, -1, !goal->may_copy),
                       spelt_out(goal, -1, true)};
    for (int i = 0; i < COUNT_OF(others); i++)
        if (holds_when_empty(goal, others[i]) && can_build_target(goal, others[i]))
            return others[i];
    return shortest;
}

/* An earlier node fails at such sizes, as a convolution does on too small an image. */
static bool has_negative_size(const Visit *visit, int rank, const Dim *const *to)
{
    for (int i = 0; i < rank; i++)
        if (dim_new(visit->search->changes, to[i])->bounds[ALWAYS].high < 0)
            return true;
    return false;
}

const char *rewrite_target(Visit *visit, List old, const Dim *const *to)
{
    if (has_negative_size(visit, old.count, to))
        return NULL;
    bool allowzero = site_int(&visit->site, "allowzero", 0);
    Goal goal = {visit, helpers_of(visit), operand_shape(&visit->site, 0), old.count, to, &old, true};
    /* allowzero can go only if no entry that stays may be a real 0. */
    for (int i = 0; allowzero && i < old.count; i++)
        goal.may_copy &= dim_is_constant(old.entries[i]) && !dim_is(old.entries[i], 0);
    Target target = target_for(&goal, allowzero);
    const char *text = write_list(visit, old, target.entries);
    if (text && target.allowzero && !allowzero)
        set_integer(visit, "allowzero", 1);
    else if (text && allowzero && !target.allowzero)
        drop_attribute(visit, "allowzero");
    return text;
}

const char *become_reshape(Visit *visit, int rank, const Dim *const *to)
{
    if (has_negative_size(visit, rank, to))
        return NULL;
    Goal goal = {visit, helpers_of(visit), operand_shape(&visit->site, 0), rank, to, NULL, true};
    Target target = target_for(&goal, false);
    if (visit->site.opset < OPSET_RESHAPE_OPERAND) {
        Attribute shape;
        if (!build_sizes_attribute(&goal.sizes, "shape", rank, target.entries, &shape))
            return NULL;
        become(visit, "Reshape", 1);
        set_attribute(visit, shape);
    } else {
        const char *name =
            builder_name(goal.sizes.builder, view_node_label(visit->search->view, visit->site.id), "sizes");
        TensorId list = build_sizes(&goal.sizes, name, rank, target.entries, NO_ID);
        if (list == NO_ID)
            return NULL;
        become(visit, "Reshape", 1);
        set_operand(visit, 1, list);
    }
    if (target.allowzero)
        set_integer(visit, "allowzero", 1);
    return arena_format(visit->search->scratch, "Reshape to %s", list_text(visit, rank, target.entries));
}

TensorId build_reshaped_operand(const Visit *visit, int operand, int rank, const Dim *const *to)
{
    View *view = visit->search->view;
    Goal goal = {visit, helpers_of(visit), operand_shape(&visit->site, operand), rank, to, NULL, true};
    Target target = target_for(&goal, false);
    TensorId result = build_reshape(&goal.sizes, helper_name(visit, operand, "by_sample"),
                                    site_operand(&visit->site, operand), rank, target.entries);
    if (result != NO_ID && target.allowzero)
        patch_set_attribute(view, view_tensor(view, result)->producer,
                            integer_attribute(view->arena, "allowzero", 1));
    return result;
}
