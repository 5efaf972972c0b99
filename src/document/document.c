/*
 * The history is a chain of revisions, each of which holds the whole list of edits in force. A change builds
 * the new state first and commits to it only then, so a failure leaves everything as it was.
 */
#include "document/document.h"

#include <stdlib.h>

#include "file/load.h"

typedef struct Revision {
    const struct Revision *before;
    const Edit *edits;
    int count;
} Revision;

struct Document {
    Arena *arena;
    Model *model;
    Settings settings;
    Revision start;
    const Revision *revision; /* The current one. */
    const Revision *last;     /* The furthest that redoing leads. */
    const Revision *saved;    /* What was last saved, or NULL. */
    const Revision *in_file;  /* What the model's own file holds, or NULL. */
    State *state, *previous, *original;
};

Document *document_create(Model *model, Settings settings, Error *error)
{
    Arena *arena = arena_create();
    Document *document = arena ? malloc(sizeof *document) : NULL;
    if (!document) {
        error_clear(error);
        arena_destroy(arena);
        model_close(model);
        return NULL;
    }
    *document = (Document){arena, model, settings};
    document->revision = document->last = document->in_file = &document->start;
    return document;
}

static void forget_original(Document *document)
{
    state_destroy(document->original);
    document->original = NULL;
}

void document_close(Document *document)
{
    if (!document)
        return;
    state_destroy(document->state);
    forget_original(document);
    state_destroy(document->previous);
    model_close(document->model);
    arena_destroy(document->arena);
    free(document);
}

const Model *document_model(const Document *document)
{
    return document->model;
}

Settings document_settings(const Document *document)
{
    return document->settings;
}

const Edit *document_edits(const Document *document, int *count)
{
    *count = document->revision->count;
    return document->revision->edits;
}

const State *document_state(const Document *document)
{
    return document->state;
}

const State *document_previous_state(const Document *document)
{
    return document->previous;
}

bool document_unsaved(const Document *document)
{
    return document->revision != document->saved && document->revision != document->in_file;
}

void document_mark_saved(Document *document, bool in_place)
{
    document->saved = document->revision;
    if (in_place)
        document->in_file = document->revision;
}

void document_mark_detached(Document *document)
{
    document->saved = document->in_file = NULL;
}

int document_edits_in_file(const Document *document)
{
    const Revision *revision = document->revision;
    while (revision && revision != document->in_file)
        revision = revision->before;
    return revision ? revision->count : -1;
}

static bool move_to(Document *document, const Revision *revision, Settings settings, const Progress *progress,
                    Error *error)
{
    State *state = state_build_sharing(document->state, document->model, revision->edits, revision->count,
                                       settings, progress, error);
    if (!state)
        return false;
    state_destroy(document->previous);
    if (!document->original && !document->revision->count && revision->count)
        document->original = state_hold(document->state);
    document->previous = document->state;
    document->state = state;
    document->revision = revision;
    document->settings = settings;
    return true;
}

bool document_infer(Document *document, const Progress *progress, Error *error)
{
    return move_to(document, document->revision, document->settings, progress, error);
}

bool document_configure(Document *document, Settings settings, const Progress *progress, Error *error)
{
    if (!move_to(document, document->revision, settings, progress, error))
        return false;
    forget_original(document);
    return true;
}

typedef struct {
    Arena *arena;
    const Revision *before;
    const Edit *edits;
    int count;
    const Revision *revision;
} NewRevision;

static void add_revision(void *context)
{
    NewRevision *addition = context;
    const Revision *before = addition->before;
    Edit *edits = NEW_ARRAY(addition->arena, Edit, before->count + addition->count);
    for (int i = 0; i < before->count; i++)
        edits[i] = before->edits[i];
    for (int i = 0; i < addition->count; i++)
        edits[before->count + i] = edit_copy(addition->arena, &addition->edits[i]);
    Revision revision = {before, edits, before->count + addition->count};
    addition->revision = COPY_ARRAY(addition->arena, Revision, &revision, 1);
}

bool document_apply(Document *document, const Edit *edits, int count, const Progress *progress, Error *error)
{
    if (!count)
        return document_infer(document, progress, error);
    NewRevision addition = {document->arena, document->revision, edits, count};
    if (!guard_run(add_revision, &addition, error) ||
        !move_to(document, addition.revision, document->settings, progress, error))
        return false;
    document->last = document->revision;
    return true;
}

bool document_undo(Document *document, const Progress *progress, Error *error)
{
    if (!document->revision->before)
        return error_set(error, "nothing to undo");
    return move_to(document, document->revision->before, document->settings, progress, error);
}

bool document_redo(Document *document, const Progress *progress, Error *error)
{
    const Revision *next = document->last;
    while (next && next->before != document->revision)
        next = next->before;
    if (!next)
        return error_set(error, "nothing to redo");
    return move_to(document, next, document->settings, progress, error);
}

const State *document_original(Document *document, const Progress *progress, Error *error)
{
    if (!document->original)
        document->original = state_build(document->model, NULL, 0, document->settings, progress, error);
    return document->original;
}

typedef struct {
    NewRevision addition;
    const Document *document;
    const Progress *progress;
    Error *error;
    State *state;
} Preview;

static void preview(void *context)
{
    Preview *work = context;
    add_revision(&work->addition);
    const Revision *revision = work->addition.revision;
    work->state = state_build_sharing(work->document->state, work->document->model, revision->edits,
                                      revision->count, work->document->settings, work->progress, work->error);
}

State *document_preview(const Document *document, const Edit *edits, int count, const Progress *progress,
                        Error *error)
{
    Preview work = {{NULL, document->revision, edits, count}, document, progress, error};
    guard_run_with_arena(&work.addition.arena, preview, &work, error);
    return work.state;
}
