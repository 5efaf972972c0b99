#include "repair/search.h"

#include "repair/lineage.h"

NodeNotes node_notes(Search *search, NodeId node)
{
    return RESERVE(search->arena, search->nodes, node + 1)[node];
}

TensorNotes tensor_notes(Search *search, TensorId tensor)
{
    return tensor == NO_ID || tensor >= search->tensors.capacity ? (TensorNotes){0}
                                                                 : search->tensors.items[tensor];
}

static NodeNotes *change_node_notes(Search *search, NodeId node)
{
    NodeNotes old = node_notes(search, node);
    if (search->open_checkpoints)
        PUSH(search->arena, search->old_notes, (OldNotes){true, node, .node = old});
    return &search->nodes.items[node];
}

static TensorNotes *change_tensor_notes(Search *search, TensorId tensor)
{
    TensorNotes old = tensor_notes(search, tensor);
    if (search->open_checkpoints)
        PUSH(search->arena, search->old_notes, (OldNotes){false, tensor, .tensor = old});
    return &RESERVE(search->arena, search->tensors, tensor + 1)[tensor];
}

void set_tensor_notes(Search *search, TensorId tensor, TensorNotes notes)
{
    *change_tensor_notes(search, tensor) = notes;
}

void set_visited(Search *search, NodeId node, bool visited)
{
    change_node_notes(search, node)->visited = visited;
}

void set_stance(Search *search, NodeId node, Stance stance)
{
    change_node_notes(search, node)->stance = stance;
}

NodeId owner_of(Search *search, NodeId node)
{
    while (node >= search->declared->nodes.count)
        node = node_notes(search, node).helped;
    return node;
}

Checkpoint search_checkpoint(Search *search)
{
    search->open_checkpoints++;
    return (Checkpoint){patch_checkpoint(search->view), engine_checkpoint(search->engine),
                        search->old_notes.count, search->first_new};
}

void search_rollback(Search *search, Checkpoint checkpoint)
{
    while (search->old_notes.count > checkpoint.old_notes) {
        OldNotes old = search->old_notes.items[--search->old_notes.count];
        if (old.is_node)
            search->nodes.items[old.id] = old.node;
        else
            search->tensors.items[old.id] = old.tensor;
    }
    engine_restore(search->engine, checkpoint.engine);
    patch_rollback(search->view, checkpoint.patch);
    search->first_new = checkpoint.first_new;
    search->open_checkpoints--;
}

void search_commit(Search *search)
{
    patch_commit(search->view);
    engine_commit(search->engine);
    if (--search->open_checkpoints == 0)
        search->old_notes.count = 0;
}

Visit visit_of(Search *search, NodeId node)
{
    return (Visit){search, site_at(search->engine->analysis, search->engine->frame, node)};
}

Visit visit_of_reader(const Visit *visit)
{
    Ids readers = view_consumers(visit->search->declared, site_result(&visit->site, 0));
    return readers.count ? visit_of(visit->search, readers.items[0]) : *visit;
}

bool is_reached(const Visit *visit)
{
    Changes *changes = visit->search->changes;
    for (int i = 0; i < visit->site.node->input_count; i++) {
        const Fact *fact = operand_fact(&visit->site, i);
        if (shape_varies(changes, fact->shape))
            return true;
        for (int k = 0; fact->integers && k < fact->value_count; k++)
            if (dim_varies(changes, fact->integers[k].dim))
                return true;
    }
    return false;
}

bool is_as_declared(const Visit *visit)
{
    return visit->site.node == view_node(visit->search->declared, visit->site.id);
}

Size made_size(const Visit *visit, const Dim *dim)
{
    Origin *origin = NEW(visit->search->arena, Origin);
    *origin = (Origin){ORIGIN_NODE, visit->site.id, NO_ID, .frame = visit->site.frame, .dim = dim};
    return (Size){dim, origin, NO_ID};
}

Shape shape_with(const Visit *visit, Shape shape, int axis, Size size)
{
    Size *sizes = COPY_ARRAY(visit->search->scratch, Size, shape.sizes, shape.rank);
    sizes[axis] = size;
    return (Shape){shape.rank, sizes};
}

