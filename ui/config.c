/* Reading config.yaml. */
#include "ui/config.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/yaml_tree.h"

const char *user_folder(Arena *arena, const char *variable, const char *fallback)
{
    const char *base = getenv(variable), *home = getenv("HOME");
    if (base && *base == '/')
        return arena_format(arena, "%s/onnxed", base);
    return home && *home ? arena_format(arena, "%s/%s/onnxed", home, fallback) : NULL;
}

static bool read_binding(Config *config, const Tree *name, const Tree *value, Error *error)
{
    Action action = action_from_name(name->text);
    if (!action)
        return tree_fail(name, error, "no action is called '%s'; onnxed(1) gives each key's action",
                         name->text);
    const Tree *items = value->kind == TREE_LIST ? value->items : value;
    int count = value->kind == TREE_LIST ? value->count : value->kind != TREE_NULL;
    if (count > KEYS_PER_ACTION)
        return tree_fail(value, error, "an action can have %d keys at most", KEYS_PER_ACTION);
    Key keys[KEYS_PER_ACTION];
    for (int i = 0; i < count; i++) {
        keys[i] = key_from_name(items[i].text);
        if (!keys[i])
            return tree_fail(&items[i], error,
                             "'%s' is no key; write one character, or a name such as Ctrl-R, PgDn or F5",
                             items[i].text);
    }
    keymap_bind(&config->keymap, action, keys, count);
    return true;
}

static bool read_colour(Config *config, const Tree *name, const Tree *value, Error *error)
{
    return tree_expect(value, TREE_SCALAR, "a look", error) &&
           (theme_set(&config->theme, name->text, value->text, error) ||
            tree_fail(name, error, "%s", error_message(error)));
}

static bool read_each(Config *config, const Tree *root, const char *key,
                      bool (*read_one)(Config *config, const Tree *name, const Tree *value, Error *error),
                      Error *error)
{
    const Tree *map = tree_get(root, key);
    if (!map || map->kind == TREE_NULL)
        return true;
    bool good = tree_expect(map, TREE_MAP, key, error);
    for (int i = 0; good && i < map->count; i++)
        good = read_one(config, &map->keys[i], &map->items[i], error);
    return good;
}

static bool check_way_out(const Config *config, const Tree *root, Error *error)
{
    Action lacking = keymap_lacks_to_quit(&config->keymap);
    return !lacking || tree_fail(tree_get(root, "keys"), error,
                                 "these keys leave no way to quit; give '%s' a key that no other action has",
                                 action_info(lacking)->name);
}

static bool read_flag(const Tree *root, const char *key, bool *flag, Error *error)
{
    const Tree *value = tree_get(root, key);
    return !value || tree_boolean(value, key, flag, error);
}

static bool read_settings(Config *config, const Tree *root, Error *error)
{
    static const char *const keys[] = {"keys", "colours", "colors", "mouse", "hide-constants", NULL};
    return root->kind == TREE_NULL ||
           (tree_expect_keys(root, keys, "the settings", error) &&
            read_each(config, root, "keys", read_binding, error) && check_way_out(config, root, error) &&
            read_each(config, root, "colours", read_colour, error) &&
            read_each(config, root, "colors", read_colour, error) &&
            read_flag(root, "mouse", &config->mouse, error) &&
            read_flag(root, "hide-constants", &config->hide_constants, error));
}

void config_reset(Config *config)
{
    *config = (Config){.mouse = true};
    keymap_reset(&config->keymap);
}

bool config_apply(Config *config, const Tree *root, Error *error)
{
    Config changed = *config;
    if (!read_settings(&changed, root, error))
        return false;
    *config = changed;
    return true;
}

bool config_load(Arena *arena, Config *config, Error *error)
{
    config_reset(config);
    const char *folder = user_folder(arena, "XDG_CONFIG_HOME", ".config");
    const char *path = folder ? arena_format(arena, "%s/config.yaml", folder) : NULL;
    if (!path || access(path, F_OK) != 0)
        return true;
    const Tree *root = tree_read(arena, path, error);
    return root && config_apply(config, root, error);
}
