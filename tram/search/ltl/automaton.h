/* The automaton of a formula: a Büchi automaton with generalised acceptance on its moves, built only as it is used.
 *
 * It is Couvreur's tableau ("On-the-fly verification of linear temporal logic", 1999). A state is a set of obligations:
 * formulas that the rest of the run must satisfy. A move may put off an `F U G`, and then makes a promise of it. A run
 * is accepted if it makes no promise at every move from some point on. From the state {P U Q}:
 *
 *     where Q holds         move to {}
 *     where only P holds    move to {P U Q}, and promise P U Q
 *     elsewhere             there is no move
 *
 * A move also tells of each assumption of strong fairness, by two more bits among its promises: that the assumption is
 * not enabled here, and that it is not taken. A run is fair if it has the first from some point on, or not the second.
 *
 * Moves are worked out only for the truth values that occur, so 20 propositions do not make 2^20 cases. */
#pragma once
#include "tram/search/ltl/formula.h"

typedef struct {
    uint32_t target;
    uint32_t promises; /* the number of that set */
} AutomatonMove;

typedef VECTOR(AutomatonMove) AutomatonMoves;

/* Says whether a proposition holds at one point of a run. */
typedef struct {
    void *context;
    bool (*holds)(void *context, uint32_t proposition);
} Valuation;

typedef struct Decision Decision;

typedef struct {
    const Formulas *formulas;
    Numbering states;   /* sets of formulas; the first is the start */
    Numbering promises; /* sets of untils, then two bits for each fairness, and then one that is never set */
    size_t until_count;
    uint32_t *until_numbers;    /* by formula */
    VECTOR(Decision *) decided; /* by state: the moves that are known */
} Automaton;

static inline size_t automaton_disabled_bit(const Automaton *automaton, size_t fairness)
{
    return automaton->until_count + 2 * fairness;
}

static inline size_t automaton_untaken_bit(const Automaton *automaton, size_t fairness)
{
    return automaton_disabled_bit(automaton, fairness) + 1;
}

static inline size_t automaton_spare_bit(const Automaton *automaton)
{
    return automaton_disabled_bit(automaton, automaton->formulas->fairness.count);
}

Automaton automaton_of(const Formulas *formulas);
/* The number of the state that has these obligations. */
uint32_t automaton_enter(Automaton *automaton, const uint64_t *obligations);
/* It asks only about propositions that bear on the answer, though perhaps more than once. */
AutomatonMoves automaton_moves(Automaton *automaton, uint32_t state, Valuation valuation);
