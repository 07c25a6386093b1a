/* The inbox: cuts the client's bytes into messages, and picks out those that cannot wait their turn. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

/* How the server reads all JSON. */
enum { READ_FLAGS = JSON_DECODE_ANY | JSON_ALLOW_NUL };

/* A line from the client. Exactly one of the first two is set. */
typedef struct Line {
    json_t *message;
    json_t *parse_error; /* a string that says why the line is not JSON */
    struct Line *next;
} Line;

/* Zero all but the descriptor. */
typedef struct {
    int descriptor;
    bool ended;
    char *bytes; /* the start of a line */
    size_t length, capacity;

    Line *first, *last;
    json_t *cancelled; /* the ids that the `cancel` requests among those lines name */
    json_t *answer;    /* the client's latest response to a request of the server's */
} Inbox;

void inbox_open(Inbox *inbox);
void inbox_close(Inbox *inbox);
/* Takes in what has arrived. With `wait`, waits until something has. */
void inbox_fill(Inbox *inbox, bool wait);
/* The next line, which the caller frees with line_free, or NULL if none is queued. */
Line *inbox_take(Inbox *inbox);
void line_free(Line *line);
bool inbox_cancels(const Inbox *inbox, const json_t *id);
