/* The naive explorer: one action at a time, on a plain table of counts, in every order. */
#include "tests/linda/sketch.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It has no padding, so that two can be compared as bytes. */
typedef struct {
    uint64_t logs[PROCESSES_MOST];
    int places[PROCESSES_MOST]; /* the index of each one's next move, or -1 before it has started */
    int counts[SPACE_COUNT][VALUES_MOST];
} World;

typedef struct {
    const Sketch *sketch;
    void *seen; /* a tree of Worlds */
    Endings endings;
} Explorer;

static void explore(Explorer *explorer, World world);

static int compare_worlds(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(World));
}

static void add_ending(Explorer *explorer, const char *ending)
{
    Endings *endings = &explorer->endings;
    for (size_t i = 0; i < endings->count; i++)
        if (strcmp(endings->items[i], ending) == 0)
            return;
    endings->items = reallocarray(endings->items, endings->count + 1, sizeof(char *));
    endings->items[endings->count++] = strdup(ending);
}

static bool matches(Tuple template, Tuple tuple)
{
    return template.shape == SHAPE_ANY ||
           (template.shape == tuple.shape && (template.key == KEY_FORMAL || template.key == tuple.key) &&
            (template.value == VALUE_FORMAL || template.value == tuple.value));
}

static World logged(World world, int process, int value)
{
    world.logs[process] = world.logs[process] * LOG_BASE + (uint64_t)value + 1;
    return world;
}

/* Returns whether the process can move. */
static bool look_up(Explorer *explorer, World world, int process, const Move *move)
{
    bool found = false;
    for (int value = 1; value < explorer->sketch->value_count; value++) {
        if (!world.counts[move->space][value] || !matches(move->tuple, explorer->sketch->tuples[value]))
            continue;
        World next = logged(world, process, value);
        next.counts[move->space][value] -= move->kind == MOVE_IN || move->kind == MOVE_INP;
        explore(explorer, next);
        found = true;
    }
    bool waits = move->kind == MOVE_IN || move->kind == MOVE_RD;
    if (!found && !waits)
        explore(explorer, logged(world, process, 0));
    return found || !waits;
}

static World collected(const Sketch *sketch, World world, int process, const Move *move)
{
    int total = 0;
    for (int value = 1; value < sketch->value_count; value++) {
        int count = matches(move->tuple, sketch->tuples[value]) ? world.counts[move->space][value] : 0;
        world.counts[move->space][value] -= move->kind == MOVE_COLLECT ? count : 0;
        world.counts[move->target][value] += count;
        total += count;
    }
    return logged(world, process, total);
}

/* Returns whether the process can move. */
static bool make_move(Explorer *explorer, World world, int process)
{
    const Move *move = &explorer->sketch->moves[process][world.places[process]++];
    char ending[64];
    switch (move->kind) {
    case MOVE_OUT: world.counts[move->space][move->tuple.value]++; break;
    case MOVE_EVAL: world.places[move->target] = 0; break;
    case MOVE_WORK: break;
    case MOVE_COLLECT:
    case MOVE_COPY: world = collected(explorer->sketch, world, process, move); break;
    case MOVE_HALT:
        snprintf(ending, sizeof ending, "(halted(%d,%" PRIu64 ")):Tuple", process, world.logs[process]);
        add_ending(explorer, ending);
        return true;
    default: return look_up(explorer, world, process, move);
    }
    explore(explorer, world);
    return true;
}

static void add_census(Explorer *explorer, const World *world)
{
    uint64_t sum = 0, weight = 1;
    for (int place = 0; place < SPACE_COUNT * VALUES_MOST; place++, weight *= 5)
        if (!explorer->sketch->keeps_plain || explorer->sketch->tuples[place % VALUES_MOST].shape != SHAPE_PLAIN)
            sum += weight * (uint64_t)world->counts[place / VALUES_MOST][place % VALUES_MOST];
    char ending[160];
    snprintf(ending, sizeof ending, "(ended(%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")):Tuple",
             world->logs[0], world->logs[1], world->logs[2], world->logs[3], sum);
    add_ending(explorer, ending);
}

static void explore(Explorer *explorer, World world)
{
    if (tfind(&world, &explorer->seen, compare_worlds))
        return;
    tsearch(memcpy(malloc(sizeof world), &world, sizeof world), &explorer->seen, compare_worlds);

    bool has_moved = false, all_have_ended = true;
    for (int process = 0; process < explorer->sketch->process_count; process++) {
        bool has_ended = world.places[process] == explorer->sketch->lengths[process];
        all_have_ended &= has_ended;
        if (!has_ended && world.places[process] >= 0)
            has_moved |= make_move(explorer, world, process);
    }
    if (all_have_ended)
        add_census(explorer, &world);
    else if (!has_moved)
        add_ending(explorer, DEADLOCK);
}

Endings sketch_explore(const Sketch *sketch)
{
    Explorer explorer = {.sketch = sketch};
    explore(&explorer, (World){.places = {0, -1, -1, -1}});
    tdestroy(explorer.seen, free);
    return explorer.endings;
}

void endings_free(Endings endings)
{
    for (size_t i = 0; i < endings.count; i++)
        free(endings.items[i]);
    free(endings.items);
}
