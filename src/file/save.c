/* A save from beginning to end: plan, refuse what cannot be right, write, and only then replace the target.
 */
#include "file/save.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/limits.h"
#include "file/carry.h"
#include "file/load.h"
#include "file/saver.h"
#include "file/sharding.h"
#include "file/training.h"

typedef struct {
    const View *view;
    const char *path;
    const SaveOptions *options;
    Arena *arena;
    Output output;
    Carrier carrier;
    int other;
} Saving;

static void require_intact(const Model *model)
{
    if (model_source_state(model) == SOURCE_ALTERED)
        guard_fail("another program has changed %s since it was opened, so nothing was saved; "
                   "keep the edits as a recipe, and open it again",
                   model->path);
}

static Splice *plan(const Saving *saving, bool embed)
{
    Arena *arena = saving->arena;
    Splice *splice = NEW(arena, Splice);
    *splice = (Splice){saving->view->model, arena, {.arena = arena}};
    save_model(&(Saver){saving->view, splice->model, saving->options, arena, splice, embed});
    return splice;
}

static void check_and_open(Saving *saving, bool embed)
{
    const SaveOptions *options = saving->options;
    Arena *arena = saving->arena;
    WritePlan *writes = options->plan ? options->plan : write_plan_create(arena, saving->view->model);
    Destination destination =
        write_plan_add(writes, saving->path, options->excerpt ? WRITE_PART : WRITE_MODEL);
    if (!options->excerpt)
        training_require_intact(arena, saving->view);
    sharding_require_intact(arena, saving->view);
    saving->carrier.arena = arena;
    saving->carrier.progress = options->progress;
    carry_plan(&saving->carrier, saving->view, writes, &destination, embed);
    output_open(&saving->output, arena, &destination);
}

static void save(void *context)
{
    Saving *saving = context;
    const Model *model = saving->view->model;
    require_intact(model);
    bool embed = saving->options->excerpt;
    Splice *splice = plan(saving, embed);
    if (embed && splice->size > LIMIT_FILE_BYTES)
        splice = plan(saving, embed = false);
    if (splice->size > LIMIT_FILE_BYTES)
        guard_fail("the model would have %" PRId64 " bytes, and no protobuf reader accepts 2 GiB or more; "
                   "export it with its weights as external data",
                   splice->size);

    check_and_open(saving, embed);
    splice_write(splice, &saving->output, &saving->other, saving->options->progress);
    carry_out(&saving->carrier);
    require_intact(model);
    output_commit(&saving->output);
}

bool view_save(const View *view, const char *path, const SaveOptions *options, Error *error)
{
    static const SaveOptions plain = {0};
    Saving saving = {view, path, options ? options : &plain, arena_create(), OUTPUT_CLOSED, CARRIER_IDLE, -1};
    error_clear(error);
    bool saved = saving.arena && guard_run(save, &saving, error);
    if (saving.other >= 0)
        close(saving.other);
    carry_close(&saving.carrier);
    output_close(&saving.output);
    arena_destroy(saving.arena);
    return saved;
}
