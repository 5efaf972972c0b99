/*
 * A run from beginning to end. The model first runs as a user would run it, optimized. Then it runs node by
 * node with every tensor as an output, which gives the real shapes, or the node that fails.
 */
#include <string.h>

#include "run/job.h"
#include "src/run/configured.h"

typedef struct {
    Arena *arena;
    Document *document;
    const State *state;
    Runner runner;
    Feeder feeder;
    RunResult *result;
    RunFolder folder;
} Run;

typedef VECTOR(TensorId) Tensors;

static void add_once(Arena *arena, Tensors *tensors, bool *listed, TensorId tensor)
{
    if (tensor != NO_ID && !listed[tensor]) {
        listed[tensor] = true;
        PUSH(arena, *tensors, tensor);
    }
}

/* The outputs, after what the main graph's nodes make if `all`. */
static Ids list_tensors(Arena *arena, const View *view, bool all)
{
    const Scope *scope = view_scope(view, MAIN_SCOPE);
    bool *listed = NEW_ARRAY(arena, bool, view->tensors.count);
    Tensors tensors = {0};

    for (int i = 0; all && i < scope->order.count; i++) {
        const Node *node = view_node(view, scope->order.items[i]);
        for (int k = 0; k < node->output_count; k++)
            add_once(arena, &tensors, listed, node->outputs[k]);
    }
    for (int i = 0; i < scope->outputs.count; i++)
        add_once(arena, &tensors, listed, scope->outputs.items[i].tensor);
    return (Ids){tensors.count, tensors.items};
}

Ids run_outputs(Arena *arena, const View *view)
{
    return list_tensors(arena, view, false);
}

static Arrays first_feeds(const Run *run)
{
    InputSizes sizes = examples_pick(run->feeder.examples, EXAMPLE_DISTINCT);

    if (!sizes)
        sizes = examples_pick(run->feeder.examples, EXAMPLE_TYPICAL);
    if (!sizes && run->runner.request->feeds.count < run->feeder.solution->input_count) {
        run->result->note = "no sizes were found that meet all requirements; give some with --input";
        sizes = solution_example(run->arena, run->feeder.solution, EXAMPLE_DISTINCT);
    }
    Arrays feeds = feeder_feeds(&run->feeder, sizes);
    for (int i = 0; i < feeds.count; i++) {
        const Array *array = &feeds.items[i];
        const UserArray *file = user_array_find(&run->runner.request->feeds, array->tensor);
        PUSH(run->arena, run->result->feeds,
             (Observation){array->tensor, array->element, array->rank, array->dims,
                           .path = file ? file->path : NULL});
    }
    return feeds;
}

/* The inputs that have other sizes than those that failed, as "x=[1, 512], y=[1]". */
static const char *changed_sizes(const Run *run, InputSizes sizes)
{
    enum { LONGEST = 200 };
    Text text = analysis_text(run->state->analysis, run->arena);

    for (int i = 0; i < run->result->feeds.count && text.count < LONGEST; i++) {
        const Observation *fed = &run->result->feeds.items[i];
        if (run->feeder.solution->inputs[i].rank <= 0 ||
            memcmp(fed->dims, sizes[i], fed->rank * sizeof *fed->dims) == 0)
            continue;
        text_format(&text, "%s%s=", text.count ? ", " : "", view_tensor(run->state->view, fed->tensor)->name);
        run_print_dims(&text, fed->rank, sizes[i]);
    }
    return text_string(&text);
}

/* For a failure that inference did not foresee: whether it is the small sizes or the made-up values. */
static const char *likely_cause(const Run *run)
{
    InputSizes sizes = examples_pick(run->feeder.examples, EXAMPLE_TYPICAL);
    const char *changed = sizes ? changed_sizes(run, sizes) : "";

    if (changed[0]) {
        Arrays feeds = feeder_feeds(&run->feeder, sizes);
        Job job = {&run->runner, run->state, true,  run_outputs(run->arena, run->state->view),
                   DETAIL_NONE,  1,          &feeds};
        if (job_run(&job).outcome == RUN_RAN)
            return arena_format(
                run->arena, "it does run with %s, so it needs more of its sizes than was deduced", changed);
    }
    for (int i = 0; i < run->result->feeds.count; i++)
        if (element_is_integer(run->result->feeds.items[i].element) && !run->result->feeds.items[i].path)
            return "integer inputs were filled with 1, which may be what it refuses";
    return NULL;
}

