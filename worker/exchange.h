/* The worker's side of tram/machine/exchange.h: who the members are, and the parcels between them.
 *
 * The time from the opening of an exchange to its closing is a meeting, and the meetings of a reduction are numbered:
 *
 *     rank 0, meeting_open       invites the others to the reduction, if it has not yet
 *     rank 1, meeting_volunteer  has reached it, and sends VOLUNTEER
 *     rank 0, admit              sends every member the ROSTER
 *     rank 1, meeting_attend     runs the driver, which trades PARCELs, and says now and then what it has TAKEN
 *     rank 0, adjourn            sends ADJOURN, and each member answers ADJOURNED with its count of rewrites
 *     rank 1, meeting_attend     leaves the driver, and volunteers again
 *
 * Invariant: a rank volunteers only when it is in no meeting. So it keeps a parcel that overtakes its roster, and drops
 * one from a meeting that it has left. */
#pragma once
#include "tram/machine/exchange.h"
#include "worker/tasks.h"

typedef struct Meeting Meeting;

/* For the Scheduler, whose context is the Tasks. */
Exchange *meeting_open(void *context, DriverKind kind);

/* On a rank that helps. */
void meeting_volunteer(Tasks *tasks);
/* Runs the driver until the meeting is over. False if this rank has been admitted to none. */
bool meeting_attend(Tasks *tasks);

/* Takes a packet about the current reduction if it is about the exchange, and returns whether it was. */
bool meeting_receive(Tasks *tasks, Packet *packet);
/* On the leader, at a new view: false if that loses a member, so the reduction must begin again. It may be given NULL.
 */
bool meeting_survives(Meeting *meeting, const View *view);
/* Whether this rank is a member of an exchange. It may be given NULL. */
bool meeting_is_open(const Meeting *meeting);
void meeting_free(Meeting *meeting);
