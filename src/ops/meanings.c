#include "ops/meanings.h"

#include <string.h>

#include "ops/families.h"

const Meaning ELEMENTWISE = {"data:a*...", .any_rank = true};
const Meaning ELEMENTWISE_WITH_SETTINGS = {"data:a* setting...", .any_rank = true};
const Meaning CONVERSION = {"data:a* data:m*", .result = RESULT_COPIED, .any_rank = true};
const Meaning ROWWISE = {"data:a*c weight..."};
const Meaning COMBINATION = {"data:c*..."};
const Meaning REGROUPING = {"data:r* sizes", .result = RESULT_COPIED};
const Meaning SQUEEZING = {"data:r* axes", .result = RESULT_COPIED};
const Meaning LOOKUP = {"weight indices:a* setting setting"};

AxisUse along_axis(const Site *site, int64_t fallback, int axis, int rank, AxisUse use)
{
    int named = axis_position(site_int(site, "axis", fallback), rank);
    return named < 0 ? AXIS_UNKNOWN : axis == named ? use : AXIS_APART;
}

AxisUse combined_from_axis(const Site *site, int64_t fallback, int axis, int rank)
{
    int first = axis_position(site_int(site, "axis", fallback), rank);
    return first < 0 ? AXIS_UNKNOWN : axis >= first ? AXIS_COMBINED : AXIS_APART;
}

AxisUse along_listed(const Site *site, int operand, int axis, int rank, AxisUse use, AxisUse absent)
{
    const Attribute *attribute = site_attribute(site, "axes");
    const Fact *fact = operand_fact(site, operand);
    if (attribute ? !attribute->count
                  : site_operand(site, operand) == NO_ID || !shape_fixed_count(fact->shape))
        return absent;
    if (attribute ? !attribute->ints : !fact->integers)
        return AXIS_UNKNOWN;
    for (int i = 0; i < (attribute ? attribute->count : fact->value_count); i++) {
        if (!attribute && !is_number(fact->integers[i]))
            return AXIS_UNKNOWN;
        if (axis_position(attribute ? attribute->ints[i] : number_of(fact->integers[i]), rank) == axis)
            return use;
    }
    return AXIS_APART;
}

AxisUse where_resized(const Site *site, int axis, AxisUse use)
{
    Shape from = operand_shape(site, 0), to = result_shape(site, 0);
    bool same = axis < from.rank && from.rank == to.rank && from.sizes[axis].dim == to.sizes[axis].dim;
    return same ? AXIS_APART : use;
}

AxisUse selects_along_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return along_axis(site, 0, axis, rank, AXIS_SELECTED);
}

AxisUse combines_along_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return along_axis(site, -1, axis, rank, AXIS_COMBINED);
}

bool is_channel_axis(const Site *site, int axis, int rank)
{
    bool last = site_int(site, "channels_last", 0) || strcmp(site->node->domain, NHWC_DOMAIN) == 0 ||
                strncmp(site->node->op_type, "Nhwc", strlen("Nhwc")) == 0;
    return axis == (last ? rank - 1 : 1);
}

Quantity times_axes(Arena *arena, const Site *site, Quantity product, Shape shape, int first, int end)
{
    if (!has_rank(shape) || first < 0 || end > shape.rank)
        return COST_NOT_KNOWN;
    for (int axis = first; axis < end; axis++) {
        Quantity size = quantity_of(arena, site->analysis->pool, shape.sizes[axis].dim);
        product = quantity_multiply(arena, site->analysis->pool, &product, &size);
    }
    return product;
}

static Quantity one(Arena *arena, const Site *site)
{
    return quantity_of(arena, site->analysis->pool, dim_constant(site->analysis->pool, 1));
}

Quantity count_elements(Arena *arena, const Site *site, Shape shape)
{
    return times_axes(arena, site, one(arena, site), shape, 0, shape.rank);
}

Quantity count_positions(Arena *arena, const Site *site, Shape shape, int axis)
{
    return times_axes(arena, site, one(arena, site), shape, axis, axis + 1);
}
