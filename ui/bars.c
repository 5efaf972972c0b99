/* The lines above and below the panes. */
#include <inttypes.h>
#include <string.h>

#include "report/questions.h"
#include "target/target.h"
#include "ui/dims/dim_editor.h"
#include "ui/files.h"
#include "ui/graph/outline.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/prompt.h"
#include "ui/screen.h"

enum { MOST_STATUS_LINES = 4 };

static void add_state(Editor *editor, Line *line)
{
    Settings settings = document_settings(editor->document);
    const Digest *digest = &editor->digest;
    if (files_changed(editor))
        line_add(line, INK_WARNING, "  changed on disk");
    if (files_undone_past_save(editor))
        line_add(line, INK_WARNING, "  differs from its file");
    if (settings.column_major)
        line_add(line, INK_FAINT, "  column-major");
    if (settings.target)
        line_format(line, INK_PLAIN, "  for %s", target_name(settings.target));
    if (digest->errors)
        line_format(line, INK_ERROR, "  %s", counted(line->arena, digest->errors, "error"));
    if (digest->warnings)
        line_format(line, INK_WARNING, "  %s", counted(line->arena, digest->warnings, "warning"));
    if (editor_edit_count(editor))
        line_format(line, INK_PLAIN, "  %s", counted(line->arena, editor_edit_count(editor), "edit"));
    line_add(line, INK_PLAIN, " ");
}

void bars_draw_title(Editor *editor, Rect screen)
{
    Arena *arena = editor->scratch;
    const Model *model = editor_view(editor)->model;
    const char *slash = strrchr(model->path, '/');
    Line line = {.arena = arena}, right = line;
    add_state(editor, &right);
    int room = screen.width - right.width;
    line_format(&line, INK_HEADING, " %s", slash ? slash + 1 : model->path);
    line_clip(&line, most(room - 1, screen.width / 2));
    line_add(&line, INK_HEADING, document_unsaved(editor->document) ? "*" : "");
    int64_t opset = opsets_version(model->scopes.items[MAIN_SCOPE].opsets, "");
    const char *facts[] = {
        counted(arena, editor->digest.nodes, "node"),
        arena_format(arena, "%s params",
                     editor->digest.parameters < 100000
                         ? grouped(arena, editor->digest.parameters)
                         : amount_text(arena, (double)editor->digest.parameters)),
        opset ? arena_format(arena, "opset %" PRId64, opset) : NULL,
        *model->producer ? arena_format(arena, "%s %s", model->producer, model->producer_version) : NULL,
    };
    for (int i = 0; i < COUNT_OF(facts); i++)
        if (facts[i] && line.width + text_width(arena, facts[i]) + 3 <= room)
            line_format(&line, INK_FAINT, "%s%s", i ? " · " : "  ", facts[i]);
    line_pad(&line, room);
    line_append(&line, &right);
    terminal_paint(editor->terminal, 0, 0, screen.width, &line, false);
}

static bool is_occasion(Editor *editor, Occasion occasion)
{
    switch (occasion) {
    case WHEN_EDITED:
        return editor_edit_count(editor) > 0 || document_unsaved(editor->document);
    case WHEN_REPAIRABLE:
        return editor->digest.open_repairs > 0;
    case WHEN_NESTED:
        return editor->outline->scope != MAIN_SCOPE;
    case WHEN_DEDUCED:
        return dim_editor_is_on_axis(editor) && dim_editor_can_deduce(editor);
    case WHEN_ON_AXIS:
        return dim_editor_is_on_axis(editor);
    case WHEN_MARKED:
        return editor->marks.count > 0;
    case WHEN_REMEDY:
        return findings_selected(editor) && findings_selected(editor)->remedy;
    case WHEN_CERTAIN:
        return count_certain_repairs(editor->state) > 0;
    case WHEN_ASKED:
        return repairs_selected_question(editor);
    default:
        return true;
    }
}

/* What has just become possible comes first, then what the pane is for, and then how to move. */
static int hint_rank(Action action)
{
    if (action_info(action)->occasion != WHEN_ALWAYS && action_info(action)->occasion != WHEN_ON_AXIS)
        return 0;
    return action == ACTION_EDIT || action == ACTION_SEARCH || action == ACTION_WHY ||
                   action == ACTION_CONSUMER || action == ACTION_DRAWING || action == ACTION_OPEN ||
                   action == ACTION_ACCEPT || action == ACTION_CANCEL
               ? 1
               : 2;
}

static void add_hint(Editor *editor, Line *line, Action action, int width)
{
    Context context = editor_context(editor);
    const ActionInfo *info = action_info(action);
    Key key = editor->config.keymap.keys[action][0];
    if (!(info->hinted & context) || !is_occasion(editor, info->occasion) ||
        keymap_find(&editor->config.keymap, context, key) != action)
        return;
    Line hint = {.arena = line->arena};
    line_add(&hint, INK_PLAIN, " ");
    present_key(editor, &hint, action, info->hint);
    line_add(&hint, INK_PLAIN, " ");
    if (line->width + hint.width <= width)
        line_append(line, &hint);
}

static Line footer(Editor *editor, int width)
{
    Line line = {.arena = editor->scratch}, last = line;
    for (Action action = ACTION_HELP; action <= ACTION_QUIT; action++)
        add_hint(editor, &last, action, width);
    for (int rank = 0; rank < 3; rank++)
        for (Action action = ACTION_QUIT + 1; action < ACTION_COUNT; action++)
            if (hint_rank(action) == rank)
                add_hint(editor, &line, action, width - last.width);
    line_pad(&line, width - last.width);
    line_append(&line, &last);
    return line;
}

/* A long message grows upwards over the panes. */
static void draw_status(Editor *editor, Rect screen)
{
    Line status = {.arena = editor->scratch, .hang = 1};
    line_add(&status, INK_PLAIN, " ");
    if (editor->failed)
        line_add(&status, editor->failure.cancelled ? INK_WARNING : INK_ERROR,
                 editor->failure.cancelled ? "Stopped; nothing has changed"
                                           : error_message(&editor->failure));
    else if (!prompt_is_open(editor) || !prompt_draw_completions(editor, &status, screen.width))
        line_append(&status, &editor->status);
    if (prompt_is_open(editor) && status.width == 1)
        prompt_draw_hint(editor, &status);
    Lines lines =
        line_wrap(&status, editor->scratch, screen.width, prompt_is_open(editor) ? 1 : MOST_STATUS_LINES);
    for (int i = 0; i < lines.count; i++)
        terminal_paint(editor->terminal, 0, screen.height - 1 - lines.count + i, screen.width,
                       &lines.items[i], false);
}

int bars_draw_bottom(Editor *editor, Rect screen)
{
    draw_status(editor, screen);
    Line line = {.arena = editor->scratch};
    int column = -1;
    if (prompt_is_open(editor))
        column = prompt_draw(editor, &line, screen.width);
    else
        line = footer(editor, screen.width);
    terminal_paint(editor->terminal, 0, screen.height - 1, screen.width, &line, false);
    return column;
}
