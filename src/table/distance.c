/*
 * Masks and biases that depend only on the distance between a row and a column. Each channel has a *profile*,
 * one value for each diagonal. Near the main one it may be anything. Beyond its two *edges* it has to be flat
 * or a straight line, since that is all that can go on.
 *
 *     a window of 3:  -inf -inf | -inf 0 0 0 -inf | -inf -inf
 */
#include <math.h>
#include <stdlib.h>

#include "table/families.h"

enum { BEFORE, AFTER, SIDES };
/* Fewer points than this lie on a line by chance. */
enum { LEAST_SLOPE_POINTS = 4 };
/* A mask that is looked up in floats stays exact. */
enum { MOST_PROFILE_ENTRIES = 1 << 24 };

typedef struct {
    const Level *level;
    int row_axis, column_axis; /* There may be no rows, -1, as for the one new token of a decoder. */
    int64_t rows, length;      /* Entry d of a profile is the diagonal `column - row == d - (rows - 1)`. */
    const Dense *channels;
    double *entries; /* By channel, then by diagonal. */
    int64_t edges[SIDES];
    Dense *slopes[SIDES];
    double rounding;
} Profiles;

static double entry(const Profiles *profiles, int64_t channel, int64_t diagonal)
{
    return profiles->entries[channel * profiles->length + diagonal];
}

/* From the first column and the first row. */
static void read_profiles(const Fitter *fitter, Profiles *profiles)
{
    const Level *level = profiles->level;
    bool has_rows = profiles->row_axis >= 0;
    profiles->rows = has_rows ? level->axes[profiles->row_axis].old : 1;
    profiles->length = profiles->rows + level->axes[profiles->column_axis].old - 1;
    profiles->channels = new_channels(fitter, level,
                                      indexed_axes(level) | (has_rows ? 1U << profiles->row_axis : 0) |
                                          1U << profiles->column_axis);
    profiles->entries = NEW_ARRAY(fitter->arena, double, profiles->channels->count * profiles->length);
    const int64_t *starts = channel_starts(fitter, level, profiles->channels);
    for (int64_t i = 0; i < profiles->channels->count * profiles->length; i++) {
        int64_t distance = i % profiles->length - (profiles->rows - 1);
        int64_t stride = dense_stride(level->old, distance < 0 ? profiles->row_axis : profiles->column_axis);
        profiles->entries[i] = level->old->items[starts[i / profiles->length] + llabs(distance) * stride];
    }
}

/* The i-th entry from one end. */
static double outer_entry(const Profiles *profiles, int64_t channel, int side, int64_t i)
{
    return entry(profiles, channel, side == BEFORE ? i : profiles->length - 1 - i);
}

/* How many entries from that end are equal, or else lie on a line; at least 1. */
static int64_t straight_run(const Profiles *profiles, int64_t channel, int side)
{
    double end = outer_entry(profiles, channel, side, 0);
    int64_t run = 1;
    while (run < profiles->length && outer_entry(profiles, channel, side, run) == end)
        run++;
    if (run > 1 || !isfinite(end))
        return run;
    for (run = 2; run < profiles->length; run++) {
        double last = outer_entry(profiles, channel, side, run - 1),
               next = outer_entry(profiles, channel, side, run);
        double expected = last + (last - end) / (double)(run - 1);
        if (!isfinite(next) ||
            !(fabs(next - expected) <= 2 * profiles->rounding * fmax(fabs(end), fabs(next))))
            break;
    }
    return run < LEAST_SLOPE_POINTS ? 1 : run;
}

static void find_edges(const Fitter *fitter, Profiles *profiles)
{
    int64_t runs[SIDES] = {profiles->length, profiles->length};
    for (int side = BEFORE; side < SIDES; side++) {
        for (int64_t i = 0; i < profiles->channels->count; i++) {
            int64_t run = straight_run(profiles, i, side);
            runs[side] = run < runs[side] ? run : runs[side];
        }
        Dense *slopes =
            dense_new(fitter->arena, ELEMENT_FLOAT64, profiles->channels->rank, profiles->channels->dims);
        for (int64_t i = 0; i < slopes->count; i++) {
            double end = outer_entry(profiles, i, side, 0),
                   edge = outer_entry(profiles, i, side, runs[side] - 1);
            double span = (double)(side == BEFORE ? 1 - runs[side] : runs[side] - 1);
            slopes->items[i] = end == edge ? 0 : (end - edge) / span;
            snap_to_round(&slopes->items[i], profiles->rounding * fabs(slopes->items[i]));
        }
        profiles->slopes[side] = slopes;
    }
    profiles->edges[BEFORE] = runs[BEFORE] - 1;
    profiles->edges[AFTER] = profiles->length - runs[AFTER];
    if (profiles->edges[BEFORE] < profiles->edges[AFTER])
        return;
    /* One line all along has its main diagonal where it is 0. */
    int64_t least = profiles->edges[AFTER];
    for (int64_t d = least; d <= profiles->edges[BEFORE]; d++)
        least = fabs(entry(profiles, 0, d)) < fabs(entry(profiles, 0, least)) ? d : least;
    profiles->edges[BEFORE] = profiles->edges[AFTER] = least;
}

