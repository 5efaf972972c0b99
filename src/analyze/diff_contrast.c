/* Comparing values, and printing enough of them to show the difference. */
#include "analyze/diff_contrast.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "file/data.h"

enum { SHOWN_VALUES = 8, FLOAT_DIGITS = 9, DOUBLE_DIGITS = 17 };

/* With the fewest digits that give the number back. */
static void print_real(Text *out, double value, bool wide)
{
    char digits[32];
    for (int precision = 6; precision <= (wide ? DOUBLE_DIGITS : FLOAT_DIGITS); precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (wide ? strtod(digits, NULL) == value : strtof(digits, NULL) == value)
            break;
    }
    text_append(out, digits);
}

static void print_elements(Text *out, const Model *model, const Data *data)
{
    const char *strings[SHOWN_VALUES];
    int64_t integers[SHOWN_VALUES];
    double reals[SHOWN_VALUES];
    Error error = {0};
    bool is_text = data->element == ELEMENT_STRING, is_whole = element_is_integer(data->element);
    DataReader *reader = data_open(out->arena, model, data, &error);
    int count = !reader    ? -1
                : is_text  ? data_read_strings(reader, strings, SHOWN_VALUES, &error)
                : is_whole ? data_read_integers(reader, integers, SHOWN_VALUES, &error)
                           : data_read_reals(reader, reals, SHOWN_VALUES, &error);
    error_clear(&error);
    for (int i = 0; i < count; i++) {
        text_append(out, i ? ", " : data->rank ? " = [" : " = ");
        if (is_text)
            text_format(out, "\"%s\"", strings[i]);
        else if (is_whole)
            text_append_integer(out, integers[i]);
        else
            print_real(out, reals[i], data->element == ELEMENT_FLOAT64);
    }
    text_append(out, count > 0 && data->rank ? "]" : "");
}

static void print_data(Text *out, const Model *model, const Data *data)
{
    type_print(out, data_type(out->arena, data));
    if (data->count <= SHOWN_VALUES)
        print_elements(out, model, data);
}

const char *describe_data(Arena *arena, const Model *model, const Data *data)
{
    Text text = {.arena = arena};
    print_data(&text, model, data);
    return text_string(&text);
}

/* Whether the two say the same of themselves, where their elements cannot be read. */
static bool same_reference(const Model *a_model, const Data *a, const Model *b_model, const Data *b)
{
    if (a->place == DATA_EXTERNAL && b->place == DATA_EXTERNAL)
        return strcmp(a->location, b->location) == 0 && a->offset == b->offset;
    return a->span.length == b->span.length &&
           memcmp(a_model->bytes + a->span.offset, b_model->bytes + b->span.offset, a->span.length) == 0;
}

/* `shown` says that the two descriptions already tell them apart. */
static void print_spread(Text *out, const Gap *gap, int64_t count, bool shown)
{
    if (!shown) {
        text_append(out, gap->differing ? ", in which " : ", with other elements");
        if (gap->differing)
            gap_print(out, gap, count);
    }
    if (gap->nans[0] || gap->nans[1]) {
        text_append(out, "; NaNs: ");
        text_append_grouped(out, gap->nans[0]);
        text_append(out, " -> ");
        text_append_grouped(out, gap->nans[1]);
    }
}

static void note_unreadable(Arena *arena, const Model *model, const Data *data, const char **cause)
{
    Error error = {0};
    Arena *scratch = arena_child(arena);
    if (!data_open(scratch, model, data, &error) && !*cause)
        *cause = arena_string(arena, error_message(&error));
    error_clear(&error);
    arena_destroy(scratch);
}

Contrast contrast_data(Arena *arena, const Model *a_model, const Data *a, const Model *b_model, const Data *b)
{
    Contrast contrast = {0};
    if (data_equal(arena, a_model, a, b_model, b, NULL))
        return contrast;
    const char *before = describe_data(arena, a_model, a);
    Text after = {.arena = arena};
    print_data(&after, b_model, b);
    bool alike = a->element == b->element && a->rank == b->rank &&
                 memcmp(a->dims, b->dims, a->rank * sizeof *a->dims) == 0;
    if (alike) {
        note_unreadable(arena, a_model, a, &contrast.unread);
        note_unreadable(arena, b_model, b, &contrast.unread);
    }
    /* A sparse tensor with damaged indices opens, and fails only while it is read. */
    if ((contrast.unread || (alike && a->place == DATA_SPARSE && a->values->place == DATA_IN_FILE)) &&
        same_reference(a_model, a, b_model, b))
        return contrast;
    if (contrast.unread) {
        text_append(&after, ", stored differently");
    } else if (alike) {
        Gap *gap = NEW(arena, Gap);
        if (gap_measure(arena, a_model, a, b_model, b, 0, gap) && element_is_float(a->element))
            contrast.gap = gap;
        print_spread(&after, gap, a->count, strcmp(before, text_string(&after)) != 0);
    }
    return (Contrast){before, text_string(&after), contrast.unread, contrast.gap};
}

