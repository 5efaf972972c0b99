/* The built-in targets: their findings, that each remedy satisfies its target, and the consumers' lines. */
#include <string.h>

#include "target/target.h"
#include "tests/document/editing.h"

static Editing open_for(const char *target, const char *model)
{
    Editing editing = editing_open(model, false);
    Settings settings = {.target = target_load(editing.arena, target, &editing.error)};

    assert_non_null(settings.target);
    assert_true(document_configure(editing.document, settings, NULL, &editing.error));
    return editing;
}

/* The first, or NULL. */
static const Finding *target_finding(const Editing *editing, int *count)
{
    const Findings *findings = &document_state(editing->document)->analysis->findings;
    const Finding *first = NULL;

    *count = 0;
    for (int i = 0; i < findings->count; i++)
        if (findings->items[i].code == FINDING_TARGET && !(*count)++)
            first = &findings->items[i];
    return first;
}

typedef struct {
    const char *target, *model;
    const char *message; /* A part of the only finding, after its severity; NULL for none. */
    const char *remedy;
} Case;

static void check_case(const Case *row)
{
    Editing editing = open_for(row->target, row->model);
    int count = 0;
    const Finding *finding = target_finding(&editing, &count);

    if (count != (row->message != NULL))
        fail_msg("%d findings for %s on %s: %s", count, row->target, row->model,
                 finding ? finding->message : "");
    if (finding && row->message) {
        assert_holds(
            arena_format(editing.arena, "%s: %s", severity_name(finding->severity), finding->message),
            row->message);
        assert_string_equal(finding->remedy ? finding->remedy : "", row->remedy ? row->remedy : "");
    }
    if (row->remedy) {
        assert_true(editing_apply(&editing, row->remedy));
        finding = target_finding(&editing, &count);
        assert_int_equal(state_blocking_errors(document_state(editing.document)), 0);
        assert_true(!finding || !strstr(finding->message, row->message));
    }
    editing_close(&editing);
}

