/* A document on a model in the test notation, edited by commands as typed on the editor's : line. */
#ifndef ONNXED_TESTS_DOCUMENT_EDITING_H
#define ONNXED_TESTS_DOCUMENT_EDITING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "document/document.h"

typedef struct {
    Arena *arena;
    Document *document;
    Error error;
} Editing;

Editing editing_open(const char *model, bool column_major);
void editing_close(Editing *editing);
/* Applies the commands, which " | " separates, as one step. */
bool editing_apply(Editing *editing, const char *commands);
/* "x f32[N, 3]; y i64[]": the inputs as now declared, in ONNX's order. */
const char *editing_inputs(const Editing *editing);

/* Either the inputs after the commands, or after a "!" a part of the error that they give. */
typedef struct {
    const char *model, *commands, *expected;
    const char *note; /* A part of the notes, or NULL. */
} EditCase;

void check_edit_cases(const EditCase *cases, int count, bool column_major);
void assert_holds(const char *text, const char *part);

/* A Progress's callback. */
static inline bool cancel_at_once(void *context, int64_t done, int64_t total)
{
    (void)context, (void)done, (void)total;
    return false;
}

#endif
