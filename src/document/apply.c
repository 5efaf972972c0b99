#include "document/apply.h"

#include <stdlib.h>

#include "document/keep_value_info.h"
#include "edit/inputs.h"
#include "graph/patch.h"

Adapter *adapter_of(Applying *applying, TensorId id)
{
    return &RESERVE(applying->view->arena, applying->adapters, id + 1)[id];
}

const Type *outer_type(Applying *applying, TensorId id)
{
    return adapter_type(applying->view->arena, adapter_of(applying, id),
                        view_tensor(applying->view, id)->declared);
}

Ids matched_inputs(const Applying *applying)
{
    const View *view = applying->view;
    Ids inputs = {0};
    Error error = {0};
    if ((applying->edit->only_input && inputs_only(view->arena, view, &error) == NO_ID) ||
        !inputs_match(view->arena, view, applying->edit->name, &inputs, &error))
        guard_pass_on(&error);
    return inputs;
}

void note_inputs_changed(Applying *applying)
{
    BatchAxes *batch = &applying->request.batch;
    int kept = 0;
    for (int i = 0; i < batch->count; i++) {
        const Tensor *input = view_tensor(applying->view, batch->items[i].input);
        if (!input->removed && !input->data)
            batch->items[kept++] = batch->items[i];
    }
    batch->count = kept;
    applying->batch_is_chosen &= kept > 0;
    /* A cut may have made a bound input an input again. */
    Interface *interface = &applying->interface;
    kept = 0;
    for (int i = 0; i < interface->bound.count; i++)
        if (view_tensor(applying->view, interface->bound.items[i].tensor)->data)
            interface->bound.items[kept++] = interface->bound.items[i];
    interface->bound.count = kept;
    applying->names = names_create(applying->view);
}

static void note_renamed(Applying *applying, DeclaredDim old, DeclaredDim dim)
{
    if (declared_dim_meaning(old).kind == DECLARED_NAMED && !declared_dim_equal(old, dim))
        PUSH(applying->view->arena, applying->renamed, (Renamed){old.name, dim});
}

void set_input_axis(Applying *applying, TensorId id, int axis, DeclaredDim dim)
{
    const Type *old = type_tensor(view_tensor(applying->view, id)->declared);
    note_renamed(applying, old->dims[axis], dim);
    input_declare_axis(applying->view, id, axis, dim);
    names_note(applying->names, id);
}

static bool is_one(DeclaredDim dim)
{
    return dim.kind == DECLARED_FIXED && dim.size == 1;
}

/* The inner axis that an outer one is; or ADDED_AXIS, which can only be given the size 1. */
static int inner_axis(Applying *applying, TensorId id, int axis, DeclaredDim dim)
{
    const Adapter *adapter = adapter_of(applying, id);
    if (adapter->axes && adapter->axes[axis] == ADDED_AXIS && !is_one(dim))
        guard_fail("axis %d of %s was added by a layout, so its size stays 1",
                   applying->request.options.column_major ? adapter->rank - 1 - axis : axis,
                   view_tensor(applying->view, id)->name);
    return adapter->axes ? adapter->axes[axis] : axis;
}

static void apply_axis(Applying *applying, TensorId id)
{
    const char *name = view_tensor(applying->view, id)->name;
    const Type *type = type_tensor(outer_type(applying, id));
    int rank = type ? type->rank : UNKNOWN_RANK, axis = applying->edit->axis;
    if (rank == UNKNOWN_RANK)
        guard_fail("%s has no shape yet; declare all of it, as in %s=1,3,H,W", name, name);
    if (axis < -rank || axis >= rank)
        guard_fail("%s has rank %d, so it has no axis %d; axes count from 0", name, rank,
                   applying->request.options.column_major ? -1 - axis : axis);
    axis = inner_axis(applying, id, axis < 0 ? axis + rank : axis, applying->edit->dim);
    if (axis != ADDED_AXIS)
        set_input_axis(applying, id, axis, applying->edit->dim);
}

