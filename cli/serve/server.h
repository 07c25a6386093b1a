/* The server's state, and what its parts ask of one another.
 *
 * inbox.c cuts the input into lines of JSON. batch.c takes each line apart into requests, and spreads queries over the
 * ranks. request.c checks one request, runs its method from the table in methods.c, and writes the response. */
#pragma once
#include "cli/serve/inbox.h"
#include "cli/serve/serve.h"

/* The first four are JSON-RPC's own. An engine's failure has its TramStatus as its code. */
enum { CODE_PARSE = -32700, CODE_REQUEST = -32600, CODE_METHOD = -32601, CODE_PARAMETERS = -32602 };

/* Roughly the bytes that Jansson takes for an object with two short strings and an array. */
enum { OBJECT_SIZE = 768 };

/* A request that is being answered. */
typedef struct {
    const json_t *id, *parameters;
    unsigned polls;
    int code; /* of the first error, or 0 */
    json_t *message, *diagnostics;
    json_t *result;     /* an object; after an error, that error's data */
    size_t result_size; /* roughly, in bytes: see charge_result */
    json_t *texts;      /* keeps the copies that text_of has made */
    FILE *transcript;   /* these two are for `load` */
    json_t *files;
} Exchange;

/* A handle that the client knows by a name. */
typedef struct {
    char *name;
    void *handle;
} Named;

typedef struct {
    const ServeSettings *settings;
    Transport *transport;
    Inbox inbox;
    FILE *output;
    Tram *tram;
    Exchange exchange;

    void **held; /* handles to release when the request ends */
    size_t held_count, held_capacity;
    void *passages, *cursors; /* trees of Named */
    Named recent;             /* the module that was last found by an expression */
    struct Definition *definitions;
    json_int_t passage_count, cursor_count, call_count;

    bool diverged; /* the other ranks' engines may differ from this one */
} Server;

typedef enum {
    SCOPE_QUERY, /* any rank can answer it */
    SCOPE_FRONT, /* only the front rank runs it */
    SCOPE_SHARED /* every rank must run it */
} MethodScope;

typedef struct {
    const char *name;
    bool (*run)(Server *server); /* false if it failed */
    MethodScope scope;
    const char *parameters; /* each with a space after it */
} Method;

/* The responses to one message, as they are written. */
typedef struct {
    FILE *output;
    const char *before; /* goes before the first; a comma goes before each other */
    bool started;
} Responses;

/* request.c */
/* NULL if the request names no method, or an unknown one. */
const Method *method_of(const json_t *request);
/* Writes what goes before another response, and returns where that is to go. */
FILE *responses_next(Responses *responses);
/* Runs one request, and writes its response unless it is a notification. */
void answer(Server *server, const json_t *request, Responses *responses);
/* For what is no request. Takes over `message`. */
void respond_with_error(Responses *responses, const json_t *id, int code, json_t *message);
/* Adds a member to the result, and takes over `value`. False if that is NULL. */
bool give(Server *server, const char *key, json_t *value);
/* Fails the request. Returns NULL. */
__attribute__((format(printf, 3, 4))) void *refuse(Server *server, int code, const char *format, ...);
/* Counts memory that the result is about to take. False, and the request fails, if that passes the result's limit. */
bool charge_result(Server *server, size_t bytes);
bool is_result_too_large(const Server *server);
/* As charge_result, for a text of that length, which is copied on its way to the client. */
bool charge_text(Server *server, size_t length);
/* A JSON string as a C string for the engine, valid until the request ends. NULL if the value is no string. */
const char *text_of(Server *server, const json_t *value);
/* Has the handle, which may be NULL, released when the request ends. Returns it. */
void *hold(Server *server, void *handle);
/* Releases early all but the first handles that were held. */
void release_held(Server *server, size_t kept);
const json_t *parameter(const Server *server, const char *name);
/* Each gives NULL or `otherwise` if the parameter is absent, and fails the request if it is of the wrong type. */
const char *text_parameter(Server *server, const char *name, bool required);
size_t count_parameter(Server *server, const char *name, size_t otherwise);
bool flag_parameter(Server *server, const char *name);

/* batch.c */
/* Writes the line that answers it, if any does. */
void answer_line(Server *server, const Line *line);
/* Has the other ranks do what the request that is ending did. */
void share_request(Server *server, const Method *method);
/* Answers a request or a batch that comes through the farm, as JSON. */
char *run_item(void *context, const char *item);

/* methods.c, and solutions.c and define.c for theirs */
extern const Method methods[];
/* The module that the request names, with what it assumes. */
TramModule *requested_module(Server *server);
bool method_match(Server *server);
bool method_search(Server *server);
bool method_next(Server *server);
bool method_define(Server *server);
void definitions_free(Server *server);

/* names.c: a tree owns its handles */
void names_add(void **tree, const char *name, void *handle);
void *names_find(void *const *tree, const char *name);
bool names_remove(void **tree, const char *name);
void names_free(void *tree);

/* term.c */
/* From text or a tree. The request holds it. */
TramTerm *read_term(Server *server, const TramModule *module, const json_t *json);
TramTerm *term_parameter(Server *server, const TramModule *module, const char *name);
json_t *write_term(Server *server, const TramTerm *term, bool as_tree);
