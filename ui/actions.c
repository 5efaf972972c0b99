/* The actions that mean the same in every pane. */
#include "ui/actions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/quote.h"
#include "ui/change.h"
#include "ui/commands/commands.h"
#include "ui/dims/dim_editor.h"
#include "ui/files.h"
#include "ui/graph/folding.h"
#include "ui/graph/outline.h"
#include "ui/graph/travel.h"
#include "ui/marks.h"
#include "ui/panes/panes.h"
#include "ui/prompt.h"
#include "ui/screen.h"
#include "ui/search.h"

enum { WHEEL_ROWS = 3 };

static void close_something(Editor *editor)
{
    if (search_dismiss(editor))
        return;
    if (editor->page_count)
        editor_close_page(editor);
    else if (editor_context(editor) == IN_DRAWING)
        drawing_toggle(editor, "");
    else
        editor->focus = PANE_GRAPH;
}

static void quit(Editor *editor)
{
    if (editor->page_count)
        editor_close_page(editor);
    else if (editor_context(editor) == IN_DRAWING)
        drawing_toggle(editor, "");
    else
        files_quit(editor, "");
}

static void follow(Editor *editor, bool downstream)
{
    Row row = pane_row(&editor->panes[PANE_GRAPH]);
    if (editor->focus == PANE_PORTS)
        row = (Row){pane_row(editor_pane(editor)).place};
    if (is_somewhere(row.place))
        travel_follow(editor, row, downstream);
}

static void open_row(Editor *editor)
{
    const View *view = editor_view(editor);
    Context context = editor_context(editor);
    Row row = pane_row(editor_pane(editor));
    Place place = row.place;
    bool is_input = place.node == NO_ID && place.tensor != NO_ID && !place.is_output &&
                    place_scope(editor, place) == MAIN_SCOPE;
    if (!is_somewhere(place))
        return;
    if (is_input && context & (IN_LIST_OR_DRAWING | IN_PORTS))
        dim_editor_open(editor);
    else if (!(context & IN_LIST_OR_DRAWING))
        travel_to(editor, place, LAND_EXACTLY);
    else if (row.kind == ROW_FOLD)
        folding_expand(editor);
    else if (place.node != NO_ID && node_is(view_node(view, place.node), "Constant") &&
             weight_at(editor, place) != NO_ID)
        weight_open(editor, weight_at(editor, place));
    else if (place.node == NO_ID || !travel_enter(editor, place.node))
        editor->focus = PANE_DETAIL;
}

static void declare(Editor *editor)
{
    TensorId tensor = place_tensor(editor, editor_place(editor));
    Text text = editor_text(editor, editor->scratch);
    text_append(&text, "declare ");
    if (tensor != NO_ID) {
        const Fact *fact = editor_fact(editor, tensor);
        text_format(&text, "%s=", quoted_name(text.arena, place_name(editor, AT_TENSOR(tensor))));
        if (fact->element && has_rank(fact->shape))
            fact_print(&text, fact);
        else
            text_format(&text, "%s[", element_short_name(fact->element ? fact->element : ELEMENT_FLOAT32));
    }
    prompt_command(editor, text_string(&text));
}

static void toggle_output(Editor *editor)
{
    Place place = editor_place(editor);
    PortChoice ports = place.is_output && place_scope(editor, place) == MAIN_SCOPE
                           ? ports_select(editor, place)
                           : (PortChoice){0};
    Notes names =
        ports.places.count && editor->focus == PANE_PORTS ? ports_names(editor, ports, false) : (Notes){0};
    if (!names.count)
        PUSH(editor->scratch, names, editor_name_to_edit(editor, place_tensor(editor, place)));
    Edits edits = {0};
    for (int i = 0; i < names.count; i++)
        PUSH(editor->scratch, edits,
             (Edit){place.is_output ? EDIT_DROP_OUTPUT : EDIT_ADD_OUTPUT,
                    arena_string(editor->scratch, names.items[i])});
    change_apply(editor, edits.items, edits.count);
}

static void bind_selected(Editor *editor)
{
    Place place = editor_place(editor);
    bool on_input = place.node == NO_ID && place.tensor != NO_ID && !place.is_output;
    PortChoice ports = on_input ? ports_select(editor, place) : (PortChoice){0};
    Notes names = ports.places.count ? ports_names(editor, ports, true) : (Notes){0};
    prompt_command(
        editor, names.count == 1
                    ? arena_format(editor->scratch, "bind %s=", quoted_name(editor->scratch, names.items[0]))
                    : "bind ");
}

static void export_weight(Editor *editor)
{
    TensorId weight = weight_at(editor, editor_place(editor));
    if (weight == NO_ID)
        guard_fail("select a weight first; %s lists them", editor_key(editor, ACTION_WEIGHTS));
    /* A name from a model must not choose the folder. */
    char *name = arena_format(editor->scratch, "%.100s", place_name(editor, AT_TENSOR(weight)));
    for (char *at = name; *at; at++)
        *at = *at > 0 && (isalnum(*at) || (*at == '.' && at > name)) ? *at : '_';
    prompt_suggest(editor, "npy ", arena_format(editor->scratch, "%s.npy", name));
}

static void copy_name(Editor *editor)
{
    Row row = pane_row(editor_pane(editor));
    Place place = editor_place(editor);
    const char *name = place_name(editor, place.tensor != NO_ID ? AT_TENSOR(place.tensor) : place);
    if (editor_context(editor) & IN_LIST_OR_DRAWING && row.kind == ROW_FOLD)
        name = editor->outline->modules->all.items[row.index].path;
    else if (editor->page_count && row.line && !is_somewhere(row.place) &&
             !editor_pane(editor)->kind->no_cursor)
        name = line_text(row.line, editor->scratch);
    /* It may be pasted into a shell, where a control character would act. */
    Text safe = {.arena = editor->scratch};
    escape_for_terminal(&safe, name + (row.line ? strspn(name, " ") : 0));
    terminal_copy(editor->scratch, text_string(&safe));
    /* A terminal gives no answer, and may ignore the request. */
    editor_say(editor, "Asked the terminal to copy %s", text_string(&safe));
    if (getenv("TMUX"))
        line_add(&editor->status, INK_FAINT, " · tmux obeys only after: tmux set -s set-clipboard on");
}