static void finds_what_a_consumer_refuses(void **state)
{
    static const Case cases[] = {
        {"static", "input x f32[2,3]; Relu(x)"},
        {"static", "input x f32[N,K]; MatMul(Relu(x), weight f32[5,2])",
         "error: input x is f32[N, K], and a static consumer needs every dim fixed", "input x=[1, 5]"},
        {"static", "input x f32; Conv(x, weight f32[4,3,1,1])", "input x has no shape",
         "input x=[1, 3, 224, 224]"},
        {"static", "input x f32[4]; Abs(Neg(NonZero@pick(Relu(x))))",
         "error: NonZero pick is the first node that stays dynamic: its output t1 is i64[1, ?] (3 tensors in "
         "all)"},
        {"static", "function local.F(a) -> (y) { y = NonZero@inner(a) }; input x f32[4]; local.F(x)",
         "NonZero inner is the first"},
        {"qnn", "input x f32[4]; NonZero(x)"},
        {"qnn", "input x f32[4], c bool[]; If(c, then_branch={ Relu(x) }, else_branch={ Neg(x) })"},
        {"qnn", "input x f32[4]; Cosh(Relu(Sinh@odd(Identity(Add(x, Cosh(1.0))))))",
         "warning: QNN would leave 2 of 4 nodes to the CPU; the first is Sinh odd, as it does not have that "
         "operator"},
        {"coreml", "input x f32[1,1,1,1,16384]; Relu(x)"},
        {"coreml", "input x f32[1,1,1,1,1,1]; Relu(x)", "needs a rank of at most 5"},
        {"coreml", "input x f32[200,200]; Relu@wide(Reshape(x, [-1]))",
         "1 of 2 nodes to the CPU; the first is Relu wide, as its operand t0 is f32[40000], and it needs "
         "dims of at most 16384"},
        {"coreml", "input x f32[0,2]; Relu(x)", "dims of at least 1"},
        {"tensorrt", "input x f32[2,2]; Det@det(x)",
         "error: Det det is in the graph, and TensorRT needs a model without Det"},
        {"tensorrt", "input x f32[2,2]; a = Neg(Relu(x)); Det(a)", "a model without Det", "to a"},
        {"tensorrt", "input x f32[2]; EfficientNMS_TRT@nms(x)",
         "warning: EfficientNMS_TRT nms is in the graph, and TensorRT may need a plugin for it"},
        {"tensorrt", "input x f32[1]; Reshape(x, [1,1,1,1,1,1,1,1,1])", "a rank of at most 8"},
        {"tensorrt", "input x u16[2]; y = Relu(Cast(x, to=f32)); output y f32[2]", "input x is u16[2]",
         "cast x=float32"},
        {"tensorrt", "input x i32[2]; y = Cast(Neg(x), to=i16); output y i16[2]", "its output y is i16[2]",
         "cast y=int32"},
        {"tensorrt", "input x f32[2]; y = Cast(Neg(x), to=i16); output y i16[2]", "its output y is i16[2]"},
        {"tensorrt",
         "input x f32[1,4], c bool[]; If@pick(c, then_branch={ Squeeze(x) }, else_branch={ Neg(x) })",
         "error: If pick has branches of rank 1 and 2, and TensorRT needs one rank for both"},
        {"tensorrt", "input x f32; Gemm(x, weight f32[5,2])", "error: input x has no shape",
         "input x=[?, 5]"},
        {"tensorrt", "input x f32[N,5]; Relu(x)", "warning: input x is f32[N, 5]", "input x=[1, 5]"},
        {"opencv", "input x f32[N,L]; Relu(x)"},
        {"opencv", "input x f32[N,4]; Shape(x)"},
        {"opencv", "input x f32[N,L]; Shape@size(x)", "error: Shape size reads a dynamic size"},
        {"opencv", "input x f32[2,L]; Reshape(x, Concat(Gather(Shape(x), [0]), [-1], axis=0))",
         "reads a dynamic size", "fold"},
        {"opencv", "input x f32[2]; Where@mask(bool{1,0}, x, x)", "error: Where mask has a constant of bool"},
        {"opencv", "function local.F(a) -> (y) { y = Relu(a) }; input x f32[4]; local.F(local.F@block(x))",
         "error: F block (and 1 more) calls a local function, and OpenCV DNN 4 needs a model without"},
        {"opencv", "ir 2; opset 6; input x f32[4]; Relu(x)", "error: the model has IR version 2"},
        {"openvino", "input x f32[2,2]; Det(x)", "warning: Det out0 is in the graph, and OpenVINO may need"},
        {"tvm-relax", "input x f32[\"a-b\",5]; Relu(x)", "reads a name as arithmetic", "dim a-b=a_b"},
        {"openvino", "input x f32[?,N]; Relu(x)"},
        {"tvm", "input x f32[\"batch-size\",5]; Relu(x)", "Relax reads a name as arithmetic",
         "dim batch-size=batch_size"},
        {"tvm", "input x f32[?,-1]; Relu(x)", "Relax gives all unnamed dims one variable",
         "input x=[x_0, x_1]"},
        {"tvm", "input x f32[0,5]; Relu(x)", "Relay reads 0 as any size", "input x[0]=1"},
        {"matlab", "input x f32[?,1]; Relu(x)",
         "error: input x is f32[?, 1], and MATLAB may refuse that shape: tell its importer the data format: "
         "InputDataFormats=\"BC\""},
        {"matlab", "input x f32[N,3,8,8]; Relu(x)"},
        {"onnxruntime", "ir 13; opset 26; input x f32; Relu(x)"},
        {"onnxruntime", "ir 14; input x f32[1]; Relu(x)",
         "error: the model has IR version 14, and ONNX Runtime 1.26 needs 13 or earlier", "ir-version 13"},
        {"onnxruntime", "opset 27; input x f32[1]; Relu(x)", "ai.onnx opset 27"},
        {"onnxruntime", "opset 13, com.microsoft 0; input x f32[2]; com.microsoft.Gelu(x)"},
        {"onnxruntime", "opset 18; input x f64[2]; ThresholdedRelu(x)"},
        {"onnxruntime", "opset 17; input x f64[2]; ThresholdedRelu(x)", "works on float64"},
        /* From opset 19 on, the CastLike in its expansion is another version. */
        {"onnxruntime", "opset 19; input x f64[2]; ThresholdedRelu(x)", "works on float64"},
        {"onnxruntime", "opset 14; input x f64[2]; HardSwish(x)", "works on float64"},
        {"onnxruntime", "opset 21; input x f32[2]; Bernoulli(x)"},
        {"onnxruntime", "opset 22; input x f32[2]; Bernoulli@coin(x)",
         "error: Bernoulli coin works on float32, and ONNX Runtime 1.26 needs another type or opset"},
        {"onnxruntime", "opset 23; input x f32[2], y f16[1]; CastLike(x, y)"},
        {"onnxruntime", "opset 23; input x f32[2], y float4e2m1[1]; CastLike(x, y)", "works on float4e2m1"},
        {"onnxruntime", "input x f32[4]; Resize(x, _, [0.5], antialias=1)",
         "has antialias with the mode nearest"},
        {"onnxruntime", "input x f32[4]; Resize(x, _, [0.5], mode=linear, exclude_outside=1)",
         "has exclude_outside"},
        {"onnxruntime",
         "input x f32[4,4]; Resize(x, _, [0.5,0.5], mode=linear, exclude_outside=1, antialias=1)"},
        {"onnxruntime",
         "input x i64[4]; TfIdfVectorizer(x, mode=TF, min_gram_length=1, max_gram_length=1, "
         "max_skip_count=0, ngram_counts=[0], ngram_indexes=[0])",
         "has neither pool_int64s nor pool_strings"},
        {"onnxruntime",
         "input x f32[1,3,2]; RNN(x, weight f32[1,4,2], weight f32[1,4,4], hidden_size=4, layout=1)",
         "has the layout with the batch first"},
        {"onnxruntime", "input x f16[2]; Sin(x)"},
        {"onnxruntime", "input x f64[2]; Erf(Erf@erf(x))",
         "error: Erf erf (and 1 more) works on float64, and ONNX Runtime 1.26 needs float32 for it on the "
         "CPU at opset 21"},
        {"onnxruntime", "input x f32[2]; Mish(x)"},
        {"onnxruntime", "opset 13; input x f32[2]; LayerNormalization(x, f32{1,1})"},
        {"onnxruntime", "input x f32[2]; MyPlugin(x)", "having no CPU kernel for it"},
        {"onnxruntime", "input x f32[2]; com.microsoft.Gelu(x, fast=1)", "has the unknown attribute fast"},
        {"onnxruntime", "input x f32[3,1,2]; RNN(x, weight f32[1,4,2], weight f32[1,4,4])",
         "has no hidden_size"},
        {"onnxruntime", "opset 6; input x f32[1]; Relu(x)",
         "warning: the model has ai.onnx opset 6, and ONNX Runtime 1.26 may need"},
        {"onnxruntime", "input x complex64[1]; output x complex64[1]",
         "a type other than complex64 or complex128"},
        /* These hold for every target. */
        {"flux", "opset 13; input x f32[2]; LayerNormalization@norm(x, f32{1,1})",
         "error: LayerNormalization norm is not in the model's opset 13, and the standard needs opset 17 or "
         "later"},
        {"onnxruntime", "opset 13, ai.onnx.ml 0; input x f32[1]; ai.onnx.ml.Binarizer(x)"},
        {"flux", "opset 13, vendor 0; input x f32[1]; vendor.Thing(x)",
         "is of the domain vendor, and the standard needs the model to import it"},
    };

    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++)
        check_case(&cases[i]);
}

