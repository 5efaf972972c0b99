/* The edits that choose a model's outputs, and cut its graph. */
#include "document/apply.h"
#include "document/cut_check.h"
#include "document/extract.h"
#include "document/match.h"
#include "document/value_info.h"
#include "graph/patch.h"
#include "rewrite/cut.h"

/* A list of ValueInfos that holds each tensor once. */
typedef struct {
    VECTOR(ValueInfo) infos;
    Map places;
} InfoSet;

static bool holds(const InfoSet *set, TensorId id)
{
    return map_get_bytes(&set->places, &id, sizeof id) != MAP_ABSENT;
}

static void add_info(InfoSet *set, ValueInfo info)
{
    if (holds(set, info.tensor))
        return;
    map_put_bytes(&set->places, &info.tensor, sizeof info.tensor, set->infos.count);
    PUSH(set->places.arena, set->infos, info);
}

static void add_tensors(InfoSet *set, const View *view, Ids ids)
{
    for (int i = 0; i < ids.count; i++) {
        const Tensor *tensor = view_tensor(view, ids.items[i]);
        add_info(set, (ValueInfo){tensor->name, ids.items[i], tensor->declared});
    }
}

static ValueInfos infos_of(const InfoSet *set)
{
    return (ValueInfos){set->infos.count, set->infos.items};
}

static InfoSet present_outputs(const View *view)
{
    InfoSet set = {.places = {.arena = view->arena}};
    ValueInfos outputs = view_scope(view, MAIN_SCOPE)->outputs;
    for (int i = 0; i < outputs.count; i++)
        add_info(&set, outputs.items[i]);
    return set;
}

/* An output that goes loses its adapter, and a name cannot stand for both ends of one. */
static void check_adapters(Applying *applying, const InfoSet *before)
{
    InfoSet now = present_outputs(applying->view);
    for (int i = 0; i < before->infos.count; i++)
        if (!holds(&now, before->infos.items[i].tensor))
            *adapter_of(applying, before->infos.items[i].tensor) = (Adapter){0};
    for (int i = 0; i < now.infos.count; i++) {
        TensorId id = now.infos.items[i].tensor;
        const Tensor *tensor = view_tensor(applying->view, id);
        if (tensor->is_input && (adapter_of(applying, id)->element || adapter_of(applying, id)->axes))
            guard_fail("%s has a cast or a layout, so it cannot be both an input and an output",
                       tensor->name);
    }
}

/* From and to count as one kind. */
static bool are_alike(EditKind a, EditKind b)
{
    return a == b || ((a == EDIT_FROM || a == EDIT_TO) && (b == EDIT_FROM || b == EDIT_TO));
}

/* These are applied last wherever they stand, so they do not end a run. */
static bool has_no_place(EditKind kind)
{
    return kind == EDIT_REPAIR || kind == EDIT_FOLD;
}

static bool continues_a_run(const Applying *applying)
{
    for (const Edit *edit = applying->edit; edit > applying->edits; edit--)
        if (!has_no_place(edit[-1].kind))
            return are_alike(edit[-1].kind, applying->edit->kind);
    return false;
}

/* Adds what the edits of that kind name, in the run that starts at the present edit. */
static void add_run(Applying *applying, EditKind kind, InfoSet *set)
{
    const View *view = applying->view;
    const Edit *first = applying->edit, *end = applying->edits + applying->count;
    for (const Edit *edit = first; edit < end && (are_alike(edit->kind, kind) || has_no_place(edit->kind));
         edit++) {
        /* So that an error names this edit's line. */
        applying->edit = edit;
        if (edit->kind == kind)
            add_tensors(
                set, view,
                (kind == EDIT_DROP_OUTPUT ? match_outputs : match_tensors)(view->arena, view, edit->name));
    }
    applying->edit = first;
}

