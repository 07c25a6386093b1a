#include "master/groups.h"

#include "tests/fixture/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS_MOST = 8, LETTERS_MOST = 4096, STARTS_MOST = 4096 };

/* A model of the pool. Letters wait between the coordinator and each rank, in order, until they are delivered. */

typedef struct {
    uint64_t number;
    OrderKind kind;
    uint32_t view, members; /* a bit for each rank */
    RankId front;
} Order;

typedef struct {
    Order orders[LETTERS_MOST];
    unsigned orders_sent, orders_taken;
    int reports[LETTERS_MOST]; /* a Load, or RELEASE */
    unsigned reports_sent, reports_taken;
    Order current; /* its `number` is 0 if the rank is free */
    bool cancelled, dead;
} Rank;

enum { RELEASE = -1 };

static Groups *groups;
static Rank ranks[RANKS_MOST];
static unsigned restarts, failures, forgotten;
static Order latest[STARTS_MOST]; /* by the group's number: the latest view that any rank was sent */

static uint32_t members_of(const Group *group)
{
    uint32_t members = 0;
    for (RankId seat = 0; group->view && seat < group->view->size; seat++)
        members |= (uint32_t)view_has(group->view, seat) << group_seat(group->front, seat);
    return members;
}

static void obey(void *context, OrderKind kind, const Group *group, RankId rank)
{
    (void)context;
    restarts += kind == ORDER_RESTART;
    failures += kind == ORDER_FAIL;
    forgotten += kind == ORDER_FORGET;
    if (kind > ORDER_CANCEL)
        return;
    Order order = {group->number, kind, group->view->number, members_of(group), group->front};
    cr_assert(ranks[rank].orders_sent < LETTERS_MOST && group->number < STARTS_MOST);
    ranks[rank].orders[ranks[rank].orders_sent++] = order;
    if (latest[order.number].number && latest[order.number].view == order.view)
        cr_assert_eq(latest[order.number].members, order.members, "two ranks were sent different views of one number");
    latest[order.number] = order;
}

static void open_pool(RankId size)
{
    groups = groups_new(size, (Orders){.obey = obey});
    memset(ranks, 0, sizeof ranks);
    memset(latest, 0, sizeof latest);
    restarts = failures = forgotten = 0;
}

static void close_pool(void)
{
    groups_free(groups);
    groups = NULL;
}

static void say(RankId rank, int report)
{
    cr_assert(ranks[rank].reports_sent < LETTERS_MOST);
    ranks[rank].reports[ranks[rank].reports_sent++] = report;
    if (report == RELEASE)
        ranks[rank].current = (Order){0};
}

static bool deliver_order(RankId id)
{
    Rank *rank = &ranks[id];
    if (rank->dead || rank->orders_taken == rank->orders_sent)
        return false;
    Order order = rank->orders[rank->orders_taken++];
    if (order.kind == ORDER_JOIN) {
        cr_assert(!rank->current.number, "a rank that serves was told to join");
        cr_assert(order.members >> id & 1);
        rank->current = order;
        rank->cancelled = false;
    } else if (rank->current.number) {
        cr_assert_eq(order.number, rank->current.number);
        cr_assert_eq(order.view, rank->current.view + (order.kind == ORDER_VIEW), "a view was skipped or repeated");
        rank->current = order;
        rank->cancelled |= order.kind == ORDER_CANCEL;
        if (!(order.members >> id & 1))
            say(id, RELEASE);
    }
    return true;
}

static bool deliver_report(RankId id)
{
    Rank *rank = &ranks[id];
    if (groups->posts[id].duty == DUTY_DEAD || rank->reports_taken == rank->reports_sent)
        return false;
    int report = rank->reports[rank->reports_taken++];
    if (report == RELEASE)
        groups_release(groups, id);
    else
        groups_report(groups, id, (Load)report);
    return true;
}

static void come_to_rest(void)
{
    unsigned rounds = 0;
    for (bool moved = true; moved; rounds++) {
        cr_assert_lt(rounds, 1000, "ranks go round in a circle");
        groups_settle(groups);
        moved = false;
        for (RankId rank = 1; rank < groups->size; rank++)
            moved |= deliver_order(rank) || deliver_report(rank);
    }
}

static Group *submit(void)
{
    Group *group = groups_submit(groups, 1);
    come_to_rest();
    return group;
}

static void bear(RankId rank, int load)
{
    say(rank, load);
    come_to_rest();
}

TestSuite(groups, .fini = close_pool);

Test(groups, a_job_starts_on_one_rank_and_keeps_only_those_that_find_work)
{
    open_pool(4);
    Group *group = submit();
    cr_expect_eq(members_of(group), 0x2);
    bear(1, LOAD_BUSY);
    cr_expect_eq(members_of(group), 0xe);
    cr_expect_eq(group->view->number, 1, "both joined in one view");
    bear(3, LOAD_SPARE);
    cr_expect_eq(members_of(group), 0x6);
    bear(1, LOAD_SHARING);
    cr_expect_eq(members_of(group), 0xe);
}

Test(groups, a_group_gives_a_rank_to_a_job_that_waits_and_gets_it_back)
{
    open_pool(4);
    Group *first = submit();
    bear(1, LOAD_SHARING);
    bear(2, LOAD_BUSY);
    cr_expect_eq(members_of(submit()), 0x8, "rank 3 had least to lose");
    cr_expect_eq(members_of(first), 0x6);
    bear(3, RELEASE);
    cr_expect_eq(members_of(first), 0xe);
    cr_expect_eq(forgotten, 1);
}

