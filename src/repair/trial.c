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
    bool has_variant; /* Among the survivors. */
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

static void try_candidate(Contest *contest, int index)
{
    Search *search = contest->visit->search;
    Checkpoint checkpoint = search_checkpoint(search);
    Visit attempt = visit_of(search, contest->visit->site.id);
    Survivor entrant = {index};
    bool is_variant = index >= contest->candidates.count;
    bool is_new =
        contest->candidates.apply(&attempt, contest->candidates.context, index, &entrant.candidate) &&
        !has_text(contest->texts, entrant.candidate.text);
    Score score = {0};
    if (is_new && contest->with_trials) {
        score = run_trial(&attempt, &entrant.candidate, is_variant, is_variant ? 0 : contest->best.faults);
        entrant.overruled = score.overruled;
        entrant.result = result_dims(&attempt);
    }
    search_rollback(search, checkpoint);
    if (!is_new || (is_variant && score.faults))
        return;
    PUSH(search->scratch, contest->texts, entrant.candidate.text);
    int order = compare_scores(score, contest->best);
    if (order > 0)
        return;
    contest->survivors.count = order < 0 ? 0 : contest->survivors.count;
    contest->has_variant = is_variant || (contest->has_variant && !order);
    contest->best = score;
    PUSH(search->scratch, contest->survivors, entrant);
}

static bool have_same_result(Changes *changes, const Survivor *a, const Survivor *b)
{
    for (int i = 0; a->result.count == b->result.count && i < a->result.count; i++)
        if (dim_new(changes, a->result.items[i]) != dim_new(changes, b->result.items[i]))
            return false;
    return a->result.count == b->result.count;
}

/* A candidate that the later nodes turn into another one is no reading of its own. */
static Survivors without_overruled(Search *search, Survivors all)
{
    Survivors kept = {0};
    for (int i = 0; i < all.count; i++) {
        bool repeats = false;
        for (int k = 0; all.items[i].overruled && k < all.count; k++)
            repeats |= (k < i || !all.items[k].overruled) &&
                       have_same_result(search->changes, &all.items[i], &all.items[k]);
        if (!repeats)
            PUSH(search->scratch, kept, all.items[i]);
    }
    return kept;
}

static int compare_indices(const void *a, const void *b)
{
    const Survivor *first = a, *second = b;
    return first->index - second->index;
}

Survivors find_survivors(const Visit *visit, Candidates candidates, bool with_trials, Score *best)
{
    Search *search = visit->search;
    Contest contest = {visit, candidates, with_trials, .best = {INT_MAX, INT_MAX}};
    for (int i = 0; i < candidates.count; i++) {
        int variants = with_trials && !contest.has_variant ? candidates.variants : 0;
        for (int form = 0; form <= variants; form++)
            try_candidate(&contest, form * candidates.count + i);
        /* Nobody is asked during a trial, so there the first will do. */
        if (!contest.best.faults && !contest.best.penalty &&
            (contest.survivors.items[0].candidate.sure || search->trials))
            break;
    }
    if (contest.survivors.count > 1)
        qsort(contest.survivors.items, contest.survivors.count, sizeof(Survivor), compare_indices);
    *best = contest.best;
    return without_overruled(search, contest.survivors);
}
