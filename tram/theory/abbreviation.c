/* Behind an abbreviation is the set of its monomials, as a zero-suppressed decision diagram (Minato, 1993; Brickenstein
 * and Dreyer, 2009). A vertex is the polynomial `atom * with + without`, where neither part has that atom or a later
 * one. Vertices are unique, so equal polynomials are one vertex, and a disjunction of n atoms takes 2n of them. */
#include "tram/theory/abbreviation.h"

#include "tram/support/text.h"
#include "tram/theory/sequence.h"

/* A polynomial, by the number of its vertex. */
typedef uint32_t Diagram;
enum { DIAGRAM_ZERO, DIAGRAM_ONE };

typedef struct {
    uint32_t atom; /* from 1 */
    Diagram with, without;
    uint32_t monomials; /* counted only as far as one more than the widest formula has */
    Term abbreviation;  /* once it has one */
} Vertex;

typedef struct {
    Term term;
    uint64_t hash;
    Map vertices; /* those of this atom, by their parts */
} Atom;

struct Diagrams {
    VECTOR(Vertex) vertices;
    VECTOR(Atom) atoms;
    Map sums, products; /* by their operands */
    Map abbreviated;    /* from an abbreviation to its diagram */
};

void forbid_abbreviations(Store *store)
{
    store->may_abbreviate = false;
    if (store->diagrams)
        fault_raise(FAULT_RESTART);
}

bool is_abbreviation(const Store *store, Term polynomial)
{
    return store->diagrams && polynomial && map_get(&store->diagrams->abbreviated, (const void *)polynomial);
}

bool term_has_abbreviation(Store *store, Term term)
{
    term = term_follow(term);
    if (!store->diagrams || !term_is_node(term) || symbol_is_literal(term_symbol(term)))
        return is_abbreviation(store, term);
    store_check_stack(store);
    const Node *node = term_node(term);
    for (unsigned i = 0; i < node->size; i++)
        if (term_has_abbreviation(store, node->arguments[i]))
            return true;
    return false;
}

/* Diagrams. */

static const void *key_of(Diagram one, Diagram other)
{
    return (const void *)((uintptr_t)one << 32 | other);
}

static Diagram vertex_of(Diagrams *all, uint32_t atom, Diagram with, Diagram without)
{
    if (with == DIAGRAM_ZERO)
        return without;
    Map *known = &all->atoms.items[atom - 1].vertices;
    Diagram vertex = (Diagram)map_get_number(known, key_of(with, without));
    if (vertex)
        return vertex;
    if (all->vertices.count == UINT32_MAX)
        fault_raise(FAULT_MEMORY);
    uint32_t monomials = all->vertices.items[with].monomials + all->vertices.items[without].monomials;
    map_put_number(known, key_of(with, without), all->vertices.count);
    PUSH(all->vertices,
         (Vertex){atom, with, without, .monomials = monomials > WIDEST_FORMULA ? WIDEST_FORMULA + 1 : monomials});
    return (Diagram)all->vertices.count - 1;
}

/* Both polynomials, taken apart at the latest atom of either. */
static uint32_t take_apart(const Diagrams *all, Diagram left, Diagram right, Vertex *one, Vertex *other)
{
    *one = all->vertices.items[left];
    *other = all->vertices.items[right];
    uint32_t atom = one->atom > other->atom ? one->atom : other->atom;
    if (one->atom != atom)
        *one = (Vertex){.without = left};
    if (other->atom != atom)
        *other = (Vertex){.without = right};
    return atom;
}

static Diagram sum(Diagrams *all, Diagram left, Diagram right)
{
    if (left > right)
        return sum(all, right, left);
    if (left == DIAGRAM_ZERO || left == right)
        return left ? DIAGRAM_ZERO : right;
    Diagram result = (Diagram)map_get_number(&all->sums, key_of(left, right));
    if (result)
        return result;
    stack_check();
    Vertex one, other;
    uint32_t atom = take_apart(all, left, right, &one, &other);
    Diagram with = sum(all, one.with, other.with);
    result = vertex_of(all, atom, with, sum(all, one.without, other.without));
    map_put_number(&all->sums, key_of(left, right), result);
    return result;
}

