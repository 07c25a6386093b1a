/* Messages and batches, and how the ranks share them.
 *
 * Every rank runs each request that changes an engine. The queries between two such requests are cut into items. */
#include "cli/serve/server.h"

#include "cli/json_text.h"
#include "cli/memory.h"
#include "worker/farm.h"

#include <stdlib.h>

/* Small enough to balance the load, and large enough that a message carries many small queries. */
enum { ITEMS_PER_RANK = 16 };

static bool has_help(const Server *server)
{
    return transport_world(server->transport).size > 1 && !server->alone;
}

/* An item is a batch. A rank whose engine has fallen out of step gives no reply. */
char *run_item(void *context, const char *request)
{
    Server *server = context;
    if (server->alone && !transport_is_front(server->transport))
        return NULL;
    Buffer reply;
    json_t *batch = need(json_loads(request, 0, NULL));
    Responses responses = {buffer_open(&reply), ""};
    for (size_t i = 0; i < json_array_size(batch); i++)
        answer(server, json_array_get(batch, i), &responses);
    json_decref(batch);
    return buffer_close(&reply, true);
}

void share_request(Server *server, const Method *method)
{
    /* Where a limit struck depends on the rank. */
    server->alone |= server->exchange.code > TRAM_FAILED;
    if (!transport_is_front(server->transport) || !has_help(server))
        return;
    json_t *parameters = need(
        json_is_object(server->exchange.parameters) ? json_copy((json_t *)server->exchange.parameters) : json_object());
    if (server->exchange.files)
        json_object_set(parameters, "files", server->exchange.files);
    json_t *batch = json_pack("[{ssssso}]", "jsonrpc", "2.0", "method", method->name, "params", parameters);
    char *text = need(json_dumps(batch, JSON_COMPACT));
    farm_broadcast(server->transport, text);
    free(text);
    json_decref(batch);
}

static char *item_of(const Feed *batch, size_t start, size_t end)
{
    json_t *part = json_array();
    for (size_t i = start; i < end; i++)
        json_array_append(part, batch->requests[i]);
    char *text = need(json_dumps(part, JSON_COMPACT));
    json_decref(part);
    return text;
}

static void spread_range(Server *server, const Feed *batch, size_t start, size_t end, Responses *responses)
{
    size_t most = ITEMS_PER_RANK * (size_t)transport_world(server->transport).size, size = end - start;
    size_t count = size < most ? size : most;
    char **items = need(reallocarray(NULL, 2 * count, sizeof *items)), **replies = items + count;
    for (size_t i = 0; i < count; i++)
        items[i] = item_of(batch, start + size * i / count, start + size * (i + 1) / count);
    farm_map(server->transport, (FarmHandler){server, run_item}, count, (const char *const *)items, replies);

    for (size_t i = 0; i < count; i++) {
        char *reply = replies[i] ? replies[i] : run_item(server, items[i]);
        if (*reply) {
            fprintf(responses->output, "%s%s", responses->before, reply);
            responses->before = ",";
        }
        free(reply);
        free(items[i]);
    }
    free(items);
}

static bool is_query(const json_t *request)
{
    const Method *method = method_named(json_string_value(json_object_get(request, "method")));
    return method && method->scope == SCOPE_QUERY;
}

/* A batch that is not JSON must do nothing. So until it has all been read only queries run, which leave no trace
 * unless they call the client. */
static void answer_requests(Server *server, Feed *batch, Responses *responses)
{
    const json_t *request;
    for (size_t start = 0, end; (request = feed_request(batch, start)); start = end) {
        if ((has_help(server) || server->definitions || !is_query(request)) && !feed_finish(batch))
            return;
        for (end = start; has_help(server) && is_query(feed_request(batch, end));)
            end++;
        if (end > start + 1) {
            spread_range(server, batch, start, end, responses);
        } else {
            answer(server, request, responses);
            end = start + 1;
        }
    }
}

/* False, with nothing written, if the line is no batch. */
static bool answer_batch(Server *server, const json_t *line)
{
    /* While a batch runs the server may have to call the client, so the response is kept back until it is whole. */
    Buffer reply;
    Responses responses = {buffer_open(&reply), "["};
    Feed batch;
    feed_open(&batch, json_string_value(line), json_string_length(line));
    server->feed = &batch;
    answer_requests(server, &batch, &responses);
    server->feed = NULL;
    char *text = buffer_close(&reply, true);
    bool whole = feed_finish(&batch);
    if (whole && reply.length) {
        fwrite(text, 1, reply.length, server->output);
        fputs("]\n", server->output);
        fflush(server->output);
    }
    feed_close(&batch);
    free(text);
    return whole;
}

static void refuse_line(const json_t *line, Responses *responses)
{
    json_error_t error;
    json_t *empty = json_loadb(json_string_value(line), json_string_length(line), JSON_DECODE_ANY, &error);
    if (empty) {
        respond_with_error(responses, NULL, CODE_REQUEST, json_string("a batch must have a request"));
        json_decref(empty);
        return;
    }
    char why[sizeof error.text + 32];
    snprintf(why, sizeof why, "%s, at column %d", error.text, error.column);
    respond_with_error(responses, NULL, CODE_PARSE, json_text(why));
}

void answer_message(Server *server, const json_t *message)
{
    Responses responses = {server->output, ""};
    if (!json_is_string(message))
        answer(server, message, &responses);
    else if (!answer_batch(server, message))
        refuse_line(message, &responses);
    if (*responses.before)
        putc_unlocked('\n', server->output);
}