/* The runtime's words for data that could not be copied are about the temporary folder. */
static const char *missing_data(const Analysis *analysis)
{
    for (int i = 0; i < analysis->findings.count; i++)
        if (analysis->findings.items[i].code == FINDING_MISSING_DATA)
            return analysis->findings.items[i].message;
    return NULL;
}

/* The second run names the node as the file has it, where the first may name what it was fused into. */
static void note_failure(const Run *run, const Reply *optimized, const Reply *plain)
{
    RunResult *result = run->result;
    const Reply *reply = plain->outcome == optimized->outcome ? plain : optimized;
    Failure failure = failure_read(run->arena, run->state->analysis, reply->failure);

    result->failure = failure.message;
    result->node = failure.node;
    if (plain->outcome == RUN_RAN)
        result->note = "it does run with the runtime's graph optimizations turned off";
    else if (result->outcome == RUN_FAILED && !result->note && !state_blocking_errors(run->state))
        result->note = likely_cause(run);
    else if (result->outcome == RUN_NOT_LOADED && missing_data(run->state->analysis))
        result->note = arena_string(run->arena, missing_data(run->state->analysis));
}

/* The name of an input that the user did not feed, or NULL. */
static const char *first_made_up(const Run *run)
{
    for (int i = 0; i < run->result->feeds.count; i++)
        if (!run->result->feeds.items[i].path)
            return view_tensor(run->state->view, run->result->feeds.items[i].tensor)->name;
    return NULL;
}

static bool holds_not_finite(const Reply *reply)
{
    for (int i = 0; reply->outcome == RUN_RAN && i < reply->results[0].count; i++)
        if (reply->results[0].items[i].nans || reply->results[0].items[i].infinities)
            return true;
    return false;
}

/* Goes back from the first such output, for as long as an operand holds NaN or Inf too. */
static const char *not_finite_source(const Run *run, Arrays tensors)
{
    const View *view = run->state->view;
    NodeId *sources = NEW_ARRAY(run->arena, NodeId, view->tensors.count); /* One more than the id, or 0. */

    for (int i = 0; i < tensors.count; i++) {
        const Array *array = &tensors.items[i];
        const Tensor *tensor = view_tensor(view, array->tensor);
        if ((!array->nans && !array->infinities) || tensor->producer == NO_ID)
            continue;
        const Node *node = view_node(view, tensor->producer);
        sources[array->tensor] = tensor->producer + 1;
        for (int k = node->input_count - 1; k >= 0; k--)
            if (node->inputs[k] != NO_ID && sources[node->inputs[k]])
                sources[array->tensor] = sources[node->inputs[k]];
        if (tensor->is_output)
            return arena_format(run->arena, "the NaN or Inf in %s starts at %s%s", tensor->name,
                                node_title(run->arena, view, sources[array->tensor] - 1),
                                first_made_up(run) ? "; the made-up inputs may be the cause" : "");
    }
    return NULL;
}

static void compare_numbers(const Run *run, bool vouched)
{
    Error error = {0};
    const State *original = document_original(run->document, NULL, &error);

    if (!original)
        guard_pass_on(&error);
    run_compare_numbers(&run->runner, run->result, original, run->state, vouched);
}

