#include "master/dealer.h"

#include <criterion/criterion.h>

static Dealer *dealer;

static void set_up(void)
{
    dealer = dealer_new(0);
}

static void tear_down(void)
{
    dealer_free(dealer);
}

TestSuite(dealer, .init = set_up, .fini = tear_down);

/* Whether the rank, which is wary if it is the front one, is dealt that hand. */
static bool is_dealt(RankId rank, Hand wanted, Hand expected)
{
    Hand hand = dealer_choose(dealer, wanted, rank == RANK_FRONT);
    cr_assert(dealer_give(dealer, hand, rank));
    return hand.count == expected.count && (!hand.count || hand.first == expected.first);
}

Test(dealer, spans_are_dealt_in_order_up_to_the_end_of_the_text)
{
    cr_expect(is_dealt(1, (Hand){0, 2}, (Hand){0, 2}));
    cr_expect(is_dealt(2, (Hand){0, 3}, (Hand){2, 3}));
    dealer_limit(dealer, 6);
    cr_expect(is_dealt(1, (Hand){2, 4}, (Hand){5, 1}));
    cr_expect(is_dealt(2, (Hand){5, 4}, (Hand){0}));
}

Test(dealer, a_lost_ranks_unfinished_spans_go_to_ranks_that_have_not_passed_them)
{
    cr_assert(is_dealt(1, (Hand){0, 4}, (Hand){0, 4}));
    dealer_finish(dealer, 0);
    cr_expect_eq(dealer_lose(dealer, 1, true), NO_SPAN);

    cr_expect(is_dealt(2, (Hand){3, 2}, (Hand){3, 2}));
    cr_expect(is_dealt(3, (Hand){0, 9}, (Hand){1, 2}));
    cr_expect_eq(dealer_next_vacancy(dealer, 0), NO_SPAN);
}

Test(dealer, a_wary_rank_avoids_only_the_span_that_a_rank_died_in)
{
    dealer_limit(dealer, 3);
    cr_assert(is_dealt(1, (Hand){0, 2}, (Hand){0, 2}));
    cr_assert(is_dealt(2, (Hand){0, 1}, (Hand){2, 1}));
    dealer_lose(dealer, 1, true);
    dealer_lose(dealer, 2, false);

    cr_expect(is_dealt(RANK_FRONT, (Hand){0, 3}, (Hand){1, 2}));
    cr_expect_eq(dealer_next_vacancy(dealer, 0), 0);
}

Test(dealer, a_span_that_keeps_killing_is_given_up_but_not_one_that_ranks_keep_leaving)
{
    for (int leaves = 0; leaves < 10; leaves++) {
        cr_assert(is_dealt(1, (Hand){0, 1}, (Hand){0, 1}));
        cr_expect_eq(dealer_lose(dealer, 1, false), NO_SPAN);
    }
    for (RankId rank = 1; rank <= SPAN_DEATHS_MOST + 1; rank++) {
        cr_assert(is_dealt(rank, (Hand){0, 1}, (Hand){0, 1}));
        cr_expect_eq(dealer_lose(dealer, rank, true), rank <= SPAN_DEATHS_MOST ? NO_SPAN : 0);
    }
    cr_expect_eq(dealer_next_vacancy(dealer, 0), NO_SPAN);
}

Test(dealer, a_finished_span_is_reopened_only_once_its_rank_is_gone)
{
    cr_assert(is_dealt(1, (Hand){0, 1}, (Hand){0, 1}));
    dealer_finish(dealer, 0);
    cr_expect_not(dealer_reopen(dealer, 0));

    dealer_lose(dealer, 1, true);
    cr_expect(dealer_reopen(dealer, 0));
    cr_expect_not(dealer_reopen(dealer, 0));
    cr_expect(is_dealt(RANK_FRONT, (Hand){0, 1}, (Hand){0, 1}));
}
