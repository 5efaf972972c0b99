/* Line editing. */
#include "ui/prompt.h"

#include <string.h>

#include "base/escape.h"
#include "ui/commands/commands.h"
#include "ui/commands/complete.h"
#include "ui/graph/query.h"
#include "ui/present.h"

typedef VECTOR(const char *) History;

struct Prompt {
    Arena *arena;
    const PromptKind *kind; /* NULL while it is closed. */
    Text text;
    int cursor;    /* In bytes. */
    int suggested; /* How many bytes before the cursor are a suggestion, which typing replaces. */
    bool changed;

    History histories[2]; /* By is_command. */
    int recalled;         /* How far back the line is from; 0 for the one being typed, which is `draft`. */
    const char *draft;

    Arena *completion_arena;
    Completions completions; /* Those that Tab goes round, if any. */
    int completed;           /* The one on the line, or -1. */
};

Prompt *prompt_create(Arena *parent)
{
    Arena *arena = arena_child(parent);
    Prompt *prompt = NEW(arena, Prompt);
    *prompt = (Prompt){arena, .text = {.arena = arena}, .completion_arena = arena_child(arena)};
    return prompt;
}

/* Replaces the bytes from `start` up to `end`, and puts the cursor after the new ones. */
static void splice(Editor *editor, int start, int end, const char *text)
{
    Prompt *prompt = editor->prompt;
    const char *rest = arena_format(editor->scratch, "%s%s", text, text_string(&prompt->text) + end);
    text_truncate(&prompt->text, start);
    prompt->cursor = start;
    text_append(&prompt->text, rest);
    prompt->cursor += strlen(text);
    prompt->changed = true;
}

void prompt_open(Editor *editor, const PromptKind *kind, const char *text)
{
    Prompt *prompt = editor->prompt;
    splice(editor, 0, prompt->text.count, text);
    prompt->kind = kind;
    prompt->changed = false;
    prompt->suggested = prompt->recalled = prompt->completions.words.count = 0;
}

void prompt_command(Editor *editor, const char *text)
{
    static const PromptKind command = {":", true, command_run};
    prompt_open(editor, &command, text);
}

void prompt_suggest(Editor *editor, const char *command, const char *argument)
{
    prompt_command(editor, arena_format(editor->scratch, "%s%s", command, argument));
    editor->prompt->suggested = strlen(argument);
}

bool prompt_is_open(const Editor *editor)
{
    return editor->prompt->kind != NULL;
}

static int character_before(const char *text, int at)
{
    while (at > 0 && (text[--at] & 0xC0) == 0x80)
        continue;
    return at;
}

static int character_after(const char *text, int at)
{
    while (text[at] && (text[++at] & 0xC0) == 0x80)
        continue;
    return at;
}

int erased_from(const char *text, int cursor, Action action)
{
    int at = action == ACTION_ERASE_ALL ? 0 : character_before(text, cursor);
    while (action == ACTION_ERASE_WORD && at > 0 && !strchr(" =,/[", text[at - 1]))
        at--;
    return at;
}

static void recall(Editor *editor, int step)
{
    Prompt *prompt = editor->prompt;
    const History *history = &prompt->histories[prompt->kind->is_command];
    if (!prompt->recalled)
        prompt->draft = arena_string(prompt->arena, text_string(&prompt->text));
    prompt->recalled = clamp(prompt->recalled + step, 0, history->count);
    splice(editor, 0, prompt->text.count,
           prompt->recalled ? history->items[history->count - prompt->recalled] : prompt->draft);
}

/* The first Tab types what all completions share, and each further one the next of them. */
static void complete(Editor *editor)
{
    Prompt *prompt = editor->prompt;
    Completions *completions = &prompt->completions;
    if (completions->words.count) {
        prompt->completed = (prompt->completed + 1) % completions->words.count;
        splice(editor, completions->start, prompt->cursor, completions->words.items[prompt->completed]);
        return;
    }
    arena_reset(prompt->completion_arena);
    *completions =
        complete_line(editor, prompt->completion_arena,
                      arena_substring(editor->scratch, text_string(&prompt->text), prompt->cursor));
    prompt->completed = -1;
    if (completions->words.count)
        splice(editor, completions->start, prompt->cursor, completions->shared);
    if (completions->words.count == 1)
        completions->words.count = 0;
}

static void finish(Editor *editor, bool accepted)
{
    Prompt *prompt = editor->prompt;
    const PromptKind *kind = prompt->kind;
    History *history = &prompt->histories[kind->is_command];
    const char *text = arena_string(editor->scratch, text_string(&prompt->text));
    prompt->kind = NULL;
    editor_status(editor);
    if (accepted && *text && (!history->count || strcmp(history->items[history->count - 1], text) != 0))
        PUSH(prompt->arena, *history, arena_string(prompt->arena, text));
    if (accepted)
        kind->accept(editor, text);
    else if (kind->cancel)
        kind->cancel(editor);
}

