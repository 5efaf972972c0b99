/* Buffered, escaped and coloured output, and tables. */
#include "report/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "base/escape.h"
#include "base/guard.h"

enum { FLUSH_BYTES = 1 << 16, WIDEST_COLUMN = 80, COLUMN_GAP = 2 };

Report report_create(Arena *arena, int descriptor)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool colour = isatty(descriptor) && !(refusal && *refusal) && terminal && strcmp(terminal, "dumb") != 0;
    return (Report){arena, descriptor, colour, {.arena = arena}, {.arena = arena}};
}

void report_flush(Report *report)
{
    if (report->descriptor < 0)
        return;
    for (int done = 0; done < report->pending.count;) {
        ssize_t written =
            write(report->descriptor, report->pending.items + done, report->pending.count - done);
        if (written < 0 && errno == EINTR)
            continue;
        /* A diagnostic that cannot be written is no reason to give up the work. */
        if (written < 0 && report->descriptor == STDERR_FILENO)
            break;
        if (written < 0) {
            text_truncate(&report->pending, 0);
            guard_fail("cannot write to standard output: %s", strerror(errno));
        }
        done += written;
    }
    text_truncate(&report->pending, 0);
}

static void begin_style(Report *report, Style style)
{
    static const char *const codes[] = {[STYLE_HEADING] = "1",
                                        [STYLE_FAINT] = "2",
                                        [STYLE_ERROR] = "1;31",
                                        [STYLE_WARNING] = "1;35",
                                        [STYLE_GOOD] = "32"};
    if (report->colour && style)
        text_format(&report->pending, "\033[%sm", codes[style]);
}

static void end_style(Report *report, Style style)
{
    if (report->colour && style)
        text_append(&report->pending, "\033[0m");
}

void report_text(Report *report, Style style, const char *text)
{
    begin_style(report, style);
    escape_for_terminal(&report->pending, text);
    end_style(report, style);
}

PRINTF_LIKE(3, 0) static void format_list(Report *report, Style style, const char *format, va_list arguments)
{
    text_truncate(&report->scratch, 0);
    text_format_list(&report->scratch, format, arguments);
    report_text(report, style, text_string(&report->scratch));
}

void report_format(Report *report, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_list(report, style, format, arguments);
    va_end(arguments);
}

void report_end_line(Report *report)
{
    text_append_char(&report->pending, '\n');
    if (report->pending.count >= FLUSH_BYTES)
        report_flush(report);
}

void report_line(Report *report, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_list(report, style, format, arguments);
    va_end(arguments);
    report_end_line(report);
}

/* Outside a UTF-8 locale the width of a character is not known, and taken as 1. */
static int display_width(const char *text)
{
    int total = 0;
    while (*text) {
        int32_t code = utf8_next(&text);
        int width = code < 0x80 ? 1 : wcwidth(code);
        total += width < 0 ? 1 : width;
    }
    return total;
}

void columns_add(Columns *table, Style style, const char *text)
{
    Report *report = table->report;
    Text *escaped = &report->scratch;
    text_truncate(escaped, 0);
    escape_for_terminal(escaped, text);
    const char *copy = arena_string(report->arena, text_string(escaped));
    PUSH(report->arena, table->cells, (ReportCell){copy, style, display_width(copy)});
}

static void print_row(const Columns *table, const ReportCell *cells, const int *widths)
{
    Report *report = table->report;
    int owed = table->indent; /* Spaces are written only when text follows. */
    for (int i = 0; i < table->columns; i++) {
        int padding = widths[i] > cells[i].width ? widths[i] - cells[i].width : 0;
        bool right = table->right_aligned >> i & 1;
        owed += right ? padding : 0;
        if (*cells[i].text) {
            for (; owed > 0; owed--)
                text_append_char(&report->pending, ' ');
            begin_style(report, cells[i].style);
            text_append(&report->pending, cells[i].text);
            end_style(report, cells[i].style);
        }
        owed += (right ? 0 : padding) + (widths[i] || *cells[i].text ? COLUMN_GAP : 0);
    }
    report_end_line(report);
}

void columns_print(Columns *table)
{
    int *widths = NEW_ARRAY(table->report->arena, int, table->columns);
    for (int i = 0; i < table->cells.count; i++) {
        int width = table->cells.items[i].width;
        if (width > widths[i % table->columns] && width <= WIDEST_COLUMN)
            widths[i % table->columns] = width;
    }
    for (int i = 0; i + table->columns <= table->cells.count; i += table->columns)
        print_row(table, &table->cells.items[i], widths);
    table->cells.count = 0;
}
