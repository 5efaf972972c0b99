/*
 * Rotary and sinusoidal tables: each channel is the sine or the cosine of a frequency times the position
 * along one axis. A slow wave shows little of itself in a short table, so its frequency is taken from the
 * geometric series that the faster ones start. Without such a series, each has to be measurable by itself.
 */
#include <float.h>
#include <math.h>

#include "table/families.h"
#include "table/ruler.h"

enum { LEAST_POSITIONS = 4, REFINEMENTS = 4, MOST_SAMPLES = 256, ODD_BASE = -1 };
/* A frequency that is known this well, in radians a cell, is off by a thousandth after a thousand cells. */
#define MOST_UNCERTAINTY 1e-6
/* How far computing a frequency as a power, and multiplying by it, may move an angle in single precision. */
#define ANGLE_ROUNDING 2e-6
#define LEAST_FLOAT16 0x1p-24

typedef struct {
    int axis; /* -1 if its values are all the same. */
    bool cosine;
    double amplitude; /* With its sign. */
    double frequency, uncertainty;
} Wave;

/* One level, measured with one ruler. */
typedef struct {
    const Level *level;
    const Dense *channels;
    const int64_t *starts;
    const Expression *rulers[MOST_LEVEL_AXES];
    const Dense *positions[MOST_LEVEL_AXES];
    double amplitude;
    Wave *waves;
} Waves;

/* One channel along one axis, from the first position that is not negative. */
typedef struct {
    const double *values, *positions;
    int64_t stride, count;
    double epsilon;
} Samples;

static Samples samples_of(const Waves *waves, int64_t channel, int axis)
{
    const Dense *old = waves->level->old, *positions = waves->positions[axis];
    int64_t first = 0, stride = dense_stride(old, axis);
    while (first < positions->count - 1 && positions->items[first] < 0)
        first++;
    return (Samples){old->items + waves->starts[channel] + first * stride, positions->items + first, stride,
                     positions->count - first,
                     fmax(element_epsilon(old->element), element_epsilon(ELEMENT_FLOAT32))};
}

static double wave_at(Wave wave, double position)
{
    return wave.amplitude * (wave.cosine ? cos(wave.frequency * position) : sin(wave.frequency * position));
}

static double error_allowed(double epsilon, double amplitude, double value, double angle)
{
    return epsilon * fabs(value) + fabs(amplitude) * ANGLE_ROUNDING * fabs(angle) + LEAST_FLOAT16;
}

/* Least squares over an ever longer stretch, so that the phase never slips by a turn. */
static bool refine(Wave *wave, Samples samples, int64_t count)
{
    double size = fabs(wave->amplitude);
    for (bool done = false; !done; count *= 2) {
        done = count >= samples.count;
        count = done ? samples.count : count;
        double worst = 0;
        for (int round = 0; round < REFINEMENTS; round++) {
            double pull = 0, weight = 0, noise = 0;
            worst = 0;
            for (int64_t i = 0; i < count; i += 1 + count / MOST_SAMPLES) {
                double position = samples.positions[i], angle = wave->frequency * position;
                double value = samples.values[i * samples.stride], error = value - wave_at(*wave, position);
                double slope = wave->amplitude * position * (wave->cosine ? -sin(angle) : cos(angle));
                pull += slope * error;
                weight += slope * slope;
                noise += fabs(slope) *
                         (samples.epsilon * fabs(value) + FLT_EPSILON * size * fabs(angle) + LEAST_FLOAT16);
                worst = fmax(worst, fabs(error) / error_allowed(samples.epsilon, size, size, angle));
            }
            wave->frequency += weight > 0 ? pull / weight : 0;
            wave->uncertainty = weight > 0 ? noise / weight : INFINITY;
        }
        if (!(worst <= 2))
            return false;
    }
    return wave->frequency > 0;
}

/* The first guess is the angle of the first sample that has clearly left the wave's start. */
static bool measure_wave(Samples samples, double amplitude, Wave *wave)
{
    /* Sine or cosine, either sign, and for a sine also the angle beyond the first peak. */
    for (int form = 0; form < 6; form++) {
        wave->cosine = form % 3 == 1;
        wave->amplitude = form < 3 ? amplitude : -amplitude;
        double angle = 0;
        int64_t i = 0;
        for (; i < samples.count && fabs(angle) < 0.5; i++) {
            double share = fmax(-1, fmin(1, samples.values[i * samples.stride] / wave->amplitude));
            angle = wave->cosine ? acos(share) : asin(share);
        }
        wave->frequency = (form % 3 == 2 ? PI - angle : angle) / samples.positions[i - 1];
        double step = samples.positions[1] - samples.positions[0];
        if (wave->frequency > 0 && isfinite(wave->frequency) && refine(wave, samples, i + 1) &&
            wave->frequency * step <= PI * (1 + ANGLE_ROUNDING))
            return true;
    }
    return false;
}

