/* Reading the node under visit, and writing down what is to become of it. */
#include "edit/repair/probe.h"

enum { MOST_SEEN_SEARCHED = 512 };

Visit visit_of(Probe *probe, NodeId id)
{
    return (Visit){probe, id, view_node(probe->view, id)};
}

static TensorId operand_id(const Visit *visit, int index)
{
    return index >= 0 && index < visit->node->input_count ? visit->node->inputs[index] : NO_ID;
}

const Fact *operand_fact(const Visit *visit, int index)
{
    return engine_fact(visit->probe->engine, operand_id(visit, index));
}

Shape operand_shape(const Visit *visit, int index)
{
    return operand_fact(visit, index)->shape;
}

Shape output_shape(const Visit *visit, int index)
{
    return engine_fact(visit->probe->engine,
                       index < visit->node->output_count ? visit->node->outputs[index] : NO_ID)
        ->shape;
}

static const Attribute *visit_attribute(const Visit *visit, const char *name)
{
    return engine_attribute(visit->probe->engine, visit->node, name);
}

int64_t visit_int(const Visit *visit, const char *name, int64_t fallback)
{
    const Attribute *found = visit_attribute(visit, name);
    return found && found->ints && found->count == 1 ? found->ints[0] : fallback;
}

List visit_list(const Visit *visit, const char *name, int operand)
{
    Probe *probe = visit->probe;
    const Attribute *found = name ? visit_attribute(visit, name) : NULL;
    const Fact *fact = engine_fact_with_values(probe->engine, operand_id(visit, operand));
    List list = {found ? name : NULL, operand, -1};
    if (found ? !found->ints : !fact->integers)
        return list;
    list.count = found ? found->count : fact->value_count;
    list.entries = NEW_ARRAY(probe->arena, const Dim *, list.count);
    for (int i = 0; i < list.count; i++)
        list.entries[i] = found ? dim_constant(probe->pool, found->ints[i]) : fact->integers[i].dim;
    return list;
}

int position_of(int64_t axis, int rank)
{
    return axis < -rank || axis >= rank ? -1 : axis < 0 ? axis + rank : axis;
}

Size made_size(const Visit *visit, const Dim *dim)
{
    Origin *origin = NEW(visit->probe->arena, Origin);
    *origin = (Origin){ORIGIN_NODE, visit->id, NO_ID, .frame = visit->probe->engine->frame, .dim = dim};
    return (Size){dim, origin, NO_ID};
}

Shape shape_with(const Visit *visit, Shape shape, int axis, Size size)
{
    Size *sizes = COPY_ARRAY(visit->probe->arena, Size, shape.sizes, shape.rank);
    sizes[axis] = size;
    return (Shape){shape.rank, sizes};
}

static bool in_function(const Visit *visit)
{
    return visit->probe->engine->frame->caller;
}

typedef VECTOR(Place) Places;

static void add_places(const Visit *visit, Places *places, TensorId tensor)
{
    Shape shape = engine_fact(visit->probe->engine, tensor)->shape;
    for (int i = 0; i < shape.rank; i++)
        /* An operand that a fix has stretched has an origin at this very node, and not yet that size. */
        if (!is_number(shape.sizes[i]) &&
            !(shape.sizes[i].origin && shape.sizes[i].origin->node == visit->id))
            PUSH(visit->probe->arena, *places, (Place){shape.sizes[i].dim, tensor, i});
}

bool encode_sizes(const Visit *visit, int count, const Dim *const *entries, Sizes *sizes)
{
    Probe *probe = visit->probe;
    const Dim **written = NEW_ARRAY(probe->arena, const Dim *, count);
    bool computed = false;
    for (int i = 0; i < count; i++) {
        /* A function may be called with other sizes too, so numbers will not do there. */
        written[i] = entries[i] && !in_function(visit) ? dim_now(probe->changes, entries[i]) : entries[i];
        computed |= written[i] && !dim_is_constant(written[i]);
    }
    Places places = {0};
    for (int i = 0; computed && i < visit->node->input_count; i++)
        add_places(visit, &places, visit->node->inputs[i]);
    Records parameters = view_scope(probe->view, probe->engine->frame->root)->inputs;
    for (int i = 0; computed && in_function(visit) && i < parameters.count; i++)
        add_places(visit, &places, parameters.items[i].tensor);
    for (int i = 0; !in_function(visit) && i < places.count; i++)
        places.items[i].dim = dim_now(probe->changes, places.items[i].dim);
    *sizes = (Sizes){count, written, false, places.count, places.items};
    return sizes_can_be_built(probe->changes, visit->id, *sizes);
}

/* Whether the list is the same at every run and in every call. */
static bool is_literal(const Visit *visit, List list)
{
    if (list.attribute)
        return !node_attribute(visit->node, list.attribute)->reference;
    return view_constant(visit->probe->view, operand_id(visit, list.operand));
}

