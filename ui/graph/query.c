/* Parsing queries, and matching them against nodes and tensors. */
#include "ui/graph/query.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum { BY_WORD, BY_NAME, BY_OPERATOR, BY_TYPE, BY_SHAPE, BY_DIM, BY_PATTERN, BY_STATE, BY_COUNT } By;

static const QueryForm FORMS[BY_COUNT + 1] = {
    [BY_WORD] = {"attn", "Part of a name, module or operator, in any case; or a whole type or dim"},
    [BY_NAME] = {"name:attn", "Part of the name of a node, its module, its outputs or its weights"},
    [BY_OPERATOR] = {"op:Conv", "Exactly that operator: op:Conv does not find ConvTranspose"},
    [BY_TYPE] = {"type:f16", "An output of that element type"},
    [BY_SHAPE] = {"shape:[N,*,64]",
                  "An output of that shape, where * is any dim; the brackets alone will do"},
    [BY_DIM] = {"dim:768", "An output with that dim on any axis; dim:? for an unknown one"},
    [BY_PATTERN] = {"re:^/layer[12]/", "An extended regular expression, on names and operators"},
    [BY_STATE] = {"is:changed", "A shape that the edits changed; also is:unknown and is:finding"},
    [BY_COUNT] = {"!op:Constant", "Whatever the rest of the word does not match"},
};

typedef struct Word {
    By by;
    bool negated;
    const char *text;
    bool compiled;
    regex_t pattern;
    struct Word *next;
} Word;

struct Query {
    Arena *arena;
    Arena *scratch; /* Reset for each match. */
    const char *text;
    Word *words;
};

const QueryForm *query_form(int index)
{
    return index < COUNT_OF(FORMS) ? &FORMS[index] : NULL;
}

static char *without_spaces(Arena *arena, const char *text)
{
    char *copy = arena_string(arena, text), *end = copy;
    for (; *text; text++)
        if (*text != ' ')
            *end++ = *text;
    *end = '\0';
    return copy;
}

static void read_word(Arena *arena, Word *word, const char *text)
{
    word->negated = text[0] == '!' && text[1];
    word->text = text += word->negated;
    word->by = *text == '[' ? BY_SHAPE : BY_WORD;
    for (By by = BY_NAME; by < BY_COUNT; by++) {
        size_t length = strcspn(FORMS[by].example, ":") + 1;
        if (strncmp(text, FORMS[by].example, length) == 0) {
            word->by = by;
            word->text = text + length;
        }
    }
    if (word->by == BY_SHAPE)
        word->text = without_spaces(arena, word->text + (word->text[0] == '['));
    /* A plain word that looks like a pattern is tried as one too. */
    if (word->by == BY_PATTERN || (word->by == BY_WORD && strpbrk(text, "^$*+|\\["))) {
        int flags = REG_EXTENDED | REG_NOSUB | (word->by == BY_WORD ? REG_ICASE : 0);
        word->compiled = regcomp(&word->pattern, word->text, flags) == 0;
        if (!word->compiled && word->by == BY_PATTERN)
            guard_fail("'%s' is no regular expression", word->text);
    }
}

static void read_words(void *context)
{
    Query *query = context;
    query->text = arena_string(query->arena, query->text);
    query->scratch = arena_child(query->arena);
    for (const char *at = query->text, *end; *(at += strspn(at, " ")); at = end) {
        bool in_brackets = false;
        for (end = at; *end && (in_brackets || *end != ' '); end++)
            in_brackets = *end == '[' || (in_brackets && *end != ']');
        Word *word = NEW(query->arena, Word);
        word->next = query->words;
        query->words = word;
        read_word(query->arena, word, arena_substring(query->arena, at, end - at));
    }
}

Query *query_parse(const char *text)
{
    if (!text[strspn(text, " ")])
        return NULL;
    Query *query = calloc(1, sizeof *query);
    Error error = {0};
    if (query)
        *query = (Query){arena_create(), .text = text};
    if (!query || !query->arena || !guard_run(read_words, query, &error)) {
        query_destroy(query);
        guard_pass_on(&error);
    }
    return query;
}

void query_destroy(Query *query)
{
    if (!query)
        return;
    for (Word *word = query->words; word; word = word->next)
        if (word->compiled)
            regfree(&word->pattern);
    arena_destroy(query->arena);
    free(query);
}

const char *query_text(const Query *query)
{
    return query->text;
}

typedef struct {
    const Editor *editor;
    Arena *scratch;
    const Word *word;
} Match;

static bool text_matches(const Word *word, const char *text)
{
    return (word->by != BY_PATTERN && strcasestr(text, word->text)) ||
           (word->compiled && regexec(&word->pattern, text, 0, NULL, 0) == 0);
}

