/* Facts, constants, names and places as styled text. */
#include "ui/present.h"

#include <inttypes.h>
#include <string.h>

#include "file/data.h"
#include "ui/files.h"
#include "ui/marks.h"
#include "ui/run_page.h"

enum { FEW_VALUES = 8 };

const char *grouped(Arena *arena, int64_t count)
{
    Text text = {.arena = arena};
    text_append_grouped(&text, count);
    return text_string(&text);
}

const char *amount_text(Arena *arena, double amount)
{
    Text text = {.arena = arena};
    amount_print(&text, amount);
    return text_string(&text);
}

const char *quantity_text(Arena *arena, const Quantity *quantity)
{
    Text text = {.arena = arena};
    quantity_print(&text, quantity);
    return text_string(&text);
}

const char *element_text(ElementType element)
{
    const char *name = element_short_name(element);
    return name ? name : "?";
}

/* NULL if it cannot be read. */
static const char *read_text(Arena *arena, DataReader *reader, ElementType element, Error *error)
{
    const char *string;
    int64_t integer;
    double real;
    if (element == ELEMENT_STRING)
        return data_read_strings(reader, &string, 1, error) == 1 ? arena_format(arena, "\"%s\"", string)
                                                                 : NULL;
    if (!element_is_integer(element))
        return data_read_reals(reader, &real, 1, error) == 1 ? arena_format(arena, "%.6g", real) : NULL;
    if (data_read_integers(reader, &integer, 1, error) != 1)
        return NULL;
    if (element == ELEMENT_BOOL)
        return integer ? "true" : "false";
    return arena_format(arena, element == ELEMENT_UINT64 ? "%" PRIu64 : "%" PRId64, integer);
}

const char *const *data_texts(Arena *arena, const Model *model, const Data *data, int64_t first, int limit,
                              Error *error)
{
    DataReader *reader = data_open(arena, model, data, error);
    if (!reader || !data_seek(reader, first, error))
        return NULL;
    const char **texts = NEW_ARRAY(arena, const char *, limit);
    for (int i = 0; i < limit && i < data->count - first; i++) {
        texts[i] = read_text(arena, reader, data->element, error);
        if (!texts[i])
            return NULL;
    }
    return texts;
}

int shown_axis(const Editor *editor, int rank, int position)
{
    return analysis_shown_axis(editor->state->analysis, rank, position);
}

static void add_shape(const Editor *editor, Line *line, Shape shape, const Fact *old, Initials *initials)
{
    if (!has_rank(shape)) {
        line_add(line, INK_UNKNOWN, "?");
        return;
    }
    line_add(line, INK_PLAIN, "[");
    for (int position = 0; position < shape.rank; position++) {
        int axis = shown_axis(editor, shape.rank, position);
        const Dim *dim = shape.sizes[axis].dim;
        line_add(line, INK_PLAIN, position ? ", " : "");
        int first = line->cells.count;
        Text text = {.arena = line->arena};
        initials_print_dim(&text, initials, dim);
        line_add(line,
                 dim->hidden            ? INK_UNKNOWN
                 : dim_is_constant(dim) ? INK_FIXED
                                        : INK_NAMED,
                 text_string(&text));
        if (old && !dim->hidden &&
            (old->shape.rank != shape.rank || !dim_equal(dim, old->shape.sizes[axis].dim)))
            line_overlay(line, first, INK_CHANGED);
    }
    line_add(line, INK_PLAIN, "]");
}

static void add_fact(const Editor *editor, Line *line, const Fact *fact, const Fact *old, Initials *initials)
{
    if (fact->kind == TYPE_UNKNOWN) {
        line_add(line, INK_UNKNOWN, "?");
    } else if (fact->kind == TYPE_TENSOR) {
        line_format(line, INK_FAINT, "%s ", element_text(fact->element));
        add_shape(editor, line, fact->shape, old, initials);
    } else {
        Text text = editor_text(editor, line->arena);
        fact_print(&text, fact);
        line_add(line, INK_PLAIN, text_string(&text));
    }
}

void present_fact(const Editor *editor, Line *line, const Fact *fact, const Fact *old)
{
    add_fact(editor, line, fact, old, NULL);
}

void present_sizes(const Editor *editor, Line *line, const int64_t *dims, int rank, Ink style)
{
    line_add(line, style, "[");
    for (int i = 0; i < rank; i++)
        line_format(line, style, "%s%" PRId64, i ? ", " : "", dims[shown_axis(editor, rank, i)]);
    line_add(line, style, "]");
}