#define RESIZE(attributes) "input x f32[1,1,2,2]; Resize@up(x, _, [1.0,1.0,2.0,2.0], " attributes ")"
#define POOL(shape, window) "input x f32[" shape "]; MaxPool@pool(x, kernel_shape=[" window "]"

static void finds_the_limits_of_single_operators(void **state)
{
    static const Case cases[] = {
        {"tensorrt", RESIZE("mode=linear, antialias=1"),
         "error: Resize up has antialias = 1, and TensorRT needs 0 there"},
        {"tensorrt", RESIZE("coordinate_transformation_mode=half_pixel_symmetric"),
         "has coordinate_transformation_mode = half_pixel_symmetric, and TensorRT needs half_pixel, "
         "pytorch_half_pixel, tf_half_pixel_for_nn, asymmetric or align_corners there"},
        {"tensorrt", RESIZE("mode=cubic, antialias=0, coordinate_transformation_mode=asymmetric")},
        {"tensorrt", POOL("1,1,8", "2") ", dilations=[1])"},
        {"tensorrt", POOL("1,1,8,8", "2,2") ", dilations=[1,2])", "MaxPool pool has 2 among its dilations"},
        {"tensorrt", POOL("1,1,8,8", "2,2") ") -> 2",
         "error: MaxPool pool has the output Indices, and TensorRT needs a node without it"},
        {"tensorrt", "input x f32[2,2]; y, _, _ = LayerNormalization(x, f32{1,1})"},
        {"tensorrt", "input x f32[1,1,2,2,2], g f32[1,2,2,2,3]; GridSample@warp(x, g)",
         "error: GridSample warp has the operand X of rank 5, and TensorRT needs a rank of 4"},
        {"tensorrt", "input x f32[2,3], a i64[]; CumSum(CumSum@sum(CumSum(x, 0), a), a)",
         "error: CumSum sum (and 1 more) has the operand axis known only at run time, and TensorRT needs a "
         "constant there"},
        {"tensorrt", "input x f32[2,3]; CumSum(x, Neg(Constant(value=i64[]{1})))"},
        {"tensorrt", "function local.F(a, k) -> (y) { y = CumSum(a, k) }; input x f32[2]; local.F(x, 0)"},
        {"tensorrt",
         "function local.F(a, k=) -> (y) { y = Resize(a, _, [2.0], mode=linear, antialias=@k:int) }; "
         "input x f32[2]; local.F(x, k=1)",
         "has antialias = 1"},
        /* Here the axes are still an attribute. */
        {"tensorrt", "opset 11; input x f32[2,3]; ReduceSum(x, axes=[0])"},
        {"tensorrt", "input x f32[2,3]; QuantizeLinear(x, f32{1,1,1}, i8{0,0,0})"},
        {"tensorrt", "input x f32[2,3]; QuantizeLinear@q(x, f32{1,1,1}, i8{0,0,-3})",
         "error: QuantizeLinear q has the operand y_zero_point with the value -3, and TensorRT needs 0 "
         "there"},
        {"tensorrt", "input x f32[2,300]; QuantizeLinear(x, f32[300]{1}, i8[300]{5})", "with the value 5"},
        {"tensorrt", "input x f32[5000]; TopK(x, [3840]) -> 2"},
        {"tensorrt", "input x f32[5000]; TopK(x, [3841]) -> 2",
         "the value 3841, and TensorRT needs at most 3840"},
        {"tensorrt", "input x f32[9]; TopK@top(x, [2], sorted=0) -> 2", "warning: TopK top has sorted = 0"},
        {"tensorrt", "input x i32[2,2]; MatMul@product(x, x)",
         "warning: MatMul product has the operand A of type int32, and TensorRT may need the type float32, "
         "float16, bfloat16 or float64"},
        {"tensorrt", "input x f64[2,6]; Sqrt(Reshape(x, Div(Mul(Shape(x), [2,1]), [1,2])))"},
        {"qnn", "input x f32[2,3]; LpNormalization(x)"},
        {"qnn", "input x f32[2,3]; Sinh(LpNormalization@norm(Relu(x), p=1))",
         "warning: QNN would leave 2 of 3 nodes to the CPU; the first is LpNormalization norm, as the node "
         "has "
         "p = 1, and the provider needs 2 there"},
        {"qnn", "input n i64[]; Range(0, n, 1)", "the operand limit known only at run time"},
        {"qnn", "input x f32[4]; Add(x, Cast(Range(0, Size(x), 1), to=f32))"},
        {"qnn", "input b f32[1,4,4], s f32[1,1,4]; NonMaxSuppression(b, s, [0])",
         "max_output_boxes_per_class with the value 0, and the provider needs at least 1 there"},
        {"coreml", "input x f16[1,2,4,4], w f16[2,2,1,1]; Exp(HardSigmoid(Conv(x, w)))"},
        {"coreml", POOL("1,1,8", "2") ")", "the operand X of rank 3, and the provider needs a rank of 4"},
        {"coreml", "input x f32[2,2]; Gemm(x, weight f32[2,2], alpha=1.0)"},
        {"coreml", "input x f32[2,2]; Gemm(x, weight f32[2,2], alpha=0.5)", "has alpha = 0.5"},
        {"coreml", "input x f32[2,2]; Gemm(x, x)", "the operand B known only at run time"},
        {"coreml", "input x f64[2]; Relu(x)",
         "of type float64, and the provider needs the type float32 or float16"},
        {"coreml", "input x f32[2]; Pad(x, [1,1], mode=reflect)", "has mode = reflect"},
        /* ONNX Runtime folds no part of a dynamic shape. */
        {"coreml", "input x f32[N,4]; Slice@cut(x, [0], Gather(Shape(x), [1]), [1])",
         "1 of 3 nodes to the CPU; the first is Slice cut, as the node has the operand ends known only"},
        {"opencv", RESIZE("mode=cubic"),
         "error: Resize up has mode = cubic, and OpenCV DNN 4 needs nearest or linear"},
        {"opencv", RESIZE("mode=linear, coordinate_transformation_mode=asymmetric")},
        {"opencv", "input x f32[2]; Unsqueeze(x, [0])"},
        {"opencv", "input x f32[2]; Unsqueeze@wrap(x, [0,1])",
         "error: Unsqueeze wrap has the operand axes with 2 values, and OpenCV DNN 4 needs at most 1 there"},
        {"opencv", "opset 11; input x f32[2]; Unsqueeze(x, axes=[0,1])",
         "has the attribute axes with 2 values"},
        {"opencv", "input x f32[2]; Add(x, Unsqueeze(f32{1,2}, [0,1]))"},
        {"opencv", "input x f32[N,2,2]; Unsqueeze(Shape(x), [0,1])"},
        {"openvino", "input x f32[1,1,4]; LpPool(x, kernel_shape=[2])"},
        {"openvino", "input x f32[1,1,2,2,2], g f32[1,2,2,2,3]; GridSample(x, g)",
         "of rank 5, and OpenVINO needs a rank of 4"},
        {"openvino", "input x f32[2]; Cast(Cast(x, to=f8e5m2), to=f32)"},
        {"openvino", "input x f32[2]; Cast(Cast@narrow(x, to=f8e5m2fnuz), to=f32)",
         "error: Cast narrow is the first node out of line"},
        {"qnn", "input x str[2]; Equal@same(x, x)",
         "1 of 1 node to the CPU; the first is Equal same, as its operand x is str[2]"},
        {"qnn", "input x f64[1,1,2], c f64[1]; BatchNormalization(x, c, c, c, c)",
         "of type float64, and the provider needs the type float32 or float16"},
        {"openvino", "input x f32[2]; org.openvinotoolkit.Swish(x)"},
    };

    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++)
        check_case(&cases[i]);
}

