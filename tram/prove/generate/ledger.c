#include "tram/prove/generate/ledger.h"

#include "tram/prove/extension.h"
#include "tram/prove/split/membership.h"
#include "tram/support/stack.h"

typedef struct {
    Invariant lemma;
    Name descent; /* the sort of the induction, if it was used at the state before; otherwise NULL */
    size_t state; /* then the number of the lemma's variable that took that state */
} Link;

typedef struct {
    Obligation obligation;
    bool tried;
    Verdict verdict;
    VECTOR(Link) links;
} Part;

struct Theorem {
    Invariant claim;
    const Module *module;
    const char *title;
    size_t induction; /* the number of the variable, from 1; or 0 */
    VECTOR(Part) parts;
};

/* An induction says nothing of the states that a larger module adds, nor a split on membership of its new bags. */
static bool holds_in(const Theorem *theorem, const Module *module)
{
    const Module *own = theorem->module;
    if (!extends(module, own) || extension_sways_tests(module, own, &(Axiom){.left = theorem->claim.term}))
        return false;
    EACH (member, own->closure)
        EACH (declaration, member->declarations)
            if (joins_bags(declaration) && extension_adds_values(module, own, declaration->result))
                return false;
    return !theorem->induction ||
           !extension_adds_values(module, own, theorem->claim.variables.items[theorem->induction - 1]->variable->sort);
}

/* Theorems. */

/* From 1, or 0 for NULL. */
static size_t number_of_variable(const Invariant *invariant, const Pattern *wanted)
{
    EACH (variable, invariant->variables)
        if (variable == wanted)
            return variable_index + 1;
    return 0;
}

Theorem *ledger_theorem(Ledger *ledger, const Request *request, Obligations obligations)
{
    size_t induction = number_of_variable(&request->claim, request->induction);
    EACH (theorem, ledger->theorems)
        if (spells(theorem->claim.statement, request->claim.statement) && theorem->induction == induction &&
            extends(theorem->module, request->module) && extends(request->module, theorem->module))
            return theorem;
    Theorem *theorem = NEW(Theorem, request->claim, request->module, request->title, .induction = induction);
    EACH (obligation, obligations)
        PUSH(theorem->parts, (Part){obligation, .verdict = VERDICT_OPEN});
    PUSH(ledger->theorems, theorem);
    return theorem;
}

static Link link_of(const Request *request, size_t number, char use)
{
    const Invariant *lemma = &request->lemmas.items[number];
    if (use != USE_EARLIER)
        return (Link){.lemma = *lemma};
    return (Link){*lemma, request->induction->variable->sort->name,
                  number_of_variable(lemma, state_variable(request, lemma))};
}

void theorem_record(Theorem *theorem, const Request *request, size_t number, const Attempt *attempt)
{
    Part *part = &theorem->parts.items[number];
    if (attempt->verdict > part->verdict)
        return;
    *part = (Part){part->obligation, .tried = true, .verdict = attempt->verdict};
    for (size_t i = 0; attempt->verdict != VERDICT_OPEN && i < attempt->uses.length; i++)
        if (attempt->uses.bytes[i] != USE_NONE)
            PUSH(part->links, link_of(request, i, attempt->uses.bytes[i]));
}

static Verdict verdict_of(const Theorem *theorem)
{
    Verdict worst = VERDICT_CLOSED;
    EACH (part, theorem->parts)
        worst = part.verdict > worst ? part.verdict : worst;
    return worst;
}

bool theorem_is_closed(const Theorem *theorem)
{
    return verdict_of(theorem) == VERDICT_CLOSED;
}

static void add_to_list(Text *list, const char *name)
{
    text_format(list, "%s%s", list->length ? ", " : "", name);
}

const char *theorem_untried(const Theorem *theorem)
{
    Text names = {0};
    EACH (part, theorem->parts)
        if (!part.tried)
            add_to_list(&names, part.obligation.name);
    return text_string(&names);
}

/* Circles. Invariants are known by their names here, whatever their arguments and modules, which errs on the safe side.
 */

typedef struct {
    const Ledger *ledger;
    const char *start;
    Name descent;   /* of the first link */
    Map visited[2]; /* theorems, by whether the way to them was bad */
} Walk;