/* `main_entry` is that of the main diagonal, on which `column - row` is the `shift`. */
static const Expression *formula_of(const Fitter *fitter, const Profiles *profiles, int64_t main_entry,
                                    const Dim *shift)
{
    Arena *arena = fitter->arena;
    const int64_t *edges = profiles->edges;
    int64_t width = edges[AFTER] - edges[BEFORE] + 1;
    Dense *list =
        dense_new(arena, profiles->level->old->element, 1, &(int64_t){profiles->channels->count * width});
    for (int64_t i = 0; i < list->count; i++)
        list->items[i] = entry(profiles, i / width, edges[BEFORE] + i % width);

    const Dim *first = dim_add(fitter->pool, shift, dim_constant(fitter->pool, edges[BEFORE] - main_entry));
    const Expression *zero = expression_number(arena, 0),
                     *last = expression_number(arena, (double)(width - 1));
    const Expression *place = expression_apply(
        arena, "Sub", expression_index(arena, profiles->column_axis, 0), expression_size(arena, first));
    if (profiles->row_axis >= 0)
        place = expression_apply(arena, "Sub", place, expression_index(arena, profiles->row_axis, 0));
    const Expression *within =
        expression_apply(arena, "Min", expression_apply(arena, "Max", place, zero), last);
    const Expression *beyond[SIDES] = {
        expression_apply(arena, "Min", place, zero),
        expression_apply(arena, "Max", expression_apply(arena, "Sub", place, last), zero)};
    const Expression *sum = expression_lookup(
        arena, list,
        expression_apply(arena, "Add", within, channel_offsets(fitter, profiles->channels, width)));
    for (int side = BEFORE; side < SIDES; side++)
        sum = expression_apply(
            arena, "Add", sum,
            expression_apply(arena, "Mul", beyond[side], expression_numbers(arena, profiles->slopes[side])));
    return sum;
}

typedef struct {
    int64_t changes; /* From one entry to the next, between the edges; the most that any channel has. */
    bool slopes;
    bool has_others; /* Some change is not to or from 0, as a mask's are. */
} Outline;

static Outline outline_of(const Profiles *profiles)
{
    Outline outline = {0};
    for (int64_t i = 0; i < profiles->channels->count; i++) {
        int64_t changes = 0;
        for (int64_t d = profiles->edges[BEFORE]; d < profiles->edges[AFTER]; d++) {
            double here = entry(profiles, i, d), next = entry(profiles, i, d + 1);
            changes += here != next;
            outline.has_others |= here != next && here != 0 && next != 0;
        }
        outline.changes = changes > outline.changes ? changes : outline.changes;
        outline.slopes |= profiles->slopes[BEFORE]->items[i] != 0 || profiles->slopes[AFTER]->items[i] != 0;
    }
    return outline;
}

static bool is_mask(Outline outline)
{
    return !outline.slopes && !outline.has_others && outline.changes <= 2;
}

static const char *words_for(const Fitter *fitter, const Profiles *profiles, Outline outline)
{
    int64_t width = profiles->edges[AFTER] - profiles->edges[BEFORE];
    if (is_mask(outline))
        return outline.changes < 2
                   ? "causal mask"
                   : arena_format(fitter->arena, "window of %jd positions", (intmax_t)width - 1);
    return outline.slopes
               ? "linear in the distance between two positions"
               : arena_format(fitter->arena, "bias by distance, clipped to %jd values", (intmax_t)width + 1);
}

static Dense *tolerance_of(const Fitter *fitter, const Profiles *profiles, Outline outline)
{
    Dense *tolerance =
        dense_new(fitter->arena, ELEMENT_FLOAT64, profiles->channels->rank, profiles->channels->dims);
    for (int64_t i = 0; outline.slopes && i < tolerance->count; i++)
        for (int side = BEFORE; side < SIDES; side++)
            if (profiles->slopes[side]->items[i] != 0)
                tolerance->items[i] = fmax(tolerance->items[i],
                                           2 * profiles->rounding * fabs(outer_entry(profiles, i, side, 0)));
    return tolerance;
}

/* An edge is in sight if the profile goes on straight for as far again as the edge is from the main diagonal.
 */
