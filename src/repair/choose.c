#include "repair/choose.h"

#include <string.h>

#include "repair/choice_cache.h"
#include "repair/earlier_sizes.h"
#include "repair/repair.h"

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
static const char *describe_reading(const Visit *visit, Candidates candidates, Survivor survivor, int surplus)
{
    Search *search = visit->search;
    if (survivor.score.overruled)
        return arena_format(search->scratch, "%s, except where a later node needs another size: %s",
                            survivor.candidate.text,
                            describe_result(visit, survivor.result, (ExampleSizes){surplus}));
    Checkpoint checkpoint = search_checkpoint(search);
    Visit attempt = visit_of(search, visit->site.id);
    Candidate candidate = {0};
    candidates.apply(&attempt, candidates.context, survivor.index, &candidate);
    infer_node(&attempt);
    const char *result = candidates.same_shapes || !has_rank(result_shape(&attempt.site, 0))
                             ? NULL
                             : describe_result(&attempt, result_dims(&attempt),
                                               (ExampleSizes){surplus, survivor.index >= candidates.count});
    search_rollback(search, checkpoint);
    /* A long formula would hide the words. */
    enum { LONGEST_LEAD = 32 };
    bool leads = !candidate.words || !result || strlen(candidate.text) <= LONGEST_LEAD;
    Text text = {.arena = search->scratch};
    text_format(&text, "%s%s%s", leads ? candidate.text : "", leads && candidate.words ? ": " : "",
                candidate.words ? candidate.words : "");
    if (result)
        text_format(&text, "%s%s", candidate.words ? "; " : ": ", result);
    if (!leads)
        text_format(&text, "; written as %s", candidate.text);
    return text_string(&text);
}

/* Of a few example lengths, the first at which the most readings give different shapes. */
static int telling_surplus(const Visit *visit, Survivors survivors)
{
    enum { LARGEST_SURPLUS = 5 };
    int best = 1, most = 0;
    for (int surplus = 1; surplus <= LARGEST_SURPLUS && most < survivors.count; surplus++) {
        Map results = {.arena = visit->search->scratch};
        for (int i = 0; i < survivors.count; i++)
            map_put(&results, describe_result(visit, survivors.items[i].result, (ExampleSizes){surplus}), 1);
        best = results.entries.count > most ? surplus : best;
        most = results.entries.count > most ? results.entries.count : most;
    }
    return best;
}

/* Applies the reading that the user chose, or else the first. */
static bool ask_and_take(Visit *visit, Fix fix, Candidates candidates, Survivors survivors)
{
    Notes readings = {0};
    int surplus = telling_surplus(visit, survivors);
    Text kind = {.arena = visit->search->scratch};
    for (int i = 0; i < survivors.count; i++) {
        Survivor survivor = survivors.items[i];
        text_format(&kind, "%d %s\n", survivor.index,
                    survivor.candidate.words && !candidates.same_shapes ? survivor.candidate.words
                                                                        : survivor.candidate.text);
        const char *reading = describe_reading(visit, candidates, survivor, surplus);
        PUSH(visit->search->scratch, readings, reading);
    }
    /* A number picks from the readings that fit, so these have to be final. A choice between the first two
     * is. */
    bool is_plain = !candidates.variants && survivors.items[survivors.count - 1].index < 2 &&
                    !node_is(visit->site.node, "Reshape");
    fix.waits = visit->search->matched_undecided ||
                (visit->search->met_undecided && !is_plain && !candidates.same_shapes);
    for (int i = 0; i < survivors.count; i++)
        fix.stays_open |= survivors.items[i].score.overruled;
    int answer = ask(visit, &fix, readings, candidates.own_question ? NULL : text_string(&kind));
    if (answer == ANSWER_KEEP || (answer && !survivors.items[answer - 1].score.overruled))
        set_stance(visit->search, visit->site.id, STANCE_ANSWERED);
    else if (!answer && !candidates.same_shapes && survivors.count > 1)
        set_stance(visit->search, visit->site.id, STANCE_OPEN);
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
    if (candidates.count < 2 && !candidates.unproven && !candidates.variants)
        return candidates.count && take(visit, fix, candidates, 0, NULL);
    uint64_t key = choice_key(visit);
    const CachedChoice *cached = find_cached_choice(search, key);
    if (cached && cached->index < candidates.count &&
        take(visit, fix, candidates, cached->index, cached->text))
        return true;

    bool with_trials = visit->may_look_ahead && search->trials < TRIAL_DEPTH && !candidates.same_shapes;
    Verdict verdict = judge_candidates(visit, candidates, with_trials);
    Survivors survivors = verdict.survivors;
    if (!survivors.count)
        return false;
    Survivor first = survivors.items[0];
    if (search->trials)
        return take(visit, fix, candidates, first.index, NULL);
    if (verdict.is_unproven && fix.change && !fix.change->batch && !first.candidate.sure && !fix.doubt &&
        survivors.count == 1)
        fix.doubt = "if the network does anything else here, only a new export can redo it";
    fix.all_fail = fix.all_tied = verdict.best.faults > 0;
    for (int i = 0; i < survivors.count; i++) {
        Score score = survivors.items[i].score;
        fix.all_tied &= score.first_fault != HINDRANCE_OTHER && !score.guessed;
    }
    /* The fewest faults prove nothing. */
    if (candidates.unproven || fix.doubt || first.candidate.unproven ||
        ((survivors.count > 1 || fix.all_fail) && !first.candidate.sure))
        return ask_and_take(visit, fix, candidates, survivors);
    if (with_trials && !verdict.best.faults && !verdict.best.penalty && search->trial_budget > 0)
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
