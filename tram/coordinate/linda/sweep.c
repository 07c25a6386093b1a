/* Frees the tuples of the spaces that nothing can reach, by marking and sweeping.
 *
 * A space that `new` has made is reached if a process holds it, or a tuple in a space that is reached. So two spaces
 * that hold only each other are freed. Any other term of sort Space can be written again, and is always reached.
 * The next sweep waits until the spaces have grown by as much as this one had to walk, so a tuple pays a constant. */
#include "tram/coordinate/linda/run.h"

typedef struct {
    LindaRun *run;
    Map unreached; /* the number of a space, as a term, to its TupleEntries */
    Map seen;
    VECTOR(Term) pending;
    size_t work;
} Sweep;

/* The number of a space that `new` has made, as a term; else TERM_NONE. */
static Term number_of_space(const LindaRun *run, Term term)
{
    bool is_made = term_is_node(term) && term_symbol(term) == run->program->verbs[VERB_SPACE]->id;
    return is_made && term_is_small(term_node(term)->arguments[0]) ? term_node(term)->arguments[0] : TERM_NONE;
}

static void reach(Sweep *sweep, Term term)
{
    sweep->work++;
    if (term && term_is_node(term) && term_node(term)->size)
        PUSH(sweep->pending, term);
}

static void reach_held(Sweep *sweep, const Holder *held)
{
    reach(sweep, held->term);
    reach(sweep, held->space);
}

static void visit(Sweep *sweep, Term term)
{
    Term number = number_of_space(sweep->run, term);
    TupleEntries *entries = number ? map_get(&sweep->unreached, (void *)number) : NULL;
    for (; entries && entries->count; entries->count--)
        reach(sweep, LAST(*entries)->held.term);

    const Node *node = term_node(term);
    bool is_leaf = true;
    for (unsigned i = 0; i < node->size; i++)
        is_leaf &= !term_is_node(node->arguments[i]);
    if (is_leaf || map_get(&sweep->seen, node))
        return;
    map_put(&sweep->seen, node, node);
    for (unsigned i = 0; i < node->size; i++)
        reach(sweep, node->arguments[i]);
}

static void file_entry(Sweep *sweep, TupleEntry *entry)
{
    Term number = number_of_space(sweep->run, entry->held.space);
    if (!number) {
        reach_held(sweep, &entry->held);
        return;
    }
    TupleEntries *entries = map_get(&sweep->unreached, (void *)number);
    if (!entries)
        map_put(&sweep->unreached, (void *)number, entries = NEW_ARRAY(TupleEntries, 1));
    PUSH(*entries, entry);
}

static void reach_processes(Sweep *sweep, TupleShards shards)
{
    const Turns *turns = &sweep->run->turns;
    Processes processes = {0};
    PUSH(processes, turns->running);
    for (Process *ready = turns->light.ring; ready; ready = ring_next(turns->light.ring, ready))
        PUSH(processes, ready);
    for (Process *ready = turns->heavy.ring; ready; ready = ring_next(turns->heavy.ring, ready))
        PUSH(processes, ready);
    EACH (shard, shards)
        shard_list_waiters(shard, &processes);
    EACH (process, processes)
        reach_held(sweep, &process->held);

    /* A paused step has its terms in the roots of its fiber. */
    for (const RootStack *stack = sweep->run->store->heap.aside; stack; stack = stack->next)
        for (const Term *slot = stack->roots; slot < stack->top; slot++)
            reach(sweep, *slot);
}

static bool is_unreached(const Sweep *sweep, const TupleEntry *entry)
{
    Term number = number_of_space(sweep->run, entry->held.space);
    return number && ((const TupleEntries *)map_get(&sweep->unreached, (void *)number))->count;
}

void sweep_spaces(LindaRun *run)
{
    Sweep sweep = {.run = run};
    TupleShards shards = run_shards(run);
    TupleEntries *entries = NEW_ARRAY(TupleEntries, shards.count + 1);
    EACH (shard, shards) {
        shard_list_entries(shard, &entries[shard_index]);
        EACH (entry, entries[shard_index])
            file_entry(&sweep, entry);
    }
    reach_processes(&sweep, shards);
    while (sweep.pending.count)
        visit(&sweep, sweep.pending.items[--sweep.pending.count]);

    EACH (shard, shards)
        EACH (entry, entries[shard_index])
            if (is_unreached(&sweep, entry))
                shard_remove(run, shard, entry);
    run->next_sweep = run->stored + (run->tuning.sweep ? run->tuning.sweep + sweep.work / 2 : 0);
}
