/* Finding, applying and reporting repairs. docs/repair.md describes the method. */
#ifndef ONNXED_REPAIR_REPAIR_H
#define ONNXED_REPAIR_REPAIR_H

#include "analyze/batch_axis.h"
#include "edit/edit.h"
#include "infer/analysis.h"

/* One change to the graph, made or on offer. Its texts are raw. */
typedef struct {
    const char *key;     /* Names it in a RepairChoice. */
    NodeId node;         /* Or NO_ID. */
    TensorId tensor;     /* Or NO_ID. */
    const char *subject; /* "Reshape flatten_1: target" */
    const char *before, *after;
    bool applied;
    /* With any readings it is a question, and `after` is the first unless one was chosen. */
    int reading_count;
    const char *const *readings;
    int alike; /* Further nodes that follow the answer. They are listed only once it is given. */
} Repair;

typedef VECTOR(Repair) Repairs;

typedef struct {
    const char *key; /* NULL for every repair that is known to be right. */
    int reading;     /* From 1, or ANSWER_KEEP; 0 if none was given. */
} RepairChoice;

/* What the search for repairs found. It does not depend on which of them are applied. */
typedef struct SearchResult SearchResult;

typedef struct {
    VECTOR(RepairChoice) choices;
    BatchAxes batch; /* What --batch chose, if it was given. */
    bool fold;       /* After the repairs. */
    InferOptions options;
    /* Optional: from a request with the same graph, declarations and answers. It has to live on. */
    const SearchResult *earlier_search;
} RepairRequest;

typedef struct {
    View *view;
    Analysis *analysis;  /* Its findings say which are repairable, and include the sizes that are baked in
                            silently. */
    Repairs repairs;     /* Those of form, and then the others; each in graph order. */
    bool more_questions; /* Some wait for the answers to those that are listed. */
    Ids cut;             /* If something is refused: where the part that can be saved ends. Else none. */
    const SearchResult *search; /* For a later request; NULL if no search was needed. */
} Repaired;

/* `declared` is a settled view that has only had declarations changed. Runs under a guard. */
Repaired repair_view(View *declared, const RepairRequest *request, Notes *notes);

#endif
