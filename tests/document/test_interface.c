/* Edits of the interface: what they save, what that computes, and how they go together with repairs. */
#include <string.h>

#include "edit/recipe.h"
#include "file/load.h"
#include "tests/document/editing.h"
#include "tests/support/model.h"
#include "tests/support/runtime.h"

#define NET \
    "input x f32[1,3,4,5]; a = Relu(x); b = ReduceMax(a, [2,3], keepdims=0); y = Neg(b); output y f32[1,3]"
#define TWO                                                                                            \
    "input p f32[2], q f32[2], idle f32[1]; w = f32[2]{3}; a = Neg(p); b = Mul(q, w); c = Add(a, b); " \
    "output a "                                                                                        \
    "f32[2], c f32[2]"
#define PLUGIN "input x f32[1,3]; a = my.Op(x); y = Relu(a); value a f32[1,7]; output y f32[1,7]"
#define SWITCH                                                                                       \
    "input x f32[2], k bool[1]; y = If(k, then_branch={ t = Neg(x) }, else_branch={ e = Abs(x) }); " \
    "output y f32[2]"

static const char *save(Editing *editing, const char *folder)
{
    const char *path = arena_format(editing->arena, "%s/m.onnx", folder);
    assert_true(document_save(editing->document, path, SHAPES_KEEP, NULL, editing->arena, &(Notes){0},
                              &editing->error));
    return path;
}

static void print_infos(Text *out, const Model *model, ValueInfos infos)
{
    for (int i = 0; i < infos.count; i++) {
        assert_false(model->tensors.items[infos.items[i].tensor].undefined);
        text_format(out, "%s%s ", i ? ", " : "", infos.items[i].name);
        type_print(out, infos.items[i].type);
    }
}

/* "inputs > operators > outputs" of the saved file, and then its metadata. */
static const char *saved_text(Editing *editing)
{
    const char *folder = test_folder_create(editing->arena);
    Model *model = model_must_open(save(editing, folder));
    const Scope *graph = &model->scopes.items[MAIN_SCOPE];
    assert_int_equal(model->flaws.count, 0);
    Text text = {.arena = editing->arena};
    print_infos(&text, model, graph->inputs);
    text_append(&text, " >");
    for (int i = 0; i < graph->nodes.count; i++)
        text_format(&text, " %s", model->nodes.items[graph->nodes.items[i]].op_type);
    text_append(&text, " > ");
    print_infos(&text, model, graph->outputs);
    for (int i = 0; i < model->metadata.count; i++)
        text_format(&text, "; %s=%s", model->metadata.items[i].key, model->metadata.items[i].value);
    model_close(model);
    test_folder_remove(folder);
    return text_string(&text);
}

/* The recipe of the edits, read against the unedited model, gives the same file. */
static void assert_replays(Editing *editing, const char *model, const char *expected)
{
    int count = 0;
    const Edit *edits = document_edits(editing->document, &count);
    Editing again = editing_open(model, false);
    Text recipe = {.arena = again.arena};
    recipe_print(&recipe, edits, count);
    Edits read = {0};
    const Tree *tree = tree_parse(again.arena, "r.yaml", recipe.items, recipe.count, &again.error);
    assert_true(tree && recipe_read_tree(again.arena, tree, document_state(again.document)->view, &read,
                                         &again.error));
    assert_true(document_apply(again.document, read.items, read.count, NULL, &again.error));
    assert_string_equal(saved_text(&again), expected);
    editing_close(&again);
}

static void check_saved(const EditCase *cases, int count)
{
    for (int i = 0; i < count; i++) {
        Editing editing = editing_open(cases[i].model, false);
        const char *before = saved_text(&editing);
        if (!editing_apply(&editing, cases[i].commands))
            fail_msg("%s: %s", cases[i].commands, error_message(&editing.error));
        if (state_blocking_errors(document_state(editing.document)))
            fail_msg("%s: %s", cases[i].commands,
                     document_state(editing.document)->analysis->findings.items[0].message);
        assert_string_equal(saved_text(&editing), cases[i].expected);
        assert_replays(&editing, cases[i].model, cases[i].expected);
        assert_true(document_undo(editing.document, NULL, &editing.error));
        assert_string_equal(saved_text(&editing), before);
        editing_close(&editing);
    }
}

