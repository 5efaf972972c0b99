/* Taking paths apart, and following their links. Functions with an arena run under a guard. */
#ifndef ONNXED_FILE_PATH_H
#define ONNXED_FILE_PATH_H

#include "base/arena.h"

/* Modes, before the umask. Not every C library has names for them. */
enum { MODE_ALL = 0777, MODE_READ_WRITE = 0666 };

/* "." for a bare file name. */
const char *path_folder(Arena *arena, const char *path);
/* What follows the last slash. */
const char *path_name(const char *path);
/* Without links and dots; NULL, with errno, if it does not exist. */
const char *path_real(Arena *arena, const char *path);
/* The same as far as it exists, and never NULL. A link to a file that does not exist yet is followed. */
const char *path_resolve(Arena *arena, const char *path);
/* Whether it is a link to a file in another folder. */
bool path_links_elsewhere(Arena *arena, const char *path);
/* For two resolved paths: whether the first lies in the folder, at any depth. */
bool path_is_below(const char *path, const char *folder);

#endif
