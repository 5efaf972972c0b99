/*
 * Rewriting the ValueInfos of a file. A runtime trusts them, and a stale one changes its results, so a
 * ValueInfo says only what inference has shown, or what no edit can have touched.
 */
#include "document/value_info.h"

#include "base/quote.h"
#include "edit/inputs.h"
#include "repair/reshape_fusion.h"

typedef VECTOR(const Frame *) Calls;

typedef struct Rewriting {
    Arena *arena;
    const View *view;
    const Analysis *analysis;
    ShapePolicy shapes;
    Notes *notes;
    const bool *outdated; /* NULL until needed. */
    const bool *unstated; /* By tensor: SHAPES_ALL adds no ValueInfo for it. NULL until needed. */
    Calls *calls;         /* By root scope. */
    bool *warned;         /* By tensor. */
    Map input_names;      /* Without an arena until needed. */
} Rewriting;

static DeclaredDim dim_of(Arena *arena, Size size, const DeclaredDim *old)
{
    DeclaredDim unknown = {.kind = DECLARED_UNKNOWN};
    if (size.dim->hidden)
        return unknown;
    if (dim_is_constant(size.dim)) {
        DeclaredDim number = {.kind = DECLARED_FIXED, .size = size.dim->constant};
        bool sure = !size_is_assumed(size) || (old && declared_dim_equal(*old, number));
        return sure && number.size >= 0 ? number : unknown;
    }
    if (size.dim->kind == DIM_SYMBOL)
        return (DeclaredDim){.kind = DECLARED_NAMED, .name = size.dim->name};
    return (DeclaredDim){.kind = DECLARED_NAMED, .name = dim_text(arena, size.dim)};
}

static const DeclaredDim *dims_of(Arena *arena, Shape shape, const Type *old)
{
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, has_rank(shape) ? shape.rank : 0);
    for (int i = 0; i < shape.rank; i++)
        dims[i] = dim_of(arena, shape.sizes[i], old && old->rank == shape.rank ? &old->dims[i] : NULL);
    return dims;
}

/*
 * The fact as a file can hold it, or NULL if not even its kind is known. `old` may be NULL; it supplies an
 * element type that the fact lacks, and confirms numbers that are only assumed.
 */
static const Type *type_of_fact(Arena *arena, const Fact *fact, const Type *old)
{
    if (fact->kind == TYPE_UNKNOWN)
        return NULL;
    Type type = {.kind =
                     old && old->kind == TYPE_SPARSE && fact->kind == TYPE_TENSOR ? TYPE_SPARSE : fact->kind};
    old = old && old->kind == type.kind ? old : NULL;
    if (old && type.kind == TYPE_OPAQUE)
        return old;
    type.element = fact->element || !old ? fact->element : old->element;
    type.rank = UNKNOWN_RANK;
    if (fact->contents) {
        const Type *old_inner = old ? old->inner : NULL;
        type.inner = type_of_fact(arena, fact->contents->item, old_inner);
        /* Exporters give a map's values no shape, and they need none. */
        if (type.kind == TYPE_MAP && type.inner && old_inner && old_inner->rank == UNKNOWN_RANK &&
            type.inner->kind == TYPE_TENSOR && type.inner->element == old_inner->element)
            type.inner = old_inner;
    } else if (type.kind == TYPE_TENSOR || type.kind == TYPE_SPARSE) {
        type.rank = fact->shape.rank;
        type.dims = dims_of(arena, fact->shape, old);
    }
    return COPY_ARRAY(arena, Type, &type, 1);
}

/* Whether a runtime would load it: every level has its kind, and the tensor its element type. */
static bool is_whole(const Type *type)
{
    if (!type || type->kind == TYPE_UNKNOWN)
        return false;
    if (type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE)
        return type->element != ELEMENT_UNKNOWN;
    return type->kind == TYPE_OPAQUE || is_whole(type->inner);
}

static bool has_shape(const Type *type)
{
    return is_whole(type) && (!type_tensor(type) || type_tensor(type)->rank != UNKNOWN_RANK);
}

/* The same kinds and element type, with no sizes, and with no rank either unless asked. */
static const Type *without_sizes(Arena *arena, const Type *old, bool keep_rank)
{
    if (!old)
        return NULL;
    Type *type = COPY_ARRAY(arena, Type, old, 1);
    type->inner = without_sizes(arena, old->inner, keep_rank);
    type->rank = keep_rank ? old->rank : UNKNOWN_RANK;
    type->dims = NEW_ARRAY(arena, DeclaredDim, type->rank > 0 ? type->rank : 0);
    return type;
}

