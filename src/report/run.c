/* What happened in ONNX Runtime, as text and as JSON. */
#include "report/run.h"

enum { MOST_ROWS = 12 };

/* Rows under one word, of which a long run is cut short. */
typedef struct {
    Columns *table;
    const Analysis *analysis;
    const char *word;
    Style style;
    int count;
} Listing;

static void add_cells(const Listing *listing, const char *name, const char *shape, const char *remark)
{
    columns_add(listing->table, listing->style, listing->word);
    columns_add(listing->table, STYLE_PLAIN, name);
    columns_add(listing->table, STYLE_PLAIN, shape);
    columns_add(listing->table, STYLE_PLAIN, remark);
}

static const char *container_remark(Arena *arena, const Tensor *tensor)
{
    const Type *type = tensor->is_input ? tensor->declared : NULL;

    if (type && type->kind == TYPE_OPTIONAL)
        type = type->inner;
    if (type && type->kind == TYPE_SEQUENCE)
        return arena_format(arena, "for each of %d items", RUN_SEQUENCE_LENGTH);
    return type && type->kind == TYPE_MAP ? "as the values of a map" : "";
}

static void add_row(Listing *listing, const Observation *seen)
{
    Arena *arena = listing->table->report->arena;
    Text shape = analysis_text(listing->analysis, arena), remark = {.arena = arena};

    if (++listing->count > MOST_ROWS)
        return;
    run_print_type(&shape, seen->element, seen->rank, seen->dims);
    const Tensor *tensor = view_tensor(listing->analysis->view, seen->tensor);
    if (seen->disagrees)
        text_format(&remark, "inferred %s%s", seen->expected, seen->nans || seen->infinities ? "; " : "");
    run_print_not_finite(&remark, seen);
    add_cells(listing, tensor->name, text_string(&shape),
              seen->path     ? seen->path
              : remark.count ? text_string(&remark)
                             : container_remark(arena, tensor));
}

/* Ends the present rows, and starts others. */
static void go_on_with(Listing *listing, const char *word, Style style)
{
    if (listing->count > MOST_ROWS)
        add_cells(listing,
                  arena_format(listing->table->report->arena, "... and %d more", listing->count - MOST_ROWS),
                  "", "");
    *listing = (Listing){listing->table, listing->analysis, word, style};
}

static void report_tensors(Report *report, const Analysis *analysis, const RunResult *result)
{
    Columns table = {.report = report, .columns = 4};
    Listing listing = {&table, analysis, "fed", STYLE_FAINT};
    const Observation *seen = result->observed.items;
    ValueInfos outputs = view_scope(analysis->view, MAIN_SCOPE)->outputs;

    for (int i = 0; i < result->feeds.count; i++)
        add_row(&listing, &result->feeds.items[i]);
    go_on_with(&listing, "output", STYLE_FAINT);
    for (int i = 0; i < outputs.count; i++) {
        const Observation *output = run_observation(result, outputs.items[i].tensor);
        if (output && !output->disagrees)
            add_row(&listing, output);
    }
    go_on_with(&listing, "observed", STYLE_FAINT);
    for (int i = 0; i < result->observed.count; i++)
        if (seen[i].informs && !seen[i].disagrees && !view_tensor(analysis->view, seen[i].tensor)->is_output)
            add_row(&listing, &seen[i]);
    go_on_with(&listing, "differs", STYLE_ERROR);
    for (int i = 0; i < result->observed.count; i++)
        if (seen[i].disagrees)
            add_row(&listing, &seen[i]);
    go_on_with(&listing, "", STYLE_PLAIN);
    columns_print(&table);
}

/* What differs comes first, and a long list is cut short. */
static void report_checks(Report *report, const RunResult *result)
{
    static const NumbersVerdict ORDER[] = {NUMBERS_DIFFER, NUMBERS_NOT_COMPARED, NUMBERS_SAME};
    int count = 0;

    for (int k = 0; k < COUNT_OF(ORDER); k++)
        for (int i = 0; i < result->checks.count; i++)
            if (result->checks.items[i].verdict == ORDER[k] && ++count <= MOST_ROWS)
                report_line(report, STYLE_PLAIN, "  %s", result->checks.items[i].note);
    if (count > MOST_ROWS)
        report_line(report, STYLE_FAINT, "  ... and %d more; --json lists them all", count - MOST_ROWS);
    if (result->references_note)
        report_line(report, STYLE_PLAIN, "  %s", result->references_note);
}

static void report_dumped(Report *report, const RunResult *result)
{
    for (int i = 0; i < result->outputs.count; i++) {
        const RunOutput *output = &result->outputs.items[i];
        if (output->path)
            report_line(report, STYLE_PLAIN, "Wrote %s", output->path);
        else
            report_line(report, STYLE_WARNING, "%s was not written, since it is no tensor of numbers",
                        output->name);
    }
}

