/*
 * Replacing a dim's name. A name counts as an expression only when each of its terms is the name of another
 * dim, so "batch-size" is left alone when "batch" changes.
 */
#include "document/names.h"

#include <string.h>

#include "dim/dim.h"
#include "edit/inputs.h"

typedef VECTOR(TensorId) Tensors;

/* The lists only grow, so a tensor may stand in one twice, or after it has lost that dim. */
struct Names {
    View *view;
    Map places; /* Each whole name, to its list in `bearers`. */
    VECTOR(Tensors) bearers;
    Tensors unknown, expressions;
    bool *has_expression; /* By tensor: whether it is among `expressions`. */
};

typedef struct {
    Names *names;
    View *view;
    Arena *scratch;
    bool inputs_only;
    VECTOR(Renamed) renamed;
    Map olds;      /* Each name to replace, to its place in `renamed`. */
    bool unknowns; /* The one that is renamed stands for each unknown dim. */
    Map typed;     /* Names that the edit itself has just declared, which stay as they are. */
    DimPool *pool;
    bool met; /* The expression just read holds an old name. */
    int replaced;
} Renaming;

const Dim *declared_dim_value(DimPool *pool, DeclaredDim dim,
                              const Dim *(*lookup)(void *context, const char *name), void *context)
{
    if (dim.kind != DECLARED_NAMED)
        return dim.kind == DECLARED_FIXED ? dim_constant(pool, dim.size) : dim_symbol(pool, NULL);
    const Dim *value = dim_parse(pool, dim.name, lookup, context);
    return value ? value : dim_symbol(pool, dim.name);
}

DeclaredDim declared_dim_of(Arena *arena, const Dim *dim)
{
    if (dim->hidden)
        return (DeclaredDim){.kind = DECLARED_UNKNOWN};
    if (dim_is_constant(dim))
        return (DeclaredDim){.kind = DECLARED_FIXED, .size = dim->constant};
    return (DeclaredDim){.kind = DECLARED_NAMED, .name = dim_text(arena, dim)};
}

static bool may_be_expression(DeclaredDim dim)
{
    return dim.kind == DECLARED_NAMED && strpbrk(dim.name, "+-*/%(");
}

static Tensors *bearers_of(Names *names, const char *name)
{
    int place = map_get(&names->places, name);
    if (place == MAP_ABSENT) {
        place = names->bearers.count;
        PUSH(names->view->arena, names->bearers, (Tensors){0});
        map_put(&names->places, name, place);
    }
    return &names->bearers.items[place];
}

void names_note(Names *names, TensorId id)
{
    const Type *tensor = type_tensor(view_tensor(names->view, id)->declared);
    for (int axis = 0; tensor && axis < tensor->rank; axis++) {
        DeclaredDim dim = declared_dim_meaning(tensor->dims[axis]);
        if (dim.kind == DECLARED_FIXED)
            continue;
        Tensors *list = dim.kind == DECLARED_NAMED ? bearers_of(names, dim.name) : &names->unknown;
        if (!list->count || list->items[list->count - 1] != id)
            PUSH(names->view->arena, *list, id);
        if (may_be_expression(dim) && !names->has_expression[id]) {
            names->has_expression[id] = true;
            PUSH(names->view->arena, names->expressions, id);
        }
    }
}

Names *names_create(View *view)
{
    Names *names = NEW(view->arena, Names);
    *names = (Names){
        view, {.arena = view->arena}, .has_expression = NEW_ARRAY(view->arena, bool, view->tensors.count)};
    Ids inputs = view_inputs(view, view->arena);
    for (int i = 0; i < inputs.count; i++)
        names_note(names, inputs.items[i]);
    for (TensorId id = 0; view->patch && id < view->tensors.count; id++)
        if (view_tensor(view, id)->asserted && !view_tensor(view, id)->removed)
            names_note(names, id);
    return names;
}

static bool bears(const Tensor *tensor, const char *name)
{
    const Type *type = type_tensor(tensor->declared);
    for (int axis = 0; type && axis < type->rank; axis++)
        if (type->dims[axis].kind == DECLARED_NAMED && strcmp(type->dims[axis].name, name) == 0)
            return true;
    return false;
}

static bool is_in_use(const Renaming *renaming, const char *name)
{
    int place = map_get(&renaming->names->places, name);
    if (place == MAP_ABSENT)
        return false;
    Tensors *list = &renaming->names->bearers.items[place];
    for (int i = list->count - 1; i >= 0; i--) {
        const Tensor *tensor = view_tensor(renaming->view, list->items[i]);
        if (!bears(tensor, name))
            list->items[i] = list->items[--list->count];
        else if (!(renaming->inputs_only && tensor->asserted))
            return true;
    }
    return false;
}

static Renaming begin(Names *names, bool inputs_only)
{
    Arena *scratch = arena_child(names->view->arena);
    return (Renaming){names,
                      names->view,
                      scratch,
                      inputs_only,
                      .olds = {.arena = scratch},
                      .typed = {.arena = scratch},
                      .pool = dim_pool_create(scratch)};
}

static const Dim *known_symbol(void *context, const char *name)
{
    Renaming *renaming = context;
    bool known = map_get(&renaming->olds, name) != MAP_ABSENT || is_in_use(renaming, name);
    return known ? dim_symbol(renaming->pool, name) : NULL;
}

