/* Sizes that work: the nearest to one that the user typed, and an example for all inputs. */
#include <string.h>

#include "base/limits.h"
#include "solve/solver.h"

enum {
    FARTHEST = 1 << 24,     /* No size beyond it is proposed. */
    MOST_TRIED = 4096,      /* Values that pass interval arithmetic and fail a closer look, for one size. */
    MOST_BACKTRACKS = 2000, /* Choices that the search for an example takes back. */
    CHOICES_PER_DIM = 12,
};

/* The search for values of one variable, among those that its constraints allow. */
typedef struct {
    System *system;
    int variable;
    int64_t most_work; /* No value is found once the system's work has reached it. */
    VECTOR(const Constraint *) constraints;
} Choice;

static Choice choice_for(Arena *arena, System *system, int variable, int64_t most_work)
{
    Choice choice = {system, variable, most_work};
    Indices mentions = system->variables.items[variable].constraints;

    for (int i = 0; i < mentions.count; i++)
        PUSH(arena, choice.constraints, &system->constraints.items[mentions.items[i]]);
    return choice;
}

/* With one variable left open it looks for a value; with more, interval arithmetic has to do. */
static bool can_be_met(System *system, const Constraint *constraint)
{
    int open = 0, last = 0;

    for (int i = 0; i < constraint->variables.count; i++)
        if (!bounds_single(system->variables.items[constraint->variables.items[i]].bounds)) {
            last = constraint->variables.items[i];
            open++;
        }
    if (open != 1)
        return constraint_possible(system, constraint);
    Bounds left = constraint_narrow(system, constraint, last);
    return left.low <= left.high;
}

static bool leaves_room(const Choice *choice, int64_t value)
{
    Variable *variable = &choice->system->variables.items[choice->variable];
    Bounds old = variable->bounds;
    bool room = true;

    variable->bounds = (Bounds){value, value};
    for (int i = 0; room && i < choice->constraints.count; i++)
        room = can_be_met(choice->system, choice->constraints.items[i]);
    variable->bounds = old;
    return room;
}

/* The first value in the range that works, from its low or its high end; or NO_SIZE. */
static int64_t first_value(const Choice *choice, Bounds range, bool rising)
{
    Bounds bounds = choice->system->variables.items[choice->variable].bounds;

    range.low = range.low > bounds.low ? range.low : bounds.low;
    range.high = range.high < bounds.high ? range.high : bounds.high;
    int64_t value = rising ? range.low : range.high;
    for (int tried = 0; tried < MOST_TRIED && bounds_hold(range, value); tried++) {
        if (choice->system->work >= choice->most_work ||
            !constraints_skip(choice->system, choice->constraints.items, choice->constraints.count,
                              choice->variable, &value, rising ? range.high : range.low))
            break;
        if (leaves_room(choice, value))
            return value;
        if (value == INT64_MAX)
            break;
        value += rising ? 1 : -1;
    }
    return NO_SIZE;
}

/* ---- The nearest sizes ---- */

/* For a dim that rises with its one variable: its first value on that side of `size`, or at it. */
static int64_t nearest_value(const Choice *free_choice, const Dim *dim, int64_t size, bool rising)
{
    System *system = free_choice->system;
    const Dim *limit = dim_constant(system->pool, size);
    Constraint side = system_constraint(system, REQUIRE_AT_MOST, rising ? limit : dim, rising ? dim : limit);
    Choice choice = {system, free_choice->variable, free_choice->most_work};

    PUSH(system->arena, choice.constraints, &side);
    for (int i = 0; i < free_choice->constraints.count; i++)
        PUSH(system->arena, choice.constraints, free_choice->constraints.items[i]);
    int64_t value = first_value(&choice, (Bounds){1, size > FARTHEST ? size : FARTHEST}, rising);
    if (value == NO_SIZE)
        return NO_SIZE;
    Variable *variable = &system->variables.items[choice.variable];
    Bounds old = variable->bounds;
    variable->bounds = (Bounds){value, value};
    value = system_bounds(system, dim).low;
    variable->bounds = old;
    return value;
}

