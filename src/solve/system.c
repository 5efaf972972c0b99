/* Building a system from an analysis, and the sweeps that solve it. */
#include "solve/system.h"

#include "base/limits.h"

int system_variable(System *system, const Dim *symbol)
{
    RESERVE(system->arena, system->places, symbol->id + 1);
    if (!system->places.items[symbol->id]) {
        int index = system->variables.count;
        Variable variable = {.symbol = symbol, .input = NO_ID, .parent = index};
        variable.bounds = symbol->bounds[ALWAYS];
        PUSH(system->arena, system->variables, variable);
        system->places.items[symbol->id] = index + 1;
    }
    return system->places.items[symbol->id] - 1;
}

int system_root(System *system, int variable)
{
    Variable *variables = system->variables.items;

    while (variables[variable].parent != variable) {
        variables[variable].parent = variables[variables[variable].parent].parent;
        variable = variables[variable].parent;
    }
    return variable;
}

typedef struct {
    System *system;
    Indices found;
} Gathering;

static void gather_variable(void *context, const Dim *symbol)
{
    Gathering *gathering = context;
    int variable = system_variable(gathering->system, symbol);

    for (int i = 0; i < gathering->found.count; i++)
        if (gathering->found.items[i] == variable)
            return;
    PUSH(gathering->system->arena, gathering->found, variable);
}

Indices system_variables_of(System *system, const Dim *dim)
{
    Gathering gathering = {system};

    dim_each_symbol(dim, gather_variable, &gathering);
    return gathering.found;
}

static const Dim *resolve_symbol(void *context, const Dim *symbol)
{
    System *system = context;
    int root = system_root(system, system_variable(system, symbol));
    const Dim *binding = system->variables.items[root].binding;

    if (!binding)
        return system->variables.items[root].symbol;
    if (dim_is_constant(binding))
        return binding;
    binding = system_resolve(system, binding);
    Variable *variable = &system->variables.items[root];
    variable->binding = binding;
    if (dim_is_constant(binding))
        variable->fixed_by = variable->bound_by;
    return binding;
}

static bool is_free_of_bindings(const System *system, const Dim *dim)
{
    int place =
        dim->kind == DIM_SYMBOL && dim->id < system->places.capacity ? system->places.items[dim->id] : 0;

    for (int i = 0; i < dim->count; i++)
        if (!is_free_of_bindings(system, dim->kind == DIM_SUM ? dim->terms[i].dim : dim->operands[i]))
            return false;
    return !place || (system->variables.items[place - 1].parent == place - 1 &&
                      !system->variables.items[place - 1].binding);
}

const Dim *system_resolve(System *system, const Dim *dim)
{
    if (dim->kind == DIM_SYMBOL)
        return resolve_symbol(system, dim);
    return is_free_of_bindings(system, dim) ? dim : dim_substitute(system->pool, dim, resolve_symbol, system);
}

const Dim *system_axis(System *system, TensorId tensor, int axis)
{
    Shape shape = analysis_fact(system->analysis, NULL, tensor)->shape;

    return axis >= 0 && axis < shape.rank ? system_resolve(system, shape.sizes[axis].dim) : NULL;
}

Constraint system_constraint(System *system, RequirementKind kind, const Dim *a, const Dim *b)
{
    Gathering gathering = {system};
    const Dim *difference = dim_subtract(system->pool, a, b);

    if (kind == REQUIRE_EQUAL || kind == REQUIRE_AT_MOST) {
        dim_each_symbol(difference, gather_variable, &gathering);
    } else {
        dim_each_symbol(a, gather_variable, &gathering);
        dim_each_symbol(b, gather_variable, &gathering);
    }
    return (Constraint){kind, a, b, difference, .variables = gathering.found, .open = true};
}

/* N*C*H*W == N*512 says nothing of N. */
static void cancel_common_factor(System *system, const Dim **a, const Dim **b)
{
    if (dim_is(*a, 0) || dim_is(*b, 0))
        return;
    const Dim *factor = dim_common_factor(system->pool, *a, *b);
    if (dim_is(factor, 1) || system_bounds(system, factor).low < 0 || factor->bounds[USUALLY].low < 1)
        return;
    const Dim *new_a = dim_exact_quotient(system->pool, *a, factor);
    const Dim *new_b = dim_exact_quotient(system->pool, *b, factor);
    if (new_a && new_b) {
        *a = new_a;
        *b = new_b;
    }
}

