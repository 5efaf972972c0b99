/* What may fill an axis up to some length in other ways than repair/padding.c knows: a Concat, or a wide Pad.
 */
#include "base/limits.h"
#include "repair/choose.h"
#include "repair/earlier_sizes.h"
#include "repair/number_formulas.h"
#include "repair/padding.h"
#include "repair/positions.h"
#include "repair/repairs.h"
#include "repair/tile_operand.h"
#include "repair/window.h"

static bool is_filler(const Visit *visit, int operand, int axis)
{
    const View *view = visit->search->view;
    TensorId tensor = site_operand(&visit->site, operand);
    NodeId producer = view_tensor(view, tensor)->producer;
    const Node *node = producer == NO_ID ? NULL : view_node(view, producer);
    if (node && node_is(node, "Expand") && node->input_count && node->inputs[0] != NO_ID)
        return !tensor_notes(visit->search, tensor).from_inputs &&
               shape_fixed_count(engine_fact(visit->search->engine, node->inputs[0])->shape) == 1;
    return (node && node_is(node, "ConstantOfShape")) ||
           is_uniform_along(visit->search, operand_fact(&visit->site, operand), axis);
}

/* The operand that the tensor's values are only copied from, or NO_ID. */
static TensorId copied_from(Search *search, TensorId tensor)
{
    NodeId producer = tensor == NO_ID ? NO_ID : view_tensor(search->view, tensor)->producer;
    if (producer == NO_ID)
        return NO_ID;
    Site site = visit_of(search, producer).site;
    return site.meaning->result == RESULT_COPIED ? site_operand(&site, 0) : NO_ID;
}

/* Whether the operand is only copies of a part of the first, as of its last frame. */
static bool repeats_own_end(const Visit *visit, int operand)
{
    TensorId whole = site_operand(&visit->site, 0);
    for (int i = 0; i < MOST_NODES_BETWEEN && whole != NO_ID;
         i++, whole = copied_from(visit->search, whole)) {
        TensorId part = site_operand(&visit->site, operand);
        for (int k = 0; k < MOST_NODES_BETWEEN && part != NO_ID; k++, part = copied_from(visit->search, part))
            if (part == whole)
                return true;
    }
    return false;
}

/* Whether a Tile or an Expand makes the operand. */
static bool is_repetition(const Visit *visit, int operand)
{
    const View *view = visit->search->view;
    NodeId producer = view_tensor(view, site_operand(&visit->site, operand))->producer;
    return producer != NO_ID &&
           (node_is(view_node(view, producer), "Tile") || node_is(view_node(view, producer), "Expand"));
}

/* Whether a Reshape takes the result, which may need a multiple of some length. */
static bool is_cut_next(const Visit *visit)
{
    TensorId result = site_result(&visit->site, 0);
    Ids readers = view_consumers(visit->search->declared, result);
    return readers.count && node_is(view_node(visit->search->declared, readers.items[0]), "Reshape");
}

/* Whether the result used to be as long as an earlier tensor, and no longer is. */
static bool made_earlier_length(const Visit *visit, int axis)
{
    Search *search = visit->search;
    Shape result = result_shape(&visit->site, 0);
    const Dim *length = axis < result.rank ? result.sizes[axis].dim : NULL;
    Matches matches = length && dim_varies(search->changes, length)
                          ? match_earlier_sizes(search, dim_old(search->changes, length), length, -1, 0)
                          : (Matches){0};
    for (int i = 0; i < matches.count; i++)
        if (dim_new(search->changes, matches.dims[i]) != dim_new(search->changes, length))
            return true;
    return false;
}

/* Whether the first operand is a part of a tensor that is as long as the result, as in a roll. */
static bool only_reorders(const Visit *visit, int axis)
{
    Search *search = visit->search;
    TensorId whole = copied_from(search, site_operand(&visit->site, 0));
    Shape from = engine_fact(search->engine, whole)->shape, result = result_shape(&visit->site, 0);
    return whole != NO_ID && whole == copied_from(search, site_operand(&visit->site, 1)) &&
           from.rank == result.rank && axis < from.rank &&
           dim_old(search->changes, from.sizes[axis].dim) == dim_old(search->changes, result.sizes[axis].dim);
}

/* Whether the last operand may fill up the first: with zeros, or with copies of its end. */
static bool fills_end(const Visit *visit, int axis, int last)
{
    /* The last frame of T has the length min(T, 1). */
    int64_t added = operand_shape(&visit->site, last).sizes[axis].dim->bounds[ALWAYS].high;
    if (added >= INT32_MAX || only_reorders(visit, axis))
        return false;
    if (is_cut_next(visit) || made_earlier_length(visit, axis))
        return is_filler(visit, last, axis) || repeats_own_end(visit, last);
    return added > 1 &&
           (is_filler(visit, last, axis) || (is_repetition(visit, last) && repeats_own_end(visit, last)));
}

/* A few zeros in front are a causal layer's padding. */
static bool fills_start(const Visit *visit, int axis)
{
    Size added = operand_shape(&visit->site, 0).sizes[axis];
    return is_number(added) && number_of(added) >= (is_cut_next(visit) ? 2 : LEAST_TELLING_SIZE) &&
           is_filler(visit, 0, axis);
}

