/* Writing a document as a model or as a recipe. */
#include <string.h>
#include <sys/stat.h>

#include "edit/conditions.h"
#include "edit/document.h"
#include "edit/recipe.h"
#include "edit/records.h"
#include "file/external.h"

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
        conditions_find(saving->scratch, state->analysis, &warnings);
    options.progress = saving->progress;
    saving->written = view_save(state->view, saving->path, &options, saving->error);
    for (int i = 0; saving->written && i < warnings.count; i++)
        PUSH(saving->arena, *saving->notes, arena_string(saving->arena, warnings.items[i]));
}

bool paths_name_one_file(const char *a, const char *b)
{
    struct stat first, second;
    return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                                 first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

static void spare_external_data(Arena *arena, const Model *model, const char *path)
{
    const View *view = view_create(arena, model);
    Map seen = {.arena = arena};
    for (TensorId id = 0; id < view->tensors.count; id++) {
        const Data *data = view_constant(view, id);
        if (!data || data->place != DATA_EXTERNAL || !data->location ||
            map_get(&seen, data->location) != MAP_ABSENT)
            continue;
        map_put(&seen, data->location, 0);
        ExternalFile file = external_find(arena, model, data->location);
        if (file.path && paths_name_one_file(file.path, path))
            guard_fail("%s holds the model's external data; give the recipe a name of its own", path);
    }
}

static void save_recipe(void *context)
{
    Saving *saving = context;
    spare_external_data(saving->scratch, document_model(saving->document), saving->path);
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
