/*
 * A run from beginning to end. The model first runs as a user would run it, optimized. Then it runs node by
 * node with every tensor as an output, which gives the real shapes, or the node that fails.
 */
#include <string.h>

#include "run/job.h"
#include "solve/example.h"

typedef struct {
    Arena *arena;
    Document *document;
    const State *state;
    const Progress *progress;
    const Solution *solution;
    Examples *examples;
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

static void require_feedable(const View *view, const SolvedInput *input)
{
    const Tensor *tensor = view_tensor(view, input->tensor);
    const Type *fed = fed_tensor(tensor->declared);

    if (!fed && tensor->declared && tensor->declared->kind != TYPE_UNKNOWN)
        guard_fail("input %s is of a type for which no data can be made up", tensor->name);
    if (!fed || !element_name(fed->element))
        guard_fail("input %s has no known element type: declare it with --input 'NAME=TYPE[DIMS]'",
                   tensor->name);
    if (fed == tensor->declared && input->rank == UNKNOWN_RANK)
        guard_fail("input %s has no shape, and the graph forces no rank: declare one with --input",
                   tensor->name);
}

static Bounds two(void *context, const Dim *symbol)
{
    (void)context;
    (void)symbol;
    return (Bounds){2, 2};
}

/* Where no sizes can work, the user still wants to see how it fails. */
static const int64_t *any_sizes(const Run *run, const SolvedInput *input)
{
    Shape shape = analysis_fact(run->state->analysis, NULL, input->tensor)->shape;
    int64_t *dims = NEW_ARRAY(run->arena, int64_t, input->rank);

    for (int axis = 0; axis < input->rank; axis++) {
        int64_t size = axis < shape.rank ? dim_evaluate(shape.sizes[axis].dim, two, NULL).low : 2;
        dims[axis] = input->axes[axis].dim.kind == DECLARED_FIXED ? input->axes[axis].dim.size
                     : size < 0                                   ? 0
                                                                  : size;
    }
    return dims;
}

/* The size that a plain input with a dim of that name was given, or else 2. */
static int64_t size_of_name(const Run *run, InputSizes sizes, const char *name)
{
    for (int i = 0; sizes && i < run->solution->input_count; i++) {
        const SolvedInput *input = &run->solution->inputs[i];
        const Type *type = view_tensor(run->state->view, input->tensor)->declared;
        for (int axis = 0; type && axis < type->rank && axis < input->rank; axis++)
            if (type->dims[axis].kind == DECLARED_NAMED && strcmp(type->dims[axis].name, name) == 0)
                return sizes[i][axis];
    }
    return 2;
}

/* The solver knows nothing of what containers hold. A map gets one entry, and an item of no rank one axis. */
static Array make_item(const Run *run, InputSizes sizes, TensorId input)
{
    const Type *declared = view_tensor(run->state->view, input)->declared, *item = fed_tensor(declared);
    bool is_map = declared->kind == TYPE_MAP || declared->inner->kind == TYPE_MAP;
    int rank = is_map || item->rank == UNKNOWN_RANK ? 1 : item->rank;
    int64_t *dims = NEW_ARRAY(run->arena, int64_t, rank);

    for (int axis = 0; axis < rank; axis++) {
        DeclaredDim dim = is_map               ? (DeclaredDim){DECLARED_FIXED, 1}
                          : rank == item->rank ? declared_dim_meaning(item->dims[axis])
                                               : (DeclaredDim){DECLARED_UNKNOWN};
        dims[axis] = dim.kind == DECLARED_FIXED   ? dim.size
                     : dim.kind == DECLARED_NAMED ? size_of_name(run, sizes, dim.name)
                                                  : 2;
    }
    return array_generate(run->arena, run->state->analysis, input, rank, dims, false);
}

/* `sizes` may be NULL. */
static Arrays make_feeds(const Run *run, InputSizes sizes)
{
    Arrays feeds = {0};

    for (int i = 0; i < run->solution->input_count; i++) {
        const SolvedInput *input = &run->solution->inputs[i];
        require_feedable(run->state->view, input);
        Array array = input->rank == UNKNOWN_RANK
                          ? make_item(run, sizes, input->tensor)
                          : array_generate(run->arena, run->state->analysis, input->tensor, input->rank,
                                           sizes ? sizes[i] : any_sizes(run, input), false);
        PUSH(run->arena, feeds, array);
    }
    return feeds;
}

static Arrays first_feeds(const Run *run)
{
    InputSizes sizes = examples_pick(run->examples, EXAMPLE_DISTINCT);

    if (!sizes)
        sizes = examples_pick(run->examples, EXAMPLE_TYPICAL);
    if (!sizes) {
        run->result->note = "no sizes were found that meet all requirements; give some with --input";
        sizes = solution_example(run->arena, run->solution, EXAMPLE_DISTINCT);
    }
    Arrays feeds = make_feeds(run, sizes);
    for (int i = 0; i < feeds.count; i++) {
        const Array *array = &feeds.items[i];
        PUSH(run->arena, run->result->feeds,
             (Observation){array->tensor, array->element, array->rank, array->dims});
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
        if (run->solution->inputs[i].rank <= 0 ||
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
    InputSizes sizes = examples_pick(run->examples, EXAMPLE_TYPICAL);
    const char *changed = sizes ? changed_sizes(run, sizes) : "";

    if (changed[0]) {
        Arrays feeds = make_feeds(run, sizes);
        Job job = {run->folder.path, run->state, true,  run_outputs(run->arena, run->state->view),
                   DETAIL_NONE,      1,          &feeds};
        if (job_run(run->arena, &job, run->progress).outcome == RUN_RAN)
            return arena_format(
                run->arena, "it does run with %s, so it needs more of its sizes than was deduced", changed);
    }
    for (int i = 0; i < run->result->feeds.count; i++)
        if (element_is_integer(run->result->feeds.items[i].element))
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
    Failure failure = failure_read(run->arena, run->state->view, reply->failure);

    result->failure = failure.message;
    result->node = failure.node;
    if (plain->outcome == RUN_RAN)
        result->note = "it does run with the runtime's graph optimizations turned off";
    else if (result->outcome == RUN_FAILED && !result->note && !state_blocking_errors(run->state))
        result->note = likely_cause(run);
    else if (result->outcome == RUN_NOT_LOADED && missing_data(run->state->analysis))
        result->note = arena_string(run->arena, missing_data(run->state->analysis));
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
            return arena_format(run->arena,
                                "the NaN or Inf in %s starts at %s; the made-up inputs may be the cause",
                                tensor->name, node_title(run->arena, view, sources[array->tensor] - 1));
    }
    return NULL;
}

static bool asks_for_repair(const Document *document)
{
    int count = 0;
    const Edit *edits = document_edits(document, &count);

    for (int i = 0; i < count; i++)
        if (edits[i].kind == EDIT_REPAIR || edits[i].kind == EDIT_FOLD)
            return true;
    return false;
}

static bool changes_fixed_dim(const Run *run)
{
    for (int i = 0; i < run->result->feeds.count; i++) {
        const Observation *fed = &run->result->feeds.items[i];
        for (int axis = 0; axis < fed->rank; axis++)
            if (run_axis_was_changed(run->state->view, fed->tensor, axis))
                return true;
    }
    return false;
}

static void compare_numbers(const Run *run)
{
    Error error = {0};
    const State *original = document_original(run->document, NULL, &error);

    if (!original)
        guard_pass_on(&error);
    run_compare_numbers(run->arena, run->result, original, run->state, run->folder.path, run->progress);
}

static void run_all(void *context)
{
    Run *run = context;
    RunResult *result = run->result = NEW(run->arena, RunResult);
    const State *state = run->state;

    if (!run_is_built_in())
        guard_fail(RUNTIME_ABSENT);
    run->solution = solve(run->arena, state->analysis, run->progress);
    run->examples = examples_create(run->arena, run->solution);
    Arrays feeds = first_feeds(run);
    folder_create(run->arena, &run->folder);
    Job job = {run->folder.path,  state, true,  run_outputs(run->arena, state->view),
               DETAIL_NOT_FINITE, 1,     &feeds};
    Reply optimized = job_run(run->arena, &job, run->progress);
    job.optimized = false;
    job.detail = holds_not_finite(&optimized) ? DETAIL_NOT_FINITE : DETAIL_NONE;
    job.wanted = list_tensors(run->arena, state->view, true);
    Reply plain = job_run(run->arena, &job, run->progress);

    result->outcome = optimized.outcome;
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
        Failure failure = failure_read(run->arena, state->view, plain.failure);
        result->note = arena_format(
            run->arena, "only the outputs were observed, since it fails node by node: %s", failure.message);
    }
    if (optimized.outcome == RUN_RAN && (asks_for_repair(run->document) || changes_fixed_dim(run)))
        compare_numbers(run);
}

RunResult *run_document(Arena *arena, Document *document, const Progress *progress, Error *error)
{
    Run run = {arena, document, document_state(document), progress};
    bool done = guard_run(run_all, &run, error);

    folder_remove(&run.folder);
    return done ? run.result : NULL;
}
