/* An open model with its edits and their history. The editor and the subcommands are two faces on it. */
#ifndef ONNXED_DOCUMENT_DOCUMENT_H
#define ONNXED_DOCUMENT_DOCUMENT_H

#include "document/state.h"
#include "file/destination.h"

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

/* Whether no file holds this state. After saving over the model's file, that is so even with no edit left. */
bool document_unsaved(const Document *document);
/* `in_place` says that it went into the model's own file. */
void document_mark_saved(Document *document, bool in_place);
/* Says that the model's file holds none of this document's states. */
void document_mark_detached(Document *document);
/* How many of the edits in force have been saved into the model's own file; -1 if that holds others too. */
int document_edits_in_file(const Document *document);

typedef struct {
    const char *model, *recipe; /* The paths to write. One of them may be NULL. */
    ShapePolicy shapes;
    const Progress *progress;
    WritePlan *plan; /* If the command has read other files than the model; else NULL. */
} SaveRequest;

/* Tells the plan of the files that the edits read. */
void edits_protect_files(WritePlan *plan, const Edit *edits, int count);
/*
 * Checks all paths first, and then writes whatever errors remain: ask state_blocking_errors. A recipe counts
 * as saving. Warnings about a model go to `notes`, in `arena`.
 */
bool document_write(Document *document, SaveRequest request, Arena *arena, Notes *notes, Error *error);
/* The same for a model alone, and for a recipe alone. */
bool document_save(Document *document, const char *path, ShapePolicy shapes, const Progress *progress,
                   Arena *arena, Notes *notes, Error *error);
bool document_save_recipe(Document *document, const char *path, Error *error);

#endif
