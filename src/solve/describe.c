/* What was solved, in words: numbers, equalities, and constraints on several dims. */
#include <inttypes.h>

#include "solve/solver.h"

enum {
    HEAVIEST_READABLE = 40, /* Numbers, names and operators in one side of a condition. */
    MOST_SHARED = 8,        /* Conditions on several dims that one of them lists before leaving the rest. */
};

static Unknown *unknown_of(Solver *solver, int variable)
{
    const char *name = solver->system->variables.items[variable].symbol->name;

    return name ? &solver->unknowns.items[map_get(&solver->names, name)] : NULL;
}

static void attach(Solver *solver, Unknown *unknown, int condition)
{
    if (unknown)
        PUSH(solver->arena, unknown->conditions, condition);
}

void solver_state(Solver *solver, Indices variables, ConditionKind kind, const char *text, NodeId node)
{
    int condition = solver_add_condition(solver, kind, text, node), latest = 0;

    for (int i = 0; i < variables.count; i++)
        if (variables.items[i] > latest)
            latest = variables.items[i];
    /* A batch that a thousand inputs share would otherwise list a thousand conditions under each. */
    for (int i = 0; i < variables.count; i++) {
        Unknown *unknown = unknown_of(solver, variables.items[i]);
        if (unknown && (variables.items[i] == latest || unknown->conditions.count < MOST_SHARED))
            attach(solver, unknown, condition);
    }
}

/* A place stands bare, and a declared name as it would in an expression. */
static const char *spell_symbol(void *context, const Dim *symbol)
{
    Solver *solver = context;
    bool named = solver->unknowns.items[map_get(&solver->names, symbol->name)].named;

    return named && !name_is_identifier(symbol->name) ? arena_format(solver->arena, "`%s`", symbol->name)
                                                      : symbol->name;
}

static const char *spelled(Solver *solver, const Dim *dim)
{
    Text text = {.arena = solver->arena};

    if (dim->kind == DIM_SYMBOL)
        return dim->name;
    dim_print_with(&text, dim, spell_symbol, solver);
    return text_string(&text);
}

static bool is_readable(const Dim *dim)
{
    return !dim->hidden && dim->weight <= HEAVIEST_READABLE;
}

bool constraint_is_readable(const Constraint *constraint)
{
    if (constraint->kind == REQUIRE_EQUAL || constraint->kind == REQUIRE_AT_MOST)
        return is_readable(constraint->difference);
    return is_readable(constraint->a) && is_readable(constraint->b);
}

/* left - right is the difference, and all their terms are positive. */
typedef struct {
    const Dim *left, *right;
} Sides;

static Sides sides_of(DimPool *pool, const Dim *difference)
{
    const Dim *right = dim_constant(pool, 0);

    for (int i = 0; difference->kind == DIM_SUM && i < difference->count; i++) {
        Term term = difference->terms[i];
        if (term.coefficient < 0)
            right =
                dim_subtract(pool, right, dim_multiply(pool, dim_constant(pool, term.coefficient), term.dim));
    }
    if (difference->kind == DIM_SUM && difference->constant < 0)
        right = dim_subtract(pool, right, dim_constant(pool, difference->constant));
    return (Sides){dim_add(pool, difference, right), right};
}

static const char *comparison_text(Solver *solver, RequirementKind kind, const Dim *difference)
{
    Sides sides = sides_of(solver->system->pool, difference);
    bool swap = dim_is_constant(sides.left);

    if (sides.left->hidden || sides.right->hidden)
        return NULL;
    const char *verb = swap || dim_is_constant(sides.right) ? "is" : "equals";
    if (kind == REQUIRE_AT_MOST)
        verb = swap ? "is at least" : "is at most";
    const char *left = spelled(solver, swap ? sides.right : sides.left);
    const char *right = spelled(solver, swap ? sides.left : sides.right);
    /* An equation that has been stated the other way round is the same condition. */
    const char *turned = arena_format(solver->arena, "%s equals %s", right, left);
    if (kind == REQUIRE_EQUAL && map_get(&solver->condition_texts, turned) != MAP_ABSENT)
        return turned;
    return arena_format(solver->arena, "%s %s %s", left, verb, right);
}