Test(groups, jobs_queue_in_order_when_every_rank_has_one)
{
    open_pool(2);
    submit();
    Group *second = submit(), *third = submit(), *fourth = submit();
    groups_cancel(groups, second);
    bear(1, RELEASE);
    cr_expect_eq(members_of(third), 0x2);
    cr_expect_null(fourth->view);
    cr_expect_eq(forgotten, 2);
}

Test(groups, two_jobs_that_fork_share_the_ranks_evenly)
{
    open_pool(7);
    Group *first = submit();
    bear(1, LOAD_SHARING);
    Group *second = submit();
    bear(second->front, LOAD_SHARING);
    cr_expect_eq(view_count(first->view), 3);
    cr_expect_eq(view_count(second->view), 3);
}

Test(groups, an_exchange_gets_free_ranks_first_and_gives_one_up_late_and_for_good)
{
    open_pool(4);
    Group *forks = submit(), *search = submit();
    say(1, LOAD_SHARING);
    bear(2, LOAD_MUSTERING);
    cr_expect_eq(members_of(search), 0xc);
    bear(3, LOAD_ENLISTED);

    Group *late = submit();
    cr_expect_null(late->view);
    for (int tick = 0; tick < 10; tick++)
        groups_tick(groups);
    come_to_rest();
    cr_expect_eq(members_of(late), 0x8);
    bear(3, RELEASE);
    cr_expect_eq(members_of(search), 0x4);
    cr_expect_eq(members_of(forks), 0xa);
}

static void kill_rank(RankId rank)
{
    ranks[rank].dead = true;
    groups_lose(groups, rank);
    come_to_rest();
}

Test(groups, a_loss_changes_only_its_own_groups_view)
{
    open_pool(4);
    Group *first = submit(), *second = submit();
    bear(1, LOAD_SHARING);
    kill_rank(3);
    cr_expect_eq(first->view->seats[3].standing, STANDING_DEAD);
    cr_expect_eq(second->view->number, 0);
    cr_expect_eq(restarts, 0);
}

Test(groups, a_job_that_keeps_losing_its_front_fails)
{
    open_pool(6);
    Group *group = submit();
    for (int loss = 0; loss < 4; loss++)
        kill_rank(group->front);
    cr_expect_eq(restarts, 3);
    cr_expect_eq(failures, 1);
    cr_expect_null(groups->first);
}

Test(groups, a_job_whose_forks_kill_ranks_does_not_use_up_the_pool)
{
    open_pool(7);
    submit();
    bear(1, LOAD_SHARING);
    for (RankId rank = 2; rank <= 5; rank++)
        kill_rank(rank);
    cr_expect_eq(failures, 1);
    cr_expect(ranks[1].cancelled && ranks[6].cancelled);
}

static void act_at_random(Random *random, RankId id, unsigned *submitted)
{
    Rank *rank = &ranks[id];
    bool serves = rank->current.number && !rank->dead;
    unsigned draw = random_below(random, 100);
    if (draw < 30)
        deliver_order(id);
    else if (draw < 55)
        deliver_report(id);
    else if (draw < 72)
        groups_settle(groups);
    else if (draw < 84 && serves)
        say(id, (int)random_below(random, LOAD_ENLISTED + 1));
    else if (draw < 87 && serves)
        say(id, RELEASE);
    else if (draw >= 87 && draw < 90)
        groups_submit(groups, ++*submitted);
    else if (draw == 90 && groups->first)
        groups_cancel(groups, groups->first);
    else if (draw == 91 && id > 1 && random_chance(random, 30))
        rank->dead = true;
    else if (draw < 96 && rank->dead && groups->posts[id].duty != DUTY_DEAD)
        groups_lose(groups, id);
    else
        groups_tick(groups);
}

static void expect_agreement(void)
{
    for (RankId rank = 1; rank < groups->size; rank++) {
        Post post = groups->posts[rank];
        cr_assert_neq(post.duty, DUTY_LEAVING);
        if (post.duty != DUTY_SERVING) {
            cr_assert(ranks[rank].dead || !ranks[rank].current.number);
            continue;
        }
        cr_assert_eq(ranks[rank].current.number, post.group->number);
        cr_assert_eq(ranks[rank].current.members, members_of(post.group));
        cr_assert_eq(ranks[rank].cancelled, post.group->cancelled);
    }
}

Test(groups, survivors_see_the_same_views_in_the_same_order_and_every_job_ends)
{
    unsigned all_restarts = 0;
    for (uint64_t seed = 1; seed <= 500; seed++) {
        Random random = {seed};
        if (groups)
            close_pool();
        open_pool(2 + (RankId)random_below(&random, RANKS_MOST - 1));
        unsigned submitted = 0;
        for (int turn = 0; turn < 1500; turn++)
            act_at_random(&random, 1 + (RankId)random_below(&random, (unsigned)groups->size - 1), &submitted);
        for (RankId rank = 1; rank < groups->size; rank++)
            if (ranks[rank].dead && groups->posts[rank].duty != DUTY_DEAD)
                groups_lose(groups, rank);

        for (come_to_rest(); groups->first; come_to_rest()) {
            expect_agreement();
            const Group *running = groups->first;
            while (running && !running->view)
                running = running->next;
            cr_assert(running, "seed %lu: every job waits", seed);
            say(running->front, RELEASE);
        }
        cr_assert_eq(forgotten, submitted, "seed %lu", seed);
        all_restarts += restarts;
    }
    cr_expect_gt(all_restarts, 100);
}
