/* Matrix products: plain, fused and quantised. */
#include "base/limits.h"
#include "ops/families.h"
#include "ops/operands.h"

static const char COLUMNS_COVERED[] =
    "the second matrix needs one scale and zero point, or one for each column";

static void require_inner(Op *op, Size columns, Size rows)
{
    equal_because(op, columns, rows, "the columns of the first matrix must match the rows of the second");
}

static void require_bias(Op *op, int index, Size columns)
{
    require_input_count(op, index, columns, "the bias must have one value for each column of the result");
}

/* [..., M, K] x [..., K, N] -> [..., M, N]; the leading axes broadcast, and a vector gives no M or no N. */
static Shape product(Op *op, Shape a, Shape b)
{
    if (!has_rank(a) || !has_rank(b))
        return UNKNOWN_SHAPE;
    require_inner(op, axis(op, a, -1), axis(op, b, b.rank == 1 ? 0 : -2));
    if (b.rank == 1)
        return without_axis(op, a, -1);
    if (a.rank == 1)
        return without_axis(op, b, -2);
    if (b.rank == 2)
        return with_axis(op, a, -1, b.sizes[1]);
    because(op, "the axes before the two matrices must broadcast");
    Shape batch = broadcast(op, axes_between(op, a, 0, a.rank - 2), axes_between(op, b, 0, b.rank - 2));
    return join_shapes(op, batch, SHAPE(axis(op, a, -2), axis(op, b, -1)));
}

static Shape matrices(Op *op, int index)
{
    return input_of_rank_between(op, index, 1, LIMIT_RANK);
}

static void matmul(Op *op)
{
    set_output(op, 0, product(op, matrices(op, 0), matrices(op, 1)));
}

/* A scale or zero point of the second matrix: one, or one for each column. */
static void require_column_parameter(Op *op, int index, int matrix)
{
    Shape b = input(op, matrix);
    if (b.rank >= 1)
        require_input_broadcasts(op, index, with_axis(op, b, b.rank == 1 ? 0 : -2, number(op, 1)),
                                 COLUMNS_COVERED);
}

/* As MatMul, with a zero point for each. */
static void matmul_integer(Op *op)
{
    require_column_parameter(op, 3, 1);
    matmul(op);
}

/* As MatMul, with a scale and a zero point after each matrix, and then the result's. */
static void qlinear_matmul(Op *op)
{
    require_column_parameter(op, 4, 3);
    require_column_parameter(op, 5, 3);
    set_output(op, 0, product(op, matrices(op, 0), matrices(op, 3)));
}

static void matmul_with_bias(Op *op, int bias)
{
    if (input(op, 1).rank >= 2)
        require_bias(op, bias, axis(op, input(op, 1), -1));
    matmul(op);
}

/* A x B + bias, where B has a scale and a zero point. */
static void dynamic_quantize_matmul(Op *op)
{
    require_column_parameter(op, 2, 1);
    require_column_parameter(op, 3, 1);
    matmul_with_bias(op, 4);
}

/* A x B + bias, after both scales and both zero points. */
static void matmul_integer_to_float(Op *op)
{
    require_column_parameter(op, 3, 1);
    require_single(op, 4);
    require_column_parameter(op, 5, 1);
    matmul_with_bias(op, 6);
}

/* gelu(A x B + bias) */
static void gemm_fast_gelu(Op *op)
{
    matmul_with_bias(op, 2);
}

/* transBatch moves axis 0 to just before the last, and then trans swaps the last two. */
static Shape transposed(Op *op, int index, const char *batch_flag, const char *flag)
{
    Shape shape = matrices(op, index);
    if (attribute_flag(op, batch_flag) && input_of_rank_between(op, index, 3, LIMIT_RANK).rank > 0)
        shape = insert_axis(op, without_axis(op, shape, 0), shape.rank - 2, shape.sizes[0]);
    if (!attribute_flag(op, flag) || shape.rank < 2)
        return shape;
    return with_axis(op, with_axis(op, shape, -1, axis(op, shape, -2)), -2, axis(op, shape, -1));
}

/* As MatMul, after transposing. */
static void fused_matmul(Op *op)
{
    Shape first = input(op, 0), second = input(op, 1);
    if ((attribute_flag(op, "transBatchA") || attribute_flag(op, "transBatchB")) && has_rank(first) &&
        has_rank(second))
        input_of_rank(op, 1, first.rank);
    Shape a = transposed(op, 0, "transBatchA", "transA");
    set_output(op, 0, product(op, a, transposed(op, 1, "transBatchB", "transB")));
}

static void general_product(Op *op, int second, int addend)
{
    Shape a = input_of_rank(op, 0, 2), b = input_of_rank(op, second, 2);
    int ta = attribute_flag(op, "transA"), tb = attribute_flag(op, "transB");

    require_inner(op, a.sizes[!ta], b.sizes[tb]);
    Shape y = SHAPE(a.sizes[ta], b.sizes[!tb]);
    require_input_broadcasts(op, addend, y, "the bias must broadcast to the result");
    set_output(op, 0, y);
}

