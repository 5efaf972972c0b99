/* What the inputs get: the user's files, and for the rest made-up data of sizes that suit those. */
#include <string.h>

#include "file/data.h"
#include "file/npy.h"
#include "graph/patch.h"
#include "run/job.h"

/* ---- The user's files ---- */

static const UserArray *file_for(const Feeder *feeder, TensorId input)
{
    return user_array_find(&feeder->runner->request->feeds, input);
}

static _Noreturn void refuse_file(const Feeder *feeder, const UserArray *file, const Type *type,
                                  const char *rest)
{
    Text text = analysis_text(feeder->analysis, feeder->runner->arena);
    Array array = array_of_data(file->tensor, file->data);

    text_format(&text, "%s holds ", file->path);
    array_print_type(&text, &array);
    text_format(&text, ", but input %s takes ", view_tensor(feeder->analysis->view, file->tensor)->name);
    type_print(&text, type);
    guard_fail("%s%s", text_string(&text), rest);
}

/* `known` has learned from this file and those before it. */
static void require_fit(const Feeder *feeder, const UserArray *file, KnownSizes *known)
{
    Arena *arena = feeder->runner->arena;
    const Type *declared = view_tensor(feeder->analysis->view, file->tensor)->declared;
    const Type *type = declared && declared->kind == TYPE_OPTIONAL ? declared->inner : declared;
    Array array = array_of_data(file->tensor, file->data);

    if (!type || type->kind != TYPE_TENSOR)
        refuse_file(feeder, file, declared, "; a file can be fed only to a tensor");
    if (type->element != array.element)
        refuse_file(feeder, file, type,
                    arena_format(arena, "; %shave the model take %s with --cast",
                                 npy_description(type->element)
                                     ? arena_format(arena, "convert it with astype('%s'), or ",
                                                    element_name(type->element))
                                     : "",
                                 element_name(array.element)));
    if (!array_has_shape(&array, type))
        refuse_file(feeder, file, type, "; reshape the data, or change the input with --input or --layout");
    const Type *forced = known_sizes_apply(arena, known, file->tensor);
    if (forced && !array_has_shape(&array, forced))
        refuse_file(feeder, file, forced,
                    " here, since a dim's name means one size in all that is fed; rename the dim with "
                    "--input if it does not");
}

/* ---- The sizes ---- */

/* So that both can take the same data, a dim that the other model fixes gets that size. */
static void learn_from_other_model(const Feeder *feeder, KnownSizes *known)
{
    Arena *arena = feeder->runner->arena;
    const View *other = feeder->runner->request->against->view;
    Ids inputs = view_inputs(feeder->analysis->view, arena);
    const TensorId *twins =
        ports_pair(arena, feeder->analysis->view, inputs, other, view_inputs(other, arena));

    for (int i = 0; i < inputs.count; i++) {
        const Type *type = twins[i] == NO_ID ? NULL : view_tensor(other, twins[i])->declared;
        if (!type || type->kind != TYPE_TENSOR || type->rank <= 0)
            continue;
        int64_t *dims = NEW_ARRAY(arena, int64_t, type->rank);
        for (int axis = 0; axis < type->rank; axis++)
            dims[axis] = type->dims[axis].kind == DECLARED_FIXED ? type->dims[axis].size : NO_SIZE;
        known_sizes_learn(known, &(Array){inputs.items[i], type->element, type->rank, dims});
    }
}

/* The analysis of the same graph, with each size of an input that is already decided declared as a number. */
static const Analysis *with_decided_sizes(const Feeder *feeder)
{
    Arena *arena = feeder->runner->arena;
    const RunRequest *request = feeder->runner->request;
    KnownSizes *known = known_sizes_create(arena, feeder->analysis);
    View *view = view_copy(arena, feeder->analysis->view);
    Ids inputs = view_inputs(view, arena);

    for (int i = 0; i < request->feeds.count; i++) {
        const UserArray *file = &request->feeds.items[i];
        Array array = array_of_data(file->tensor, file->data);
        known_sizes_learn(known, &array);
        require_fit(feeder, file, known);
    }
    if (request->against)
        learn_from_other_model(feeder, known);
    for (int i = 0; i < inputs.count; i++) {
        const UserArray *file = file_for(feeder, inputs.items[i]);
        const Type *type = known_sizes_apply(arena, known, inputs.items[i]);
        if (type && file)
            type = data_type(arena, file->data);
        if (type)
            patch_declare(view, inputs.items[i], type);
    }
    patch_settle(view);
    return infer_like(arena, feeder->analysis, view, (InferOptions){.progress = feeder->runner->progress});
}

