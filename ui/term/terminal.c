/* Curses, kept behind ui/term/terminal.h. */
#include "ui/term/terminal.h"

#include <curses.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/base64.h"
#include "base/escape.h"
#include "ui/term/signals.h"

enum { ESCAPE_MILLISECONDS = 25, TICK_MILLISECONDS = 1000, TYPE_AHEAD = 256 };
enum { CODE_PASTE_START = KEY_MAX + 1000, CODE_PASTE_END };

struct Terminal {
    SCREEN *screen;
    FILE *input;
    Signals signals;
    attr_t attributes[INK_COUNT];
    short pairs[INK_COUNT];  /* 0 for a style without colours. */
    Event queue[TYPE_AHEAD]; /* Read, and not yet asked for. */
    int queued;
    bool in_paste;
};

/* With what terminals send when they ignore the request for keypad mode, or differ from their TERM. */
static const struct {
    int code;
    Key key;
    const char *sequences[3];
} SPECIAL_KEYS[] = {
    {KEY_UP, PRESS_UP, {"\033[A", "\033OA"}},
    {KEY_DOWN, PRESS_DOWN, {"\033[B", "\033OB"}},
    {KEY_RIGHT, PRESS_RIGHT, {"\033[C", "\033OC"}},
    {KEY_LEFT, PRESS_LEFT, {"\033[D", "\033OD"}},
    {KEY_HOME, PRESS_HOME, {"\033[H", "\033OH", "\033[1~"}},
    {KEY_END, PRESS_END, {"\033[F", "\033OF", "\033[4~"}},
    {KEY_PPAGE, PRESS_PAGE_UP, {"\033[5~"}},
    {KEY_NPAGE, PRESS_PAGE_DOWN, {"\033[6~"}},
    {KEY_IC, PRESS_INSERT, {"\033[2~"}},
    {KEY_DC, PRESS_DELETE, {"\033[3~"}},
    {KEY_BTAB, PRESS_BACK_TAB, {"\033[Z"}},
    {KEY_BACKSPACE, PRESS_BACKSPACE},
    {'\b', PRESS_BACKSPACE},
    {KEY_ENTER, PRESS_ENTER},
    {'\n', PRESS_ENTER},
};

static void set_up_styles(Terminal *terminal, const Theme *theme)
{
    static const attr_t attributes[] = {A_BOLD, A_DIM, A_UNDERLINE, A_REVERSE, A_ITALIC};
    const char *refusal = getenv("NO_COLOR");
    bool coloured =
        !(refusal && *refusal) && has_colors() && start_color() == OK && use_default_colors() == OK;
    /* Beyond 256, numbers are no longer places in the palette. */
    int colours = !coloured ? 0 : COLORS > 256 ? 8 : COLORS;
    for (int style = 0; style < INK_COUNT; style++) {
        Look look = theme_look(theme, style, colours);
        for (int i = 0; i < COUNT_OF(attributes); i++)
            terminal->attributes[style] |= look.attributes >> i & 1 ? attributes[i] : 0;
        if ((look.colour != NO_COLOUR || look.background != NO_COLOUR) &&
            init_pair(style + 1, look.colour, look.background) == OK)
            terminal->pairs[style] = style + 1;
    }
}

static void set_up_input(bool mouse)
{
    raw();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_MILLISECONDS);
    for (int i = 0; i < COUNT_OF(SPECIAL_KEYS); i++)
        for (int j = 0; j < 3 && SPECIAL_KEYS[i].sequences[j]; j++)
            define_key(SPECIAL_KEYS[i].sequences[j], SPECIAL_KEYS[i].code);
    define_key("\033[200~", CODE_PASTE_START);
    define_key("\033[201~", CODE_PASTE_END);
    mouseinterval(0);
    if (mouse)
        mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
}

/* Asks the terminal itself, since exported LINES and COLUMNS would freeze the size. */
static void follow_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    terminal_repaint();
}