void present_values(const Editor *editor, Line *line, const Data *data)
{
    if (data->count < 1 || data->count > FEW_VALUES || data->place == DATA_EXTERNAL || !files_intact(editor))
        return;
    Error error = {0};
    const char *const *texts =
        data_texts(line->arena, editor_view(editor)->model, data, 0, FEW_VALUES, &error);
    error_clear(&error);
    for (int i = 0; texts && i < data->count; i++)
        line_format(line, INK_PLAIN, "%s%s%s",
                    i            ? ", "
                    : data->rank ? " = ["
                                 : " = ",
                    texts[i], data->rank && i + 1 == data->count ? "]" : "");
}

void present_tensor(const Editor *editor, Line *line, TensorId tensor)
{
    present_tensor_briefly(editor, line, tensor, NULL);
}

void present_tensor_briefly(const Editor *editor, Line *line, TensorId tensor, Initials *initials)
{
    if (tensor == NO_ID)
        return;
    const Fact *fact = editor_fact(editor, tensor);
    const Data *data = view_constant(editor_view(editor), tensor);
    Text values = {.arena = line->arena};
    marks_present(editor, line, tensor);
    add_fact(editor, line, fact, editor_old_fact(editor, tensor), initials);
    if (data && (data->element == ELEMENT_INT64 || data->count == 1))
        present_values(editor, line, data);
    else if (!data && fact->value_count <= FEW_VALUES && fact_print_values(&values, fact))
        line_format(line, INK_PLAIN, " = %s", text_string(&values));
    if (fact->basis != BASIS_INFERRED)
        line_add(line, INK_FAINT, fact->basis == BASIS_ASSERTED ? " asserted" : " as recorded");
    last_run_present(editor, line, tensor);
}

void present_was(const Editor *editor, Line *line, TensorId tensor)
{
    const Fact *old = editor_old_fact(editor, tensor), *fact = editor_fact(editor, tensor);
    if (!old)
        return;
    Text text = editor_text(editor, line->arena);
    if (old->kind == TYPE_TENSOR && old->element == fact->element)
        shape_print(&text, old->shape);
    else
        fact_print(&text, old);
    line_format(line, INK_FAINT, "  was %s", text_string(&text));
}

const char *place_role(const Editor *editor, Place place)
{
    const View *view = editor_view(editor);
    if (place.node != NO_ID)
        return view_node(view, place.node)->op_type;
    const Tensor *tensor = view_tensor(view, place.tensor);
    if (place.is_output)
        return "output";
    if (tensor->data)
        return tensor->data->element == ELEMENT_INT64 ? "constant" : "weight";
    return tensor->is_input ? "input" : tensor->undefined ? "undefined" : "tensor";
}

void present_place(const Editor *editor, Line *line, Place place)
{
    line_add(line, place.node != NO_ID ? INK_OPERATOR : INK_FAINT, place_role(editor, place));
    line_format(line, INK_PLAIN, " %s", place_name(editor, place));
}

void present_severity(Line *line, Severity severity)
{
    line_add(line, severity == SEVERITY_ERROR ? INK_ERROR : INK_WARNING,
             severity == SEVERITY_ERROR ? "✗" : "!");
}

void present_key(Editor *editor, Line *line, Action action, const char *what)
{
    static const char *const arrows[] = {"↑", "↓", "←", "→"};
    const Keymap *keymap = &editor->config.keymap;
    Key key = keymap->keys[action][0];
    /* An action on Right follows its opposite in the table. */
    if (key == PRESS_RIGHT && keymap->keys[action - 1][0] == PRESS_LEFT)
        line_add(line, INK_KEY, "←");
    line_add(line, INK_KEY,
             key >= PRESS_UP && key <= PRESS_RIGHT ? arrows[key - PRESS_UP] : editor_key(editor, action));
    line_format(line, INK_PLAIN, " %s", what);
}

void present_name(Line *line, Ink style, const char *name, const char *neighbour, int width)
{
    Line whole = {.arena = line->arena};
    line_add(&whole, style, name);
    size_t shared = 0;
    for (size_t i = 0; name[i] && name[i] == neighbour[i]; i++)
        shared = strchr("/.;", name[i]) ? i + 1 : shared;
    if (whole.width > width) {
        /* Keep the end, unless that would lose the first difference too. */
        int differing = shared ? text_width(line->arena, name + shared) + 1 : 0;
        line_clip_start(&whole, differing > 2 * width ? differing : width);
        line_clip(&whole, width);
    }
    line_pad(&whole, width);
    line_append(line, &whole);
}
