/*
 * The full solution. After the ranks are found it infers in rounds, each with the numbers and equalities of
 * the last put into the inputs, since a rule that knows more of its operands can require more of the rest.
 */
#include "solve/solver.h"

enum { ROUNDS = 8 };

/* ---- The solver's own view ---- */

static View *copy_view(Arena *arena, const View *view)
{
    View *copy = COPY_ARRAY(arena, View, view, 1);

    copy->arena = arena;
    copy->tensors.items = COPY_ARRAY(arena, const Tensor *, view->tensors.items, view->tensors.count);
    return copy;
}

static void declare(Solver *solver, TensorId input, int rank, const DeclaredDim *dims)
{
    Tensor *tensor = COPY_ARRAY(solver->arena, Tensor, view_tensor(solver->view, input), 1);
    Type *type = NEW(solver->arena, Type);

    *type = (Type){TYPE_TENSOR, tensor->declared ? tensor->declared->element : ELEMENT_UNKNOWN, rank, dims};
    tensor->declared = type;
    solver->view->tensors.items[input] = tensor;
}

void solver_declare_rank(Solver *solver, TensorId input, int rank)
{
    declare(solver, input, rank, rank > 0 ? NEW_ARRAY(solver->arena, DeclaredDim, rank) : NULL);
}

static int declared_rank(const View *view, TensorId input)
{
    const Type *type = view_tensor(view, input)->declared;

    return type && type->kind == TYPE_TENSOR ? type->rank : UNKNOWN_RANK;
}

static void free_axes(Solver *solver, TensorId input, int axis)
{
    int rank = declared_rank(solver->view, input);

    if (rank <= 0 || axis >= rank)
        return;
    const Type *type = view_tensor(solver->view, input)->declared;
    DeclaredDim *dims = COPY_ARRAY(solver->arena, DeclaredDim, type->dims, rank);
    for (int i = 0; i < rank; i++)
        if (axis < 0 || i == axis)
            dims[i] = (DeclaredDim){DECLARED_UNKNOWN};
    declare(solver, input, rank, dims);
}

const Finding *new_conflict(const Analysis *analysis, const Analysis *baseline)
{
    Map known = {.arena = analysis->arena};

    for (int i = 0; baseline && i < baseline->findings.count; i++)
        if (finding_is_conflict(&baseline->findings.items[i]))
            map_put_bytes(&known, &baseline->findings.items[i].node, sizeof(NodeId), 0);
    for (int i = 0; i < analysis->findings.count; i++) {
        const Finding *finding = &analysis->findings.items[i];
        if (finding_is_conflict(finding) &&
            map_get_bytes(&known, &finding->node, sizeof(NodeId)) == MAP_ABSENT)
            return finding;
    }
    return NULL;
}

/* ---- Unknowns ---- */

static int add_unknown(Solver *solver, const char *name, bool named)
{
    int index = map_get(&solver->names, name);

    if (index != MAP_ABSENT)
        return index;
    index = solver->unknowns.count;
    name = arena_string(solver->arena, name);
    PUSH(solver->arena, solver->unknowns, (Unknown){name, named, .same_as = index, .node = NO_ID});
    map_put(&solver->names, name, index);
    return index;
}

static void add_declared_names(Solver *solver)
{
    for (int i = 0; i < solver->input_count; i++) {
        TensorId input = solver->inputs[i].tensor;
        int rank = declared_rank(solver->view, input);
        solver->inputs[i].unknowns = NEW_ARRAY(solver->arena, Indices, rank > 0 ? rank : 0);
        for (int axis = 0; axis < rank; axis++) {
            DeclaredDim dim = declared_dim_meaning(view_tensor(solver->view, input)->declared->dims[axis]);
            if (dim.kind == DECLARED_NAMED)
                add_unknown(solver, dim.name, true);
        }
    }
}

/* The file's value_info and the user's assertions can hold dim names that no input has. */
static void add_recorded_names(Solver *solver)
{
    for (int i = 0; i < solver->system->variables.count; i++)
        if (solver->system->variables.items[i].symbol->name)
            add_unknown(solver, solver->system->variables.items[i].symbol->name, true);
}

static int add_place(Solver *solver, TensorId input, int axis)
{
    int shown = analysis_shown_axis(solver->given, declared_rank(solver->view, input), axis);
    const char *name = arena_format(solver->arena, "%s[%d]", view_tensor(solver->view, input)->name, shown);

    while (map_get(&solver->names, name) != MAP_ABSENT)
        name = arena_format(solver->arena, "%s'", name);
    return add_unknown(solver, name, false);
}

