/* A .npy file is refused, or else read as an array that survives being written and read again. */
#include <string.h>

#include "file/data.h"
#include "file/npy.h"
#include "file/save.h"
#include "tests/fuzz/trial.h"

typedef struct {
    const Trial *trial;
    const Data *data;
} Reading;

static void read_scratch_file(void *context)
{
    Reading *reading = context;
    reading->data = npy_read(reading->trial->arena, reading->trial->path);
}

static void work_on_array(void *context)
{
    Trial *trial = context;
    Reading reading = {trial};
    bool written = file_write_atomically(trial->path, trial->bytes, trial->size, &trial->error);
    trial_require(written, "the scratch file is written", error_message(&trial->error));
    if (!guard_run(read_scratch_file, &reading, &trial->error)) {
        const char *message = error_message(&trial->error);
        trial_require(strstr(message, trial->path) != NULL, "a refusal names the file", message);
        return;
    }
    npy_write(trial->arena, NULL, reading.data, trial->path, NULL);
    trial_require(
        data_equal(trial->arena, NULL, reading.data, NULL, npy_read(trial->arena, trial->path), NULL),
        "an array that is written reads back the same", NULL);
}

void trial_npy(const uint8_t *bytes, size_t size)
{
    trial_run(work_on_array, bytes, size);
}
