/* Profiles that users write, through the real program. */
#include <string.h>

#include "target/target.h"
#include "tests/cli/shell.h"

static void every_built_in_profile_loads(void **state)
{
    const Shell *shell = *state;
    int count = 0;

    for (; target_builtin_name(count); count++) {
        const char *command = arena_format(shell->arena, "onnxed check --target %s samples/lenet-baked.onnx",
                                           target_builtin_name(count));
        shell_expect(shell, command, 0, "Not checked for ", NULL);
    }
    assert_true(count > 0);
    shell_expect(shell, "onnxed check --target tensorflow samples/lenet-baked.onnx", 2, NULL,
                 "one of static, onnxruntime, qnn");
}

static void a_profile_can_ask_for_anything_that_the_format_has(void **state)
{
    static const char *const cases[][2] = {
        {"operators: [Relu, ai.onnx.Cast, com.microsoft.Gelu]",
         "Tile grow is in the graph, and Mine needs a model without Tile"},
        {"refused_operators: com.microsoft.Gelu", "a model without com.microsoft.Gelu"},
        {"refused_operators: [tile]", "a model without Tile"},
        {"refused_operators: ['onnx::Tile', EfficientNMS_TRT, .Mine, vendor.Tila]", "a model without Tile"},
        {"refused_operators: [Microsoft.GELU]", "a model without com.microsoft.Gelu"},
        {"operators: [relu, cast, com.microsoft.Gelu, MyPlugin]", "a model without Tile"},
        {"opset: {domain: onnx, min: 22}", "ai.onnx opset 21"},
        {"domains: [ai.onnx]", "a model without com.microsoft"},
        {"types: [float, int64]", "Cast narrow is the first node out of line: its output h is f16"},
        {"{max_size: '10', of: tensors}", "Tile grow is the first node"},
        {"opset: {min: 22}", "needs 22 or later"},
        {"opset: {domain: com.microsoft, min: 2}", "com.microsoft opset 1"},
        {"ranks: [3, 4]", "needs a rank of 3 or 4"},
        {"{refused_shapes: [[null, any]], advice: see the manual}",
         "Mine refuses that shape: see the manual"},
    };
    const Shell *shell = *state;

    shell_write_model(
        shell, "m.onnx",
        "input x f32[N,4]; h = Cast@narrow(Tile@grow(com.microsoft.Gelu(Relu(x)), [1,3]), to=f16)");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write(shell, "p.yaml",
                    arena_format(shell->arena, "version: 1\ntitle: Mine\nrules:\n  - %s\n", cases[i][0]));
        shell_expect(shell, "onnxed check --target p.yaml m.onnx", 1, cases[i][1], NULL);
    }
    shell_write(shell, "p.yaml", "version: 1\nrules:\n- domains: [ONNX, microsoft]\n");
    shell_expect(shell, "onnxed check --target p.yaml m.onnx", 0, "Not checked", NULL);
    shell_write_model(shell, "bare.onnx", "input x f32[4]; Sofmax(com.microsoft.QuickGelu(x))");
    shell_write(shell, "p.yaml", "version: 1\nrules:\n- refused_operators: [QuickGelu, .Sofmax]\n");
    shell_expect(shell, "onnxed check --target p.yaml bare.onnx | grep -c 'a model without'", 1, "2\n", NULL);
    shell_write(shell, "p.yaml",
                "\xef\xbb\xbfversion: '1'\r\nextends: tvm\r\nrules:\r\n- max_rank: 1\r\n  verified: no\r\n");
    shell_expect(shell, "onnxed check --target p.yaml --dim N=2 m.onnx", 0,
                 "TVM may need a rank of at most 1", NULL);
    shell_expect(shell, "onnxed info --target p.yaml --dim N=2 m.onnx", 0, "shape={\"x\": (2, 4)}\n", NULL);
}

