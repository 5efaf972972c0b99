/* Grids and counts: each channel is an offset, plus a step times the position along each axis. */
#include <math.h>

#include "table/families.h"
#include "table/grade.h"

/* One ruler's measure of all levels. */
typedef struct {
    Ruler ruler;
    Line *lines;
    Grade grade;
} Measure;

static Measure measure_table(const Fitter *fitter, const Table *table, const Line *blanks, Ruler ruler,
                             Grade plain)
{
    Measure measured = {ruler, COPY_ARRAY(fitter->arena, Line, blanks, table->level_count), GRADE_IN_CELLS};
    for (int k = 0; k < table->level_count && measured.grade; k++) {
        Line *line = &measured.lines[k];
        if (!line_measure(fitter, line, k ? line - 1 : NULL, ruler))
            return (Measure){0};
        for (int64_t i = 0; i < line->offsets->count; i++) {
            Grade grade = grade_channel(fitter, line, ruler, i, plain);
            measured.grade = grade < measured.grade ? grade : measured.grade;
        }
    }
    return measured;
}

/* The level's stride, if it has one along its last changed axis; else 0. */
static double stride_of(const Fitter *fitter, const Level *level)
{
    AxisSet changed = indexed_axes(level);
    LevelAxis axis = changed ? level->axes[31 - __builtin_clz(changed)] : (LevelAxis){0};
    double stride = axis.input ? exp2(round(log2(old_size(fitter, axis.input) / (double)axis.old))) : 0;
    return is_stride(fitter, axis, stride) ? stride : 0;
}

/* The axis that a constant channel goes with, as a box's w does with the x two channels before it; or -1. */
static int partner_axis(const Line *line, int64_t channel)
{
    const Level *level = line->level;
    int64_t width = level->axes[level->rank - 1].indexed ? 1 : level->axes[level->rank - 1].old;
    if (channel % width >= 2 && line->used)
        return line_axis_of(line, channel - 2);
    /* Without coordinates, x and y take turns. One of their two axes may be fixed. */
    int last = 31 - __builtin_clz(indexed_axes(level));
    bool is_y = channel % width % 2, follows_another = last > 0 && !level->axes[last - 1].batch;
    if (line->used || level->axes[last].batch)
        return -1;
    if (follows_another && level->axes[last - 1].indexed)
        return last - is_y;
    return last + 2 < level->rank ? (is_y ? last : -1) : follows_another && is_y ? -1 : last;
}

static bool is_near(double number, double wanted, ElementType element)
{
    return fabs(number - wanted) <= fabs(wanted) * rounding_of(element);
}

/* Whether a constant is one of the level's own sizes, or a whole or half number divided by one or by the
 * input's. */
static bool follows_size(const Fitter *fitter, const Level *level, double number)
{
    for (const LevelAxis *axis = level->axes; axis < level->axes + level->rank; axis++) {
        double cells = (double)axis->old, pixels = axis->input ? old_size(fitter, axis->input) : cells;
        if (axis->indexed && !axis->batch &&
            (number == cells ||
             (fabs(number) < 1 &&
              (is_near(2 * number * cells, round(2 * number * cells), level->old->element) ||
               is_near(2 * number * pixels, round(2 * number * pixels), level->old->element)))))
            return true;
    }
    return false;
}

typedef struct {
    int64_t stepping;                  /* Channels that step. */
    int64_t constants, sizes, strides; /* The others that are not 0 or 1; and which of them look like what. */
    int axes;                          /* In use. */
    bool odd_start; /* Each axis has one start, unlike the sides of anchors, and some start is not the first
                       cell's. */
    bool centres, has_three, size_steps; /* `has_three`: some axis in use has three cells or more. */
} Census;

static bool has_odd_start(const Line *line)
{
    double starts[MOST_LEVEL_AXES];
    AxisSet seen = 0;
    bool odd = false;
    for (int64_t i = 0; i < line->offsets->count; i++) {
        int axis = line_axis_of(line, i);
        double offset = line->offsets->items[i];
        if (axis < 0)
            continue;
        if (has_axis(seen, axis) && starts[axis] != offset)
            return false;
        seen |= 1U << axis;
        starts[axis] = offset;
        odd |= fabs(offset) > fabs(line->steps[axis]->items[i]);
    }
    return odd;
}

static Census take_census(const Fitter *fitter, const Table *table, const Line *lines)
{
    Census census = {.centres = true};
    for (const Line *line = lines; line < lines + table->level_count; line++) {
        int axes = __builtin_popcount(line->used);
        double stride = stride_of(fitter, line->level);
        bool size_steps = axes > 0, size_offsets = axes > 0;
        census.axes = axes > census.axes ? axes : census.axes;
        for (int64_t i = 0; i < line->offsets->count && indexed_axes(line->level); i++) {
            int axis = line_axis_of(line, i);
            double offset = line->offsets->items[i], step = axis < 0 ? 0 : line->steps[axis]->items[i];
            if (axis >= 0) {
                census.stepping++;
                census.centres &= offset == step / 2;
                census.has_three |= line->level->axes[axis].old > 2;
                size_steps &= step != stride && may_be_size(fitter, table->element, step);
                size_offsets &= fabs(offset / step) > 1 && may_be_size(fitter, table->element, offset / step);
            } else if (offset != 0 && offset != 1) {
                census.constants++;
                census.sizes +=
                    follows_size(fitter, line->level, offset) || may_be_size(fitter, table->element, offset);
                census.strides += offset == stride;
            }
        }
        census.odd_start |= has_odd_start(line);
        census.size_steps |= size_steps || size_offsets;
    }
    return census;
}

