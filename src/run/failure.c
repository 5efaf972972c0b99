/* Reading the runtime's message: which node it is about, and what it says once its own innards are left out.
 */
#include <stdlib.h>
#include <string.h>

#include "run/job.h"
#include "solve/complaint.h"

/*
 * Gives made-up names back their nodes' labels, and returns the node that the message is about. A failure in
 * a subgraph names the outer nodes first, so a real name counts only after the last made-up one.
 */
static NodeId named_node(Arena *arena, const Analysis *analysis, const char **message)
{
    const View *view = analysis->view;
    const char *rest = *message;
    Text text = {.arena = arena};
    NodeId last = NO_ID;

    for (const char *mark; (mark = strstr(rest, MADE_UP_NAME));) {
        char *end = NULL;
        long id = strtol(mark + strlen(MADE_UP_NAME), &end, 10);
        bool is_node = *end == '#' && id >= 0 && id < view->nodes.count;
        text_append_bytes(&text, rest, (is_node ? mark : end) - rest);
        text_append(&text, is_node ? view_node_label(view, id) : "");
        last = is_node ? id : last;
        rest = end + is_node;
    }
    text_append(&text, rest);
    *message = text_string(&text);
    Accused accused = complaint_match(arena, analysis, rest);
    bool is_named = accused.node != NO_ID && view_node(view, accused.node)->name[0] && !accused.doubt;
    return last == NO_ID || is_named ? accused.node : last;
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

Failure failure_read(Arena *arena, const Analysis *analysis, const char *message)
{
    static const char STATUS[] = "Status Message: ";
    static const char LOADING[] = "Load model from ", FAILED[] = " failed:";

    /* That path is a temporary one. */
    if (strncmp(message, LOADING, strlen(LOADING)) == 0 && strstr(message, FAILED))
        message = strstr(message, FAILED) + strlen(FAILED);
    NodeId node = named_node(arena, analysis, &message);
    for (const char *status; node != NO_ID && (status = strstr(message, STATUS));)
        message = status + strlen(STATUS);
    return (Failure){node, tidied(arena, message)};
}
