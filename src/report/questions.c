/* Counting and printing questions. */
#include "report/questions.h"

#include <string.h>

#include "base/escape.h"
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
    Columns table = {.report = report, .columns = 2, .indent = 2};
    for (int k = 0; k < question->reading_count; k++) {
        Edit edit = {EDIT_REPAIR, question->key, .reading = k + 1};
        columns_add(&table, STYLE_GOOD, edit_as_option(report->arena, &edit));
        columns_add(&table, STYLE_PLAIN, question->readings[k]);
    }
    columns_print(&table);
}

void report_questions(Report *report, const State *state)
{
    for (int i = 0; i < state->repairs.count; i++)
        if (is_open_question(&state->repairs.items[i]))
            report_question(report, &state->repairs.items[i]);
    if (state->more_questions)
        report_line(report, STYLE_PLAIN, "More questions may follow, which depend on the answers so far.");
    if (count_open_questions(state))
        report_line(report, STYLE_FAINT, "--choose KEY=keep leaves a node as it is. " NO_READING_FITS);
}

void report_cut(Report *report, const Document *document)
{
    const State *state = document_state(document);
    if (!state->cut.count || !state_blocking_errors(state))
        return;
    int count;
    const Edit *edits = document_edits(document, &count);
    Text command = {.arena = report->arena};
    bool repairs = false;
    for (int i = 0; i < count; i++) {
        text_format(&command, "%s ", edit_as_option(report->arena, &edits[i]));
        repairs |= edits[i].kind == EDIT_REPAIR && !edits[i].name;
    }
    text_append(&command, repairs ? "" : "--repair ");
    for (int i = 0; i < state->cut.count; i++)
        text_format(&command, "%s ",
                    edit_as_option(report->arena,
                                   &(Edit){EDIT_TO, view_tensor(state->view, state->cut.items[i])->name}));
    const char *path = document_model(document)->path;
    text_append(&command, path[0] == '-' ? "-o part.onnx ./" : "-o part.onnx ");
    escape_for_shell(&command, path);
    report_line(report, STYLE_PLAIN, "Cut off before the refused nodes, the model can take the new size:");
    report_line(report, STYLE_GOOD, "  onnxed edit %s", text_string(&command));
}