static bool rises_with_one_symbol(const Dim *dim)
{
    return dim->kind == DIM_SYMBOL ||
           (dim->kind == DIM_SUM && dim->count == 1 && dim->terms[0].dim->kind == DIM_SYMBOL &&
            dim->terms[0].coefficient > 0);
}

Nearest solution_nearest(const Solution *solution, TensorId input, int axis, int64_t size)
{
    System *system = solution->solver->system;
    const Dim *dim = solution_input(solution, input) ? system_axis(system, input, axis) : NULL;
    Nearest valid = {true, NO_SIZE, NO_SIZE};

    if (!dim)
        return valid;
    Bounds bounds = system_bounds(system, dim);
    if (size == 0 && bounds.low <= 1 && !dim_is_constant(dim))
        return valid;
    if (size > FARTHEST || !rises_with_one_symbol(dim)) {
        if (bounds_hold(bounds, size))
            return valid;
        return size < bounds.low ? (Nearest){false, NO_SIZE, bounds.low}
                                 : (Nearest){false, bounds.high, NO_SIZE};
    }
    Choice choice = choice_for(system->arena, system, system_variables_of(system, dim).items[0], INT64_MAX);
    int64_t above = nearest_value(&choice, dim, size, true);
    return above == size ? valid : (Nearest){false, nearest_value(&choice, dim, size, false), above};
}

int64_t solution_step(const Solution *solution, TensorId input, int axis, int64_t size, int step)
{
    if (step < 0 ? size <= 1 : size == INT64_MAX)
        return NO_SIZE;
    Nearest next = solution_nearest(solution, input, axis, size + step);
    return next.valid ? size + step : step < 0 ? next.below : next.above;
}

/* ---- An example ---- */

typedef struct {
    Choice choice;
    Bounds bounds; /* Before a value was chosen. */
    int64_t wanted, value;
    int tried;
} SizePick;

typedef enum { AXIS_BATCH, AXIS_LENGTH, AXIS_SPATIAL, AXIS_ROLES } AxisRole;

static bool says_cache(const char *name)
{
    return strcasestr(name, "past") || strcasestr(name, "cache");
}

bool is_cache_length(const Analysis *analysis, TensorId input, int axis)
{
    int rank = analysis_fact(analysis, NULL, input)->shape.rank;

    return rank > 2 && axis == rank - 2 && says_cache(view_tensor(analysis->view, input)->name);
}

static AxisRole role_of(const Analysis *analysis, const Variable *variable)
{
    int rank = analysis_fact(analysis, NULL, variable->input)->shape.rank;
    const char *name = variable->named ? variable->symbol->name : "";

    if (strcasestr(name, "seq") || strcasestr(name, "time") || strcmp(name, "T") == 0)
        return AXIS_LENGTH;
    if (!variable->axis || strcasestr(name, "batch") || strcmp(name, "N") == 0)
        return AXIS_BATCH;
    if (says_cache(name) || is_cache_length(analysis, variable->input, variable->axis))
        return AXIS_LENGTH;
    return rank > 3 || (rank == 3 && variable->axis == 2) ? AXIS_SPATIAL : AXIS_LENGTH;
}

/* `turns` counts the dims of each role so far. */
static int64_t wanted_size(const Analysis *analysis, const Variable *variable, ExampleKind kind, int *turns)
{
    static const int DISTINCT[AXIS_ROLES][4] = {{3, 2, 4, 5}, {7, 5, 11, 13}, {37, 43, 41, 47}};
    static const int USUAL[][AXIS_ROLES] = {
        [EXAMPLE_LEAST] = {1, 1, 1}, [EXAMPLE_TYPICAL] = {1, 128, 224}, [EXAMPLE_LARGE] = {8, 512, 1024}};
    AxisRole role = role_of(analysis, variable);
    int64_t least = variable->bounds.low;

    if (kind != EXAMPLE_DISTINCT)
        return USUAL[kind][role];
    return DISTINCT[role][turns[role]++ % COUNT_OF(DISTINCT[role])] +
           (least > 1 && least < FARTHEST ? least : 0);
}

