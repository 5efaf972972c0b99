/* One walk through the graph, its subgraphs and its calls gives each node a row and finds the peak. */
#include "analyze/cost_table.h"

#include <math.h>
#include <string.h>

#include "infer/meaning.h"
#include "solve/solve.h"

enum { REPORT_EVERY = 256 };

typedef struct {
    double bytes;
    NodeId node;
} Peak;

/* How one scope is run. */
typedef struct {
    const Frame *frame;
    double turns;     /* How often; 0 in a branch that is not counted. */
    int module;       /* Of the node that holds it. */
    bool in_function; /* Its nodes then belong to the module of the call. */
} Run;

typedef struct {
    Arena *arena, *scratch;
    const Analysis *analysis;
    const Progress *progress;
    CostTable *table;
    bool *seen;          /* By node: its parameters are counted. */
    bool *is_fixed;      /* By tensor: computed from constants alone, as a runtime does once on loading. */
    NodeId *last_reader; /* By tensor: the node of its own scope after which it is freed, or NO_ID. */
    int open_branches, open_loops, bounded_loops;
} Walk;

static Peak walk_scope(Walk *walk, ScopeId scope, Run run);

static double tensor_bytes(Walk *walk, Run run, TensorId tensor, bool *incomplete)
{
    if (tensor == NO_ID || walk->is_fixed[tensor] || view_tensor(walk->analysis->view, tensor)->data)
        return 0;
    const Fact *fact = analysis_fact(walk->analysis, run.frame, tensor);
    double bytes = element_bits(fact->element) / 8.0;
    bool known = bytes > 0 && has_rank(fact->shape) && !fact->contents;
    for (int axis = 0; known && axis < fact->shape.rank; axis++) {
        known = dim_is_constant(fact->shape.sizes[axis].dim);
        bytes *= (double)fact->shape.sizes[axis].dim->constant;
    }
    if (incomplete)
        *incomplete |= !known;
    return known ? bytes : 0;
}

static bool is_fixed(const Walk *walk, TensorId tensor)
{
    return tensor == NO_ID || walk->is_fixed[tensor] || view_tensor(walk->analysis->view, tensor)->data;
}

static bool makes_constants(const Walk *walk, const Site *site)
{
    for (int i = 0; i < site->node->input_count; i++)
        if (!is_fixed(walk, site->node->inputs[i]))
            return false;
    return site->meaning->result != RESULT_RANDOM && !node_runs_graphs(site->node);
}

/* The number that a scalar operand is known to be, or -1. */
static int64_t operand_number(const Site *site, int index)
{
    const Fact *fact = operand_fact(site, index);
    bool known = fact->integers && fact->value_count == 1 && dim_is_constant(fact->integers[0].dim);
    return known ? fact->integers[0].dim->constant : -1;
}

static int64_t axis_number(Shape shape, int64_t axis)
{
    int position = axis_position(axis, shape.rank);
    return position >= 0 && dim_is_constant(shape.sizes[position].dim) ? shape.sizes[position].dim->constant
                                                                       : -1;
}

/* How often a body runs, or -1. A Loop's stacked results show that best; its limit may be "no limit". */
static int64_t count_turns(Walk *walk, const Site *site, double outer_turns)
{
    const Node *node = site->node;
    if (node_is(node, "Scan") && site->opset >= 9) {
        const Attribute *axes = site_attribute(site, "scan_input_axes");
        int64_t axis = axes && axes->ints && axes->count ? axes->ints[axes->count - 1] : 0;
        return axis_number(operand_shape(site, node->input_count - 1), axis);
    }
    if (!node_is(node, "Loop"))
        return -1;
    int64_t stacked = node->output_count > node->input_count - 2
                          ? axis_number(result_shape(site, node->output_count - 1), 0)
                          : -1;
    int64_t limit = operand_number(site, 0);
    if (stacked >= 0 || limit < 0 || limit >= INT32_MAX)
        return stacked;
    walk->bounded_loops += outer_turns > 0 && site_operand(site, 1) != NO_ID;
    return limit;
}

static double sum_rows(const CostRows *rows, int first, CostOrder column)
{
    double sum = 0;
    for (int i = first; i < rows->count; i++)
        sum += rows->items[i].amounts[column];
    return sum;
}

/* The rows of a branch that is not counted keep their nodes and parameters. */
static void drop_work(CostRows *rows, int first, int end)
{
    for (int i = first; i < end; i++) {
        CostRow *row = &rows->items[i];
        row->amounts[BY_MULTIPLY_ADDS] = row->amounts[BY_MEMORY] = 0;
        row->incomplete[BY_MULTIPLY_ADDS] = row->incomplete[BY_MEMORY] = false;
    }
}

