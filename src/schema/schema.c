/* Finding a row of the table, and reading its notation. */
#include "schema/schema.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "schema/table.h"

static const struct {
    const char *word, *title;
} KINDS[] = {
    [ATTRIBUTE_UNKNOWN] = {"", "of no known kind"},
    [ATTRIBUTE_FLOAT] = {"float", "a float"},
    [ATTRIBUTE_INT] = {"int", "an integer"},
    [ATTRIBUTE_STRING] = {"string", "a string"},
    [ATTRIBUTE_TENSOR] = {"tensor", "a tensor"},
    [ATTRIBUTE_GRAPH] = {"graph", "a graph"},
    [ATTRIBUTE_FLOATS] = {"floats", "a list of floats"},
    [ATTRIBUTE_INTS] = {"ints", "a list of integers"},
    [ATTRIBUTE_STRINGS] = {"strings", "a list of strings"},
    [ATTRIBUTE_TENSORS] = {"tensors", "a list of tensors"},
    [ATTRIBUTE_GRAPHS] = {"graphs", "a list of graphs"},
    [ATTRIBUTE_SPARSE_TENSOR] = {"sparse_tensor", "a sparse tensor"},
    [ATTRIBUTE_SPARSE_TENSORS] = {"sparse_tensors", "a list of sparse tensors"},
    [ATTRIBUTE_TYPE] = {"type_proto", "a type"},
    [ATTRIBUTE_TYPES] = {"type_protos", "a list of types"},
};

/* Ends `text` at the first `mark`, and gives what stood after it; NULL if there is none. */
static char *cut_at(char *text, char mark)
{
    char *at = strchr(text, mark);
    if (at)
        *at++ = '\0';
    return at;
}

static Formals read_formals(Arena *arena, const char *text)
{
    Formals formals = {0};
    for (char *word = arena_string(arena, text), *next; word && *word; word = next) {
        next = cut_at(word, ' ');
        const char *type = cut_at(word, ':');
        if (type)
            PUSH(arena, formals,
                 (Formal){word, type[0] - 'A', type[1] == '?', type[1] == '+' || type[1] == '*',
                          type[1] == '*'});
    }
    return formals;
}

static void read_attributes(Arena *arena, const char *text, Schema *schema)
{
    for (char *word = arena_string(arena, text), *next; word && *word; word = next) {
        next = cut_at(word, ' ');
        FormalAttribute formal = {word, .words = cut_at(word, '=')};
        formal.required = cut_at(word, '!');
        const char *kind = cut_at(word, ':');
        for (int i = 0; kind && i < COUNT_OF(KINDS); i++)
            if (strcmp(KINDS[i].word, kind) == 0)
                formal.kind = i;
        PUSH(arena, schema->attributes, formal);
    }
}

static Types read_types(const char **text)
{
    char *end = NULL;
    long place = strtol(*text, &end, 10);
    *text = *end ? end + 1 : end;
    return SCHEMA_TYPES[place];
}

static const Schema *read_row(Arena *arena, const SchemaRow *row)
{
    Schema *schema = NEW(arena, Schema);
    *schema = (Schema){row->domain,
                       row->name,
                       row->since,
                       row->expands_from,
                       .standard = row->flags & STANDARD,
                       .in_runtime = row->flags & RUNTIME,
                       .removed = row->flags & REMOVED,
                       .lenient = row->flags & LENIENT,
                       .inputs = read_formals(arena, row->inputs),
                       .outputs = read_formals(arena, row->outputs),
                       .gaps = row->gaps};
    read_attributes(arena, row->attributes, schema);
    for (const char *text = row->types; *text;)
        PUSH(arena, schema->types, read_types(&text));
    for (const char *text = row->kernels; *text;)
        PUSH(arena, schema->kernels, read_types(&text));
    return schema;
}

int schema_expansion_gap(const Schema *schema, int64_t opset, const ElementType *elements)
{
    int gap = -1;
    for (const char *text = schema->gaps; text && *text;) {
        char *colon = NULL;
        if (strtol(text, &colon, 10) > opset)
            break;
        text = colon + 1;
        gap = -1;
        for (int i = 0; i < schema->types.count; i++) {
            TypeSet lacking = read_types(&text).tensors;
            if (gap < 0 && elements[i] > ELEMENT_UNKNOWN && elements[i] < ELEMENT_COUNT &&
                lacking >> elements[i] & 1U)
                gap = i;
        }
    }
    return gap;
}

static int compare_operator(const SchemaRow *row, const char *domain, const char *name)
{
    int domains = strcmp(row->domain, domain);
    return domains ? domains : strcmp(row->name, name);
}