/* A broadcast with fewer ways left to hold is a simpler constraint. */
static RequirementKind reduce_broadcast(System *system, RequirementKind kind, const Dim **a, const Dim **b)
{
    if (kind == REQUIRE_BROADCAST && !bounds_hold(system_bounds(system, *a), 1)) {
        const Dim *other = *a;
        *a = *b;
        *b = other;
    }
    if (kind == REQUIRE_BROADCAST && bounds_hold(system_bounds(system, *b), 1))
        return kind;
    if (!bounds_hold(system_bounds(system, *a), 1))
        return REQUIRE_EQUAL;
    if (dim_is(*b, 1) || !bounds_hold(system_bounds(system, dim_subtract(system->pool, *a, *b)), 0)) {
        *b = dim_constant(system->pool, 1);
        return REQUIRE_EQUAL;
    }
    return REQUIRE_BROADCAST_TO;
}

/* x == min(x, y) is x <= y, and x == max(x, y) is y <= x. Returns whether it was either. */
static bool reduce_extreme(const Dim *x, const Dim *extreme, const Dim **a, const Dim **b)
{
    if ((extreme->kind != DIM_MIN && extreme->kind != DIM_MAX) ||
        (extreme->operands[0] != x && extreme->operands[1] != x))
        return false;
    const Dim *y = extreme->operands[extreme->operands[0] == x];
    *a = extreme->kind == DIM_MIN ? x : y;
    *b = extreme->kind == DIM_MIN ? y : x;
    return true;
}

static bool reduce_equation(System *system, const Dim **a, const Dim **b)
{
    const Dim *difference = dim_subtract(system->pool, *a, *b);

    if (difference->kind != DIM_SUM || difference->count != 2 || difference->constant ||
        (difference->terms[0].coefficient > 0) == (difference->terms[1].coefficient > 0) ||
        difference->terms[0].coefficient + difference->terms[1].coefficient)
        return false;
    const Dim *x = difference->terms[0].dim, *y = difference->terms[1].dim;
    return reduce_extreme(x, y, a, b) || reduce_extreme(y, x, a, b);
}

static Constraint simplified(System *system, Constraint old)
{
    const Dim *a = system_resolve(system, old.a), *b = system_resolve(system, old.b);
    RequirementKind kind = old.kind;

    if (kind == REQUIRE_BROADCAST || kind == REQUIRE_BROADCAST_TO)
        kind = reduce_broadcast(system, kind, &a, &b);
    if (kind != REQUIRE_BROADCAST && kind != REQUIRE_BROADCAST_TO)
        cancel_common_factor(system, &a, &b);
    if (kind == REQUIRE_EQUAL && reduce_equation(system, &a, &b))
        kind = REQUIRE_AT_MOST;
    if (old.difference && kind == old.kind && a == old.a && b == old.b)
        return old;
    Constraint constraint = system_constraint(system, kind, a, b);
    constraint.requirement = old.requirement;
    return constraint;
}

static void contradict(System *system, Constraint *constraint)
{
    constraint->open = false;
    if (!system->contradiction)
        system->contradiction = constraint->requirement;
}

/* A broadcast holds while one of its sides can be 1, so it says nothing of a variable that that side lacks.
 */
static bool may_narrow(const System *system, const Constraint *constraint, int variable)
{
    const Dim *symbol = system->variables.items[variable].symbol;
    const Dim *sides[] = {constraint->a, constraint->b};
    int count = constraint->kind == REQUIRE_BROADCAST ? 2 : constraint->kind == REQUIRE_BROADCAST_TO;
    bool lighter = count == 2 && constraint->b->weight < constraint->a->weight;

    for (int i = 0; i < count; i++) {
        const Dim *side = sides[i ^ lighter];
        if (!dim_mentions(side, symbol) && bounds_hold(system_bounds(system, side), 1))
            return false;
    }
    return true;
}

static void revise(System *system, int index)
{
    Constraint *constraint = &system->constraints.items[index];

    *constraint = simplified(system, *constraint);
    constraint->seen_at = system->clock;
    if (constraint_certain(system, constraint)) {
        constraint->open = false;
        return;
    }
    if (!constraint_possible(system, constraint)) {
        contradict(system, constraint);
        return;
    }
    if (constraint->kind == REQUIRE_EQUAL && system_bind(system, index))
        return;
    constraint = &system->constraints.items[index];
    for (int i = 0; i < constraint->variables.count; i++) {
        int variable = constraint->variables.items[i];
        if (!may_narrow(system, constraint, variable))
            continue;
        Bounds narrowed = constraint_narrow(system, constraint, variable);
        if (!system_restrict(system, variable, narrowed, constraint->requirement)) {
            contradict(system, constraint);
            return;
        }
    }
}

static bool needs_revision(const System *system, const Constraint *constraint)
{
    if (!constraint->open)
        return false;
    for (int i = 0; i < constraint->variables.count; i++)
        if (system->variables.items[constraint->variables.items[i]].changed_at > constraint->seen_at)
            return true;
    return !constraint->difference;
}

