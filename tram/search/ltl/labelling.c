#include "tram/search/ltl/labelling.h"

#include "tram/machine/state.h"

enum { TRUTH_KNOWN = 1, TRUTH_HOLDS = 2, TRUTH_BITS = 2, TRUTHS_IN_A_BYTE = 4 };

typedef struct {
    const Labelling *labelling;
    const Formulas *formulas;
    uint32_t state;
    uint8_t *truths;
} Point;

static bool evaluate(const Point *point, uint32_t proposition)
{
    const Labelling *labelling = point->labelling;
    Machine *machine = labelling->machine;
    const Routine *routine = machine_routine(machine, labelling->satisfies);
    Term arguments[] = {labelling->term_of(labelling->context, point->state),
                        point->formulas->propositions[proposition]};
    if (plan_keeps_suspensions(machine->plan))
        arguments[1] = term_snapshot(&machine->store, arguments[1]);
    return machine_call(machine, routine, arguments) == TERM_TRUE;
}

static bool holds_at(void *context, uint32_t proposition)
{
    const Point *point = context;
    uint8_t *byte = &point->truths[proposition / TRUTHS_IN_A_BYTE];
    unsigned shift = proposition % TRUTHS_IN_A_BYTE * TRUTH_BITS;
    if (!(*byte >> shift & TRUTH_KNOWN))
        *byte |= (uint8_t)((evaluate(point, proposition) ? TRUTH_KNOWN | TRUTH_HOLDS : TRUTH_KNOWN) << shift);
    return *byte >> shift & TRUTH_HOLDS;
}

AutomatonMoves labelling_moves(Labelling *labelling, uint32_t state, Automaton *automaton, uint32_t automaton_state)
{
    size_t size = automaton->formulas->proposition_count / TRUTHS_IN_A_BYTE + 1;
    while (labelling->truths.count < (state + (size_t)1) * size)
        PUSH_PLAIN(labelling->truths, 0);
    Point point = {labelling, automaton->formulas, state, &labelling->truths.items[state * size]};
    return automaton_moves(automaton, automaton_state, (Valuation){&point, holds_at});
}
