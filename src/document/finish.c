#include "document/finish.h"

#include <string.h>

#include "document/cut_check.h"
#include "document/hints.h"
#include "graph/patch.h"
#include "repair/plan.h"
#include "rewrite/fold.h"

static bool has_adapter(const Endpoint *endpoint)
{
    return endpoint->adapter.element || endpoint->adapter.axes;
}

static bool has_adapters(Endpoints endpoints)
{
    for (int i = 0; i < endpoints.count; i++)
        if (has_adapter(&endpoints.items[i]))
            return true;
    return false;
}

/* The search speaks of inner axes, so such an input gets its inner name first: "frame/NCHW[2] is 8". */
static void name_inner_inputs(Applying *applying)
{
    View *view = applying->view;
    for (int i = 0; i < applying->interface.inputs.count; i++) {
        const Endpoint *input = &applying->interface.inputs.items[i];
        if (input->adapter.axes && *input->adapter.letters)
            patch_name_tensor(view, input->inner,
                              patch_fresh_name(view, arena_format(view->arena, "%s/%s", input->name,
                                                                  input->adapter.letters)));
    }
}

/* The search follows a changed size only from an input, so such a one is bound after it. */
static bool binds_late(const View *view, TensorId id)
{
    const Type *old = view_original_type(view, id), *now = view_tensor(view, id)->declared;
    for (int i = 0; !view_tensor(view, id)->removed && old && old->rank == now->rank && i < old->rank; i++)
        if (declared_dim_meaning(old->dims[i]).kind == DECLARED_FIXED &&
            old->dims[i].size != now->dims[i].size)
            return true;
    return false;
}

static void check_cast(int64_t opset, const Endpoint *endpoint, ElementType inner)
{
    ElementType outer = endpoint->adapter.element;
    for (int i = 0; outer && outer != inner && i < 2; i++) {
        ElementType element = i && inner ? inner : outer;
        const char *type = element_name(element) ? element_name(element) : "its element type";
        if (!cast_opset(element))
            guard_fail("%s cannot be cast: no Cast takes %s", endpoint->name, type);
        if (opset < cast_opset(element))
            guard_fail("%s cannot be cast: Cast takes %s from opset %d on, and the model has opset %lld",
                       endpoint->name, type, cast_opset(element), (long long)opset);
    }
}

/* A size that is unknown may well be 1, and if it is not the model fails when it runs. */
static void check_output(Applying *applying, const Analysis *analysis, const Endpoint *output)
{
    Arena *arena = applying->view->arena;
    const Fact *fact = analysis_fact(analysis, NULL, output->inner);
    const Adapter *adapter = &output->adapter;
    if (fact->contents)
        guard_fail("%s is no plain tensor, so it has no element type or axes to change", output->name);
    if (!adapter->axes || analysis_blocks_saving(analysis))
        return;
    const Type *declared = view_tensor(analysis->view, output->inner)->declared;
    int rank = has_rank(fact->shape) || !declared ? fact->shape.rank : declared->rank;
    if (rank != UNKNOWN_RANK && rank != (int)strlen(adapter->letters))
        guard_fail("%s has rank %d, but the layout '%s' has %s", output->name, rank, adapter->letters,
                   counted(arena, strlen(adapter->letters), "letter"));
    for (int axis = 0; adapter->letters[axis]; axis++) {
        const Dim *dim = has_rank(fact->shape) ? fact->shape.sizes[axis].dim : NULL;
        if (adapter_outer_axis(adapter, axis) >= 0 || (dim && dim_is(dim, 1)))
            continue;
        if (dim && !dim->hidden)
            guard_fail("axis %c of %s has size %s, and only an axis of size 1 can be dropped",
                       adapter->letters[axis], output->name, dim_text(arena, dim));
        PUSH(arena, *applying->notes,
             arena_format(arena,
                          "the size of axis %c of %s is not known; the model will run only where it is 1",
                          adapter->letters[axis], output->name));
    }
}

static void check_adapters(Applying *applying, const Analysis *analysis)
{
    const Interface *interface = &applying->interface;
    int64_t opset = adapter_opset(analysis->view);
    for (int i = -interface->inputs.count; i < interface->outputs.count; i++) {
        const Endpoint *endpoint =
            i < 0 ? &interface->inputs.items[interface->inputs.count + i] : &interface->outputs.items[i];
        check_cast(opset, endpoint, analysis_fact(analysis, NULL, endpoint->inner)->element);
        if (i >= 0 && has_adapter(endpoint))
            check_output(applying, analysis, endpoint);
    }
}

