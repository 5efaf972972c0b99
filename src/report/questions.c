/* Counting and printing questions. */
#include "report/questions.h"

#include <string.h>

#include "report/findings.h"

int count_open_questions(const State *state)
{
    int count = 0;
    for (int i = 0; i < state->repairs.count; i++)
        count += is_open_question(&state->repairs.items[i]);
    return count;
}

int count_certain_repairs(const State *state)
{
    int count = 0;
    for (int i = 0; i < state->repairs.count; i++)
        count += !state->repairs.items[i].applied && !state->repairs.items[i].reading_count;
    return count;
}

const char *alike_nodes(Arena *arena, const Repair *question)
{
    Text text = {.arena = arena};
    text_append_counted(&text, question->alike, "more node");
    text_append(&text, question->alike == 1 ? " that is alike" : " that are alike");
    return text_string(&text);
}

static const char *repair_argument(Arena *arena, const Repair *repair, int reading)
{
    Text command = {.arena = arena};
    edit_print(&command, &(Edit){EDIT_REPAIR, repair->key, .reading = reading});
    return text_string(&command) + strlen(edit_verb(EDIT_REPAIR)) + 1;
}

Notes repair_arguments(Arena *arena, const State *state)
{
    Notes arguments = {0};
    for (int i = 0; i < state->repairs.count; i++) {
        const Repair *repair = &state->repairs.items[i];
        if (repair->applied)
            continue;
        for (int k = 1; k <= repair->reading_count; k++)
            PUSH(arena, arguments, repair_argument(arena, repair, k));
        PUSH(arena, arguments, repair_argument(arena, repair, repair->reading_count ? ANSWER_KEEP : 0));
    }
    return arguments;
}

static void report_question(Report *report, const Repair *question)
{
    report_text(report, STYLE_WARNING, "question");
    report_format(report, STYLE_PLAIN, ": %s is %s", question->subject, question->before);
    if (question->alike)
        report_format(report, STYLE_PLAIN, ", and stands for %s", alike_nodes(report->arena, question));
    report_line(report, STYLE_PLAIN,
                "; %s:", question->reading_count == 1 ? "if this is right, add" : "add one of");
    Table table = {.report = report, .columns = 2, .indent = 2};
    for (int k = 0; k < question->reading_count; k++) {
        Edit edit = {EDIT_REPAIR, question->key, .reading = k + 1};
        table_cell(&table, STYLE_GOOD, edit_as_option(report->arena, &edit));
        table_cell(&table, STYLE_PLAIN, question->readings[k]);
    }
    table_print(&table);
}

void report_questions(Report *report, const State *state)
{
    for (int i = 0; i < state->repairs.count; i++)
        if (is_open_question(&state->repairs.items[i]))
            report_question(report, &state->repairs.items[i]);
    if (count_open_questions(state))
        report_line(report, STYLE_FAINT, "--choose KEY=keep leaves a node as it is. " NO_READING_FITS);
}
