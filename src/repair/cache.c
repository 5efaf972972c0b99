/*
 * A decoding step's position is the length of its cache. An exporter that knows that length keeps only the
 * step's own row of a table of positions, which then looks much like a bias.
 */
#include "repair/question.h"
#include "repair/repairs.h"

bool ask_about_cached_position(Visit *visit)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    Shape cache = operand_shape(site, 0), step = operand_shape(site, 1);
    int axis = axis_position(site_int(site, "axis", 0), cache.rank);
    if (site->node->input_count != 2 || axis < 0 || step.rank != cache.rank || !is_number(step.sizes[axis]) ||
        !tensor_notes(search, site_operand(site, 1)).has_fixed_rows)
        return false;
    const Dim *length = cache.sizes[axis].dim;
    if (length->kind != DIM_SYMBOL || !dim_is_resized(search->changes, length) ||
        dim_holds_batch(search->changes, length))
        return false;
    Fix fix = fix_for(visit, length, "cache", "longer or shorter now");
    fix.problem = "it adds a step to a cache, and a constant row went into that step";
    fix.doubt = "the row may be the old position's, from a table that only a new export has";
    ask_to_keep(visit, fix, "the step is computed alike at every position");
    return false;
}