Terminal *terminal_open(Arena *arena, const Theme *theme, bool mouse, Error *error)
{
    Terminal *terminal = NEW(arena, Terminal);
    setlocale(LC_CTYPE, "");
    /* The model may have come through standard input. */
    terminal->input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!terminal->input) {
        error_set(error, "the editor has no terminal to read keys from; 'onnxed info' needs none");
        return NULL;
    }
    signals_catch(&terminal->signals);
    terminal->screen = newterm(NULL, stdout, terminal->input);
    if (!terminal->screen || !tigetstr("cup")) {
        const char *name = getenv("TERM");
        const char *advice = terminal->screen ? "" : "set TERMINFO to a folder that describes it, or ";
        terminal_close(terminal);
        error_set(error,
                  "the editor cannot draw on a terminal of type '%s'; %stry TERM=xterm, or 'onnxed info'",
                  name ? name : "", advice);
        return NULL;
    }
    set_up_styles(terminal, theme);
    set_up_input(mouse);
    signals_mark_pastes(true);
    follow_size();
    return terminal;
}

void terminal_close(Terminal *terminal)
{
    if (!terminal)
        return;
    if (terminal->screen) {
        signals_mark_pastes(false);
        endwin();
        delscreen(terminal->screen);
    }
    signals_release(&terminal->signals);
    if (terminal->input != stdin)
        fclose(terminal->input);
}

void terminal_suspend(Terminal *terminal)
{
    terminal->queued = 0;
    signals_mark_pastes(false);
    endwin();
    signals_stop();
    signals_mark_pastes(true);
    refresh();
    follow_size();
}

const char *terminal_end_cause(void)
{
    if (!signals_ending())
        return "the screen could not be drawn";
    return signals_ending() == SIGHUP ? "the terminal hung up" : "a signal ended the editor";
}

static int next_code(int milliseconds)
{
    timeout(milliseconds);
    return getch();
}

/* A sequence that nothing here knows is dropped whole, so that its tail is not taken for keys. */
static Key read_after_escape(void)
{
    int code = next_code(0);
    if (code != '[') {
        if (code != ERR)
            ungetch(code);
        return PRESS_ESCAPE;
    }
    do
        code = next_code(ESCAPE_MILLISECONDS);
    while (code >= ' ' && code < '@');
    return PRESS_NONE;
}

static Key read_character(int lead)
{
    char bytes[5] = {lead};
    int length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
    for (int i = 1; i < length; i++)
        bytes[i] = next_code(ESCAPE_MILLISECONDS);
    const char *cursor = bytes;
    return most(utf8_next(&cursor), PRESS_NONE);
}

static Key read_key(int code)
{
    for (int i = 0; i < COUNT_OF(SPECIAL_KEYS); i++)
        if (SPECIAL_KEYS[i].code == code)
            return SPECIAL_KEYS[i].key;
    if (code >= KEY_F(1) && code <= KEY_F(12))
        return PRESS_F1 + code - KEY_F(1);
    if (code == PRESS_ESCAPE)
        return read_after_escape();
    return code <= 0xFF ? read_character(code) : PRESS_NONE;
}

static void enqueue(Terminal *terminal, Event event)
{
    if (terminal->queued < TYPE_AHEAD)
        terminal->queue[terminal->queued++] = event;
}

