/* Pages, the status line, and questions about the state that every pane asks. */
#include "ui/editor.h"

#include <string.h>

#include "report/info.h"
#include "ui/graph/outline.h"
#include "ui/panes/panes.h"
#include "ui/prompt.h"

int editor_edit_count(const Editor *editor)
{
    int count = 0;
    document_edits(editor->document, &count);
    return count;
}

Pane *editor_pane(Editor *editor)
{
    return editor->page_count ? &editor->pages[editor->page_count - 1] : &editor->panes[editor->focus];
}

Context editor_context(Editor *editor)
{
    if (editor->question.yes)
        return IN_QUESTION;
    if (prompt_is_open(editor))
        return IN_LINE;
    return editor->dims ? IN_DIMS : editor_pane(editor)->kind->context;
}

static void remove_page(Editor *editor, int index)
{
    pane_free(&editor->pages[index]);
    memmove(&editor->pages[index], &editor->pages[index + 1], (--editor->page_count - index) * sizeof(Pane));
}

Pane *editor_open(Editor *editor, const PaneKind *kind, Place subject)
{
    for (int i = editor->page_count - 1; i >= 0; i--)
        if (editor->pages[i].kind == kind || (i == 0 && editor->page_count == MOST_PAGES))
            remove_page(editor, i);
    Pane *page = &editor->pages[editor->page_count];
    pane_init(page, editor->arena, kind);
    page->subject = subject;
    page->rect.width = terminal_size().width;
    editor->page_count++;
    return page;
}

void editor_close_page(Editor *editor)
{
    remove_page(editor, editor->page_count - 1);
}

void editor_close_pages(Editor *editor)
{
    while (editor->page_count)
        editor_close_page(editor);
}

static void make_digest(Editor *editor)
{
    Digest *digest = &editor->digest;
    const View *view = editor_view(editor);
    const Findings *findings = &editor->state->analysis->findings;
    arena_reset(digest->arena);
    digest->severity_levels = severity_levels(digest->arena, editor->state->analysis);
    digest->errors = findings_count(findings, SEVERITY_ERROR);
    digest->warnings = findings_count(findings, SEVERITY_WARNING);
    digest->open_repairs = 0;
    for (int i = 0; i < editor->state->repairs.count; i++)
        digest->open_repairs += !editor->state->repairs.items[i].applied;
    if (!editor->preview)
        info_count(digest->arena, view, &digest->nodes, &digest->parameters);
    digest->stale = false;
}

void editor_refresh(Editor *editor)
{
    if (editor->digest.stale)
        make_digest(editor);
    pane_refresh(editor, &editor->panes[PANE_PORTS]);
    pane_refresh(editor, &editor->panes[PANE_GRAPH]);
    pane_refresh(editor, &editor->panes[PANE_FINDINGS]);
    detail_follow(editor);
    pane_refresh(editor, &editor->panes[PANE_DETAIL]);
    while (editor->page_count && editor_pane(editor)->stale) {
        Pane *page = editor_pane(editor);
        bool orphaned = is_somewhere(page->subject) && !place_exists(editor, page->subject);
        /* A page that fails to build, or is cancelled, stays closed. */
        if (orphaned || page->attempted) {
            editor_close_page(editor);
            continue;
        }
        pane_refresh(editor, page);
    }
}

void editor_touch(Editor *editor)
{
    editor->digest.stale = true;
    for (int i = 0; i < PANE_COUNT; i++)
        editor->panes[i].stale = true;
    for (int i = 0; i < editor->page_count; i++)
        editor->pages[i].stale = true;
}

Line *editor_status(Editor *editor)
{
    error_clear(&editor->failure);
    editor->failed = false;
    editor->question = (Question){0};
    arena_reset(editor->status_arena);
    editor->status = (Line){.arena = editor->status_arena};
    return &editor->status;
}

void editor_say(Editor *editor, const char *format, ...)
{
    Text text = {.arena = editor->scratch};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    line_add(editor_status(editor), INK_PLAIN, text_string(&text));
}