static void a_faulty_profile_gets_its_line_and_cause(void **state)
{
    static const char *const cases[][2] = {
        {"", "p.yaml:1: a profile"},
        {"rules: []", "p.yaml:1: a profile starts with \"version: 1\""},
        {"version: 2\nnovelty: 1", "p.yaml:1: this onnxed reads profiles of version 1, not 2"},
        {"version: 1\nrule: []", "p.yaml:2: "},
        {"version: 1\nextends: p.yaml", "p.yaml:2: extends must name a built-in profile"},
        {"version: 1\nusage: cobol", "p.yaml:2: usage must be none, trtexec"},
        {"version: 1\nrules:\n- dims: static", "p.yaml:3: dims must be declared, fixed"},
        {"version: 1\nrules:\n- max_rank: -1", "p.yaml:3: max_rank must not be negative"},
        {"version: 1\nrules:\n- max_rank: 4\n  max_size: 9", "p.yaml:3: max_rank and max_size are two rules"},
        {"version: 1\nrules:\n- advice: none", "p.yaml:3: this rule asks for nothing"},
        {"version: 1\nrules:\n- types: [real]", "p.yaml:3: \"real\" is no element type"},
        {"version: 1\nrules:\n- operators: If, Loop", "p.yaml:3: \"If, Loop\" is no operator's name"},
        {"version: 1\nrules:\n- refused_operators:\n  - If\n  - Sigmiod",
         "p.yaml:5: \"Sigmiod\" is no known operator; did you mean Sigmoid?"},
        {"version: 1\nrules:\n- refused_operators: Convolution",
         "p.yaml:3: \"Convolution\" is no known operator"},
        {"version: 1\nrules:\n- operators: Mat_Mul", "did you mean MatMul?"},
        {"version: 1\nrules:\n- operators: com.microsoft.Gelo", "did you mean com.microsoft.Gelu?"},
        {"version: 1\nrules:\n- opset: {domain: ai.onxx, max: 9}",
         "p.yaml:3: \"ai.onxx\" is no known domain; did you mean ai.onnx?"},
        {"version: 1\nrules:\n- domains: com.mircosoft", "did you mean com.microsoft?"},
        {"version: 1\nrules:\n- opset: {min: 9, max: 7}", "p.yaml:3: min is above max"},
        {"version: 1\nrules:\n- dims: declared\n  of: tensors", "p.yaml:4: \"of\" goes only with"},
    };
    const Shell *shell = *state;

    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write(shell, "p.yaml", cases[i][0]);
        shell_expect(shell, "onnxed check --target p.yaml samples/lenet-baked.onnx", 2, NULL, cases[i][1]);
    }
}

static void edit_refuses_what_the_target_does(void **state)
{
    shell_expect(*state,
                 "onnxed edit --target qnn -o out.onnx samples/mlp-unknown.onnx >/dev/null 2>&1; test $? = 1 "
                 "-a ! -e out.onnx",
                 0, NULL, NULL);
    shell_expect(*state, "onnxed edit --target qnn -i 1,4 -o out.onnx samples/mlp-unknown.onnx", 0, "Wrote",
                 NULL);
}

static void newer_rules_are_read_and_checked(void **state)
{
    static const char *const cases[][2] = {
        {"{dims: fixed, fallback: true}", "goes only with ranks"},
        {"{max_rank: 4, fallback: true, severity: error}", "takes no further key"},
        {"{max_rank: 4, plugins: true}", "goes only with operators"},
        {"kernels: cuda", "kernels must be onnxruntime-cpu"},
    };
    const Shell *shell = *state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write(shell, "p.yaml", arena_format(shell->arena, "version: 1\nrules:\n- %s\n", cases[i][0]));
        shell_expect(shell, "onnxed check --target p.yaml samples/lenet-baked.onnx", 2, NULL, cases[i][1]);
    }
}

static void write_limits(const Shell *shell, const char *limits)
{
    shell_write(
        shell, "p.yaml",
        arena_format(shell->arena, "version: 1\ntitle: Mine\nrules:\n- operator_limits: %s\n", limits));
}