/* A few from the wanted size upwards, then from it downwards, so that a 1 that broadcasts comes last. */
static bool choose_next(SizePick *pick)
{
    Variable *variable = &pick->choice.system->variables.items[pick->choice.variable];
    int64_t value = NO_SIZE;

    variable->bounds = pick->bounds;
    if (pick->tried == CHOICES_PER_DIM)
        return false;
    bool rising = !pick->tried || pick->value >= pick->wanted;
    if (rising && pick->tried < CHOICES_PER_DIM / 2)
        value = first_value(&pick->choice, (Bounds){pick->tried ? pick->value + 1 : pick->wanted, FARTHEST},
                            true);
    if (value == NO_SIZE)
        value = first_value(&pick->choice, (Bounds){0, (rising ? pick->wanted : pick->value) - 1}, false);
    if (value == NO_SIZE)
        return false;
    pick->value = value;
    pick->tried++;
    variable->bounds = (Bounds){value, value};
    return true;
}

/* Leaves each variable's bounds at its value. */
static bool choose_all(SizePick *picks, int count)
{
    int position = 0, backtracks = 0;

    while (position >= 0 && position < count && backtracks < MOST_BACKTRACKS) {
        if (choose_next(&picks[position])) {
            position++;
        } else {
            picks[position--].tried = 0;
            backtracks++;
        }
    }
    return position == count;
}

static const int64_t *const *chosen_sizes(Arena *arena, const Solution *solution, System *system)
{
    const int64_t **sizes = NEW_ARRAY(arena, const int64_t *, solution->input_count);

    for (int i = 0; i < solution->input_count; i++) {
        const SolvedInput *input = &solution->inputs[i];
        int64_t *own = input->rank == UNKNOWN_RANK ? NULL : NEW_ARRAY(arena, int64_t, input->rank);
        for (int axis = 0; axis < input->rank; axis++) {
            const Dim *dim = system_axis(system, input->tensor, axis);
            Bounds size = dim ? system_bounds(system, dim) : BOUNDS_ANY;
            if (!bounds_single(size) || size.low < 0)
                return NULL;
            own[axis] = size.low;
        }
        sizes[i] = own;
    }
    return sizes;
}

/* It overwrites the variables' bounds, so the system cannot be used again. */
static const int64_t *const *example_of(Arena *arena, const Solution *solution, System *system,
                                        ExampleKind kind, int64_t *budget)
{
    SizePick *picks = NEW_ARRAY(system->arena, SizePick, system->input_variable_count);
    int count = 0, turns[AXIS_ROLES] = {0};

    if (system->contradiction)
        return NULL;
    system->work = 0;
    for (int i = 0; i < system->input_variable_count; i++) {
        const Variable *variable = &system->variables.items[i];
        if (variable->parent == i && !variable->binding)
            picks[count++] = (SizePick){choice_for(system->arena, system, i, *budget), variable->bounds,
                                        wanted_size(system->analysis, variable, kind, turns)};
    }
    bool found = choose_all(picks, count);
    *budget -= system->work;
    return found ? chosen_sizes(arena, solution, system) : NULL;
}

const int64_t *const *solver_example(Arena *arena, const Solution *solution, ExampleKind kind,
                                     int64_t *budget)
{
    const Analysis *analysis = solution->solver->analysis;
    Arena *scratch = arena_child(arena);
    const int64_t *const *sizes =
        example_of(arena, solution, system_solve_without_empties(scratch, analysis), kind, budget);

    if (!sizes)
        sizes = example_of(arena, solution, system_solve(scratch, analysis), kind, budget);
    arena_destroy(scratch);
    return sizes;
}

const int64_t *const *solution_example(Arena *arena, const Solution *solution, ExampleKind kind)
{
    return solver_example(arena, solution, kind, &(int64_t){LIMIT_EXAMPLE_WORK});
}
