/*
 * Each rescue is a recipe of its own, NAME-HASH-TIME-PID.yaml, where the hash is of the model's real path.
 * Every recipe that begins with NAME-HASH is offered, and stays until the user has dealt with it.
 *
 * If the user saved over the model and then undid, the edits belong to a model that no file holds any more.
 * That model is then kept too, under the recipe's name with .onnx for .yaml.
 */
#include "ui/rescue.h"

#include <glob.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "edit/recipe.h"
#include "file/output.h"
#include "file/path.h"
#include "ui/change.h"
#include "ui/files.h"
#include "ui/present.h"

/* How the paths of this model's rescues begin; NULL if the user has no home. */
static char *rescue_prefix(Editor *editor)
{
    const char *folder = user_folder(editor->scratch, "XDG_STATE_HOME", ".local/state");
    const char *path = document_model(editor->document)->path, *real = path_real(editor->scratch, path);
    path = real ? real : path;
    return folder ? arena_format(editor->scratch, "%s/%.100s-%016" PRIx64, folder, path_name(path),
                                 hash_bytes(path, strlen(path)))
                  : NULL;
}

static const char *model_beside(Arena *arena, const char *recipe)
{
    return arena_format(arena, "%.*s.onnx", (int)(strlen(recipe) - strlen(".yaml")), recipe);
}

static void remove_rescue(Editor *editor, const char *path)
{
    const char *model = model_beside(editor->scratch, path);
    unlink(path);
    unlink(model);
}

const char *rescue_keep(Editor *editor)
{
    Arena *arena = editor->scratch;
    char *prefix = rescue_prefix(editor);
    if (!prefix)
        guard_fail("neither XDG_STATE_HOME nor HOME is set");
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(prefix, S_IRWXU);
        *slash = '/';
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const char *path = arena_format(arena, "%s-%lld.%09ld-%ld.yaml", prefix, (long long)now.tv_sec,
                                    now.tv_nsec, (long)getpid());
    const Model *model = document_model(editor->document);
    WritePlan *plan = write_plan_create(arena, model);
    Destination destination = write_plan_add(plan, path, WRITE_RECIPE);
    if (files_undone_past_save(editor))
        output_whole(arena, write_plan_add(plan, model_beside(arena, path), WRITE_MODEL), model->bytes,
                     model->size);
    int count = 0;
    const Edit *edits = files_edits_to_replay(editor, &count);
    Text recipe = {.arena = arena};
    recipe_print(&recipe, edits, count);
    output_whole(arena, destination, text_string(&recipe), recipe.count);
    rescue_settle(editor);
    return path;
}

static bool same_edit(Arena *arena, const Edit *a, const Edit *b)
{
    Text first = {.arena = arena}, second = first;
    edit_print(&first, a);
    edit_print(&second, b);
    return strcmp(text_string(&first), text_string(&second)) == 0;
}

static void apply_recipe(Editor *editor, const char *path)
{
    Edits edits = {0};
    Error error = {0};
    if (!recipe_read(editor->scratch, path, editor_view(editor), &edits, &error))
        guard_pass_on(&error);
    /* The same command line has made the first of them again. */
    int count = 0, made = 0;
    const Edit *given = document_edits(editor->document, &count);
    while (made < count && made < edits.count && same_edit(editor->scratch, &given[made], &edits.items[made]))
        made++;
    change_apply(editor, made < edits.count ? edits.items + made : NULL, edits.count - made);
}

typedef struct {
    const char *path;
    time_t time;
} RescueFile;

typedef VECTOR(RescueFile) RescueFiles;

