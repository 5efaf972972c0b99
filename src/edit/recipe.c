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
    Edits *edits;
    Error *error;
} Reader;

/* Puts the tree's place before the error that is set. */
static bool fail_at(const Reader *reader, const Tree *tree)
{
    return tree_fail(tree, reader->error, "%s", error_message(reader->error));
}

static bool add(const Reader *reader, const Tree *tree, Edit edit)
{
    edit.place = arena_format(reader->arena, "%s:%d", tree->file, tree->line);
    PUSH(reader->arena, *reader->edits, edit);
    return true;
}

static bool is_balanced(const char *text)
{
    int depth = 0;
    for (; *text; text++)
        depth += (*text == '(') - (*text == ')');
    return depth == 0;
}

static bool read_dim(const Reader *reader, const Tree *tree, DeclaredDim *dim)
{
    if (tree->kind == TREE_MAP)
        return tree_fail(tree, reader->error,
                         "a dim must be a number, a name, \"?\" or null; a bare ? or : "
                         "means something else in YAML, so put it in quotes");
    if (tree->kind == TREE_NULL && *tree->text) {
        *dim = (DeclaredDim){.kind = DECLARED_UNKNOWN};
        return true;
    }
    if (!tree_expect(tree, TREE_SCALAR, "a dim", reader->error))
        return false;
    if (tree->tagged) {
        *dim = declared_dim_meaning((DeclaredDim){.kind = DECLARED_NAMED, .name = tree->text});
        return true;
    }
    if (!tree->quoted && !is_balanced(tree->text))
        return tree_fail(tree, reader->error, "YAML has split '%s' at a comma; put the whole dim in quotes",
                         tree->text);
    return (tree->quoted ? syntax_read_word : edit_parse_dim)(reader->arena, tree->text, dim,
                                                              reader->error) ||
           fail_at(reader, tree);
}

/* A list of dims, or a text as on the command line. */
static bool read_type(const Reader *reader, const Tree *tree, const Type **type)
{
    if (tree->kind == TREE_SCALAR) {
        *type = syntax_read_type(reader->arena, tree->text, false, reader->error);
        return *type || fail_at(reader, tree);
    }
    if (!tree_expect(tree, TREE_LIST, "a shape", reader->error))
        return false;
    if (tree->count > LIMIT_RANK)
        return tree_fail(tree, reader->error, "%d dims are more than the limit of %d", tree->count,
                         LIMIT_RANK);
    DeclaredDim *dims = NEW_ARRAY(reader->arena, DeclaredDim, tree->count);
    for (int i = 0; i < tree->count; i++)
        if (!read_dim(reader, &tree->items[i], &dims[i]))
            return false;
    Type tensor = {.kind = TYPE_TENSOR, .rank = tree->count, .dims = dims};
    *type = COPY_ARRAY(reader->arena, Type, &tensor, 1);
    return true;
}

/* x: {0: batch, -1: width} */
static bool read_axes(const Reader *reader, const char *name, const Tree *axes)
{
    for (int i = 0; i < axes->count; i++) {
        Edit edit = {.kind = EDIT_AXIS, .name = name};
        int64_t axis = 0;
        if (!tree_integer(&axes->keys[i], "an axis", &axis, reader->error) ||
            !read_dim(reader, &axes->items[i], &edit.dim))
            return false;
        if (axis < -LIMIT_RANK || axis >= LIMIT_RANK)
            return tree_fail(&axes->keys[i], reader->error, "no input can have an axis %s",
                             axes->keys[i].text);
        edit.axis = axis;
        add(reader, &axes->keys[i], edit);
    }
    return true;
}

/* "x[0]": 8, as on the command line. */
static bool names_axis(const Reader *reader, const char *key, Edit *edit)
{
    Error ignored = {0};
    bool parsed = strchr(key, '[') && !inputs_know_name(reader->view, key) &&
                  edit_parse(reader->arena, reader->view, "input", arena_format(reader->arena, "%s=1", key),
                             false, edit, &ignored);
    error_clear(&ignored);
    return parsed && edit->kind == EDIT_AXIS;
}

static bool read_input(const Reader *reader, const Tree *key, const Tree *value)
{
    Edit edit;
    if (names_axis(reader, key->text, &edit))
        return read_dim(reader, value, &edit.dim) && add(reader, key, edit);
    Ids matched;
    if (!inputs_match(reader->arena, reader->view, key->text, &matched, reader->error))
        return fail_at(reader, key);
    if (value->kind == TREE_MAP)
        return read_axes(reader, key->text, value);
    edit = (Edit){.kind = EDIT_INPUT, .name = key->text};
    return read_type(reader, value, &edit.type) && add(reader, key, edit);
}