static void a_profile_can_limit_single_operators(void **state)
{
    static const struct {
        const char *limits;
        int status;
        const char *output;
    } cases[] = {
        {"{for: LeakyRelu, attribute: alpha, values: [0.1, 0.2]}", 0, "limits on operators beyond those"},
        {"{for: LeakyRelu, attribute: alpha, values: [0.2, 0.3]}", 1,
         "LeakyRelu leak has alpha = 0.1, and Mine needs 0.2 or 0.3 there"},
        {"{for: leakyrelu, attribute: alpha, absent: true}", 1, "has the attribute alpha"},
        {"{for: Tile, fixed: true}", 1, "Tile grow has the operand input with a dynamic dim"},
        {"{for: Tile, operand: 1, min: 2, max: 3}", 1,
         "has the operand repeats with the value 1, and Mine needs at least 2 and at most 3 there"},
        {"{for: Tile, operand: repeats, min: 1, max: 4}", 0, "0 errors, 0 warnings"},
        /* The repeats follow from the fixed part of a dynamic shape. */
        {"{for: Tile, operand: repeats, constant: true}", 0, "0 errors, 0 warnings"},
        {"{for: Tile, operand: repeats, constant: true}\n  fallback: true", 0, "the first is Tile grow"},
        {"[{for: [Tile, LeakyRelu], output: 0, types: f16}]", 1, "2 errors"},
        {"{for: Tile, ranks: [3, 4]}\n  severity: warning\n  advice: see the manual", 0,
         "of rank 2, and Mine prefers a rank of 3 or 4: see the manual"},
        {"{for: vendor.Thing, operand: 0, types: int8}", 1, "has operand 0 of type float32"},
        {"{for: vendor.Thing, attribute: kind, values: slow}", 1, "has kind = a\\x1bb,"},
    };
    const Shell *shell = *state;

    shell_write_model(shell, "m.onnx",
                      "input x f32[N,4]; Tile@grow(LeakyRelu@leak(x, alpha=0.1), "
                      "Concat([1], Gather(Shape(x), [1]), axis=0))");
    shell_write_model(shell, "vendor.onnx", "input x f32[4]; vendor.Thing(x, kind=\"a\\x1bb\")");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_limits(shell, cases[i].limits);
        shell_expect(shell,
                     strstr(cases[i].limits, "vendor") ? "onnxed check --target p.yaml vendor.onnx"
                                                       : "onnxed check --target p.yaml m.onnx",
                     cases[i].status, cases[i].output, NULL);
    }
}

static void a_faulty_limit_gets_its_line_and_cause(void **state)
{
    static const char *const cases[][2] = {
        {"Conv", "p.yaml:4: operator_limits must be a list"},
        {"[Conv]", "p.yaml:4: a limit must be"},
        {"{Conv: {ranks: 4}}", "unknown key 'Conv'; a limit takes for, operand"},
        {"{ranks: 4}", "a limit needs its operators"},
        {"{for: [], ranks: 4}", "for must not be empty"},
        {"{for: Conv, ranks: [[4]]}", "ranks must list names or numbers"},
        {"{for: Conv}", "this limit asks for nothing"},
        {"{for: Conv, constant: false}", "this limit asks for nothing"},
        {"{for: Conv, constant: maybe}", "constant must be true or false"},
        {"{for: Sigmiod, ranks: 4}", "did you mean Sigmoid?"},
        {"\n  - {for: Conv, ranks: 4}\n  - {for: Conv, operand: weight, constant: true}",
         "p.yaml:6: Conv has no operand \"weight\"; it has X, W, B"},
        {"{for: MaxPool, output: indices, absent: true}",
         "MaxPool has no output \"indices\"; it has Y, Indices"},
        {"{for: [Pad, Add], attribute: mode, values: edge}", "Add has no attribute \"mode\""},
        {"{for: vendor.Thing, operand: X, ranks: 4}", "give a position, counted from 0"},
        {"{for: Conv, operand: -1, ranks: 4}", "operand must not be negative"},
        {"{for: Conv, operand: W, attribute: group, max: 1}", "operand and attribute are two limits"},
        {"{for: Conv, attribute: group, types: int64}", "takes only values, min, max, max_count or absent"},
        {"{for: Conv, operand: B, absent: true, ranks: 1}", "what must be absent can have no other limit"},
        {"{for: Conv, types: real}", "\"real\" is no element type"},
        {"{for: TopK, operand: K, values: few}", "a tensor's value must be a whole number"},
        {"{for: TopK, operand: K, min: 2, max: 1}", "min is above max"},
    };
    const Shell *shell = *state;

    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_limits(shell, cases[i][0]);
        shell_expect(shell, "onnxed check --target p.yaml samples/lenet-baked.onnx", 2, NULL, cases[i][1]);
    }
}

