#include "repair/earlier_sizes.h"

typedef struct {
    const Dim *dim;
    int axis, rank;
} EarlierSize;

typedef struct EarlierSizes {
    VECTOR(EarlierSize) list;
    Dims lengths;
    Map listed;
    Map undecided; /* The old values of sizes that an open question decides. */
} EarlierSizes;

static EarlierSizes *earlier_sizes(Search *search)
{
    if (!search->earlier_sizes) {
        search->earlier_sizes = NEW(search->arena, EarlierSizes);
        search->earlier_sizes->listed.arena = search->earlier_sizes->undecided.arena = search->arena;
    }
    return search->earlier_sizes;
}

void mark_undecided(Search *search, Shape shape)
{
    for (int i = 0; i < shape.rank; i++) {
        const Dim *old = dim_old(search->changes, shape.sizes[i].dim);
        map_put_bytes(&earlier_sizes(search)->undecided, &old->id, sizeof old->id, 1);
    }
}

void remember_sizes(Search *search, Shape shape)
{
    EarlierSizes *earlier = earlier_sizes(search);
    for (int i = 0; i < shape.rank; i++) {
        const Dim *dim = shape.sizes[i].dim;
        int32_t key[] = {dim->id, i, shape.rank};
        if (!dim_varies(search->changes, dim) ||
            map_get_bytes(&earlier->listed, key, sizeof key) != MAP_ABSENT)
            continue;
        map_put_bytes(&earlier->listed, key, sizeof key, 1);
        PUSH(search->arena, earlier->list, (EarlierSize){dim, i, shape.rank});
        if (dim_holds_batch(search->changes, dim) || earlier->lengths.count == MOST_EARLIER_LENGTHS ||
            map_get_bytes(&earlier->listed, &dim->id, sizeof dim->id) != MAP_ABSENT)
            continue;
        map_put_bytes(&earlier->listed, &dim->id, sizeof dim->id, 1);
        PUSH(search->arena, earlier->lengths, dim);
    }
}

Dims earlier_lengths(const Search *search)
{
    return search->earlier_sizes ? search->earlier_sizes->lengths : (Dims){0};
}

/* One input's length may cut another's axis, as the past cuts past and future; a batch size does not. */
static bool is_related(Changes *changes, const Dim *earlier, const Dim *like)
{
    return dims_share_change(changes, earlier, like) ||
           (earlier->kind == DIM_SYMBOL && !dim_holds_batch(changes, earlier) &&
            change_in(changes, earlier)->input != change_in(changes, like)->input);
}

Matches match_earlier_sizes(Search *search, const Dim *old, const Dim *like, int axis, int rank)
{
    Changes *changes = search->changes;
    Matches matches = {0};
    EarlierSizes *earlier = earlier_sizes(search);
    search->matched_undecided |=
        !search->trials && map_get_bytes(&earlier->undecided, &old->id, sizeof old->id) != MAP_ABSENT;
    int count = earlier->list.count;
    for (int i = count - 1; i >= 0 && i >= count - MOST_EARLIER_SIZES && matches.count < MOST_MATCHES; i--) {
        EarlierSize size = earlier->list.items[i];
        if ((axis >= 0 && (size.axis != axis || size.rank != rank)) || dim_old(changes, size.dim) != old ||
            dim_new(changes, size.dim) == old || !is_related(changes, size.dim, like))
            continue;
        bool repeated = false;
        for (int k = 0; k < matches.count; k++)
            repeated |= dim_new(changes, matches.dims[k]) == dim_new(changes, size.dim);
        if (!repeated)
            matches.dims[matches.count++] = size.dim;
    }
    return matches;
}
