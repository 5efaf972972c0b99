/*
 * Reading the items of `operator_limits`, such as {for: Resize, attribute: antialias, values: 0}. A limit on
 * a part that the operator does not have would let every model pass, so names are held against the schemas.
 */
#include <ctype.h>
#include <string.h>

#include "schema/schema.h"
#include "target/operator_limits.h"

static const char *const PART_KEYS[] = {
    [PART_OPERAND] = "operand", [PART_OUTPUT] = "output", [PART_ATTRIBUTE] = "attribute"};

typedef struct {
    int count;
    const Tree *items;
} Scalars;

/* The key's list, of which one item may be written without brackets. Empty if the key is not there. */
static Scalars scalars_of(const Tree *item, const char *key)
{
    const Tree *tree = tree_get(item, key);

    if (!tree || tree->kind == TREE_SCALAR)
        return (Scalars){tree != NULL, tree};
    tree_expect(tree, TREE_LIST, key);
    if (!tree->count)
        tree_fail(tree, "%s must not be empty", key);
    for (int i = 0; i < tree->count; i++)
        if (tree->items[i].kind != TREE_SCALAR)
            tree_fail(&tree->items[i], "%s must list names or numbers", key);
    return (Scalars){tree->count, tree->items};
}

static bool read_flag(const Tree *item, const char *key)
{
    const Tree *tree = tree_get(item, key);

    return tree && tree_boolean(tree, key);
}

static const PartTests *read_tests(Arena *arena, const Tree *item, PartKind kind)
{
    Scalars types = scalars_of(item, "types"), ranks = scalars_of(item, "ranks");
    Scalars values = scalars_of(item, "values");
    const Tree *least = tree_get(item, "min"), *most = tree_get(item, "max"),
               *count = tree_get(item, "max_count");
    PartTests tests = {
        .types = {DEMAND_TYPES},
        .ranks = {DEMAND_RANKS},
        .absent = read_flag(item, "absent"),
        .constant = read_flag(item, "constant"),
        .fixed = read_flag(item, "fixed"),
        .range = {least ? tree_integer(least, "min") : INT64_MIN,
                  most ? tree_integer(most, "max") : INT64_MAX},
        .has_range = least || most,
        .most_values = count ? profile_count(count, "max_count") : 0,
        .unless_folded = read_flag(item, "unless_folded"),
    };

    for (int i = 0; i < types.count; i++)
        PUSH(arena, tests.types.numbers, profile_type(&types.items[i]));
    for (int i = 0; i < ranks.count; i++)
        PUSH(arena, tests.ranks.numbers, profile_count(&ranks.items[i], "a rank"));
    for (int i = 0; i < values.count; i++) {
        if (kind != PART_ATTRIBUTE)
            tree_integer(&values.items[i], "a tensor's value");
        PUSH(arena, tests.values, values.items[i].plain);
    }
    bool is_on_tensor = types.count || ranks.count || tests.constant || tests.fixed;
    bool is_on_present = is_on_tensor || values.count || tests.has_range || tests.most_values;
    if (tests.range.low > tests.range.high)
        tree_fail(item, "min is above max");
    if (is_on_tensor && kind == PART_ATTRIBUTE)
        tree_fail(item, "a limit on an attribute takes only values, min, max, max_count or absent");
    if (is_on_present && tests.absent)
        tree_fail(item, "what must be absent can have no other limit");
    if (!is_on_present && !tests.absent)
        tree_fail(item, "this limit asks for nothing: give it a key such as types, values or constant");
    return COPY_ARRAY(arena, PartTests, &tests, 1);
}

static PartKind read_part_kind(const Tree *item)
{
    const char *found = NULL;
    PartKind kind = PART_OPERAND;

    for (PartKind other = PART_OPERAND; other <= PART_ATTRIBUTE; other++) {
        if (!tree_get(item, PART_KEYS[other]))
            continue;
        if (found)
            tree_fail(item, "%s and %s are two limits: start each with a dash", found, PART_KEYS[other]);
        found = PART_KEYS[other];
        kind = other;
    }
    return kind;
}

/* The names of that kind in all versions of the operator from `schema` on. */
static Map part_names(Arena *arena, const Schema *schema, PartKind kind)
{
    Map names = {.arena = arena};

    for (; schema; schema = schema_later(arena, schema)) {
        const Formals *formals = kind == PART_OUTPUT ? &schema->outputs : &schema->inputs;
        int count = kind == PART_ATTRIBUTE ? schema->attributes.count : formals->count;
        for (int i = 0; i < count; i++)
            map_put(&names,
                    kind == PART_ATTRIBUTE ? schema->attributes.items[i].name : formals->items[i].name, 0);
    }
    return names;
}

static Part read_part(Arena *arena, const Tree *tree, PartKind kind, const OperatorLimit *limit)
{
    const char *word = PART_KEYS[kind];

    if (kind != PART_ATTRIBUTE && (isdigit((unsigned char)tree->plain[0]) || tree->plain[0] == '-'))
        return (Part){kind, NULL, profile_count(tree, word)};
    const Schema *schema = schema_find(arena, limit->domain, limit->op_type, 0);
    if (!schema && kind != PART_ATTRIBUTE)
        tree_fail(tree, "the %ss of %s have no known names; give a position, counted from 0", word,
                  limit->op_type);
    Map names = part_names(arena, schema, kind);
    if (!schema || map_get(&names, tree->text) != MAP_ABSENT)
        return (Part){kind, tree->text};
    Text known = {.arena = arena};
    for (int i = 0; i < names.entries.count; i++) {
        text_append(&known, i ? ", " : "");
        text_append_bytes(&known, names.entries.items[i].key, names.entries.items[i].length);
    }
    tree_fail(tree, "%s has no %s \"%s\"; it has %s", limit->op_type, word, tree->text,
              known.count ? text_string(&known) : "none");
}

static OperatorLimit limit_for(Arena *arena, const Tree *tree, const PartTests *tests)
{
    const char *name = profile_operator(arena, tree, true), *dot = strrchr(name, '.');

    return (OperatorLimit){dot ? arena_substring(arena, name, dot - name) : "", dot ? dot + 1 : name,
                           .tests = tests};
}

void read_operator_limit(Arena *arena, const Tree *item, Demand *demand)
{
    static const char *const KEYS[] = {"for",   "operand",  "output",    "attribute",     "types",
                                       "ranks", "constant", "fixed",     "absent",        "values",
                                       "min",   "max",      "max_count", "unless_folded", NULL};

    tree_expect_keys(item, KEYS, "a limit");
    PartKind kind = read_part_kind(item);
    Scalars operators = scalars_of(item, "for"), parts = scalars_of(item, PART_KEYS[kind]);
    if (!operators.count)
        tree_fail(item, "a limit needs its operators, as in \"for: [Conv, Gemm]\"");
    const PartTests *tests = read_tests(arena, item, kind);
    for (int i = 0; i < operators.count; i++) {
        OperatorLimit limit = limit_for(arena, &operators.items[i], tests);
        /* Unless it names a part, a limit is on the first operand. */
        if (!parts.count)
            PUSH(arena, demand->limits, limit);
        for (int k = 0; k < parts.count; k++) {
            limit.part = read_part(arena, &parts.items[k], kind, &limit);
            PUSH(arena, demand->limits, limit);
        }
    }
}
