/* Arenas own all memory. Allocation never returns NULL: it leaves the innermost guard (base/guard.h). */
#ifndef ONNXED_BASE_ARENA_H
#define ONNXED_BASE_ARENA_H

#include <stddef.h>

#include "base/error.h"

typedef struct Arena Arena;

/* An arena that the caller must destroy, or NULL when memory has run out. Needs no guard. */
Arena *arena_create(void);
/* An arena that goes with its parent, unless destroyed before. Scratch memory under a guard is a child. */
Arena *arena_child(Arena *parent);
/* Accepts NULL. */
void arena_destroy(Arena *arena);
/* Forgets everything allocated, children too, and keeps the arena for reuse. */
void arena_reset(Arena *arena);

/* Zeroed, and aligned for any pointer, integer or double. */
void *arena_allocate(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) __attribute__((returns_nonnull));
/* Says that an array is no longer needed, with the numbers that it was allocated with. Accepts NULL. */
void arena_give_back(void *items, size_t count, size_t size);
/* Makes room for `needed` items in an array that only this function has allocated. New items are zero. */
void *arena_grow(Arena *arena, void *items, int *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

char *arena_string(Arena *arena, const char *string);
char *arena_substring(Arena *arena, const char *start, size_t length);
/* The strings one after the other. In work that is done for every node, this is much cheaper than a format.
 */
#define CONCATENATE(arena, ...) arena_concatenate(arena, (const char *const[]){__VA_ARGS__, NULL})
char *arena_concatenate(Arena *arena, const char *const *strings);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))
#define COPY_ARRAY(arena, Type, items, count) ((Type *)arena_copy(arena, items, count, sizeof(Type)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A growing array in an arena; {0} is an empty one. Growing moves the items. */
#define VECTOR(Type)                                \
    struct {                                        \
        Type *items; /* NOLINT: a type has no () */ \
        int count, capacity;                        \
    }

#define RESERVE(arena, vector, needed)                                   \
    ((vector).items =                                                    \
         (vector).items && (size_t)(needed) <= (size_t)(vector).capacity \
             ? (vector).items                                            \
             : arena_grow(arena, (vector).items, &(vector).capacity, needed, sizeof *(vector).items))

/*
 * Adds an item and gives its address. It is zero, unless the vector was once longer. Filling a large item in
 * place is faster than a copy, which has to wait for the writes to its source.
 */
#define PUSH_EMPTY(arena, vector) \
    (RESERVE(arena, vector, (vector).count + 1), &(vector).items[(vector).count++])

/* The value must not itself push to the same vector. */
#define PUSH(arena, vector, ...)                        \
    do {                                                \
        RESERVE(arena, vector, (vector).count + 1);     \
        (vector).items[(vector).count] = (__VA_ARGS__); \
        (vector).count++;                               \
    } while (0)

#endif
