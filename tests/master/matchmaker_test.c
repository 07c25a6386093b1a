#include "master/matchmaker.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { GROUP = 8, LEADER = 1, OTHER_SUBMASTER = 16, SENT_MOST = 16 };

/* The matchmaker of submaster 8, and what it sent in its latest step. */
static Matchmaker *matchmaker;
static struct {
    RankId to;
    Message message;
} sent[SENT_MOST];
static unsigned sent_count;

static void set_up(void)
{
    matchmaker = matchmaker_new((Hierarchy){3 * GROUP, GROUP}, LEADER);
    cr_assert_not_null(matchmaker);
}

static void tear_down(void)
{
    matchmaker_free(matchmaker);
}

TestSuite(matchmaker, .init = set_up, .fini = tear_down);

static void keep(void *context, RankId to, Message message)
{
    (void)context;
    cr_assert_lt(sent_count, SENT_MOST);
    sent[sent_count].to = to;
    sent[sent_count++].message = message;
}

/* Returns how many messages it caused. */
static unsigned step(Message message)
{
    sent_count = 0;
    matchmaker_step(matchmaker, &message, (Outbox){NULL, keep});
    return sent_count;
}

static unsigned say(RankId worker, MessageKind kind)
{
    return step((Message){kind, .from = worker});
}

static bool was_sent(unsigned index, RankId to, MessageKind kind, RankId rank)
{
    return sent[index].to == to && sent[index].message.kind == kind && sent[index].message.rank == rank;
}

Test(matchmaker, a_worker_reports_to_the_first_member_of_its_group_or_else_to_the_leader)
{
    View *view = view_new(24, 24);
    cr_expect_eq(master_of((Hierarchy){24, GROUP}, view, LEADER, 15), 8);
    cr_expect_eq(master_of((Hierarchy){24, GROUP}, view, LEADER, 16), 16);
    cr_expect_eq(master_of((Hierarchy){24, 0}, view, LEADER, 15), LEADER);

    view_next(view);
    view_change(view, 8, STANDING_DEAD);
    cr_expect_eq(master_of((Hierarchy){24, GROUP}, view, LEADER, 15), 9);
    free(view);
}

Test(matchmaker, the_leader_hears_of_a_shortage_once_and_not_of_pairs_within_the_group)
{
    cr_assert_eq(say(9, MESSAGE_IDLE), 1);
    cr_expect(was_sent(0, LEADER, MESSAGE_SHORTAGE, 0));
    cr_expect_eq(say(10, MESSAGE_IDLE), 0);

    cr_assert_eq(say(11, MESSAGE_OFFER), 1);
    cr_expect(was_sent(0, 11, MESSAGE_GRANT, 10));
}

Test(matchmaker, the_leader_tells_a_submaster_with_offers_to_share_with_one_that_has_takers)
{
    cr_expect_eq(step((Message){MESSAGE_SHORTAGE, OTHER_SUBMASTER, .ticket = 5}), 0);

    cr_assert_eq(say(0, MESSAGE_SURPLUS), 1);
    cr_expect(was_sent(0, 0, MESSAGE_SHARE, OTHER_SUBMASTER));
    cr_expect_eq(sent[0].message.ticket, 5);
}

Test(matchmaker, a_submaster_shares_the_older_half_of_its_offers_and_says_that_it_has_more)
{
    for (RankId worker = 9; worker < 13; worker++)
        say(worker, MESSAGE_OFFER);

    cr_assert_eq(step((Message){MESSAGE_SHARE, LEADER, .rank = OTHER_SUBMASTER, .ticket = 7}), 3);
    cr_expect(was_sent(0, OTHER_SUBMASTER, MESSAGE_PASS, 9) && sent[0].message.count == 1);
    cr_expect(was_sent(1, OTHER_SUBMASTER, MESSAGE_PASS, 10) && sent[1].message.count == 0);
    cr_expect(was_sent(2, LEADER, MESSAGE_SURPLUS, 0));
}

Test(matchmaker, an_order_that_comes_too_late_is_answered_so_that_the_shortage_is_told_again)
{
    cr_assert_eq(step((Message){MESSAGE_SHARE, LEADER, .rank = OTHER_SUBMASTER, .ticket = 1}), 1);
    cr_expect(was_sent(0, OTHER_SUBMASTER, MESSAGE_PASS, RANK_NONE));

    say(9, MESSAGE_IDLE);
    cr_assert_eq(step((Message){MESSAGE_PASS, OTHER_SUBMASTER, .rank = RANK_NONE}), 1);
    cr_expect(was_sent(0, LEADER, MESSAGE_SHORTAGE, 0));
}

Test(matchmaker, a_passed_offer_is_granted_unless_its_worker_has_said_something_newer)
{
    say(9, MESSAGE_IDLE);
    cr_expect_eq(step((Message){MESSAGE_PASS, OTHER_SUBMASTER, .rank = 9, .count = 1}), 0);

    cr_assert_eq(step((Message){MESSAGE_PASS, OTHER_SUBMASTER, .rank = 17}), 1);
    cr_expect(was_sent(0, 17, MESSAGE_GRANT, 9));
}
