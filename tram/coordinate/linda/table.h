/* A hash table of buckets, each with the tuples and the waiting processes whose space and key have one hash.
 *
 * Invariant: a bucket is in use exactly if it has a tuple or a waiter. It moves when another is claimed or released. */
#pragma once
#include "tram/coordinate/linda/process.h"

typedef struct {
    uint64_t hash;
    TupleEntry *entries;
    Process *waiters;
} Bucket;

/* A zeroed one is empty. */
typedef struct {
    Bucket *buckets;
    size_t count, capacity;
} BucketTable;

static inline bool bucket_is_used(const Bucket *bucket)
{
    return bucket->entries || bucket->waiters;
}

/* The bucket of that hash, which may be a new and empty one. Release it before the table is next used. */
Bucket *table_claim(BucketTable *table, uint64_t hash);
/* Gives the bucket up if it is empty. */
void table_release(BucketTable *table, Bucket *bucket);

/* `index` says which of the entry's links are this table's. */
void bucket_add(Bucket *bucket, TupleEntry *entry, size_t index);
void bucket_remove(Bucket *bucket, TupleEntry *entry, size_t index);

/* NULL after the youngest. */
static inline TupleEntry *bucket_next(const Bucket *bucket, const TupleEntry *entry, size_t index)
{
    return entry->links[index].next == bucket->entries ? NULL : entry->links[index].next;
}
