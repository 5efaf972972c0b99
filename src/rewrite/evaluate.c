#include "rewrite/evaluate.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"

/* What a kernel is given. It fills `result`, and returns false for operands that a runtime would refuse. */
typedef struct {
    Arena *arena;
    const Site *site;
    const Dense *const *operands;
    int count;
    Dense *result;
    int index; /* Of the result. */
} Kernel;

#define ARITHMETIC(name, formula)          \
    static double name(double a, double b) \
    {                                      \
        (void)b;                           \
        return formula;                    \
    }

ARITHMETIC(add, a + b)
ARITHMETIC(subtract, a - b)
ARITHMETIC(multiply, (a * b))
ARITHMETIC(divide, a / b)
ARITHMETIC(least, isnan(a) || a < b ? a : b)
ARITHMETIC(greatest, isnan(a) || a > b ? a : b)
ARITHMETIC(equal, a == b)
ARITHMETIC(less, a < b)
ARITHMETIC(at_most, a <= b)
ARITHMETIC(greater, a > b)
ARITHMETIC(at_least, a >= b)
ARITHMETIC(both, a != 0 && b != 0)
ARITHMETIC(either, a != 0 || b != 0)
ARITHMETIC(negate, -a)
ARITHMETIC(invert, a == 0)
ARITHMETIC(absolute, fabs(a))
ARITHMETIC(reciprocal, 1 / a)
ARITHMETIC(root, sqrt(a))
ARITHMETIC(sine, sin(a))
ARITHMETIC(cosine, cos(a))
ARITHMETIC(exponential, exp(a))
ARITHMETIC(logarithm, log(a))
ARITHMETIC(round_down, floor(a))
ARITHMETIC(round_up, ceil(a))

Arithmetic arithmetic_named(const char *op_type)
{
    static const struct {
        const char *op_type;
        Arithmetic function;
    } all[] = {
        {"Abs", absolute},
        {"Add", add},
        {"And", both},
        {"Ceil", round_up},
        {"Cos", cosine},
        {"Div", divide},
        {"Equal", equal},
        {"Exp", exponential},
        {"Floor", round_down},
        {"Greater", greater},
        {"GreaterOrEqual", at_least},
        {"Less", less},
        {"LessOrEqual", at_most},
        {"Log", logarithm},
        {"Max", greatest},
        {"Min", least},
        {"Mul", multiply},
        {"Neg", negate},
        {"Not", invert},
        {"Or", either},
        {"Pow", pow},
        {"Reciprocal", reciprocal},
        {"Sin", sine},
        {"Sqrt", root},
        {"Sub", subtract},
    };
    for (int i = 0; i < COUNT_OF(all); i++)
        if (strcmp(all[i].op_type, op_type) == 0)
            return all[i].function;
    return NULL;
}

static const Dense *operand(const Kernel *kernel, int index)
{
    return index < kernel->count ? kernel->operands[index] : NULL;
}

/* An integer that may have been rounded, such as the "end" of a Slice, is good only as a bound. */
static bool is_exact(const Dense *values)
{
    for (int64_t i = 0; element_is_integer(values->element) && i < values->count; i++)
        if (fabs(values->items[i]) >= GREATEST_EXACT_INTEGER)
            return false;
    return true;
}

/* Before opset 7 an `axis` may say how the operands line up. */
static bool elementwise(const Kernel *kernel)
{
    if (kernel->count > 2 || !operand(kernel, kernel->count - 1) || site_attribute(kernel->site, "axis"))
        return false;
    const Dense *a = operand(kernel, 0), *b = operand(kernel, kernel->count - 1);
    dense_combine(kernel->arena, kernel->result, arithmetic_named(kernel->site->node->op_type), a, b);
    return is_exact(a) && is_exact(b);
}

static bool copy(const Kernel *kernel)
{
    const Dense *from = operand(kernel, 0);
    if (from->count != kernel->result->count)
        return false;
    memcpy(kernel->result->items, from->items, from->count * sizeof *from->items);
    return is_exact(from);
}

static bool expand(const Kernel *kernel)
{
    dense_broadcast(kernel->arena, kernel->result, operand(kernel, 0));
    return true;
}

static bool where(const Kernel *kernel)
{
    Dense *result = kernel->result;
    Cursor cursors[3];
    for (int k = 0; k < COUNT_OF(cursors); k++)
        cursors[k] = cursor_over(kernel->arena, operand(kernel, k), result);
    for (int64_t i = 0; i < result->count; i++) {
        double items[COUNT_OF(cursors)];
        for (int k = 0; k < COUNT_OF(cursors); k++)
            items[k] = operand(kernel, k)->items[cursor_next(&cursors[k])];
        result->items[i] = items[0] != 0 ? items[1] : items[2];
    }
    return true;
}

