/*
 * Where two models part. Both run again for every tensor that they share on the way to an output that
 * differs. The search goes back from that output, and stops at each tensor that agrees: a difference that
 * heals, such as a Conv with and without its BatchNormalization folded in, is not the cause.
 */
#include <string.h>

#include "analyze/diff_match.h"
#include "run/job.h"

typedef VECTOR(TensorId) Tensors;

typedef struct {
    const Runner *runner;
    const Contender *both;
    const View *view, *other;
    TensorId output;
    TensorId *twins;         /* By tensor: the other model's, or NO_ID. */
    const Array **values[2]; /* By tensor of each model. */
} Search;

/* Among what nodes make: the tensor of the same name, or else the one that diff pairs it with. */
static TensorId *pair_tensors(Arena *arena, const View *view, const View *other)
{
    Matching matching = match_begin(arena, view, other);
    TensorId *twins = matching.a.tensor_twins;

    match_scopes(&matching, MAIN_SCOPE, MAIN_SCOPE);
    for (TensorId id = 0; id < view->tensors.count; id++) {
        const Tensor *tensor = view_tensor(view, id);
        TensorId namesake = view_find_tensor(other, MAIN_SCOPE, tensor->name);
        if (namesake != NO_ID)
            twins[id] = namesake;
        if (tensor->scope != MAIN_SCOPE || tensor->producer == NO_ID ||
            (twins[id] != NO_ID && view_tensor(other, twins[id])->producer == NO_ID))
            twins[id] = NO_ID;
    }
    return twins;
}

/* Before the models have run, and for a tensor that only one has, it is NUMBERS_NOT_COMPARED. */
static NumbersVerdict contrast_twins(Text *out, const Search *search, TensorId id)
{
    if (!search->values[0] || search->twins[id] == NO_ID)
        return NUMBERS_NOT_COMPARED;
    return array_contrast(out, search->runner, search->values[0][id], search->values[1][search->twins[id]]);
}

static void reach(bool *reached, Ids tensors)
{
    for (int i = 0; i < tensors.count; i++)
        if (tensors.items[i] != NO_ID)
            reached[tensors.items[i]] = true;
}

/* The shared tensors that lead to the output through no tensor that agrees, and are none such; the last
 * first. */
static Tensors walk_back(const Search *search)
{
    Arena *arena = search->runner->arena;
    Ids order = view_scope(search->view, MAIN_SCOPE)->order;
    bool *reached = NEW_ARRAY(arena, bool, search->view->tensors.count);
    Text unused = {.arena = arena};
    Tensors found = {0};

    reached[search->output] = true;
    for (int i = order.count - 1; i >= 0; i--) {
        const Node *node = view_node(search->view, order.items[i]);
        bool goes_on = false;
        for (int k = 0; k < node->output_count; k++) {
            TensorId id = node->outputs[k];
            NumbersVerdict verdict =
                id != NO_ID && reached[id] ? contrast_twins(&unused, search, id) : NUMBERS_SAME;
            goes_on |= verdict != NUMBERS_SAME;
            if (search->values[0] ? verdict == NUMBERS_DIFFER
                                  : verdict != NUMBERS_SAME && search->twins[id] != NO_ID)
                PUSH(arena, found, id);
        }
        if (goes_on) {
            reach(reached, (Ids){node->input_count, node->inputs});
            reach(reached, view_captures(search->view, order.items[i], arena));
        }
    }
    return found;
}

/* Returns NULL if both ran, or else the runtime's words. */
static const char *fetch_values(Search *search, Tensors shared)
{
    Arena *arena = search->runner->arena;
    bool *listed = NEW_ARRAY(arena, bool, search->other->tensors.count);
    Tensors wanted[] = {shared, {0}};

    for (int i = 0; i < shared.count; i++) {
        TensorId twin = search->twins[shared.items[i]];
        if (!listed[twin])
            PUSH(arena, wanted[1], twin);
        listed[twin] = true;
    }
    for (int side = 0; side < COUNT_OF(wanted); side++) {
        const Contender *contender = &search->both[side];
        Reply reply = contender_run(search->runner, contender, (Ids){wanted[side].count, wanted[side].items});
        if (reply.outcome != RUN_RAN)
            return reply.failure;
        search->values[side] = arrays_by_tensor(arena, contender->state->view, reply.results[0]);
    }
    return NULL;
}

static const char *describe_parting(const Search *search, TensorId id)
{
    Arena *arena = search->runner->arena;
    const Tensor *tensor = view_tensor(search->view, id),
                 *twin = view_tensor(search->other, search->twins[id]);
    Text text = analysis_text(search->both[0].state->analysis, arena);

    text_format(&text, "the two first part at %s", tensor->name);
    if (strcmp(tensor->name, twin->name) != 0)
        text_format(&text, " (there %s)", twin->name);
    text_format(&text, ", made by %s: ", node_title(arena, search->view, tensor->producer));
    contrast_twins(&text, search, id);
    return text_string(&text);
}

void run_find_parting(const Runner *runner, RunResult *result, const Contender *both, TensorId output,
                      TensorId twin)
{
    const View *view = both[0].state->view, *other = both[1].state->view;
    Search search = {runner, both, view, other, output, pair_tensors(runner->arena, view, other)};

    result->parting = view_tensor(view, output)->name;
    search.twins[output] = twin;
    Tensors shared = walk_back(&search);
    if (!shared.count)
        return;
    const char *failure = fetch_values(&search, shared);
    Tensors differing = failure ? (Tensors){0} : walk_back(&search);
    if (!differing.count) {
        result->references_note =
            arena_format(runner->arena, "the tensors before %s could not be compared: %s", result->parting,
                         failure ? failure : "it did not differ in a second run");
        return;
    }
    TensorId first = differing.items[differing.count - 1];
    result->parting = view_tensor(view, first)->name;
    result->references_note = describe_parting(&search, first);
}
