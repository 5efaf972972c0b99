/* Starting the child, listening to it, and making sure that it is gone. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/limits.h"
#include "run/job.h"
#include "run/process.h"

/* ---- The child ---- */

static void send_bytes(int pipe, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t step = write(pipe, (const uint8_t *)bytes + done, length - done);
        if (step < 0 && errno != EINTR)
            _exit(1);
        done += step < 0 ? 0 : step;
    }
}

void say(int pipe, Saying tag, const char *text)
{
    int64_t head[] = {tag, strlen(text)};

    send_bytes(pipe, head, sizeof head);
    send_bytes(pipe, text, head[1]);
}

enum { NO_PARTS = -1 };

static void send_array(int pipe, const Array *array)
{
    int64_t head[] = {array->element,
                      array->rank,
                      array->bytes != NULL,
                      array->nans,
                      array->infinities,
                      array->is_label,
                      array->parts ? array->parts->count : NO_PARTS};

    send_bytes(pipe, head, sizeof head);
    send_bytes(pipe, array->dims, array->rank > 0 ? array->rank * sizeof *array->dims : 0);
    for (int i = 0; array->parts && i < array->parts->count; i++)
        send_array(pipe, &array->parts->items[i]);
    send_bytes(pipe, array->bytes, array->bytes ? array_size(array) : 0);
}

void say_array(int pipe, const Array *array)
{
    send_bytes(pipe, &(int64_t){SAY_ARRAY}, sizeof(int64_t));
    send_array(pipe, array);
}

typedef struct {
    Arena *arena;
    const Job *job;
    const Progress *progress;
    int pipe;
    Reply reply;
    bool loaded, finished;
} Conversation;

static void serve(void *context)
{
    Conversation *conversation = context;

    session_serve(conversation->arena, conversation->job, conversation->pipe);
}

static _Noreturn void be_child(Conversation *conversation)
{
    Error error = {0};

    if (!guard_run(serve, conversation, &error))
        say(conversation->pipe, SAY_TROUBLE, error_message(&error));
    _exit(0);
}

/* ---- The parent ---- */

/* False if the child has stopped talking. */
static bool receive(Conversation *conversation, void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        if (!process_has_spoken(conversation->pipe, conversation->progress))
            continue;
        ssize_t step = read(conversation->pipe, (uint8_t *)bytes + done, length - done);
        if (step == 0 || (step < 0 && errno != EINTR))
            return false;
        done += step < 0 ? 0 : step;
    }
    return true;
}

static const char *receive_text(Conversation *conversation)
{
    int64_t length = 0;

    if (!receive(conversation, &length, sizeof length) || length < 0 || length > LIMIT_FILE_BYTES)
        return NULL;
    char *text = NEW_ARRAY(conversation->arena, char, length + 1);
    return receive(conversation, text, length) ? text : NULL;
}

static bool receive_array(Conversation *conversation, Array *array)
{
    int64_t head[7];

    if (!receive(conversation, head, sizeof head) || head[1] < UNKNOWN_RANK || head[1] > INT16_MAX)
        return false;
    int64_t *dims = NEW_ARRAY(conversation->arena, int64_t, head[1] + 1);
    *array = (Array){array->tensor, (ElementType)head[0], head[1], dims, 1, NULL, head[3],
                     head[4],       .is_label = head[5]};
    if (array->rank > 0 && !receive(conversation, dims, array->rank * sizeof *dims))
        return false;
    for (int axis = 0; axis < array->rank; axis++)
        if (dims[axis] < 0 || __builtin_mul_overflow(array->count, dims[axis], &array->count))
            return false;
    Arrays *parts = head[6] == NO_PARTS ? NULL : NEW(conversation->arena, Arrays);
    array->parts = parts;
    while (parts && parts->count < head[6]) {
        Array part = {NO_ID};
        if (!receive_array(conversation, &part))
            return false;
        PUSH(conversation->arena, *parts, part);
    }
    if (!head[2])
        return true;
    uint8_t *bytes = NEW_ARRAY(conversation->arena, uint8_t, array_size(array));
    array->bytes = bytes;
    return receive(conversation, bytes, array_size(array));
}

static bool hear_array(Conversation *conversation, int *feed)
{
    Ids wanted = conversation->job->wanted;
    Arrays *results = conversation->reply.results;

    *feed += results[*feed].count == wanted.count;
    if (*feed == conversation->job->feed_count)
        return false;
    Array array = {wanted.items[results[*feed].count]};
    if (!receive_array(conversation, &array))
        return false;
    PUSH(conversation->arena, results[*feed], array);
    return true;
}

static void listen_to_child(void *context)
{
    Conversation *conversation = context;
    Reply *reply = &conversation->reply;
    int64_t tag = 0;
    int feed = 0;

    progress_report(conversation->progress, 0, 0);
    while (!conversation->finished && receive(conversation, &tag, sizeof tag)) {
        if (tag == SAY_ARRAY && hear_array(conversation, &feed))
            continue;
        const char *text = tag == SAY_ARRAY ? NULL : receive_text(conversation);
        if (!text)
            return;
        if (tag == SAY_TROUBLE)
            guard_fail("%s", text);
        if (tag == SAY_LIBRARY)
            reply->library = text;
        if (tag == SAY_VERSION)
            reply->version = text;
        if (tag == SAY_FAILED)
            reply->failure = text;
        conversation->loaded |= tag == SAY_LOADED;
        conversation->finished = tag == SAY_FAILED || tag == SAY_DONE;
    }
}

/* A library that is cut short, or was built for a newer processor, kills whoever loads it. */
static _Noreturn void blame_library(const RuntimeLibrary *library, int number)
{
    guard_fail(
        "the ONNX Runtime %s crashed as it was loaded (%s): install %s again, or set ONNXED_ONNXRUNTIME to "
        "another library",
        library_source_text(library->source), strsignal(number), library->path ? library->path : "it");
}

static const char *death(Arena *arena, int status, bool loaded)
{
    const char *when = loaded ? "running" : "loading";

    if (!WIFSIGNALED(status))
        return arena_format(arena, "it exited with status %d while %s the model", WEXITSTATUS(status), when);
    return arena_format(arena, "it died while %s the model: %s%s", when, strsignal(WTERMSIG(status)),
                        WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "");
}

Reply job_run(const Job *job)
{
    Arena *arena = job->runner->arena;
    Conversation conversation = {arena, job, job->runner->progress, .reply = {.version = ""}};
    Error error = {0};

    conversation.reply.results = NEW_ARRAY(arena, Arrays, job->feed_count);
    Process child = process_start("ONNX Runtime");
    conversation.pipe = child.pipe;
    if (!child.id)
        be_child(&conversation);
    bool listened = guard_run(listen_to_child, &conversation, &error);
    int status = process_finish(child);
    if (!listened)
        guard_pass_on(&error);

    Reply reply = conversation.reply;
    if (!reply.library && WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL)
        blame_library(&job->runner->library, WTERMSIG(status));
    reply.outcome = !conversation.finished ? RUN_CRASHED
                    : !reply.failure       ? RUN_RAN
                    : conversation.loaded  ? RUN_FAILED
                                           : RUN_NOT_LOADED;
    if (reply.outcome == RUN_CRASHED)
        reply.failure = death(arena, status, conversation.loaded);
    return reply;
}
