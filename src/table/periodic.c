/* A table that repeats along its one axis, as the envelope of overlapping windows does. */
#include <math.h>

#include "table/families.h"

/* Two or three repeats may as well be halves or thirds of the axis. */
enum { LEAST_REPEATS = 2, SURE_REPEATS = 4 };

static bool rows_agree(const Dense *old, const int64_t *starts, int64_t channels, int64_t a, int64_t b)
{
    double rounding = rounding_of(old->element);
    for (int64_t i = 0; i < channels; i++) {
        double first = old->items[starts[i] + a], second = old->items[starts[i] + b];
        if (first != second && !(isfinite(first) && fabs(first - second) <= rounding * fabs(first)))
            return false;
    }
    return true;
}

/* The axis's length less its longest border: the first step of Knuth, Morris and Pratt's search. */
static int64_t shortest_period(const Fitter *fitter, const Dense *old, int axis, const int64_t *starts,
                               int64_t channels)
{
    int64_t length = old->dims[axis], stride = dense_stride(old, axis);
    int64_t *borders = NEW_ARRAY(fitter->arena, int64_t, length);
    for (int64_t i = 1; i < length; i++) {
        int64_t border = borders[i - 1];
        while (border && !rows_agree(old, starts, channels, i * stride, border * stride))
            border = borders[border - 1];
        borders[i] = border + rows_agree(old, starts, channels, i * stride, border * stride);
    }
    return length - borders[length - 1];
}

static double tolerance_at(double value, double rounding)
{
    return isfinite(value) ? fabs(value) * rounding : 0;
}

Fit fit_periodic(const Fitter *fitter, const Table *table)
{
    Arena *arena = fitter->arena;
    const Level *level = &table->levels[0];
    const Dense *old = level->old;
    AxisSet used = axes_in_use(level);
    Fit fit = {0};
    /* A size that is made of two may be a flattened image, whose period is its width. */
    int axis = used ? __builtin_ctz(used) : 0;
    if (table->level_count > 1 || __builtin_popcount(used) != 1 || !level->axes[axis].input ||
        level->axes[axis].batch)
        return fit;
    const Dense *channels = new_channels(fitter, level, indexed_axes(level));
    const int64_t *starts = channel_starts(fitter, level, channels);
    int64_t period = shortest_period(fitter, old, axis, starts, channels->count),
            repeats = old->dims[axis] / period;
    if (repeats < LEAST_REPEATS || is_old_length(fitter, (double)period))
        return fit;

    Dense *list = dense_new(arena, table->element, 1, &(int64_t){channels->count * period});
    for (int64_t i = 0; i < list->count; i++)
        list->items[i] = old->items[starts[i / period] + i % period * dense_stride(old, axis)];
    const Expression *formula =
        expression_lookup(arena, list,
                          expression_apply(arena, "Add", channel_offsets(fitter, channels, period),
                                           expression_index(arena, axis, period)));
    Dense *tolerance = dense_new(arena, ELEMENT_FLOAT64, old->rank, old->dims);
    dense_combine(arena, tolerance, tolerance_at, old,
                  expression_number(arena, rounding_of(table->element))->numbers);
    if (gives_back(fitter, level, formula, tolerance))
        add_formula(fitter, &fit, formula,
                    arena_format(arena, "repeats every %jd positions", (intmax_t)period));
    fit.doubt = repeats < SURE_REPEATS ? "its period may be a share of the old size" : NULL;
    return fit;
}
