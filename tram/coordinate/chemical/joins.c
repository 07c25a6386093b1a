/* Plans how a rule's partners are found, as a database plans a join. For
 *
 *     replace At:u:n, Link:u:v by At:v:(n + 1) if v > 0
 *
 * the second pattern gets a filter, which makes each test that concerns it alone, and gives the facets:
 *
 *     ceq filter(pair(Link, pair(U, V))) = tuple(U) if V > 0 .
 *
 * The atoms that pass it are indexed by the hash of U, so a new `At` meets only the links that start there. The two
 * sides of an `==` are facets too. An index only finds candidates, and the rule's test has the last word. This is the
 * scheme of TREAT (Miranker, 1987), and of compilers for Constraint Handling Rules. */
#include "tram/coordinate/chemical/lowering.h"

enum { FACETS_MOST = 16 };

/* Two facets that must be equal. */
typedef struct {
    FacetAt ends[2];
} Link;

typedef struct {
    const Pattern *pattern;
    Patterns fixed; /* the variables that are in no sub-solution, and so have one value for each atom */
    Patterns facets, tests;
} Side;

typedef struct {
    Builder *builder;
    ChemicalRule *rule;
    VECTOR(Side) sides; /* by position */
    VECTOR(Link) links;
} Planner;

static void add_fixed(const Builder *builder, Patterns *fixed, const Pattern *pattern)
{
    stack_check();
    if (pattern->kind == PATTERN_VARIABLE)
        variables_add(fixed, pattern);
    for (size_t i = 0; i < pattern->count && !term_has_core(builder, pattern, CORE_SOLUTION); i++)
        add_fixed(builder, fixed, pattern->arguments[i]);
}

/* Whether the term depends on that position's atom, and on no other. */
static bool is_fixed_by(const Side *side, const Pattern *term)
{
    Patterns variables = {0};
    variables_add(&variables, term);
    EACH (variable, variables)
        if (!variables_include(side->fixed, variable))
            return false;
    return variables.count;
}

/* Facets and links. */

static bool find_facet(Planner *planner, unsigned position, const Pattern *term, FacetAt *found)
{
    Patterns *facets = &planner->sides.items[position].facets;
    *found = (FacetAt){position, 0};
    while (found->facet < facets->count && facets->items[found->facet] != term)
        found->facet++;
    if (found->facet == facets->count && facets->count < FACETS_MOST)
        PUSH(*facets, term);
    return found->facet < facets->count;
}

/* Links each position that fixes `one` with each other that fixes `other`. */
static void add_links(Planner *planner, const Pattern *one, const Pattern *other)
{
    for (unsigned i = 0; i < planner->sides.count; i++) {
        if (!is_fixed_by(&planner->sides.items[i], one))
            continue;
        for (unsigned j = one == other ? i + 1 : 0; j < planner->sides.count; j++) {
            Link link;
            if (i != j && is_fixed_by(&planner->sides.items[j], other) && find_facet(planner, i, one, &link.ends[0]) &&
                find_facet(planner, j, other, &link.ends[1]))
                PUSH(planner->links, link);
        }
    }
}

/* Returns whether some filter makes the test. */
static bool add_requirement(Planner *planner, Requirement requirement)
{
    if (!requirement.is_cheap)
        return false;
    bool filtered = false;
    EACH (side, planner->sides) {
        if (is_fixed_by(&side, requirement.test)) {
            PUSH(planner->sides.items[side_index].tests, requirement.test);
            filtered = true;
        }
    }
    if (!filtered && requirement.sides[0])
        add_links(planner, requirement.sides[0], requirement.sides[1]);
    return filtered;
}

/* Steps. */

static unsigned index_on(ChemicalRule *rule, unsigned position, Facets key)
{
    EACH (index, rule->indexes)
        if (index.position == position && index.key.count == key.count &&
            (!key.count || memcmp(index.key.items, key.items, key.count * sizeof(FacetAt)) == 0))
            return (unsigned)index_index;
    PUSH(rule->indexes, (IndexPlan){position, key});
    return (unsigned)rule->indexes.count - 1;
}

/* The facets of the positions that are `bound`, with in `own` those that they are linked to at `position`. */
static Facets key_for(const Planner *planner, unsigned position, const bool *bound, Facets *own)
{
    Facets key = {0};
    bool taken[FACETS_MOST] = {false};
    EACH (link, planner->links) {
        bool turned = link.ends[1].position == position;
        FacetAt here = link.ends[turned], there = link.ends[!turned];
        if (here.position == position && bound[there.position] && !taken[here.facet]) {
            taken[here.facet] = true;
            PUSH(*own, here);
            PUSH(key, there);
        }
    }
    return key;
}

static bool holds_variable(const Pattern *pattern, const Pattern *variable)
{
    return pattern_mentions(pattern, variable->variable);
}