/* Only one branch runs: the one that the condition decides, or else the costlier is taken. */
static Peak walk_branches(Walk *walk, const Site *site, Ids branches, Run run)
{
    CostRows *rows = &walk->table->rows[COSTS_BY_NODE];
    int64_t condition = operand_number(site, 0);
    int starts[3] = {rows->count};
    double work[2], bytes[2];
    Peak peaks[2];
    for (int i = 0; i < 2; i++) {
        bool is_then =
            strcmp(view_scope(walk->analysis->view, branches.items[i])->attribute, "then_branch") == 0;
        Run branch = run;
        branch.turns = condition < 0 || is_then == (condition != 0) ? run.turns : 0;
        peaks[i] = walk_scope(walk, branches.items[i], branch);
        work[i] = branch.turns > 0 ? sum_rows(rows, starts[i], BY_MULTIPLY_ADDS) : -1;
        bytes[i] = sum_rows(rows, starts[i], BY_MEMORY);
        starts[i + 1] = rows->count;
    }
    int taken = work[1] != work[0] ? work[1] > work[0] : bytes[1] > bytes[0];
    drop_work(rows, starts[1 - taken], starts[2 - taken]);
    walk->open_branches += condition < 0 && run.turns > 0;
    return condition < 0 && peaks[1 - taken].bytes > peaks[taken].bytes ? peaks[1 - taken] : peaks[taken];
}

static Peak walk_call(Walk *walk, const Site *site, const Frame *callee, int module, double turns)
{
    const Node *node = site->node;
    const Scope *function = view_scope(walk->analysis->view, node->function);
    for (int i = 0; i < function->inputs.count; i++)
        walk->is_fixed[function->inputs.items[i].tensor] = is_fixed(walk, site_operand(site, i));
    Peak peak = walk_scope(walk, node->function, (Run){callee, turns, module, true});
    for (int i = 0; i < function->outputs.count; i++)
        if (site_result(site, i) != NO_ID)
            walk->is_fixed[node->outputs[i]] = is_fixed(walk, function->outputs.items[i].tensor);
    return peak;
}

static Peak walk_subgraphs(Walk *walk, const Site *site, Run run)
{
    Ids graphs = node_subgraphs(site->node, walk->arena);
    if (node_is(site->node, "If") && graphs.count == 2)
        return walk_branches(walk, site, graphs, run);
    int64_t turns = count_turns(walk, site, run.turns);
    walk->open_loops += turns < 0 && run.turns > 0;
    run.turns *= turns < 0 ? 1 : (double)turns;
    Peak peak = {0, NO_ID};
    for (int i = 0; i < graphs.count; i++) {
        Peak inner = walk_scope(walk, graphs.items[i], run);
        peak = inner.bytes > peak.bytes ? inner : peak;
    }
    return peak;
}

static void count_work(Walk *walk, const Site *site, double turns, CostRow *row)
{
    if (!site->meaning->multiply_adds)
        return;
    arena_reset(walk->scratch);
    Quantity work = site->meaning->multiply_adds(walk->scratch, site);
    row->incomplete[BY_MULTIPLY_ADDS] = work.incomplete;
    for (int i = 0; i < work.shares.count; i++) {
        Share share = work.shares.items[i];
        if (dim_is_constant(share.unit))
            row->amounts[BY_MULTIPLY_ADDS] += turns * share.amount;
        else
            row->incomplete[BY_MULTIPLY_ADDS] = true;
    }
}

/* Adds its row, and those of the nodes that it runs. Returns the most that those hold at once. */
static Peak walk_node(Walk *walk, NodeId id, Run run)
{
    const View *view = walk->analysis->view;
    CostRows *rows = &walk->table->rows[COSTS_BY_NODE];
    Site site = site_at(walk->analysis, run.frame, id);
    const Frame *callee =
        site.node->function == NO_ID ? NULL : analysis_callee(walk->analysis, run.frame, id);
    bool has_graphs = site.node->function == NO_ID && node_runs_graphs(site.node);
    bool fixed = makes_constants(walk, &site);
    int own = run.in_function ? ROOT_MODULE : module_of(walk->table->modules, view, id);
    run.module = own == ROOT_MODULE ? run.module : own;

    CostRow row = {view_node_label(view, id), {[BY_NODES] = 1}, .first = id, rows->count, run.module};
    row.amounts[BY_PARAMETERS] = walk->seen[id] ? 0 : node_parameters(view, id);
    walk->seen[id] = true;
    for (int i = 0; i < site.node->output_count; i++)
        if (site.node->outputs[i] != NO_ID)
            walk->is_fixed[site.node->outputs[i]] = fixed;
    if (run.turns > 0 && !fixed && !callee && !has_graphs) {
        count_work(walk, &site, run.turns, &row);
        for (int i = 0; i < site.node->output_count; i++)
            row.amounts[BY_MEMORY] +=
                run.turns * tensor_bytes(walk, run, site.node->outputs[i], &row.incomplete[BY_MEMORY]);
    }
    if (rows->count % REPORT_EVERY == 0)
        progress_report(walk->progress, rows->count % view->nodes.count, view->nodes.count);
    PUSH(walk->arena, *rows, row);
    return callee       ? walk_call(walk, &site, callee, run.module, run.turns)
           : has_graphs ? walk_subgraphs(walk, &site, run)
                        : (Peak){0, NO_ID};
}

