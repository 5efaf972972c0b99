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

static void read_binding(Config *config, const Tree *name, const Tree *value)
{
    Action action = action_from_name(name->text);
    if (!action)
        tree_fail(name, "no action is called '%s'; onnxed(1) gives each key's action", name->text);
    const Tree *items = value->kind == TREE_LIST ? value->items : value;
    int count = value->kind == TREE_LIST ? value->count : value->kind != TREE_NULL;
    if (count > KEYS_PER_ACTION)
        tree_fail(value, "an action can have %d keys at most", KEYS_PER_ACTION);
    Key keys[KEYS_PER_ACTION];
    for (int i = 0; i < count; i++) {
        keys[i] = key_from_name(items[i].text);
        if (!keys[i])
            tree_fail(&items[i], "'%s' is no key; write one character, or a name such as Ctrl-R, PgDn or F5",
                      items[i].text);
    }
    keymap_bind(&config->keymap, action, keys, count);
}

static void read_colour(Config *config, const Tree *name, const Tree *value)
{
    Error error = {0};
    tree_expect(value, TREE_SCALAR, "a look");
    if (!theme_set(&config->theme, name->text, value->text, &error))
        tree_pass_on(name, &error);
}

static void read_each(Config *config, const Tree *root, const char *key,
                      void (*read_one)(Config *config, const Tree *name, const Tree *value))
{
    const Tree *map = tree_get(root, key);
    if (!map || map->kind == TREE_NULL)
        return;
    tree_expect(map, TREE_MAP, key);
    for (int i = 0; i < map->count; i++)
        read_one(config, &map->keys[i], &map->items[i]);
}

static void read_flag(const Tree *root, const char *key, bool *flag)
{
    if (tree_get(root, key))
        *flag = tree_boolean(tree_get(root, key), key);
}

typedef struct {
    Config config;
    const Tree *root;
} Reader;

static void read_settings(void *context)
{
    static const char *const keys[] = {"keys",           "colours",     "colors", "mouse",
                                       "hide-constants", "open-folded", NULL};
    Reader *reader = context;
    Config *config = &reader->config;
    const Tree *root = reader->root;
    tree_expect_keys(root, keys, "the settings");
    read_each(config, root, "keys", read_binding);
    Action lacking = keymap_lacks_to_quit(&config->keymap);
    if (lacking)
        tree_fail(tree_get(root, "keys"),
                  "these keys leave no way to quit; give '%s' a key that no other action has",
                  action_info(lacking)->name);
    read_each(config, root, "colours", read_colour);
    read_each(config, root, "colors", read_colour);
    read_flag(root, "mouse", &config->mouse);
    read_flag(root, "hide-constants", &config->hide_constants);
    read_flag(root, "open-folded", &config->open_folded);
}

void config_reset(Config *config)
{
    *config = (Config){.mouse = true, .open_folded = true};
    keymap_reset(&config->keymap);
}

bool config_apply(Config *config, const Tree *root, Error *error)
{
    Reader reader = {*config, root};
    if (root->kind != TREE_NULL && !guard_run(read_settings, &reader, error))
        return false;
    *config = reader.config;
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
