/* A job starts on one rank. Ranks then go, in this order:
 *
 *     1. to a job that waits: a free rank, or else one that the largest group gives up
 *     2. to a group that has work for them, the smallest first
 *     3. from the largest group to one that shares a reduction and has two members fewer
 *
 * A rank that moves makes a switch, in the paper's word: it leaves in one view, says that it is free, and joins in
 * another.
 */
#include "master/groups.h"

#include <assert.h>
#include <stdlib.h>

enum {
    LOSSES_MOST = 3,         /* a job that loses more members at one place is likely to be what kills them */
    ENLISTED_WAIT_TICKS = 10 /* a job waits so long for another rank before an exchange is broken up for it */
};

Groups *groups_new(RankId size, Orders orders)
{
    Groups *groups = calloc(1, sizeof *groups + (size_t)size * sizeof(Post));
    if (!groups)
        return NULL;
    *groups = (Groups){orders, .size = size};
    groups->posts[RANK_FRONT].duty = DUTY_DEAD;
    return groups;
}

static void remove_at(Group **place)
{
    Group *group = *place;
    *place = group->next;
    free(group->view);
    free(group);
}

void groups_free(Groups *groups)
{
    while (groups->first)
        remove_at(&groups->first);
    free(groups);
}

static void order(const Groups *groups, OrderKind kind, const Group *group, RankId rank)
{
    groups->orders.obey(groups->orders.context, kind, group, rank);
}

static bool serves(const Groups *groups, RankId rank, const Group *group)
{
    return groups->posts[rank].duty == DUTY_SERVING && groups->posts[rank].group == group;
}

static bool is_waiting(const Group *group)
{
    return !group->view && !group->over;
}

/* Views. */

static void send_view(Groups *groups, Group *group)
{
    for (RankId rank = RANK_FRONT + 1; group->changed && rank < groups->size; rank++) {
        RankId seat = group_seat(group->front, rank);
        if (view_gains(group->view, seat))
            order(groups, ORDER_JOIN, group, rank);
        else if (view_has(group->view, seat) || (view_loses(group->view, seat) && groups->posts[rank].group == group))
            order(groups, ORDER_VIEW, group, rank);
    }
    group->changed = false;
}

static void change(Groups *groups, Group *group, RankId rank, Standing standing)
{
    RankId seat = group_seat(group->front, rank);
    if (group->view->seats[seat].since == group->view->number)
        send_view(groups, group);
    if (!group->changed)
        view_next(group->view);
    group->changed = true;
    view_change(group->view, seat, standing);
}

static void add(Groups *groups, Group *group, RankId rank)
{
    change(groups, group, rank, STANDING_MEMBER);
    groups->posts[rank] = (Post){DUTY_SERVING, LOAD_HELPING, .group = group};
}

static void dismiss(Groups *groups, RankId rank)
{
    change(groups, groups->posts[rank].group, rank, STANDING_ABSENT);
    groups->posts[rank].duty = DUTY_LEAVING;
}

/* The front has gone, so the others go too. */
static void disband(Groups *groups, Group *group)
{
    for (RankId rank = RANK_FRONT + 1; rank < groups->size; rank++)
        if (serves(groups, rank, group))
            dismiss(groups, rank);
    send_view(groups, group);
    free(group->view);
    *group = (Group){group->next, group->job, .cancelled = group->cancelled, .ceiling = group->ceiling,
                     .losses = group->losses};
}

/* Events. */

Group *groups_submit(Groups *groups, uint64_t job)
{
    Group **place = &groups->first;
    while (*place)
        place = &(*place)->next;
    *place = malloc(sizeof **place);
    if (*place)
        **place = (Group){.job = job, .ceiling = groups->size};
    return *place;
}

void groups_cancel(Groups *groups, Group *group)
{
    if (group->cancelled)
        return;
    group->cancelled = true;
    if (!group->view) {
        group->over = true;
        return;
    }
    /* A rank must have joined before it is told. */
    send_view(groups, group);
    for (RankId rank = RANK_FRONT + 1; rank < groups->size; rank++)
        if (serves(groups, rank, group))
            order(groups, ORDER_CANCEL, group, rank);
}

