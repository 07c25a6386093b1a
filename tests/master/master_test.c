#include "master/master.h"
#include "tests/fixture/random.h"

#include <criterion/criterion.h>

enum { WORKERS = 6 };

static Master *master;

static void set_up(void)
{
    master = master_new(WORKERS);
    cr_assert_not_null(master);
}

static void tear_down(void)
{
    master_free(master);
}

TestSuite(master, .init = set_up, .fini = tear_down);

static Grant say(RankId worker, MessageKind kind)
{
    return master_step(master, &(Message){.kind = kind, .from = worker});
}

Test(master, an_offer_stands_until_a_worker_is_free)
{
    cr_expect_eq(say(3, MESSAGE_OFFER).donor, RANK_NONE);

    Grant grant = say(1, MESSAGE_IDLE);

    cr_expect_eq(grant.donor, 3);
    cr_expect_eq(grant.taker, 1);
    cr_expect_eq(say(2, MESSAGE_IDLE).donor, RANK_NONE, "the offer is used up");
}

Test(master, an_idle_worker_is_chosen_before_a_waiting_one)
{
    say(1, MESSAGE_WAITING);
    say(2, MESSAGE_IDLE);
    say(4, MESSAGE_WAITING);

    cr_expect_eq(say(3, MESSAGE_OFFER).taker, 2);
    cr_expect_eq(say(3, MESSAGE_OFFER).taker, 1, "it has waited longest");
    cr_expect_eq(say(3, MESSAGE_OFFER).taker, 4);
}

Test(master, the_latest_idle_worker_is_chosen_first)
{
    say(1, MESSAGE_IDLE);
    say(2, MESSAGE_IDLE);

    cr_expect_eq(say(0, MESSAGE_OFFER).taker, 2);
}

Test(master, the_oldest_offer_is_granted_first)
{
    say(4, MESSAGE_OFFER);
    say(2, MESSAGE_OFFER);

    cr_expect_eq(say(1, MESSAGE_IDLE).donor, 4);
}

Test(master, a_resumed_worker_is_given_nothing)
{
    say(1, MESSAGE_WAITING);
    say(1, MESSAGE_RESUMED);

    cr_expect_eq(say(2, MESSAGE_OFFER).donor, RANK_NONE);
}

Test(master, a_worker_that_runs_out_withdraws_its_offer)
{
    say(1, MESSAGE_OFFER);

    cr_expect_eq(say(1, MESSAGE_WAITING).donor, RANK_NONE, "it is not paired with itself");
    cr_expect_eq(say(2, MESSAGE_IDLE).donor, RANK_NONE);
}

Test(master, a_grant_names_the_takers_latest_ticket)
{
    master_step(master, &(Message){.kind = MESSAGE_WAITING, .from = 1, .ticket = 7});
    master_step(master, &(Message){.kind = MESSAGE_IDLE, .from = 1, .ticket = 8});

    cr_expect_eq(say(2, MESSAGE_OFFER).ticket, 8);
    cr_expect_eq(say(2, MESSAGE_OFFER).donor, RANK_NONE, "the worker was listed once");
}

Test(master, a_question_is_answered_at_once_and_does_not_stand)
{
    Grant refusal = say(1, MESSAGE_ASK);
    cr_expect_eq(refusal.donor, 1);
    cr_expect_eq(refusal.taker, RANK_NONE);

    cr_expect_eq(say(2, MESSAGE_IDLE).donor, RANK_NONE);
    cr_expect_eq(say(1, MESSAGE_ASK).taker, 2);
}

static unsigned count_of(const MessageKind *said, MessageKind kind)
{
    unsigned count = 0;
    for (RankId worker = 0; worker < WORKERS; worker++)
        count += said[worker] == kind;
    return count;
}

static void check_ordering(uint64_t seed)
{
    static const MessageKind kinds[] = {MESSAGE_IDLE, MESSAGE_WAITING, MESSAGE_RESUMED, MESSAGE_OFFER, MESSAGE_OFFER};
    Random random = {seed};
    MessageKind said[WORKERS];
    uint64_t tickets[WORKERS] = {0};
    for (RankId worker = 0; worker < WORKERS; worker++)
        said[worker] = MESSAGE_RESUMED;

    master_free(master);
    master = master_new(WORKERS);
    for (uint64_t step = 1; step <= 300; step++) {
        Message message = {
            .kind = kinds[random_below(&random, 5)], .from = random_below(&random, WORKERS), .ticket = step};
        said[message.from] = message.kind;
        tickets[message.from] = step;

        Grant grant = master_step(master, &message);
        bool right = true;
        if (grant.donor != RANK_NONE) {
            MessageKind best = count_of(said, MESSAGE_IDLE) ? MESSAGE_IDLE : MESSAGE_WAITING;
            right =
                said[grant.donor] == MESSAGE_OFFER && said[grant.taker] == best && grant.ticket == tickets[grant.taker];
            said[grant.donor] = said[grant.taker] = MESSAGE_RESUMED;
        }
        bool wasteful = count_of(said, MESSAGE_OFFER) && count_of(said, MESSAGE_IDLE) + count_of(said, MESSAGE_WAITING);
        cr_assert(right && !wasteful, "seed %d, step %d", (int)seed, (int)step);
    }
}

Test(master, in_any_order_of_messages_grants_are_right_and_none_is_missed)
{
    for (uint64_t seed = 1; seed <= 200; seed++)
        check_ordering(seed);
}
