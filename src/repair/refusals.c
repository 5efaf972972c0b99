/* Operators that can hold an old size in a way that their shapes do not show, and that no patch can undo. */
#include "repair/node_edit.h"
#include "repair/repairs.h"

/* RoiAlign is told the image of each region, by numbers that may have been worked out for the old batch. */
bool refuse_region_images(Visit *visit)
{
    Search *search = visit->search;
    Shape images = operand_shape(&visit->site, 0);
    if (images.rank < 1 || !dim_holds_batch(search->changes, images.sizes[0].dim))
        return false;
    int operand = operand_with_role(visit->site.meaning, ROLE_INDICES);
    TensorNotes notes = tensor_notes(search, site_operand(&visit->site, operand));
    if (site_operand(&visit->site, operand) != NO_ID && !notes.counts &&
        (notes.repeated || !notes.from_inputs))
        refuse(search, fix_for(visit, images.sizes[0].dim, "batch index", operand_name(visit, operand)),
               "the regions name the images of the old batch, and only a new export can redo them");
    return true;
}

/* To give each sample filters of its own, a network makes the samples the groups of one convolution. */
bool refuse_sample_groups(Visit *visit)
{
    Search *search = visit->search;
    Shape filters = operand_shape(&visit->site, operand_with_role(visit->site.meaning, ROLE_WEIGHT));
    const Change *batch = filters.rank > 0 ? change_in(search->changes, filters.sizes[0].dim) : NULL;
    int64_t groups = site_int(&visit->site, "group", 1);
    if (!batch || !batch->batch || groups % batch->old || groups == 1)
        return false;
    refuse(search,
           fix_for(visit, batch->symbol, "group", arena_format(search->scratch, "%jd", (intmax_t)groups)),
           "each sample has filters of its own, and only a new export can add groups for them");
    return true;
}

/* GroupQueryAttention is told the total length as a number, which may be an old size. */
bool refuse_total_length(Visit *visit)
{
    List total = read_list(visit, NULL, operand_with_role(visit->site.meaning, ROLE_SIZES));
    const Changes *changes = visit->search->changes;
    for (int i = 0; total.count == 1 && i < changes->list.count; i++) {
        const Change *change = &changes->list.items[i];
        if (change->symbol && !change->batch && dim_is(total.entries[0], change->old)) {
            refuse(visit->search, list_fix(visit, change->symbol, "total length", total),
                   "it was worked out for that size, and only a new export can redo it");
            return true;
        }
    }
    return false;
}
