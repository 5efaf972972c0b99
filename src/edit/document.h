/* An open model with its edits and their history. The editor and the subcommands are two faces on it. */
#ifndef ONNXED_EDIT_DOCUMENT_H
#define ONNXED_EDIT_DOCUMENT_H

#include "edit/state.h"

typedef enum { SHAPES_KEEP, SHAPES_ALL, SHAPES_NONE } ShapePolicy;

typedef struct Document Document;

/* Takes over the model, also on failure. Infers nothing yet. */
Document *document_create(Model *model, Settings settings, Error *error);
/* Accepts NULL. */
void document_close(Document *document);

const Model *document_model(const Document *document);
Settings document_settings(const Document *document);
/* The edits in force, without those undone. */
const Edit *document_edits(const Document *document, int *count);

/*
 * Functions that take an Error leave the document as it was when they fail. When they succeed, the state
 * from before is gone; ids stay valid, except those of what a repair or fold added.
 */

/* Builds the state anew. Call it, or document_apply, before document_state. */
bool document_infer(Document *document, const Progress *progress, Error *error);
bool document_configure(Document *document, Settings settings, const Progress *progress, Error *error);
/* Adds copies of the edits as one step of the history. */
bool document_apply(Document *document, const Edit *edits, int count, const Progress *progress, Error *error);
bool document_undo(Document *document, const Progress *progress, Error *error);
bool document_redo(Document *document, const Progress *progress, Error *error);

const State *document_state(const Document *document);
/* Lets the caller compare: the state that the last change replaced, kept until the next; or NULL. */
const State *document_previous_state(const Document *document);
/* The state without edits, kept from before the first edit or else built now. NULL on failure. */
const State *document_original(Document *document, const Progress *progress, Error *error);
/* What the state would be after these edits too. The caller destroys it. */
State *document_preview(const Document *document, const Edit *edits, int count, const Progress *progress,
                        Error *error);

/* Whether there are edits that no file holds. */
bool document_unsaved(const Document *document);
void document_mark_saved(Document *document);
/* Writes whatever errors remain: ask state_blocking_errors first. Warnings go to `notes`, in `arena`. */
bool document_save(Document *document, const char *path, ShapePolicy shapes, const Progress *progress,
                   Arena *arena, Notes *notes, Error *error);
/* Whether the two are spelt alike, or lead to the same existing file. */
bool paths_name_one_file(const char *a, const char *b);
/* Writing a recipe counts as saving. */
bool document_save_recipe(Document *document, const char *path, Error *error);

#endif
