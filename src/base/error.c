#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

bool error_set_list(Error *error, const char *format, va_list arguments)
{
    char *message = NULL;
    if (vasprintf(&message, format, arguments) < 0)
        message = NULL;
    error_clear(error);
    error->message = message;
    return false;
}

bool error_set(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, format, arguments);
    va_end(arguments);
    return false;
}

const char *error_message(const Error *error)
{
    return error->message ? error->message : "out of memory; free some and try again";
}

void error_clear(Error *error)
{
    free(error->message);
    *error = (Error){0};
}
