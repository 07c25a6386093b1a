/* --json: a line of JSON for each result. */
#include "cli/json_text.h"
#include "cli/memory.h"
#include "cli/report/report.h"

#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

static json_t *solutions; /* of the reduction under way, or NULL */
static json_t *totals;    /* of its last search, or NULL */

static void add_solution(const TramEvent *event)
{
    if (!solutions)
        solutions = json_array();
    json_array_append_new(solutions, json_pack("{sI so so}", "state", (json_int_t)event->state, "term",
                                               json_text(event->term), "sort", json_text(event->sort)));
}

static void observe(const TramEvent *event)
{
    if (event->kind == TRAM_EVENT_SOLUTION) {
        add_solution(event);
        return;
    }
    if (event->kind == TRAM_EVENT_SEARCH) {
        totals = need(json_pack("{sI sI sI}", "states", (json_int_t)event->states, "transitions",
                                (json_int_t)event->transitions, "depth", (json_int_t)event->depth));
        return;
    }
    json_t *result =
        json_pack("{si so si si so so so so sI sf so*}", "version", FORMAT_VERSION, "file", json_text(event->file),
                  "line", event->line, "column", event->column, "module", json_text(event->module), "input",
                  json_text(event->subject), "result", json_text(event->term), "sort", json_text(event->sort),
                  "rewrites", (json_int_t)event->count, "seconds", event->seconds, "solutions", solutions);
    if (totals)
        json_object_update_new(result, totals);
    solutions = totals = NULL;
    char *line = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(6));
    terminal_write_line(need(line));
    free(line);
    json_decref(result);
}

static int finish(void)
{
    json_decref(solutions);
    json_decref(totals);
    return EXIT_SUCCESS;
}

const Report json_report = {TRAM_EVENT_RESULT | TRAM_EVENT_SOLUTION | TRAM_EVENT_SEARCH, observe, finish};