static bool is_outdated(Rewriting *rewriting, TensorId id)
{
    if (!rewriting->outdated)
        rewriting->outdated = find_outdated_tensors(rewriting->arena, rewriting->view);
    return rewriting->outdated[id];
}

/* What holds in every call of the function that the tensor is part of; NULL if they differ. */
static const Type *inferred_type(const Rewriting *rewriting, const ValueInfo *info, bool *differs)
{
    const View *view = rewriting->view;
    Calls calls = rewriting->calls[view_scope(view, view_tensor(view, info->tensor)->scope)->root];
    const Type *shared = NULL;
    for (int i = 0; i < calls.count; i++) {
        const Fact *fact = analysis_fact(rewriting->analysis, calls.items[i], info->tensor);
        const Type *type = type_of_fact(rewriting->arena, fact, info->type);
        if (i && !type_equal(type, shared)) {
            *differs = true;
            return NULL;
        }
        shared = type;
    }
    return shared;
}

/* A runtime reads the rank of the turn counter and the condition to decide what it feeds. */
static bool is_loop_control(const View *view, ScopeId id, const ValueInfo *info)
{
    const Scope *scope = view_scope(view, id);
    if (scope->owner == NO_ID || !node_is(view_node(view, scope->owner), "Loop"))
        return false;
    for (int i = 0; i < 2 && i < scope->inputs.count; i++)
        if (scope->inputs.items[i].tensor == info->tensor)
            return true;
    return false;
}

static void warn_of_rank(Rewriting *rewriting, const ValueInfo *info)
{
    const Type *declared = type_tensor(info->type);
    if (rewriting->warned[info->tensor] || !declared || declared->rank == UNKNOWN_RANK)
        return;
    rewriting->warned[info->tensor] = true;
    PUSH(rewriting->arena, *rewriting->notes,
         arena_format(rewriting->arena,
                      "the shape of the output %s cannot be inferred; it keeps its declared rank of %d, with "
                      "unknown sizes",
                      info->name, declared->rank));
}

/* Whether the ValueInfo has another kind or element type than was inferred, at any level. */
static bool is_mistyped(const Type *old, const Type *inferred)
{
    if (!old || !inferred || old->kind == TYPE_UNKNOWN)
        return false;
    return old->kind != inferred->kind || (old->element && old->element != inferred->element) ||
           is_mistyped(old->inner, inferred->inner);
}

static void note_names(Map *names, const Type *type)
{
    for (int i = 0; type && i < type->rank; i++)
        if (type->dims[i].kind == DECLARED_NAMED)
            map_put(names, type->dims[i].name, 0);
}

typedef struct {
    const Map *names;
    DimPool *pool;
    bool found;
} NameSearch;

static const Dim *look_up_term(void *context, const char *name)
{
    NameSearch *search = context;
    search->found |= map_get(search->names, name) != MAP_ABSENT;
    return dim_symbol(search->pool, name);
}

/* Whether the name, or a term of it, is or was that of an input's dim. */
static bool refers_to_inputs(Rewriting *rewriting, const char *name)
{
    const View *view = rewriting->view;
    if (!rewriting->input_names.arena) {
        rewriting->input_names.arena = rewriting->arena;
        ValueInfos old = view->model->scopes.items[MAIN_SCOPE].inputs;
        Ids inputs = view_inputs(view, rewriting->arena);
        for (int i = 0; i < old.count; i++)
            note_names(&rewriting->input_names, type_tensor(old.items[i].type));
        for (int i = 0; i < inputs.count; i++)
            note_names(&rewriting->input_names, type_tensor(view_tensor(view, inputs.items[i])->declared));
    }
    Arena *scratch = arena_child(rewriting->arena);
    NameSearch search = {&rewriting->input_names, dim_pool_create(scratch)};
    look_up_term(&search, name);
    dim_parse(search.pool, name, look_up_term, &search);
    arena_destroy(scratch);
    return search.found;
}

/*
 * A dim that inference does not know keeps the name that the file gives it, such as "detections". An input's
 * name says that two sizes are equal, which stands only if no edit reaches the tensor.
 */