/* Range is from opset 11. Without an import the model runs at the latest opset, and has to go on doing so. */
static void a_cast_does_not_change_the_opset_of_other_nodes(void **state)
{
    (void)state;
    Editing editing =
        editing_open("opset 0, ai.onnx.ml 3; input n i64[]; y = Range(0, n, 1); output y i64[?]", false);
    assert_true(editing_apply(&editing, "cast y=int32"));
    const State *cast = document_state(editing.document);
    assert_int_equal(state_blocking_errors(cast), 0);
    assert_int_equal(view_opset(cast->view, MAIN_SCOPE, ""), 0);
    editing_close(&editing);

    editing = editing_open(
        "opset 0, ai.onnx.ml 3; input x f32[2]; y = ai.onnx.ml.Binarizer(x); output y f32[2]", false);
    assert_true(editing_apply(&editing, "cast y=int32"));
    assert_int_equal(view_opset(document_state(editing.document)->view, MAIN_SCOPE, ""), 9);
    editing_close(&editing);
}

static void names_and_metadata(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {NET, "rename x=in | rename y=x | rename a=y | input in[0]=N",
         "in f32[N, 3, 4, 5] > Relu ReduceMax Neg > x f32[N, 3]"},
        {NET, "rename x='a=b' | input 2,3,4,5", "a=b f32[2, 3, 4, 5] > Relu ReduceMax Neg > y f32[2, 3]"},
        {SWITCH, "rename x=seen | rename t=inner", "seen f32[2], k bool[1] > If > y f32[2]"},
        {"metadata a one; metadata b two; input x f32[1]; y = Neg(x); output y f32[1]",
         "metadata a= | metadata b=x=1 | metadata c=null", "x f32[1] > Neg > y f32[1]; b=x=1; c=null"},
    };
    check_saved(cases, COUNT_OF(cases));
}

static void casts_and_layouts(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {NET, "layout x=NCHW:HWC | cast x=u8 | layout y=NC:C | cast y=f16",
         "x u8[4, 5, 3] > Cast Transpose Unsqueeze Relu ReduceMax Neg Squeeze Cast > y f16[3]"},
        {NET, "layout x=NCHW:NHWC | input x=N,H,9,3 | input x[-1]=C",
         "x f32[N, H, 9, C] > Transpose Relu ReduceMax Neg > y f32[N, C]"},
        {NET, "cast x=u8 | layout x=NCHW:HWC | cast x=f32 | layout x=HWC:NCHW",
         "x f32[1, 3, 4, 5] > Relu ReduceMax Neg > y f32[1, 3]"},
        {TWO, "cast [pqa]=f64",
         "p f64[2], q f64[2], idle f32[1] > Cast Cast Neg Mul Add Cast > a f64[2], c f32[2]"},
        {"input x f32[N,2]; y = Neg(x); output y f32[N,2]", "layout *=NC:C",
         "x f32[2] > Unsqueeze Neg Squeeze > y f32[2]"},
        /* What is recorded behind an operator with no rule still holds. */
        {PLUGIN, "layout x=AB:BA | cast x=f16 | rename x=z | rename a=b | layout y=AB:B",
         "z f16[3, 1] > Cast Transpose Op Relu Squeeze > y f32[7]"},
        {PLUGIN, "cast x=f16 | input x=2,3 | repair a=1", "x f16[2, 3] > Cast Op Relu > y f32[?, ?]"},
    };
    check_saved(cases, COUNT_OF(cases));
}

