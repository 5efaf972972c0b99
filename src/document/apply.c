#include "document/apply.h"

#include "document/keep_value_info.h"
#include "document/names.h"
#include "edit/inputs.h"
#include "graph/patch.h"

typedef struct {
    View *view;
    Names *names;
    const InferOptions *options;
    BatchAxes *batch; /* Empty until the first --batch, and after an input has got another rank. */
    Notes *notes;
    Error *error;
    const Edit *edit;
    bool retyped;            /* An input has got another element type. */
    VECTOR(Renamed) renamed; /* Each name that the edit took off an axis. */
} Applying;

static void note_renamed(Applying *applying, DeclaredDim old, DeclaredDim dim)
{
    if (declared_dim_meaning(old).kind == DECLARED_NAMED && !declared_dim_equal(old, dim))
        PUSH(applying->view->arena, applying->renamed, (Renamed){old.name, dim});
}

static void set_axis(Applying *applying, TensorId id, int axis, DeclaredDim dim)
{
    const Type *old = type_tensor(view_tensor(applying->view, id)->declared);
    note_renamed(applying, old->dims[axis], dim);
    input_declare_axis(applying->view, id, axis, dim);
    names_note(applying->names, id);
}

static bool apply_axis(Applying *applying, TensorId id)
{
    const char *name = view_tensor(applying->view, id)->name;
    int rank = input_rank(applying->view, id), axis = applying->edit->axis;
    if (rank == UNKNOWN_RANK)
        return error_set(applying->error, "%s has no shape yet; declare all of it, as in %s=1,3,H,W", name,
                         name);
    if (axis < -rank || axis >= rank)
        return error_set(applying->error, "%s has rank %d, so it has no axis %d; axes count from 0", name,
                         rank, applying->options->column_major ? -1 - axis : axis);
    set_axis(applying, id, axis < 0 ? axis + rank : axis, applying->edit->dim);
    return true;
}

static bool apply_shape(Applying *applying, TensorId id)
{
    const Tensor *input = view_tensor(applying->view, id);
    const Type *old = type_tensor(input->declared), *wanted = type_tensor(applying->edit->type);
    if (!wanted || (input->declared && input->declared->kind != TYPE_UNKNOWN && !old))
        return error_set(applying->error, "%s holds no tensors, so it has no dims to declare", input->name);
    Type tensor = *wanted;
    if (old && tensor.rank == UNKNOWN_RANK && tensor.element) {
        tensor.rank = old->rank;
        tensor.dims = old->dims;
    }
    for (int axis = 0; old && old->rank == tensor.rank && axis < tensor.rank; axis++)
        note_renamed(applying, old->dims[axis], tensor.dims[axis]);
    if (!old || old->rank != tensor.rank)
        applying->batch->count = 0;
    applying->retyped |= old && old->element && tensor.element && old->element != tensor.element;
    input_declare(applying->view, id, tensor);
    names_note(applying->names, id);
    return true;
}

static bool apply_to_inputs(Applying *applying)
{
    Ids inputs;
    if (!inputs_match(applying->view->arena, applying->view, applying->edit->name, &inputs, applying->error))
        return false;
    for (int i = 0; i < inputs.count; i++)
        if (!(applying->edit->kind == EDIT_AXIS ? apply_axis : apply_shape)(applying, inputs.items[i]))
            return false;
    return true;
}

/* So many times the batch: a number, or a name such as "33*N". */
static DeclaredDim multiple_of(Arena *arena, DeclaredDim batch, int64_t factor)
{
    int64_t size;
    if (factor == 1 || batch.kind == DECLARED_UNKNOWN)
        return batch;
    if (batch.kind == DECLARED_FIXED)
        return __builtin_mul_overflow(batch.size, factor, &size)
                   ? batch
                   : (DeclaredDim){DECLARED_FIXED, .size = size};
    DimPool *pool = dim_pool_create(arena);
    return declared_dim_of(arena,
                           dim_multiply(pool, dim_constant(pool, factor), dim_symbol(pool, batch.name)));
}

/* The axes are chosen once, so that a later edit cannot make the signs point elsewhere. */
static bool apply_batch(Applying *applying)
{
    BatchAxes *axes = applying->batch;
    if (!axes->count &&
        !batch_find_axes(applying->view, applying->options, axes, applying->notes, applying->error))
        return false;
    for (int i = 0; i < axes->count; i++)
        set_axis(applying, axes->items[i].input, axes->items[i].axis,
                 multiple_of(applying->view->arena, applying->edit->dim, axes->items[i].per_sample));
    return true;
}

static bool apply_declare(const Applying *applying)
{
    View *view = applying->view;
    const Edit *edit = applying->edit;
    Error *error = applying->error;
    TensorId id = view_find_tensor_anywhere(view, edit->name);
    if (id == NO_ID)
        return error_set(error, "no tensor is called '%s'; `onnxed shapes` lists them all", edit->name);
    const Tensor *tensor = view_tensor(view, id);
    if (tensor->data)
        return error_set(error, "'%s' is an initializer (a weight), whose shape is its data's", edit->name);
    const Type *wanted = type_tensor(edit->type), *old = type_tensor(tensor->declared);
    Type type = *edit->type;
    if (wanted && !wanted->element) {
        if (wanted != edit->type || !old || !old->element)
            return error_set(error, "the element type of %s is missing; write it as in %s=float32[N,4]",
                             edit->name, edit->name);
        type.element = old->element;
    }
    patch_declare(view, id, COPY_ARRAY(view->arena, Type, &type, 1));
    names_note(applying->names, id);
    return true;
}

static void apply(void *context)
{
    Applying *applying = context;
    const Edit *edit = applying->edit;
    bool done = true;
    applying->renamed.count = 0;
    switch (edit->kind) {
    case EDIT_INPUT:
    case EDIT_AXIS:
        done = apply_to_inputs(applying);
        break;
    case EDIT_BATCH:
        done = apply_batch(applying);
        break;
    case EDIT_DIM:
        names_replace(applying->names, (Renamed){edit->name, edit->dim});
        break;
    case EDIT_DECLARE:
        done = apply_declare(applying);
        break;
    case EDIT_REPAIR:
    case EDIT_FOLD:
        break;
    }
    if (!done)
        guard_pass_on(applying->error);
    names_follow(applying->names, applying->renamed.items, applying->renamed.count, applying->notes);
}

bool edits_apply(View *view, const Edit *edits, int count, const InferOptions *options, BatchAxes *batch,
                 Notes *notes, Error *error)
{
    if (!count)
        return true;
    Applying applying = {view, names_create(view), options, batch, notes, error};
    for (int i = 0; i < count; i++) {
        /* The view keeps the names, and may outlive the edit. */
        Edit kept = edit_copy(view->arena, &edits[i]);
        applying.edit = &kept;
        if (!guard_run(apply, &applying, error))
            return kept.place && !error->cancelled
                       ? error_set(error, "%s: %s", kept.place, error_message(error))
                       : false;
    }
    if (applying.retyped)
        PUSH(view->arena, *notes,
             "a runtime may have no kernels for the new element type; `onnxed run` tries it");
    keep_value_info(view, notes);
    return true;
}