static int axis_of_channel(const Waves *waves, int64_t channel)
{
    const Dense *old = waves->level->old;
    for (int axis = 0; axis < old->rank; axis++)
        for (int64_t i = 1, stride = dense_stride(old, axis); waves->positions[axis] && i < old->dims[axis];
             i++)
            if (old->items[waves->starts[channel] + i * stride] != old->items[waves->starts[channel]])
                return axis;
    return -1;
}

/* Some tables are scaled as a whole. Any three samples in a row tell the amplitude; 1 if they nearly do. */
static double amplitude_of(Samples samples)
{
    double a = samples.values[0], b = samples.values[samples.stride], c = samples.values[2 * samples.stride];
    double turn = (a + c) / (2 * b), amplitude = sqrt((b * b - a * c) / (1 - turn * turn));
    return samples.positions[0] == 0 && a != 0 ? fabs(a) : fabs(amplitude - 1) > 0.01 ? amplitude : 1;
}

static bool measure_waves(const Fitter *fitter, Waves *waves)
{
    waves->waves = NEW_ARRAY(fitter->arena, Wave, waves->channels->count);
    for (int64_t i = 0; i < waves->channels->count; i++) {
        Wave *wave = &waves->waves[i];
        wave->axis = axis_of_channel(waves, i);
        if (wave->axis < 0) {
            *wave = (Wave){-1, true, waves->level->old->items[waves->starts[i]], 0, INFINITY};
            continue;
        }
        Samples samples = samples_of(waves, i, wave->axis);
        if (samples.count < LEAST_POSITIONS)
            return false;
        if (waves->amplitude == 0)
            waves->amplitude = measure_wave(samples, 1, wave) ? 1 : amplitude_of(samples);
        if (!measure_wave(samples, waves->amplitude, wave))
            return false;
    }
    return true;
}

/* NULL unless the waves give back the old values. */
static const Expression *formula_of(const Fitter *fitter, const Waves *waves, const Wave *each)
{
    Arena *arena = fitter->arena;
    const Level *level = waves->level;
    const Expression *angle = expression_number(arena, 0), *sum = angle;
    for (int axis = 0; axis < level->rank; axis++) {
        Dense *frequencies = new_channels(fitter, level, indexed_axes(level));
        for (int64_t i = 0; i < frequencies->count; i++)
            frequencies->items[i] = each[i].axis == axis ? each[i].frequency : 0;
        if (waves->rulers[axis])
            angle = expression_apply(
                arena, "Add", angle,
                expression_apply(arena, "Mul", waves->rulers[axis], expression_numbers(arena, frequencies)));
    }
    for (int cosine = 0; cosine < 2; cosine++) {
        Dense *amplitudes = new_channels(fitter, level, indexed_axes(level));
        for (int64_t i = 0; i < amplitudes->count; i++)
            amplitudes->items[i] = each[i].cosine == cosine ? each[i].amplitude : 0;
        sum = expression_apply(arena, "Add", sum,
                               expression_apply(arena, "Mul",
                                                expression_apply(arena, cosine ? "Cos" : "Sin", angle, NULL),
                                                expression_numbers(arena, amplitudes)));
    }
    Arena *scratch = arena_child(arena);
    const Dense *old = level->old;
    Dense *tolerance = dense_new(scratch, ELEMENT_FLOAT64, old->rank, old->dims);
    dense_broadcast(scratch, tolerance, expression_evaluate(scratch, angle, level, fitter->old));
    for (int64_t i = 0; i < old->count; i++)
        tolerance->items[i] =
            error_allowed(rounding_of(old->element), waves->amplitude, old->items[i], tolerance->items[i]);
    bool fits = gives_back(fitter, level, sum, tolerance);
    arena_destroy(scratch);
    return fits ? sum : NULL;
}

static bool same_frequency(Wave a, Wave b)
{
    return a.axis >= 0 && b.axis >= 0 &&
           fabs(a.frequency - b.frequency) <= 4 * (a.uncertainty + b.uncertainty);
}

/* Channel i has the frequency first/base^(k/steps), where k is (i/repeats) % count. */
typedef struct {
    int64_t repeats, count, steps;
    double first, base;
} Series;

/* A series starts again for the cosines, for the other half of a head, or for another axis. */
static Series series_of(const Waves *waves)
{
    const Wave *each = waves->waves;
    int64_t total = waves->channels->count;
    Series series = {1, 1, .first = each[0].frequency};
    while (series.repeats < total && same_frequency(each[series.repeats], each[0]))
        series.repeats++;
    while (series.count * series.repeats < total &&
           !same_frequency(each[series.count * series.repeats], each[0]))
        series.count++;
    snap_to_round(&series.first, 4 * each[0].uncertainty + ANGLE_ROUNDING * series.first);
    return series;
}