void report_run(Report *report, const Analysis *analysis, const RunResult *result)
{
    Text library = {.arena = report->arena}, summary = {.arena = report->arena};
    const char *details[] = {result->failure, result->not_finite_note, result->numbers_note,
                             result->unverified, result->note};

    report_tensors(report, analysis, result);
    run_print_library(&library, result);
    report_line(report, STYLE_FAINT, "%s", text_string(&library));
    run_print_summary(&summary, result, analysis->view);
    report_line(report,
                !run_passed(result)        ? STYLE_ERROR
                : run_leaves_doubt(result) ? STYLE_WARNING
                                           : STYLE_GOOD,
                "%s", text_string(&summary));
    for (int i = 0; i < COUNT_OF(details); i++)
        if (details[i])
            report_line(report, STYLE_PLAIN, "  %s", details[i]);
    report_checks(report, result);
    report_dumped(report, result);
}

static void json_observations(Json *json, const char *key, const View *view, const Observation *seen,
                              int count)
{
    json_array(json, key);
    for (int i = 0; i < count; i++) {
        json_object(json, NULL);
        json_string(json, "name", view_tensor(view, seen[i].tensor)->name);
        json_string(json, "type", element_name(seen[i].element));
        json_array(json, "shape");
        for (int axis = 0; axis < seen[i].rank; axis++)
            json_integer(json, NULL, seen[i].dims[axis]);
        json_close(json);
        if (seen[i].disagrees)
            json_string(json, "inferred", seen[i].expected);
        if (seen[i].nans || seen[i].infinities) {
            json_integer(json, "nan", seen[i].nans);
            json_integer(json, "inf", seen[i].infinities);
        }
        json_close(json);
    }
    json_close(json);
}

static const char *const VERDICTS[] = {[NUMBERS_SAME] = "same", [NUMBERS_DIFFER] = "different"};

static void json_checks(Json *json, const RunResult *result)
{
    json_array(json, "references");
    for (int i = 0; i < result->checks.count; i++) {
        const OutputCheck *check = &result->checks.items[i];
        json_object(json, NULL);
        json_string(json, "name", check->name);
        json_string(json, "reference", check->reference);
        json_string(json, "verdict", VERDICTS[check->verdict]);
        json_string(json, "note", check->note);
        json_close(json);
    }
    json_close(json);
    json_string(json, "parting", result->parting);
    json_string(json, "references_note", result->references_note);
}

static void json_dumped(Json *json, const RunResult *result)
{
    json_array(json, "dumped");
    for (int i = 0; i < result->outputs.count; i++) {
        json_object(json, NULL);
        json_string(json, "name", result->outputs.items[i].name);
        json_string(json, "path", result->outputs.items[i].path);
        json_close(json);
    }
    json_close(json);
}

void json_run(Json *json, const View *view, const RunResult *result)
{
    static const char *const OUTCOMES[] = {[RUN_RAN] = "ran",
                                           [RUN_NOT_LOADED] = "not-loaded",
                                           [RUN_FAILED] = "failed",
                                           [RUN_CRASHED] = "crashed"};
    static const char *const SOURCES[] = {[LIBRARY_FROM_VARIABLE] = "environment",
                                          [LIBRARY_FROM_CONFIGURE] = "configure",
                                          [LIBRARY_FROM_PYTHON] = "python",
                                          [LIBRARY_FROM_SYSTEM] = "system"};

    json_string(json, "outcome", OUTCOMES[result->outcome]);
    json_string(json, "version", result->version);
    json_string(json, "library", result->library.path);
    json_string(json, "library_source", SOURCES[result->library.source]);
    json_string(json, "failure", result->failure);
    json_string(json, "node", result->node == NO_ID ? NULL : view_node_label(view, result->node));
    json_integer(json, "disagreements", result->disagreements);
    json_integer(json, "not_finite", result->not_finite);
    bool same_elsewhere = result->numbers == NUMBERS_SAME && result->unverified;
    json_string(json, "numbers", same_elsewhere ? NULL : VERDICTS[result->numbers]);
    json_string(json, "numbers_note", result->numbers_note);
    json_string(json, "unverified", result->unverified);
    json_string(json, "note", result->note);
    json_checks(json, result);
    json_dumped(json, result);
    json_observations(json, "inputs", view, result->feeds.items, result->feeds.count);
    json_observations(json, "compared", view, result->compared.items, result->compared.count);
    json_observations(json, "tensors", view, result->observed.items, result->observed.count);
}
