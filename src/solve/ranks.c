/*
 * The ranks of undeclared inputs, by trial: a rank is ruled out if declaring it leads to a conflict. Inputs
 * are tried one at a time, again whenever another's rank is found, and in the end the last few together.
 */
#include <inttypes.h>

#include "base/limits.h"
#include "solve/solver.h"

/* A graph that takes this rank is taken to take all higher ones. */
enum { HIGHEST_RANK = 8, ALL_RANKS = (2 << HIGHEST_RANK) - 1, MOST_TOGETHER = 4 };

typedef struct {
    Input *input;
    unsigned ranks; /* A bit for each that is not ruled out. */
    NodeId refusers[HIGHEST_RANK + 1];
    /* By rank: the only size that the last axis can have, or NO_SIZE; and who demands it. */
    int64_t last_sizes[HIGHEST_RANK + 1];
    NodeId last_demander;
    unsigned supported; /* In a joint trial: the ranks that worked with some of the others'. */
    int trying;
} Candidate;

typedef struct {
    Solver *solver;
    Arena *scratch;
    const Analysis *baseline;
    bool contradictory; /* The baseline is, so that no trial's contradiction counts. */
    int64_t trials_left;
    VECTOR(Candidate) candidates;
} Trials;

static bool is_single(unsigned ranks)
{
    return __builtin_popcount(ranks) == 1 && !(ranks >> HIGHEST_RANK);
}

static bool is_open(const Candidate *candidate)
{
    return candidate->ranks && !is_single(candidate->ranks);
}

static Analysis *infer_trial(Trials *trials, Arena *arena)
{
    InferOptions options = {.progress = trials->solver->progress};

    trials->trials_left--;
    return infer(arena, trials->solver->view, &options);
}

/* Whether the view works as it is declared now. If not, `refuser` is the node in the way. */
static bool works(Trials *trials, Pins *pins, NodeId *refuser)
{
    arena_reset(trials->scratch);
    const Analysis *analysis = infer_trial(trials, trials->scratch);
    const Finding *conflict = new_conflict(analysis, trials->baseline);

    if (conflict) {
        *refuser = conflict->node;
        return false;
    }
    *pins = solve_pins(trials->scratch, analysis);
    if (!pins->contradiction || trials->contradictory)
        return true;
    *refuser = pins->contradiction->node;
    return false;
}

static void try_rank(Trials *trials, Candidate *candidate, int rank)
{
    Pins pins = {0};

    solver_declare_rank(trials->solver, candidate->input->tensor, rank);
    if (!works(trials, &pins, &candidate->refusers[rank])) {
        candidate->ranks &= ~(1U << rank);
        return;
    }
    for (int i = 0; i < pins.count; i++)
        if (pins.items[i].input == candidate->input->tensor && pins.items[i].axis == rank - 1) {
            candidate->last_sizes[rank] = pins.items[i].value;
            candidate->last_demander = pins.items[i].requirement->node;
        }
}

/* Leaves the input declared if one rank is left. */
static void settle(Trials *trials, const Candidate *candidate)
{
    int rank = is_single(candidate->ranks) ? __builtin_ctz(candidate->ranks) : UNKNOWN_RANK;

    solver_declare_rank(trials->solver, candidate->input->tensor, rank);
}

/* Returns whether a rank was found. */
static bool try_one_by_one(Trials *trials)
{
    bool found = false;

    for (int i = 0; i < trials->candidates.count; i++) {
        Candidate *candidate = &trials->candidates.items[i];
        if (!is_open(candidate))
            continue;
        if (trials->trials_left <= 0) {
            trials->solver->solution->cut_short = true;
            return false;
        }
        for (int rank = 0; rank <= HIGHEST_RANK; rank++)
            if (candidate->ranks >> rank & 1)
                try_rank(trials, candidate, rank);
        settle(trials, candidate);
        found |= is_single(candidate->ranks);
    }
    return found;
}

static void try_combinations(Trials *trials, Candidate *const *group, int count, int position)
{
    if (position < count) {
        Candidate *candidate = group[position];
        for (int rank = 0; rank <= HIGHEST_RANK; rank++)
            if (candidate->ranks >> rank & 1) {
                candidate->trying = rank;
                solver_declare_rank(trials->solver, candidate->input->tensor, rank);
                try_combinations(trials, group, count, position + 1);
            }
        return;
    }
    Pins pins = {0};
    NodeId refuser = NO_ID;
    bool worked = works(trials, &pins, &refuser);
    for (int i = 0; i < count; i++)
        if (worked)
            group[i]->supported |= 1U << group[i]->trying;
        else
            group[i]->refusers[group[i]->trying] = refuser;
}

