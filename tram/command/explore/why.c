#include "tram/command/explore/why.h"

#include "tram/command/event.h"
#include "tram/command/reduce.h"
#include "tram/prove/advice.h"
#include "tram/stepper/describe.h"
#include "tram/stepper/miss.h"
#include "tram/syntax/printer.h"
#include "tram/theory/sequence.h"

#include <stdlib.h>

enum { PARTS_SHOWN = 5, MISSES_SHOWN = 3 };
/* What is known of a node that has been walked. */
enum { VISITED_FINISHED = 1, VISITED_STUCK };

typedef struct {
    Machine *machine;
    Text *text;
    Map visited;        /* nodes, so that a shared one is walked once */
    VECTOR(Term) stuck; /* innermost first; one more than is shown tells that there are others */
} Diagnosis;

typedef VECTOR(Miss) Misses;

static bool states(const Signature *signature, const Axiom *axiom, const Symbol *symbol)
{
    return axiom->left->kind == PATTERN_APPLICATION && signature_symbol(signature, axiom->left->declaration) == symbol;
}

/* The user's axioms on the symbol that no reduction tries. */
static Misses idle_axioms(const Signature *signature, const Symbol *symbol)
{
    Misses misses = {0};
    EACH (module, signature->module->closure)
        EACH (axiom, module->axioms)
            if (!module->standard && (!axiom->executable || axiom->transition) && states(signature, axiom, symbol))
                PUSH(misses, (Miss){axiom, .reason = axiom->executable
                                                         ? "it is a transition, which only 'exec' and searches take"
                                                         : "it is never applied: it is marked :nonexec, or has a "
                                                           "variable with no value"});
    return misses;
}

static bool has_own_rules(const Operator *definition)
{
    EACH (rule, definition->rules)
        if (!rule->standard)
            return true;
    return false;
}

static bool is_constructor(const Symbol *symbol)
{
    EACH (overload, symbol->overloads)
        if (overload.declaration->attributes.constructor)
            return true;
    return false;
}

/* A constructor, or a built-in operator, is worth a word only if nothing inside it is stuck. */
static bool is_stuck(Machine *machine, const Symbol *symbol, bool top, bool holds_stuck)
{
    const Operator *definition = plan_operator(machine->plan, symbol);
    if (is_constructor(symbol))
        return top && !holds_stuck && has_own_rules(definition);
    /* A formula is left to the advice, which shows it as it was meant. */
    if (symbol_has_role(symbol, ROLE_CONNECTIVE) && !has_own_rules(definition))
        return false;
    if (has_own_rules(definition) || (!definition->primitive && idle_axioms(machine->store.signature, symbol).count))
        return true;
    return !holds_stuck && (definition->primitive || definition->rules.count);
}

static void note_stuck(Diagnosis *diagnosis, Term term)
{
    EACH (known, diagnosis->stuck)
        if (term_equal(&diagnosis->machine->store, known, term))
            return;
    if (diagnosis->stuck.count <= PARTS_SHOWN)
        PUSH(diagnosis->stuck, term);
}

/* Returns whether anything at or below the term is stuck. */
static bool find_stuck(Diagnosis *diagnosis, Term term, bool top)
{
    term = term_follow(term);
    if (symbol_is_literal(term_symbol(term)) || term_is_unreduced(term))
        return false;
    size_t known = map_get_number(&diagnosis->visited, (void *)term);
    if (known)
        return known == VISITED_STUCK;
    stack_check();
    const Symbol *symbol = store_symbol(&diagnosis->machine->store, term);
    bool sequence = term_is_sequence(symbol, term), found = false;
    size_t count = sequence ? sequence_length(symbol, term) : symbol->arity;
    for (size_t i = 0; i < count; i++)
        found |= find_stuck(diagnosis, sequence ? sequence_at(symbol, term, i) : term_node(term)->arguments[i], false);
    if (is_stuck(diagnosis->machine, symbol, top, found)) {
        note_stuck(diagnosis, term);
        found = true;
    }
    map_put_number(&diagnosis->visited, (void *)term, found ? VISITED_STUCK : VISITED_FINISHED);
    return found;
}

