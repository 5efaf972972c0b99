/* Reading a profile. The format is in onnxed(5). */
#include "target/profile.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { PROFILE_VERSION = 1 };

static const char *const DIMS_WORDS[] = {
    [DEMAND_DECLARED] = "declared",
    [DEMAND_FIXED] = "fixed",
    [DEMAND_FIXED_BUT_FIRST] = "fixed-but-first",
    [DEMAND_DISTINCT] = "distinct",
    [DEMAND_IDENTIFIERS] = "identifiers",
    NULL,
};

static const char *const USAGE_WORDS[] = {
    [USAGE_NONE] = "none",         [USAGE_TRTEXEC] = "trtexec",
    [USAGE_TVM] = "tvm",           [USAGE_MATLAB] = "matlab",
    [USAGE_OPENVINO] = "openvino", [USAGE_MXNET] = "mxnet",
    [USAGE_FLUX] = "flux",         NULL,
};

/* The place of the tree's text among the words, which end with NULL; -1, with the cause, if it is none. */
static int read_word(Arena *arena, const Tree *tree, const char *what, const char *const *words, Error *error)
{
    Text list = {.arena = arena};

    if (!tree_expect(tree, TREE_SCALAR, what, error))
        return -1;
    for (int i = 0; words[i]; i++) {
        if (strcasecmp(words[i], tree->text) == 0)
            return i;
        text_format(&list, "%s%s", !i ? "" : words[i + 1] ? ", " : " or ", words[i]);
    }
    tree_fail(tree, error, "%s must be %s, not \"%s\"", what, text_string(&list), tree->text);
    return -1;
}

static bool read_count(const Tree *tree, const char *what, int64_t *value, Error *error)
{
    if (!tree_integer(tree, what, value, error))
        return false;
    return *value >= 0 || tree_fail(tree, error, "%s must not be negative", what);
}

/* ---- The value of each kind of rule ---- */

typedef struct {
    Arena *arena;
    const char *key;
    Demand *demand;
    Error *error;
} Reader;

static bool read_dims(const Reader *reader, const Tree *tree)
{
    int word = read_word(reader->arena, tree, reader->key, DIMS_WORDS, reader->error);

    if (word >= 0)
        reader->demand->kind = (DemandKind)word;
    return word >= 0;
}

static bool read_limit(const Reader *reader, const Tree *tree)
{
    return read_count(tree, reader->key, &reader->demand->limit, reader->error);
}

static bool read_rank(const Reader *reader, const Tree *tree)
{
    int64_t rank = 0;

    if (!read_count(tree, "a rank", &rank, reader->error))
        return false;
    PUSH(reader->arena, reader->demand->numbers, rank);
    return true;
}

static bool read_type(const Reader *reader, const Tree *tree)
{
    if (!tree_expect(tree, TREE_SCALAR, "a type", reader->error))
        return false;
    ElementType element = element_from_name(tree->text);
    if (element == ELEMENT_UNKNOWN)
        return tree_fail(tree, reader->error, "\"%s\" is no element type; write one such as float32 or int64",
                         tree->text);
    PUSH(reader->arena, reader->demand->numbers, element);
    return true;
}

static bool read_domain(const Reader *reader, const Tree *tree)
{
    if (!tree_expect(tree, TREE_SCALAR, "a domain", reader->error))
        return false;
    const char *domain = profile_domain(tree, tree->text, reader->error);
    if (domain)
        map_put(&reader->demand->names, domain, 0);
    return domain != NULL;
}

static bool read_operator(const Reader *reader, const Tree *tree)
{
    const char *name = tree->text;

    if (!tree_expect(tree, TREE_SCALAR, "an operator", reader->error))
        return false;
    if (strpbrk(name, ",; "))
        return tree_fail(tree, reader->error, "\"%s\" is no operator's name; write a list as [If, Loop]",
                         name);
    name = profile_operator(reader->arena, tree, reader->demand->kind == DEMAND_REFUSED_OPERATORS,
                            reader->error);
    if (name)
        map_put(&reader->demand->names, name, 0);
    return name != NULL;
}

static bool read_shape(const Reader *reader, const Tree *tree)
{
    Numbers shape = {0};

    if (!tree_expect(tree, TREE_LIST, "a refused shape", reader->error))
        return false;
    for (int i = 0; i < tree->count; i++) {
        const Tree *item = &tree->items[i];
        int64_t size = strcmp(item->text, "any") == 0 ? PATTERN_ANY : PATTERN_DYNAMIC;
        if (size != PATTERN_ANY && item->kind != TREE_NULL && strcmp(item->text, "?") != 0 &&
            !read_count(item, "a dim other than \"?\" and any", &size, reader->error))
            return false;
        PUSH(reader->arena, shape, size);
    }
    PUSH(reader->arena, reader->demand->shapes, shape);
    return true;
}

