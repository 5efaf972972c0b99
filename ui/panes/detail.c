/* All about what is selected: a node, a fold, an input or an output. Its rows lead along the edges. */
#include <inttypes.h>
#include <string.h>

#include "analyze/brief.h"
#include "analyze/cost.h"
#include "ui/files.h"
#include "ui/graph/outline.h"
#include "ui/graph/travel.h"
#include "ui/panes/panes.h"
#include "ui/present.h"

enum { LABEL_WIDTH = 4, FIELD_WIDTH = 8, MOST_READERS = 200, MOST_ITEMS = 64, ONE_LINE_WIDTH = 72 };

/* An operand's place is its tensor at its maker; a result's and a reader's is the tensor at a reader. */
typedef enum { ROW_TEXT, ROW_OPERAND, ROW_RESULT, ROW_READER, ROW_SCOPE } DetailRowKind;

void detail_follow(Editor *editor)
{
    Pane *pane = &editor->panes[PANE_DETAIL];
    Row *shown = pane->data;
    if (editor->focus == PANE_DETAIL && !editor->page_count && !pane->stale)
        return;
    bool from_ports = editor->focus == PANE_PORTS && !editor->page_count;
    Row row = pane_row(&editor->panes[from_ports ? PANE_PORTS : PANE_GRAPH]);
    row = from_ports ? (Row){row.place} : row;
    if (same_place(row.place, shown->place) && row.kind == shown->kind && row.index == shown->index)
        return;
    *shown = row;
    pane->subject = row.place;
    pane->stale = true;
    pane->rows.count = pane->cursor = pane->top = 0;
}

static void add_operand(const Editor *editor, Pane *pane, TensorId tensor)
{
    if (tensor == NO_ID)
        line_add(pane_field(pane, NOWHERE, "in", LABEL_WIDTH), INK_FAINT, "omitted");
    else
        pane_add(
            pane,
            (Row){{view_tensor(editor_view(editor), tensor)->producer, tensor}, ROW_OPERAND, .wraps = true});
}

static void add_result(const Editor *editor, Pane *pane, TensorId tensor)
{
    if (tensor == NO_ID)
        return;
    Ids readers = view_consumers(editor_view(editor), tensor);
    bool is_output = view_tensor(editor_view(editor), tensor)->is_output;
    pane_add(pane, (Row){{readers.count ? readers.items[0] : NO_ID, tensor, is_output && !readers.count},
                         ROW_RESULT,
                         .wraps = true});
    for (int i = 1; i < readers.count && i < MOST_READERS; i++)
        pane_add(pane, (Row){{readers.items[i], tensor}, ROW_READER, .wraps = true});
    if (readers.count > MOST_READERS)
        line_format(pane_field(pane, NOWHERE, "", LABEL_WIDTH), INK_FAINT, "and %d more",
                    readers.count - MOST_READERS);
    if (readers.count && is_output)
        pane_add(pane, (Row){{NO_ID, tensor, true}, ROW_READER, .wraps = true});
}

static void add_item(const Editor *editor, Line *line, const Attribute *attribute, int i)
{
    if (attribute->ints) {
        line_format(line, INK_PLAIN, "%" PRId64, attribute->ints[i]);
    } else if (attribute->floats) {
        line_format(line, INK_PLAIN, "%g", attribute->floats[i]);
    } else if (attribute->strings) {
        line_format(line, INK_PLAIN, "\"%.1000s\"", attribute->strings[i]);
    } else if (attribute->tensors) {
        line_format(line, INK_FAINT, "%s ", element_text(attribute->tensors[i].element));
        present_sizes(editor, line, attribute->tensors[i].dims, attribute->tensors[i].rank, INK_FIXED);
        present_values(editor, line, &attribute->tensors[i]);
    } else if (attribute->graphs) {
        int nodes = view_scope(editor_view(editor), attribute->graphs[i])->order.count;
        line_format(line, INK_PLAIN, "a graph of %s", counted(line->arena, nodes, "node"));
    } else if (attribute->types) {
        Text text = editor_text(editor, line->arena);
        type_print(&text, &attribute->types[i]);
        line_add(line, INK_PLAIN, text_string(&text));
    }
}

