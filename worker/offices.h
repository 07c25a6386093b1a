/* The offices that a rank holds: one for each open reduction that it leads or is a deputy in.
 *
 * A deputy serves whatever else it is doing, and passes OPEN and CLOSE on to its group.
 *
 * Invariant: a worker hears of a reduction only from its master, so a message
 * for an office that is not here is about a reduction that has closed. */
#pragma once
#include "master/office.h"
#include "worker/post.h"

/* Set the first two, and zero the rest. */
typedef struct {
    Post *post;
    Hierarchy hierarchy;
    struct Held *held;
} Offices;

/* From the leader: sends an OPEN or a CLOSE on its way to every other rank. */
void offices_proclaim(Offices *offices, Message message);
/* Looks at an OPEN, a CLOSE, or a message of any kind up to MESSAGE_PASS. */
void offices_receive(Offices *offices, const Message *message);
void offices_clear(Offices *offices);
