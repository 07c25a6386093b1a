/* Finds partners for a new atom, and makes the reactions.
 *
 * The atom takes each position that its filter allows, and loops over the older atoms for the others, each loop through
 * an index. So a combination is tried once, when its youngest atom has its turn, as with the active constraint of
 * Constraint Handling Rules (Duck and others, 2004). After a reaction the loops go on from where they are, at the
 * outermost one whose atom is gone. With the sieve, a new 9 first stands for the number that goes, and meets 2 and then
 * 3, which ends its turn. */
#include "tram/coordinate/chemical/grid.h"
#include "tram/coordinate/chemical/operations.h"
#include "tram/coordinate/chemical/vessel.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SCANNED_BEFORE_PROBING = 8, /* a probe costs as much as its sub-solution is large */
    STIR_LEAST = 256
};

typedef struct {
    Vessel *vessel;
    Reactor *reactor;
    const ChemicalRule *rule;
    const JoinStep *steps;
    unsigned first; /* the new atom's position */
    bool stirs;     /* each choice is made at random */
    /* By position. */
    AtomId chosen[ARITY_LIMIT];
    const uint32_t *hashes[ARITY_LIMIT];
} Join;

/* The call is part of matching, and is no rewrite. */
static Term ask(Machine *machine, const Generated *function, const Term *arguments)
{
    machine->refunds++;
    return call_generated(machine, function, arguments);
}

/* Reactions. */

Term reactants_of(Vessel *vessel, const ChemicalRule *rule, const AtomId *chosen)
{
    Term atoms[ARITY_LIMIT];
    for (size_t i = 0; i < rule->positions.count; i++)
        atoms[i] = vessel->atoms[chosen[i]];
    return store_node(&vessel->machine->store, rule->reactants->symbol, atoms, 0);
}

static void show_reaction(Vessel *vessel, const ChemicalRule *rule, const AtomId *chosen, Term products)
{
    Chemistry *chemistry = vessel->chemistry;
    Text *text = chemistry->options.trace;
    chemistry->traced++;
    if (!machine_report_is_new(vessel->machine))
        return;
    Location location = place_locate(rule->source->place);
    text_format(text, "[%" PRIu64 "] %s (%s:%u)\n    ", chemistry->traced, rule->name, rule->source->place.source->path,
                location.line);
    print_reactants(text, chemistry, reactants_of(vessel, rule, chosen));
    text_add(text, " --> ");
    /* What was kept is shown among the products, where it was written. A `replace` keeps itself without a word. */
    size_t first = spells(rule->source->name, "replace") ? POSITION_RULE + 1 : POSITION_RULE;
    for (size_t i = rule->positions.count; i-- > first;)
        if (rule->positions.items[i].kept)
            products =
                build_core(chemistry, &vessel->machine->store, CORE_BOTH, (Term[]){vessel->atoms[chosen[i]], products});
    print_molecule(text, chemistry, products);
    text_add(text, "\n");
}

void reactor_react(Vessel *vessel, Reactor *reactor, const AtomId *chosen, Term values)
{
    Chemistry *chemistry = vessel->chemistry;
    ChemicalRule *rule = reactor->rule;
    Term arguments[ARITY_LIMIT];
    unsigned count = rule->body->symbol->arity - rule->defers;
    for (unsigned i = 0; i < count; i++)
        arguments[i] = term_node(values)->arguments[i];
    if (rule->defers)
        arguments[count] = reactants_of(vessel, rule, chosen);
    if (chemistry->grid)
        grid_note_work(chemistry->grid);
    rule->reactions++;
    vessel->reactions++;
    reactor->unstirred++;

    Term products = call_generated(vessel->machine, rule->body, arguments);
    if (chemistry->trouble) {
        blame_misfit(chemistry, reactants_of(vessel, rule, chosen));
        return;
    }
    if (chemistry->options.trace)
        show_reaction(vessel, rule, chosen, products);
    /* Every position has been chosen. The analyser cannot tell that the rule's count of them never changes. */
    for (size_t i = 0; i < rule->positions.count; i++)
        if (!rule->positions.items[i].kept)
            vessel_remove(vessel, chosen[i]); // NOLINT(clang-analyzer-core.CallAndMessage)
    vessel_pour(vessel, products);
}

static inline Term test_chosen(const Join *join)
{
    Term atoms[ARITY_LIMIT];
    for (size_t i = 0; i < join->rule->positions.count; i++)
        atoms[i] = join->vessel->atoms[join->chosen[i]];
    return ask(join->vessel->machine, join->rule->test, atoms);
}

/* A test gives the first match within the atoms' sub-solutions. This has it pass over some: n or more with a chance of
 * 1 in n, so that any may come up, and few are walked on average. */
