/*
 * The history is a chain of steps, each of which holds the whole list of edits in force. A change builds the
 * new state first and commits to it only then, so a failure leaves everything as it was.
 */
#include "document/document.h"

#include "file/load.h"

typedef struct Step {
    const struct Step *before;
    const Edit *edits;
    int count;
} Step;

struct Document {
    Arena *arena;
    Model *model;
    Settings settings;
    Step start;
    const Step *step;    /* In force. */
    const Step *last;    /* The furthest that redoing leads. */
    const Step *saved;   /* What was last saved, or NULL. */
    const Step *in_file; /* What the model's own file holds, or NULL. */
    State *state, *previous, *original;
};

typedef struct {
    Arena *arena;
    Document *document;
} Creation;

static void create(void *context)
{
    Creation *creation = context;
    creation->document = NEW(creation->arena, Document);
}

Document *document_create(Model *model, Settings settings, Error *error)
{
    Creation creation = {arena_create()};
    if (!creation.arena)
        error_clear(error);
    if (!creation.arena || !guard_run(create, &creation, error)) {
        arena_destroy(creation.arena);
        model_close(model);
        return NULL;
    }
    Document *document = creation.document;
    *document = (Document){creation.arena, model, settings};
    document->step = document->last = document->in_file = &document->start;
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
    *count = document->step->count;
    return document->step->edits;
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
    return document->step != document->saved && document->step != document->in_file;
}

void document_mark_saved(Document *document, bool in_place)
{
    document->saved = document->step;
    if (in_place)
        document->in_file = document->step;
}

void document_mark_detached(Document *document)
{
    document->saved = document->in_file = NULL;
}

int document_edits_in_file(const Document *document)
{
    const Step *step = document->step;
    while (step && step != document->in_file)
        step = step->before;
    return step ? step->count : -1;
}

static bool move_to(Document *document, const Step *step, Settings settings, const Progress *progress,
                    Error *error)
{
    State *state = state_build_sharing(document->state, document->model, step->edits, step->count, settings,
                                       progress, error);
    if (!state)
        return false;
    state_destroy(document->previous);
    if (!document->original && !document->step->count && step->count)
        document->original = state_hold(document->state);
    document->previous = document->state;
    document->state = state;
    document->step = step;
    document->settings = settings;
    return true;
}

bool document_infer(Document *document, const Progress *progress, Error *error)
{
    return move_to(document, document->step, document->settings, progress, error);
}

bool document_configure(Document *document, Settings settings, const Progress *progress, Error *error)
{
    if (!move_to(document, document->step, settings, progress, error))
        return false;
    forget_original(document);
    return true;
}

typedef struct {
    Arena *arena;
    const Step *before;
    const Edit *edits;
    int count;
    const Step *step;
} Extension;

static void extend(void *context)
{
    Extension *extension = context;
    const Step *before = extension->before;
    Edit *edits = NEW_ARRAY(extension->arena, Edit, before->count + extension->count);
    for (int i = 0; i < before->count; i++)
        edits[i] = before->edits[i];
    for (int i = 0; i < extension->count; i++)
        edits[before->count + i] = edit_copy(extension->arena, &extension->edits[i]);
    Step step = {before, edits, before->count + extension->count};
    extension->step = COPY_ARRAY(extension->arena, Step, &step, 1);
}

bool document_apply(Document *document, const Edit *edits, int count, const Progress *progress, Error *error)
{
    if (!count)
        return document_infer(document, progress, error);
    Extension extension = {document->arena, document->step, edits, count};
    if (!guard_run(extend, &extension, error) ||
        !move_to(document, extension.step, document->settings, progress, error))
        return false;
    document->last = document->step;
    return true;
}

bool document_undo(Document *document, const Progress *progress, Error *error)
{
    if (!document->step->before)
        return error_set(error, "nothing to undo");
    return move_to(document, document->step->before, document->settings, progress, error);
}

bool document_redo(Document *document, const Progress *progress, Error *error)
{
    const Step *next = document->last;
    while (next && next->before != document->step)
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
    Extension extension;
    const Document *document;
    const Progress *progress;
    Error *error;
    State *state;
} Preview;

static void preview(void *context)
{
    Preview *work = context;
    extend(&work->extension);
    const Step *step = work->extension.step;
    work->state = state_build_sharing(work->document->state, work->document->model, step->edits, step->count,
                                      work->document->settings, work->progress, work->error);
}

State *document_preview(const Document *document, const Edit *edits, int count, const Progress *progress,
                        Error *error)
{
    Preview work = {{NULL, document->step, edits, count}, document, progress, error};
    guard_run_with_arena(&work.extension.arena, preview, &work, error);
    return work.state;
}