static void add_attribute(const Editor *editor, Pane *pane, const Attribute *attribute)
{
    Line *line = pane_line(pane, NOWHERE);
    line->hang = LABEL_WIDTH;
    line_format(line, INK_FAINT, "%s = ", attribute->name);
    if (attribute->reference) {
        line_format(line, INK_PLAIN, "the caller's %s", attribute->reference);
        return;
    }
    bool is_list =
        attribute->count != 1 || (attribute->kind >= ATTRIBUTE_FLOATS && attribute->kind <= ATTRIBUTE_GRAPHS);
    line_add(line, INK_PLAIN, is_list ? "[" : "");
    for (int i = 0; i < attribute->count && i < MOST_ITEMS; i++) {
        line_add(line, INK_PLAIN, i ? ", " : "");
        add_item(editor, line, attribute, i);
    }
    if (attribute->count > MOST_ITEMS)
        line_format(line, INK_FAINT, ", … %d in all", attribute->count);
    line_add(line, INK_PLAIN, is_list ? "]" : "");
    if (!is_list && attribute->ints && strcmp(attribute->name, "to") == 0 &&
        attribute->ints[0] < ELEMENT_COUNT && attribute->ints[0] > 0)
        line_format(line, INK_FAINT, " (%s)", element_text(attribute->ints[0]));
    pane->rows.items[pane->rows.count - 1].kind = attribute->graphs ? ROW_SCOPE : ROW_TEXT;
}

static void add_text(Pane *pane, const char *label, const char *text)
{
    if (*text)
        line_add(pane_field(pane, NOWHERE, label, FIELD_WIDTH), INK_PLAIN, text);
}

static void add_cost(const Editor *editor, Pane *pane, NodeId id)
{
    const Node *node = view_node(editor_view(editor), id);
    const Analysis *analysis = editor->state->analysis;
    /* What a node holds may be most of the model, and moving the cursor must stay cheap. */
    if (node_runs_graphs(node) || node_is(node, "Constant"))
        return;
    Cost cost = node_cost(pane->arena, analysis, outline_frame(editor->outline, analysis, node->scope), id);
    Line *line = pane_field(pane, NOWHERE, "cost", FIELD_WIDTH);
    if (cost.parameters > 0)
        line_format(line, INK_PLAIN, "%s params, ", amount_text(pane->arena, cost.parameters));
    if (cost.multiply_adds.shares.count)
        line_format(line, INK_PLAIN, "%s multiply-adds, ", quantity_text(pane->arena, &cost.multiply_adds));
    line_format(line, INK_PLAIN, "%s bytes out", quantity_text(pane->arena, &cost.activation_bytes));
}

/* Exporters list attributes by the alphabet, which puts auto_pad and dilations before the kernel. */
static bool is_leading(const Attribute *attribute)
{
    return strcmp(attribute->name, "kernel_shape") == 0 || strcmp(attribute->name, "strides") == 0;
}

