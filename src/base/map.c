/* Open addressing with linear probing, over a dense array of entries. */
#include "base/map.h"

#include <endian.h>
#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

/* The bytes after the last whole word, as a big-endian number. Reads may overlap, which saves a loop. */
static uint64_t last_bytes(const uint8_t *bytes, size_t length)
{
    uint64_t word = 0;
    uint32_t first, last;
    if (length >= sizeof word) {
        memcpy(&word, bytes + length - sizeof word, sizeof word);
        return be64toh(word) & ((UINT64_C(1) << length % sizeof word * 8) - 1);
    }
    if (length >= sizeof first) {
        memcpy(&first, bytes, sizeof first);
        memcpy(&last, bytes + length - sizeof last, sizeof last);
        return (uint64_t)be32toh(first) << (length - sizeof first) * 8 | be32toh(last);
    }
    for (size_t i = 0; i < length; i++)
        word = word << 8 | bytes[i];
    return word;
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const uint8_t *at = bytes;
    uint64_t hash = length, word;
    for (size_t words = length / sizeof word; words; words--, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix(hash, word);
    }
    return mix(mix(hash, last_bytes(bytes, length)), 0);
}

static inline MapSlot *find(const Map *map, MapKey key)
{
    for (uint32_t at = key.hash;; at++) {
        MapSlot *slot = &map->slots[at & (map->slot_count - 1)];
        if (!slot->entry)
            return slot;
        if (slot->hash != key.hash)
            continue;
        const MapEntry *entry = &map->entries.items[slot->entry - 1];
        if (entry->length == key.length && (!key.length || memcmp(entry->key, key.bytes, key.length) == 0))
            return slot;
    }
}

void map_reserve(Map *map, int count)
{
    RESERVE(map->arena, map->entries, count);
    uint32_t wanted = map->slot_count ? map->slot_count : 8;
    while (wanted / 4 * 3 < (uint32_t)count)
        wanted *= 2;
    if (map->slots && wanted == map->slot_count)
        return;
    MapSlot *slots = NEW_ARRAY(map->arena, MapSlot, wanted);
    for (uint32_t i = 0; map->slots && i < map->slot_count; i++) {
        if (!map->slots[i].entry)
            continue;
        uint32_t at = map->slots[i].hash;
        while (slots[at & (wanted - 1)].entry)
            at++;
        slots[at & (wanted - 1)] = map->slots[i];
    }
    arena_give_back(map->slots, map->slot_count, sizeof *slots);
    map->slots = slots;
    map->slot_count = wanted;
}

int32_t map_get_key(const Map *map, MapKey key)
{
    const MapSlot *slot = map->slots ? find(map, key) : NULL;
    return slot && slot->entry ? map->entries.items[slot->entry - 1].value : MAP_ABSENT;
}

MapEntry *map_key_entry(Map *map, MapKey key)
{
    MapSlot *slot = map->slots ? find(map, key) : NULL;
    if (slot && slot->entry)
        return &map->entries.items[slot->entry - 1];
    int count = map->entries.count;
    if (!slot || count == map->entries.capacity || (uint32_t)count >= map->slot_count / 4 * 3) {
        map_reserve(map, count + 1);
        slot = find(map, key);
    }
    map->entries.items[count] = (MapEntry){key.bytes, key.length, MAP_ABSENT};
    *slot = (MapSlot){key.hash, ++map->entries.count};
    return &map->entries.items[count];
}

int32_t map_get_bytes(const Map *map, const void *key, size_t length)
{
    return map->slots ? map_get_key(map, map_key(key, length)) : MAP_ABSENT;
}

MapEntry *map_entry(Map *map, const void *key, size_t length)
{
    return map_key_entry(map, map_key(key, length));
}

void map_put_bytes(Map *map, const void *key, size_t length, int32_t value)
{
    MapEntry *entry = map_entry(map, key, length);
    if (entry->value == MAP_ABSENT)
        entry->key = arena_copy(map->arena, key, length, 1);
    entry->value = value;
}

int32_t map_get(const Map *map, const char *key)
{
    return map_get_bytes(map, key, strlen(key));
}

void map_put(Map *map, const char *key, int32_t value)
{
    map_entry(map, key, strlen(key))->value = value;
}