void groups_report(Groups *groups, RankId rank, Load load)
{
    Post *post = &groups->posts[rank];
    if (post->duty != DUTY_SERVING)
        return;
    bool is_front = rank == post->group->front;
    if (is_front && !post->has_reported)
        post->group->may_have_spans = true;
    post->has_reported = true;
    post->load = load;
    if (load == LOAD_SPARE)
        post->group->may_have_spans = false;
    if (load == LOAD_SPARE && !is_front)
        dismiss(groups, rank);
}

/* Takes the rank out of its group, if it serves one. Returns whether it was that group's front. */
static bool vacate(Groups *groups, RankId rank, Duty duty, Standing standing)
{
    Post post = groups->posts[rank];
    if (post.duty == DUTY_SERVING)
        change(groups, post.group, rank, standing);
    groups->posts[rank] = (Post){.duty = duty};
    bool was_front = post.duty == DUTY_SERVING && rank == post.group->front;
    if (was_front)
        disband(groups, post.group);
    return was_front;
}

void groups_release(Groups *groups, RankId rank)
{
    Group *group = groups->posts[rank].group;
    assert(group);
    /* A member that goes by itself has seen the job end. */
    if (groups->posts[rank].duty == DUTY_SERVING)
        group->ceiling = 0;
    if (vacate(groups, rank, DUTY_FREE, STANDING_ABSENT))
        group->over = true;
}

void groups_lose(Groups *groups, RankId rank)
{
    Group *group = groups->posts[rank].duty == DUTY_SERVING ? groups->posts[rank].group : NULL;
    bool was_front = vacate(groups, rank, DUTY_DEAD, STANDING_DEAD);
    if (!group)
        return;
    if (++group->losses > LOSSES_MOST && !group->cancelled) {
        order(groups, ORDER_FAIL, group, rank);
        groups_cancel(groups, group);
    }
    if (!was_front) {
        group->may_have_spans = true;
    } else if (group->cancelled) {
        group->over = true;
    } else {
        group->ceiling = groups->size;
        order(groups, ORDER_RESTART, group, rank);
    }
}

void groups_tick(Groups *groups)
{
    for (Group *group = groups->first; group; group = group->next)
        group->waited += is_waiting(group);
}

/* Settling. */

/* RANK_NONE if no rank has that duty. */
static RankId find(const Groups *groups, Duty duty)
{
    for (RankId rank = RANK_FRONT + 1; rank < groups->size; rank++)
        if (groups->posts[rank].duty == duty)
            return rank;
    return RANK_NONE;
}

static RankId count_leaving(const Groups *groups)
{
    RankId count = 0;
    for (RankId rank = RANK_FRONT + 1; rank < groups->size; rank++)
        count += groups->posts[rank].duty == DUTY_LEAVING;
    return count;
}

/* Without memory for a view, the job goes on waiting. */
static void start(Groups *groups, Group *group, RankId rank)
{
    group->view = view_new(groups->size, 1);
    if (!group->view)
        return;
    group->number = ++groups->latest_number;
    group->front = rank;
    groups->posts[rank] = (Post){DUTY_SERVING, LOAD_BUSY, .group = group};
    order(groups, ORDER_JOIN, group, rank);
}

/* An exchange is spared above all. Then the larger group gives, and of its members the one with least to lose. */
static bool is_easier_to_take(Post one, Post other)
{
    if ((one.load >= LOAD_MUSTERING) != (other.load >= LOAD_MUSTERING))
        return one.load < other.load;
    RankId one_count = view_count(one.group->view), other_count = view_count(other.group->view);
    return one_count != other_count ? one_count > other_count : one.load < other.load;
}

/* A member that is no group's front, with a load of at most `most`, or RANK_NONE. */
static RankId choose_to_take(const Groups *groups, Load most)
{
    RankId chosen = RANK_NONE;
    for (RankId rank = RANK_FRONT + 1; rank < groups->size; rank++) {
        Post post = groups->posts[rank];
        if (post.duty == DUTY_SERVING && rank != post.group->front && post.load <= most &&
            (chosen == RANK_NONE || is_easier_to_take(post, groups->posts[chosen])))
            chosen = rank;
    }
    return chosen;
}