/* Returns whether every output has a file, and agrees with it. */
static bool check_expectations(const Run *run, Arrays outputs)
{
    RunResult *result = run->result;
    int agreeing = 0;

    for (int i = 0; i < outputs.count; i++) {
        const UserArray *file = user_array_find(&run->runner.request->expectations, outputs.items[i].tensor);
        if (!file)
            continue;
        Text words = analysis_text(run->state->analysis, run->arena);
        Array expected = array_of_data(file->tensor, file->data);
        NumbersVerdict verdict = array_contrast(&words, &run->runner, &outputs.items[i], &expected);
        run_add_check(&run->runner, result,
                      (OutputCheck){view_tensor(run->state->view, file->tensor)->name, file->path, verdict,
                                    text_string(&words)});
        agreeing += verdict == NUMBERS_SAME;
        if (verdict == NUMBERS_DIFFER && first_made_up(run))
            result->references_note = arena_format(
                run->arena, "input %s got made-up data, which may be the cause; give yours with --feed",
                first_made_up(run));
    }
    return agreeing == outputs.count;
}

static void keep_outputs(const Run *run, Arrays outputs)
{
    for (int i = 0; i < outputs.count; i++) {
        const Array *array = &outputs.items[i];
        Data data = array_data(array);
        bool is_writable = array->rank != UNKNOWN_RANK && element_bits(array->element);
        PUSH(run->arena, run->result->outputs,
             (RunOutput){view_tensor(run->state->view, array->tensor)->name,
                         is_writable ? COPY_ARRAY(run->arena, Data, &data, 1) : NULL});
    }
}

static void use_outputs(const Run *run, Arrays feeds, Arrays outputs)
{
    bool vouched = check_expectations(run, outputs);
    int edit_count = 0;

    document_edits(run->document, &edit_count);
    if (run->runner.request->keeps_outputs)
        keep_outputs(run, outputs);
    if (run->runner.request->against)
        run_against(&run->runner, run->result, run->state, feeds);
    if (edit_count)
        compare_numbers(run, vouched);
}

static void run_all(void *context)
{
    Run *run = context;
    RunResult *result = run->result = NEW(run->arena, RunResult);
    const RunRequest *request = run->runner.request;
    const State *state = run->state;

    run->feeder = feeder_create(&run->runner, state->analysis);
    Arrays feeds = first_feeds(run);
    run->runner.library = library_find(run->arena, CONFIGURED_RUNTIME_FOLDER, run->runner.progress);
    folder_create(run->arena, &run->folder);
    run->runner.folder = run->folder.path;
    Detail detail = request->expectations.count || request->keeps_outputs ? DETAIL_VALUES : DETAIL_NOT_FINITE;
    Job job = {&run->runner, state, true, run_outputs(run->arena, state->view), detail, 1, &feeds};
    Reply optimized = job_run(&job);
    job.optimized = false;
    job.detail = holds_not_finite(&optimized) ? DETAIL_NOT_FINITE : DETAIL_NONE;
    job.wanted = list_tensors(run->arena, state->view, true);
    Reply plain = job_run(&job);

    result->outcome = optimized.outcome;
    result->library = (RuntimeLibrary){run->runner.library.source, optimized.library};
    result->version = optimized.version;
    result->node = NO_ID;
    if (optimized.outcome == RUN_RAN)
        run_observe(run->arena, result, state->analysis, feeds, optimized.results[0]);
    else
        note_failure(run, &optimized, &plain);
    if (plain.outcome == RUN_RAN) {
        run_observe(run->arena, result, state->analysis, feeds, plain.results[0]);
        result->not_finite_note = not_finite_source(run, plain.results[0]);
    } else if (optimized.outcome == RUN_RAN) {
        Failure failure = failure_read(run->arena, state->analysis, plain.failure);
        result->note = arena_format(
            run->arena, "only the outputs were observed, since it fails node by node: %s", failure.message);
    }
    if (optimized.outcome == RUN_RAN)
        use_outputs(run, feeds, optimized.results[0]);
}

RunResult *run_document(Arena *arena, Document *document, const Progress *progress, Error *error)
{
    static const RunRequest NOTHING;

    return run_requested(arena, document, &NOTHING, progress, error);
}

RunResult *run_requested(Arena *arena, Document *document, const RunRequest *request,
                         const Progress *progress, Error *error)
{
    Run run = {arena, document, document_state(document), {arena, request, progress}};
    bool done = guard_run(run_all, &run, error);

    folder_remove(&run.folder);
    return done ? run.result : NULL;
}
