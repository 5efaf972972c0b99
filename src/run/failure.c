/* Reading the runtime's message: which node it is about, and what it says once its own innards are left out.
 */
#include <stdlib.h>
#include <string.h>

#include "run/job.h"

/* Gives made-up names back their nodes' labels. `*last` is the last such node. */
static const char *with_labels(Arena *arena, const View *view, const char *message, NodeId *last)
{
    Text text = {.arena = arena};

    for (const char *mark; (mark = strstr(message, MADE_UP_NAME));) {
        char *end = NULL;
        long id = strtol(mark + strlen(MADE_UP_NAME), &end, 10);
        bool is_node = *end == '#' && id >= 0 && id < view->nodes.count;
        text_append_bytes(&text, message, (is_node ? mark : end) - message);
        text_append(&text, is_node ? view_node_label(view, id) : "");
        *last = is_node ? id : *last;
        message = end + is_node;
    }
    text_append(&text, message);
    return text_string(&text);
}

/* How far into the message it last stands as a node's name, or 0. */
static ptrdiff_t place_of_name(const char *message, const char *name)
{
    static const char *const FRAMES[][2] = {{"Name:'", "'"}, {"Node (", ")"}, {"node (", ")"},
                                            {"Node(", ")"},  {"Node:", " "},  {"name '", "'"},
                                            {"Name: ", " "}, {"(\"", "\","},  {"Node '", "'"}};
    ptrdiff_t place = 0;

    for (const char *at = strstr(message, name); at; at = strstr(at + 1, name))
        for (int i = 0; i < COUNT_OF(FRAMES); i++) {
            ptrdiff_t before = strlen(FRAMES[i][0]);
            if (at - message >= before && strncmp(at - before, FRAMES[i][0], before) == 0 &&
                strncmp(at + strlen(name), FRAMES[i][1], strlen(FRAMES[i][1])) == 0)
                place = at - message;
        }
    return place;
}

static NodeId named_node(Arena *arena, const View *view, const char **message)
{
    NodeId found = NO_ID;
    ptrdiff_t latest = 0;

    *message = with_labels(arena, view, *message, &found);
    if (found != NO_ID)
        latest = place_of_name(*message, view_node_label(view, found));
    /* A failure in a subgraph names the outer nodes first. */
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        ptrdiff_t place = node->name[0] && !node->removed ? place_of_name(*message, node->name) : 0;
        if (place > latest) {
            latest = place;
            found = id;
        }
    }
    return found;
}

/* "vendor:Detect(-1) is not a registered function/op" names no node. */
static NodeId unregistered_node(Arena *arena, const View *view, const char *message)
{
    for (NodeId id = 0; strstr(message, "is not a registered") && id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (!node->removed && strstr(message, arena_format(arena, "%s:%s(", node->domain, node->op_type)))
            return id;
    }
    return NO_ID;
}

/* Such as "/build/onnxruntime/core/tensor.cc:45". */
static bool is_source_place(const char *word, size_t length)
{
    const char *colon = memchr(word, ':', length);

    return colon && colon - word > 2 && memchr(word, '/', colon - word) && colon[1] >= '0' &&
           colon[1] <= '9' && (strncmp(colon - 2, ".h", 2) == 0 || strncmp(colon - 2, "cc", 2) == 0);
}

/* Past a C++ function's signature, if one stands here. */
static const char *past_function(const char *text)
{
    const char *at = strchr(text, '('), *scope = strstr(text, "::");

    for (int depth = 0; at && scope && scope < at && *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (!depth)
            return at + 1;
    }
    return text;
}

/* On one line, without places in the runtime's source and the assertions that stand there. */
static const char *tidied(Arena *arena, const char *message)
{
    static const char ASSERTION[] = " was false. ";
    Text text = {.arena = arena};

    for (const char *at = message + strspn(message, " \n"); *at; at += strspn(at, " \n")) {
        size_t length = strcspn(at, " \n");
        const char *assertion = strstr(at, ASSERTION);
        if (is_source_place(at, length)) {
            at = assertion && assertion[strlen(ASSERTION)] ? assertion + strlen(ASSERTION)
                                                           : past_function(at + length);
            continue;
        }
        text_append(&text, text.count ? " " : "");
        text_append_bytes(&text, at, length);
        at += length;
    }
    return text_string(&text);
}

Failure failure_read(Arena *arena, const View *view, const char *message)
{
    static const char STATUS[] = "Status Message: ";
    static const char LOADING[] = "Load model from ", FAILED[] = " failed:";

    /* That path is a temporary one. */
    if (strncmp(message, LOADING, strlen(LOADING)) == 0 && strstr(message, FAILED))
        message = strstr(message, FAILED) + strlen(FAILED);
    NodeId node = named_node(arena, view, &message);
    for (const char *status; node != NO_ID && (status = strstr(message, STATUS));)
        message = status + strlen(STATUS);
    return (Failure){node == NO_ID ? unregistered_node(arena, view, message) : node, tidied(arena, message)};
}