static void an_adapter_cancels_its_opposite(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {"input x u8[2,3]; y = Relu(Transpose(Cast(x, to=f32), perm=[1,0])); output y f32[3,2]",
         "cast x=f32 | layout x=AB:BA", "x f32[3, 2] > Relu > y f32[3, 2]"},
        {"input x u8[2,3]; y = Relu(Cast(Transpose(x, perm=[1,0]), to=f32)); output y f32[3,2]",
         "cast x=f32 | layout x=AB:BA", "x f32[3, 2] > Relu > y f32[3, 2]"},
        {"input x f16[2]; y = Cast(Relu(x), to=f32); output y f32[2]", "cast y=f16",
         "x f16[2] > Relu > y f16[2]"},
        /* Another reader still gets the old type. */
        {"input x u8[2]; y = Relu(Cast(x, to=f32)); z = Abs(x); output y f32[2], z u8[2]", "cast x=f32",
         "x f32[2] > Cast Relu Abs > y f32[2], z u8[2]"},
        /* This Cast rounds, and that one is all there is between two names. */
        {"input x f32[2]; y = Cast(Relu(x), to=i32); output y i32[2]", "cast y=f32",
         "x f32[2] > Relu Cast Cast > y f32[2]"},
        {"input x f16[2]; y = Cast(x, to=f32); output y f32[2]", "cast y=f16",
         "x f16[2] > Cast Cast > y f16[2]"},
    };
    check_saved(cases, COUNT_OF(cases));
}

static void outputs_cuts_and_bound_inputs(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {NET, "add-output [ab]",
         "x f32[1, 3, 4, 5] > Relu ReduceMax Neg > y f32[1, 3], a f32[1, 3, 4, 5], b f32[1, 3]"},
        {TWO, "drop-output c", "p f32[2], idle f32[1] > Neg > a f32[2]"},
        {TWO, "cast a=f16 | drop-output a", "p f32[2], q f32[2], idle f32[1] > Neg Mul Add > c f32[2]"},
        {TWO, "to b | repair | to a", "p f32[2], q f32[2] > Neg Mul > b f32[2], a f32[2]"},
        {NET, "batch N | from a | to b | rename a=x | rename b=y | cast x=u8",
         "x u8[N, 3, 4, 5] > Cast ReduceMax > y f32[N, 3]"},
        {NET, "from a | input 2,3,H,W", "a f32[2, 3, H, W] > ReduceMax Neg > y f32[2, 3]"},
        {TWO, "input q=1 | bind q=5 | from q | to b", "q f32[1] > Mul > b f32[2]"},
        {SWITCH, "bind k=true | fold", "x f32[2] > Neg > y f32[2]"},
        {"ir 3; opset 9; input x f32[2], k f32[2]; y = Add(x, k); output y f32[2]", "bind k=1",
         "x f32[2], k f32[2] > Add > y f32[2]"},
        {"input x f32[2,3]; a = Relu(x); y = Reshape(a, Shape(x)); output y f32[2,3]", "from a | fold",
         "a f32[2, 3] > Reshape > y f32[2, 3]"},
    };
    check_saved(cases, COUNT_OF(cases));
}

static void what_cannot_be_met_names_the_tensor(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {NET, "rename x=a", "!x cannot be called a"},
        {SWITCH, "rename x=t", "!x cannot be called t"},
        {NET, "rename x=z | input x=1", "!no input matches 'x'; the input is z"},
        {TWO, "rename p=z | input 3", "!say which input"},
        {NET, "cast a=u8", "!no input or output matches 'a'"},
        {NET, "cast x=byte", "!'byte' is no element type"},
        {NET, "cast x=complex64", "!x cannot be cast"},
        {"opset 12; input x f32[1]; y = Neg(x)", "cast y=bf16", "!from opset 13 on"},
        {"input x f32[1]; output x f32[1]", "cast x=u8", "!both an input and an output"},
        {NET, "cast x=u8 | add-output x", "!both an input and an output"},
        {NET, "cast x=u8 | input x=f16", "!x has been cast to uint8"},
        {NET, "layout x=NCHW:NHW", "!axis C of x has size 3"},
        {NET, "layout y=NC:C | batch 2", "!axis N of y has size 2"},
        {NET, "layout x=CHW:HWC", "!x has rank 4"},
        {NET, "layout y=NCH:NHC", "!y has rank 2"},
        {NET, "layout x=NCHH:NHHC", "!the letter H stands for two axes"},
        {NET, "layout x=NCHW:HWC | batch N", "!dropped the batch axis of x"},
        {NET, "layout x=NCHW:TNCHW | input x[0]=2", "!axis 0 of x was added"},
        {NET, "layout x=NCHW:HWC | input x=1,3,4,5", "!rank 3, not 4"},
        {NET, "drop-output y", "!without y the model would have no output"},
        {NET, "to a | rename a=z | to b", "!no tensor or node called 'b'"},
        {SWITCH, "add-output t", "!inside a subgraph"},
        {SWITCH, "input k=true", "!--bind k=true"},
        {SWITCH, "bind k=2", "!k is bool, which cannot hold"},
        {TWO, "bind p=1,2,3", "!p is f32[2], but the value is f32[3]"},
        {TWO, "bind p=[[1],[2,3]]", "!the value for p must be"},
        {TWO, "input p=N | bind p=1", "!fills only a fixed shape"},
        {TWO, "input p=100000,100000 | bind p=1", "!at most"},
        {"input n u8[]; y = Abs(n)", "bind n=1.5", "!n is uint8, which cannot hold"},
        {"input n u8[]; y = Abs(n)", "bind n=256", "!n is uint8, which cannot hold"},
    };
    check_edit_cases(cases, COUNT_OF(cases), false);
}

