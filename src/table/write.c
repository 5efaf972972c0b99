#include "table/write.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Expression *expression;
    TensorId tensor;
} Written;

typedef struct {
    const SizeBuilder *sizes;
    Arena *scratch;
    const char *name;
    const Level *level;
    ElementType working; /* The type in which the nodes compute. */
    VECTOR(Written) written;
} Writer;

static const Dim *as_written(void *context, const Dim *dim)
{
    const SizeBuilder *sizes = ((const Writer *)context)->sizes;
    return is_written_as_number(sizes, dim) ? sizes->supply->declared(sizes->supply->context, dim) : dim;
}

static Sizing sizing_of(Writer *writer)
{
    return (Sizing){as_written, writer};
}

/* The sizes of those axes of the level, and 1 for the others. */
static void dims_over(const Writer *writer, AxisSet axes, const Dim **dims)
{
    for (int i = 0; i < writer->level->rank; i++)
        dims[i] =
            has_axis(axes, i) ? writer->level->axes[i].dim : dim_constant(writer->sizes->supply->pool, 1);
}

static bool is_small_and_fixed(Writer *writer, int rank, const Dim *const *dims)
{
    double count = 1;
    for (int i = 0; i < rank; i++) {
        const Dim *dim = as_written(writer, dims[i]);
        count *= dim_is_constant(dim) && dim->constant >= 0 ? fmax((double)dim->constant, 1) : INFINITY;
    }
    return count <= MOST_TABLE_ELEMENTS;
}

/* The search for repairs goes on seeing `dims` as its shape, unless that is NULL. */
static const Data *data_in(const Writer *writer, const Dense *values, ElementType element,
                           const Dim *const *dims)
{
    Arena *arena = writer->sizes->builder.view->arena;
    Dense *rounded = dense_new(writer->scratch, element, values->rank, values->dims);
    for (int64_t i = 0; i < values->count; i++)
        rounded->items[i] = element_is_integer(element) ? round(values->items[i]) : values->items[i];
    if (!dense_round(rounded))
        return NULL;
    Data *data = data_of_dense(arena, rounded);
    data->shape_formulas = dims ? COPY_ARRAY(arena, const Dim *, dims, values->rank) : NULL;
    return data;
}

static TensorId write_constant(const Writer *writer, const char *name, const Dense *values,
                               ElementType element, const Dim *const *dims)
{
    const Data *data = data_in(writer, values, element, dims);
    return data ? build_constant(writer->sizes->builder, name, data) : NO_ID;
}

static const char *part_name(const Writer *writer, const char *suffix)
{
    return builder_name(writer->sizes->builder, writer->name, suffix);
}

static TensorId write_node(const Writer *writer, const char *op_type, TensorId a, TensorId b, bool has_b)
{
    if (a == NO_ID || (has_b && b == NO_ID))
        return NO_ID;
    return build_node(writer->sizes->builder, op_type, part_name(writer, op_type),
                      has_b ? OPERANDS(a, b) : OPERANDS(a), NULL);
}

static TensorId write_cast(const Writer *writer, TensorId tensor, ElementType from, ElementType to)
{
    return tensor == NO_ID || from == to
               ? tensor
               : build_cast(writer->sizes->builder, part_name(writer, "Cast"), tensor, to);
}

static TensorId write_index(const Writer *writer, const Expression *index)
{
    const SizeBuilder *sizes = writer->sizes;
    TensorId count = build_count(sizes, part_name(writer, "index"), writer->level->axes[index->axis].dim,
                                 dim_constant(sizes->supply->pool, 1), index->axis, writer->level->rank);
    if (index->period)
        count =
            write_node(writer, "Mod", count,
                       build_integers(sizes->builder, part_name(writer, "period"), 1, &index->period), true);
    return write_cast(writer, count, ELEMENT_INT64, writer->working);
}

static TensorId write_expression(Writer *writer, const Expression *expression, ElementType element);

static TensorId write_new(Writer *writer, const Expression *expression, ElementType element)
{
    const Dim *dims[MOST_LEVEL_AXES];
    dims_over(writer, expression->axes, dims);
    if (expression_is_fixed(expression, writer->level, sizing_of(writer)) &&
        (expression->kind == EXPRESSION_NUMBERS || is_small_and_fixed(writer, writer->level->rank, dims)))
        return write_constant(
            writer, part_name(writer, "numbers"),
            expression_evaluate(writer->scratch, expression, writer->level, sizing_of(writer)), element,
            expression->kind != EXPRESSION_NUMBERS && expression->axes ? dims : NULL);
    TensorId a = expression->a ? write_expression(writer, expression->a, writer->working) : NO_ID;
    TensorId b = expression->b ? write_expression(writer, expression->b, writer->working) : NO_ID;
    if (expression->kind == EXPRESSION_LOOKUP)
        return write_node(
            writer, "Gather",
            write_constant(writer, part_name(writer, "list"), expression->numbers, element, NULL),
            write_cast(writer, a, writer->working, ELEMENT_INT64), true);
    TensorId result =
        expression->kind == EXPRESSION_INDEX ? write_index(writer, expression)
        : expression->kind == EXPRESSION_SIZE
            ? write_cast(writer,
                         build_size_scalar(writer->sizes, part_name(writer, "size"), expression->size),
                         ELEMENT_INT64, writer->working)
            : write_node(writer, expression->op_type, a, b, expression->b);
    return write_cast(writer, result, writer->working, element);
}