static void apply_labels(Search *search, TensorId tensor)
{
    TensorNotes notes = tensor_notes(search, tensor);
    Shape labels = {notes.rank, notes.labels};
    const Fact *fact = engine_fact(search->engine, tensor);
    if (!labels.sizes || labels.rank != fact->shape.rank)
        return;
    Size *sizes = COPY_ARRAY(search->arena, Size, fact->shape.sizes, labels.rank);
    for (int i = 0; i < labels.rank; i++)
        if (labels.sizes[i].dim == sizes[i].dim)
            sizes[i].origin = labels.sizes[i].origin;
    Fact *labelled = COPY_ARRAY(search->arena, Fact, fact, 1);
    labelled->shape.sizes = sizes;
    engine_set_fact(search->engine, tensor, labelled);
}

void label_sizes(Search *search, TensorId tensor, Shape labels)
{
    if (tensor == NO_ID || !has_rank(labels))
        return;
    TensorNotes *known = change_tensor_notes(search, tensor);
    Size *sizes = COPY_ARRAY(search->arena, Size, labels.sizes, labels.rank);
    for (int i = 0; known->labels && known->rank == labels.rank && i < labels.rank; i++)
        sizes[i] = sizes[i].dim ? sizes[i] : known->labels[i];
    known->rank = labels.rank;
    known->labels = sizes;
    apply_labels(search, tensor);
}

static void run_rule(Visit *visit)
{
    Search *search = visit->search;
    Engine *engine = search->engine;
    const Analysis *analysis = engine->analysis;
    /* A branch that may not run has to be repaired like any other, so its requirements count here. */
    int uncertain = engine->uncertain;
    engine->uncertain = 0;
    EngineMark mark = engine_mark(engine);
    engine_run_node(engine, visit->site.id);
    engine->uncertain = uncertain;
    /* Trials do not count towards LIMIT_EXPANSION: they have a budget of their own. */
    engine->visited -= search->trials > 0;

    visit->inferred = true;
    visit->conflict = false;
    visit->requirements.count = 0;
    for (int i = mark.findings; i < analysis->findings.count; i++)
        visit->conflict |= analysis->findings.items[i].code == FINDING_SHAPE_CONFLICT;
    for (int i = mark.requirements; i < analysis->requirements.count; i++)
        PUSH(search->scratch, visit->requirements, analysis->requirements.items[i]);
    /* The engine records a requirement only once, and the next node must show all of its own. */
    mark.frames = analysis->frames.count;
    engine_rollback(engine, mark);
}

static void infer_with_helpers(Visit *visit);

/* The oldest first, as they stand in the graph. */
static void infer_helpers_up_to(Search *search, NodeId last)
{
    if (!last)
        return;
    infer_helpers_up_to(search, node_notes(search, last).older_helper);
    Visit helper = visit_of(search, last);
    infer_with_helpers(&helper);
}

void infer_helpers(Search *search, NodeId node)
{
    infer_helpers_up_to(search, node_notes(search, node).last_helper);
}

static void infer_with_helpers(Visit *visit)
{
    Search *search = visit->search;
    const Node *node = visit->site.node;
    infer_helpers(search, visit->site.id);
    if (node_runs_graphs(node))
        pass_lineage_into_graphs(visit);
    run_rule(visit);
    pass_lineage_to_results(visit);
    for (int i = 0; i < node->output_count; i++)
        apply_labels(search, node->outputs[i]);
}

void infer_node(Visit *visit)
{
    Search *search = visit->search;
    NodeId id = visit->site.id;
    for (; search->first_new < search->view->nodes.count; search->first_new++) {
        NodeId older = node_notes(search, id).last_helper;
        *change_node_notes(search, search->first_new) = (NodeNotes){.helped = id, .older_helper = older};
        change_node_notes(search, id)->last_helper = search->first_new;
    }
    if (visit->site.node != view_node(search->view, id))
        visit->site = visit_of(search, id).site;
    infer_with_helpers(visit);
}
