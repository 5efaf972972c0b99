/* Recipes: version 1 of the format, which onnxed(5) describes. Dims and axes are always in ONNX's order. */
#include "edit/recipe.h"

#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "edit/inputs.h"
#include "edit/shape_syntax.h"

typedef struct {
    Arena *arena;
    const View *view;
    const Tree *root;
    Edits edits;   /* With those that came before the recipe. */
    EditKind kind; /* Of the edit that is being read. */
} Reader;

static void add(Reader *reader, const Tree *tree, Edit edit)
{
    edit.place = arena_format(reader->arena, "%s:%d", tree->file, tree->line);
    PUSH(reader->arena, reader->edits, edit);
}

static bool is_balanced(const char *text)
{
    int depth = 0;
    for (; *text; text++)
        depth += (*text == '(') - (*text == ')');
    return depth == 0;
}

static DeclaredDim read_dim(const Reader *reader, const Tree *tree)
{
    if (tree->kind == TREE_MAP)
        tree_fail(tree, "a dim must be a number, a name, \"?\" or null; a bare ? or : "
                        "means something else in YAML, so put it in quotes");
    if (tree->kind == TREE_NULL && *tree->text)
        return (DeclaredDim){.kind = DECLARED_UNKNOWN};
    tree_expect(tree, TREE_SCALAR, "a dim");
    if (tree->tagged)
        return declared_dim_meaning((DeclaredDim){.kind = DECLARED_NAMED, .name = tree->text});
    if (!tree->quoted && !is_balanced(tree->text))
        tree_fail(tree, "YAML has split '%s' at a comma; put the whole dim in quotes", tree->text);
    DeclaredDim dim;
    Error error = {0};
    if (!(tree->quoted ? syntax_read_word : edit_parse_dim)(reader->arena, tree->text, &dim, &error))
        tree_pass_on(tree, &error);
    return dim;
}

/* A list of dims, or a text as on the command line. */
static const Type *read_type(const Reader *reader, const Tree *tree)
{
    if (tree->kind == TREE_SCALAR) {
        Error error = {0};
        const Type *type = syntax_read_type(reader->arena, tree->text, false, &error);
        if (!type)
            tree_pass_on(tree, &error);
        return type;
    }
    tree_expect(tree, TREE_LIST, "a shape");
    if (tree->count > LIMIT_RANK)
        tree_fail(tree, "%d dims are more than the limit of %d", tree->count, LIMIT_RANK);
    DeclaredDim *dims = NEW_ARRAY(reader->arena, DeclaredDim, tree->count);
    for (int i = 0; i < tree->count; i++)
        dims[i] = read_dim(reader, &tree->items[i]);
    Type tensor = {.kind = TYPE_TENSOR, .rank = tree->count, .dims = dims};
    return COPY_ARRAY(reader->arena, Type, &tensor, 1);
}

/* x: {0: batch, -1: width} */
static void read_axes(Reader *reader, const char *name, const Tree *axes)
{
    for (int i = 0; i < axes->count; i++) {
        int64_t axis = tree_integer(&axes->keys[i], "an axis");
        DeclaredDim dim = read_dim(reader, &axes->items[i]);
        if (axis < -LIMIT_RANK || axis >= LIMIT_RANK)
            tree_fail(&axes->keys[i], "no input can have an axis %s", axes->keys[i].text);
        add(reader, &axes->keys[i], (Edit){EDIT_AXIS, name, axis, dim});
    }
}

/* "x[0]": 8, as on the command line. */
static bool names_axis(Reader *reader, const char *key, Edit *edit)
{
    Error ignored = {0};
    int count = reader->edits.count;
    bool parsed = strchr(key, '[') && !inputs_know_name(reader->view, key) &&
                  edit_parse_all(reader->arena, reader->view, "input",
                                 arena_format(reader->arena, "%s=1", key), false, &reader->edits, &ignored);
    error_clear(&ignored);
    if (parsed)
        *edit = reader->edits.items[count];
    reader->edits.count = count;
    return parsed && edit->kind == EDIT_AXIS;
}