static void explain(const Diagnosis *diagnosis, const Term *subject)
{
    Machine *machine = diagnosis->machine;
    const Signature *signature = machine->store.signature;
    const Symbol *symbol = store_symbol(&machine->store, *subject);
    const Operator *definition = plan_operator(machine->plan, symbol);
    text_format(diagnosis->text, "stuck: %s\n", describe_term(signature, *subject));

    Misses misses = definition->primitive ? (Misses){0} : idle_axioms(signature, symbol);
    bool own = has_own_rules(definition);
    EACH (rule, definition->rules)
        if (own ? !rule->standard : !definition->primitive)
            PUSH(misses, miss_of(machine, rule, subject));
    if (!misses.count) {
        text_format(diagnosis->text, "  '%s' is built in, and has no value for these arguments\n",
                    notation_spelling(symbol->notation));
        return;
    }
    qsort(misses.items, misses.count, sizeof(Miss), miss_compare);
    EACH (miss, misses)
        if (miss_index < MISSES_SHOWN)
            text_format(diagnosis->text, "  %s\n    %s\n", describe_axiom(signature, miss.axiom), miss.reason);
    if (misses.count > MISSES_SHOWN)
        text_format(diagnosis->text, "  and %zu more, no closer\n", misses.count - MISSES_SHOWN);
}

static void explain_finished(const Diagnosis *diagnosis, Term result)
{
    const Symbol *symbol =
        symbol_is_literal(term_symbol(result)) ? NULL : store_symbol(&diagnosis->machine->store, result);
    text_add(diagnosis->text, "nothing is stuck");
    if (symbol_has_role(symbol, ROLE_CONNECTIVE))
        text_add(diagnosis->text, ": no equation decides its atoms");
    else if (symbol && !is_constructor(symbol))
        text_format(diagnosis->text, ": no equation has '%s' on top", notation_spelling(symbol->notation));
    text_add(diagnosis->text, "\n");
}

static void explain_all(Diagnosis *diagnosis, Term result)
{
    Heap *heap = &diagnosis->machine->store.heap;
    Term *top = heap->top;
    if (!find_stuck(diagnosis, result, true))
        explain_finished(diagnosis, result);
    /* Reducing a condition may move them. */
    EACH (term, diagnosis->stuck)
        heap_root(heap, term);
    for (size_t i = 0; i < diagnosis->stuck.count && i < PARTS_SHOWN; i++)
        explain(diagnosis, top + i);
    if (diagnosis->stuck.count > PARTS_SHOWN)
        text_add(diagnosis->text, "and more parts are stuck\n");
    heap->top = top;
}

bool run_why(Tram *tram, const Command *command)
{
    Selection subject;
    const Pattern *input = read_input(tram, command, &subject);
    if (!input)
        return false;
    Machine *machine = tram->machine;
    const Signature *signature = subject.module->signature;
    announce(tram, "why", subject, input);

    machine_enter(machine, subject.module, MODE_REDUCE);
    Term result = term_follow(machine_reduce(machine, input));
    print_line(tram, signature, result);
    if (!term_is_settled(machine_store(tram->machine), result))
        text_add(&tram->transcript, "a strategy leaves parts of this unreduced: see 'show op'\n");
    const Pattern *normal_form = value_export(machine_store(machine), &tram->library->names, result);
    /* Back to the careful plan, which holds for any term. */
    machine_enter(machine, subject.module, MODE_REDUCE);
    explain_all(&(Diagnosis){machine, .text = &tram->transcript}, result);
    /* The advice reduces parts of the term again, and their searches have been shown. */
    tram->events->replaying = true;
    print_advice(&tram->transcript, goal_of(tram->library, subject.module), normal_form);
    tram->events->replaying = false;
    return true;
}
