/* Styled text: escaping, measuring, clipping and wrapping. */
#include "ui/term/line.h"

#include <langinfo.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "base/escape.h"
#include "ui/term/key.h"

/* What stands for the editor's own glyphs outside UTF-8 locales. */
static const struct {
    const wchar_t *glyphs;
    const char *ascii;
} SPELLINGS[] = {
    {L"│║", "|"},         {L"─·", "-"},  {L"━═", "="},      {L"├┤┼┴┬╭╮┌┐└┘╔╗╚╝╧╤", "+"},
    {L"┃┏┓┗┛┣┫┻┳╋", "#"}, {L"◂", "<"},   {L"╰╯", "'"},      {L"┊", ":"},
    {L"●×", "*"},         {L"○", "o"},   {L"◆■█▉▊▋▌", "#"}, {L"▍▎▏∙░", "."},
    {L"▸›", ">"},         {L"▾▼↓", "v"}, {L"↑", "^"},       {L"✗", "x"},
    {L"✓", "+"},          {L"…≈", "~"},  {L"→", "->"},      {L"←", "<-"},
};

static void push(Line *line, Cell cell)
{
    PUSH(line->arena, line->cells, cell);
    line->width += cell.width;
}

static void add_ascii(Line *line, Ink style, const char *ascii)
{
    for (; *ascii; ascii++)
        push(line, (Cell){*ascii, 1, style});
}

static bool has_room_for_mark(const Line *line)
{
    enum { MARKS = 3 };
    for (int i = line->cells.count - 1; i >= 0 && i >= line->cells.count - MARKS; i--)
        if (line->cells.items[i].width)
            return true;
    return false;
}

static void add_character(Line *line, Ink style, int32_t code)
{
    bool unicode = code < 0x80 || strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    int width = unicode ? wcwidth(code) : -1;
    if (width > 0 || (width == 0 && has_room_for_mark(line))) {
        push(line, (Cell){code, width, style});
        return;
    }
    for (int i = 0; i < COUNT_OF(SPELLINGS); i++) {
        if (wcschr(SPELLINGS[i].glyphs, code)) {
            add_ascii(line, style, SPELLINGS[i].ascii);
            return;
        }
    }
    char number[sizeof "\\U00000000"];
    snprintf(number, sizeof number, code > 0xFFFF ? "\\U%08x" : "\\u%04x", code);
    add_ascii(line, style, number);
}

void line_add(Line *line, Ink style, const char *raw)
{
    for (; *raw >= ' ' && *raw <= '~'; raw++)
        push(line, (Cell){*raw, 1, style});
    if (!*raw)
        return;
    Text safe = {.arena = line->arena};
    escape_for_terminal(&safe, raw);
    for (const char *at = text_string(&safe); *at;)
        add_character(line, style, utf8_next(&at));
}

void line_format(Line *line, Ink style, const char *format, ...)
{
    Text text = {.arena = line->arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    line_add(line, style, text_string(&text));
}

void line_add_column(Line *line, Ink style, const char *raw, int width)
{
    int end = line->width + width;
    line_add(line, style, raw);
    line_clip(line, end);
    line_pad(line, end);
}

void line_add_right(Line *line, Ink style, const char *raw, int width)
{
    line_pad(line, line->width + width - text_width(line->arena, raw));
    line_add(line, style, raw);
}

void line_append(Line *line, const Line *more)
{
    for (int i = 0; i < more->cells.count; i++)
        push(line, more->cells.items[i]);
}

void line_fill(Line *line, Ink style, const char *character, int width)
{
    int32_t code = utf8_next(&character);
    while (line->width < width)
        add_character(line, style, code);
}

void line_pad(Line *line, int width)
{
    line_fill(line, INK_PLAIN, " ", width);
}

void line_break(Line *line)
{
    push(line, (Cell){'\n', 0, INK_PLAIN});
}

void line_overlay(Line *line, int first, Ink overlay)
{
    for (int i = first; i < line->cells.count; i++)
        line->cells.items[i].overlay = overlay;
}

void line_highlight(Line *line, const char *word)
{
    Line wanted = {.arena = line->arena};
    line_add(&wanted, INK_PLAIN, word);
    int length = wanted.cells.count;
    for (int start = 0; length && start + length <= line->cells.count; start++) {
        Cell *cells = line->cells.items + start;
        int same = 0;
        while (same < length && towlower(cells[same].code) == towlower(wanted.cells.items[same].code))
            same++;
        for (int i = 0; same == length && i < length; i++)
            cells[i].overlay = INK_MATCH;
    }
}

static void cut_with_ellipsis(Line *line, int width)
{
    while (line->cells.count && line->width > width - 1)
        line->width -= line->cells.items[--line->cells.count].width;
    if (width > 0)
        line_add(line, INK_FAINT, "…");
}

void line_clip(Line *line, int width)
{
    if (line->width > width)
        cut_with_ellipsis(line, width);
}

void line_clip_start(Line *line, int width)
{
    if (line->width <= width)
        return;
    Line tail = {.arena = line->arena};
    if (width > 0)
        line_add(&tail, INK_FAINT, "…");
    int left = line->width;
    for (int i = 0; i < line->cells.count; i++) {
        if (left < width)
            push(&tail, line->cells.items[i]);
        else
            left -= line->cells.items[i].width;
    }
    *line = tail;
}

/* The cell before which a line that starts at `first` ends. */
static int find_break(const Line *line, int first, int room)
{
    int used = 0, after_space = 0, after_slash = 0;
    bool in_shape = false;
    for (int i = first; i < line->cells.count; i++) {
        Cell cell = line->cells.items[i];
        if (cell.code == '\n')
            return i;
        used += cell.width;
        /* A shape breaks between its dims, and not inside one. */
        if (cell.code == ' ' && used > room / 3 && i > first &&
            (!after_space || !in_shape || line->cells.items[i - 1].code == ','))
            after_space = i;
        in_shape = cell.code == '[' || (in_shape && cell.code != ']');
        if (used > room)
            return after_space ? after_space : after_slash ? after_slash : most(i, first + 1);
        if (cell.code == '/' && used > room / 2)
            after_slash = i + 1;
    }
    return line->cells.count;
}

Lines line_wrap(const Line *line, Arena *arena, int width, int limit)
{
    Lines lines = {0};
    int at = 0;
    do {
        Line part = {.arena = arena};
        line_pad(&part, lines.count ? least(line->hang, width / 2) : 0);
        for (int end = find_break(line, at, width - part.width); at < end; at++)
            push(&part, line->cells.items[at]);
        while (at < line->cells.count && line->cells.items[at].code == ' ')
            at++;
        if (at < line->cells.count && line->cells.items[at].code == '\n')
            at++;
        if (lines.count + 1 >= limit && at < line->cells.count)
            cut_with_ellipsis(&part, width);
        PUSH(arena, lines, part);
    } while (at < line->cells.count && lines.count < limit);
    return lines;
}

const char *line_text(const Line *line, Arena *arena)
{
    Text text = {.arena = arena};
    for (int i = 0; i < line->cells.count; i++)
        utf8_append(&text, line->cells.items[i].code);
    return text_string(&text);
}

int text_width(Arena *arena, const char *raw)
{
    int plain = 0;
    while (raw[plain] >= ' ' && raw[plain] <= '~')
        plain++;
    if (!raw[plain])
        return plain;
    Line line = {.arena = arena};
    line_add(&line, INK_PLAIN, raw);
    return line.width;
}
