/* Invitations: the reductions of other ranks that have forks and are not over. One is the target, which this rank is
 * helping with or reading its way to.
 *
 * Invariant: each is its INVITE message, and is here once at most. A zeroed Invitations is empty. */
#pragma once
#include "worker/packet.h"

#include <stdbool.h>

typedef struct {
    PacketQueue others;
    Packet *target; /* or NULL */
} Invitations;

/* Takes the packet. */
void invitations_add(Invitations *invitations, Packet *invitation);
void invitations_remove(Invitations *invitations, Position position);
/* Chooses a target if there is none. False if there is nothing to choose. Different `turn`s spread the choices. */
bool invitations_choose(Invitations *invitations, unsigned turn);
void invitations_clear(Invitations *invitations);
