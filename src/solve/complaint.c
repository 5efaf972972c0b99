/*
 * A name may hold any character, so the message is not cut into words. Each runtime writes a name after some
 * fixed text, and what stands there is looked up among the model's names, the longest first.
 */
#include "solve/complaint.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 1024, FEWEST_SPACES = 5 };

typedef enum { A_NODE = 1, A_TENSOR = 2, AN_OPERATOR = 4 } Named;

typedef struct {
    const char *before;
    unsigned named;
    const char *after; /* Or NULL for any punctuation. */
    bool takes_last;   /* A failure in a subgraph names the outer nodes first. */
    bool is_vague;     /* Other text than a message may hold it too. */
} Form;

/* The more telling come first. */
static const Form FORMS[] = {
    /* ONNX Runtime, which calls some nodes of its own after their outputs */
    {"Name:'", A_NODE | A_TENSOR, "'", true},
    {"Node (", A_NODE, ")", true},
    {"node (", A_NODE, ")", true},
    {"Node(", A_NODE, ")", true},
    {"Node:", A_NODE, " ", true},
    {"node with name '", A_NODE, "'"},
    {"Node '", A_NODE, "'", .is_vague = true},
    {"Name: ", A_NODE, " ", .is_vague = true},
    {"In Node, (\"", A_NODE, "\""},
    {") -> (\"", A_TENSOR, "\""},
    {"dimensions for input: ", A_TENSOR},
    {"dimensions for output: ", A_TENSOR},
    {"rank for input: ", A_TENSOR},
    {"Required inputs (['", A_TENSOR, "'"},
    {"Missing Input: ", A_TENSOR},
    {"for output ", A_TENSOR, .is_vague = true},
    /* OpenCV; before 4.6 a node goes by its first output */
    {"onnx_node!", A_NODE},
    {"onnx_node_output_0!", A_TENSOR},
    {"]:(", A_TENSOR | A_NODE, ")"},
    /* TensorRT */
    {" -> \"", A_TENSOR, "\"]"},
    {"Invalid Node - ", A_NODE},
    {"ForeignNode[", A_NODE | A_TENSOR, "..."},
    {"...", A_NODE | A_TENSOR, "]}", .is_vague = true},
    {"implementation for node ", A_NODE},
    {"Layer ", A_NODE, .is_vague = true},
    {"Error (", A_NODE | A_TENSOR, ":"},
    {"] ", A_NODE, ":", .is_vague = true},
    {"ERROR: ", A_NODE | A_TENSOR, ":"},
    {"for tensor: ", A_TENSOR},
    {"name: \"", A_NODE, "\"", .is_vague = true},
    /* Where a node has no name */
    {"while running ", AN_OPERATOR, " node", true},
    {" Op (", AN_OPERATOR, ")", true},
    {"Optype (", AN_OPERATOR, ")"},
    {":", AN_OPERATOR, "(-1) is not a registered", .is_vague = true},
    {"implementation for ", AN_OPERATOR, "("},
    {"No Op registered for ", AN_OPERATOR},
    {"registered for op: ", AN_OPERATOR},
};

/* What ONNX Runtime's optimiser appends to the name of a node or output that it replaces. */
static const char *const SUFFIXES[] = {"_nchwc",
                                       "_bn_nchwc",
                                       "_mul_nchwc",
                                       "_token_",
                                       "/MatMulAddFusion",
                                       "/MatmulTransposeFusion",
                                       "/MatMulScaleFusion",
                                       "/GemmTransposeFusion",
                                       "/QuickGeluFusion",
                                       "/LayerNormFusion",
                                       "/SimplifiedLayerNormFusion"};

bool is_complaint(const char *text)
{
    int spaces = 0;

    for (const char *at = text; *at; at++)
        spaces += *at == ' ';
    for (int i = 0; i < COUNT_OF(FORMS); i++)
        if (!FORMS[i].is_vague && strstr(text, FORMS[i].before))
            return true;
    return spaces >= FEWEST_SPACES && strstr(text, ": ");
}

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    Map nodes, tensors, operators; /* To the first id that has the name. */
    size_t longest;
    bool has_length[LONGEST_NAME + 1];
} Index;

static void add_name(Index *index, Map *map, const char *name, int id)
{
    size_t length = strlen(name);

    if (!length || length > LONGEST_NAME || map_get(map, name) != MAP_ABSENT)
        return;
    map_put(map, name, id);
    index->has_length[length] = true;
    index->longest = length > index->longest ? length : index->longest;
}

static Index *index_names(Arena *arena, const Analysis *analysis)
{
    const View *view = analysis->view;
    Index *index = NEW(arena, Index);

    *index = (Index){arena, analysis, {.arena = arena}, {.arena = arena}, {.arena = arena}};
    for (NodeId id = 0; id < view->nodes.count; id++) {
        if (view_node(view, id)->removed)
            continue;
        add_name(index, &index->nodes, view_node(view, id)->name, id);
        add_name(index, &index->operators, view_node(view, id)->op_type, id);
    }
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (!view_tensor(view, id)->removed)
            add_name(index, &index->tensors, view_tensor(view, id)->name, id);
    return index;
}

static bool has_suffix(const char *text)
{
    for (int i = 0; i < COUNT_OF(SUFFIXES); i++)
        if (starts_with(text, SUFFIXES[i]))
            return true;
    return false;
}

