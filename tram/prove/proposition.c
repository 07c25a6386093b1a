/* A proposition is kept as an ordered binary decision diagram (Bryant, 1986), whose size does not depend on the
 * connectives that it was written with. `(p and q) xor p xor true` becomes
 *
 *     p ? (q ? true : false) : true
 *
 * which is false only on the cube `p, not q`, and so reads `p implies q`. A cover is found by the method of Minato,
 * "Fast generation of irredundant sum-of-products forms from binary decision diagrams" (1992). */
#include "tram/prove/proposition.h"

#include "tram/prove/terms.h"
#include "tram/support/collector.h"

/* Three numbers of this many bits make the key of a table. */
enum { NUMBER_BITS = 20, WORK_MOST = 1 << (NUMBER_BITS - 2), CUBES_MOST = 64 };

typedef size_t Diagram;
enum { NEVER, ALWAYS };

typedef struct {
    size_t atom;
    Diagram branches[2]; /* by its truth */
} Decision;

struct Proposition {
    Patterns atoms;
    VECTOR(Decision) decisions; /* by Diagram */
    Map numbers, choices;       /* of decisions, and of what `choose` has answered; each value is a Diagram plus 1 */
    Diagram whole;
    bool exhausted; /* and so its diagrams mean nothing */
};

static const void *key_of(size_t first, size_t second, size_t third)
{
    return (const void *)(((first << NUMBER_BITS | second) << NUMBER_BITS | third) + 1);
}

static Diagram decide(Proposition *proposition, size_t atom, Diagram if_false, Diagram if_true)
{
    if (if_false == if_true)
        return if_true;
    const void *key = key_of(atom, if_false, if_true);
    if (!map_get_number(&proposition->numbers, key)) {
        PUSH(proposition->decisions, (Decision){atom, {if_false, if_true}});
        map_put_number(&proposition->numbers, key, proposition->decisions.count);
    }
    return map_get_number(&proposition->numbers, key) - 1;
}

/* The two truth values come after every atom. */
static size_t first_atom(const Proposition *proposition, Diagram one, Diagram other)
{
    size_t atom = proposition->decisions.items[one].atom, rival = proposition->decisions.items[other].atom;
    return atom < rival ? atom : rival;
}

static Diagram given(const Proposition *proposition, Diagram diagram, size_t atom, bool truth)
{
    Decision decision = proposition->decisions.items[diagram];
    return decision.atom == atom ? decision.branches[truth] : diagram;
}

/* `if test then yes else no fi` */
static Diagram choose(Proposition *proposition, Diagram test, Diagram yes, Diagram no)
{
    proposition->exhausted |= proposition->choices.count + proposition->atoms.count > WORK_MOST;
    if (test <= ALWAYS || yes == no || proposition->exhausted)
        return test == NEVER ? no : yes;
    const void *key = key_of(test, yes, no);
    size_t known = map_get_number(&proposition->choices, key);
    if (known)
        return known - 1;
    stack_check();
    size_t atom = first_atom(proposition, test, yes), rival = first_atom(proposition, test, no);
    atom = atom < rival ? atom : rival;
    Diagram branches[2];
    for (int truth = 0; truth < 2; truth++)
        branches[truth] = choose(proposition, given(proposition, test, atom, truth),
                                 given(proposition, yes, atom, truth), given(proposition, no, atom, truth));
    Diagram result = decide(proposition, atom, branches[false], branches[true]);
    map_put_number(&proposition->choices, key, result + 1);
    return result;
}

static Diagram opposite(Proposition *proposition, Diagram diagram)
{
    return choose(proposition, diagram, NEVER, ALWAYS);
}

/* Reading a term. */

/* For each, a bit for the truth of the whole by those of its arguments: false false is the lowest, true true the top.
 */
