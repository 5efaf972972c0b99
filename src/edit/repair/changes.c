#include "edit/repair/changes.h"

#include "infer/solve/solve.h"

static Changes *create(Arena *arena, const View *view)
{
    Changes *changes = NEW(arena, Changes);
    *changes = (Changes){arena, view};
    changes->by_place.arena = changes->by_symbol.arena = changes->groups.arena =
        changes->input_by_symbol.arena = arena;
    return changes;
}

static void add(Changes *changes, Change change)
{
    map_put_bytes(&changes->by_place, (int32_t[]){change.input, change.axis}, sizeof(int32_t[2]),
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

/* Axis 0 is the batch by custom; so is axis 1 of a sequence-first input, if it was 1 and changes alone. */
static bool looks_like_batch(const Type *old, int axis, int64_t size, int changed_axes)
{
    if (axis == 0)
        return old->rank > 1 || size == 1;
    bool first_is_one = old->dims[0].kind == DECLARED_FIXED && old->dims[0].size == 1;
    return axis == 1 && size == 1 && changed_axes == 1 && !first_is_one && old->rank == 3;
}

static void find_in_input(Changes *changes, TensorId input, const Analysis *pinned, const int64_t *pins,
                          bool batch)
{
    const Type *old = changes->view->model->tensors.items[input].declared,
               *now = view_tensor(changes->view, input)->declared;
    if (!old || !now || old->kind != TYPE_TENSOR || now->kind != TYPE_TENSOR || old->rank != now->rank)
        return;
    Shape original = pinned ? analysis_fact(pinned, NULL, input)->shape : (Shape){UNKNOWN_RANK, NULL};
    int first = changes->list.count;
    for (int i = 0; i < old->rank; i++) {
        DeclaredDim was = declared_dim_meaning(old->dims[i]), is = declared_dim_meaning(now->dims[i]);
        int64_t size = was.kind == DECLARED_FIXED ? was.size
                       : i < original.rank        ? pins[original.sizes[i].dim->id]
                                                  : 0;
        if (size > 0 && !(is.kind == DECLARED_FIXED && is.size == size))
            add(changes, (Change){input, i, size, is, .edited = !declared_dim_equal(was, is)});
    }
    int count = changes->list.count - first;
    for (int i = first; i < changes->list.count; i++) {
        Change *change = &changes->list.items[i];
        change->batch = (batch && count == 1) || looks_like_batch(old, change->axis, change->old, count);
    }
}

Changes *changes_find(Arena *arena, const View *view, const Analysis *pinned, bool batch)
{
    Changes *changes = create(arena, view);
    const int64_t *pins = pinned ? pinned_sizes(arena, pinned) : NULL;
    Ids inputs = view_inputs(view, arena);
    for (int i = 0; i < inputs.count; i++)
        find_in_input(changes, inputs.items[i], pins ? pinned : NULL, pins, batch);
    return changes;
}

static Change *change_of(const Changes *changes, const Dim *symbol)
{
    int32_t at = map_get_bytes(&changes->by_symbol, &symbol->id, sizeof symbol->id);
    return at == MAP_ABSENT ? NULL : &changes->list.items[at];
}

Changes *changes_without_tied(const Changes *changes)
{
    Changes *rest = create(changes->arena, changes->view);
    for (int i = 0; i < changes->list.count; i++) {
        Change change = changes->list.items[i];
        const Change *first = change.symbol ? change_of(changes, change.symbol) : NULL;
        if (change.edited || !first || !first->tied)
            add(rest,
                (Change){change.input, change.axis, change.old, change.now, change.edited, change.batch});
    }
    return rest->list.count < changes->list.count ? rest : NULL;
}

static void note_input(Changes *changes, const Dim *dim, TensorId input, int axis)
{
    if (dim->kind != DIM_SYMBOL || changes_input_of(changes, dim))
        return;
    map_put_bytes(&changes->input_by_symbol, &dim->id, sizeof dim->id, changes->inputs.count);
    PUSH(changes->arena, changes->inputs, (Place){dim, input, axis});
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

const Dim *changes_input_dim(Changes *changes, DimPool *pool, TensorId input, int axis, const Dim *declared)
{
    changes->pool = pool;
    note_input(changes, declared, input, axis);
    int32_t at = map_get_bytes(&changes->by_place, (int32_t[]){input, axis}, sizeof(int32_t[2]));
    if (at == MAP_ABSENT)
        return declared;
    Change *change = &changes->list.items[at];
    const Change *namesake = change_of(changes, declared);
    bool own_name = change->now.kind == DECLARED_NAMED && declared->kind == DIM_SYMBOL &&
                    (!namesake || namesake->old == change->old);
    change->symbol = own_name ? declared : symbol_of_group(changes, change, declared);
    change->now_dim = declared;
    Change *first = change_of(changes, change->symbol);
    if (first) {
        first->edited |= change->edited;
        first->batch |= change->batch && change->old == 1;
    } else {
        map_put_bytes(&changes->by_symbol, &change->symbol->id, sizeof change->symbol->id, at);
    }
    return change->symbol;
}

const Place *changes_input_of(const Changes *changes, const Dim *symbol)
{
    int32_t at = map_get_bytes(&changes->input_by_symbol, &symbol->id, sizeof symbol->id);
    return at == MAP_ABSENT ? NULL : &changes->inputs.items[at];
}

static const Dim *symbol_before(void *context, const Dim *symbol)
{
    const Changes *changes = context;
    const Change *change = change_of(changes, symbol);
    return change ? dim_constant(changes->pool, change->old) : symbol;
}

static const Dim *symbol_now(void *changes, const Dim *symbol)
{
    const Change *change = change_of(changes, symbol);
    return change ? change->now_dim : symbol;
}

static Translation translate(Changes *changes, const Dim *dim)
{
    if (dim_is_constant(dim))
        return (Translation){dim, dim};
    Translation *known = &RESERVE(changes->arena, changes->translations, dim->id + 1)[dim->id];
    if (!known->old && !change_in(changes, dim))
        *known = (Translation){dim, dim};
    else if (!known->old)
        *known = (Translation){dim_substitute(changes->pool, dim, symbol_before, changes),
                               dim_substitute(changes->pool, dim, symbol_now, changes)};
    return *known;
}

const Dim *dim_before(Changes *changes, const Dim *dim)
{
    return translate(changes, dim).old;
}

const Dim *dim_now(Changes *changes, const Dim *dim)
{
    return translate(changes, dim).now;
}

bool dim_varies(Changes *changes, const Dim *dim)
{
    return dim_before(changes, dim) != dim;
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
} Search;

static void consider(void *context, const Dim *symbol)
{
    Search *search = context;
    Change *change = change_of(search->changes, symbol);
    if (change && (!search->found || change->batch) &&
        (!search->also_in || dim_mentions(search->also_in, symbol)))
        search->found = change;
}

Change *change_in(Changes *changes, const Dim *dim)
{
    Search search = {changes};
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
    Search search = {changes, b};
    dim_each_symbol(a, consider, &search);
    return search.found;
}