/* The base from the wave that tells it best, rounded to so many digits. */
static double base_of(const Waves *waves, Series series, int digits)
{
    double least_error = INFINITY, base = NAN;
    for (int64_t k = 1; k < series.count; k++) {
        Wave wave = waves->waves[k * series.repeats];
        double error = wave.uncertainty / wave.frequency / (double)k;
        base =
            error < least_error ? pow(series.first / wave.frequency, (double)series.steps / (double)k) : base;
        least_error = fmin(error, least_error);
    }
    double digit = pow(10, floor(log10(base)) + 1 - digits);
    return round(base / digit) * digit;
}

/* The last frequency is 1/base itself, or one step short of it. */
static const Expression *fit_series(const Fitter *fitter, const Waves *waves, Series *series)
{
    int64_t total = waves->channels->count, group = series->count * series->repeats;
    Wave *each = COPY_ARRAY(fitter->arena, Wave, waves->waves, total);
    for (int attempt = 0; attempt < 4 && waves->waves[0].axis >= 0 && series->count > 1; attempt++) {
        series->steps = series->count - attempt % 2;
        series->base = base_of(waves, *series, 1 + attempt / 2);
        for (int64_t i = 0; i < total; i++) {
            int64_t k = i / series->repeats % series->count;
            each[i].axis =
                waves->waves[i].axis >= 0 ? waves->waves[i].axis : waves->waves[i - i % group].axis;
            each[i].frequency = series->first * pow(series->base, -(double)k / (double)series->steps);
        }
        const Expression *formula = isfinite(series->base) ? formula_of(fitter, waves, each) : NULL;
        if (formula)
            return formula;
    }
    return NULL;
}

/* A sine shows a small frequency far better than the cosine of the same angle does. */
static void borrow_frequencies(const Fitter *fitter, Waves *waves)
{
    const Dense *old = waves->level->old, *companion = fitter->companion;
    if (!companion || companion->count != old->count)
        return;
    Level level = *waves->level;
    level.old = &(Dense){companion->element, old->rank, old->dims, old->count, companion->items};
    Waves other = *waves;
    other.level = &level;
    for (int64_t i = 0, count = measure_waves(fitter, &other) ? waves->channels->count : 0; i < count; i++) {
        Wave *wave = &waves->waves[i], sine = other.waves[i];
        if (wave->cosine && (!sine.cosine || sine.amplitude == 0))
            *wave = (Wave){sine.axis, true, wave->amplitude, sine.frequency,
                           sine.axis < 0 ? 0 : sine.uncertainty};
    }
}

static const Expression *fit_each(const Fitter *fitter, Waves *waves)
{
    borrow_frequencies(fitter, waves);
    for (int64_t i = 0; i < waves->channels->count; i++) {
        Wave wave = waves->waves[i];
        const Dense *positions = wave.axis < 0 ? NULL : waves->positions[wave.axis];
        /* A channel that stays at the peak may be a cosine that is too slow to show. */
        if (positions ? wave.uncertainty * (positions->items[1] - positions->items[0]) > MOST_UNCERTAINTY
                      : wave.uncertainty > 0 && fabs(fabs(wave.amplitude) - waves->amplitude) <=
                                                    rounding_of(waves->level->old->element))
            return NULL;
    }
    return formula_of(fitter, waves, waves->waves);
}

/* 2 if the fastest wave turns by a radian a cell or by half or whole turns over the axis; 1 if that is round.
 */
static int grade_of(const Waves *waves, Ruler ruler)
{
    Wave fastest = {.axis = -1}, slowest = {.frequency = INFINITY};
    for (int64_t i = 0; i < waves->channels->count; i++) {
        Wave wave = waves->waves[i];
        fastest = wave.frequency > fastest.frequency ? wave : fastest;
        slowest = wave.axis >= 0 && wave.frequency < slowest.frequency ? wave : slowest;
    }
    /* A lone wave that is scaled oddly may have been divided by its own sum or mean. */
    double amplitude = waves->amplitude;
    bool is_scaled_oddly = same_frequency(fastest, slowest) && !snap_to_round(&amplitude, 1e-3 * amplitude);
    bool is_round =
        snap_to_round(&fastest.frequency, 4 * fastest.uncertainty + ANGLE_ROUNDING * fastest.frequency);
    snap_to_round(&slowest.frequency,
                  fmin(4 * slowest.uncertainty, 0.01) + ANGLE_ROUNDING * slowest.frequency);
    if (is_scaled_oddly)
        return 0;
    if (fastest.frequency == 1 ||
        (ruler_divides(ruler) && (fastest.frequency == PI || fastest.frequency == 2 * PI ||
                                  slowest.frequency == PI || slowest.frequency == 2 * PI)))
        return 2;
    /* A single wave may have a period of so many cells, or make so many quarter turns over the axis. */
    double count = ruler_divides(ruler) ? 2 * fastest.frequency / PI : 2 * PI / fastest.frequency;
    if (same_frequency(fastest, slowest) && fabs(count - round(count)) < 1e-3 * count)
        return 2;
    return is_round && !ruler_divides(ruler);
}

