/*
 * Small requests are cut from blocks that double in size. A large one gets a block of its own, so that a
 * growing vector can give its old memory back.
 */
#include "base/arena.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/guard.h"
#include "base/text.h"

/* Under AddressSanitizer every request is a block of its own, so that an overrun is seen. */
#if defined(__SANITIZE_ADDRESS__)
#define LARGE 0
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define LARGE 0
#endif
#endif
#ifndef LARGE
#define LARGE 16384
#endif

enum { ALIGNMENT = 8, FIRST_BLOCK = 32768, LAST_BLOCK = 1 << 23, HUGE_PAGE = 1 << 21 };

typedef struct Block {
    struct Block *next, **link;
} Block;

struct Arena {
    Block *blocks, *open;
    char *free;
    size_t room, block_size;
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
            free(block);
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

void arena_reset(Arena *arena)
{
    release(arena, arena->open);
    if (!arena->open)
        return;
    attach(arena, arena->open);
    arena->free = (char *)(arena->open + 1);
    memset(arena->free, 0, arena->block_size - arena->room);
    arena->room = arena->block_size;
}

static size_t byte_count(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        guard_out_of_memory();
    return bytes;
}

/* On a large graph, faulting memory in by small pages takes a third of the time. This is only advice. */
static void prefer_huge_pages(char *start, size_t bytes)
{
    size_t lead = -(uintptr_t)start % HUGE_PAGE;
    if (bytes >= lead + HUGE_PAGE)
        madvise(start + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

static Block *add_block(Arena *arena, size_t bytes)
{
    Block *block = calloc(1, sizeof(Block) + bytes);
    if (!block)
        guard_out_of_memory();
    prefer_huge_pages((char *)block, bytes);
    attach(arena, block);
    return block;
}

static bool is_large(size_t bytes)
{
    return bytes + 1 > LARGE;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t bytes = byte_count(count, size);
    if (is_large(bytes))
        return add_block(arena, bytes) + 1;
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > arena->room || !arena->open) {
        size_t next =
            !arena->open ? FIRST_BLOCK : arena->block_size * (arena->block_size < LAST_BLOCK ? 2 : 1);
        arena->open = add_block(arena, next);
        arena->free = (char *)(arena->open + 1);
        arena->room = arena->block_size = next;
    }
    void *memory = arena->free;
    arena->free += bytes;
    arena->room -= bytes;
    return memory;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_allocate(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *arena_grow(Arena *arena, void *items, int *capacity, size_t needed, size_t size)
{
    if (needed > INT_MAX / 2)
        guard_out_of_memory();
    size_t count = 2 * (size_t)*capacity;
    count = count < needed ? needed : count;
    count = count < 4 ? 4 : count;
    size_t old_bytes = *capacity * size;
    void *grown = arena_allocate(arena, count, size);
    if (items)
        memcpy(grown, items, old_bytes);
    if (items && is_large(old_bytes)) {
        Block *block = (Block *)items - 1;
        *block->link = block->next;
        if (block->next)
            block->next->link = block->link;
        free(block);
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

char *arena_format(Arena *arena, const char *format, ...)
{
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text.items;
}
