/* Reading a profile. The format is in onnxed(5). */
#include "target/profile.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "target/operator_limits.h"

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
    [USAGE_FLUX] = "flux",         [USAGE_RELAX] = "tvm-relax",
    [USAGE_TRITON] = "triton",     NULL,
};

/* The place of the tree's text among the words, which end with NULL. */
static int read_word(Arena *arena, const Tree *tree, const char *what, const char *const *words)
{
    Text list = {.arena = arena};

    tree_expect(tree, TREE_SCALAR, what);
    for (int i = 0; words[i]; i++) {
        if (strcasecmp(words[i], tree->text) == 0)
            return i;
        text_format(&list, "%s%s", !i ? "" : words[i + 1] ? ", " : " or ", words[i]);
    }
    tree_fail(tree, "%s must be %s, not \"%s\"", what, text_string(&list), tree->text);
}

int64_t profile_count(const Tree *tree, const char *what)
{
    int64_t value = tree_integer(tree, what);

    if (value < 0)
        tree_fail(tree, "%s must not be negative", what);
    return value;
}

static const char *read_text(const Tree *tree, const char *what)
{
    tree_expect(tree, TREE_SCALAR, what);
    return tree->text;
}

ElementType profile_type(const Tree *tree)
{
    ElementType element = element_from_name(read_text(tree, "a type"));

    if (element == ELEMENT_UNKNOWN)
        tree_fail(tree, "\"%s\" is no element type; write one such as float32 or int64", tree->text);
    return element;
}

/* ---- The value of each kind of rule ---- */

typedef struct {
    Arena *arena;
    const char *key;
    Demand *demand;
} Reader;

static void read_dims(const Reader *reader, const Tree *tree)
{
    reader->demand->kind = (DemandKind)read_word(reader->arena, tree, reader->key, DIMS_WORDS);
}

/* For the rules that can have only one value so far. */
static void read_only_word(const Reader *reader, const Tree *tree)
{
    DemandKind kind = reader->demand->kind;
    const char *const words[] = {kind == DEMAND_KERNELS     ? "onnxruntime-cpu"
                                 : kind == DEMAND_BRANCHES  ? "same-rank"
                                 : kind == DEMAND_FUNCTIONS ? "none"
                                                            : "fixed-but-first",
                                 NULL};

    read_word(reader->arena, tree, reader->key, words);
}

static void read_limit(const Reader *reader, const Tree *tree)
{
    reader->demand->limit = profile_count(tree, reader->key);
}

static void read_rank(const Reader *reader, const Tree *tree)
{
    PUSH(reader->arena, reader->demand->numbers, profile_count(tree, "a rank"));
}

static void read_type(const Reader *reader, const Tree *tree)
{
    PUSH(reader->arena, reader->demand->numbers, profile_type(tree));
}

static void read_domain(const Reader *reader, const Tree *tree)
{
    map_put(&reader->demand->names, profile_domain(tree, read_text(tree, "a domain")), 0);
}

static void read_operator(const Reader *reader, const Tree *tree)
{
    bool refused = reader->demand->kind == DEMAND_REFUSED_OPERATORS;

    if (strpbrk(read_text(tree, "an operator"), ",; "))
        tree_fail(tree, "\"%s\" is no operator's name; write a list as [If, Loop]", tree->text);
    map_put(&reader->demand->names, profile_operator(reader->arena, tree, refused), 0);
}

static void read_shape(const Reader *reader, const Tree *tree)
{
    Numbers shape = {0};

    tree_expect(tree, TREE_LIST, "a refused shape");
    for (int i = 0; i < tree->count; i++) {
        const Tree *item = &tree->items[i];
        int64_t size = strcmp(item->text, "any") == 0 ? PATTERN_ANY : PATTERN_DYNAMIC;
        if (size != PATTERN_ANY && item->kind != TREE_NULL && strcmp(item->text, "?") != 0)
            size = profile_count(item, "a dim other than \"?\" and any");
        PUSH(reader->arena, shape, size);
    }
    PUSH(reader->arena, reader->demand->shapes, shape);
}

static void read_limit_item(const Reader *reader, const Tree *tree)
{
    read_operator_limit(reader->arena, tree, reader->demand);
}