Unknown *solver_root(const Solver *solver, int unknown)
{
    while (solver->unknowns.items[unknown].same_as != unknown)
        unknown = solver->unknowns.items[unknown].same_as;
    return &solver->unknowns.items[unknown];
}

typedef struct {
    Solver *solver;
    DimPool *pool;
    Indices *unknowns;
} Axis;

static void note_symbol(void *context, const Dim *symbol)
{
    Axis *axis = context;

    if (symbol->name) {
        int unknown = add_unknown(axis->solver, symbol->name, true);
        PUSH(axis->solver->arena, *axis->unknowns, unknown);
    }
}

static const Dim *best_known(const Axis *axis, int unknown)
{
    const Unknown *root = solver_root(axis->solver, unknown);

    return root->fixed ? dim_constant(axis->pool, root->value) : dim_symbol(axis->pool, root->name);
}

static const Dim *replace_symbol(void *context, const Dim *symbol)
{
    const Axis *axis = context;

    return symbol->name ? best_known(axis, map_get(&axis->solver->names, symbol->name)) : symbol;
}

const Dim *solver_input_dim(void *context, DimPool *pool, TensorId input, int index, const Dim *declared)
{
    Solver *solver = context;
    int place = solver->input_places[input];

    if (!place || index >= declared_rank(solver->view, input) || dim_is_constant(declared))
        return declared;
    Axis axis = {solver, pool, &solver->inputs[place - 1].unknowns[index]};
    if (declared->hidden) {
        if (!axis.unknowns->count) {
            int unknown = add_place(solver, input, index);
            PUSH(solver->arena, *axis.unknowns, unknown);
        }
        return best_known(&axis, axis.unknowns->items[0]);
    }
    if (!axis.unknowns->count)
        dim_each_symbol(declared, note_symbol, &axis);
    return dim_substitute(pool, declared, replace_symbol, &axis);
}

/* ---- Rounds ---- */

/* Takes over the numbers and equalities of the last system. Returns whether there were any. */
static bool harvest(Solver *solver)
{
    System *system = solver->system;
    bool learned = false;

    for (int i = 0; i < system->input_variable_count; i++) {
        const Dim *symbol = system->variables.items[i].symbol, *value = system_resolve(system, symbol);
        if (!symbol->name || value == symbol)
            continue;
        Unknown *unknown = &solver->unknowns.items[map_get(&solver->names, symbol->name)];
        const Variable *root = &system->variables.items[system_root(system, i)];
        if (dim_is_constant(value)) {
            unknown->fixed = true;
            unknown->value = value->constant;
            unknown->node = root->fixed_by->node;
            learned = true;
        } else if (root->symbol != symbol && root->symbol->name) {
            unknown->same_as = map_get(&solver->names, root->symbol->name);
            solver->unknowns.items[unknown->same_as].shared = true;
            unknown->node = system->variables.items[i].bound_by->node;
            learned = true;
        }
    }
    return learned;
}

static void note_contradiction(Solver *solver, const char *message, NodeId node)
{
    if (solver->solution->contradiction)
        return;
    solver->solution->contradiction = arena_string(solver->arena, message);
    solver->solution->contradicting_node = node;
}

static void run_rounds(Solver *solver)
{
    InferOptions options = {.progress = solver->progress, solver_input_dim, .context = solver};
    Arena *kept = NULL;

    for (int round = 0; round < ROUNDS; round++) {
        Arena *arena = arena_child(solver->arena);
        Analysis *analysis = infer_like(arena, solver->given, solver->view, options);
        const Finding *conflict = new_conflict(analysis, solver->analysis);
        if (conflict)
            note_contradiction(solver, conflict->message, conflict->node);
        if (conflict && kept) {
            arena_destroy(arena);
            return;
        }
        arena_destroy(kept);
        kept = arena;
        solver->analysis = analysis;
        solver->system = system_solve(arena, analysis);
        add_recorded_names(solver);
        if (solver->system->contradiction) {
            NodeId node = solver->system->contradiction->node;
            const char *title = node_title(arena, solver->view, node);
            note_contradiction(solver, arena_format(arena, "%s needs sizes that other nodes rule out", title),
                               node);
        }
        bool learned = harvest(solver);
        if (solver->system->contradiction || !(learned || (round < ROUNDS - 1 && solver_try_cases(solver))))
            return;
    }
}

/* ---- The solution ---- */

int solver_add_condition(Solver *solver, ConditionKind kind, const char *text, NodeId node)
{
    int index = kind == CONDITION_RANK ? MAP_ABSENT : map_get(&solver->condition_texts, text);

    if (index != MAP_ABSENT)
        return index;
    index = solver->solution->conditions.count;
    text = arena_string(solver->arena, text);
    PUSH(solver->arena, solver->solution->conditions, (Condition){kind, text, node});
    map_put(&solver->condition_texts, text, index);
    return index;
}