static const struct {
    const char *name;
    unsigned table;
} connectives[] = {{"_ xor _", 0x6},     {"_ and _", 0x8}, {"_ and-also _", 0x8}, {"_ /\\ _", 0x8}, {"_ or _", 0xe},
                   {"_ or-else _", 0xe}, {"not _", 0x3},   {"_ implies _", 0xb},  {"_ iff _", 0x9}};

/* 0 if the term has no connective on top. */
static unsigned table_of(const Pattern *term)
{
    for (size_t i = 0; i < LENGTH(connectives); i++)
        if (is_standard(term, connectives[i].name) && term->declaration->owner->standard)
            return connectives[i].table;
    return 0;
}

static bool is_choice(const Pattern *term)
{
    return is_standard(term, "if _ then _ else _ fi");
}

/* In a result each occurrence of a variable is a Variable of its own. */
static bool are_alike(const Pattern *one, const Pattern *other)
{
    if (one->kind == PATTERN_VARIABLE && other->kind == PATTERN_VARIABLE)
        return same_variable(one->variable, other->variable);
    if (!one->count || one->symbol != other->symbol)
        return pattern_equal(one, other);
    stack_check();
    for (size_t i = 0; i < one->count; i++)
        if (!are_alike(one->arguments[i], other->arguments[i]))
            return false;
    return true;
}

static size_t atom_index(Patterns atoms, const Pattern *atom)
{
    size_t index = 0;
    while (index < atoms.count && !are_alike(atoms.items[index], atom))
        index++;
    return index;
}

void collect_atoms(const Pattern *term, Patterns *atoms)
{
    stack_check();
    if (table_of(term) || is_choice(term))
        for (size_t i = 0; i < term->count; i++)
            collect_atoms(term->arguments[i], atoms);
    else if (!is_truth(term, true) && !is_truth(term, false) && atom_index(*atoms, term) == atoms->count)
        PUSH(*atoms, term);
}

static Diagram diagram_of(Proposition *proposition, const Pattern *term)
{
    stack_check();
    unsigned table = table_of(term);
    if (is_truth(term, true) || is_truth(term, false))
        return is_truth(term, true) ? ALWAYS : NEVER;
    if (!table && !is_choice(term))
        return decide(proposition, atom_index(proposition->atoms, term), NEVER, ALWAYS);
    Diagram parts[3] = {NEVER, NEVER, NEVER};
    for (size_t i = 0; i < term->count; i++)
        parts[i] = diagram_of(proposition, term->arguments[i]);
    if (!table)
        return choose(proposition, parts[0], parts[1], parts[2]);
    Diagram if_false = choose(proposition, parts[1], table >> 1 & 1, table & 1);
    Diagram if_true = choose(proposition, parts[1], table >> 3 & 1, table >> 2 & 1);
    return choose(proposition, parts[0], if_true, if_false);
}

Proposition *proposition_of(const Pattern *term)
{
    Proposition *proposition = NEW_ARRAY(Proposition, 1);
    collect_atoms(term, &proposition->atoms);
    PUSH(proposition->decisions, (Decision){.atom = SIZE_MAX});
    PUSH(proposition->decisions, (Decision){.atom = SIZE_MAX});
    proposition->whole = diagram_of(proposition, term);
    return proposition;
}

Patterns proposition_atoms(const Proposition *proposition)
{
    return proposition->atoms;
}

/* Cubes. */

typedef struct {
    Proposition *proposition;
    Cube path;
    Cubes *cubes;
    size_t most;
    Map sizes; /* what `fewest_values` has answered, plus 1 */
} Gatherer;

static void gather(Gatherer *gatherer)
{
    Cube cube = {0};
    EACH (value, gatherer->path)
        PUSH(cube, value);
    PUSH(*gatherer->cubes, cube);
}

/* Gathers cubes that hold all of `lower` and stay within `upper`, and returns their union. What only one truth of the
 * first atom allows is covered with that value, and then the rest without it. */
