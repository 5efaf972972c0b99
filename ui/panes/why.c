/* Where sizes come from, as trees whose rows lead into the graph. */
#include "solve/why.h"
#include "document/queries.h"
#include "report/explain.h"
#include "ui/graph/outline.h"
#include "ui/graph/travel.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/progress.h"

/* With a tensor for its subject, the page is about `axis`; otherwise about the finding at its node. */
typedef struct {
    int axis;
    bool of_finding;
    bool of_message;              /* It explains its subject as what a runtime's message names. */
    const char *doubt;            /* As in Accused. */
    VECTOR(const Frame *) frames; /* By a row's index. */
} Why;

/* Whether the size that is asked about in that row is itself an axis of an input or a weight. */
static bool is_own_source(WhyRows rows, int at)
{
    if (rows.items[at].depth || at + 1 == rows.count)
        return false;
    const WhyRow *asked = &rows.items[at], *source = asked + 1;
    return (source->kind == WHY_INPUT || source->kind == WHY_WEIGHT) && source->tensor == asked->tensor &&
           source->index == asked->index && !source->hops;
}

static void add_rows(Pane *pane, WhyRows rows)
{
    Why *why = pane->data;
    for (int i = 0; i < rows.count; i++) {
        bool is_source = is_own_source(rows, i);
        const WhyRow *row = &rows.items[i];
        Line *line = pane_line(pane, (Place){row->node, row->tensor});
        pane->rows.items[pane->rows.count - 1].index = why->frames.count;
        PUSH(pane->arena, why->frames, row->frame);
        line_pad(line, least(2 * row->depth - 2, pane->rect.width / 3));
        line_add(line, INK_EDGE, row->depth ? "← " : "");
        line->hang = line->width + 2;
        line_add(line, row->depth ? INK_PLAIN : INK_HEADING, row->value);
        line_format(line, INK_PLAIN, "  %s", row->source);
        if (is_source)
            line_add(line, INK_FAINT,
                     rows.items[++i].kind == WHY_INPUT ? ", as the input declares" : ", as stored");
        if (row->hops)
            line_format(line, INK_FAINT, ", through %s", counted(pane->arena, row->hops, "node"));
    }
}

static bool has_sides(const Finding *finding)
{
    return finding && (finding->sides[0].dim || finding->sides[1].dim);
}

/* The selected finding if it is at that node, or else the first that is. */
static const Finding *finding_at(const Editor *editor, NodeId node)
{
    const Findings *findings = &editor->state->analysis->findings;
    const Finding *selected = findings_selected(editor);
    if (has_sides(selected) && selected->node == node)
        return selected;
    for (int i = 0; i < findings->count; i++)
        if (findings->items[i].node == node && has_sides(&findings->items[i]))
            return &findings->items[i];
    return NULL;
}

static void add_explanation(Editor *editor, Pane *pane)
{
    static const Ink inks[] = {[SAYS_SUBJECT] = INK_HEADING, [SAYS_NOTE] = INK_FAINT};
    Why *why = pane->data;
    Explanation explanation = explain(pane->arena, editor->state->analysis,
                                      (Accused){pane->subject.node, pane->subject.tensor, why->doubt},
                                      progress_shown(editor, "Explaining"));
    PUSH(pane->arena, why->frames, NULL);
    for (int i = 0; i < explanation.sentences.count; i++) {
        const Sentence *sentence = &explanation.sentences.items[i];
        Line *line = pane_line(pane, (Place){sentence->node, sentence->tensor});
        line_add(line, INK_FAINT, saying_label(sentence->kind));
        line->hang = line->width;
        line_add(line, inks[sentence->kind], sentence->text);
    }
    add_rows(pane, explanation.steps);
}