void prompt_act(Editor *editor, Action action, Key key)
{
    Prompt *prompt = editor->prompt;
    const char *text = text_string(&prompt->text);
    int cursor = prompt->cursor, start = cursor - prompt->suggested;
    prompt->suggested = 0;
    if (action != ACTION_COMPLETE)
        prompt->completions.words.count = 0;
    if (action == ACTION_NONE) {
        Text typed = {.arena = editor->scratch};
        utf8_append(&typed, key);
        splice(editor, start, cursor, text_string(&typed));
    } else if (start < cursor && (action == ACTION_ERASE || action == ACTION_DELETE)) {
        splice(editor, start, cursor, "");
    } else if (action == ACTION_ACCEPT || action == ACTION_CANCEL || (action == ACTION_ERASE && !*text)) {
        finish(editor, action == ACTION_ACCEPT);
    } else if (action == ACTION_ERASE || action == ACTION_ERASE_WORD || action == ACTION_ERASE_ALL) {
        splice(editor, erased_from(text, cursor, action), cursor, "");
    } else if (action == ACTION_DELETE) {
        splice(editor, cursor, character_after(text, cursor), "");
    } else if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        prompt->cursor = (action == ACTION_LEFT ? character_before : character_after)(text, cursor);
    } else if (action == ACTION_HOME || action == ACTION_END) {
        prompt->cursor = action == ACTION_HOME ? 0 : prompt->text.count;
    } else if (action == ACTION_OLDER || action == ACTION_NEWER) {
        recall(editor, action == ACTION_OLDER ? 1 : -1);
    } else if (action == ACTION_COMPLETE && prompt->kind->is_command) {
        complete(editor);
    }
}

bool prompt_has_work(const Editor *editor)
{
    const Prompt *prompt = editor->prompt;
    return prompt->kind && prompt->kind->follow && prompt->changed;
}

void prompt_work(Editor *editor)
{
    editor->prompt->changed = false;
    editor_status(editor);
    editor->prompt->kind->follow(editor, text_string(&editor->prompt->text));
}

int prompt_draw(const Editor *editor, Line *line, int width)
{
    const Prompt *prompt = editor->prompt;
    const char *text = text_string(&prompt->text);
    line_add(line, INK_KEY, prompt->kind->label);
    int start = prompt->cursor - prompt->suggested;
    line_add(line, INK_PLAIN, arena_substring(line->arena, text, start));
    line_add(line, INK_FIELD, arena_substring(line->arena, text + start, prompt->suggested));
    line_clip_start(line, width - 2);
    int column = line->width;
    line_add(line, INK_PLAIN, text + prompt->cursor);
    return column;
}

void prompt_draw_hint(Editor *editor, Line *line)
{
    const char *text = text_string(&editor->prompt->text);
    const CommandInfo *command = command_named(arena_substring(line->arena, text, strcspn(text, " ")));
    if (!editor->prompt->kind->is_command) {
        line_add(line, INK_FAINT, "words, or:");
        for (int i = 2; query_form(i); i++)
            line_format(line, INK_FAINT, " %s", query_form(i)->example);
    } else if (editor->prompt->suggested) {
        line_add(line, INK_FAINT, "Typing replaces it  ");
        present_key(editor, line, ACTION_LEFT, "edits it  ");
        present_key(editor, line, ACTION_ACCEPT, "takes it  ");
        present_key(editor, line, ACTION_CANCEL, "cancels");
    } else if (command) {
        line_format(line, INK_FAINT, "%s%s%s", command->usage, *command->usage ? "  " : "", command->help);
    } else {
        present_key(editor, line, ACTION_COMPLETE, "completes  ");
        present_key(editor, line, ACTION_OLDER, "recalls  ");
        present_key(editor, line, ACTION_CANCEL, "cancels");
    }
}

bool prompt_draw_completions(const Editor *editor, Line *line, int width)
{
    const Prompt *prompt = editor->prompt;
    const Completions *completions = &prompt->completions;
    for (int i = most(0, prompt->completed - 2); i < completions->words.count && line->width < width; i++) {
        line_add(line, INK_PLAIN, " ");
        line_add(line, i == prompt->completed ? INK_FIELD : INK_PLAIN,
                 completions->words.items[i] + completions->unlisted);
        line_add(line, INK_PLAIN, " ");
    }
    return completions->words.count > 0;
}
