/* Every spelling of an edit, and what it does to the inputs. */
#include <string.h>

#include "base/limits.h"
#include "edit/inputs.h"
#include "tests/document/editing.h"

#define ONE "input x f32[1,3]; w = f32[3]; y = Add(x, w)"
#define ODD                                                                                                 \
    "input \"input_1\" f32[1], \"input_1:0\" f32[2], \"a=b\" f32[3], \"c[0]\" f32[4], \"d e/f.g\" f32[5]; " \
    "Relu(input_1)"
#define CACHES "input ids i64[B,S], past_0 f32[B,2,P,4], past_1 f32[B,2,P,4]; Relu(past_0)"
#define SUM "input cache f32[past], fresh f32[seq], mask f32[\"past + seq\"]; Relu(mask)"
#define CHECK(cases, column_major) check_edit_cases(cases, COUNT_OF(cases), column_major)

static void shapes_are_read_as_other_tools_write_them(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {ONE, "input x=8,3", "x f32[8, 3]"},
        {ONE, "input x:8,3", "x f32[8, 3]"},
        {ONE, "input x:8x3", "x f32[8, 3]"},
        {ONE, "input x=8\u00d73", "x f32[8, 3]"},
        {ONE, "input x:[8, 3]", "x f32[8, 3]"},
        {ONE, "input x[8,3]", "x f32[8, 3]"},
        {ONE, "input x = (8, 3)", "x f32[8, 3]"},
        {ONE, "input x={8,3}", "x f32[8, 3]"},
        {ONE, "input x=[8 3]", "x f32[8, 3]"},
        {ONE, "input x=torch.Size([8, 3])", "x f32[8, 3]"},
        {ONE, "input x=float32[8,3]", "x f32[8, 3]"},
        {ONE, "input f16[8,3]", "x f16[8, 3]"},
        {ONE, "input 8,3", "x f32[8, 3]"},
        {ONE, "input 8x3", "x f32[8, 3]"},
        {ONE, "input (:N, 3)", "x f32[N, 3]"},
        {ONE, "input :N,3", "x f32[N, 3]"},
        {ONE, "input N,:C", "x f32[N, C]"},
        {ONE, "input x=(3,)", "x f32[3]"},
        {ONE, "input x[3]", "x f32[3]"},
        {ONE, "input x=[]", "x f32[]"},
        {ONE, "input x=0,3", "x f32[0, 3]"},
        {ONE, "input x=?,-1,None,missing,:", "x f32[?, ?, ?, ?, ?]"},
        {ONE, "input x=batch,:b,'c',\"d,e\",'8',batch size", "x f32[batch, b, c, d,e, 8, batch size]"},
        {ONE, "input x=N,2*N,max(N, 2),2*3", "x f32[N, 2*N, max(N, 2), 6]"},
        {ONE, "input x:Nx3xHxW", "x f32[N, 3, H, W]"},
        {ONE, "input x:-1x3x?x8", "x f32[?, 3, ?, 8]"},
        {ONE, "input x:max_lenx3x4", "x f32[max_len, 3, 4]"},
        {ONE, "input x=idx0", "x f32[idx0]"},
        {ONE, "input x=max_boxes", "x f32[max_boxes]"},
        {ONE, "input x=[past + 1]", "x f32[past + 1]"},
        {CACHES, "input ids:1x2,past_0:1x2x3x4",
         "ids i64[1, 2]; past_0 f32[1, 2, 3, 4]; past_1 f32[B, 2, P, 4]"},
        {CACHES, "input past_1[1,2], ids[7]", "ids i64[7]; past_0 f32[B, 2, P, 4]; past_1 f32[1, 2]"},
        {"input s seq<f32[2]>; SequenceLength(s)", "input s=N,3", "s seq<f32[N, 3]>"},
    };
    CHECK(cases, false);
}

