/* From edits to a State: apply them, repair, fold, adapt, infer, and gather the findings. */
#include "document/state.h"

#include <string.h>

#include "document/finish.h"
#include "document/ir_version.h"
#include "target/target.h"

/*
 * States that share facts keep each other alive, and all add to the pool of dims that the first of them owns.
 * Memory is counted in inferred nodes: a state's view and tables take about a quarter of what its facts do,
 * and four dims about as much as one node. Once a chain is larger than two whole analyses, the next state
 * starts a new chain with a new pool, so memory does not grow with the history. A chain whose search for
 * repairs still holds may grow to four: the unedited model, the edited one, the repaired one and the folded
 * one.
 */
enum { TABLES_PER_FACTS = 4, DIMS_PER_NODE = 4, MOST_ANALYSES_KEPT = 2, MOST_ANALYSES_WITH_SEARCH = 4 };

typedef struct {
    Arena *arena;
    State *state;
    State *earlier;
    const Model *model;
    const Edit *edits;
    int count;
    Settings settings;
    const Progress *progress;
} Build;

static void put_errors_first(Analysis *analysis)
{
    Findings sorted = {0};
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < analysis->findings.count; i++)
            if ((analysis->findings.items[i].severity == SEVERITY_ERROR) == (pass == 0))
                PUSH(analysis->arena, sorted, analysis->findings.items[i]);
    analysis->findings = sorted;
}

/* A repair or fold takes effect after the search, and so does a cast. An answer steers it. */
static bool comes_after_search(const Edit *edit)
{
    return edit->kind == EDIT_REPAIR
               ? !edit->reading
               : edit->kind == EDIT_FOLD || edit->kind == EDIT_CAST || edit->kind == EDIT_METADATA;
}

static const char *searched_edits(const Build *build)
{
    int count = build->count;
    while (count && comes_after_search(&build->edits[count - 1]))
        count--;
    Text text = {.arena = build->arena};
    /* What the search reports is worded for one order of axes. */
    text_format(&text, "%d", build->settings.column_major);
    for (int i = 0; i < count; i++) {
        text_append(&text, "\n");
        edit_print(&text, &build->edits[i]);
    }
    return text_string(&text);
}

/* It has inferred so little that doing so again costs less than keeping its tables. */
static bool adds_little(const State *state)
{
    return state->earlier && state->search == state->earlier->search &&
           state->inner->rules_run < state->view->model->nodes.count / TABLES_PER_FACTS;
}

/* Previews and cancelled builds leave dims in the pool too, so its size is read now. */
static bool chain_exceeds(const State *last, int analyses)
{
    int added_dims = dim_pool_count(last->analysis->pool) - last->first_dim_count;
    return last->weight + added_dims / DIMS_PER_NODE > (int64_t)analyses * last->view->model->nodes.count;
}

/* Sets `earlier` to the state to build on, if any, and returns the search to take over, if any. */
static const SearchResult *choose_earlier(Build *build)
{
    State *earlier = build->earlier && adds_little(build->earlier) ? build->earlier->earlier : build->earlier;
    const SearchResult *search = earlier && strcmp(earlier->searched_edits, build->state->searched_edits) == 0
                                     ? earlier->search
                                     : NULL;
    bool is_full = earlier && chain_exceeds(earlier, search ? MOST_ANALYSES_WITH_SEARCH : MOST_ANALYSES_KEPT);
    build->earlier = is_full ? NULL : earlier;
    return is_full ? NULL : search;
}

/* Applying an edit may infer the graph as it was before, which is most like that of the oldest state. */
static const Analysis *oldest_analysis(const State *state)
{
    while (state && state->earlier)
        state = state->earlier;
    return state ? state->inner : NULL;
}

static void build_state(void *context)
{
    Build *build = context;
    Arena *arena = build->arena;
    State *state = build->state = NEW(arena, State);
    state->arena = arena;
    state->edited = build->count > 0 || build->settings.rewrites_value_info;
    state->searched_edits = searched_edits(build);
    const SearchResult *search = choose_earlier(build);
    InferOptions options = {.column_major = build->settings.column_major,
                            .progress = build->progress,
                            .pool = build->earlier ? build->earlier->analysis->pool : dim_pool_create(arena),
                            .earlier = oldest_analysis(build->earlier)};
    Applying applying = {
        view_create(arena, build->model), {.options = options, .earlier_search = search}, &state->notes};
    edits_apply(&applying, build->edits, build->count);
    applying.request.options.earlier = build->earlier ? build->earlier->inner : NULL;
    const Repair *lowered = repair_ir_version(applying.view, build->settings.target, &applying.request);
    Finished finished = edits_finish(&applying);
    state->view = finished.repaired.view;
    state->analysis = finished.repaired.analysis;
    state->repairs = finished.repaired.repairs;
    state->more_questions = finished.repaired.more_questions;
    state->cut = finished.repaired.cut;
    state->search = finished.repaired.search;
    state->interface = applying.interface;
    state->inner = finished.inner;
    require_ir_version_fits(state->view, build->model);
    if (lowered)
        PUSH(arena, state->repairs, *lowered);
    if (build->settings.target)
        target_check(build->settings.target, state->analysis, build->progress);
    put_errors_first(state->analysis);
}

State *state_build_sharing(State *earlier, const Model *model, const Edit *edits, int count,
                           Settings settings, const Progress *progress, Error *error)
{
    Build build = {arena_create(), NULL, earlier, model, edits, count, settings, progress};
    if (!build.arena)
        error_clear(error);
    if (!build.arena || !guard_run(build_state, &build, error)) {
        arena_destroy(build.arena);
        return NULL;
    }
    State *state = build.state;
    earlier = build.earlier;
    state->earlier = state_hold(earlier);
    state->weight = (earlier ? earlier->weight : 0) + state->analysis->rules_run + 1 +
                    (state->inner == state->analysis ? 0 : state->inner->rules_run) +
                    model->nodes.count / TABLES_PER_FACTS;
    state->first_dim_count = earlier ? earlier->first_dim_count : dim_pool_count(state->analysis->pool);
    return state_hold(state);
}

State *state_build(const Model *model, const Edit *edits, int count, Settings settings,
                   const Progress *progress, Error *error)
{
    return state_build_sharing(NULL, model, edits, count, settings, progress, error);
}

State *state_hold(State *state)
{
    if (state)
        state->holders++;
    return state;
}

void state_destroy(State *state)
{
    while (state && --state->holders == 0) {
        State *earlier = state->earlier;
        arena_destroy(state->arena);
        state = earlier;
    }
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