/* [M, K] x [K, N] -> [M, N], after transA and transB; C broadcasts to the result. */
static void gemm(Op *op)
{
    general_product(op, 1, 2);
}

/* As MatMul, with a scale after each matrix. */
static void ordered_matmul(Op *op)
{
    set_output(op, 0, product(op, matrices(op, 0), matrices(op, 2)));
}

/* As Gemm; the result is quantised only if it has a zero point. */
static void quantized_gemm(Op *op)
{
    set_output_type(op, 0, has_input(op, 8) ? input_type(op, 8) : ELEMENT_FLOAT32);
    require_singles(op, 1, 2);
    require_singles(op, 7, 8);
    Size columns = input_of_rank(op, 3, 2).sizes[!attribute_flag(op, "transB")];
    require_single_or_each(op, 4, columns, COLUMNS_COVERED);
    require_input_shape(op, 5, input(op, 4), "there must be one zero point for each scale");
    general_product(op, 3, 6);
}

static void gemm_float8(Op *op)
{
    set_output_type(op, 0, attribute_int(op, "dtype", ELEMENT_FLOAT32));
    gemm(op);
}

/* [..., K] -> [..., N], where attributes give the sizes of the packed weights. */
static void packed_product(Op *op, Size k, Size n)
{
    Shape a = matrices(op, 0);
    equal_because(op, axis(op, a, -1), k, "the input's last axis must match the packed weights");
    set_output(op, 0, with_axis(op, a, -1, n));
}

/* The weights are N rows of ceil(K/block_size) blocks, each with a scale. */
static void matmul_n_bits(Op *op)
{
    Size k = number(op, positive_int(op, "K", 0)), n = number(op, positive_int(op, "N", 0));
    int64_t block = positive_int(op, "block_size", 0), bits = positive_int(op, "bits", 4);
    Size row_blocks = ceil_divide(op, k, number(op, block)), blocks = times(op, n, row_blocks);
    require_input_count(op, 2, blocks, "there must be one scale for each block of the weights");
    Size zero_bytes = ceil_divide(op, times_number(op, row_blocks, bits), number(op, 8));
    if (input_type(op, 3))
        require_input_count(op, 3, input_type(op, 3) == ELEMENT_UINT8 ? times(op, n, zero_bytes) : blocks,
                            "there must be one zero point for each block of the weights");
    if (input_type(op, 1) == ELEMENT_UINT8)
        require_input_count(op, 1, times_number(op, blocks, (block * bits + 7) / 8),
                            "the packed weights must match K, N, bits and block_size");
    require_bias(op, 5, n);
    packed_product(op, k, n);
}

/* The weights are two to a byte, with a scale for each block. */
static void matmul_bnb4(Op *op)
{
    Size k = number(op, positive_int(op, "K", 0)), n = number(op, positive_int(op, "N", 0));
    Size count = times(op, k, n), block = number(op, positive_int(op, "block_size", 0));
    at_most_because(op, ceil_divide(op, count, number(op, 2)), element_count(op, input(op, 1)),
                    "the packed weights must hold K times N values");
    at_most_because(op, ceil_divide(op, count, block), element_count(op, input(op, 2)),
                    "there must be one scale for each block of the weights");
    bool transposed_weights = attribute_int(op, "transB", 1);
    packed_product(op, transposed_weights ? k : n, transposed_weights ? n : k);
}

/* The third operand holds the shape of the packed weights. */
static void matmul_fp_q4(Op *op)
{
    require_input_shape(op, 2, SHAPE(number(op, 2)), "the shape of the weights must have two entries");
    shape_operand(op, 2);
    Values b = input_values(op, 2);
    Shape sizes = b.count == 2 ? (Shape){2, b.items} : unknown_of_rank(op, 2);
    packed_product(op, sizes.sizes[0], sizes.sizes[1]);
}

/* As MatMul; the result is unsigned only if both operands are. */
static void matmul_integer16(Op *op)
{
    ElementType a = input_type(op, 0), b = input_type(op, 1);
    if (a && b)
        set_output_type(op, 0, element_is_signed(a) || element_is_signed(b) ? ELEMENT_INT32 : ELEMENT_UINT32);
    matmul(op);
}

static Shape square_matrices(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 2, LIMIT_RANK);
    equal_because(op, axis(op, x, -2), axis(op, x, -1), "the matrices must be square");
    return x;
}

/* [..., M, M] -> [...] */
static void determinant(Op *op)
{
    set_output(op, 0, without_axis(op, without_axis(op, square_matrices(op), -1), -1));
}

/* [..., M, M] -> the same */
static void inverse(Op *op)
{
    set_output(op, 0, square_matrices(op));
}

/* [M, K], [N, K] -> [M, N] */
static void distances(Op *op)
{
    Shape a = input_of_rank(op, 0, 2), b = input_of_rank(op, 1, 2);
    equal_because(op, a.sizes[1], b.sizes[1], "both sets of points must have as many features");
    set_output(op, 0, SHAPE(a.sizes[0], b.sizes[0]));
}

