/* A document for a test. */
#include "tests/document/editing.h"

#include <string.h>

#include "tests/support/model.h"

Editing editing_open(const char *model, bool column_major)
{
    Editing editing = {arena_create()};
    editing.document =
        document_create(model_from_text(model), (Settings){.column_major = column_major}, &editing.error);
    assert_non_null(editing.document);
    assert_true(document_infer(editing.document, NULL, &editing.error));
    return editing;
}

void editing_close(Editing *editing)
{
    document_close(editing->document);
    error_clear(&editing->error);
    arena_destroy(editing->arena);
}

bool editing_apply(Editing *editing, const char *commands)
{
    Edits edits = {0};
    while (*commands) {
        const char *bar = strstr(commands, " | "), *end = bar ? bar : strchr(commands, '\0');
        char *verb = arena_substring(editing->arena, commands, end - commands),
             *argument = verb + strcspn(verb, " ");
        if (*argument)
            *argument++ = '\0';
        if (!edit_parse_all(editing->arena, document_state(editing->document)->view, verb, argument,
                            document_settings(editing->document).column_major, &edits, &editing->error))
            return false;
        commands = bar ? bar + strlen(" | ") : end;
    }
    return document_apply(editing->document, edits.items, edits.count, NULL, &editing->error);
}

const char *editing_inputs(const Editing *editing)
{
    const View *view = document_state(editing->document)->view;
    Ids inputs = view_inputs(view, editing->arena);
    Text text = {.arena = editing->arena};
    for (int i = 0; i < inputs.count; i++) {
        text_format(&text, "%s%s ", i ? "; " : "", view_tensor(view, inputs.items[i])->name);
        type_print(&text, view_tensor(view, inputs.items[i])->declared);
    }
    return text_string(&text);
}

void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not part of: %s", part, text);
}

static bool passes(const EditCase *row, bool column_major)
{
    Editing editing = editing_open(row->model, column_major);
    bool applied = editing_apply(&editing, row->commands);
    const char *result = applied ? editing_inputs(&editing) : error_message(&editing.error);
    Notes notes = document_state(editing.document)->notes;
    Text told = {.arena = editing.arena};
    for (int i = 0; i < notes.count; i++)
        text_format(&told, "%s\n", notes.items[i]);
    bool good = *row->expected == '!' ? !applied && strstr(result, row->expected + 1)
                                      : strcmp(result, row->expected) == 0;
    good = good && (!row->note || strstr(text_string(&told), row->note));
    if (!good)
        print_error("%s\n  wanted: %s\n  got:    %s\n%s", row->commands, row->expected, result,
                    text_string(&told));
    editing_close(&editing);
    return good;
}

void check_edit_cases(const EditCase *cases, int count, bool column_major)
{
    int failures = 0;
    for (int i = 0; i < count; i++)
        failures += !passes(&cases[i], column_major);
    assert_int_equal(failures, 0);
}
