#include "repair/axis_checks.h"

#include <math.h>

#include "file/data.h"
#include "repair/number_formulas.h"
#include "repair/positions.h"
#include "repair/question.h"
#include "repair/window.h"

static int axes_holding(Shape shape, const Change *change)
{
    int count = 0;
    for (int i = 0; i < shape.rank; i++)
        count += dim_mentions(shape.sizes[i].dim, change->symbol);
    return count;
}

/* A constant that broadcasts along the axis, as the first row of a table would. */
static int constant_with_axis(const Visit *visit, int axes_from_end)
{
    const Site *site = &visit->site;
    for (int i = 0; site->meaning->any_rank && !site->meaning->multiply_adds && i < site->node->input_count;
         i++) {
        Shape shape = operand_shape(site, i);
        TensorNotes notes = tensor_notes(visit->search, site_operand(site, i));
        if (!notes.from_inputs && !notes.counts && shape.rank >= axes_from_end &&
            size_is(shape.sizes[shape.rank - axes_from_end], 1) &&
            (shape.rank > 1 || shape_fixed_count(shape) > 1))
            return i;
    }
    return -1;
}

/* At length 1 a causal mask is a single 0 and a table of positions a single row, and exporters fold both
 * away. */
static bool ask_about_length_one(Visit *visit, int operand, int axis, const Change *change)
{
    Shape shape = operand_shape(&visit->site, operand);
    const Dim *size = shape.sizes[axis].dim;
    int table = constant_with_axis(visit, shape.rank - axis);
    if (table >= 0) {
        Fix fix = operand_fix(visit, table, size);
        fix.doubt = "it may be the first row of a table of positions, whose other rows only a new export has";
        ask_to_keep(visit, fix, "every position gets the same numbers");
        return true;
    }
    for (int i = 0; i < visit->site.node->input_count; i++)
        if (axes_holding(operand_shape(&visit->site, i), change) > 1)
            return false;
    bool is_fused_attention =
        axis_use(&visit->site, operand, axis) == AXIS_COMBINED &&
        operand_with_role(visit->site.meaning, ROLE_STATE) >= 0 && !names_a_batch(visit->site.meaning) &&
        !site_int(&visit->site, "is_causal", site_int(&visit->site, "unidirectional", 0));
    if (axes_holding(result_shape(&visit->site, 0), change) < 2 && !is_fused_attention)
        return false;
    Fix fix = fix_for(visit, size, "operand", shape_text(visit, shape));
    fix.problem = "it lets each position meet every other, along an axis that was 1";
    fix.doubt = "a causal mask or a bias would have vanished at that length, and only a new export has it";
    ask_to_keep(visit, fix, "no mask was lost");
    return true;
}

/* Whether the input has another axis of size 1, such as the length of a single token. */
static bool has_other_one(const Search *search, const Change *change)
{
    Shape input = engine_fact(search->engine, change->input)->shape;
    for (int axis = 0; axis < input.rank; axis++)
        if (axis != change->axis && dim_is(dim_old(search->changes, input.sizes[axis].dim), 1))
            return true;
    return false;
}

bool ask_about_lone_score(Visit *visit)
{
    Changes *changes = visit->search->changes;
    Shape shape = operand_shape(&visit->site, 0);
    if (shape.rank < 3 || !size_is(shape.sizes[shape.rank - 1], 1) ||
        !size_is(shape.sizes[shape.rank - 2], 1) ||
        axis_use(&visit->site, 0, shape.rank - 1) != AXIS_COMBINED)
        return false;
    /* Before opset 13 a Softmax over [N, classes, 1, 1] takes in the last axis too. */
    for (int axis = 0; axis < shape.rank; axis++)
        if (axis_use(&visit->site, 0, axis) == AXIS_COMBINED && !size_is(shape.sizes[axis], 1))
            return false;
    for (int axis = 0; axis < shape.rank; axis++) {
        const Change *change = change_in(changes, shape.sizes[axis].dim);
        if (!change || !change->batch || change->old != 1 || !change->edited ||
            has_other_one(visit->search, change))
            continue;
        Fix fix = operand_fix(visit, 0, shape.sizes[axis].dim);
        fix.doubt =
            "attention among one position does nothing, so the network may attend across the batch here";
        ask_to_keep(visit, fix, "each sample is computed by itself");
        break;
    }
    return false;
}

