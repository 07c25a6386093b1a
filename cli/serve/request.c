/* One request: its envelope, its parameters and budget, and its response. */
#include "cli/serve/server.h"

#include "cli/json_text.h"

#include <stdarg.h>
#include <string.h>

#define BUDGET_PARAMETERS "max_rewrites timeout "

enum { MESSAGE_SIZE = 1024 };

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
        server->held = resize(server->held, server->held_capacity, sizeof *server->held);
    }
    return server->held[server->held_count++] = handle;
}

void release_held(Server *server, size_t kept)
{
    while (server->held_count > kept)
        tram_release(server->held[--server->held_count]);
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
    return json_string_value(value);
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
    const char *name = json_string_value(json_object_get(request, "method"));
    for (const Method *method = methods; name && method->name; method++)
        if (strcmp(method->name, name) == 0)
            return method;
    return NULL;
}

static json_t *run_method(Server *server, const json_t *request)
{
    const Method *method = method_of(request);
    json_t *parameters = json_object_get(request, "params");
    if (!method)
        return refuse(server, CODE_METHOD, "there is no method '%s'",
                      json_string_value(json_object_get(request, "method")));
    if (json_array_size(parameters))
        return refuse(server, CODE_PARAMETERS, "parameters go by name, in an object");
    /* A misspelt limit must not pass for no limit. */
    for (void *entry = json_object_iter(parameters); entry; entry = json_object_iter_next(parameters, entry)) {
        const char *name = json_object_iter_key(entry);
        if (!is_listed(name, method->parameters) && !is_listed(name, BUDGET_PARAMETERS))
            return refuse(server, CODE_PARAMETERS, "'%s' has no parameter '%s'", method->name, name);
    }
    server->exchange.parameters = parameters;
    tram_set_budget(server->tram, read_budget(server));
    if (server->exchange.code)
        return NULL;
    json_t *result = method->run(server);
    if (method->scope == SCOPE_SHARED)
        share_request(server, request);
    return result;
}

static json_t *response_with(const json_t *id, const char *key, json_t *value)
{
    json_t *response = json_object();
    json_object_set_new_nocheck(response, "jsonrpc", json_string_nocheck("2.0"));
    json_object_set_nocheck(response, "id", id ? (json_t *)id : json_null());
    json_object_set_new_nocheck(response, key, value);
    return response;
}

json_t *error_response(const json_t *id, int code, json_t *message)
{
    return response_with(id, "error", json_pack("{siso}", "code", code, "message", message));
}

static bool is_id(const json_t *id)
{
    return json_is_string(id) || json_is_number(id) || json_is_null(id);
}

static const char *flaw_of(const json_t *request)
{
    const json_t *id = json_object_get(request, "id"), *parameters = json_object_get(request, "params");
    const char *version = json_string_value(json_object_get(request, "jsonrpc"));
    if (!json_is_object(request))
        return "a request must be an object";
    if (!version || strcmp(version, "2.0") != 0)
        return "a request must have \"jsonrpc\": \"2.0\"";
    if (!json_is_string(json_object_get(request, "method")))
        return "a request must have a 'method', as a string";
    if (parameters && !json_is_object(parameters) && !json_is_array(parameters))
        return "'params' must be an object";
    return id && !is_id(id) ? "an 'id' must be a string or a number" : NULL;
}

json_t *answer(Server *server, const json_t *request)
{
    const json_t *id = json_object_get(request, "id");
    const char *flaw = flaw_of(request);
    if (flaw)
        return error_response(is_id(id) ? id : NULL, CODE_REQUEST, json_string(flaw));

    server->exchange = (Exchange){.id = id};
    json_t *result = run_method(server, request);
    if (!result)
        refuse(server, TRAM_OUT_OF_MEMORY, "out of memory");
    release_held(server, 0);

    /* What a failed request achieved goes with its error. */
    Exchange *exchange = &server->exchange;
    if (exchange->diagnostics)
        json_object_set_new(result ? result : (result = json_object()), "diagnostics", exchange->diagnostics);
    json_decref(exchange->files);
    json_t *response =
        exchange->code ? error_response(id, exchange->code, exchange->message) : response_with(id, "result", result);
    if (exchange->code && result)
        json_object_set_new(json_object_get(response, "error"), "data", result);
    if (id)
        return response;
    json_decref(response);
    return NULL;
}
