/* Windows that were fitted to the old feature map, as those of adaptive pools are when they are exported. */
#include "repair/window.h"

#include "base/limits.h"
#include "repair/choose.h"
#include "repair/earlier_sizes.h"
#include "repair/number_formulas.h"
#include "repair/repairs.h"

/* The finest level of a pooling pyramid has 6 or 8 bins. */
enum { MOST_BINS = 8 };
/* An ordinary pool has a window of 2 or 3. */
enum { LEAST_WIDE_WINDOW = 4 };

static int64_t entry_or(const Visit *visit, const char *attribute, int at, int64_t absent)
{
    List list = read_list(visit, attribute, -1);
    return at >= 0 && at < list.count ? list.entries[at]->constant : absent;
}

Window window_along(const Visit *visit, int axis)
{
    Shape weights = operand_shape(&visit->site, operand_with_role(visit->site.meaning, ROLE_WEIGHT));
    int at = axis - FIRST_SPATIAL_AXIS;
    int64_t width =
        at >= 0 && axis < weights.rank && is_number(weights.sizes[axis]) ? number_of(weights.sizes[axis]) : 0;
    return (Window){entry_or(visit, "kernel_shape", at, width), entry_or(visit, "strides", at, 0),
                    entry_or(visit, "dilations", at, 1)};
}

/* The window of a pool without padding; `count` is -1 for any other. */
static List read_window(const Visit *visit)
{
    Shape from = operand_shape(&visit->site, 0);
    List kernel = read_list(visit, "kernel_shape", -1), pads = read_list(visit, "pads", -1);
    bool plain = kernel.count > 0 && kernel.count == from.rank - FIRST_SPATIAL_AXIS &&
                 result_shape(&visit->site, 0).rank == from.rank && visit->site.node->output_count == 1;
    for (int i = 0; i < pads.count; i++)
        plain &= dim_is(pads.entries[i], 0);
    return plain ? kernel : (List){.count = -1};
}

static const char *become_reduction(Visit *visit, const int64_t *axes, int count)
{
    const char *op_type = node_is(visit->site.node, "MaxPool") ? "ReduceMax" : "ReduceMean";
    Arena *arena = visit->search->view->arena;
    const char *name = helper_name(visit, 0, "pooled_axes");
    become(visit, op_type, 1);
    if (visit->site.opset >= OPSET_REDUCE_AXES_OPERAND)
        set_operand(visit, 1, build_integers(helpers_of(visit).builder, name, count, axes));
    else
        set_attribute(visit, (Attribute){.name = "axes",
                                         .kind = ATTRIBUTE_INTS,
                                         .count = count,
                                         .ints = COPY_ARRAY(arena, int64_t, axes, count)});
    return count == 1 ? arena_format(visit->search->scratch, "%s over axis %jd", op_type, (intmax_t)axes[0])
                      : op_type;
}

/* A window as large as the old feature map, or as a whole row or column of it, is a reduction written out. */
bool repair_whole_window(Visit *visit)
{
    Changes *changes = visit->search->changes;
    Shape from = operand_shape(&visit->site, 0), result = result_shape(&visit->site, 0);
    List kernel = read_window(visit);
    const Dim *baked = NULL;
    int64_t whole[LIMIT_RANK];
    int whole_count = 0;
    bool rest_untouched = true;
    for (int i = 0; i < kernel.count; i++) {
        int axis = FIRST_SPATIAL_AXIS + i;
        const Dim *size = from.sizes[axis].dim;
        if (dim_old(changes, size) == kernel.entries[i] &&
            dim_is(dim_old(changes, result.sizes[axis].dim), 1)) {
            whole[whole_count++] = axis;
            baked = dim_new(changes, size) != kernel.entries[i] ? size : baked;
        } else {
            rest_untouched &= dim_is(kernel.entries[i], 1) && result.sizes[axis].dim == size;
        }
    }
    if (!baked)
        return false;
    Fix fix = list_fix(visit, baked, "window", kernel);
    if (whole_count == kernel.count) {
        const char *global = node_is(visit->site.node, "MaxPool") ? "GlobalMaxPool" : "GlobalAveragePool";
        become(visit, global, 1);
        finish_repair(visit, fix, global);
    } else if (rest_untouched) {
        finish_repair(visit, fix, become_reduction(visit, whole, whole_count));
    } else if (!repair_adaptive_pool(visit)) {
        fix.doubt = "it may be meant to cover the whole axis, which only a new export can do";
        ask_to_keep(visit, fix, "the window has this size whatever the image's");
    }
    return true;
}