/* The inner axis is summed over: the last of the left operand, and the last but one of the right. */
static AxisUse multiplied_axis(const Site *site, int operand, int axis, int rank)
{
    bool left = operand == 0, transposed = rank > 1 && site_int(site, left ? "transA" : "transB", 0);
    if (site_int(site, "transBatchA", 0) || site_int(site, "transBatchB", 0))
        return AXIS_UNKNOWN;
    return rank == 1 || axis == rank - (left == transposed ? 2 : 1) ? AXIS_COMBINED : AXIS_APART;
}

/* Each element of the result sums over the inner axis. */
static Quantity product_cost(Arena *arena, const Site *site)
{
    Shape a = operand_shape(site, 0);
    /* With transBatchA, the rows stand before the batch axes. */
    int rows = site_int(site, "transBatchA", 0) ? 0 : a.rank - 2;
    int inner = a.rank > 1 && site_int(site, "transA", 0) ? rows : a.rank - 1;
    return times_axes(arena, site, count_elements(arena, site, result_shape(site, 0)), a, inner, inner + 1);
}

static const Meaning PRODUCT = {"data:f* data:f*", multiplied_axis, product_cost, .any_rank = true};
static const Meaning PRODUCT_PLUS = {"data:f* data:f* data:a* setting...", multiplied_axis, product_cost};
static const Meaning INTEGER_PRODUCT = {"data:f* data:f* setting...", multiplied_axis, product_cost};
static const Meaning QUANTIZED_PRODUCT = {"data:f* setting setting data:f* setting...", multiplied_axis,
                                          product_cost};
static const Meaning QUANTIZED_PRODUCT_PLUS = {
    "data:f* setting setting data:f* setting setting data:a* setting...", multiplied_axis, product_cost};
static const Meaning PACKED_PRODUCT = {"data:a*c weight...", NULL, product_cost};
static const Meaning SELF_QUANTIZED_PRODUCT = {"data:a*c weight...", NULL, product_cost,
                                               .shares_scale = true};
static const Meaning OTHER_PRODUCT = {"-", NULL, product_cost};
static const Meaning DISTANCES = {"data:ac data:ac", NULL, product_cost};
static const Meaning EACH_MATRIX = {"data:a*cc"};

static const Rule RULES[] = {
    {"Det", 11, "T > T", determinant, &EACH_MATRIX},
    {"Gemm", 1, "T T T > T", gemm, &PRODUCT_PLUS},
    {"Gemm", 11, "T T T? > T", gemm, &PRODUCT_PLUS},
    {"MatMul", 1, "T T > T", matmul, &PRODUCT},
    {"MatMulInteger", 10, "T U T? U? > i32", matmul_integer, &INTEGER_PRODUCT},
    {"QLinearMatMul", 10, "T W T U W U W V > V", qlinear_matmul, &QUANTIZED_PRODUCT},
};

static const Rule MICROSOFT[] = {
    {"CDist", 1, "T T > T", distances, &DISTANCES},
    {"DynamicQuantizeMatMul", 1, "T U T U? T? > T", dynamic_quantize_matmul, &SELF_QUANTIZED_PRODUCT},
    {"FusedGemm", 1, "T T T? > T", gemm, &PRODUCT_PLUS},
    {"FusedMatMul", 1, "T T > T", fused_matmul, &PRODUCT},
    {"FusedMatMulActivation", 1, "T T > T", fused_matmul, &PRODUCT},
    {"GemmFastGelu", 1, "T T T? > T", gemm_fast_gelu, &PRODUCT_PLUS},
    {"GemmFloat8", 1, "_ _ _? f32? f32? f32? > _", gemm_float8, &PRODUCT_PLUS},
    {"Inverse", 1, "T > T", inverse, &EACH_MATRIX},
    {"MatMulBnb4", 1, "T u8 T > T", matmul_bnb4, &PACKED_PRODUCT},
    {"MatMulFpQ4", 1, "T u8 i64 > T", matmul_fp_q4, &PACKED_PRODUCT},
    {"MatMulInteger16", 1, "T _ > _", matmul_integer16, &PRODUCT},
    {"MatMulIntegerToFloat", 1, "U V T T U? V? T? > T", matmul_integer_to_float, &INTEGER_PRODUCT},
    {"MatMulNBits", 1, "T _ T _? i32? T? > T", matmul_n_bits, &PACKED_PRODUCT},
    {"QGemm", 1, "T f32 T U f32 U i32? f32? _? > _", quantized_gemm, &QUANTIZED_PRODUCT_PLUS},
    {"QOrderedMatMul", 1, "i8 f32 i8 f32 f32 f32? i8? f32? > i8", ordered_matmul, &OTHER_PRODUCT},
    {"SparseToDenseMatMul", 1, "* T > T", fused_matmul, &OTHER_PRODUCT},
    {"TransposeMatMul", 1, "T T > T", fused_matmul, &PRODUCT},
};

RULE_FAMILY(MATRIX_RULES, "", "Matrix products", RULES);
RULE_FAMILY(MICROSOFT_MATRIX_RULES, MICROSOFT_DOMAIN, "Matrix products", MICROSOFT);
