#include "repair/coordinates.h"

#include "repair/node_edit.h"

/* The one axis of the table that has this many positions, counted from the end; or 0. */
static int only_axis_with(const Table *table, int64_t size)
{
    int found = 0;
    for (int i = 0; i < table->rank; i++)
        found = !dim_is(table->dims[i], size) ? found : found ? -1 : table->rank - i;
    return found > 0 ? found : 0;
}

const Coordinates *coordinates_of(Arena *arena, const Table *table, const TableFormula *formula)
{
    const Dense *axes = formula->counted_axes;
    if (!axes)
        return NULL;
    /* The channels are x and y along one axis, and the same again along any others. */
    int differing = 0, axis = 0;
    for (int i = 0; i < axes->rank; i++) {
        bool differs = dense_differs_along(axes, i);
        differing += differs;
        axis = differs ? i : axis;
    }
    Coordinates coordinates = {differing ? (int)axes->dims[axis] : 1};
    if (differing > 1 || (differing && axes->dims[axis] > MOST_COORDINATES))
        return NULL;
    bool any = false;
    for (int i = 0; i < coordinates.count; i++) {
        int counted = (int)axes->items[i * dense_stride(axes, axis)];
        coordinates.sizes[i] = counted < 0 ? NULL : table->levels[0].axes[counted].dim;
        any |= counted >= 0;
    }
    coordinates.channel_axis = differing ? only_axis_with(table, coordinates.count) : 0;
    return any ? COPY_ARRAY(arena, Coordinates, &coordinates, 1) : NULL;
}

/* The one channel that the result holds, or -1. */
static int64_t picked_channel(const Visit *visit, const Coordinates *coordinates, int result)
{
    const Site *site = &visit->site;
    Shape from = operand_shape(site, 0), to = result_shape(site, result);
    int axis = from.rank - coordinates->channel_axis;
    if (!coordinates->channel_axis || axis < 0)
        return -1;
    bool single = to.rank == from.rank && size_is(to.sizes[axis], 1);
    if (node_is(site->node, "Split"))
        return single && site->node->output_count == coordinates->count ? result : -1;
    List first = node_is(site->node, "Gather") && axis_position(site_int(site, "axis", 0), from.rank) == axis
                     ? read_list(visit, NULL, 1)
                 : node_is(site->node, "Slice") && single ? read_list(visit, "starts", 1)
                                                          : (List){0};
    return first.count == 1 && dim_is_constant(first.entries[0])
               ? axis_position(first.entries[0]->constant, coordinates->count)
               : -1;
}

/* Those of x and of y together, as after a Concat. */
static Coordinates merged(Coordinates all, const Coordinates *more)
{
    for (int i = 0; i < more->count; i++) {
        bool known = false;
        for (int k = 0; k < all.count; k++)
            known |= all.sizes[k] == more->sizes[i];
        if (!known && all.count < MOST_COORDINATES)
            all.sizes[all.count++] = more->sizes[i];
        all.channel_axis = known ? all.channel_axis : 0;
    }
    return all;
}

const Coordinates *passed_coordinates(const Visit *visit, int result)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    const Node *node = site->node;
    Coordinates all = {0};
    for (int i = 0; i < node->input_count; i++) {
        TensorNotes notes = tensor_notes(search, node->inputs[i]);
        if (!notes.coordinates || operand_role(site->meaning, i) == ROLE_INDICES)
            continue;
        /* A product with the table itself is an expected position; with anything else it is a layer. */
        bool in_place = node_is(node, "Add") || node_is(node, "Sub") || node_is(node, "Mul") ||
                        node_is(node, "Clip") || node_is(node, "Cast");
        if (!in_place && site->meaning->result != RESULT_COPIED && site->meaning->result != RESULT_SUMMED &&
            !(site->meaning->multiply_adds && site->meaning->any_rank && !notes.from_inputs))
            return NULL;
        int64_t channel = i ? -1 : picked_channel(visit, notes.coordinates, result);
        Coordinates own =
            channel < 0 ? *notes.coordinates : (Coordinates){1, {notes.coordinates->sizes[channel]}};
        own.channel_axis = in_place ? own.channel_axis : 0;
        all = all.count ? merged(all, &own) : own;
    }
    return all.count ? COPY_ARRAY(search->arena, Coordinates, &all, 1) : NULL;
}