static bool read_versions(const Reader *reader, const Tree *tree)
{
    static const char *const OPSET_KEYS[] = {"domain", "min", "max", NULL};
    const Tree *least = tree_get(tree, "min"), *most = tree_get(tree, "max"),
               *domain = tree_get(tree, "domain");
    Demand *demand = reader->demand;

    demand->versions = BOUNDS_SIZE;
    if (!tree_expect_keys(tree, OPSET_KEYS + (demand->kind != DEMAND_OPSET), reader->key, reader->error) ||
        (least && !read_count(least, "min", &demand->versions.low, reader->error)) ||
        (most && !read_count(most, "max", &demand->versions.high, reader->error)) ||
        (domain && !tree_expect(domain, TREE_SCALAR, "domain", reader->error)))
        return false;
    demand->domain = domain ? profile_domain(domain, domain->text, reader->error) : "";
    if (!demand->domain)
        return false;
    if (!least && !most)
        return tree_fail(tree, reader->error, "%s needs min, max or both", reader->key);
    return demand->versions.low <= demand->versions.high ||
           tree_fail(tree, reader->error, "min is above max");
}

typedef struct {
    const char *key;
    bool (*read)(const Reader *reader, const Tree *tree);
    DemandKind kind;
    bool is_list;
} RuleKey;

static const RuleKey RULE_KEYS[] = {
    {"dims", read_dims},
    {"ranks", read_rank, DEMAND_RANKS, true},
    {"max_rank", read_limit, DEMAND_MAX_RANK},
    {"min_size", read_limit, DEMAND_MIN_SIZE},
    {"max_size", read_limit, DEMAND_MAX_SIZE},
    {"refused_shapes", read_shape, DEMAND_REFUSED_SHAPES, true},
    {"ir_version", read_versions, DEMAND_IR_VERSION},
    {"opset", read_versions, DEMAND_OPSET},
    {"domains", read_domain, DEMAND_DOMAINS, true},
    {"operators", read_operator, DEMAND_OPERATORS, true},
    {"refused_operators", read_operator, DEMAND_REFUSED_OPERATORS, true},
    {"types", read_type, DEMAND_TYPES, true},
    {"refused_types", read_type, DEMAND_REFUSED_TYPES, true},
};

/* ---- Rules ---- */

static bool read_value(const Reader *reader, const RuleKey *key, const Tree *tree)
{
    /* A list of one may be written without its brackets. */
    if (!key->is_list || (tree->kind == TREE_SCALAR && key->read != read_shape))
        return key->read(reader, tree);
    if (!tree_expect(tree, TREE_LIST, key->key, reader->error))
        return false;
    for (int i = 0; i < tree->count; i++)
        if (!key->read(reader, &tree->items[i]))
            return false;
    return true;
}

static bool read_reach(const Reader *reader, const Tree *tree)
{
    static const char *const WORDS[] = {"inputs", "tensors", NULL};
    DemandKind kind = reader->demand->kind;
    bool is_on_types = kind == DEMAND_TYPES || kind == DEMAND_REFUSED_TYPES;
    int word = tree ? read_word(reader->arena, tree, "of", WORDS, reader->error) : is_on_types;

    reader->demand->of_tensors = word == 1;
    if (word < 0)
        return false;
    if (tree && !is_on_types && kind != DEMAND_FIXED && (kind < DEMAND_RANKS || kind > DEMAND_MAX_SIZE))
        return tree_fail(tree, reader->error, "\"of\" goes only with fixed dims, ranks, sizes and types");
    return true;
}

