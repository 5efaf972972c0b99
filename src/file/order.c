/*
 * Sorting the nodes of a scope that the file has out of order. Tarjan's search for strongly connected
 * components, without recursion, gives producers first and finds each cycle once.
 */
#include "file/loader.h"

typedef struct {
    int first_edge, next_edge;
    int index, low; /* From 1, in the order of discovery. */
    int component;  /* The index of its root; 0 until it is complete. */
    bool late;      /* In a cycle, or behind one. */
} Vertex;

typedef struct {
    int producer; /* A position in the scope. */
    TensorId tensor;
} Edge;

typedef VECTOR(int32_t) Stack;

typedef struct {
    Loader *loader;
    Arena *arena;
    ScopeId scope;
    Ids nodes;
    Vertex *vertices; /* By position, with one more to end the last one's edges. */
    VECTOR(Edge) edges;
    Stack path, open, early, late;
    int discovered;
} Sorter;

/* A scope's node ids ascend. */
static int position_of(Ids nodes, NodeId id)
{
    int low = 0, high = nodes.count - 1;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (nodes.items[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_edge(Sorter *sorter, TensorId id)
{
    const Tensor *tensor = id == NO_ID ? NULL : &sorter->loader->model->tensors.items[id];
    if (tensor && tensor->scope == sorter->scope && tensor->producer != NO_ID)
        PUSH(sorter->arena, sorter->edges, (Edge){position_of(sorter->nodes, tensor->producer), id});
}

static void add_edges(Sorter *sorter, NodeId id)
{
    const Model *model = sorter->loader->model;
    const Node *node = &model->nodes.items[id];
    for (int i = 0; i < node->input_count; i++)
        add_edge(sorter, node->inputs[i]);
    for (int i = 0; i < node->attribute_count; i++) {
        const Attribute *attribute = &node->attributes[i];
        for (int j = 0; attribute->graphs && j < attribute->count; j++) {
            const Scope *graph = &model->scopes.items[attribute->graphs[j]];
            for (int k = 0; k < graph->nodes.count; k++)
                add_edges(sorter, graph->nodes.items[k]);
            for (int k = 0; k < graph->outputs.count; k++)
                add_edge(sorter, graph->outputs.items[k].tensor);
        }
    }
}

static void note(Sorter *sorter, FlawKind kind, int position, TensorId tensor)
{
    const char *name = sorter->loader->model->tensors.items[tensor].name;
    loader_flaw(sorter->loader, (Flaw){kind, sorter->scope, sorter->nodes.items[position], tensor, name});
}

/* Takes the component of `root` off the stack. All that it depends on is complete. */
static void complete(Sorter *sorter, int root)
{
    Vertex *vertices = sorter->vertices;
    int first = sorter->open.count, component = vertices[root].index;
    do
        vertices[sorter->open.items[--first]].component = component;
    while (sorter->open.items[first] != root);

    bool cycle = false, behind = false;
    for (int i = vertices[root].first_edge; i < vertices[root + 1].first_edge && !cycle; i++) {
        Edge edge = sorter->edges.items[i];
        behind |= vertices[edge.producer].late;
        cycle = vertices[edge.producer].component == component;
        if (cycle)
            note(sorter, FLAW_CYCLE, root, edge.tensor);
    }
    Stack *list = cycle || behind ? &sorter->late : &sorter->early;
    for (int i = first; i < sorter->open.count; i++) {
        vertices[sorter->open.items[i]].late = cycle || behind;
        PUSH(sorter->arena, *list, sorter->nodes.items[sorter->open.items[i]]);
    }
    sorter->open.count = first;
}

static void discover(Sorter *sorter, int position)
{
    sorter->vertices[position].index = sorter->vertices[position].low = ++sorter->discovered;
    PUSH(sorter->arena, sorter->path, position);
    PUSH(sorter->arena, sorter->open, position);
}

static void search_from(Sorter *sorter, int start)
{
    discover(sorter, start);
    while (sorter->path.count) {
        int position = sorter->path.items[sorter->path.count - 1];
        Vertex *vertex = &sorter->vertices[position];
        if (vertex->next_edge == vertex[1].first_edge) {
            sorter->path.count--;
            if (vertex->low == vertex->index)
                complete(sorter, position);
            continue;
        }
        /* An edge to a new vertex is looked at again when that one is done. */
        int target = sorter->edges.items[vertex->next_edge].producer;
        const Vertex *producer = &sorter->vertices[target];
        if (!producer->index) {
            discover(sorter, target);
            continue;
        }
        if (!producer->component && producer->low < vertex->low)
            vertex->low = producer->low;
        vertex->next_edge++;
    }
}

static void note_first_unsorted(Sorter *sorter)
{
    const Vertex *vertices = sorter->vertices;
    for (int position = 0; position < sorter->nodes.count; position++) {
        for (int i = vertices[position].first_edge; i < vertices[position + 1].first_edge; i++) {
            Edge edge = sorter->edges.items[i];
            if (edge.producer > position &&
                vertices[edge.producer].component != vertices[position].component) {
                note(sorter, FLAW_UNSORTED, position, edge.tensor);
                return;
            }
        }
    }
}

void order_nodes(Loader *loader, ScopeId id, bool as_written)
{
    Scope *scope = &loader->model->scopes.items[id];
    int count = scope->nodes.count;
    Sorter sorter = {
        .loader = loader, .arena = arena_child(loader->scratch), .scope = id, .nodes = scope->nodes};
    sorter.vertices = NEW_ARRAY(sorter.arena, Vertex, count + 1);
    RESERVE(sorter.arena, sorter.edges, count);
    RESERVE(sorter.arena, sorter.early, count);
    for (int i = 0; i < count; i++) {
        add_edges(&sorter, scope->nodes.items[i]);
        sorter.vertices[i + 1].first_edge = sorter.vertices[i + 1].next_edge = sorter.edges.count;
    }
    for (int i = 0; i < count; i++)
        if (!sorter.vertices[i].index)
            search_from(&sorter, i);
    if (as_written)
        note_first_unsorted(&sorter);
    for (int i = 0; i < sorter.late.count; i++)
        PUSH(sorter.arena, sorter.early, sorter.late.items[i]);
    scope->order.items = COPY_ARRAY(loader->arena, NodeId, sorter.early.items, count);
    arena_destroy(sorter.arena);
}