static NdArray run_edited(Arena *arena, const char *model, const char *commands, NdArray input)
{
    Editing editing = editing_open(model, false);
    assert_true(editing_apply(&editing, commands));
    assert_int_equal(state_blocking_errors(document_state(editing.document)), 0);
    const char *folder = test_folder_create(arena);
    Runner *runner = runner_open(arena, save(&editing, folder));
    NdArrays outputs = runner_run(runner, (NdArrays){&input, 1, 1});
    if (runner->error)
        fail_msg("%s: %s", commands, runner->error);
    runner_close(runner);
    test_folder_remove(folder);
    editing_close(&editing);
    return outputs.items[0];
}

static NdArray counting(Arena *arena, ElementType element, int rank, const int64_t *dims)
{
    NdArray array = ndarray_zeros(arena, element, rank, dims);
    for (int64_t i = 0; i < array.count; i++)
        array.values[i] = (double)i;
    return array;
}

static void assert_values(Arena *arena, NdArray found, const char *expected)
{
    Text text = {.arena = arena};
    text_append(&text, ndarray_type_text(arena, found));
    for (int64_t i = 0; i < found.count; i++)
        text_format(&text, " %g", found.values[i]);
    assert_string_equal(text_string(&text), expected);
}

static void the_numbers_go_through_the_adapters(void **state)
{
    (void)state;
    runtime_require();
    Arena *arena = arena_create();
    /* Before opset 13 the axes of Squeeze and Unsqueeze are an attribute. */
    for (int opset = 11; opset <= 13; opset += 2) {
        const char *model =
            arena_format(arena, "opset %d; input x f32[1,2,2,3]; y = Neg(x); output y f32[1,2,2,3]", opset);
        assert_values(arena,
                      run_edited(arena, model, "layout x=NCHW:HWC | cast x=u8",
                                 counting(arena, ELEMENT_UINT8, 3, (int64_t[]){2, 3, 2})),
                      "f32[1, 2, 2, 3] -0 -2 -4 -6 -8 -10 -1 -3 -5 -7 -9 -11");
        assert_values(arena,
                      run_edited(arena, model, "layout y=NCHW:HWTC | cast y=i32",
                                 counting(arena, ELEMENT_FLOAT32, 4, (int64_t[]){1, 2, 2, 3})),
                      "i32[2, 3, 1, 2] 0 -6 -1 -7 -2 -8 -3 -9 -4 -10 -5 -11");
    }
    const char *sum = "input x f32[2,2], k f32[2,2]; y = Add(x, k); output y f32[2,2]";
    NdArray square = counting(arena, ELEMENT_FLOAT32, 2, (int64_t[]){2, 2});
    assert_values(arena, run_edited(arena, sum, "bind k=0.5", square), "f32[2, 2] 0.5 1.5 2.5 3.5");
    assert_values(arena, run_edited(arena, sum, "bind k=[[10, 20], [30, 40]]", square),
                  "f32[2, 2] 10 21 32 43");
    arena_destroy(arena);
}

#define FLATTEN "input x f32[1,2,3]; a = Relu(x); f = Reshape(a, [1,6]); y = Abs(f); output y f32[1,6]"