static void look_alikes_are_read_as_ascii(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {ONE, "input \u22121,3", "x f32[?, 3]"},
        {ONE, "input x=\u20131,\uff0d\uff11,'\u22121'", "x f32[?, ?, ?]"},
        {ONE, "input x=\uff11\uff16,2\uff14,\u0663", "x f32[16, 24, 3]"},
        {ONE, "input x\uff1d\uff3b\uff18\uff0c\u3000\uff13\uff3d", "x f32[8, 3]"},
        {ONE, "input x:Nx\uff13\uff58\uff18", "x f32[N, 3, 8]"},
        {ONE, "input x=\u200b8,\ufeff3", "x f32[8, 3]"},
        {ONE, "input x[\u22121]=\uff18", "x f32[1, 8]"},
        {ONE, "input x=N,N\u22121", "x f32[N, N-1]"},
        {ONE, "batch \uff18", "x f32[8, 3]"},
        {CACHES, "dim B\uff1d\uff18 | dim S=\u20141",
         "ids i64[8, ?]; past_0 f32[8, 2, P, 4]; past_1 f32[8, 2, P, 4]"},
        {ONE, "input x=\u5165\u529b\uff11,'a\u2013b'", "x f32[\u5165\u529b\uff11, a\u2013b]"},
        {ONE, "input x=\u22122,3", "!cannot be -2"},
        {ONE, "input x=\uff11\uff0e\uff15", "!whole number"},
        {ONE, "input x=1\u202f280", "!is no dim"},
        {ONE, "input x=1,024", "!without separators"},
    };
    CHECK(cases, false);
}

static void a_slip_is_refused_rather_than_taken_for_a_name(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {ONE, "input x", "!the dims are missing"},
        {ONE, "input x=", "!the dims are missing"},
        {ONE, "input x=1,,3", "!a dim is missing"},
        {ONE, "input x=-2,3", "!cannot be -2"},
        {ONE, "input x=1.5,3", "!whole number"},
        {ONE, "input x=1e3,3", "!whole number"},
        {ONE, "input x=1..8,3", "!range"},
        {ONE, "input x=99999999999999999999,3", "!too large"},
        {ONE, "input x=[1,3", "!is no dim"},
        {ONE, "input x=1,3]", "!is no dim"},
        {ONE, "input x=1;3", "!is no dim"},
        {ONE, "input x=22o,3", "!is no dim"},
        {ONE, "input x=1x3x", "!a dim is missing"},
        {ONE, "input x:1x3,z:1x4", "!no input matches 'z'"},
        {ONE, "input x=flot32[1,3]", "!no element type"},
        {ONE, "input data=1,3", "!no input matches 'data'; the input is x"},
        {ONE, "input data:1,3", "!no input matches 'data'"},
        {ONE, "input data[1,3]", "!no input matches 'data'"},
        {ONE, "input x:0=1,3", "!no input matches 'x:0'"},
        {ONE, "input w=3", "!'w' is an initializer"},
        {ONE, "input y=1,3", "!'y' is computed"},
        {CACHES, "input 1,3", "!the inputs are ids, past_0 and past_1"},
        {"input m map<i64,f32>; Identity(m)", "input m=2", "!holds no tensors"},
        {ONE, "fold now", "!takes no argument"},
        {ONE, "repair key=0", "!from 1"},
    };
    CHECK(cases, false);
}

static void real_names_decide_where_a_name_ends(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {ODD, "input input_1:0=7 | input a=b=8 | input c[0]=9 | input d e/f.g:6",
         "input_1 f32[1]; input_1:0 f32[7]; a=b f32[8]; c[0] f32[9]; d e/f.g f32[6]"},
        {ODD, "input input_1:7 | input input_1:0:8 | input c[0][0]=N",
         "input_1 f32[7]; input_1:0 f32[8]; a=b f32[3]; c[0] f32[N]; d e/f.g f32[5]"},
        {"input \"a*\" f32[1], ab f32[1]; Relu(ab)", "input a*=2", "a* f32[2]; ab f32[1]"},
        {"input a f32[1], \"a[0]\" f32[1]; Relu(a)", "input a[0]=2 | input 'a[0]'=3",
         "a f32[2]; a[0] f32[3]"},
        {"input a f32[1], \"a[0]\" f32[1]; Relu(a)", "input a[0]=2,3", "a f32[1]; a[0] f32[2, 3]"},
        {"input \" a \" f32[\" n\"]; Relu(\" a \")", "dim ' n'='it''s '", " a  f32[it's ]"},
        {"input \"0\" f32[1]; Relu(\"0\")", "input 0=4,2", "0 f32[4, 2]"},
    };
    CHECK(cases, false);
}

