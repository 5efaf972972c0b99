/* The line that tells a consumer the model's inputs, in the consumer's own language. */
#include <string.h>

#include "base/escape.h"
#include "infer/meaning.h"
#include "target/profile.h"

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const Solution *solution;
    Examples *examples;
    Text line;
    const char *note;
} Writer;

static const char *name_of(const Writer *writer, int input)
{
    return view_tensor(writer->analysis->view, writer->solution->inputs[input].tensor)->name;
}

static InputSizes typical_sizes(Writer *writer)
{
    InputSizes sizes = examples_pick(writer->examples, EXAMPLE_TYPICAL);

    if (!sizes)
        writer->note = NO_EXAMPLES_NOTE;
    for (int i = 0; sizes && i < writer->solution->input_count; i++)
        for (int axis = 0; axis < writer->solution->inputs[i].rank; axis++)
            if (writer->solution->inputs[i].axes[axis].dim.kind != DECLARED_FIXED)
                writer->note = EXAMPLES_NOTE;
    return sizes;
}

static void append_python_tuple(Text *out, const int64_t *sizes, int rank)
{
    text_append(out, "(");
    for (int axis = 0; axis < rank; axis++) {
        text_append(out, axis ? ", " : "");
        text_append_integer(out, sizes[axis]);
    }
    text_append(out, rank == 1 ? ",)" : ")");
}

const char *unspeakable_name_note(Arena *arena, const char *name)
{
    return arena_format(arena, "The consumer's command line has no way to spell the input name %s.", name);
}

/* False, with a note, if a name holds a character that the consumer's syntax has no way to quote. */
static bool can_spell(Writer *writer, int input, const char *reserved)
{
    if (!strpbrk(name_of(writer, input), reserved))
        return true;
    writer->note = unspeakable_name_note(writer->arena, name_of(writer, input));
    return false;
}

static bool write_python(Writer *writer, const char *start, bool with_names, const char *end)
{
    InputSizes sizes = typical_sizes(writer);

    text_append(&writer->line, start);
    for (int i = 0; sizes && i < writer->solution->input_count; i++) {
        text_append(&writer->line, i ? ", " : "");
        if (with_names) {
            escape_for_json(&writer->line, name_of(writer, i));
            text_append(&writer->line, ": ");
        }
        append_python_tuple(&writer->line, sizes[i], writer->solution->inputs[i].rank);
    }
    text_append(&writer->line, end);
    return sizes != NULL;
}

static bool write_openvino(Writer *writer)
{
    Text shapes = {.arena = writer->arena};

    for (int i = 0; i < writer->solution->input_count; i++) {
        const SolvedInput *input = &writer->solution->inputs[i];
        if (!can_spell(writer, i, ",[]{}"))
            return false;
        text_format(&shapes, "%s%s[", i ? "," : "", name_of(writer, i));
        for (int axis = 0; axis < input->rank; axis++) {
            text_append(&shapes, axis ? "," : "");
            if (input->axes[axis].dim.kind == DECLARED_FIXED)
                text_append_integer(&shapes, input->axes[axis].dim.size);
            else
                text_append(&shapes, "?");
        }
        text_append(&shapes, "]");
    }
    text_append(&writer->line, "--input ");
    escape_for_shell(&writer->line, text_string(&shapes));
    return true;
}

/* Whether a node takes the input with the batch on that axis, and puts the last axis to that use. */
static bool is_read_as(const Writer *writer, const SolvedInput *input, int batch, AxisUse last)
{
    Ids consumers = view_consumers(writer->analysis->view, input->tensor);

    for (int i = 0; i < consumers.count; i++) {
        Site site = site_at(writer->analysis, NULL, consumers.items[i]);
        for (int operand = 0; operand < site.node->input_count; operand++)
            if (site.node->inputs[operand] == input->tensor &&
                axis_use_at_rank(&site, operand, batch, input->rank) == AXIS_BATCH &&
                axis_use_at_rank(&site, operand, input->rank - 1, input->rank) == last)
                return true;
    }
    return false;
}

static bool looks_like_channels(const SolvedInput *input, int axis)
{
    return input->axes[axis].dim.kind == DECLARED_FIXED && input->axes[axis].dim.size <= 4;
}

