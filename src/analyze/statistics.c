/* The first pass finds the range and the mean, and the second the spread within them. */
#include "analyze/statistics.h"

#include <math.h>

#include "file/data.h"

enum { PIECE = 16384 };

static void take_range(Statistics *statistics, const double *values, int count)
{
    long double sum = 0;
    int64_t before = statistics->finite;
    for (int i = 0; i < count; i++) {
        double value = values[i];
        if (!isfinite(value)) {
            ++*(isnan(value) ? &statistics->nans : &statistics->infinities);
            continue;
        }
        statistics->finite++;
        statistics->zeros += value == 0;
        statistics->least = value < statistics->least ? value : statistics->least;
        statistics->greatest = value > statistics->greatest ? value : statistics->greatest;
        sum += value;
    }
    if (statistics->finite)
        statistics->mean = (sum + (long double)statistics->mean * before) / statistics->finite;
}

/* Halved, so that the range of float64 does not overflow. */
static double half_range(const Statistics *statistics)
{
    return statistics->greatest / 2 - statistics->least / 2;
}

/* Leaves in `deviation` the sum of squares, in units of the range. */
static void take_spread(Statistics *statistics, const double *values, int count)
{
    double range = half_range(statistics) > 0 ? half_range(statistics) : 1;
    for (int i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            continue;
        double place = (values[i] / 2 - statistics->least / 2) / range;
        double distance = (values[i] / 2 - statistics->mean / 2) / range;
        statistics->bins[place >= 1 ? HISTOGRAM_BINS - 1 : place > 0 ? (int)(place * HISTOGRAM_BINS) : 0]++;
        statistics->deviation += distance * distance;
    }
}

Statistics data_statistics(Arena *arena, const Model *model, const Data *data, const Progress *progress)
{
    Statistics statistics = {.least = INFINITY, .greatest = -INFINITY};
    double *values = NEW_ARRAY(arena, double, PIECE);
    for (int pass = 0; pass < 2; pass++) {
        Error error = {0};
        DataReader *reader = data_open(arena, model, data, &error);
        int count = reader ? 0 : -1;
        for (int64_t done = 0; reader && (count = data_read_reals(reader, values, PIECE, &error)) > 0;) {
            (pass ? take_spread : take_range)(&statistics, values, count);
            done += count;
            progress_report(progress, pass * (data->count / 2) + done / 2, data->count);
        }
        if (count < 0)
            guard_pass_on(&error);
    }
    if (statistics.finite)
        statistics.deviation =
            sqrt(statistics.deviation / (double)statistics.finite) * 2 * half_range(&statistics);
    return statistics;
}

double statistics_edge(const Statistics *statistics, int bin)
{
    double part = (double)bin / HISTOGRAM_BINS;
    return statistics->least * (1 - part) + statistics->greatest * part;
}
