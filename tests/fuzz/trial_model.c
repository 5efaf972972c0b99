/*
 * The way from bytes to a saved file. A run does one job, which the dice pick, since doing all of them for
 * each mutation would leave time for few mutations.
 */
#include <string.h>

#include "analyze/architecture.h"
#include "analyze/diff.h"
#include "document/extract.h"
#include "document/value_info.h"
#include "draw/export.h"
#include "edit/recipe.h"
#include "report/changes.h"
#include "report/cost.h"
#include "report/findings.h"
#include "report/info.h"
#include "report/questions.h"
#include "report/shapes.h"
#include "report/solve.h"
#include "target/target.h"
#include "tests/fuzz/trial.h"

static void require_plain(const Text *text)
{
    trial_require(!strchr(text_string(text), '\x1b'), "no escape sequence reaches the terminal", NULL);
}

static void try_reports(Trial *trial, const State *state)
{
    Report report = report_create(trial->arena, -1);
    report_info(&report, state);
    report_shapes(&report, state->analysis);
    report_findings(&report, state, false);
    ValueInfos outputs = view_scope(state->view, MAIN_SCOPE)->outputs;
    if (outputs.count)
        report_why(&report, why_axis(trial->arena, state->analysis, NULL, outputs.items[0].tensor, 0));
    require_plain(&report.pending);
}

static void try_solving(Trial *trial, const State *state)
{
    Report report = report_create(trial->arena, -1);
    report_solution(&report, state->analysis, solve(trial->arena, state->analysis, NULL));
    require_plain(&report.pending);
}

static void try_cost(Trial *trial, const State *state)
{
    Report report = report_create(trial->arena, -1);
    const Modules *modules = modules_find(trial->arena, state->analysis, NULL);
    const CostTable *table = cost_table(trial->arena, state->analysis, modules, (ExampleSizes){0}, NULL);
    report_cost(&report, state->view, table, cost_default_order(table), 2);
    require_plain(&report.pending);
}

static void try_drawing(Trial *trial, const State *state)
{
    Arena *arena = trial->arena;
    const Analysis *analysis = state->analysis;
    ListingRequest request = {analysis,
                              NULL,
                              MAIN_SCOPE,
                              severity_levels(arena, analysis),
                              trial_roll(trial, 2),
                              modules_find(arena, analysis, NULL),
                              .revealed = NOWHERE};
    if (trial_roll(trial, 2))
        request.folded = fold_to_fit(arena, listing_make(arena, &request), request.modules, 4);
    Text text = {.arena = arena};
    const Diagram *diagram = diagram_make(arena, listing_make(arena, &request), NULL, trial_roll(trial, 2));
    (trial_roll(trial, 2) ? diagram_print_dot : diagram_print)(&text, diagram);
    require_plain(&text);
}

/* Reading a profile takes longer than a whole run, so each is read once. */
static const Target *any_target(Trial *trial)
{
    enum { MOST_TARGETS = 32 };
    static Arena *arena;
    static const Target *targets[MOST_TARGETS];
    int count = 0;
    while (count < MOST_TARGETS && target_builtin_name(count))
        count++;
    int chosen = trial_roll(trial, count);
    arena = arena ? arena : arena_create();
    if (!targets[chosen])
        targets[chosen] = target_load(arena, target_builtin_name(chosen), &trial->error);
    trial_require(targets[chosen], "a built-in profile is valid", error_message(&trial->error));
    return targets[chosen];
}

