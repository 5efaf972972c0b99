/* The user's settings: $XDG_CONFIG_HOME/onnxed/config.yaml. */
#ifndef ONNXED_UI_CONFIG_H
#define ONNXED_UI_CONFIG_H

#include "base/yaml_tree.h"
#include "ui/keymap.h"
#include "ui/term/theme.h"

typedef struct {
    Keymap keymap;
    Theme theme;
    bool mouse, hide_constants, open_folded;
} Config;

/* The built-in settings. */
void config_reset(Config *config);
/* Takes all of a file's settings, or after an error none. */
bool config_apply(Config *config, const Tree *root, Error *error);
/* Runs under a guard. Without the file, and after an error in it, `config` holds the built-in settings. */
bool config_load(Arena *arena, Config *config, Error *error);
/* $`variable`/onnxed, or else $HOME/`fallback`/onnxed; NULL with neither. */
const char *user_folder(Arena *arena, const char *variable, const char *fallback);

#endif
