/* Levels: gives the states that the members have just found the numbers that a lone search would have given them.
 *
 * A lone search numbers a state when it first meets it, so in the order of its key: the position of its parent in the
 * level before, and then its ordinal among that parent's successors. No sort is needed. The transitions from the level
 * are laid end to end with a bit each, which is set if the transition found a state:
 *
 *     parent          0      1  2          three parents, with 3, 1 and 2 successors
 *     bits            1 0 1  0  0 1        the keys (0, 0), (0, 2) and (2, 1) ...
 *     new position    0   1       2        ... are in the order of the bits before them
 *
 * The calls are made in the order of this file. */
#pragma once
#include "tram/search/spread/trail.h"

typedef uint64_t Key;

static inline Key key_of(uint32_t position, uint32_t ordinal)
{
    return (Key)position << 32 | ordinal;
}

static inline uint32_t key_position(Key key)
{
    return (uint32_t)(key >> 32);
}

static inline uint32_t key_ordinal(Key key)
{
    return (uint32_t)key;
}

/* A zeroed one is ready, and serves for one level after another. */
typedef struct {
    Words offsets; /* by position, and one more: the transitions from the states before it */
    Words bits;
    Numbers ranks; /* by word of `bits`: how many are set before it */
    size_t found;
} Level;

void level_begin(Level *level, size_t width);
/* Each gives a position, and its count of successors in place of an ordinal. All the positions must be given. */
void level_add_degrees(Level *level, const Key *degrees, size_t count);
void level_end_degrees(Level *level);
void level_add_keys(Level *level, const Key *keys, size_t count);
/* Adds the new states to the trail. `first` is the number of the state at position 0. */
void level_end_keys(Level *level, Trail *trail, size_t first);

/* Of the transitions that come before the one with this key: how many there are, and how many found a state. */
size_t level_transitions_before(const Level *level, Key key);
uint32_t level_found_before(const Level *level, Key key);
/* The second, for many keys at once. */
void level_positions(const Level *level, const Key *keys, size_t count, Bytes *output);