static bool start_waves(const Fitter *fitter, Waves *waves, Ruler ruler, AxisSet used)
{
    for (int axis = 0; axis < waves->level->rank; axis++) {
        if (!has_axis(used, axis))
            continue;
        waves->rulers[axis] = ruler_positions(fitter, ruler, waves->level, used, axis);
        if (!waves->rulers[axis] || waves->level->axes[axis].batch)
            return false;
        waves->positions[axis] =
            expression_evaluate(fitter->arena, waves->rulers[axis], waves->level, fitter->old);
    }
    return true;
}

static const Expression *fixed_level(const Fitter *fitter, const Level *level)
{
    Dense *copy = new_channels(fitter, level, 0);
    dense_broadcast(fitter->arena, copy, level->old);
    return expression_numbers(fitter->arena, copy);
}

/* Whether each frequency is the same fraction of the one before. */
static bool is_geometric(const Waves *waves, Series series)
{
    for (int64_t k = 2; k < series.count; k++) {
        Wave a = waves->waves[(k - 2) * series.repeats], b = waves->waves[(k - 1) * series.repeats],
             c = waves->waves[k * series.repeats];
        double error =
            a.uncertainty / a.frequency + 2 * b.uncertainty / b.frequency + c.uncertainty / c.frequency;
        if (!(fabs(a.frequency * c.frequency / (b.frequency * b.frequency) - 1) <=
              4 * (error + ANGLE_ROUNDING)))
            return false;
    }
    return series.count > 2;
}

/*
 * Sets *base to the series' round base; to ODD_BASE if it has another, and to 0 if there is no series.
 * Lowers *grade to the level's. A level without a changed axis, such as a class token's, stays as it is.
 */
static const Expression *fit_level(const Fitter *fitter, const Level *level, Ruler ruler, int *grade,
                                   double *base)
{
    if (!indexed_axes(level))
        return fixed_level(fitter, level);
    Waves waves = {level, new_channels(fitter, level, indexed_axes(level))};
    waves.starts = channel_starts(fitter, level, waves.channels);
    AxisSet used = axes_in_use(level);
    if (!used || !start_waves(fitter, &waves, ruler, used) || !measure_waves(fitter, &waves))
        return NULL;
    int own = grade_of(&waves, ruler);
    *grade = own < *grade ? own : *grade;
    Series series = series_of(&waves);
    const Expression *formula = fit_series(fitter, &waves, &series);
    *base = formula ? series.base : is_geometric(&waves, series) ? ODD_BASE : 0;
    return formula ? formula : fit_each(fitter, &waves);
}

Fit fit_sinusoid(const Fitter *fitter, const Table *table)
{
    static const Ruler rulers[] = {
        {UNIT_CELL, 0, 0, "positions"},
        {UNIT_CELL, 0, 2, "positions from 1"},
        {UNIT_CELL, 0, 4, "positions from 2"},
        {UNIT_CELL, -1, 1, "distances from the centre"},
        {UNIT_SIZE, 0, 2, "positions from 1, divided by the size"},
        {UNIT_SIZE, 0, 1, "cell centres, divided by the size"},
        {UNIT_SIZE, 0, 0, "positions divided by the size"},
        {UNIT_LAST, 0, 0, "positions spread between fixed ends"},
    };
    Fit fit = {0};
    int best = 0;
    bool has_odd_base = false;
    for (int i = 0; i < COUNT_OF(rulers) && element_is_float(table->element); i++) {
        const Expression **levels = NEW_ARRAY(fitter->arena, const Expression *, table->level_count);
        int grade = 2, fitted = 0;
        double base = 0;
        while (fitted < table->level_count &&
               (levels[fitted] = fit_level(fitter, &table->levels[fitted], rulers[i], &grade, &base)))
            fitted++;
        if (fitted < table->level_count || grade < best)
            continue;
        fit.formulas.count = grade > best ? 0 : fit.formulas.count;
        best = grade;
        has_odd_base = base < 0;

        const char *words = arena_format(fitter->arena, "sinusoids of %s", rulers[i].words);
        PUSH(fitter->arena, fit.formulas,
             (TableFormula){levels,
                            base > 0 ? arena_format(fitter->arena, "%s, base %.0f", words, base) : words});
    }
    /* Some models stretch the base with the length. */
    fit.doubt = best && !has_odd_base ? NULL : "its frequencies may have been worked out from the old size";
    return fit;
}
