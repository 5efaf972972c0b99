#include "tests/repair/outcome.h"

#include <string.h>

#include "tests/support/model.h"

void check_rows(const Row *rows, int count, const char *(*outcome)(Editing *editing))
{
    int wrong = 0;
    for (int i = 0; i < count; i++) {
        Editing editing = editing_open(rows[i].model, false);
        bool applied = !rows[i].commands[0] || editing_apply(&editing, rows[i].commands);
        const char *found = applied ? outcome(&editing) : error_message(&editing.error);
        if (strcmp(found, rows[i].expected) != 0) {
            print_error("%s\n  after:    %s\n  expected: %s\n  found:    %s\n", rows[i].model,
                        rows[i].commands, rows[i].expected, found);
            wrong++;
        }
        editing_close(&editing);
    }
    assert_int_equal(wrong, 0);
}

const char *errors_of(Arena *arena, const State *state)
{
    Text text = {.arena = arena};
    for (int i = 0; i < state->analysis->findings.count; i++) {
        const Finding *finding = &state->analysis->findings.items[i];
        if (finding->severity != SEVERITY_ERROR)
            continue;
        const char *place = finding->node != NO_ID     ? view_node_label(state->view, finding->node)
                            : finding->tensor != NO_ID ? view_tensor(state->view, finding->tensor)->name
                                                       : "";
        text_format(&text, "%s%s@%s%s", text.count ? " " : "", finding_code_name(finding->code), place,
                    finding->repairable ? "+" : "");
    }
    return text_string(&text);
}

Editing saved_again(Editing *editing)
{
    const char *folder = test_folder_create(editing->arena),
               *path = arena_format(editing->arena, "%s/m.onnx", folder);
    assert_true(document_save(editing->document, path, SHAPES_KEEP, NULL, editing->arena, &(Notes){0},
                              &editing->error));
    Editing again = {arena_create()};
    again.document = document_create(model_must_open(path), (Settings){0}, &again.error);
    assert_non_null(again.document);
    assert_true(document_infer(again.document, NULL, &again.error));
    test_folder_remove(folder);
    return again;
}

const char *outputs_of(Arena *arena, const State *state)
{
    Text text = {.arena = arena};
    Records outputs = view_scope(state->view, MAIN_SCOPE)->outputs;
    for (int i = 0; i < outputs.count; i++) {
        text_append(&text, i ? "; " : "");
        fact_print(&text, analysis_fact(state->analysis, NULL, outputs.items[i].tensor), false);
    }
    return text_string(&text);
}
