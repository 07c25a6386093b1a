#include "tram/coordinate/linda/run.h"

#include <assert.h>

TupleShard *shard_new(const TuplePartition *partition, uint32_t number)
{
    TupleShard *shard = allocate(sizeof *shard + partition->indexes.count * sizeof(BucketTable));
    shard->partition = partition;
    shard->number = number;
    return shard;
}

/* Keys. */

static bool index_holds(const TupleIndex *index, Term tuple)
{
    return !index->constructor || index->constructor == term_symbol(tuple);
}

static Bucket *claim_for_tuple(Store *store, TupleShard *shard, size_t number, Term space, Term tuple)
{
    const TupleIndex *index = &shard->partition->indexes.items[number];
    uint64_t hash = key_hash(store, space);
    if (index->whole)
        hash = hash_mix(hash, key_hash(store, tuple));
    for (uint64_t fields = index->fields; fields; fields &= fields - 1)
        hash = hash_mix(hash, key_hash(store, term_node(tuple)->arguments[__builtin_ctzll(fields)]));
    return table_claim(&shard->tables[number], hash);
}

static Bucket *claim_for_template(Store *store, TupleShard *shard, const ActionSite *site, Term action)
{
    Term space = term_node(action)->arguments[0];
    if (site_is_whole(site))
        return claim_for_tuple(store, shard, site->index, space, action_tuple(action));
    uint64_t hash = key_hash(store, space);
    for (uint64_t fields = shard->partition->indexes.items[site->index].fields; fields; fields &= fields - 1)
        hash = hash_mix(hash, key_hash(store, template_field(site, action, (unsigned)__builtin_ctzll(fields))));
    return table_claim(&shard->tables[site->index], hash);
}

/* Matching. */

/* It opens the matcher, and leaves the values of the formals there. */
static bool match_generally(Store *store, const ActionSite *site, Term action, Term tuple, Matcher *matcher)
{
    /* Field by field, since a processor is slow to copy a struct that was just written in parts. */
    Matcher opened = matcher_open(store, site->slots.variables.count);
    *matcher = (Matcher){store, opened.bindings, .trail = opened.trail};
    for (unsigned i = 0; i < site->actual_count; i++)
        matcher->bindings[i] = term_node(action)->arguments[site->space_count + i];
    return match_once(matcher, site->compiled, tuple);
}

static bool match_flat(Store *store, const ActionSite *site, Term action, Term tuple)
{
    const Term *actuals = term_node(action)->arguments + site->space_count;
    bool fits = term_symbol(tuple) == site->pattern->symbol->id;
    for (size_t i = 0; fits && i < site->pattern->count; i++) {
        const Pattern *field = site->pattern->arguments[i];
        Term value = term_node(tuple)->arguments[i];
        fits = field->slot < site->actual_count ? term_equal(store, actuals[field->slot], value)
                                                : store_fits(store, value, field->sort);
    }
    return fits;
}

void template_bind(Store *store, const ActionSite *site, Term action, Term tuple, Term *formals)
{
    if (site->is_flat) {
        for (size_t i = 0; i < site->pattern->count; i++)
            if (site->pattern->arguments[i]->slot >= site->actual_count)
                *formals++ = term_node(tuple)->arguments[i];
        return;
    }
    Matcher matcher;
    bool found = match_generally(store, site, action, tuple, &matcher);
    assert(found);
    (void)found;
    for (size_t slot = site->actual_count; slot < site->slots.variables.count; slot++)
        *formals++ = matcher.bindings[slot];
    store->heap.top = matcher.bindings;
}

static bool matches(LindaRun *run, const TupleShard *shard, Term action, Term space, Term tuple)
{
    Store *store = run->store;
    const ActionSite *site = meaning_of(run->program, action)->site;
    run->tallies[shard->partition->number].touched++;
    if (!term_equal(store, term_node(action)->arguments[0], space))
        return false;
    if (site_is_whole(site))
        return term_equal(store, action_tuple(action), tuple);
    if (site->is_flat)
        return match_flat(store, site, action, tuple);
    Matcher matcher;
    bool found = match_generally(store, site, action, tuple, &matcher);
    store->heap.top = matcher.bindings;
    return found;
}

/* Adding. */

static void count_in(LindaRun *run, TupleShard *shard)
{
    Tally *tally = &run->tallies[shard->partition->number];
    shard->size++;
    run->stored++;
    if (++tally->size > tally->most)
        tally->most = tally->size;
}

