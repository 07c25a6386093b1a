#include "tram/search/spread/level.h"

enum { WORD_BITS = 64 };

static void make_zeros(Words *words, size_t count)
{
    words->count = 0;
    RESERVE_PLAIN(*words, count);
    words->count = count;
    memset(words->items, 0, count * sizeof *words->items);
}

void level_begin(Level *level, size_t width)
{
    make_zeros(&level->offsets, width + 1);
}

void level_add_degrees(Level *level, const Key *degrees, size_t count)
{
    for (size_t i = 0; i < count; i++)
        level->offsets.items[key_position(degrees[i]) + 1] = key_ordinal(degrees[i]);
}

void level_end_degrees(Level *level)
{
    for (size_t position = 1; position < level->offsets.count; position++)
        level->offsets.items[position] += level->offsets.items[position - 1];
    make_zeros(&level->bits, LAST(level->offsets) / WORD_BITS + 1);
}

size_t level_transitions_before(const Level *level, Key key)
{
    return level->offsets.items[key_position(key)] + key_ordinal(key);
}

void level_add_keys(Level *level, const Key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t bit = level_transitions_before(level, keys[i]);
        level->bits.items[bit / WORD_BITS] |= (uint64_t)1 << bit % WORD_BITS;
    }
}

void level_end_keys(Level *level, Trail *trail, size_t first)
{
    const uint64_t *offsets = level->offsets.items;
    size_t position = 0;
    level->ranks.count = level->found = 0;
    EACH (word, level->bits) {
        if (level->found > INT32_MAX)
            fault_raise(FAULT_MEMORY);
        PUSH_PLAIN(level->ranks, (uint32_t)level->found);
        for (; word; word &= word - 1) {
            size_t bit = word_index * WORD_BITS + (size_t)__builtin_ctzll(word);
            while (offsets[position + 1] <= bit)
                position++;
            trail_add(trail, first + position, (uint32_t)(bit - offsets[position]));
            level->found++;
        }
    }
}

uint32_t level_found_before(const Level *level, Key key)
{
    size_t bit = level_transitions_before(level, key);
    uint64_t earlier = level->bits.items[bit / WORD_BITS] & (((uint64_t)1 << bit % WORD_BITS) - 1);
    return level->ranks.items[bit / WORD_BITS] + (uint32_t)__builtin_popcountll(earlier);
}

void level_positions(const Level *level, const Key *keys, size_t count, Bytes *output)
{
    uint32_t *positions = bytes_extend(output, count * sizeof *positions);
    for (size_t i = 0; i < count; i++)
        positions[i] = level_found_before(level, keys[i]);
}