/* Since xx = x, (xa + b)(xc + d) is x((a + b)(c + d) + bd) + bd. The table has each result plus one, as 0 is absent. */
static Diagram product(Diagrams *all, Diagram left, Diagram right)
{
    if (left > right)
        return product(all, right, left);
    if (left <= DIAGRAM_ONE || left == right)
        return left ? right : DIAGRAM_ZERO;
    size_t known = map_get_number(&all->products, key_of(left, right));
    if (known)
        return (Diagram)(known - 1);
    stack_check();
    Vertex one, other;
    uint32_t atom = take_apart(all, left, right, &one, &other);
    Diagram without = product(all, one.without, other.without), first = sum(all, one.with, one.without);
    Diagram whole = product(all, first, sum(all, other.with, other.without));
    Diagram result = vertex_of(all, atom, sum(all, whole, without), without);
    map_put_number(&all->products, key_of(left, right), (size_t)result + 1);
    return result;
}

/* From terms. */

/* An atom with a suspension in it may yet change its spelling, and a copy would not. It keeps its meaning, which is
 * all that a prover asks. */
static bool can_be_copied(Store *store, Term polynomial)
{
    return store->outlines || term_is_settled(store, polynomial);
}

/* `met` has the atoms of this polynomial so far, by their addresses. */
static uint32_t number_of_atom(Store *store, Term atom, Map *met)
{
    size_t known = map_get_number(met, (const void *)atom);
    if (known)
        return (uint32_t)known;
    Diagrams *all = store->diagrams;
    Term term = term_snapshot(store, atom);
    uint64_t hash = term_hash(store, term);
    size_t index = 0;
    while (index < all->atoms.count &&
           (all->atoms.items[index].hash != hash || !term_equal(store, all->atoms.items[index].term, term)))
        index++;
    if (index == all->atoms.count)
        PUSH(all->atoms, (Atom){store_lasting(term), .hash = hash});
    map_put_number(met, (const void *)atom, index + 1);
    return (uint32_t)index + 1;
}

/* Writes the numbers of its atoms, the latest first, where `numbers` has zeros. Two atoms may turn out to be one, once
 * their suspensions are followed. */
static void spell_monomial(Store *store, Term atoms, Map *met, uint32_t *numbers)
{
    for (size_t i = 0; atoms != TERM_TRUE && i < sequence_length(store->conjunction, atoms); i++) {
        uint32_t number = number_of_atom(store, sequence_at(store->conjunction, atoms, i), met);
        size_t place = 0;
        while (numbers[place] > number)
            place++;
        if (numbers[place] == number)
            continue;
        memmove(numbers + place + 1, numbers + place, (i - place) * sizeof *numbers);
        numbers[place] = number;
    }
}

/* The sum of the monomials that begin in `numbers` at that range of `starts`, and each end at a 0. Those
 * with the latest atom go to the front, and lose that atom. */
static Diagram diagram_of_monomials(Diagrams *all, const uint32_t *numbers, size_t *starts, size_t first, size_t end)
{
    uint32_t atom = 0;
    for (size_t i = first; i < end; i++)
        atom = numbers[starts[i]] > atom ? numbers[starts[i]] : atom;
    if (!atom)
        return (end - first) % 2 ? DIAGRAM_ONE : DIAGRAM_ZERO;
    size_t middle = first;
    for (size_t i = first; i < end; i++) {
        size_t start = starts[i];
        if (numbers[start] == atom) {
            starts[i] = starts[middle];
            starts[middle++] = start + 1;
        }
    }
    stack_check();
    Diagram with = diagram_of_monomials(all, numbers, starts, first, middle);
    return vertex_of(all, atom, with, diagram_of_monomials(all, numbers, starts, middle, end));
}

static Diagram diagram_of(Store *store, Term polynomial)
{
    Diagrams *all = store->diagrams;
    if (!polynomial || is_abbreviation(store, polynomial))
        return polynomial ? (Diagram)map_get_number(&all->abbreviated, (const void *)polynomial) : DIAGRAM_ZERO;
    if (!can_be_copied(store, polynomial))
        forbid_abbreviations(store);
    const Symbol *times = store->conjunction, *plus = store->exclusive_or;
    size_t count = sequence_length(plus, polynomial), *starts = NEW_ARRAY(size_t, count + 1);
    for (size_t i = 0; i < count; i++)
        starts[i + 1] = starts[i] + sequence_length(times, sequence_at(plus, polynomial, i)) + 1;
    uint32_t *numbers = NEW_ARRAY(uint32_t, starts[count]);
    Map met = {0};
    for (size_t i = 0; i < count; i++)
        spell_monomial(store, sequence_at(plus, polynomial, i), &met, numbers + starts[i]);
    return diagram_of_monomials(all, numbers, starts, 0, count);
}