static bool clip(const Kernel *kernel)
{
    if (kernel->site->node->attribute_count || !copy(kernel))
        return false;
    for (int i = 1; i <= 2; i++)
        if (operand(kernel, i) && operand(kernel, i)->count == 1)
            dense_combine(kernel->arena, kernel->result, i == 1 ? greatest : least, kernel->result,
                          operand(kernel, i));
        else if (operand(kernel, i))
            return false;
    return true;
}

static bool pick(const Kernel *kernel, Cursor cursor)
{
    for (int64_t i = 0; i < kernel->result->count; i++)
        kernel->result->items[i] = operand(kernel, 0)->items[cursor_next(&cursor)];
    return true;
}

static bool transpose(const Kernel *kernel)
{
    const Dense *from = operand(kernel, 0);
    const Attribute *order = site_attribute(kernel->site, "perm");
    Cursor cursor = cursor_over(kernel->arena, from, kernel->result);
    for (int i = 0; i < from->rank; i++) {
        int axis = !order                                      ? from->rank - 1 - i
                   : order->ints && order->count == from->rank ? axis_position(order->ints[i], from->rank)
                                                               : -1;
        if (axis < 0)
            return false;
        cursor.steps[i] = dense_stride(from, axis);
    }
    return pick(kernel, cursor);
}

/* The result's length along each axis is known, so only the starts and steps are read. */
static bool slice(const Kernel *kernel)
{
    const Dense *from = operand(kernel, 0), *starts = operand(kernel, 1), *axes = operand(kernel, 3),
                *steps = operand(kernel, 4);
    if (!starts || (axes && axes->count != starts->count) || (steps && steps->count != starts->count))
        return false;
    Cursor cursor = cursor_over(kernel->arena, from, kernel->result);
    for (int i = 0; i < starts->count && kernel->result->count; i++) {
        int axis =
            axes && !is_exact(axes) ? -1 : axis_position(axes ? (int64_t)axes->items[i] : i, from->rank);
        if (axis < 0)
            return false;
        double size = (double)from->dims[axis], start = starts->items[i] + (starts->items[i] < 0 ? size : 0);
        cursor.place += (int64_t)fmin(fmax(start, 0), size - 1) * cursor.steps[axis];
        cursor.steps[axis] *= steps && kernel->result->dims[axis] > 1 ? (int64_t)steps->items[i] : 1;
    }
    return pick(kernel, cursor);
}

static int axis_of(const Kernel *kernel)
{
    return axis_position(site_int(kernel->site, "axis", 0), operand(kernel, 0)->rank);
}

static bool split(const Kernel *kernel)
{
    int axis = axis_of(kernel);
    Cursor cursor = cursor_over(kernel->arena, operand(kernel, 0), kernel->result);
    for (int i = 0; axis >= 0 && i < kernel->index; i++) {
        Shape earlier = result_shape(kernel->site, i);
        if (shape_fixed_count(earlier) < 0)
            return false;
        cursor.place += earlier.sizes[axis].dim->constant * dense_stride(operand(kernel, 0), axis);
    }
    return axis >= 0 && pick(kernel, cursor);
}

static bool tile(const Kernel *kernel)
{
    const Dense *from = operand(kernel, 0);
    if (kernel->count != 2 || from->rank != kernel->result->rank)
        return false;
    /* Each axis is seen as two: the repeats, along which the place stays, and the operand's own. */
    int64_t *dims = NEW_ARRAY(kernel->arena, int64_t, 2 * from->rank),
            *own = NEW_ARRAY(kernel->arena, int64_t, 2 * from->rank);
    for (int i = 0; i < 2 * from->rank && from->count; i++) {
        own[i] = i % 2 ? from->dims[i / 2] : 1;
        dims[i] = i % 2 ? own[i] : kernel->result->dims[i / 2] / from->dims[i / 2];
    }
    return pick(kernel, cursor_over(kernel->arena, &(Dense){from->element, 2 * from->rank, own, from->count},
                                    &(Dense){from->element, 2 * from->rank, dims}));
}