/* The place of the first row that stands after this operator at this opset. */
static int place_after(const char *domain, const char *name, int64_t opset)
{
    int low = 0, high = SCHEMA_ROW_COUNT;
    while (low < high) {
        int middle = (low + high) / 2, order = compare_operator(&SCHEMA_ROWS[middle], domain, name);
        if (order < 0 || (order == 0 && SCHEMA_ROWS[middle].since <= opset))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* NULL unless the row at that place is of this operator. */
static const Schema *read_if_same(Arena *arena, int place, const char *domain, const char *name)
{
    bool same =
        place >= 0 && place < SCHEMA_ROW_COUNT && !compare_operator(&SCHEMA_ROWS[place], domain, name);
    return same ? read_row(arena, &SCHEMA_ROWS[place]) : NULL;
}

const Schema *schema_find(Arena *arena, const char *domain, const char *name, int64_t opset)
{
    int place = place_after(domain, name, opset);
    const Schema *found = read_if_same(arena, place - 1, domain, name);
    return found ? found : read_if_same(arena, place, domain, name);
}

const Schema *schema_earlier(Arena *arena, const Schema *schema)
{
    int place = place_after(schema->domain, schema->name, schema->since);
    return read_if_same(arena, place - 2, schema->domain, schema->name);
}

const Schema *schema_later(Arena *arena, const Schema *schema)
{
    int place = place_after(schema->domain, schema->name, schema->since);
    return read_if_same(arena, place, schema->domain, schema->name);
}

const Schema *schema_near_miss(Arena *arena, const char *domain, const char *name)
{
    const SchemaRow *found = NULL;
    for (const SchemaRow *row = SCHEMA_ROWS; row < SCHEMA_ROWS + SCHEMA_ROW_COUNT; row++)
        if (strcasecmp(row->name, name) == 0 && (!found || strcmp(row->domain, domain) == 0))
            found = row;
    return found ? read_row(arena, found) : NULL;
}

int schema_latest_opset(const char *domain)
{
    const Opset *known = SCHEMA_DOMAINS;
    while (known->domain && strcmp(known->domain, domain) != 0)
        known++;
    return known->version;
}

int schema_input_named(const Schema *schema, const char *name)
{
    /* The one attribute that got another name as it became an operand. */
    if (strcmp(schema->name, "Pad") == 0 && strcmp(name, "value") == 0 && schema->standard)
        name = "constant_value";
    for (int i = 0; i < schema->inputs.count; i++)
        if (strcasecmp(schema->inputs.items[i].name, name) == 0)
            return i;
    return -1;
}

const FormalAttribute *schema_attribute(const Schema *schema, const char *name)
{
    for (int i = 0; i < schema->attributes.count; i++)
        if (strcmp(schema->attributes.items[i].name, name) == 0)
            return &schema->attributes.items[i];
    return NULL;
}

bool schema_refuses_attribute(const Schema *schema, const char *name)
{
    /* Names that start with two underscores are left to tools. */
    return !schema->lenient && !starts_with(name, "__") && !schema_attribute(schema, name);
}

bool attribute_allows_word(const FormalAttribute *formal, const char *word)
{
    for (const char *at = formal->words; at && *at; at += *at == '|') {
        size_t length = strcspn(at, "|");
        if (strncmp(at, word, length) == 0 && !word[length])
            return true;
        at += length;
    }
    return !formal->words;
}

const char *attribute_kind_title(AttributeKind kind)
{
    return KINDS[(int)kind < COUNT_OF(KINDS) ? kind : ATTRIBUTE_UNKNOWN].title;
}

const char *types_text(Arena *arena, Types types)
{
    static const char *const CONTAINERS[] = {
        [TYPE_SEQUENCE] = "a sequence", [TYPE_MAP] = "a map", [TYPE_OPTIONAL] = "an optional"};
    Notes names = {0};
    for (ElementType element = ELEMENT_UNKNOWN + 1; element < ELEMENT_COUNT; element++)
        if (types.tensors >> element & 1U)
            PUSH(arena, names, element_name(element));
    for (int kind = TYPE_SEQUENCE; kind < COUNT_OF(CONTAINERS); kind++)
        if (types.containers >> kind & 1U)
            PUSH(arena, names, CONTAINERS[kind]);
    Text text = {.arena = arena};
    for (int i = 0; i < names.count; i++)
        text_format(&text, "%s%s", !i ? "" : i + 1 < names.count ? ", " : " or ", names.items[i]);
    return text_string(&text);
}
