/*
 * One scope as a person looks at it: its nodes, inputs and outputs in order, less what is hidden, folded or
 * filtered out, and the edges between what remains. The editor's list and the drawing both show this.
 */
#ifndef ONNXED_ANALYZE_LISTING_H
#define ONNXED_ANALYZE_LISTING_H

#include "analyze/modules.h"
#include "analyze/place.h"
#include "analyze/roles.h"

typedef struct {
    const Analysis *analysis;
    const Frame *frame; /* The call in which a function is seen; or NULL. */
    ScopeId scope;
    /* Or NULL. By node: 0, or 1 plus the highest Severity at it or inside it. Such a node is never hidden. */
    const uint8_t *severity_levels;
    bool hiding;            /* Leaves out all but the data nodes. */
    const Modules *modules; /* Needed with `folded`. */
    const bool *folded;     /* By module; or NULL. */
    Place revealed;         /* Has an entry of its own, whatever would hide it. */
    int revealed_module;    /* Is open, with all those around it. */
    /* Both or neither. A folded module that is not kept as a whole is opened. */
    bool (*keeps)(void *context, Place place);
    bool (*keeps_module)(void *context, const Module *module);
    void *context;
} ListingRequest;

typedef VECTOR(TensorId) Tensors;

/* A module that is shown as one entry. */
typedef struct {
    int nodes;
    double parameters;
    uint8_t severity_level;
    Tensors reads, gives; /* What crosses its border, constants and sizes apart. */
    NodeId first, last;   /* Its entry stands where the last would. */
    const char *summary;  /* Its class, or else its main operators: "3 Conv, Add". */
} Fold;

/* A fold's place is its last result. */
typedef struct {
    Place place;
    int module; /* ROOT_MODULE unless it is a fold. */
    int alike;  /* Further inputs or outputs of the same fold that it stands for, such as each layer's cache.
                 */
} Entry;

typedef struct {
    int source;      /* An entry. It stands after the reader only if folds read from each other. */
    TensorId tensor; /* As the source gives it. */
} Link;

typedef struct {
    ListingRequest request;
    const uint8_t *roles;
    VECTOR(Entry) entries;
    Fold *folds; /* By module, while folding. */
    int hidden;
    /* Entry e reads links[first_link[e]] up to the next entry's first. */
    const int *first_link;
    const Link *links;
    int *node_entries; /* By node: 1 plus its entry, or 0. */
    int *port_entries; /* The same, twice by tensor: as an input, and as an output. */
} Listing;

/* In time linear in the model. */
Listing *listing_make(Arena *arena, const ListingRequest *request);
/* The entry that shows the place, which may be a fold's; or -1. */
int listing_entry(const Listing *listing, Place place);
/* Whether hiding leaves the node out, or it is a Constant. */
bool listing_is_noise(const Listing *listing, const View *view, NodeId node);
/* The type that hidden quantisers pass the tensor through; or ELEMENT_UNKNOWN. */
ElementType listing_quantization(const Listing *listing, const Analysis *analysis, TensorId tensor);
/* By module: the nodes of the scope in it and below it, constants and hidden nodes apart. */
int *listing_module_sizes(Arena *arena, const Listing *listing, const View *view, const Modules *modules);

/* By node, for ListingRequest.severity_levels. */
const uint8_t *severity_levels(Arena *arena, const Analysis *analysis);

#endif