/* That the difference is at most 0. For min(a, b) + k, that is "a + k is at most 0, or b + k is". */
static const char *limit_text(Solver *solver, const Dim *difference)
{
    DimPool *pool = solver->system->pool;
    const Dim *offset = dim_constant(pool, difference->kind == DIM_SUM ? difference->constant : 0);
    const Dim *least = dim_subtract(pool, difference, offset);
    bool is_never_negative = !difference->bounds[USUALLY].low || !difference->bounds[ALWAYS].low;

    if (least->kind != DIM_MIN)
        return comparison_text(solver, is_never_negative ? REQUIRE_EQUAL : REQUIRE_AT_MOST, difference);
    const char *parts[2] = {NULL, NULL};
    for (int i = 0; i < 2; i++) {
        const Dim *part = dim_add(pool, least->operands[i], offset);
        parts[i] = part->bounds[ALWAYS].low > 0 ? "" : limit_text(solver, part);
        if (!parts[i])
            return NULL;
    }
    return arena_format(solver->arena, "%s%s%s", parts[0], parts[0][0] && parts[1][0] ? ", or " : "",
                        parts[1]);
}

static const char *broadcast_text(Solver *solver, const Constraint *constraint)
{
    const Dim *a = constraint->a, *b = constraint->b;

    if (constraint->kind == REQUIRE_BROADCAST)
        return arena_format(solver->arena, "%s equals %s, unless one of them is 1",
                            spelled(solver, a->id > b->id ? a : b), spelled(solver, a->id > b->id ? b : a));
    return arena_format(solver->arena, dim_is_constant(b) ? "%s is 1 or %s" : "%s is 1 or equals %s",
                        spelled(solver, a), spelled(solver, b));
}

void solver_state_constraint(Solver *solver, const Constraint *constraint)
{
    ConditionKind kind = CONDITION_CHOICE;
    const char *text = NULL;

    if (!constraint_is_readable(constraint))
        return;
    if (constraint->kind == REQUIRE_EQUAL || constraint->kind == REQUIRE_AT_MOST) {
        kind = constraint->kind == REQUIRE_EQUAL ? CONDITION_OTHER : CONDITION_RANGE;
        text = constraint->kind == REQUIRE_EQUAL
                   ? comparison_text(solver, REQUIRE_EQUAL, constraint->difference)
                   : limit_text(solver, constraint->difference);
    } else if (constraint->kind == REQUIRE_MULTIPLE) {
        kind = CONDITION_MULTIPLE;
        text = arena_format(solver->arena, "%s is a multiple of %s", spelled(solver, constraint->a),
                            spelled(solver, constraint->b));
    } else {
        text = broadcast_text(solver, constraint);
    }
    if (text)
        solver_state(solver, constraint->variables, kind, text, constraint->requirement->node);
}

static void describe_unknown(Solver *solver, int index)
{
    Unknown *unknown = &solver->unknowns.items[index];
    const Unknown *root = solver_root(solver, index);

    if (root->fixed) {
        const char *text = arena_format(solver->arena, "%s is %" PRId64, unknown->name, root->value);
        attach(solver, unknown, solver_add_condition(solver, CONDITION_VALUE, text, root->node));
    } else if (root != unknown) {
        const char *text = arena_format(solver->arena, "%s equals %s", unknown->name, root->name);
        attach(solver, unknown, solver_add_condition(solver, CONDITION_EQUAL, text, unknown->node));
    }
}

static void describe_variable(Solver *solver, int index)
{
    System *system = solver->system;
    const Dim *symbol = system->variables.items[index].symbol, *value = system_resolve(system, symbol);

    if (!symbol->name || system_root(system, index) != index || dim_is_constant(value))
        return;
    if (value == symbol) {
        solver_describe_values(solver, index);
    } else if (is_readable(value)) {
        const char *text = arena_format(solver->arena, "%s equals %s", symbol->name, spelled(solver, value));
        NodeId node = system->variables.items[index].bound_by->node;
        attach(solver, unknown_of(solver, index), solver_add_condition(solver, CONDITION_EQUAL, text, node));
    }
}

void solver_describe(Solver *solver)
{
    System *system = solver->system;
    Indices informative = informative_constraints(system);

    for (int i = 0; i < solver->unknowns.count; i++)
        describe_unknown(solver, i);
    for (int i = 0; i < system->input_variable_count; i++)
        describe_variable(solver, i);
    for (int i = 0; i < informative.count; i++)
        solver_state_constraint(solver, &system->constraints.items[informative.items[i]]);
}
