/* Reading the text in which an operator describes its operands. */
#include "infer/meaning.h"

#include <string.h>

static const char *const ROLE_NAMES[] = {
    [ROLE_UNKNOWN] = "-",   [ROLE_DATA] = "data", [ROLE_WEIGHT] = "weight",   [ROLE_STATE] = "state",
    [ROLE_SIZES] = "sizes", [ROLE_AXES] = "axes", [ROLE_INDICES] = "indices", [ROLE_SETTING] = "setting",
};

/* One operand's word, taken apart. */
typedef struct {
    const char *role, *axes;
    int role_length, axes_length;
    const char *next; /* The word after it; the word itself if it repeats; NULL after the last. */
} Word;

static Word read_word(const char *text)
{
    Word word = {text, .role_length = strcspn(text, ": .")};
    word.axes = text + word.role_length + (text[word.role_length] == ':');
    word.axes_length = strcspn(word.axes, " .");
    const char *end = word.axes + word.axes_length;
    word.next = *end == ' ' ? end + 1 : *end == '.' ? text : NULL;
    return word;
}

static Word word_of(const Meaning *meaning, int operand)
{
    Word word = read_word(meaning->operands);
    for (int i = 0; i < operand && word.next != word.role; i++)
        word = read_word(word.next ? word.next : "-...");
    return word;
}

/* -1 for a word that is no role. */
static int role_of(Word word)
{
    for (int role = 0; role < COUNT_OF(ROLE_NAMES); role++)
        if (ROLE_NAMES[role][0] == word.role[0] &&
            strncmp(ROLE_NAMES[role], word.role, word.role_length) == 0 &&
            !ROLE_NAMES[role][word.role_length])
            return role;
    return -1;
}

Role operand_role(const Meaning *meaning, int operand)
{
    int role = role_of(word_of(meaning, operand));
    return role < 0 ? ROLE_UNKNOWN : role;
}

int operand_with_role(const Meaning *meaning, Role role)
{
    Word word = read_word(meaning->operands);
    for (int operand = 0;; operand++, word = read_word(word.next)) {
        if (role_of(word) == (int)role)
            return operand;
        if (!word.next || word.next == word.role)
            return -1;
    }
}

/* In "bw*c" at rank 4, axis 0 is b, axes 1 and 2 are w, and axis 3 is c. */
static char letter_of(Word word, int axis, int rank)
{
    const char *star = memchr(word.axes, '*', word.axes_length);
    int before = star ? star - word.axes - 1 : word.axes_length;
    int after = star ? word.axes_length - before - 2 : 0;
    if (axis < 0 || axis >= rank || (star ? rank < before + after : rank != before))
        return AXIS_UNKNOWN;
    return word.axes[axis < before ? axis : axis >= rank - after ? word.axes_length - (rank - axis) : before];
}

AxisUse axis_use_at_rank(const Site *site, int operand, int axis, int rank)
{
    char letter = letter_of(word_of(site->meaning, operand), axis, rank);
    return letter == 'f' ? site->meaning->axis_use(site, operand, axis, rank) : (AxisUse)letter;
}

AxisUse axis_use(const Site *site, int operand, int axis)
{
    return axis_use_at_rank(site, operand, axis, operand_shape(site, operand).rank);
}

bool names_a_batch(const Meaning *meaning)
{
    return strstr(meaning->operands, ":b");
}

bool operand_has_batch(const Site *site, int operand)
{
    for (int axis = 0; axis < operand_shape(site, operand).rank; axis++)
        if (axis_use(site, operand, axis) == AXIS_BATCH)
            return true;
    return false;
}

bool only_measures(const Meaning *meaning)
{
    return strcmp(meaning->operands, "data:m*") == 0 && meaning->result != RESULT_RANDOM;
}

bool meaning_is_well_formed(const Meaning *meaning)
{
    for (Word word = read_word(meaning->operands);; word = read_word(word.next)) {
        const char *star = memchr(word.axes, '*', word.axes_length);
        if (role_of(word) < 0 || (int)strspn(word.axes, "?abcfmrstw*") != word.axes_length ||
            star == word.axes || star != memrchr(word.axes, '*', word.axes_length) ||
            (memchr(word.axes, 'f', word.axes_length) && !meaning->axis_use))
            return false;
        if (!word.next || word.next == word.role)
            return !word.next || strcmp(word.axes + word.axes_length, "...") == 0;
    }
}
