/* Any split of a closed case is sound, so nothing here bears on the verdict. There are three reasons for one:
 *
 *     an `owise` equation does not see a membership that is merely assumed
 *     an `==` on fresh constants is false there, where the cautious module left it open
 *     CafeOBJ multiplies out `X implies X`, which takes minutes if X has some hundreds of monomials */
#include "tram/prove/generate/refine.h"

#include "tram/machine/machine.h"
#include "tram/prove/split/choice.h"
#include "tram/prove/split/membership.h"
#include "tram/prove/terms.h"

/* The most monomials that a conclusion should have, and the most splits of one case for each purpose. */
enum { WIDTH_WANTED = 24, SPLITS_FOR_WIDTH = 32, SPLITS_FOR_TRUTH = 1000 };

typedef struct {
    const Problem *problem;
    Chooser chooser;
    size_t splits;
} Refiner;

/* A split on an `==` that the user's module would decide too soon, if that keeps the claim from being true there. */
static Move hasty_comparison(Refiner *refiner, const Case *given)
{
    Workspace *space = refiner->problem->space;
    Machine *machine = space->goal.library->machine;
    Patterns sides = {0};
    machine_clear_memo(machine);
    space->caution->hasty = &sides;
    const Pattern *rest =
        workspace_reduce(space, given->goal, under_premises(space, given->premises, refiner->problem->claim));
    space->caution->hasty = NULL;
    machine_clear_memo(machine);
    Move move = {0};
    for (size_t i = 0; rest != space->truth && !move_exists(move) && i < sides.count; i += 2) {
        const Pattern *equality = workspace_connect(space, "_ = _", workspace_share(space, sides.items[i]),
                                                    workspace_share(space, sides.items[i + 1]));
        move = choose_in_formula(&refiner->chooser, given, workspace_reduce(space, given->goal, equality));
    }
    return move;
}

static Move narrowing(Refiner *refiner, const Case *given)
{
    Workspace *space = refiner->problem->space;
    const Pattern *conclusion = workspace_reduce(space, given->goal, conclusion_of(refiner->problem->claim));
    size_t monomials = 1;
    for (const Pattern *rest = conclusion; is_standard(rest, "_ xor _"); rest = rest->arguments[1])
        monomials++;
    bool is_wide = monomials > WIDTH_WANTED || map_get(&space->outlines, conclusion);
    Move move = is_wide ? choose_in_formula(&refiner->chooser, given, conclusion) : (Move){0};
    /* An assumption may hide the very term that an equation needed to see. */
    for (size_t half = 0; half < move_halves(move); half++) {
        Case part = move_half(space, *given, move, half);
        if (workspace_reduce(space, part.goal, under_premises(space, part.premises, refiner->problem->claim)) !=
            space->truth)
            return (Move){0};
    }
    return move;
}

static void add_leaves(Refiner *refiner, Case given, Analysis *analysis)
{
    Workspace *space = refiner->problem->space;
    stack_check();
    Move move = {0};
    if (space->caution->memberships.count)
        move = (Move){spelt_membership(space, &given, refiner->problem->rests, true), .holds = true};
    if (!move_exists(move) && space->caution->compares && refiner->splits < SPLITS_FOR_TRUTH)
        move = hasty_comparison(refiner, &given);
    if (!move_exists(move) && refiner->splits < SPLITS_FOR_WIDTH)
        move = narrowing(refiner, &given);
    if (move_exists(move))
        refiner->splits++;
    else
        PUSH(analysis->leaves, (Leaf){given.facts, given.premises, .rest = space->truth});
    for (size_t half = 0; half < move_halves(move); half++)
        add_leaves(refiner, move_half(space, given, move, half), analysis);
}

void refine(const Problem *problem, Case closed, Analysis *analysis)
{
    Refiner refiner = {problem, .chooser = {problem->space, problem->step, .trusting = problem->trusting}};
    add_leaves(&refiner, closed, analysis);
}
