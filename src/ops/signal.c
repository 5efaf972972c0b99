/* Fourier transforms, windows and filter banks. A last axis of 1 is a real number, and of 2 a complex one. */
#include "base/limits.h"
#include "ops/families.h"
#include "ops/operands.h"

static Size one_side(Op *op, Size length)
{
    return plus_number(op, floor_divide(op, length, number(op, 2)), 1);
}

static Size both_sides(Op *op, Size bins)
{
    return plus_number(op, times_number(op, bins, 2), -2);
}

static void require_components(Op *op, Size components)
{
    at_most_because(op, components, number(op, 2),
                    "the last axis must be 1 for real numbers or 2 for complex ones");
}

/* [..., L, ..., 1 or 2] -> [..., length, ..., 2]; one-sided it is length//2 + 1, and back again real. */
static void dft(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 2, LIMIT_RANK);
    shape_operand(op, 1);
    shape_operand(op, 2);
    /* At rank 2 the standard sees one signal and the kernel a batch of them. */
    if (x.rank <= 2)
        return;
    bool onesided = attribute_flag(op, "onesided"), to_real = onesided && attribute_flag(op, "inverse");
    require_components(op, axis(op, x, -1));
    Shape y = with_axis(op, x, -1, number(op, to_real ? 1 : 2));

    Size along = has_input(op, 2) ? input_scalar(op, 2)
                                  : number(op, op_opset(op) >= 20 ? -2 : attribute_int(op, "axis", 1));
    if (!is_number(along)) {
        bool resized = onesided || has_input(op, 1);
        set_output(op, 0, resized ? with_axis(op, unknown_of_rank(op, y.rank), -1, axis(op, y, -1)) : y);
        return;
    }
    int index = axis_index(op, number_of(along), x.rank);
    if (index == x.rank - 1)
        conflict(op, "the last axis holds the parts of a number, and cannot be transformed");
    Size length = has_input(op, 1) ? input_scalar(op, 1)
                  : to_real        ? both_sides(op, x.sizes[index])
                                   : x.sizes[index];
    set_output(op, 0, with_axis(op, y, index, onesided && !to_real ? one_side(op, length) : length));
}

/* [B, L, 1 or 2] -> [B, (L - frame)//step + 1, frame or frame//2 + 1, 2] */
static void stft(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 2, 3);
    if (x.rank == 3)
        require_components(op, x.sizes[2]);
    shape_operand(op, 1);
    shape_operand(op, 3);
    Size length = axis(op, x, 1), step = input_scalar(op, 1);
    Size frame = has_input(op, 3) ? input_scalar(op, 3) : length;
    if (has_input(op, 2)) {
        Size window = input_of_rank(op, 2, 1).sizes[0];
        frame = has_input(op, 3) ? equal_because(op, window, frame, "the window must be as long as a frame")
                                 : window;
    }
    at_most_because(op, number(op, 1), step, "the step between frames must be at least 1");
    at_most_because(op, frame, length, "a frame must fit in the signal");
    Size frames = plus_number(op, floor_divide(op, minus(op, length, frame), step), 1);
    Size bins = attribute_int(op, "onesided", 1) ? one_side(op, frame) : frame;
    set_output(op, 0, SHAPE(axis(op, x, 0), frames, bins, number(op, 2)));
}

/* size -> [size] */
static void window_function(Op *op)
{
    set_output_type(op, 0, attribute_int(op, "output_datatype", ELEMENT_FLOAT32));
    shape_operand(op, 0);
    set_output(op, 0, SHAPE(input_scalar(op, 0)));
}

/* bands, length -> [length//2 + 1, bands] */
static void mel_weight_matrix(Op *op)
{
    set_output_type(op, 0, attribute_int(op, "output_datatype", ELEMENT_FLOAT32));
    shape_operand(op, 0);
    shape_operand(op, 1);
    Size bands = input_scalar(op, 0);
    set_output(op, 0, SHAPE(one_side(op, input_scalar(op, 1)), bands));
}

/* [..., L] -> [..., L//2 + 1, 2] */
static void rfft(Op *op)
{
    Shape x = input(op, 0);
    if (attribute_int(op, "onesided", 1))
        x = with_axis(op, x, -1, one_side(op, axis(op, x, -1)));
    set_output(op, 0, join_shapes(op, x, SHAPE(number(op, 2))));
}

/* [..., bins, 2] -> [..., 2*(bins - 1)] */
static void irfft(Op *op)
{
    Shape x = without_axis(op, input_of_rank_between(op, 0, 2, LIMIT_RANK), -1);
    set_output(op, 0,
               attribute_int(op, "onesided", 1) ? with_axis(op, x, -1, both_sides(op, axis(op, x, -1))) : x);
}

/* [..., 2], [..., 2] -> their broadcast */
static void complex_mul(Op *op)
{
    set_output(op, 0, broadcast(op, input(op, 0), input(op, 1)));
}

/* The axis is an attribute until opset 20, and an operand from then on. */
static AxisUse transformed_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    AxisUse by_default =
        axis == (site->opset < 20 ? axis_position(site_int(site, "axis", 1), rank) : rank - 2) ? AXIS_COMBINED
                                                                                               : AXIS_APART;
    return along_listed(site, 2, axis, rank, AXIS_COMBINED, by_default);
}

static const Meaning TABLE = {"sizes..."};
static const Meaning FOURIER = {"data:f*c sizes axes", transformed_axis};
static const Meaning FRAMING = {"data:aw* sizes weight sizes"};

static const Rule RULES[] = {
    {"BlackmanWindow", 17, "index > _", window_function, &TABLE},
    {"DFT", 17, "T index? > T", dft, &FOURIER},
    {"DFT", 20, "T index? i64? > T", dft, &FOURIER},
    {"HammingWindow", 17, "index > _", window_function, &TABLE},
    {"HannWindow", 17, "index > _", window_function, &TABLE},
    {"MelWeightMatrix", 17, "index index index T T > _", mel_weight_matrix, &TABLE},
    {"STFT", 17, "T index T? index? > T", stft, &FRAMING},
};

static const Rule MICROSOFT[] = {
    {"ComplexMul", 1, "T T > T", complex_mul},
    {"ComplexMulConj", 1, "T T > T", complex_mul},
    {"Irfft", 1, "T > T", irfft},
    {"Rfft", 1, "T > T", rfft},
};

RULE_FAMILY(SIGNAL_RULES, "", "Signals", RULES);
RULE_FAMILY(MICROSOFT_SIGNAL_RULES, MICROSOFT_DOMAIN, "Signals", MICROSOFT);
