/* Real shapes against inferred ones: each inferred dim is evaluated at the sizes that were fed. */
#include <stdlib.h>

#include "run/job.h"

/* By dim id: what a symbol turned out to be. */
struct KnownSizes {
    const Analysis *analysis;
    bool *known;
    int64_t *values;
};

static Bounds value_of_symbol(void *context, const Dim *symbol)
{
    const KnownSizes *sizes = context;

    if (!sizes->known[symbol->id])
        return symbol->bounds[ALWAYS];
    return (Bounds){sizes->values[symbol->id], sizes->values[symbol->id]};
}

KnownSizes *known_sizes_create(Arena *arena, const Analysis *analysis)
{
    int symbols = dim_pool_count(analysis->pool);
    KnownSizes sizes = {analysis, NEW_ARRAY(arena, bool, symbols), NEW_ARRAY(arena, int64_t, symbols)};

    return COPY_ARRAY(arena, KnownSizes, &sizes, 1);
}

void known_sizes_learn(KnownSizes *sizes, const Array *array)
{
    Shape shape = analysis_fact(sizes->analysis, NULL, array->tensor)->shape;

    for (int axis = 0; shape.rank == array->rank && axis < shape.rank; axis++) {
        const Dim *dim = shape.sizes[axis].dim;
        if (dim->kind == DIM_SYMBOL && !sizes->known[dim->id] && array->dims[axis] >= 0) {
            sizes->known[dim->id] = true;
            sizes->values[dim->id] = array->dims[axis];
        }
    }
}

/* Makes a number of each dim that the sizes decide. */
static void put_in_sizes(KnownSizes *sizes, Shape shape, DeclaredDim *dims)
{
    for (int axis = 0; axis < shape.rank; axis++) {
        Bounds bounds = dim_evaluate(shape.sizes[axis].dim, value_of_symbol, sizes);
        if (bounds.low == bounds.high)
            dims[axis] = (DeclaredDim){DECLARED_FIXED, bounds.low};
    }
}

const Type *known_sizes_apply(Arena *arena, KnownSizes *sizes, TensorId input)
{
    const Type *declared = view_tensor(sizes->analysis->view, input)->declared;
    Shape shape = analysis_fact(sizes->analysis, NULL, input)->shape;

    if (!declared || declared->kind != TYPE_TENSOR)
        return NULL;
    if (declared->rank <= 0 || declared->rank != shape.rank)
        return declared;
    Type *type = COPY_ARRAY(arena, Type, declared, 1);
    DeclaredDim *dims = COPY_ARRAY(arena, DeclaredDim, declared->dims, declared->rank);
    put_in_sizes(sizes, shape, dims);
    type->dims = dims;
    return type;
}

static bool disagrees(KnownSizes *sizes, const Fact *fact, const Array *array)
{
    if (fact->kind == TYPE_OPTIONAL && fact->contents)
        fact = fact->contents->item;
    if (fact->contents || (fact->element && fact->element != array->element) ||
        (has_rank(fact->shape) && fact->shape.rank != array->rank))
        return true;
    for (int axis = 0; axis < fact->shape.rank; axis++) {
        Bounds bounds = dim_evaluate(fact->shape.sizes[axis].dim, value_of_symbol, sizes);
        if (array->dims[axis] < bounds.low || array->dims[axis] > bounds.high)
            return true;
    }
    return false;
}

/* Whether the sizes that were fed, which is all that `sizes` knows, leave something of it open. */
static bool is_open(KnownSizes *sizes, const Fact *fact)
{
    for (int axis = 0; axis < fact->shape.rank; axis++) {
        Bounds bounds = dim_evaluate(fact->shape.sizes[axis].dim, value_of_symbol, sizes);
        if (bounds.low != bounds.high)
            return true;
    }
    return !has_rank(fact->shape) || !fact->element;
}

static KnownSizes *sizes_fed(Arena *arena, const Analysis *analysis, Arrays feeds)
{
    KnownSizes *sizes = known_sizes_create(arena, analysis);

    for (int i = 0; i < feeds.count; i++)
        known_sizes_learn(sizes, &feeds.items[i]);
    return sizes;
}

static const char *expectation(Arena *arena, KnownSizes *sizes, const Analysis *analysis, const Fact *fact)
{
    Text text = analysis_text(analysis, arena);
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, fact->shape.rank + 1);

    put_in_sizes(sizes, fact->shape, dims);
    if (fact->contents)
        fact_print(&text, fact);
    else
        type_print(&text, &(Type){TYPE_TENSOR, fact->element, fact->shape.rank, dims});
    return text_string(&text);
}

static int by_tensor(const void *a, const void *b)
{
    return ((const Observation *)a)->tensor - ((const Observation *)b)->tensor;
}

void run_observe(Arena *arena, RunResult *result, const Analysis *analysis, Arrays feeds, Arrays real)
{
    KnownSizes *fed = sizes_fed(arena, analysis, feeds), *sizes = sizes_fed(arena, analysis, feeds);
    const RunResult before = *result;

    result->observed.items = NULL;
    result->observed.count = result->observed.capacity = result->disagreements = result->not_finite = 0;
    for (int i = 0; i < real.count; i++) {
        const Array *array = &real.items[i];
        if (array->rank == UNKNOWN_RANK)
            continue;
        const Fact *fact = analysis_fact(analysis, NULL, array->tensor);
        const Observation *earlier = run_observation(&before, array->tensor);
        Observation seen = {
            array->tensor,     array->element, array->rank, array->dims, disagrees(sizes, fact, array),
            is_open(fed, fact)};
        if (seen.disagrees)
            seen.expected = expectation(arena, sizes, analysis, fact);
        else if (earlier && earlier->disagrees)
            seen = *earlier;
        /* An output keeps the counts of its first run, which is the one that users make. */
        if (view_tensor(analysis->view, array->tensor)->is_output) {
            seen.nans = earlier ? earlier->nans : array->nans;
            seen.infinities = earlier ? earlier->infinities : array->infinities;
            result->not_finite += seen.nans || seen.infinities;
        }
        known_sizes_learn(sizes, array);
        result->disagreements += seen.disagrees;
        PUSH(arena, result->observed, seen);
    }
    if (result->observed.count)
        qsort(result->observed.items, result->observed.count, sizeof(Observation), by_tensor);
}

const Observation *run_observation(const RunResult *result, TensorId tensor)
{
    Observation key = {tensor};

    if (!result->observed.count)
        return NULL;
    return bsearch(&key, result->observed.items, result->observed.count, sizeof key, by_tensor);
}
