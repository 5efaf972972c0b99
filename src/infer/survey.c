/* Findings about the file as a whole: the loader's flaws, and absent data. */
#include "file/data.h"
#include "infer/internal.h"

static void report_flaw(Engine *engine, const Flaw *flaw)
{
    const View *view = engine->view;
    const char *name = flaw->tensor != NO_ID ? view_tensor(view, flaw->tensor)->name
                       : flaw->name          ? flaw->name
                                             : "";
    const char *node = flaw->node == NO_ID
                           ? "the graph"
                           : arena_format(engine->arena, "%s %s", view_node(view, flaw->node)->op_type,
                                          view_node_label(view, flaw->node));
    bool tolerated = flaw->kind == FLAW_REPEATED_CONSTANT || flaw->kind == FLAW_UNSORTED ||
                     flaw->kind == FLAW_STRAY_VALUE_INFO;
    Text text = {.arena = engine->arena};
    switch (flaw->kind) {
    case FLAW_UNDEFINED:
        text_format(&text, "%s %s %s, which no node, input or initializer provides", node,
                    flaw->node == NO_ID ? "has the output" : "uses", name);
        break;
    case FLAW_CYCLE:
        text_format(&text, "%s depends on its own output: the graph has a cycle", node);
        break;
    case FLAW_REDEFINED:
        text_format(&text, "%s defines %s a second time, differently", node, name);
        break;
    case FLAW_REPEATED_CONSTANT:
        text_format(&text, "%s defines the constant %s a second time, with %s; strict checkers refuse that",
                    node, name,
                    flaw->differs ? "another value, which ONNX Runtime then takes for every use"
                                  : "the same value");
        break;
    case FLAW_UNSORTED:
        text_format(&text, "%s stands before the node that makes %s; strict checkers refuse unsorted nodes",
                    node, name);
        break;
    case FLAW_STRAY_VALUE_INFO:
        text_format(&text, "a shape is recorded for %s, which is no tensor of the graph", name);
        break;
    case FLAW_REPEATED_NODE_NAME:
        text_format(&text, "%s has the name of an earlier node, and ONNX Runtime refuses that", node);
        break;
    case FLAW_NO_OPSET:
        text_append(&text, "the model imports no opset, as when a file is cut off just after its graph; "
                           "download or export it again");
        break;
    case FLAW_BAD_DATA:
        text_format(&text, "the data of the constant %s does not fit its dims and type",
                    name[0] ? name : node);
        break;
    }
    engine_report(engine, tolerated ? SEVERITY_WARNING : SEVERITY_ERROR,
                  tolerated ? FINDING_IRREGULAR_GRAPH : FINDING_MALFORMED_GRAPH, flaw->node, flaw->tensor,
                  "%s", text_string(&text));
}

/*
 * An edit may have moved the flaw out of its subgraph. And the loader notes only the first use of an
 * undefined tensor: an edit may have removed that one and left others.
 */
static Flaw at_present_place(const View *view, Flaw flaw)
{
    if (flaw.kind == FLAW_REDEFINED)
        flaw.node = view_tensor(view, flaw.tensor)->producer;
    if (flaw.node != NO_ID)
        flaw.scope = view_node(view, flaw.node)->scope;
    else if (flaw.tensor != NO_ID && flaw.kind != FLAW_UNDEFINED)
        flaw.scope = view_tensor(view, flaw.tensor)->scope;
    bool gone =
        view_scope(view, flaw.scope)->removed || (flaw.node != NO_ID && view_node(view, flaw.node)->removed);
    if (flaw.kind != FLAW_UNDEFINED || !gone)
        return flaw;
    Ids users = view_consumers(view, flaw.tensor);
    if (users.count)
        return (Flaw){flaw.kind, view_node(view, users.items[0])->scope, users.items[0], flaw.tensor,
                      flaw.name};
    for (ScopeId id = 0; view_tensor(view, flaw.tensor)->is_output && id < view->scopes.count; id++)
        for (int i = 0; !view_scope(view, id)->removed && i < view_scope(view, id)->outputs.count; i++)
            if (view_scope(view, id)->outputs.items[i].tensor == flaw.tensor)
                return (Flaw){flaw.kind, id, NO_ID, flaw.tensor, flaw.name};
    return flaw;
}