static void globs_and_single_axes(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {CACHES, "input past_*[2]=9", "ids i64[B, S]; past_0 f32[B, 2, 9, 4]; past_1 f32[B, 2, 9, 4]"},
        {CACHES, "input past_?:1x2", "ids i64[B, S]; past_0 f32[1, 2]; past_1 f32[1, 2]"},
        {CACHES, "input *[0]=1 | input ids[-1]=T",
         "ids i64[1, T]; past_0 f32[1, 2, P, 4]; past_1 f32[1, 2, P, 4]"},
        {CACHES, "input ids:1x4,past*:1x2x5x4",
         "ids i64[1, 4]; past_0 f32[1, 2, 5, 4]; past_1 f32[1, 2, 5, 4]"},
        {CACHES, "input past_?=1,?,3 ids=?,2", "ids i64[?, 2]; past_0 f32[1, ?, 3]; past_1 f32[1, ?, 3]"},
        {CACHES, "input ids[1,4];*_0[7];*1[2]=9", "ids i64[1, 4]; past_0 f32[7]; past_1 f32[B, 2, 9, 4]"},
        {CACHES, "input ids:1x4,past_[!0]:3", "ids i64[1, 4]; past_0 f32[B, 2, P, 4]; past_1 f32[3]"},
        {CACHES, "input ids:1x4,key*:1", "!no input matches 'key*'"},
        {ONE, "input [0]=N", "x f32[N, 3]"},
        {ONE, "input *=N,3", "x f32[N, 3]"},
        {CACHES, "input *[2]=9", "!ids has rank 2, so it has no axis 2"},
        {CACHES, "input key_*=1", "!no input matches 'key_*'"},
        {ONE, "input x[-3]=1", "!no axis -3"},
        {ONE, "input x[99999999999]=1", "!no input can have"},
        {"input x f32; Relu(x)", "input x[0]=1", "!has no shape yet"},
    };
    CHECK(cases, false);
}

static void column_major_reverses_dims_and_axes(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {ONE, "input x=(3, :N)", "x f32[N, 3]"}, {ONE, "input x[1]=N", "x f32[N, 3]"},
        {ONE, "input x[-1]=N", "x f32[N, 3]"},   {ONE, "batch N", "x f32[N, 3]", "x[1]"},
        {ONE, "input x[2]=N", "!no axis 2"},
    };
    CHECK(cases, true);
}

static void a_name_is_replaced_inside_expressions_too(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {CACHES, "dim B=8", "ids i64[8, S]; past_0 f32[8, 2, P, 4]; past_1 f32[8, 2, P, 4]"},
        {CACHES, "dim B=N | dim N=?", "ids i64[?, S]; past_0 f32[?, 2, P, 4]; past_1 f32[?, 2, P, 4]"},
        {"input x f32[2]; Relu(x)", "input x=float64", "x f64[2]", "no kernels for the new element type"},
        {"input x f32[N,3]; Relu(x)", "input x=2*N,3", "x f32[2*N, 3]"},
        {"input x f32[N,N]; Relu(x)", "dim N=2*N", "x f32[2*N, 2*N]"},
        {SUM, "dim past=0", "cache f32[0]; fresh f32[seq]; mask f32[seq]"},
        {SUM, "dim past=3 | dim seq=5", "cache f32[3]; fresh f32[5]; mask f32[8]"},
        {SUM, "dim past=seq", "cache f32[seq]; fresh f32[seq]; mask f32[2*seq]"},
        {SUM, "dim past=?", "cache f32[?]; fresh f32[seq]; mask f32[?]"},
        {SUM, "dim past + seq=T", "cache f32[past]; fresh f32[seq]; mask f32[T]"},
        {SUM, "input cache=3 | input fresh[0]=5", "cache f32[3]; fresh f32[5]; mask f32[8]",
         "into the names"},
        {"input a f32[p,s], b f32[p+s]; Relu(a)", "input a=3,5", "a f32[3, 5]; b f32[8]"},
        {"input a f32[p,p], b f32[p+1]; Relu(a)", "input a=3,5", "a f32[3, 5]; b f32[?]"},
        {"input a f32[p], c f32[p], b f32[p+1]; Relu(a)", "input a=3", "a f32[3]; c f32[p]; b f32[p+1]"},
        {"input a f32[batch], b f32[\"batch-size\"]; Relu(a)", "dim batch=2", "a f32[2]; b f32[batch-size]"},
        {"input a f32[?,-1,None,N]; Relu(a)", "dim ?=1", "a f32[1, 1, 1, N]"},
        {"input a f32[n], b f32[\"n - 1\"]; Relu(a)", "dim n=0", "!of b would be -1"},
        {CACHES, "dim batch=8", "!the names are B, S and P"},
        {ONE, "dim N=8", "!or any named dim"},
        {ONE, "dim ?=8", "!no input has an unknown dim"},
        {ONE, "dim N", "!OLD=DIM"},
    };
    CHECK(cases, false);
}