/* After a cut, an input of the whole model may have been needed only for sizes that are folded now. */
static void drop_idle_inputs(Applying *applying, View *view)
{
    Endpoints *inputs = &applying->interface.inputs;
    int kept = 0, count = inputs->count;
    bool *is_start = NEW_ARRAY(view->arena, bool, view->tensors.count);
    for (int i = 0; i < applying->starts.count; i++)
        is_start[applying->starts.items[i]] = true;
    for (int i = 0; i < count; i++) {
        TensorId id = inputs->items[i].inner;
        if (is_start[id] || view_consumers(view, id).count || view_tensor(view, id)->is_output) {
            inputs->items[kept++] = inputs->items[i];
            continue;
        }
        patch_tensor(view, id)->removed = true;
        PUSH(view->arena, *applying->notes,
             arena_format(view->arena, "after folding, the part no longer needs %s", inputs->items[i].name));
    }
    inputs->count = kept;
    patch_list_inputs(view, (Ids){0});
    patch_settle(view);
}

static const Finding *same_finding(const Findings *findings, const Finding *finding)
{
    for (int i = 0; i < findings->count; i++)
        if (findings->items[i].code == finding->code && findings->items[i].node == finding->node)
            return &findings->items[i];
    return NULL;
}

/*
 * Only the inner analysis has what the search found, so its findings stand. The last analysis adds what has
 * gone wrong since, and gives the pinned dims' remedies in the caller's axes.
 */
static void carry_findings(Analysis *last, const Analysis *inner, bool has_new_constants)
{
    Findings own = last->findings;
    last->findings = (Findings){0};
    for (int i = 0; i < inner->findings.count; i++) {
        Finding finding = inner->findings.items[i];
        const Finding *twin = finding.code == FINDING_PINNED_DIM && finding.remedy && !finding.remedy_too &&
                                      starts_with(finding.remedy, "input ")
                                  ? same_finding(&own, &finding)
                                  : &finding;
        finding.remedy = twin ? twin->remedy : NULL;
        if (finding.frame && !has_new_constants && finding.frame->index < last->frames.count)
            finding.frame = last->frames.items[finding.frame->index];
        PUSH(last->arena, last->findings, finding);
    }
    bool is_blocked = analysis_blocks_saving(inner);
    for (int i = 0; !is_blocked && i < own.count; i++)
        if (finding_blocks_saving(&own.items[i]))
            PUSH(last->arena, last->findings, own.items[i]);
}

Finished edits_finish(Applying *applying)
{
    Arena *arena = applying->view->arena;
    Interface *interface = &applying->interface;
    RepairRequest request = applying->request;
    VECTOR(TensorId) late = {0};
    for (int i = 0; i < interface->bound.count; i++)
        if (binds_late(applying->view, interface->bound.items[i].tensor))
            PUSH(arena, late, interface->bound.items[i].tensor);
    if (late.count)
        patch_list_inputs(applying->view, (Ids){late.count, late.items});
    request.fold &= !late.count;
    name_inner_inputs(applying);
    patch_settle(applying->view);

    Repaired repaired = repair_view(applying->view, &request, applying->notes);
    Finished finished = {repaired, repaired.analysis};
    if (applying->uncut && !analysis_blocks_saving(repaired.analysis))
        check_cut(applying, &repaired);
    add_hints(repaired.analysis, interface->inputs, request.options.progress);
    bool adapts = has_adapters(interface->inputs) || has_adapters(interface->outputs);
    bool prunes = applying->request.fold && applying->starts.count;
    if (!adapts && !prunes && !late.count)
        return finished;

    View *view = view_copy(arena, repaired.view);
    request.options.earlier = repaired.analysis;
    for (int i = 0; i < interface->bound.count; i++)
        if (binds_late(view, interface->bound.items[i].tensor))
            bind_input(view, interface->bound.items[i]);
    if (late.count)
        patch_list_inputs(view, (Ids){0});
    patch_settle(view);
    if (late.count && applying->request.fold)
        fold_sizes(view, infer(arena, view, &request.options), applying->notes);
    if (prunes)
        drop_idle_inputs(applying, view);
    if (adapts) {
        check_adapters(applying, repaired.analysis);
        adapters_build(view, repaired.analysis, interface->inputs, interface->outputs);
        patch_refresh_names(view);
    }
    finished.repaired.view = view;
    finished.repaired.analysis = examine(arena, view, &request.options);
    carry_findings(finished.repaired.analysis, repaired.analysis, late.count);
    return finished;
}
