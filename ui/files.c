/* Nothing is overwritten, saved with an error or lost without a question. */
#include "ui/files.h"
#include "report/questions.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "edit/recipe.h"
#include "file/format.h"
#include "file/load.h"
#include "file/npy.h"
#include "file/source.h"
#include "ui/change.h"
#include "ui/graph/outline.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/progress.h"
#include "ui/rescue.h"

struct Files {
    const char *save_path; /* Or NULL. */
    bool quit_after_saving;
    TensorId exported;
    SourceState told;     /* What the user knows of the open file. */
    struct stat own_save; /* What the editor itself last wrote in the open file's place. */
    Document *reloaded;   /* Or NULL. The first document is the caller's. */
};

Files *files_create(Arena *arena)
{
    return NEW(arena, Files);
}

void files_close(Files *files)
{
    if (files)
        document_close(files->reloaded);
}

const char *files_expand(Arena *arena, const char *path)
{
    const char *home = getenv("HOME");
    size_t length = strlen(path);
    if (length > 2 && (path[0] == '"' || path[0] == '\'') && path[length - 1] == path[0])
        return arena_substring(arena, path + 1, length - 2);
    return home && strncmp(path, "~/", 2) == 0 ? arena_format(arena, "%s%s", home, path + 1) : path;
}

static const char *model_path(const Editor *editor)
{
    return document_model(editor->document)->path;
}

static bool is_piped(const Editor *editor)
{
    struct stat status;
    return strcmp(model_path(editor), "-") == 0 ||
           (stat(model_path(editor), &status) == 0 && !S_ISREG(status.st_mode));
}

const char *files_save_path(const Editor *editor)
{
    return editor->files->save_path ? editor->files->save_path : model_path(editor);
}

const char *files_suggest(Editor *editor, const char *ending)
{
    const char *path = is_piped(editor) ? "model" : model_path(editor);
    /* Not in the folder of a download cache, whose files are links. */
    if (path_links_elsewhere(editor->scratch, path))
        path = path_name(path);
    int stem = strlen(path) - (ends_with(path, ".onnx") ? strlen(".onnx") : 0);
    return arena_format(editor->scratch, "%.*s%s", stem, path, ending);
}

static void confirm(Editor *editor, const char *path, WriteKind kind, int errors,
                    void (*write)(Editor *editor, const char *path))
{
    /* What would be refused anyway is not asked about. */
    write_plan_add(write_plan_create(editor->scratch, document_model(editor->document)), path, kind);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && !errors) {
        write(editor, path);
        return;
    }
    Line *line = editor_status(editor);
    if (errors)
        line_format(line, INK_ERROR, "The model has %s. ", counted(editor->scratch, errors, "error"));
    int questions = errors ? count_open_questions(editor->state) : 0;
    if (questions)
        line_format(line, INK_PLAIN, "To answer %s, press %s and then %s. ",
                    counted(editor->scratch, questions, "question"), editor_key(editor, ACTION_NO),
                    editor_key(editor, ACTION_REPAIRS));
    line_format(line, INK_WARNING, "%s %s%s?", exists ? "Overwrite" : "Save to", path,
                errors ? " anyway" : "");
    editor_ask(editor, (Question){write, NULL, path});
}

void files_confirm(Editor *editor, const char *path, WriteKind kind,
                   void (*write)(Editor *editor, const char *path))
{
    confirm(editor, files_expand(editor->scratch, path), kind, 0, write);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && !file_was_written(a, b);
}

static bool holds_own_save(const Editor *editor)
{
    struct stat now;
    return stat(model_path(editor), &now) == 0 && same_file(&now, &editor->files->own_save);
}

bool files_undone_past_save(const Editor *editor)
{
    return document_edits_in_file(editor->document) < 0 && holds_own_save(editor);
}

const Edit *files_edits_to_replay(Editor *editor, int *count)
{
    const Edit *edits = document_edits(editor->document, count);
    int saved = document_edits_in_file(editor->document);
    if (saved <= 0 || !holds_own_save(editor))
        return edits;
    *count -= saved;
    return edits + saved;
}

