/* Base64 as in RFC 4648, which is how YAML holds bytes that are not UTF-8. */
#ifndef ONNXED_BASE_BASE64_H
#define ONNXED_BASE_BASE64_H

#include "base/text.h"

void base64_encode(Text *out, const char *bytes, size_t length);
/* Skips white space. False if the text is no base64. */
bool base64_decode(Text *out, const char *text);

#endif
