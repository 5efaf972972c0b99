/* Resize and Upsample. The kernel multiplies in float32 and truncates, and so do these rules. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "ops/families.h"
#include "ops/operands.h"

/* Whether a product in float32 of `scale` and any n truncates to n*p//q, for results below 2^23/q. */
static bool scale_is_fraction(float scale, int64_t p, int64_t q)
{
    /* A scale just below the fraction is harmless only if the product always rounds back up to a whole
     * number. */
    double error = ((double)scale * q - p) / p;
    return error <= FLT_EPSILON / 2 && error > -FLT_EPSILON / 4;
}

static Size times_fraction(Op *op, Size size, Size numerator, int64_t denominator)
{
    Size product = size_is(numerator, 1) ? size : times(op, size, numerator);
    return denominator == 1 ? product : floor_divide(op, product, number(op, denominator));
}

/* `source` is where the scale came from. */
static Size scaled_by_number(Op *op, Size size, float scale, Size source)
{
    if (!(scale > 0))
        conflict(op, "a scale is %g, but must be above 0", scale);
    if (scale == 1)
        return size;
    if (is_number(size)) {
        float product = scale * (float)number_of(size);
        if (!(product < 0x1p62F))
            conflict(op, "a scale of %g makes the result too large", scale);
        return derived(op, dim_constant(op_pool(op), (int64_t)product), size, source);
    }
    for (int64_t q = 1; q <= LIMIT_SCALE_DENOMINATOR && scale < 0x1p24F; q++) {
        int64_t p = (int64_t)((double)scale * q + 0.5);
        if (p > 0 && scale_is_fraction(scale, p, q)) {
            DimPool *pool = op_pool(op);
            const Dim *product = dim_multiply(pool, size.dim, dim_constant(pool, p));
            return derived(op, dim_floor_divide(pool, product, dim_constant(pool, q)), size, source);
        }
    }
    return unknown_size(op);
}

/* floor(size * scale), where rounding cannot make that false. */
static Size scaled(Op *op, Size size, Real scale)
{
    if (scale.kind == REAL_NUMBER) {
        Size source = scale.numerator.dim ? scale.numerator : number(op, 1);
        return scaled_by_number(op, size, (float)scale.number, source);
    }
    if (scale.kind != REAL_RATIO)
        return unknown_size(op);
    if (is_number(scale.numerator))
        return scaled_by_number(op, size, (float)number_of(scale.numerator) / (float)scale.denominator,
                                scale.numerator);
    bool exact = (scale.denominator & (scale.denominator - 1)) == 0;
    return exact ? times_fraction(op, size, scale.numerator, scale.denominator) : unknown_size(op);
}

/* The input, and the axes that the scales or sizes speak of. */
typedef struct {
    Shape x;
    int count;
    int axes[LIMIT_RANK];
} Resized;

/* `listed` is how many scales or sizes there are, or -1. */
static Resized resized_axes(Op *op, int listed)
{
    Ints axes = attribute_ints(op, "axes");
    Resized resized = {.x = input(op, 0)};
    if (axes.count <= 0 && listed > 0 && listed <= LIMIT_RANK && !has_rank(resized.x))
        resized.x = input_of_rank(op, 0, listed);
    if (!has_rank(resized.x))
        return resized;

    uint64_t seen = 0;
    for (int i = 0; i < (axes.count > 0 ? axes.count : resized.x.rank); i++) {
        int index = axes.count > 0 ? axis_index(op, axes.items[i], resized.x.rank) : i;
        if (seen >> index & 1)
            conflict(op, "axes names axis %d twice", index);
        seen |= UINT64_C(1) << index;
        resized.axes[resized.count++] = index;
    }
    if (listed >= 0 && listed != resized.count)
        conflict(op, "there are %d scales or sizes for %d axes", listed, resized.count);
    if (strcmp(attribute_string(op, "coordinate_transformation_mode", ""), "tf_crop_and_resize") == 0)
        require_input_count(op, 1, number(op, 2 * resized.count),
                            "the region must have a start and an end for each axis");
    return resized;
}

