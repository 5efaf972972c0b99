/*
 * From libyaml's events to a tree. An alias shares its anchor's tree, but counts toward the limits as if it
 * were written out, so whoever walks the result needs no care of their own.
 */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <yaml.h>

#include "base/base64.h"
#include "base/escape.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/typography.h"
#include "base/yaml_tree.h"

typedef struct {
    Tree tree;
    int64_t weight; /* Bytes, written out. */
    int height;     /* Collections inside collections. */
} Parsed;

typedef struct {
    Arena *arena;
    const char *file;
    const uint8_t *bytes;
    size_t size;
    yaml_parser_t parser;
    yaml_event_t event;
    Map anchor_names;
    VECTOR(Parsed) anchors;
    const Tree *root;
} Reader;

/* What a line that does not parse most likely lacks. */
static const char *hint_for_line(const Reader *reader, size_t line)
{
    size_t at = 0;
    for (; at < reader->size && line; at++)
        line -= reader->bytes[at] == '\n';
    const uint8_t *start = reader->bytes + at, *end = memchr(start, '\n', reader->size - at);
    size_t length = end ? (size_t)(end - start) : reader->size - at;
    static const char *const hints[][2] = {
        {"```", "; remove the ``` lines, which are Markdown"},
        {"\t", "; indent with spaces, not tabs"},
        {"?", "; a bare ? means something else in YAML, so write \"?\" or null"},
        {"*", "; put a name that holds * in double quotes"},
        {":[", "; a key's colon needs a space after it"},
        {"]:", "; put a name that holds brackets in double quotes"},
    };
    for (int i = 0; i < COUNT_OF(hints); i++)
        if (memmem(start, length, hints[i][0], strlen(hints[i][0])))
            return hints[i][1];
    /* It breaks a later line than its own. */
    if (memmem(reader->bytes, at + length, "\xc2\xa0", 2))
        return "; replace the no-break spaces up to here by plain ones";
    return "";
}

static _Noreturn void fail_to_parse(const Reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        guard_out_of_memory();
    size_t line = parser->problem_mark.line;
    if (parser->error == YAML_READER_ERROR) {
        for (size_t at = 0; at < parser->problem_offset && at < reader->size; at++)
            line += reader->bytes[at] == '\n';
        guard_fail("%s:%zu: %s; it must be YAML text, saved as UTF-8", reader->file, line + 1,
                   parser->problem);
    }
    if (parser->context && parser->context_mark.line != line)
        guard_fail("%s:%zu: %s, %s that starts on line %zu%s", reader->file, line + 1, parser->problem,
                   parser->context, parser->context_mark.line + 1, hint_for_line(reader, line));
    guard_fail("%s:%zu: %s%s", reader->file, line + 1, parser->problem, hint_for_line(reader, line));
}

static void advance(Reader *reader)
{
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event))
        fail_to_parse(reader);
}

static int current_line(const Reader *reader)
{
    return (int)reader->event.start_mark.line + 1;
}

static void check_limits(const Reader *reader, int depth, int64_t weight)
{
    if (depth > LIMIT_YAML_DEPTH)
        guard_fail("%s:%d: lists and maps are nested more than %d deep", reader->file, current_line(reader),
                   LIMIT_YAML_DEPTH);
    if (weight > LIMIT_YAML_BYTES)
        guard_fail("%s:%d: with its aliases written out, the file would pass %d bytes", reader->file,
                   current_line(reader), LIMIT_YAML_BYTES);
}

static Parsed parse_alias(Reader *reader, int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    int found = map_get(&reader->anchor_names, name);
    if (found == MAP_ABSENT)
        guard_fail("%s:%d: *%s is an alias of nothing above it; put a name that starts with * in quotes",
                   reader->file, current_line(reader), name);
    check_limits(reader, depth + reader->anchors.items[found].height, 0);
    return reader->anchors.items[found];
}

static bool has_tag(const yaml_event_t *scalar, const char *tag)
{
    return scalar->data.scalar.tag && strcmp((const char *)scalar->data.scalar.tag, tag) == 0;
}

static const char *decode_binary(const Reader *reader, const char *text)
{
    Text bytes = {.arena = reader->arena};
    if (!base64_decode(&bytes, text))
        guard_fail("%s:%d: what follows !!binary must be base64", reader->file, current_line(reader));
    return string_from_bytes(reader->arena, (const uint8_t *)text_string(&bytes), bytes.count);
}

static void parse_scalar(Reader *reader, Parsed *parsed)
{
    const yaml_event_t *event = &reader->event;
    const char *text = string_from_bytes(reader->arena, event->data.scalar.value, event->data.scalar.length);
    bool binary = has_tag(event, "tag:yaml.org,2002:binary");
    bool null = event->data.scalar.plain_implicit &&
                (!*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0);
    parsed->tree.kind = null ? TREE_NULL : TREE_SCALAR;
    parsed->tree.text = binary ? decode_binary(reader, text) : text;
    parsed->tree.plain = plain_text(reader->arena, parsed->tree.text);
    parsed->tree.tagged = binary || has_tag(event, YAML_STR_TAG);
    parsed->tree.quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    parsed->weight = (int64_t)event->data.scalar.length + 1;
}

static Parsed parse_value(Reader *reader, int depth);

