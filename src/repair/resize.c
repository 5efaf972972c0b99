/* A Resize to sizes that were worked out for the old image. */
#include <string.h>

#include "base/limits.h"
#include "repair/choose.h"
#include "repair/earlier_sizes.h"
#include "repair/repairs.h"

enum { SIZES_OPERAND = 3, LARGEST_DIVISOR = 4 };

/* One reading: the new entries, and NULL for those that stay. */
typedef struct {
    const Dim **changed;
    bool any, sure;
    const char *words;
} NewSizes;

typedef struct {
    Visit *visit;
    List sizes;
    int rank;
    int axes[LIMIT_RANK];        /* Of each entry. */
    const Dim *from[LIMIT_RANK]; /* The operand's size on that axis. */
    bool open[LIMIT_RANK]; /* The operand varies there, and the entry is another number than its old size. */
    VECTOR(NewSizes) readings;
} Resizing;

/* The open entries become `chosen`, or with NULL stay. An entry that equals the operand's old size follows
 * it. */
static void offer(Resizing *resizing, const Dim *const *chosen, bool sure, const char *words)
{
    Search *search = resizing->visit->search;
    NewSizes reading = {NEW_ARRAY(search->scratch, const Dim *, resizing->sizes.count), .sure = sure,
                        .words = words};
    for (int i = 0; i < resizing->sizes.count; i++) {
        const Dim *from = resizing->from[i], *entry = resizing->sizes.entries[i];
        bool follows = from != entry && dim_old(search->changes, from) == entry;
        reading.changed[i] = follows ? from : chosen && resizing->open[i] ? chosen[i] : NULL;
        reading.any |= reading.changed[i] != NULL;
    }
    if (!reading.any || can_write_list(resizing->visit, resizing->sizes, reading.changed))
        PUSH(search->scratch, resizing->readings, reading);
}

/* The size of a tensor that came before: a skip connection's, or the input image's. */
static void offer_matches(Resizing *resizing, bool sure)
{
    for (int match = 0; match < MOST_MATCHES; match++) {
        const Dim *chosen[LIMIT_RANK] = {0};
        for (int i = 0; i < resizing->sizes.count; i++) {
            if (!resizing->open[i])
                continue;
            Matches matches = match_earlier_sizes(resizing->visit->search, resizing->sizes.entries[i],
                                                  resizing->from[i], resizing->axes[i], resizing->rank);
            if (!matches.count)
                return;
            chosen[i] = matches.dims[match < matches.count ? match : matches.count - 1];
        }
        offer(resizing, chosen, sure, "back to the size of an earlier tensor");
    }
}

/* The same factor as before. */
static void offer_scale(Resizing *resizing, bool only_whole, bool sure)
{
    Search *search = resizing->visit->search;
    const Dim *chosen[LIMIT_RANK] = {0};
    for (int i = 0; i < resizing->sizes.count; i++) {
        const Dim *entry = resizing->sizes.entries[i], *old = dim_old(search->changes, resizing->from[i]);
        if (resizing->open[i] && only_whole && !dim_exact_quotient(search->pool, entry, old))
            return;
        chosen[i] = dim_floor_divide(search->pool, dim_multiply(search->pool, resizing->from[i], entry), old);
    }
    offer(resizing, chosen, sure, "by the same factor as before");
}

static void offer_fraction(Resizing *resizing, int divisor, bool rounded_up)
{
    Search *search = resizing->visit->search;
    const Dim *chosen[LIMIT_RANK] = {0};
    for (int i = 0; i < resizing->sizes.count; i++) {
        const Dim *from = dim_add(search->pool, resizing->from[i],
                                  dim_constant(search->pool, rounded_up ? divisor - 1 : 0));
        chosen[i] = dim_floor_divide(search->pool, from, dim_constant(search->pool, divisor));
        if (resizing->open[i] && dim_old(search->changes, chosen[i]) != resizing->sizes.entries[i])
            return;
    }
    offer(resizing, chosen, false,
          arena_format(search->scratch, "to 1/%d of the size, rounded %s", divisor,
                       rounded_up ? "up" : "down"));
}

static bool apply_sizes(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Resizing *resizing = context;
    NewSizes reading = resizing->readings.items[index];
    *candidate = (Candidate){reading.any ? write_list(visit, resizing->sizes, reading.changed) : AS_IT_IS,
                             reading.sure, .words = reading.words};
    return candidate->text;
}

static bool read_resizing(Resizing *resizing)
{
    const Site *site = &resizing->visit->site;
    Shape from = operand_shape(site, 0);
    List axes = read_list(resizing->visit, "axes", -1);
    int count = resizing->sizes.count;
    if (count < 1 || count != (axes.count < 0 ? from.rank : axes.count) || count > from.rank ||
        site->node->output_count != 1 ||
        strcmp(site_string(site, "keep_aspect_ratio_policy", "stretch"), "stretch") != 0)
        return false;
    resizing->rank = from.rank;
    for (int i = 0; i < count; i++) {
        resizing->axes[i] = axes.count < 0 ? i : axis_position(axes.entries[i]->constant, from.rank);
        if (resizing->axes[i] < 0)
            return false;
        resizing->from[i] = from.sizes[resizing->axes[i]].dim;
    }
    return true;
}

bool repair_resize(Visit *visit)
{
    Changes *changes = visit->search->changes;
    Resizing resizing = {visit, read_list(visit, NULL, SIZES_OPERAND)};
    if (!read_resizing(&resizing))
        return false;
    const Dim *baked = NULL;
    bool any_open = false, is_input_image = true;
    for (int i = 0; i < resizing.sizes.count; i++) {
        const Dim *from = resizing.from[i], *entry = resizing.sizes.entries[i];
        if (!dim_varies(changes, from) || !dim_is_constant(entry))
            continue;
        baked = from;
        resizing.open[i] = dim_old(changes, from) != entry;
        any_open |= resizing.open[i];
        is_input_image &= !resizing.open[i] || from->kind == DIM_SYMBOL;
    }
    if (!baked)
        return false;
    bool is_idle = !any_open;
    for (int i = 0; i < resizing.sizes.count; i++)
        is_idle &= dim_old(changes, resizing.from[i]) == dim_old(changes, resizing.sizes.entries[i]);
    /* Inside a network the size follows the image. The image itself may be meant to get a fixed size. */
    if (any_open) {
        offer_matches(&resizing, !is_input_image);
        offer_scale(&resizing, true, !is_input_image);
        for (int divisor = 2; divisor <= LARGEST_DIVISOR; divisor++) {
            offer_fraction(&resizing, divisor, false);
            offer_fraction(&resizing, divisor, true);
        }
        if (!resizing.readings.count && !is_input_image)
            offer_scale(&resizing, false, false);
    }
    /* A Resize that changed nothing is there for other sizes, which it may be meant to bring to this one. */
    if (is_idle) {
        offer(&resizing, NULL, false, "the size stays the operand's");
        for (int i = 0; i < resizing.sizes.count; i++)
            resizing.from[i] =
                dim_holds_batch(changes, resizing.from[i]) ? resizing.from[i] : resizing.sizes.entries[i];
    }
    offer(&resizing, NULL, false, "always to this size");
    Fix fix = list_fix(visit, baked, "list of sizes", resizing.sizes);
    if (!choose_repair(visit, fix, (Candidates){resizing.readings.count, apply_sizes, &resizing}))
        refuse_unwritable(visit, fix, resizing.sizes);
    return true;
}