/* Its operands, or with `captured` what its subgraphs take from outside. */
static Ids tensors_read(Walk *walk, NodeId id, bool captured)
{
    const Node *node = view_node(walk->analysis->view, id);
    if (!captured)
        return (Ids){node->input_count, node->inputs};
    arena_reset(walk->scratch);
    return node_runs_graphs(node) ? view_captures(walk->analysis->view, id, walk->scratch) : (Ids){0};
}

/* A function's operands are its caller's to hold. */
static bool is_held_by(const View *view, ScopeId scope, TensorId id)
{
    const Tensor *tensor = id == NO_ID ? NULL : view_tensor(view, id);
    return tensor && tensor->scope == scope &&
           !(tensor->is_input && view_scope(view, scope)->kind == SCOPE_FUNCTION);
}

static void find_last_readers(Walk *walk, ScopeId scope)
{
    const View *view = walk->analysis->view;
    Ids order = view_scope(view, scope)->order;
    for (int i = 0; i < 2 * order.count; i++) {
        Ids read = tensors_read(walk, order.items[i / 2], i % 2);
        for (int k = 0; k < read.count; k++)
            if (is_held_by(view, scope, read.items[k]) && !view_tensor(view, read.items[k])->is_output)
                walk->last_reader[read.items[k]] = order.items[i / 2];
    }
}

static double free_operands(Walk *walk, NodeId id, Run run)
{
    double bytes = 0;
    for (int captured = 0; captured < 2; captured++) {
        Ids read = tensors_read(walk, id, captured);
        for (int i = 0; i < read.count; i++) {
            if (read.items[i] == NO_ID || walk->last_reader[read.items[i]] != id)
                continue;
            walk->last_reader[read.items[i]] = NO_ID;
            bytes += tensor_bytes(walk, run, read.items[i], NULL);
        }
    }
    return bytes;
}

static Peak walk_scope(Walk *walk, ScopeId id, Run run)
{
    const View *view = walk->analysis->view;
    const Scope *scope = view_scope(view, id);
    Peak peak = {0, NO_ID};
    double live = 0;
    find_last_readers(walk, id);
    for (int i = 0; i < scope->inputs.count; i++)
        if (is_held_by(view, id, scope->inputs.items[i].tensor))
            live += tensor_bytes(walk, run, scope->inputs.items[i].tensor, NULL);
    for (int i = 0; i < scope->order.count; i++) {
        const Node *node = view_node(view, scope->order.items[i]);
        Peak inner = walk_node(walk, scope->order.items[i], run);
        double made = 0, kept = 0;
        for (int k = 0; k < node->output_count; k++) {
            TensorId result = node->outputs[k];
            double bytes = tensor_bytes(walk, run, result, NULL);
            made += bytes;
            kept += bytes > 0 && (walk->last_reader[result] != NO_ID || view_tensor(view, result)->is_output)
                        ? bytes
                        : 0;
        }
        if (live + fmax(made, inner.bytes) > peak.bytes)
            peak = (Peak){live + fmax(made, inner.bytes),
                          inner.bytes >= made && inner.node != NO_ID ? inner.node : scope->order.items[i]};
        live += kept - free_operands(walk, scope->order.items[i], run);
    }
    return run.turns > 0 ? peak : (Peak){0, NO_ID};
}

static void add_row(CostRow *sum, const CostRow *row)
{
    if (sum->amounts[BY_NODES] == 0 || row->position < sum->position) {
        sum->first = row->first;
        sum->position = row->position;
    }
    for (int column = 0; column < COST_COLUMNS; column++) {
        sum->amounts[column] += row->amounts[column];
        sum->incomplete[column] |= row->incomplete[column];
    }
}

