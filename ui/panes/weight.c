/* One constant: its statistics, a histogram and a stretch of its values. It is read when the page opens. */
#include <stdlib.h>
#include <string.h>

#include "analyze/roles.h"
#include "analyze/statistics.h"
#include "ui/files.h"
#include "ui/graph/travel.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/progress.h"

enum { LABEL_WIDTH = 11, MOST_VALUES = 4096, WIDEST_BAR = 60 };

typedef struct {
    bool measured;
    Statistics statistics;
    int64_t first; /* Of the values that are shown. */
    bool moved;    /* The next build scrolls to them. */
} Weight;

static void add_summary(Editor *editor, Pane *pane, const Data *data)
{
    const View *view = editor_view(editor);
    TensorId id = pane->subject.tensor;
    line_add(pane_field(pane, NOWHERE, "name", LABEL_WIDTH), INK_PLAIN, view_tensor(view, id)->name);
    Line *line = pane_field(pane, NOWHERE, "type", LABEL_WIDTH);
    line_format(line, INK_PLAIN, "%s ", element_text(data->element));
    present_sizes(editor, line, data->dims, data->rank, INK_FIXED);
    line_format(line, INK_FAINT, "  %s", counted(pane->arena, data->count, "element"));
    if (element_bits(data->element))
        line_format(line, INK_FAINT, ", %s bytes",
                    amount_text(pane->arena, (double)data->count * element_bits(data->element) / 8));
    if (data->place == DATA_EXTERNAL)
        line_format(line, INK_FAINT, ", in %s", data->location);
    Ids readers = view_consumers(view, id);
    if (!readers.count)
        return;
    line = pane_field(pane, NOWHERE, "read by", LABEL_WIDTH);
    present_place(editor, line, AT_NODE(readers.items[0]));
    if (readers.count > 1)
        line_format(line, INK_FAINT, " and %d more", readers.count - 1);
}

static void add_histogram(Pane *pane, const Statistics *statistics)
{
    int64_t tallest = 1;
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        tallest = statistics->bins[bin] > tallest ? statistics->bins[bin] : tallest;
    int room = clamp(pane->rect.width - 2 * LABEL_WIDTH - 6, 1, WIDEST_BAR);
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++) {
        Line *line = pane_line(pane, NOWHERE);
        line_format(line, INK_FAINT, "%10.3g ", statistics_edge(statistics, bin));
        int length = (int)((double)statistics->bins[bin] / (double)tallest * room);
        line_fill(line, INK_FOCUS, "█", LABEL_WIDTH + length);
        line_add(line, INK_FOCUS, !length && statistics->bins[bin] ? "▏" : "");
        line_format(line, INK_PLAIN, " %s", grouped(pane->arena, statistics->bins[bin]));
    }
}

static void add_statistics(Pane *pane, const Statistics *statistics)
{
    if (statistics->finite)
        line_format(pane_field(pane, NOWHERE, "range", LABEL_WIDTH), INK_PLAIN,
                    "min %.6g  max %.6g  mean %.6g  deviation %.6g", statistics->least, statistics->greatest,
                    statistics->mean, statistics->deviation);
    Line *line = pane_field(pane, NOWHERE, "special", LABEL_WIDTH);
    line_format(line, INK_PLAIN, "%s  ", counted(pane->arena, statistics->zeros, "zero"));
    line_format(line, statistics->nans ? INK_ERROR : INK_PLAIN, "%s NaN  ",
                grouped(pane->arena, statistics->nans));
    line_format(line, statistics->infinities ? INK_WARNING : INK_PLAIN, "%s Inf",
                grouped(pane->arena, statistics->infinities));
    if (statistics->least < statistics->greatest)
        add_histogram(pane, statistics);
}

static const char *index_text(const Editor *editor, Arena *arena, const Data *data, int64_t flat)
{
    int64_t *index = NEW_ARRAY(arena, int64_t, data->rank);
    for (int axis = data->rank - 1; axis >= 0; flat /= data->dims[axis--])
        index[axis] = flat % data->dims[axis];
    Line line = {.arena = arena};
    present_sizes(editor, &line, index, data->rank, INK_PLAIN);
    return line_text(&line, arena);
}

static void add_values(const Editor *editor, Pane *pane, const Data *data, const char *const *texts)
{
    Weight *weight = pane->data;
    int64_t first = weight->first;
    int count = data->count - first < MOST_VALUES ? data->count - first : MOST_VALUES, widest = 0;
    for (int i = 0; i < count; i++)
        widest = most(widest, text_width(pane->arena, texts[i]));
    Line *line = pane_heading(pane, "Values");
    if (weight->moved)
        pane->cursor = pane->rows.count - 1;
    weight->moved = false;
    if (count < data->count)
        line_format(line, INK_FAINT, "  %s to %s", index_text(editor, pane->arena, data, first),
                    index_text(editor, pane->arena, data, first + count - 1));
    int label_width =
        count ? text_width(pane->arena, index_text(editor, pane->arena, data, data->count - 1)) + 1 : 0;
    for (int i = 0; i < count; i++) {
        if (!i || (first + i) % data->dims[data->rank - 1] == 0 ||
            line->width + widest + 2 >= pane->rect.width)
            line = pane_field(pane, NOWHERE, index_text(editor, pane->arena, data, first + i), label_width);
        line_add_right(line, INK_PLAIN, texts[i], least(widest + 2, pane->rect.width / 2));
    }
}