static void proposes_folding_a_decided_if(void **state)
{
    Editing editing = open_for(
        "tensorrt",
        "input x f32[1,4]; If(Equal(Size(x), 4), then_branch={ Squeeze(x) }, else_branch={ Neg(x) })");
    int count = 0;

    (void)state;
    assert_string_equal(target_finding(&editing, &count)->remedy, "fold");
    editing_close(&editing);
}

static void writes_the_line_that_a_consumer_needs(void **state)
{
    static const char TWO[] =
        "input \"in:0\" f32[N,3,H,8], k i64[2]; Conv(\"in:0\", weight f32[4,3,5,5]); Neg(k)";
    static const char ODD[] = "input \"a'\\\"$b,\" f32[\"$n\",?]; Relu(\"a'\\\"$b,\")";
    static const char *const cases[][3] = {
        {"tensorrt", TWO,
         "--minShapes=''\\''in:0'\\'':1x3x5x8' --optShapes=''\\''in:0'\\'':1x3x224x8' "
         "--maxShapes=''\\''in:0'\\'':8x3x1024x8'"},
        {"tvm", TWO, "shape={\"in:0\": (1, 3, 224, 8), \"k\": (2,)}"},
        {"tvm-relax", TWO, "shape_dict={\"in:0\": (1, 3, 224, 8), \"k\": (2,)}"},
        {"triton", "input x f16[N,3], k i64[2]; y = Relu(x); output y",
         "platform: \"onnxruntime_onnx\"\nmax_batch_size: 0\n"
         "input { name: \"x\" data_type: TYPE_FP16 dims: [-1, 3] }\n"
         "input { name: \"k\" data_type: TYPE_INT64 dims: [2] }\n"
         "output { name: \"y\" data_type: TYPE_FP16 dims: [-1, 3] }"},
        {"triton", "input x f32[]; Relu(x)",
         "Triton needs a tensor of one of its types and with at least one axis, which the input x is not "
         "known to be."},
        {"tensorrt", "input x f32[1], size i64[2]; Expand(x, Add(size, 1))",
         "--minShapes=size:1x1 --optShapes=size:1x128 --maxShapes=size:8x512"},
        {"mxnet", TWO, "in_shapes=[(1, 3, 224, 8), (2,)]"},
        {"openvino", TWO, "--input 'in:0[?,3,?,8],k[2]'"},
        {"matlab", TWO, "InputDataFormats=[\"BCSS\", \"U\"]"},
        {"flux", TWO, "(8, :H, 3, :N), (2,)"},
        {"tvm", ODD, "shape={\"a'\\\"$b,\": (1, 128)}"},
        {"flux", ODD, "(missing, Symbol(\"\\$n\"))"},
        {"tensorrt", ODD, "The consumer's command line has no way to spell the input name a'\"$b,."},
        {"tensorrt", "input x f32[2]; Relu(x)", "Every input is fixed, so trtexec needs no shape flags."},
        {"tvm", "input x f32[N,3]; MatMul(x, weight f32[4,2])",
         "No sizes were found that the graph allows: fix the dynamic dims with --input."},
        {"tvm", "input x f32; Relu(x)", "The rank of x is not known: give a shape with --input."},
        {"matlab", "input x f32[T,N,2]; LSTM(x, weight f32[1,4,2], weight f32[1,4,1], hidden_size=1)",
         "InputDataFormats=\"TBC\""},
        {"matlab",
         "input x f32[N,T,2]; LSTM(x, weight f32[1,4,2], weight f32[1,4,1], hidden_size=1, layout=1)",
         "InputDataFormats=\"BTC\""},
        {"matlab", "input x f32[N,2,T]; ConvTranspose(x, weight f32[2,4,3])", "InputDataFormats=\"BCT\""},
    };

    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Editing editing = open_for(cases[i][0], cases[i][1]);
        Usage usage = target_usage(editing.arena, document_settings(editing.document).target,
                                   document_state(editing.document)->analysis);
        assert_string_equal(usage.line ? usage.line : usage.note, cases[i][2]);
        editing_close(&editing);
    }
}

