#include "cli/serve/inbox.h"

#include "cli/memory.h"
#include "tram/support/clock.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#define WATCH_SECONDS 100e-6

enum { READ_SIZE = 1 << 16, RESTS_MOST = 1024 };

void inbox_open(Inbox *inbox)
{
    inbox->queue = json_array();
    inbox->cancelled = json_array();
}

void inbox_close(Inbox *inbox)
{
    free(inbox->bytes);
    json_decref(inbox->queue);
    json_decref(inbox->cancelled);
    json_decref(inbox->answer);
}

static json_t *id_cancelled_by(const json_t *message)
{
    const char *method = json_string_value(json_object_get(message, "method"));
    return method && strcmp(method, "cancel") == 0 ? json_object_get(json_object_get(message, "params"), "id") : NULL;
}

static bool is_response(const json_t *message)
{
    return !json_object_get(message, "method") &&
           (json_object_get(message, "result") || json_object_get(message, "error"));
}

static void take_line(Inbox *inbox, const char *line)
{
    size_t length = (size_t)((const char *)rawmemchr(line, '\n') - line);
    size_t mark = strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    size_t first = mark + strspn(line + mark, " \t\r");
    if (first == length)
        return;
    json_t *message = line[first] == '[' ? NULL : json_loadb(line + mark, length - mark, JSON_DECODE_ANY, NULL);
    if (!message) {
        json_array_append_new(inbox->queue, json_stringn_nocheck(line + mark, length - mark));
    } else if (is_response(message)) {
        json_decref(inbox->answer);
        inbox->answer = message;
    } else {
        if (id_cancelled_by(message))
            json_array_append(inbox->cancelled, id_cancelled_by(message));
        /* A string stands for a line here, and is no more a request than null is. */
        json_array_append(inbox->queue, json_is_string(message) ? json_null() : message);
        json_decref(message);
    }
}

static bool has_input(const Inbox *inbox, bool wait)
{
    return poll(&(struct pollfd){inbox->descriptor, POLLIN, 0}, 1, wait ? -1 : 0) > 0;
}

/* To be woken takes longer than a small request does, so the next is watched for a moment first. Each time that this
 * saves nothing, as with a slow client or one that shares this core, twice as many waits go without. */
static void watch_for_input(Inbox *inbox)
{
    if (inbox->rests_left) {
        inbox->rests_left--;
        return;
    }
    bool early = has_input(inbox, false), paid = false;
    for (double end = clock_seconds() + WATCH_SECONDS; !early && !paid && clock_seconds() < end;)
        paid = has_input(inbox, false);
    inbox->rests = paid ? inbox->rests / 2 : inbox->rests < RESTS_MOST ? 2 * inbox->rests + 1 : inbox->rests;
    inbox->rests_left = paid ? 0 : inbox->rests;
}

void inbox_fill(Inbox *inbox, bool wait)
{
    if (inbox->ended || (!wait && !has_input(inbox, false)))
        return;
    if (wait)
        watch_for_input(inbox);
    if (inbox->capacity - inbox->length < READ_SIZE) {
        inbox->capacity = 2 * inbox->capacity + READ_SIZE;
        inbox->bytes = need(reallocarray(inbox->bytes, inbox->capacity, 1));
    }
    char *line = inbox->bytes, *next = line + inbox->length;
    ssize_t count = read(inbox->descriptor, next, READ_SIZE);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) {
        has_input(inbox, wait);
        return;
    }
    if (count <= 0) {
        /* The last line need not have an end. */
        inbox->ended = true;
        *next = '\n';
        count = 1;
    }
    char *end = next + count;
    for (; (next = memchr(next, '\n', (size_t)(end - next))); line = ++next)
        take_line(inbox, line);
    inbox->length = (size_t)(end - line);
    if (line != inbox->bytes)
        memmove(inbox->bytes, line, inbox->length);
}

json_t *inbox_take(Inbox *inbox)
{
    json_t *message = json_incref(json_array_get(inbox->queue, inbox->taken));
    if (message)
        json_array_set_new(inbox->queue, inbox->taken++, json_null());
    if (inbox->taken == json_array_size(inbox->queue)) {
        json_array_clear(inbox->queue);
        inbox->taken = 0;
    }
    if (id_cancelled_by(message))
        json_array_remove(inbox->cancelled, 0);
    return message;
}

bool inbox_cancels(const Inbox *inbox, const json_t *id)
{
    for (size_t i = 0; id && i < json_array_size(inbox->cancelled); i++)
        if (json_equal(id, json_array_get(inbox->cancelled, i)))
            return true;
    return false;
}
