/* Open addressing with linear probing, over a dense array of entries. */
#include "base/map.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const uint8_t *at = bytes;
    uint64_t hash = length, word;
    for (; length >= sizeof word; length -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; length; length--)
        word = word << 8 | *at++;
    return mix(mix(hash, word), 0);
}

static MapSlot *find(const Map *map, const void *key, size_t length, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        MapSlot *slot = &map->slots[at & (map->slot_count - 1)];
        if (!slot->entry)
            return slot;
        if (slot->hash != hash)
            continue;
        const MapEntry *entry = &map->entries.items[slot->entry - 1];
        if (entry->length == length && (!length || memcmp(entry->key, key, length) == 0))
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
    map->slots = slots;
    map->slot_count = wanted;
}

int32_t map_get_bytes(const Map *map, const void *key, size_t length)
{
    if (!map->slots)
        return MAP_ABSENT;
    const MapSlot *slot = find(map, key, length, hash_bytes(key, length));
    return slot->entry ? map->entries.items[slot->entry - 1].value : MAP_ABSENT;
}

MapEntry *map_entry(Map *map, const void *key, size_t length)
{
    uint32_t hash = hash_bytes(key, length);
    MapSlot *slot = map->slots ? find(map, key, length, hash) : NULL;
    if (!slot || !slot->entry) {
        const MapSlot *before = map->slots;
        map_reserve(map, map->entries.count + 1);
        if (!slot || before != map->slots)
            slot = find(map, key, length, hash);
        map->entries.items[map->entries.count++] = (MapEntry){key, length, MAP_ABSENT};
        *slot = (MapSlot){hash, map->entries.count};
    }
    return &map->entries.items[slot->entry - 1];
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