static bool dim_matches(const Match *match, const Dim *dim, const char *wanted, size_t length)
{
    const char *printed = without_spaces(match->scratch, dim_text(match->scratch, dim));
    return strlen(printed) == length && strncmp(printed, wanted, length) == 0;
}

static bool has_dim(const Match *match, Shape shape)
{
    for (int axis = 0; axis < shape.rank; axis++)
        if (dim_matches(match, shape.sizes[axis].dim, match->word->text, strlen(match->word->text)))
            return true;
    return false;
}

/* Until its closing bracket is typed, a shape matches all that start like it. */
static bool has_shape(const Match *match, Shape shape)
{
    const char *at = match->word->text;
    int position = 0;
    for (; *at && *at != ']'; position++, at += *at == ',') {
        size_t length = 0;
        for (int depth = 0; at[length] && at[length] != ']' && (depth || at[length] != ','); length++)
            depth += (at[length] == '(') - (at[length] == ')');
        if (position >= shape.rank)
            return false;
        int axis = analysis_shown_axis(match->editor->state->analysis, shape.rank, position);
        if ((length != 1 || *at != '*') && !dim_matches(match, shape.sizes[axis].dim, at, length))
            return false;
        at += length;
    }
    return !*at || position == shape.rank;
}

static bool starts_state(const Word *word, const char *state)
{
    return word->by == BY_STATE && strncasecmp(word->text, state, strlen(word->text)) == 0;
}

static bool result_matches(const Match *match, TensorId tensor)
{
    const Word *word = match->word;
    if (tensor == NO_ID)
        return false;
    const Fact *fact = editor_fact(match->editor, tensor);
    bool plain = word->by == BY_WORD;
    return ((plain || word->by == BY_NAME || word->by == BY_PATTERN) &&
            text_matches(word, view_tensor(editor_view(match->editor), tensor)->name)) ||
           ((plain || word->by == BY_TYPE) && fact->element &&
            fact->element == element_from_name(word->text)) ||
           ((plain || word->by == BY_DIM) && has_dim(match, fact->shape)) ||
           (word->by == BY_SHAPE && has_shape(match, fact->shape)) ||
           (starts_state(word, "changed") && editor_old_fact(match->editor, tensor)) ||
           (starts_state(word, "unknown") && !fact_is_known(fact));
}

static bool node_matches(const Match *match, NodeId id)
{
    const Word *word = match->word;
    const View *view = editor_view(match->editor);
    const Node *node = view_node(view, id);
    if (word->by == BY_OPERATOR)
        return strcasecmp(node->op_type, word->text) == 0;
    if (starts_state(word, "finding") && match->editor->digest.severity_levels[id])
        return true;
    if (word->by != BY_WORD && word->by != BY_NAME && word->by != BY_PATTERN)
        return false;
    for (int i = 0; i < node->input_count; i++) {
        const Tensor *operand = node->inputs[i] == NO_ID ? NULL : view_tensor(view, node->inputs[i]);
        if (operand && operand->data && text_matches(word, operand->name))
            return true;
    }
    return text_matches(word, node->name) || (word->by != BY_NAME && text_matches(word, node->op_type)) ||
           text_matches(word, module_path_of(match->scratch, view, id));
}

static bool place_matches(const Match *match, Place place)
{
    const View *view = editor_view(match->editor);
    NodeId id = place.node;
    if (id == NO_ID && place.tensor != NO_ID && match->word->by == BY_OPERATOR && !place.is_output)
        id = view_tensor(view, place.tensor)->producer;
    const Node *node = id == NO_ID ? NULL : view_node(view, id);
    for (int i = 0; node && place.tensor == NO_ID && i < node->output_count; i++)
        if (result_matches(match, node->outputs[i]))
            return true;
    return result_matches(match, place.tensor) || (node && node_matches(match, id));
}

bool query_matches(const Editor *editor, const Query *query, Place place, const char *row_text)
{
    arena_reset(query->scratch);
    for (const Word *word = query->words; word; word = word->next) {
        bool by_text = row_text && (word->by == BY_WORD || word->by == BY_PATTERN);
        bool found = !*word->text || (by_text ? text_matches(word, row_text) : false) ||
                     place_matches(&(Match){editor, query->scratch, word}, place);
        if (found == word->negated)
            return false;
    }
    return true;
}

bool query_matches_module(const Editor *editor, const Query *query, const Module *module)
{
    return query_matches(editor, query, NOWHERE, module->path) ||
           (*module->class_name && query_matches(editor, query, NOWHERE, module->class_name));
}

void query_highlight(const Query *query, Line *line)
{
    for (const Word *word = query->words; word; word = word->next)
        if (!word->negated && word->by <= BY_OPERATOR)
            line_highlight(line, word->text);
}
