/* A case is split on the atoms of its claim (choice.h) until that is true, or has no atom left. The second is a *dead
 * end*, and there a rescue is tried, which is all or nothing. At each of its own dead ends it takes the first of these
 * that applies:
 *
 *     1. a split on a condition that holds up an equation, which needs no lemma
 *     2. an instance of a lemma that the facts make false
 *     3. an instance that closes the case after more splits, with only 1 and 2 to help
 *     4. the most telling instance, after which the rescue goes on in each case that it leaves
 *
 * If that fails, it is tried again with a membership spelt out (membership.h), and then with another.
 *
 * Much of what a rescue assumes turns out to be beside the point. So the proof of each half of a split is tried on the
 * whole, and the split is dropped if that works. A proof thus names only lemmas that it needs. */
#include "tram/prove/generate/solve.h"

#include "tram/prove/generate/refine.h"
#include "tram/prove/split/choice.h"
#include "tram/prove/split/membership.h"

/* Effort is counted in reductions, so that it is the same on every machine. Once a problem has an open case there will
 * be no proof, and later rescues only spare the user some cases that are not the real trouble. */
enum {
    EFFORT_PER_PROBLEM = 5 * 1000 * 1000,
    EFFORT_PER_RESCUE = 100 * 1000,
    EFFORT_AFTER_FAILURE = 5 * 1000,
    ENDLESS_LIMIT = 8,
    DEPTH_LIMIT = 400,    /* of splits */
    REVIEW_LIMIT = 100,   /* for one case */
    INSTANCES_TRIED = 24, /* in step 3 */
    INSTANCES_TAKEN = 16  /* in step 4, one after another */
};

/* A split, an equation that follows without one, or a leaf. */
typedef struct Tree {
    Move move;
    const struct Tree *halves[2]; /* if the atom is true, and if it is false */
    Case given;                   /* of a leaf */
    const Pattern *rest;          /* likewise; NULL elsewhere */
} Tree;

typedef struct {
    Problem problem;
    Workspace *space;
    Chooser chooser;
    size_t deadline; /* of the rescue under way */
    size_t open;
} Solver;

/* How far a rescue may still go. */
typedef struct {
    unsigned instances; /* that it may take in steps 3 and 4 */
    Lemmas lemmas;
} Means;

static bool is_spent(const Solver *solver, const Case *given, size_t deadline)
{
    const Workspace *space = solver->space;
    return space->reductions > deadline || space->endless > ENDLESS_LIMIT || given->split.count > DEPTH_LIMIT;
}

/* What the claim comes to in the case, which is brought up to date on the way. */
static const Pattern *rest_of(Solver *solver, Case *given, Move *move)
{
    Workspace *space = solver->space;
    for (int review = 0;; review++) {
        if (!case_drop_premises(space, given))
            return space->truth;
        size_t endless = space->endless;
        const Pattern *rest =
            workspace_reduce(space, given->goal, under_premises(space, given->premises, solver->problem.claim));
        if (rest == space->truth || space->endless > endless)
            return rest;
        *move = choose_in_formula(&solver->chooser, given, rest);
        if (move_exists(*move) || review == REVIEW_LIMIT || !case_review(space, given))
            return rest;
    }
}

/* A closed leaf keeps only the premises that it needs. */
static const Tree *leaf_of(Solver *solver, const Case *given, const Pattern *rest)
{
    Workspace *space = solver->space;
    Premises needed = given->premises;
    for (size_t i = needed.count; rest == space->truth && i-- > 0;) {
        Premises fewer = {0};
        EACH (premise, needed)
            if (premise_index != i)
                PUSH(fewer, premise);
        if (workspace_reduce(space, given->goal, under_premises(space, fewer, solver->problem.claim)) == space->truth)
            needed = fewer;
    }
    Tree *leaf = NEW(Tree, .given = *given, .rest = rest);
    leaf->given.premises = needed;
    return leaf;
}

/* Proving a case as another was proved. Each function gives NULL if that fails. */

static const Tree *replay_leaf(Solver *solver, const Tree *leaf, Case given)
{
    EACH (premise, leaf->given.premises)
        if (premise.lemma)
            given = case_with_premise(given, premise);
    const Pattern *rest = rest_of(solver, &given, &(Move){0});
    return rest == solver->space->truth ? leaf_of(solver, &given, rest) : NULL;
}

static const Tree *replay(Solver *solver, const Tree *tree, Case given)
{
    Workspace *space = solver->space;
    if (!move_exists(tree->move))
        return replay_leaf(solver, tree, given);
    /* A move with one half may rest on the very split that is to be dropped. */
    if (move_halves(tree->move) == 1)
        return NULL;
    stack_check();
    const Pattern *atom = workspace_reduce(space, given.goal, tree->move.atom);
    if (atom == space->truth || atom == space->falsehood)
        return replay(solver, tree->halves[atom == space->falsehood], given);
    if (atom != tree->move.atom)
        return NULL;
    Tree *copy = NEW(Tree, .move = tree->move);
    for (size_t half = 0; half < 2; half++) {
        copy->halves[half] = replay(solver, tree->halves[half], move_half(space, given, tree->move, half));
        if (!copy->halves[half])
            return NULL;
    }
    return copy;
}

