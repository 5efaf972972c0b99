/*
 * bench PROGRAM [FAMILY [SIZE]] times the program on generated models, which it writes to the current
 * folder. The Python that $PYTHON names, or python3, times onnx beside it if it has that package.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "document/document.h"
#include "file/load.h"
#include "file/save.h"
#include "tests/bench/families.h"
#include "tests/support/notation.h"

enum { RUNS = 5, FEWEST_NODES = 10000, MOST_NODES = 1000000, COMPARED_NODES = 100000, MEGABYTES = 800 };

static const char MODEL[] = "model.onnx", LOG[] = "output.txt";

typedef struct {
    double seconds, megabytes;
} Cost;

typedef struct {
    Arena *arena;
    const Family *family;
    int size;
} Order;

static void write_model(void *context)
{
    const Order *order = context;
    Text text = {.arena = order->arena};
    Error error = {0};
    order->family->write(&text, order->size);
    Bytes bytes = notation_compile(order->arena, text_string(&text));
    if (!file_write_atomically(MODEL, bytes.items, bytes.count, &error))
        guard_pass_on(&error);
}

static bool exits_with(pid_t child, int wanted, struct rusage *usage)
{
    int status;
    return child > 0 && wait4(child, &status, 0, usage) == child && WIFEXITED(status) &&
           WEXITSTATUS(status) == wanted;
}

/* Keeps this process small, because a program that is started inherits its parent's peak of memory. */
static bool run_in_child(void (*work)(void *), Order order)
{
    pid_t child = fork();
    if (child)
        return exits_with(child, 0, NULL);
    Error error = {0};
    if (!guard_run(work, &order, &error))
        fprintf(stderr, "%s\n", error_message(&error));
    fflush(stdout);
    _exit(error.message != NULL);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

/* The words end with NULL. Negative seconds mean that it did not exit with `status`. */
static Cost run_once(Arena *arena, const char *const *words, int status)
{
    VECTOR(char *) arguments = {0};
    for (; *words; words++)
        PUSH(arena, arguments, arena_string(arena, *words));
    PUSH(arena, arguments, NULL);
    int log = open(LOG, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    struct rusage usage = {0};
    double start = now();
    pid_t child = fork();
    if (!child) {
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        if (arguments.items[0])
            execvp(arguments.items[0], arguments.items);
        _exit(EXIT_FAILURE);
    }
    Cost cost = {exits_with(child, status, &usage) ? now() - start : -1};
    cost.megabytes = usage.ru_maxrss / 1024.0;
    close(log);
    return cost;
}

static int by_seconds(const void *a, const void *b)
{
    double first = ((const Cost *)a)->seconds, second = ((const Cost *)b)->seconds;
    return (first > second) - (first < second);
}

static Cost median(Arena *arena, const char *const *words, int status)
{
    Cost costs[RUNS];
    for (int i = 0; i < RUNS; i++) {
        costs[i] = run_once(arena, words, status);
        if (costs[i].seconds < 0)
            guard_fail("%s %s failed; %s has its output", words[0], words[1], LOG);
    }
    qsort(costs, RUNS, sizeof *costs, by_seconds);
    return costs[RUNS / 2];
}

/* Timed inside Python, so that its start does not count. Nothing is printed where onnx is absent. */
static void print_onnx(Arena *arena, Cost ours)
{
    static const char script[] =
        "import onnx, statistics, sys, timeit\n"
        "work = lambda: onnx.shape_inference.infer_shapes(onnx.load(sys.argv[1]), data_prop=True)\n"
        "print(statistics.median(timeit.repeat(work, number=1, repeat=3)))\n";
    const char *python = getenv("PYTHON");
    Cost cost = run_once(arena, (const char *[]){python ? python : "python3", "-c", script, MODEL, NULL}, 0);
    char line[64];
    FILE *log = fopen(LOG, "r");
    if (log && cost.seconds >= 0 && fgets(line, sizeof line, log))
        printf("   onnx %.2f s in %.0f MB: %.1f times as long", strtod(line, NULL), cost.megabytes,
               strtod(line, NULL) / ours.seconds);
    if (log)
        fclose(log);
}

static void print_copy(Arena *arena, Cost ours)
{
    Cost copy = median(
        arena, (const char *[]){"sh", "-c", "cp \"$0\" saved.onnx && sync saved.onnx", MODEL, NULL}, 0);
    printf("   %.2f times a synced copy", ours.seconds / copy.seconds);
}

/* One "VERB ARGUMENT", from parsing it to the new state. */
static double time_edit(Arena *arena, Document *document, const char *command)
{
    size_t length = strcspn(command, " ");
    Edit edit;
    Error error = {0};
    double start = now();
    if (!edit_parse(arena, document_state(document)->view, arena_substring(arena, command, length),
                    command + length + (command[length] != 0), false, &edit, &error) ||
        !document_apply(document, &edit, 1, NULL, &error))
        guard_pass_on(&error);
    return now() - start;
}

static void measure_edits(void *context)
{
    const Order *order = context;
    const char *const *commands = order->family->command;
    Cost costs[MOST_WORDS][RUNS];
    for (int run = 0; run < RUNS; run++) {
        Error error = {0};
        Model *model = model_open(MODEL, &error);
        Document *document = model ? document_create(model, (Settings){0}, &error) : NULL;
        if (!document || !document_infer(document, NULL, &error))
            guard_pass_on(&error);
        for (int i = 0; commands[i]; i++)
            costs[i][run].seconds = time_edit(order->arena, document, commands[i]);
        document_close(document);
    }
    for (int i = 0; commands[i]; i++) {
        qsort(costs[i], RUNS, sizeof(Cost), by_seconds);
        printf("%-14s %8d nodes %9.1f ms   :%s\n", order->family->name, order->size,
               costs[i][RUNS / 2].seconds * 1000, commands[i]);
    }
}

static Cost measure(const char *program, Order order, Cost before)
{
    const Family *family = order.family;
    if (!run_in_child(write_model, order))
        guard_fail("the model %s was not written", family->name);
    if (family->is_edited) {
        if (!run_in_child(measure_edits, order))
            guard_fail("the edits of %s failed", family->name);
        return before;
    }
    const char *words[MOST_WORDS + 3] = {program};
    int count = 1;
    for (; family->command[count - 1]; count++)
        words[count] = family->command[count - 1];
    words[count] = MODEL;
    Cost cost = median(order.arena, words, family->status);
    printf("%-14s %8d %-5s %9.1f ms %7.1f MB", family->name, order.size,
           family->heavy      ? "MB"
           : family->is_table ? "cells"
                              : "nodes",
           cost.seconds * 1000, cost.megabytes);
    if (before.seconds > 0)
        printf("   x%.1f time, x%.1f memory", cost.seconds / before.seconds,
               cost.megabytes / before.megabytes);
    bool checks = strcmp(words[1], "check") == 0;
    if (checks && (family->heavy || (family == family_at(0) && order.size == COMPARED_NODES)))
        print_onnx(order.arena, cost);
    else if (family->heavy)
        print_copy(order.arena, cost);
    printf("\n");
    fflush(stdout);
    return cost;
}

typedef struct {
    Arena *arena;
    const char *program, *only;
    int size;
} Bench;

static void run_all(void *context)
{
    const Bench *bench = context;
    Text names = {.arena = bench->arena};
    bool ran = false;
    for (int i = 0; family_at(i); i++) {
        const Family *family = family_at(i);
        text_format(&names, " %s", family->name);
        if (bench->only && strcmp(bench->only, family->name) != 0)
            continue;
        int scale = family->costly ? 10 : 1;
        int first = bench->size ? bench->size : family->heavy ? MEGABYTES : FEWEST_NODES / scale;
        Cost cost = {0};
        for (int size = first;
             size == first || (!bench->size && !family->heavy && size <= MOST_NODES / scale); size *= 10)
            cost = measure(bench->program, (Order){bench->arena, family, size}, cost);
        ran = true;
    }
    if (!ran)
        guard_fail("the families are:%s", text_string(&names));
}

int main(int count, char **arguments)
{
    long size = count > 3 ? strtol(arguments[3], NULL, 10) : 0;
    if (count < 2 || count > 4 || (count == 4 && (size <= 0 || size > 10 * MOST_NODES))) {
        fprintf(stderr, "usage: %s PROGRAM [FAMILY [SIZE]]\n", arguments[0]);
        return EXIT_FAILURE;
    }
    Bench bench = {NULL, arguments[1], arguments[2], size};
    Error error = {0};
    bool done = guard_run_with_arena(&bench.arena, run_all, &bench, &error);
    if (!done)
        fprintf(stderr, "%s\n", error_message(&error));
    error_clear(&error);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
