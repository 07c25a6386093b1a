/* The guard of the step comes first, since until it is decided nothing is known of the next state. After that the best
 * atom is one that closes a half of its split at once, which is unit propagation (Davis and Putnam, 1960): such splits
 * make a list of cases, not a tree. Of those, an equality is best, since it makes other atoms fall together.
 *
 * An atom is split on only once nothing inside it is waiting: in `(if p = r then a else b fi) = c`, `p = r` goes first.
 */
#include "tram/prove/split/choice.h"

#include "tram/prove/split/obstacle.h"
#include "tram/prove/terms.h"
#include "tram/theory/hash.h"
#include "tram/theory/primitive.h"

#include <stdlib.h>

/* A condition may wait for a condition in its turn, without end. */
enum { NESTING_LIMIT = 8 };

static bool is_connective(const Pattern *term)
{
    return symbol_has_role(term->symbol, ROLE_CONNECTIVE);
}

/* Its other arguments are not reduced until the first is decided. */
static bool is_branch(const Pattern *term)
{
    return symbol_has_role(term->symbol, ROLE_IF) || symbol_has_role(term->symbol, ROLE_AND_ALSO) ||
           symbol_has_role(term->symbol, ROLE_OR_ELSE);
}

static void add_atoms(const Pattern *formula, TermSet *atoms)
{
    stack_check();
    for (; is_connective(formula); formula = formula->arguments[formula->count - 1])
        if (formula->count == 2)
            add_atoms(formula->arguments[0], atoms);
    if (!is_truth(formula, true) && !is_truth(formula, false))
        term_set_add(atoms, formula);
}

Patterns atoms_under(const Pattern *formula)
{
    TermSet atoms = {0};
    add_atoms(formula, &atoms);
    return atoms.list;
}

/* Which atoms decide a formula. */

/* The operands of a chain that is grouped to the right. */
static void flatten(const Pattern *term, const char *name, Patterns *operands)
{
    const Symbol *symbol = is_standard(term, name) ? term->symbol : NULL;
    operands->count = 0;
    for (; symbol && term->symbol == symbol; term = term->arguments[1])
        PUSH(*operands, term->arguments[0]);
    PUSH(*operands, term);
}

/* The normal form is an `xor` of monomials. Its digest is the xor of their hashes, so equal monomials cancel there too.
 * It is 0 for false, and scramble(0) for true. */
typedef struct {
    const Pattern *atom;
    uint64_t key;
    uint64_t with, without; /* the digests of the monomials that have the atom: as they are, and less the atom */
    int merit;
    size_t place;
} Candidate;

typedef VECTOR(Candidate) Candidates;

static uint64_t scramble(uint64_t word)
{
    return hash_finish(hash_finish(hash_mix(word, 1)));
}

/* Returns the digest of the whole. */
static uint64_t digest_formula(const Pattern *formula, Candidates candidates)
{
    Map by_atom = {0};
    EACH (candidate, candidates)
        map_put(&by_atom, candidate.atom, &candidates.items[candidate_index]);
    Patterns monomials = {0}, factors = {0};
    flatten(formula, "_ xor _", &monomials);
    uint64_t whole = 0;
    EACH (monomial, monomials) {
        flatten(monomial, "_ and _", &factors);
        uint64_t sum = 0;
        EACH (factor, factors) {
            const Candidate *candidate = map_get(&by_atom, factor);
            sum += candidate ? candidate->key : 0;
        }
        whole ^= scramble(sum);
        EACH (factor, factors) {
            Candidate *candidate = map_get(&by_atom, factor);
            if (candidate) {
                candidate->with ^= scramble(sum);
                candidate->without ^= scramble(sum - candidate->key);
            }
        }
    }
    return whole;
}

static bool has_branch(const Pattern *term)
{
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (has_branch(term->arguments[i]))
            return true;
    return is_branch(term);
}

static int merit_of(const Workspace *space, const Candidate *candidate, uint64_t whole)
{
    enum { EQUALITY = 1, FALSIFIES = 2, WAITS = 4, CLOSES = 6 };
    if (has_branch(candidate->atom))
        return WAITS;
    uint64_t if_false = whole ^ candidate->with, if_true = if_false ^ candidate->without;
    int merit = candidate->atom->symbol == space->equality ? EQUALITY : 0;
    if (if_false == scramble(0) || if_true == scramble(0))
        return merit + CLOSES;
    return !if_false || !if_true ? merit + FALSIFIES : merit;
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *one = left, *other = right;
    return one->merit != other->merit ? ORDER(other->merit, one->merit) : ORDER(one->place, other->place);
}

