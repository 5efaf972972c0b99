/*
 * The built-in looks set no background, and of 256 colours use only mid-tones, so that they read on light
 * and dark terminals alike. Whatever colour tells apart, an attribute or a glyph tells apart too.
 */
#include "ui/term/theme.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/arena.h"

enum { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE };

static const struct {
    const char *name, *purpose;
    int of_256, of_8;
    unsigned attributes, without_colour;
} STYLES[INK_COUNT] = {
    [INK_PLAIN] = {"plain", "Ordinary text", NO_COLOUR, NO_COLOUR},
    [INK_FAINT] = {"faint", "Labels, element types and old shapes", 244, NO_COLOUR},
    [INK_HEADING] = {"heading", "Headings and the file's name", NO_COLOUR, NO_COLOUR, LOOK_BOLD},
    [INK_BORDER] = {"border", "The lines between panes", 244, NO_COLOUR},
    [INK_FOCUS] = {"focus", "The title of the pane that takes the keys", 32, CYAN, LOOK_BOLD},
    [INK_CURSOR] = {"cursor", "The selected row", NO_COLOUR, NO_COLOUR, LOOK_REVERSE},
    [INK_KEY] = {"key", "Keys in the footer and in help", 32, CYAN, LOOK_BOLD},
    [INK_OPERATOR] = {"operator", "Operators", NO_COLOUR, NO_COLOUR, LOOK_BOLD},
    [INK_PRODUCT] = {"product", "In the drawing: convolutions, matrix products and attention", 68, BLUE,
                     LOOK_BOLD},
    [INK_COMBINING] = {"combining", "In the drawing: pools, norms and reductions", 71, GREEN, LOOK_BOLD},
    [INK_ELEMENTWISE] = {"elementwise", "In the drawing: activations and arithmetic", 136, YELLOW},
    [INK_MOVING] = {"moving", "In the drawing: operators that only rearrange", 244, NO_COLOUR},
    [INK_FIXED] = {"fixed", "Fixed dims", NO_COLOUR, NO_COLOUR},
    [INK_NAMED] = {"named", "Named dims and expressions", 134, MAGENTA, LOOK_UNDERLINE},
    [INK_UNKNOWN] = {"unknown", "Unknown dims", 166, RED, LOOK_BOLD},
    [INK_CHANGED] = {"changed", "Dims that the edits changed", 35, GREEN, LOOK_BOLD},
    [INK_OBSERVED] = {"observed", "Shapes seen in a run", 31, CYAN, LOOK_ITALIC},
    [INK_LANE] = {"lane", "Edges beside the node list", 244, NO_COLOUR},
    [INK_EDGE] = {"edge", "The selected node's edges", 32, CYAN, LOOK_BOLD},
    [INK_MATCH] = {"match", "Text that the search found", 172, YELLOW, LOOK_REVERSE},
    [INK_FIELD] = {"field", "The dim being edited", NO_COLOUR, NO_COLOUR, LOOK_REVERSE},
    [INK_GOOD] = {"good", "Success, and repairs", 35, GREEN},
    [INK_WARNING] = {"warning", "Warnings and questions", 172, YELLOW, 0, LOOK_BOLD},
    [INK_ERROR] = {"error", "Errors", 167, RED, LOOK_BOLD},
};

const char *style_name(Ink style)
{
    return STYLES[style].name;
}

const char *style_purpose(Ink style)
{
    return STYLES[style].purpose;
}

static int find_word(const char *const *words, int count, const char *word, size_t length)
{
    for (int i = 0; i < count; i++)
        if (strlen(words[i]) == length && strncasecmp(words[i], word, length) == 0)
            return i;
    return -1;
}

static bool read_colour(const char *word, size_t length, int *colour)
{
    static const char *const names[] = {"default", "black",   "red",  "green", "yellow",
                                        "blue",    "magenta", "cyan", "white"};
    int named = find_word(names, COUNT_OF(names), word, length);
    char *end;
    long number = strtol(word, &end, 10);
    if (named < 0 && (end != word + length || number < 0 || number > 255))
        return false;
    *colour = named >= 0 ? named + NO_COLOUR : number;
    return true;
}

static bool read_look(const char *text, Look *look, Error *error)
{
    static const char *const attributes[] = {"bold", "dim", "underline", "reverse", "italic"};
    *look = (Look){NO_COLOUR, NO_COLOUR, 0};
    int *colour = &look->colour;
    for (size_t length; *(text += strspn(text, " ")); text += length) {
        length = strcspn(text, " ");
        int attribute = find_word(attributes, COUNT_OF(attributes), text, length);
        if (attribute >= 0)
            look->attributes |= 1U << attribute;
        else if (length == 2 && strncasecmp(text, "on", 2) == 0)
            colour = &look->background;
        else if (!read_colour(text, length, colour))
            return error_set(error,
                             "'%.*s' is no colour or attribute; write a look such as 'bold red on 236'",
                             (int)length, text);
    }
    return true;
}

bool theme_set(Theme *theme, const char *style, const char *look, Error *error)
{
    for (int i = 0; i < INK_COUNT; i++)
        if (strcasecmp(STYLES[i].name, style) == 0)
            return theme->chosen[i] = read_look(look, &theme->looks[i], error);
    return error_set(error, "no style is called '%s'; onnxed(5) lists them", style);
}

Look theme_look(const Theme *theme, Ink style, int colours)
{
    Look look = {colours >= 256 ? STYLES[style].of_256 : STYLES[style].of_8, NO_COLOUR,
                 STYLES[style].attributes | (colours ? 0 : STYLES[style].without_colour)};
    Look chosen = theme->looks[style];
    if (theme->chosen[style] && chosen.colour < colours && chosen.background < colours)
        return chosen;
    if (!colours)
        look.colour = NO_COLOUR;
    return look;
}
