/*
 * A YAML file as a tree that remembers its lines. Recipes, target profiles and the editor's settings are all
 * read through it. Call it under a guard. Every error starts with "FILE:LINE: ".
 */
#ifndef ONNXED_BASE_YAML_TREE_H
#define ONNXED_BASE_YAML_TREE_H

#include <stdint.h>

#include "base/guard.h"

typedef enum { TREE_NULL, TREE_SCALAR, TREE_LIST, TREE_MAP } TreeKind;

typedef struct Tree {
    TreeKind kind;
    const char *file;
    int line;          /* From 1. */
    const char *text;  /* As written, for a scalar or null; else "". Raw (base/escape.h). */
    const char *plain; /* The same in ASCII where it was typed in look-alikes (base/typography.h). */
    bool quoted;
    bool tagged; /* As !!str or !!binary: a string, even if it looks like a number. */
    int count;
    const struct Tree *items; /* A list's items, or a map's values. */
    const struct Tree *keys;  /* A map's, in the file's order. Each has a text, and no two the same. */
} Tree;

/* NULL, with the cause, if it is unreadable or no YAML. An empty file gives TREE_NULL. */
const Tree *tree_read(Arena *arena, const char *path, Error *error);
/* The same from memory. `file` is for messages. */
const Tree *tree_parse(Arena *arena, const char *file, const void *bytes, size_t size, Error *error);

/* The key's value; NULL if it has none, or `map` is no map. */
const Tree *tree_get(const Tree *map, const char *key);

/* Leaves the guard with an error at the tree's line. */
_Noreturn void tree_fail(const Tree *tree, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same with the message of `error`, which it takes over. */
_Noreturn void tree_pass_on(const Tree *tree, Error *error);

/* These check what the user wrote, and fail so. `what` names it in the message: "version", "an edit". */
void tree_expect(const Tree *tree, TreeKind kind, const char *what);
/* A map with no keys but these; the list ends with NULL. */
void tree_expect_keys(const Tree *tree, const char *const *keys, const char *what);
/* Quoted or not. */
int64_t tree_integer(const Tree *tree, const char *what);
/* true, yes or on; false, no or off; in any case. */
bool tree_boolean(const Tree *tree, const char *what);

#endif
