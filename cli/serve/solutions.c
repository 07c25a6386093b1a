/* The methods that give solutions, some at a time, with a cursor for the rest. */
#include "cli/serve/server.h"

#include "cli/json_text.h"

#include <string.h>

enum { DEFAULT_LIMIT = 1 };

static json_t *write_solution(Server *server, const TramSolutions *solutions, bool as_tree)
{
    size_t held = server->held_count;
    json_t *bindings = json_array();
    const TramTerm *variable;
    for (size_t i = 0; (variable = hold(server, tram_solution_variable(solutions, i))); i++)
        json_array_append_new(bindings,
                              json_pack("{sososo}", "variable", json_text(tram_name(variable)), "sort",
                                        json_text(tram_sort(variable)), "term",
                                        write_term(server, hold(server, tram_solution_value(solutions, i)), as_tree)));
    json_t *state = write_term(server, hold(server, tram_solution_state(solutions)), as_tree);
    release_held(server, held);
    return json_pack("{soso}", "term", state, "bindings", bindings);
}

/* A solution is written within a limit of its own, and then added to the result's size. So when many pass the limit
 * together the request stops between two, and none is lost. */
static void add_solution(Server *server, json_t *found, const TramSolutions *solutions, bool as_tree)
{
    size_t size_before = server->exchange.result_size;
    server->exchange.result_size = 0;
    json_t *solution = write_solution(server, solutions, as_tree);
    size_t objects = 1 + json_array_size(json_object_get(solution, "bindings"));
    json_array_append_new(found, solution);
    charge_result(server, size_before + objects * OBJECT_SIZE);
}

/* The cursor stays open after an error, whose data has the solutions before it. */
static bool advance(Server *server, const char *cursor, size_t limit, bool as_tree)
{
    TramSolutions *solutions = names_find(&server->cursors, cursor);
    json_t *found = json_array();
    bool more = true;
    while (!server->exchange.code && json_array_size(found) < limit && (more = tram_next(solutions)))
        add_solution(server, found, solutions, as_tree);
    more |= server->exchange.code != 0;
    bool given = give(server, "solutions", found) && give(server, "cursor", more ? json_string(cursor) : json_null());
    if (!more)
        names_remove(&server->cursors, cursor);
    return given;
}

static bool begin(Server *server, TramSolutions *solutions)
{
    size_t limit = count_parameter(server, "limit", DEFAULT_LIMIT);
    bool as_tree = flag_parameter(server, "tree");
    if (server->exchange.code || !solutions) {
        tram_release(solutions);
        return false;
    }
    char cursor[32];
    snprintf(cursor, sizeof cursor, "#%" JSON_INTEGER_FORMAT, ++server->cursor_count);
    names_add(&server->cursors, cursor, solutions);
    return advance(server, cursor, limit, as_tree);
}

bool method_match(Server *server)
{
    TramModule *module = requested_module(server);
    TramTerm *pattern = term_parameter(server, module, "pattern");
    return begin(server, tram_match(module, pattern, term_parameter(server, module, "term")));
}

static TramReach read_arrow(Server *server)
{
    static const char *const arrows[] = {
        [TRAM_ALL_STATES] = "=>*", [TRAM_LATER_STATES] = "=>+", [TRAM_FINAL_STATES] = "=>!"};
    const char *arrow = text_parameter(server, "arrow", false);
    for (TramReach reach = 0; reach < sizeof arrows / sizeof *arrows; reach++)
        if (!arrow || strcmp(arrow, arrows[reach]) == 0)
            return reach;
    refuse(server, CODE_PARAMETERS, "'arrow' must be \"=>*\", \"=>+\" or \"=>!\"");
    return TRAM_ALL_STATES;
}

bool method_search(Server *server)
{
    TramReach reach = read_arrow(server);
    size_t depth = count_parameter(server, "depth", SIZE_MAX);
    TramModule *module = requested_module(server);
    TramTerm *start = term_parameter(server, module, "term"), *pattern = term_parameter(server, module, "pattern");
    TramTerm *condition = parameter(server, "condition") ? term_parameter(server, module, "condition")
                                                         : hold(server, tram_apply(module, "true", "Bool", 0, NULL));
    return !server->exchange.code && begin(server, tram_search(module, start, reach, depth, pattern, condition));
}

bool method_next(Server *server)
{
    const char *cursor = text_parameter(server, "cursor", true);
    size_t limit = count_parameter(server, "limit", DEFAULT_LIMIT);
    bool as_tree = flag_parameter(server, "tree");
    if (cursor && !names_find(&server->cursors, cursor))
        refuse(server, TRAM_FAILED, "'%s' is not open", cursor);
    return !server->exchange.code && advance(server, cursor, limit, as_tree);
}