/* Operands that broadcast say nothing of each other's rank until both have one. */
static void try_together(Trials *trials)
{
    Candidate *group[MOST_TOGETHER];
    int count = 0;
    int64_t combinations = 1;

    for (int i = 0; i < trials->candidates.count; i++) {
        if (!is_open(&trials->candidates.items[i]))
            continue;
        if (count == MOST_TOGETHER)
            return;
        group[count++] = &trials->candidates.items[i];
        combinations *= __builtin_popcount(trials->candidates.items[i].ranks);
    }
    if (count < 2 || combinations > trials->trials_left / 8)
        return;
    try_combinations(trials, group, count, 0);
    for (int i = 0; i < count; i++) {
        if (group[i]->supported)
            group[i]->ranks = group[i]->supported;
        settle(trials, group[i]);
    }
}

static void state(Solver *solver, const Candidate *candidate, const char *text, NodeId node)
{
    int condition = solver_add_condition(solver, CONDITION_RANK, text, node);

    PUSH(solver->arena, candidate->input->rank_conditions, condition);
}

static void state_last_axis(Solver *solver, const Candidate *candidate)
{
    int64_t size = candidate->last_sizes[__builtin_ctz(candidate->ranks)];

    for (int rank = 0; rank <= HIGHEST_RANK; rank++)
        if (candidate->ranks >> rank & 1 && candidate->last_sizes[rank] != size)
            return;
    if (size != NO_SIZE)
        state(solver, candidate,
              arena_format(solver->arena, "the %s axis is %" PRId64,
                           analysis_shown_axis(solver->given, 2, 1) ? "last" : "first", size),
              candidate->last_demander);
}

static void state_ranks(Solver *solver, const Candidate *candidate)
{
    if (!candidate->ranks) {
        solver->solution->contradiction =
            arena_format(solver->arena, "no rank up to %d suits %s", HIGHEST_RANK,
                         view_tensor(solver->view, candidate->input->tensor)->name);
        solver->solution->contradicting_node = candidate->refusers[HIGHEST_RANK];
        return;
    }
    int least = __builtin_ctz(candidate->ranks), most = 31 - __builtin_clz(candidate->ranks);
    if (is_single(candidate->ranks)) {
        candidate->input->rank_deduced = true;
        state(solver, candidate, arena_format(solver->arena, "the rank is %d", most),
              candidate->refusers[most + 1]);
        return;
    }
    if (least > 0)
        state(solver, candidate, arena_format(solver->arena, "the rank is at least %d", least),
              candidate->refusers[least - 1]);
    if (most < HIGHEST_RANK)
        state(solver, candidate, arena_format(solver->arena, "the rank is at most %d", most),
              candidate->refusers[most + 1]);
    state_last_axis(solver, candidate);
}

static bool is_undeclared(const Tensor *tensor)
{
    const Type *type = tensor->declared;

    return !type || type->kind == TYPE_UNKNOWN || (type->kind == TYPE_TENSOR && type->rank == UNKNOWN_RANK);
}

void solver_find_ranks(Solver *solver)
{
    Arena *arena = arena_child(solver->arena);
    Trials trials = {solver, arena_child(arena)};

    for (int i = 0; i < solver->input_count; i++) {
        Candidate candidate = {&solver->inputs[i], ALL_RANKS};
        for (int rank = 0; rank <= HIGHEST_RANK; rank++)
            candidate.last_sizes[rank] = NO_SIZE;
        if (is_undeclared(view_tensor(solver->view, candidate.input->tensor)))
            PUSH(arena, trials.candidates, candidate);
    }
    if (trials.candidates.count) {
        trials.trials_left =
            LIMIT_SOLVE_TRIAL_WORK / (solver->view->nodes.count + solver->view->tensors.count + 100) + 2;
        trials.baseline = infer_trial(&trials, arena);
        trials.contradictory = solve_pins(arena, trials.baseline).contradiction;
        while (try_one_by_one(&trials))
            continue;
        try_together(&trials);
    }
    for (int i = 0; i < trials.candidates.count; i++)
        state_ranks(solver, &trials.candidates.items[i]);
    arena_destroy(arena);
}
