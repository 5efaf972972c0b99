/* Reads both tensors a chunk at a time. Two integers are read as such, since a double would round them. */
#include "analyze/gap.h"

#include <math.h>

#include "file/data.h"

enum { CHUNK = 512 };

static void add_distance(Gap *gap, double distance, double tolerance)
{
    gap->differing += distance > tolerance;
    gap->most = fmax(gap->most, distance);
}

/* Each measures one chunk, and returns what the readers do. */
static int add_integers(Gap *gap, DataReader *const *readers, double tolerance, Error *error)
{
    int64_t a[CHUNK], b[CHUNK];
    int count = data_read_integers(readers[0], a, CHUNK, error);

    if (data_read_integers(readers[1], b, CHUNK, error) != count)
        return -1;
    for (int i = 0; i < count; i++)
        add_distance(gap, a[i] > b[i] ? (uint64_t)a[i] - b[i] : (uint64_t)b[i] - a[i], tolerance);
    return count;
}

static int add_reals(Gap *gap, DataReader *const *readers, double tolerance, Error *error)
{
    double a[CHUNK], b[CHUNK];
    int count = data_read_reals(readers[0], a, CHUNK, error);

    if (data_read_reals(readers[1], b, CHUNK, error) != count)
        return -1;
    for (int i = 0; i < count; i++) {
        bool first = isnan(a[i]), second = isnan(b[i]);
        gap->nans[0] += first;
        gap->nans[1] += second;
        gap->lone_nans += first != second;
        if (!first && !second && a[i] != b[i])
            add_distance(gap, fabs(a[i] - b[i]), tolerance);
    }
    return count;
}

bool gap_measure(Arena *arena, const Model *a_model, const Data *a, const Model *b_model, const Data *b,
                 double tolerance, Gap *gap)
{
    Arena *scratch = arena_child(arena);
    Error error = {0};
    DataReader *readers[] = {data_open(scratch, a_model, a, &error), data_open(scratch, b_model, b, &error)};
    bool whole = element_is_integer(a->element) && element_is_integer(b->element);
    int count = readers[0] && readers[1] ? 1 : -1;

    *gap = (Gap){0};
    while (count > 0)
        count = (whole ? add_integers : add_reals)(gap, readers, tolerance, &error);
    gap->differing += gap->lone_nans;
    error_clear(&error);
    arena_destroy(scratch);
    return count == 0;
}

void gap_print(Text *out, const Gap *gap, int64_t count)
{
    text_append_grouped(out, gap->differing);
    text_append(out, " of ");
    text_append_counted(out, count, "element");
    text_append(out, gap->differing == 1 ? " differs" : " differ");
    if (gap->differing > gap->lone_nans)
        text_format(out, ", by up to %.3g", gap->most);
}
