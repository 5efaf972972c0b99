/* Resize and pooling with sizes that were worked out for the old image. */
#include <string.h>

#include "base/limits.h"
#include "edit/repair/probe.h"

enum { MOST_MATCHES = 3, SIZES_OPERAND = 3, LARGEST_DIVISOR = 4 };

typedef struct {
    Visit *visit;
    Shape from;
    List sizes;
    int axes[LIMIT_RANK];  /* Of each entry. */
    bool open[LIMIT_RANK]; /* The input varies there, and the entry is another number than its old size. */
    Readings readings;
} Resizing;

/* Adds the reading whose open entries are `chosen`, or with NULL stay; the others follow the input. */
static void offer(Resizing *resizing, const Dim *const *chosen, bool sure)
{
    Visit *visit = resizing->visit;
    Probe *probe = visit->probe;
    const Dim *changed[LIMIT_RANK];
    Shape to = resizing->from;
    bool any = false;
    for (int i = 0; i < resizing->sizes.count; i++) {
        Size size = resizing->from.sizes[resizing->axes[i]];
        const Dim *entry = resizing->sizes.entries[i];
        bool follows = size.dim != entry && dim_before(probe->changes, size.dim) == entry;
        changed[i] = follows ? size.dim : chosen && resizing->open[i] ? chosen[i] : NULL;
        any |= changed[i] != NULL;
        /* An entry that is kept keeps its origin, so that a later node can still ask for it to change. */
        if (!follows && size.dim != entry)
            to = shape_with(visit, to, resizing->axes[i], made_size(visit, changed[i] ? changed[i] : entry));
    }
    Reading reading = {"as it is", .outputs = COPY_ARRAY(probe->arena, Shape, &to, 1), .sure = sure};
    if (any && !encode_list(visit, resizing->sizes, changed, &reading))
        return;
    for (int i = 0; i < resizing->readings.count; i++)
        if (strcmp(resizing->readings.items[i].text, reading.text) == 0)
            return;
    PUSH(probe->arena, resizing->readings, reading);
}

/* The size of a tensor that came before: a skip connection's, or the input image's. */
static void offer_matches(Resizing *resizing, bool sure)
{
    for (int match = 0; match < MOST_MATCHES; match++) {
        const Dim *chosen[LIMIT_RANK] = {0}, *found[MOST_MATCHES];
        for (int i = 0; i < resizing->sizes.count; i++) {
            if (!resizing->open[i])
                continue;
            int axis = resizing->axes[i];
            int count =
                seen_sizes(resizing->visit->probe, resizing->sizes.entries[i], resizing->from.sizes[axis].dim,
                           axis, resizing->from.rank, found, MOST_MATCHES);
            if (!count)
                return;
            chosen[i] = found[match < count ? match : count - 1];
        }
        offer(resizing, chosen, sure);
    }
}

/* The same factor as before. Only a whole one is offered unless `any`. */
static void offer_scale(Resizing *resizing, bool any, bool sure)
{
    Probe *probe = resizing->visit->probe;
    const Dim *chosen[LIMIT_RANK] = {0};
    for (int i = 0; i < resizing->sizes.count; i++) {
        const Dim *dim = resizing->from.sizes[resizing->axes[i]].dim, *old = dim_before(probe->changes, dim);
        if (resizing->open[i] && !any && !dim_exact_quotient(probe->pool, resizing->sizes.entries[i], old))
            return;
        chosen[i] =
            dim_floor_divide(probe->pool, dim_multiply(probe->pool, dim, resizing->sizes.entries[i]), old);
    }
    offer(resizing, chosen, sure);
}

/* A half, a third or a quarter, rounded either way. */
static void offer_fractions(Resizing *resizing)
{
    Probe *probe = resizing->visit->probe;
    for (int variant = 0; variant < 2 * (LARGEST_DIVISOR - 1); variant++) {
        int divisor = 2 + variant / 2;
        const Dim *chosen[LIMIT_RANK] = {0},
                  *rounding = dim_constant(probe->pool, variant % 2 * (divisor - 1));
        bool fits = true;
        for (int i = 0; i < resizing->sizes.count; i++) {
            const Dim *dim = dim_add(probe->pool, resizing->from.sizes[resizing->axes[i]].dim, rounding);
            chosen[i] = dim_floor_divide(probe->pool, dim, dim_constant(probe->pool, divisor));
            fits &= !resizing->open[i] || dim_before(probe->changes, chosen[i]) == resizing->sizes.entries[i];
        }
        if (fits)
            offer(resizing, chosen, false);
    }
}

