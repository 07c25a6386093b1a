/* The `print` attribute. A plan may share a reduction or make it twice, so one that prints is watched, as a trace is.
 * If only rules print, it is enough to watch the steps of `rewrite`. */
#include "tram/command/maude/commands.h"
#include "tram/command/switch.h"
#include "tram/command/trace.h"
#include "tram/syntax/maude/printer.h"
#include "tram/theory/maude/literal.h"
#include "tram/theory/primitive.h"

typedef struct {
    Tram *tram;
    Watcher tracer; /* it hears of each step too, if it can see */
} Printing;

/* Either may have its sort after a colon. One that stands in for another starts with a space: see membership.c. */
static bool names_variable(const char *word, const char *variable)
{
    variable += *variable == ' ';
    size_t length = strcspn(word, ":");
    return length == strcspn(variable, ":") && strncmp(word, variable, length) == 0;
}

static void print_item(Tram *tram, Name item, Assignments assignments)
{
    Term string = *item == '"' ? maude_literal_read(item) : TERM_NONE;
    if (string) {
        text_append(&tram->transcript, term_literal(string)->bytes, term_literal(string)->length);
        return;
    }
    EACH (assignment, assignments) {
        if (names_variable(item, term_literal(assignment.variable)->bytes)) {
            maude_print_term(&tram->transcript, machine_store(tram->machine)->signature, assignment.value);
            return;
        }
    }
}

static void see(void *context, const TraceEvent *event)
{
    const Printing *printing = context;
    Tram *tram = printing->tram;
    bool applies = event->kind == TRACE_REWRITE || event->kind == TRACE_TRANSITION;
    if (applies && event->axiom && event->axiom->printed && tram->switches->obeys_print) {
        for (const Name *item = event->axiom->printed; *item; item++)
            print_item(tram, *item, event->assignments);
        text_add(&tram->transcript, tram->switches->joins_printed_lines ? "" : "\n");
    }
    if (printing->tracer.see)
        printing->tracer.see(printing->tracer.context, event);
}

/* Whether a rule, or an equation, has the attribute. */
static bool prints(const Tram *tram, const Module *module, bool transition)
{
    EACH (member, module->closure)
        EACH (axiom, member->axioms)
            if (tram->switches->obeys_print && axiom->printed && axiom->transition == transition)
                return true;
    return false;
}

void watch_next_reduction(Tram *tram, const Module *module, const Pattern *input)
{
    Watcher tracer = trace_watcher(tram, module->signature);
    bool rules_print = prints(tram, module, true);
    bool in_full =
        tracer.see || prints(tram, module, false) || (rules_print && symbol_has_role(input->symbol, ROLE_SEARCH));
    Watcher watcher = {NEW(Printing, tram, tracer), see, .sees_transitions = true, .sees_only_rewriter = !in_full};
    machine_watch(tram->machine, in_full || rules_print ? watcher : (Watcher){0});
}
