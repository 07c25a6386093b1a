#include "tests/tram/api/host.h"

#include <stdint.h>

static Host host;

static void open_shop(void)
{
    host_open_shop(&host);
}

static void close_shop(void)
{
    tram_free(host.tram);
}

TestSuite(solutions, .init = open_shop, .fini = close_shop);

static TramSolutions *matches(const char *pattern, const char *subject)
{
    return tram_match(host.module, tram_parse(host.module, pattern), tram_parse(host.module, subject));
}

static TramSolutions *states(const char *start, TramReach reach, size_t depth, const char *pattern,
                             const char *condition)
{
    return tram_search(host.module, tram_parse(host.module, start), reach, depth, tram_parse(host.module, pattern),
                       tram_parse(host.module, condition ? condition : "true"));
}

static size_t count(TramSolutions *solutions)
{
    size_t found = 0;
    while (tram_next(solutions))
        found++;
    cr_expect_eq(tram_status(host.tram), TRAM_OK, "%s", host.message);
    return found;
}

Test(solutions, a_match_gives_each_variable_a_value)
{
    TramSolutions *found = matches("X:Int :: X :: L", "1 :: 1 :: 2 :: nil");
    cr_expect_null(tram_solution_value(found, 0), "there is no solution at hand yet");
    cr_assert(tram_next(found), "%s", host.message);
    cr_expect_str_eq(tram_name(tram_solution_variable(found, 1)), "L");
    expect_text(tram_solution_value(found, 0), "1");
    expect_text(tram_solution_value(found, 1), "2 :: nil");
    expect_text(tram_solution_state(found), "1 :: (1 :: (2 :: nil))");
    cr_expect_null(tram_solution_variable(found, 2));
    cr_expect_eq(count(found), 0);
    cr_expect_null(tram_solution_state(found));
    cr_expect_eq(count(matches("X:Int :: X :: L", "1 :: 2 :: nil")), 0);
}

Test(solutions, an_ac_match_gives_every_split_once)
{
    cr_expect_eq(count(matches("X:Item R:Bag", "a b c")), 3);
    cr_expect_eq(count(matches("X:Bag Y:Bag", "a b c")), 8);
    cr_expect_eq(count(matches("X:Bag Y:Bag Z:Bag", "a b c P:Item Q:Item R:Item")), 729, "more than one look ahead");
}

Test(solutions, a_search_keeps_to_its_arrow_depth_and_condition)
{
    cr_expect_eq(count(states("a a", TRAM_ALL_STATES, SIZE_MAX, "B:Bag", NULL)), 6);
    cr_expect_eq(count(states("a a", TRAM_LATER_STATES, SIZE_MAX, "B:Bag", NULL)), 5);
    cr_expect_eq(count(states("a a", TRAM_ALL_STATES, 1, "B:Bag", NULL)), 2);
    cr_expect_eq(count(states("a a", TRAM_ALL_STATES, SIZE_MAX, "X:Item X", "X:Item =/= b")), 2);
    TramSolutions *final = states("a a", TRAM_FINAL_STATES, SIZE_MAX, "B:Bag", NULL);
    cr_assert(tram_next(final));
    expect_text(tram_solution_state(final), "c c");
    cr_expect_eq(count(final), 0);
}

Test(solutions, an_endless_search_gives_its_solutions_in_order_between_other_calls)
{
    TramSolutions *found = states("tally(0)", TRAM_ALL_STATES, SIZE_MAX, "tally(N)", "N rem 3 == 0");
    for (int64_t i = 0, value; i < 500; i++) {
        cr_assert(tram_next(found), "%s", host.message);
        cr_assert(tram_to_integer(tram_solution_value(found, 0), &value) && value == 3 * i);
        expect_reduces(host.module, "fib(5)", "5");
    }
}

Test(solutions, an_endless_search_with_one_solution_gives_it_and_then_meets_the_budget)
{
    TramSolutions *found = states("tally(0)", TRAM_ALL_STATES, SIZE_MAX, "tally(5)", NULL);
    cr_assert(tram_next(found));
    tram_set_budget(host.tram, (TramBudget){.rewrites = 10000});
    cr_expect_not(tram_next(found));
    cr_expect_eq(tram_status(host.tram), TRAM_OUT_OF_REWRITES);
    expect_reduces(host.module, "fib(5)", "5");
}

Test(solutions, a_wrong_search_is_reported)
{
    expect_failure(&host, states("a", TRAM_ALL_STATES, 1, "b", "1"), TRAM_FAILED, "must be Bool");
    expect_failure(&host, states("a", TRAM_ALL_STATES, 1, "b", "oops"), TRAM_FAILED, "oops");
    host.module = tram_module(host.tram, "NAT");
    expect_failure(&host, states("1", TRAM_ALL_STATES, 1, "2", NULL), TRAM_FAILED, "no transitions");
}

static void load_maude(void)
{
    const char *text = "mod M is pr NAT . sorts Even S . subsort Even < S . op c : Nat -> S . var N : Nat ."
                       " cmb c(N) : Even if N rem 2 = 0 . crl c(N) => c(s N) if N < 5 . endm";
    cr_assert(tram_run_text(host.tram, "m.maude", text, strlen(text)), "%s", host.message);
    host.module = tram_module(host.tram, "M");
    cr_assert_not_null(host.module, "%s", host.message);
}

Test(solutions, the_sort_of_a_result_heeds_memberships)
{
    load_maude();
    TramTerm *even = tram_reduce(host.module, tram_parse(host.module, "c(1 + 1)"));
    cr_expect_str_eq(tram_sort(even), "Even");
    cr_expect_str_eq(tram_sort(tram_keep(even)), "Even");
    cr_expect_str_eq(tram_sort(tram_execute(host.module, even)), "S");
}

Test(solutions, maudes_patterns_may_hold_numerals_and_refined_sorts)
{
    load_maude();
    TramSolutions *found = matches("c(s s N)", "c(5)");
    cr_assert(tram_next(found), "%s", host.message);
    expect_text(tram_solution_value(found, 0), "3");
    cr_expect_null(tram_solution_variable(found, 1));
    cr_expect_eq(count(matches("X:Even", "c(4)")), 1);
    cr_expect_eq(count(matches("X:Even", "c(3)")), 0);

    found = states("c(0)", TRAM_LATER_STATES, SIZE_MAX, "X:Even", "X:Even =/= c(2)");
    cr_assert(tram_next(found), "%s", host.message);
    expect_text(tram_solution_value(found, 0), "c(4)");
    cr_expect_eq(count(found), 0);
    expect_text(tram_execute(host.module, tram_parse(host.module, "c(0)")), "c(5)");
    expect_reduces(host.module, "c(2) :: Even", "true");
}

Test(solutions, the_variable_of_a_solution_is_a_term_like_any_other)
{
    TramSolutions *found = matches("X:Int :: L", "1 :: nil");
    expect_text(tram_reduce(host.module, tram_solution_variable(found, 0)), "X:Int");
}
