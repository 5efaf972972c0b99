#include "table/line.h"

#include <math.h>

#include "table/families.h"

bool line_steps_along(const Line *line, int axis, int64_t channel)
{
    return has_axis(line->used, axis) && line->steps[axis]->items[channel] != 0;
}

int line_axis_of(const Line *line, int64_t channel)
{
    int axis = line->level->rank - 1;
    while (axis >= 0 && !line_steps_along(line, axis, channel))
        axis--;
    return axis;
}

/* From its two ends. Two points prove nothing, so then the step of every channel has to be round. */
static void measure_steps(const Fitter *fitter, Line *line, int axis, const int64_t *starts,
                          const Dense *positions)
{
    const Dense *old = line->level->old;
    int64_t last = positions->count - 1, distance = last * dense_stride(old, axis);
    double span = positions->items[last] - positions->items[0];
    bool any = false, all = true;
    line->steps[axis] = new_channels(fitter, line->level, indexed_axes(line->level));
    for (int64_t i = 0; i < line->offsets->count; i++) {
        double first = old->items[starts[i]], end = old->items[starts[i] + distance],
               step = first == end ? 0 : (end - first) / span;
        bool is_round = snap_to_round(&step, line->tolerance->items[i] / fabs(span));
        any |= is_round && step != 0;
        all &= is_round;
        line->steps[axis]->items[i] = step;
    }
    line->round_steps &= last > 1 ? any : all;
}

Dense *line_tolerance(const Fitter *fitter, const Level *level)
{
    Dense *tolerance = new_channels(fitter, level, indexed_axes(level));
    Cursor channel = cursor_over(fitter->arena, tolerance, level->old);
    double rounding = rounding_of(level->old->element);
    for (int64_t i = 0; i < level->old->count; i++) {
        double *most = &tolerance->items[cursor_next(&channel)], size = fabs(level->old->items[i]);
        /* Dividing by a size leaves even whole numbers a little off. */
        *most = isfinite(size) && size * (rounding + 1e-14) > *most ? size * (rounding + 1e-14) : *most;
    }
    return tolerance;
}

/*
 * A level of a single cell shows no step. It takes that of the level before, if that is the same for any
 * level: one cell, or the whole image.
 */
static bool borrow_steps(Line *line, const Line *before, Ruler ruler, int axis)
{
    if (!before || before->level->rank != line->level->rank || before->offsets->count != line->offsets->count)
        return false;
    for (int64_t i = 0; has_axis(before->used, axis) && i < before->offsets->count; i++)
        if (line_steps_along(before, axis, i) && ruler.unit != UNIT_SIZE &&
            before->steps[axis]->items[i] != 1)
            return false;
    line->steps[axis] = before->steps[axis];
    line->used |= before->used & 1U << axis;
    return true;
}

bool line_measure(const Fitter *fitter, Line *line, const Line *before, Ruler ruler)
{
    const Level *level = line->level;
    line->offsets = new_channels(fitter, level, indexed_axes(level));
    line->round_steps = line->round_offsets = true;
    const int64_t *starts = channel_starts(fitter, level, line->offsets);
    /* An offset is as exact as the first element, but for what computing in single precision has added. */
    double origins[MOST_LEVEL_AXES],
        single_share = rounding_of(ELEMENT_FLOAT32) /
                       fmax(rounding_of(level->old->element), rounding_of(ELEMENT_FLOAT32));
    for (int axis = 0; axis < level->rank; axis++) {
        bool single = level->axes[axis].old == 1 && !level->axes[axis].batch;
        if (single && !borrow_steps(line, before, ruler, axis))
            return false;
        if (!has_axis(line->used, axis))
            continue;
        line->positions[axis] = ruler_positions(fitter, ruler, level, line->used, axis);
        if (!line->positions[axis])
            return false;
        const Dense *positions =
            expression_evaluate(fitter->arena, line->positions[axis], level, fitter->old);
        origins[axis] = positions->items[0];
        if (!single)
            measure_steps(fitter, line, axis, starts, positions);
    }
    for (int64_t i = 0; i < line->offsets->count; i++) {
        double *offset = &line->offsets->items[i];
        *offset = level->old->items[starts[i]];
        for (int axis = 0; axis < level->rank; axis++)
            *offset -= has_axis(line->used, axis) ? line->steps[axis]->items[i] * origins[axis] : 0;
        if (line_axis_of(line, i) >= 0)
            line->round_offsets &=
                snap_to_round(offset, rounding_of(level->old->element) *
                                              fmax(fabs(*offset), fabs(level->old->items[starts[i]])) +
                                          line->tolerance->items[i] * single_share);
    }
    return true;
}

const Expression *line_formula(const Fitter *fitter, const Line *line, const Expression *offsets)
{
    Arena *arena = fitter->arena;
    const Expression *sum = offsets;
    for (int axis = 0; axis < line->level->rank; axis++)
        if (has_axis(line->used, axis))
            sum = expression_apply(arena, "Add", sum,
                                   expression_apply(arena, "Mul", line->positions[axis],
                                                    expression_numbers(arena, line->steps[axis])));
    return sum;
}

bool is_stride(const Fitter *fitter, LevelAxis axis, double number)
{
    double pixels = axis.input ? old_size(fitter, axis.input) : NAN;
    return number >= 2 && number == round(number) && fabs(number * (double)axis.old - pixels) < number;
}