static void a_resized_input_is_repaired_behind_its_adapter(void **state)
{
    (void)state;
    runtime_require();
    Arena *arena = arena_create();
    static const char *const orders[] = {
        "batch 2 | layout x=NCL:LNC | cast x=u8 | rename x=z | repair",
        "repair | layout x=NCL:LNC | cast x=u8 | rename x=z | input z=3,N,2"};
    for (int i = 0; i < COUNT_OF(orders); i++)
        assert_values(
            arena,
            run_edited(arena, FLATTEN, orders[i], counting(arena, ELEMENT_UINT8, 3, (int64_t[]){3, 2, 2})),
            "f32[2, 6] 0 4 8 1 5 9 2 6 10 3 7 11");
    assert_values(arena,
                  run_edited(arena, FLATTEN, "from a | batch 2 | repair",
                             counting(arena, ELEMENT_FLOAT32, 3, (int64_t[]){2, 2, 3})),
                  "f32[2, 6] 0 1 2 3 4 5 6 7 8 9 10 11");
    arena_destroy(arena);
}

/* The codes of the errors, and the keys of the repairs with their numbers of readings. */
static const char *verdict(Arena *arena, const char *model, const char *commands)
{
    Editing editing = editing_open(model, false);
    assert_true(editing_apply(&editing, commands));
    const State *state = document_state(editing.document);
    Text text = {.arena = arena};
    for (int i = 0; i < state->analysis->findings.count; i++)
        text_format(&text, "%s; ", finding_code_name(state->analysis->findings.items[i].code));
    for (int i = 0; i < state->repairs.count; i++)
        text_format(&text, "%s %d; ", state->repairs.items[i].key, state->repairs.items[i].reading_count);
    editing_close(&editing);
    return text_string(&text);
}

#define MEAN "input x f32[1,144]; a = Relu(x); s = ReduceSum(a, [1]); y = Div(s, 144.0); output y f32[1,1]"
#define LEARNED "input x f32[1,6]; a = Relu(x); y = MatMul(a, weight f32[6,2]); output y f32[1,2]"
#define SQUARE "input x f32[1,16]; y = Reshape(x, [1,4,4]); output y f32[1,4,4]"

static void adapters_change_no_repair_question_or_refusal(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    static const char *const models[] = {MEAN, LEARNED, SQUARE};
    for (int i = 0; i < COUNT_OF(models); i++) {
        const char *plain = verdict(arena, models[i], "input x=1,64");
        assert_true(*plain);
        assert_string_equal(
            verdict(arena, models[i], "input x=1,64 | layout x=NL:LN | cast *=f16 | rename x=z"), plain);
        assert_string_equal(verdict(arena, models[i], "rename x=z | layout z=NL:L | cast z=u8 | input z=64"),
                            plain);
    }
    assert_string_equal(verdict(arena, MEAN, "input x=1,64 | bind x=1"),
                        verdict(arena, MEAN, "input x=1,64"));
    /* An answer follows its node's new name. */
    assert_string_equal(verdict(arena, SQUARE, "input x=1,64 | repair y=1 | rename y=z"),
                        verdict(arena, SQUARE, "input x=1,64 | rename y=z | repair z=1"));
    arena_destroy(arena);
}

static void what_is_cut_away_needs_no_repair(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {LEARNED, "input x=1,8 | to a", "x f32[1, 8] > Relu > a f32[1, 8]"},
        {LEARNED, "add-output a | drop-output y | input x=1,8", "x f32[1, 8] > Relu > a f32[1, 8]"},
        {FLATTEN, "batch N | from f", "f f32[N, 6] > Abs > y f32[N, 6]"},
        {MEAN, "input x=1,64 | from a | repair", "a f32[1, 64] > ReduceSum Cast Div > y f32[1, 1]"},
    };
    check_saved(cases, COUNT_OF(cases));
}