/* To terms. */

/* Pushes as roots the monomials of the diagram, each times the `count` atoms in `factors`. */
static void push_monomials(Store *store, Diagram diagram, Term *factors, size_t count)
{
    stack_check();
    for (; diagram > DIAGRAM_ONE; diagram = store->diagrams->vertices.items[diagram].without) {
        Vertex vertex = store->diagrams->vertices.items[diagram];
        factors[count] = store->diagrams->atoms.items[vertex.atom - 1].term;
        push_monomials(store, vertex.with, factors, count + 1);
    }
    if (diagram == DIAGRAM_ZERO)
        return;
    Term *sorted = duplicate(factors, (count + 1) * sizeof(Term));
    terms_sort(store, sorted, count);
    heap_root(&store->heap, count ? sequence_of(store, store->conjunction, sorted, count) : TERM_TRUE);
}

static Term term_of(Store *store, Diagram diagram)
{
    Diagrams *all = store->diagrams;
    Vertex *vertex = &all->vertices.items[diagram];
    if (vertex->monomials > WIDEST_FORMULA) {
        if (!vertex->abbreviation) {
            /* With a space in its name, it is no variable of the user's. */
            const char *name = format_string("formula %u", diagram);
            SortId truth = store->signature->constant_sorts[SYMBOL_TRUE];
            vertex->abbreviation = literal_new(SYMBOL_VARIABLE, truth, name, strlen(name));
            map_put_number(&all->abbreviated, (const void *)vertex->abbreviation, diagram);
        }
        return vertex->abbreviation;
    }
    Term *monomials = store->heap.top;
    push_monomials(store, diagram, NEW_ARRAY(Term, all->atoms.count + 1), 0);
    size_t count = (size_t)(store->heap.top - monomials);
    terms_sort(store, monomials, count);
    Term polynomial = sequence_of(store, store->exclusive_or, monomials, count);
    store->heap.top = monomials;
    return polynomial;
}

Term abbreviation_outline(Store *store, Term abbreviation)
{
    const Diagrams *all = store->diagrams;
    bool *reached = NEW_ARRAY(bool, all->vertices.count), *occurs = NEW_ARRAY(bool, all->atoms.count + 1);
    reached[diagram_of(store, abbreviation)] = true;
    /* A vertex comes after its parts. */
    for (size_t i = all->vertices.count; i-- > DIAGRAM_ONE + 1;) {
        Vertex vertex = all->vertices.items[i];
        if (reached[i])
            occurs[vertex.atom - 1] = reached[vertex.with] = reached[vertex.without] = true;
    }
    VECTOR(Term) atoms = {0};
    EACH (atom, all->atoms)
        if (occurs[atom_index])
            PUSH(atoms, atom.term);
    terms_sort(store, atoms.items, atoms.count);
    return sequence_of(store, store->exclusive_or, atoms.items, atoms.count);
}

static void begin_diagrams(Store *store)
{
    if (store->diagrams)
        return;
    store->diagrams = NEW_ARRAY(Diagrams, 1);
    PUSH(store->diagrams->vertices, (Vertex){.monomials = 0});
    PUSH(store->diagrams->vertices, (Vertex){.monomials = 1});
}

Term abbreviate(Store *store, Term polynomial)
{
    if (!store->may_abbreviate || !polynomial || sequence_length(store->exclusive_or, polynomial) <= WIDEST_FORMULA)
        return polynomial;
    if (!can_be_copied(store, polynomial)) {
        forbid_abbreviations(store);
        return polynomial;
    }
    begin_diagrams(store);
    return term_of(store, diagram_of(store, polynomial));
}

Term connect_abbreviations(Store *store, Term left, Term right, unsigned monomials)
{
    begin_diagrams(store);
    Diagrams *all = store->diagrams;
    Diagram one = diagram_of(store, left), other = diagram_of(store, right);
    Diagram result = monomials & MONOMIAL_BOTH ? product(all, one, other) : DIAGRAM_ZERO;
    result = sum(all, result, monomials & MONOMIAL_LEFT ? one : DIAGRAM_ZERO);
    result = sum(all, result, monomials & MONOMIAL_RIGHT ? other : DIAGRAM_ZERO);
    return term_of(store, sum(all, result, monomials & MONOMIAL_ONE ? DIAGRAM_ONE : DIAGRAM_ZERO));
}
