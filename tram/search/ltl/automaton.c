#include "tram/search/ltl/automaton.h"

/* A decision tree, which grows a branch for each new way in which the propositions turn out. */
struct Decision {
    uint32_t proposition; /* NUMBER_NONE in a leaf */
    Decision *branches[2];
    AutomatonMoves moves;
};

/* The ways in which a formula can be met at this point. Each is a set of obligations for the next point, followed by a
 * set of promises. None includes another, since the one that asks for less would do. */
typedef VECTOR(const uint64_t *) Ways;

/* The work on one state, under one valuation. */
typedef struct {
    const Automaton *automaton;
    size_t width; /* of a way */
    Valuation valuation;
    Decision **place; /* how far the questions so far lead in the state's tree */
    uint64_t *asked;  /* propositions */
    uint64_t *expanded;
    Ways *ways; /* by formula, if it is expanded */
} Expansion;

/* Adds a formula with what it implies at once. So {[] <> P} and {[] <> P, <> P}, which move alike, are one state. */
static void oblige(const Formulas *formulas, uint64_t *obligations, uint32_t number)
{
    stack_check();
    if (bits_have(obligations, number))
        return;
    bits_add(obligations, number);
    Formula formula = formulas->all.items[number];
    if (formula.kind == FORMULA_AND)
        oblige(formulas, obligations, formula.left);
    if (formula.kind == FORMULA_AND || formula.kind == FORMULA_RELEASE)
        oblige(formulas, obligations, formula.right);
}

/* Ways. */

static void add_way(const Expansion *expansion, Ways *ways, const uint64_t *way)
{
    stack_check();
    EACH (other, *ways)
        if (bits_are_within(other, way, expansion->width))
            return;
    size_t kept = 0;
    EACH (other, *ways)
        if (!bits_are_within(way, other, expansion->width))
            ways->items[kept++] = other;
    ways->count = kept;
    PUSH(*ways, way);
}

static Ways only_way(const uint64_t *way)
{
    Ways ways = {0};
    PUSH(ways, way);
    return ways;
}

static Ways ways_of_truth(const Expansion *expansion, bool truth)
{
    return truth ? only_way(bits_new(expansion->width)) : (Ways){0};
}

static bool is_met(const Expansion *expansion, Ways ways)
{
    return ways.count && bits_are_empty(ways.items[0], expansion->width);
}

/* `until` is the number of what is promised, or NUMBER_NONE. */
static Ways put_off(const Expansion *expansion, uint32_t formula, uint32_t until)
{
    uint64_t *way = bits_new(expansion->width);
    oblige(expansion->automaton->formulas, way, formula);
    if (until != NUMBER_NONE)
        bits_add(way + expansion->automaton->states.width, until);
    return only_way(way);
}

static Ways either(const Expansion *expansion, Ways ones, Ways others)
{
    Ways ways = {0};
    EACH (one, ones)
        PUSH(ways, one);
    EACH (other, others)
        add_way(expansion, &ways, other);
    return ways;
}

static Ways both(const Expansion *expansion, Ways ones, Ways others)
{
    Ways ways = {0};
    EACH (one, ones) {
        EACH (other, others) {
            uint64_t *way = bits_new(expansion->width);
            for (size_t i = 0; i < expansion->width; i++)
                way[i] = one[i] | other[i];
            add_way(expansion, &ways, way);
        }
    }
    return ways;
}

/* Expansion. */

/* The same answers lead to the same next question, so a question that is in the tree already is this one. */
static bool ask(Expansion *expansion, uint32_t proposition)
{
    bool holds = expansion->valuation.holds(expansion->valuation.context, proposition);
    if (!bits_have(expansion->asked, proposition)) {
        bits_add(expansion->asked, proposition);
        if (!*expansion->place)
            *expansion->place = NEW(Decision, .proposition = proposition);
        expansion->place = &(*expansion->place)->branches[holds];
    }
    return holds;
}

static Ways expand(Expansion *expansion, uint32_t number);