#define LSTM(operand, rest) \
    "LSTM@lstm(" operand ", weight f32[1,16,2], weight f32[1,16,4]" rest ", hidden_size=4)"
#define CONV(operand) "Conv@conv(" operand ", weight f32[4,3,3,3])"

static void the_batch_axis_is_found(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {ONE, "batch N", "x f32[N, 3]", "the batch axis is x[0]"},
        {"input x f32[5,1,2]; " LSTM("x", ""), "batch N", "x f32[5, N, 2]", "x[1] (the batch of LSTM lstm)"},
        {"input x f32[1,5,2]; " LSTM("x", ", layout=1"), "batch N", "x f32[N, 5, 2]"},
        {"input x f32[1,5,2], h f32[1,1,4]; " LSTM("Transpose(x, perm=[1,0,2])", ", _, _, h"), "batch 4",
         "x f32[4, 5, 2]; h f32[1, 4, 4]"},
        {"input x f32[B,S], past f32[2,B,P]; Relu(x)", "batch 4", "x f32[4, S]; past f32[2, 4, P]",
         "as in x"},
        {"input x f32[S,batch_size]; Relu(x)", "batch 4", "x f32[S, 4]"},
        {"input x f32[B,S], at i64[S]; Relu(x)", "batch 4", "x f32[4, S]; at i64[S]", "no batch axis in at"},
        {"input x f32[B,S], k f32[3,3]; Relu(x)", "batch 4", "x f32[4, S]; k f32[3, 3]"},
        {"input x f32[1,3], rate i64[], u f32; Relu(x)", "batch 4", "x f32[4, 3]; rate i64[]; u f32",
         "scalar"},
        {"input x f32[2,3], to i64[2]; Reshape(x, to)", "batch 4", "x f32[4, 3]; to i64[2]",
         "steers Reshape"},
        {"input x f32[1,3,8,8], k f32[3,3]; " CONV("x"), "batch 4", "x f32[4, 3, 8, 8]; k f32[3, 3]"},
        {"input x f32[3,8,8]; " CONV("Unsqueeze(x, [0])"), "batch 4", "!no input has a batch axis"},
        {"input x f32[batch,T,2]; " LSTM("x", ""), "batch 4", "!the signs disagree"},
        {"input a f32[B,S], b f32[S,B]; Relu(a)", "batch 4", "!the signs disagree"},
        {"input a f32[1,8], b f32[2,1,8]; Relu(a)", "batch 4", "!the signs disagree"},
        {"input x f32; Relu(x)", "batch 4", "!x (no shape)"},
        {"input x f32[sequence,1,10], h f32[4,1,20]; Relu(x)", "batch 4", "!that is named sequence"},
        {"input ids i64[B,S], beams i32[1]; Relu(ids)", "batch 4", "ids i64[4, S]; beams i32[1]"},
    };
    CHECK(cases, false);
}

static void an_assertion_flows_on(void **state)
{
    (void)state;
    static const EditCase cases[] = {
        {ONE, "declare z=f32[1]", "!no tensor is called 'z'"},
        {ONE, "declare w=f32[1]", "!initializer"},
        {ONE, "declare y=[1,3]", "!element type of y is missing"},
        {ONE, "declare y", "!TENSOR=TYPE[DIMS]"},
    };
    CHECK(cases, false);
    Editing editing = editing_open("input x f32[N]; boxes = my.Plugin(x); y = Transpose(boxes)", false);
    assert_true(editing_apply(&editing, "declare boxes=int64[N,4] | dim N=7"));
    const State *now = document_state(editing.document);
    Text text = {.arena = editing.arena};
    fact_print(&text, analysis_fact(now->analysis, NULL, view_find_tensor_anywhere(now->view, "y")));
    assert_string_equal(text_string(&text), "i64[4, 7]");
    editing_close(&editing);
}

