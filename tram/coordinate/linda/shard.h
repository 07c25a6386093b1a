/* A shard: the tuples of one partition, in every space, that lie together on a rank, and the processes that wait for
 * them. On one rank a partition is one shard.
 *
 * Invariant: no tuple in it matches the template of a waiter in it. Nothing here is a safe point. */
#pragma once
#include "tram/coordinate/linda/lowered.h"
#include "tram/coordinate/linda/table.h"
#include "tram/theory/hash.h"

typedef struct LindaRun LindaRun;

typedef struct {
    const TuplePartition *partition;
    uint32_t number; /* within that */
    size_t size;
    TupleEntry *spare; /* a list, through their first links */

    /* See placement.c. */
    Member owner; /* as far as this rank knows */
    uint32_t moves;
    Member consumer;
    uint32_t streak;
    uint64_t latest_parcel;

    BucketTable tables[]; /* by index */
} TupleShard;

typedef VECTOR(TupleShard *) TupleShards;

TupleShard *shard_new(const TuplePartition *partition, uint32_t number);

/* Takes an action other than `eval` or `new`, and gives the answer: a tuple, a count, or `stop` if there is neither.
 * TERM_NONE if it must wait. `process` has that action; it is then kept as a waiter. It may be NULL for an `out`. */
Term shard_serve(LindaRun *run, TupleShard *shard, Term action, Process *process);
/* For a `rd` or a `rdp`: a tuple that matches, or TERM_NONE. It never waits. */
Term shard_peek(LindaRun *run, TupleShard *shard, Term action);
/* Hands the tuple to those who wait for it, and keeps it unless one of them takes it. */
void shard_add(LindaRun *run, TupleShard *shard, Term space, Term tuple);
/* With all its copies. The entry is cleared, for reuse. */
void shard_remove(LindaRun *run, TupleShard *shard, TupleEntry *entry);
/* For a process that no tuple here would serve. */
void shard_add_waiter(LindaRun *run, TupleShard *shard, Process *process);

/* Each adds to the vector. The tuples of one key come in the order of their age, and so do its waiters. */
void shard_list_entries(const TupleShard *shard, TupleEntries *entries);
void shard_list_waiters(const TupleShard *shard, Processes *waiters);

/* The parts of a lowered action. */

/* The tuple of an `out`, or of a template with no formals. */
static inline Term action_tuple(Term action)
{
    return term_node(action)->arguments[term_node(action)->size - 1];
}

/* The value that a template gives to one field, or TERM_NONE. */
static inline Term template_field(const ActionSite *site, Term action, unsigned field)
{
    if (site_is_whole(site))
        return term_node(action_tuple(action))->arguments[field];
    uint32_t slot = site->pattern->arguments[field]->slot;
    return slot < site->actual_count ? term_node(action)->arguments[site->space_count + slot] : TERM_NONE;
}

/* Writes the values that a tuple which matches the template gives to its formals, in their order. */
void template_bind(Store *store, const ActionSite *site, Term action, Term tuple, Term *formals);

static inline uint64_t key_hash(Store *store, Term key)
{
    return term_is_node(key) ? term_hash(store, key) : hash_finish(key);
}
