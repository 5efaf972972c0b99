#include "tests/repair/outcome.h"

#include <string.h>

#include "tests/support/model.h"
#include "tests/support/runtime.h"

static bool apply_row(Editing *editing, const Row *row)
{
    return !row->commands[0] || editing_apply(editing, row->commands);
}

static bool text_passes(const Row *row, const char *found)
{
    if (strcmp(found, row->expected) == 0)
        return true;
    print_error("%s\n  after:    %s\n  expected: %s\n  found:    %s\n", row->model, row->commands,
                row->expected, found);
    return false;
}

static bool numbers_pass(Arena *arena, const Row *row, const char *saved)
{
    const char *failure = row->proof.kind == PROOF_NONE ? "the row saves a model, but has no proof"
                          : runtime_absence()           ? NULL
                                              : proof_failure(arena, &row->proof, row->model, saved);
    if (failure)
        print_error("%s\n  after:    %s\n  numbers:  %s\n", row->model, row->commands, failure);
    return !failure;
}

void check_rows(const Row *rows, int count, const char *(*outcome)(Editing *editing))
{
    int wrong = 0;
    for (int i = 0; i < count; i++) {
        Editing editing = editing_open(rows[i].model, false);
        wrong += !text_passes(&rows[i], apply_row(&editing, &rows[i]) ? outcome(&editing)
                                                                      : error_message(&editing.error));
        editing_close(&editing);
    }
    assert_int_equal(wrong, 0);
}

static Editing save_and_reopen(Editing *editing, const char *path)
{
    assert_true(document_save(editing->document, path, SHAPES_KEEP, NULL, editing->arena, &(Notes){0},
                              &editing->error));
    Editing again = {arena_create()};
    again.document = document_create(model_must_open(path), (Settings){0}, &again.error);
    assert_non_null(again.document);
    assert_true(document_infer(again.document, NULL, &again.error));
    return again;
}

static bool saved_row_passes(Editing *editing, const Row *row,
                             const char *(*outcome)(Editing *editing, const State *saved))
{
    if (!apply_row(editing, row))
        return text_passes(row, error_message(&editing->error));
    if (state_blocking_errors(document_state(editing->document)))
        return text_passes(row, outcome(editing, NULL));
    const char *folder = test_folder_create(editing->arena);
    const char *path = arena_format(editing->arena, "%s/m.onnx", folder);
    Editing again = save_and_reopen(editing, path);
    bool right_text = text_passes(row, outcome(editing, document_state(again.document)));
    bool right_numbers = numbers_pass(editing->arena, row, path);
    editing_close(&again);
    test_folder_remove(folder);
    return right_text && right_numbers;
}

void check_saved_rows(const Row *rows, int count,
                      const char *(*outcome)(Editing *editing, const State *saved))
{
    int wrong = 0;
    for (int i = 0; i < count; i++) {
        Editing editing = editing_open(rows[i].model, false);
        wrong += !saved_row_passes(&editing, &rows[i], outcome);
        editing_close(&editing);
    }
    assert_int_equal(wrong, 0);
    runtime_require();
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

const char *outputs_of(Arena *arena, const State *state)
{
    Text text = {.arena = arena};
    ValueInfos outputs = view_scope(state->view, MAIN_SCOPE)->outputs;
    for (int i = 0; i < outputs.count; i++) {
        text_append(&text, i ? "; " : "");
        fact_print(&text, analysis_fact(state->analysis, NULL, outputs.items[i].tensor));
    }
    return text_string(&text);
}

const char *repairs_and_outputs(Editing *editing, const State *saved)
{
    const State *state = document_state(editing->document);
    Text text = {.arena = editing->arena};
    for (int i = 0; i < state->repairs.count; i++)
        if (state->repairs.items[i].applied)
            text_format(&text, "%s%s", text.count ? "; " : "", state->repairs.items[i].after);
    if (!saved)
        return arena_format(editing->arena, "%s ! %s", text_string(&text), errors_of(editing->arena, state));
    const Findings *findings = &saved->analysis->findings;
    text_format(&text, " => %s", outputs_of(editing->arena, saved));
    for (int i = 0; i < findings->count; i++)
        text_format(&text, " ! %s", findings->items[i].message);
    return text_string(&text);
}
