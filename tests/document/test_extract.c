/* A part is saved just as if it had been written as a model. */
#include "document/extract.h"
#include "tests/file/files.h"

/* `from` and `to` are one-letter names. Returns whether it was saved. */
static bool extract(Files *files, const char *model, const char *from, const char *to, Excerpt *excerpt)
{
    Marks marks = {0};
    for (; *from; from++)
        marks_set(files->arena, &marks, (char[]){*from, 0}, MARK_FROM);
    for (; *to; to++)
        marks_set(files->arena, &marks, (char[]){*to, 0}, MARK_TO);
    const View *view = files_view(files, arena_format(files->arena, "%d.onnx", files->models.count), model);
    State *state = state_build(view->model, NULL, 0, (Settings){0}, NULL, &files->error);
    bool saved = extract_save(state, &marks, files_path(files, "part"), NULL, NULL, files->arena, excerpt,
                              &files->error);
    state_destroy(state);
    return saved;
}

static void parts(void **state)
{
    static const struct {
        const char *model, *from, *to, *part;
    } cases[] = {
        {"input x f32[N,4]; w = f32[4,2]{1}; v = f32[2]{2}; a = Neg(x); b = MatMul(a, w); c = Add(b, v); "
         "value a f32[1,4]",
         "a", "b", "input a f32[N,4]; w = f32[4,2]{1}; b = MatMul(a, w); output b f32[N,2]"},
        /* A stale record is rewritten, and the nodes are sorted. */
        {"input x f32[3], u f32[3]; b = Abs(a); a = Neg(x); c = Add(b, u); value a f32[7]", "", "b",
         "input x f32[3]; a = Neg(x); b = Abs(a); output b f32[3]; value a f32[3]"},
        /* A node that stays cannot also make a tensor that has become an input. */
        {"input x f32[4]; a, b = Split(x, num_outputs=2); c = Add(a, b)", "a", "c",
         "input a f32[2], x f32[4]; a_unused, b = Split(x, num_outputs=2); c = Add(a, b); output c f32[2]"},
        {"input x f32[2]; w = f32[2]; a = Add(x, w)", "w", "a",
         "input w f32[2], x f32[2]; a = Add(x, w); output a f32[2]"},
        {"ir 3; opset 9; input x f32[2], w f32[2], v f32[2]; w = f32[2]{1}; v = f32[2]{2}; a = Add(x, w); b "
         "= Add(a, v)",
         "a", "b", "ir 3; opset 9; input a f32[2], v f32[2]; v = f32[2]{2}; b = Add(a, v); output b f32[2]"},
        /* What subgraphs use stays, and so do the functions that they call. */
        {"input x f32[2], k bool[]; a = l.G(x); n = Neg(a); b = If(k, then_branch={ r = l.F(n) }, "
         "else_branch={ s = Abs(n) })\n"
         "function l.F(p) -> (q) { q = l.H(p) }; function l.G(p) -> (q) { q = Abs(p) }; function l.H(p) -> "
         "(q) { q = Neg(p) }",
         "a", "b",
         "input a f32[2], k bool[]; n = Neg(a); b = If(k, then_branch={ r = l.F(n) }, else_branch={ s = "
         "Abs(n) })\n"
         "output b f32[2]; function l.F(p) -> (q) { q = l.H(p) }; function l.H(p) -> (q) { q = Neg(p) }"},
        {"w = external(w.bin, 1) u8[2]; a = Identity(w)", "", "a",
         "w = u8{2,3}; a = Identity(w); output a u8[2]"},
    };
    Files *files = *state;
    test_file_write(files_path(files, "w.bin"), "\1\2\3", 3);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_true(extract(files, cases[i].model, cases[i].from, cases[i].to, &(Excerpt){0}));
        assert_file_is(files, "part", model_text_bytes(files->arena, cases[i].part));
    }
}

static void errors_in_the_part_are_counted(void **state)
{
    const char *model = "input x f32[2], u f32[3]; a = Add(x, u); b = Neg(x); output a, b";
    Excerpt excerpt;
    assert_true(extract(*state, model, "", "a", &excerpt));
    assert_int_equal(excerpt.error_count, 1);
    assert_true(extract(*state, model, "u", "b", &excerpt));
    assert_int_equal(excerpt.error_count, 0);
    assert_contains(excerpt.notes.items[0], "does not use u");
}

static void refusals(void **state)
{
    const char *model = "input x f32[2]; a = my.Op(x); b = If(a, then_branch={ r = Neg(x) })";
    static const char *const cases[][3] = {{"", "r", "inside a subgraph"},
                                           {"z", "b", "no tensor or node"},
                                           {"a", "", "no tensor is marked"},
                                           {"a", "b", "--declare"}};
    Files *files = *state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_false(extract(files, model, cases[i][0], cases[i][1], &(Excerpt){0}));
        assert_contains(error_message(&files->error), cases[i][2]);
        assert_int_equal(files_count(files), i + 1);
    }
}

static void a_mark_is_replaced_and_taken_away(void **state)
{
    Files *files = *state;
    Marks marks = {0};
    marks_set(files->arena, &marks, "a", MARK_TO);
    marks_set(files->arena, &marks, "a", MARK_FROM);
    assert_int_equal(marks_get(&marks, "a"), MARK_FROM);
    marks_set(files->arena, &marks, "a", MARK_NONE);
    assert_int_equal(marks.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILES_TEST(parts),
        FILES_TEST(errors_in_the_part_are_counted),
        FILES_TEST(refusals),
        FILES_TEST(a_mark_is_replaced_and_taken_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
