/* Labellings: which propositions hold in which states. Each is computed when it is first asked for, and once. */
#pragma once
#include "tram/machine/machine.h"
#include "tram/search/ltl/automaton.h"

/* The caller sets all but `truths`. */
typedef struct {
    Machine *machine;
    const Symbol *satisfies;
    void *context;
    Term (*term_of)(void *context, uint32_t state);
    Bytes truths; /* for each state, two bits for each proposition */
} Labelling;

/* The moves of an automaton that is in one of its states, and reads a state of the system. */
AutomatonMoves labelling_moves(Labelling *labelling, uint32_t state, Automaton *automaton, uint32_t automaton_state);
