#include "tests/run/running.h"

#include "file/load.h"
#include "file/npy.h"
#include "tests/support/model.h"

void shell_write_array(const Shell *shell, const char *name, const char *tensor)
{
    Model *model = model_from_text(arena_format(shell->arena, "w = %s", tensor));

    npy_write(shell->arena, model, model->tensors.items[0].data,
              arena_format(shell->arena, "%s/%s.npy", shell->folder, name), NULL);
    model_close(model);
}