/* The newest first, since the time is in the name and a name without one sorts first. */
static RescueFiles list_rescues(Editor *editor)
{
    RescueFiles list = {0};
    const char *prefix = rescue_prefix(editor);
    Text pattern = {.arena = editor->scratch};
    for (const char *at = prefix; at && *at; at++)
        text_format(&pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    const char *const patterns[] = {arena_format(editor->scratch, "%s.yaml", text_string(&pattern)),
                                    arena_format(editor->scratch, "%s-*.yaml", text_string(&pattern))};
    glob_t found = {0};
    for (int i = 0; prefix && i < COUNT_OF(patterns); i++)
        glob(patterns[i], i ? GLOB_APPEND : 0, NULL, &found);
    struct stat status;
    for (size_t i = found.gl_pathc; i-- > 0;)
        if (stat(found.gl_pathv[i], &status) == 0)
            PUSH(editor->scratch, list,
                 (RescueFile){arena_string(editor->scratch, found.gl_pathv[i]), status.st_mtime});
    globfree(&found);
    return list;
}

static void restore(Editor *editor, const char *path)
{
    const char *model = model_beside(editor->scratch, path), *kept = arena_string(editor->arena, path);
    if (access(model, F_OK) == 0)
        files_restore(editor, model, path);
    else
        apply_recipe(editor, path);
    editor->rescued = kept;
    int others = list_rescues(editor).count - 1;
    if (others > 0)
        line_format(&editor->status, INK_FAINT, " · %s of edits will be offered next time",
                    counted(editor->scratch, others, "other set"));
}

/* Enough of the edits to tell one set from another. */
static void describe(Editor *editor, Line *line, const char *path)
{
    enum { SHOWN = 2 };
    bool with_model = access(model_beside(editor->scratch, path), F_OK) == 0;
    Edits edits = {0};
    Error error = {0};
    if (with_model)
        line_add(line, INK_PLAIN, "an undo after saving over this file");
    else if (!recipe_read(editor->scratch, path, editor_view(editor), &edits, &error))
        line_add(line, INK_PLAIN, "they no longer fit the model");
    error_clear(&error);
    Text text = editor_text(editor, editor->scratch);
    for (int i = 0; i < edits.count && i < SHOWN; i++) {
        text_append(&text, i ? "; " : "");
        edit_print(&text, &edits.items[i]);
    }
    line_format(line, INK_PLAIN, "%.80s", text_string(&text));
    if (edits.count > SHOWN)
        line_format(line, INK_PLAIN, "; and %d more", edits.count - SHOWN);
}

static void offer_next(Editor *editor, const char *after);

static void discard(Editor *editor, const char *path)
{
    editor_say(editor, "The kept edits are discarded");
    offer_next(editor, path);
    remove_rescue(editor, path);
}

static void postpone(Editor *editor, const char *path)
{
    editor_say(editor, "The kept edits will be offered again next time");
    offer_next(editor, path);
}

/* With NULL, the newest. */
static void offer_next(Editor *editor, const char *after)
{
    RescueFiles list = list_rescues(editor);
    int next = 0;
    for (int i = 0; after && i < list.count; i++)
        if (strcmp(list.items[i].path, after) == 0)
            next = i + 1;
    if (next == list.count)
        return;
    RescueFile kept = list.items[next];
    char date[sizeof "2000-01-01 00:00"] = "";
    struct tm parts;
    if (localtime_r(&kept.time, &parts) && !strftime(date, sizeof date, "%F %R", &parts))
        *date = '\0';
    Line *line = editor_status(editor);
    line_format(line, INK_WARNING, "Unsaved edits were kept on %s: ", date);
    describe(editor, line, kept.path);
    line_format(line, INK_WARNING, ". %s discards them, and %s keeps them for later",
                editor_key(editor, ACTION_NO), editor_key(editor, ACTION_DISMISS));
    if (next + 1 < list.count)
        line_format(line, INK_WARNING, "; %s of edits to follow",
                    counted(editor->scratch, list.count - next - 1, "older set"));
    line_add(line, INK_WARNING, ". Apply them?");
    editor_ask(editor, (Question){restore, discard, kept.path, postpone});
}

void rescue_offer(Editor *editor)
{
    offer_next(editor, NULL);
}

void rescue_settle(Editor *editor)
{
    if (editor->rescued)
        remove_rescue(editor, editor->rescued);
    editor->rescued = NULL;
}
