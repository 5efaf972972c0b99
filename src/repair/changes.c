#include "repair/changes.h"

#include "solve/solve.h"

static Changes *create(Arena *arena, const View *view)
{
    Changes *changes = NEW(arena, Changes);
    *changes = (Changes){arena, view};
    changes->by_axis.arena = changes->groups.arena = arena;
    return changes;
}

static void add(Changes *changes, Change change)
{
    map_put_bytes(&changes->by_axis, (int32_t[]){change.input, change.axis}, sizeof(int32_t[2]),
                  changes->list.count);
    PUSH(changes->arena, changes->list, change);
}

/* By the id of the symbol; 0 where it is not pinned. */
static const int64_t *pinned_sizes(Arena *arena, const Analysis *analysis)
{
    Pins pins = solve_pins(arena, analysis);
    int64_t *sizes = NEW_ARRAY(arena, int64_t, dim_pool_count(analysis->pool));
    for (int i = 0; i < pins.count; i++)
        sizes[pins.items[i].symbol->id] = pins.items[i].value;
    return sizes;
}

static void find_in_input(Changes *changes, TensorId input, const Analysis *pinned, const int64_t *pins)
{
    const Type *old = view_original_type(changes->view, input),
               *now = view_tensor(changes->view, input)->declared;
    if (!old || !now || old->kind != TYPE_TENSOR || now->kind != TYPE_TENSOR || old->rank != now->rank)
        return;
    Shape original = pinned ? analysis_fact(pinned, NULL, input)->shape : (Shape){UNKNOWN_RANK, NULL};
    for (int i = 0; i < old->rank; i++) {
        DeclaredDim was = declared_dim_meaning(old->dims[i]), is = declared_dim_meaning(now->dims[i]);
        int64_t size = was.kind == DECLARED_FIXED ? was.size
                       : i < original.rank        ? pins[original.sizes[i].dim->id]
                                                  : 0;
        if (size > 0 && !(is.kind == DECLARED_FIXED && is.size == size))
            add(changes, (Change){input, i, size, is, .edited = !declared_dim_equal(was, is)});
    }
}

/*
 * Where --batch has not said. Axis 0 is the batch by custom, unless a layer takes it for something else. So
 * is the middle axis of [time, 1, features], if it changes alone.
 */
static bool looks_like_batch(const Changes *changes, const Change *change, const GraphSigns *signs,
                             bool alone)
{
    const Type *old = view_original_type(changes->view, change->input);
    if (signs->first_axis_at != NO_ID && signs->batch_at[0] == NO_ID &&
        (!change->axis || signs->batch_at[change->axis] != NO_ID))
        return change->axis != 0;
    if (change->axis == 0)
        return old->rank > 1 || change->old == 1;
    bool first_is_one = old->dims[0].kind == DECLARED_FIXED && old->dims[0].size == 1;
    return change->axis == 1 && change->old == 1 && alone && !first_is_one && old->rank == 3;
}

/* [T, T] is a table of pairs of positions. */
static bool has_name_twice(const Type *type, int axis)
{
    for (int i = 0; type->dims[axis].kind == DECLARED_NAMED && i < type->rank; i++)
        if (i != axis && declared_dim_equal(type->dims[i], type->dims[axis]))
            return true;
    return false;
}

Changes *changes_find(Arena *arena, View *view, const Analysis *pinned, BatchAxes batch,
                      const InferOptions *options)
{
    Changes *changes = create(arena, view);
    Arena *scratch = arena_child(arena);
    const int64_t *pins = pinned ? pinned_sizes(scratch, pinned) : NULL;
    const GraphSigns *signs = NULL;
    Ids inputs = view_inputs(view, scratch);
    /* Both lists are in the order of the inputs. */
    for (int i = 0, next = 0; i < inputs.count; i++) {
        const BatchAxis *chosen =
            next < batch.count && batch.items[next].input == inputs.items[i] ? &batch.items[next++] : NULL;
        int first = changes->list.count;
        find_in_input(changes, inputs.items[i], pinned, pins);
        for (int k = first; k < changes->list.count; k++) {
            Change *change = &changes->list.items[k];
            change->per_sample = chosen && change->axis == chosen->axis ? chosen->per_sample : 0;
            if (!chosen && !signs)
                signs = batch_signs(scratch, view, inputs, options);
            change->batch =
                chosen ? change->axis == chosen->axis
                       : !has_name_twice(view_tensor(view, change->input)->declared, change->axis) &&
                             looks_like_batch(changes, change, &signs[i], changes->list.count == first + 1);
        }
    }
    arena_destroy(scratch);
    return changes;
}

static Change *change_of(const Changes *changes, const Dim *symbol)
{
    int place = symbol->id < changes->by_symbol.capacity ? changes->by_symbol.items[symbol->id] : 0;
    return place ? &changes->list.items[place - 1] : NULL;
}

Changes *changes_without_stuck(const Changes *changes)
{
    Changes *rest = create(changes->arena, changes->view);
    for (int i = 0; i < changes->list.count; i++) {
        Change change = changes->list.items[i];
        const Change *first = change.symbol ? change_of(changes, change.symbol) : NULL;
        if (change.edited || !first || !first->stuck)
            add(rest, (Change){change.input, change.axis, change.old, change.now, change.edited, change.batch,
                               .per_sample = change.per_sample});
    }
    return rest->list.count < changes->list.count ? rest : NULL;
}

