/* Lines and batches, and how the ranks share them.
 *
 * Every rank runs each request that changes an engine. The queries between two such requests are cut into items for
 * the farm (worker/farm.h), each a small batch. In [load, reduce, reduce, reduce, open], all ranks run the `load`, each
 * `reduce` goes to some rank, and then all run the `open`. */
#include "cli/serve/server.h"

#include "cli/json_text.h"
#include "cli/memory.h"
#include "worker/farm.h"

#include <stdlib.h>

/* Small enough to balance the load, and large enough that a message carries many small queries. */
enum { ITEMS_PER_RANK = 16 };

static bool has_help(const Server *server)
{
    return transport_world(server->transport).size > 1 && !server->diverged;
}

/* Takes over `json`. */
static char *item_of(json_t *json)
{
    char *text = need(json_dumps(need(json), JSON_COMPACT));
    json_decref(json);
    return text;
}

/* The reply is the responses, with commas between. A rank whose engine has diverged gives none. */
char *run_item(void *context, const char *item)
{
    Server *server = context;
    if (server->diverged && !transport_is_front(server->transport))
        return NULL;
    Buffer reply;
    Responses responses = {.output = buffer_open(&reply), .before = ""};
    json_t *message = need(json_loads(item, READ_FLAGS, NULL));
    if (json_is_object(message))
        answer(server, message, &responses);
    for (size_t i = 0; i < json_array_size(message); i++)
        answer(server, json_array_get(message, i), &responses);
    json_decref(message);
    return buffer_close(&reply, true);
}

/* The item nests no deeper than the line that it came from, so the other ranks can read it. */
void share_request(Server *server, const Method *method)
{
    /* Where a limit or a cancellation struck depends on the rank. */
    int code = server->exchange.code;
    if (code == TRAM_OUT_OF_REWRITES || code == TRAM_OUT_OF_TIME || code == TRAM_OUT_OF_MEMORY ||
        code == TRAM_CANCELLED)
        server->diverged = true;
    if (!transport_is_front(server->transport) || !has_help(server))
        return;
    json_t *parameters = need(
        json_is_object(server->exchange.parameters) ? json_copy((json_t *)server->exchange.parameters) : json_object());
    if (server->exchange.files)
        json_object_set(parameters, "files", server->exchange.files);
    char *item = item_of(json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method->name, "params", parameters));
    farm_broadcast(server->transport, item);
    free(item);
}

static json_t *slice_of(const json_t *batch, size_t start, size_t end)
{
    json_t *slice = json_array();
    for (size_t i = start; i < end; i++)
        json_array_append(slice, json_array_get(batch, i));
    return slice;
}

static void spread_queries(Server *server, const json_t *batch, size_t start, size_t end, Responses *responses)
{
    size_t most = ITEMS_PER_RANK * (size_t)transport_world(server->transport).size, size = end - start;
    size_t count = size < most ? size : most;
    char **items = need(reallocarray(NULL, 2 * count, sizeof *items)), **replies = items + count;
    for (size_t i = 0; i < count; i++)
        items[i] = item_of(slice_of(batch, start + size * i / count, start + size * (i + 1) / count));
    farm_map(server->transport, (FarmHandler){server, run_item}, count, (const char *const *)items, replies);

    for (size_t i = 0; i < count; i++) {
        char *reply = replies[i] ? replies[i] : run_item(server, items[i]);
        if (*reply)
            fputs(reply, responses_next(responses));
        free(reply);
        free(items[i]);
    }
    free(items);
}

static bool is_query(const json_t *request)
{
    const Method *method = method_of(request);
    return method && method->scope == SCOPE_QUERY;
}

/* Each response is written when it is ready, so a long batch does not hold them all. */
static void answer_batch(Server *server, const json_t *batch, FILE *output)
{
    Responses responses = {.output = output, .before = "["};
    for (size_t start = 0, end; start < json_array_size(batch); start = end) {
        end = start;
        while (has_help(server) && is_query(json_array_get(batch, end)))
            end++;
        if (end > start + 1) {
            spread_queries(server, batch, start, end, &responses);
        } else {
            answer(server, json_array_get(batch, start), &responses);
            end = start + 1;
        }
    }
    if (responses.started)
        fputs("]\n", output);
}

static bool may_call_client(const Server *server, const json_t *batch)
{
    for (size_t i = 0; i < json_array_size(batch); i++)
        if (json_spells(json_object_get(json_array_get(batch, i), "method"), "define"))
            return true;
    return server->definitions;
}

/* A call to the client needs a line of its own, so this line is kept back until it is whole. */
static void answer_batch_with_calls(Server *server, const json_t *batch)
{
    Buffer buffer;
    answer_batch(server, batch, buffer_open(&buffer));
    char *text = buffer_close(&buffer, true);
    fputs(text, server->output);
    free(text);
}

void answer_line(Server *server, const Line *line)
{
    const json_t *message = line->message;
    Responses responses = {.output = server->output, .before = ""};
    if (!message)
        respond_with_error(&responses, NULL, CODE_PARSE, json_incref(line->parse_error));
    else if (!json_is_array(message))
        answer(server, message, &responses);
    else if (!json_array_size(message))
        respond_with_error(&responses, NULL, CODE_REQUEST, json_string("a batch must have a request"));
    else if (may_call_client(server, message))
        answer_batch_with_calls(server, message);
    else
        answer_batch(server, message, server->output);
    if (responses.started)
        fputc('\n', server->output);
}
