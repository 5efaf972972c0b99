/*
 * Replacing a dim's name. A name counts as an expression only when each of its terms is the name of another
 * dim, so "batch-size" is left alone when "batch" changes.
 */
#include "edit/names.h"

#include <string.h>

#include "dim/dim.h"
#include "edit/inputs.h"

typedef struct {
    View *view;
    Arena *scratch;
    VECTOR(Renamed) renamed;
    Map olds;                  /* Each name to replace, to its place in `renamed`. */
    bool unknowns;             /* The one that is renamed stands for each unknown dim. */
    VECTOR(TensorId) declared; /* The tensors with a shape that an edit may change. */
    Map names;                 /* The whole names of their dims. */
    DimPool *pool;
    bool met; /* The expression just read holds an old name. */
    int replaced;
} Renaming;

static void collect(Renaming *renaming, TensorId id)
{
    const Type *tensor = type_tensor(view_tensor(renaming->view, id)->declared);
    if (!tensor || tensor->rank <= 0)
        return;
    PUSH(renaming->scratch, renaming->declared, id);
    for (int i = 0; i < tensor->rank; i++)
        if (declared_dim_meaning(tensor->dims[i]).kind == DECLARED_NAMED)
            map_put(&renaming->names, tensor->dims[i].name, id);
}

static Renaming begin(View *view)
{
    Arena *scratch = arena_child(view->arena);
    Renaming renaming = {view, scratch, .olds = {.arena = scratch}, .names = {.arena = scratch},
                         .pool = dim_pool_create(scratch)};
    Ids inputs = view_inputs(view, scratch);
    for (int i = 0; i < inputs.count; i++)
        collect(&renaming, inputs.items[i]);
    return renaming;
}

static const Dim *known_symbol(void *context, const char *name)
{
    Renaming *renaming = context;
    return map_get(&renaming->names, name) == MAP_ABSENT ? NULL : dim_symbol(renaming->pool, name);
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
    DeclaredDim dim = renaming->renamed.items[at].dim;
    if (dim.kind == DECLARED_FIXED)
        return dim_constant(renaming->pool, dim.size);
    const Dim *value =
        dim.kind == DECLARED_NAMED ? dim_parse(renaming->pool, dim.name, known_symbol, renaming) : NULL;
    return value ? value : dim_symbol(renaming->pool, dim.kind == DECLARED_NAMED ? dim.name : NULL);
}

static bool may_be_expression(DeclaredDim dim)
{
    return dim.kind == DECLARED_NAMED && strpbrk(dim.name, "+-*/%(");
}

/* Changes a name that is an expression holding an old one, and returns whether it is. */
static bool substitute(Renaming *renaming, DeclaredDim *dim)
{
    renaming->met = false;
    const Dim *result =
        may_be_expression(*dim) ? dim_parse(renaming->pool, dim->name, replaced_symbol, renaming) : NULL;
    if (!result || !renaming->met)
        return false;
    Text text = {.arena = renaming->view->arena};
    dim_print(&text, result);
    *dim = result->hidden            ? (DeclaredDim){.kind = DECLARED_UNKNOWN}
           : dim_is_constant(result) ? (DeclaredDim){.kind = DECLARED_FIXED, .size = result->constant}
                                     : (DeclaredDim){.kind = DECLARED_NAMED, .name = text_string(&text)};
    return true;
}

static bool replace_in_axis(Renaming *renaming, TensorId id, int axis, Error *error)
{
    const Tensor *tensor = view_tensor(renaming->view, id);
    DeclaredDim old = declared_dim_meaning(type_tensor(tensor->declared)->dims[axis]), dim = old;
    int at = old.kind == DECLARED_NAMED ? map_get(&renaming->olds, old.name) : MAP_ABSENT;
    if (old.kind == DECLARED_UNKNOWN && renaming->unknowns)
        at = 0;
    if (at != MAP_ABSENT)
        dim = renaming->renamed.items[at].dim;
    else if (!substitute(renaming, &dim))
        return true;
    if (dim.kind == DECLARED_FIXED && dim.size < 0)
        return error_set(error, "the dim '%s' of %s would be %lld; choose another size", old.name,
                         tensor->name, (long long)dim.size);
    input_declare_axis(renaming->view, id, axis, dim);
    renaming->replaced++;
    return true;
}

static bool replace_all(Renaming *renaming, Error *error)
{
    for (int i = 0; i < renaming->declared.count; i++) {
        TensorId id = renaming->declared.items[i];
        for (int axis = 0; axis < input_rank(renaming->view, id); axis++)
            if (!replace_in_axis(renaming, id, axis, error))
                return false;
    }
    return true;
}

static bool fail_to_find(const Renaming *renaming, const char *old, Error *error)
{
    if (renaming->unknowns)
        return error_set(error, "no input has an unknown dim");
    int count = renaming->names.entries.count;
    if (!count)
        return error_set(error,
                         "no input has a dim named '%s', or any named dim; change an axis as an input, "
                         "with NAME[AXIS]=DIM",
                         old);
    const char **names = NEW_ARRAY(renaming->scratch, const char *, count);
    for (int i = 0; i < count; i++)
        names[i] = renaming->names.entries.items[i].key;
    Text list = {.arena = renaming->scratch};
    print_name_list(&list, names, count);
    return error_set(error, "no input has a dim named '%s'; the %s %s", old,
                     count == 1 ? "only name is" : "names are", text_string(&list));
}

bool names_replace(View *view, Renamed renamed, Error *error)
{
    Renaming renaming = begin(view);
    add_renamed(&renaming, renamed);
    renaming.unknowns = name_is_placeholder(renamed.old);
    for (TensorId id = 0; view->patch && id < view->tensors.count; id++)
        if (view_tensor(view, id)->asserted)
            collect(&renaming, id);
    bool done =
        replace_all(&renaming, error) && (renaming.replaced || fail_to_find(&renaming, renamed.old, error));
    arena_destroy(renaming.scratch);
    return done;
}

static bool has_expression(const View *view)
{
    Records inputs = view_scope(view, MAIN_SCOPE)->inputs;
    for (int i = 0; i < inputs.count; i++) {
        const Type *tensor = type_tensor(view_tensor(view, inputs.items[i].tensor)->declared);
        for (int axis = 0; tensor && axis < tensor->rank; axis++)
            if (may_be_expression(tensor->dims[axis]))
                return true;
    }
    return false;
}

bool names_follow(View *view, const Renamed *renamed, int count, Notes *notes, Error *error)
{
    if (!count || !has_expression(view))
        return true;
    Renaming renaming = begin(view);
    for (int i = 0; i < count; i++)
        if (map_get(&renaming.names, renamed[i].old) == MAP_ABSENT)
            add_renamed(&renaming, renamed[i]);
    bool done = !renaming.renamed.count || replace_all(&renaming, error);
    if (renaming.replaced)
        PUSH(view->arena, *notes,
             arena_format(view->arena, "the new sizes also went into the names of %d other dim%s",
                          renaming.replaced, renaming.replaced == 1 ? "" : "s"));
    arena_destroy(renaming.scratch);
    return done;
}
