#include "table/grade.h"

#include <math.h>

#include "table/families.h"

static bool is_usual_range(double start, double span)
{
    static const double ranges[][2] = {{0, 1}, {-1, 1}, {-0.5, 0.5}, {0, PI}, {0, 2 * PI}, {-PI, PI}};
    for (int i = 0; i < COUNT_OF(ranges); i++)
        if (fmin(start, start + span) == ranges[i][0] && fmax(start, start + span) == ranges[i][1])
            return true;
    return false;
}

/* From 0, or around it, over a span such as 10 or 255 that all channels share. */
static bool is_plain_range(const Line *line, double start, double span)
{
    for (int64_t i = 0; i < line->offsets->count; i++)
        if (line_axis_of(line, i) >= 0 && fabs(line->steps[line_axis_of(line, i)]->items[i]) != fabs(span))
            return false;
    double digit = pow(10, floor(log10(fabs(span))));
    return (start == 0 || start == -span / 2) && (fabs(span) == 255 || fmod(span, digit) == 0);
}

static Grade grade_plain_count(const Line *line, int64_t channel, int axis)
{
    double step = line->steps[axis]->items[channel], start = line->offsets->items[channel] / step;
    bool from_edge = start == 0 || start == 1 || start == 2;
    for (int i = 0; i < axis; i++)
        if (line_steps_along(line, i, channel))
            return from_edge ? GRADE_USUAL : GRADE_ROUND;
    /* 0 and 1 alone may as well be the two ends of a range. */
    if (step == 1 && (fabs(start) == 0.5 || (from_edge && line->level->axes[axis].old > 2)))
        return GRADE_IN_CELLS;
    return from_edge || fabs(start) == 0.5 ? GRADE_USUAL : GRADE_ROUND;
}

static Grade grade_flattened(const Line *line, int64_t channel, int axis)
{
    for (int i = 0; i < line->level->rank; i++)
        if (has_axis(line->used, i) && line->steps[i]->items[channel] != line->steps[axis]->items[channel])
            return GRADE_NONE;
    return __builtin_popcount(line->used) > 1 ? GRADE_IN_CELLS : GRADE_NONE;
}

/* For a ruler that divides by the size. Where the plain count has round steps, its span is round by chance.
 */
static Grade grade_divided(const Fitter *fitter, const Line *line, Ruler ruler, int64_t channel, Grade plain)
{
    int axis = line_axis_of(line, channel);
    LevelAxis along = line->level->axes[axis];
    double span = line->steps[axis]->items[channel], start = line->offsets->items[channel];
    if (is_usual_range(start, span) ||
        (element_is_float(line->level->old->element) && !line->level->length &&
         is_plain_range(line, start, span) &&
         !is_stride(fitter, along, span / (double)(along.old - (ruler.unit == UNIT_LAST)))))
        return GRADE_USUAL;
    if (plain >= GRADE_ROUND)
        return GRADE_NONE;
    if (line->round_steps && line->round_offsets)
        return GRADE_ROUND;
    return ruler.unit == UNIT_LAST || ruler.halves == 1 ? GRADE_FITS : GRADE_NONE;
}

Grade grade_channel(const Fitter *fitter, const Line *line, Ruler ruler, int64_t channel, Grade plain)
{
    int axis = line_axis_of(line, channel);
    if (axis < 0 || (line->level->axes[axis].batch && ruler.unit != UNIT_FLATTENED))
        return GRADE_IN_CELLS;
    double step = line->steps[axis]->items[channel], offset = line->offsets->items[channel];
    if (ruler.unit == UNIT_SIZE || ruler.unit == UNIT_LAST)
        return grade_divided(fitter, line, ruler, channel, plain);
    if (ruler.unit == UNIT_PIXEL || ruler.unit == UNIT_LAST_PIXEL) {
        double cells = (double)line->level->axes[axis].old,
               pixels = old_size(fitter, line->level->axes[axis].input);
        bool whole_stride =
            ruler.unit == UNIT_PIXEL ? fmod(pixels, cells) == 0 : fmod(pixels - 1, cells - 1) == 0;
        return step == 1 && (offset == 0 || offset == -0.5) && !whole_stride ? GRADE_USUAL : GRADE_NONE;
    }
    if (ruler.unit == UNIT_INPUT_SHARE)
        return offset == 0 && is_stride(fitter, line->level->axes[axis], step) ? GRADE_SIZE : GRADE_NONE;
    if (!line->round_steps)
        return ruler.words ? GRADE_NONE : GRADE_FITS;
    if (ruler.unit == UNIT_FLATTENED)
        return grade_flattened(line, channel, axis);
    if (!ruler_is_shifted(ruler))
        return grade_plain_count(line, channel, axis);
    return offset != 0           ? GRADE_NONE
           : step != round(step) ? GRADE_SIZE
           : ruler.after         ? GRADE_IN_CELLS
                                 : GRADE_USUAL;
}