/* Each connective looks at its second part only if the first leaves the matter open. */
static Ways expand_top(Expansion *expansion, uint32_t number)
{
    Formula formula = expansion->automaton->formulas->all.items[number];
    Ways first, later;
    switch (formula.kind) {
    case FORMULA_TRUE:
    case FORMULA_FALSE: return ways_of_truth(expansion, formula.kind == FORMULA_TRUE);
    case FORMULA_HOLDS:
    case FORMULA_FAILS:
        return ways_of_truth(expansion, ask(expansion, formula.left) == (formula.kind == FORMULA_HOLDS));
    case FORMULA_NEXT: return put_off(expansion, formula.right, NUMBER_NONE);
    case FORMULA_AND:
        first = expand(expansion, formula.left);
        return first.count ? both(expansion, first, expand(expansion, formula.right)) : first;
    case FORMULA_OR:
        first = expand(expansion, formula.left);
        return is_met(expansion, first) ? first : either(expansion, first, expand(expansion, formula.right));
    case FORMULA_UNTIL: /* F U G is G \/ (F /\ O (F U G)) */
        first = expand(expansion, formula.right);
        if (is_met(expansion, first))
            return first;
        later = put_off(expansion, number, expansion->automaton->until_numbers[number]);
        return either(expansion, first, both(expansion, expand(expansion, formula.left), later));
    default: /* F R G is G /\ (F \/ O (F R G)) */
        first = expand(expansion, formula.right);
        if (!first.count)
            return first;
        later = put_off(expansion, number, NUMBER_NONE);
        return both(expansion, first, either(expansion, expand(expansion, formula.left), later));
    }
}

static Ways expand(Expansion *expansion, uint32_t number)
{
    stack_check();
    if (!bits_have(expansion->expanded, number)) {
        expansion->ways[number] = expand_top(expansion, number);
        bits_add(expansion->expanded, number);
    }
    return expansion->ways[number];
}

/* One way, which has only the bits that tell of fairness. */
static Ways observe_fairness(Expansion *expansion)
{
    const Automaton *automaton = expansion->automaton;
    uint64_t *way = bits_new(expansion->width);
    EACH (fairness, automaton->formulas->fairness) {
        if (expand(expansion, fairness.disabled).count)
            bits_add(way + automaton->states.width, automaton_disabled_bit(automaton, fairness_index));
        if (!expand(expansion, fairness.taken).count)
            bits_add(way + automaton->states.width, automaton_untaken_bit(automaton, fairness_index));
    }
    return only_way(way);
}

/* States. */

uint32_t automaton_enter(Automaton *automaton, const uint64_t *obligations)
{
    uint32_t state = numbering_enter(&automaton->states, obligations);
    if (state == automaton->decided.count)
        PUSH(automaton->decided, NULL);
    return state;
}

static AutomatonMoves work_out_moves(Automaton *automaton, uint32_t state, Valuation valuation)
{
    const Formulas *formulas = automaton->formulas;
    size_t width = automaton->states.width;
    Expansion expansion = {.automaton = automaton,
                           .width = width + automaton->promises.width,
                           .valuation = valuation,
                           .place = &automaton->decided.items[state],
                           .asked = bits_new(bits_width(formulas->proposition_count)),
                           .expanded = bits_new(width),
                           .ways = NEW_ARRAY(Ways, formulas->all.count)};
    /* An obligation that a greater one implies has been dealt with as a part of that. */
    uint64_t *done = bits_new(width);
    Ways ways = ways_of_truth(&expansion, true);
    for (uint32_t number = (uint32_t)formulas->all.count; ways.count && number-- > 0;) {
        if (bits_have(numbering_key(&automaton->states, state), number) && !bits_have(done, number)) {
            ways = both(&expansion, ways, expand(&expansion, number));
            oblige(formulas, done, number);
        }
    }

    if (ways.count)
        ways = both(&expansion, ways, observe_fairness(&expansion));

    Decision *leaf = *expansion.place = NEW(Decision, .proposition = NUMBER_NONE);
    EACH (way, ways)
        PUSH(leaf->moves,
             (AutomatonMove){automaton_enter(automaton, way), numbering_enter(&automaton->promises, way + width)});
    return leaf->moves;
}

AutomatonMoves automaton_moves(Automaton *automaton, uint32_t state, Valuation valuation)
{
    const Decision *decision = automaton->decided.items[state];
    while (decision && decision->proposition != NUMBER_NONE)
        decision = decision->branches[valuation.holds(valuation.context, decision->proposition)];
    return decision ? decision->moves : work_out_moves(automaton, state, valuation);
}

Automaton automaton_of(const Formulas *formulas)
{
    Automaton automaton = {.formulas = formulas,
                           .states.width = bits_width(formulas->all.count),
                           .until_numbers = numbers_unset(formulas->all.count)};
    EACH (formula, formulas->all)
        if (formula.kind == FORMULA_UNTIL)
            automaton.until_numbers[formula_index] = (uint32_t)automaton.until_count++;
    automaton.promises.width = bits_width(automaton_spare_bit(&automaton));

    uint64_t *obligations = bits_new(automaton.states.width);
    oblige(formulas, obligations, formulas->root);
    automaton_enter(&automaton, obligations);
    return automaton;
}