static TupleEntry *new_entry(TupleShard *shard)
{
    TupleEntry *entry = shard->spare;
    if (entry) {
        shard->spare = entry->links[0].next;
        entry->links[0].next = NULL;
        return entry;
    }
    entry = allocate(sizeof *entry + shard->partition->indexes.count * sizeof *entry->links);
    entry->held = holder_new();
    return entry;
}

/* `buckets` has one for each index, or NULL if that does not hold the tuple. */
static void store_tuple(LindaRun *run, TupleShard *shard, Bucket **buckets, Holder item, bool is_lazy)
{
    size_t index_count = shard->partition->indexes.count;
    count_in(run, shard);
    /* Copies of a constant are only counted. */
    TupleEntry *last = buckets[0] && buckets[0]->entries ? buckets[0]->entries->links[0].previous : NULL;
    if (last && last->held.term == item.term && last->held.space == item.space && last->copies < UINT32_MAX) {
        last->copies++;
        return;
    }
    TupleEntry *entry = new_entry(shard);
    entry->copies = 1;
    entry->is_lazy = is_lazy;
    hold(&run->store->heap, &entry->held, item.term, item.space);
    for (size_t i = 0; i < index_count; i++)
        if (buckets[i])
            bucket_add(buckets[i], entry, i);
}

static Term hand_out(LindaRun *run, Term tuple, bool is_lazy)
{
    return is_lazy ? term_snapshot(run->store, tuple) : tuple;
}

/* Serves the readers up to the first waiter that would take the tuple, and returns that one. */
static Process *serve_readers(LindaRun *run, TupleShard *shard, Bucket *bucket, Holder item, bool is_lazy)
{
    for (Process *waiter = bucket->waiters, *next; waiter; waiter = next) {
        next = ring_next(bucket->waiters, waiter);
        Term action = process_action(waiter);
        if (!matches(run, shard, action, item.space, item.term))
            continue;
        if (meaning_of(run->program, action)->verb == VERB_IN)
            return waiter;
        ring_remove(&bucket->waiters, waiter);
        process_wake(run, waiter, hand_out(run, item.term, is_lazy));
    }
    return NULL;
}

void shard_add(LindaRun *run, TupleShard *shard, Term space, Term tuple)
{
    size_t index_count = shard->partition->indexes.count;
    bool is_lazy =
        run->tuples_may_be_lazy && !(term_is_settled(run->store, tuple) && term_is_settled(run->store, space));
    Holder item = {.term = hand_out(run, tuple, is_lazy), .space = hand_out(run, space, is_lazy)};
    Bucket **buckets = run->buckets, *takers = NULL;
    Process *taker = NULL;
    for (size_t i = 0; i < index_count; i++) {
        bool is_held = index_holds(&shard->partition->indexes.items[i], tuple);
        buckets[i] = is_held ? claim_for_tuple(run->store, shard, i, item.space, item.term) : NULL;
        Process *rival = is_held ? serve_readers(run, shard, buckets[i], item, is_lazy) : NULL;
        /* The one that has waited longest gets it. */
        if (rival && (!taker || rival->since < taker->since)) {
            taker = rival;
            takers = buckets[i];
        }
    }
    if (taker) {
        ring_remove(&takers->waiters, taker);
        process_wake(run, taker, item.term);
    } else {
        store_tuple(run, shard, buckets, item, is_lazy);
    }
    for (size_t i = 0; i < index_count; i++)
        if (buckets[i])
            table_release(&shard->tables[i], buckets[i]);
}

/* Removing. */

static void count_out(LindaRun *run, TupleShard *shard, TupleEntry *entry, uint32_t copies)
{
    entry->copies -= copies;
    shard->size -= copies;
    run->stored -= copies;
    run->tallies[shard->partition->number].size -= copies;
}

/* `claimed` is the entry's bucket in the index of that number, which the caller will release; or NULL. */
static void unlink_entry(LindaRun *run, TupleShard *shard, TupleEntry *entry, Bucket *claimed, size_t number)
{
    for (size_t i = 0; i < shard->partition->indexes.count; i++) {
        if (claimed && i == number) {
            bucket_remove(claimed, entry, i);
        } else if (entry->links[i].next) {
            Bucket *bucket = claim_for_tuple(run->store, shard, i, entry->held.space, entry->held.term);
            bucket_remove(bucket, entry, i);
            table_release(&shard->tables[i], bucket);
        }
    }
    entry->held.term = entry->held.space = TERM_NONE;
    entry->links[0].next = shard->spare;
    shard->spare = entry;
}

