/* Errors are values that the caller owns. A message names the cause and the way out. */
#ifndef ONNXED_BASE_ERROR_H
#define ONNXED_BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Start with `Error error = {0}`, and end with error_clear. */
typedef struct {
    char *message;  /* Raw text, which may quote a model: escape it before showing it. */
    bool cancelled; /* The user stopped the work; nothing is wrong. */
} Error;

/* Replaces the message, which the arguments may refer to. Returns false, for `return error_set(...)`. */
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
bool error_set_list(Error *error, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Never NULL: a failure whose message could not be stored was for lack of memory. */
const char *error_message(const Error *error);
void error_clear(Error *error);

#endif