static bool concat(const Kernel *kernel)
{
    Dense *result = kernel->result;
    int axis = site_attribute(kernel->site, "axis") ? axis_of(kernel) : -1;
    for (int64_t done = 0, row = 0; axis >= 0 && done < result->count; row++) {
        for (int i = 0; i < kernel->count; i++) {
            if (!operand(kernel, i))
                return false;
            int64_t run = dense_stride(operand(kernel, i), axis - 1);
            memcpy(result->items + done, operand(kernel, i)->items + row * run, run * sizeof *result->items);
            done += run;
        }
    }
    return axis >= 0;
}

/* An index may count from the end. -1 if it is out of range. */
static int64_t position_of(double index, int64_t size)
{
    return index < (double)-size || index >= (double)size ? -1 : ((int64_t)index + size) % size;
}

static bool gather(const Kernel *kernel)
{
    const Dense *from = operand(kernel, 0), *indices = operand(kernel, 1);
    int axis = axis_of(kernel);
    if (axis < 0 || (!from->count && kernel->result->count))
        return false;
    int64_t run = dense_stride(from, axis), size = from->dims[axis];
    for (int64_t i = 0; i * run < kernel->result->count; i++) {
        int64_t position = position_of(indices->items[i % indices->count], size);
        if (position < 0)
            return false;
        int64_t row = i / indices->count * size + position;
        memcpy(kernel->result->items + i * run, from->items + row * run, run * sizeof *from->items);
    }
    return true;
}

static bool scatter(const Kernel *kernel)
{
    Dense *result = kernel->result;
    const Dense *indices = operand(kernel, 1), *updates = operand(kernel, 2);
    int64_t width = indices->rank ? indices->dims[indices->rank - 1] : 0;
    if (width < 1 || width > result->rank || site_attribute(kernel->site, "reduction") || !copy(kernel))
        return false;
    int64_t run = dense_stride(result, (int)width - 1), tuples = indices->count / width;
    if (updates->count != tuples * run)
        return false;
    for (int64_t i = 0; i < tuples; i++) {
        int64_t row = 0;
        for (int axis = 0; axis < width; axis++) {
            int64_t position = position_of(indices->items[i * width + axis], result->dims[axis]);
            if (position < 0)
                return false;
            row = row * result->dims[axis] + position;
        }
        memcpy(result->items + row * run, updates->items + i * run, run * sizeof *result->items);
    }
    return true;
}

static bool constant_of_shape(const Kernel *kernel)
{
    const Attribute *value = site_attribute(kernel->site, "value");
    const Dense *item =
        value && value->tensors && value->tensors->count == 1
            ? dense_of_data(kernel->arena, kernel->site->analysis->view->model, value->tensors)
            : NULL;
    for (int64_t i = 0; item && i < kernel->result->count; i++)
        kernel->result->items[i] = item->items[0];
    return item || !value;
}

/* Runtimes add the step again and again, or multiply it. For floats that agrees only if all are whole. */
static bool range(const Kernel *kernel)
{
    const Dense *start = operand(kernel, 0), *step = operand(kernel, 2);
    if (start->count != 1 || step->count != 1)
        return false;
    for (int64_t i = 0; i < kernel->result->count; i++)
        kernel->result->items[i] = start->items[0] + (double)i * step->items[0];
    return start->items[0] == trunc(start->items[0]) && step->items[0] == trunc(step->items[0]);
}

static bool triangle(const Kernel *kernel)
{
    Dense *result = kernel->result;
    const Dense *diagonal = operand(kernel, 1);
    if (result->rank < 2 || (diagonal && diagonal->count != 1) || !copy(kernel))
        return false;
    int64_t rows = result->dims[result->rank - 2], columns = result->dims[result->rank - 1];
    double side = site_int(kernel->site, "upper", 1) ? 1 : -1;
    for (int64_t i = 0; i < result->count; i++) {
        int64_t distance = i % columns - i / columns % rows;
        if (((double)distance - (diagonal ? diagonal->items[0] : 0)) * side < 0)
            result->items[i] = 0;
    }
    return true;
}

static bool cumulative_sum(const Kernel *kernel)
{
    Dense *result = kernel->result;
    const Dense *list = operand(kernel, 1);
    int axis = list->count == 1 && is_exact(list) ? axis_position((int64_t)list->items[0], result->rank) : -1;
    if (axis < 0 || site_int(kernel->site, "exclusive", 0) || site_int(kernel->site, "reverse", 0) ||
        !copy(kernel))
        return false;
    int64_t stride = dense_stride(result, axis);
    for (int64_t i = 0; i < result->count; i++)
        result->items[i] += i / stride % result->dims[axis] ? result->items[i - stride] : 0;
    return true;
}