static void note_saved(Editor *editor)
{
    if (document_unsaved(editor->document))
        return;
    editor->done = editor->files->quit_after_saving;
    rescue_settle(editor);
}

static void write_recipe(Editor *editor, const char *path)
{
    Error error = {0};
    if (!document_save_recipe(editor->document, path, &error))
        guard_pass_on(&error);
    note_saved(editor);
    line_format(editor_status(editor), INK_GOOD, "Saved %s as a recipe in %s",
                counted(editor->scratch, editor_edit_count(editor), "edit"), path);
}

static void write_model(Editor *editor, const char *path)
{
    Files *files = editor->files;
    Error error = {0};
    Notes notes = {0};
    if (!document_save(editor->document, path, editor->shapes, progress_shown(editor, "Saving"),
                       editor->scratch, &notes, &error))
        guard_pass_on(&error);
    struct stat written, opened;
    if (stat(path, &written) == 0 && stat(model_path(editor), &opened) == 0 && same_file(&written, &opened))
        files->own_save = written;
    note_saved(editor);
    files->save_path = arena_string(editor->arena, path);
    if (editor_context(editor) == IN_REVIEW)
        editor_close_page(editor);
    int errors = state_blocking_errors(editor->state);
    Line *line = editor_status(editor);
    line_format(line, INK_GOOD, "Saved %s", files->save_path);
    if (errors)
        line_format(line, INK_ERROR, " with %s", counted(editor->scratch, errors, "error"));
    for (int i = 0; i < notes.count; i++)
        line_format(line, INK_WARNING, " · %s", notes.items[i]);
}

static void save(Editor *editor, const char *path, bool ask, bool then_quit)
{
    if (!*path && !editor->files->save_path && is_piped(editor))
        guard_fail("the model came through a pipe; name a file, as in :w model.onnx");
    path = *path ? files_expand(editor->scratch, path) : files_save_path(editor);
    bool is_recipe = format_is_named(path, WRITE_RECIPE);
    editor->files->quit_after_saving = then_quit;
    if (ask)
        confirm(editor, path, is_recipe ? WRITE_RECIPE : WRITE_MODEL,
                is_recipe ? 0 : state_blocking_errors(editor->state), is_recipe ? write_recipe : write_model);
    else
        (is_recipe ? write_recipe : write_model)(editor, path);
}

void files_write(Editor *editor, const char *path)
{
    save(editor, path, true, false);
}

void files_force_write(Editor *editor, const char *path)
{
    save(editor, path, false, false);
}

void files_write_and_quit(Editor *editor, const char *path)
{
    save(editor, path, true, true);
}

static void write_weight(Editor *editor, const char *path)
{
    const View *view = editor_view(editor);
    const Data *data = view_constant(view, editor->files->exported);
    files_require_intact(editor);
    npy_write(editor->scratch, view->model, data, path, progress_shown(editor, "Exporting"));
    line_format(editor_status(editor), INK_GOOD, "Wrote %s as %s", arena_string(editor->scratch, path),
                element_name(npy_element(data->element)));
}

void files_export(Editor *editor, const char *path)
{
    editor->files->exported = weight_at(editor, editor_place(editor));
    if (editor->files->exported == NO_ID)
        guard_fail("select a weight first; %s lists them", editor_key(editor, ACTION_WEIGHTS));
    files_confirm(editor, path, WRITE_ARRAY, write_weight);
}

typedef struct {
    Editor *editor;
    const char *kept_model, *recipe; /* Or both NULL, for the open file and the edits in force. */
    Document *document;
    Outline *outline;
} Reloading;

/* Takes the bytes of the kept model for those of the open file, beside which its external data lies. */
static Model *open_kept(const Editor *editor, const char *path, Error *error)
{
    Model *kept = model_open(path, error);
    Model *model = kept ? model_from_bytes(kept->bytes, kept->size, model_path(editor), error) : NULL;
    model_close(kept);
    return model;
}