/* Forwards and backwards by turns, so that a chain of constraints is followed to its end either way. */
static void sweep(System *system)
{
    bool revised = true;

    for (int turn = 0; revised && turn < LIMIT_SOLVE_SWEEPS; turn++) {
        int count = system->constraints.count;
        revised = false;
        for (int i = 0; i < count; i++) {
            int index = turn % 2 ? count - 1 - i : i;
            if (needs_revision(system, &system->constraints.items[index])) {
                revise(system, index);
                revised = true;
            }
        }
    }
}

static void list_open_constraints(System *system)
{
    for (int index = 0; index < system->constraints.count; index++) {
        Constraint *constraint = &system->constraints.items[index];
        if (needs_revision(system, constraint))
            *constraint = simplified(system, *constraint);
        for (int i = 0; constraint->open && i < constraint->variables.count; i++) {
            Variable *variable = &system->variables.items[constraint->variables.items[i]];
            PUSH(system->arena, variable->constraints, index);
        }
    }
}

static void add_input_variables(System *system, bool all_may_be_empty)
{
    Ids inputs = view_inputs(system->analysis->view, system->arena);

    for (int i = 0; i < inputs.count; i++) {
        Shape shape = analysis_fact(system->analysis, NULL, inputs.items[i])->shape;
        const Type *declared = view_tensor(system->analysis->view, inputs.items[i])->declared;
        for (int axis = 0; declared && axis < declared->rank && axis < shape.rank; axis++) {
            const Dim *dim = shape.sizes[axis].dim;
            if (dim->kind != DIM_SYMBOL)
                continue;
            int index = system_variable(system, dim);
            Variable *variable = &system->variables.items[index];
            variable->named |= declared_dim_meaning(declared->dims[axis]).kind == DECLARED_NAMED;
            if (variable->input != NO_ID)
                continue;
            variable->input = inputs.items[i];
            variable->axis = axis;
            variable->bounds = dim->bounds[all_may_be_empty ? ALWAYS : USUALLY];
        }
    }
    system->input_variable_count = system->variables.count;
}

/* A size that is added to another, as a cache is to new tokens, is often 0. */
static void let_summands_be_empty(System *system, const Dim *dim)
{
    if (dim->kind != DIM_SUM || (dim->count < 2 && dim->constant <= 0))
        return;
    for (int i = 0; i < dim->count; i++)
        if (dim->terms[i].dim->kind == DIM_SYMBOL) {
            int index = system_variable(system, dim->terms[i].dim);
            system->variables.items[index].bounds = dim->terms[i].dim->bounds[ALWAYS];
        }
}

static void rule_out_empty_tensors(System *system)
{
    static const Requirement WISH = {REQUIRE_AT_MOST, NO_ID};
    const Frame *frame = system->analysis->main;
    bool *added = NEW_ARRAY(system->arena, bool, dim_pool_count(system->pool));

    for (int i = 0; i < frame->facts.count; i++)
        for (int axis = 0; frame->facts.items[i] && axis < frame->facts.items[i]->shape.rank; axis++) {
            const Dim *dim = frame->facts.items[i]->shape.sizes[axis].dim;
            if (!dim->hidden && !dim_is_constant(dim) && !added[dim->id])
                system_add(system, REQUIRE_AT_MOST, dim_constant(system->pool, 1), dim, &WISH);
            added[dim->id] = true;
        }
}

typedef enum { EMPTY_NOTHING, EMPTY_SUMMANDS, EMPTY_ANYTHING } Emptiness;

static System *attempt(Arena *arena, const Analysis *analysis, Emptiness emptiness)
{
    System *system = NEW(arena, System);

    *system = (System){arena, analysis, analysis->pool};
    add_input_variables(system, emptiness == EMPTY_ANYTHING);
    if (!system->input_variable_count)
        return system;
    for (int i = 0; i < analysis->requirements.count; i++) {
        const Requirement *requirement = &analysis->requirements.items[i];
        if (requirement->a.dim->overflowed || requirement->b.dim->overflowed)
            continue;
        let_summands_be_empty(system, requirement->a.dim);
        let_summands_be_empty(system, requirement->b.dim);
        system_add(system, requirement->kind, requirement->a.dim, requirement->b.dim, requirement);
    }
    if (emptiness == EMPTY_NOTHING)
        rule_out_empty_tensors(system);
    sweep(system);
    list_open_constraints(system);
    return system;
}

System *system_solve(Arena *arena, const Analysis *analysis)
{
    System *system = attempt(arena, analysis, EMPTY_SUMMANDS);

    if (!system->contradiction)
        return system;
    /* One size that can only be 0 is no contradiction. */
    System *lenient = attempt(arena, analysis, EMPTY_ANYTHING);
    return lenient->contradiction ? system : lenient;
}

System *system_solve_without_empties(Arena *arena, const Analysis *analysis)
{
    return attempt(arena, analysis, EMPTY_NOTHING);
}