/* The order has producers first except in a cycle, so a node that reads a later one's result shows one. */
static void report_remaining_cycle(Engine *engine)
{
    const View *view = engine->view;
    bool *is_ahead = NEW_ARRAY(engine->scratch, bool, view->nodes.count);
    for (ScopeId scope = 0; scope < view->scopes.count; scope++) {
        Ids order = view_scope(view, scope)->removed ? (Ids){0} : view_scope(view, scope)->order;
        for (int i = 0; i < order.count; i++)
            is_ahead[order.items[i]] = true;
        for (int i = 0; i < order.count; i++) {
            const Node *node = view_node(view, order.items[i]);
            Ids captures = view_captures(view, order.items[i], engine->scratch);
            for (int k = -captures.count; k < node->input_count; k++) {
                TensorId id = k < 0 ? captures.items[captures.count + k] : node->inputs[k];
                const Tensor *tensor = id == NO_ID ? NULL : view_tensor(view, id);
                if (tensor && tensor->producer != NO_ID && is_ahead[tensor->producer]) {
                    report_flaw(engine, &(Flaw){FLAW_CYCLE, scope, order.items[i], id, tensor->name});
                    return;
                }
            }
            is_ahead[order.items[i]] = false;
        }
    }
}

typedef struct {
    Map first; /* A scope's id and a name, to the first node there that has it. */
    bool is_filled;
} NodeNames;

static const char *name_key(Arena *arena, const Node *node)
{
    return arena_format(arena, "%d %s", node->scope, node->name);
}

/* An edit may have renamed the node, or removed the earlier one. */
static bool still_repeats(const View *view, const Flaw *flaw, NodeNames *names)
{
    for (NodeId id = view->nodes.count - 1; !names->is_filled && id >= 0; id--)
        if (!view_node(view, id)->removed)
            map_put(&names->first, name_key(names->first.arena, view_node(view, id)), id);
    names->is_filled = true;
    return map_get(&names->first, name_key(names->first.arena, view_node(view, flaw->node))) != flaw->node;
}

void engine_report_flaws(Engine *engine)
{
    const View *view = engine->view;
    NodeNames names = {{.arena = engine->scratch}};
    int strays = 0, first_stray = 0;
    bool lost_cycle = false;
    for (int i = 0; i < view->model->flaws.count; i++) {
        const Flaw present = at_present_place(view, view->model->flaws.items[i]), *flaw = &present;
        if (view_scope(view, flaw->scope)->removed ||
            (flaw->node != NO_ID && view_node(view, flaw->node)->removed) ||
            (flaw->tensor != NO_ID && view_tensor(view, flaw->tensor)->removed)) {
            lost_cycle |= flaw->kind == FLAW_CYCLE;
            continue;
        }
        if (flaw->kind == FLAW_REPEATED_NODE_NAME && !still_repeats(view, flaw, &names))
            continue;
        if (flaw->kind == FLAW_STRAY_VALUE_INFO && strays++)
            continue;
        if (flaw->kind == FLAW_STRAY_VALUE_INFO)
            first_stray = engine->analysis->findings.count;
        report_flaw(engine, flaw);
    }
    /* The loader notes one edge of each cycle, and an edit may have removed only that. */
    if (lost_cycle)
        report_remaining_cycle(engine);
    if (strays > 1) {
        Finding *finding = &engine->analysis->findings.items[first_stray];
        finding->message = arena_format(engine->arena, "%s (and for %d more)", finding->message, strays - 1);
    }
}

void engine_report_gaps(Engine *engine)
{
    if (engine->exhausted)
        engine_report(engine, SEVERITY_ERROR, FINDING_MALFORMED_GRAPH, NO_ID, NO_ID,
                      "its functions and loops expand to more than %d extra nodes, so the shapes that they "
                      "make may be unknown",
                      LIMIT_EXPANSION);
    MissingDataList missing = data_find_missing(engine->arena, engine->view);
    for (int i = 0; i < missing.count; i++)
        engine_report(engine, SEVERITY_WARNING, FINDING_MISSING_DATA, NO_ID, missing.items[i].tensor, "%s",
                      missing.items[i].message);
}
