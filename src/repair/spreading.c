/*
 * A result that gets an axis of an old size from a constant: a decoder tiles one vector over H by W
 * positions, or compares one position with 0, 1, ..., T - 1. As a rule a later node joins that result to a
 * changed axis, and so gets it repaired. If none does, it would silently keep the old size.
 */
#include "repair/spreading.h"

#include "base/limits.h"
#include "repair/earlier_sizes.h"
#include "repair/number_formulas.h"
#include "repair/propagate.h"
#include "repair/tables.h"

static const char DOUBT[] =
    "it gives the result an axis of that size, and no later node shows whether that is chance";

/* The latest length that was `old`, and that is not in `taken`; or failing that, one that is. */
static const Dim *length_that_was(Search *search, const Dim *old, const Dim *const *taken, int count)
{
    Dims lengths =
        dim_is_constant(old) && old->constant >= LEAST_TELLING_SIZE ? earlier_lengths(search) : (Dims){0};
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

/* Those that had this size; with NULL, those that are not 1. */
static int count_axes(Changes *changes, Shape shape, const Dim *size)
{
    int count = 0;
    for (int i = 0; i < shape.rank; i++)
        count += size ? dim_old(changes, shape.sizes[i].dim) == size : !size_is(shape.sizes[i], 1);
    return count;
}

/* Whether the result has more such axes than any operand that comes from the inputs, and there is one. */
static bool gains_axis(const Visit *visit, const Dim *size)
{
    int count = count_axes(visit->search->changes, result_shape(&visit->site, 0), size);
    bool any = false;
    for (int i = 0; i < visit->site.node->input_count; i++) {
        if (!tensor_notes(visit->search, site_operand(&visit->site, i)).from_inputs)
            continue;
        Shape shape = operand_shape(&visit->site, i);
        if (!has_rank(shape) || count_axes(visit->search->changes, shape, size) >= count)
            return false;
        any = true;
    }
    return any;
}

/* Fills in the lengths that the numbers were, where the result gains them. Returns one of them, or NULL. */
static const Dim *match_lengths(const Visit *visit, int count, const Dim *const *numbers, const Dim **lengths)
{
    const Dim *found = NULL;
    for (int i = count; i-- > 0;) {
        const Dim *length = length_that_was(visit->search, numbers[i], lengths, count);
        lengths[i] = length && gains_axis(visit, numbers[i]) ? length : NULL;
        found = found ? found : lengths[i];
    }
    return found;
}

/* As of a Tile, an Expand, a Resize or a OneHot. A list that only cuts an axis makes no new one. */
static bool ask_about_list(Visit *visit, int operand)
{
    List list = gains_axis(visit, NULL) || node_is(visit->site.node, "Resize")
                    ? read_list(visit, NULL, operand)
                    : (List){0};
    const Dim *lengths[LIMIT_RANK] = {0};
    const Dim *size =
        list.count <= LIMIT_RANK ? match_lengths(visit, list.count, list.entries, lengths) : NULL;
    if (!size || is_resized_for_later_node(visit->search, visit->site.id))
        return size;
    Fix fix = list_fix(visit, size, "list of sizes", list);
    fix.doubt = DOUBT;
    if (!choose_list_or_keep(visit, fix, list, lengths, "it follows the size"))
        ask_to_keep(visit, fix, "it has nothing to do with the size");
    return true;
}

/* A constant that no formula gives is most likely learned, so only an input's own size counts against it. */
static bool ask_about_constant(Visit *visit, int operand)
{
    Shape shape = operand_shape(&visit->site, operand);
    const Dim *numbers[LIMIT_RANK] = {0}, *lengths[LIMIT_RANK] = {0};
    for (int i = 0; i < shape.rank; i++)
        numbers[i] = shape.sizes[i].dim;
    const Dim *size = match_lengths(visit, shape.rank, numbers, lengths);
    if (!size || is_resized_for_later_node(visit->search, visit->site.id))
        return size;
    for (int i = 0; i < shape.rank; i++)
        shape = lengths[i] ? shape_with(visit, shape, i, made_size(visit, lengths[i])) : shape;
    if (repair_table(visit, (WantedTable){operand, shape, visit->site.id, .doubt = DOUBT}))
        return true;
    if (size->kind != DIM_SYMBOL)
        return false;
    Fix fix = operand_fix(visit, operand, size);
    fix.doubt = DOUBT;
    ask_to_keep(visit, fix, "it has nothing to do with the size");
    return true;
}

/* The second operand of a product, and the table of a lookup, are weights with a width of their own. */
static bool is_like_data(const Site *site, int operand)
{
    bool is_lookup =
        site->meaning->result == RESULT_COPIED && operand_with_role(site->meaning, ROLE_INDICES) >= 0;
    return operand_role(site->meaning, operand) == ROLE_DATA && !is_lookup &&
           !(site->meaning->multiply_adds && operand > 0);
}

void ask_about_spreading(Visit *visit)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    if (search->trials || !visit->may_look_ahead || !earlier_lengths(search).count ||
        site_result(site, 0) == NO_ID || axis_use_at_rank(site, 0, 0, 1) == AXIS_REGROUPED)
        return;
    for (int i = 0; i < site->node->input_count; i++) {
        TensorId tensor = site_operand(site, i);
        TensorNotes notes = tensor_notes(search, tensor);
        /* One that a repair has only given the new batch still has its old lengths. */
        bool is_remade = tensor >= search->declared->tensors.count && (notes.is_table || notes.counts);
        if (tensor == NO_ID || is_remade || notes.from_inputs)
            continue;
        if (operand_role(site->meaning, i) == ROLE_SIZES
                ? ask_about_list(visit, i)
                : is_like_data(site, i) && ask_about_constant(visit, i))
            return;
    }
}