/* Rescues. Each function gives NULL unless it closes every case. */

static const Tree *rescue(Solver *solver, Case given, Means means);

static const Tree *rescue_by_move(Solver *solver, Case given, Move move, Means means)
{
    Tree *tree = NEW(Tree, .move = move);
    for (size_t half = 0; half < move_halves(move); half++) {
        tree->halves[half] = rescue(solver, move_half(solver->space, given, move, half), means);
        if (!tree->halves[half])
            return NULL;
        const Tree *shorter = move_halves(move) == 2 ? replay(solver, tree->halves[half], given) : NULL;
        if (shorter)
            return shorter;
    }
    return tree;
}

static const Tree *rescue_with(Solver *solver, Case given, Premise instance, Means means)
{
    if (instance.lemma->witnesses.count) {
        Lemmas others = {0};
        EACH (lemma, means.lemmas)
            if (lemma != instance.lemma)
                PUSH(others, lemma);
        means.lemmas = others;
    }
    return rescue(solver, case_with_premise(given, instance), means);
}

static const Tree *rescue_by_lemma(Solver *solver, Case given, Means means)
{
    bool refutes;
    Premises instances = find_instances(solver->space, &given, means.lemmas, solver->problem.terms, &refutes);
    if (refutes)
        return rescue_with(solver, given, instances.items[0], means);
    if (!means.instances || !instances.count)
        return NULL;
    /* Further down, step 4 has been found to be needed, and step 3 would only repeat its failures. */
    size_t tried = means.instances == INSTANCES_TAKEN ? INSTANCES_TRIED : 0;
    for (size_t i = 0; i < instances.count && i < tried; i++) {
        const Tree *tree = rescue_with(solver, given, instances.items[i], (Means){.lemmas = means.lemmas});
        if (tree)
            return tree;
    }
    means.instances--;
    return rescue_with(solver, given, instances.items[0], means);
}

static const Tree *rescue(Solver *solver, Case given, Means means)
{
    stack_check();
    if (is_spent(solver, &given, solver->deadline))
        return NULL;
    Move move = {0};
    const Pattern *rest = rest_of(solver, &given, &move);
    if (rest == solver->space->truth)
        return leaf_of(solver, &given, rest);
    if (!move_exists(move))
        move = choose_in_conditions(&solver->chooser, &given, rest);
    return move_exists(move) ? rescue_by_move(solver, given, move, means) : rescue_by_lemma(solver, given, means);
}

static const Tree *rescue_afresh(Solver *solver, Case given, size_t effort)
{
    solver->deadline = solver->space->reductions + effort;
    const Tree *tree = rescue(solver, given, (Means){INSTANCES_TAKEN, solver->problem.lemmas});
    if (tree)
        return tree;
    Move move = {spelt_membership(solver->space, &given, solver->problem.rests, false), .holds = true};
    if (!move.atom)
        return NULL;
    tree = rescue_afresh(solver, move_half(solver->space, given, move, 0), effort / 2);
    return tree ? NEW(Tree, move, .halves = {tree}) : NULL;
}

/* The proof. */

static const Tree *prove(Solver *solver, Case given)
{
    Workspace *space = solver->space;
    stack_check();
    Move move = {0};
    const Pattern *rest = rest_of(solver, &given, &move);
    if (rest == space->truth)
        return leaf_of(solver, &given, rest);
    bool spent = is_spent(solver, &given, EFFORT_PER_PROBLEM);
    if (move_exists(move) && !spent) {
        Tree *tree = NEW(Tree, .move = move);
        for (size_t half = 0; half < move_halves(move); half++)
            tree->halves[half] = prove(solver, move_half(solver->space, given, move, half));
        return tree;
    }
    size_t effort = solver->open ? EFFORT_AFTER_FAILURE : EFFORT_PER_RESCUE;
    const Tree *rescued = spent ? NULL : rescue_afresh(solver, given, effort);
    solver->open += !rescued;
    return rescued ? rescued : leaf_of(solver, &given, rest);
}

static void collect_leaves(Solver *solver, const Tree *tree, Analysis *analysis)
{
    if (tree->rest == solver->space->truth)
        refine(&solver->problem, tree->given, analysis);
    else if (tree->rest)
        PUSH(analysis->leaves, (Leaf){tree->given.facts, tree->given.premises, .rest = tree->rest});
    for (size_t half = 0; half < 2 && tree->halves[half]; half++)
        collect_leaves(solver, tree->halves[half], analysis);
}

Analysis solve(Problem problem)
{
    Solver solver = {problem, problem.space, .chooser = {problem.space, problem.step, .trusting = problem.trusting}};
    const Tree *tree = prove(&solver, (Case){.goal = problem.space->goal});
    Analysis analysis = {.open = solver.open, .met_otherwise = solver.chooser.met_otherwise};
    collect_leaves(&solver, tree, &analysis);
    return analysis;
}