/* The meaning that the rule has without `fallback`, which the built-in profiles no longer use. */
static void a_limit_on_inputs_is_an_error_with_a_remedy(void **state)
{
    shell_write(*state, "p.yaml", "version: 1\nrules:\n- max_size: 16384\n");
    shell_write_model(*state, "m.onnx", "input x f32[1,16385]; Reshape(x, [-1,5])");
    shell_expect(*state, "onnxed check --target p.yaml m.onnx", 1, "fix: --input 'x[1]=16380'", NULL);
}

static void ranges_set_the_sizes_of_a_profile(void **state)
{
    static const char *const refused[][2] = {
        {"--range N=4:2:8", "MIN is above OPT"},
        {"--range N=1:2", "write three sizes"},
        {"--range N", "write DIM=MIN:OPT:MAX"},
        {"--range Q=1:2:3", "'Q'"},
        {"--range size=1:2:3", "size takes 2 numbers each time"},
        {"--range L=2:8:16", "does not work at the ranges' MIN"},
    };
    const Shell *shell = *state;
    shell_write_model(
        shell, "m.onnx",
        "input x f32[N,1,L], y f32[?], size i64[2]; Conv(x, weight f32[1,1,3]); Expand(y, size)");
    shell_expect(
        shell,
        "onnxed info --target tensorrt --range N=1:4:16 --range L=3:8:9 --range 'y[0]=1:1:1' "
        "--range size=2x3:4x5:6x7 m.onnx",
        0,
        "--minShapes=x:1x1x3,y:1,size:2x3 --optShapes=x:4x1x8,y:1,size:4x5 --maxShapes=x:16x1x9,y:1,size:6x7",
        NULL);
    shell_expect(shell, "onnxed info --target tensorrt --range N=2:2:2 m.onnx", 0, "--minShapes=x:2x1x3,",
                 "size is a shape tensor");
    shell_expect(shell, "onnxed info --target tvm --range N=1:2:3 m.onnx", 2, NULL,
                 "needs --target tensorrt");
    for (int i = 0; i < COUNT_OF(refused); i++)
        shell_expect(shell,
                     arena_format(shell->arena, "onnxed info --target tensorrt %s m.onnx", refused[i][0]), 2,
                     NULL, refused[i][1]);
}

#define RESHAPED "input x f32[2,3,4], size i64[2]; Reshape(x, size)"
#define RESIZED "input x f32[1,3,8,8], size i64[4]; Conv(Resize(x, _, _, size), weight f32[2,3,5,5])"
#define TOP "input x f32[10], k i32[]; TopK(x, Unsqueeze(Cast(k, to=i64), [0])) -> 2"
#define ADDED "input x f32[N,4], size i64[2]; Add(x, ConstantOfShape(size))"