static void read_input(Reader *reader, const Tree *key, const Tree *value)
{
    Edit edit;
    Ids matched;
    Error error = {0};
    bool is_dim = value->kind == TREE_NULL || (value->kind == TREE_SCALAR && !strchr(value->text, '['));
    if ((is_dim || !edits_change_inputs(&reader->edits)) && names_axis(reader, key->text, &edit)) {
        add(reader, key, (Edit){EDIT_AXIS, edit.name, edit.axis, read_dim(reader, value)});
        return;
    }
    if (!inputs_match(reader->arena, reader->view, key->text, &matched, &error) &&
        !edits_change_inputs(&reader->edits))
        tree_pass_on(key, &error);
    error_clear(&error);
    if (value->kind == TREE_MAP)
        read_axes(reader, key->text, value);
    else
        add(reader, key, (Edit){EDIT_INPUT, key->text, .type = read_type(reader, value)});
}

static void read_renaming(Reader *reader, const Tree *key, const Tree *value)
{
    add(reader, key, (Edit){EDIT_DIM, key->text, .dim = read_dim(reader, value)});
}

static void read_declaration(Reader *reader, const Tree *key, const Tree *value)
{
    add(reader, key, (Edit){EDIT_DECLARE, key->text, .type = read_type(reader, value)});
}

static void read_choice(Reader *reader, const Tree *key, const Tree *value)
{
    bool keeps = strcasecmp(value->text, KEEP_WORD) == 0;
    bool numbered = !keeps && strcasecmp(value->text, "true") != 0;
    int64_t reading = numbered ? tree_integer(value, "an answer other than keep") : keeps ? ANSWER_KEEP : 0;
    if (numbered && (reading < 1 || reading > INT32_MAX))
        tree_fail(value, "a repair's readings count from 1");
    add(reader, key, (Edit){EDIT_REPAIR, key->text, .reading = reading});
}

/* A list of numbers, as it would be typed. */
static void print_list(Text *out, const Tree *tree)
{
    if (tree->kind != TREE_LIST) {
        tree_expect(tree, TREE_SCALAR, "a value");
        text_append(out, tree->text);
        return;
    }
    text_append(out, "[");
    for (int i = 0; i < tree->count; i++) {
        text_append(out, i ? ", " : "");
        print_list(out, &tree->items[i]);
    }
    text_append(out, "]");
}

/* `value` is NULL for an edit that has only a name. */
static void read_interface_edit(Reader *reader, const Tree *key, const Tree *value)
{
    Text text = {.arena = reader->arena};
    if (value && value->kind == TREE_LIST && reader->kind == EDIT_BIND)
        print_list(&text, value);
    else if (value && value->kind != TREE_NULL)
        tree_expect(value, TREE_SCALAR, arena_format(reader->arena, "the value of %s", key->text));
    if (value && value->kind == TREE_SCALAR)
        text_append(&text, value->text);
    Edit edit = {reader->kind, key->text, .text = value ? text_string(&text) : NULL};
    Error error = {0};
    if (!edit_check_text(reader->arena, &edit, &error))
        tree_pass_on(key, &error);
    add(reader, key, edit);
}

/* A list of names, or just one. */
static void read_names(Reader *reader, const Tree *names)
{
    for (int i = 0; i < (names->kind == TREE_LIST ? names->count : 1); i++) {
        const Tree *name = names->kind == TREE_LIST ? &names->items[i] : names;
        tree_expect(name, TREE_SCALAR, "a tensor's name");
        read_interface_edit(reader, name, NULL);
    }
}

static void read_pairs(Reader *reader, const char *verb, const Tree *pairs,
                       void (*read_pair)(Reader *reader, const Tree *key, const Tree *value))
{
    tree_expect(pairs, TREE_MAP, verb);
    for (int i = 0; i < pairs->count; i++)
        read_pair(reader, &pairs->keys[i], &pairs->items[i]);
}

