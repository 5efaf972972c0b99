/* Completing commands, options, and the names in the model that the line mentions. */
#include "cli/complete.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analyze/cost.h"
#include "base/escape.h"
#include "document/queries.h"
#include "report/questions.h"
#include "target/target.h"

typedef struct {
    Call *call;
    VECTOR(const char *) words;
    int current;
    char quote; /* Open at the cursor, or 0. */
    const Command *command;
    const char *model;
    int operands_before;
    OptionId option;  /* Whose value the word is, or OPTION_COUNT. */
    const char *lead; /* "--input=", if that starts the word. */
    Arguments edits;  /* The options that are edits, apart from the word at the cursor. */
    int edits_before; /* How many of them stand before the cursor. */
    Map offered;
} Completion;

/* Adds the words of a piece of shell, the last of which may be empty. Returns the quote left open. */
static char split_words(Completion *completion, const char *line)
{
    Arena *arena = completion->call->arena;
    Text word = {.arena = arena};
    char quote = 0;
    for (; *line; line++) {
        if (*line == '\\' && quote != '\'' && line[1]) {
            text_append_char(&word, *++line);
        } else if (quote ? *line == quote : *line == '\'' || *line == '"') {
            quote = quote ? 0 : *line;
        } else if (quote || *line != ' ') {
            text_append_char(&word, *line);
        } else if (word.count) {
            PUSH(arena, completion->words, text_string(&word));
            word = (Text){.arena = arena};
        }
    }
    PUSH(arena, completion->words, text_string(&word));
    return quote;
}

static void read_operand(Completion *completion, int index)
{
    const char *word = completion->words.items[index];
    if (!completion->command && !completion->model && command_find(word)) {
        completion->command = command_find(word);
        return;
    }
    completion->model = completion->model ? completion->model : word;
    completion->operands_before += index < completion->current;
}

static void note_edit(Completion *completion, OptionId id, const char *value)
{
    if (TAKES_EDITS >> id & 1)
        PUSH(completion->call->arena, completion->edits.options, (Given){id, value ? value : ""});
}

static void read_words(Completion *completion)
{
    for (int i = 1; i < completion->words.count; i++) {
        const char *word = completion->words.items[i], *value = NULL;
        OptionId id = option_find(word, &value);
        if (i <= completion->current)
            completion->edits_before = completion->edits.options.count;
        if (i == completion->current && value && word[1] == '-') {
            completion->option = id;
            completion->lead = arena_substring(completion->call->arena, word, value - word);
        } else if (i == completion->current || !*word) {
            continue;
        } else if (id != OPTION_COUNT && option_get(id)->value && !value) {
            if (++i == completion->current)
                completion->option = id;
            else if (i < completion->words.count)
                note_edit(completion, id, completion->words.items[i]);
        } else if (id != OPTION_COUNT) {
            note_edit(completion, id, value);
        } else if (*word != '-') {
            read_operand(completion, i);
        }
    }
}

/* A name that would have to be escaped on the screen cannot be typed either. */
static void offer(Completion *completion, const char *name, const char *ending)
{
    Report *out = &completion->call->out;
    const char *word = completion->words.items[completion->current];
    const char *candidate = arena_format(out->arena, "%s%s%s", completion->lead, name, ending);
    if (strncmp(candidate, word, strlen(word)) != 0 || map_get(&completion->offered, candidate) != MAP_ABSENT)
        return;
    map_put(&completion->offered, candidate, 0);
    Text shown = {.arena = out->arena};
    escape_for_terminal(&shown, candidate);
    if (strcmp(text_string(&shown), candidate) == 0)
        report_line(out, STYLE_PLAIN, "%s", candidate);
}

/* The path with ~ expanded. NULL unless it is a regular file: reading a pipe would hang the shell. */
static const char *regular_file(const Completion *completion, const char *path)
{
    const char *home = getenv("HOME");
    if (path && home && strncmp(path, "~/", 2) == 0)
        path = arena_format(completion->call->arena, "%s%s", home, path + 1);
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISREG(status.st_mode) ? path : NULL;
}

/* With these edits applied; NULL if that would read anything but regular files. */
static const State *open_edited(Completion *completion, Arguments edits)
{
    Call *call = completion->call;
    const char *path = regular_file(completion, completion->model);
    if (!path)
        return NULL;
    call->arguments = edits;
    PUSH(call->arena, call->arguments.operands, path);
    for (int i = 0; i < call->arguments.options.count; i++) {
        Given *given = &call->arguments.options.items[i];
        const char *file = given->id == OPTION_BIND ? strstr(given->value, "=@") : NULL;
        if (given->id == OPTION_RECIPE)
            given->value = regular_file(completion, given->value);
        if (!given->value || (file && !regular_file(completion, file + strlen("=@"))))
            return NULL;
    }
    return call_open_quietly(call);
}

/* A name means what the edits before it left; but all ends of one cut are those of the uncut graph. */
static const View *open_view(Completion *completion)
{
    const OptionSet cut = TAKES(FROM) | TAKES(TO);
    const OptionSet naming =
        cut | TAKES(RENAME) | TAKES(BIND) | TAKES(ADD_OUTPUT) | TAKES(DROP_OUTPUT) | TAKES(RECIPE);
    Arguments edits = completion->edits;
    edits.options.count = completion->edits_before;
    while (edits.options.count &&
           cut >> completion->option & cut >> edits.options.items[edits.options.count - 1].id & 1)
        edits.options.count--;
    for (int i = 0; i < edits.options.count; i++) {
        if (naming >> edits.options.items[i].id & 1) {
            const State *state = open_edited(completion, edits);
            return state ? state->view : NULL;
        }
    }
    const char *path = regular_file(completion, completion->model);
    return path ? view_create(completion->call->arena, call_open_model(completion->call, path)) : NULL;
}

