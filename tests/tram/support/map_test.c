#include "tram/support/map.h"

#include "tests/fixture/stack.h"

StackTest(map, an_absent_key_gives_nothing)
{
    Map map = {0};
    int keys[2] = {0};
    cr_expect_null(map_get(&map, &keys[0]));
    map_put_number(&map, &keys[0], 7);
    cr_expect_eq(map_get_number(&map, &keys[1]), 0);
}

StackTest(map, a_second_value_replaces_the_first)
{
    Map map = {0};
    int key = 0;
    map_put(&map, &key, "first");
    map_put(&map, &key, "second");
    cr_expect_str_eq(map_get(&map, &key), "second");
    cr_expect_eq(map.count, 1);
}

StackTest(map, entries_survive_growth_and_collection)
{
    enum { COUNT = 20000 };
    const char *keys = allocate_bytes(COUNT);
    Map map = {0};
    for (size_t i = 0; i < COUNT; i++)
        map_put(&map, keys + i, duplicate(&i, sizeof i));
    collect_and_scribble();

    size_t kept = 0;
    for (size_t i = 0; i < COUNT; i++)
        kept += *(size_t *)map_get(&map, keys + i) == i;
    cr_expect_eq(kept, COUNT);
}

StackTest(vector, a_loop_sees_what_is_pushed_meanwhile_and_can_be_left)
{
    VECTOR(int) numbers = {0};
    PUSH(numbers, 1);
    int sum = 0;
    EACH (number, numbers) {
        if (number > 100)
            break;
        sum += number;
        PUSH(numbers, number + 1);
    }
    cr_expect_eq(sum, 5050);
    cr_expect_eq(LAST(numbers), 101);
}
