/* Files: the front rank reads them, and the others get them as packets, so hosts need share no file system.
 *
 * Invariant: a path is read at most once in a job, so every rank, however often
 * it asks, sees the same bytes or the same error. */
#pragma once
#include "tram/tram.h"
#include "worker/mailbox.h"

/* Zero `known`, and set the rest. */
typedef struct {
    Mailbox *mailbox;
    const TramHost *host;
    bool broadcast; /* every rank needs every file, so all get it when it is first read */
    PacketQueue known;
} Files;

/* Makes the path known: at once on the front rank, and by a later packet on another. */
void files_request(Files *files, const char *path);
bool files_known(const Files *files, const char *path);
/* As TramHost's `read`, for a known path. */
char *files_copy(const Files *files, const char *path, size_t *length);

/* Takes a READ or FILE packet. */
void files_receive(Files *files, Packet *packet);
/* On the front rank: gives a rank that has just joined what the others got before. */
void files_welcome(Files *files, RankId rank);
void files_free(Files *files);
