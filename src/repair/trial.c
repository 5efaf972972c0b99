#include "repair/trial.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "repair/batch_independence.h"
#include "repair/pinned_sizes.h"
#include "repair/propagate.h"
#include "repair/question.h"

/* The candidates that have been tried so far. */
typedef struct {
    const Visit *visit;
    Candidates candidates;
    bool with_trials;
    Notes texts;
    Survivors survivors;
    Score best;
    bool has_variant;              /* Among the survivors. */
    bool has_tied, has_weightless; /* Some candidate has failed on a tie; on anything but a weight. */
} Contest;

void infer_candidate(Visit *visit, const Candidate *candidate)
{
    infer_node(visit);
    Shape result = result_shape(&visit->site, 0);
    if (!candidate->factors || !has_rank(result))
        return;
    Size *labels = NEW_ARRAY(visit->search->scratch, Size, result.rank);
    bool any = false;
    for (int i = 0; i < result.rank; i++) {
        Size size = result.sizes[i];
        /* Only what this very inference computed: a label may be older than the checkpoint, and has no
         * parents. */
        bool is_own = size.origin && size.origin->node == visit->site.id && size.origin->parents[0];
        if (!dim_varies(visit->search->changes, size.dim))
            continue;
        if (is_own)
            note_factors(visit->search, size, candidate->factors[i]);
        else
            labels[i] = size_of_factors(visit, size.dim, candidate->factors[i]);
        any |= !is_own;
    }
    if (any)
        label_sizes(visit->search, site_result(&visit->site, 0), (Shape){result.rank, labels});
}

/* The node has been patched. Faults are counted only until there are more than `most_faults`. */
static Score run_trial(Visit *visit, const Candidate *candidate, bool is_variant, int most_faults)
{
    Search *search = visit->search;
    Score outer = search->score;
    search->score = (Score){.tried = visit->site.id, .any_length = is_variant};
    search->trials++;
    infer_candidate(visit, candidate);
    search->score.faults += fails_at_new_sizes(visit);
    check_outputs(visit);
    look_ahead(search, visit->site.id, most_faults);
    search->trials--;
    Score score = search->score;
    /* Slices that have to fit each other are told apart by just those faults. */
    if (score.guessed && !node_is(visit->site.node, "Slice"))
        score.faults = score.sure_faults;
    search->score = outer;
    return score;
}

static int compare_scores(Score a, Score b)
{
    return a.faults != b.faults ? (a.faults > b.faults) - (a.faults < b.faults)
                                : (a.penalty > b.penalty) - (a.penalty < b.penalty);
}

static bool has_text(Notes texts, const char *text)
{
    for (int i = 0; i < texts.count; i++)
        if (strcmp(texts.items[i], text) == 0)
            return true;
    return false;
}

/* What candidates of different nodes have in common; or NULL. */
static const char *kind_of(const Candidate *candidate)
{
    return candidate->words ? candidate->words : strcmp(candidate->text, AS_IT_IS) == 0 ? AS_IT_IS : NULL;
}

/* Applies and scores a candidate, and takes it back. False if it cannot be written, or repeats another. */
static bool score_candidate(const Contest *contest, Survivor *entrant, bool follows)
{
    Search *search = contest->visit->search;
    Checkpoint checkpoint = search_checkpoint(search);
    Visit attempt = visit_of(search, contest->visit->site.id);
    bool is_variant = entrant->index >= contest->candidates.count;
    bool is_new = contest->candidates.apply(&attempt, contest->candidates.context, entrant->index,
                                            &entrant->candidate) &&
                  !has_text(contest->texts, entrant->candidate.text);
    if (is_new && contest->with_trials) {
        if (!search->trials)
            search->joint =
                (JointTrial){attempt.site.node->op_type, kind_of(&entrant->candidate), .follows = follows};
        entrant->score =
            run_trial(&attempt, &entrant->candidate, is_variant, is_variant ? 0 : contest->best.faults);
        entrant->result = result_dims(&attempt);
    }
    search_rollback(search, checkpoint);
    return is_new;
}

/* Whether it leaves the node as it is, or makes only the batch follow. */
static bool keeps_old_lengths(Search *search, const Survivor *entrant)
{
    bool keeps = entrant->result.count > 0;
    for (int i = 0; i < entrant->result.count; i++) {
        const Dim *size = entrant->result.items[i];
        const Change *change = change_in(search->changes, size);
        const Dim *rest =
            change && change->batch ? dim_exact_quotient(search->pool, size, change->symbol) : size;
        keeps &= rest && !dim_varies(search->changes, rest);
    }
    return keeps || strcmp(entrant->candidate.text, AS_IT_IS) == 0;
}

