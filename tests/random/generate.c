/* Draws a seed's features and its goals. */
#include "tests/random/generator.h"
#include "tests/random/naive/naive.h"

#include <stdlib.h>

enum { GOAL_TRIES = 3 };

static Tree *draw_subject(Generator *generator)
{
    const Function *operators = generator->specification->operators;
    int head = generator->aliases_end + below(generator, generator->limit - generator->aliases_end);
    for (int left = 3; left > 0 && !operators[head].loops && uses(generator, FEATURE_LOOPS, 70); left--)
        head = generator->copiers_end + below(generator, generator->limit - generator->copiers_end);
    int depth = head < generator->copiers_end ? 1 + chance(generator, 30) : 2 + below(generator, 3);
    if (operators[head].layer > generator->layer || chance(generator, 25))
        return draw_term(generator, chance(generator, 20) ? TRUTH_SORT : draw_sort(generator), depth);
    Tree *call = draw_application(generator, head, draw_typing(generator, head), depth);
    return uses(generator, FEATURE_COMPARISONS, 45) ? draw_twin_comparison(generator, call) : call;
}

/* A target that is one variable takes every state, so the solutions are then the whole space. */
static SearchGoal draw_search(Generator *generator, int kind)
{
    SearchGoal search = {.arrow = "*+!"[below(generator, 3)]};
    search.wanted = chance(generator, 65) ? 0 : 1 + below(generator, 3);
    search.depth = chance(generator, 35) ? 0 : 1 + below(generator, 4);
    search.target = draw_pattern(generator, kind, 2, 60);
    if (chance(generator, 30))
        search.condition = draw_term(generator, TRUTH_SORT, 2);
    return search;
}

static Goal draw_goal(Generator *generator, Layer layer, bool searches, bool executes)
{
    enter_scope(generator, layer, generator->specification->operator_count);
    if (!searches)
        return (Goal){draw_subject(generator), layer, .executes = executes};
    int kind = chance(generator, 70) ? TOP_SORT : generator->specification->kinds[draw_sort(generator)];
    Tree *start = draw_term(generator, kind, 2 + below(generator, 2));
    return (Goal){start, layer, .search = draw_search(generator, kind)};
}

/* Takes the busiest of a few, if any of them ends. */
static void add_goal(Generator *generator, Layer layer)
{
    Specification *specification = generator->specification;
    bool searches = uses(generator, FEATURE_TRANSITIONS, 40), executes = uses(generator, FEATURE_TRANSITIONS, 40);
    Goal best = {0};
    for (int left = 1 + below(generator, GOAL_TRIES), most = -1; left > 0; left--) {
        int tree_count = specification->tree_count;
        Goal goal = draw_goal(generator, layer, searches, executes);
        Verdict verdict = naive_reduce(specification, &goal);
        if (verdict.answer && verdict.rewrites > most) {
            best = goal;
            most = verdict.rewrites;
        } else {
            specification->tree_count = tree_count;
        }
        free(verdict.answer);
    }
    if (best.term)
        specification->goals[specification->goal_count++] = best;
}

/* Returns whether any of them ends. */
static bool add_goals(Generator *generator, Layer layer, int count)
{
    int before = generator->specification->goal_count;
    for (; count > 0; count--)
        add_goal(generator, layer);
    return generator->specification->goal_count > before;
}

static unsigned draw_scattered_features(Generator *generator)
{
    /* These make a goal's work or its sorts richer, and leave a plan nearly as bold as it was. */
    const unsigned common = FEATURE_SUBSORTS | FEATURE_OVERLOADING | FEATURE_SYMBOLS | FEATURE_LOOPS | FEATURE_NUMBERS;
    unsigned features = 0, percent = 20 + 20 * (unsigned)below(generator, 3);
    for (unsigned feature = 1; feature < FEATURE_ALL; feature <<= 1)
        if (chance(generator, feature & common ? 60 : percent))
            features |= feature;
    return features;
}

/* When a shared argument is reduced shows only to something that looks at it while it is frozen. Chance alone would
 * seldom bring these together, and then among features that put a plan on its guard. */
static unsigned draw_lazy_features(Generator *generator)
{
    static const unsigned onlookers[] = {
        FEATURE_SUBSORTS | FEATURE_OVERLOADING,
        FEATURE_SUBSORTS | FEATURE_OVERLOADING | FEATURE_NUMBERS | FEATURE_SYMBOLS,
        FEATURE_THEORIES | FEATURE_COMPARISONS,
        FEATURE_CONNECTIVES | FEATURE_CONDITIONS | FEATURE_SYMBOLS | FEATURE_COMPARISONS,
    };
    return FEATURE_SHARING | FEATURE_FREEZING | onlookers[below(generator, 4)];
}

static unsigned draw_features(Generator *generator)
{
    int style = below(generator, 10);
    if (style < 4)
        return draw_scattered_features(generator);
    /* Only operators that recurse are worth a fork. */
    unsigned features = style < 8 ? draw_lazy_features(generator) : FEATURE_LOOPS | FEATURE_GROUPS;
    for (int left = below(generator, style < 8 ? 3 : 8); left > 0; left--)
        features |= 1U << below(generator, FEATURE_COUNT);
    return features;
}

Specification *generate(uint64_t seed, unsigned allowed_features, int goal_count)
{
    Generator generator = {.random = {seed}};
    generator.features = draw_features(&generator) & allowed_features;
    int number_sort = chance(&generator, 70) ? INTEGER_SORT : NATURAL_SORT;
    generator.specification = specification_new(seed, generator.features & FEATURE_NUMBERS ? number_sort : 0);
    generator.specification->searches = generator.features & FEATURE_TRANSITIONS;
    add_signature(&generator);
    add_axioms(&generator);
    if (!(generator.features & FEATURE_PASSAGES)) {
        add_goals(&generator, LAYER_MODULE, goal_count);
        return generator.specification;
    }

    add_goals(&generator, LAYER_MODULE, goal_count * 3 / 8);
    for (Layer layer = LAYER_PASSAGE; layer <= LAYER_LATE_PASSAGE; layer++) {
        add_passage(&generator, layer);
        /* Only a reduction separates the two parts of a passage. */
        if (!add_goals(&generator, layer, goal_count / 4))
            break;
    }
    add_goals(&generator, LAYER_MODULE, goal_count / 8);
    return generator.specification;
}
