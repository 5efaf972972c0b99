/* The two ways in which work watches the keyboard. */
#include "ui/progress.h"

#include <time.h>

enum { SHOW_MILLISECONDS = 100, YIELD_MILLISECONDS = 2, BAR_WIDTH = 20 };

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool is_due(Editor *editor, int interval)
{
    int64_t now = milliseconds();
    if (now - editor->work_reported < interval)
        return false;
    editor->work_reported = now;
    return true;
}

static bool stops(void *context, Key key)
{
    const Editor *editor = context;
    return keymap_find(&editor->config.keymap, IN_GRAPH, key) == ACTION_CLOSE;
}

static bool show(void *context, int64_t done, int64_t total)
{
    Editor *editor = context;
    if (!is_due(editor, SHOW_MILLISECONDS))
        return true;
    Line line = {.arena = editor->scratch};
    line_format(&line, INK_PLAIN, " %s… ", editor->work);
    if (total > 0) {
        int start = line.width, percent = done >= total ? 100 : (int)(100.0 * (double)done / (double)total);
        line_fill(&line, INK_FOCUS, "█", start + percent * BAR_WIDTH / 100);
        line_fill(&line, INK_FAINT, "░", start + BAR_WIDTH);
        line_format(&line, INK_PLAIN, " %d%% ", percent);
    }
    line_format(&line, INK_KEY, " %s", editor_key(editor, ACTION_CLOSE));
    line_add(&line, INK_PLAIN, " stops it");
    Rect screen = terminal_size();
    terminal_paint(editor->terminal, 0, screen.height - 2, screen.width, &line, false);
    terminal_show(-1, -1);
    return !terminal_interrupted(editor->terminal, stops, editor);
}

static bool yield(void *context, int64_t done, int64_t total)
{
    (void)done, (void)total;
    Editor *editor = context;
    return !is_due(editor, YIELD_MILLISECONDS) || !terminal_pending(editor->terminal);
}

static const Progress *begin(Editor *editor, const char *what, bool (*go_on)(void *, int64_t, int64_t))
{
    editor->work = what;
    editor->work_reported = milliseconds();
    editor->progress = (Progress){go_on, editor};
    return &editor->progress;
}

const Progress *progress_shown(Editor *editor, const char *what)
{
    return begin(editor, what, show);
}

const Progress *progress_yielding(Editor *editor)
{
    return begin(editor, NULL, yield);
}
