/* The table of methods, and those that load, list and reduce. */
#include "cli/serve/server.h"

#include "cli/json_text.h"
#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

#define MODULE_PARAMETERS "module assume "
#define TERM_PARAMETERS MODULE_PARAMETERS "term tree "

static void forget_recent(Server *server)
{
    tram_release(server->recent.handle);
    free(server->recent.name);
    server->recent = (Named){0};
}

static TramModule *find_module(Server *server, const char *name)
{
    TramModule *module = name ? names_find(&server->passages, name) : hold(server, tram_module(server->tram, NULL));
    if (module || !name)
        return module;
    if (!server->recent.handle || strcmp(server->recent.name, name) != 0) {
        forget_recent(server);
        server->recent = (Named){need(strdup(name)), tram_module(server->tram, name)};
    }
    return server->recent.handle;
}

TramModule *requested_module(Server *server)
{
    const char *name = text_parameter(server, "module", false), *assumed = text_parameter(server, "assume", false);
    TramModule *module = server->exchange.code ? NULL : find_module(server, name);
    return assumed ? hold(server, tram_open(module, assumed)) : module;
}

static json_t *read_files(Server *server)
{
    json_t *files = (json_t *)parameter(server, "files");
    bool good = !files || json_is_object(files);
    for (void *member = json_object_iter(files); member; member = json_object_iter_next(files, member))
        good &= json_is_string(json_object_iter_value(member));
    if (!good)
        return refuse(server, CODE_PARAMETERS, "'files' must be an object that maps paths to texts");
    return files ? json_copy(files) : json_object();
}

static bool method_load(Server *server)
{
    Exchange *exchange = &server->exchange;
    const char *text = text_parameter(server, "text", false), *path = text_parameter(server, "file", false);
    const char *name = text_parameter(server, "name", false);
    if (!text == !path)
        return refuse(server, CODE_PARAMETERS, "'load' needs either 'text' or 'file'");
    exchange->files = read_files(server);
    if (path && !server->settings->root && !json_object_get(exchange->files, path))
        refuse(server, TRAM_FAILED, "cannot read '%s': the server was started without --root", path);
    if (exchange->code)
        return false;

    Buffer buffer;
    exchange->transcript = buffer_open(&buffer);
    forget_recent(server);
    if (text)
        tram_run_text(server->tram, name, text, strlen(text));
    else
        tram_run_file(server->tram, path);
    char *transcript = buffer_close(&buffer, true);
    exchange->transcript = NULL;
    json_t *written = json_bytes(transcript, buffer.length);
    free(transcript);
    return give(server, "transcript", written);
}

static bool method_open(Server *server)
{
    const char *text = text_parameter(server, "text", false), *name = text_parameter(server, "name", false);
    TramModule *passage = tram_open(requested_module(server), text ? text : "");
    if (!passage)
        return false;
    json_t *title = name ? json_text(name) : json_sprintf("%%%" JSON_INTEGER_FORMAT, ++server->passage_count);
    names_add(&server->passages, text_of(server, need(title)), passage);
    return give(server, "module", title);
}

static bool method_close(Server *server)
{
    const char *passage = text_parameter(server, "module", false), *cursor = text_parameter(server, "cursor", false);
    if (!passage == !cursor)
        return refuse(server, CODE_PARAMETERS, "'close' needs either 'module' or 'cursor'");
    if (passage ? !names_remove(&server->passages, passage) : !names_remove(&server->cursors, cursor))
        return refuse(server, TRAM_FAILED, "'%s' is not open", passage ? passage : cursor);
    return true;
}

static json_t *write_names(const char *const *names, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_text(names[i]));
    return array;
}

static bool method_sorts(Server *server)
{
    TramModule *module = requested_module(server);
    json_t *sorts = json_array();
    for (const TramSort *sort; (sort = tram_sort_at(module, json_array_size(sorts)));)
        json_array_append_new(
            sorts, need(json_pack("{sososo}", "name", json_text(sort->name), "module", json_text(sort->module),
                                  "supersorts", write_names(sort->supersorts, sort->supersort_count))));
    return give(server, "sorts", sorts);
}

