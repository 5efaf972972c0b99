/* From everything folded, the largest fold is opened again and again while its members have room. */
#include "analyze/architecture.h"

#include <stdlib.h>

typedef struct {
    int module, size;
} Candidate;

/* A parent comes before its children, since it is no smaller and has a lower number. */
static int largest_first(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    return a->size != b->size ? b->size - a->size : a->module - b->module;
}

/* By module: the entries that it has when it is open and its children are not. */
static const int *count_members(Arena *arena, const Modules *modules, const int *sizes)
{
    int *members = COPY_ARRAY(arena, int, sizes, modules->all.count);
    for (int module = ROOT_MODULE + 1; module < modules->all.count; module++)
        members[modules->all.items[module].parent] -= sizes[module] ? sizes[module] - 1 : 0;
    return members;
}

bool *fold_to_fit(Arena *arena, const Listing *open, const Modules *modules, int entries)
{
    /* Of many inputs and outputs most are alike, and share an entry. */
    enum { MOST_PORTS = 6, FEW_ENTRIES = 12 };
    Arena *scratch = arena_child(arena);
    int count = modules->all.count, ports = 0;
    const int *sizes = listing_module_sizes(scratch, open, open->request.analysis->view, modules);
    const int *members = count_members(scratch, modules, sizes);
    bool *folded = NEW_ARRAY(arena, bool, count);
    Candidate *order = NEW_ARRAY(scratch, Candidate, count);
    for (int module = 0; module < count; module++) {
        folded[module] = module != ROOT_MODULE;
        order[module] = (Candidate){module, sizes[module]};
    }
    qsort(order, count, sizeof *order, largest_first);
    for (int i = 0; i < open->entries.count && ports < MOST_PORTS; i++)
        ports += open->entries.items[i].place.node == NO_ID;

    int shown = ports + members[ROOT_MODULE], total = sizes[ROOT_MODULE], largest_closed = 0;
    for (int i = 1; i < count; i++) {
        int module = order[i].module, size = sizes[module], more = members[module] - 1;
        const Module *candidate = &modules->all.items[module];
        if (folded[candidate->parent] || size < 2)
            continue;
        /* A fold that is most of the network, with little beside it, says nothing, so it may overflow the
         * screen. Beside a much larger one that stays closed, details would mislead. */
        int room = size > total * 2 / 3 && shown <= FEW_ENTRIES ? 3 * entries : entries;
        folded[module] = candidate->repeats || (more && (shown + more > room || 3 * size < largest_closed));
        shown += folded[module] ? 0 : more;
        if (folded[module] && !largest_closed)
            largest_closed = size;
    }
    /* A module that is all of its parent is better known by the parent's name: "features.1" for "block". */
    for (int module = count - 1; module > ROOT_MODULE; module--) {
        int parent = modules->all.items[module].parent;
        if (folded[module] && parent != ROOT_MODULE && sizes[module] == sizes[parent] &&
            !modules->all.items[module].repeats) {
            folded[module] = false;
            folded[parent] = true;
        }
    }
    arena_destroy(scratch);
    return folded;
}