static void append_matlab_format(Writer *writer, const SolvedInput *input)
{
    const char *format = input->rank == 2   ? "BC"
                         : input->rank == 4 ? "BCSS"
                         : input->rank == 5 ? "BCSSS"
                                            : "";
    bool convolved = is_read_as(writer, input, 0, AXIS_WINDOW);

    if (input->rank == 3)
        format = convolved ? "BCT" : "BTC";
    if (input->rank == 3 && is_read_as(writer, input, 1, AXIS_COMBINED))
        format = "TBC";
    if (input->rank == 4 && !convolved && looks_like_channels(input, 3) && !looks_like_channels(input, 1))
        format = "BSSC";
    text_format(&writer->line, "\"%s", format);
    for (int axis = 0; !format[0] && axis < input->rank; axis++)
        text_append(&writer->line, "U");
    text_append(&writer->line, "\"");
}

static bool write_matlab(Writer *writer)
{
    int count = writer->solution->input_count;

    text_append(&writer->line, count > 1 ? "InputDataFormats=[" : "InputDataFormats=");
    for (int i = 0; i < count; i++) {
        text_append(&writer->line, i ? ", " : "");
        append_matlab_format(writer, &writer->solution->inputs[i]);
    }
    text_append(&writer->line, count > 1 ? "]" : "");
    writer->note =
        "The letters are a guess from each input's rank and first use: B batch, C channel, S spatial, "
        "T time, U unspecified.";
    return true;
}

static void append_julia_dim(Writer *writer, DeclaredDim dim)
{
    Text quoted = {.arena = writer->arena};

    if (dim.kind == DECLARED_FIXED) {
        text_append_integer(&writer->line, dim.size);
    } else if (dim.kind == DECLARED_UNKNOWN) {
        text_append(&writer->line, "missing");
    } else if (name_is_identifier(dim.name)) {
        text_format(&writer->line, ":%s", dim.name);
    } else {
        escape_for_json(&quoted, dim.name);
        text_append(&writer->line, "Symbol(");
        for (const char *at = text_string(&quoted); *at; at++)
            text_format(&writer->line, "%s%c", *at == '$' ? "\\" : "", *at);
        text_append(&writer->line, ")");
    }
}

static bool write_flux(Writer *writer)
{
    for (int i = 0; i < writer->solution->input_count; i++) {
        const SolvedInput *input = &writer->solution->inputs[i];
        text_append(&writer->line, i ? ", (" : "(");
        for (int axis = input->rank - 1; axis >= 0; axis--) {
            append_julia_dim(writer, input->axes[axis].dim);
            text_append(&writer->line, axis ? ", " : "");
        }
        text_append(&writer->line, input->rank == 1 ? ",)" : ")");
    }
    return true;
}

static bool write_line(Writer *writer, UsageKind kind)
{
    switch (kind) {
    case USAGE_RELAX:
        return write_python(writer, "shape_dict={", true, "}");
    case USAGE_TVM:
        return write_python(writer, "shape={", true, "}");
    case USAGE_MXNET:
        return write_python(writer, "in_shapes=[", false, "]");
    case USAGE_OPENVINO:
        return write_openvino(writer);
    case USAGE_MATLAB:
        return write_matlab(writer);
    case USAGE_FLUX:
        return write_flux(writer);
    case USAGE_TRTEXEC:
    case USAGE_TRITON:
    case USAGE_NONE:
        break;
    }
    return false;
}

Usage usage_from(Arena *arena, const Target *target, const Analysis *analysis, const Solution *solution,
                 Examples *examples)
{
    Writer writer = {arena, analysis, solution, examples, {.arena = arena}};
    Text undeclared = {.arena = arena};

    for (int i = 0; i < solution->input_count; i++)
        if (solution->inputs[i].rank == UNKNOWN_RANK)
            text_format(&undeclared, "%s%s", undeclared.count ? ", " : "", name_of(&writer, i));
    if (undeclared.count)
        return (Usage){NULL, arena_format(arena, "The rank of %s is not known: give a shape with --input.",
                                          text_string(&undeclared))};
    if (!solution->input_count)
        return (Usage){NULL, "The model has no inputs."};
    if (target->usage == USAGE_TRTEXEC)
        return trtexec_usage(arena, analysis, solution, examples);
    if (target->usage == USAGE_TRITON)
        return triton_usage(arena, analysis);
    bool written = write_line(&writer, target->usage);
    return (Usage){written ? text_string(&writer.line) : NULL, writer.note};
}

Usage target_usage(Arena *arena, const Target *target, const Analysis *analysis)
{
    if (target->usage == USAGE_NONE)
        return (Usage){NULL, "The consumer reads the inputs' shapes from the file, and needs no line."};
    const Solution *solution = solve(arena, analysis, NULL);
    return usage_from(arena, target, analysis, solution, examples_create(arena, solution));
}