static void the_values_of_shape_tensors_fit_the_graph(void **state)
{
    /* The model, the options, the flags, and a part of the note if there is one. */
    static const char *const accepted[][4] = {
        {RESHAPED, "", "--minShapes=size:1x24 --optShapes=size:1x24 --maxShapes=size:1x24",
         "size is a shape tensor"},
        {RESHAPED, "--range size=4x6:4x6:4x6",
         "--minShapes=size:4x6 --optShapes=size:4x6 --maxShapes=size:4x6"},
        {RESIZED, "", "--minShapes=size:1x3x5x5 --optShapes=size:1x3x224x224 --maxShapes=size:8x3x1024x1024",
         "examples that the graph allows"},
        {TOP, "", "--minShapes=k:1 --optShapes=k:1 --maxShapes=k:8", "k is a shape tensor"},
        {TOP, "--range k=1:5:10", "--minShapes=k:1 --optShapes=k:5 --maxShapes=k:10"},
        {ADDED, "--range size=2x4:3x4:5x4",
         "--minShapes=x:1x4,size:2x4 --optShapes=x:1x4,size:3x4 --maxShapes=x:5x4,size:5x4"},
        {ADDED, "--range N=2:3:5",
         "--minShapes=x:2x4,size:1x1 --optShapes=x:3x4,size:1x4 --maxShapes=x:5x4,size:5x4",
         "size is a shape tensor"},
    };
    /* The model, the options, and a part of the error. */
    static const char *const refused[][3] = {
        {RESHAPED, "--range size=4x6:4x6:5x6", "the model does not work at the ranges' MAX: Reshape"},
        {RESIZED, "--range size=1x3x4x4:1x3x8x8:1x3x9x9", "does not work at the ranges' MIN: Conv"},
        {RESIZED, "--range size=1x3x5x5:1x4x8x8:1x4x9x9", "does not work at the ranges' OPT: Conv"},
        {TOP, "--range k=1:5:11", "does not work at the ranges' MAX: TopK"},
        {ADDED, "--range N=2:3:5 --range size=2x4:3x4:4x4", "does not work at the ranges' MAX: Add"},
    };
    const Shell *shell = *state;

    for (int i = 0; i < COUNT_OF(accepted); i++) {
        shell_write_model(shell, "m.onnx", accepted[i][0]);
        shell_expect(shell,
                     arena_format(shell->arena, "onnxed info --target tensorrt %s m.onnx", accepted[i][1]), 0,
                     accepted[i][2], accepted[i][3]);
    }
    for (int i = 0; i < COUNT_OF(refused); i++) {
        shell_write_model(shell, "m.onnx", refused[i][0]);
        shell_expect(shell,
                     arena_format(shell->arena, "onnxed info --target tensorrt %s m.onnx", refused[i][1]), 2,
                     NULL, refused[i][2]);
    }
}

static void the_ir_version_is_saved_and_replayed(void **state)
{
    shell_write_model(*state, "m.onnx", "ir 14; opset 17; Relu(f32[2])");
    shell_expect(
        *state,
        "onnxed edit --ir-version 8 --write-recipe r.yaml -o a.onnx m.onnx >/dev/null && "
        "onnxed edit --recipe r.yaml -o b.onnx m.onnx >/dev/null && cmp a.onnx b.onnx && onnxed info b.onnx",
        0, "IR 8,", NULL);
    shell_expect(
        *state, "onnxed edit --target onnxruntime --repair -o c.onnx m.onnx >/dev/null && onnxed info c.onnx",
        0, "IR 13,", NULL);
    shell_write_model(*state, "none.onnx", "ir 0; opset 17; Relu(f32[2])");
    shell_expect(*state, "onnxed check none.onnx", 1, "fix: --ir-version 8", NULL);
    shell_expect(*state, "onnxed edit --ir-version 8 -o d.onnx none.onnx >/dev/null && onnxed info d.onnx", 0,
                 "IR 8,", NULL);
}

static void a_domain_that_is_not_imported_is_one_finding(void **state)
{
    shell_write_model(
        *state, "m.onnx",
        "opset 13, com.microsoft 0; input x f32[2]; com.microsoft.QuickGelu(com.microsoft.Gelu(x))");
    shell_expect(*state, "onnxed check --target static m.onnx", 1, "1 error, 0 warnings", NULL);
    shell_expect(*state, "onnxed check --target onnxruntime m.onnx", 0, "0 errors, 1 warning", NULL);
    shell_expect(*state, "onnxed check m.onnx", 0, "0 errors, 1 warning", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(ranges_set_the_sizes_of_a_profile),
        SHELL_TEST(the_values_of_shape_tensors_fit_the_graph),
        SHELL_TEST(a_profile_can_limit_single_operators),
        SHELL_TEST(a_faulty_limit_gets_its_line_and_cause),
        SHELL_TEST(the_ir_version_is_saved_and_replayed),
        SHELL_TEST(a_domain_that_is_not_imported_is_one_finding),
        SHELL_TEST(newer_rules_are_read_and_checked),
        SHELL_TEST(a_limit_on_inputs_is_an_error_with_a_remedy),
        SHELL_TEST(every_built_in_profile_loads),
        SHELL_TEST(a_profile_can_ask_for_anything_that_the_format_has),
        SHELL_TEST(a_faulty_profile_gets_its_line_and_cause),
        SHELL_TEST(edit_refuses_what_the_target_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