static bool read_renaming(const Reader *reader, const Tree *key, const Tree *value)
{
    Edit edit = {.kind = EDIT_DIM, .name = key->text};
    return read_dim(reader, value, &edit.dim) && add(reader, key, edit);
}

static bool read_declaration(const Reader *reader, const Tree *key, const Tree *value)
{
    Edit edit = {.kind = EDIT_DECLARE, .name = key->text};
    return read_type(reader, value, &edit.type) && add(reader, key, edit);
}

static bool read_choice(const Reader *reader, const Tree *key, const Tree *value)
{
    Edit edit = {.kind = EDIT_REPAIR, .name = key->text};
    int64_t reading = 0;
    if (strcasecmp(value->text, "true") == 0)
        return add(reader, key, edit);
    if (!tree_integer(value, "a repair's reading", &reading, reader->error))
        return false;
    if (reading < 1 || reading > INT32_MAX)
        return tree_fail(value, reader->error, "a repair's readings count from 1");
    edit.reading = reading;
    return add(reader, key, edit);
}

static bool read_pairs(const Reader *reader, const char *verb, const Tree *pairs,
                       bool (*read_pair)(const Reader *reader, const Tree *key, const Tree *value))
{
    if (!tree_expect(pairs, TREE_MAP, verb, reader->error))
        return false;
    for (int i = 0; i < pairs->count; i++)
        if (!read_pair(reader, &pairs->keys[i], &pairs->items[i]))
            return false;
    return true;
}

static bool read_edit(const Reader *reader, const char *verb, const Tree *value)
{
    if (strcmp(verb, "input") == 0)
        return read_pairs(reader, verb, value, read_input);
    if (strcmp(verb, "dim") == 0)
        return read_pairs(reader, verb, value, read_renaming);
    if (strcmp(verb, "declare") == 0)
        return read_pairs(reader, verb, value, read_declaration);
    if (strcmp(verb, "batch") == 0) {
        Edit edit = {.kind = EDIT_BATCH};
        return read_dim(reader, value, &edit.dim) && add(reader, value, edit);
    }
    bool is_repair = strcmp(verb, "repair") == 0, wanted = false;
    if (is_repair && value->kind == TREE_MAP)
        return read_pairs(reader, verb, value, read_choice);
    if (!tree_boolean(value, verb, &wanted, reader->error))
        return false;
    return !wanted || add(reader, value, (Edit){.kind = is_repair ? EDIT_REPAIR : EDIT_FOLD});
}

static bool read_item(const Reader *reader, const Tree *item)
{
    static const char *const verbs[] = {"input", "dim", "batch", "declare", "repair", "fold", NULL};
    if (strcmp(item->text, "repair") == 0 || strcmp(item->text, "fold") == 0)
        return add(reader, item, (Edit){.kind = *item->text == 'r' ? EDIT_REPAIR : EDIT_FOLD});
    if (!tree_expect_keys(item, verbs, "an edit", reader->error))
        return false;
    for (int i = 0; i < item->count; i++)
        if (!read_edit(reader, item->keys[i].text, &item->items[i]))
            return false;
    return true;
}

static bool check_version(const Tree *root, Error *error)
{
    const Tree *version = tree_get(root, "version");
    int64_t number = 0;
    if (!version)
        return tree_fail(root, error, "a recipe starts with 'version: %d', and then lists its 'edits:'",
                         RECIPE_VERSION);
    if (!tree_integer(version, "version", &number, error))
        return false;
    return number == RECIPE_VERSION ||
           tree_fail(version, error, "this onnxed reads recipes of version %d, not %s", RECIPE_VERSION,
                     version->text);
}

bool recipe_read_tree(Arena *arena, const Tree *root, const View *view, Edits *edits, Error *error)
{
    static const char *const keys[] = {"version", "edits", NULL};
    if (!check_version(root, error) || !tree_expect_keys(root, keys, "a recipe", error))
        return false;
    const Tree *list = tree_get(root, "edits");
    if (!list)
        return tree_fail(root, error, "the recipe has no 'edits:'");
    if (list->kind == TREE_MAP)
        return tree_fail(list, error, "edits must be a list, so start each edit with '- '");
    if (list->kind != TREE_NULL && !tree_expect(list, TREE_LIST, "edits", error))
        return false;
    Reader reader = {arena, view, edits, error};
    int before = edits->count;
    for (int i = 0; i < list->count; i++) {
        if (!read_item(&reader, &list->items[i])) {
            edits->count = before;
            return false;
        }
    }
    return true;
}

bool recipe_read(Arena *arena, const char *path, const View *view, Edits *edits, Error *error)
{
    const Tree *root = tree_read(arena, path, error);
    return root && recipe_read_tree(arena, root, view, edits, error);
}
