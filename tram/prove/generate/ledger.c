#include "tram/prove/generate/ledger.h"

#include "tram/support/stack.h"

typedef struct {
    Invariant lemma;
    const Module *module; /* in which it was used */
    Name descent;         /* the sort of the induction, if it was used at the state before; otherwise NULL */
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

/* Modules. Input files load their specification again and again, and what was proved of one copy holds of the next. */

static Place first_place(const Module *module)
{
    if (module->axioms.count)
        return module->axioms.items[0]->place;
    return module->declarations.count ? module->declarations.items[0]->place : (Place){0};
}

static bool is_same_text(const Module *one, const Module *other)
{
    if (one == other)
        return true;
    Place here = first_place(one), there = first_place(other);
    if (!spells(one->title, other->title) || one->axioms.count != other->axioms.count ||
        one->declarations.count != other->declarations.count || here.offset != there.offset)
        return false;
    if (!here.source || !there.source)
        return here.source == there.source;
    return here.source->length == there.source->length &&
           memcmp(here.source->text, there.source->text, here.source->length) == 0;
}

static bool includes(const Module *whole, const Module *part)
{
    EACH (member, part->closure) {
        bool found = false;
        EACH (candidate, whole->closure)
            found = found || is_same_text(member, candidate);
        if (!found)
            return false;
    }
    return true;
}

/* Of the sorts that the theorem's own constructors have. */
static size_t count_constructors(const Theorem *theorem, const Module *module)
{
    Map sorts = {0};
    map_put(&sorts, theorem->claim.variables.items[theorem->induction - 1]->variable->sort->name, module);
    EACH (part, theorem->parts)
        map_put(&sorts, (part.obligation.subsort ? part.obligation.subsort : part.obligation.constructor->result)->name,
                module);
    size_t count = 0;
    EACH (member, module->closure) {
        EACH (declaration, member->declarations)
            count += declaration->attributes.constructor && map_get(&sorts, declaration->result->name);
        EACH (subsort, member->subsorts)
            count += map_get(&sorts, subsort.upper->name) != NULL;
    }
    return count;
}

/* An induction says nothing of the states that a larger module adds. */
static bool holds_in(const Theorem *theorem, const Module *module)
{
    return includes(module, theorem->module) &&
           (!theorem->induction || count_constructors(theorem, module) == count_constructors(theorem, theorem->module));
}

/* Theorems. */

Theorem *ledger_theorem(Ledger *ledger, const Request *request, Obligations obligations)
{
    size_t induction = 0;
    EACH (variable, request->claim.variables)
        if (variable == request->induction)
            induction = variable_index + 1;
    EACH (theorem, ledger->theorems)
        if (spells(theorem->claim.statement, request->claim.statement) && theorem->induction == induction &&
            includes(theorem->module, request->module) && includes(request->module, theorem->module))
            return theorem;
    Theorem *theorem = NEW(Theorem, request->claim, request->module, request->title, .induction = induction);
    EACH (obligation, obligations)
        PUSH(theorem->parts, (Part){obligation, .verdict = VERDICT_OPEN});
    PUSH(ledger->theorems, theorem);
    return theorem;
}

static Link link_of(const Request *request, size_t lemma, char use)
{
    return (Link){request->lemmas.items[lemma], request->module,
                  .descent = use == USE_EARLIER ? request->induction->variable->sort->name : NULL};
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
    if (bad && spells(link.lemma.name, walk->start))
        return true;
    EACH (theorem, walk->ledger->theorems) {
        if (!spells(theorem->claim.name, link.lemma.name) || map_get(&walk->visited[bad], theorem))
            continue;
        map_put(&walk->visited[bad], theorem, theorem);
        EACH (part, theorem->parts)
            EACH (next, part.links)
                if (closes_badly(walk, next, bad))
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

static void find_unproved(const Ledger *ledger, const Theorem *theorem, Map *visited, Spellings *unproved)
{
    if (map_get(visited, theorem))
        return;
    map_put(visited, theorem, theorem);
    stack_check();
    EACH (part, theorem->parts) {
        EACH (link, part.links) {
            const Theorem *proof = proof_of(ledger, link.lemma.statement, link.module);
            bool listed = false;
            EACH (name, *unproved)
                listed |= spells(name, link.lemma.name);
            if (proof)
                find_unproved(ledger, proof, visited, unproved);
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
        find_unproved(ledger, theorem, &(Map){0}, &unproved);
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
