#include "tram/search/index.h"

#include "tests/fixture/stack.h"

/* Seven hashes whose homes are the last slots, so that all values collide, and wrap around. */
static uint64_t crowded_hash(uint32_t value)
{
    return UINT64_MAX - ((uint64_t)(value % 7) << 33);
}

static bool has(const Index *index, uint32_t wanted)
{
    IndexProbe probe = index_probe(index, crowded_hash(wanted));
    for (uint32_t value; index_next(&probe, &value);)
        if (value == wanted)
            return true;
    return false;
}

StackTest(index, values_that_collide_survive_growth_and_the_removal_of_others)
{
    Index index = {0};
    cr_expect_not(has(&index, 0));
    for (uint32_t value = 0; value < 300; value++)
        index_add(&index, crowded_hash(value), value);
    for (uint32_t value = 0; value < 300; value += 3)
        index_remove(&index, crowded_hash(value), value);
    cr_expect_eq(index.count, 200);
    for (uint32_t value = 0; value < 300; value++)
        cr_expect_eq(has(&index, value), value % 3 != 0, "%u", value);
}
