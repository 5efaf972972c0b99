/* Grids and counts: each channel is an offset, plus a step times the position along each axis. */
#include <math.h>

#include "table/families.h"
#include "table/ruler.h"

/* How well a ruler explains a table. Those with the highest grade are its readings. */
typedef enum {
    GRADE_NONE,
    GRADE_FITS,    /* Its numbers are not round. */
    GRADE_ROUND,   /* They are round, and no more. */
    GRADE_SIZE,    /* An offset or a step that would be arbitrary is a size. */
    GRADE_USUAL,   /* A count from 0 or 1, or coordinates from 0 to 1 or from -1 to 1. */
    GRADE_IN_CELLS /* It counts cells, one by one. */
} Grade;

/* Smaller numbers equal some size by chance. */
enum { LEAST_TELLING_NUMBER = 3 };

/* One level, measured with one ruler. */
typedef struct {
    const Level *level;
    AxisSet used;
    Dense *offsets, *tolerance, *steps[MOST_LEVEL_AXES];
    const Expression *positions[MOST_LEVEL_AXES];
    bool round_steps, round_offsets;
} Line;

static bool steps_along(const Line *line, int axis, int64_t channel)
{
    return has_axis(line->used, axis) && line->steps[axis]->items[channel] != 0;
}

/* The last axis along which the channel steps, or -1 if it is the same everywhere. */
static int axis_of_channel(const Line *line, int64_t channel)
{
    int axis = line->level->rank - 1;
    while (axis >= 0 && !steps_along(line, axis, channel))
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
    line->steps[axis] = new_channels(fitter, line->level, changed_axes(line->level));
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

static Dense *tolerance_of(const Fitter *fitter, const Level *level)
{
    Dense *tolerance = new_channels(fitter, level, changed_axes(level));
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
        if (steps_along(before, axis, i) && ruler.unit != UNIT_SIZE && before->steps[axis]->items[i] != 1)
            return false;
    line->steps[axis] = before->steps[axis];
    line->used |= before->used & 1U << axis;
    return true;
}

/* `line` has its level, the axes in use and the tolerance. */
static bool measure(const Fitter *fitter, Line *line, const Line *before, Ruler ruler)
{
    const Level *level = line->level;
    line->offsets = new_channels(fitter, level, changed_axes(level));
    line->round_steps = line->round_offsets = true;
    const int64_t *starts = channel_starts(fitter, level, line->offsets);
    double origins[MOST_LEVEL_AXES];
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
        if (axis_of_channel(line, i) >= 0)
            line->round_offsets &= snap_to_round(offset, line->tolerance->items[i] / 2);
    }
    return true;
}

static const Expression *formula_of(const Fitter *fitter, const Line *line, const Expression *offsets)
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

/* Whether that many of the input's pixels make one cell of the axis. */
static bool is_stride(const Fitter *fitter, LevelAxis axis, double number)
{
    double pixels = axis.input ? old_size(fitter, axis.input) : NAN;
    return number >= 2 && number == round(number) && fabs(number * (double)axis.old - pixels) < number;
}

static bool is_usual_range(double start, double span)
{
    static const double ranges[][2] = {{0, 1}, {-1, 1}, {-0.5, 0.5}, {0, PI}, {0, 2 * PI}, {-PI, PI}};
    for (int i = 0; i < COUNT_OF(ranges); i++)
        if (fmin(start, start + span) == ranges[i][0] && fmax(start, start + span) == ranges[i][1])
            return true;
    return false;
}