/* Axes of different inputs that changed alike are taken for one; two axes of one input never are. */
static const Dim *symbol_of_group(Changes *changes, Change *change, const Dim *declared)
{
    int64_t key[] = {change->old, change->now.kind, change->now.kind == DECLARED_FIXED ? change->now.size : 0,
                     0};
    for (const Change *other = change - 1; other >= changes->list.items && other->input == change->input;
         other--)
        key[3] += other->old == change->old && declared_dim_equal(other->now, change->now);
    int32_t known =
        change->now.kind == DECLARED_NAMED ? MAP_ABSENT : map_get_bytes(&changes->groups, key, sizeof key);
    if (known != MAP_ABSENT)
        return changes->list.items[known].symbol;
    map_put_bytes(&changes->groups, key, sizeof key, change - changes->list.items);
    if (change->now.kind == DECLARED_UNKNOWN)
        return declared;
    const char *input = view_tensor(changes->view, change->input)->name;
    return dim_symbol(changes->pool, arena_format(changes->arena, "%s[%d]", input, change->axis));
}

/* For an axis that holds several positions of each sample, that multiple of an earlier input's batch; or
 * NULL. */
static const Dim *multiple_of_batch(Changes *changes, const Change *change, const Dim *declared)
{
    for (const Change *batch = changes->list.items; change->per_sample > 1 && batch < change; batch++) {
        if (batch->per_sample != 1 || !batch->symbol)
            continue;
        const Dim *factor = dim_constant(changes->pool, change->per_sample);
        bool agree = declared->hidden ? batch->new_dim->hidden
                                      : declared == dim_multiply(changes->pool, factor, batch->new_dim);
        return agree ? dim_multiply(changes->pool, factor, batch->symbol) : NULL;
    }
    return NULL;
}

const Dim *changes_input_dim(Changes *changes, DimPool *pool, TensorId input, int axis, const Dim *declared)
{
    changes->pool = pool;
    int32_t at = map_get_bytes(&changes->by_axis, (int32_t[]){input, axis}, sizeof(int32_t[2]));
    if (at == MAP_ABSENT)
        return declared;
    Change *change = &changes->list.items[at];
    const Dim *multiple = multiple_of_batch(changes, change, declared);
    if (multiple)
        return multiple;
    const Change *namesake = change_of(changes, declared);
    bool own_name = change->now.kind == DECLARED_NAMED && declared->kind == DIM_SYMBOL &&
                    (!namesake || namesake->old == change->old);
    change->symbol = own_name ? declared : symbol_of_group(changes, change, declared);
    change->new_dim = declared;
    Change *first = change_of(changes, change->symbol);
    if (first) {
        first->edited |= change->edited;
        first->batch |= change->batch && change->old == 1;
    } else {
        RESERVE(changes->arena, changes->by_symbol, change->symbol->id + 1)[change->symbol->id] = at + 1;
    }
    return change->symbol;
}

static const Dim *symbol_old(void *context, const Dim *symbol)
{
    const Changes *changes = context;
    const Change *change = change_of(changes, symbol);
    return change ? dim_constant(changes->pool, change->old) : symbol;
}

static const Dim *symbol_new(void *changes, const Dim *symbol)
{
    const Change *change = change_of(changes, symbol);
    return change ? change->new_dim : symbol;
}

static OldAndNew values_of(Changes *changes, const Dim *dim)
{
    if (dim_is_constant(dim))
        return (OldAndNew){dim, dim};
    OldAndNew *known = &RESERVE(changes->arena, changes->values, dim->id + 1)[dim->id];
    if (!known->old && !change_in(changes, dim))
        *known = (OldAndNew){dim, dim};
    else if (!known->old)
        *known = (OldAndNew){dim_substitute(changes->pool, dim, symbol_old, changes),
                             dim_substitute(changes->pool, dim, symbol_new, changes)};
    return *known;
}

const Dim *dim_old(Changes *changes, const Dim *dim)
{
    return values_of(changes, dim).old;
}

const Dim *dim_new(Changes *changes, const Dim *dim)
{
    return values_of(changes, dim).now;
}

bool dim_varies(Changes *changes, const Dim *dim)
{
    return dim_old(changes, dim) != dim;
}

bool dim_is_resized(Changes *changes, const Dim *dim)
{
    return dim_new(changes, dim) != dim_old(changes, dim);
}

bool shape_varies(Changes *changes, Shape shape)
{
    for (int i = 0; i < shape.rank; i++)
        if (dim_varies(changes, shape.sizes[i].dim))
            return true;
    return false;
}

typedef struct {
    const Changes *changes;
    const Dim *also_in; /* Or NULL. */
    Change *found;
} SymbolSearch;

static void consider(void *context, const Dim *symbol)
{
    SymbolSearch *search = context;
    Change *change = change_of(search->changes, symbol);
    if (change && (!search->found || change->batch) &&
        (!search->also_in || dim_mentions(search->also_in, symbol)))
        search->found = change;
}

Change *change_in(Changes *changes, const Dim *dim)
{
    if (dim->kind == DIM_SYMBOL || dim_is_constant(dim))
        return change_of(changes, dim);
    SymbolSearch search = {changes};
    dim_each_symbol(dim, consider, &search);
    return search.found;
}

bool dim_holds_batch(Changes *changes, const Dim *dim)
{
    const Change *change = dim_is_constant(dim) ? NULL : change_in(changes, dim);
    return change && change->batch;
}

bool dims_share_change(Changes *changes, const Dim *a, const Dim *b)
{
    SymbolSearch search = {changes, b};
    dim_each_symbol(a, consider, &search);
    return search.found;
}