Feeder feeder_create(const Runner *runner, const Analysis *analysis)
{
    Feeder feeder = {runner, analysis};

    if (runner->request->feeds.count || runner->request->against)
        feeder.analysis = with_decided_sizes(&feeder);
    feeder.solution = solve(runner->arena, feeder.analysis, runner->progress);
    feeder.examples = examples_create(runner->arena, feeder.solution);
    return feeder;
}

/* ---- Made-up data ---- */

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
static const int64_t *any_sizes(const Feeder *feeder, const SolvedInput *input)
{
    Shape shape = analysis_fact(feeder->analysis, NULL, input->tensor)->shape;
    int64_t *dims = NEW_ARRAY(feeder->runner->arena, int64_t, input->rank);

    for (int axis = 0; axis < input->rank; axis++) {
        int64_t size = axis < shape.rank ? dim_evaluate(shape.sizes[axis].dim, two, NULL).low : 2;
        dims[axis] = input->axes[axis].dim.kind == DECLARED_FIXED ? input->axes[axis].dim.size
                     : size < 0                                   ? 0
                                                                  : size;
    }
    return dims;
}

/* The size that a plain input with a dim of that name was given, or else 2. */
static int64_t size_of_name(const Feeder *feeder, InputSizes sizes, const char *name)
{
    for (int i = 0; sizes && i < feeder->solution->input_count; i++) {
        const SolvedInput *input = &feeder->solution->inputs[i];
        const Type *type = view_tensor(feeder->analysis->view, input->tensor)->declared;
        for (int axis = 0; type && axis < type->rank && axis < input->rank; axis++)
            if (type->dims[axis].kind == DECLARED_NAMED && strcmp(type->dims[axis].name, name) == 0)
                return sizes[i][axis];
    }
    return 2;
}

/* The solver knows nothing of what containers hold. A map gets one entry, and an item of no rank one axis. */
static Array make_item(const Feeder *feeder, InputSizes sizes, TensorId input)
{
    const Type *declared = view_tensor(feeder->analysis->view, input)->declared, *item = fed_tensor(declared);
    bool is_map = declared->kind == TYPE_MAP || declared->inner->kind == TYPE_MAP;
    int rank = is_map || item->rank == UNKNOWN_RANK ? 1 : item->rank;
    int64_t *dims = NEW_ARRAY(feeder->runner->arena, int64_t, rank);

    for (int axis = 0; axis < rank; axis++) {
        DeclaredDim dim = is_map               ? (DeclaredDim){DECLARED_FIXED, 1}
                          : rank == item->rank ? declared_dim_meaning(item->dims[axis])
                                               : (DeclaredDim){DECLARED_UNKNOWN};
        dims[axis] = dim.kind == DECLARED_FIXED   ? dim.size
                     : dim.kind == DECLARED_NAMED ? size_of_name(feeder, sizes, dim.name)
                                                  : 2;
    }
    return array_generate(feeder->runner->arena, feeder->analysis, input, rank, dims, false);
}

static Array feed_for(const Feeder *feeder, InputSizes sizes, int position)
{
    const SolvedInput *input = &feeder->solution->inputs[position];
    const UserArray *file = file_for(feeder, input->tensor);

    if (file)
        return array_of_data(file->tensor, file->data);
    require_feedable(feeder->analysis->view, input);
    if (input->rank == UNKNOWN_RANK)
        return make_item(feeder, sizes, input->tensor);
    return array_generate(feeder->runner->arena, feeder->analysis, input->tensor, input->rank,
                          sizes ? sizes[position] : any_sizes(feeder, input), false);
}

Arrays feeder_feeds(const Feeder *feeder, InputSizes sizes)
{
    Arrays feeds = {0};

    for (int i = 0; i < feeder->solution->input_count; i++) {
        Array array = feed_for(feeder, sizes, i);
        PUSH(feeder->runner->arena, feeds, array);
    }
    return feeds;
}

Arrays feeds_varied(const Runner *runner, const Analysis *analysis, Arrays feeds)
{
    feeds.items = COPY_ARRAY(runner->arena, Array, feeds.items, feeds.count);
    feeds.capacity = 0;
    for (int i = 0; i < feeds.count; i++) {
        Array *feed = &feeds.items[i];
        if (!user_array_find(&runner->request->feeds, feed->tensor) && element_is_integer(feed->element))
            *feed = array_generate(runner->arena, analysis, feed->tensor, feed->rank, feed->dims, true);
    }
    return feeds;
}

const UserArray *user_array_find(const UserArrays *arrays, TensorId tensor)
{
    for (int i = 0; i < arrays->count; i++)
        if (arrays->items[i].tensor == tensor)
            return &arrays->items[i];
    return NULL;
}