bool encode_list(const Visit *visit, List list, const Dim *const *changed, Reading *reading)
{
    Probe *probe = visit->probe;
    const Dim **entries = NEW_ARRAY(probe->arena, const Dim *, list.count);
    const Dim **shown = NEW_ARRAY(probe->arena, const Dim *, list.count);
    for (int i = 0; i < list.count; i++) {
        bool known = is_literal(visit, list) ||
                     (!in_function(visit) && dim_is_constant(dim_now(probe->changes, list.entries[i])));
        shown[i] = changed[i] ? changed[i] : list.entries[i];
        entries[i] = changed[i] || known ? shown[i] : NULL;
    }
    Step step = {list.attribute ? STEP_SET_ATTRIBUTE : STEP_SET_OPERAND, list.operand, list.attribute};
    if (!encode_sizes(visit, list.count, entries, &step.sizes))
        return false;
    for (int i = 0; list.attribute && i < list.count; i++)
        if (!step.sizes.entries[i] || !dim_is_constant(step.sizes.entries[i]))
            return false;
    step.sizes.scalar = !list.attribute && operand_shape(visit, list.operand).rank == 0;
    bool same = true;
    for (int i = 0; i < list.count; i++)
        same &= !step.sizes.entries[i] || step.sizes.entries[i] == dim_now(probe->changes, list.entries[i]);
    if (!same)
        PUSH(probe->arena, reading->steps, step);
    reading->text = list_text(visit, list.count, shown);
    return true;
}

Step integer_step(Probe *probe, const char *attribute, int64_t value)
{
    const Dim *number = dim_constant(probe->pool, value);
    return (Step){STEP_SET_ATTRIBUTE, .name = attribute,
                  .sizes = {1, COPY_ARRAY(probe->arena, const Dim *, &number, 1), true}};
}

const char *list_text(const Visit *visit, int count, const Dim *const *entries)
{
    Text text = {.arena = visit->probe->arena};
    text_append(&text, "[");
    for (int i = 0; i < count; i++) {
        text_append(&text, i ? ", " : "");
        if (dim_is(entries[i], INT64_MAX))
            text_append(&text, "end");
        else
            dim_print(&text, dim_now(visit->probe->changes, entries[i]));
    }
    text_append(&text, "]");
    return text_string(&text);
}

const char *shape_text(const Visit *visit, Shape shape)
{
    if (!has_rank(shape))
        return "?";
    const Dim **dims = NEW_ARRAY(visit->probe->arena, const Dim *, shape.rank);
    for (int i = 0; i < shape.rank; i++)
        dims[i] = shape.sizes[i].dim;
    return list_text(visit, shape.rank, dims);
}

Fix fix_for(const Visit *visit, const Dim *dim, const char *part, const char *before)
{
    Probe *probe = visit->probe;
    const Change *change = dim ? change_in(probe->changes, dim) : NULL;
    Fix fix = {visit->id, visit->id, probe->engine->frame, NO_ID, change, .part = part, .before = before};
    if (change && !probe->trials)
        fix.problem =
            arena_format(probe->arena, "its %s %s still assumes that %s[%d] is %jd", part, before,
                         view_tensor(probe->view, change->input)->name, change->axis, (intmax_t)change->old);
    return fix;
}

void add_fix(Probe *probe, Fix fix)
{
    if (!probe->trials && (fix.steps.count || fix.readings.count || fix.obstacle))
        PUSH(probe->arena, probe->fixes, fix);
}

void add_obstacle(Probe *probe, Fix fix, const char *obstacle)
{
    probe->faults++;
    fix.obstacle = obstacle;
    fix.steps = (Steps){0};
    if (fix.change && !probe->trials)
        probe->changes->list.items[fix.change - probe->changes->list.items].tied = true;
    add_fix(probe, fix);
}

/* One input's length may cut another's axis, as the past cuts past and future; a batch size does not. */
static bool is_related(Changes *changes, const Dim *seen, const Dim *like)
{
    return dims_share_change(changes, seen, like) ||
           (seen->kind == DIM_SYMBOL && !dim_holds_batch(changes, seen) &&
            change_in(changes, seen)->input != change_in(changes, like)->input);
}

int seen_sizes(const Probe *probe, const Dim *old, const Dim *like, int axis, int rank, const Dim **found,
               int most)
{
    Changes *changes = probe->changes;
    int count = 0;
    for (int i = probe->seen.count - 1; i >= 0 && i >= probe->seen.count - MOST_SEEN_SEARCHED && count < most;
         i--) {
        Seen seen = probe->seen.items[i];
        if ((axis >= 0 && (seen.axis != axis || seen.rank != rank)) || dim_before(changes, seen.dim) != old ||
            dim_now(changes, seen.dim) == old || !is_related(changes, seen.dim, like))
            continue;
        bool repeated = false;
        for (int k = 0; k < count; k++)
            repeated |= dim_now(changes, found[k]) == dim_now(changes, seen.dim);
        if (!repeated)
            found[count++] = seen.dim;
    }
    return count;
}
