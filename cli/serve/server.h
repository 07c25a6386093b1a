/* The server's state, and what its parts ask of one another. */
#pragma once
#include "cli/serve/feed.h"
#include "cli/serve/inbox.h"
#include "cli/serve/json.h"
#include "cli/serve/serve.h"

/* The first four are JSON-RPC's own. An engine's failure has its TramStatus as its code. */
enum { CODE_PARSE = -32700, CODE_REQUEST = -32600, CODE_METHOD = -32601, CODE_PARAMETERS = -32602 };

enum { MEMBER_LIMIT = 4 };

/* A request that is being answered. */
typedef struct {
    const json_t *id, *parameters;
    uint64_t initials; /* a filter of the parameters' names */
    unsigned polls;
    int code; /* of the first error, or 0 */
    json_t *message, *diagnostics;
    Member result[MEMBER_LIMIT]; /* or the data of its error */
    size_t member_count;
    FILE *transcript; /* these two are for `load` */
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
    const Feed *feed; /* of the batch that is being answered, if any */

    void **held; /* handles to release when the request ends */
    size_t held_count, held_capacity;
    void *passages, *cursors; /* trees of Named */
    Named recent;             /* the module that was last found by an expression */
    struct Definition *definitions;
    json_int_t passage_count, cursor_count, call_count;

    bool alone; /* the other ranks' engines may differ from this one */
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
    const char *before; /* the next one: a comma, after the first */
} Responses;

/* request.c */
/* NULL if there is none, or no name. */
const Method *method_named(const char *name);
/* Runs one request, and writes its response unless it is a notification. */
void answer(Server *server, const json_t *request, Responses *responses);
/* For what is no request. Takes over `message`. */
void respond_with_error(Responses *responses, const json_t *id, int code, json_t *message);
/* Adds a member to the result, and takes over `value`. False if that is NULL. */
bool give(Server *server, const char *key, json_t *value);
/* Fails the request. Returns NULL. */
__attribute__((format(printf, 3, 4))) void *refuse(Server *server, int code, const char *format, ...);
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
/* Answers a message of any kind, and writes the line. */
void answer_message(Server *server, const json_t *message);
/* Has the other ranks do what the request that is ending did. */
void share_request(Server *server, const Method *method);
/* A FarmHandler for items. */
char *run_item(void *context, const char *request);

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