static Grade grade_plain_count(const Line *line, int64_t channel, int axis)
{
    double step = line->steps[axis]->items[channel], start = line->offsets->items[channel] / step;
    bool from_edge = start == 0 || start == 1 || start == 2;
    for (int i = 0; i < axis; i++)
        if (steps_along(line, i, channel))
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

/* `counts` says that the plain count has round steps, which makes most other rulers' numbers round as well.
 */
static Grade grade_channel(const Fitter *fitter, const Line *line, Ruler ruler, int64_t channel, bool counts)
{
    int axis = axis_of_channel(line, channel);
    if (axis < 0 || (line->level->axes[axis].batch && ruler.unit != UNIT_FLATTENED))
        return GRADE_IN_CELLS;
    double step = line->steps[axis]->items[channel], offset = line->offsets->items[channel];
    if (ruler.unit == UNIT_SIZE || ruler.unit == UNIT_LAST)
        return is_usual_range(offset, step)                   ? GRADE_USUAL
               : counts                                       ? GRADE_NONE
               : line->round_steps && line->round_offsets     ? GRADE_ROUND
               : ruler.unit == UNIT_LAST || ruler.halves == 1 ? GRADE_FITS
                                                              : GRADE_NONE;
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

/* One ruler's measure of all levels. */
typedef struct {
    Ruler ruler;
    Line *lines;
    Grade grade;
} Measure;

static Measure measure_table(const Fitter *fitter, const Table *table, const Line *blanks, Ruler ruler,
                             bool counts)
{
    Measure measured = {ruler, COPY_ARRAY(fitter->arena, Line, blanks, table->level_count), GRADE_IN_CELLS};
    for (int k = 0; k < table->level_count && measured.grade; k++) {
        Line *line = &measured.lines[k];
        if (!measure(fitter, line, k ? line - 1 : NULL, ruler))
            return (Measure){0};
        for (int64_t i = 0; i < line->offsets->count; i++) {
            Grade grade = grade_channel(fitter, line, ruler, i, counts);
            measured.grade = grade < measured.grade ? grade : measured.grade;
        }
    }
    return measured;
}

/* The level's stride, if it has one along its last changed axis; else 0. */
static double stride_of(const Fitter *fitter, const Level *level)
{
    AxisSet changed = changed_axes(level);
    LevelAxis axis = changed ? level->axes[31 - __builtin_clz(changed)] : (LevelAxis){0};
    double stride = axis.input ? exp2(round(log2(old_size(fitter, axis.input) / (double)axis.old))) : 0;
    return is_stride(fitter, axis, stride) ? stride : 0;
}

/* Whether a number that the formula would keep is an old size, or that less one, or its reciprocal. */
static bool may_be_size(const Fitter *fitter, const Level *level, double number)
{
    double size = fabs(number) < 1 ? 1 / fabs(number) : fabs(number);
    return size >= LEAST_TELLING_NUMBER &&
           fabs(size - round(size)) <= size * rounding_of(level->old->element) &&
           number != stride_of(fitter, level) &&
           (is_old_length(fitter, round(size)) ||
            (size > 2 * LEAST_TELLING_NUMBER && is_old_length(fitter, round(size) + 1)));
}

/* Counts of the channels that step, and of the others that hold more than 0 or 1; and how many may be sizes.
 */
typedef struct {
    int64_t stepping, sized, constant, size_constants, strides;
    int axes;
    bool centres, has_three;
} Census;

static Census take_census(const Fitter *fitter, const Table *table, const Line *lines)
{
    Census census = {.centres = true};
    for (const Line *line = lines; line < lines + table->level_count; line++) {
        int axes = __builtin_popcount(line->used);
        census.axes = axes > census.axes ? axes : census.axes;
        bool size_offsets = axes > 0;
        for (int64_t i = 0; i < line->offsets->count && changed_axes(line->level); i++) {
            int axis = axis_of_channel(line, i);
            double offset = line->offsets->items[i];
            if (axis < 0) {
                census.constant += offset != 0 && offset != 1;
                census.size_constants += may_be_size(fitter, line->level, offset);
                census.strides += offset != 0 && offset == stride_of(fitter, line->level);
                continue;
            }
            double step = line->steps[axis]->items[i];
            census.stepping++;
            census.sized += fabs(step) > 1 && may_be_size(fitter, line->level, step);
            census.centres &= offset == step / 2;
            census.has_three |= line->level->axes[axis].old > 2;
            size_offsets &= fabs(offset / step) > 1 && may_be_size(fitter, line->level, offset / step);
        }
        census.sized += size_offsets;
    }
    return census;
}

static const char *words_for(const Fitter *fitter, const Table *table, Ruler ruler, Census census)
{
    Text text = {.arena = fitter->arena};
    text_append(&text, !census.stepping  ? census.strides && census.strides == census.constant
                                               ? "each cell's stride"
                                               : "the same at every position"
                       : census.axes < 2 ? "positions"
                       : census.centres  ? "grid of cell centres"
                                         : "grid");
    if (census.stepping && ruler.words)
        text_format(&text, " %s", ruler.words);
    else if (census.stepping && census.axes < 2)
        text_append(&text, " in even steps");
    bool strided = true;
    for (int k = 0; k < table->level_count; k++)
        strided &= stride_of(fitter, &table->levels[k]) > 0;
    if (table->level_count > 1)
        text_format(&text, ", %d levels", table->level_count);
    for (int k = 0; strided && k < table->level_count; k++)
        text_format(&text, "%s%g",
                    k                        ? ", "
                    : table->level_count > 1 ? ", strides "
                                             : ", stride ",
                    stride_of(fitter, &table->levels[k]));
    return text_string(&text);
}

static const Dense *counted_axes(const Fitter *fitter, const Line *line)
{
    Dense *axes = new_channels(fitter, line->level, changed_axes(line->level));
    for (int64_t i = 0; i < axes->count; i++) {
        int axis = axis_of_channel(line, i);
        axes->items[i] =
            axis >= 0 && line->steps[axis]->items[i] == 1 && !line->level->axes[axis].batch ? axis : -1;
    }
    return axes;
}

/*
 * The offsets of priors (x, y, w, h) whose w and h are fixed in pixels, and divided by the input's size. Each
 * goes with the axis of the coordinate two channels before it. NULL if there is no such coordinate.
 */
static const Expression *offsets_in_pixels(const Fitter *fitter, const Line *line)
{
    Arena *arena = fitter->arena;
    const Level *level = line->level;
    /* The part that goes with each axis, and last the part that stays. */
    Dense *parts[MOST_LEVEL_AXES + 1];
    for (int axis = 0; axis <= level->rank; axis++)
        parts[axis] = new_channels(fitter, level, changed_axes(level));
    for (int64_t i = 0; i < line->offsets->count; i++) {
        bool steps = axis_of_channel(line, i) >= 0;
        int axis = steps ? level->rank : i < 2 ? -1 : axis_of_channel(line, i - 2);
        if (axis < 0 || (!steps && !level->axes[axis].input))
            return NULL;
        parts[axis]->items[i] =
            line->offsets->items[i] * (steps ? 1 : old_size(fitter, level->axes[axis].input));
    }
    const Expression *sum = expression_numbers(arena, parts[level->rank]);
    for (int axis = 0; axis < level->rank; axis++)
        if (has_axis(line->used, axis) && level->axes[axis].input)
            sum = expression_apply(arena, "Add", sum,
                                   expression_apply(arena, "Div", expression_numbers(arena, parts[axis]),
                                                    expression_size(arena, level->axes[axis].input)));
    return sum;
}

/* False if some level does not give back its old values. */
static bool add_reading(const Fitter *fitter, const Table *table, Measure measured, bool in_pixels, Fit *fit)
{
    const Expression **levels = NEW_ARRAY(fitter->arena, const Expression *, table->level_count);
    for (int k = 0; k < table->level_count; k++) {
        const Line *line = &measured.lines[k];
        const Expression *offsets =
            in_pixels ? offsets_in_pixels(fitter, line) : expression_numbers(fitter->arena, line->offsets);
        if (!offsets)
            return false;
        levels[k] = formula_of(fitter, line, offsets);
        if (!gives_back(fitter, line->level, levels[k], line->tolerance))
            return false;
    }
    Census census = take_census(fitter, table, measured.lines);
    const char *words = words_for(fitter, table, measured.ruler, census);
    bool has_sizes = ruler_divides(measured.ruler) && census.constant;
    PUSH(fitter->arena, fit->formulas,
         (TableFormula){levels,
                        arena_format(fitter->arena, "%s%s", words,
                                     !has_sizes  ? ""
                                     : in_pixels ? ", with box sizes fixed in pixels"
                                                 : ", with its other numbers as they are"),
                        table->level_count == 1 && measured.ruler.unit == UNIT_CELL
                            ? counted_axes(fitter, measured.lines)
                            : NULL});
    if (has_sizes)
        fit->doubt = "its other numbers may have been divided by the old size too";
    else if (census.sized || (census.constant && census.size_constants == census.constant))
        fit->doubt = "its numbers may themselves be old sizes";
    else if (measured.grade == GRADE_FITS)
        fit->doubt = "its step may have been worked out from the old size";
    return true;
}

/* A narrow integer would overflow, and is more likely a quantised float. Floats do not number samples. */
static bool may_step(const Table *table, const Line *line)
{
    bool integers = element_is_integer(table->element);
    for (int axis = 0; axis < line->level->rank; axis++)
        if (has_axis(line->used, axis) &&
            (integers ? element_bits(table->element) < 32 : line->level->axes[axis].batch))
            return false;
    return true;
}

Fit fit_linear(const Fitter *fitter, const Table *table)
{
    Line *blanks = NEW_ARRAY(fitter->arena, Line, table->level_count);
    for (int k = 0; k < table->level_count; k++) {
        const Level *level = &table->levels[k];
        blanks[k] = (Line){level, axes_in_use(level), .tolerance = tolerance_of(fitter, level)};
        if (!may_step(table, &blanks[k]))
            return (Fit){0};
    }
    Rulers rulers = all_rulers(fitter, table);
    VECTOR(Measure) best = {0};
    bool counts = false;
    for (int i = 0; i < rulers.count; i++) {
        Measure measured = measure_table(fitter, table, blanks, rulers.items[i], counts);
        counts |= !i && measured.grade >= GRADE_ROUND;
        if (best.count && measured.grade > best.items[0].grade)
            best.count = 0;
        bool is_new = measured.grade && (!best.count || measured.grade == best.items[0].grade);
        for (int k = 0; is_new && k < best.count; k++)
            is_new = !rulers_agree(fitter, best.items[k].ruler, measured.ruler, table);
        if (is_new)
            PUSH(fitter->arena, best, measured);
    }
    Fit fit = {0};
    for (int i = 0; i < best.count; i++) {
        Census census = take_census(fitter, table, best.items[i].lines);
        bool is_evident = census.has_three || best.items[i].grade >= GRADE_USUAL;
        if (is_evident && add_reading(fitter, table, best.items[i], false, &fit) &&
            ruler_divides(best.items[i].ruler) && census.constant)
            add_reading(fitter, table, best.items[i], true, &fit);
    }
    return fit;
}
