/* Turning an input into a constant: reading the value, and fitting it to the input's type. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "base/typography.h"
#include "document/apply.h"
#include "edit/inputs.h"
#include "file/data.h"
#include "file/npy.h"
#include "graph/patch.h"
#include "rewrite/dense.h"

#define SPACES " \t\n"

typedef struct {
    Arena *arena;
    const char *name; /* Of the input. */
    const char *at;
    VECTOR(double) numbers;
    int64_t dims[LIMIT_RANK];
    int lists[LIMIT_RANK]; /* By depth: how many have been read. */
    int rank;              /* UNKNOWN_RANK until the first number or empty list. */
} ListReader;

static _Noreturn void fail_to_read(const ListReader *reader)
{
    guard_fail("the value for %s must be a number, true, false, a list such as [1, 2] whose rows are equally "
               "long, or @FILE.npy",
               reader->name);
}

static bool take(ListReader *reader, const char *word)
{
    reader->at += strspn(reader->at, SPACES);
    bool found = strncasecmp(reader->at, word, strlen(word)) == 0;
    reader->at += found ? strlen(word) : 0;
    return found;
}

static void reach_depth(ListReader *reader, int rank)
{
    if (reader->rank != UNKNOWN_RANK && reader->rank != rank)
        fail_to_read(reader);
    reader->rank = rank;
}

static double read_number(ListReader *reader)
{
    if (take(reader, "true"))
        return 1;
    if (take(reader, "false"))
        return 0;
    char *end = NULL;
    double number = strtod(reader->at, &end);
    if (end == reader->at)
        fail_to_read(reader);
    reader->at = end;
    return number;
}

/* item = number | "[" [item {"," item}] "]" */
static void read_item(ListReader *reader, int depth)
{
    if (!take(reader, "[")) {
        reach_depth(reader, depth);
        double number = read_number(reader);
        PUSH(reader->arena, reader->numbers, number);
        return;
    }
    if (depth == LIMIT_RANK)
        fail_to_read(reader);
    int64_t length = 0;
    for (; !take(reader, "]"); length++) {
        if (length && !take(reader, ","))
            fail_to_read(reader);
        read_item(reader, depth + 1);
    }
    if (!length)
        reach_depth(reader, depth + 1);
    if (reader->lists[depth]++ && reader->dims[depth] != length)
        fail_to_read(reader);
    reader->dims[depth] = length;
}

static Dense read_typed(Arena *arena, const char *name, const char *text)
{
    text = plain_text(arena, text);
    bool is_bare_list = strchr(text, ',') && text[strspn(text, SPACES)] != '[';
    ListReader reader = {arena, name, is_bare_list ? arena_format(arena, "[%s]", text) : text,
                         .rank = UNKNOWN_RANK};
    read_item(&reader, 0);
    if (reader.at[strspn(reader.at, SPACES)])
        fail_to_read(&reader);
    return (Dense){ELEMENT_FLOAT64, reader.rank, COPY_ARRAY(arena, int64_t, reader.dims, reader.rank),
                   reader.numbers.count, reader.numbers.items};
}

/* NULL unless every dim is a number. `count` is their product, or beyond the limit if that is. */
static const int64_t *fixed_dims(Arena *arena, const Type *type, int64_t *count)
{
    int64_t *dims = type->rank == UNKNOWN_RANK ? NULL : NEW_ARRAY(arena, int64_t, type->rank);
    *count = 1;
    for (int i = 0; dims && i < type->rank; i++) {
        if (declared_dim_meaning(type->dims[i]).kind != DECLARED_FIXED)
            return NULL;
        dims[i] = type->dims[i].size;
        if (__builtin_mul_overflow(*count, dims[i], count))
            *count = INT64_MAX;
    }
    return dims;
}

static const char *type_text(const Applying *applying, const Type *type)
{
    Text text = {.arena = applying->view->arena, .column_major = applying->request.options.column_major};
    type_print(&text, type);
    return text_string(&text);
}