static void print_item(Text *out, const Model *model, const Attribute *attribute, int index)
{
    if (attribute->ints)
        text_append_integer(out, attribute->ints[index]);
    else if (attribute->floats)
        print_real(out, attribute->floats[index], false);
    else if (attribute->strings)
        text_format(out, "\"%s\"", attribute->strings[index]);
    else if (attribute->tensors)
        print_data(out, model, &attribute->tensors[index]);
    else if (attribute->types)
        type_print(out, &attribute->types[index]);
    else
        text_append(out, "a graph");
}

/* Of a long list, a few items from `wanted` on. */
static const char *describe_from(Arena *arena, const Model *model, const Attribute *attribute, int wanted)
{
    AttributeKind kind = attribute->kind;
    Text text = {.arena = arena};
    if (attribute->reference || kind == ATTRIBUTE_UNKNOWN)
        return attribute->reference ? arena_format(arena, "@%s", attribute->reference) : "?";
    bool list = kind > ATTRIBUTE_GRAPH && kind != ATTRIBUTE_SPARSE_TENSOR && kind != ATTRIBUTE_TYPE;
    int first = wanted < SHOWN_VALUES ? 0 : wanted, end = first;
    text_append(&text, list ? "[" : "");
    if (first)
        text_format(&text, "(%d more)", first);
    for (; end < attribute->count && end < first + SHOWN_VALUES; end++) {
        text_append(&text, end ? ", " : "");
        print_item(&text, model, attribute, end);
    }
    if (end < attribute->count)
        text_format(&text, ", (%d more)", attribute->count - end);
    text_append(&text, list ? "]" : "");
    return text_string(&text);
}

const char *describe_attribute(Arena *arena, const Model *model, const Attribute *attribute)
{
    return describe_from(arena, model, attribute, 0);
}

const char *describe_operator(Arena *arena, const View *view, const Node *node)
{
    const char *overload = node->function == NO_ID ? "" : view_scope(view, node->function)->overload;
    if (!node->domain[0] && !overload[0])
        return node->op_type;
    return arena_format(arena, "%s::%s%s%s", node->domain, node->op_type, overload[0] ? ":" : "", overload);
}

static void print_operands(Text *out, const View *view, const TensorId *ids, int count)
{
    for (int i = 0; i < count; i++)
        text_format(out, "%s%s", i ? ", " : "", ids[i] == NO_ID ? "_" : view_tensor(view, ids[i])->name);
}

const char *describe_node(Arena *arena, const View *view, const Node *node)
{
    Text text = {.arena = arena};
    print_operands(&text, view, node->outputs, node->output_count);
    text_format(&text, " = %s(", describe_operator(arena, view, node));
    print_operands(&text, view, node->inputs, node->input_count);
    for (int i = 0; i < node->attribute_count; i++)
        text_format(&text, "%s%s=%s", i || node->input_count ? ", " : "", node->attributes[i].name,
                    describe_attribute(arena, view->model, &node->attributes[i]));
    text_append(&text, ")");
    return text_string(&text);
}

static bool same_item(const Attribute *a, const Attribute *b, int i)
{
    if (a->ints)
        return a->ints[i] == b->ints[i];
    if (a->floats)
        return a->floats[i] == b->floats[i] || (isnan(a->floats[i]) && isnan(b->floats[i]));
    if (a->strings)
        return strcmp(a->strings[i], b->strings[i]) == 0;
    return !a->types || type_equal(&a->types[i], &b->types[i]);
}

Contrast contrast_attributes(Arena *arena, const Model *a_model, const Attribute *a, const Model *b_model,
                             const Attribute *b)
{
    Contrast contrast = {0};
    int same = 0;
    bool alike =
        a->kind == b->kind && strcmp(a->reference ? a->reference : "", b->reference ? b->reference : "") == 0;
    for (; alike && same < a->count && same < b->count && same_item(a, b, same); same++) {
        if (a->tensors)
            contrast = contrast_data(arena, a_model, &a->tensors[same], b_model, &b->tensors[same]);
        /* The first of several tensors that differs says nothing of the rest. */
        if (a->count > 1 || b->count > 1)
            contrast.gap = NULL;
        if (contrast.before)
            return contrast;
    }
    if (alike && same == a->count && same == b->count)
        return contrast;
    const char *before = describe_from(arena, a_model, a, same),
               *after = describe_from(arena, b_model, b, same);
    return (Contrast){before,
                      strcmp(before, after) ? after : arena_format(arena, "%s, of another kind", after)};
}
