/* One constant: its statistics, a histogram and its first values. It is read when the page opens. */
#include <inttypes.h>

#include "report/statistics.h"
#include "ui/files.h"
#include "ui/graph/travel.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/progress.h"

enum { LABEL_WIDTH = 11, MOST_VALUES = 4096, WIDEST_BAR = 60 };

typedef struct {
    bool measured;
    Statistics statistics;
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
    int count = data->count < MOST_VALUES ? data->count : MOST_VALUES, widest = 0;
    for (int i = 0; i < count; i++)
        widest = most(widest, text_width(pane->arena, texts[i]));
    Line *line = pane_heading(pane, "Values");
    if (count < data->count)
        line_format(line, INK_FAINT, "  the first %s", grouped(pane->arena, count));
    int label_width =
        count ? text_width(pane->arena, index_text(editor, pane->arena, data, data->count - 1)) + 1 : 0;
    for (int i = 0; i < count; i++) {
        if (!i || i % data->dims[data->rank - 1] == 0 || line->width + widest + 2 >= pane->rect.width)
            line = pane_field(pane, NOWHERE, index_text(editor, pane->arena, data, i), label_width);
        line_add_right(line, INK_PLAIN, texts[i], least(widest + 2, pane->rect.width / 2));
    }
}

static void build(Editor *editor, Pane *pane)
{
    const Weight *weight = pane->data;
    const Model *model = editor_view(editor)->model;
    const Data *data = view_constant(editor_view(editor), pane->subject.tensor);
    if (!data)
        return;
    add_summary(editor, pane, data);
    if (weight->measured)
        add_statistics(pane, &weight->statistics);
    Error error = {0};
    const char *const *texts = data_texts(pane->arena, model, data, MOST_VALUES, &error);
    if (texts)
        add_values(editor, pane, data, texts);
    else
        line_add(pane_field(pane, NOWHERE, "values", LABEL_WIDTH), INK_ERROR, error_message(&error));
    error_clear(&error);
}

static const PaneKind WEIGHT_PAGE = {"Weight", IN_WEIGHT, build, .no_cursor = true,
                                     .data_size = sizeof(Weight)};

TensorId weight_at(const Editor *editor, Place place)
{
    const View *view = editor_view(editor);
    TensorId best = place_tensor(editor, place);
    if (best != NO_ID && view_constant(view, best))
        return best;
    const Node *node = place.node == NO_ID ? NULL : view_node(view, place.node);
    best = NO_ID;
    for (int i = 0; node && i < node->input_count; i++) {
        const Data *data = node->inputs[i] == NO_ID ? NULL : view_constant(view, node->inputs[i]);
        if (data && (best == NO_ID || data->count > view_constant(view, best)->count))
            best = node->inputs[i];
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