static void build_node(const Editor *editor, Pane *pane, NodeId id)
{
    const View *view = editor_view(editor);
    const Node *node = view_node(view, id);
    int64_t opset =
        opsets_version(view_scope(view, view_scope(view, node->scope)->root)->opsets, node->domain);
    line_add(&pane->title, INK_PLAIN, node->op_type);
    const Analysis *analysis = editor->state->analysis;
    Site site = site_at(analysis, outline_frame(editor->outline, analysis, node->scope), id);
    const char *brief = files_intact(editor) ? node_brief(pane->arena, &site) : "";
    line_format(&pane->title, INK_PLAIN, "%s%s", *brief ? " " : "", brief);
    line_format(&pane->title, INK_FAINT, " · %s %" PRId64 "%s", *node->domain ? node->domain : "opset", opset,
                view_node_patched(view, id) ? " · edited" : "");
    for (int i = 0; i < node->input_count; i++)
        add_operand(editor, pane, node->inputs[i]);
    for (int i = 0; i < node->output_count; i++)
        add_result(editor, pane, node->outputs[i]);
    for (int rank = 0; rank < 2; rank++)
        for (int i = 0; i < node->attribute_count; i++)
            if (is_leading(&node->attributes[i]) != rank)
                add_attribute(editor, pane, &node->attributes[i]);
    if (node->function != NO_ID) {
        add_text(pane, "calls",
                 arena_format(pane->arena, "a function of %s",
                              counted(pane->arena, view_scope(view, node->function)->order.count, "node")));
        pane->rows.items[pane->rows.count - 1].kind = ROW_SCOPE;
    }
    add_text(pane, "name", node->name);
    const char *module = files_intact(editor) ? module_path_of(pane->arena, view, id) : "";
    add_text(pane, "module", strstr(node->name, module) ? "" : module);
    add_cost(editor, pane, id);
}

static void build_fold(const Editor *editor, Pane *pane, int index)
{
    const Module *module = &editor->outline->modules->all.items[index];
    const Fold *fold = outline_fold(editor, index);
    line_add(&pane->title, INK_PLAIN, module_title(pane->arena, editor->outline->modules, index, false));
    line_format(&pane->title, INK_FAINT, " · %s · %s params", counted(pane->arena, fold->nodes, "node"),
                grouped(pane->arena, fold->parameters < 1e18 ? (int64_t)fold->parameters : INT64_MAX));
    for (int i = 0; i < fold->reads.count && i < MOST_READERS; i++)
        add_operand(editor, pane, fold->reads.items[i]);
    for (int i = 0; i < fold->gives.count && i < MOST_READERS; i++)
        add_result(editor, pane, fold->gives.items[i]);
    add_text(pane, "module", module->path);
    if (*module->class_name)
        add_text(pane, "class", module->class_name);
}

static bool reads_as(const Editor *editor, Arena *arena, const Fact *fact, const char *text)
{
    Text printed = editor_text(editor, arena);
    if (fact)
        fact_print(&printed, fact);
    return strcmp(text_string(&printed), text) == 0;
}

/* Only where it says something else than the row above it. */
static void add_declaration(const Editor *editor, Pane *pane, TensorId tensor)
{
    const Model *model = editor_view(editor)->model;
    if (tensor >= model->tensors.count ||
        !(model->tensors.items[tensor].is_input || model->tensors.items[tensor].is_output))
        return;
    Text text = editor_text(editor, pane->arena);
    type_print(&text, model->tensors.items[tensor].declared);
    const char *declared = text_string(&text);
    if (reads_as(editor, pane->arena, editor_fact(editor, tensor), declared) ||
        reads_as(editor, pane->arena, editor_old_fact(editor, tensor), declared))
        return;
    line_add(pane_field(pane, NOWHERE, "the file declares", LABEL_WIDTH), INK_PLAIN, declared);
}

static void build_port(const Editor *editor, Pane *pane, Place place)
{
    const char *name = place_name(editor, place);
    bool fits_title = text_width(pane->arena, name) <= pane->rect.width / 2;
    line_add(&pane->title, INK_PLAIN, place.is_output ? "Output" : "Input");
    if (fits_title)
        line_format(&pane->title, INK_FAINT, " · %s", name);
    if (place.is_output)
        add_operand(editor, pane, place.tensor);
    else
        add_result(editor, pane, place.tensor);
    add_declaration(editor, pane, place.tensor);
    add_text(pane, "name", fits_title ? "" : name);
}

