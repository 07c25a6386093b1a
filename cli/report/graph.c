/* --dot: the states and transitions of each search, as a cluster of one Graphviz graph. */
#include "cli/ending.h"
#include "cli/report/report.h"
#include "tram/dialogue.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

/* Graphviz takes no quoted string of more than 16 KB, but joins several with `+`. */
enum { PIECE_CHARACTERS = 2000 };

static struct {
    const char *path;
    FILE *file;
    size_t reduction, searches;
    bool in_cluster;
    size_t search; /* of that cluster */
} graph;

/* `tram --dot a.cafe b.cafe` must not destroy a.cafe. */
const char *option_graph(void *field, const char *argument)
{
    return dialogue_is_specification(argument) ? "a file to write, such as states.dot" : option_text(field, argument);
}

void graph_open(const char *path)
{
    graph.path = path;
    graph.file = fopen(path, "we");
    if (graph.file)
        fputs("digraph search {\n  node [shape=box, style=rounded];\n", graph.file);
    else
        warn("error: cannot write '%s'", path);
}

/* Inside a quoted label, where a backslash and an ampersand would each start an escape. */
static void write_text(const char *text)
{
    const uint8_t *next = (const uint8_t *)text, *end = next + strlen(text);
    for (size_t count = 1; next < end; count++) {
        ucs4_t character;
        uint8_t bytes[4];
        next += u8_mbtouc(&character, next, (size_t)(end - next));
        if (character == '"' || character == '\\')
            fputc('\\', graph.file);
        fwrite(bytes, 1, (size_t)u8_uctomb(bytes, character, sizeof bytes), graph.file);
        fputs(character == '&' ? "amp;" : "", graph.file);
        fputs(count % PIECE_CHARACTERS ? "" : "\" + \"", graph.file);
    }
}

static void leave_cluster(void)
{
    if (graph.in_cluster)
        fputs("  }\n", graph.file);
    graph.in_cluster = false;
}

/* A search in a condition interrupts another, whose cluster is then opened again. */
static void enter_cluster(size_t search)
{
    if (graph.in_cluster && graph.search == search)
        return;
    leave_cluster();
    fprintf(graph.file, "  subgraph cluster_%zu_%zu {\n", graph.reduction, search);
    graph.in_cluster = true;
    graph.search = search;
}

static void write_node(const char *before, size_t state)
{
    fprintf(graph.file, "%ss%zu_%zu_%zu", before, graph.reduction, graph.search, state);
}

static void write_state(const TramEvent *event)
{
    if (!event->state) {
        graph.searches++;
        fputs("    label=\"", graph.file);
        write_text(event->file);
        fprintf(graph.file, ":%u\";\n", event->line);
    }
    write_node("    ", event->state);
    fprintf(graph.file, " [label=\"%zu: ", event->state);
    write_text(event->term);
    fputs("\"];\n", graph.file);
}

static void write_transition(const TramEvent *event)
{
    write_node("    ", event->origin);
    write_node(" -> ", event->state);
    fputs(" [label=\"", graph.file);
    if (event->subject)
        write_text(event->subject);
    else
        fprintf(graph.file, "line %u", event->line);
    fputc('"', graph.file);
    /* A step of a counterexample is drawn beside the transition's own edge, which has been written already. */
    if (event->kind == TRAM_EVENT_COUNTEREXAMPLE)
        fprintf(graph.file, ", color=red, fontcolor=red, style=%s, constraint=false", event->count ? "bold" : "dashed");
    fputs("];\n", graph.file);
}

static void observe(const TramEvent *event)
{
    if (!graph.file)
        return;
    if (event->kind == TRAM_EVENT_RESULT) {
        leave_cluster();
        graph.reduction++;
        return;
    }
    enter_cluster(event->search);
    if (event->kind == TRAM_EVENT_STATE) {
        write_state(event);
    } else if (event->kind == TRAM_EVENT_TRANSITION) {
        write_transition(event);
    } else if (event->kind == TRAM_EVENT_COUNTEREXAMPLE) {
        write_node("    ", event->origin);
        fputs(" [color=red];\n", graph.file);
        write_transition(event);
    } else {
        write_node("    ", event->state);
        fputs(" [peripheries=2];\n", graph.file);
    }
}

static int finish(void)
{
    if (!graph.file)
        return EXIT_OUTPUT;
    leave_cluster();
    fputs("}\n", graph.file);
    if (ferror(graph.file) | fclose(graph.file)) {
        warn("error: cannot write '%s'", graph.path);
        return EXIT_OUTPUT;
    }
    if (!graph.searches)
        warnx("warning: there was no search, so the graph in '%s' is empty", graph.path);
    return EXIT_SUCCESS;
}

const Report graph_report = {TRAM_EVENT_RESULT | TRAM_EVENT_STATE | TRAM_EVENT_TRANSITION | TRAM_EVENT_SOLUTION |
                                 TRAM_EVENT_COUNTEREXAMPLE,
                             observe, finish};
