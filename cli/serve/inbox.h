/* The inbox: cuts the client's bytes into messages, and picks out those that cannot wait their turn. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

/* Zero all but the descriptor. */
typedef struct {
    int descriptor;
    bool ended;
    char *bytes; /* the start of a line */
    size_t length, capacity;
    unsigned rests, rests_left; /* waits that do not begin with a watch */

    json_t *queue; /* a batch, or a line that is not JSON, is in it unread, as a string */
    size_t taken;
    json_t *cancelled; /* the ids that the `cancel` requests in the queue name */
    json_t *answer;    /* the client's latest response to a request of the server's */
} Inbox;

void inbox_open(Inbox *inbox);
void inbox_close(Inbox *inbox);
/* Takes in what has arrived. With `wait`, waits until something has. */
void inbox_fill(Inbox *inbox, bool wait);
/* The next message, which the caller then owns, or NULL if none is queued. */
json_t *inbox_take(Inbox *inbox);
bool inbox_cancels(const Inbox *inbox, const json_t *id);