static bool edges_in_sight(const Profiles *profiles, int64_t main_entry)
{
    const int64_t *edges = profiles->edges;
    return edges[BEFORE] >= main_entry - edges[BEFORE] &&
           profiles->length - 1 - edges[AFTER] >= edges[AFTER] - main_entry;
}

static bool touches_edges(const Profiles *profiles, int64_t main_entry)
{
    return profiles->edges[BEFORE] - 1 <= main_entry && main_entry <= profiles->edges[AFTER] + 1;
}

/* Whether more than a mask can be told from a learned table. Buckets that widen, as T5's, may go on unseen.
 */
static bool may_go_on(const Profiles *profiles, Outline outline, bool in_sight)
{
    const int64_t *edges = profiles->edges;
    bool has_buckets = outline.changes < edges[AFTER] - edges[BEFORE];
    return is_mask(outline) || (profiles->row_axis >= 0 && edges[BEFORE] > 0 &&
                                edges[AFTER] < profiles->length - 1 && (in_sight || !has_buckets));
}

/* As in |i - j|/T: in each channel, every slope or else every value but 0 and 1 looks like an old size. */
static bool holds_sizes(const Fitter *fitter, const Profiles *profiles, Outline outline)
{
    bool any = false;
    for (int64_t i = 0; i < SIDES * profiles->channels->count; i++) {
        double number = outline.slopes ? profiles->slopes[i % SIDES]->items[i / SIDES]
                                       : entry(profiles, i / SIDES, profiles->edges[i % SIDES]);
        if (number == 0 || fabs(number) == 1 || !isfinite(number))
            continue;
        if (!may_be_size(fitter, profiles->level->old->element, number) || (!outline.slopes && number < 0))
            return false;
        any = true;
    }
    return any;
}

static Fit fit_between(const Fitter *fitter, const Level *level, int row_axis, int column_axis)
{
    Profiles profiles = {level, row_axis, column_axis, .rounding = rounding_of(level->old->element)};
    read_profiles(fitter, &profiles);
    find_edges(fitter, &profiles);
    Outline outline = outline_of(&profiles);
    Fit fit = {.by_distance = row_axis >= 0};
    if (profiles.channels->count * profiles.length > MOST_PROFILE_ENTRIES ||
        (outline.slopes && element_is_integer(level->old->element) && element_bits(level->old->element) < 32))
        return fit;

    /* After a cache, the last row meets the last column. Without one, the first meets the first. */
    const Dim *rows = row_axis < 0 ? dim_constant(fitter->pool, 1) : level->axes[row_axis].dim;
    const Dim *shifts[] = {dim_subtract(fitter->pool, level->axes[column_axis].dim, rows),
                           dim_constant(fitter->pool, 0)};
    int64_t mains[] = {level->axes[column_axis].old - 1, profiles.rows - 1};
    bool square = dim_is(fitter->now.of(fitter->now.context, shifts[0]), 0) && mains[0] == mains[1];
    bool any_touches =
        row_axis >= 0 && (touches_edges(&profiles, mains[0]) || touches_edges(&profiles, mains[1]));
    const Dense *tolerance = tolerance_of(fitter, &profiles, outline);
    for (int i = square; i < COUNT_OF(shifts); i++) {
        bool in_sight = any_touches && edges_in_sight(&profiles, mains[i]);
        if ((any_touches ? !touches_edges(&profiles, mains[i]) : !is_mask(outline)) ||
            !may_go_on(&profiles, outline, in_sight))
            continue;
        const Expression *formula = formula_of(fitter, &profiles, mains[i], shifts[i]);
        if (!gives_back(fitter, level, formula, tolerance))
            break;
        const char *words = row_axis < 0 ? "mask" : words_for(fitter, &profiles, outline);
        add_formula(fitter, &fit, formula,
                    arena_format(fitter->arena, "%s%s", words,
                                 square ? ""
                                 : i    ? ", aligned at the start"
                                        : ", aligned at the end"));
        fit.doubt =
            in_sight ? fit.doubt : "too little of it lies beyond its edges to show that they are fixed";
    }
    if (holds_sizes(fitter, &profiles, outline))
        fit.doubt = "its values may have been worked out from the old size";
    return fit;
}

Fit fit_distance(const Fitter *fitter, const Table *table)
{
    const Level *level = &table->levels[0];
    AxisSet used = axes_in_use(level);
    if (table->level_count > 1 || !used || __builtin_popcount(used) > 2)
        return (Fit){0};
    int first = __builtin_ctz(used), last = 31 - __builtin_clz(used);
    if (level->axes[first].batch || level->axes[last].batch)
        return (Fit){0};
    if (first != last)
        return fit_between(fitter, level, first, last);
    return level->old->count == level->axes[first].old ? fit_between(fitter, level, -1, first) : (Fit){0};
}
