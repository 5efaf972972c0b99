#include "repair/choose.h"

#include <limits.h>
#include <string.h>

#include "repair/batch_independence.h"
#include "repair/choice_cache.h"
#include "repair/earlier_sizes.h"
#include "repair/pinned_sizes.h"
#include "repair/propagate.h"
#include "repair/repair.h"

typedef struct {
    int index;
    Candidate candidate;
} Survivor;

typedef VECTOR(Survivor) Survivors;

static void infer_candidate(Visit *visit, const Candidate *candidate)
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
static Score run_trial(Visit *visit, const Candidate *candidate, int most_faults)
{
    Search *search = visit->search;
    Score outer = search->score;
    search->score = (Score){0};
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

/* Those with the best score, which is put in *best. A sure one with a perfect score ends the search. */
static Survivors find_survivors(const Visit *visit, Candidates candidates, bool with_trials, Score *best)
{
    Search *search = visit->search;
    Survivors survivors = {0};
    Notes texts = {0};
    *best = (Score){INT_MAX, INT_MAX};
    for (int i = 0; i < candidates.count; i++) {
        Checkpoint checkpoint = search_checkpoint(search);
        Visit attempt = visit_of(search, visit->site.id);
        Candidate candidate = {0};
        bool is_new =
            candidates.apply(&attempt, candidates.context, i, &candidate) && !has_text(texts, candidate.text);
        Score score = is_new && with_trials ? run_trial(&attempt, &candidate, best->faults) : (Score){0};
        search_rollback(search, checkpoint);
        if (!is_new)
            continue;
        PUSH(search->scratch, texts, candidate.text);
        int order = compare_scores(score, *best);
        if (order > 0)
            continue;
        survivors.count = order < 0 ? 0 : survivors.count;
        *best = score;
        PUSH(search->scratch, survivors, (Survivor){i, candidate});
        /* Nobody is asked during a trial, so there the first will do. */
        if (!best->faults && !best->penalty && (survivors.items[0].candidate.sure || search->trials))
            break;
    }
    return survivors;
}

/* With `text`, only if the candidate has that text. */
static bool take(Visit *visit, Fix fix, Candidates candidates, int index, const char *text)
{
    Checkpoint checkpoint = search_checkpoint(visit->search);
    Visit attempt = *visit;
    Candidate candidate = {0};
    attempt.rewritten = false;
    if (!candidates.apply(&attempt, candidates.context, index, &candidate) ||
        (text && strcmp(text, candidate.text) != 0)) {
        search_rollback(visit->search, checkpoint);
        return false;
    }
    search_commit(visit->search);
    *visit = attempt;
    infer_candidate(visit, &candidate);
    fix.after = candidate.text;
    fix.rewritten = visit->rewritten;
    visit->rewritten = false;
    report_fix(visit->search, fix);
    return true;
}

/* "axis 1 grows, [1, 6, 4]: the result is [1, 6, 4]" */
static const char *describe_reading(const Visit *visit, Candidates candidates, int index)
{
    Search *search = visit->search;
    Checkpoint checkpoint = search_checkpoint(search);
    Visit attempt = visit_of(search, visit->site.id);
    Candidate candidate = {0};
    candidates.apply(&attempt, candidates.context, index, &candidate);
    infer_node(&attempt);
    const char *result = candidates.same_shapes ? NULL : describe_result(&attempt);
    search_rollback(search, checkpoint);
    Text text = {.arena = search->scratch};
    text_append(&text, candidate.text);
    if (candidate.words)
        text_format(&text, ": %s", candidate.words);
    if (result)
        text_format(&text, "%s%s", candidate.words ? "; " : ": ", result);
    return text_string(&text);
}

/* Applies the reading that the user chose, or else the first. */
static bool ask_and_take(Visit *visit, Fix fix, Candidates candidates, Survivors survivors)
{
    Notes readings = {0};
    Text kind = {.arena = visit->search->scratch};
    for (int i = 0; i < survivors.count; i++) {
        Survivor survivor = survivors.items[i];
        text_format(&kind, "%d %s\n", survivor.index,
                    survivor.candidate.words && !candidates.same_shapes ? survivor.candidate.words
                                                                        : survivor.candidate.text);
        const char *reading = describe_reading(visit, candidates, survivor.index);
        PUSH(visit->search->scratch, readings, reading);
    }
    /* Which candidates fit depends on the operand's sizes. A plain choice between two keeps its numbers. */
    bool is_plain = candidates.same_shapes ||
                    (survivors.items[survivors.count - 1].index < 2 && !node_is(visit->site.node, "Reshape"));
    fix.waits = take_met_undecided(visit->search) ||
                (!is_plain && has_undecided_size(visit->search, operand_shape(&visit->site, 0)));
    int answer = ask(visit, &fix, readings, candidates.own_question ? NULL : text_string(&kind));
    if (answer == ANSWER_KEEP) {
        fix.after = AS_IT_IS;
        report_fix(visit->search, fix);
        return true;
    }
    bool taken = take(visit, fix, candidates, survivors.items[answer ? answer - 1 : 0].index, NULL);
    if (!answer && !candidates.same_shapes)
        mark_undecided(visit->search, result_shape(&visit->site, 0));
    return taken;
}

bool choose_repair(Visit *visit, Fix fix, Candidates candidates)
{
    Search *search = visit->search;
    candidates.unproven |= fix.doubt != NULL;
    if (candidates.count < 2 && !candidates.unproven)
        return candidates.count && take(visit, fix, candidates, 0, NULL);
    uint64_t key = choice_key(visit);
    const CachedChoice *cached = find_cached_choice(search, key);
    if (cached && cached->index < candidates.count &&
        take(visit, fix, candidates, cached->index, cached->text))
        return true;

    bool with_trials = visit->may_look_ahead && search->trials < TRIAL_DEPTH && !candidates.same_shapes;
    Score best;
    Survivors survivors = find_survivors(visit, candidates, with_trials, &best);
    if (!survivors.count)
        return false;
    Survivor first = survivors.items[0];
    if (search->trials)
        return take(visit, fix, candidates, first.index, NULL);
    if (candidates.unproven || first.candidate.restores || (survivors.count > 1 && !first.candidate.sure))
        return ask_and_take(visit, fix, candidates, survivors);
    if (with_trials && !best.faults && !best.penalty && search->trial_budget > 0)
        cache_choice(search, key, (CachedChoice){first.index, first.candidate.text});
    return take(visit, fix, candidates, first.index, NULL);
}

typedef struct {
    List list;
    const Dim *const *changed;
    const char *words;
} ListChange;

static bool change_or_keep(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const ListChange *change = context;
    candidate->text = index ? AS_IT_IS : write_list(visit, change->list, change->changed);
    candidate->words = index ? NULL : change->words;
    return candidate->text;
}

bool choose_list_or_keep(Visit *visit, Fix fix, List list, const Dim *const *changed, const char *words)
{
    return can_write_list(visit, list, changed) &&
           choose_repair(visit, fix, (Candidates){2, change_or_keep, &(ListChange){list, changed, words}});
}