bool ask_about_joined_padding(Visit *visit)
{
    Changes *changes = visit->search->changes;
    int last = visit->site.node->input_count - 1, rank = operand_shape(&visit->site, 0).rank;
    int axis = axis_position(site_int(&visit->site, "axis", 0), rank);
    for (int at_start = 0; axis >= 0 && operand_shape(&visit->site, last).rank == rank && at_start < 2;
         at_start++) {
        const Dim *size = operand_shape(&visit->site, at_start ? last : 0).sizes[axis].dim;
        if (!dim_is_resized(changes, size) || dim_holds_batch(changes, size) ||
            !(at_start ? fills_start(visit, axis) : fills_end(visit, axis, last)))
            continue;
        Fix fix = operand_fix(visit, at_start ? 0 : last, size);
        fix.doubt = "it may fill the axis up to a fixed length, or to a multiple of one";
        Padding padding;
        if (!at_start && read_joined_zeros(visit, axis, &padding)) {
            ask_about_padding(visit, &padding, fix);
            return true;
        }
        ask_to_keep(visit, fix, "as much is added at every length");
    }
    return false;
}

/* The readings of a wide Pad; recipes store their order. */
enum { SAME_PADDING, FIXED_LENGTH, SAME_SHARE, WIDE_READINGS };

typedef struct {
    List pads;
    int rank;
    const Dim *sizes[LIMIT_RANK]; /* Of the axes that have wide padding; else NULL. */
} WidePadding;

/* The size, that less one, or a simple share of it; or NULL. */
static const Dim *amount_like(Search *search, const Dim *size, const Dim *amount)
{
    const Dim *fewer = dim_add(search->pool, size, dim_constant(search->pool, -1));
    return amount == dim_old(search->changes, size) ? size
           : amount == dim_old(search->changes, fewer)
               ? fewer
               : simple_share(search, size, amount->constant, COMMON_PARTS);
}

static bool apply_wide_padding(Visit *visit, const void *context, int index, Candidate *candidate)
{
    static const char *const words[] = {"the same padding at every size", "up to a fixed size",
                                        "the padding grows with the axis"};
    const WidePadding *wide = context;
    Search *search = visit->search;
    const Dim *changed[2 * LIMIT_RANK] = {0};
    bool any = false;
    for (int i = 0; index != SAME_PADDING && i < wide->pads.count; i++) {
        const Dim *size = wide->sizes[i % wide->rank], *amount = wide->pads.entries[i];
        if (!size || amount->constant < LEAST_TELLING_SIZE)
            continue;
        if (index == SAME_SHARE)
            changed[i] = amount_like(search, size, amount);
        else if (dim_is(wide->pads.entries[(i + wide->rank) % wide->pads.count], 0))
            changed[i] = dim_subtract(search->pool,
                                      dim_add(search->pool, amount, dim_old(search->changes, size)), size);
        any |= changed[i] != NULL;
    }
    *candidate = (Candidate){index == SAME_PADDING ? AS_IT_IS
                             : any                 ? write_list(visit, wide->pads, changed)
                                                   : NULL,
                             .words = words[index]};
    return candidate->text;
}

/* Whether the next node slides a window along the axis that is wider than the padding, as a dilated Conv
 * does. */
static bool is_for_next_window(const Visit *visit, int axis, int64_t amount)
{
    Visit next = visit_of_reader(visit);
    Window window = window_along(&next, axis);
    return !node_is(next.site.node, "Resize") &&
           axis_use_at_rank(&next.site, 0, axis, operand_shape(&visit->site, 0).rank) == AXIS_WINDOW &&
           (!window.width || (double)window.width * (double)window.dilation > (double)amount);
}

/* Padding of a quarter of the axis or more is seldom a constant of the network. */
bool ask_about_wide_padding(Visit *visit)
{
    Search *search = visit->search;
    Shape from = operand_shape(&visit->site, 0), to = result_shape(&visit->site, 0);
    WidePadding wide = {read_list(visit, "pads", 1), from.rank};
    const Dim *found = NULL;
    for (int axis = 0; to.rank == from.rank && wide.pads.count == 2 * from.rank && axis < from.rank; axis++) {
        const Dim *size = from.sizes[axis].dim, *begin = wide.pads.entries[axis],
                  *end = wide.pads.entries[axis + from.rank];
        if (!dim_is_constant(begin) || !dim_is_constant(end) || !dim_is_resized(search->changes, size) ||
            dim_holds_batch(search->changes, size) || to.sizes[axis].dim->kind == DIM_SYMBOL)
            continue;
        int64_t amount = begin->constant > end->constant ? begin->constant : end->constant;
        if (amount >= LEAST_TELLING_SIZE && (double)amount * COMMON_PARTS >= old_value(search, size) &&
            !is_for_next_window(visit, axis, amount))
            found = wide.sizes[axis] = size;
    }
    if (found && !has_rank(operand_shape(&visit->site, 3))) {
        Fix fix = list_fix(visit, found, "padding", wide.pads);
        fix.doubt = "so much padding may have been worked out from the size";
        choose_repair(visit, fix, (Candidates){WIDE_READINGS, apply_wide_padding, &wide});
    }
    return false;
}

/* The model computes N - size, and an exporter may have made that N from the old size, as in "same" padding.
 */
bool ask_about_fixed_total(Visit *visit)
{
    Changes *changes = visit->search->changes;
    Shape from = operand_shape(&visit->site, 0), to = result_shape(&visit->site, 0);
    for (int axis = 0; is_as_declared(visit) && to.rank == from.rank && axis < from.rank; axis++) {
        const Dim *size = from.sizes[axis].dim;
        if (!dim_is_resized(changes, size) || dim_holds_batch(changes, size) || !is_number(to.sizes[axis]))
            continue;
        Fix fix = fix_for(visit, size, "result", shape_text(visit, to));
        fix.doubt = "the length that it pads to may have been worked out from the old one";
        ask_to_keep(visit, fix, "it pads to this length at every size");
        break;
    }
    return false;
}
