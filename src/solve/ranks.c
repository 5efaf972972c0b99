/*
 * The ranks of undeclared inputs, by elimination: a rank is ruled out if declaring it leads to a conflict.
 * Inputs are tried one at a time, again whenever another's rank is found, and in the end the last few
 * together.
 */
#include <inttypes.h>

#include "base/limits.h"
#include "solve/solver.h"

/* If a graph accepts this rank, it is assumed to accept all higher ones. */
enum { HIGHEST_RANK = 8, ALL_RANKS = (2 << HIGHEST_RANK) - 1, MOST_TOGETHER = 4 };

typedef struct {
    Input *input;
    unsigned ranks; /* A bit for each that is not ruled out. */
    NodeId failing_nodes[HIGHEST_RANK + 1];
    /* By rank: the only size that the last axis can have, or NO_SIZE; and the node that requires it. */
    int64_t last_sizes[HIGHEST_RANK + 1];
    NodeId last_size_node;
    unsigned supported; /* In try_together: its ranks that worked with some ranks of the other inputs. */
    int trying;
} Candidate;

typedef struct {
    Solver *solver;
    Arena *scratch;
    const Analysis *baseline;
    bool contradictory; /* The baseline already has a contradiction, so one rules out no rank. */
    int64_t inferences_left;
    VECTOR(Candidate) candidates;
} RankSearch;

static bool is_single(unsigned ranks)
{
    return __builtin_popcount(ranks) == 1 && !(ranks >> HIGHEST_RANK);
}

static bool is_open(const Candidate *candidate)
{
    return candidate->ranks && !is_single(candidate->ranks);
}

static Analysis *infer_as_declared(RankSearch *search, Arena *arena)
{
    InferOptions options = {.progress = search->solver->progress};

    search->inferences_left--;
    return infer(arena, search->solver->view, &options);
}

/* Whether the view works as it is declared now. If not, `failing_node` is the node with the conflict. */
static bool works(RankSearch *search, Pins *pins, NodeId *failing_node)
{
    arena_reset(search->scratch);
    const Analysis *analysis = infer_as_declared(search, search->scratch);
    const Finding *conflict = new_conflict(analysis, search->baseline);

    if (conflict) {
        *failing_node = conflict->node;
        return false;
    }
    *pins = solve_pins(search->scratch, analysis);
    if (!pins->contradiction || search->contradictory)
        return true;
    *failing_node = pins->contradiction->node;
    return false;
}

static void try_rank(RankSearch *search, Candidate *candidate, int rank)
{
    Pins pins = {0};

    solver_declare_rank(search->solver, candidate->input->tensor, rank);
    if (!works(search, &pins, &candidate->failing_nodes[rank])) {
        candidate->ranks &= ~(1U << rank);
        return;
    }
    for (int i = 0; i < pins.count; i++)
        if (pins.items[i].input == candidate->input->tensor && pins.items[i].axis == rank - 1) {
            candidate->last_sizes[rank] = pins.items[i].value;
            candidate->last_size_node = pins.items[i].requirement->node;
        }
}

/* Leaves the input declared if one rank is left. */
static void settle(RankSearch *search, const Candidate *candidate)
{
    int rank = is_single(candidate->ranks) ? __builtin_ctz(candidate->ranks) : UNKNOWN_RANK;

    solver_declare_rank(search->solver, candidate->input->tensor, rank);
}

/* Returns whether a rank was found. */
static bool try_one_by_one(RankSearch *search)
{
    bool found = false;

    for (int i = 0; i < search->candidates.count; i++) {
        Candidate *candidate = &search->candidates.items[i];
        if (!is_open(candidate))
            continue;
        if (search->inferences_left <= 0) {
            search->solver->solution->cut_short = true;
            return false;
        }
        for (int rank = 0; rank <= HIGHEST_RANK; rank++)
            if (candidate->ranks >> rank & 1)
                try_rank(search, candidate, rank);
        settle(search, candidate);
        found |= is_single(candidate->ranks);
    }
    return found;
}

static void try_combinations(RankSearch *search, Candidate *const *group, int count, int position)
{
    if (position < count) {
        Candidate *candidate = group[position];
        for (int rank = 0; rank <= HIGHEST_RANK; rank++)
            if (candidate->ranks >> rank & 1) {
                candidate->trying = rank;
                solver_declare_rank(search->solver, candidate->input->tensor, rank);
                try_combinations(search, group, count, position + 1);
            }
        return;
    }
    Pins pins = {0};
    NodeId failing_node = NO_ID;
    bool worked = works(search, &pins, &failing_node);
    for (int i = 0; i < count; i++)
        if (worked)
            group[i]->supported |= 1U << group[i]->trying;
        else
            group[i]->failing_nodes[group[i]->trying] = failing_node;
}

/* Operands that broadcast say nothing of each other's rank until both have one. */
static void try_together(RankSearch *search)
{
    Candidate *group[MOST_TOGETHER];
    int count = 0;
    int64_t combinations = 1;

    for (int i = 0; i < search->candidates.count; i++) {
        if (!is_open(&search->candidates.items[i]))
            continue;
        if (count == MOST_TOGETHER)
            return;
        group[count++] = &search->candidates.items[i];
        combinations *= __builtin_popcount(search->candidates.items[i].ranks);
    }
    if (count < 2 || combinations > search->inferences_left / 8)
        return;
    try_combinations(search, group, count, 0);
    for (int i = 0; i < count; i++) {
        if (group[i]->supported)
            group[i]->ranks = group[i]->supported;
        settle(search, group[i]);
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
              candidate->last_size_node);
}

static void state_ranks(Solver *solver, const Candidate *candidate)
{
    if (!candidate->ranks) {
        solver->solution->contradiction =
            arena_format(solver->arena, "no rank up to %d suits %s", HIGHEST_RANK,
                         view_tensor(solver->view, candidate->input->tensor)->name);
        solver->solution->contradicting_node = candidate->failing_nodes[HIGHEST_RANK];
        return;
    }
    int least = __builtin_ctz(candidate->ranks), most = 31 - __builtin_clz(candidate->ranks);
    if (is_single(candidate->ranks)) {
        candidate->input->rank_deduced = true;
        state(solver, candidate, arena_format(solver->arena, "the rank is %d", most),
              candidate->failing_nodes[most + 1]);
        return;
    }
    if (least > 0)
        state(solver, candidate, arena_format(solver->arena, "the rank is at least %d", least),
              candidate->failing_nodes[least - 1]);
    if (most < HIGHEST_RANK)
        state(solver, candidate, arena_format(solver->arena, "the rank is at most %d", most),
              candidate->failing_nodes[most + 1]);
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
    RankSearch search = {solver, arena_child(arena)};

    for (int i = 0; i < solver->input_count; i++) {
        Candidate candidate = {&solver->inputs[i], ALL_RANKS};
        for (int rank = 0; rank <= HIGHEST_RANK; rank++)
            candidate.last_sizes[rank] = NO_SIZE;
        if (is_undeclared(view_tensor(solver->view, candidate.input->tensor)))
            PUSH(arena, search.candidates, candidate);
    }
    if (search.candidates.count) {
        search.inferences_left =
            LIMIT_SOLVE_TRIAL_WORK / (solver->view->nodes.count + solver->view->tensors.count + 100) + 2;
        search.baseline = infer_as_declared(&search, arena);
        search.contradictory = solve_pins(arena, search.baseline).contradiction;
        while (try_one_by_one(&search))
            continue;
        try_together(&search);
    }
    for (int i = 0; i < search.candidates.count; i++)
        state_ranks(solver, &search.candidates.items[i]);
    arena_destroy(arena);
}