/* What the inner tensor has to be for the caller to feed `outer`. */
static Type inner_type(Applying *applying, TensorId id, Type outer)
{
    Adapter *adapter = adapter_of(applying, id);
    const Tensor *input = view_tensor(applying->view, id);
    if (adapter->element && outer.element && outer.element != adapter->element)
        guard_fail("%s has been cast to %s; cast it again to change its type", input->name,
                   element_name(adapter->element));
    outer.element = adapter->element ? ELEMENT_UNKNOWN : outer.element;
    if (!adapter->axes || outer.rank == UNKNOWN_RANK)
        return outer;
    if (outer.rank != adapter->rank)
        guard_fail("a layout has given %s rank %d, not %d; change its layout to add or drop axes",
                   input->name, adapter->rank, outer.rank);
    DeclaredDim *dims =
        COPY_ARRAY(applying->view->arena, DeclaredDim, input->declared->dims, input->declared->rank);
    for (int i = 0; i < outer.rank; i++)
        if (inner_axis(applying, id, i, outer.dims[i]) != ADDED_AXIS)
            dims[adapter->axes[i]] = outer.dims[i];
    return (Type){outer.kind, outer.element, input->declared->rank, dims};
}

static void apply_shape(Applying *applying, TensorId id)
{
    const Tensor *input = view_tensor(applying->view, id);
    const Type *old = type_tensor(input->declared), *wanted = type_tensor(applying->edit->type);
    if (!wanted || (input->declared && input->declared->kind != TYPE_UNKNOWN && !old))
        guard_fail("%s holds no tensors, so it has no dims to declare", input->name);
    Type tensor = inner_type(applying, id, *wanted);
    if (old && tensor.rank == UNKNOWN_RANK && wanted->element) {
        tensor.rank = old->rank;
        tensor.dims = old->dims;
    }
    for (int axis = 0; old && old->rank == tensor.rank && axis < tensor.rank; axis++)
        note_renamed(applying, old->dims[axis], tensor.dims[axis]);
    if (!old || old->rank != tensor.rank) {
        applying->request.batch.count = 0;
        applying->batch_is_chosen = false;
    }
    applying->retyped |= old && old->element && tensor.element && old->element != tensor.element;
    input_declare(applying->view, id, tensor);
    names_note(applying->names, id);
}