static void build(Editor *editor, Pane *pane)
{
    Weight *weight = pane->data;
    const Model *model = editor_view(editor)->model;
    const Data *data = view_constant(editor_view(editor), pane->subject.tensor);
    if (!data)
        return;
    /* An undone repair can leave a smaller constant. */
    if (weight->first >= data->count)
        weight->first = 0;
    add_summary(editor, pane, data);
    if (weight->measured)
        add_statistics(pane, &weight->statistics);
    Error error = {0};
    const char *const *texts = data_texts(pane->arena, model, data, weight->first, MOST_VALUES, &error);
    if (texts)
        add_values(editor, pane, data, texts);
    else
        line_add(pane_field(pane, NOWHERE, "values", LABEL_WIDTH), INK_ERROR, error_message(&error));
    error_clear(&error);
}

static void show_from(Editor *editor, Pane *pane, int64_t first)
{
    Weight *weight = pane->data;
    files_require_intact(editor);
    weight->first = first;
    weight->moved = pane->stale = true;
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    const Data *data = view_constant(editor_view(editor), pane->subject.tensor);
    int64_t first = ((const Weight *)pane->data)->first;
    if (!data || (action != ACTION_EARLIER_VALUES && action != ACTION_LATER_VALUES))
        return false;
    if (action == ACTION_EARLIER_VALUES)
        first = first > MOST_VALUES ? first - MOST_VALUES : 0;
    else if (data->count - first > MOST_VALUES)
        first += MOST_VALUES;
    else
        editor_say(editor, "No values follow these");
    show_from(editor, pane, first);
    return true;
}

static const PaneKind WEIGHT_PAGE = {
    "Weight", IN_WEIGHT, build, NULL, act, .no_cursor = true, .data_size = sizeof(Weight)};

TensorId weight_at(const Editor *editor, Place place)
{
    const View *view = editor_view(editor);
    TensorId best = place_tensor(editor, place);
    if (best != NO_ID && view_constant(view, best))
        return best;
    const Node *node = place.node == NO_ID ? NULL : view_node(view, place.node);
    best = NO_ID;
    for (int i = 0; node && i < node->input_count; i++) {
        TensorId weight = weight_behind(view, node->inputs[i]);
        if (weight != NO_ID &&
            (best == NO_ID || view_constant(view, weight)->count > view_constant(view, best)->count))
            best = weight;
    }
    return best;
}

void weight_open(Editor *editor, TensorId tensor)
{
    const Model *model = editor_view(editor)->model;
    const Data *data = view_constant(editor_view(editor), tensor);
    files_require_intact(editor);
    /* The page opens first, so that it still shows the values if the user stops the rest. */
    Weight *weight = editor_open(editor, &WEIGHT_PAGE, AT_TENSOR(tensor))->data;
    if (!element_bits(data->element))
        return;
    weight->statistics =
        data_statistics(editor->scratch, model, data, progress_shown(editor, "Reading the weight"));
    weight->measured = true;
}

/* From "[3, -1]" or "3 -1", as the dims are shown. Axes that are left out count as 0. */
static int64_t parse_index(Editor *editor, const Data *data, const char *text)
{
    static const char *const between = "[](), ";
    int64_t *index = NEW_ARRAY(editor->scratch, int64_t, data->rank), flat = 0;
    const char *at = text + strspn(text, between);
    bool fits = data->count > 0;
    for (int position = 0; fits && *at && position < data->rank; position++) {
        int axis = shown_axis(editor, data->rank, position);
        char *end;
        int64_t value = strtoll(at, &end, 10), size = data->dims[axis];
        fits = end > at && value < size && value >= -size;
        index[axis] = fits && value < 0 ? value + size : value;
        at = end + strspn(end, between);
    }
    if (!fits || *at) {
        Line dims = {.arena = editor->scratch};
        present_sizes(editor, &dims, data->dims, data->rank, INK_PLAIN);
        guard_fail("%s is no index into %s", text, line_text(&dims, editor->scratch));
    }
    for (int axis = 0; axis < data->rank; axis++)
        flat = flat * data->dims[axis] + index[axis];
    return flat;
}

void weight_go_to(Editor *editor, const char *index)
{
    Pane *pane = editor_pane(editor);
    const Data *data =
        pane->kind == &WEIGHT_PAGE ? view_constant(editor_view(editor), pane->subject.tensor) : NULL;
    if (!data)
        guard_fail("open a weight first; %s lists them", editor_key(editor, ACTION_WEIGHTS));
    show_from(editor, pane, parse_index(editor, data, index));
}