static Term test_any_match(const Join *join)
{
    enum { SKIPS_MOST = 1 << 24 };
    Chemistry *chemistry = join->vessel->chemistry;
    size_t wanted = chemistry->skips = SKIPS_MOST / (1 + vessel_random(join->vessel, SKIPS_MOST));
    Term values = test_chosen(join);
    size_t matches = wanted - chemistry->skips;
    if (values == TERM_FALSE && matches && !chemistry->trouble) {
        chemistry->skips = vessel_random(join->vessel, (uint32_t)matches);
        values = test_chosen(join);
    }
    chemistry->skips = 0;
    return values;
}

/* For a test that needs more than to be called. */
static __attribute__((noinline)) Term test_with_care(const Join *join)
{
    Vessel *vessel = join->vessel;
    Reactor *reactor = join->reactor;
    if (reactor->postpones) {
        trials_add(vessel, reactor, join->chosen);
        return TERM_FALSE;
    }
    uint64_t steps = machine_steps(vessel->machine), loads = vessel->chemistry->loads_read;
    Term values = join->stirs && join->rule->has_choices ? test_any_match(join) : test_chosen(join);
    if (join->rule->may_be_costly)
        trials_learn(reactor, machine_steps(vessel->machine) - steps);
    reactor->reads_load |= vessel->chemistry->loads_read != loads;
    return values;
}

/* Returns whether it is sure that nothing has happened. */
static inline bool try_chosen(const Join *join)
{
    Chemistry *chemistry = join->vessel->chemistry;
    bool is_plain = !join->stirs && !join->rule->may_be_costly;
    Term values = is_plain ? test_chosen(join) : test_with_care(join);
    if (chemistry->trouble && !did_fit(chemistry))
        return false;
    if (values == TERM_FALSE)
        return is_plain;
    reactor_react(join->vessel, join->reactor, join->chosen, values);
    return false;
}

/* Loops. One that returns false may have lost an atom of an outer loop. */

static bool loop_over_partners(Join *join, unsigned depth);

static inline bool extend(Join *join, unsigned depth)
{
    return depth + 1 == join->rule->positions.count ? try_chosen(join) : loop_over_partners(join, depth);
}

static bool is_chosen(const Join *join, unsigned depth, AtomId atom)
{
    bool found = join->chosen[join->first] == atom;
    for (unsigned i = 0; i < depth; i++)
        found |= join->chosen[join->steps[i].position] == atom;
    return found;
}

static bool are_there(const Join *join, unsigned depth)
{
    const Term *atoms = join->vessel->atoms;
    bool there = atoms[join->chosen[join->first]] && !join->vessel->chemistry->trouble;
    for (unsigned i = 0; i < depth; i++)
        there = there && atoms[join->chosen[join->steps[i].position]];
    return there;
}

/* Of the entries with a key in an index: those after `after`, up to `last`, and no more than `most`. */
typedef struct {
    unsigned index;
    uint32_t key;
    EntryId after, last;
    size_t most;
} Scan;

/* Leaves in `after` the last entry that it tried. */
static bool scan_chain(Join *join, unsigned depth, Scan *scan)
{
    unsigned position = join->steps[depth].position;
    const Roster *roster = &join->reactor->rosters[position];
    PartnerIndex *index = &join->reactor->indexes[scan->index];
    Chain *chain = &index->chains[scan->key & index->mask];
    for (EntryId previous = 0, entry = chain->first; entry && entry <= scan->last && scan->most;
         entry = index->links[entry].next) {
        const uint32_t *numbers = roster_entry(roster, entry);
        if (!join->vessel->atoms[*numbers]) {
            partner_index_unlink(index, chain, previous, entry);
            continue;
        }
        previous = entry;
        if (index->links[entry].key != scan->key || entry <= scan->after || is_chosen(join, depth, *numbers))
            continue;
        join->chosen[position] = *numbers;
        join->hashes[position] = numbers + 1;
        scan->after = entry;
        scan->most--;
        if (!extend(join, depth + 1) && !are_there(join, depth))
            return false;
    }
    return true;
}

