/* A hash map from bytes to a number that is not negative. Start with `Map map = {.arena = arena}`. */
#ifndef ONNXED_BASE_MAP_H
#define ONNXED_BASE_MAP_H

#include <stdint.h>

#include "base/arena.h"

enum { MAP_ABSENT = -1 };

typedef struct {
    const void *key;
    uint32_t length;
    int32_t value;
} MapEntry;

typedef struct {
    uint32_t hash;
    int32_t entry; /* From 1; 0 is a free slot. */
} MapSlot;

typedef struct {
    Arena *arena;
    VECTOR(MapEntry) entries; /* In the order of insertion. */
    MapSlot *slots;
    uint32_t slot_count;
} Map;

/* Files of rescued edits are named by this hash, so its values must not change. */
uint64_t hash_bytes(const void *bytes, size_t length);

/* Makes room, so that so many keys go in without rehashing. */
void map_reserve(Map *map, int count);
int32_t map_get_bytes(const Map *map, const void *key, size_t length);
/*
 * The key's entry, added with the value MAP_ABSENT if new; valid until the next addition. The map keeps
 * the pointer to a new key: if that does not outlive the map, point the entry at a copy.
 */
MapEntry *map_entry(Map *map, const void *key, size_t length);
/* Copies a new key. */
void map_put_bytes(Map *map, const void *key, size_t length, int32_t value);

/* A key with its hash, for one that is used more than once. */
typedef struct {
    const void *bytes;
    uint32_t length, hash;
} MapKey;

static inline MapKey map_key(const void *bytes, size_t length)
{
    return (MapKey){bytes, length, hash_bytes(bytes, length)};
}

int32_t map_get_key(const Map *map, MapKey key);
MapEntry *map_key_entry(Map *map, MapKey key);

/* Starts to fetch the key's slot from memory. In a large map, waiting for it is most of a lookup's cost. */
static inline void map_prefetch(const Map *map, MapKey key)
{
    if (map->slots)
        __builtin_prefetch(&map->slots[key.hash & (map->slot_count - 1)], 1);
}

/* The same with strings for keys, which are not copied. */
int32_t map_get(const Map *map, const char *key);
void map_put(Map *map, const char *key, int32_t value);

#endif