static void resize_by_scales(Op *op, Reals scales)
{
    Resized resized = resized_axes(op, scales.count);
    Shape y = resized.x;
    for (int i = 0; i < resized.count; i++) {
        int index = resized.axes[i];
        y = with_axis(op, y, index,
                      scales.count < 0 ? unknown_size(op) : scaled(op, y.sizes[index], scales.items[i]));
    }
    set_output(op, 0, y);
}

enum { STRETCH, NOT_LARGER, NOT_SMALLER };

/* round(size * scale), with the one scale that keeps all axes within, or beyond, the wanted sizes. */
static Size proportional(Op *op, const Resized *resized, Values wanted, Size size, int policy)
{
    bool square = true, numbers = is_number(size);
    Size bound = wanted.items[0];
    for (int i = 0; i < resized->count; i++) {
        Size side = resized->x.sizes[resized->axes[i]];
        square = square && side.dim == size.dim;
        numbers = numbers && is_number(side) && number_of(side) > 0 && is_number(wanted.items[i]);
        bound = (policy == NOT_LARGER ? minimum : maximum)(op, bound, wanted.items[i]);
    }
    if (square || !numbers)
        return square ? bound : unknown_size(op);

    float scale = 0;
    for (int i = 0; i < resized->count; i++) {
        float ratio =
            (float)number_of(wanted.items[i]) / (float)number_of(resized->x.sizes[resized->axes[i]]);
        if (i == 0 || (policy == NOT_LARGER ? ratio < scale : ratio > scale))
            scale = ratio;
    }
    float product = scale * (float)number_of(size);
    if (!(product >= 0 && product < 0x1p62F))
        conflict(op, "the sizes give a negative or too large result");
    return derived(op, dim_constant(op_pool(op), (int64_t)(product + 0.5)), size, bound);
}

static void resize_to_sizes(Op *op, Values wanted)
{
    Resized resized = resized_axes(op, wanted.count);
    int policy =
        attribute_choice(op, "keep_aspect_ratio_policy", CHOICES("stretch", "not_larger", "not_smaller"));
    Shape y = resized.x;
    for (int i = 0; i < resized.count; i++) {
        int index = resized.axes[i];
        Size size = wanted.count < 0    ? unknown_size(op)
                    : policy == STRETCH ? wanted.items[i]
                                        : proportional(op, &resized, wanted, resized.x.sizes[index], policy);
        /* An axis that may be empty may stay so. */
        if (policy == STRETCH && size.dim != y.sizes[index].dim &&
            y.sizes[index].dim->bounds[USUALLY].low > 0)
            at_most_because(op, number(op, 1), size, "it cannot resize an axis to nothing");
        y = with_axis(op, y, index, size);
    }
    set_output(op, 0, y);
}

/* [D...] -> [floor(D * scale)...] */
static void resize_by_operand(Op *op)
{
    shape_operand(op, 1);
    resize_by_scales(op, input_reals(op, 1));
}

/* The same, or [sizes...]; only on `axes`, if there are any. */
static void resize(Op *op)
{
    shape_operand(op, 2);
    shape_operand(op, 3);
    /* Empty scales stand for omitted ones. */
    bool scales = has_input(op, 2) && shape_fixed_count(input(op, 2)) != 0, sizes = has_input(op, 3);
    if (!scales && !sizes)
        conflict(op, "it needs either scales or sizes, and has neither");
    if (sizes && shape_fixed_count(input(op, 2)) > 0)
        conflict(op, "it takes either scales or sizes, and has both");
    if (!sizes)
        resize_by_scales(op, input_reals(op, 2));
    else
        resize_to_sizes(op, input_values(op, 3));
}

static void enlarge(Op *op, Reals scales)
{
    for (int i = 0; i < scales.count; i++)
        if (scales.items[i].kind == REAL_NUMBER && scales.items[i].number < 1)
            conflict(op, "a scale is %g, but must be at least 1", scales.items[i].number);
    resize_by_scales(op, scales);
}

/* As Resize, with scales of at least 1. */
static void upsample_by_operand(Op *op)
{
    shape_operand(op, 1);
    enlarge(op, input_reals(op, 1));
}