void apply_add_output(Applying *applying)
{
    if (continues_a_run(applying))
        return;
    View *view = applying->view;
    InfoSet outputs = present_outputs(view);
    int count = outputs.infos.count;
    add_run(applying, EDIT_ADD_OUTPUT, &outputs);
    if (outputs.infos.count == count) {
        PUSH(view->arena, *applying->notes,
             arena_format(view->arena, "%s is an output already", applying->edit->name));
        return;
    }
    /* The present ones stay as they are listed, even one that is listed twice. */
    VECTOR(ValueInfo) all = {0};
    ValueInfos old = view_scope(view, MAIN_SCOPE)->outputs;
    for (int i = -old.count; i < outputs.infos.count - count; i++)
        PUSH(view->arena, all, i < 0 ? old.items[old.count + i] : outputs.infos.items[count + i]);
    set_graph_outputs(view, (ValueInfos){all.count, all.items});
    check_adapters(applying, &outputs);
}

/* Settles the view, and keeps it for document/cut_check.h. */
static void prepare_to_cut(Applying *applying)
{
    View *view = applying->view;
    patch_settle(view);
    if (applying->uncut)
        return;
    applying->uncut = view_copy(view->arena, view);
    for (int i = 0; i < applying->request.batch.count; i++)
        PUSH(view->arena, applying->uncut_batch, applying->request.batch.items[i]);
}

void apply_drop_output(Applying *applying)
{
    if (continues_a_run(applying))
        return;
    View *view = applying->view;
    InfoSet before = present_outputs(view), dropped = {.places = {.arena = view->arena}};
    add_run(applying, EDIT_DROP_OUTPUT, &dropped);
    VECTOR(ValueInfo) kept = {0};
    ValueInfos old = view_scope(view, MAIN_SCOPE)->outputs;
    for (int i = 0; i < old.count; i++)
        if (!holds(&dropped, old.items[i].tensor))
            PUSH(view->arena, kept, old.items[i]);
    if (!kept.count)
        guard_fail("without %s the model would have no output; add another first, or cut it with --to",
                   view_tensor(view, old.items[old.count - 1].tensor)->name);
    prepare_to_cut(applying);
    cut_graph(view, (GraphCut){.ends = {kept.count, kept.items}, .keeps_unused_inputs = true});
    check_adapters(applying, &before);
    note_inputs_changed(applying);
}

/*
 * Each start is declared as it is now, and remembers what it was at the file's sizes. The graph before it is
 * about to go, so its repairs count as made: a start has the shape that it should have at the new sizes.
 */
static void type_starts(Applying *applying, InfoSet *starts)
{
    View *view = applying->view;
    Arena *scratch = arena_child(view->arena);
    const Analysis *original =
        infer(scratch, view_at_original_sizes(scratch, view), &applying->request.options);
    const Analysis *now =
        view_is_resized(view)
            ? repair_fully(view_copy(scratch, view), applying->request.batch, &applying->request.options)
                  .analysis
            : original;
    OutputTypes *types = output_types(scratch, now), *old_types = output_types(scratch, original);
    for (int i = 0; i < starts->infos.count; i++) {
        ValueInfo *start = &starts->infos.items[i];
        if (view_tensor(view, start->tensor)->is_input)
            continue;
        start->type = type_copy(view->arena, start_type(types, start->tensor));
        const Type *old = type_copy(view->arena, output_type(old_types, start->tensor));
        patch_tensor(view, start->tensor)->original = old ? old : start->type;
    }
    arena_destroy(scratch);
}

void apply_cut(Applying *applying)
{
    if (continues_a_run(applying))
        return;
    View *view = applying->view;
    prepare_to_cut(applying);
    InfoSet before = present_outputs(view), starts = {.places = {.arena = view->arena}}, ends = starts;
    add_run(applying, EDIT_FROM, &starts);
    add_run(applying, EDIT_TO, &ends);
    GraphCut cut = {infos_of(&starts),
                    ends.infos.count ? infos_of(&ends) : view_scope(view, MAIN_SCOPE)->outputs};
    if (cut.starts.count)
        type_starts(applying, &starts);
    cut_graph(view, cut);
    describe_cut(view->arena, view, cut, applying->notes);
    for (int i = 0; i < cut.starts.count; i++)
        PUSH(view->arena, applying->starts, cut.starts.items[i].tensor);
    applying->batch_is_chosen &= !cut.starts.count;
    applying->interface.is_cut = true;
    check_adapters(applying, &before);
    note_inputs_changed(applying);
}
