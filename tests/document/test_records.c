/* What a saved file declares of its tensors. */
#include <string.h>

#include "file/load.h"
#include "tests/document/editing.h"
#include "tests/support/model.h"

typedef struct {
    const char *model, *commands;
    ShapePolicy shapes;
    const char *expected; /* Each scope's inputs but the main ones, then its value_info and its outputs. */
    const char *warning;  /* A part of the one that is given; NULL for none. */
} SaveCase;

static void print_records(Text *out, ValueInfos records)
{
    for (int i = 0; i < records.count; i++) {
        text_format(out, "%s%s ", out->count ? "; " : "", records.items[i].name);
        type_print(out, records.items[i].type);
    }
}

static void check(SaveCase row)
{
    Editing editing = editing_open(row.model, false);
    const char *folder = test_folder_create(editing.arena),
               *path = arena_format(editing.arena, "%s/m.onnx", folder);
    Notes notes = {0};
    assert_true(editing_apply(&editing, row.commands));
    assert_true(
        document_save(editing.document, path, row.shapes, NULL, editing.arena, &notes, &editing.error));
    Model *saved = model_must_open(path);
    test_folder_remove(folder);
    Text text = {.arena = editing.arena};
    for (ScopeId id = 0; id < saved->scopes.count; id++) {
        const Scope *scope = &saved->scopes.items[id];
        print_records(&text, scope->kind == SCOPE_SUBGRAPH ? scope->inputs : (ValueInfos){0});
        print_records(&text, scope->value_info);
        print_records(&text, scope->kind == SCOPE_FUNCTION ? (ValueInfos){0} : scope->outputs);
    }
    assert_string_equal(text_string(&text), row.expected);
    assert_int_equal(notes.count, row.warning != NULL);
    if (row.warning && notes.count)
        assert_holds(notes.items[0], row.warning);
    model_close(saved);
    editing_close(&editing);
}

#define CHAIN                                                                                           \
    "input x f32[1,3]; a = Relu(x); b = Relu(a); y = Concat(b, b, axis=0); value a f32[1,3]; output y " \
    "f32[2,3]"

static void records_follow_the_edit(void **state)
{
    (void)state;
    check((SaveCase){CHAIN, "batch N", SHAPES_KEEP, "a f32[N, 3]; y f32[2*N, 3]"});
    check((SaveCase){CHAIN, "batch N", SHAPES_ALL, "a f32[N, 3]; b f32[N, 3]; y f32[2*N, 3]"});
    check((SaveCase){CHAIN, "batch N", SHAPES_NONE, "y f32[2*N, 3]"});
    check((SaveCase){CHAIN, "batch ?", SHAPES_KEEP, "a f32[?, 3]; y f32[?, 3]"});
    check((SaveCase){CHAIN, "input x=4", SHAPES_KEEP, "a f32[4]; y f32[8]"});
}

static void without_edits_only_a_policy_changes_records(void **state)
{
    (void)state;
    const char *stale =
        "input x f32[2]; a = Relu(x); y = Relu(a); value a f32[-1], stray f32[1]; output y f32[n]";
    check((SaveCase){stale, "", SHAPES_KEEP, "a f32[-1]; stray f32[1]; y f32[n]"});
    check((SaveCase){stale, "", SHAPES_ALL, "a f32[2]; y f32[2]"});
    check((SaveCase){stale, "", SHAPES_NONE, "y f32[2]"});
}

static void a_size_that_depends_on_the_data_is_unknown(void **state)
{
    (void)state;
    check((SaveCase){"input x f32[1,3]; y = NonZero(x); output y i64[2,3]", "batch 4", SHAPES_KEEP,
                     "y i64[2, ?]"});
    const char *named = "input x f32[N,3], z f32[2]; y = NonZero(x); output y i64[2,found]";
    check((SaveCase){named, "batch 4", SHAPES_KEEP, "y i64[2, found]"});
    /* As an input's name it would claim that two sizes are equal. */
    check((SaveCase){named, "dim N=found", SHAPES_KEEP, "y i64[2, ?]"});
}

static void a_number_that_is_false_for_an_empty_input_is_not_written(void **state)
{
    (void)state;
    check((SaveCase){"input x f32[4,3]; y = Slice(x, [0], [1], [0]); output y f32[?,3]", "batch N",
                     SHAPES_KEEP, "y f32[?, 3]"});
    check((SaveCase){"input x f32[4,3]; y = Slice(x, [0], [1], [0]); output y f32[1,3]", "batch N",
                     SHAPES_KEEP, "y f32[1, 3]"});
}

#define PLUGINS                                                                                  \
    "input x f32[1,3], z f32[5]; a = my.Plugin(x); y = Relu(a); b = my.Plugin(z); w = Relu(b); " \
    "value a f32[1,7], b f32[9]; output y f32[1,7], w f32[9]"

static void what_cannot_be_inferred_stays_only_if_no_edit_reaches_it(void **state)
{
    (void)state;
    check((SaveCase){PLUGINS, "input x=4,3", SHAPES_KEEP, "b f32[9]; y f32[?, ?]; w f32[9]",
                     "output y cannot be inferred"});
    check((SaveCase){PLUGINS, "input x=4,3 | declare a=f32[4,7]", SHAPES_NONE,
                     "a f32[4, 7]; y f32[4, 7]; w f32[9]"});
}