static void read_ir_version(Reader *reader, const char *verb, const Tree *value)
{
    Edit edit;
    Error error = {0};
    tree_expect(value, TREE_SCALAR, verb);
    if (!edit_parse(reader->arena, reader->view, verb, value->text, false, &edit, &error))
        tree_pass_on(value, &error);
    add(reader, value, edit);
}

static void read_edit(Reader *reader, const char *verb, const Tree *value)
{
    EditKind kind = reader->kind = edit_kind(verb);
    if (kind == EDIT_INPUT)
        read_pairs(reader, verb, value, read_input);
    else if (kind == EDIT_DIM)
        read_pairs(reader, verb, value, read_renaming);
    else if (kind == EDIT_DECLARE)
        read_pairs(reader, verb, value, read_declaration);
    else if (kind == EDIT_BATCH)
        add(reader, value, (Edit){EDIT_BATCH, .dim = read_dim(reader, value)});
    else if (kind == EDIT_IR_VERSION)
        read_ir_version(reader, verb, value);
    else if (kind == EDIT_REPAIR && value->kind == TREE_MAP)
        read_pairs(reader, verb, value, read_choice);
    else if (edit_is_listed(kind))
        read_names(reader, value);
    else if (kind != EDIT_REPAIR && kind != EDIT_FOLD)
        read_pairs(reader, verb, value, read_interface_edit);
    else if (tree_boolean(value, verb))
        add(reader, value, (Edit){.kind = kind});
}

static void read_item(Reader *reader, const Tree *item)
{
    const char *verbs[EDIT_KIND_COUNT] = {0};
    for (int kind = 0, count = 0; kind < EDIT_KIND_COUNT; kind++)
        if (kind != EDIT_AXIS)
            verbs[count++] = edit_verb(kind);
    if (strcmp(item->text, "repair") == 0 || strcmp(item->text, "fold") == 0)
        add(reader, item, (Edit){.kind = *item->text == 'r' ? EDIT_REPAIR : EDIT_FOLD});
    else
        tree_expect_keys(item, verbs, "an edit");
    for (int i = 0; i < item->count; i++)
        read_edit(reader, item->keys[i].text, &item->items[i]);
}

static void read_root(void *context)
{
    static const char *const keys[] = {"version", "edits", NULL};
    Reader *reader = context;
    const Tree *root = reader->root, *version = tree_get(root, "version"), *list = tree_get(root, "edits");
    if (!version)
        tree_fail(root, "a recipe starts with 'version: %d', and then lists its 'edits:'", RECIPE_VERSION);
    if (tree_integer(version, "version") != RECIPE_VERSION)
        tree_fail(version, "this onnxed reads recipes of version %d, not %s", RECIPE_VERSION, version->text);
    tree_expect_keys(root, keys, "a recipe");
    if (!list)
        tree_fail(root, "the recipe has no 'edits:'");
    if (list->kind == TREE_MAP)
        tree_fail(list, "edits must be a list, so start each edit with '- '");
    if (list->kind != TREE_NULL)
        tree_expect(list, TREE_LIST, "edits");
    for (int i = 0; i < list->count; i++)
        read_item(reader, &list->items[i]);
}

bool recipe_read_tree(Arena *arena, const Tree *root, const View *view, Edits *edits, Error *error)
{
    Reader reader = {arena, view, root};
    for (int i = 0; i < edits->count; i++)
        PUSH(arena, reader.edits, edits->items[i]);
    if (!guard_run(read_root, &reader, error))
        return false;
    *edits = reader.edits;
    return true;
}

bool recipe_read(Arena *arena, const char *path, const View *view, Edits *edits, Error *error)
{
    const Tree *root = tree_read(arena, path, error);
    return root && recipe_read_tree(arena, root, view, edits, error);
}