static bool read_modifiers(const Reader *reader, const Tree *rule)
{
    static const char *const SEVERITIES[] = {
        [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error", NULL};
    const Tree *verified = tree_get(rule, "verified"), *severity = tree_get(rule, "severity");
    const Tree *advice = tree_get(rule, "advice");
    Demand *demand = reader->demand;

    if ((verified && !tree_boolean(verified, "verified", &demand->verified, reader->error)) ||
        (advice && !tree_expect(advice, TREE_SCALAR, "advice", reader->error)))
        return false;
    int word = severity ? read_word(reader->arena, severity, "severity", SEVERITIES, reader->error)
                        : demand->verified;
    demand->severity = word == SEVERITY_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING;
    demand->advice = advice ? advice->text : NULL;
    return word >= 0 && read_reach(reader, tree_get(rule, "of"));
}

static bool read_rule(Arena *arena, const Tree *rule, Target *target, Error *error)
{
    const char *keys[COUNT_OF(RULE_KEYS) + 5] = {
        [COUNT_OF(RULE_KEYS)] = "of", "verified", "severity", "advice"};
    const RuleKey *found = NULL;

    for (int i = 0; i < COUNT_OF(RULE_KEYS); i++)
        keys[i] = RULE_KEYS[i].key;
    if (!tree_expect_keys(rule, keys, "a rule", error))
        return false;
    for (int i = 0; i < COUNT_OF(RULE_KEYS); i++) {
        if (!tree_get(rule, keys[i]))
            continue;
        if (found)
            return tree_fail(rule, error, "%s and %s are two rules: start each with a dash", found->key,
                             keys[i]);
        found = &RULE_KEYS[i];
    }
    if (!found)
        return tree_fail(rule, error, "this rule asks for nothing: give it a key such as dims or max_rank");
    Demand demand = {found->kind, .verified = true, .names = {.arena = arena}};
    Reader reader = {arena, found->key, &demand, error};
    if (!read_value(&reader, found, tree_get(rule, found->key)) || !read_modifiers(&reader, rule))
        return false;
    PUSH(arena, target->demands, demand);
    return true;
}

/* ---- Profiles ---- */

static const Builtin *find_builtin(const char *name)
{
    for (const Builtin *builtin = BUILTIN_PROFILES; builtin->name; builtin++)
        if (strcasecmp(builtin->name, name) == 0)
            return builtin;
    return NULL;
}

static const char *builtin_names(Arena *arena)
{
    Text names = {.arena = arena};

    for (const Builtin *builtin = BUILTIN_PROFILES; builtin->name; builtin++)
        text_format(&names, "%s%s", names.count ? ", " : "", builtin->name);
    return text_string(&names);
}

static bool read_version(const Tree *profile, Error *error)
{
    const Tree *tree = tree_get(profile, "version");
    int64_t version = 0;

    if (!tree)
        return tree_fail(profile, error, "a profile starts with \"version: %d\"", PROFILE_VERSION);
    if (!tree_integer(tree, "version", &version, error))
        return false;
    return version == PROFILE_VERSION ||
           tree_fail(tree, error, "this onnxed reads profiles of version %d, not %s", PROFILE_VERSION,
                     tree->text);
}

static bool read_builtin(Arena *arena, const Builtin *builtin, Target *target, Error *error);

static bool read_base(Arena *arena, const Tree *tree, Target *target, Error *error)
{
    const Builtin *builtin = find_builtin(tree->text);

    if (!builtin)
        return tree_fail(tree, error, "extends must name a built-in profile: %s", builtin_names(arena));
    return read_builtin(arena, builtin, target, error);
}

static bool read_profile(Arena *arena, const Tree *profile, Target *target, Error *error)
{
    static const char *const KEYS[] = {"version", "title", "extends", "usage", "rules", NULL};
    const Tree *title = tree_get(profile, "title"), *base = tree_get(profile, "extends");
    const Tree *usage = tree_get(profile, "usage"), *rules = tree_get(profile, "rules");

    if (!tree_expect(profile, TREE_MAP, "a profile", error) || !read_version(profile, error) ||
        !tree_expect_keys(profile, KEYS, "a profile", error) ||
        (base && !read_base(arena, base, target, error)) ||
        (title && !tree_expect(title, TREE_SCALAR, "title", error)) ||
        (rules && rules->kind != TREE_NULL && !tree_expect(rules, TREE_LIST, "rules", error)))
        return false;
    if (title)
        target->title = title->text;
    if (usage) {
        int word = read_word(arena, usage, "usage", USAGE_WORDS, error);
        if (word < 0)
            return false;
        target->usage = (UsageKind)word;
    }
    for (int i = 0; rules && i < rules->count; i++)
        if (!read_rule(arena, &rules->items[i], target, error))
            return false;
    return true;
}

static bool read_builtin(Arena *arena, const Builtin *builtin, Target *target, Error *error)
{
    const Tree *tree = tree_parse(arena, builtin->name, builtin->text, builtin->size, error);

    return tree && read_profile(arena, tree, target, error);
}

const Target *target_load(Arena *arena, const char *name_or_path, Error *error)
{
    const Builtin *builtin = find_builtin(name_or_path);
    Target *target = NEW(arena, Target);

    target->name = target->title = builtin ? builtin->name : arena_string(arena, name_or_path);
    if (builtin)
        return read_builtin(arena, builtin, target, error) ? target : NULL;
    if (!strpbrk(target->name, "./") && access(target->name, F_OK) != 0) {
        error_set(error, "no target is called \"%s\"; give a profile's file, or one of %s", target->name,
                  builtin_names(arena));
        return NULL;
    }
    const Tree *tree = tree_read(arena, target->name, error);
    return tree && read_profile(arena, tree, target, error) ? target : NULL;
}

const char *target_builtin_name(int index)
{
    for (int i = 0; BUILTIN_PROFILES[i].name; i++)
        if (i == index)
            return BUILTIN_PROFILES[i].name;
    return NULL;
}

const char *target_name(const Target *target)
{
    return target->name;
}

const char *target_title(const Target *target)
{
    return target->title;
}