/* The key is the last of `keys`. */
static void check_key(Map *seen, const Tree *keys, int count)
{
    const Tree *key = &keys[count - 1];
    if (key->kind == TREE_LIST || key->kind == TREE_MAP)
        guard_fail("%s:%d: a key must be a single value; put a name that holds brackets in quotes", key->file,
                   key->line);
    int first = map_get(seen, key->text);
    if (first != MAP_ABSENT)
        guard_fail("%s:%d: the key '%s' already stands on line %d; keep one of the two", key->file, key->line,
                   key->text, keys[first].line);
    map_put(seen, key->text, count - 1);
}

static void parse_collection(Reader *reader, Parsed *parsed, int depth)
{
    bool is_map = reader->event.type == YAML_MAPPING_START_EVENT;
    VECTOR(Tree) items = {0}, keys = {0};
    Map seen = {.arena = reader->arena};
    check_limits(reader, depth + 1, 0);
    parsed->height = 1;
    parsed->weight = 1;
    advance(reader);
    while (reader->event.type != (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
        Parsed part = parse_value(reader, depth + 1);
        parsed->weight += part.weight;
        parsed->height = part.height >= parsed->height ? part.height + 1 : parsed->height;
        check_limits(reader, 0, parsed->weight);
        if (is_map && keys.count == items.count) {
            PUSH(reader->arena, keys, part.tree);
            check_key(&seen, keys.items, keys.count);
        } else {
            PUSH(reader->arena, items, part.tree);
        }
        advance(reader);
    }
    parsed->tree.kind = is_map ? TREE_MAP : TREE_LIST;
    parsed->tree.count = items.count;
    parsed->tree.items = items.items;
    parsed->tree.keys = keys.items;
}

static const char *copy_anchor(Reader *reader)
{
    const yaml_event_t *event = &reader->event;
    const yaml_char_t *anchor = event->type == YAML_SCALAR_EVENT          ? event->data.scalar.anchor
                                : event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
                                                                          : event->data.sequence_start.anchor;
    return anchor ? arena_string(reader->arena, (const char *)anchor) : NULL;
}

/* Starts at the value's first event, and ends at its last. An anchor counts only once its value is whole. */
static Parsed parse_value(Reader *reader, int depth)
{
    if (reader->event.type == YAML_ALIAS_EVENT)
        return parse_alias(reader, depth);
    const char *anchor = copy_anchor(reader);
    Parsed parsed = {.tree = {.file = reader->file, .line = current_line(reader), .text = "", .plain = ""}};
    if (reader->event.type == YAML_SCALAR_EVENT)
        parse_scalar(reader, &parsed);
    else
        parse_collection(reader, &parsed, depth);
    if (anchor) {
        map_put(&reader->anchor_names, anchor, reader->anchors.count);
        PUSH(reader->arena, reader->anchors, parsed);
    }
    return parsed;
}

static void parse_stream(void *context)
{
    Reader *reader = context;
    Tree root = {.file = reader->file, .line = 1, .text = "", .plain = ""};
    advance(reader);
    for (advance(reader); reader->event.type == YAML_DOCUMENT_START_EVENT; advance(reader)) {
        advance(reader);
        Tree document = parse_value(reader, 0).tree;
        if (document.kind != TREE_NULL && root.kind != TREE_NULL)
            guard_fail("%s:%d: a second YAML document starts here; remove the --- before it", reader->file,
                       document.line);
        root = document.kind == TREE_NULL ? root : document;
        advance(reader);
    }
    reader->root = COPY_ARRAY(reader->arena, Tree, &root, 1);
}

const Tree *tree_parse(Arena *arena, const char *file, const void *bytes, size_t size, Error *error)
{
    if (size > LIMIT_YAML_BYTES) {
        error_set(error, "%s:1: it has more than %d bytes, too many for a YAML file", file, LIMIT_YAML_BYTES);
        return NULL;
    }
    Reader reader = {arena, arena_string(arena, file), bytes, size, .anchor_names = {.arena = arena}};
    if (!yaml_parser_initialize(&reader.parser))
        guard_out_of_memory();
    yaml_parser_set_input_string(&reader.parser, reader.bytes, size);
    /* libyaml knows UTF-16 only by its byte order mark. */
    if (size >= 2 && !reader.bytes[0] != !reader.bytes[1])
        yaml_parser_set_encoding(&reader.parser,
                                 reader.bytes[0] ? YAML_UTF16LE_ENCODING : YAML_UTF16BE_ENCODING);
    guard_run(parse_stream, &reader, error);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return reader.root;
}

typedef struct {
    const char *path;
    int descriptor;
    Text content;
} Slurp;

/* Stops once past the limit, since the file may be an endless stream. */
static void slurp(void *context)
{
    Slurp *file = context;
    char block[1 << 14];
    while (file->content.count <= LIMIT_YAML_BYTES) {
        ssize_t length = read(file->descriptor, block, sizeof block);
        if (length == 0)
            return;
        if (length > 0)
            text_append_bytes(&file->content, block, length);
        else if (errno != EINTR)
            guard_fail("cannot read %s: %s", file->path, strerror(errno));
    }
}

const Tree *tree_read(Arena *arena, const char *path, Error *error)
{
    Slurp file = {path, open(path, O_RDONLY | O_CLOEXEC), {.arena = arena}};
    if (file.descriptor < 0) {
        error_set(error, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    bool whole = guard_run(slurp, &file, error);
    close(file.descriptor);
    return whole ? tree_parse(arena, path, text_string(&file.content), file.content.count, error) : NULL;
}
