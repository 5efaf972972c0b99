#include "base/base64.h"

#include <string.h>

#define SPACES " \t\r\n"

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(Text *out, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++)
            group = group << 8 | (i < length ? bytes[i] & 0xFF : 0);
        for (size_t i = 0; i < 4; i++)
            text_append_char(out, at + i <= length ? DIGITS[group >> (18 - 6 * i) & 0x3F] : '=');
    }
}

bool base64_decode(Text *out, const char *text)
{
    uint32_t group = 0;
    int bits = 0;
    for (; *(text += strspn(text, SPACES)) && strchr(DIGITS, *text); text++) {
        group = (group & 0xFF) << 6 | (strchr(DIGITS, *text) - DIGITS);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            text_append_bytes(out, &(uint8_t){group >> bits & 0xFF}, 1);
        }
    }
    return bits < 6 && !text[strspn(text, "=" SPACES)];
}
