/* The edits that choose a model's outputs, and cut its graph. */
#include "document/apply.h"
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

void apply_add_output(Applying *applying)
{
    View *view = applying->view;
    InfoSet outputs = present_outputs(view);
    int count = outputs.infos.count;
    add_tensors(&outputs, view, match_tensors(view->arena, view, applying->edit->name));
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

void apply_drop_output(Applying *applying)
{
    View *view = applying->view;
    InfoSet before = present_outputs(view), dropped = {.places = {.arena = view->arena}};
    add_tensors(&dropped, view, match_outputs(view->arena, view, applying->edit->name));
    VECTOR(ValueInfo) kept = {0};
    ValueInfos old = view_scope(view, MAIN_SCOPE)->outputs;
    for (int i = 0; i < old.count; i++)
        if (!holds(&dropped, old.items[i].tensor))
            PUSH(view->arena, kept, old.items[i]);
    if (!kept.count)
        guard_fail("without %s the model would have no output; add another first, or cut it with --to",
                   applying->edit->name);
    patch_settle(view);
    cut_graph(view, (GraphCut){.ends = {kept.count, kept.items}, .keeps_unused_inputs = true});
    check_adapters(applying, &before);
    note_inputs_changed(applying);
}

static bool is_cut(EditKind kind)
{
    return kind == EDIT_FROM || kind == EDIT_TO;
}

/* These are applied last wherever they stand, so they do not part one cut from the next. */
static bool has_no_place(EditKind kind)
{
    return kind == EDIT_REPAIR || kind == EDIT_FOLD;
}

static bool continues_a_cut(const Applying *applying)
{
    for (const Edit *edit = applying->edit; edit > applying->edits; edit--)
        if (!has_no_place(edit[-1].kind))
            return is_cut(edit[-1].kind);
    return false;
}

static bool is_resized(const View *view)
{
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (!view_tensor(view, id)->removed && view_tensor_changed(view, id))
            return true;
    return false;
}

static void note_before_cut(Applying *applying, NodeId node)
{
    if (node != NO_ID && node < applying->view->nodes.count)
        PUSH(applying->view->arena, applying->before_cut, node);
}

/*
 * The graph before the starts is about to go, so all its certain repairs are made, asked for or not: a start
 * then has the shape that it should have at the new sizes.
 */
static const Analysis *analysis_at_new_sizes(Applying *applying, Arena *scratch, ValueInfos ends)
{
    View *copy = view_copy(scratch, applying->view);
    cut_graph(copy, (GraphCut){.ends = ends});
    RepairRequest request = {.options = applying->request.options};
    for (int i = 0; i < applying->request.batch.count; i++)
        if (!view_tensor(copy, applying->request.batch.items[i].input)->removed)
            PUSH(scratch, request.batch, applying->request.batch.items[i]);
    PUSH(scratch, request.choices, (RepairChoice){0});
    Repaired repaired = repair_view(copy, &request, NEW(scratch, Notes));
    for (int i = 0; i < repaired.repairs.count; i++)
        if (repaired.repairs.items[i].applied)
            note_before_cut(applying, repaired.repairs.items[i].node);
    for (int i = 0; i < repaired.analysis->findings.count; i++) {
        const Finding *finding = &repaired.analysis->findings.items[i];
        if (finding->code == FINDING_BAKED_DIM || finding->code == FINDING_MIXED_SAMPLES)
            note_before_cut(applying, finding->severity == SEVERITY_ERROR ? finding->node : NO_ID);
    }
    return repaired.analysis;
}

/* Each start is declared as it is now, and remembers what it was at the file's sizes. */
static void type_starts(Applying *applying, InfoSet *starts, ValueInfos ends)
{
    View *view = applying->view;
    Arena *scratch = arena_child(view->arena);
    InfoSet needed = {.places = {.arena = scratch}};
    for (int i = -ends.count; i < starts->infos.count; i++)
        add_info(&needed, i < 0 ? ends.items[ends.count + i] : starts->infos.items[i]);
    const Analysis *original =
        infer(scratch, view_at_original_sizes(scratch, view), &applying->request.options);
    const Analysis *now =
        is_resized(view) ? analysis_at_new_sizes(applying, scratch, infos_of(&needed)) : original;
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
    if (continues_a_cut(applying))
        return;
    View *view = applying->view;
    patch_settle(view);
    InfoSet before = present_outputs(view), starts = {.places = {.arena = view->arena}}, ends = starts;
    const Edit *first = applying->edit;
    for (const Edit *edit = first; edit < applying->edits + applying->count; edit++) {
        if (!is_cut(edit->kind) && !has_no_place(edit->kind))
            break;
        /* So that an error names this edit's line. */
        applying->edit = edit;
        if (is_cut(edit->kind))
            add_tensors(edit->kind == EDIT_FROM ? &starts : &ends, view,
                        match_tensors(view->arena, view, edit->name));
    }
    applying->edit = first;
    GraphCut cut = {infos_of(&starts),
                    ends.infos.count ? infos_of(&ends) : view_scope(view, MAIN_SCOPE)->outputs};
    if (cut.starts.count)
        type_starts(applying, &starts, cut.ends);
    cut_graph(view, cut);
    describe_cut(view->arena, view, cut, applying->notes);
    for (int i = 0; i < cut.starts.count; i++)
        PUSH(view->arena, applying->starts, cut.starts.items[i].tensor);
    applying->batch_is_chosen &= !cut.starts.count;
    applying->interface.is_cut = true;
    check_adapters(applying, &before);
    note_inputs_changed(applying);
}
