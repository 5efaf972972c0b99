/* Writing a document as a model or as a recipe. */
#include "edit/document.h"
#include "edit/hazards.h"
#include "edit/recipe.h"
#include "edit/records.h"

typedef struct {
    Arena *scratch;
    Document *document;
    const char *path;
    Error *error;
    ShapePolicy shapes;
    const Progress *progress;
    Arena *arena;
    Notes *notes;
    bool written;
} Saving;

static void save_model(void *context)
{
    Saving *saving = context;
    const State *state = document_state(saving->document);
    Notes warnings = {0};
    SaveOptions options = records_save_options(saving->scratch, state, saving->shapes, &warnings);
    if (state->edited)
        hazards_find(saving->scratch, state->analysis, &warnings);
    options.progress = saving->progress;
    saving->written = view_save(state->view, saving->path, &options, saving->error);
    for (int i = 0; saving->written && i < warnings.count; i++)
        PUSH(saving->arena, *saving->notes, arena_string(saving->arena, warnings.items[i]));
}

static void save_recipe(void *context)
{
    Saving *saving = context;
    Text text = {.arena = saving->scratch};
    int count = 0;
    const Edit *edits = document_edits(saving->document, &count);
    recipe_print(&text, edits, count);
    saving->written = file_write_atomically(saving->path, text_string(&text), text.count, saving->error);
}

/* Once the file is written it counts, even if there was no memory left for the warnings. */
static bool save(Saving *saving, void (*work)(void *context))
{
    guard_run_with_arena(&saving->scratch, work, saving, saving->error);
    if (saving->written)
        document_mark_saved(saving->document);
    return saving->written;
}

bool document_save(Document *document, const char *path, ShapePolicy shapes, const Progress *progress,
                   Arena *arena, Notes *notes, Error *error)
{
    return save(&(Saving){NULL, document, path, error, shapes, progress, arena, notes}, save_model);
}

bool document_save_recipe(Document *document, const char *path, Error *error)
{
    return save(&(Saving){NULL, document, path, error}, save_recipe);
}
