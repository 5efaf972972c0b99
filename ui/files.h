/* Writing files and quitting, with the questions that come first; and watching the open file. */
#ifndef ONNXED_UI_FILES_H
#define ONNXED_UI_FILES_H

#include "ui/editor.h"

Files *files_create(Arena *arena);
/* Closes the document that files_reload opened, if it did. Accepts NULL. */
void files_close(Files *files);

/* With a leading ~/ replaced by the home folder, and without quotes around it. */
const char *files_expand(Arena *arena, const char *path);
/* Where :w without a name writes: the model that was last saved, or else the open one. */
const char *files_save_path(const Editor *editor);
/* The open model's path with this in place of ".onnx". */
const char *files_suggest(Editor *editor, const char *ending);
/* Calls `write` with the expanded path, after a question if that would overwrite a file. */
void files_confirm(Editor *editor, const char *path, WriteKind kind,
                   void (*write)(Editor *editor, const char *path));

/* Whether edits were saved over the open file and then undone, so that no recipe leads from it to here. */
bool files_undone_past_save(const Editor *editor);
/* Goes on with a copy of the open file from before it was saved over, and the recipe's edits. */
void files_restore(Editor *editor, const char *kept_model, const char *recipe);
/* The edits in force, less those that saving over the open file has put into it. */
const Edit *files_edits_to_replay(Editor *editor, int *count);

/* The commands. */
void files_write(Editor *editor, const char *path);
void files_force_write(Editor *editor, const char *path);
void files_write_and_quit(Editor *editor, const char *path);
void files_export(Editor *editor, const char *path);
void files_reload(Editor *editor, const char *argument);
void files_quit(Editor *editor, const char *argument);

/* Tells the user, once, when another program has changed the open file. */
void files_watch(Editor *editor);
/* Whether its bytes can still be read. A redraw asks first; an action may require it, and so leave the guard.
 */
bool files_intact(const Editor *editor);
void files_require_intact(const Editor *editor);
/* Whether the user has been told. */
bool files_changed(const Editor *editor);

#endif
