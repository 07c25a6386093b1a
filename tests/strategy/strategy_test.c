#include "strategy/strategy.h"

#include <criterion/criterion.h>

enum { ROOM = 16 };

/* Reads a list as CafeOBJ writes it, with arguments of one digit. */
static Strategy written(const char *list, Step *room)
{
    Strategy strategy = {room, 0};
    unsigned groups = 0, group = 0;
    for (const char *next = list; *next; next++) {
        if (*next == '{' || *next == '}')
            group = *next == '{' ? ++groups : 0;
        else if (*next == '0')
            room[strategy.count++] = (Step){.kind = STEP_TOP};
        else if (*next == '-')
            room[strategy.count++] = (Step){STEP_ON_DEMAND, (unsigned)(*++next - '1'), 0};
        else if (*next != ' ')
            room[strategy.count++] = (Step){STEP_ARGUMENT, (unsigned)(*next - '1'), group};
    }
    return strategy;
}

#define LIST(list) written(list, (Step[ROOM]){0})

Test(strategy, the_default_is_eager_when_every_argument_is_needed)
{
    Step room[STRATEGY_DEFAULT_ROOM(3)];
    cr_expect(strategy_equal(strategy_default(3, NULL, room), LIST("1 2 3 0")));
    cr_expect(strategy_equal(strategy_default(3, (bool[]){true, true, true}, room), LIST("1 2 3 0")));
    cr_expect(strategy_equal(strategy_default(0, NULL, room), LIST("0")));
}

Test(strategy, the_default_tries_the_top_before_arguments_that_are_not_needed)
{
    Step room[STRATEGY_DEFAULT_ROOM(3)];
    cr_expect(strategy_equal(strategy_default(3, (bool[]){false, true, false}, room), LIST("2 0 1 3 0")));
    cr_expect(strategy_equal(strategy_default(3, (bool[]){false, false, false}, room), LIST("0 1 2 3 0")));
}

Test(strategy, only_a_list_with_no_try_at_the_top_gets_one)
{
    Strategy without = LIST("2 1"), with = LIST("0 1");
    strategy_finish(&without);
    strategy_finish(&with);
    cr_expect(strategy_equal(without, LIST("2 1 0")));
    cr_expect(strategy_equal(with, LIST("0 1")));
}

Test(strategy, lists_differ_by_order_length_demand_and_grouping)
{
    cr_expect_not(strategy_equal(LIST("1 2 0"), LIST("2 1 0")));
    cr_expect_not(strategy_equal(LIST("1 0"), LIST("1 0 2")));
    cr_expect_not(strategy_equal(LIST("1 0"), LIST("-1 0")));
    cr_expect_not(strategy_equal(LIST("1 2 0"), LIST("{1 2} 0")));
}

Test(strategy, neighbouring_groups_stay_apart)
{
    Strategy strategy = LIST("{1 2} {3 4} 5 6 0");
    cr_expect_eq(strategy_group_end(strategy, 0), 2);
    cr_expect_eq(strategy_group_end(strategy, 2), 4);
    cr_expect_eq(strategy_group_end(strategy, 4), 5);
}

Test(strategy, an_argument_is_certain_to_be_reduced_only_after_its_step)
{
    Strategy strategy = LIST("2 -3 0 1 0");
    size_t top = strategy_first_top(strategy);
    cr_expect_eq(top, 2);
    cr_expect(strategy_reduces(strategy, top, 1));
    cr_expect_not(strategy_reduces(strategy, top, 0));
    cr_expect(strategy_reduces(strategy, strategy.count, 0));
}

Test(strategy, an_argument_on_demand_is_never_certain_to_be_reduced)
{
    Strategy strategy = LIST("1 -2 0");
    cr_expect(strategy_demands(strategy, 1));
    cr_expect_not(strategy_demands(strategy, 0));
    cr_expect_not(strategy_reduces(strategy, strategy.count, 1));
}
