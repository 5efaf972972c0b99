/* Finds the substitution of dim names that the edits made in the inputs, and applies it to value_info. */
#include "document/keep_value_info.h"

#include "document/names.h"
#include "document/value_info.h"
#include "edit/inputs.h"
#include "graph/patch.h"
#include "infer/rule.h"

typedef struct {
    View *view;
    Arena *scratch;
    DimPool *pool;
    Map old_names; /* Each name that the file's inputs have, to its place in `dims`. */
    VECTOR(DeclaredDim) dims;
    Map new_names;     /* Each name that the inputs have now. */
    bool has_old_name; /* The ValueInfo that is being read holds an old name. */
} Substitution;

static bool note_axis(Substitution *substitution, DeclaredDim old, DeclaredDim now)
{
    if (now.kind == DECLARED_NAMED)
        map_put(&substitution->new_names, now.name, 0);
    if (old.kind != DECLARED_NAMED)
        return old.kind == DECLARED_UNKNOWN || declared_dim_equal(old, now);
    RESERVE(substitution->scratch, substitution->dims, substitution->dims.count + 1);
    int place = map_get(&substitution->old_names, old.name);
    if (place != MAP_ABSENT)
        return now.kind != DECLARED_UNKNOWN && declared_dim_equal(substitution->dims.items[place], now);
    map_put(&substitution->old_names, old.name, substitution->dims.count);
    PUSH(substitution->scratch, substitution->dims, now);
    return true;
}

/* False if the edits allow something that the file's declarations did not. */
static bool find_substitution(Substitution *substitution)
{
    const View *view = substitution->view;
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (view_tensor(view, id)->asserted)
            return false;
    Ids inputs = view_inputs(view, substitution->scratch);
    for (int i = 0; i < inputs.count; i++) {
        const Type *old = type_tensor(view_original_type(view, inputs.items[i]));
        const Type *now = type_tensor(view_tensor(view, inputs.items[i])->declared);
        if (!old)
            continue;
        if (!now || old->element != now->element || (old->rank != UNKNOWN_RANK && old->rank != now->rank))
            return false;
        for (int axis = 0; axis < old->rank; axis++)
            if (!note_axis(substitution, declared_dim_meaning(old->dims[axis]),
                           declared_dim_meaning(now->dims[axis])))
                return false;
    }
    return true;
}

static const Dim *new_symbol(void *context, const char *name)
{
    const Substitution *substitution = context;
    return map_get(&substitution->new_names, name) == MAP_ABSENT ? NULL
                                                                 : dim_symbol(substitution->pool, name);
}

static const Dim *replaced_symbol(void *context, const char *name)
{
    Substitution *substitution = context;
    int place = map_get(&substitution->old_names, name);
    return place == MAP_ABSENT ? NULL
                               : declared_dim_value(substitution->pool, substitution->dims.items[place],
                                                    new_symbol, substitution);
}

static DeclaredDim carried_dim(Substitution *substitution, DeclaredDim dim)
{
    dim = declared_dim_meaning(dim);
    if (dim.kind != DECLARED_NAMED)
        return dim;
    int place = map_get(&substitution->old_names, dim.name);
    if (place != MAP_ABSENT) {
        substitution->has_old_name = true;
        return substitution->dims.items[place];
    }
    const Dim *value = dim_parse(substitution->pool, dim.name, replaced_symbol, substitution);
    /* A name of the ValueInfo's own must not come to mean an input's size. */
    if (!value)
        return map_get(&substitution->new_names, dim.name) == MAP_ABSENT ? dim
                                                                         : (DeclaredDim){DECLARED_UNKNOWN};
    substitution->has_old_name = true;
    return declared_dim_of(substitution->view->arena, value);
}

static bool carry(Substitution *substitution, TensorId id)
{
    Arena *arena = substitution->view->arena;
    const Type *old = view_tensor(substitution->view, id)->declared;
    if (!old || old->kind != TYPE_TENSOR || !old->element || old->rank <= 0)
        return false;
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, old->rank);
    substitution->has_old_name = false;
    for (int axis = 0; axis < old->rank; axis++)
        dims[axis] = carried_dim(substitution, old->dims[axis]);
    if (!substitution->has_old_name)
        return false;
    Type *type = COPY_ARRAY(arena, Type, old, 1);
    type->dims = dims;
    patch_declare(substitution->view, id, type);
    return true;
}

/* A function's ValueInfos are left out: they may describe just one of its calls. */
static bool has_recorded_outputs(const View *view, const Node *node)
{
    bool recorded = false;
    for (int i = 0; i < node->output_count; i++)
        recorded |= node->outputs[i] != NO_ID && view_tensor(view, node->outputs[i])->declared;
    return recorded && node->function == NO_ID && view_scope(view, node->scope)->root == MAIN_SCOPE &&
           !rule_find(node->domain, node->op_type,
                      opsets_version(view_scope(view, MAIN_SCOPE)->opsets, node->domain));
}

static int carry_all(Substitution *substitution)
{
    View *view = substitution->view;
    const bool *outdated = NULL;
    int count = 0;
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (!has_recorded_outputs(view, node))
            continue;
        outdated = outdated ? outdated : find_outdated_tensors(substitution->scratch, view);
        for (int i = 0; i < node->output_count; i++)
            count += node->outputs[i] != NO_ID && outdated[node->outputs[i]] &&
                     carry(substitution, node->outputs[i]);
    }
    return count;
}

void keep_value_info(View *view, Notes *notes)
{
    Arena *scratch = arena_child(view->arena);
    Substitution substitution = {
        view, scratch, dim_pool_create(scratch), {.arena = scratch}, .new_names = {.arena = scratch}};
    int count = view->patch && find_substitution(&substitution) && substitution.dims.count
                    ? carry_all(&substitution)
                    : 0;
    if (count)
        PUSH(view->arena, *notes,
             arena_format(view->arena,
                          "the new sizes also went into %d recorded shape%s behind operators with no rule",
                          count, count == 1 ? "" : "s"));
    arena_destroy(scratch);
}
