/* The simplifications rest on the classes of Etessami and Holzmann ("Optimizing Büchi automata", 2000). They are chosen
 * for assumptions of fairness, which would otherwise multiply the automaton's states:
 *
 *     weak     <> [] E -> [] <> T    becomes   [] <> (~ E \/ T), which adds no state
 *     strong   [] <> E -> [] <> T    becomes   <> ([] ~ E \/ [] <> T), and all such share one `<>`
 *
 * Each of the second kind still doubles the states. So where it is a conjunct of the whole, it is set apart. */
#include "tram/search/ltl/formula.h"

#include "tram/program/table.h"

static Formula formula_at(const Formulas *formulas, uint32_t number)
{
    return formulas->all.items[number];
}

static uint32_t enter(Formulas *formulas, Formula formula)
{
    uint32_t number =
        numbering_enter(&formulas->numbers, (uint64_t[]){formula.kind, (uint64_t)formula.left << 32 | formula.right});
    if (number == formulas->all.count)
        PUSH_PLAIN(formulas->all, formula);
    return number;
}

static bool is_eventually(Formula formula)
{
    return formula.kind == FORMULA_UNTIL && formula.left == FORMULA_TRUE;
}

static bool is_always(Formula formula)
{
    return formula.kind == FORMULA_RELEASE && formula.left == FORMULA_FALSE;
}

/* No finite start of a run bears on such a formula, as with `[] <> P`. So it may be put off. */
static bool ignores_prefix(Formula formula)
{
    return formula.eventual && formula.universal;
}

static uint32_t join(Formulas *formulas, FormulaKind kind, uint32_t left, uint32_t right)
{
    Formula one = formula_at(formulas, left), other = formula_at(formulas, right);
    Formula formula = {kind, left, right, .eventual = one.eventual && other.eventual,
                       .universal = one.universal && other.universal};
    formula.eventual |= is_eventually(formula);
    formula.universal |= is_always(formula);
    formula.temporal = one.temporal || other.temporal || (kind != FORMULA_AND && kind != FORMULA_OR);
    return enter(formulas, formula);
}

static uint32_t make_next(Formulas *formulas, uint32_t body)
{
    return ignores_prefix(formula_at(formulas, body)) ? body : join(formulas, FORMULA_NEXT, FORMULA_TRUE, body);
}

static uint32_t make_until(Formulas *formulas, uint32_t left, uint32_t right)
{
    bool adds_nothing = left == FORMULA_FALSE || left == right || formula_at(formulas, right).eventual;
    return adds_nothing ? right : join(formulas, FORMULA_UNTIL, left, right);
}

static uint32_t make_release(Formulas *formulas, uint32_t left, uint32_t right)
{
    bool adds_nothing = left == FORMULA_TRUE || left == right || formula_at(formulas, right).universal;
    return adds_nothing ? right : join(formulas, FORMULA_RELEASE, left, right);
}

/* `kind` is FORMULA_AND or FORMULA_OR. */
static uint32_t make_junction(Formulas *formulas, FormulaKind kind, uint32_t left, uint32_t right)
{
    stack_check();
    uint32_t unit = kind == FORMULA_AND ? FORMULA_TRUE : FORMULA_FALSE;
    uint32_t zero = kind == FORMULA_AND ? FORMULA_FALSE : FORMULA_TRUE;
    if (left == unit || right == zero || left == right)
        return right;
    if (right == unit || left == zero)
        return left;

    Formula one = formula_at(formulas, left), other = formula_at(formulas, right);
    /* <> F \/ <> G is <> (F \/ G). The same goes for /\ if F and G stay true once they are true. */
    if (is_eventually(one) && is_eventually(other) && (kind == FORMULA_OR || (one.universal && other.universal)))
        return make_until(formulas, FORMULA_TRUE, make_junction(formulas, kind, one.right, other.right));
    /* [] <> F \/ [] <> G is [] (<> F \/ <> G). */
    if (kind == FORMULA_OR && is_always(one) && is_always(other) && one.eventual && other.eventual)
        return make_release(formulas, FORMULA_FALSE, make_junction(formulas, kind, one.right, other.right));
    if (ignores_prefix(one) && is_eventually(other))
        return make_until(formulas, FORMULA_TRUE, make_junction(formulas, kind, left, other.right));
    if (ignores_prefix(other) && is_eventually(one))
        return make_until(formulas, FORMULA_TRUE, make_junction(formulas, kind, one.right, right));
    return join(formulas, kind, left, right);
}

/* Whether `<> (one \/ other)` is strong fairness, with its parts in that order. If so, it is recorded. */
static bool set_apart_in_order(Formulas *formulas, Formula one, Formula other)
{
    if (!is_always(one) || !is_always(other) || !is_eventually(formula_at(formulas, other.right)))
        return false;
    Fairness fairness = {.disabled = one.right, .taken = formula_at(formulas, other.right).right};
    if (formula_at(formulas, fairness.disabled).temporal || formula_at(formulas, fairness.taken).temporal)
        return false;
    PUSH_PLAIN(formulas->fairness, fairness);
    return true;
}

