/*
 * Values that are spread over an old size, as a decoder tiles one vector over H by W positions. No changed
 * axis reaches such a node. As a rule a later node joins the result to one, and so gets it repaired. If none
 * does, the result would silently keep the old size.
 */
#include "repair/spreading.h"

#include "base/limits.h"
#include "repair/choose.h"
#include "repair/earlier_sizes.h"
#include "repair/number_formulas.h"
#include "repair/propagate.h"

/* The latest length that was `old`, and that is not in `taken`; or failing that, one that is. */
static const Dim *length_that_was(Search *search, const Dim *old, const Dim *const *taken, int count)
{
    Dims lengths = earlier_lengths(search);
    const Dim *found = NULL;
    for (int i = lengths.count - 1; i >= 0; i--) {
        const Dim *length = lengths.items[i];
        if (dim_old(search->changes, length) != old || !dim_is_resized(search->changes, length))
            continue;
        bool is_taken = false;
        for (int k = 0; k < count; k++)
            is_taken |= taken[k] && dims_share_change(search->changes, taken[k], length);
        if (!is_taken)
            return length;
        found = found ? found : length;
    }
    return found;
}

void ask_about_spreading(Visit *visit)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    /* Of several lists, the last holds a Resize's sizes. */
    int operand = site->node->input_count - 1;
    if (search->trials || !visit->may_look_ahead || operand < 1 ||
        operand_role(site->meaning, operand) != ROLE_SIZES ||
        axis_use_at_rank(site, 0, 0, 1) == AXIS_REGROUPED ||
        !tensor_notes(search, site_operand(site, 0)).from_inputs)
        return;
    Shape from = operand_shape(site, 0), to = result_shape(site, 0);
    List list = read_list(visit, NULL, operand);
    const Dim *changed[LIMIT_RANK] = {0}, *size = NULL;
    for (int back = 1; has_rank(from) && list.count <= to.rank && back <= list.count; back++) {
        const Dim *entry = list.entries[list.count - back];
        bool is_new = back > from.rank || size_is(from.sizes[from.rank - back], 1);
        if (!is_new || !dim_is_constant(entry) || entry->constant < LEAST_TELLING_SIZE ||
            to.sizes[to.rank - back].dim != entry)
            continue;
        changed[list.count - back] = length_that_was(search, entry, changed, list.count);
        size = size ? size : changed[list.count - back];
    }
    if (!size || is_resized_for_later_node(search, site->id))
        return;
    Fix fix = list_fix(visit, size, "list of sizes", list);
    fix.doubt =
        "it spreads values over as many positions as the input had, and no later node shows whether it must";
    if (!choose_list_or_keep(visit, fix, list, changed, "it follows the size"))
        ask_to_keep(visit, fix, "it has nothing to do with the size");
}
