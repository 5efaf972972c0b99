/* Bringing a model's external data files along to the folder that it is saved in. Runs under a guard. */
#ifndef ONNXED_FILE_CARRY_H
#define ONNXED_FILE_CARRY_H

#include "base/guard.h"
#include "file/output.h"
#include "graph/view.h"

typedef struct {
    const char *from;
    Destination to;
    struct stat status; /* Of `from`. */
} FileCopy;

/* Start with CARRIER_IDLE, and always end with carry_close. */
typedef struct {
    Arena *arena;
    const Progress *progress;
    VECTOR(FileCopy) copies;
    int source, existing; /* Descriptors. */
    Output output;
} Carrier;

#define CARRIER_IDLE ((Carrier){.source = -1, .existing = -1, .output = OUTPUT_CLOSED})

/*
 * Decides what to copy for a model that goes to `model`, and adds that to the plan. Refuses if data has gone
 * or changed since opening, or if the saved model would find anything but an equal file in its own folder.
 * With `embedded`, data that can be read is left out.
 */
void carry_plan(Carrier *carrier, const View *view, WritePlan *plan, const Destination *model, bool embedded);
void carry_out(Carrier *carrier);
/* Needs no guard. */
void carry_close(Carrier *carrier);

#endif
