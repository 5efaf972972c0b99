#include <math.h>

#include "table/families.h"

Dense *new_channels(const Fitter *fitter, const Level *level, AxisSet axes)
{
    return dense_over(fitter->arena, level, ~axes, fitter->old);
}

const int64_t *channel_starts(const Fitter *fitter, const Level *level, const Dense *channels)
{
    int64_t *starts = NEW_ARRAY(fitter->arena, int64_t, channels->count);
    Cursor cursor = cursor_over(fitter->arena, level->old, channels);
    for (int64_t i = 0; i < channels->count; i++)
        starts[i] = cursor_next(&cursor);
    return starts;
}

const Expression *channel_offsets(const Fitter *fitter, const Dense *channels, int64_t step)
{
    Dense *offsets = dense_new(fitter->arena, ELEMENT_FLOAT64, channels->rank, channels->dims);
    for (int64_t i = 0; i < offsets->count; i++)
        offsets->items[i] = (double)(i * step);
    return expression_numbers(fitter->arena, offsets);
}

bool gives_back(const Fitter *fitter, const Level *level, const Expression *formula, const Dense *tolerance)
{
    Arena *scratch = arena_child(fitter->arena);
    const Dense *old = level->old, *values = expression_evaluate(scratch, formula, level, fitter->old);
    Cursor value = cursor_over(scratch, values, old),
           bound = cursor_over(scratch, tolerance ? tolerance : old, old);
    bool same = true;
    for (int64_t i = 0; same && i < old->count; i++) {
        double item = values->items[cursor_next(&value)],
               most = tolerance ? tolerance->items[cursor_next(&bound)] : 0;
        same = item == old->items[i] || fabs(item - old->items[i]) <= most;
    }
    arena_destroy(scratch);
    return same;
}

/* A table of doubles has often been computed in single precision. */
double rounding_of(ElementType element)
{
    return element_is_integer(element) ? 0
                                       : fmax(element_epsilon(element), 4 * element_epsilon(ELEMENT_FLOAT32));
}

double old_size(const Fitter *fitter, const Dim *dim)
{
    dim = fitter->old.of(fitter->old.context, dim);
    return dim_is_constant(dim) ? (double)dim->constant : NAN;
}

bool is_old_length(const Fitter *fitter, double number)
{
    for (int i = 0; i < fitter->length_count; i++)
        if (old_size(fitter, fitter->lengths[i]) == number &&
            !dim_is(fitter->now.of(fitter->now.context, fitter->lengths[i]), (int64_t)number))
            return true;
    return false;
}

bool may_be_size(const Fitter *fitter, ElementType element, double number)
{
    enum { LEAST_SIZE = 3, LEAST_LAST = 7 };
    double size = fabs(number) < 1 ? 1 / fabs(number) : fabs(number), whole = round(size);
    return fabs(size - whole) <= size * rounding_of(element) &&
           ((whole >= LEAST_SIZE && is_old_length(fitter, whole)) ||
            (whole >= LEAST_LAST && is_old_length(fitter, whole + 1)));
}

bool snap_to_round(double *number, double tolerance)
{
    double size = fabs(*number);
    if (!isfinite(size))
        return false;
    double digit = size > 0 ? pow(10, floor(log10(size)) - 1) : 1, half_turns = round(2 * size / PI);
    double near[] = {round(size), exp2(round(log2(size))), half_turns <= 4 ? half_turns * PI / 2 : 0,
                     round(2 * size) / 2, digit < 1 ? round(size / digit) / round(1 / digit) : 0};
    for (int i = 0; i < COUNT_OF(near); i++) {
        if (fabs(near[i] - size) <= tolerance) {
            *number = near[i] > 0 ? copysign(near[i], *number) : 0;
            return true;
        }
    }
    return false;
}

void add_formula(const Fitter *fitter, Fit *fit, const Expression *only_level, const char *words)
{
    PUSH(fitter->arena, fit->formulas,
         (TableFormula){COPY_ARRAY(fitter->arena, const Expression *, &only_level, 1), words});
}

/*
 * Where only the width has changed, or only the cache, a table's other axis is fixed and lies next to it.
 * This is the table with the axis on that side, -1 or 1, indexed too; without levels if there is none.
 */
static Table with_neighbour(const Fitter *fitter, const Table *table, int side)
{
    Table wider = *table;
    Level *levels = COPY_ARRAY(fitter->arena, Level, table->levels, table->level_count);
    wider.levels = levels;
    bool any = false;
    for (Level *level = levels; level < levels + table->level_count; level++) {
        AxisSet used = axes_in_use(level);
        int axis = __builtin_popcount(used) == 1 ? __builtin_ctz(used) + side : -1;
        if (axis >= 0 && axis < level->rank && !level->axes[axis].indexed)
            any = level->axes[axis].indexed = true;
    }
    return any ? wider : (Table){0};
}

Fit fit_table(const Fitter *fitter, const Table *table)
{
    /* The distance i - j is linear too, but only its own family knows where the diagonal goes. */
    static Fit (*const families[])(const Fitter *, const Table *) = {fit_distance, fit_linear, fit_sinusoid,
                                                                     fit_periodic};
    bool varies = false, has_single = false;
    for (const Level *level = table->levels; level < table->levels + table->level_count; level++) {
        varies |= axes_in_use(level) != 0;
        for (int i = 0; i < level->rank; i++)
            has_single |= level->axes[i].old == 1 && !level->axes[i].batch;
    }
    Fit fit = {0};
    /* A single cell shows nothing of a second. Only a grid can learn that from its other levels. */
    const Table forms[] = {*table, with_neighbour(fitter, table, -1), with_neighbour(fitter, table, 1)};
    for (int i = 0; i < COUNT_OF(families) && !fit.formulas.count; i++) {
        for (int k = 0; k < COUNT_OF(forms) && (!fit.formulas.count || fit.doubt) &&
                        (!has_single || families[i] == fit_linear);
             k++) {
            Fit other = forms[k].levels ? families[i](fitter, &forms[k]) : (Fit){0};
            fit = fit_is_sure(other) || !fit.formulas.count ? other : fit;
        }
    }
    fit.varies = varies;
    return fit;
}
