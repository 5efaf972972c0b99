/* The memory that arenas get from the system. Only for arena.c. */
#ifndef ONNXED_BASE_BLOCK_H
#define ONNXED_BASE_BLOCK_H

#include <stddef.h>

/* Whether AddressSanitizer is on, which watches only blocks that are on the heap. */
#if defined(__SANITIZE_ADDRESS__)
#define SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZED 1
#endif
#endif
#ifndef SANITIZED
#define SANITIZED 0
#endif

/* The memory follows this header. The links are the owner's to set. */
typedef struct Block {
    struct Block *next, **link;
    size_t size; /* With the header. */
} Block;

/* Zeroed, with room for `bytes` after the header. NULL when memory has run out. */
Block *block_create(size_t bytes);
/* The same, but keeping what `block` holds, header included. With NULL, `block` is as it was. */
Block *block_grow(Block *block, size_t bytes);
void block_destroy(Block *block);

#endif