static void read_versions(const Reader *reader, const Tree *tree)
{
    static const char *const OPSET_KEYS[] = {"domain", "min", "max", NULL};
    const Tree *least = tree_get(tree, "min"), *most = tree_get(tree, "max"),
               *domain = tree_get(tree, "domain");
    Demand *demand = reader->demand;

    tree_expect_keys(tree, OPSET_KEYS + (demand->kind != DEMAND_OPSET), reader->key);
    demand->versions.low = least ? profile_count(least, "min") : BOUNDS_SIZE.low;
    demand->versions.high = most ? profile_count(most, "max") : BOUNDS_SIZE.high;
    demand->domain = domain ? profile_domain(domain, read_text(domain, "domain")) : "";
    if (!least && !most)
        tree_fail(tree, "%s needs min, max or both", reader->key);
    if (demand->versions.low > demand->versions.high)
        tree_fail(tree, "min is above max");
}

typedef struct {
    const char *key;
    void (*read)(const Reader *reader, const Tree *tree);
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
    {"constant_types", read_type, DEMAND_CONSTANT_TYPES, true},
    {"kernels", read_only_word, DEMAND_KERNELS},
    {"branches", read_only_word, DEMAND_BRANCHES},
    {"measured", read_only_word, DEMAND_MEASURED},
    {"functions", read_only_word, DEMAND_FUNCTIONS},
    {"operator_limits", read_limit_item, DEMAND_OPERATOR_LIMITS, true},
};

/* ---- Rules ---- */

static void read_value(const Reader *reader, const RuleKey *key, const Tree *tree)
{
    /* A list of one may be written without its brackets. */
    bool is_one_item =
        key->read != read_shape && tree->kind == (key->read == read_limit_item ? TREE_MAP : TREE_SCALAR);

    if (!key->is_list || is_one_item) {
        key->read(reader, tree);
        return;
    }
    tree_expect(tree, TREE_LIST, key->key);
    for (int i = 0; i < tree->count; i++)
        key->read(reader, &tree->items[i]);
}

static void read_reach(const Reader *reader, const Tree *tree)
{
    static const char *const WORDS[] = {"inputs", "tensors", NULL};
    DemandKind kind = reader->demand->kind;
    bool is_on_types = kind == DEMAND_TYPES || kind == DEMAND_REFUSED_TYPES;

    reader->demand->of_tensors = tree ? read_word(reader->arena, tree, "of", WORDS) == 1 : is_on_types;
    if (tree && !is_on_types && kind != DEMAND_FIXED && (kind < DEMAND_RANKS || kind > DEMAND_MAX_SIZE))
        tree_fail(tree, "\"of\" goes only with fixed dims, ranks, sizes and types");
}