static Diagram cover(Gatherer *gatherer, Diagram lower, Diagram upper)
{
    Proposition *proposition = gatherer->proposition;
    if (lower == NEVER || gatherer->cubes->count > gatherer->most || proposition->exhausted)
        return NEVER;
    if (upper == ALWAYS) {
        gather(gatherer);
        return ALWAYS;
    }
    stack_check();
    size_t atom = first_atom(proposition, lower, upper);
    Diagram covered[2], rest = NEVER, shared = ALWAYS;
    for (int truth = 1; truth >= 0; truth--) {
        Diagram needed = given(proposition, lower, atom, truth), allowed = given(proposition, upper, atom, truth);
        Diagram only_here = choose(proposition, given(proposition, upper, atom, !truth), NEVER, needed);
        PUSH(gatherer->path, (AtomValue){atom, truth});
        covered[truth] = cover(gatherer, only_here, allowed);
        gatherer->path.count--;
        rest = choose(proposition, choose(proposition, covered[truth], NEVER, needed), ALWAYS, rest);
        shared = choose(proposition, allowed, shared, NEVER);
    }
    Diagram either = cover(gatherer, rest, shared);
    return choose(proposition, either, ALWAYS, decide(proposition, atom, covered[false], covered[true]));
}

static Diagram where(Proposition *proposition, bool truth)
{
    return truth ? proposition->whole : opposite(proposition, proposition->whole);
}

bool proposition_cover(Proposition *proposition, bool truth, Cubes *cubes)
{
    Diagram wanted = where(proposition, truth);
    cover(&(Gatherer){proposition, .cubes = cubes, .most = CUBES_MOST}, wanted, wanted);
    return !proposition->exhausted && cubes->count <= CUBES_MOST;
}

/* Where it is true whatever its first atom is. */
static Diagram regardless(Proposition *proposition, Decision decision)
{
    return choose(proposition, decision.branches[false], decision.branches[true], NEVER);
}

/* That make it true. If none do, more than there are atoms. */
static size_t fewest_values(Gatherer *gatherer, Diagram diagram)
{
    Proposition *proposition = gatherer->proposition;
    if (diagram <= ALWAYS || proposition->exhausted)
        return diagram == ALWAYS ? 0 : proposition->atoms.count + 1;
    size_t known = map_get_number(&gatherer->sizes, key_of(0, 0, diagram));
    if (known)
        return known - 1;
    stack_check();
    Decision decision = proposition->decisions.items[diagram];
    size_t fewest = fewest_values(gatherer, regardless(proposition, decision));
    for (int truth = 0; truth < 2; truth++) {
        size_t count = 1 + fewest_values(gatherer, decision.branches[truth]);
        fewest = count < fewest ? count : fewest;
    }
    map_put_number(&gatherer->sizes, key_of(0, 0, diagram), fewest + 1);
    return fewest;
}

static void gather_smallest(Gatherer *gatherer, Diagram diagram, size_t room)
{
    if (gatherer->cubes->count == gatherer->most || fewest_values(gatherer, diagram) > room)
        return;
    if (diagram == ALWAYS) {
        gather(gatherer);
        return;
    }
    stack_check();
    Decision decision = gatherer->proposition->decisions.items[diagram];
    for (int truth = 1; truth >= 0; truth--) {
        PUSH(gatherer->path, (AtomValue){decision.atom, truth});
        gather_smallest(gatherer, decision.branches[truth], room - 1);
        gatherer->path.count--;
    }
    gather_smallest(gatherer, regardless(gatherer->proposition, decision), room);
}

bool proposition_smallest(Proposition *proposition, bool truth, size_t most, Cubes *cubes)
{
    Gatherer gatherer = {proposition, .cubes = cubes, .most = most};
    Diagram wanted = where(proposition, truth);
    size_t fewest = fewest_values(&gatherer, wanted);
    if (fewest <= proposition->atoms.count)
        gather_smallest(&gatherer, wanted, fewest);
    return !proposition->exhausted;
}