/* A part that stands twice in the formula is written once. */
static TensorId write_expression(Writer *writer, const Expression *expression, ElementType element)
{
    for (int i = 0; i < writer->written.count; i++)
        if (writer->written.items[i].expression == expression)
            return writer->written.items[i].tensor;
    TensorId tensor = write_new(writer, expression, element);
    PUSH(writer->scratch, writer->written, (Written){expression, tensor});
    return tensor;
}

/* Whether it only adds and multiplies whole numbers, which every opset can do in int64. */
static bool is_integral(const Expression *expression)
{
    if (!expression)
        return true;
    for (int64_t i = 0; expression->kind == EXPRESSION_NUMBERS && i < expression->numbers->count; i++)
        if (expression->numbers->items[i] != round(expression->numbers->items[i]))
            return false;
    return (!expression->op_type || strstr("Add Sub Mul", expression->op_type)) &&
           is_integral(expression->a) && is_integral(expression->b);
}

static TensorId write_level(Writer *writer, const Table *table, const Expression *expression)
{
    const Level *level = writer->level;
    bool whole = element_is_integer(table->element) || expression->kind == EXPRESSION_LOOKUP;
    writer->working = whole && is_integral(expression)    ? ELEMENT_INT64
                      : table->element == ELEMENT_FLOAT64 ? ELEMENT_FLOAT64
                                                          : ELEMENT_FLOAT32;
    writer->written.count = 0;
    TensorId tensor = write_expression(writer, expression, table->element);
    const Dim *dims[MOST_LEVEL_AXES];
    dims_over(writer, ~0U, dims);
    if (expression->axes != (1U << level->rank) - 1)
        tensor =
            builder_opset(writer->sizes->builder) < OPSET_EXPAND
                ? NO_ID
                : write_node(writer, "Expand", tensor,
                             build_sizes(writer->sizes, part_name(writer, "shape"), level->rank, dims, NO_ID),
                             true);
    const Dim **target = COPY_ARRAY(writer->scratch, const Dim *, table->dims, table->rank);
    if (table->joined_axis >= 0)
        target[table->joined_axis] = level->length;
    bool has_shape = table->rank == level->rank && !memcmp(target, dims, table->rank * sizeof(const Dim *));
    return tensor == NO_ID || has_shape
               ? tensor
               : build_reshape(writer->sizes, writer->name, tensor, table->rank, target);
}

static TensorId write_nodes(Writer *writer, const Table *table, const TableFormula *formula)
{
    Builder builder = writer->sizes->builder;
    TensorId *levels = NEW_ARRAY(writer->scratch, TensorId, table->level_count);
    for (int k = 0; k < table->level_count; k++) {
        writer->level = &table->levels[k];
        levels[k] = write_level(writer, table, formula->levels[k]);
        if (levels[k] == NO_ID)
            return NO_ID;
    }
    Attribute axis = integer_attribute(builder.view->arena, "axis", table->joined_axis);
    return table->level_count == 1
               ? levels[0]
               : build_node(builder, "Concat", writer->name, (Ids){table->level_count, levels}, &axis);
}

static const Data *whole_constant(Writer *writer, const Table *table, const TableFormula *formula)
{
    int64_t *dims = NEW_ARRAY(writer->scratch, int64_t, table->rank), start = 0;
    for (int i = 0; i < table->rank; i++)
        dims[i] = as_written(writer, table->dims[i])->constant;
    Dense *whole = dense_new(writer->scratch, table->element, table->rank, dims);
    int64_t row = dense_stride(whole, table->joined_axis < 0 ? -1 : table->joined_axis - 1);
    for (int k = 0; k < table->level_count && whole->count; k++) {
        const Level *level = &table->levels[k];
        Dense *part = dense_over(writer->scratch, level, ~0U, sizing_of(writer));
        dense_broadcast(writer->scratch, part,
                        expression_evaluate(writer->scratch, formula->levels[k], level, sizing_of(writer)));
        int64_t run = part->count / (whole->count / row);
        for (int64_t i = 0; i * run < part->count; i++)
            memcpy(whole->items + i * row + start, part->items + i * run, run * sizeof *part->items);
        start += run;
    }
    return data_in(writer, whole, table->element, table->dims);
}

/* An axis that the new sizes leave less than empty has failed at an earlier node. */
static bool has_sizes(Writer *writer, const Table *table, bool numbers)
{
    for (int k = 0; k < table->level_count; k++) {
        for (int i = 0; i < table->levels[k].rank; i++) {
            const Dim *dim = as_written(writer, table->levels[k].axes[i].dim);
            if (dim_is_constant(dim) ? dim->constant < 1 : numbers)
                return false;
        }
    }
    return true;
}

const Data *table_as_constant(const SizeBuilder *sizes, const Table *table, const TableFormula *formula)
{
    Writer writer = {sizes, arena_child(sizes->builder.view->arena)};
    bool fixed = has_sizes(&writer, table, true) && is_small_and_fixed(&writer, table->rank, table->dims);
    for (int k = 0; k < table->level_count; k++)
        fixed = fixed && expression_is_fixed(formula->levels[k], &table->levels[k], sizing_of(&writer));
    const Data *data = fixed ? whole_constant(&writer, table, formula) : NULL;
    arena_destroy(writer.scratch);
    return data;
}

TensorId build_table(const SizeBuilder *sizes, const char *name, const Table *table,
                     const TableFormula *formula)
{
    Writer writer = {sizes, arena_child(sizes->builder.view->arena), name};
    TensorId tensor = has_sizes(&writer, table, false) ? write_nodes(&writer, table, formula) : NO_ID;
    arena_destroy(writer.scratch);
    return tensor;
}
