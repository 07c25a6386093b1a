#include "cli/serve/inbox.h"

#include "cli/json_text.h"
#include "cli/memory.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { READ_SIZE = 1 << 16 };

void inbox_open(Inbox *inbox)
{
    inbox->cancelled = need(json_array());
}

void inbox_close(Inbox *inbox)
{
    while (inbox->first)
        line_free(inbox_take(inbox));
    free(inbox->bytes);
    json_decref(inbox->cancelled);
    json_decref(inbox->answer);
}

static json_t *id_cancelled_by(const json_t *message)
{
    bool cancels = json_spells(json_object_get(message, "method"), "cancel");
    return cancels ? json_object_get(json_object_get(message, "params"), "id") : NULL;
}

static bool is_response(const json_t *message)
{
    return !json_object_get(message, "method") &&
           (json_object_get(message, "result") || json_object_get(message, "error"));
}

static void enqueue(Inbox *inbox, Line value)
{
    Line *line = need(malloc(sizeof *line));
    *line = value;
    if (inbox->first)
        inbox->last->next = line;
    else
        inbox->first = line;
    inbox->last = line;
}

/* A newline follows the text. */
static void take_line(Inbox *inbox, const char *text, size_t length)
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        text += strlen(BYTE_ORDER_MARK);
        length -= strlen(BYTE_ORDER_MARK);
    }
    if (strspn(text, " \t\r") == length)
        return;
    json_error_t error;
    json_t *message = json_loadb(text, length, READ_FLAGS, &error);
    if (!message) {
        char *why = formatted("%s, at column %d", error.text, error.column);
        enqueue(inbox, (Line){.parse_error = json_text(why)});
        free(why);
    } else if (is_response(message)) {
        json_decref(inbox->answer);
        inbox->answer = message;
    } else {
        if (id_cancelled_by(message))
            json_array_append(inbox->cancelled, id_cancelled_by(message));
        enqueue(inbox, (Line){.message = message});
    }
}

static bool has_input(const Inbox *inbox, bool wait)
{
    return poll(&(struct pollfd){inbox->descriptor, POLLIN, 0}, 1, wait ? -1 : 0) > 0;
}

void inbox_fill(Inbox *inbox, bool wait)
{
    if (inbox->ended || (!wait && !has_input(inbox, false)))
        return;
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
        take_line(inbox, line, (size_t)(next - line));
    inbox->length = (size_t)(end - line);
    if (line != inbox->bytes)
        memmove(inbox->bytes, line, inbox->length);
}

Line *inbox_take(Inbox *inbox)
{
    Line *line = inbox->first;
    if (!line)
        return NULL;
    inbox->first = line->next;
    if (id_cancelled_by(line->message))
        json_array_remove(inbox->cancelled, 0);
    return line;
}

void line_free(Line *line)
{
    json_decref(line->message);
    json_decref(line->parse_error);
    free(line);
}

bool inbox_cancels(const Inbox *inbox, const json_t *id)
{
    for (size_t i = 0; id && i < json_array_size(inbox->cancelled); i++)
        if (json_equal(id, json_array_get(inbox->cancelled, i)))
            return true;
    return false;
}