/* A name ends before the dot of "at Conv_3. Next", but not before that of "layer.0". */
static bool ends_name(const Form *form, const char *text)
{
    if (form->after)
        return starts_with(text, form->after);
    text += *text == '.';
    return !*text || isspace((unsigned char)*text) ||
           (strchr("'\")]},:", *text) && !isalnum((unsigned char)text[1]));
}

typedef struct {
    Named named; /* 0 if nothing is. */
    int id;
    bool replaced; /* The runtime has put a node of its own in its place. */
} Mention;

static Mention mention_at(const Index *index, const Form *form, const char *text)
{
    const Map *maps[] = {
        [A_NODE] = &index->nodes, [A_TENSOR] = &index->tensors, [AN_OPERATOR] = &index->operators};

    for (size_t length = strnlen(text, index->longest); length > 0; length--) {
        bool replaced = index->has_length[length] && form->named & A_NODE && has_suffix(text + length);
        if (!replaced && !(index->has_length[length] && ends_name(form, text + length)))
            continue;
        for (Named named = A_NODE; named <= AN_OPERATOR; named *= 2) {
            int id = form->named & named ? map_get_bytes(maps[named], text, length) : MAP_ABSENT;
            if (id != MAP_ABSENT)
                return (Mention){named, id, replaced};
        }
    }
    return (Mention){0};
}

static Mention find_form(const Index *index, const Form *form, const char *message)
{
    Mention found = {0};

    for (const char *at = strstr(message, form->before); at; at = strstr(at + 1, form->before)) {
        Mention mention = mention_at(index, form, at + strlen(form->before));
        found = mention.named ? mention : found;
        if (found.named && !form->takes_last)
            break;
    }
    return found;
}

/* An operator's name only tells which node it is among those that have no name of their own. */
static bool could_be(const Node *node, const Node *first, Named named, bool nameless)
{
    if (named == A_NODE)
        return !node->removed && strcmp(node->name, first->name) == 0;
    return !node->removed && strcmp(node->op_type, first->op_type) == 0 && !(nameless && *node->name);
}

/* Of several nodes that fit, the first with a finding is the likeliest. */
static Accused choose_node(const Index *index, Mention mention, bool nameless)
{
    const View *view = index->analysis->view;
    const Findings *findings = &index->analysis->findings;
    const Node *first = view_node(view, mention.id);
    Accused accused = {NO_ID, NO_ID};
    int count = 0;
    bool has_finding = false;

    for (NodeId id = 0; id < view->nodes.count; id++)
        if (could_be(view_node(view, id), first, mention.named, nameless) && !count++)
            accused.node = id;
    for (int i = 0; i < findings->count && !has_finding; i++) {
        NodeId id = findings->items[i].node;
        has_finding = id != NO_ID && could_be(view_node(view, id), first, mention.named, nameless);
        accused.node = has_finding ? id : accused.node;
    }
    if (count > 1)
        accused.doubt = arena_format(index->arena, "The message fits %d %s nodes; this is the first%s", count,
                                     first->op_type, has_finding ? " that has a finding" : "");
    return accused;
}

static Accused accused_of(const Index *index, const Form *form, Mention mention, bool nameless)
{
    Accused accused = mention.named == A_TENSOR
                          ? (Accused){view_tensor(index->analysis->view, mention.id)->producer, mention.id}
                          : choose_node(index, mention, nameless);

    if (mention.replaced)
        accused.doubt = "The message names a node that the runtime's optimiser made from this one";
    else if (starts_with(form->before, "Foreign") || starts_with(form->before, "..."))
        accused.doubt = "The message names a group of nodes that TensorRT fused; this is one end of it";
    return accused;
}

static bool is_nameless(const char *message)
{
    return strstr(message, "Name:''") || strstr(message, "Node ()") || strstr(message, "node ()");
}

static bool gives_name(const char *message)
{
    return !is_nameless(message) &&
           (strstr(message, "Name:'") || strstr(message, "Node (") || strstr(message, "node (") ||
            strstr(message, "with name '")) &&
           !strstr(message, "with name ''");
}

Accused complaint_match(Arena *arena, const Analysis *analysis, const char *message)
{
    const Index *index = index_names(arena, analysis);
    /* If it gives a name that the model lacks, a node of the same operator would be a guess. */
    bool nameless = is_nameless(message), has_name = gives_name(message);

    for (int i = 0; i < COUNT_OF(FORMS); i++) {
        Mention mention =
            FORMS[i].named == AN_OPERATOR && has_name ? (Mention){0} : find_form(index, &FORMS[i], message);
        Accused accused =
            mention.named ? accused_of(index, &FORMS[i], mention, nameless) : (Accused){NO_ID, NO_ID};
        if (accused.node != NO_ID || accused.tensor != NO_ID)
            return accused;
    }
    return (Accused){NO_ID, NO_ID};
}

Accused complaint_read(Arena *arena, const Analysis *analysis, const char *message)
{
    if (strlen(message) > LONGEST_COMPLAINT)
        guard_fail("the message is longer than %d bytes; give only the lines of the error",
                   LONGEST_COMPLAINT);
    Accused accused = complaint_match(arena, analysis, message);
    if (accused.node != NO_ID || accused.tensor != NO_ID)
        return accused;
    guard_fail("the message names no node or tensor of this model. %s",
               gives_name(message)
                   ? "If the model is the right one, the runtime's optimiser made the node: run again "
                     "with graph optimisation off"
               : strstr(message, "Unnamed Layer")
                   ? "TensorRT's verbose log says which node an unnamed layer came from"
                   : "Give the whole of it, with the line that names the node");
}
