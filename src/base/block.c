/*
 * On a large graph, faulting memory in by small pages takes a third of the time. So a large block is mapped
 * by itself, in whole huge pages, and it grows without being copied.
 */
#include "base/block.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Mapping smaller blocks is a little faster, but a large repair then takes a quarter more memory. */
enum { HUGE_PAGE = 1 << 21, LEAST_MAPPED = HUGE_PAGE / 2 };

static bool is_mapped(size_t size)
{
    return !SANITIZED && size >= LEAST_MAPPED;
}

static size_t size_for(size_t bytes)
{
    size_t size = sizeof(Block) + bytes;
    return is_mapped(size) ? (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE : size;
}

static Block *mapped_block(void *mapping, size_t size)
{
    if (mapping == MAP_FAILED)
        return NULL;
    /* This is only advice. */
    madvise(mapping, size, MADV_HUGEPAGE);
    Block *block = mapping;
    block->size = size;
    return block;
}

Block *block_create(size_t bytes)
{
    size_t size = size_for(bytes);
    if (is_mapped(size))
        return mapped_block(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                            size);
    Block *block = calloc(1, size);
    if (block)
        block->size = size;
    return block;
}

Block *block_grow(Block *block, size_t bytes)
{
    size_t size = size_for(bytes);
    if (is_mapped(block->size))
        return mapped_block(mremap(block, block->size, size, MREMAP_MAYMOVE), size);
    Block *grown = block_create(bytes);
    if (!grown)
        return NULL;
    memcpy(grown, block, block->size);
    grown->size = size;
    free(block);
    return grown;
}

void block_destroy(Block *block)
{
    if (is_mapped(block->size))
        munmap(block, block->size);
    else
        free(block);
}