static json_t *write_operator(const TramOperator *declared)
{
    static const struct {
        unsigned flag;
        const char *name;
    } known[] = {{TRAM_ASSOC, "assoc"}, {TRAM_COMM, "comm"},          {TRAM_IDEM, "idem"},
                 {TRAM_IDENTITY, "id"}, {TRAM_CONSTRUCTOR, "constr"}, {TRAM_MEMO, "memo"}};
    json_t *attributes = json_array();
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (declared->attributes & known[i].flag)
            json_array_append_new(attributes, json_string(known[i].name));
    return json_pack("{sososososo}", "name", json_text(declared->name), "module", json_text(declared->module),
                     "arguments", write_names(declared->arguments, declared->arity), "result",
                     json_text(declared->result), "attributes", attributes);
}

static bool method_operators(Server *server)
{
    TramModule *module = requested_module(server);
    json_t *operators = json_array();
    for (const TramOperator *declared; (declared = tram_operator_at(module, json_array_size(operators)));)
        json_array_append_new(operators, need(write_operator(declared)));
    return give(server, "operators", operators);
}

static bool term_result(Server *server, const TramTerm *term, bool as_tree)
{
    return term && give(server, "term", write_term(server, term, as_tree)) &&
           give(server, "sort", json_text(tram_sort(term)));
}

static bool method_parse(Server *server)
{
    bool as_tree = flag_parameter(server, "tree");
    return term_result(server, term_parameter(server, requested_module(server), "term"), as_tree);
}

static bool rewrite(Server *server, TramTerm *(*how)(const TramModule *module, const TramTerm *term))
{
    bool as_tree = flag_parameter(server, "tree");
    TramModule *module = requested_module(server);
    TramTerm *input = term_parameter(server, module, "term");
    uint64_t before = tram_rewrites(server->tram);
    return term_result(server, hold(server, how(module, input)), as_tree) &&
           give(server, "rewrites", json_integer((json_int_t)(tram_rewrites(server->tram) - before)));
}

static bool method_reduce(Server *server)
{
    return rewrite(server, tram_reduce);
}

static bool method_execute(Server *server)
{
    return rewrite(server, tram_execute);
}

static bool method_compare(Server *server)
{
    TramModule *module = requested_module(server);
    TramTerm *left = term_parameter(server, module, "left"), *right = term_parameter(server, module, "right");
    int order;
    return tram_compare(module, left, right, &order) && give(server, "equal", json_boolean(!order)) &&
           give(server, "order", json_integer(order));
}

/* The inbox has acted on it already. */
static bool method_cancel(Server *server)
{
    return parameter(server, "id") || refuse(server, CODE_PARAMETERS, "'id' must be given");
}

static bool method_version(Server *server)
{
    return give(server, "version", json_string(tram_version())) &&
           give(server, "ranks", json_integer(transport_world(server->transport).size));
}

const Method methods[] = {
    {"reduce", method_reduce, SCOPE_QUERY, TERM_PARAMETERS},
    {"execute", method_execute, SCOPE_QUERY, TERM_PARAMETERS},
    {"parse", method_parse, SCOPE_QUERY, TERM_PARAMETERS},
    {"compare", method_compare, SCOPE_QUERY, MODULE_PARAMETERS "left right "},
    {"sorts", method_sorts, SCOPE_QUERY, MODULE_PARAMETERS},
    {"operators", method_operators, SCOPE_QUERY, MODULE_PARAMETERS},
    {"load", method_load, SCOPE_SHARED, "text file name files "},
    {"open", method_open, SCOPE_SHARED, "module text name "},
    {"close", method_close, SCOPE_SHARED, "module cursor "},
    {"match", method_match, SCOPE_FRONT, TERM_PARAMETERS "pattern limit "},
    {"search", method_search, SCOPE_FRONT, TERM_PARAMETERS "pattern limit condition arrow depth "},
    {"next", method_next, SCOPE_FRONT, "cursor limit tree "},
    {"define", method_define, SCOPE_FRONT, "module operator tree "},
    {"cancel", method_cancel, SCOPE_FRONT, "id "},
    {"version", method_version, SCOPE_FRONT, ""},
    {0},
};