/* Whether the grid has the image's proportions, or is a list of a whole number of points for each pixel. */
static bool is_scaled_like(Search *search, Shape image, Shape grid)
{
    double scale = 0, points = 1, pixels = 1;
    bool alike = true, is_list = false;
    for (int i = FIRST_SPATIAL_AXIS; i < image.rank; i++) {
        if (!is_number(grid.sizes[i - 1]))
            return false;
        double length = (double)number_of(grid.sizes[i - 1]), side = old_value(search, image.sizes[i].dim);
        alike &= length >= LEAST_TELLING_SIZE && length != side && (!scale || length / side == scale);
        is_list |= length == 1;
        scale = length / side;
        points *= length;
        pixels *= side;
    }
    return alike || (is_list && pixels >= LEAST_TELLING_SIZE && fmod(points, pixels) == 0);
}

/* A sampling grid of half the image's size, or twice, may be meant to keep that scale. */
bool ask_about_scaled_grid(Visit *visit)
{
    Search *search = visit->search;
    Shape image = operand_shape(&visit->site, 0), grid = operand_shape(&visit->site, 1);
    const Dim *resized = NULL;
    for (int i = FIRST_SPATIAL_AXIS; image.rank == grid.rank && i < image.rank; i++)
        resized = dim_is_resized(search->changes, image.sizes[i].dim) ? image.sizes[i].dim : resized;
    if (resized && is_scaled_like(search, image, grid)) {
        Fix fix = operand_fix(visit, 1, resized);
        fix.doubt = "the grid is in proportion to the image, and may have been worked out from its size";
        ask_to_keep(visit, fix, "the grid is the same at every size");
    }
    return false;
}

void ask_about_old_sizes(Visit *visit)
{
    Changes *changes = visit->search->changes;
    Shape shape = operand_shape(&visit->site, 0);
    for (int i = 1; !visit->search->trials && !visit->conflict && i < visit->site.node->input_count; i++) {
        List list =
            operand_role(visit->site.meaning, i) == ROLE_SIZES ? read_list(visit, NULL, i) : (List){0};
        for (int k = 0; list.count > 0 && k < list.count * shape.rank; k++) {
            const Dim *entry = list.entries[k / shape.rank], *size = shape.sizes[k % shape.rank].dim,
                      *old = dim_old(changes, size);
            /* The last position is 1 less, and a bound before the first, counted from the end, 1 more. */
            bool matches = dim_is_constant(entry) && dim_is_constant(old) &&
                           old->constant > GREATEST_COMMON_NUMBER &&
                           (entry == old || dim_is(entry, old->constant - 1) ||
                            dim_is(entry, -old->constant) || dim_is(entry, -old->constant - 1));
            if (matches && dim_new(changes, size) != old && !dim_holds_batch(changes, size)) {
                ask_to_keep(visit, list_fix(visit, size, "list of sizes", list),
                            "it has nothing to do with the size");
                return;
            }
        }
    }
}

/* The first changed size of the shape that is no batch, or NULL. */
static const Dim *changed_length(Changes *changes, Shape shape)
{
    for (int axis = 0; axis < shape.rank; axis++) {
        const Dim *size = shape.sizes[axis].dim;
        if (dim_is_resized(changes, size) && !dim_holds_batch(changes, size))
            return size;
    }
    return NULL;
}

