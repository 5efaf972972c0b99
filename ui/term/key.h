/* Keys and their names, as help, the manual and config.yaml spell them. */
#ifndef ONNXED_UI_TERM_KEY_H
#define ONNXED_UI_TERM_KEY_H

#include "base/text.h"

/* A Unicode character, a control character, or one of the names below. */
typedef int32_t Key;

enum {
    PRESS_NONE = 0,
    PRESS_TAB = '\t',
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 0x1B,
    PRESS_BACKSPACE = 0x7F,
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_INSERT,
    PRESS_DELETE,
    PRESS_BACK_TAB,
    PRESS_F1,
    PRESS_F12 = PRESS_F1 + 11,
};

/* "e", "Ctrl-R", "PgDn", "F5". PRESS_NONE if the name is no key's. */
Key key_from_name(const char *name);
void key_print(Text *out, Key key);
/* Whether it types a character. */
bool key_is_text(Key key);

#endif