static int compare_keys(const void *left, const void *right)
{
    return ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Goes on with a scan, but only to the entries that have a key which the step's probe finds. */
static __attribute__((noinline)) bool scan_probed(Join *join, unsigned depth, Scan rest)
{
    const JoinStep *step = &join->steps[depth];
    Machine *machine = join->vessel->machine;
    Numbers keys = {0};
    Term values = ask(machine, step->probe, &join->vessel->atoms[join->chosen[step->probed]]);
    for (; values != TERM_FALSE; values = term_node(values)->arguments[0])
        *numbers_extend(&keys, 1) = key_with(0, (uint32_t)atom_hash(&machine->store, term_node(values)->arguments[1]));
    if (keys.count)
        qsort(keys.items, keys.count, sizeof(uint32_t), compare_keys);
    EACH (key, keys) {
        Scan scan = {step->probe_index, key, rest.after, rest.last, SIZE_MAX};
        if ((!key_index || key != keys.items[key_index - 1]) && !scan_chain(join, depth, &scan))
            return false;
    }
    return true;
}

static bool scan_entries(Join *join, unsigned depth, EntryId after, EntryId last)
{
    const JoinStep *step = &join->steps[depth];
    Scan scan = {step->index, 0, after, last, step->probe ? SCANNED_BEFORE_PROBING : SIZE_MAX};
    EACH (part, step->key)
        scan.key = key_with(scan.key, join->hashes[part.position][part.facet]);
    return scan_chain(join, depth, &scan) && (scan.most || scan_probed(join, depth, scan));
}

static bool loop_over_partners(Join *join, unsigned depth)
{
    EntryId count = join->reactor->rosters[join->steps[depth].position].count;
    EntryId pivot = join->stirs ? vessel_random(join->vessel, count) : 0;
    return !count || (scan_entries(join, depth, pivot, count) && (!pivot || scan_entries(join, depth, 0, pivot)));
}

/* Turns. */

/* Adds the atom to the end of the position's roster, if it may stand there. */
static bool enrol(Vessel *vessel, Reactor *reactor, unsigned position, AtomId atom)
{
    const Position *place = &reactor->rule->positions.items[position];
    if (position == POSITION_RULE && rule_in_atom(vessel->chemistry, vessel->atoms[atom]) != reactor->rule)
        return false;
    Term facets = place->filter ? ask(vessel->machine, place->filter, &vessel->atoms[atom]) : TERM_TRUE;
    if ((vessel->chemistry->trouble && !did_fit(vessel->chemistry)) || facets == TERM_FALSE)
        return false;
    Roster *roster = &reactor->rosters[position];
    uint32_t *numbers = numbers_extend(&roster->numbers, roster->width);
    numbers[0] = atom;
    for (unsigned i = 0; i < place->facet_count; i++)
        numbers[1 + i] = (uint32_t)atom_hash(&vessel->machine->store, term_node(facets)->arguments[i]);
    roster->count++;
    return true;
}

static void take_position(Join *join, unsigned position, AtomId atom)
{
    Vessel *vessel = join->vessel;
    Reactor *reactor = join->reactor;
    if (!vessel->atoms[atom] || vessel->chemistry->trouble || !enrol(vessel, reactor, position, atom))
        return;
    Roster *roster = &reactor->rosters[position];
    join->first = position;
    join->steps = join->rule->positions.items[position].steps;
    join->chosen[position] = atom;
    join->hashes[position] = roster_entry(roster, roster->count) + 1;
    if (atom >= vessel->inert)
        extend(join, 0);

    if (!vessel->atoms[atom]) {
        roster->count--;
        roster->numbers.count -= roster->width;
        return;
    }
    for (size_t i = 0; i < join->rule->indexes.count; i++)
        if (join->rule->indexes.items[i].position == position)
            partner_index_add(&reactor->indexes[i], &join->rule->indexes.items[i], roster);
}

void reactor_advance(Vessel *vessel, Reactor *reactor)
{
    const ChemicalRule *rule = reactor->rule;
    AtomId atom = reactor->cursor++;
    if (!vessel->atoms[atom])
        return;
    Join join;
    join.vessel = vessel;
    join.reactor = reactor;
    join.rule = rule;
    /* The oldest partner is tried first, which could keep a younger one waiting for ever. To begin elsewhere costs a
     * walk down the chain, so that is done once in as many reactions as there are atoms. */
    join.stirs = reactor->unstirred > (size_t)vessel->live + STIR_LEAST;
    if (join.stirs) {
        uint64_t reactions = vessel->reactions;
        size_t count = rule->positions.count, first = vessel_random(vessel, (uint32_t)count);
        for (size_t i = 0; i < count; i++)
            take_position(&join, (unsigned)((first + i) % count), atom);
        reactor->unstirred = vessel->reactions == reactions && !reactor->postpones ? reactor->unstirred : 0;
        return;
    }
    /* Where it would be used up comes first, since that may spare it the other positions. */
    for (int kept = false; kept <= true; kept++)
        for (unsigned i = 0; i < rule->positions.count; i++)
            if (rule->positions.items[i].kept == kept)
                take_position(&join, i, atom);
}
