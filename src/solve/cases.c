/*
 * Reasoning by cases, for what no single requirement shows. Each case is an inference of its own, with the
 * inputs' sizes as that case has them. If all cases but one lead to a conflict, that one must hold.
 */
#include <string.h>

#include "base/limits.h"
#include "solve/solver.h"

enum { SMALL_SIZES = 8, MOST_CASES = 64 };

/* What one case takes an unknown to be. */
typedef struct {
    const char *name;
    Bounds bounds;
    const Dim *dim; /* In the pool of this case's inference, once needed. */
} Assumption;

typedef struct {
    Solver *solver;
    int cases_left;
    Map tried;
    Assumption assumptions[2];
    DimPool *pool;
    NodeId failing_node; /* The node that ruled out the last case. */
} Cases;

static const Dim *assumed_symbol(void *context, const Dim *symbol)
{
    Cases *cases = context;

    for (int i = 0; symbol->name && i < COUNT_OF(cases->assumptions); i++) {
        Assumption *assumed = &cases->assumptions[i];
        if (!assumed->name || strcmp(assumed->name, symbol->name) != 0)
            continue;
        if (!assumed->dim)
            assumed->dim = bounds_single(assumed->bounds) ? dim_constant(cases->pool, assumed->bounds.low)
                                                          : dim_hidden(cases->pool, assumed->bounds);
        return assumed->dim;
    }
    return symbol;
}

static const Dim *assumed_dim(void *context, DimPool *pool, TensorId input, int axis, const Dim *declared)
{
    Cases *cases = context;

    cases->pool = pool;
    return dim_substitute(pool, solver_input_dim(cases->solver, pool, input, axis, declared), assumed_symbol,
                          cases);
}

/* False also when the budget of cases is used up. */
static bool is_ruled_out(Cases *cases, Assumption first, Assumption second)
{
    Solver *solver = cases->solver;

    if (cases->cases_left-- <= 0)
        return false;
    Arena *arena = arena_child(solver->arena);
    cases->assumptions[0] = first;
    cases->assumptions[1] = second;
    InferOptions options = {.progress = solver->progress, assumed_dim, .context = cases};
    const Analysis *analysis = infer_like(arena, solver->given, solver->view, options);
    const Finding *conflict = new_conflict(analysis, solver->analysis);
    const Requirement *contradiction = conflict ? NULL : system_solve(arena, analysis)->contradiction;
    NodeId failing_node = conflict ? conflict->node : contradiction ? contradiction->node : NO_ID;
    arena_destroy(arena);
    cases->failing_node = failing_node == NO_ID ? cases->failing_node : failing_node;
    return failing_node != NO_ID;
}

/* The variable that is all that a dim depends on, if it is an input's; else NULL. */
static const Variable *sole_variable(System *system, const Dim *dim)
{
    Indices used = system_variables_of(system, dim);
    const Variable *variable = used.count == 1 ? &system->variables.items[used.items[0]] : NULL;

    return variable && used.items[0] < system->input_variable_count && variable->symbol->name ? variable
                                                                                              : NULL;
}

static Unknown *unknown_of(const Cases *cases, const Variable *variable)
{
    return solver_root(cases->solver, map_get(&cases->solver->names, variable->symbol->name));
}

/* Each small size, and all the larger ones at once. */
static bool try_sizes(Cases *cases, const Variable *variable)
{
    const char *name = variable->symbol->name;
    Bounds bounds = variable->bounds;
    int64_t survivor = -1;

    if (map_get(&cases->tried, name) != MAP_ABSENT || bounds.low < 0 || bounds.low > SMALL_SIZES)
        return false;
    map_put(&cases->tried, name, 0);
    int64_t last = bounds.low;
    for (; !is_ruled_out(cases, (Assumption){name, {last + 1, bounds.high}}, (Assumption){0});
         last += last + 1)
        if (2 * last + 1 > SMALL_SIZES || 2 * last + 1 >= bounds.high)
            return false;
    NodeId failing_node = cases->failing_node;
    for (int64_t size = bounds.low; size <= last; size++) {
        if (is_ruled_out(cases, (Assumption){name, {size, size}}, (Assumption){0}))
            continue;
        if (survivor >= 0)
            return false;
        survivor = size;
    }
    if (survivor < 0)
        return false;
    Unknown *unknown = unknown_of(cases, variable);
    unknown->fixed = true;
    unknown->value = survivor;
    unknown->node = failing_node;
    return true;
}

/* An exported squeeze is an If on a size, and often only one of its branches gives a rank that works. */
static bool try_conditions(Cases *cases)
{
    const Solver *solver = cases->solver;
    Ids nodes = view_scope(solver->view, MAIN_SCOPE)->order;
    bool learned = false;

    for (int i = 0; i < nodes.count; i++) {
        const Node *node = view_node(solver->view, nodes.items[i]);
        if (!node_is(node, "If") || node->input_count != 1 || node->inputs[0] == NO_ID)
            continue;
        const Fact *condition = analysis_fact(solver->analysis, NULL, node->inputs[0]);
        const Variable *variable = condition->integers && condition->value_count == 1
                                       ? sole_variable(solver->system, condition->integers[0].dim)
                                       : NULL;
        learned |= variable && !bounds_single(variable->bounds) && try_sizes(cases, variable);
    }
    return learned;
}

/* Two sizes that broadcast are equal if neither can be 1 without the other. */
static bool try_broadcast(Cases *cases, const Constraint *constraint)
{
    if (!constraint->open || constraint->kind != REQUIRE_BROADCAST || constraint->a->kind != DIM_SYMBOL ||
        constraint->b->kind != DIM_SYMBOL)
        return false;
    const Variable *a = sole_variable(cases->solver->system, constraint->a),
                   *b = sole_variable(cases->solver->system, constraint->b);
    if (!a || !b || a == b || a->bounds.low != 1 || b->bounds.low != 1)
        return false;
    const Variable *pair[] = {a < b ? a : b, a < b ? b : a};
    const char *key = arena_format(cases->tried.arena, "%s=%s", pair[0]->symbol->name, pair[1]->symbol->name);
    if (map_get(&cases->tried, key) != MAP_ABSENT)
        return false;
    map_put(&cases->tried, key, 0);
    for (int i = 0; i < 2; i++)
        if (!is_ruled_out(cases, (Assumption){pair[i]->symbol->name, {1, 1}},
                          (Assumption){pair[!i]->symbol->name, {2, pair[!i]->bounds.high}}))
            return false;
    int kept = pair[1]->named && !pair[0]->named;
    Unknown *root = unknown_of(cases, pair[kept]), *other = unknown_of(cases, pair[!kept]);
    other->same_as = root->same_as;
    other->node = cases->failing_node;
    root->shared = true;
    return true;
}

bool solver_try_cases(Solver *solver)
{
    Arena *arena = arena_child(solver->arena);
    int affordable =
        LIMIT_SOLVE_TRIAL_WORK / 8 / (solver->view->nodes.count + solver->view->tensors.count + 1);
    Cases cases = {
        solver, (affordable < MOST_CASES ? affordable : MOST_CASES) - solver->cases_tried, {.arena = arena}};
    int allowed = cases.cases_left;
    bool learned = allowed > 0 && try_conditions(&cases);

    for (int i = 0; !learned && cases.cases_left > 0 && i < solver->system->constraints.count; i++)
        learned = try_broadcast(&cases, &solver->system->constraints.items[i]);
    solver->cases_tried += allowed - cases.cases_left;
    arena_destroy(arena);
    return learned;
}
