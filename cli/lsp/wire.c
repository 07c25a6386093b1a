#include "cli/lsp/wire.h"

#include "cli/json_text.h"
#include "cli/memory.h"
#include "cli/unicode.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

bool inflow_read(Inflow *inflow, int descriptor)
{
    if (inflow->start) {
        inflow->length -= inflow->start;
        memmove(inflow->bytes, inflow->bytes + inflow->start, inflow->length);
        inflow->start = 0;
    }
    if (inflow->capacity - inflow->length < READ_BYTES) {
        inflow->capacity = 2 * inflow->length + READ_BYTES;
        inflow->bytes = need(realloc(inflow->bytes, inflow->capacity));
    }
    ssize_t count = read(descriptor, inflow->bytes + inflow->length, inflow->capacity - inflow->length);
    inflow->length += count > 0 ? (size_t)count : 0;
    return count > 0 || (count < 0 && errno == EINTR);
}

/* Whether the text starts with the escape of a surrogate, whose second digit is one of `digits`. */
static bool is_surrogate(const char *text, const char *digits)
{
    return strncasecmp(text, "\\ud", 3) == 0 && text[3] && strchr(digits, text[3]) && text[4] && text[5];
}

/* An editor may send half of a character, or a buffer that is not UTF-8. Jansson would refuse all of the message, and
 * the server's copy of the text would be wrong from then on. U+FFFD takes the same room in UTF-16. */
static json_t *load_repaired(const char *body, size_t length, json_error_t *error)
{
    char *text = as_unicode(body, &length);
    for (char *next = text; (next = strchr(next, '\\')) && next[1]; next += 2) {
        if (is_surrogate(next, "89abAB") && is_surrogate(next + 6, "cdefCDEF"))
            next += 6;
        else if (is_surrogate(next, "89abcdefABCDEF"))
            memcpy(next + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
    }
    json_t *message = json_loadb(text, length, JSON_ALLOW_NUL, error);
    free(text);
    return message;
}

/* 0 if the header has none. The header ends in a line break, which stops each search. */
static size_t content_length(const char *header, const char *end)
{
    static const char name[] = "content-length:";
    for (const char *line = header; line < end; line = (const char *)rawmemchr(line, '\n') + 1)
        if (strncasecmp(line, name, strlen(name)) == 0) {
            const char *digits = line + strlen(name) + strspn(line + strlen(name), " \t");
            return *digits >= '0' && *digits <= '9' ? strtoul(digits, NULL, 10) : 0;
        }
    return 0;
}

json_t *wire_take(Inflow *inflow)
{
    while (inflow->start < inflow->length) {
        const char *header = inflow->bytes + inflow->start, *limit = inflow->bytes + inflow->length;
        const char *end = memmem(header, (size_t)(limit - header), "\r\n\r\n", 4);
        size_t length = end ? content_length(header, end) : 0;
        if (!end || length > (size_t)(limit - end - 4))
            return NULL;
        inflow->start = (size_t)(end + 4 - inflow->bytes) + length;
        json_error_t error;
        json_t *message = json_loadb(end + 4, length, JSON_ALLOW_NUL, &error);
        if (message || (message = load_repaired(end + 4, length, &error)))
            return message;
        wire_refuse(json_null(), ERROR_PARSE, length ? error.text : "this message has no Content-Length");
    }
    return NULL;
}

void wire_send(json_t *message)
{
    json_object_set_new(need(message), "jsonrpc", json_string("2.0"));
    char *text = need(json_dumps(message, JSON_COMPACT));
    printf("Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(stdout);
    free(text);
    json_decref(message);
}

void wire_notify(const char *method, json_t *parameters)
{
    wire_send(json_pack("{ss so}", "method", method, "params", parameters));
}

void wire_respond(json_t *id, json_t *result)
{
    wire_send(json_pack("{sO so}", "id", id, "result", result));
}

void wire_refuse(json_t *id, int code, const char *message)
{
    wire_send(json_pack("{sO s{si so}}", "id", id, "error", "code", code, "message", json_text(message)));
}
