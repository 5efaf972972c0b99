#include "document/ir_version.h"

#include <inttypes.h>

#include "graph/patch.h"
#include "schema/ir_version.h"
#include "target/target.h"

void require_ir_version_fits(const View *view, const Model *original)
{
    int64_t version = view->model->ir_version;
    if (version == original->ir_version)
        return;
    if (version > LATEST_IR_VERSION)
        guard_fail("IR version %" PRId64 " is not known; the latest is %d", version, LATEST_IR_VERSION);
    if (version > LAST_IR_WITHOUT_OPSETS && !original->imports_opsets &&
        original->ir_version <= LAST_IR_WITHOUT_OPSETS)
        guard_fail("the IR version cannot be %" PRId64
                   ": the model imports no opset, which needs %d or earlier",
                   version, LAST_IR_WITHOUT_OPSETS);
    /* Many a file states less than its opset came with. Raising that does no harm. */
    if (original->ir_version > 0 && version > original->ir_version)
        return;
    IrNeed need = ir_version_needed(view->arena, view);
    if (need.version > LATEST_IR_VERSION)
        guard_fail("the IR version cannot be %" PRId64 ": the model has %s, which is not known here", version,
                   need.cause);
    if (need.version > version)
        guard_fail("the IR version cannot be %" PRId64 ": the model has %s, which needs %" PRId64 " or later",
                   version, need.cause, need.version);
}

const Repair *repair_ir_version(View *view, const Target *target, const RepairRequest *request)
{
    int64_t version = target ? target_lower_ir_version(view->arena, target, view) : 0;
    if (!version)
        return NULL;
    Repair repair = {IR_VERSION_KEY,
                     NO_ID,
                     NO_ID,
                     "the model: IR version",
                     arena_format(view->arena, "%" PRId64, view->model->ir_version),
                     arena_format(view->arena, "%" PRId64, version),
                     is_chosen(request, IR_VERSION_KEY)};
    if (repair.applied)
        patch_set_ir_version(view, version);
    return COPY_ARRAY(view->arena, Repair, &repair, 1);
}
