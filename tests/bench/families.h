/* Models of any size, each kind stressing one thing. */
#ifndef ONNXED_TESTS_BENCH_FAMILIES_H
#define ONNXED_TESTS_BENCH_FAMILIES_H

#include "base/text.h"

enum { MOST_WORDS = 8 };

typedef struct {
    const char *name;
    /* Writes it in the notation. `size` is roughly its nodes, or for a heavy one its megabytes. */
    void (*write)(Text *out, int size);
    bool heavy;
    const char *command[MOST_WORDS]; /* What is timed; the model's path follows. */
    int status;                      /* What it exits with. */
    bool costly;    /* It needs so much memory for a node that it runs at a tenth of the usual sizes. */
    bool is_table;  /* Its size counts the cells of a table. */
    bool is_edited; /* `command` holds the editor's commands, each of which is timed in one document. */
} Family;

/* NULL after the last. */
const Family *family_at(int index);

#endif