static void add_renamed(Renaming *renaming, Renamed renamed)
{
    RESERVE(renaming->scratch, renaming->renamed, renaming->renamed.count + 1);
    MapEntry *entry = map_entry(&renaming->olds, renamed.old, strlen(renamed.old));
    if (entry->value == MAP_ABSENT)
        entry->value = renaming->renamed.count++;
    else if (!declared_dim_equal(renaming->renamed.items[entry->value].dim, renamed.dim))
        renamed.dim = (DeclaredDim){.kind = DECLARED_UNKNOWN};
    renaming->renamed.items[entry->value] = renamed;
}

static const Dim *replaced_symbol(void *context, const char *name)
{
    Renaming *renaming = context;
    int at = map_get(&renaming->olds, name);
    if (at == MAP_ABSENT)
        return known_symbol(context, name);
    renaming->met = true;
    return declared_dim_value(renaming->pool, renaming->renamed.items[at].dim, known_symbol, renaming);
}

/* Changes a name that is an expression holding an old one, and returns whether it is. */
static bool substitute(Renaming *renaming, DeclaredDim *dim)
{
    renaming->met = false;
    const Dim *result =
        may_be_expression(*dim) ? dim_parse(renaming->pool, dim->name, replaced_symbol, renaming) : NULL;
    if (!result || !renaming->met)
        return false;
    *dim = declared_dim_of(renaming->view->arena, result);
    return true;
}

static void replace_in_axis(Renaming *renaming, TensorId id, int axis)
{
    const Tensor *tensor = view_tensor(renaming->view, id);
    DeclaredDim old = declared_dim_meaning(type_tensor(tensor->declared)->dims[axis]), dim = old;
    int at = old.kind == DECLARED_NAMED ? map_get(&renaming->olds, old.name) : MAP_ABSENT;
    if (old.kind == DECLARED_UNKNOWN && renaming->unknowns)
        at = 0;
    if (at != MAP_ABSENT)
        dim = renaming->renamed.items[at].dim;
    else if ((old.kind == DECLARED_NAMED && map_get(&renaming->typed, old.name) != MAP_ABSENT) ||
             !substitute(renaming, &dim))
        return;
    if (dim.kind == DECLARED_FIXED && dim.size < 0)
        guard_fail("the dim '%s' of %s would be %lld; choose another size", old.name, tensor->name,
                   (long long)dim.size);
    input_declare_axis(renaming->view, id, axis, dim);
    renaming->replaced++;
}

/* Each tensor once, since the new dim may hold the old name, as in N=2*N. */
static void replace_all(Renaming *renaming)
{
    Names *names = renaming->names;
    Map reached = {.arena = renaming->scratch};
    Tensors tensors = {0};
    for (int i = -1; i < renaming->renamed.count; i++) {
        Tensors list = i < 0                ? names->expressions
                       : renaming->unknowns ? names->unknown
                                            : *bearers_of(names, renaming->renamed.items[i].old);
        for (int k = 0; k < list.count; k++) {
            TensorId *id = &list.items[k];
            if (map_get_bytes(&reached, id, sizeof *id) == MAP_ABSENT &&
                !(renaming->inputs_only && view_tensor(renaming->view, *id)->asserted))
                PUSH(renaming->scratch, tensors, *id);
            map_put_bytes(&reached, id, sizeof *id, 0);
        }
    }
    for (int i = 0; i < tensors.count; i++)
        for (int axis = 0; axis < input_rank(renaming->view, tensors.items[i]); axis++)
            replace_in_axis(renaming, tensors.items[i], axis);
    for (int i = 0; i < tensors.count; i++)
        names_note(names, tensors.items[i]);
}

static _Noreturn void fail_to_find(const Renaming *renaming, const char *old)
{
    if (renaming->unknowns)
        guard_fail("no input has an unknown dim");
    VECTOR(const char *) names = {0};
    for (int i = 0; i < renaming->names->places.entries.count; i++) {
        const char *name = renaming->names->places.entries.items[i].key;
        if (is_in_use(renaming, name))
            PUSH(renaming->scratch, names, name);
    }
    int count = names.count;
    if (!count)
        guard_fail("no input has a dim named '%s', or any named dim; change an axis as an input, "
                   "with NAME[AXIS]=DIM",
                   old);
    Text list = {.arena = renaming->scratch};
    print_name_list(&list, names.items, count);
    guard_fail("no input has a dim named '%s'; the %s %s", old, count == 1 ? "only name is" : "names are",
               text_string(&list));
}

void names_replace(Names *names, Renamed renamed)
{
    Renaming renaming = begin(names, false);
    add_renamed(&renaming, renamed);
    renaming.unknowns = name_is_placeholder(renamed.old);
    replace_all(&renaming);
    if (!renaming.replaced)
        fail_to_find(&renaming, renamed.old);
    arena_destroy(renaming.scratch);
}

void names_follow(Names *names, const Renamed *renamed, int count, Notes *notes)
{
    View *view = names->view;
    if (!count || !names->expressions.count)
        return;
    Renaming renaming = begin(names, true);
    for (int i = 0; i < count; i++) {
        if (renamed[i].dim.kind == DECLARED_NAMED)
            map_put(&renaming.typed, renamed[i].dim.name, 0);
        if (!is_in_use(&renaming, renamed[i].old))
            add_renamed(&renaming, renamed[i]);
    }
    if (renaming.renamed.count)
        replace_all(&renaming);
    if (renaming.replaced)
        PUSH(view->arena, *notes,
             arena_format(view->arena, "the new sizes also went into the names of %d other dim%s",
                          renaming.replaced, renaming.replaced == 1 ? "" : "s"));
    arena_destroy(renaming.scratch);
}