/* The only node that reads the tensor's values; or NO_ID. */
static NodeId only_reader(Search *search, TensorId tensor)
{
    Ids consumers = view_consumers(search->declared, tensor);
    NodeId reader = NO_ID;
    for (int i = 0; i < consumers.count; i++) {
        if (only_measures(visit_of(search, consumers.items[i]).site.meaning))
            continue;
        if (reader != NO_ID)
            return NO_ID;
        reader = consumers.items[i];
    }
    return reader;
}

/* Whether the result goes to a Resize, through nodes that have no other consumer and look at no neighbours.
 */
static bool is_resized_back(Search *search, TensorId tensor, int rank)
{
    for (int steps = 0; steps < MOST_NODES_BETWEEN && only_reader(search, tensor) != NO_ID; steps++) {
        Visit next = visit_of(search, only_reader(search, tensor));
        if (node_is(next.site.node, "Resize") || node_is(next.site.node, "Upsample"))
            return true;
        List kernel = read_list(&next, "kernel_shape", -1);
        if (!keeps_apart(axis_use_at_rank(&next.site, 0, rank - 1, rank)) &&
            !(kernel.count > 0 && dim_is(kernel.entries[kernel.count - 1], 1)))
            return false;
        tensor = site_result(&next.site, 0);
    }
    return false;
}

/* Whether the result is flattened for a dense layer, whose weight takes only the old number of bins. */
static bool feeds_dense_layer(Search *search, TensorId tensor)
{
    NodeId reader = only_reader(search, tensor);
    Visit next = reader == NO_ID ? (Visit){0} : visit_of(search, reader);
    if (reader == NO_ID || !(node_is(next.site.node, "Flatten") || node_is(next.site.node, "Reshape")))
        return false;

    reader = only_reader(search, site_result(&next.site, 0));
    return reader != NO_ID && node_is(view_node(search->declared, reader), "Gemm");
}

static bool has_sibling_pool(const Visit *visit)
{
    const View *view = visit->search->declared;
    Ids consumers = view_consumers(view, view_node(view, visit->site.id)->inputs[0]);
    for (int i = 0; i < consumers.count; i++)
        if (consumers.items[i] != visit->site.id &&
            node_is(view_node(view, consumers.items[i]), visit->site.node->op_type))
            return true;
    return false;
}

/* Whether a window that is not square made a square of the map. */
static bool squares_the_map(const Visit *visit, List kernel)
{
    Changes *changes = visit->search->changes;
    const Size *bins = result_shape(&visit->site, 0).sizes + FIRST_SPATIAL_AXIS;
    return kernel.count == 2 && kernel.entries[0] != kernel.entries[1] &&
           dim_old(changes, bins[0].dim) == dim_old(changes, bins[1].dim);
}

static bool apply_bins(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Dim *const *window = context;
    *candidate = (Candidate){AS_IT_IS, .words = "the window stays, and the number of bins changes"};
    if (index)
        return true;
    *candidate = (Candidate){write_list(visit, read_list(visit, "kernel_shape", -1), window),
                             .words = "the number of bins stays"};
    return candidate->text && write_list(visit, read_list(visit, "strides", -1), window);
}

/* A pool to a few bins may fix their number: if its window is wide, if they are resized back as in pyramid
 * pooling, or if they go to a classifier. */