static void group_rows(Arena *arena, const View *view, CostTable *table)
{
    CostRows *modules = &table->rows[COSTS_BY_MODULE], *operators = &table->rows[COSTS_BY_OPERATOR];
    const Module *all = table->modules->all.items;
    Map places = {.arena = arena};
    for (int i = 0; i < table->modules->all.count; i++)
        PUSH(arena, *modules, (CostRow){i == ROOT_MODULE ? "(in no module)" : all[i].name, .module = i});
    for (int i = 0; i < table->rows[COSTS_BY_NODE].count; i++) {
        CostRow *row = &table->rows[COSTS_BY_NODE].items[i];
        const char *op_type = view_node(view, row->first)->op_type;
        if (map_get(&places, op_type) == MAP_ABSENT) {
            map_put(&places, op_type, operators->count);
            PUSH(arena, *operators, (CostRow){op_type});
        }
        add_row(&operators->items[map_get(&places, op_type)], row);
        add_row(&modules->items[row->module], row);
        add_row(&table->total, row);
        row->module = ROOT_MODULE;
    }
    for (int i = modules->count - 1; i > ROOT_MODULE; i--)
        if (all[i].parent != ROOT_MODULE && modules->items[i].amounts[BY_NODES] > 0)
            add_row(&modules->items[all[i].parent], &modules->items[i]);
}

static void add_notes(const Walk *walk)
{
    Arena *arena = walk->arena;
    CostTable *table = walk->table;
    const Findings *findings = &walk->analysis->findings;
    for (int i = 0; i < findings->count && !table->notes.count; i++)
        if (finding_is_conflict(&findings->items[i]) && findings->items[i].node != NO_ID)
            PUSH(arena, table->notes,
                 arena_format(arena, "the sizes conflict at %s, so what follows it is not counted",
                              node_title(arena, walk->analysis->view, findings->items[i].node)));
    if (table->total.incomplete[BY_MULTIPLY_ADDS] || table->total.incomplete[BY_MEMORY])
        PUSH(arena, table->notes, "+? marks a figure that leaves out unknown sizes or operators");
    if (walk->open_branches)
        PUSH(arena, table->notes,
             arena_format(arena, "%s: the costlier branch is counted",
                          counted(arena, walk->open_branches, "undecided If")));
    if (walk->bounded_loops)
        PUSH(arena, table->notes,
             arena_format(arena, "%s that may end early: counted up to the limit",
                          counted(arena, walk->bounded_loops, "loop")));
    if (walk->open_loops)
        PUSH(arena, table->notes,
             arena_format(arena, "%s of unknown length: one turn is counted",
                          counted(arena, walk->open_loops, "loop")));
}

/* Only for a graph without subgraphs, whose turns and branches no polynomial describes. */
static Quantity find_formula(Walk *walk, const Analysis *symbolic)
{
    const View *view = symbolic->view;
    Quantity sum = {0};
    for (ScopeId id = 0; id < view->scopes.count; id++)
        if (view_scope(view, id)->kind == SCOPE_SUBGRAPH && !view_scope(view, id)->removed)
            return COST_NOT_KNOWN;
    Ids order = view_scope(view, MAIN_SCOPE)->order;
    for (int i = 0; i < order.count; i++) {
        const Node *node = view_node(view, order.items[i]);
        if (node->output_count && node->outputs[0] != NO_ID && walk->is_fixed[node->outputs[0]])
            continue;
        arena_reset(walk->scratch);
        Cost cost = node_cost(walk->scratch, symbolic, NULL, order.items[i]);
        quantity_add(walk->arena, &sum, &cost.multiply_adds, 1);
    }
    return sum;
}

const CostTable *cost_table(Arena *arena, const Analysis *analysis, const Modules *modules,
                            ExampleSizes chosen, const Progress *progress)
{
    const View *view = analysis->view;
    CostTable *table = NEW(arena, CostTable);
    *table = (CostTable){modules, .total = {"total", .first = NO_ID}};
    Walk walk = {arena,
                 arena_child(arena),
                 infer_at_examples(arena, analysis, chosen, &table->sizes, progress),
                 progress,
                 table,
                 NEW_ARRAY(arena, bool, view->nodes.count),
                 NEW_ARRAY(arena, bool, view->tensors.count),
                 NEW_ARRAY(arena, NodeId, view->tensors.count)};
    for (TensorId id = 0; id < view->tensors.count; id++)
        walk.last_reader[id] = NO_ID;
    Peak peak = walk_scope(&walk, MAIN_SCOPE, (Run){walk.analysis->main, 1, ROOT_MODULE});
    table->peak_bytes = peak.bytes;
    table->peak_node = peak.node;
    table->formula = table->sizes.count ? find_formula(&walk, analysis) : COST_NOT_KNOWN;
    group_rows(arena, view, table);
    add_notes(&walk);
    arena_destroy(walk.scratch);
    return table;
}
