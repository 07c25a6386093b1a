#include "master/master.h"

#include <assert.h>
#include <stdlib.h>

/* Of a circular list. Each worker has one node, so it can be on only one list; on none, it is its own neighbour. */
typedef struct ListNode {
    struct ListNode *before, *after;
    uint64_t ticket;
} ListNode;

struct Master {
    ListNode idle_stack, wait_list, offers;
    ListNode workers[];
};

static void detach(ListNode *node)
{
    node->before = node->after = node;
}

static void leave(ListNode *node)
{
    node->before->after = node->after;
    node->after->before = node->before;
    detach(node);
}

static void insert_after(ListNode *place, ListNode *node)
{
    node->before = place;
    node->after = place->after;
    place->after->before = node;
    place->after = node;
}

static ListNode *first(ListNode *list)
{
    return list->after == list ? NULL : list->after;
}

static uint64_t length(const ListNode *list)
{
    uint64_t count = 0;
    for (const ListNode *node = list->after; node != list; node = node->after)
        count++;
    return count;
}

Master *master_new(RankId workers)
{
    Master *master = calloc(1, sizeof *master + (size_t)workers * sizeof(ListNode));
    if (!master)
        return NULL;
    detach(&master->idle_stack);
    detach(&master->wait_list);
    detach(&master->offers);
    for (RankId rank = 0; rank < workers; rank++)
        detach(&master->workers[rank]);
    return master;
}

void master_free(Master *master)
{
    free(master);
}

uint64_t master_takers(const Master *master)
{
    return length(&master->idle_stack) + length(&master->wait_list);
}

uint64_t master_offers(const Master *master)
{
    return length(&master->offers);
}

bool master_lists(const Master *master, RankId worker)
{
    return master->workers[worker].after != &master->workers[worker];
}

RankId master_withdraw_offer(Master *master)
{
    ListNode *node = first(&master->offers);
    assert(node);
    leave(node);
    return (RankId)(node - master->workers);
}

static Grant pair(Master *master)
{
    /* An idle worker first: a waiting one may get its own result back at any moment. */
    ListNode *taker = first(&master->idle_stack) ? first(&master->idle_stack) : first(&master->wait_list);
    ListNode *donor = first(&master->offers);
    if (!taker || !donor)
        return (Grant){.donor = RANK_NONE, .taker = RANK_NONE};

    leave(donor);
    leave(taker);
    return (Grant){(RankId)(donor - master->workers), (RankId)(taker - master->workers), taker->ticket};
}

Grant master_step(Master *master, const Message *message)
{
    ListNode *node = &master->workers[message->from];
    leave(node);
    node->ticket = message->ticket;

    /* Idle workers are a stack, since the latest is the least likely to be asleep. Offers are a queue, since the oldest
     * is likely to be the largest fork. */
    if (message->kind == MESSAGE_IDLE)
        insert_after(&master->idle_stack, node);
    else if (message->kind == MESSAGE_WAITING)
        insert_after(master->wait_list.before, node);
    else if (message->kind == MESSAGE_OFFER || message->kind == MESSAGE_ASK)
        insert_after(master->offers.before, node);

    Grant grant = pair(master);
    if (message->kind == MESSAGE_ASK && grant.donor == RANK_NONE) {
        leave(node);
        grant.donor = message->from;
    }
    assert(!first(&master->offers) || (!first(&master->idle_stack) && !first(&master->wait_list)));
    return grant;
}