/* Beside normalised coordinates any other number is in doubt, and elsewhere those that mostly look like
 * sizes.
 */
static bool has_sizes(Census census, Ruler ruler)
{
    return census.constants > census.strides && (ruler_divides(ruler) || 2 * census.sizes > census.constants);
}

static const char *words_for(const Fitter *fitter, const Table *table, Ruler ruler, Census census)
{
    Text text = {.arena = fitter->arena};
    text_append(&text, !census.stepping  ? census.strides && census.strides == census.constants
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
    Dense *axes = new_channels(fitter, line->level, indexed_axes(line->level));
    for (int64_t i = 0; i < axes->count; i++) {
        int axis = line_axis_of(line, i);
        axes->items[i] =
            axis >= 0 && line->steps[axis]->items[i] == 1 && !line->level->axes[axis].batch ? axis : -1;
    }
    return axes;
}

/*
 * The offsets if the constant channels follow the size: a whole number as a count of cells, and a fraction as
 * something that is fixed in pixels, such as the width of a prior.
 */
static const Expression *offsets_with_size(const Fitter *fitter, const Line *line)
{
    Arena *arena = fitter->arena;
    const Level *level = line->level;
    Dense *rest = new_channels(fitter, level, indexed_axes(level));
    dense_broadcast(arena, rest, line->offsets);
    const Expression *sum = expression_number(arena, 0);
    for (int i = 0; i < 2 * level->rank && indexed_axes(level); i++) {
        LevelAxis axis = level->axes[i / 2];
        bool divided = i % 2;
        const Dim *size = divided && axis.input ? axis.input : axis.dim;
        Dense *part = new_channels(fitter, level, indexed_axes(level));
        for (int64_t k = 0; k < part->count; k++) {
            double offset = line->offsets->items[k];
            if (line_axis_of(line, k) >= 0 || partner_axis(line, k) != i / 2 ||
                divided == (offset == (double)axis.old) || !isfinite(offset))
                continue;
            part->items[k] = divided ? offset * old_size(fitter, size) : 1;
            rest->items[k] = 0;
        }
        const Expression *numbers = expression_numbers(arena, part);
        if (!dense_is_uniform(part) || part->items[0] != 0)
            sum = expression_apply(
                arena, "Add", sum,
                expression_apply(arena, divided ? "Div" : "Mul", numbers, expression_size(arena, size)));
    }
    return expression_apply(arena, "Add", sum, expression_numbers(arena, rest));
}

/* Unless some level does not give back its old values. */
static void add_reading(const Fitter *fitter, const Table *table, Measure measured, bool with_size, Fit *fit)
{
    const Expression **levels = NEW_ARRAY(fitter->arena, const Expression *, table->level_count);
    for (int k = 0; k < table->level_count; k++) {
        const Line *line = &measured.lines[k];
        levels[k] = line_formula(fitter, line,
                                 with_size ? offsets_with_size(fitter, line)
                                           : expression_numbers(fitter->arena, line->offsets));
        if (!gives_back(fitter, line->level, levels[k], line->tolerance))
            return;
    }
    Census census = take_census(fitter, table, measured.lines);
    const char *words = words_for(fitter, table, measured.ruler, census);
    if (has_sizes(census, measured.ruler)) {
        words = arena_format(fitter->arena, "%s; its constants %s", words,
                             with_size ? "follow the size" : "stay as they are");
        fit->doubt = "its constants, such as the sizes of boxes, may have been worked out from the old size";
    } else if (census.size_steps || measured.grade == GRADE_FITS ||
               (measured.grade == GRADE_ROUND && census.odd_start) ||
               (measured.grade == GRADE_SIZE && ruler_is_shifted(measured.ruler) && census.axes > 1)) {
        fit->doubt = "its step or its start may have been worked out from the old size";
    }
    bool in_cells = table->level_count == 1 && measured.ruler.unit == UNIT_CELL;
    PUSH(fitter->arena, fit->formulas,
         (TableFormula){levels, words, in_cells ? counted_axes(fitter, measured.lines) : NULL});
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
        blanks[k] = (Line){level, axes_in_use(level), .tolerance = line_tolerance(fitter, level)};
        if (!may_step(table, &blanks[k]))
            return (Fit){0};
    }
    Rulers rulers = all_rulers(fitter, table);
    VECTOR(Measure) best = {0};
    Grade plain = GRADE_NONE;
    for (int i = 0; i < rulers.count; i++) {
        Measure measured = measure_table(fitter, table, blanks, rulers.items[i], plain);
        plain = i ? plain : measured.grade;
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
        if (!census.has_three && best.items[i].grade < GRADE_USUAL)
            continue;
        add_reading(fitter, table, best.items[i], false, &fit);
        if (has_sizes(census, best.items[i].ruler) && element_is_float(table->element))
            add_reading(fitter, table, best.items[i], true, &fit);
    }
    return fit;
}