static void act_on_editor(Editor *editor, Action action)
{
    static void (*const plain[ACTION_COUNT])(Editor * editor) = {
        [ACTION_CLOSE] = close_something,
        [ACTION_QUIT] = quit,
        [ACTION_OPEN] = open_row,
        [ACTION_LEAVE] = travel_leave,
        [ACTION_NEXT_FINDING] = findings_go_to_next,
        [ACTION_NEXT_UNKNOWN] = search_next_unknown,
        [ACTION_EDIT] = dim_editor_open,
        [ACTION_DECLARE] = declare,
        [ACTION_OUTPUT] = toggle_output,
        [ACTION_BIND] = bind_selected,
        [ACTION_SEARCH] = search_begin,
        [ACTION_FILTER] = filter_begin,
        [ACTION_FOLD_ALL] = folding_toggle_all,
        [ACTION_COLLAPSE] = folding_collapse,
        [ACTION_EXPAND] = folding_expand,
        [ACTION_HIDE] = folding_toggle_hiding,
        [ACTION_EXPORT] = export_weight,
        [ACTION_COPY] = copy_name,
        [ACTION_MARK] = marks_toggle,
    };
    const char *command = action_info(action)->command;
    if (plain[action])
        plain[action](editor);
    else if (action == ACTION_COMMAND || (command && command[strlen(command) - 1] == ' '))
        prompt_command(editor, command ? command : "");
    else if (command)
        command_run(editor, command);
    else if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE)
        editor->focus = (editor->focus + (action == ACTION_NEXT_PANE ? 1 : PANE_COUNT - 1)) % PANE_COUNT;
    else if (action == ACTION_PRODUCER || action == ACTION_CONSUMER)
        follow(editor, action == ACTION_CONSUMER);
    else if (action == ACTION_BACK || action == ACTION_FORWARD)
        travel_back(editor, action == ACTION_FORWARD);
    else if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)
        search_next(editor, action == ACTION_NEXT_MATCH ? 1 : -1);
    else if (action == ACTION_SAVE_AS || action == ACTION_SAVE_RECIPE)
        prompt_suggest(editor, "w ",
                       files_suggest(editor, action == ACTION_SAVE_AS ? "-edited.onnx" : ".yaml"));
    else if (action == ACTION_EXTRACT)
        prompt_suggest(editor, "extract ", files_suggest(editor, "-part.onnx"));
}

static void act(Editor *editor, Action action)
{
    Pane *pane = editor_pane(editor);
    editor_status(editor);
    if (!(pane->kind->act && pane->kind->act(editor, pane, action)) && !pane_move(pane, action))
        act_on_editor(editor, action);
}

static void answer(Editor *editor, Action action)
{
    Question question = editor->question;
    const char *argument = question.argument ? arena_string(editor->scratch, question.argument) : NULL;
    editor_status(editor);
    if (action == ACTION_YES)
        question.yes(editor, argument);
    else if (action == ACTION_NO && question.no)
        question.no(editor, argument);
    else if (action == ACTION_DISMISS && question.dismiss)
        question.dismiss(editor, argument);
}

static void handle_key(Editor *editor, Key key)
{
    Context context = editor_context(editor);
    Action action = keymap_find(&editor->config.keymap, context, key);
    if (action == ACTION_SUSPEND)
        terminal_suspend(editor->terminal);
    else if (action == ACTION_REPAINT)
        terminal_repaint();
    else if (context == IN_LINE && (action || key_is_text(key)))
        prompt_act(editor, action, key);
    else if (context == IN_DIMS && (action || key_is_text(key)))
        dim_editor_act(editor, action, key);
    else if (action)
        (context == IN_QUESTION ? answer : act)(editor, action);
}

/* A click selects a row, and on the selected row opens it. The wheel moves the pane under the pointer. */
static void handle_mouse(Editor *editor, Event event)
{
    Pane *pane = screen_pane_at(editor, event.x, event.y);
    if (!pane || editor_context(editor) >= IN_DIMS)
        return;
    if (event.kind == EVENT_WHEEL) {
        if (pane->kind->canvas)
            pane->kind->canvas->scroll(pane, event.key == PRESS_UP ? -WHEEL_ROWS : WHEEL_ROWS);
        for (int i = 0; !pane->kind->canvas && i < WHEEL_ROWS; i++)
            pane_move(pane, event.key == PRESS_UP ? ACTION_UP : ACTION_DOWN);
        return;
    }
    int row = pane->kind->canvas      ? pane->kind->canvas->row_at(pane, event.x, event.y)
              : pane->kind->no_cursor ? -1
                                      : pane_row_at(editor, pane, event.y);
    if (pane != editor_pane(editor)) {
        editor_close_pages(editor);
        editor->focus = pane - editor->panes;
    } else if (row == pane->cursor) {
        act(editor, ACTION_OPEN);
        return;
    }
    if (row >= 0)
        pane_select(pane, row);
}

void actions_handle(Editor *editor, Event event)
{
    if (event.kind == EVENT_KEY)
        handle_key(editor, event.key);
    else if (event.kind == EVENT_CLICK || event.kind == EVENT_WHEEL)
        handle_mouse(editor, event);
    else if (!editor->question.yes)
        files_watch(editor);
}