static Candidates best_first(const Workspace *space, const Pattern *formula)
{
    Candidates candidates = {0};
    Patterns atoms = atoms_under(formula);
    EACH (atom, atoms)
        PUSH(candidates, (Candidate){atom, scramble(atom_index + 1), .place = atom_index});
    uint64_t whole = digest_formula(formula, candidates);
    EACH (candidate, candidates)
        candidates.items[candidate_index].merit = merit_of(space, &candidate, whole);
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof(Candidate), compare_candidates);
    return candidates;
}

/* Moves. */

static Move in_formula(Chooser *chooser, const Case *given, const Pattern *formula, unsigned depth);

static Move in_otherwise(Chooser *chooser, const Case *given, const Pattern *term, unsigned depth)
{
    const Caution *caution = chooser->space->caution;
    if (!term->symbol || !map_get(&caution->otherwise, term->symbol) || case_has_split(given, term))
        return (Move){0};
    Obstacle obstacle = otherwise_obstacle(chooser->space, given, term, chooser->trusting);
    if (obstacle.result && !term_contains(obstacle.result, term))
        return (Move){.left = term, .right = obstacle.result};
    chooser->met_otherwise |= !obstacle.question;
    bool is_news = obstacle.question && obstacle.question != term;
    return is_news ? in_formula(chooser, given, obstacle.question, depth + 1) : (Move){0};
}

static bool is_boolean(const Workspace *space, const Pattern *term)
{
    return sort_at_most(space->signature, term->sort, space->truth->sort);
}

/* What is waiting inside a term, or on top of it. */
static Move in_term(Chooser *chooser, const Case *given, const Pattern *term, unsigned depth)
{
    stack_check();
    if (is_branch(term))
        return in_formula(chooser, given, term->arguments[0], depth);
    for (size_t i = 0; i < term->count; i++) {
        const Pattern *argument = term->arguments[i];
        Move move = is_boolean(chooser->space, argument) || is_connective(argument)
                        ? in_formula(chooser, given, argument, depth)
                        : in_term(chooser, given, argument, depth);
        if (move_exists(move))
            return move;
    }
    return in_otherwise(chooser, given, term, depth);
}

/* A term of the error sort need be neither true nor false. */
static Move in_formula(Chooser *chooser, const Case *given, const Pattern *formula, unsigned depth)
{
    if (depth > NESTING_LIMIT)
        return (Move){0};
    Candidates candidates = best_first(chooser->space, formula);
    EACH (candidate, candidates) {
        const Pattern *atom = candidate.atom;
        Move move = in_term(chooser, given, atom, depth);
        if (move_exists(move))
            return move;
        if (atom->kind == PATTERN_APPLICATION && is_boolean(chooser->space, atom) && !case_has_split(given, atom) &&
            !has_variable(atom))
            return (Move){.atom = atom};
    }
    return (Move){0};
}

static Move in_conditions(Chooser *chooser, const Case *given, const Pattern *term)
{
    Patterns conditions = open_conditions(chooser->space, given, term);
    EACH (condition, conditions) {
        Move move = in_formula(chooser, given, condition, 1);
        if (move_exists(move))
            return move;
    }
    return (Move){0};
}

static void add_reduced_parts(const Pattern *term, TermSet *parts)
{
    if (map_get(&parts->members, term))
        return;
    stack_check();
    for (size_t i = 0; i < (is_branch(term) ? 1 : term->count); i++)
        add_reduced_parts(term->arguments[i], parts);
    term_set_add(parts, term);
}

static TermSet reduced_parts(const Pattern *formula)
{
    TermSet parts = {0};
    Patterns atoms = atoms_under(formula);
    EACH (atom, atoms)
        add_reduced_parts(atom, &parts);
    return parts;
}

static bool observes_step(const Chooser *chooser, const Pattern *term)
{
    for (size_t i = 0; i < term->count; i++)
        if (term->arguments[i]->symbol == chooser->step)
            return true;
    return term->symbol == chooser->step;
}

Move choose_in_formula(Chooser *chooser, const Case *given, const Pattern *formula)
{
    TermSet parts = chooser->step ? reduced_parts(formula) : (TermSet){0};
    EACH (part, parts.list) {
        Move move = observes_step(chooser, part) ? in_conditions(chooser, given, part) : (Move){0};
        if (move_exists(move))
            return move;
    }
    return in_formula(chooser, given, formula, 0);
}

Move choose_in_conditions(Chooser *chooser, const Case *given, const Pattern *formula)
{
    TermSet parts = reduced_parts(formula);
    EACH (fact, given->facts)
        if (fact->atom)
            add_reduced_parts(fact->atom, &parts);
    EACH (part, parts.list) {
        Move move = in_conditions(chooser, given, part);
        if (move_exists(move))
            return move;
    }
    return (Move){0};
}