/* Of the pattern, only the way down to the variable, and the constants beside that. */
static const Pattern *path_to(const Builder *builder, const Pattern *pattern, const Pattern *variable)
{
    stack_check();
    if (!pattern->count)
        return pattern->kind != PATTERN_VARIABLE || pattern == variable ? pattern : builder_variable(builder->any);
    if (!holds_variable(pattern, variable))
        return builder_variable(builder->any);
    if (term_has_core(builder, pattern, CORE_SOLUTION)) {
        const Pattern *one = pattern->arguments[0];
        while (term_has_core(builder, one, CORE_BAG))
            one = one->arguments[!holds_variable(one->arguments[0], variable)];
        const Pattern *bag[] = {path_to(builder, one, variable), builder_variable(builder->bag)};
        return core_term(builder, CORE_SOLUTION, TERMS(core_term(builder, CORE_BAG, bag)));
    }
    Pattern *path = pattern_copy(pattern);
    for (size_t i = 0; i < pattern->count; i++)
        path->arguments[i] = path_to(builder, pattern->arguments[i], variable);
    return path;
}

/* It gives `both(both(false, V1), V2)` and so on, with a value of the variable for each match. */
static const Generated *define_probe(Builder *builder, const Pattern *pattern, const Pattern *variable)
{
    Patterns parameters = {0};
    PUSH(parameters, path_to(builder, pattern, variable));
    const Pattern *gathered = core_term(builder, CORE_BOTH, TERMS(builder_variable(builder->any), variable));
    size_t first = builder->axioms.count;
    const Generated *probe = builder_mention(builder, define_test(builder, parameters, gathered, NULL));
    builder->axioms.items[first].unit = TERM_FALSE;
    return probe;
}

/* A variable that the position fixes, and that a bound one has in a sub-solution. NULL if there is none. */
static const Pattern *probed_variable(const Planner *planner, unsigned position, const bool *bound, unsigned *probed)
{
    EACH (variable, planner->sides.items[position].fixed)
        for (*probed = 0; *probed < planner->sides.count; ++*probed)
            if (variable->variable->sort != planner->builder->bag && bound[*probed] &&
                holds_variable(planner->sides.items[*probed].pattern, variable))
                return variable;
    return NULL;
}

static JoinStep step_for(Planner *planner, unsigned position, const bool *bound)
{
    Facets own = {0};
    JoinStep step = {position, .key = key_for(planner, position, bound, &own)};
    step.index = index_on(planner->rule, position, own);
    const Pattern *variable = own.count ? NULL : probed_variable(planner, position, bound, &step.probed);
    FacetAt facet;
    if (variable && find_facet(planner, position, variable, &facet)) {
        PUSH(own, facet);
        step.probe_index = index_on(planner->rule, position, own);
        step.probe = define_probe(planner->builder, planner->sides.items[step.probed].pattern, variable);
    }
    return step;
}

/* How few candidates the position is likely to have. */
static size_t selectivity(const Planner *planner, unsigned position, const bool *bound)
{
    const Side *side = &planner->sides.items[position];
    size_t keys = key_for(planner, position, bound, &(Facets){0}).count;
    if (position == POSITION_RULE && !side->facets.count)
        return SIZE_MAX;
    if (keys)
        return 3 + keys;
    if (probed_variable(planner, position, bound, &(unsigned){0}))
        return 3;
    return side->pattern->count || side->pattern->kind == PATTERN_VARIABLE ? 1 : 2;
}

static JoinStep *steps_from(Planner *planner, unsigned first)
{
    size_t count = planner->sides.count;
    JoinStep *steps = NEW_ARRAY(JoinStep, count);
    bool *bound = NEW_ARRAY(bool, count);
    bound[first] = true;
    for (size_t i = 0; i + 1 < count; i++) {
        unsigned best = 0;
        size_t best_score = 0;
        for (unsigned position = 0; position < count; position++) {
            size_t score = bound[position] ? 0 : selectivity(planner, position, bound);
            if (score > best_score) {
                best = position;
                best_score = score;
            }
        }
        steps[i] = step_for(planner, best, bound);
        bound[best] = true;
    }
    return steps;
}

static void define_filter(Builder *builder, const Side *side, Position *position, bool is_rule)
{
    position->facet_count = (unsigned)side->facets.count;
    if (!side->facets.count && !side->tests.count && (is_rule || side->pattern->kind == PATTERN_VARIABLE))
        return;
    Patterns parameters = {0};
    PUSH(parameters, side->pattern);
    position->filter = builder_mention(builder, define_test(builder, parameters, tuple_term(builder, side->facets),
                                                            conjoined_terms(builder, side->tests)));
}

Patterns plan_joins(Builder *builder, ChemicalRule *rule, Patterns patterns, Requirements requirements)
{
    Planner planner = {builder, .rule = rule};
    Patterns variables = {0}, tests = {0};
    EACH (pattern, patterns) {
        PUSH(planner.sides, (Side){.pattern = pattern});
        add_fixed(builder, &LAST(planner.sides).fixed, pattern);
        variables_add(&variables, pattern);
    }
    EACH (variable, variables)
        add_links(&planner, variable, variable);
    EACH (requirement, requirements)
        if (!add_requirement(&planner, requirement))
            PUSH(tests, requirement.test);
    for (unsigned i = 0; i < patterns.count; i++)
        rule->positions.items[i].steps = steps_from(&planner, i);
    EACH (side, planner.sides)
        define_filter(builder, &side, &rule->positions.items[side_index], side_index == POSITION_RULE);
    return tests;
}