static const Type *with_declared_names(Rewriting *rewriting, const Type *type, const ValueInfo *info)
{
    const Type *old = info->type;
    if (!old || old->kind != type->kind || old->rank != type->rank || type->rank < 1)
        return type;
    Type *named = COPY_ARRAY(rewriting->arena, Type, type, 1);
    DeclaredDim *dims = COPY_ARRAY(rewriting->arena, DeclaredDim, type->dims, type->rank);
    for (int i = 0; i < type->rank; i++)
        if (dims[i].kind == DECLARED_UNKNOWN && declared_dim_meaning(old->dims[i]).kind == DECLARED_NAMED &&
            !(refers_to_inputs(rewriting, old->dims[i].name) && is_outdated(rewriting, info->tensor)))
            dims[i] = old->dims[i];
    named->dims = dims;
    return named;
}

/* An input or output must stay, so what is not known of it is left open. */
static const Type *retype_boundary(Rewriting *rewriting, ScopeId scope, const ValueInfo *info)
{
    bool differs = false;
    const Type *type = inferred_type(rewriting, info, &differs);
    if (has_shape(type) && (info->type || scope == MAIN_SCOPE || rewriting->shapes == SHAPES_ALL))
        return scope == MAIN_SCOPE ? with_declared_names(rewriting, type, info) : type;
    if (!info->type)
        return scope == MAIN_SCOPE && is_whole(type) ? type : NULL;
    bool mistyped = is_mistyped(info->type, type);
    if (!differs && !mistyped && !is_outdated(rewriting, info->tensor))
        return info->type;
    if (mistyped && (type->inner || type->kind != info->type->kind))
        return is_whole(type) ? type : NULL;
    if (scope != MAIN_SCOPE)
        return is_whole(type) ? type : without_sizes(rewriting->arena, info->type, false);
    warn_of_rank(rewriting, info);
    Type open = *without_sizes(rewriting->arena, info->type, true);
    open.element = type && type->element && type->kind == open.kind ? type->element : open.element;
    return with_declared_names(rewriting, COPY_ARRAY(rewriting->arena, Type, &open, 1), info);
}

/* In the subgraph of an operator such as BeamSearch, ONNX Runtime knows outer tensors only by their
 * ValueInfos.
 */
static bool is_needed_for_loading(const View *view, ScopeId scope, const ValueInfo *info)
{
    NodeId owner = view_scope(view, scope)->owner;
    return info->type && owner != NO_ID && *view_node(view, owner)->domain &&
           view_tensor(view, info->tensor)->scope != scope;
}

/* Whether an edit has made it an input or output of the main graph, which declares it there. */
static bool is_new_endpoint(const View *view, TensorId id)
{
    const Tensor *now = view_tensor(view, id);
    const Tensor *old = id < view->model->tensors.count ? &view->model->tensors.items[id] : now;
    return now->scope == MAIN_SCOPE && old->scope == MAIN_SCOPE &&
           ((now->is_input && !old->is_input) || (now->is_output && !old->is_output));
}

static bool may_be_added(Rewriting *rewriting, TensorId id)
{
    if (!rewriting->unstated)
        rewriting->unstated = shapes_that_invite_fusion(rewriting->arena, rewriting->analysis);
    return !rewriting->unstated[id];
}

static const Type *retype_intermediate(Rewriting *rewriting, ScopeId scope, const ValueInfo *info)
{
    if (info->tensor == NO_ID || (scope == MAIN_SCOPE && is_new_endpoint(rewriting->view, info->tensor)))
        return NULL;
    const Tensor *tensor = view_tensor(rewriting->view, info->tensor);
    bool wanted = info->type ? rewriting->shapes != SHAPES_NONE
                             : rewriting->shapes == SHAPES_ALL && may_be_added(rewriting, info->tensor);
    if (!tensor->removed && is_needed_for_loading(rewriting->view, scope, info))
        return retype_boundary(rewriting, scope, info);
    if (tensor->removed || !(wanted || tensor->asserted))
        return NULL;
    if (tensor->asserted)
        return tensor->declared;
    bool differs = false;
    const Type *type = inferred_type(rewriting, info, &differs);
    if (has_shape(type))
        return type;
    differs |= is_mistyped(info->type, type);
    return info->type && !differs && !is_outdated(rewriting, info->tensor) ? info->type : NULL;
}

