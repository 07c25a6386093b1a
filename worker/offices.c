#include "worker/offices.h"

#include <err.h>
#include <stdlib.h>

typedef struct Held {
    Position position;
    Office *office;
    struct Held *next;
} Held;

static Held **find(Offices *offices, Position position)
{
    Held **link = &offices->held;
    while (*link && !position_equal((*link)->position, position))
        link = &(*link)->next;
    return link;
}

static void give_up(Held **link)
{
    Held *held = *link;
    *link = held->next;
    office_free(held->office);
    free(held);
}

static void open_or_close(Offices *offices, const Message *message)
{
    Held **link = find(offices, message->position);
    if (*link) {
        give_up(link);
        return;
    }
    *link = resize(NULL, 1, sizeof **link);
    **link = (Held){message->position, .office = office_new(offices->hierarchy, message->rank)};
    if (!(*link)->office)
        errx(EXIT_FAILURE, "error: out of memory for the master");
}

/* To every `stride`th rank from `first` up to `end`, but this one and the leader. */
static void tell(Offices *offices, RankId first, RankId end, RankId stride, Message message)
{
    World world = offices->post->world;
    for (RankId to = first; to < end && to < world.size; to += stride)
        if (to != world.rank && to != message.rank)
            post_say(offices->post, to, message);
}

static bool is_deputy(const Offices *offices)
{
    return offices->hierarchy.group && offices->post->world.rank % offices->hierarchy.group == 0;
}

static void tell_group(Offices *offices, Message message)
{
    RankId rank = offices->post->world.rank;
    tell(offices, rank, rank + offices->hierarchy.group, 1, message);
}

void offices_proclaim(Offices *offices, Message message)
{
    Hierarchy hierarchy = offices->hierarchy;
    message.rank = offices->post->world.rank;
    open_or_close(offices, &message);
    tell(offices, 0, hierarchy.size, hierarchy.group ? hierarchy.group : 1, message);
    if (is_deputy(offices))
        tell_group(offices, message);
}

static void send(void *post, RankId to, Message message)
{
    post_say(post, to, message);
}

void offices_receive(Offices *offices, const Message *message)
{
    const Held *held = *find(offices, message->position);
    if (message->kind <= MESSAGE_PASS && held) {
        office_step(held->office, message, (Outbox){offices->post, send});
    } else if (message->kind > MESSAGE_PASS && is_deputy(offices)) {
        open_or_close(offices, message);
        tell_group(offices, *message);
    }
}

void offices_clear(Offices *offices)
{
    while (offices->held)
        give_up(&offices->held);
}