static void build(Editor *editor, Pane *pane)
{
    Why *why = pane->data;
    const Analysis *analysis = editor->state->analysis;
    *why = (Why){why->axis, why->of_finding, why->of_message, why->doubt};
    const Finding *finding = why->of_finding ? finding_at(editor, pane->subject.node) : NULL;
    line_format(&pane->title, INK_FAINT, " · %s", place_name(editor, pane->subject));
    if (why->of_message) {
        add_explanation(editor, pane);
        return;
    }
    if (finding) {
        Line *line = pane_line(pane, pane->subject);
        PUSH(pane->arena, why->frames, finding->frame);
        present_severity(line, finding->severity);
        line_format(line, INK_PLAIN, " %s", finding->message);
        line->hang = 2;
        add_rows(pane, why_finding(pane->arena, analysis, finding));
        return;
    }
    TensorId tensor = place_tensor(editor, pane->subject);
    int rank = editor_fact(editor, tensor)->shape.rank;
    const Frame *frame = outline_frame(editor->outline, analysis, place_scope(editor, pane->subject));
    for (int position = 0; position < rank; position++)
        if (why->axis == EVERY_AXIS || why->axis == shown_axis(editor, rank, position))
            add_rows(pane,
                     why_axis(pane->arena, analysis, frame, tensor, shown_axis(editor, rank, position)));
    const char *lack = query_lack_of_axes(pane->arena, analysis, frame, tensor);
    if (lack)
        line_add(pane_line(pane, NOWHERE), INK_FAINT, lack);
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    const Why *why = pane->data;
    if (action == ACTION_OPEN && is_somewhere(pane_row(pane).place))
        travel_use_frame(editor, why->frames.items[pane_row(pane).index]);
    return false;
}

static const PaneKind WHY_PAGE = {"Why", IN_PLACES, build, NULL, act, PLACED_BELOW, .data_size = sizeof(Why)};

static void open_page(Editor *editor, Place subject, Why why)
{
    travel_remember(editor, pane_row(&editor->panes[PANE_GRAPH]).place);
    *(Why *)editor_open(editor, &WHY_PAGE, subject)->data = why;
}

/* For what is selected: a finding's two sides, or a tensor. */
static void why_open_selected(Editor *editor)
{
    Place place = editor_place(editor);
    bool of_node =
        place.node != NO_ID && (place.tensor == NO_ID || editor_pane(editor)->kind == &FINDINGS_PANE);
    if (of_node && finding_at(editor, place.node))
        open_page(editor, AT_NODE(place.node), (Why){EVERY_AXIS, true});
    else if (place_tensor(editor, place) != NO_ID)
        open_page(editor, AT_TENSOR(place_tensor(editor, place)), (Why){EVERY_AXIS});
    else
        guard_fail("select a tensor first, or type :why TENSOR[AXIS]");
}

void why_run(Editor *editor, const char *argument)
{
    if (!*argument) {
        why_open_selected(editor);
        return;
    }
    AxisChoice asked = query_axis(editor->scratch, editor->state->analysis, argument);
    open_page(editor, AT_TENSOR(asked.tensor), (Why){asked.axis});
}

bool why_is_message(const char *text)
{
    return is_complaint(text);
}

static bool note_key(void *context, Key key)
{
    (void)key;
    *(bool *)context = true;
    return true;
}

/* The first line break of a pasted message acts as Enter, and its other lines must not be taken for keys. */
static void drop_rest_of_paste(Editor *editor)
{
    for (bool dropped = true; dropped;) {
        dropped = false;
        terminal_interrupted(editor->terminal, note_key, &dropped);
    }
}

void why_follow_message(Editor *editor, const char *text)
{
    if (is_complaint(text))
        drop_rest_of_paste(editor);
    editor_status(editor);
    Accused accused = complaint_read(editor->scratch, editor->state->analysis, text);
    Place place = accused.node != NO_ID ? AT_NODE(accused.node) : AT_TENSOR(accused.tensor);
    travel_to(editor, place, LAND_EXACTLY);
    Pane *page = editor_open(editor, &WHY_PAGE, place);
    *(Why *)page->data =
        (Why){.of_message = true, .doubt = accused.doubt ? arena_string(page->home, accused.doubt) : NULL};
}