static bool set_apart(Formulas *formulas, Formula conjunct)
{
    if (!is_eventually(conjunct) || formula_at(formulas, conjunct.right).kind != FORMULA_OR)
        return false;
    Formula choice = formula_at(formulas, conjunct.right);
    Formula one = formula_at(formulas, choice.left), other = formula_at(formulas, choice.right);
    return set_apart_in_order(formulas, one, other) || set_apart_in_order(formulas, other, one);
}

/* Reading. There is no safe point in it, so a term may be known by its address. */

typedef struct {
    Store *store;
    const Vocabulary *vocabulary;
    Formulas formulas;
    TermTable propositions; /* to their numbers */
    Map read[2];            /* by `negated`: from a term to one more than its formula, as `<->` shares its arguments */
    Map conjoined[2];       /* likewise, the terms that have been added to the root */
} Reading;

static uint32_t read_proposition(Reading *reading, Term term, bool negated)
{
    Store *store = reading->store;
    uint64_t hash = term_hash(store, term);
    const Cell *cell = table_find(&reading->propositions, store, term, hash);
    if (!cell) {
        Term number = term_of_small((int64_t)reading->formulas.proposition_count++);
        cell = table_add(&reading->propositions, store, *heap_root(&store->heap, term_snapshot(store, term)), hash,
                         number);
    }
    uint32_t proposition = (uint32_t)term_small(cell->arguments[CELL_VALUE]);
    return enter(&reading->formulas, (Formula){.kind = negated ? FORMULA_FAILS : FORMULA_HOLDS, .left = proposition});
}

/* KNOWN_FIRST_APPLIED if it is no connective. */
static KnownOperator connective_of(const Reading *reading, Term term)
{
    KnownOperator known = KNOWN_TRUE;
    while (known < KNOWN_FIRST_APPLIED && reading->vocabulary->symbols[known]->id != term_symbol(term))
        known++;
    return known;
}

static uint32_t read_formula(Reading *reading, Term term, bool negated);

/* Under a negation, each connective becomes its dual. */
static uint32_t read_top(Reading *reading, Term term, bool negated)
{
    Formulas *formulas = &reading->formulas;
    KnownOperator connective = connective_of(reading, term);
    if (connective == KNOWN_FIRST_APPLIED)
        return read_proposition(reading, term, negated);
    if (connective == KNOWN_TRUE || connective == KNOWN_FALSE)
        return (connective == KNOWN_TRUE) != negated ? FORMULA_TRUE : FORMULA_FALSE;

    const Term *arguments = term_node(term)->arguments;
    if (connective == KNOWN_NOT)
        return read_formula(reading, arguments[0], !negated);
    uint32_t first = read_formula(reading, arguments[0], negated);
    if (connective == KNOWN_NEXT)
        return make_next(formulas, first);
    if (connective == KNOWN_EVENTUALLY || connective == KNOWN_ALWAYS)
        return (connective == KNOWN_EVENTUALLY) != negated ? make_until(formulas, FORMULA_TRUE, first)
                                                           : make_release(formulas, FORMULA_FALSE, first);
    uint32_t second = read_formula(reading, arguments[1], negated);
    if (connective == KNOWN_AND || connective == KNOWN_OR)
        return make_junction(formulas, (connective == KNOWN_AND) != negated ? FORMULA_AND : FORMULA_OR, first, second);
    return (connective == KNOWN_UNTIL) != negated ? make_until(formulas, first, second)
                                                  : make_release(formulas, first, second);
}

static uint32_t read_formula(Reading *reading, Term term, bool negated)
{
    stack_check();
    term = term_follow(term);
    size_t known = map_get_number(&reading->read[negated], term_node(term));
    if (known)
        return (uint32_t)(known - 1);
    uint32_t formula = read_top(reading, term, negated);
    map_put_number(&reading->read[negated], term_node(term), (size_t)formula + 1);
    return formula;
}

/* Adds each conjunct of the term to the root, unless it is set apart. */
static void read_conjuncts(Reading *reading, Term term, bool negated)
{
    stack_check();
    term = term_follow(term);
    if (map_get_number(&reading->conjoined[negated], term_node(term)))
        return;
    map_put_number(&reading->conjoined[negated], term_node(term), 1);
    Formulas *formulas = &reading->formulas;
    KnownOperator connective = connective_of(reading, term);
    if (connective == KNOWN_NOT) {
        read_conjuncts(reading, term_node(term)->arguments[0], !negated);
    } else if (connective == (negated ? KNOWN_OR : KNOWN_AND)) {
        read_conjuncts(reading, term_node(term)->arguments[0], negated);
        read_conjuncts(reading, term_node(term)->arguments[1], negated);
    } else {
        uint32_t conjunct = read_formula(reading, term, negated);
        if (!set_apart(formulas, formula_at(formulas, conjunct)))
            formulas->root = make_junction(formulas, FORMULA_AND, formulas->root, conjunct);
    }
}

Formulas formulas_of_negation(Store *store, const Vocabulary *vocabulary, Term term)
{
    Reading reading = {store, vocabulary, .formulas = {.numbers.width = 2, .propositions = store->heap.top}};
    enter(&reading.formulas, (Formula){FORMULA_TRUE, .eventual = true, .universal = true});
    enter(&reading.formulas, (Formula){FORMULA_FALSE, .eventual = true, .universal = true});
    reading.formulas.root = FORMULA_TRUE;
    read_conjuncts(&reading, term, true);
    return reading.formulas;
}
