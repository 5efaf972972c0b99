/*
 * The reference for a model that was cut, or has other outputs: the same part of the original. Unlike the
 * whole, it takes the same data as the edited model, and runs even if what was cut away does not.
 */
#include "rewrite/cut.h"
#include "run/comparison.h"

typedef VECTOR(ValueInfo) Infos;

static void add_start(Infos *starts, View *view, const State *edited, TensorId id)
{
    const Tensor *tensor = view_tensor(view, id);

    if (!tensor->is_input || tensor->data)
        PUSH(view->arena, *starts,
             (ValueInfo){tensor->name, id, view_original_type(edited->inner->view, id)});
}

const State *original_part(const Runner *runner, const State *original, const State *edited)
{
    const Interface *interface = &edited->interface;
    View *view = view_create(runner->arena, original->view->model);
    bool same = interface->outputs.count == original->interface.outputs.count;
    Infos starts = {0}, ends = {0};

    for (int i = 0; i < interface->inputs.count; i++)
        add_start(&starts, view, edited, interface->inputs.items[i].inner);
    for (int i = 0; i < interface->bound.count; i++)
        add_start(&starts, view, edited, interface->bound.items[i].tensor);
    for (int i = 0; i < interface->outputs.count; i++) {
        TensorId id = interface->outputs.items[i].inner;
        same = same && id == original->interface.outputs.items[i].inner;
        PUSH(runner->arena, ends,
             (ValueInfo){view_tensor(view, id)->name, id, view_tensor(view, id)->declared});
    }
    if (same && !starts.count)
        return original;
    cut_graph(view, (GraphCut){{starts.count, starts.items}, {ends.count, ends.items}});
    State part = {
        runner->arena, true, view,
        infer_like(runner->arena, original->analysis, view, (InferOptions){.progress = runner->progress})};
    return COPY_ARRAY(runner->arena, State, &part, 1);
}

typedef struct {
    Runner runner;
    const State *whole, *part;
    Text *note;
    NumbersVerdict verdict;
} PartCheck;

/* By tensor: the values of the part's inputs and outputs in a run of the whole. NULL if that fails. */
static const Array **run_whole(const PartCheck *check, Ids inputs, Ids outputs)
{
    Arena *arena = check->runner.arena;
    Feeder feeder = feeder_create(&check->runner, check->whole->analysis);
    Contender whole = {check->whole, feeder_feeds(&feeder, examples_pick(feeder.examples, EXAMPLE_DISTINCT))};
    bool *listed = NEW_ARRAY(arena, bool, check->part->view->tensors.count);
    VECTOR(TensorId) wanted = {0};

    for (int i = 0; i < inputs.count + outputs.count; i++) {
        TensorId id = i < inputs.count ? inputs.items[i] : outputs.items[i - inputs.count];
        if (!listed[id])
            PUSH(arena, wanted, id);
        listed[id] = true;
    }
    Reply reply = contender_run(&check->runner, &whole, (Ids){wanted.count, wanted.items});
    return reply.outcome == RUN_RAN ? arrays_by_tensor(arena, check->whole->view, reply.results[0]) : NULL;
}

static void check_part(void *context)
{
    PartCheck *check = context;
    Arena *arena = check->runner.arena;
    Ids inputs = view_inputs(check->part->view, arena), outputs = run_outputs(arena, check->part->view);
    const Array **values = run_whole(check, inputs, outputs);
    Contender part = {check->part};

    for (int i = 0; values && i < inputs.count; i++) {
        if (!array_holds_numbers(values[inputs.items[i]]))
            return;
        PUSH(arena, part.feeds, *values[inputs.items[i]]);
    }
    Reply reply = values ? contender_run(&check->runner, &part, outputs) : (Reply){RUN_FAILED};
    for (int i = 0; reply.outcome == RUN_RAN && i < outputs.count && check->verdict != NUMBERS_DIFFER; i++) {
        Text words = {.arena = arena};
        NumbersVerdict verdict =
            array_contrast(&words, &check->runner, &reply.results[0].items[i], values[outputs.items[i]]);
        if (verdict == NUMBERS_DIFFER)
            text_format(check->note, "but in the whole original %s is otherwise: %s",
                        view_tensor(check->whole->view, outputs.items[i])->name, text_string(&words));
        check->verdict = verdict == NUMBERS_NOT_COMPARED ? check->verdict : verdict;
    }
}

NumbersVerdict part_check(Text *note, const Runner *runner, const State *whole, const State *part)
{
    RunRequest request = {.tolerance = runner->request->tolerance, .libraries = runner->request->libraries};
    PartCheck check = {*runner, whole, part, note};
    Error error = {0};

    /* The user's files are for the part's inputs. That no data can be made up for the whole is no failure. */
    check.runner.request = &request;
    if (!guard_run(check_part, &check, &error) && (error.cancelled || !error.message))
        guard_pass_on(&error);
    error_clear(&error);
    if (check.verdict == NUMBERS_NOT_COMPARED)
        text_append(
            note, "the reference was the same part of the original, which could not be compared as a whole");
    return check.verdict;
}
