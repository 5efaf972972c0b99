/* One recipe for each model, named after its real path. It stays until the user has dealt with its edits. */
#include "ui/rescue.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "edit/recipe.h"
#include "file/save.h"
#include "ui/change.h"
#include "ui/files.h"

/* NULL if the user has no home. */
static char *rescue_path(Editor *editor)
{
    const char *folder = user_folder(editor->scratch, "XDG_STATE_HOME", ".local/state");
    const char *path = document_model(editor->document)->path;
    const char *real = realpath(path, NEW_ARRAY(editor->scratch, char, PATH_MAX));
    path = real ? real : path;
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return folder ? arena_format(editor->scratch, "%s/%.100s-%016" PRIx64 ".yaml", folder, name,
                                 hash_bytes(path, strlen(path)))
                  : NULL;
}

const char *rescue_keep(Editor *editor)
{
    char *path = rescue_path(editor);
    if (!path)
        guard_fail("neither XDG_STATE_HOME nor HOME is set");
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    Error error = {0};
    int count = 0;
    const Edit *edits = files_edits_to_replay(editor, &count);
    Text recipe = {.arena = editor->scratch};
    recipe_print(&recipe, edits, count);
    if (!file_write_atomically(path, text_string(&recipe), recipe.count, &error))
        guard_pass_on(&error);
    return path;
}

static bool same_edit(Arena *arena, const Edit *a, const Edit *b)
{
    Text first = {.arena = arena}, second = first;
    edit_print(&first, a, false);
    edit_print(&second, b, false);
    return strcmp(text_string(&first), text_string(&second)) == 0;
}

static void restore(Editor *editor, const char *path)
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
    editor->rescued = true;
}

static void discard(Editor *editor, const char *path)
{
    unlink(path);
    editor_say(editor, "The kept edits are discarded");
}

void rescue_offer(Editor *editor)
{
    const char *path = rescue_path(editor);
    if (!path || access(path, R_OK) != 0)
        return;
    line_add(editor_status(editor), INK_WARNING,
             "Unsaved edits were kept when the editor was cut off. Apply them?");
    editor_ask(editor, (Question){restore, discard, path});
}

void rescue_settle(Editor *editor)
{
    const char *path = editor->rescued ? rescue_path(editor) : NULL;
    if (path)
        unlink(path);
    editor->rescued = false;
}