static void apply_to_inputs(Applying *applying)
{
    Ids inputs = matched_inputs(applying);
    for (int i = 0; i < inputs.count; i++)
        (applying->edit->kind == EDIT_AXIS ? apply_axis : apply_shape)(applying, inputs.items[i]);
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
static void apply_batch(Applying *applying)
{
    BatchAxes *axes = &applying->request.batch;
    Error error = {0};
    if (!applying->batch_is_chosen) {
        axes->count = 0;
        if (!batch_find_axes(applying->view, &applying->request.options, axes, applying->notes, &error))
            guard_pass_on(&error);
    }
    applying->batch_is_chosen = true;
    for (int i = 0; i < axes->count; i++) {
        BatchAxis batch = axes->items[i];
        DeclaredDim dim = multiple_of(applying->view->arena, applying->edit->dim, batch.per_sample);
        if (adapter_outer_axis(adapter_of(applying, batch.input), batch.axis) < 0 && !is_one(dim))
            guard_fail("a layout has dropped the batch axis of %s, so its size stays 1",
                       view_tensor(applying->view, batch.input)->name);
        set_input_axis(applying, batch.input, batch.axis, dim);
    }
}

static void apply_dim(Applying *applying)
{
    names_replace(applying->names, (Renamed){applying->edit->name, applying->edit->dim});
}

static void apply_declare(Applying *applying)
{
    View *view = applying->view;
    const Edit *edit = applying->edit;
    TensorId id = view_find_tensor_anywhere(view, edit->name);
    if (id == NO_ID)
        guard_fail("no tensor is called '%s'; `onnxed shapes` lists them all", edit->name);
    const Tensor *tensor = view_tensor(view, id);
    if (tensor->data)
        guard_fail("'%s' is an initializer (a weight), whose shape is its data's", edit->name);
    if (adapter_of(applying, id)->element || adapter_of(applying, id)->axes)
        guard_fail("%s has a cast or a layout; declare it before that edit", edit->name);
    const Type *wanted = type_tensor(edit->type), *old = type_tensor(tensor->declared);
    Type type = *edit->type;
    if (wanted && !wanted->element) {
        if (wanted != edit->type || !old || !old->element)
            guard_fail("the element type of %s is missing; write it as in %s=float32[N,4]", edit->name,
                       edit->name);
        type.element = old->element;
    }
    patch_declare(view, id, COPY_ARRAY(view->arena, Type, &type, 1));
    names_note(applying->names, id);
}

static void apply_metadata(Applying *applying)
{
    const Edit *edit = applying->edit;
    if (!patch_set_metadata(applying->view, edit->name, edit->text) && !*edit->text)
        PUSH(
            applying->view->arena, *applying->notes,
            arena_format(applying->view->arena, "the model has no metadata called %s to remove", edit->name));
}

/* Whether the content allows it is seen once all edits are made: document/ir_version.h. */
static void apply_ir_version(Applying *applying)
{
    patch_set_ir_version(applying->view, strtol(applying->edit->text, NULL, 10));
}

static void note_repair(Applying *applying)
{
    PUSH(applying->view->arena, applying->request.choices,
         (RepairChoice){applying->edit->name, applying->edit->reading});
}

static void note_fold(Applying *applying)
{
    applying->request.fold = true;
}

static void apply(void *context)
{
    static void (*const appliers[EDIT_KIND_COUNT])(Applying *
                                                   applying) = {[EDIT_INPUT] = apply_to_inputs,
                                                                [EDIT_AXIS] = apply_to_inputs,
                                                                [EDIT_DIM] = apply_dim,
                                                                [EDIT_BATCH] = apply_batch,
                                                                [EDIT_DECLARE] = apply_declare,
                                                                [EDIT_REPAIR] = note_repair,
                                                                [EDIT_FOLD] = note_fold,
                                                                [EDIT_RENAME] = apply_rename,
                                                                [EDIT_CAST] = apply_cast,
                                                                [EDIT_LAYOUT] = apply_layout,
                                                                [EDIT_BIND] = apply_bind,
                                                                [EDIT_ADD_OUTPUT] = apply_add_output,
                                                                [EDIT_DROP_OUTPUT] = apply_drop_output,
                                                                [EDIT_FROM] = apply_cut,
                                                                [EDIT_TO] = apply_cut,
                                                                [EDIT_METADATA] = apply_metadata,
                                                                [EDIT_IR_VERSION] = apply_ir_version};
    Applying *applying = context;
    applying->renamed.count = 0;
    appliers[applying->edit->kind](applying);
    names_follow(applying->names, applying->renamed.items, applying->renamed.count, applying->notes);
}

static Endpoint endpoint_of(Applying *applying, TensorId id)
{
    Adapter adapter = id < applying->adapters.capacity ? applying->adapters.items[id] : (Adapter){0};
    return (Endpoint){view_tensor(applying->view, id)->name, id, id, adapter};
}

static void list_endpoints(Applying *applying)
{
    Arena *arena = applying->view->arena;
    Ids inputs = view_inputs(applying->view, arena);
    for (int i = 0; i < inputs.count; i++)
        PUSH(arena, applying->interface.inputs, endpoint_of(applying, inputs.items[i]));
    ValueInfos outputs = view_scope(applying->view, MAIN_SCOPE)->outputs;
    bool *listed = NEW_ARRAY(arena, bool, applying->view->tensors.count);
    for (int i = 0; i < outputs.count; i++) {
        TensorId id = outputs.items[i].tensor;
        if (!listed[id])
            PUSH(arena, applying->interface.outputs, endpoint_of(applying, id));
        listed[id] = true;
    }
}

void edits_apply(Applying *applying, const Edit *edits, int count)
{
    View *view = applying->view;
    /* The view keeps the names, and may outlive the edits. */
    Edit *kept = NEW_ARRAY(view->arena, Edit, count);
    for (int i = 0; i < count; i++)
        kept[i] = edit_copy(view->arena, &edits[i]);
    applying->edits = kept;
    applying->count = count;
    applying->names = count ? names_create(view) : NULL;
    for (int i = 0; i < count; i++) {
        Error error = {0};
        applying->edit = &kept[i];
        if (guard_run(apply, applying, &error))
            continue;
        if (applying->edit->place && !error.cancelled)
            error_set(&error, "%s: %s", applying->edit->place, error_message(&error));
        guard_pass_on(&error);
    }
    if (applying->retyped)
        PUSH(view->arena, *applying->notes,
             "a runtime may have no kernels for the new element type; `onnxed run` tries it");
    if (count) {
        patch_refresh_names(view);
        patch_settle(view);
        keep_value_info(view, applying->notes);
    }
    list_endpoints(applying);
}
