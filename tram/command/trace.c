/* `set trace on` and `set trace whole on`: writes each step of a reduction into the transcript. */
#include "tram/command/state.h"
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

static void begin_line(const Tracer *tracer, const Sight *sight, const char *lead)
{
    for (unsigned i = 0; i < sight->depth && i < INDENT_MOST; i++)
        text_add(tracer->text, "|   ");
    text_add(tracer->text, lead);
}

static void add_term(const Tracer *tracer, Term term, const char *after)
{
    print_term(tracer->text, tracer->signature, term);
    text_add(tracer->text, after);
}

static void show_rule(Tracer *tracer, const Sight *sight, const char *lead)
{
    const char *description = sight->axiom ? map_get(&tracer->descriptions, sight->axiom) : "built-in";
    if (!description)
        map_put(&tracer->descriptions, sight->axiom, description = describe_axiom(tracer->signature, sight->axiom));
    begin_line(tracer, sight, lead);
    text_format(tracer->text, " %s\n", description);
    if (sight->assignments.count) {
        begin_line(tracer, sight, "    ");
        print_assignments(tracer->text, tracer->signature, sight->assignments.items, sight->assignments.count);
        text_add(tracer->text, "\n");
    }
}

static void show_rewrite(Tracer *tracer, const Sight *sight)
{
    show_rule(tracer, sight, format_string("[%" PRIu64 "]", ++tracer->steps));
    begin_line(tracer, sight, "    ");
    add_term(tracer, sight->before, " --> ");
    add_term(tracer, sight->after, "\n");
    if (sight->whole) {
        begin_line(tracer, sight, "    whole: ");
        add_term(tracer, sight->whole, "\n");
    }
}

static void show_binding(const Tracer *tracer, const Sight *sight)
{
    begin_line(tracer, sight, "[match] ");
    add_term(tracer, sight->before, " := ");
    add_term(tracer, sight->after, "\n");
}

static void show_refusal(const Tracer *tracer, const Sight *sight)
{
    begin_line(tracer, sight, "[fail] the condition gave ");
    add_term(tracer, sight->after, "\n");
}

static void see(void *context, const Sight *sight)
{
    switch (sight->kind) {
    case SIGHT_REWRITE: show_rewrite(context, sight); break;
    case SIGHT_MATCH: show_rule(context, sight, "[try]"); break;
    case SIGHT_BINDING: show_binding(context, sight); break;
    case SIGHT_REFUSAL: show_refusal(context, sight); break;
    }
}

void trace_next_reduction(Tram *tram, const Signature *signature)
{
    Watcher watcher = {0};
    if (tram->trace || tram->trace_whole)
        watcher = (Watcher){NEW(Tracer, &tram->transcript, .signature = signature), see, tram->trace_whole};
    machine_watch(tram->machine, watcher);
}