static Real real_number(double value)
{
    return (Real){.kind = REAL_NUMBER, .number = value};
}

/* As Resize, with the scales as an attribute; the very first form has one each for height and width. */
static void upsample(Op *op)
{
    if (attribute(op, "height_scale")) {
        required_attribute(op, "width_scale");
        Real scales[] = {real_number(1), real_number(1), real_number(attribute_float(op, "height_scale", 1)),
                         real_number(attribute_float(op, "width_scale", 1))};
        enlarge(op, (Reals){COUNT_OF(scales), scales});
        return;
    }
    const Attribute *given = required_attribute(op, "scales");
    if (given->kind != ATTRIBUTE_FLOATS && given->kind != ATTRIBUTE_INTS)
        malformed(op, "scales must be a list of numbers");
    Real *scales = NEW_ARRAY(op_arena(op), Real, given->count);
    for (int i = 0; i < given->count; i++)
        scales[i] = real_number(given->kind == ATTRIBUTE_FLOATS ? given->floats[i] : (double)given->ints[i]);
    enlarge(op, (Reals){given->count, scales});
}

/* Which entry of the scales or of the region speaks of that axis, or -1. */
static int entry_of_axis(const Site *site, int axis, int rank)
{
    const Attribute *axes = site_attribute(site, "axes");
    if (!axes || !axes->ints)
        return axis;
    for (int i = 0; i < axes->count; i++)
        if (axis_position(axes->ints[i], rank) == axis)
            return i;
    return -1;
}

/* NAN unless that element is a known number. */
static double known_real(const Fact *fact, int index)
{
    bool known = fact->reals && index < fact->value_count && fact->reals[index].kind == REAL_NUMBER;
    return known ? fact->reals[index].number : NAN;
}

static double scale_of(const Site *site, int entry)
{
    const Attribute *scales = site_attribute(site, "scales");
    if (scales && scales->floats && entry < scales->count)
        return scales->floats[entry];
    return known_real(operand_fact(site, site->opset < 11 ? 1 : 2), entry);
}

/* An axis that keeps its size is still resampled by a scale such as 1.2 on 3 positions, or by a crop. */
static AxisUse resized_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    int entry = entry_of_axis(site, axis, rank);
    if (entry < 0)
        return AXIS_APART;
    if (islessgreater(scale_of(site, entry), 1.0))
        return AXIS_WINDOW;
    if (strcmp(site_string(site, "coordinate_transformation_mode", ""), "tf_crop_and_resize") == 0) {
        const Fact *region = operand_fact(site, 1);
        double start = known_real(region, entry), end = known_real(region, region->value_count / 2 + entry);
        if (isnan(start) || isnan(end))
            return axis > 1 ? AXIS_WINDOW : AXIS_UNKNOWN;
        if (start != 0 || end != 1)
            return AXIS_WINDOW;
    }
    return where_resized(site, axis, AXIS_WINDOW);
}

static const Meaning RESIZING = {"data:f* sizes...", resized_axis};
/* In memory, the channels are interleaved with the pixels. */
static const Meaning BLOCKED_RESIZING = {"data:f?w*", resized_axis};

static const Rule RULES[] = {
    {"Resize", 10, "T f32 > T", resize_by_operand, &RESIZING},
    {"Resize", 11, "T _ f32 i64? > T", resize, &RESIZING},
    {"Resize", 13, "T _? f32? i64? > T", resize, &RESIZING},
    {"Upsample", 1, "T > T", upsample, &RESIZING},
    {"Upsample", 9, "T f32 > T", upsample_by_operand, &RESIZING, 10},
};

static const Rule BLOCKED[] = {
    {"Upsample", 1, "T > T", upsample, &BLOCKED_RESIZING},
};

static const Rule NHWC[] = {
    {"Resize", 11, "T _? f32? i64? > T", resize, &RESIZING},
};

RULE_FAMILY(RESIZE_RULES, "", "Images", RULES);
RULE_FAMILY(BLOCKED_RESIZE_RULES, BLOCKED_DOMAIN, "Images", BLOCKED);
RULE_FAMILY(NHWC_RESIZE_RULES, NHWC_DOMAIN, "Images", NHWC);