static void build(Editor *editor, Pane *pane)
{
    const Row *row = pane->data;
    if (!place_exists(editor, row->place))
        line_add(&pane->title, INK_PLAIN, "Node");
    else if (row->kind == ROW_FOLD)
        build_fold(editor, pane, row->index);
    else if (row->place.node != NO_ID)
        build_node(editor, pane, row->place.node);
    else
        build_port(editor, pane, row->place);
}

/* The weight that hidden nodes turn into the tensor; or NO_ID. */
static TensorId prepared_weight(const Editor *editor, TensorId tensor)
{
    TensorId weight = editor->outline->hiding ? weight_behind(editor_view(editor), tensor) : NO_ID;
    return weight == tensor ? NO_ID : weight;
}

/* In a narrow pane the parts of a row stand below each other. */
static void separate(const Pane *pane, Line *line, bool crowded)
{
    if (crowded && pane->rect.width < ONE_LINE_WIDTH && !pane->terse)
        line_break(line);
    else
        line_add(line, INK_PLAIN, "  ");
}

static void draw(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    Place place = row->place;
    const char *name = view_tensor(editor_view(editor), place.tensor)->name;
    const Row *shown = pane->data;
    /* An input or output is the tensor itself, so it has neither a direction nor another name. */
    bool is_port = shown->kind != ROW_FOLD && shown->place.node == NO_ID;
    if (row->kind == ROW_READER)
        line_pad(line, LABEL_WIDTH);
    else if (!is_port)
        line_add_column(line, INK_FAINT, row->kind == ROW_OPERAND ? "in" : "out", LABEL_WIDTH);
    line->hang = LABEL_WIDTH;
    if (row->kind != ROW_READER) {
        present_tensor(editor, line, place.tensor);
        present_was(editor, line, place.tensor);
        if (!pane->terse && !is_port &&
            (row->kind == ROW_RESULT || strcmp(name, place_name(editor, place)) != 0)) {
            separate(pane, line, line->width + text_width(line->arena, name) + 3 > pane->rect.width);
            line_add(line, INK_FAINT, name);
        }
        separate(pane, line, true);
    }
    if (row->kind == ROW_RESULT && place.node == NO_ID && !place.is_output) {
        line_add(line, INK_FAINT, "unused");
        return;
    }
    line_add(line, INK_EDGE, row->kind == ROW_OPERAND ? "← " : "→ ");
    Line neighbour = {.arena = line->arena};
    TensorId weight = row->kind == ROW_OPERAND ? prepared_weight(editor, place.tensor) : NO_ID;
    present_place(editor, &neighbour, weight == NO_ID ? place : AT_TENSOR(weight));
    if (weight != NO_ID)
        line_format(&neighbour, INK_FAINT, ", through %s", place_role(editor, place));
    if (place.node != NO_ID)
        line_clip(&neighbour, 2 * (pane->rect.width - LABEL_WIDTH) - 4);
    line_append(line, &neighbour);
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    Row row = pane_row(pane);
    bool along =
        action == (row.kind == ROW_OPERAND ? ACTION_PRODUCER : ACTION_CONSUMER) && is_somewhere(row.place);
    TensorId weight = row.kind == ROW_OPERAND ? prepared_weight(editor, row.place.tensor) : NO_ID;
    weight = weight == NO_ID ? row.place.tensor : weight;
    bool is_weight = row.kind == ROW_OPERAND && view_constant(editor_view(editor), weight);
    if (action == ACTION_OPEN && row.kind == ROW_SCOPE)
        return travel_enter(editor, pane->subject.node);
    if (is_weight && (action == ACTION_OPEN || along))
        weight_open(editor, weight);
    else if (along)
        travel_to(editor, row.place, LAND_NEARBY);
    return along || (is_weight && action == ACTION_OPEN);
}

const PaneKind DETAIL_PANE = {"", IN_DETAIL, build, draw, act, .data_size = sizeof(Row)};
