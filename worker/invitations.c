#include "worker/invitations.h"

#include <stdlib.h>

void invitations_add(Invitations *invitations, Packet *invitation)
{
    queue_push(&invitations->others, invitation);
}

static bool is_at(const Packet *invitation, Position position)
{
    return invitation && position_compare(invitation->message.position, position) == 0;
}

void invitations_remove(Invitations *invitations, Position position)
{
    if (is_at(invitations->target, position)) {
        free(invitations->target);
        invitations->target = NULL;
        return;
    }
    PacketQueue all = invitations->others;
    invitations->others = (PacketQueue){0};
    for (Packet *invitation; (invitation = queue_pop(&all));) {
        if (is_at(invitation, position))
            free(invitation);
        else
            queue_push(&invitations->others, invitation);
    }
}

bool invitations_choose(Invitations *invitations, unsigned turn)
{
    if (!invitations->target && invitations->others.first) {
        while (turn--)
            queue_push(&invitations->others, queue_pop(&invitations->others));
        invitations->target = queue_pop(&invitations->others);
    }
    return invitations->target;
}

void invitations_clear(Invitations *invitations)
{
    queue_clear(&invitations->others);
    free(invitations->target);
    invitations->target = NULL;
}
