/* The names of keys. */
#include "ui/term/key.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/escape.h"

static const struct {
    Key key;
    const char *name;
} NAMES[] = {
    {PRESS_TAB, "Tab"},       {PRESS_ENTER, "Enter"},
    {PRESS_ESCAPE, "Esc"},    {PRESS_BACKSPACE, "Backspace"},
    {PRESS_UP, "Up"},         {PRESS_DOWN, "Down"},
    {PRESS_LEFT, "Left"},     {PRESS_RIGHT, "Right"},
    {PRESS_PAGE_UP, "PgUp"},  {PRESS_PAGE_DOWN, "PgDn"},
    {PRESS_HOME, "Home"},     {PRESS_END, "End"},
    {PRESS_INSERT, "Insert"}, {PRESS_DELETE, "Del"},
    {' ', "Space"},           {PRESS_BACK_TAB, "Shift-Tab"},
};

bool key_is_text(Key key)
{
    return key >= ' ' && key < PRESS_UP && (key < PRESS_BACKSPACE || key >= 0xA0);
}

/* What follows "Ctrl-" or "Ctrl+", in any case; or NULL. */
static const char *after_modifier(const char *name, const char *modifier)
{
    size_t length = strlen(modifier);
    return strncasecmp(name, modifier, length) == 0 && (name[length] == '-' || name[length] == '+')
               ? name + length + 1
               : NULL;
}

Key key_from_name(const char *name)
{
    for (int i = 0; i < COUNT_OF(NAMES); i++)
        if (strcasecmp(name, NAMES[i].name) == 0)
            return NAMES[i].key;
    const char *shifted = after_modifier(name, "Shift"), *letter = after_modifier(name, "Ctrl");
    if (shifted && strcasecmp(shifted, "Tab") == 0)
        return PRESS_BACK_TAB;
    if (letter && isalpha(*letter & 0x7F) && !letter[1])
        return *letter & 0x1F;
    if ((name[0] == 'F' || name[0] == 'f') && name[1]) {
        char *end;
        long number = strtol(name + 1, &end, 10);
        return !*end && number >= 1 && number <= 12 ? PRESS_F1 + number - 1 : PRESS_NONE;
    }
    Key key = *name ? utf8_next(&name) : PRESS_NONE;
    return key_is_text(key) && !*name ? key : PRESS_NONE;
}

void key_print(Text *out, Key key)
{
    for (int i = 0; i < COUNT_OF(NAMES); i++) {
        if (NAMES[i].key == key) {
            text_append(out, NAMES[i].name);
            return;
        }
    }
    if (key >= PRESS_F1)
        text_format(out, "F%d", key - PRESS_F1 + 1);
    else if (key < ' ')
        text_format(out, "Ctrl-%c", key + '@');
    else
        utf8_append(out, key);
}
