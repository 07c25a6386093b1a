/* One request: its envelope, its parameters and budget, and its response. */
#include "cli/serve/server.h"

#include "cli/json_text.h"
#include "cli/memory.h"

#include <assert.h>
#include <stdarg.h>
#include <string.h>

#define BUDGET_PARAMETERS "max_rewrites timeout "

enum { MESSAGE_SIZE = 1024 };

typedef struct {
    const char *version, *method;
    json_t *id, *parameters;
} Envelope;

static bool is_word(const char *text, const char *word)
{
    return text[0] == word[0] && strcmp(text, word) == 0;
}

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

/* A bit for the first two letters. */
static uint64_t initial_of(const char *name)
{
    return (uint64_t)1 << (name[0] + 3 * name[1]) % 64;
}

const json_t *parameter(const Server *server, const char *name)
{
    /* Most that are asked for are absent. */
    if (!(server->exchange.initials & initial_of(name)))
        return NULL;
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
        if (*list == *name && strncmp(list, name, length) == 0 && list[length] == ' ')
            return !strchr(name, ' ');
    return false;
}

const Method *method_named(const char *name)
{
    for (const Method *method = methods; name && method->name; method++)
        if (strcmp(method->name, name) == 0)
            return method;
    return NULL;
}

static bool run_method(Server *server, const Envelope *envelope)
{
    const Method *method = method_named(envelope->method);
    json_t *parameters = envelope->parameters;
    if (!method)
        return refuse(server, CODE_METHOD, "there is no method '%s'", envelope->method);
    if (json_array_size(parameters))
        return refuse(server, CODE_PARAMETERS, "parameters go by name, in an object");
    /* A misspelt limit must not pass for no limit. */
    for (void *entry = json_object_iter(parameters); entry; entry = json_object_iter_next(parameters, entry)) {
        const char *name = json_object_iter_key(entry);
        if (!is_listed(name, method->parameters) && !is_listed(name, BUDGET_PARAMETERS))
            return refuse(server, CODE_PARAMETERS, "'%s' has no parameter '%s'", method->name, name);
        server->exchange.initials |= initial_of(name);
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
    assert(server->exchange.member_count < MEMBER_LIMIT);
    if (value)
        server->exchange.result[server->exchange.member_count++] = (Member){key, value};
    return value;
}

static void respond(Responses *responses, const Exchange *exchange)
{
    FILE *output = responses->output;
    fputs_unlocked(responses->before, output);
    responses->before = ",";
    fputs_unlocked("{\"jsonrpc\":\"2.0\",\"id\":", output);
    write_message(output, exchange->id ? exchange->id : json_null());
    if (exchange->code) {
        fprintf(output, ",\"error\":{\"code\":%d,\"message\":", exchange->code);
        write_message(output, need(exchange->message));
        json_decref(exchange->message);
    }
    /* What a failed request achieved goes with its error. */
    if (!exchange->code || exchange->member_count) {
        fputs_unlocked(exchange->code ? ",\"data\":" : ",\"result\":", output);
        write_members(output, exchange->result, exchange->member_count);
    }
    fputs_unlocked(exchange->code ? "}}" : "}", output);
}

void respond_with_error(Responses *responses, const json_t *id, int code, json_t *message)
{
    respond(responses, &(Exchange){.id = id, .code = code, .message = message});
}

static bool is_id(const json_t *id)
{
    return json_is_string(id) || json_is_number(id) || json_is_null(id);
}

static Envelope envelope_of(const json_t *request)
{
    Envelope envelope = {0};
    for (void *entry = json_object_iter((json_t *)request); entry;
         entry = json_object_iter_next((json_t *)request, entry)) {
        const char *key = json_object_iter_key(entry);
        json_t *value = json_object_iter_value(entry);
        if (is_word(key, "jsonrpc"))
            envelope.version = json_string_value(value);
        else if (is_word(key, "id"))
            envelope.id = value;
        else if (is_word(key, "method"))
            envelope.method = json_string_value(value);
        else if (is_word(key, "params"))
            envelope.parameters = value;
    }
    return envelope;
}

static const char *flaw_of(const Envelope *envelope)
{
    if (!envelope->version || !is_word(envelope->version, "2.0"))
        return "a request must have \"jsonrpc\": \"2.0\"";
    if (!envelope->method)
        return "a request must have a 'method', as a string";
    if (envelope->parameters && !json_is_object(envelope->parameters) && !json_is_array(envelope->parameters))
        return "'params' must be an object";
    return envelope->id && !is_id(envelope->id) ? "an 'id' must be a string or a number" : NULL;
}

void answer(Server *server, const json_t *request, Responses *responses)
{
    Envelope envelope = envelope_of(request);
    const json_t *id = envelope.id;
    const char *flaw = json_is_object(request) ? flaw_of(&envelope) : "a request must be an object";
    if (flaw) {
        respond_with_error(responses, is_id(id) ? id : NULL, CODE_REQUEST, json_string(flaw));
        return;
    }

    server->exchange = (Exchange){.id = id};
    if (!run_method(server, &envelope))
        refuse(server, TRAM_OUT_OF_MEMORY, "out of memory");
    release_held(server, 0);

    Exchange *exchange = &server->exchange;
    give(server, "diagnostics", exchange->diagnostics);
    json_decref(exchange->files);
    if (id) {
        respond(responses, exchange);
        return;
    }
    json_decref(exchange->message);
    for (size_t i = 0; i < exchange->member_count; i++)
        json_decref(exchange->result[i].value);
}