void editor_ask(Editor *editor, Question question)
{
    if (question.argument)
        question.argument = arena_string(editor->status_arena, question.argument);
    line_format(&editor->status, INK_KEY, " (%s/%s)", editor_key(editor, ACTION_YES),
                editor_key(editor, ACTION_NO));
    editor->question = question;
}

const char *editor_key(Editor *editor, Action action)
{
    return keymap_names(editor->scratch, &editor->config.keymap, action, 1);
}

bool place_exists(const Editor *editor, Place place)
{
    const View *view = editor_view(editor);
    if (place.node >= view->nodes.count || place.tensor >= view->tensors.count)
        return false;
    if (place.node != NO_ID)
        return !view_node(view, place.node)->removed;
    return place.tensor != NO_ID && !view_tensor(view, place.tensor)->removed;
}

TensorId place_tensor(const Editor *editor, Place place)
{
    const Node *node = place.node == NO_ID ? NULL : view_node(editor_view(editor), place.node);
    for (int i = 0; node && place.tensor == NO_ID && i < node->output_count; i++)
        place.tensor = node->outputs[i];
    return place.tensor;
}

ScopeId place_scope(const Editor *editor, Place place)
{
    const View *view = editor_view(editor);
    return place.node != NO_ID ? view_node(view, place.node)->scope : view_tensor(view, place.tensor)->scope;
}

const char *place_name(const Editor *editor, Place place)
{
    if (place.node != NO_ID)
        return view_node_label(editor_view(editor), place.node);
    return place.tensor != NO_ID ? view_tensor(editor_view(editor), place.tensor)->name : "";
}

Place editor_place(Editor *editor)
{
    const Pane *pane = editor_pane(editor);
    Place place = pane_row(pane).place;
    if (!is_somewhere(place))
        place = pane->subject;
    return place_exists(editor, place) ? place : pane_row(&editor->panes[PANE_GRAPH]).place;
}

/* The input or output that has the tensor on its outer side, or else on its inner side; or NULL. */
static const Endpoint *endpoint_at(const State *state, TensorId tensor, bool outer)
{
    const Interface *interface = &state->interface;
    for (int i = -interface->inputs.count; i < interface->outputs.count; i++) {
        const Endpoint *endpoint = i < 0 ? &interface->inputs.items[-1 - i] : &interface->outputs.items[i];
        if ((outer ? endpoint->tensor : endpoint->inner) == tensor)
            return endpoint;
    }
    return NULL;
}

const char *editor_name_to_edit(const Editor *editor, TensorId id)
{
    const View *view = editor_view(editor);
    if (id == NO_ID || view_tensor(view, id)->scope != MAIN_SCOPE)
        guard_fail("select a tensor of the main graph first");
    const char *name = view_tensor(view, id)->name;
    if (!endpoint_at(editor->state, id, true) &&
        (id >= view->model->tensors.count || endpoint_at(editor->state, id, false)))
        guard_fail(
            "%s comes from a repair, a cast or a layout; to edit it, save the model and open that file",
            name);
    return name;
}

static const Fact *fact_in(const Editor *editor, const State *state, TensorId tensor)
{
    ScopeId scope = view_tensor(state->view, tensor)->scope;
    return analysis_fact(state->analysis, outline_frame(editor->outline, state->analysis, scope), tensor);
}

const Fact *editor_fact(const Editor *editor, TensorId tensor)
{
    return tensor == NO_ID ? &UNKNOWN_FACT : fact_in(editor, editor->state, tensor);
}

const Fact *editor_old_fact(const Editor *editor, TensorId tensor)
{
    if (!editor->original || tensor == NO_ID)
        return NULL;
    const Tensor *now = view_tensor(editor_view(editor), tensor);
    bool may_be_outer = editor->state->inner != editor->state->analysis && (now->is_input || now->is_output);
    const Endpoint *endpoint = may_be_outer ? endpoint_at(editor->state, tensor, true) : NULL;
    TensorId inner = endpoint ? endpoint->inner : tensor;
    if (inner >= editor_view(editor)->model->tensors.count)
        return NULL;
    const Fact *old = fact_in(editor, editor->original, inner);
    return facts_look_alike(old, editor_fact(editor, tensor)) ? NULL : old;
}
