/* The whole way from bytes to a saved file. */
#include <string.h>

#include "analyze/diff.h"
#include "document/extract.h"
#include "document/value_info.h"
#include "report/findings.h"
#include "report/info.h"
#include "report/shapes.h"
#include "report/solve.h"
#include "target/target.h"
#include "tests/fuzz/trial.h"

static void report_all(Trial *trial, const State *state)
{
    Report report = report_create(trial->arena, -1);
    report_info(&report, state);
    report_shapes(&report, state->analysis);
    report_findings(&report, state, false);
    report_solution(&report, state->analysis, solve(trial->arena, state->analysis, NULL));
    ValueInfos outputs = view_scope(state->view, MAIN_SCOPE)->outputs;
    if (outputs.count)
        report_why(&report, why_axis(trial->arena, state->analysis, NULL, outputs.items[0].tensor, 0));
    trial_require(!strchr(text_string(&report.pending), '\x1b'), "no escape sequence reaches the terminal",
                  NULL);
}

static Model *save_and_load(Trial *trial, const State *state, ShapePolicy shapes)
{
    Notes notes = {0};
    SaveOptions options = value_info_save_options(trial->arena, state, shapes, &notes);
    /* Damage in a part that only saving reads, and data named as the target, are refused. */
    if (!view_save(state->view, trial->path, &options, &trial->error))
        return NULL;
    Model *saved = trial_load_saved(trial);
    trial_require(saved, "what is saved loads", error_message(&trial->error));
    return saved;
}

static void try_unedited(Trial *trial, const State *state)
{
    const Model *saved = save_and_load(trial, state, SHAPES_KEEP);
    trial_require(!saved ||
                      (saved->size == trial->size && memcmp(saved->bytes, trial->bytes, saved->size) == 0),
                  "an unedited save is the same file", NULL);
    Diff diff = diff_models(trial->arena, state->analysis, NULL, state->analysis);
    trial_require(state->view->model->flaws.count || !diff.differences.count,
                  "a model does not differ from itself",
                  diff.differences.count ? diff.differences.items[0].name : NULL);
}

static void try_extract(Trial *trial, const State *state)
{
    Marks marks = {0};
    Ids nodes = view_scope(state->view, MAIN_SCOPE)->nodes;
    for (int third = 1; third <= 2 && nodes.count; third++) {
        const Node *node = view_node(state->view, nodes.items[nodes.count * third / 3]);
        if (node->output_count && node->outputs[0] != NO_ID)
            marks_set(trial->arena, &marks, view_tensor(state->view, node->outputs[0])->name,
                      third == 1 ? MARK_FROM : MARK_TO);
    }
    Excerpt excerpt;
    if (extract_save(state, &marks, trial->path, NULL, NULL, trial->arena, &excerpt, &trial->error))
        trial_require(trial_load_saved(trial), "what is extracted loads", error_message(&trial->error));
}

/* One axis of each input gets a name, or each dim that has none a size. */
static Edits make_edits(Trial *trial, const View *view, bool dynamic, int axis)
{
    Edits edits = {0};
    Ids inputs = view_inputs(view, trial->arena);
    for (int i = 0; i < inputs.count; i++) {
        const Tensor *input = view_tensor(view, inputs.items[i]);
        for (int k = 0; input->declared && k < input->declared->rank; k++) {
            if (dynamic && k == axis % input->declared->rank)
                PUSH(trial->arena, edits, (Edit){EDIT_AXIS, input->name, k, {DECLARED_NAMED, 0, "free"}});
            else if (!dynamic && input->declared->dims[k].kind != DECLARED_FIXED)
                PUSH(trial->arena, edits, (Edit){EDIT_AXIS, input->name, k, {DECLARED_FIXED, 8}});
        }
    }
    PUSH(trial->arena, edits, (Edit){EDIT_REPAIR});
    return edits;
}

static const char *first_finding(const State *state)
{
    return state->analysis->findings.count ? state->analysis->findings.items[0].message : NULL;
}

static void try_edited(Trial *trial, const State *original, unsigned choice)
{
    Edits edits = make_edits(trial, original->view, choice & 1, choice >> 3 & 3);
    if (choice & 2)
        PUSH(trial->arena, edits, (Edit){EDIT_FOLD});
    const State *state = trial_state(trial, original->view->model, edits, (Settings){0});
    const Model *saved = state ? save_and_load(trial, state, choice & 4 ? SHAPES_ALL : SHAPES_KEEP) : NULL;
    const State *again = saved ? trial_state(trial, saved, (Edits){0}, (Settings){0}) : NULL;
    if (!again)
        return;
    trial_require(state_blocking_errors(state) || !state_blocking_errors(again),
                  "a model that is saved without errors has none when opened", first_finding(again));
    diff_models(trial->arena, original->analysis, NULL, again->analysis);
    try_extract(trial, state);
}

/* The input's length picks the settings and the edits, so that a find repeats. */
static void work(void *context)
{
    Trial *trial = context;
    const Model *model = trial_load(trial, trial->bytes, trial->size);
    if (!model)
        return;
    Settings settings = {.column_major = trial->size % 7 == 0};
    const char *target = target_builtin_name(trial->size % 37);
    settings.target = target ? target_load(trial->arena, target, &trial->error) : NULL;
    const State *state = trial_state(trial, model, (Edits){0}, settings);
    trial_require(state || trial->error.cancelled, "a model that loads is inferred",
                  error_message(&trial->error));
    if (!state)
        return;
    if (settings.target)
        target_usage(trial->arena, settings.target, state->analysis);
    report_all(trial, state);
    try_unedited(trial, state);
    try_edited(trial, state, trial->size);
}

void trial_model(const uint8_t *bytes, size_t size)
{
    trial_run(work, bytes, size);
}
