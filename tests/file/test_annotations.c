/* Training graphs and sharding specs name tensors, and must not outlive those names. */
#include "file/fields.h"
#include "file/sharding.h"
#include "rewrite/builder.h"
#include "tests/file/files.h"

static Bytes text_field(Arena *arena, uint32_t number, const char *text)
{
    return bytes_field(arena, number, bytes_of(arena, text, strlen(text)));
}

static Bytes part_of(Bytes bytes, Span span)
{
    return (Bytes){bytes.items + span.offset, span.length};
}

static Span graph_of(Bytes model)
{
    return wire_only(model.items, (Span){0, model.count}, IN_MODEL_GRAPH);
}

static Bytes with_training(Arena *arena, const char *text, const char *algorithm, const char *variable)
{
    Bytes other = model_text_bytes(arena, algorithm);
    Bytes training =
        bytes_join(arena, bytes_field(arena, IN_TRAINING_ALGORITHM, part_of(other, graph_of(other))),
                   bytes_field(arena, IN_TRAINING_UPDATE_BINDING, text_field(arena, IN_ENTRY_KEY, variable)));
    return bytes_join(arena, model_text_bytes(arena, text), bytes_field(arena, IN_MODEL_TRAINING, training));
}

/* Gives the second node a new constant of that many elements for its second input, as a repair does. */
static View *repaired(Files *files, Bytes bytes, int count)
{
    View *view = files_view_bytes(files, arena_format(files->arena, "m%d", files->models.count), bytes);
    const Data *data = data_of_integers(files->arena, 1, &(int64_t){count}, (int64_t[]){-1, 1, 1});
    patch_set_input(view, 1, 1, build_constant((Builder){view, 1}, "fresh", data));
    patch_sweep(view);
    return view;
}

static void assert_refused(Files *files, const View *view, const char *cause)
{
    int before = files_count(files);
    assert_false(view_save(view, files_path(files, "refused.onnx"), NULL, &files->error));
    assert_contains(error_message(&files->error), cause);
    assert_int_equal(files_count(files), before);
}

static void assert_saved(Files *files, const View *view, Bytes expected)
{
    assert_true(view_save(view, files_path(files, "saved.onnx"), NULL, &files->error));
    assert_file_is(files, "saved.onnx", expected);
}

static const char BEFORE[] = "input x; old = [1,1]; a = Neg(x); y = Reshape@node(a, old)";
static const char AFTER[] = "input x; fresh = [-1,1]; a = Neg(x); y = Reshape@node(a, fresh)";

static void training_graphs_keep_their_names_or_stop_the_save(void **state)
{
    static const char *const cases[][3] = {
        {"z = Neg(old)", "", "uses the name old, which an edit has removed"},
        {"z = If(y, g={ r = Neg(old) })", "", "uses the name old"},
        {"z = Gradient(a, xs=[old], y=y)", "", "uses the name old"},
        {"z = Neg(y)", "old", "uses the name old"},
        {"fresh = Neg(y)", "", "uses the name fresh, which an edit has given to another"},
    };
    Files *files = *state;
    Arena *arena = files->arena;
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(files, repaired(files, with_training(arena, BEFORE, cases[i][0], cases[i][1]), 2),
                       cases[i][2]);
    assert_saved(files, repaired(files, with_training(arena, BEFORE, "z = Add(a, y)", "z"), 2),
                 with_training(arena, AFTER, "z = Add(a, y)", "z"));
}

static void a_trained_variable_is_no_constant(void **state)
{
    Files *files = *state;
    const char *text = "input x; step = [1,1]; a = Add(x, step); y = Mul(a, step)";
    assert_refused(files, repaired(files, with_training(files->arena, text, "z = Neg(y)", "step"), 2),
                   "updates step");
}

/* The node called "node" gets one configuration, with a spec for the tensor unless that is NULL. */
static Bytes with_sharding(Arena *arena, const char *text, const char *tensor, bool split)
{
    Bytes spec = bytes_join(arena, text_field(arena, IN_SHARDING_TENSOR, tensor ? tensor : ""),
                            split ? LITERAL(arena, "\x10\x01\x22\x06\x08\x00\x12\x02\x18\x02")
                                  : LITERAL(arena, "\x10\x01"));
    Bytes configuration = text_field(arena, 1, "two devices");
    if (tensor)
        configuration = bytes_join(arena, configuration, bytes_field(arena, IN_DEVICES_SHARDING, spec));
    Bytes model = model_text_bytes(arena, text), graph = LITERAL(arena, ""), whole = graph;
    Field field, name;
    for (Wire wire = wire_open(model.items, graph_of(model)); wire_next(&wire, &field);) {
        Bytes part = part_of(model, field_whole(&field));
        if (field.number == IN_GRAPH_NODE && wire_last(model.items, field.body, IN_NODE_NAME, &name))
            part = bytes_field(arena, IN_GRAPH_NODE,
                               bytes_join(arena, part_of(model, field.body),
                                          bytes_field(arena, IN_NODE_DEVICES, configuration)));
        graph = bytes_join(arena, graph, part);
    }
    for (Wire wire = wire_open(model.items, (Span){0, model.count}); wire_next(&wire, &field);)
        whole = bytes_join(arena, whole,
                           field.number == IN_MODEL_GRAPH ? bytes_field(arena, IN_MODEL_GRAPH, graph)
                                                          : part_of(model, field_whole(&field)));
    return whole;
}

static void a_sharding_spec_follows_its_operand(void **state)
{
    Files *files = *state;
    Arena *arena = files->arena;
    for (int split = 0; split < 2; split++) {
        const View *view = repaired(files, with_sharding(arena, BEFORE, "old", split), 2);
        assert_saved(files, view, with_sharding(arena, AFTER, "fresh", split));
        assert_int_equal(sharding_summarize(arena, view).lost, 0);
    }
    View *view = repaired(files, with_sharding(arena, BEFORE, "a", true), 2);
    patch_rename_tensor(view, tensor_named(view, "a"), "b");
    assert_saved(
        files, view,
        with_sharding(arena, "input x; fresh = [-1,1]; b = Neg(x); y = Reshape@node(b, fresh)", "b", true));
    assert_refused(files, repaired(files, with_sharding(arena, BEFORE, "old", true), 3),
                   "the node node has a sharding spec that splits old");
}

static void a_spec_goes_with_its_operand_and_is_counted(void **state)
{
    Files *files = *state;
    Arena *arena = files->arena;
    View *view = files_view_bytes(files, "m", with_sharding(arena, BEFORE, "old", true));
    patch_node(view, 1)->input_count = 1;
    patch_sweep(view);
    assert_saved(files, view, with_sharding(arena, "input x; a = Neg(x); y = Reshape@node(a)", NULL, false));
    assert_int_equal(sharding_summarize(arena, view).lost, 1);
    assert_false(sharding_summarize(arena, view).states_sizes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILES_TEST(training_graphs_keep_their_names_or_stop_the_save),
        FILES_TEST(a_trained_variable_is_no_constant),
        FILES_TEST(a_sharding_spec_follows_its_operand),
        FILES_TEST(a_spec_goes_with_its_operand_and_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