void ask_about_canvas(Visit *visit)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    if (search->trials || visit->conflict ||
        !(node_is(site->node, "ScatterND") || node_is(site->node, "ScatterElements")))
        return;
    const Dim *length = changed_length(search->changes, operand_shape(site, 2));
    if (!length || tensor_notes(search, site_operand(site, 0)).from_inputs ||
        tensor_notes(search, site_operand(site, 1)).from_inputs ||
        changed_length(search->changes, operand_shape(site, 0)))
        return;
    Fix fix = operand_fix(visit, 0, length);
    fix.doubt =
        "more or less is written into it now, and its own size may have been worked out from the old one";
    ask_to_keep(visit, fix, "it has that size whatever is written into it");
}

void check_other_axes(Visit *visit)
{
    for (int i = 0; !visit->search->trials && !visit->conflict && i < visit->site.node->input_count; i++) {
        Shape shape = operand_shape(&visit->site, i);
        for (int axis = 0; axis < shape.rank; axis++) {
            const Change *change = change_in(visit->search->changes, shape.sizes[axis].dim);
            if (!change || change->batch || change->doubted || !change->edited)
                continue;
            if (axis_use(&visit->site, i, axis) == AXIS_UNKNOWN &&
                operand_role(visit->site.meaning, i) != ROLE_SIZES) {
                Fix fix = fix_for(visit, shape.sizes[axis].dim, "operand", shape_text(visit, shape));
                fix.problem = "nothing is known of what it does along the changed axis";
                fix.doubt = "it may have been set up for the old size";
                ask_to_keep(visit, fix, "it takes any size");
                return;
            }
            if (change->old == 1 && ask_about_length_one(visit, i, axis, change))
                return;
        }
    }
}

/* The changed size among these axes that used to be the output's number; or NULL. */
static const Dim *size_that_was(Search *search, Shape shape, ConstantOutput output)
{
    Changes *changes = search->changes;
    const Dim *number = dim_constant(search->pool, output.number);
    for (int axis = 0; axis < shape.rank; axis++) {
        const Dim *size = shape.sizes[axis].dim;
        if (dim_old(changes, size) == number && dim_is_resized(changes, size) &&
            dim_holds_batch(changes, size) == output.is_first_axis)
            return size;
    }
    return NULL;
}

void list_constant_outputs(Search *search)
{
    ValueInfos outputs = view_scope(search->declared, MAIN_SCOPE)->outputs;
    for (int i = 0; i < outputs.count; i++) {
        const char *name = outputs.items[i].name;
        const Data *data = view_constant(search->declared, outputs.items[i].tensor);
        const int64_t *numbers = data && element_is_integer(data->element) && data->count <= MOST_NUMBERS
                                     ? data_integers(search->arena, search->declared->model, data)
                                     : NULL;
        for (int k = 0; numbers && k < data->count; k++)
            if (numbers[k] >= LEAST_TELLING_SIZE)
                PUSH(search->arena, search->constant_outputs, (ConstantOutput){name, numbers[k]});
        if (data && data->rank > 0)
            PUSH(search->arena, search->constant_outputs, (ConstantOutput){name, data->dims[0], true});
    }
}

void ask_about_constant_outputs(Visit *visit)
{
    Search *search = visit->search;
    for (int i = 0; !search->trials && i < search->constant_outputs.count; i++) {
        ConstantOutput output = search->constant_outputs.items[i];
        const Dim *size = size_that_was(search, operand_shape(&visit->site, 0), output);
        size = size ? size : size_that_was(search, result_shape(&visit->site, 0), output);
        if (!size || !change_in(search->changes, size)->edited)
            continue;
        Fix fix = fix_for(visit, size, "size", dim_text(search->scratch, dim_old(search->changes, size)));
        fix.problem = arena_format(search->scratch,
                                   output.is_first_axis
                                       ? "the output %s is a constant with a first axis of %s, the old batch"
                                       : "the output %s is a constant that holds %s, which was a length here",
                                   output.name, fix.before);
        fix.doubt = "only a new export can make it follow the input";
        ask_to_keep(visit, fix, "the outputs that are constants stay the same at every size");
        search->constant_outputs.count = 0;
    }
}