/* What there is to repair depends on the other edits of the line, so they are applied. */
static void offer_repairs(Completion *completion)
{
    const State *state = open_edited(completion, completion->edits);
    Notes arguments = state ? repair_arguments(completion->call->arena, state) : (Notes){0};
    for (int i = 0; i < arguments.count; i++)
        offer(completion, arguments.items[i], "");
}

static const char *typed_value(const Completion *completion)
{
    return completion->words.items[completion->current] + strlen(completion->lead);
}

static void offer_edit_words(Completion *completion, EditKind kind)
{
    const View *view = open_view(completion);
    Notes words =
        view ? query_edit_words(completion->call->arena, view, kind, typed_value(completion)) : (Notes){0};
    for (int i = 0; i < words.count; i++)
        offer(completion, words.items[i], "");
}

static void offer_from_inputs(Completion *completion)
{
    const View *view = open_view(completion);
    bool dims = completion->option == OPTION_DIM || completion->option == OPTION_AT;
    Notes names = view ? query_input_names(completion->call->arena, view, dims) : (Notes){0};
    for (int i = 0; i < names.count; i++)
        offer(completion, names.items[i], "=");
}

static void offer_outputs(Completion *completion)
{
    const View *view = open_view(completion);
    ValueInfos outputs = view ? view_scope(view, MAIN_SCOPE)->outputs : (ValueInfos){0};
    for (int i = 0; i < outputs.count; i++)
        offer(completion, outputs.items[i].name, "=");
}

static void offer_tensors(Completion *completion, const char *ending)
{
    const View *view = open_view(completion);
    for (TensorId id = 0; view && id < view->tensors.count; id++)
        if (!view_tensor(view, id)->data && !view_tensor(view, id)->removed)
            offer(completion, view_tensor(view, id)->name, ending);
}

static void offer_values(Completion *completion)
{
    static const char *const policies[] = {"keep", "all", "none"};
    OptionId id = completion->option;
    if (id == OPTION_INPUT || id == OPTION_DIM || id == OPTION_AT || id == OPTION_FEED)
        offer_from_inputs(completion);
    if (id == OPTION_EXPECT)
        offer_outputs(completion);
    if (id == OPTION_CHOOSE)
        offer_repairs(completion);
    if (id == OPTION_DECLARE)
        offer_tensors(completion, "=");
    if (id >= OPTION_RENAME && id <= OPTION_METADATA)
        offer_edit_words(completion, edit_kind(option_get(id)->name));
    for (int i = 0; id == OPTION_SHAPES && i < COUNT_OF(policies); i++)
        offer(completion, policies[i], "");
    if (id == OPTION_FORMAT) {
        offer(completion, "text", "");
        offer(completion, "dot", "");
    }
    for (CostOrder order = 0; id == OPTION_SORT && order < COST_ORDER_COUNT; order++)
        offer(completion, cost_order_name(order), "");
    for (int i = 0; id == OPTION_TARGET && target_builtin_name(i); i++)
        offer(completion, target_builtin_name(i), "");
}

static void offer_options(Completion *completion)
{
    OptionSet options = (completion->command ? completion->command : &EDITOR_COMMAND)->options;
    options |= TAKES(HELP) | TAKES(VERSION);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (options >> id & 1)
            offer(completion, "--", option_get(id)->name);
}

static bool wants_axis(const Completion *completion)
{
    return completion->command && completion->operands_before == 1 &&
           strstr(completion->command->usage, "TENSOR[AXIS]");
}

static bool wants_file(const Completion *completion)
{
    if (completion->option == OPTION_COUNT)
        return *completion->words.items[completion->current] != '-' && !wants_axis(completion);
    if (completion->option == OPTION_BIND)
        return strstr(typed_value(completion), "=@");
    const Option *option = option_get(completion->option);
    return option->is_path && (!starts_with(option->value, "NAME=") || strchr(typed_value(completion), '='));
}

void complete(Call *call, const char *before, const char *after)
{
    Completion completion = {call, .option = OPTION_COUNT, .lead = "", .offered = {.arena = call->arena}};
    completion.quote = split_words(&completion, before);
    completion.current = completion.words.count - 1;
    split_words(&completion, after + strcspn(after, " "));
    read_words(&completion);
    const char *word = completion.words.items[completion.current];
    report_line(&call->out, STYLE_PLAIN, "%s", wants_file(&completion) ? "files" : "words");
    report_line(&call->out, STYLE_PLAIN, "%s", word);
    report_line(&call->out, STYLE_PLAIN, "%.1s", &completion.quote);
    if (completion.option != OPTION_COUNT)
        offer_values(&completion);
    else if (*word == '-')
        offer_options(&completion);
    else if (wants_axis(&completion))
        offer_tensors(&completion, "[");
    else
        for (int i = 0; !completion.command && !completion.operands_before && command_at(i); i++)
            if (*command_at(i)->name)
                offer(&completion, command_at(i)->name, "");
}
