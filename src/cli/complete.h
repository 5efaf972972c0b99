/* What the shells' completion scripts ask for, with `onnxed --complete BEFORE AFTER`. */
#ifndef ONNXED_CLI_COMPLETE_H
#define ONNXED_CLI_COMPLETE_H

#include "cli/command.h"

/*
 * Takes the command line before and after the cursor, as typed. Prints a line each: "files" if a file's name
 * may stand there and else "words", the word so far without its quotes, the quote that is open, and then the
 * candidates, unquoted.
 */
void complete(Call *call, const char *before, const char *after);

#endif
