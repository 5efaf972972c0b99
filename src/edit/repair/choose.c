/* Choosing among the readings of a node, by trying each a bounded way ahead. */
#include <string.h>

#include "edit/repair/probe.h"

/* A trial ends after so many nodes with a varying output, or so many of any kind; and nests so deep. */
enum { TRIAL_VARYING_NODES = 48, INNER_TRIAL_VARYING_NODES = 16, TRIAL_NODES = 400, TRIAL_DEPTH = 2 };
/* Two places are alike if so many nodes after them are. */
enum { SITUATION_NODES = 32 };
enum { FAULT_WEIGHT = 64 };

static void assume(const Visit *visit, const Reading *reading)
{
    for (int i = 0; i < visit->node->output_count; i++)
        probe_set_shape(visit->probe, visit->node->outputs[i], reading->outputs[i]);
}

/* The faults that the reading leads to, and far behind them its blemishes; counted to just beyond `limit`. */
static int try_reading(const Visit *visit, const Reading *reading, int limit)
{
    Probe *probe = visit->probe;
    EngineMark mark = engine_mark(probe->engine);
    int undo = probe->undo.count, undo_loans = probe->undo_loans.count, faults = probe->faults,
        blemishes = probe->blemishes, varying = 0;
    int reach = probe->trials++ ? INNER_TRIAL_VARYING_NODES : TRIAL_VARYING_NODES;
    assume(visit, reading);
    follow_outputs(visit);
    for (int at = visit->position + 1; at < visit->order.count && at <= visit->position + TRIAL_NODES; at++) {
        if (varying == reach || probe->faults - faults > limit / FAULT_WEIGHT || probe->budget-- <= 0)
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
    while (probe->undo_loans.count > undo_loans) {
        OldLoans old = probe->undo_loans.items[--probe->undo_loans.count];
        probe->loans[old.node] = old.loans;
    }
    engine_rollback(probe->engine, mark);
    int unexpected = probe->blemishes - blemishes;
    int score =
        (probe->faults - faults) * FAULT_WEIGHT + (unexpected < FAULT_WEIGHT ? unexpected : FAULT_WEIGHT - 1);
    probe->faults = faults;
    probe->blemishes = blemishes;
    return score;
}

static uint64_t mixed(uint64_t hash, uint64_t more)
{
    return hash_bytes((uint64_t[]){hash, more}, sizeof(uint64_t[2]));
}

/* Layers repeat, so one trial serves for all places with the same readings and the same nodes ahead. */
static uint64_t situation_of(const Visit *visit, Readings readings)
{
    uint64_t hash = 0;
    for (int i = 0; i < readings.count; i++)
        for (int k = 0; k < readings.items[i].outputs[0].rank; k++)
            hash = mixed(hash, readings.items[i].outputs[0].sizes[k].dim->id);
    for (int at = visit->position; at < visit->order.count && at < visit->position + SITUATION_NODES; at++) {
        const Node *node = view_node(visit->probe->view, visit->order.items[at]);
        hash = mixed(hash, hash_bytes(node->op_type, strlen(node->op_type)));
        for (int i = 0; i < node->attribute_count; i++)
            if (node->attributes[i].ints)
                hash = mixed(
                    hash, hash_bytes(node->attributes[i].ints, node->attributes[i].count * sizeof(int64_t)));
    }
    return hash;
}

/* Those that lead to the fewest faults. A sure one that leads to none ends the search. */
static Readings survivors_of(const Visit *visit, Readings readings)
{
    Probe *probe = visit->probe;
    if (readings.count == 1)
        return readings;
    uint64_t situation = situation_of(visit, readings);
    int precedent = map_get_bytes(&probe->precedents, &situation, sizeof situation);
    if (precedent != MAP_ABSENT && precedent < readings.count)
        return (Readings){&readings.items[precedent], 1, 1};
    if (probe->trials >= TRIAL_DEPTH)
        return readings;
    Readings best = {0};
    int fewest = INT32_MAX, first = 0;
    for (int i = 0; i < readings.count && !(!fewest && best.items && best.items[0].sure); i++) {
        int faults = try_reading(visit, &readings.items[i], fewest);
        if (faults < fewest) {
            best.count = 0;
            first = i;
        }
        if (faults <= fewest) {
            fewest = faults;
            PUSH(probe->arena, best, readings.items[i]);
        }
    }
    if (!fewest && !probe->trials && visit->order.count && probe->budget > 0 &&
        (best.count == 1 || readings.items[first].sure))
        map_put_bytes(&probe->precedents, &situation, sizeof situation, first);
    return best.count ? best : readings;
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
    add_fix(probe, fix);
}
