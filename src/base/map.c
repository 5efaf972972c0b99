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
static inline uint64_t last_bytes(const uint8_t *bytes, size_t length)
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

static uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Keys are short, so that calling memcmp would cost more than comparing them. */
static inline bool same_bytes(const uint8_t *a, const uint8_t *b, size_t length)
{
    enum { WORD = sizeof(uint64_t) };
    if (length < WORD)
        return last_bytes(a, length) == last_bytes(b, length);
    uint64_t differences = word_at(a + length - WORD) ^ word_at(b + length - WORD);
    for (size_t i = 0; i + WORD < length; i += WORD)
        differences |= word_at(a + i) ^ word_at(b + i);
    return !differences;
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
        if (entry->length == key.length && same_bytes(entry->key, key.bytes, key.length))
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

static MapEntry *add_entry(Map *map, MapSlot *slot, MapKey key)
{
    MapEntry *entry = &map->entries.items[map->entries.count];
    *entry = (MapEntry){key.bytes, key.length, MAP_ABSENT};
    *slot = (MapSlot){key.hash, ++map->entries.count};
    return entry;
}

/* Apart from map_key_entry, so that the usual cases there need no stack frame. */
__attribute__((noinline)) static MapEntry *grow_and_add(Map *map, MapKey key)
{
    map_reserve(map, map->entries.count + 1);
    return add_entry(map, find(map, key), key);
}

MapEntry *map_key_entry(Map *map, MapKey key)
{
    MapSlot *slot = map->slots ? find(map, key) : NULL;
    if (slot && slot->entry)
        return &map->entries.items[slot->entry - 1];
    int count = map->entries.count;
    bool is_full = !slot || count == map->entries.capacity || (uint32_t)count >= map->slot_count / 4 * 3;
    return is_full ? grow_and_add(map, key) : add_entry(map, slot, key);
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