static void try_target(Trial *trial, const State *plain)
{
    Settings settings = {.target = any_target(trial)};
    const State *state = trial_state(trial, plain->view->model, (Edits){0}, settings);
    if (!state)
        return;
    target_usage(trial->arena, settings.target, state->analysis);
    try_reports(trial, state);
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

/* Its first finding, and the edits as a recipe, with which the program repeats the fault. */
static const char *describe_fault(Trial *trial, const State *state, Edits edits)
{
    Text text = {.arena = trial->arena};
    text_format(&text, "%s\n", state->analysis->findings.items[0].message);
    recipe_print(&text, edits.items, edits.count);
    return text_string(&text);
}

/* Adds an answer to each open question. False if there is none. */
static bool answer_questions(Trial *trial, const State *state, Edits *edits)
{
    for (int i = 0; i < state->repairs.count; i++) {
        const Repair *repair = &state->repairs.items[i];
        if (!is_open_question(repair))
            continue;
        int reading = trial_roll(trial, repair->reading_count + 1);
        PUSH(trial->arena, *edits,
             (Edit){EDIT_REPAIR, repair->key, .reading = reading ? reading : ANSWER_KEEP});
    }
    return count_open_questions(state);
}

static void try_edits(Trial *trial, const State *original)
{
    const Model *model = original->view->model;
    Edits edits = trial_edits(trial, original);
    const State *state = trial_state(trial, model, edits, (Settings){0});
    if (state && answer_questions(trial, state, &edits))
        state = trial_state(trial, model, edits, (Settings){0});
    if (state && !trial_roll(trial, 4)) {
        Report report = report_create(trial->arena, -1);
        report_changes(&report, state, edits.items, edits.count);
        report_findings(&report, state, false);
        report_questions(&report, state);
        require_plain(&report.pending);
    }
    /* A model with errors is saved only by force, which is the rarer case. */
    if (!state || (state_blocking_errors(state) && trial_roll(trial, 4)))
        return;
    const Model *saved = save_and_load(trial, state, trial_roll(trial, 2) ? SHAPES_ALL : SHAPES_KEEP);
    const State *again = saved ? trial_state(trial, saved, (Edits){0}, (Settings){0}) : NULL;
    if (!again)
        return;
    if (!state_blocking_errors(state) && state_blocking_errors(again))
        trial_require(false, "a model that is saved without errors has none when opened",
                      describe_fault(trial, again, edits));
    if (!trial_roll(trial, 4))
        diff_models(trial->arena, original->analysis, NULL, again->analysis);
    else if (!trial_roll(trial, 4))
        try_extract(trial, state);
}

/* Twenty functions can expand to a million nodes, and one such model would take the time of a thousand. */
static bool has_many_functions(const Model *model)
{
    enum { MOST_FUNCTIONS = 8 };
    return model->scopes.count > MOST_FUNCTIONS + 1 &&
           model->scopes.items[MOST_FUNCTIONS + 1].kind == SCOPE_FUNCTION;
}

/*
 * A job infers the model again and again, and to find the rank of an input hundreds of times. So that such
 * models do not take most of the time, they get a job only once in so many runs.
 */
static int runs_for_a_job(Trial *trial, const State *state)
{
    enum { RULES_IN_A_USUAL_RUN = 64, SEARCH_FOR_A_RANK = 16 };
    Ids inputs = view_inputs(state->view, trial->arena);
    int runs = 1 + state->analysis->rules_run / RULES_IN_A_USUAL_RUN;
    for (int i = 0; i < inputs.count; i++) {
        const Fact *fact = analysis_fact(state->analysis, NULL, inputs.items[i]);
        runs += !fact->contents && !has_rank(fact->shape) ? SEARCH_FOR_A_RANK : 0;
    }
    return runs;
}

static void work(void *context)
{
    static void (*const jobs[])(Trial *, const State *) = {try_reports, try_solving,  try_cost,   try_target,
                                                           try_drawing, try_unedited, try_extract};
    Trial *trial = context;
    const Model *model = trial_load(trial, trial->bytes, trial->size);
    if (!model || has_many_functions(model))
        return;
    trial->dice =
        model->model_version ? (uint64_t)model->model_version : hash_bytes(trial->bytes, trial->size);
    int job = trial_roll(trial, 3 * COUNT_OF(jobs));
    Settings settings = {.column_major = !trial_roll(trial, 8)};
    const State *state = trial_state(trial, model, (Edits){0}, settings);
    trial_require(state || trial->error.cancelled, "a model that loads is inferred",
                  error_message(&trial->error));
    if (!state || trial_roll(trial, runs_for_a_job(trial, state)))
        return;
    (job < COUNT_OF(jobs) ? jobs[job] : try_edits)(trial, state);
}

void trial_model(const uint8_t *bytes, size_t size)
{
    trial_run(work, bytes, size);
}
