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

/* By its declaration, whatever the graph forces. */
static bool is_dynamic(const Writer *writer, int input)
{
    const SolvedInput *solved = &writer->solution->inputs[input];

    for (int axis = 0; axis < solved->rank; axis++)
        if (solved->axes[axis].deduced || solved->axes[axis].dim.kind != DECLARED_FIXED)
            return true;
    return solved->rank_deduced;
}

static InputSizes typical_sizes(Writer *writer)
{
    InputSizes sizes = examples_pick(writer->examples, EXAMPLE_TYPICAL);

    if (!sizes)
        writer->note = "No sizes were found that the graph allows: fix the dynamic dims with --input.";
    for (int i = 0; sizes && i < writer->solution->input_count; i++)
        for (int axis = 0; axis < writer->solution->inputs[i].rank; axis++)
            if (writer->solution->inputs[i].axes[axis].dim.kind != DECLARED_FIXED)
                writer->note = "The sizes of dynamic dims are examples that the graph allows.";
    return sizes;
}

static void append_sizes(Text *out, const int64_t *sizes, int rank, const char *separator)
{
    for (int axis = 0; axis < rank; axis++) {
        text_append(out, axis ? separator : "");
        text_append_integer(out, sizes[axis]);
    }
}

static void append_python_tuple(Text *out, const int64_t *sizes, int rank)
{
    text_append(out, "(");
    append_sizes(out, sizes, rank, ", ");
    text_append(out, rank == 1 ? ",)" : ")");
}

/* False, with a note, if a name holds a character that the consumer's syntax has no way to quote. */
static bool can_spell(Writer *writer, int input, const char *reserved)
{
    if (!strpbrk(name_of(writer, input), reserved))
        return true;
    writer->note =
        arena_format(writer->arena, "The consumer's command line has no way to spell the input name %s.",
                     name_of(writer, input));
    return false;
}

/* x:1x3,'y:0':2 */
static const char *trtexec_shapes(Writer *writer, InputSizes sizes)
{
    Text text = {.arena = writer->arena};

    for (int i = 0; i < writer->solution->input_count; i++) {
        if (!is_dynamic(writer, i))
            continue;
        const char *quote = strchr(name_of(writer, i), ':') ? "'" : "";
        text_format(&text, "%s%s%s%s:", text.count ? "," : "", quote, name_of(writer, i), quote);
        append_sizes(&text, sizes[i], writer->solution->inputs[i].rank, "x");
    }
    return text_string(&text);
}

static bool write_trtexec(Writer *writer)
{
    static const char *const FLAGS[] = {"--minShapes=", " --optShapes=", " --maxShapes="};
    static const ExampleKind KINDS[] = {EXAMPLE_LEAST, EXAMPLE_TYPICAL, EXAMPLE_LARGE};
    InputSizes typical = typical_sizes(writer);
    int dynamic = 0;

    for (int i = 0; i < writer->solution->input_count; i++) {
        if (is_dynamic(writer, i) && !can_spell(writer, i, ",'"))
            return false;
        dynamic += is_dynamic(writer, i);
    }
    if (!dynamic)
        writer->note = "Every input is fixed, so trtexec needs no shape flags.";
    for (int i = 0; dynamic && typical && i < COUNT_OF(FLAGS); i++) {
        text_append(&writer->line, FLAGS[i]);
        escape_for_shell(&writer->line, trtexec_shapes(writer, examples_pick(writer->examples, KINDS[i])));
    }
    return dynamic && typical;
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
    case USAGE_TRTEXEC:
        return write_trtexec(writer);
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
