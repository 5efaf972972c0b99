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
    const char *old;
    DeclaredDim dim;
    VECTOR(TensorId) declared; /* The tensors with a shape that an edit may change. */
    Map names;                 /* The whole names of their dims. */
    DimPool *pool;
    const Dim *value; /* `dim` in the pool. */
    bool met;         /* The expression just read holds `old`. */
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

static Renaming begin(View *view, const char *old, DeclaredDim dim)
{
    Arena *scratch = arena_child(view->arena);
    Renaming renaming = {view, scratch, old, dim, .names = {.arena = scratch}};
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

static const Dim *replaced_symbol(void *context, const char *name)
{
    Renaming *renaming = context;
    if (strcmp(name, renaming->old) != 0)
        return known_symbol(context, name);
    renaming->met = true;
    return renaming->value;
}

static void prepare_pool(Renaming *renaming)
{
    DeclaredDim dim = renaming->dim;
    DimPool *pool = renaming->pool = dim_pool_create(renaming->scratch);
    if (dim.kind == DECLARED_FIXED)
        renaming->value = dim_constant(pool, dim.size);
    else if (dim.kind == DECLARED_NAMED)
        renaming->value = dim_parse(pool, dim.name, known_symbol, renaming);
    if (!renaming->value)
        renaming->value = dim_symbol(pool, dim.kind == DECLARED_NAMED ? dim.name : NULL);
}

/* What a name becomes that is an expression holding the old one; `renaming->met` says whether it is. */
static DeclaredDim substitute(Renaming *renaming, const char *name)
{
    if (!renaming->pool)
        prepare_pool(renaming);
    renaming->met = false;
    const Dim *result = dim_parse(renaming->pool, name, replaced_symbol, renaming);
    renaming->met &= result != NULL;
    if (!result || result->hidden)
        return (DeclaredDim){.kind = DECLARED_UNKNOWN};
    if (dim_is_constant(result))
        return (DeclaredDim){.kind = DECLARED_FIXED, .size = result->constant};
    Text text = {.arena = renaming->view->arena};
    dim_print(&text, result);
    return (DeclaredDim){.kind = DECLARED_NAMED, .name = text_string(&text)};
}

static bool replace_in_axis(Renaming *renaming, TensorId id, int axis, Error *error)
{
    const Tensor *tensor = view_tensor(renaming->view, id);
    DeclaredDim old = declared_dim_meaning(type_tensor(tensor->declared)->dims[axis]), dim = renaming->dim;
    if (name_is_placeholder(renaming->old)) {
        if (old.kind != DECLARED_UNKNOWN)
            return true;
    } else if (old.kind != DECLARED_NAMED) {
        return true;
    } else if (strcmp(old.name, renaming->old) != 0) {
        if (!strstr(old.name, renaming->old))
            return true;
        dim = substitute(renaming, old.name);
        if (!renaming->met)
            return true;
    }
    if (dim.kind == DECLARED_FIXED && dim.size < 0)
        return error_set(error, "with that size of %s, the dim '%s' of %s would be %lld; choose another",
                         renaming->old, old.name, tensor->name, (long long)dim.size);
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

static bool fail_to_find(const Renaming *renaming, Error *error)
{
    if (name_is_placeholder(renaming->old))
        return error_set(error, "no input has an unknown dim");
    int count = renaming->names.entries.count;
    if (!count)
        return error_set(error,
                         "no input has a dim named '%s', or any named dim; change an axis as an input, "
                         "with NAME[AXIS]=DIM",
                         renaming->old);
    const char **names = NEW_ARRAY(renaming->scratch, const char *, count);
    for (int i = 0; i < count; i++)
        names[i] = renaming->names.entries.items[i].key;
    Text list = {.arena = renaming->scratch};
    print_name_list(&list, names, count);
    return error_set(error, "no input has a dim named '%s'; the %s %s", renaming->old,
                     count == 1 ? "only name is" : "names are", text_string(&list));
}

bool names_replace(View *view, const char *old, DeclaredDim dim, Error *error)
{
    Renaming renaming = begin(view, old, dim);
    for (TensorId id = 0; view->patch && id < view->tensors.count; id++)
        if (view_tensor(view, id)->asserted)
            collect(&renaming, id);
    bool done = replace_all(&renaming, error) && (renaming.replaced || fail_to_find(&renaming, error));
    arena_destroy(renaming.scratch);
    return done;
}

/* Spares the usual case, in which no other name holds this one or some input still has it, all the work. */
static bool survives_only_in_parts(const View *view, const char *name)
{
    Records inputs = view_scope(view, MAIN_SCOPE)->inputs;
    bool in_part = false;
    for (int i = inputs.count - 1; i >= 0; i--) {
        const Type *tensor = type_tensor(view_tensor(view, inputs.items[i].tensor)->declared);
        for (int axis = 0; tensor && axis < tensor->rank; axis++) {
            DeclaredDim dim = tensor->dims[axis];
            if (dim.kind == DECLARED_NAMED && strcmp(dim.name, name) == 0)
                return false;
            in_part |= dim.kind == DECLARED_NAMED && strstr(dim.name, name);
        }
    }
    return in_part;
}

bool names_follow(View *view, const char *old, DeclaredDim dim, Notes *notes, Error *error)
{
    if (name_is_placeholder(old) || !survives_only_in_parts(view, old))
        return true;
    Renaming renaming = begin(view, old, dim);
    bool done = replace_all(&renaming, error);
    if (renaming.replaced)
        PUSH(view->arena, *notes,
             arena_format(view->arena, "%s also changed inside the names of %d other dim%s", old,
                          renaming.replaced, renaming.replaced == 1 ? "" : "s"));
    arena_destroy(renaming.scratch);
    return done;
}
