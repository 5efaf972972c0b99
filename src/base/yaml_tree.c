/* Looking things up in a tree, and checking them. yaml_parse.c builds it. */
#include "base/yaml_tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const Tree *tree_get(const Tree *map, const char *key)
{
    for (int i = 0; map->kind == TREE_MAP && i < map->count; i++)
        if (strcmp(map->keys[i].text, key) == 0)
            return &map->items[i];
    return NULL;
}

bool tree_fail(const Tree *tree, Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, format, arguments);
    va_end(arguments);
    return error_set(error, "%s:%d: %s", tree->file, tree->line, error_message(error));
}

static const char *kind_name(TreeKind kind)
{
    static const char *const names[] = {"empty", "a single value", "a list", "a map of key: value"};
    return names[kind];
}

static bool fail_as_not(const Tree *tree, const char *what, const char *wanted, Error *error)
{
    if (tree->kind != TREE_SCALAR)
        return tree_fail(tree, error, "%s must be %s, but is %s", what, wanted, kind_name(tree->kind));
    const char *colon = strchr(tree->text, ':');
    return tree_fail(tree, error, "%s must be %s, but is '%s'%s", what, wanted, tree->text,
                     colon && colon[1] ? "; a key's colon needs a space after it" : "");
}

bool tree_expect(const Tree *tree, TreeKind kind, const char *what, Error *error)
{
    return tree->kind == kind || fail_as_not(tree, what, kind_name(kind), error);
}

static bool is_among(const char *text, const char *const *words, int (*compare)(const char *, const char *))
{
    while (*words && compare(text, *words) != 0)
        words++;
    return *words != NULL;
}

bool tree_expect_keys(const Tree *tree, const char *const *keys, const char *what, Error *error)
{
    if (!tree_expect(tree, TREE_MAP, what, error))
        return false;
    for (int i = 0; i < tree->count; i++) {
        const Tree *key = &tree->keys[i];
        if (is_among(key->text, keys, strcmp))
            continue;
        tree_fail(key, error, "unknown key '%s'; %s takes", key->text, what);
        for (int k = 0; keys[k]; k++)
            error_set(error, "%s%s %s", error_message(error), k ? "," : "", keys[k]);
        return false;
    }
    return true;
}

bool tree_integer(const Tree *tree, const char *what, int64_t *value, Error *error)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(tree->plain, &end, 10);
    return (end != tree->plain && !*end && !errno) || fail_as_not(tree, what, "a whole number", error);
}

bool tree_boolean(const Tree *tree, const char *what, bool *value, Error *error)
{
    static const char *const yes[] = {"true", "yes", "on", NULL}, *const no[] = {"false", "no", "off", NULL};
    *value = is_among(tree->text, yes, strcasecmp);
    return *value || is_among(tree->text, no, strcasecmp) || fail_as_not(tree, what, "true or false", error);
}