static bool describes(const Type *type, const Data *data)
{
    if ((type->kind != TYPE_TENSOR && type->kind != TYPE_SPARSE) ||
        (type->element && type->element != data->element))
        return false;
    for (int i = 0; i < type->rank && i < data->rank; i++)
        if (type->dims[i].kind == DECLARED_FIXED && type->dims[i].size >= 0 &&
            type->dims[i].size != data->dims[i])
            return false;
    return type->rank == UNKNOWN_RANK || type->rank == data->rank;
}

/* An input is the user's to declare, unless its own initializer contradicts that. */
static const Type *retype_input(Rewriting *rewriting, const ValueInfo *info)
{
    const View *view = rewriting->view;
    const Tensor *tensor = view_tensor(view, info->tensor);
    const Type *type =
        view_tensor_patched(view, info->tensor) && tensor->declared ? tensor->declared : info->type;
    if (!type || !tensor->data || describes(type, tensor->data))
        return type;
    return type_of_fact(rewriting->arena, analysis_fact(rewriting->analysis, NULL, info->tensor), NULL);
}

/* It keeps its shape, unless that holds no single element. */
static const Type *retype_loop_control(Rewriting *rewriting, const ValueInfo *info)
{
    bool differs = false;
    const Type *old = info->type, *type = inferred_type(rewriting, info, &differs);
    bool single = !old || old->rank < 1 ||
                  (old->rank == 1 && (old->dims[0].kind != DECLARED_FIXED || old->dims[0].size == 1));
    return !is_whole(type) || (single && !is_mistyped(old, type)) ? old : type;
}

static const Type *retype(void *context, ScopeId scope, ValueInfoRole role, const ValueInfo *info)
{
    Rewriting *rewriting = context;
    const View *view = rewriting->view;
    if (role == INFO_INTERMEDIATE)
        return retype_intermediate(rewriting, scope, info);
    if (role == INFO_INPUT && scope == MAIN_SCOPE)
        return retype_input(rewriting, info);
    if (view_scope(view, scope)->kind == SCOPE_FUNCTION)
        return info->type;
    if (role == INFO_INPUT && is_loop_control(view, scope, info))
        return retype_loop_control(rewriting, info);
    /* An output that is listed twice can keep only one rank: the one that the tensor is taken to have. */
    const Tensor *tensor = info->tensor == NO_ID ? NULL : view_tensor(view, info->tensor);
    ValueInfo first = *info;
    if (role == INFO_OUTPUT && info->type && tensor && tensor->scope == scope && !tensor->is_input &&
        !tensor->asserted && tensor->declared)
        first.type = tensor->declared;
    return retype_boundary(rewriting, scope, &first);
}

static Rewriting *rewriting_create(Arena *arena, const Analysis *analysis, ShapePolicy shapes, Notes *notes)
{
    const View *view = analysis->view;
    Rewriting *rewriting = NEW(arena, Rewriting);
    *rewriting = (Rewriting){arena,
                             view,
                             analysis,
                             shapes,
                             notes,
                             .calls = NEW_ARRAY(arena, Calls, view->scopes.count),
                             .warned = NEW_ARRAY(arena, bool, view->tensors.count)};
    for (int i = 0; i < analysis->frames.count; i++) {
        const Frame *frame = analysis->frames.items[i];
        PUSH(arena, rewriting->calls[frame->root], frame);
    }
    return rewriting;
}

SaveOptions value_info_save_options(Arena *arena, const State *state, ShapePolicy shapes, Notes *notes)
{
    if (!state->edited && shapes == SHAPES_KEEP)
        return (SaveOptions){0};
    return (SaveOptions){.retype = retype,
                         .context = rewriting_create(arena, state->analysis, shapes, notes)};
}

OutputTypes *output_types(Arena *arena, const Analysis *analysis)
{
    return rewriting_create(arena, analysis, SHAPES_KEEP, NEW(arena, Notes));
}

const Type *output_type(OutputTypes *types, TensorId id)
{
    const Tensor *tensor = view_tensor(types->view, id);
    return retype(types, MAIN_SCOPE, INFO_OUTPUT, &(ValueInfo){tensor->name, id, tensor->declared});
}

const Type *start_type(OutputTypes *types, TensorId id)
{
    const Type *type = output_type(types, id);
    const char *name = view_tensor(types->view, id)->name;
    if (!type)
        guard_fail("the type of %s is not known, and an input needs one; give it with --declare %s", name,
                   quoted_argument(types->arena, name, "=TYPE[DIMS]"));
    return type;
}
