/* Reading the edits as a substitution for the inputs' names, and making it in the records too. */
#include "document/carry.h"

#include "document/names.h"
#include "document/records.h"
#include "edit/inputs.h"
#include "graph/patch.h"
#include "infer/rule.h"

typedef struct {
    View *view;
    Arena *scratch;
    DimPool *pool;
    Map olds; /* Each name that the file's inputs have, to its place in `dims`. */
    VECTOR(DeclaredDim) dims;
    Map news; /* Each name that the inputs have now. */
    bool met; /* The record that is being read holds an old name. */
} Carrying;

static bool note_axis(Carrying *carrying, DeclaredDim old, DeclaredDim now)
{
    if (now.kind == DECLARED_NAMED)
        map_put(&carrying->news, now.name, 0);
    if (old.kind != DECLARED_NAMED)
        return old.kind == DECLARED_UNKNOWN || declared_dim_equal(old, now);
    RESERVE(carrying->scratch, carrying->dims, carrying->dims.count + 1);
    int place = map_get(&carrying->olds, old.name);
    if (place != MAP_ABSENT)
        return now.kind != DECLARED_UNKNOWN && declared_dim_equal(carrying->dims.items[place], now);
    map_put(&carrying->olds, old.name, carrying->dims.count);
    PUSH(carrying->scratch, carrying->dims, now);
    return true;
}

/* False if the edits allow something that the file's declarations did not. */
static bool find_substitution(Carrying *carrying)
{
    const View *view = carrying->view;
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (view_tensor(view, id)->asserted)
            return false;
    Ids inputs = view_inputs(view, carrying->scratch);
    for (int i = 0; i < inputs.count; i++) {
        const Type *old = type_tensor(view->model->tensors.items[inputs.items[i]].declared);
        const Type *now = type_tensor(view_tensor(view, inputs.items[i])->declared);
        if (!old)
            continue;
        if (!now || old->element != now->element || (old->rank != UNKNOWN_RANK && old->rank != now->rank))
            return false;
        for (int axis = 0; axis < old->rank; axis++)
            if (!note_axis(carrying, declared_dim_meaning(old->dims[axis]),
                           declared_dim_meaning(now->dims[axis])))
                return false;
    }
    return true;
}

static const Dim *new_symbol(void *context, const char *name)
{
    const Carrying *carrying = context;
    return map_get(&carrying->news, name) == MAP_ABSENT ? NULL : dim_symbol(carrying->pool, name);
}

static const Dim *replaced_symbol(void *context, const char *name)
{
    Carrying *carrying = context;
    int place = map_get(&carrying->olds, name);
    return place == MAP_ABSENT
               ? NULL
               : declared_dim_value(carrying->pool, carrying->dims.items[place], new_symbol, carrying);
}

static DeclaredDim carried_dim(Carrying *carrying, DeclaredDim dim)
{
    dim = declared_dim_meaning(dim);
    if (dim.kind != DECLARED_NAMED)
        return dim;
    int place = map_get(&carrying->olds, dim.name);
    if (place != MAP_ABSENT) {
        carrying->met = true;
        return carrying->dims.items[place];
    }
    const Dim *value = dim_parse(carrying->pool, dim.name, replaced_symbol, carrying);
    /* A name of the record's own must not come to mean an input's size. */
    if (!value)
        return map_get(&carrying->news, dim.name) == MAP_ABSENT ? dim : (DeclaredDim){DECLARED_UNKNOWN};
    carrying->met = true;
    return declared_dim_of(carrying->view->arena, value);
}

static bool carry(Carrying *carrying, TensorId id)
{
    Arena *arena = carrying->view->arena;
    const Type *old = view_tensor(carrying->view, id)->declared;
    if (!old || old->kind != TYPE_TENSOR || !old->element || old->rank <= 0)
        return false;
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, old->rank);
    carrying->met = false;
    for (int axis = 0; axis < old->rank; axis++)
        dims[axis] = carried_dim(carrying, old->dims[axis]);
    if (!carrying->met)
        return false;
    Type *type = COPY_ARRAY(arena, Type, old, 1);
    type->dims = dims;
    patch_declare(carrying->view, id, type);
    return true;
}

/* A function's records are left out: they may describe just one of its calls. */
static bool has_recorded_outputs(const View *view, const Node *node)
{
    bool recorded = false;
    for (int i = 0; i < node->output_count; i++)
        recorded |= node->outputs[i] != NO_ID && view_tensor(view, node->outputs[i])->declared;
    return recorded && node->function == NO_ID && view_scope(view, node->scope)->root == MAIN_SCOPE &&
           !rule_find(node->domain, node->op_type,
                      opsets_version(view_scope(view, MAIN_SCOPE)->opsets, node->domain));
}

static int carry_all(Carrying *carrying)
{
    View *view = carrying->view;
    const bool *outdated = NULL;
    int count = 0;
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (!has_recorded_outputs(view, node))
            continue;
        outdated = outdated ? outdated : records_outdated(carrying->scratch, view);
        for (int i = 0; i < node->output_count; i++)
            count +=
                node->outputs[i] != NO_ID && outdated[node->outputs[i]] && carry(carrying, node->outputs[i]);
    }
    return count;
}

void carry_records(View *view, Notes *notes)
{
    Arena *scratch = arena_child(view->arena);
    Carrying carrying = {
        view, scratch, dim_pool_create(scratch), {.arena = scratch}, .news = {.arena = scratch}};
    int count = view->patch && find_substitution(&carrying) && carrying.dims.count ? carry_all(&carrying) : 0;
    if (count)
        PUSH(view->arena, *notes,
             arena_format(view->arena,
                          "the new sizes also went into %d recorded shape%s behind operators with no rule",
                          count, count == 1 ? "" : "s"));
    arena_destroy(scratch);
}