static bool closes_badly(Walk *walk, Link link, bool bad)
{
    stack_check();
    bad |= !link.descent || link.descent != walk->descent;
    EACH (theorem, walk->ledger->theorems) {
        if (!spells(theorem->claim.name, link.lemma.name))
            continue;
        /* Two sorts may have one name, so the earlier state must go to the very variable of the next induction. */
        bool misses = spells(theorem->claim.statement, link.lemma.statement) && theorem->induction != link.state;
        bool is_bad = bad || misses;
        if (is_bad && spells(link.lemma.name, walk->start))
            return true;
        if (map_get(&walk->visited[is_bad], theorem))
            continue;
        map_put(&walk->visited[is_bad], theorem, theorem);
        EACH (part, theorem->parts)
            EACH (next, part.links)
                if (closes_badly(walk, next, is_bad))
                    return true;
    }
    return false;
}

bool ledger_bars(const Ledger *ledger, const Request *request, const Attempt *attempt, bool *barred)
{
    bool any = false;
    for (size_t i = 0; i < attempt->uses.length; i++) {
        if (attempt->uses.bytes[i] == USE_NONE)
            continue;
        Link link = link_of(request, i, attempt->uses.bytes[i]);
        if (closes_badly(&(Walk){ledger, request->claim.name, .descent = link.descent}, link, false))
            any = barred[i] = true;
    }
    return any;
}

/* The summary. */

static const Theorem *proof_of(const Ledger *ledger, const char *statement, const Module *module)
{
    EACH (theorem, ledger->theorems)
        if (spells(theorem->claim.statement, statement) && theorem_is_closed(theorem) && holds_in(theorem, module))
            return theorem;
    return NULL;
}

typedef VECTOR(const char *) Spellings;

/* The lemmas of lemmas must hold in `module` too, and not only where they were used. */
static void find_unproved(const Ledger *ledger, const Theorem *theorem, const Module *module, Map *visited,
                          Spellings *unproved)
{
    if (map_get(visited, theorem))
        return;
    map_put(visited, theorem, theorem);
    stack_check();
    EACH (part, theorem->parts) {
        EACH (link, part.links) {
            const Theorem *proof = proof_of(ledger, link.lemma.statement, module);
            bool listed = false;
            EACH (name, *unproved)
                listed |= spells(name, link.lemma.name);
            if (proof)
                find_unproved(ledger, proof, module, visited, unproved);
            else if (!listed)
                PUSH(*unproved, link.lemma.name);
        }
    }
}

/* With as much as it takes to tell it from the others. */
static const char *label_of(const Ledger *ledger, const Theorem *theorem)
{
    bool has_namesake = false, is_plain = true;
    EACH (other, ledger->theorems)
        has_namesake |= other != theorem && spells(other->claim.name, theorem->claim.name);
    Text witnesses = {0};
    EACH (variable, theorem->claim.variables)
        if (is_existential(variable))
            add_to_list(&witnesses, variable->variable->name);
    for (size_t i = 0; i < theorem->claim.term->count; i++)
        is_plain &= i < theorem->claim.variables.count &&
                    theorem->claim.term->arguments[i] == theorem->claim.variables.items[i];
    Text label = {0};
    text_add(&label, is_plain ? theorem->claim.name : theorem->claim.spelling);
    if (has_namesake)
        text_format(&label, " in %s", theorem->title);
    if (witnesses.length)
        text_format(&label, " (for some %s)", text_string(&witnesses));
    return text_string(&label);
}

static void write_list(Text *text, const char *heading, Text *list)
{
    if (list->length)
        text_format(text, "** %s: %s.\n", heading, text_string(list));
}

void ledger_summarise(const Ledger *ledger, Text *text)
{
    Text outright = {0}, resting = {0}, trusted = {0}, open = {0};
    EACH (theorem, ledger->theorems) {
        const char *label = label_of(ledger, theorem);
        if (!theorem_is_closed(theorem)) {
            if (!proof_of(ledger, theorem->claim.statement, theorem->module))
                add_to_list(verdict_of(theorem) == VERDICT_TRUSTED ? &trusted : &open, label);
            continue;
        }
        Spellings unproved = {0};
        find_unproved(ledger, theorem, theorem->module, &(Map){0}, &unproved);
        Text names = {0};
        EACH (name, unproved)
            add_to_list(&names, name);
        if (unproved.count)
            text_format(&resting, "** %s rests on what is not proved: %s.\n", label, text_string(&names));
        else
            add_to_list(&outright, label);
    }
    text_format(text, "** Proved outright: %s.\n%s", outright.length ? text_string(&outright) : "nothing",
                text_string(&resting));
    write_list(text, "Taken on trust", &trusted);
    write_list(text, "Not proved", &open);
}
