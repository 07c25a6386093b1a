/* Transfer: carries packed states from one rank to another, although each numbers its parts in its own way.
 *
 * The two ends keep a dictionary of the parts that have passed lately. A part goes in the slot that the sender's number
 * for it names, and is spelt out only if that slot holds another. So the first state below takes many bytes, and the
 * second few:
 *
 *     { pc(1, a) lock(1) }    {_} __ (slot 5 is pc(1, a)) (slot 2 is lock(1))
 *     { pc(1, b) lock(1) }    {_} __ (slot 6 is pc(1, b)) slot 2
 *
 * Invariant: states are read in the order in which they were written, and each comes back with the same layout. */
#pragma once
#include "tram/search/packing.h"
#include "tram/search/plain.h"

enum { DICTIONARY_SLOTS_MOST = 32768 };

/* The two ends of one direction. Each starts as zeros, but for `slot_count`, which is a power of two. */
typedef struct {
    size_t slot_count;
    Numbers parts; /* by slot */
} SendingDictionary;

typedef struct {
    Words codes; /* by slot: the bytes of this end's number for the part and, in the last byte, how many they are */
} ReceivingDictionary;

/* Writes the state that was last packed. */
void transfer_write(SendingDictionary *dictionary, Packer *packer, Store *store, Bytes *output);
/* Moves the cursor past the state, whose bytes last until the packer is next used. Its hash is not known. */
Packed transfer_read(ReceivingDictionary *dictionary, Packer *packer, Store *store, const uint8_t **cursor);

/* The same for one part. What is read is the reader's own copy. */
void transfer_write_part(SendingDictionary *dictionary, Packer *packer, Store *store, PartNumber number, Bytes *output);
Term transfer_read_part(ReceivingDictionary *dictionary, Packer *packer, Store *store, const uint8_t **cursor);
