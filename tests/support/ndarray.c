#include "tests/support/ndarray.h"

#include <math.h>
#include <string.h>

static const double ABSOLUTE_TOLERANCE = 1e-5, RELATIVE_TOLERANCE = 1e-4;

static int64_t product(const int64_t *dims, int from, int to)
{
    int64_t result = 1;
    for (int i = from; i < to; i++)
        result *= dims[i];
    return result;
}

NdArray ndarray_zeros(Arena *arena, ElementType element, int rank, const int64_t *dims)
{
    int64_t count = product(dims, 0, rank);
    return (NdArray){element, rank, COPY_ARRAY(arena, int64_t, dims, rank), count,
                     NEW_ARRAY(arena, double, count)};
}

/* From 0 up to 1, in 24 bits, which an f32 holds exactly. The generator is Knuth's for MMIX. */
static double random_fraction(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return ldexp(*seed >> 40, -24);
}

void ndarray_randomize(NdArray array, uint64_t *seed, double low, double high)
{
    for (int64_t i = 0; i < array.count; i++) {
        double fraction = random_fraction(seed), value = low + fraction * (high - low);
        array.values[i] = array.element == ELEMENT_BOOL       ? fraction < 0.5
                          : element_is_integer(array.element) ? floor(value)
                                                              : value;
    }
}

NdArray ndarray_slice(Arena *arena, NdArray array, int axis, int64_t start, int64_t length)
{
    int64_t *dims = COPY_ARRAY(arena, int64_t, array.dims, array.rank);
    dims[axis] = length;
    NdArray slice = ndarray_zeros(arena, array.element, array.rank, dims);
    int64_t outer = product(dims, 0, axis), inner = product(dims, axis + 1, array.rank);
    for (int64_t i = 0; i < outer; i++)
        memcpy(slice.values + i * length * inner, array.values + (i * array.dims[axis] + start) * inner,
               length * inner * sizeof(double));
    return slice;
}

NdArray ndarray_swapped(Arena *arena, NdArray array, int axis, int64_t first, int64_t second)
{
    NdArray swapped = ndarray_zeros(arena, array.element, array.rank, array.dims);
    int64_t distance = (second - first) * product(array.dims, axis + 1, array.rank);
    for (int64_t i = 0; i < array.count; i++) {
        int64_t position = ndarray_position(array, i, axis);
        swapped.values[i] = array.values[position == first    ? i + distance
                                         : position == second ? i - distance
                                                              : i];
    }
    return swapped;
}

int64_t ndarray_position(NdArray array, int64_t index, int axis)
{
    return index / product(array.dims, axis + 1, array.rank) % array.dims[axis];
}

bool ndarray_same_type(NdArray a, NdArray b)
{
    return a.element == b.element && a.rank == b.rank && memcmp(a.dims, b.dims, a.rank * sizeof *a.dims) == 0;
}

bool ndarray_same_at(NdArray a, NdArray b, int64_t index)
{
    double x = a.values[index], y = b.values[index];
    if (element_is_integer(a.element) || !isfinite(x) || !isfinite(y))
        return x == y || (isnan(x) && isnan(y));
    return fabs(x - y) <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * fabs(y);
}

const char *ndarray_difference(Arena *arena, NdArray found, NdArray expected)
{
    if (!ndarray_same_type(found, expected))
        return arena_format(arena, "it is %s, not %s", ndarray_type_text(arena, found),
                            ndarray_type_text(arena, expected));
    for (int64_t i = 0; i < found.count; i++)
        if (!ndarray_same_at(found, expected, i))
            return arena_format(arena, "element %jd is %g, not %g", (intmax_t)i, found.values[i],
                                expected.values[i]);
    return NULL;
}

const char *ndarray_type_text(Arena *arena, NdArray array)
{
    Text text = {.arena = arena};
    text_format(&text, "%s[", element_short_name(array.element));
    for (int i = 0; i < array.rank; i++)
        text_format(&text, "%s%jd", i ? ", " : "", (intmax_t)array.dims[i]);
    text_append(&text, "]");
    return text_string(&text);
}
