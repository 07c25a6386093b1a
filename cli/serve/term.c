/* Terms in JSON: as text, or as trees. */
#include "cli/serve/server.h"

#include "cli/json_text.h"
#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

/* Jansson reads nothing deeper than 2,048, and each level of a term is two of its. That bounds the recursion here. */
enum { TREE_DEPTH_LIMIT = 1000 };
/* A term with shared parts may stand for a tree that no memory holds. */
enum { TREE_NODE_LIMIT = 1 << 20 };

static TramTerm *read_value(Server *server, const TramModule *module, const json_t *value)
{
    if (json_is_integer(value))
        return tram_integer(module, json_integer_value(value));
    if (json_is_real(value))
        return tram_float(module, json_real_value(value));
    if (json_is_string(value))
        return tram_string(module, json_string_value(value), json_string_length(value));
    return refuse(server, CODE_PARAMETERS, "a tree's 'value' must be a number or a string");
}

static TramTerm *read_application(Server *server, const TramModule *module, const json_t *tree, const char *sort)
{
    const json_t *subtrees = json_object_get(tree, "args");
    if (subtrees && !json_is_array(subtrees))
        return refuse(server, CODE_PARAMETERS, "a tree's 'args' must be an array");
    size_t count = json_array_size(subtrees), done = 0;
    TramTerm **arguments = need(reallocarray(NULL, count + 1, sizeof *arguments));
    while (done < count && (arguments[done] = read_term(server, module, json_array_get(subtrees, done))))
        done++;
    const char *name = text_of(server, json_object_get(tree, "op"));
    TramTerm *term = done == count ? tram_apply(module, name, sort, count, arguments) : NULL;
    free(arguments);
    return term;
}

TramTerm *read_term(Server *server, const TramModule *module, const json_t *json)
{
    const char *text = text_of(server, json_is_string(json) ? json : json_object_get(json, "literal"));
    if (text)
        return hold(server, tram_parse(module, text));
    const char *variable = text_of(server, json_object_get(json, "var"));
    const char *sort = text_of(server, json_object_get(json, "sort"));
    if (json_is_string(json_object_get(json, "op")))
        return hold(server, read_application(server, module, json, sort));
    if (variable && sort)
        return hold(server, tram_variable(module, variable, sort));
    if (json_object_get(json, "value"))
        return hold(server, read_value(server, module, json_object_get(json, "value")));
    return refuse(server, CODE_PARAMETERS,
                  "a term is a string, or a tree with 'op', 'value', 'literal', or 'var' and 'sort'");
}

TramTerm *term_parameter(Server *server, const TramModule *module, const char *name)
{
    const json_t *json = parameter(server, name);
    if (!json)
        return refuse(server, CODE_PARAMETERS, "'%s' must be given", name);
    return module && !server->exchange.code ? read_term(server, module, json) : NULL;
}

static json_t *write_text(Server *server, const TramTerm *term)
{
    char *text = tram_print(term);
    json_t *json = text && charge_text(server, strlen(text)) ? json_text(text) : NULL;
    free(text);
    return json;
}

/* NULL if JSON has no such value: for an integer beyond 64 bits, an infinity, or a string that is not UTF-8. */
static json_t *write_value(Server *server, const TramTerm *term)
{
    int64_t integer;
    if (tram_to_integer(term, &integer))
        return json_integer(integer);
    double real;
    if (tram_to_float(term, &real))
        return json_real(real);
    size_t length;
    const char *string = tram_to_string(term, &length);
    return string && charge_result(server, length) ? json_stringn(string, length) : NULL;
}

static json_t *write_leaf(Server *server, const TramTerm *term)
{
    if (tram_kind(term) == TRAM_VARIABLE)
        return json_pack("{so}", "var", json_text(tram_name(term)));
    json_t *value = write_value(server, term);
    return value ? json_pack("{so}", "value", value) : json_pack("{so}", "literal", write_text(server, term));
}

/* Counts the nodes of the tree, without making it. False as soon as it passes either limit. */
static bool measure_tree(const TramTerm *term, unsigned depth, size_t *nodes)
{
    bool fits = depth <= TREE_DEPTH_LIMIT && ++*nodes <= TREE_NODE_LIMIT;
    for (size_t i = 0; fits && i < tram_arity(term); i++) {
        TramTerm *argument = tram_argument(term, i);
        fits = measure_tree(argument, depth + 1, nodes);
        tram_release(argument);
    }
    return fits;
}

static json_t *write_node(Server *server, const TramTerm *term)
{
    const char *name = tram_kind(term) == TRAM_APPLICATION ? tram_name(term) : NULL;
    if (!term || server->exchange.code)
        return NULL;
    json_t *tree = name ? json_pack("{sos[]}", "op", json_text(name), "args") : write_leaf(server, term);
    for (size_t i = 0; i < tram_arity(term) && !server->exchange.code; i++) {
        TramTerm *argument = tram_argument(term, i);
        json_array_append_new(json_object_get(tree, "args"), write_node(server, argument));
        tram_release(argument);
    }
    json_object_set_new(tree, "sort", json_text(tram_sort(term)));
    return tree;
}

static json_t *write_tree(Server *server, const TramTerm *term)
{
    size_t nodes = 0;
    if (!measure_tree(term, 1, &nodes))
        return refuse(server, TRAM_FAILED, "a tree may be %d deep and have %d nodes: ask for this term as text",
                      TREE_DEPTH_LIMIT, TREE_NODE_LIMIT);
    return charge_result(server, nodes * OBJECT_SIZE) ? write_node(server, term) : NULL;
}

json_t *write_term(Server *server, const TramTerm *term, bool as_tree)
{
    json_t *json = as_tree ? write_tree(server, term) : write_text(server, term);
    if (!server->exchange.code)
        return json;
    json_decref(json);
    return NULL;
}
