/* Pours molecules into a vessel, and takes the solution out of it.
 *
 * An inert solution is an AC term, and is left whole for as long as it can be. `<x, ?rest>` with no rule in it is one
 * insertion, however large the rest. With rules in it, the rest is indexed, but is known to be inert by itself. */
#include "tram/coordinate/chemical/vessel.h"

#include "tram/coordinate/chemical/operations.h"
#include "tram/theory/sequence.h"
#include "tram/theory/theory.h"

enum {
    RANGE_PART = 1024, /* so `1 .. 10000000` takes no room if it reacts as it comes */
    GONE_LEAST = 1024
};

static const Symbol *bag_symbol(const Vessel *vessel)
{
    return vessel->chemistry->core[CORE_BAG]->symbol;
}

static bool has_atoms(const Chemistry *chemistry, Term molecule)
{
    return is_core(chemistry, molecule, CORE_BAG) || is_core(chemistry, molecule, CORE_ONE);
}

/* Reactors. */

void reactor_reset(Reactor *reactor)
{
    const ChemicalRule *rule = reactor->rule;
    reactor->cursor = 0;
    EACH (position, rule->positions)
        reactor->rosters[position_index] = (Roster){.width = 1 + position.facet_count};
    memset(reactor->indexes, 0, rule->indexes.count * sizeof(PartnerIndex));
}

static void add_instance(Vessel *vessel, ChemicalRule *rule)
{
    Chemistry *chemistry = vessel->chemistry;
    if (chemistry->tentative && !chemistry->trouble)
        chemistry->trouble = TROUBLE_ELSEWHERE;
    Reactor *reactor = map_get(&vessel->reactors, rule);
    if (!reactor) {
        reactor = NEW(Reactor, rule, .rosters = NEW_ARRAY(Roster, rule->positions.count),
                      .indexes = NEW_ARRAY(PartnerIndex, rule->indexes.count + 1));
        reactor_reset(reactor);
        map_put(&vessel->reactors, rule, reactor);
    }
    reactor->instances++;
    if (!reactor->is_listed)
        PUSH(vessel->active, reactor);
    reactor->is_listed = true;
}

/* Pouring. */

static void add_atom(Vessel *vessel, Term atom)
{
    Heap *heap = &vessel->machine->store.heap;
    if (heap->top >= heap->roots_end || vessel->count == UINT32_MAX)
        fault_raise(FAULT_MEMORY);
    *heap->top++ = atom;
    vessel->count++;
    vessel->live++;
    ChemicalRule *rule = rule_in_atom(vessel->chemistry, atom);
    if (!rule)
        return;
    add_instance(vessel, rule);
    Term aside = *vessel->aside;
    *vessel->aside = TERM_NONE;
    if (aside)
        vessel_pour(vessel, aside);
}

static void pour_bag(Vessel *vessel, Term bag)
{
    for (size_t done = 0, length = sequence_length(bag_symbol(vessel), bag); done < length;) {
        Run run = sequence_run(bag_symbol(vessel), &bag, done);
        for (size_t i = 0; i < run.count; i++)
            add_atom(vessel, term_node(run.elements[i])->arguments[0]);
        done += run.count;
    }
}

static void pour_range(Vessel *vessel, Term first, Term last)
{
    Store *store = &vessel->machine->store;
    for (size_t i = 0; both_small(first, last) ? (int64_t)first <= (int64_t)last : compare_numbers(first, last) <= 0;
         i++) {
        if (i == RANGE_PART) {
            list_push(vessel, vessel->ranges, build_core(vessel->chemistry, store, CORE_RANGE, (Term[]){first, last}));
            return;
        }
        add_atom(vessel, first);
        Term next;
        first = small_add(first, term_of_small(1), &next) ? next : primitive_named("successor")->apply(store, &first);
    }
}

void vessel_pour_ranges(Vessel *vessel)
{
    Term ranges = *vessel->ranges;
    for (*vessel->ranges = TERM_FALSE; ranges != TERM_FALSE;)
        vessel_pour(vessel, list_pop(&ranges));
}

/* Leaves out the bag `*skipped` once. */
static void pour(Vessel *vessel, Term molecule, Term *skipped)
{
    Chemistry *chemistry = vessel->chemistry;
    for (; is_core(chemistry, molecule, CORE_BOTH); molecule = term_node(molecule)->arguments[1]) {
        store_check_stack(&vessel->machine->store);
        pour(vessel, term_node(molecule)->arguments[0], skipped);
    }
    if (molecule == *skipped)
        *skipped = TERM_NONE;
    else if (has_atoms(chemistry, molecule))
        pour_bag(vessel, molecule);
    else if (is_core(chemistry, molecule, CORE_RANGE))
        pour_range(vessel, term_node(molecule)->arguments[0], term_node(molecule)->arguments[1]);
    else if (is_core(chemistry, molecule, CORE_TASK))
        list_push(vessel, vessel->tasks, molecule);
    else if (!is_core(chemistry, molecule, CORE_NOTHING) && !chemistry_has_failed(chemistry, molecule))
        add_atom(vessel, molecule);
}

void vessel_pour(Vessel *vessel, Term molecule)
{
    if (term_is_small(molecule))
        add_atom(vessel, molecule);
    else
        pour(vessel, molecule, &(Term){TERM_NONE});
}