static void the_rank_has_a_limit(void **state)
{
    (void)state;
    Editing editing = editing_open(ONE, false);
    Text command = {.arena = editing.arena};
    text_append(&command, "input x=3");
    for (int i = 1; i < LIMIT_RANK; i++)
        text_append(&command, ",1");
    assert_true(editing_apply(&editing, text_string(&command)));
    text_append(&command, ",1");
    assert_false(editing_apply(&editing, text_string(&command)));
    assert_holds(error_message(&editing.error), "limit of 64");
    editing_close(&editing);
}

static void a_printed_edit_reads_back(void **state)
{
    (void)state;
    static const char *const commands[] = {"input x=[N, 3]",
                                           "input x=['a,b', '2x3', ?, N + 1]",
                                           "input x=[]",
                                           "input x[-1]=7",
                                           "input x=int64[2]",
                                           "dim N=?",
                                           "declare y=seq<float16[2, N]>",
                                           "batch N",
                                           "repair",
                                           "repair key=2",
                                           "fold",
                                           "declare y=float32"};
    for (int i = 0; i < 2 * COUNT_OF(commands); i++) {
        Editing editing = editing_open(ONE, false);
        char *verb = arena_string(editing.arena, commands[i / 2]), *space = strchr(verb, ' ');
        if (space)
            *space = '\0';
        Edit edit;
        assert_true(edit_parse(editing.arena, document_state(editing.document)->view, verb,
                               space ? space + 1 : "", i % 2, &edit, &editing.error));
        Text text = {.arena = editing.arena, .column_major = i % 2};
        edit_print(&text, &edit);
        assert_string_equal(text_string(&text), commands[i / 2]);
        editing_close(&editing);
    }
}

/* NULL if the argument is refused. */
static const char *reprinted(Editing *editing, const char *argument)
{
    Edits edits = {0};
    if (!edit_parse_all(editing->arena, document_state(editing->document)->view, "input", argument, false,
                        &edits, &editing->error))
        return NULL;
    Text text = {.arena = editing->arena};
    edit_print(&text, &edits.items[0]);
    return text_string(&text) + strlen("input ");
}

static void any_text_is_refused_or_reads_back(void **state)
{
    (void)state;
    static const char *const pieces[] = {"x",  "x=", "x", "=",   ":",      ",",      ",",    "[", "]",
                                         "(",  ")",  "'", " ",   "1",      "23",     "-",    "?", "N",
                                         "ab", "*",  "+", "f32", "\u00d7", "\u00a0", "\xc2", "."};
    Editing editing = editing_open(ONE, false);
    uint32_t random = 1;
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        Text text = {.arena = editing.arena};
        for (int i = 0; i <= round % 8; i++) {
            random = random * 1664525 + 1013904223;
            text_append(&text, pieces[(random >> 16) % COUNT_OF(pieces)]);
        }
        const char *once = reprinted(&editing, text_string(&text)),
                   *twice = once ? reprinted(&editing, once) : NULL;
        if (once && (!twice || strcmp(once, twice) != 0))
            fail_msg("%s is printed as %s, and that as %s", text_string(&text), once,
                     twice ? twice : "an error");
        accepted += once != NULL;
    }
    assert_true(accepted > 1000);
    editing_close(&editing);
}

static void a_list_of_long_names_is_cut_short(void **state)
{
    (void)state;
    Text list = {.arena = arena_create()};
    const char *name = arena_format(list.arena, "%0400d", 1), *names[] = {name, name, name, name, name};
    print_name_list(&list, names, COUNT_OF(names));
    assert_string_equal(text_string(&list), arena_format(list.arena, "%s, %s and 3 more", name, name));
    arena_destroy(list.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_of_long_names_is_cut_short),
        cmocka_unit_test(shapes_are_read_as_other_tools_write_them),
        cmocka_unit_test(look_alikes_are_read_as_ascii),
        cmocka_unit_test(a_slip_is_refused_rather_than_taken_for_a_name),
        cmocka_unit_test(real_names_decide_where_a_name_ends),
        cmocka_unit_test(globs_and_single_axes),
        cmocka_unit_test(column_major_reverses_dims_and_axes),
        cmocka_unit_test(a_name_is_replaced_inside_expressions_too),
        cmocka_unit_test(the_batch_axis_is_found),
        cmocka_unit_test(an_assertion_flows_on),
        cmocka_unit_test(the_rank_has_a_limit),
        cmocka_unit_test(a_printed_edit_reads_back),
        cmocka_unit_test(any_text_is_refused_or_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