void shard_remove(LindaRun *run, TupleShard *shard, TupleEntry *entry)
{
    count_out(run, shard, entry, entry->copies);
    unlink_entry(run, shard, entry, NULL, 0);
}

/* Actions. */

static void keep_waiter(LindaRun *run, Bucket *bucket, Process *process)
{
    process->since = run->waits++;
    ring_add(&bucket->waiters, process);
}

void shard_add_waiter(LindaRun *run, TupleShard *shard, Process *process)
{
    Term action = process_action(process);
    keep_waiter(run, claim_for_template(run->store, shard, meaning_of(run->program, action)->site, action), process);
}

static Term look_up(LindaRun *run, TupleShard *shard, const ActionSite *site, Term action, Process *process)
{
    Bucket *bucket = claim_for_template(run->store, shard, site, action);
    TupleEntry *entry = bucket->entries;
    while (entry && !matches(run, shard, action, entry->held.space, entry->held.term))
        entry = bucket_next(bucket, entry, site->index);

    Term answer = TERM_NONE;
    if (entry) {
        answer = hand_out(run, entry->held.term, entry->is_lazy);
        if (verb_removes(site->verb))
            count_out(run, shard, entry, 1);
        if (!entry->copies)
            unlink_entry(run, shard, entry, bucket, site->index);
    } else if (verb_probes(site->verb)) {
        answer = run->stop;
    } else if (process) {
        keep_waiter(run, bucket, process);
    }
    table_release(&shard->tables[site->index], bucket);
    return answer;
}

/* The two spaces may be one, so nothing is added until all that matches has been found. */
static Term collect(LindaRun *run, TupleShard *shard, const ActionSite *site, Term action)
{
    TupleEntries found = {0};
    VECTOR(Term) tuples = {0};
    Bucket *bucket = claim_for_template(run->store, shard, site, action);
    for (TupleEntry *entry = bucket->entries; entry; entry = bucket_next(bucket, entry, site->index))
        if (matches(run, shard, action, entry->held.space, entry->held.term))
            PUSH(found, entry);
    table_release(&shard->tables[site->index], bucket);

    EACH (entry, found) {
        for (uint32_t i = 0; i < entry->copies; i++)
            PUSH(tuples, entry->held.term);
        if (verb_removes(site->verb))
            shard_remove(run, shard, entry);
    }
    EACH (tuple, tuples)
        shard_add(run, shard, term_node(action)->arguments[1], tuple);
    return term_of_small((int64_t)tuples.count);
}

Term shard_serve(LindaRun *run, TupleShard *shard, Term action, Process *process)
{
    const ActionSite *site = meaning_of(run->program, action)->site;
    Tally *tally = &run->tallies[shard->partition->number];
    tally->actions++;
    if (!site) {
        shard_add(run, shard, action_space(run, action), action_tuple(action));
        return run->stop;
    }
    tally->lookups++;
    return verb_collects(site->verb) ? collect(run, shard, site, action) : look_up(run, shard, site, action, process);
}

Term shard_peek(LindaRun *run, TupleShard *shard, Term action)
{
    Term answer = look_up(run, shard, meaning_of(run->program, action)->site, action, NULL);
    if (!answer || answer == run->stop)
        return TERM_NONE;
    run->tallies[shard->partition->number].actions++;
    run->tallies[shard->partition->number].lookups++;
    return answer;
}

/* Listing. */

static bool is_first_index_of(const TupleEntry *entry, size_t number)
{
    for (size_t i = 0; i < number; i++)
        if (entry->links[i].next)
            return false;
    return true;
}

void shard_list_entries(const TupleShard *shard, TupleEntries *entries)
{
    for (size_t i = 0; i < shard->partition->indexes.count; i++) {
        const BucketTable *table = &shard->tables[i];
        for (size_t place = 0; place < table->capacity; place++) {
            const Bucket *bucket = &table->buckets[place];
            for (TupleEntry *entry = bucket->entries; entry; entry = bucket_next(bucket, entry, i))
                if (is_first_index_of(entry, i))
                    PUSH(*entries, entry);
        }
    }
}

void shard_list_waiters(const TupleShard *shard, Processes *waiters)
{
    for (size_t i = 0; i < shard->partition->indexes.count; i++) {
        const BucketTable *table = &shard->tables[i];
        for (size_t place = 0; place < table->capacity; place++) {
            Process *ring = table->buckets[place].waiters;
            for (Process *waiter = ring; waiter; waiter = ring_next(ring, waiter))
                PUSH(*waiters, waiter);
        }
    }
}