static const Data *convert(Arena *arena, const Tensor *input, Dense *values)
{
    ElementType element = values->element = input->declared->element;
    if (!element_fits_dense(element))
        guard_fail("%s is %s; only booleans and numbers of whole bytes can be bound", input->name,
                   element_name(element) ? element_name(element) : "of no known type");
    const double *given = COPY_ARRAY(arena, double, values->items, values->count);
    bool fits = dense_round(values);
    for (int64_t i = 0; fits && i < values->count; i++)
        fits = element_is_integer(element) ? values->items[i] == given[i]
                                           : !isinf(values->items[i]) || isinf(given[i]);
    if (!fits)
        guard_fail("%s is %s, which cannot hold that value exactly", input->name, element_name(element));
    return data_of_dense(arena, values);
}

/* One number fills a fixed shape, and so does a flat list of the right length. */
static const Data *typed_value(Applying *applying, Arena *scratch, const Tensor *input)
{
    const Type *type = input->declared;
    Dense given = read_typed(scratch, input->name, applying->edit->text), *values = &given;
    int64_t count = 0;
    const int64_t *dims = fixed_dims(scratch, type, &count);
    if (!given.rank && type->rank > 0 && !dims)
        guard_fail("%s is %s, and one number fills only a fixed shape; fix its dims first, or give a list",
                   input->name, type_text(applying, type));
    if (dims && !given.rank && count > LIMIT_BOUND_ELEMENTS)
        guard_fail("%s is %s, and a bound value may have at most %d elements", input->name,
                   type_text(applying, type), LIMIT_BOUND_ELEMENTS);
    if (dims && (!given.rank || (given.rank == 1 && given.count == count))) {
        values = dense_new(scratch, ELEMENT_FLOAT64, type->rank, dims);
        for (int64_t i = 0; i < count; i++)
            values->items[i] = given.items[given.rank ? i : 0];
    }
    return convert(applying->view->arena, input, values);
}

static const Data *file_value(Applying *applying, Arena *scratch, const Tensor *input)
{
    View *view = applying->view;
    const char *path = applying->edit->text + 1;
    const Data *data = npy_read(view->arena, path);
    if (data->element == input->declared->element)
        return data;
    Dense *values = dense_of_data(scratch, view->model, data);
    if (!values)
        guard_fail("%s holds %s, which cannot be converted for %s", path, element_name(data->element),
                   input->name);
    return convert(view->arena, input, values);
}

static void declare_as(Applying *applying, TensorId id, const Data *value)
{
    View *view = applying->view;
    const Tensor *input = view_tensor(view, id);
    const Type *old = input->declared, type = *data_type(view->arena, value);
    bool fits = old->rank == UNKNOWN_RANK || old->rank == type.rank;
    for (int i = 0; fits && i < old->rank; i++)
        fits =
            declared_dim_meaning(old->dims[i]).kind != DECLARED_FIXED || old->dims[i].size == value->dims[i];
    if (!fits)
        guard_fail("%s is %s, but the value is %s", input->name, type_text(applying, old),
                   type_text(applying, &type));
    input_declare(view, id, type);
}

void bind_input(View *view, BoundInput bound)
{
    /* What the file records behind an operator with no rule may rest on the old shape. */
    Ids users = view_tensor_changed(view, bound.tensor) ? view_consumers(view, bound.tensor) : (Ids){0};
    for (int i = 0; i < users.count; i++)
        patch_node(view, users.items[i]);
    patch_make_constant(view, bound.tensor, bound.value);
}

void apply_bind(Applying *applying)
{
    View *view = applying->view;
    const char *text = applying->edit->text;
    Ids inputs = matched_inputs(applying);
    for (int i = 0; i < inputs.count; i++) {
        TensorId id = inputs.items[i];
        const Tensor *input = view_tensor(view, id);
        if (!input->declared || input->declared->kind != TYPE_TENSOR)
            guard_fail("%s is not declared as a plain tensor, so it cannot be bound", input->name);
        if (adapter_of(applying, id)->axes && strpbrk(text, "@[,"))
            guard_fail("%s has another layout than the graph's; bind it without that edit", input->name);
        Arena *scratch = arena_child(view->arena);
        BoundInput bound = {id, (*text == '@' ? file_value : typed_value)(applying, scratch, input)};
        arena_destroy(scratch);
        declare_as(applying, id, bound.value);
        *adapter_of(applying, id) = (Adapter){0};
        bind_input(view, bound);
        PUSH(view->arena, applying->interface.bound, bound);
    }
    patch_list_inputs(view, (Ids){0});
    note_inputs_changed(applying);
}
