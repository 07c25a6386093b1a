#include "tram/command/trace.h"

#include "tram/command/switch.h"
#include "tram/stepper/describe.h"
#include "tram/syntax/printer.h"

#include <inttypes.h>

/* Conditions deeper than this are indented no further. */
enum { INDENT_MOST = 20 };

typedef struct {
    Text *text;
    const Signature *signature;
    Map descriptions; /* by axiom */
    uint64_t steps;
} Tracer;

static void begin_line(const Tracer *tracer, const TraceEvent *event, const char *lead)
{
    for (unsigned i = 0; i < event->depth && i < INDENT_MOST; i++)
        text_add(tracer->text, "|   ");
    text_add(tracer->text, lead);
}

static void add_term(const Tracer *tracer, Term term, const char *after)
{
    print_term(tracer->text, tracer->signature, term);
    text_add(tracer->text, after);
}

static void show_rule(Tracer *tracer, const TraceEvent *event, const char *lead)
{
    const char *description = event->axiom ? map_get(&tracer->descriptions, event->axiom) : "built-in";
    if (!description)
        map_put(&tracer->descriptions, event->axiom, description = describe_axiom(tracer->signature, event->axiom));
    begin_line(tracer, event, lead);
    text_format(tracer->text, " %s\n", description);
    if (event->assignments.count) {
        begin_line(tracer, event, "    ");
        print_assignments(tracer->text, tracer->signature, event->assignments.items, event->assignments.count);
        text_add(tracer->text, "\n");
    }
}

static void show_rewrite(Tracer *tracer, const TraceEvent *event)
{
    show_rule(tracer, event, format_string("[%" PRIu64 "]", ++tracer->steps));
    begin_line(tracer, event, "    ");
    add_term(tracer, event->before, " --> ");
    add_term(tracer, event->after, "\n");
    if (event->whole) {
        begin_line(tracer, event, "    whole: ");
        add_term(tracer, event->whole, "\n");
    }
}

static void show_binding(const Tracer *tracer, const TraceEvent *event)
{
    begin_line(tracer, event, "[match] ");
    add_term(tracer, event->before, " := ");
    add_term(tracer, event->after, "\n");
}

static void show_refusal(const Tracer *tracer, const TraceEvent *event)
{
    begin_line(tracer, event, "[fail] the condition gave ");
    add_term(tracer, event->after, "\n");
}

static void see(void *context, const TraceEvent *event)
{
    switch (event->kind) {
    case TRACE_REWRITE:
    case TRACE_TRANSITION: show_rewrite(context, event); break;
    case TRACE_MATCH: show_rule(context, event, "[try]"); break;
    case TRACE_BINDING: show_binding(context, event); break;
    case TRACE_REFUSAL: show_refusal(context, event); break;
    }
}

Watcher trace_watcher(Tram *tram, const Signature *signature)
{
    if (!tram->switches->trace && !tram->switches->trace_whole)
        return (Watcher){0};
    return (Watcher){NEW(Tracer, &tram->transcript, .signature = signature), see, .whole = tram->switches->trace_whole};
}

void trace_next_reduction(Tram *tram, const Signature *signature)
{
    machine_watch(tram->machine, trace_watcher(tram, signature));
}