/* Only the outer product of a column and a row, which sums nothing. */
static bool matrix_product(const Kernel *kernel)
{
    const Dense *a = operand(kernel, 0), *b = operand(kernel, 1);
    if (a->rank < 2 || b->rank < 2 || a->dims[a->rank - 1] != 1)
        return false;
    dense_combine(kernel->arena, kernel->result, multiply, a, b);
    return true;
}

/* Only "i,j->ij", in any letters. */
static bool einsum(const Kernel *kernel)
{
    const Dense *a = operand(kernel, 0), *b = operand(kernel, 1);
    Text letters = {.arena = kernel->arena};
    for (const char *at = site_string(kernel->site, "equation", ""); *at; at++)
        if (!strchr(" ,->", *at))
            text_append_char(&letters, *at);
    if (kernel->count != 2 || !b || a->rank != 1 || b->rank != 1 || kernel->result->rank != 2 ||
        letters.count != 4 || memcmp(letters.items, letters.items + 2, 2) != 0)
        return false;
    Dense column = {a->element, 2, (int64_t[]){a->count, 1}, a->count, a->items};
    dense_combine(kernel->arena, kernel->result, multiply, &column, b);
    return true;
}

typedef struct {
    const char *op_type;
    bool (*run)(const Kernel *kernel);
    int operands; /* That it cannot do without. */
} Entry;

static Entry kernel_for(const Node *node)
{
    static const Entry all[] = {
        {"Cast", copy, 1},
        {"Clip", clip, 1},
        {"Concat", concat, 1},
        {"ConstantOfShape", constant_of_shape, 1},
        {"CumSum", cumulative_sum, 2},
        {"Einsum", einsum, 1},
        {"Expand", expand, 1},
        {"Flatten", copy, 1},
        {"Gather", gather, 2},
        {"Identity", copy, 1},
        {"MatMul", matrix_product, 2},
        {"Range", range, 3},
        {"Reshape", copy, 1},
        {"ScatterND", scatter, 3},
        {"Slice", slice, 1},
        {"Split", split, 1},
        {"Squeeze", copy, 1},
        {"Tile", tile, 1},
        {"Transpose", transpose, 1},
        {"Trilu", triangle, 1},
        {"Unsqueeze", copy, 1},
        {"Where", where, 3},
    };
    if (node->domain[0] || node->function != NO_ID)
        return (Entry){0};
    for (int i = 0; i < COUNT_OF(all); i++)
        if (strcmp(all[i].op_type, node->op_type) == 0)
            return all[i];
    return (Entry){node->op_type, arithmetic_named(node->op_type) ? elementwise : NULL, 1};
}

bool can_evaluate(const Site *site)
{
    return kernel_for(site->node).run;
}

/* Zeros in the fact's type and shape; NULL unless that shape is certain. */
static Dense *dense_like(Arena *arena, const Fact *fact)
{
    int64_t dims[LIMIT_RANK];
    if (fact->kind != TYPE_TENSOR || fact->basis != BASIS_INFERRED || !element_fits_dense(fact->element) ||
        shape_fixed_count(fact->shape) < 0)
        return NULL;
    for (int i = 0; i < fact->shape.rank; i++) {
        if (size_is_assumed(fact->shape.sizes[i]))
            return NULL;
        dims[i] = fact->shape.sizes[i].dim->constant;
    }
    return dense_new(arena, fact->element, fact->shape.rank, dims);
}

Dense *evaluate_node(Arena *arena, const Site *site, const Dense *const *operands, int result)
{
    Entry entry = kernel_for(site->node);
    Kernel kernel = {arena, site, operands, site->node->input_count, .index = result};
    for (int i = 0; i < entry.operands; i++)
        if (!operand(&kernel, i))
            return NULL;
    kernel.result =
        entry.run ? dense_like(arena, analysis_fact(site->analysis, site->frame, site_result(site, result)))
                  : NULL;
    return kernel.result && entry.run(&kernel) && dense_round(kernel.result) ? kernel.result : NULL;
}

Dense *dense_of_fact(Arena *arena, const Fact *fact)
{
    Dense *values = fact->integers && shape_fixed_count(fact->shape) == fact->value_count
                        ? dense_like(arena, fact)
                        : NULL;
    for (int i = 0; values && i < fact->value_count; i++) {
        if (!dim_is_constant(fact->integers[i].dim) || size_is_assumed(fact->integers[i]))
            return NULL;
        values->items[i] = (double)fact->integers[i].dim->constant;
    }
    return values;
}
