/*
 * Small requests are cut from blocks that double in size. A large one gets a block of its own, so that a
 * growing vector can give its old memory back.
 */
#include "base/arena.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/block.h"
#include "base/guard.h"
#include "base/text.h"

/*
 * AddressSanitizer is told which bytes of a block are in use, with a gap around each request, so that it sees
 * an overrun. Under it, a reset frees every block, so that it also sees a later use.
 */
#if SANITIZED
#include <sanitizer/asan_interface.h>
enum { GAP = 32, LARGE = 1024, FIRST_BLOCK = 2048, LAST_BLOCK = 1 << 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP = 0, LARGE = 16384, FIRST_BLOCK = 32768, LAST_BLOCK = 1 << 23 };
#endif

enum { ALIGNMENT = 8 };

struct Arena {
    Block *blocks, *open;
    char *free;
    size_t room;
    Arena *children, *sibling, **link;
};

Arena *arena_create(void)
{
    return calloc(1, sizeof(Arena));
}

Arena *arena_child(Arena *parent)
{
    Arena *child = arena_create();
    if (!child)
        guard_out_of_memory();
    child->sibling = parent->children;
    child->link = &parent->children;
    if (child->sibling)
        child->sibling->link = &child->sibling;
    parent->children = child;
    return child;
}

static void attach(Arena *arena, Block *block)
{
    block->next = arena->blocks;
    block->link = &arena->blocks;
    if (block->next)
        block->next->link = &block->next;
    arena->blocks = block;
}

static void release(Arena *arena, const Block *kept)
{
    for (Arena *child = arena->children, *next; child; child = next) {
        next = child->sibling;
        release(child, NULL);
        free(child);
    }
    for (Block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        if (block != kept)
            block_destroy(block);
    }
    arena->children = NULL;
    arena->blocks = NULL;
}

void arena_destroy(Arena *arena)
{
    if (!arena)
        return;
    release(arena, NULL);
    if (arena->link)
        *arena->link = arena->sibling;
    if (arena->sibling)
        arena->sibling->link = arena->link;
    free(arena);
}

static void open_block(Arena *arena, Block *block)
{
    arena->open = block;
    arena->free = (char *)(block + 1) + GAP;
    arena->room = block->size - sizeof *block - GAP;
    ASAN_POISON_MEMORY_REGION(block + 1, arena->room + GAP);
}

void arena_reset(Arena *arena)
{
    if (SANITIZED) {
        arena->open = NULL;
        arena->room = 0;
    }
    Block *open = arena->open;
    if (arena->children || arena->blocks != open || (open && open->next)) {
        release(arena, open);
        if (open)
            attach(arena, open);
    }
    if (open && arena->free != (char *)(open + 1)) {
        memset(open + 1, 0, arena->free - (char *)(open + 1));
        open_block(arena, open);
    }
}

static size_t byte_count(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        guard_out_of_memory();
    return bytes;
}

static Block *add_block(Arena *arena, size_t bytes)
{
    Block *block = block_create(bytes);
    if (!block)
        guard_out_of_memory();
    attach(arena, block);
    return block;
}

static bool is_large(size_t bytes)
{
    return bytes >= LARGE;
}

static void *cut_from_block(Arena *arena, size_t bytes)
{
    void *memory = arena->free;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT + GAP;
    arena->free += bytes;
    arena->room -= bytes;
    return memory;
}

/* Apart from arena_allocate, so that the usual case there needs no stack frame. */
__attribute__((noinline)) static void *allocate_from_new_block(Arena *arena, size_t count, size_t size)
{
    size_t bytes = byte_count(count, size);
    if (is_large(bytes))
        return add_block(arena, bytes) + 1;
    size_t next = !arena->open ? FIRST_BLOCK : arena->open->size * (arena->open->size < LAST_BLOCK ? 2 : 1);
    open_block(arena, add_block(arena, next - sizeof(Block)));
    return cut_from_block(arena, bytes);
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || is_large(bytes) || bytes + GAP >= arena->room)
        return allocate_from_new_block(arena, count, size);
    return cut_from_block(arena, bytes);
}

void arena_give_back(void *items, size_t count, size_t size)
{
    if (!items || !is_large(count * size))
        return;
    Block *block = (Block *)items - 1;
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    block_destroy(block);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_allocate(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

static void *grow_large(void *items, size_t bytes)
{
    Block *block = block_grow((Block *)items - 1, bytes);
    if (!block)
        guard_out_of_memory();
    *block->link = block;
    if (block->next)
        block->next->link = &block->next;
    return block + 1;
}

void *arena_grow(Arena *arena, void *items, int *capacity, size_t needed, size_t size)
{
    if (needed > INT_MAX / 2)
        guard_out_of_memory();
    size_t count = 2 * (size_t)*capacity;
    count = count < needed ? needed : count;
    count = count < 4 ? 4 : count;
    size_t old_bytes = *capacity * size;
    bool in_place = items && is_large(old_bytes);
    void *grown = in_place ? grow_large(items, byte_count(count, size)) : arena_allocate(arena, count, size);
    if (items && !in_place) {
        memcpy(grown, items, old_bytes);
        ASAN_POISON_MEMORY_REGION(items, old_bytes);
    }
    *capacity = count;
    return grown;
}

char *arena_substring(Arena *arena, const char *start, size_t length)
{
    char *copy = arena_allocate(arena, length + 1, 1);
    return length ? memcpy(copy, start, length) : copy;
}

char *arena_string(Arena *arena, const char *string)
{
    return arena_substring(arena, string, strlen(string));
}

char *arena_concatenate(Arena *arena, const char *const *strings)
{
    size_t length = 0;
    for (int i = 0; strings[i]; i++)
        length += strlen(strings[i]);
    char *whole = arena_allocate(arena, length + 1, 1), *end = whole;
    for (int i = 0; strings[i]; i++)
        end = stpcpy(end, strings[i]);
    return whole;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text.items;
}