/* One flag's sizes, such as "x:1x3,y:2", as the edit that declares them. */
static const char *profile_as_edit(Arena *arena, const char *line, const char *flag)
{
    const char *sizes = strstr(line, flag) + strlen(flag);

    return arena_format(arena, "input %.*s", (int)strcspn(sizes, " "), sizes);
}

#define DECODER(tokens)                                                                           \
    "input q f32[" tokens ",24], past f32[B,1,past_seq,8], lengths i32[B], mask f32[total_seq]\n" \
    "com.microsoft.GroupQueryAttention(q, _, _, past, past, lengths, Cast(Shape(mask), to=i32), " \
    "num_heads=1, kv_num_heads=1)"
/* What a branch needs is no requirement of the model, so only inference with numbers finds it. */
#define EITHER_WAY(call) "c bool[]; If(c, then_branch={ " call " }, else_branch={ " call " })"

static void example_sizes_fit_together_and_pass_the_check(void **state)
{
    static const char *const FLAGS[] = {"--minShapes=", "--optShapes=", "--maxShapes="};
    static const char *const cases[][2] = {
        {DECODER("B,seq"), "--minShapes=q:1x1x24,past:1x1x0x8,lengths:1,mask:1 "
                           "--optShapes=q:1x128x24,past:1x1x128x8,lengths:1,mask:256 "
                           "--maxShapes=q:1x512x24,past:1x1x512x8,lengths:1,mask:1024"},
        {DECODER("B,1"), "--minShapes=q:1x1x24,past:1x1x0x8,lengths:1,mask:1 "
                         "--optShapes=q:1x1x24,past:1x1x128x8,lengths:1,mask:129 "
                         "--maxShapes=q:8x1x24,past:8x1x512x8,lengths:8,mask:513"},
        {"input x f32[?,4], state f32[2,?], " EITHER_WAY("MatMul(state, x)"),
         "--minShapes=x:1x4,state:2x1 --optShapes=x:1x4,state:2x1 --maxShapes=x:8x4,state:2x8"},
        {"input x f32[1,seq,4], past f32[1,P,4], mask f32[1,T], " EITHER_WAY(
             "MatMul(mask, Concat(past, x, axis=1))"),
         "--minShapes=x:1x1x4,past:1x0x4,mask:1x1 --optShapes=x:1x128x4,past:1x128x4,mask:1x256 "
         "--maxShapes=x:1x512x4,past:1x512x4,mask:1x1024"},
        /* The mask is declared as long as the new tokens, which leaves no room for a past. */
        {"input x f32[1,seq,4], past f32[1,P,4], mask f32[1,seq], " EITHER_WAY(
             "MatMul(mask, Concat(past, x, axis=1))"),
         "--minShapes=x:1x1x4,past:1x0x4,mask:1x1 --optShapes=x:1x128x4,past:1x0x4,mask:1x128 "
         "--maxShapes=x:1x512x4,past:1x0x4,mask:1x512"},
        /* A cache is no image, whatever its length is called. */
        {"input past_key f32[1,2,?,8], k f32[1,2,past_length,8]; Concat(past_key, k, axis=2)",
         "--minShapes=past_key:1x2x0x8,k:1x2x1x8 --optShapes=past_key:1x2x128x8,k:1x2x128x8 "
         "--maxShapes=past_key:1x2x512x8,k:1x2x512x8"},
        /* A batch of 1 would be squeezed away. */
        {"input x f32[N,4]; Gemm(Squeeze(x), weight f32[4,2])",
         "--minShapes=x:2x4 --optShapes=x:2x4 --maxShapes=x:8x4"},
    };

    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++)
        for (int k = 0; k < COUNT_OF(FLAGS); k++) {
            Editing editing = open_for("tensorrt", cases[i][0]);
            Usage usage = target_usage(editing.arena, document_settings(editing.document).target,
                                       document_state(editing.document)->analysis);
            assert_string_equal(usage.line ? usage.line : usage.note, cases[i][1]);
            /* TensorRT lacks some of these operators, which is beside the point. */
            assert_true(document_configure(editing.document, (Settings){0}, NULL, &editing.error));
            assert_true(editing_apply(&editing, profile_as_edit(editing.arena, cases[i][1], FLAGS[k])));
            assert_int_equal(state_blocking_errors(document_state(editing.document)), 0);
            editing_close(&editing);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_what_a_consumer_refuses),
        cmocka_unit_test(finds_the_limits_of_single_operators),
        cmocka_unit_test(proposes_folding_a_decided_if),
        cmocka_unit_test(writes_the_line_that_a_consumer_needs),
        cmocka_unit_test(example_sizes_fit_together_and_pass_the_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
