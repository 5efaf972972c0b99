/* The parts of the row that are no dims: the name, the element type and the layout. */
#include <string.h>

#include "document/queries.h"
#include "ui/dims/fields.h"
#include "ui/present.h"

static const Endpoint *first_endpoint(const Editor *editor, const DimEditor *dims)
{
    return ports_endpoint(document_state(editor->document), dims->ports, 0);
}

static const char *old_word(const Editor *editor, const DimEditor *dims, RowPart part)
{
    const Endpoint *endpoint = first_endpoint(editor, dims);
    const Fact *fact = analysis_fact(document_state(editor->document)->analysis, NULL, endpoint->tensor);
    return part == PART_NAME ? endpoint->name : part == PART_TYPE ? element_text(fact->element) : "";
}

void words_open(const Editor *editor, DimEditor *dims)
{
    for (RowPart part = 0; part < PART_COUNT; part++)
        dims->words[part] = arena_string(dims->arena, old_word(editor, dims, part));
}

bool has_part(const DimEditor *dims, RowPart part)
{
    return part == PART_NAME ? dims->ports.places.count == 1 : part != PART_AXES || !dims->ports.is_output;
}

static bool is_changed(const Editor *editor, RowPart part)
{
    const char *word = editor->dims->words[part], *old = old_word(editor, editor->dims, part);
    if (part == PART_TYPE && element_from_name(word))
        return element_from_name(word) != element_from_name(old);
    return strcmp(word, old) != 0;
}

static Edit edit_of(const DimEditor *dims, RowPart part, const char *name)
{
    static const EditKind kinds[PART_COUNT] = {
        [PART_NAME] = EDIT_RENAME, [PART_TYPE] = EDIT_CAST, [PART_LAYOUT] = EDIT_LAYOUT};
    return (Edit){kinds[part], name, .text = dims->words[part]};
}

const char *words_problem(Editor *editor, RowPart part)
{
    if (part == PART_AXES || !is_changed(editor, part))
        return NULL;
    Edit edit = edit_of(editor->dims, part, "*");
    Error error = {0};
    const char *problem = edit_check_text(editor->scratch, &edit, &error)
                              ? NULL
                              : arena_string(editor->scratch, error_message(&error));
    error_clear(&error);
    return problem;
}

/* The name comes last, since the others go by the old one. */
void words_add_edits(Editor *editor, Edits *edits)
{
    Notes names = ports_names(editor, editor->dims->ports, false);
    for (int part = PART_LAYOUT; part >= PART_NAME; part--) {
        for (int i = 0; part != PART_AXES && is_changed(editor, part) && i < names.count; i++) {
            Edit edit = edit_of(editor->dims, part, names.items[i]);
            Error error = {0};
            if (!edit_check_text(editor->scratch, &edit, &error))
                guard_pass_on(&error);
            PUSH(editor->scratch, *edits, edit);
        }
    }
}

void words_step_type(DimEditor *dims, int direction)
{
    int count = 0, at = -1;
    for (; usual_element(count); count++)
        at = usual_element(count) == element_from_name(dims->words[PART_TYPE]) ? count : at;
    dims->words[PART_TYPE] = element_text(usual_element(at < 0 ? 0 : (at + direction + count) % count));
}

void words_draw(Editor *editor, Line *line, RowPart part)
{
    const DimEditor *dims = editor->dims;
    int first = line->cells.count;
    Ink ink = words_problem(editor, part) ? INK_ERROR : part == PART_TYPE ? INK_FAINT : INK_PLAIN;
    line_add(line, ink, *dims->words[part] ? dims->words[part] : " ");
    if (dims->part == part)
        line_overlay(line, first, INK_FIELD);
}

void words_draw_advice(Editor *editor, Line *line)
{
    static const char *const advice[PART_COUNT] = {
        [PART_NAME] = "the name · type another",
        [PART_TYPE] =
            "the element type · type u8, f16 or another, or ↑↓ · a Cast converts, and does not scale",
        [PART_LAYOUT] =
            "the layout · type the axes as they are and as they should be, as in NCHW:NHWC or NCHW:HWC"};
    RowPart part = editor->dims->part;
    /* A word that is only half typed is no mistake yet. */
    const char *problem =
        part == PART_LAYOUT && strchr(editor->dims->words[part], ':') ? words_problem(editor, part) : NULL;
    line_add(line, problem ? INK_ERROR : INK_FAINT, problem ? problem : advice[part]);
}