/* TERM_NONE if there is none. */
static Term largest_bag(const Vessel *vessel, Term molecule)
{
    if (!is_core(vessel->chemistry, molecule, CORE_BOTH))
        return has_atoms(vessel->chemistry, molecule) ? molecule : TERM_NONE;
    store_check_stack(&vessel->machine->store);
    Term one = largest_bag(vessel, term_node(molecule)->arguments[0]);
    Term other = largest_bag(vessel, term_node(molecule)->arguments[1]);
    return sequence_length(bag_symbol(vessel), one) >= sequence_length(bag_symbol(vessel), other) ? one : other;
}

static bool is_before(void *symbol, Term one)
{
    return term_symbol(term_node(one)->arguments[0]) < *(const SymbolId *)symbol;
}

/* A bag is in the order of its atoms' symbols. */
static bool holds_rule(const Vessel *vessel, Term bag)
{
    const Symbol *symbol = bag_symbol(vessel);
    EACH (first, vessel->chemistry->rule_runs) {
        size_t index = sequence_search(symbol, bag, is_before, &first).index;
        if (index < sequence_length(symbol, bag) &&
            rule_in_atom(vessel->chemistry, term_node(sequence_at(symbol, bag, index))->arguments[0]))
            return true;
    }
    return false;
}

void vessel_open(Vessel *vessel, Chemistry *chemistry, Machine *machine, Term molecule)
{
    Heap *heap = &machine->store.heap;
    *vessel = (Vessel){chemistry, .machine = machine};
    vessel->ranges = heap_root(heap, TERM_FALSE);
    vessel->tasks = heap_root(heap, TERM_FALSE);
    vessel->spare = heap_root(heap, TERM_FALSE);
    vessel->aside = heap_root(heap, TERM_NONE);
    vessel->atoms = heap->top;

    Term bag = largest_bag(vessel, molecule);
    if (bag && holds_rule(vessel, bag)) {
        pour_bag(vessel, bag);
        vessel->inert = chemistry->has_grid ? 0 : vessel->count;
    } else {
        *vessel->aside = bag;
    }
    pour(vessel, molecule, &bag);
}

/* Taking out. */

void vessel_remove(Vessel *vessel, AtomId atom)
{
    const ChemicalRule *rule = rule_in_atom(vessel->chemistry, vessel->atoms[atom]);
    if (rule)
        ((Reactor *)map_get(&vessel->reactors, rule))->instances--;
    vessel->atoms[atom] = TERM_NONE;
    vessel->live--;
}

/* `ids` has for each atom, and for the end, how many of those before it are still there. */
static void renumber(Reactor *reactor, const AtomId *ids)
{
    reactor->cursor = ids[reactor->cursor];
    for (size_t i = 0; i < reactor->rule->positions.count; i++) {
        Roster *roster = &reactor->rosters[i];
        EntryId kept = 0;
        for (EntryId entry = 1; entry <= roster->count; entry++) {
            const uint32_t *numbers = roster_entry(roster, entry);
            AtomId atom = *numbers;
            if (ids[atom + 1] == ids[atom])
                continue;
            uint32_t *moved = roster->numbers.items + (size_t)kept++ * roster->width;
            memmove(moved, numbers, roster->width * sizeof(uint32_t));
            *moved = ids[atom];
        }
        roster->count = kept;
        roster->numbers.count = (size_t)kept * roster->width;
    }
    EACH (plan, reactor->rule->indexes)
        partner_index_rebuild(&reactor->indexes[plan_index], &plan, &reactor->rosters[plan.position]);
}

static void close_gaps(Vessel *vessel)
{
    AtomId kept = 0;
    for (AtomId atom = 0; atom < vessel->count; atom++)
        if (vessel->atoms[atom])
            vessel->atoms[kept++] = vessel->atoms[atom];
    vessel->count = kept;
    vessel->machine->store.heap.top = vessel->atoms + kept;
}

void vessel_compact(Vessel *vessel)
{
    if (vessel->count - vessel->live < (size_t)vessel->live + GONE_LEAST + vessel->reactors.count)
        return;
    vessel->new_ids.count = 0;
    AtomId *ids = numbers_extend(&vessel->new_ids, vessel->count + (size_t)1);
    ids[0] = 0;
    for (AtomId atom = 0; atom < vessel->count; atom++)
        ids[atom + 1] = ids[atom] + (vessel->atoms[atom] != TERM_NONE);
    for (size_t i = 0; i < vessel->reactors.capacity; i++)
        if (vessel->reactors.entries[i].key)
            renumber(vessel->reactors.entries[i].value, ids);
    vessel->inert = ids[vessel->inert];
    vessel->claim_count = 0;
    close_gaps(vessel);
}

Term vessel_close(Vessel *vessel)
{
    const Chemistry *chemistry = vessel->chemistry;
    Store *store = &vessel->machine->store;
    const Symbol *symbol = bag_symbol(vessel);
    size_t suspensions = store->suspensions_seen;
    close_gaps(vessel);
    terms_sort(store, vessel->atoms, vessel->count);
    for (AtomId atom = 0; atom < vessel->count; atom++)
        vessel->atoms[atom] = build_core(chemistry, store, CORE_ONE, &vessel->atoms[atom]);
    Term bag = vessel->count ? sequence_of(store, symbol, vessel->atoms, vessel->count) : TERM_NONE;
    if (*vessel->aside)
        bag = bag ? sequence_part_of(symbol, *vessel->aside, sequence_merge(store, symbol, *vessel->aside, bag, false))
                  : *vessel->aside;
    if (store->suspensions_seen != suspensions)
        bag = sequence_make_provisional(symbol, bag);
    return build_core(chemistry, store, CORE_SOLUTION, (Term[]){bag ? bag : theory_identity(store, symbol)});
}
