/* One recipe for each model, named after its real path. It stays until the user has dealt with its edits. */
#include "ui/rescue.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "edit/recipe.h"
#include "ui/change.h"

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
    if (!document_save_recipe(editor->document, path, &error))
        guard_pass_on(&error);
    return path;
}

static void restore(Editor *editor, const char *path)
{
    Edits edits = {0};
    Error error = {0};
    if (!recipe_read(editor->scratch, path, editor_view(editor), &edits, &error))
        guard_pass_on(&error);
    change_apply(editor, edits.items, edits.count);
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
