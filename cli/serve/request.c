/* One request: its envelope, its parameters and budget, and its response. */
#include "cli/serve/server.h"

#include "cli/json_text.h"
#include "cli/memory.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BUDGET_PARAMETERS "max_rewrites timeout "

enum {
    MESSAGE_SIZE = 1024,
    TEXT_COPIES = 3 /* the engine's, a repaired one, and Jansson's */
};

void *refuse(Server *server, int code, const char *format, ...)
{
    if (server->exchange.code)
        return NULL;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    server->exchange.code = code;
    server->exchange.message = json_text(message);
    return NULL;
}

void *hold(Server *server, void *handle)
{
    if (server->held_count == server->held_capacity) {
        server->held_capacity = 2 * server->held_capacity + 16;
        server->held = need(reallocarray(server->held, server->held_capacity, sizeof *server->held));
    }
    return server->held[server->held_count++] = handle;
}

void release_held(Server *server, size_t kept)
{
    while (server->held_count > kept)
        tram_release(server->held[--server->held_count]);
}

/* A small term with shared parts may stand for a result of any size. So that gets a limit beside the engine's. */
static size_t result_limit(const Server *server)
{
    return server->settings->host.memory_limit / 2;
}

bool is_result_too_large(const Server *server)
{
    return server->exchange.result_size > result_limit(server);
}

bool charge_result(Server *server, size_t bytes)
{
    server->exchange.result_size += bytes;
    if (!is_result_too_large(server))
        return true;
    return refuse(server, TRAM_OUT_OF_MEMORY, "out of memory: this result is too large for the limit of %zu MB",
                  server->settings->host.memory_limit >> 20);
}

bool charge_text(Server *server, size_t length)
{
    return charge_result(server, TEXT_COPIES * length);
}

const char *text_of(Server *server, const json_t *value)
{
    const char *bytes = json_string_value(value);
    if (!bytes || strlen(bytes) == json_string_length(value))
        return bytes;
    char *text = json_to_text(value);
    json_t *copy = need(json_string_nocheck(text));
    free(text);
    if (!server->exchange.texts)
        server->exchange.texts = need(json_array());
    json_array_append_new(server->exchange.texts, copy);
    return json_string_value(copy);
}

const json_t *parameter(const Server *server, const char *name)
{
    const json_t *value = json_object_get(server->exchange.parameters, name);
    return json_is_null(value) ? NULL : value;
}

const char *text_parameter(Server *server, const char *name, bool required)
{
    const json_t *value = parameter(server, name);
    if (value ? !json_is_string(value) : required)
        refuse(server, CODE_PARAMETERS, "'%s' must be given as a string", name);
    return text_of(server, value);
}

size_t count_parameter(Server *server, const char *name, size_t otherwise)
{
    const json_t *value = parameter(server, name);
    if (json_is_integer(value) && json_integer_value(value) >= 0)
        return (size_t)json_integer_value(value);
    if (value)
        refuse(server, CODE_PARAMETERS, "'%s' must be a whole number, and not negative", name);
    return otherwise;
}

bool flag_parameter(Server *server, const char *name)
{
    const json_t *value = parameter(server, name);
    if (value && !json_is_boolean(value))
        refuse(server, CODE_PARAMETERS, "'%s' must be true or false", name);
    return json_is_true(value);
}

/* A request may narrow the limits of the command line, but not widen them. */
static TramBudget read_budget(Server *server)
{
    TramBudget budget = server->settings->host.budget;
    size_t rewrites = count_parameter(server, "max_rewrites", 0);
    double seconds = json_number_value(parameter(server, "timeout"));
    if (parameter(server, "max_rewrites") && !rewrites)
        refuse(server, CODE_PARAMETERS, "'max_rewrites' must be at least 1");
    if (parameter(server, "timeout") && !(seconds > 0))
        refuse(server, CODE_PARAMETERS, "'timeout' must be a number of seconds above 0");
    if (rewrites && (!budget.rewrites || rewrites < budget.rewrites))
        budget.rewrites = rewrites;
    if (seconds > 0 && (!budget.seconds || seconds < budget.seconds))
        budget.seconds = seconds;
    return budget;
}

static bool is_listed(const char *name, const char *list)
{
    size_t length = strlen(name);
    for (; *list; list = strchr(list, ' ') + 1)
        if (strncmp(list, name, length) == 0 && list[length] == ' ')
            return !strchr(name, ' ');
    return false;
}

