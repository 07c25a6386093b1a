#include "tests/random/shrink.h"

#include "tests/random/naive/naive.h"
#include "tests/random/trial.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    Specification *specification;
    bool native;
    const char *finding;
    const char **latest; /* shared with the process that runs a trial */
    bool shrunk;
} Shrinker;

/* The name of the check that fails, or NULL. A trial may crash, so it has a process of its own. */
static const char *finding_of(const Shrinker *shrinker)
{
    *shrinker->latest = "crash";
    pid_t child = fork();
    if (child == 0) {
        *shrinker->latest = run_trial(shrinker->specification, shrinker->native, fopen("/dev/null", "w")).first_finding;
        _exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, NULL, 0) < 0)
        abort();
    return *shrinker->latest;
}

/* Whether the generator could have made these goals. */
static bool is_fair(Specification *specification)
{
    bool fair = specification->goal_count > 0, separated = false;
    for (int i = 0; fair && i < specification->goal_count; i++) {
        const Goal *goal = &specification->goals[i];
        Verdict verdict = naive_reduce(specification, goal);
        separated |= goal->layer == LAYER_PASSAGE;
        fair = verdict.answer && (separated || goal->layer != LAYER_LATE_PASSAGE);
        free(verdict.answer);
    }
    return fair;
}

/* Overwrites a part of the specification, and puts it back unless the finding stays. */
static bool try_change(Shrinker *shrinker, void *part, const void *changed, size_t size)
{
    if (memcmp(part, changed, size) == 0)
        return false;
    char original[size];
    memcpy(original, part, size);
    memcpy(part, changed, size);
    bool kept = is_fair(shrinker->specification) && finding_of(shrinker) == shrinker->finding;
    if (!kept)
        memcpy(part, original, size);
    shrinker->shrunk |= kept;
    return kept;
}

#define TRY(part, value) try_change(shrinker, &(part), &(__typeof__(part)){value}, sizeof(part))

static void drop_goals(Shrinker *shrinker)
{
    Specification *specification = shrinker->specification;
    for (int i = specification->goal_count; i-- > 0;) {
        Goal dropped = specification->goals[i], *place = &specification->goals[i];
        size_t size = (size_t)(specification->goal_count - 1 - i) * sizeof(Goal);
        memmove(place, place + 1, size);
        if (TRY(specification->goal_count, specification->goal_count - 1))
            continue;
        memmove(place + 1, place, size);
        *place = dropped;
    }
}

static int kind_of(const Specification *specification, Tree *tree)
{
    return specification->kinds[tree_sort(specification, tree) & ~ILL_SORTED];
}

/* Tries, in the place of a term, each outermost part of it that has its kind. */
static bool hoist(Shrinker *shrinker, Tree **place, Tree *within)
{
    const Specification *specification = shrinker->specification;
    for (int i = 0; i < specification->operators[within->head].arity; i++) {
        Tree *part = within->arguments[i];
        if (kind_of(specification, part) == kind_of(specification, *place) ? TRY(*place, part)
                                                                           : hoist(shrinker, place, part))
            return true;
    }
    return false;
}

static bool try_constants(Shrinker *shrinker, Tree **place)
{
    Specification *specification = shrinker->specification;
    for (int head = OPERATOR_NUMERAL; head < specification->operator_count; head++) {
        const Function *declared = &specification->operators[head];
        if (declared->arity || declared->layer != LAYER_LIBRARY)
            continue;
        Tree *constant = tree_new(specification, head);
        bool fits = head != OPERATOR_NUMERAL || specification->number_sort;
        if (fits && kind_of(specification, constant) == kind_of(specification, *place) && TRY(*place, constant))
            return true;
        specification->tree_count--;
    }
    return false;
}

static void shrink_term(Shrinker *shrinker, Tree **place)
{
    const Function *operators = shrinker->specification->operators;
    if (!*place || !operators[(*place)->head].arity || try_constants(shrinker, place))
        return;
    while (hoist(shrinker, place, *place))
        continue;
    for (int i = 0; i < operators[(*place)->head].arity; i++)
        shrink_term(shrinker, &(*place)->arguments[i]);
}

static void shrink_axioms(Shrinker *shrinker)
{
    Specification *specification = shrinker->specification;
    for (int i = specification->equation_count; i-- > 0;) {
        Equation *equation = &specification->equations[i];
        if (TRY(equation->layer, LAYER_NOWHERE) || equation->layer == LAYER_NOWHERE)
            continue;
        TRY(equation->condition, NULL);
        shrink_term(shrinker, &equation->condition);
        shrink_term(shrinker, &equation->right);
    }
}

static bool mentions(const Specification *specification, const Tree *tree, int head)
{
    bool found = tree && tree->head == head;
    for (int i = 0; tree && !found && i < specification->operators[tree->head].arity; i++)
        found = mentions(specification, tree->arguments[i], head);
    return found;
}

static bool is_used(const Specification *specification, int head)
{
    bool used = head == OPERATOR_FIRST_FREE;
    for (int i = 0; i < specification->equation_count; i++) {
        const Equation *equation = &specification->equations[i];
        const Tree *trees[] = {equation->left, equation->right, equation->condition};
        for (int k = 0; equation->layer != LAYER_NOWHERE && k < 3; k++)
            used |= mentions(specification, trees[k], head);
    }
    for (int i = 0; i < specification->goal_count; i++) {
        const Goal *goal = &specification->goals[i];
        const Tree *trees[] = {goal->term, goal->search.target, goal->search.condition};
        for (int k = 0; k < 3; k++)
            used |= mentions(specification, trees[k], head);
    }
    return used;
}

static void shrink_operators(Shrinker *shrinker)
{
    Specification *specification = shrinker->specification;
    for (int i = OPERATOR_FIRST_FREE; i < specification->operator_count; i++) {
        Function *head = &specification->operators[i];
        if (!is_used(specification, i)) {
            TRY(head->layer, LAYER_NOWHERE);
            continue;
        }
        TRY(head->memo, false);
        TRY(head->idem, false);
        TRY(head->step_count, 0);
        TRY(head->typing_count, 1);
    }
}

bool shrink(Specification *specification, bool native)
{
    Shrinker *shrinker = &(Shrinker){specification, .native = native};
    shrinker->latest = mmap(NULL, sizeof(char *), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    shrinker->finding = finding_of(shrinker);
    for (shrinker->shrunk = shrinker->finding; shrinker->shrunk;) {
        shrinker->shrunk = false;
        drop_goals(shrinker);
        shrink_axioms(shrinker);
        for (Goal *goal = specification->goals; goal < specification->goals + specification->goal_count; goal++) {
            TRY(goal->search.condition, NULL);
            shrink_term(shrinker, &goal->term);
        }
        shrink_operators(shrinker);
    }
    munmap(shrinker->latest, sizeof(char *));
    return shrinker->finding;
}