static void try_candidate(Contest *contest, int index)
{
    Search *search = contest->visit->search;
    Survivor entrant = {index}, together = {index};
    bool is_variant = index >= contest->candidates.count;
    if (!score_candidate(contest, &entrant, false))
        return;
    if (entrant.score.faults && !search->trials && search->joint.guessed &&
        score_candidate(contest, &together, true) && together.score.faults < entrant.score.faults)
        entrant = together;
    if (!search->trials)
        search->joint = (JointTrial){0};
    if (is_variant && entrant.score.faults)
        return;
    /* A node that stays as it is has only its own old size to blame. */
    if (entrant.score.faults && !keeps_old_lengths(search, &entrant)) {
        contest->has_tied |= entrant.score.first_fault == HINDRANCE_TIE;
        contest->has_weightless |= entrant.score.first_fault != HINDRANCE_WEIGHT;
    }
    PUSH(search->scratch, contest->texts, entrant.candidate.text);
    int order = compare_scores(entrant.score, contest->best);
    if (order > 0)
        return;
    Survivors *survivors = &contest->survivors;
    /* Both give the same wherever both run, so the one that runs at more sizes is as right. */
    if (!order && entrant.candidate.sure && survivors->items[0].candidate.sure &&
        entrant.score.conditions < survivors->items[0].score.conditions)
        order = -1;
    survivors->count = order < 0 ? 0 : survivors->count;
    contest->has_variant = is_variant || (contest->has_variant && !order);
    contest->best = entrant.score;
    PUSH(search->scratch, *survivors, entrant);
}

/* Whether the node is another of those that the outermost trial may have to change together. */
static bool is_joint(const Visit *visit)
{
    const JointTrial *joint = &visit->search->joint;
    return visit->search->trials && joint->kind && node_is(visit->site.node, joint->op_type);
}

/* The one candidate of the same kind as the outermost trial's; or none. */
static Survivors find_follower(const Visit *visit, Candidates candidates)
{
    Contest contest = {visit, candidates};
    for (int i = 0; i < candidates.count && !contest.survivors.count; i++) {
        Survivor entrant = {i};
        const char *kind = score_candidate(&contest, &entrant, false) ? kind_of(&entrant.candidate) : NULL;
        if (kind && strcmp(kind, visit->search->joint.kind) == 0)
            PUSH(visit->search->scratch, contest.survivors, entrant);
    }
    return contest.survivors;
}

/* With `at_multiples`, it is enough that they agree at multiples of the old sizes. */
static bool have_same_result(Changes *changes, const Survivor *a, const Survivor *b, bool at_multiples)
{
    for (int i = 0; a->result.count == b->result.count && i < a->result.count; i++)
        if (dim_new(changes, a->result.items[i]) != dim_new(changes, b->result.items[i]) &&
            !(at_multiples && agree_at_multiples(changes, a->result.items[i], b->result.items[i])))
            return false;
    return a->result.count == b->result.count;
}

/*
 * A candidate that the later nodes turn into another one is no reading of its own. Nor is one that gives only
 * at some sizes what they make of another at all sizes.
 */
static bool is_covered_by(Changes *changes, const Survivor *own, const Survivor *other)
{
    if (other->score.overruled && other->score.conditions < own->score.conditions)
        return have_same_result(changes, own, other, true);
    return own->score.overruled && other->score.conditions <= own->score.conditions &&
           (other->index < own->index || !other->score.overruled) &&
           have_same_result(changes, own, other, false);
}

static Survivors without_covered(Search *search, Survivors all)
{
    Survivors kept = {0};
    for (int i = 0; i < all.count; i++) {
        bool covered = false;
        for (int k = 0; k < all.count; k++)
            covered |= is_covered_by(search->changes, &all.items[i], &all.items[k]);
        if (!covered)
            PUSH(search->scratch, kept, all.items[i]);
    }
    return kept;
}

static int compare_indices(const void *a, const void *b)
{
    const Survivor *first = a, *second = b;
    return first->index - second->index;
}

Verdict judge_candidates(const Visit *visit, Candidates candidates, bool with_trials)
{
    Search *search = visit->search;
    Contest contest = {visit, candidates, with_trials, .best = {INT_MAX, INT_MAX}};
    Survivors follower =
        is_joint(visit) && search->joint.follows ? find_follower(visit, candidates) : (Survivors){0};
    if (follower.count)
        return (Verdict){follower};
    for (int i = 0; i < candidates.count; i++) {
        int variants = with_trials && !contest.has_variant ? candidates.variants : 0;
        for (int form = 0; form <= variants; form++)
            try_candidate(&contest, form * candidates.count + i);
        /* Nobody is asked during a trial, so there the first will do. */
        if (!contest.best.faults && !contest.best.penalty &&
            (search->trials ||
             (contest.survivors.items[0].candidate.sure && !contest.survivors.items[0].score.conditions)))
            break;
    }
    search->joint.guessed |=
        is_joint(visit) && contest.survivors.count && !contest.survivors.items[0].candidate.sure;
    if (contest.survivors.count > 1)
        qsort(contest.survivors.items, contest.survivors.count, sizeof(Survivor), compare_indices);
    Survivors survivors = without_covered(search, contest.survivors);
    bool stays = survivors.count && keeps_old_lengths(search, &survivors.items[0]);
    return (Verdict){survivors, contest.best,
                     !contest.best.faults && (stays ? contest.has_weightless : contest.has_tied)};
}