const Method *method_of(const json_t *request)
{
    const json_t *name = json_object_get(request, "method");
    for (const Method *method = methods; method->name; method++)
        if (json_spells(name, method->name))
            return method;
    return NULL;
}

static bool run_method(Server *server, const json_t *request)
{
    const Method *method = method_of(request);
    json_t *parameters = json_object_get(request, "params");
    if (!method)
        return refuse(server, CODE_METHOD, "there is no method '%s'",
                      text_of(server, json_object_get(request, "method")));
    if (json_array_size(parameters))
        return refuse(server, CODE_PARAMETERS, "parameters go by name, in an object");
    /* A misspelt limit must not pass for no limit. */
    for (void *member = json_object_iter(parameters); member; member = json_object_iter_next(parameters, member)) {
        const char *name = json_object_iter_key(member);
        if (!is_listed(name, method->parameters) && !is_listed(name, BUDGET_PARAMETERS))
            return refuse(server, CODE_PARAMETERS, "'%s' has no parameter '%s'", method->name, name);
    }
    server->exchange.parameters = parameters;
    tram_set_budget(server->tram, read_budget(server));
    if (server->exchange.code)
        return false;
    bool done = method->run(server);
    if (method->scope == SCOPE_SHARED)
        share_request(server, method);
    return done;
}

bool give(Server *server, const char *key, json_t *value)
{
    return json_object_set_new(server->exchange.result, key, value) == 0;
}

FILE *responses_next(Responses *responses)
{
    fputs(responses->started ? "," : responses->before, responses->output);
    responses->started = true;
    return responses->output;
}

/* `key` is "result" or "error". Takes over `value`. */
static void respond(Responses *responses, const json_t *id, const char *key, json_t *value)
{
    json_t *response = need(json_pack("{ss sO? so}", "jsonrpc", "2.0", "id", id, key, value));
    json_dumpf(response, responses_next(responses), JSON_COMPACT);
    json_decref(response);
}

void respond_with_error(Responses *responses, const json_t *id, int code, json_t *message)
{
    respond(responses, id, "error", json_pack("{si so}", "code", code, "message", message));
}

static void respond_to(Responses *responses, const Exchange *exchange)
{
    if (!exchange->code) {
        respond(responses, exchange->id, "result", json_incref(exchange->result));
        return;
    }
    /* What a failed request achieved goes with its error. */
    json_t *data = json_object_size(exchange->result) ? exchange->result : NULL;
    respond(responses, exchange->id, "error",
            json_pack("{si sO sO*}", "code", exchange->code, "message", exchange->message, "data", data));
}

static bool is_id(const json_t *id)
{
    return json_is_string(id) || json_is_number(id) || json_is_null(id);
}

/* Why it is no request, or NULL. */
static const char *flaw_of(const json_t *request)
{
    const json_t *parameters = json_object_get(request, "params"), *id = json_object_get(request, "id");
    if (!json_is_object(request))
        return "a request must be an object";
    if (!json_spells(json_object_get(request, "jsonrpc"), "2.0"))
        return "a request must have \"jsonrpc\": \"2.0\"";
    if (!json_is_string(json_object_get(request, "method")))
        return "a request must have a 'method', as a string";
    if (parameters && !json_is_object(parameters) && !json_is_array(parameters))
        return "'params' must be an object";
    return id && !is_id(id) ? "an 'id' must be a string or a number" : NULL;
}

void answer(Server *server, const json_t *request, Responses *responses)
{
    const json_t *id = json_object_get(request, "id");
    const char *flaw = flaw_of(request);
    if (flaw) {
        respond_with_error(responses, is_id(id) ? id : NULL, CODE_REQUEST, json_string(flaw));
        return;
    }

    Exchange *exchange = &server->exchange;
    *exchange = (Exchange){.id = id, .result = need(json_object())};
    /* A method that fails for any other cause has said so already, and the first error stands. */
    if (!run_method(server, request))
        refuse(server, TRAM_OUT_OF_MEMORY, "out of memory");
    release_held(server, 0);
    give(server, "diagnostics", exchange->diagnostics);
    if (id)
        respond_to(responses, exchange);

    json_decref(exchange->result);
    json_decref(exchange->message);
    json_decref(exchange->files);
    json_decref(exchange->texts);
    *exchange = (Exchange){0};
}
