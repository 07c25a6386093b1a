/* Linear probing, with deletion by shifting back (Knuth, The Art of Computer Programming, 6.4, algorithm R). A key
 * such as the number of a step is used once and never again, so tombstones would soon fill the table. */
#include "tram/coordinate/linda/table.h"

static Bucket *probe(const BucketTable *table, uint64_t hash)
{
    for (size_t place = hash;; place++) {
        Bucket *bucket = &table->buckets[place & (table->capacity - 1)];
        if (!bucket_is_used(bucket) || bucket->hash == hash)
            return bucket;
    }
}

static void grow(BucketTable *table)
{
    size_t capacity = table->capacity ? 2 * table->capacity : 4;
    BucketTable larger = {NEW_ARRAY(Bucket, capacity), table->count, capacity};
    for (size_t i = 0; i < table->capacity; i++)
        if (bucket_is_used(&table->buckets[i]))
            *probe(&larger, table->buckets[i].hash) = table->buckets[i];
    *table = larger;
}

Bucket *table_claim(BucketTable *table, uint64_t hash)
{
    if (3 * table->count >= 2 * table->capacity)
        grow(table);
    Bucket *bucket = probe(table, hash);
    if (!bucket_is_used(bucket)) {
        bucket->hash = hash;
        table->count++;
    }
    return bucket;
}

void table_release(BucketTable *table, Bucket *bucket)
{
    if (bucket_is_used(bucket))
        return;
    table->count--;
    size_t mask = table->capacity - 1, hole = (size_t)(bucket - table->buckets);
    for (size_t place = (hole + 1) & mask; bucket_is_used(&table->buckets[place]); place = (place + 1) & mask) {
        size_t displacement = (place - table->buckets[place].hash) & mask;
        if (displacement < ((place - hole) & mask))
            continue;
        table->buckets[hole] = table->buckets[place];
        table->buckets[place] = (Bucket){0};
        hole = place;
    }
}

void bucket_add(Bucket *bucket, TupleEntry *entry, size_t index)
{
    TupleEntry *first = bucket->entries ? bucket->entries : entry;
    TupleEntry *last = bucket->entries ? first->links[index].previous : entry;
    entry->links[index].next = first;
    entry->links[index].previous = last;
    last->links[index].next = first->links[index].previous = entry;
    bucket->entries = first;
}

void bucket_remove(Bucket *bucket, TupleEntry *entry, size_t index)
{
    TupleEntry *next = entry->links[index].next, *previous = entry->links[index].previous;
    previous->links[index].next = next;
    next->links[index].previous = previous;
    if (bucket->entries == entry)
        bucket->entries = next == entry ? NULL : next;
    entry->links[index].next = entry->links[index].previous = NULL;
}