static bool all_named(const Solver *solver, const Dim *dim)
{
    Indices used = system_variables_of(solver->system, dim);

    for (int i = 0; i < used.count; i++) {
        const char *name = solver->system->variables.items[used.items[i]].symbol->name;
        if (!name || !solver->unknowns.items[map_get(&solver->names, name)].named)
            return false;
    }
    return true;
}

static DeclaredDim solved_dim(Solver *solver, TensorId input, int axis, DeclaredDim declared)
{
    const Dim *dim = system_axis(solver->system, input, axis);

    if (dim && dim_is_constant(dim))
        return (DeclaredDim){DECLARED_FIXED, dim->constant};
    if (!dim || !all_named(solver, dim))
        return declared;
    return (DeclaredDim){DECLARED_NAMED, .name = dim_text(solver->arena, dim)};
}

static void add_each_once(Arena *arena, Indices *list, Map *seen, Indices more)
{
    for (int i = 0; i < more.count; i++) {
        if (map_get_bytes(seen, &more.items[i], sizeof *more.items) != MAP_ABSENT)
            continue;
        map_put_bytes(seen, &more.items[i], sizeof *more.items, 0);
        PUSH(arena, *list, more.items[i]);
    }
}

static Indices conditions_of_axis(Solver *solver, Indices unknowns, Arena *scratch)
{
    Map seen = {.arena = scratch};
    Indices conditions = {0};

    for (int i = 0; i < unknowns.count; i++)
        add_each_once(solver->arena, &conditions, &seen,
                      solver->unknowns.items[unknowns.items[i]].conditions);
    return conditions;
}

static SolvedInput solved_input(Solver *solver, const Input *input, Arena *scratch)
{
    int rank = declared_rank(solver->view, input->tensor);
    SolvedAxis *axes = NEW_ARRAY(solver->arena, SolvedAxis, rank > 0 ? rank : 0);
    Map seen = {.arena = scratch};
    Indices all = {0};

    add_each_once(solver->arena, &all, &seen, input->rank_conditions);
    for (int axis = 0; axis < rank; axis++) {
        DeclaredDim declared =
            declared_dim_meaning(view_tensor(solver->view, input->tensor)->declared->dims[axis]);
        Indices own = conditions_of_axis(solver, input->unknowns[axis], scratch);
        DeclaredDim dim = own.count ? solved_dim(solver, input->tensor, axis, declared) : declared;
        axes[axis] = (SolvedAxis){dim, !declared_dim_equal(dim, declared), {own.count, own.items}};
        add_each_once(solver->arena, &all, &seen, own);
    }
    return (SolvedInput){input->tensor, rank, input->rank_deduced, axes, {all.count, all.items}};
}

static Solver *create_solver(Arena *arena, const Analysis *analysis, const Progress *progress)
{
    Solver *solver = NEW(arena, Solver);
    Ids inputs = view_inputs(analysis->view, arena);

    *solver = (Solver){arena, NEW(arena, Solution), progress, analysis};
    solver->view = copy_view(arena, analysis->view);
    solver->names.arena = solver->condition_texts.arena = arena;
    solver->input_count = inputs.count;
    solver->inputs = NEW_ARRAY(arena, Input, inputs.count);
    solver->input_places = NEW_ARRAY(arena, int, analysis->view->tensors.count);
    for (int i = 0; i < inputs.count; i++) {
        solver->inputs[i].tensor = inputs.items[i];
        solver->input_places[inputs.items[i]] = i + 1;
    }
    *solver->solution = (Solution){inputs.count, .contradicting_node = NO_ID, .solver = solver};
    return solver;
}

Solution *solve_freed(Arena *arena, const Analysis *analysis, TensorId input, int axis,
                      const Progress *progress)
{
    Solver *solver = create_solver(arena, analysis, progress);
    SolvedInput *inputs = NEW_ARRAY(arena, SolvedInput, solver->input_count);
    Arena *scratch = arena_child(arena);

    if (input != NO_ID)
        free_axes(solver, input, axis);
    solver_find_ranks(solver);
    add_declared_names(solver);
    run_rounds(solver);
    solver_describe(solver);
    for (int i = 0; i < solver->input_count; i++) {
        inputs[i] = solved_input(solver, &solver->inputs[i], scratch);
        arena_reset(scratch);
    }
    arena_destroy(scratch);
    solver->solution->inputs = inputs;
    return solver->solution;
}

Solution *solve(Arena *arena, const Analysis *analysis, const Progress *progress)
{
    return solve_freed(arena, analysis, NO_ID, -1, progress);
}