static void read_modifiers(const Reader *reader, const Tree *rule)
{
    static const char *const SEVERITIES[] = {
        [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error", NULL};
    const Tree *verified = tree_get(rule, "verified"), *severity = tree_get(rule, "severity");
    const Tree *advice = tree_get(rule, "advice");
    Demand *demand = reader->demand;

    demand->verified = !verified || tree_boolean(verified, "verified");
    demand->advice = advice ? read_text(advice, "advice") : NULL;
    int word = severity ? read_word(reader->arena, severity, "severity", SEVERITIES) : demand->verified;
    demand->severity = word == SEVERITY_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING;
    read_reach(reader, tree_get(rule, "of"));
    const Tree *plugins = tree_get(rule, "plugins");
    demand->plugins = plugins && tree_boolean(plugins, "plugins");
    if (plugins && demand->kind != DEMAND_OPERATORS)
        tree_fail(plugins, "\"plugins\" goes only with operators");
}

static bool is_fallback(const Tree *rule, DemandKind kind)
{
    const Tree *fallback = tree_get(rule, "fallback");

    if (!fallback || !tree_boolean(fallback, "fallback"))
        return false;
    if ((kind < DEMAND_RANKS || kind > DEMAND_MAX_SIZE) &&
        (kind < DEMAND_DOMAINS || kind > DEMAND_REFUSED_TYPES) && kind != DEMAND_OPERATOR_LIMITS)
        tree_fail(fallback,
                  "\"fallback\" goes only with ranks, sizes, types, domains, operators and their limits");
    if (rule->count > 2)
        tree_fail(fallback,
                  "a rule with \"fallback\" takes no further key: all such rules share one warning");
    return true;
}

static void read_rule(Arena *arena, const Tree *rule, Target *target)
{
    const char *keys[COUNT_OF(RULE_KEYS) + 7] = {
        [COUNT_OF(RULE_KEYS)] = "of", "verified", "severity", "advice", "plugins", "fallback"};
    const RuleKey *found = NULL;

    for (int i = 0; i < COUNT_OF(RULE_KEYS); i++)
        keys[i] = RULE_KEYS[i].key;
    tree_expect_keys(rule, keys, "a rule");
    for (int i = 0; i < COUNT_OF(RULE_KEYS); i++) {
        if (!tree_get(rule, keys[i]))
            continue;
        if (found)
            tree_fail(rule, "%s and %s are two rules: start each with a dash", found->key, keys[i]);
        found = &RULE_KEYS[i];
    }
    if (!found)
        tree_fail(rule, "this rule asks for nothing: give it a key such as dims or max_rank");
    Demand demand = {found->kind, .names = {.arena = arena}};
    Reader reader = {arena, found->key, &demand};
    read_value(&reader, found, tree_get(rule, found->key));
    read_modifiers(&reader, rule);
    demand.falls_back = is_fallback(rule, demand.kind);
    if (demand.falls_back)
        PUSH(arena, target->fallbacks, demand);
    else
        PUSH(arena, target->demands, demand);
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

/* The built-in profile, or with NULL the file at `path`. */
static void read_profile(Arena *arena, const Builtin *builtin, const char *path, Target *target)
{
    static const char *const KEYS[] = {"version", "title", "extends", "usage", "rules", NULL};
    Error error = {0};
    const Tree *profile = builtin ? tree_parse(arena, builtin->name, builtin->text, builtin->size, &error)
                                  : tree_read(arena, path, &error);
    if (!profile)
        guard_pass_on(&error);
    const Tree *title = tree_get(profile, "title"), *base = tree_get(profile, "extends");
    const Tree *usage = tree_get(profile, "usage"), *rules = tree_get(profile, "rules");
    const Tree *version = tree_get(profile, "version");

    tree_expect(profile, TREE_MAP, "a profile");
    if (!version)
        tree_fail(profile, "a profile starts with \"version: %d\"", PROFILE_VERSION);
    if (tree_integer(version, "version") != PROFILE_VERSION)
        tree_fail(version, "this onnxed reads profiles of version %d, not %s", PROFILE_VERSION,
                  version->text);
    tree_expect_keys(profile, KEYS, "a profile");
    if (base && !find_builtin(base->text))
        tree_fail(base, "extends must name a built-in profile: %s", builtin_names(arena));
    if (base)
        read_profile(arena, find_builtin(base->text), NULL, target);
    if (title)
        target->title = read_text(title, "title");
    if (rules && rules->kind != TREE_NULL)
        tree_expect(rules, TREE_LIST, "rules");
    if (usage)
        target->usage = (UsageKind)read_word(arena, usage, "usage", USAGE_WORDS);
    for (int i = 0; rules && i < rules->count; i++)
        read_rule(arena, &rules->items[i], target);
}

typedef struct {
    Arena *arena;
    const char *name;
    Target *target;
} Loading;

static void load(void *context)
{
    Loading *loading = context;
    Arena *arena = loading->arena;
    const Builtin *builtin = find_builtin(loading->name);
    Target *target = loading->target = NEW(arena, Target);

    target->name = target->title = builtin ? builtin->name : arena_string(arena, loading->name);
    if (!builtin && !strpbrk(target->name, "./") && access(target->name, F_OK) != 0)
        guard_fail("no target is called \"%s\"; give a profile's file, or one of %s", target->name,
                   builtin_names(arena));
    read_profile(arena, builtin, target->name, target);
}

const Target *target_load(Arena *arena, const char *name_or_path, Error *error)
{
    Loading loading = {arena, name_or_path};

    return guard_run(load, &loading, error) ? loading.target : NULL;
}

const char *target_builtin_name(int index)
{
    for (int i = 0; BUILTIN_PROFILES[i].name; i++)
        if (i == index)
            return BUILTIN_PROFILES[i].name;
    return NULL;
}

bool target_is_builtin(const char *name)
{
    return find_builtin(name) != NULL;
}

const char *target_name(const Target *target)
{
    return target->name;
}

const char *target_title(const Target *target)
{
    return target->title;
}
