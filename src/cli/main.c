/* From the command line to a command, and from its result to the exit status. */
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/complete.h"
#include "file/load.h"

/* Exiting frees a large model much faster than closing it does, but a leak checker wants it closed. */
#if defined(__SANITIZE_ADDRESS__)
#define CLOSE_BEFORE_EXIT true
#elif defined(__has_feature)
#define CLOSE_BEFORE_EXIT __has_feature(address_sanitizer)
#else
#define CLOSE_BEFORE_EXIT false
#endif

typedef struct {
    int count;
    char **words;
    Call call;
    Status status;
    Error failure;
} Program;

static void drop_first_operand(Arguments *arguments)
{
    arguments->operands.items++;
    arguments->operands.count--;
}

static void check_for_slip(const char *word)
{
    for (int i = 0; command_at(i) && access(word, F_OK) != 0 && !strpbrk(word, "./"); i++)
        if (is_slip_for(word, command_at(i)->name))
            guard_fail("unknown command '%s'; did you mean %s?", word, command_at(i)->name);
}

/* A model that has a command's name is opened as ./info. */
static const Command *take_command(Arguments *arguments)
{
    if (!arguments->operands.count)
        return &EDITOR_COMMAND;
    const char *word = arguments->operands.items[0];
    const Command *command = command_find(word);
    if (command) {
        drop_first_operand(arguments);
        return command;
    }
    check_for_slip(word);
    if (arguments->operands.count > 1 && command_find(arguments->operands.items[1]))
        guard_fail("the command comes before the model: onnxed %s MODEL", arguments->operands.items[1]);
    if (arguments->operands.count > 1 && !strpbrk(word, "./,") && access(word, F_OK) != 0)
        guard_fail("unknown command '%s'; `onnxed --help` lists them", word);
    return &EDITOR_COMMAND;
}

static _Noreturn void fail_as_not_taken(Arena *arena, const Command *command, OptionId id)
{
    Text others = {.arena = arena};
    for (int i = 0; command_at(i); i++)
        if (*command_at(i)->name && command_at(i)->options >> id & 1)
            text_format(&others, "%s%s", others.count ? ", " : "; it goes with ", command_at(i)->name);
    guard_fail("%s takes no --%s%s", *command->name ? command->name : "the editor", option_get(id)->name,
               text_string(&others));
}

/* As when the shell has cut -i x=[8, 4] in two. */
static bool has_unfinished_value(const Arguments *arguments)
{
    for (int i = 0; i < arguments->options.count; i++) {
        const char *value = arguments->options.items[i].value;
        if (ends_with(value, ",") || (strpbrk(value, "[(") && !strpbrk(value, "])")))
            return true;
    }
    return false;
}

static void check_usage(const Call *call)
{
    const Command *command = call->command;
    for (int i = 0; i < call->arguments.options.count; i++)
        if (!(command->options >> call->arguments.options.items[i].id & 1))
            fail_as_not_taken(call->arena, command, call->arguments.options.items[i].id);
    int count = call->arguments.operands.count;
    const char *usage =
        arena_format(call->arena, "onnxed %s%s%s", command->name, *command->name ? " " : "", command->usage);
    if (count < command->operand_count)
        guard_fail("%s; usage: %s", count ? "an argument is missing" : "no model is given", usage);
    if (count == command->operand_count || (command->takes_more && !has_unfinished_value(&call->arguments)))
        return;
    Text given = {.arena = call->arena};
    for (int i = 0; i < count; i++)
        text_format(&given, "%s'%s'", i ? ", " : "", call->arguments.operands.items[i]);
    bool lacks_output = command->options & TAKES(OUTPUT) && !call_value(call, OPTION_OUTPUT);
    guard_fail("too many arguments (%s): %s; usage: %s", text_string(&given),
               lacks_output ? "the file to write needs -o before it" : "a shape with spaces needs quotes",
               usage);
}

static Status dispatch(Call *call)
{
    Arguments *arguments = &call->arguments;
    bool asks_help = arguments->operands.count && strcmp(arguments->operands.items[0], "help") == 0;
    if (asks_help)
        drop_first_operand(arguments);
    call->command = take_command(arguments);
    if (asks_help || call_value(call, OPTION_HELP)) {
        command_print_help(&call->out, call->command);
        return STATUS_DONE;
    }
    if (call_value(call, OPTION_VERSION)) {
        report_line(&call->out, STYLE_PLAIN, "%s", PACKAGE_STRING);
        return STATUS_DONE;
    }
    check_usage(call);
    return call->command->run(call);
}

static void run(void *context)
{
    Program *program = context;
    Call *call = &program->call;
    call->out = report_create(call->arena, STDOUT_FILENO);
    call->diagnostics = report_create(call->arena, STDERR_FILENO);
    if (program->count <= 0) {
        command_print_help(&call->diagnostics, NULL);
        program->status = STATUS_TROUBLE;
    } else if (program->count == 3 && strcmp(program->words[0], "--complete") == 0) {
        complete(call, program->words[1], program->words[2]);
    } else {
        call->arguments = arguments_read(call->arena, program->count, program->words);
        program->status = dispatch(call);
    }
    report_flush(&call->out);
    report_flush(&call->diagnostics);
}

static void tell_failure(void *context)
{
    Program *program = context;
    Report *diagnostics = &program->call.diagnostics;
    report_text(diagnostics, STYLE_ERROR, "onnxed:");
    report_line(diagnostics, STYLE_PLAIN, " %s", error_message(&program->failure));
    report_flush(diagnostics);
}

/* A closed standard stream would lend its number to the next file opened, and a report would go there. */
static void occupy_standard_streams(void)
{
    int descriptor = 0;
    do
        descriptor = open("/dev/null", O_RDONLY);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

static void close_all(Program *program)
{
    Call *call = &program->call;
    document_close(call->document);
    model_close(call->other_model);
    arena_destroy(call->arena);
}

int main(int argc, char **argv)
{
    occupy_standard_streams();
    setlocale(LC_CTYPE, "");
    /* Past a limit on file size, a write should fail and be told, as any other does. */
    signal(SIGXFSZ, SIG_IGN);
    guard_catch_bus_errors();

    Program program = {argc - 1, argv + 1, {.arena = arena_create()}};
    if (!program.call.arena || !guard_run(run, &program, &program.failure)) {
        program.status = STATUS_TROUBLE;
        if (!program.call.arena || !guard_run(tell_failure, &program, &program.call.error))
            fprintf(stderr, "onnxed: %s\n", error_message(&(Error){0}));
    }
    error_clear(&program.failure);
    error_clear(&program.call.error);
    if (CLOSE_BEFORE_EXIT)
        close_all(&program);
    return program.status;
}
