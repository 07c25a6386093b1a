/* Operators that the client computes: the server sends it a `call`, and waits for the response. */
#include "cli/json_text.h"
#include "cli/memory.h"
#include "cli/serve/server.h"

#include <stdlib.h>

typedef struct Definition {
    struct Definition *older;
    Server *server;
    json_t *module, *name;
    bool as_tree;
} Definition;

/* NULL if the input ends, or the request is cancelled, first. */
static json_t *await_answer(Server *server)
{
    Inbox *inbox = &server->inbox;
    while (json_integer_value(json_object_get(inbox->answer, "id")) != server->call_count) {
        if (inbox_cancels(inbox, server->exchange.id))
            return refuse(server, TRAM_CANCELLED, "this command was cancelled");
        if (inbox->ended)
            return NULL;
        inbox_fill(inbox, true);
    }
    return inbox->answer;
}

static TramTerm *call_client(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    const Definition *definition = context;
    Server *server = definition->server;
    size_t result_size = server->exchange.result_size;
    json_t *written = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(written, write_term(server, arguments[i], definition->as_tree));
    json_t *call =
        json_pack("{sssIsss{sOsOso}}", "jsonrpc", "2.0", "id", ++server->call_count, "method", "call", "params",
                  "module", definition->module, "operator", definition->name, "arguments", written);
    if (!server->exchange.code) {
        json_dumpf(need(call), server->output, JSON_COMPACT);
        fputc('\n', server->output);
        fflush(server->output);
    }
    json_decref(call);
    server->exchange.result_size = result_size; /* the arguments are freed, and are no part of the result */

    /* Reading the result may take in more of the input. */
    json_t *answer = server->exchange.code ? NULL : json_incref(await_answer(server));
    const json_t *result = json_object_get(answer, "result");
    const char *complaint = text_of(server, json_object_get(json_object_get(answer, "error"), "message"));
    size_t held = server->held_count;
    TramTerm *term = result && !json_is_null(result) ? tram_keep(read_term(server, module, result)) : NULL;
    if (!term && !json_is_null(result))
        tram_fail(module, complaint ? complaint : "the client gave no term for an operator that it computes");
    release_held(server, held);
    json_decref(answer);
    return term;
}

bool method_define(Server *server)
{
    const char *module = text_parameter(server, "module", true), *name = text_parameter(server, "operator", true);
    bool as_tree = flag_parameter(server, "tree");
    if (server->exchange.code)
        return false;
    Definition *definition = need(malloc(sizeof *definition));
    *definition = (Definition){server->definitions, server, json_text(module), json_text(name), as_tree};
    server->definitions = definition;
    /* Only the front rank can reach the client. */
    server->diverged = true;
    return tram_define(server->tram, module, name, call_client, definition);
}

void definitions_free(Server *server)
{
    for (Definition *definition; (definition = server->definitions); free(definition)) {
        server->definitions = definition->older;
        json_decref(definition->module);
        json_decref(definition->name);
    }
}
