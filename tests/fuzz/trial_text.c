/* What users type: dims, edits, recipes and profiles. */
#include <string.h>

#include "base/escape.h"
#include "edit/recipe.h"
#include "file/save.h"
#include "target/target.h"
#include "tests/fuzz/trial.h"
#include "ui/config.h"

static const Dim *symbol_named(void *pool, const char *name)
{
    return dim_symbol(pool, name);
}

static Bounds size_from_name(void *salt, const Dim *symbol)
{
    int64_t size = 1 + (hash_bytes(symbol->name, strlen(symbol->name)) >> *(const int *)salt) % 13;
    return (Bounds){size, size};
}

static void try_expression(Trial *trial, const char *text)
{
    DimPool *pool = dim_pool_create(trial->arena);
    const Dim *dim = dim_parse(pool, text, symbol_named, pool);
    if (!dim || dim->hidden || dim->kind == DIM_SYMBOL)
        return;
    Text printed = {.arena = trial->arena};
    dim_print(&printed, dim);
    const Dim *again = dim_parse(pool, text_string(&printed), symbol_named, pool);
    for (int salt = 0; again && !again->hidden && salt < 4; salt++) {
        Bounds first = dim_evaluate(dim, size_from_name, &salt),
               second = dim_evaluate(again, size_from_name, &salt);
        trial_require(first.low <= second.high && second.low <= first.high, "a printed dim keeps its value",
                      text_string(&printed));
    }
}

static const char *recipe_of(Trial *trial, Edits edits)
{
    Text text = {.arena = trial->arena};
    recipe_print(&text, edits.items, edits.count);
    return text_string(&text);
}

static bool read_recipe(Trial *trial, const View *view, const void *bytes, size_t size, Edits *edits)
{
    const Tree *tree = tree_parse(trial->arena, "recipe.yaml", bytes, size, &trial->error);
    return tree && recipe_read_tree(trial->arena, tree, view, edits, &trial->error);
}

static void try_edits(Trial *trial, const View *view, Edits edits)
{
    if (!trial_state(trial, view->model, edits, (Settings){0}))
        return;
    const char *recipe = recipe_of(trial, edits);
    Edits again = {0};
    bool read = read_recipe(trial, view, recipe, strlen(recipe), &again);
    trial_require(read, "a recipe that is written can be read",
                  arena_format(trial->arena, "%s%s", recipe, error_message(&trial->error)));
}

static void work_on_dims(void *context)
{
    Trial *trial = context;
    const char *text = string_from_bytes(trial->arena, trial->bytes, trial->size);
    const View *view = view_create(trial->arena, trial_subject(trial));
    try_expression(trial, text);
    for (EditKind kind = 0; kind < EDIT_KIND_COUNT; kind++) {
        Edits edits = {0};
        /* After an @, bind would read a file. */
        if ((kind != EDIT_BIND || !strchr(text, '@')) &&
            edit_parse_all(trial->arena, view, edit_verb(kind), text, trial->size % 2, &edits, &trial->error))
            try_edits(trial, view, edits);
    }
}

void trial_dim(const uint8_t *bytes, size_t size)
{
    trial_run(work_on_dims, bytes, size);
}

static void work_on_yaml(void *context)
{
    Trial *trial = context;
    const Tree *root = tree_parse(trial->arena, "input.yaml", trial->bytes, trial->size, &trial->error);
    if (!root)
        return;
    Config config;
    config_reset(&config);
    config_apply(&config, root, &trial->error);
    const View *view = view_create(trial->arena, trial_subject(trial));
    Edits edits = {0};
    if (read_recipe(trial, view, trial->bytes, trial->size, &edits))
        try_edits(trial, view, edits);
    bool written = file_write_atomically(trial->path, trial->bytes, trial->size, &trial->error);
    trial_require(written, "the scratch file is written", error_message(&trial->error));
    Settings settings = {.target = target_load(trial->arena, trial->path, &trial->error)};
    const State *state = settings.target ? trial_state(trial, view->model, (Edits){0}, settings) : NULL;
    if (state) {
        target_unchecked(trial->arena, settings.target);
        target_usage(trial->arena, settings.target, state->analysis);
    }
}

void trial_yaml(const uint8_t *bytes, size_t size)
{
    trial_run(work_on_yaml, bytes, size);
}
