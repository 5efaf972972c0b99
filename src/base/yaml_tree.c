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

void tree_pass_on(const Tree *tree, Error *error)
{
    error_set(error, "%s:%d: %s", tree->file, tree->line, error_message(error));
    guard_pass_on(error);
}

void tree_fail(const Tree *tree, const char *format, ...)
{
    Error error = {0};
    va_list arguments;
    va_start(arguments, format);
    error_set_list(&error, format, arguments);
    va_end(arguments);
    tree_pass_on(tree, &error);
}

static const char *const KIND_NAMES[] = {"empty", "a single value", "a list", "a map of key: value"};

static _Noreturn void fail_as_not(const Tree *tree, const char *what, const char *wanted)
{
    if (tree->kind != TREE_SCALAR)
        tree_fail(tree, "%s must be %s, but is %s", what, wanted, KIND_NAMES[tree->kind]);
    const char *colon = strchr(tree->text, ':');
    tree_fail(tree, "%s must be %s, but is '%s'%s", what, wanted, tree->text,
              colon && colon[1] ? "; a key's colon needs a space after it" : "");
}

void tree_expect(const Tree *tree, TreeKind kind, const char *what)
{
    if (tree->kind != kind)
        fail_as_not(tree, what, KIND_NAMES[kind]);
}

static bool is_among(const char *text, const char *const *words, int (*compare)(const char *, const char *))
{
    while (*words && compare(text, *words) != 0)
        words++;
    return *words != NULL;
}

void tree_expect_keys(const Tree *tree, const char *const *keys, const char *what)
{
    tree_expect(tree, TREE_MAP, what);
    for (int i = 0; i < tree->count; i++) {
        if (is_among(tree->keys[i].text, keys, strcmp))
            continue;
        Error error = {0};
        error_set(&error, "unknown key '%s'; %s takes", tree->keys[i].text, what);
        for (int k = 0; keys[k]; k++)
            error_set(&error, "%s%s %s", error_message(&error), k ? "," : "", keys[k]);
        tree_pass_on(&tree->keys[i], &error);
    }
}

int64_t tree_integer(const Tree *tree, const char *what)
{
    char *end = NULL;
    errno = 0;
    int64_t value = strtoll(tree->plain, &end, 10);
    if (end == tree->plain || *end || errno)
        fail_as_not(tree, what, "a whole number");
    return value;
}

bool tree_boolean(const Tree *tree, const char *what)
{
    static const char *const yes[] = {"true", "yes", "on", NULL}, *const no[] = {"false", "no", "off", NULL};
    if (!is_among(tree->text, yes, strcasecmp) && !is_among(tree->text, no, strcasecmp))
        fail_as_not(tree, what, "true or false");
    return is_among(tree->text, yes, strcasecmp);
}