bool repair_adaptive_pool(Visit *visit)
{
    Search *search = visit->search;
    Shape from = operand_shape(&visit->site, 0), result = result_shape(&visit->site, 0);
    List kernel = read_window(visit), strides = read_list(visit, "strides", -1);
    if (kernel.count < 0 || strides.count != kernel.count)
        return false;
    bool is_wide =
        kernel.entries[kernel.count - 1]->constant >= LEAST_WIDE_WINDOW || squares_the_map(visit, kernel);
    if (!is_wide && node_is(visit->site.node, "MaxPool") && !has_sibling_pool(visit))
        return false;
    const Dim *window[LIMIT_RANK], *baked = NULL;
    bool divides = true, same_bins = true;
    for (int i = 0; i < kernel.count; i++) {
        const Dim *size = from.sizes[FIRST_SPATIAL_AXIS + i].dim, *now = dim_new(search->changes, size);
        const Dim *bins = dim_old(search->changes, result.sizes[FIRST_SPATIAL_AXIS + i].dim);
        if (kernel.entries[i] != strides.entries[i] || !dim_is_constant(bins) || bins->constant < 1 ||
            bins->constant > MOST_BINS)
            return false;
        baked = now != dim_old(search->changes, size) ? size : baked;
        same_bins &= dim_new(search->changes, result.sizes[FIRST_SPATIAL_AXIS + i].dim) == bins;

        window[i] = dim_exact_quotient(search->pool, now, bins);
        divides = divides && window[i] && dim_is_constant(window[i]);
    }
    TensorId pooled = site_result(&visit->site, 0);
    bool is_tied = baked && !same_bins && feeds_dense_layer(search, pooled);
    if (!is_tied && !(baked && (is_wide || is_resized_back(search, pooled, from.rank))))
        return false;
    Fix fix = list_fix(visit, baked, "window", kernel);
    fix.doubt =
        "it looks like an adaptive pool, which keeps its number of bins only at sizes that they divide";
    if (divides && choose_repair(visit, fix, (Candidates){2, apply_bins, window}))
        return true;
    if (is_tied)
        refuse(search, fix, fix.doubt);
    else
        ask_to_keep(visit, fix, "the window stays, and the number of bins changes");
    return true;
}

/* PyTorch works output_padding out from the wanted size, and only that makes it differ between the axes. */
bool ask_about_output_padding(Visit *visit)
{
    Shape from = operand_shape(&visit->site, 0);
    List padding = read_list(visit, "output_padding", -1);
    const Dim *resized = NULL;
    bool differs = false;
    for (int i = 0; padding.count == from.rank - FIRST_SPATIAL_AXIS && i < padding.count; i++) {
        const Dim *size = from.sizes[FIRST_SPATIAL_AXIS + i].dim;
        resized = dim_is_resized(visit->search->changes, size) ? size : resized;
        differs |=
            padding.entries[i] != padding.entries[0] && window_along(visit, FIRST_SPATIAL_AXIS + i).stride ==
                                                            window_along(visit, FIRST_SPATIAL_AXIS).stride;
    }
    if (resized && differs) {
        Fix fix = list_fix(visit, resized, "output padding", padding);
        fix.doubt = "it differs between the axes, as if it had been chosen to give one size";
        ask_to_keep(visit, fix, "the same output padding at every size");
    }
    return false;
}

/* A kernel as long as the sequence, as in S4 or Hyena, is computed for each length. */
bool ask_about_long_kernel(Visit *visit)
{
    Search *search = visit->search;
    Shape from = operand_shape(&visit->site, 0), kernel = operand_shape(&visit->site, 1);
    for (int axis = FIRST_SPATIAL_AXIS; kernel.rank == from.rank && axis < from.rank; axis++) {
        const Dim *size = from.sizes[axis].dim, *length = kernel.sizes[axis].dim;
        if (!dim_is_constant(length) || length->constant < LEAST_TELLING_SIZE ||
            !dim_is_resized(search->changes, size) ||
            !match_earlier_sizes(search, length, size, axis, from.rank).count)
            continue;
        Fix fix = operand_fix(visit, 1, size);
        fix.doubt = "the kernel is as long as the axis was, and only a new export can change that";
        ask_to_keep(visit, fix, "the kernel has this size whatever the input's");
        break;
    }
    return false;
}