/* Reports that arrive together, as they do over a network, come as one KEY_MOUSE, and the last one first. */
static void read_mouse(Terminal *terminal)
{
    MEVENT mouse;
    if (getmouse(&mouse) != OK)
        return;
    read_mouse(terminal);
    if (mouse.bstate & BUTTON1_PRESSED)
        enqueue(terminal, (Event){EVENT_CLICK, PRESS_NONE, mouse.x, mouse.y});
    else if (mouse.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        enqueue(terminal, (Event){EVENT_WHEEL, mouse.bstate & BUTTON4_PRESSED ? PRESS_UP : PRESS_DOWN,
                                  mouse.x, mouse.y});
}

static void fill_queue(Terminal *terminal)
{
    for (int code; terminal->queued < TYPE_AHEAD && (code = next_code(0)) != ERR;) {
        Key key = read_key(code);
        if (code == CODE_PASTE_START || code == CODE_PASTE_END)
            terminal->in_paste = code == CODE_PASTE_START;
        else if (terminal->in_paste && (code == '\r' || code == '\n' || code == '\t'))
            enqueue(terminal, (Event){EVENT_KEY, ' '});
        else if (code == KEY_MOUSE)
            read_mouse(terminal);
        else if (key != PRESS_NONE)
            enqueue(terminal, (Event){EVENT_KEY, key});
    }
}

bool terminal_pending(Terminal *terminal)
{
    fill_queue(terminal);
    return terminal->queued || signals_ending();
}

Event terminal_read(Terminal *terminal)
{
    if (!terminal_pending(terminal) && signals_wait(fileno(terminal->input), TICK_MILLISECONDS))
        fill_queue(terminal);
    if (signals_ending())
        return (Event){EVENT_END};
    if (signals_take_stop())
        terminal_suspend(terminal);
    if (signals_take_resize())
        follow_size();
    if (!terminal->queued)
        return (Event){EVENT_TICK};
    Event event = terminal->queue[0];
    memmove(terminal->queue, terminal->queue + 1, --terminal->queued * sizeof event);
    return event;
}

bool terminal_interrupted(Terminal *terminal, bool (*stops)(void *context, Key key), void *context)
{
    fill_queue(terminal);
    for (int i = 0; i < terminal->queued; i++) {
        if (terminal->queue[i].kind == EVENT_KEY && stops(context, terminal->queue[i].key)) {
            terminal->queued = 0;
            return true;
        }
    }
    return signals_ending();
}

Rect terminal_size(void)
{
    return (Rect){0, 0, COLS, LINES};
}

void terminal_erase(void)
{
    erase();
}

static void set_look(const Terminal *terminal, Cell cell, bool selected)
{
    attr_t attributes = terminal->attributes[cell.style];
    short pair = terminal->pairs[cell.style];
    if (cell.overlay) {
        attributes |= terminal->attributes[cell.overlay];
        pair = terminal->pairs[cell.overlay] ? terminal->pairs[cell.overlay] : pair;
    }
    if (selected && cell.overlay != INK_MATCH) {
        attributes |= terminal->attributes[INK_CURSOR];
        pair = terminal->pairs[INK_CURSOR];
    }
    attr_set(attributes, pair, NULL);
}

void terminal_paint(const Terminal *terminal, int x, int y, int width, const Line *line, bool selected)
{
    int room = least(width, COLS - x);
    if (move(y, x) == ERR)
        return;
    for (int i = 0; i < line->cells.count && room > 0 && line->cells.items[i].width <= room; i++) {
        Cell cell = line->cells.items[i];
        wchar_t character = cell.code;
        set_look(terminal, cell, selected);
        if (character != '\n')
            addnwstr(&character, 1);
        room -= cell.width;
    }
    set_look(terminal, (Cell){0}, selected);
    for (; room > 0; room--)
        addch(' ');
}

void terminal_alert(const char *text)
{
    attr_set(A_BOLD, 0, NULL);
    mvaddnstr(LINES - 1, 0, text, COLS - 1);
    clrtoeol();
    refresh();
}

void terminal_show(int x, int y)
{
    curs_set(x >= 0);
    move(x >= 0 ? y : LINES - 1, x >= 0 ? x : COLS - 1);
    refresh();
}

void terminal_repaint(void)
{
    clearok(curscr, TRUE);
}

void terminal_copy(Arena *scratch, const char *text)
{
    Text encoded = {.arena = scratch};
    base64_encode(&encoded, text, strlen(text));
    printf("\033]52;c;%s\a", text_string(&encoded));
    fflush(stdout);
}
