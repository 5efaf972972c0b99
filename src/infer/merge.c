/* One cause gives one finding, at the first node where it shows. */
#include "infer/describe.h"
#include "infer/internal.h"

/* The input axis behind a size, or NULL. */
static const Origin *input_behind(Arena *scratch, Size size)
{
    const Origin *source = NULL;
    size_sources(scratch, size, &source, 1);
    return source && source->kind == ORIGIN_INPUT ? source : NULL;
}

/* The same two sizes from the same input axes, as where one wrong input feeds several layers. */
static bool conflict_key(Arena *scratch, const Finding *finding, const void *key[4])
{
    if (finding->code != FINDING_SHAPE_CONFLICT || !finding->sides[0].dim || !finding->sides[1].dim)
        return false;
    int first = finding->sides[0].dim->id > finding->sides[1].dim->id;
    for (int i = 0; i < 2; i++) {
        key[i] = finding->sides[first ^ i].dim;
        key[2 + i] = input_behind(scratch, finding->sides[first ^ i]);
    }
    return key[2] || key[3];
}

/* The place of the earlier finding with this key, or else MAP_ABSENT, and then this one is noted. */
static int32_t earlier_place(Map *seen, const void *key, size_t length, int32_t place)
{
    int32_t earlier = map_get_bytes(seen, key, length);
    if (earlier == MAP_ABSENT)
        map_put_bytes(seen, key, length, place);
    return earlier;
}

void merge_findings(Analysis *analysis)
{
    Findings *findings = &analysis->findings;
    Arena *scratch = arena_child(analysis->arena), *walk = arena_child(scratch);
    Map in_calls = {.arena = scratch}, conflicts = {.arena = scratch};
    int *repeats = NEW_ARRAY(scratch, int, findings->count), kept = 0;
    for (int i = 0; i < findings->count; i++) {
        Finding finding = findings->items[i];
        /* A fault in a function is the same however often the function is called. */
        int32_t place[] = {finding.severity, finding.code, finding.node, finding.tensor};
        if (finding.frame && earlier_place(&in_calls, place, sizeof place, kept) != MAP_ABSENT)
            continue;
        const void *key[4];
        int32_t earlier =
            conflict_key(walk, &finding, key) ? earlier_place(&conflicts, key, sizeof key, kept) : MAP_ABSENT;
        arena_reset(walk);
        if (earlier == MAP_ABSENT)
            findings->items[kept++] = finding;
        else
            repeats[earlier]++;
    }
    findings->count = kept;
    for (int i = 0; i < kept; i++)
        if (repeats[i])
            findings->items[i].message =
                arena_format(analysis->arena, "%s. The same sizes meet at %d more node%s",
                             findings->items[i].message, repeats[i], repeats[i] == 1 ? "" : "s");
    arena_destroy(scratch);
}