static void replay(void *context)
{
    Reloading *reloading = context;
    Editor *editor = reloading->editor;
    Error error = {0};
    Model *model = reloading->kept_model ? open_kept(editor, reloading->kept_model, &error)
                                         : model_open(model_path(editor), &error);
    reloading->document = model ? document_create(model, document_settings(editor->document), &error) : NULL;
    Edits kept = {0};
    if (!reloading->document ||
        (reloading->recipe && !recipe_read(editor->scratch, reloading->recipe,
                                           view_create(editor->scratch, model), &kept, &error)))
        guard_pass_on(&error);
    int count = kept.count;
    const Edit *edits = reloading->recipe ? kept.items : files_edits_to_replay(editor, &count);
    if (!document_apply(reloading->document, edits, count, progress_shown(editor, "Inferring"), &error))
        guard_pass_on(&error);
    reloading->outline = outline_create(editor->arena, model, &editor->config);
    reloading->outline->hiding = editor->outline->hiding;
    reloading->outline->may_fold = editor->outline->folded != NULL;
}

static void replace_document(Reloading reloading)
{
    Editor *editor = reloading.editor;
    Error error = {0};
    if (!guard_run(replay, &reloading, &error)) {
        document_close(reloading.document);
        guard_pass_on(&error);
    }
    /* No id means anything in the new model. */
    editor_close_pages(editor);
    for (int i = 0; i < PANE_COUNT; i++)
        editor->panes[i].rows.count = editor->panes[i].cursor = 0;
    arena_destroy(editor->outline->arena);
    editor->outline = reloading.outline;
    editor->focus = PANE_GRAPH;
    Files *files = editor->files;
    document_close(files->reloaded);
    *files = (Files){files->save_path, .reloaded = reloading.document};
    editor->document = reloading.document;
    if (reloading.kept_model) {
        document_mark_detached(editor->document);
        stat(model_path(editor), &files->own_save);
    }
    change_adopt(editor);
}

void files_restore(Editor *editor, const char *kept_model, const char *recipe)
{
    replace_document((Reloading){editor, kept_model, recipe});
    editor_say(editor, "This is the model from before that save, with %s",
               counted(editor->scratch, editor_edit_count(editor), "edit"));
}

void files_reload(Editor *editor, const char *argument)
{
    (void)argument;
    if (is_piped(editor))
        guard_fail("the model came through a pipe, and cannot be read again");
    if (files_undone_past_save(editor))
        guard_fail("the file holds edits that have been undone, and reading it would bring them back; "
                   "save over it first, or redo them");
    replace_document((Reloading){editor});
    editor_say(editor, "Read %s again, and applied %s", model_path(editor),
               counted(editor->scratch, editor_edit_count(editor), "edit"));
}

static void quit(Editor *editor, const char *argument)
{
    (void)argument;
    editor->done = true;
}

void files_quit(Editor *editor, const char *argument)
{
    if (!document_unsaved(editor->document)) {
        quit(editor, argument);
        return;
    }
    line_add(editor_status(editor), INK_WARNING,
             files_undone_past_save(editor)
                 ? "The file still holds edits that have been undone. Quit without saving?"
                 : "There are unsaved edits. Quit and lose them?");
    editor_ask(editor, (Question){quit});
}

bool files_intact(const Editor *editor)
{
    return model_source_state(document_model(editor->document)) != SOURCE_ALTERED;
}

void files_require_intact(const Editor *editor)
{
    if (!files_intact(editor))
        guard_fail("another program has written into the open file, so its weights cannot be trusted; "
                   ":reload reads it again");
}

void files_watch(Editor *editor)
{
    Files *files = editor->files;
    SourceState state = model_source_state(document_model(editor->document));
    if (state == SOURCE_REPLACED && holds_own_save(editor))
        state = SOURCE_INTACT;
    if (state == files->told)
        return;
    files->told = state;
    if (state != SOURCE_INTACT)
        line_add(editor_status(editor), INK_WARNING,
                 state == SOURCE_ALTERED ? "Another program has written into the file, so it cannot be "
                                           "saved. :reload reads it again and keeps the edits"
                                         : "Another program has replaced or removed the file. This is still "
                                           "the old one; :reload reads the new one");
}

bool files_changed(const Editor *editor)
{
    return editor->files->told != SOURCE_INTACT;
}
