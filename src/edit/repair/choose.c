/* Choosing among the readings of a node, by trying each a bounded way ahead. */
#include "edit/repair/probe.h"

/* A trial ends after so many nodes with a varying output, or so many of any kind; and nests so deep. */
enum { TRIAL_VARYING_NODES = 48, TRIAL_NODES = 400, TRIAL_DEPTH = 2 };

static void assume(const Visit *visit, const Reading *reading)
{
    for (int i = 0; i < visit->node->output_count; i++)
        probe_set_shape(visit->probe, visit->node->outputs[i], reading->outputs[i]);
}

/* The faults that the reading leads to, counted up to just beyond `limit`. */
static int try_reading(const Visit *visit, const Reading *reading, int limit)
{
    Probe *probe = visit->probe;
    EngineMark mark = engine_mark(probe->engine);
    int undo = probe->undo.count, faults = probe->faults, varying = 0;
    probe->trials++;
    assume(visit, reading);
    for (int at = visit->position + 1; at < visit->order.count && at <= visit->position + TRIAL_NODES; at++) {
        if (varying == TRIAL_VARYING_NODES || probe->faults - faults > limit || probe->budget-- <= 0)
            break;
        probe_step(probe, visit->order.items[at], visit->order, at);
        Visit next = visit_of(probe, visit->order.items[at]);
        varying += shape_varies(probe->changes, output_shape(&next, 0));
    }
    probe->trials--;
    while (probe->undo.count > undo) {
        OldFact old = probe->undo.items[--probe->undo.count];
        engine_set_fact(probe->engine, old.tensor, old.fact);
    }
    engine_rollback(probe->engine, mark);
    int met = probe->faults - faults;
    probe->faults = faults;
    return met;
}

/* Those that lead to the fewest faults. A sure one that leads to none ends the search. */
static Readings survivors_of(const Visit *visit, Readings readings)
{
    Probe *probe = visit->probe;
    if (readings.count == 1 || probe->trials >= TRIAL_DEPTH)
        return readings;
    Readings best = {0};
    int fewest = INT32_MAX;
    for (int i = 0; i < readings.count; i++) {
        int faults = try_reading(visit, &readings.items[i], fewest);
        if (faults < fewest)
            best.count = 0;
        if (faults <= fewest) {
            fewest = faults;
            PUSH(probe->arena, best, readings.items[i]);
        }
        if (!fewest && best.count && best.items[0].sure)
            break;
    }
    return best;
}

void choose_reading(Visit *visit, Fix fix, Readings readings)
{
    Probe *probe = visit->probe;
    if (!readings.count) {
        add_obstacle(probe, fix, "the right size cannot be computed at this place and opset");
        return;
    }
    Readings survivors = survivors_of(visit, readings);
    const Reading *taken = &survivors.items[0];
    if (survivors.count > 1 && !taken->sure && !probe->trials) {
        for (int i = 0; i < survivors.count; i++)
            PUSH(probe->arena, fix.readings, survivors.items[i].text);
        int choice = map_get(&probe->choices, repair_key(probe->arena, probe->view, visit->id));
        fix.chosen = choice >= 1 && choice <= survivors.count;
        taken += fix.chosen ? choice - 1 : 0;
    }
    assume(visit, taken);
    fix.steps = taken->steps;
    fix.after = taken->text;
    if (fix.steps.count || fix.readings.count)
        add_fix(probe, fix);
}