static void a_cut_that_hides_an_old_size_is_refused(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    /* After the sum, nothing shows that 144 is a size. */
    assert_string_equal(verdict(arena, MEAN, "input x=1,64 | from s | repair"), "baked-dim; ");
    assert_string_equal(verdict(arena, MEAN, "from s | repair"), "");
    /* The target is right as it is, which shows only while it is computed. */
    const char *computed =
        "input x f32[1,2,4]; n = Slice(Shape(x), [0], [1]); t = Concat(n, [1,-1], axis=0); y = Reshape(x, t)";
    assert_holds(verdict(arena, computed, "batch 3 | from n | repair"), "mixed-samples");
    /* A target that the caller feeds as a whole holds no old size. */
    assert_string_equal(verdict(arena, computed, "batch 3 | from t | repair"), "");
    arena_destroy(arena);
}

static void findings_point_to_the_edits(void **state)
{
    (void)state;
    const char *fixed = "input x f32[1,3,8,6]; y = Conv(x, weight f32[4,3,3,3])";
    const char *open = "input x f32[N,C,H,W]; y = Conv(x, weight f32[4,3,3,3])";
    const char *const cases[][4] = {
        {fixed, "input 1,8,6,3", "input x=[1, 3, 8, 6]", "layout x=NCHW:NHWC"},
        {fixed, "input 16,12,3", "input x=[1, 3, 16, 12]", "layout x=NCHW:HWC"},
        {fixed, "input 6,8,3,1", "input x=[1, 3, 8, 6]", "layout x=ABCD:DCBA"},
        {open, "input N,H,W,3", "input x=[N, 3, H, W]", "layout x=NCHW:NHWC"},
        {fixed, "input x=u8", "input x=float32", "cast x=uint8"},
        {fixed, "input 1,4,8,6", NULL, NULL},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Editing editing = editing_open(cases[i][0], false);
        assert_true(editing_apply(&editing, cases[i][1]));
        const char *declared = editing_inputs(&editing);
        const Finding *finding = &document_state(editing.document)->analysis->findings.items[0];
        if (cases[i][2]) {
            assert_string_equal(finding->remedy, cases[i][2]);
            assert_string_equal(finding->remedy_too, cases[i][3]);
            assert_true(
                editing_apply(&editing, arena_format(editing.arena, "%s | %s", cases[i][2], cases[i][3])));
            assert_int_equal(state_blocking_errors(document_state(editing.document)), 0);
            assert_string_equal(editing_inputs(&editing), declared);
        } else {
            assert_null(finding->remedy);
        }
        editing_close(&editing);
    }
}

static void only_a_zero_of_the_file_is_questioned(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    assert_string_equal(verdict(arena, "input x f32[N,2]; y = Neg(x)", "dim N=0"), "");
    assert_string_equal(verdict(arena, "input x f32[0,N]; y = Neg(x)", "dim N=2"), "zero-dim; ");
    arena_destroy(arena);
}

static void an_adapter_takes_the_name_of_a_repeated_constant(void **state)
{
    (void)state;
    Editing editing =
        editing_open("k = Constant(value=f32[2]{1}); k = Constant(value=f32[2]{2}); output k f32[2]", false);
    assert_true(editing_apply(&editing, "cast k=float64"));
    assert_string_equal(saved_text(&editing), " > Constant Constant Cast > k f64[2]");
    editing_close(&editing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_metadata),
        cmocka_unit_test(a_cast_does_not_change_the_opset_of_other_nodes),
        cmocka_unit_test(casts_and_layouts),
        cmocka_unit_test(an_adapter_cancels_its_opposite),
        cmocka_unit_test(outputs_cuts_and_bound_inputs),
        cmocka_unit_test(what_cannot_be_met_names_the_tensor),
        cmocka_unit_test(the_numbers_go_through_the_adapters),
        cmocka_unit_test(a_resized_input_is_repaired_behind_its_adapter),
        cmocka_unit_test(adapters_change_no_repair_question_or_refusal),
        cmocka_unit_test(what_is_cut_away_needs_no_repair),
        cmocka_unit_test(a_cut_that_hides_an_old_size_is_refused),
        cmocka_unit_test(findings_point_to_the_edits),
        cmocka_unit_test(an_adapter_takes_the_name_of_a_repeated_constant),
        cmocka_unit_test(only_a_zero_of_the_file_is_questioned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
