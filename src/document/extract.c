/* The part is a second view of the model, patched to hold nothing else, which the ordinary saver writes. */
#include "document/extract.h"

#include "document/match.h"
#include "document/value_info.h"
#include "edit/inputs.h"
#include "file/data.h"
#include "graph/patch.h"

typedef VECTOR(ValueInfo) ValueInfoList;

typedef struct {
    Arena *scratch;
    const State *state;
    const Marks *marks;
    const char *path;
    WritePlan *plan;
    const Progress *progress;
    Arena *arena;
    Excerpt *excerpt;
    Error *error;

    View *part;
    bool *is_from, *is_to;   /* By tensor. */
    SaveOptions whole_model; /* What an edited save of the whole model would write. */
} Extraction;

void describe_cut(Arena *arena, const View *view, GraphCut cut, Notes *notes)
{
    Map starts = {.arena = arena};
    for (int i = 0; i < cut.starts.count; i++) {
        const Tensor *start = view_tensor(view, cut.starts.items[i].tensor);
        map_put(&starts, start->name, i);
        if (start->removed || !start->is_input)
            PUSH(arena, *notes,
                 arena_format(arena, "the part does not use %s, so that is no input of it", start->name));
    }
    Ids inputs = cut.starts.count ? view_inputs(view, arena) : (Ids){0};
    for (int i = 0; i < inputs.count; i++) {
        const char *name = view_tensor(view, inputs.items[i])->name;
        if (map_get(&starts, name) == MAP_ABSENT)
            PUSH(arena, *notes, arena_format(arena, "the part also needs the model's input %s", name));
    }
}

static GraphCut read_marks(Extraction *extraction)
{
    const View *view = extraction->state->view;
    OutputTypes *types = output_types(extraction->scratch, extraction->state->analysis);
    ValueInfoList from = {0}, to = {0};
    for (int i = 0; i < extraction->marks->count; i++) {
        Mark mark = extraction->marks->items[i];
        Ids ids = match_tensors(extraction->scratch, view, mark.name);
        for (int k = 0; k < ids.count; k++) {
            TensorId id = ids.items[k];
            ValueInfo info = {view_tensor(view, id)->name, id, output_type(types, id)};
            bool *marked = mark.kind == MARK_FROM ? &extraction->is_from[id] : &extraction->is_to[id];
            if (!*marked)
                PUSH(extraction->scratch, *(mark.kind == MARK_FROM ? &from : &to), info);
            *marked = true;
        }
    }
    if (!to.count && !extraction->state->interface.is_cut)
        guard_fail("no tensor is marked as an end of the part");
    return (GraphCut){{from.count, from.items},
                      to.count ? (ValueInfos){to.count, to.items} : view_scope(view, MAIN_SCOPE)->outputs};
}

static const Type *retype(void *context, ScopeId scope, ValueInfoRole role, const ValueInfo *info)
{
    const Extraction *extraction = context;
    TensorId id = info->tensor;
    if (id == NO_ID || id >= extraction->state->view->tensors.count)
        return NULL;
    bool marked = scope == MAIN_SCOPE && (extraction->is_from[id] || extraction->is_to[id]);
    if (marked && (role != INFO_INPUT || !view_tensor(extraction->state->view, id)->is_input))
        return role == INFO_INTERMEDIATE ? NULL : info->type;
    return extraction->whole_model.retype(extraction->whole_model.context, scope, role, info);
}

static void list_ports(Extraction *extraction, ValueInfoRole role, ValueInfos infos, Ports *ports)
{
    Arena *arena = extraction->arena;
    for (int i = 0; i < infos.count; i++) {
        const Tensor *tensor = view_tensor(extraction->part, infos.items[i].tensor);
        if (role == INFO_INPUT && tensor->data)
            continue;
        const Type *type = retype(extraction, MAIN_SCOPE, role, &infos.items[i]);
        if (!type && role == INFO_INPUT && extraction->is_from[infos.items[i].tensor])
            type = start_type(output_types(extraction->scratch, extraction->state->analysis),
                              infos.items[i].tensor);
        Text text = analysis_text(extraction->state->analysis, arena);
        type_print(&text, type);
        PUSH(arena, *ports, (Port){arena_string(arena, tensor->name), text_string(&text)});
        if (!type || (type_tensor(type) && type_tensor(type)->rank == UNKNOWN_RANK))
            PUSH(arena, extraction->excerpt->notes,
                 arena_format(arena, "the %s of %s is not known, which strict checkers refuse; declare it",
                              type ? "shape" : "type", tensor->name));
    }
}

static void describe_part(Extraction *extraction)
{
    const View *part = extraction->part;
    const Scope *graph = view_scope(part, MAIN_SCOPE);
    Excerpt *excerpt = extraction->excerpt;
    excerpt->node_count = graph->nodes.count;
    excerpt->weight_count = graph->initializers.count;
    for (ScopeId id = 0; id < part->scopes.count; id++)
        excerpt->function_count +=
            view_scope(part, id)->kind == SCOPE_FUNCTION && !view_scope(part, id)->removed;
    list_ports(extraction, INFO_INPUT, graph->inputs, &excerpt->inputs);
    list_ports(extraction, INFO_OUTPUT, graph->outputs, &excerpt->outputs);
}

static bool lies_in_part(const Extraction *extraction, const Finding *finding)
{
    for (const Frame *frame = finding->frame; frame && frame->call != NO_ID; frame = frame->caller)
        if (view_node(extraction->part, frame->call)->removed)
            return false;
    if (finding->node != NO_ID)
        return !view_node(extraction->part, finding->node)->removed;
    return finding->tensor == NO_ID || !view_tensor(extraction->part, finding->tensor)->removed;
}

static void count_errors(Extraction *extraction)
{
    const Findings *findings = &extraction->state->analysis->findings;
    for (int i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        extraction->excerpt->error_count +=
            finding_blocks_saving(finding) && lies_in_part(extraction, finding);
    }
}

static void cut_and_save(void *context)
{
    Extraction *extraction = context;
    Arena *scratch = extraction->scratch;
    const View *view = extraction->state->view;
    extraction->part = view_copy(scratch, view);
    extraction->is_from = NEW_ARRAY(scratch, bool, view->tensors.count);
    extraction->is_to = NEW_ARRAY(scratch, bool, view->tensors.count);
    State edited = *extraction->state;
    edited.edited = true;
    Notes unheard = {0};
    extraction->whole_model = value_info_save_options(scratch, &edited, SHAPES_KEEP, &unheard);

    GraphCut cut = read_marks(extraction);
    cut_graph(extraction->part, cut);
    describe_cut(extraction->arena, extraction->part, cut, &extraction->excerpt->notes);
    describe_part(extraction);
    count_errors(extraction);
    MissingDataList missing = data_find_missing(extraction->scratch, extraction->part);
    for (int i = 0; i < missing.count; i++)
        PUSH(extraction->arena, extraction->excerpt->warnings,
             arena_string(extraction->arena, missing.items[i].message));
    SaveOptions options = {retype, extraction, extraction->progress, .excerpt = true,
                           .plan = extraction->plan};
    if (!view_save(extraction->part, extraction->path, &options, extraction->error))
        guard_pass_on(extraction->error);
}

bool extract_save(const State *state, const Marks *marks, const char *path, WritePlan *plan,
                  const Progress *progress, Arena *arena, Excerpt *excerpt, Error *error)
{
    *excerpt = (Excerpt){0};
    Extraction extraction = {NULL, state, marks, path, plan, progress, arena, excerpt, error};
    return guard_run_with_arena(&extraction.scratch, cut_and_save, &extraction, error);
}
