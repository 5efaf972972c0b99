/*
 * Faults of form that have one cure, and have nothing to do with sizes: an attribute that should be an
 * operand or the reverse, an integer where a float is due, a repeated node name, a Split without num_outputs,
 * and a Cast that a conversion to float16 forgot. They are mended before sizes are searched, since inference
 * stops at such a node.
 */
#ifndef ONNXED_REPAIR_MEND_H
#define ONNXED_REPAIR_MEND_H

#include "repair/repair.h"

/* What the key of each such repair starts with. */
#define MEND_KEY "form:"
/* The one that document/ir_version.h makes. */
#define IR_VERSION_KEY MEND_KEY "ir-version"

/* Whether the choices ask for the repair with that key, by name or with all the others. */
bool is_chosen(const RepairRequest *request, const char *key);

/* The opsets that the mended nodes were written for, beside the model's. */
typedef struct {
    bool earlier, later;
} OtherOpsets;

/*
 * Lists the cures for the findings of `analysis`, which is of `declared` or of a repaired copy, and marks
 * those findings as repairable. Returns a settled copy of `declared` with the chosen ones made; NULL if none
 * is.
 */
View *mend_view(const View *declared, Analysis *analysis, const RepairRequest *request, Repairs *repairs,
                OtherOpsets *written_for);

#endif