static void take(Groups *groups, RankId rank)
{
    Post post = groups->posts[rank];
    dismiss(groups, rank);
    post.group->may_have_spans |= post.load >= LOAD_BUSY;
    /* If it got the rank back, each job that came would make its exchange begin again. */
    if (post.load >= LOAD_MUSTERING && post.group->ceiling)
        post.group->ceiling = view_count(post.group->view);
}

/* Returns whether any job is left waiting. */
static bool serve_the_queue(Groups *groups)
{
    RankId coming = count_leaving(groups);
    bool any_waits = false;
    for (Group *group = groups->first; group; group = group->next) {
        if (is_waiting(group) && find(groups, DUTY_FREE) != RANK_NONE)
            start(groups, group, find(groups, DUTY_FREE));
        if (!is_waiting(group))
            continue;
        any_waits = true;
        if (coming-- > 0)
            continue;
        RankId rank = choose_to_take(groups, group->waited >= ENLISTED_WAIT_TICKS ? LOAD_ENLISTED : LOAD_SHARING);
        if (rank == RANK_NONE)
            break;
        take(groups, rank);
    }
    return any_waits;
}

typedef enum { HUNGER_NONE, HUNGER_FOR_SPANS, HUNGER_FOR_FORKS, HUNGER_FOR_EXCHANGE } Hunger;

static Hunger hunger_of(const Groups *groups, const Group *group)
{
    if (!group->view || group->cancelled || view_count(group->view) >= group->ceiling)
        return HUNGER_NONE;
    Hunger hunger = group->may_have_spans ? HUNGER_FOR_SPANS : HUNGER_NONE;
    for (RankId rank = RANK_FRONT + 1; rank < groups->size; rank++) {
        if (serves(groups, rank, group) && groups->posts[rank].load == LOAD_MUSTERING)
            return HUNGER_FOR_EXCHANGE;
        if (serves(groups, rank, group) && groups->posts[rank].load == LOAD_SHARING)
            hunger = HUNGER_FOR_FORKS;
    }
    return hunger;
}

/* The smallest group that is at least so hungry, or NULL. */
static Group *choose_to_feed(const Groups *groups, Hunger least)
{
    Group *chosen = NULL;
    for (Group *group = groups->first; group; group = group->next)
        if (hunger_of(groups, group) >= least && (!chosen || view_count(group->view) < view_count(chosen->view)))
            chosen = group;
    return chosen;
}

/* A sure need comes before a guess that there are spans. */
static void feed_the_hungry(Groups *groups)
{
    for (Hunger least = HUNGER_FOR_EXCHANGE; least > HUNGER_NONE; least--)
        for (Group *group; find(groups, DUTY_FREE) != RANK_NONE && (group = choose_to_feed(groups, least));)
            add(groups, group, find(groups, DUTY_FREE));
}

/* The rank must go where feed_the_hungry will put it, or it would only come back. */
static void even_out(Groups *groups)
{
    Group *poorest = choose_to_feed(groups, HUNGER_FOR_EXCHANGE);
    poorest = poorest ? poorest : choose_to_feed(groups, HUNGER_FOR_FORKS);
    RankId rank = choose_to_take(groups, LOAD_BUSY);
    if (poorest && rank != RANK_NONE && view_count(groups->posts[rank].group->view) >= view_count(poorest->view) + 2)
        take(groups, rank);
}

static bool has_ranks(const Groups *groups, const Group *group)
{
    for (RankId rank = RANK_FRONT + 1; rank < groups->size; rank++)
        if (groups->posts[rank].group == group)
            return true;
    return false;
}

void groups_settle(Groups *groups)
{
    if (!serve_the_queue(groups)) {
        feed_the_hungry(groups);
        if (!count_leaving(groups))
            even_out(groups);
    }
    for (Group **place = &groups->first, *group; (group = *place);) {
        send_view(groups, group);
        if (!group->over || has_ranks(groups, group)) {
            place = &group->next;
            continue;
        }
        order(groups, ORDER_FORGET, group, RANK_NONE);
        remove_at(place);
    }
}
