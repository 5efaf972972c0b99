/* From edits to a State: declare, repair, fold, infer, and gather the findings. */
#include "document/state.h"

#include "document/apply.h"
#include "graph/patch.h"
#include "target/target.h"

typedef struct {
    Arena *arena;
    State *state;
    const Model *model;
    const Edit *edits;
    int count;
    Settings settings;
    const Progress *progress;
    Error *error;
} Build;

/* Applies the declarations, and returns what the other edits ask for. */
static RepairRequest declare(const Build *build)
{
    State *state = build->state;
    RepairRequest request = {
        .options = {.column_major = build->settings.column_major, .progress = build->progress}};
    if (!edits_apply(state->view, build->edits, build->count, &request.options, &request.batch, &state->notes,
                     build->error))
        guard_pass_on(build->error);
    patch_settle(state->view);
    for (int i = 0; i < build->count; i++) {
        request.fold |= build->edits[i].kind == EDIT_FOLD;
        if (build->edits[i].kind == EDIT_REPAIR)
            PUSH(state->arena, request.choices,
                 (RepairChoice){build->edits[i].name, build->edits[i].reading});
    }
    return request;
}

static void put_errors_first(Analysis *analysis)
{
    Findings sorted = {0};
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < analysis->findings.count; i++)
            if ((analysis->findings.items[i].severity == SEVERITY_ERROR) == (pass == 0))
                PUSH(analysis->arena, sorted, analysis->findings.items[i]);
    analysis->findings = sorted;
}

static void build_state(void *context)
{
    Build *build = context;
    Arena *arena = build->arena;
    State *state = build->state = NEW(arena, State);
    state->arena = arena;
    state->edited = build->count > 0 || build->settings.rewrites_records;
    state->view = view_create(arena, build->model);
    RepairRequest request = declare(build);
    Repaired repaired = repair_view(state->view, &request, &state->notes);
    state->view = repaired.view;
    state->analysis = repaired.analysis;
    state->repairs = repaired.repairs;
    if (build->settings.target)
        target_check(build->settings.target, state->analysis, build->progress);
    put_errors_first(state->analysis);
}

State *state_build(const Model *model, const Edit *edits, int count, Settings settings,
                   const Progress *progress, Error *error)
{
    Build build = {arena_create(), NULL, model, edits, count, settings, progress, error};
    if (!build.arena)
        error_clear(error);
    else if (guard_run(build_state, &build, error))
        return build.state;
    arena_destroy(build.arena);
    return NULL;
}

void state_destroy(State *state)
{
    arena_destroy(state ? state->arena : NULL);
}

int state_blocking_errors(const State *state)
{
    int count = 0;
    for (int i = 0; i < state->analysis->findings.count; i++) {
        const Finding *finding = &state->analysis->findings.items[i];
        count += finding->severity == SEVERITY_ERROR && !(state->edited && finding->cured_by_saving);
    }
    return count;
}