#define NAMED_PLUGINS                                                                  \
    "input x f32[N,S], z f32[N]; a = my.Plugin(x, z); b = my.Plugin(a); y = Relu(b); " \
    "value a f32[N,2*S,7], b f32[S,N,own]; output y f32[S,N,own]"

static void a_record_in_the_inputs_names_follows_them(void **state)
{
    (void)state;
    check((SaveCase){NAMED_PLUGINS, "dim S=5", SHAPES_KEEP,
                     "a f32[N, 10, 7]; b f32[5, N, own]; y f32[5, N, own]"});
    check((SaveCase){NAMED_PLUGINS, "input x=2,T | input z=2", SHAPES_KEEP,
                     "a f32[2, 2*T, 7]; b f32[T, 2, own]; y f32[T, 2, own]"});
    /* The file says nothing of sizes that it had as equal, of another rank, or of another fixed size. */
    check((SaveCase){NAMED_PLUGINS, "input x=2,S", SHAPES_KEEP, "y f32[?, ?, own]", "output y"});
    check((SaveCase){NAMED_PLUGINS, "input x=N,S,1", SHAPES_KEEP, "y f32[?, ?, own]", "output y"});
    check((SaveCase){"input x f32[N,3]; y = my.Plugin(x); output y f32[N,3]", "input x=N,4", SHAPES_KEEP,
                     "y f32[?, ?]", "output y"});
    /* A record of numbers only may be what one traced run gave. */
    check((SaveCase){"input x f32[N,3]; y = my.Plugin(x); output y f32[1,3]", "dim N=4", SHAPES_KEEP,
                     "y f32[?, ?]", "output y"});
}

static void a_record_that_a_runtime_needs_is_never_dropped(void **state)
{
    (void)state;
    check((SaveCase){"input x f32[1,3]; w = weight f32[3]; y = my.Search(x, decoder={input i f32[3]; "
                     "m = Add(i, w); o = Neg(m); value w f32[3], m f32[3]; output o f32[3]}); output y f32",
                     "", SHAPES_NONE, "y f32; i f32[3]; w f32[3]; o f32[3]"});
}

static void subgraphs_are_rewritten_too(void **state)
{
    (void)state;
    check((SaveCase){
        "input x f32[1,3], n i64[]; y = Loop(n, _, x, body={input i i64[1], c bool[], v f32[1,3]; "
        "m = Relu(v); o = Neg(m); k = Identity(c); value m f32[1,3]; output k bool[], o f32[1,3]}); "
        "output y f32[1,3]",
        "input x=N,3", SHAPES_KEEP,
        "y f32[N, 3]; i i64[1]; c bool[]; v f32[N, 3]; m f32[N, 3]; k bool[]; o f32[N, 3]"});
    check(
        (SaveCase){"input x f32[1,3], c bool[]; y = If(c, then_branch={p = my.Plugin(x); output p f32[1,3]}, "
                   "else_branch={q = Relu(x); output q f32[1,3]}); output y f32[1,3]",
                   "input x=N,3", SHAPES_KEEP, "y f32[?, ?]; p f32; q f32[N, 3]", "output y"});
}

#define CALLS                                                                                            \
    "function local.F(a) -> (b) { m = Relu(a); b = Neg(m); value m f32[1] }; input x f32[1], z f32[1]; " \
    "y = local.F(x); w = local.F(z); output y f32[1], w f32[1]"

static void a_function_records_only_what_holds_for_every_call(void **state)
{
    (void)state;
    check((SaveCase){CALLS, "input *=4", SHAPES_KEEP, "y f32[4]; w f32[4]; m f32[4]"});
    check((SaveCase){CALLS, "input z=4", SHAPES_KEEP, "y f32[1]; w f32[4]"});
}

static void containers_keep_their_kind(void **state)
{
    (void)state;
    check((SaveCase){"input x f32[1,3]; y = SequenceConstruct(x, x); output y seq<f32[1,3]>", "batch N",
                     SHAPES_KEEP, "y seq<f32[N, 3]>"});
    check((SaveCase){
        "input x f32[1,2]; y = ai.onnx.ml.ZipMap(x, classlabels_int64s=[0,1]); output y seq<map<i64,f32>>",
        "batch N", SHAPES_KEEP, "y seq<map<i64, f32>>"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_follow_the_edit),
        cmocka_unit_test(without_edits_only_a_policy_changes_records),
        cmocka_unit_test(a_size_that_depends_on_the_data_is_unknown),
        cmocka_unit_test(a_number_that_is_false_for_an_empty_input_is_not_written),
        cmocka_unit_test(what_cannot_be_inferred_stays_only_if_no_edit_reaches_it),
        cmocka_unit_test(a_record_in_the_inputs_names_follows_them),
        cmocka_unit_test(a_record_that_a_runtime_needs_is_never_dropped),
        cmocka_unit_test(subgraphs_are_rewritten_too),
        cmocka_unit_test(a_function_records_only_what_holds_for_every_call),
        cmocka_unit_test(containers_keep_their_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