bool follow_resize(Visit *visit)
{
    Probe *probe = visit->probe;
    Resizing resizing = {visit, operand_shape(visit, 0), visit_list(visit, NULL, SIZES_OPERAND)};
    List axes = visit_list(visit, "axes", -1);
    const Attribute *policy = engine_attribute(probe->engine, visit->node, "keep_aspect_ratio_policy");
    if (resizing.sizes.count < 1 ||
        resizing.sizes.count != (axes.count < 0 ? resizing.from.rank : axes.count) ||
        resizing.sizes.count > resizing.from.rank || visit->node->output_count != 1 ||
        (policy && policy->strings && policy->count && strcmp(policy->strings[0], "stretch") != 0))
        return false;

    const Dim *baked = NULL;
    bool open = false, image = true;
    for (int i = 0; i < resizing.sizes.count; i++) {
        resizing.axes[i] = axes.count < 0 ? i : position_of(axes.entries[i]->constant, resizing.from.rank);
        if (resizing.axes[i] < 0)
            return false;
        const Dim *dim = resizing.from.sizes[resizing.axes[i]].dim, *entry = resizing.sizes.entries[i];
        if (!dim_varies(probe->changes, dim) || !dim_is_constant(entry))
            continue;
        baked = dim;
        resizing.open[i] = dim_before(probe->changes, dim) != entry;
        open |= resizing.open[i];
        image &= !resizing.open[i] || dim->kind == DIM_SYMBOL;
    }
    if (!baked)
        return false;
    /* Inside a network the size follows the image. The image itself may be meant to get a fixed size. */
    if (open) {
        offer_matches(&resizing, !image);
        offer_scale(&resizing, false, !image);
        offer_fractions(&resizing);
        if (!resizing.readings.count && !image)
            offer_scale(&resizing, true, false);
    }
    offer(&resizing, NULL, false);
    choose_reading(visit,
                   fix_for(visit, baked, "list of sizes",
                           list_text(visit, resizing.sizes.count, resizing.sizes.entries)),
                   resizing.readings);
    return true;
}

/* A window as large as the old feature map may be global pooling, written out. */
bool follow_pool(Visit *visit)
{
    Probe *probe = visit->probe;
    Shape from = operand_shape(visit, 0), as_is = output_shape(visit, 0), pooled = from;
    List kernel = visit_list(visit, "kernel_shape", -1), pads = visit_list(visit, "pads", -1);
    if (kernel.count < 1 || kernel.count != from.rank - 2 || as_is.rank != from.rank ||
        visit->node->output_count != 1)
        return false;
    for (int i = 0; i < pads.count; i++)
        if (!dim_is(pads.entries[i], 0))
            return false;
    const Dim *baked = NULL;
    for (int i = 0; i < kernel.count; i++) {
        const Dim *dim = from.sizes[i + 2].dim;
        if (dim_before(probe->changes, dim) != kernel.entries[i] ||
            !dim_is(dim_before(probe->changes, as_is.sizes[i + 2].dim), 1))
            return false;
        baked = dim_now(probe->changes, dim) != kernel.entries[i] ? dim : baked;
        pooled = shape_with(visit, pooled, i + 2, made_size(visit, dim_constant(probe->pool, 1)));
    }
    if (!baked)
        return false;
    Reading global = {node_is(visit->node, "MaxPool") ? "GlobalMaxPool" : "GlobalAveragePool",
                      .outputs = COPY_ARRAY(probe->arena, Shape, &pooled, 1), .sure = true};
    PUSH(probe->arena, global.steps, (Step){STEP_BECOME, 1, global.text});
    Readings readings = {0};
    PUSH(probe->arena, readings, global);
    choose_reading(visit, fix_for(visit, baked, "window", list_text(visit, kernel.count, kernel.entries)),
                   readings);
    return true;
}
