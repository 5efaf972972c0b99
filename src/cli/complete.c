/* Completing commands, options, and the names in the model that the line mentions. */
#include "cli/complete.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

static const View *open_view(const Completion *completion)
{
    const char *path = regular_file(completion, completion->model);
    return path ? view_create(completion->call->arena, call_open_model(completion->call, path)) : NULL;
}

/* What there is to repair depends on the other edits of the line, so they are applied. */
static void offer_repairs(Completion *completion)
{
    Call *call = completion->call;
    const char *path = regular_file(completion, completion->model);
    if (!path)
        return;
    call->arguments = completion->edits;
    PUSH(call->arena, call->arguments.operands, path);
    for (int i = 0; i < call->arguments.options.count; i++) {
        Given *given = &call->arguments.options.items[i];
        if (given->id == OPTION_RECIPE)
            given->value = regular_file(completion, given->value);
        if (!given->value)
            return;
    }
    Notes arguments = repair_arguments(call->arena, call_open_quietly(call));
    for (int i = 0; i < arguments.count; i++)
        offer(completion, arguments.items[i], "");
}

static void offer_from_inputs(Completion *completion)
{
    const View *view = open_view(completion);
    Notes names = view ? query_input_names(completion->call->arena, view, completion->option == OPTION_DIM)
                       : (Notes){0};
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
        if (!view_tensor(view, id)->data)
            offer(completion, view_tensor(view, id)->name, ending);
}

static void offer_values(Completion *completion)
{
    static const char *const policies[] = {"keep", "all", "none"};
    OptionId id = completion->option;
    if (id == OPTION_INPUT || id == OPTION_DIM || id == OPTION_FEED)
        offer_from_inputs(completion);
    if (id == OPTION_EXPECT)
        offer_outputs(completion);
    if (id == OPTION_CHOOSE)
        offer_repairs(completion);
    if (id == OPTION_DECLARE || id == OPTION_FROM || id == OPTION_TO)
        offer_tensors(completion, id == OPTION_DECLARE ? "=" : "");
    for (int i = 0; id == OPTION_SHAPES && i < COUNT_OF(policies); i++)
        offer(completion, policies[i], "");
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
    const Option *option = option_get(completion->option);
    const char *typed = completion->words.items[completion->current] + strlen(completion->lead);
    return option->is_path && (!starts_with(option->value, "NAME=") || strchr(typed, '='));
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
