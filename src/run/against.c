/* Running another model on the same data, and holding the outputs against its outputs. */
#include <string.h>

#include "run/job.h"

const TensorId *ports_pair(Arena *arena, const View *a, Ids a_ports, const View *b, Ids b_ports)
{
    TensorId *twins = NEW_ARRAY(arena, TensorId, a_ports.count);
    bool *taken = NEW_ARRAY(arena, bool, b_ports.count);
    Map places = {.arena = arena};

    for (int k = 0; k < b_ports.count; k++)
        map_put(&places, view_tensor(b, b_ports.items[k])->name, k);
    for (int i = 0; i < a_ports.count; i++) {
        int place = map_get(&places, view_tensor(a, a_ports.items[i])->name);
        twins[i] = place == MAP_ABSENT ? NO_ID : b_ports.items[place];
        if (place != MAP_ABSENT)
            taken[place] = true;
    }
    /* If one has more than the other, the order says nothing. */
    for (int i = 0, k = 0; a_ports.count == b_ports.count && i < a_ports.count; i++) {
        while (twins[i] == NO_ID && k < b_ports.count - 1 && taken[k])
            k++;
        if (twins[i] == NO_ID)
            twins[i] = b_ports.items[k++];
    }
    return twins;
}

Reply contender_run(const Runner *runner, const Contender *contender, Ids wanted)
{
    return job_run(&(Job){runner, contender->state, false, wanted, DETAIL_VALUES, 1, &contender->feeds});
}

/* A float is converted to the float that the other takes, and an integer to its integer. */
static Array feed_for_other(const Runner *runner, const State *state, const Array *feed, TensorId input)
{
    const View *other = runner->request->against->view;
    const Type *declared = view_tensor(other, input)->declared, *type = fed_tensor(declared);
    Array converted = *feed;

    if (!type || !array_has_shape(feed, type) || !elements_are_alike(type->element, feed->element) ||
        !array_convert(runner->arena, &converted, type->element)) {
        Text text = analysis_text(state->analysis, runner->arena);
        text_format(&text, "input %s of %s takes ", view_tensor(other, input)->name, other->model->path);
        type_print(&text, declared);
        text_append(&text, ", but the data is ");
        array_print_type(&text, feed);
        guard_fail("%s; make the two models alike with --input, --cast or --layout", text_string(&text));
    }
    converted.tensor = input;
    return converted;
}

static Arrays feeds_for_other(const Runner *runner, const Contender *own)
{
    Arena *arena = runner->arena;
    const View *view = own->state->view, *other = runner->request->against->view;
    Ids inputs = view_inputs(other, arena);
    const TensorId *twins = ports_pair(arena, other, inputs, view, view_inputs(view, arena));
    const Array **by_tensor = arrays_by_tensor(arena, view, own->feeds);
    Arrays feeds = {0};

    for (int i = 0; i < inputs.count; i++) {
        if (twins[i] == NO_ID)
            guard_fail("%s has an input %s that this model lacks; if one is meant to be the same, give it "
                       "that name with --rename",
                       other->model->path, view_tensor(other, inputs.items[i])->name);
        Array feed = feed_for_other(runner, own->state, by_tensor[twins[i]], inputs.items[i]);
        PUSH(arena, feeds, feed);
    }
    return feeds;
}

/* Returns NULL if both ran, or else why not. */
static const char *run_both(const Runner *runner, Contender *both, Arrays feeds, Arrays *outputs)
{
    both[0].feeds = feeds;
    both[1].feeds = feeds_for_other(runner, &both[0]);
    for (int side = 1; side >= 0; side--) {
        const View *view = both[side].state->view;
        Reply reply = contender_run(runner, &both[side], run_outputs(runner->arena, view));
        if (reply.outcome != RUN_RAN)
            return arena_format(
                runner->arena, "%s %s: %s", side ? "that model" : "without optimizations this model",
                reply.outcome == RUN_NOT_LOADED ? "does not load" : "fails on this data",
                failure_read(runner->arena, both[side].state->analysis, reply.failure).message);
        outputs[side] = reply.results[0];
    }
    return NULL;
}

static void check_outputs(const Runner *runner, RunResult *result, const Contender *both,
                          const Arrays *outputs)
{
    Arena *arena = runner->arena;
    const View *view = both[0].state->view, *other = both[1].state->view;
    const TensorId *twins =
        ports_pair(arena, view, run_outputs(arena, view), other, run_outputs(arena, other));
    const Array **unpaired = arrays_by_tensor(arena, other, outputs[1]);
    OutputCheck check = {.reference = other->model->path};

    for (int i = 0; i < outputs[0].count; i++) {
        const Array *output = &outputs[0].items[i];
        Text words = analysis_text(both[0].state->analysis, arena);
        check.name = view_tensor(view, output->tensor)->name;
        check.verdict = NUMBERS_NOT_COMPARED;
        check.note = "that model has no such output";
        if (twins[i] != NO_ID) {
            check.verdict = array_contrast(&words, runner, output, unpaired[twins[i]]);
            check.note = text_string(&words);
            unpaired[twins[i]] = NULL;
        }
        run_add_check(runner, result, check);
        if (check.verdict == NUMBERS_DIFFER && !result->parting)
            run_find_parting(runner, result, both, output->tensor, twins[i]);
    }
    for (TensorId id = 0; id < other->tensors.count; id++)
        if (unpaired[id])
            run_add_check(runner, result,
                          (OutputCheck){view_tensor(other, id)->name, check.reference, NUMBERS_NOT_COMPARED,
                                        "only that model has this output"});
}

void run_against(const Runner *runner, RunResult *result, const State *state, Arrays feeds)
{
    Contender both[] = {{state}, {runner->request->against}};
    Arrays outputs[COUNT_OF(both)] = {0};
    const char *failure = run_both(runner, both, feeds_varied(runner, state->analysis, feeds), outputs);

    /* A model may take its integers as lengths or sizes. */
    if (failure)
        failure = run_both(runner, both, feeds, outputs);
    if (!failure) {
        check_outputs(runner, result, both, outputs);
        return;
    }
    run_add_check(
        runner, result,
        (OutputCheck){"the model", both[1].state->view->model->path, NUMBERS_NOT_COMPARED, failure});
}
