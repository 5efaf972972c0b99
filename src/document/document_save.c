/* Writing a document as a model, as a recipe, or as both. */
#include <string.h>

#include "document/document.h"
#include "document/value_info.h"
#include "edit/recipe.h"
#include "file/output.h"
#include "file/path.h"
#include "file/sharding.h"
#include "file/training.h"
#include "solve/conditions.h"

typedef struct {
    Arena *scratch;
    Document *document;
    SaveRequest request;
    Arena *arena;
    Notes *notes;
    Error *error;
    bool wrote_model, wrote_recipe;
    Notes warnings;
    State *rebuilt; /* Or NULL; see state_to_save. */
} Saving;

/* Of the parts of a model that describe its graph but are not inferred. */
static void warn_of_annotations(Arena *arena, const View *view, Notes *warnings)
{
    if (training_present(view->model))
        PUSH(arena, *warnings, "training_info is copied as it is, so its graphs still have the old shapes");
    ShardingSummary sharding = sharding_summarize(arena, view);
    if (sharding.states_sizes)
        PUSH(arena, *warnings, "the sharding specs still state the old sizes of the axes that they split");
    if (sharding.lost)
        PUSH(arena, *warnings,
             arena_format(arena,
                          "repair or fold removed %s, or operands there, that had a device "
                          "configuration; new nodes have none",
                          counted(arena, sharding.lost, "node")));
}

/*
 * The terms of a dim stand in the order in which its pool first met them, and earlier states may have shared
 * that pool. So a state with a history is built once more by itself: the editor and a recipe of the same
 * edits then write the same bytes.
 */
static const State *state_to_save(Saving *saving)
{
    const Document *document = saving->document;
    int count = 0;
    const Edit *edits = document_edits(document, &count);
    if (!document_previous_state(document))
        return document_state(document);
    saving->rebuilt = state_build(document_model(document), edits, count, document_settings(document),
                                  saving->request.progress, saving->error);
    if (!saving->rebuilt)
        guard_pass_on(saving->error);
    return saving->rebuilt;
}

static void save_model(Saving *saving, WritePlan *plan)
{
    const State *state = state_to_save(saving);
    const char *path = saving->request.model, *source = state->view->model->path;
    bool in_place = strcmp(source, "-") != 0 &&
                    strcmp(path_resolve(saving->scratch, path), path_resolve(saving->scratch, source)) == 0;
    Notes warnings = {0};
    SaveOptions options = value_info_save_options(saving->scratch, state, saving->request.shapes, &warnings);
    if (state->edited) {
        conditions_find(saving->scratch, state->analysis, &warnings);
        warn_of_annotations(saving->scratch, state->view, &warnings);
    }
    options.progress = saving->request.progress;
    options.plan = plan;
    if (!view_save(state->view, path, &options, saving->error))
        guard_pass_on(saving->error);
    saving->wrote_model = true;
    saving->warnings = warnings;
    document_mark_saved(saving->document, in_place);
}

static void save_recipe(Saving *saving, Destination destination)
{
    Text text = {.arena = saving->scratch};
    int count = 0;
    const Edit *edits = document_edits(saving->document, &count);
    recipe_print(&text, edits, count);
    output_whole(saving->scratch, destination, text_string(&text), text.count);
    saving->wrote_recipe = true;
    /* A recipe cannot take back what has been saved into the model's own file. */
    if (document_edits_in_file(saving->document) >= 0)
        document_mark_saved(saving->document, false);
}

void edits_protect_files(WritePlan *plan, const Edit *edits, int count)
{
    for (int i = 0; i < count; i++)
        if (edits[i].kind == EDIT_BIND && *edits[i].text == '@')
            write_plan_protect(plan, edits[i].text + 1, "the value that an input is bound to");
}

static void save(void *context)
{
    Saving *saving = context;
    SaveRequest request = saving->request;
    WritePlan *plan =
        request.plan ? request.plan : write_plan_create(saving->scratch, document_model(saving->document));
    int count = 0;
    const Edit *edits = document_edits(saving->document, &count);
    edits_protect_files(plan, edits, request.plan ? 0 : count);
    Destination recipe =
        request.recipe ? write_plan_add(plan, request.recipe, WRITE_RECIPE) : (Destination){0};
    if (request.model)
        save_model(saving, plan);
    if (request.recipe)
        save_recipe(saving, recipe);
    for (int i = 0; i < saving->warnings.count; i++)
        PUSH(saving->arena, *saving->notes, arena_string(saving->arena, saving->warnings.items[i]));
}

/* Once the files are written they count, even if there was no memory left for the warnings. */
bool document_write(Document *document, SaveRequest request, Arena *arena, Notes *notes, Error *error)
{
    Saving saving = {NULL, document, request, arena, notes, error};
    guard_run_with_arena(&saving.scratch, save, &saving, error);
    state_destroy(saving.rebuilt);
    if (request.model && request.recipe && saving.wrote_model && !saving.wrote_recipe)
        return error_set(error, "wrote %s, but not the recipe: %s", request.model, error_message(error));
    return saving.wrote_model || saving.wrote_recipe;
}

bool document_save(Document *document, const char *path, ShapePolicy shapes, const Progress *progress,
                   Arena *arena, Notes *notes, Error *error)
{
    return document_write(document, (SaveRequest){path, .shapes = shapes, .progress = progress}, arena, notes,
                          error);
}

bool document_save_recipe(Document *document, const char *path, Error *error)
{
    return document_write(document, (SaveRequest){.recipe = path}, NULL, NULL, error);
}
