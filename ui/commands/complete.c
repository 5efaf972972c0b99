/* The words that each kind of argument offers. */
#include "ui/commands/complete.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "document/queries.h"
#include "report/questions.h"
#include "target/target.h"
#include "ui/commands/commands.h"
#include "ui/files.h"

typedef struct {
    Arena *arena;
    const char *typed;
    Completions completions;
    Map seen;
} Offer;

static void offer_word(Offer *offer, const char *word, const char *suffix)
{
    if (strncmp(word, offer->typed, strlen(offer->typed)) != 0)
        return;
    word = arena_format(offer->arena, "%s%s", word, suffix);
    if (map_get(&offer->seen, word) == MAP_ABSENT)
        PUSH(offer->arena, offer->completions.words, word);
    map_put(&offer->seen, word, 1);
}

static void offer_files(Offer *offer)
{
    const char *slash = strrchr(offer->typed, '/');
    int length = offer->completions.unlisted = slash ? slash + 1 - offer->typed : 0;
    const char *folder = arena_substring(offer->arena, offer->typed, length);
    DIR *listing = opendir(length ? files_expand(offer->arena, folder) : ".");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct stat status;
        bool is_folder = fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
        if (entry->d_name[0] != '.' || offer->typed[length] == '.')
            offer_word(offer, arena_format(offer->arena, "%s%s", folder, entry->d_name),
                       is_folder ? "/" : "");
    }
    if (listing)
        closedir(listing);
}

static void offer_argument(Offer *offer, const Editor *editor, const CommandInfo *command)
{
    const View *view = editor_view(editor);
    Argument kind = command->argument;
    Notes names = query_input_names(offer->arena, view, kind == ARGUMENT_DIM);
    for (int i = 0; (kind == ARGUMENT_INPUT || kind == ARGUMENT_DIM) && i < names.count; i++)
        offer_word(offer, names.items[i], "=");
    for (TensorId id = 0; kind == ARGUMENT_TENSOR && id < view->tensors.count; id++)
        if (!view_tensor(view, id)->removed)
            offer_word(offer, view_tensor(view, id)->name, "");
    Notes words = kind == ARGUMENT_INTERFACE
                      ? query_edit_words(offer->arena, view, edit_kind(command->name), offer->typed)
                      : (Notes){0};
    for (int i = 0; i < words.count; i++)
        offer_word(offer, words.items[i], "");
    const char *file = edit_kind(command->name) == EDIT_BIND ? strstr(offer->typed, "=@") : NULL;
    if (file) {
        offer->completions.start += file + strlen("=@") - offer->typed;
        offer->typed = file + strlen("=@");
    }
    for (int i = 0; kind == ARGUMENT_TARGET && target_builtin_name(i); i++)
        offer_word(offer, target_builtin_name(i), "");
    Notes answers = kind == ARGUMENT_REPAIR ? repair_arguments(offer->arena, editor->state) : (Notes){0};
    for (int i = 0; i < answers.count; i++)
        offer_word(offer, answers.items[i], "");
    if (file || kind == ARGUMENT_FILE || (kind == ARGUMENT_TARGET && !offer->completions.words.count))
        offer_files(offer);
    for (const char *at = command->usage; kind == ARGUMENT_CHOICE && *at;) {
        size_t length = strcspn(at, "|");
        offer_word(offer, arena_substring(offer->arena, at, length), "");
        at += length + (at[length] != '\0');
    }
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

Completions complete_line(const Editor *editor, Arena *arena, const char *line)
{
    size_t name = strcspn(line, " "), start = line[name] ? name + strspn(line + name, " ") : 0;
    Offer offer = {arena, line + start, {start}, {.arena = arena}};
    const CommandInfo *command = command_named(arena_substring(arena, line, name));
    for (int i = 0; !start && command_info(i); i++)
        offer_word(&offer, command_info(i)->name, *command_info(i)->usage ? " " : "");
    if (start && command)
        offer_argument(&offer, editor, command);
    Completions *found = &offer.completions;
    if (!found->words.count)
        return *found;
    qsort(found->words.items, found->words.count, sizeof *found->words.items, compare_words);
    const char *first = found->words.items[0], *last = found->words.items[found->words.count - 1];
    size_t shared = strlen(first);
    while (shared && (strncmp(first, last, shared) != 0 || (first[shared] & 0xC0) == 0x80))
        shared--;
    found->shared = arena_substring(arena, first, shared);
    return *found;
}
