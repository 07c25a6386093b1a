/* Draws equations and transitions.
 *
 * An equation's right side uses only earlier operators, or its own with a smaller first argument, so nearly every goal
 * terminates. The naive rewriter weeds out the rest. */
#include "tests/random/generator.h"

/* Where identities nest at the top of a left side, CafeOBJ matches too much, and so settles nothing. */
static bool nests_identities(const Specification *specification, const Tree *left)
{
    int identity = specification->operators[left->head].identity;
    for (int i = 0; identity && i < 2; i++) {
        int part = left->arguments[i]->head;
        if (part == identity || specification->operators[part].identity)
            return true;
    }
    return false;
}

static bool same_tree(const Specification *specification, const Tree *one, const Tree *other)
{
    if (!one || !other)
        return one == other;
    bool same = one->head == other->head && one->number == other->number && one->sort == other->sort;
    for (int i = 0; same && i < specification->operators[one->head].arity; i++)
        same = same_tree(specification, one->arguments[i], other->arguments[i]);
    return same;
}

/* CafeOBJ moves or drops an equation that is written twice, which shows if the equations are not confluent. */
static bool is_repeated(const Specification *specification, const Equation *equation)
{
    for (int i = 0; i < specification->equation_count; i++) {
        const Equation *earlier = &specification->equations[i];
        if (same_tree(specification, earlier->left, equation->left) &&
            same_tree(specification, earlier->right, equation->right) &&
            same_tree(specification, earlier->condition, equation->condition))
            return true;
    }
    return false;
}

static void choose_favourite(Generator *generator)
{
    if (generator->variable_count && uses(generator, FEATURE_SHARING, 80))
        generator->favourite = generator->variables[below(generator, generator->variable_count)];
}

typedef enum { AXIOM_CASE, AXIOM_CATCH_ALL, AXIOM_TRANSITION } AxiomForm;

static Tree *draw_left_side(Generator *generator, int head, const Typing *typing, AxiomForm form)
{
    Tree *left = tree_new(generator->specification, head);
    for (int i = 0; i < generator->specification->operators[head].arity; i++) {
        unsigned variable_percent = form == AXIOM_CATCH_ALL ? 100 : i || form == AXIOM_TRANSITION ? 65 : 25;
        bool plain = form == AXIOM_CATCH_ALL && chance(generator, 70);
        left->arguments[i] = plain ? new_variable(generator, typing->arguments[i])
                                   : draw_pattern(generator, typing->arguments[i], 2, variable_percent);
        if (i == 0 && left->arguments[i]->head != OPERATOR_VARIABLE)
            generator->smaller_count = generator->variable_count;
    }
    return left;
}

static void add_axiom(Generator *generator, int head, Layer layer, AxiomForm form)
{
    Specification *specification = generator->specification;
    const Function *declared = &specification->operators[head];
    /* Transitions may go round in circles, or on for ever. */
    int limit = form == AXIOM_TRANSITION && chance(generator, 40) ? specification->operator_count : head;
    enter_scope(generator, layer, limit > generator->constants_end ? limit : generator->constants_end);

    const Typing *typing = form == AXIOM_CATCH_ALL ? &declared->typings[0] : draw_typing(generator, head);
    Equation equation = {draw_left_side(generator, head, typing, form), .layer = layer,
                         .transition = form == AXIOM_TRANSITION};
    if (nests_identities(specification, equation.left))
        return;

    generator->recursive = declared->arity && !declared->mixfix ? head : 0;
    choose_favourite(generator);
    if (form != AXIOM_CATCH_ALL && uses(generator, FEATURE_CONDITIONS, 35))
        equation.condition = draw_term(generator, TRUTH_SORT, 2);
    if (equation.condition && equation.condition->head == OPERATOR_TRUE)
        equation.condition = NULL;
    int sort = uses(generator, FEATURE_RISING_SORTS, 25) ? specification->kinds[typing->result] : typing->result;
    equation.right = draw_term(generator, sort, below(generator, equation.transition ? 3 : 4));
    if (!is_repeated(specification, &equation))
        specification->equations[specification->equation_count++] = equation;
}

static int count_of(const Specification *specification, const Tree *tree, int head)
{
    int count = tree->head == head;
    for (int i = 0; i < specification->operators[tree->head].arity; i++)
        count += count_of(specification, tree->arguments[i], head);
    return count;
}

/* The step of a loop: `f(c(X), ...) = ... f(X, ...) ...`, or the same on a number with a condition or an `if`. */
static void add_step(Generator *generator, int head, Layer layer)
{
    Specification *specification = generator->specification;
    const Function *declared = &specification->operators[head];
    const Typing *typing = &declared->typings[0];
    enter_scope(generator, layer, head);
    Equation equation = {.left = tree_new(specification, head), .layer = layer};
    for (int i = 0; i < declared->arity; i++)
        equation.left->arguments[i] = new_variable(generator, typing->arguments[i]);
    choose_favourite(generator);
    Tree *base = draw_term(generator, typing->result, 1), *count = generator->count = generator->variables[0];
    if (count->sort == TOP_SORT) {
        equation.left->arguments[0] = tree_of(specification, generator->successor, count, NULL);
    } else {
        equation.condition = tree_of(specification, OPERATOR_LESS, tree_of_number(specification, 0), count);
        generator->count = tree_of(specification, count->sort == INTEGER_SORT ? OPERATOR_MINUS : OPERATOR_DISTANCE,
                                   count, tree_of_number(specification, 1));
    }
    generator->recursive = head;
    equation.right = draw_term(generator, typing->result, LOOP_DEPTH);
    for (int left = 3; left > 0 && count_of(specification, equation.right, head) < 2; left--)
        equation.right = draw_term(generator, typing->result, LOOP_DEPTH);
    if (equation.condition && chance(generator, 60)) {
        equation.right = tree_of(specification, OPERATOR_IF, equation.condition, equation.right);
        equation.right->arguments[2] = base;
        equation.condition = NULL;
    }
    specification->equations[specification->equation_count++] = equation;
}

static void add_definition(Generator *generator, int head)
{
    const Function *declared = &generator->specification->operators[head];
    bool defined = head >= generator->first_defined;
    Layer layer = below(generator, 2);
    if (declared->loops)
        add_step(generator, head, layer);
    /* An operator whose one equation takes everything leaves its arguments unreduced. */
    bool lazy = defined && !declared->loops && chance(generator, 25);
    int cases = lazy ? 0 : !declared->loops + below(generator, defined && declared->arity ? 3 : 2);
    for (; cases > 0; cases--)
        add_axiom(generator, head, chance(generator, 15) ? LAYER_MODULE : layer, AXIOM_CASE);
    bool numeric = declared->typings[0].result != TRUTH_SORT && declared->typings[0].result < TOP_SORT;
    if (lazy || (defined && chance(generator, numeric || declared->loops ? 85 : 55)))
        add_axiom(generator, head, layer, AXIOM_CATCH_ALL);
}

static void add_alias(Generator *generator, int head)
{
    Specification *specification = generator->specification;
    enter_scope(generator, LAYER_LIBRARY, generator->constants_end);
    Tree *value = generator->values[head] =
        draw_term(generator, draw_subsort(generator, specification->operators[head].typings[0].result), 0);
    specification->equations[specification->equation_count++] =
        (Equation){tree_new(specification, head), .right = value};
}

static void add_copier(Generator *generator, int head)
{
    Specification *specification = generator->specification;
    const Typing *typing = &specification->operators[head].typings[0];
    enter_scope(generator, LAYER_LIBRARY, head);
    Tree *variable = generator->favourite = new_variable(generator, typing->arguments[0]), *right = NULL;
    for (int left = 8; left > 0 && !(right && count_of(specification, right, OPERATOR_VARIABLE) > 1); left--)
        right = draw_term(generator, typing->result, 2 + chance(generator, 30));
    specification->equations[specification->equation_count++] =
        (Equation){tree_of(specification, head, variable, NULL), .right = right};
}

/* `endless = more(endless)`, where `more` reduces its argument. */
static void add_divergence(Generator *generator)
{
    Specification *specification = generator->specification;
    generator->endless = specification->operator_count;
    add_operator(generator, "endless", 0, TOP_SORT);
    add_operator(generator, "more", 1, TOP_SORT)->typings[0].arguments[0] = TOP_SORT;
    Tree *endless = tree_new(specification, generator->endless);
    specification->equations[specification->equation_count++] =
        (Equation){endless, .right = tree_of(specification, generator->endless + 1, endless, NULL)};
}

/* One of the user's below `limit`. The first is the identity of every theory, and stays as it is. */
static int draw_head(Generator *generator, int limit)
{
    return OPERATOR_FIRST_FREE + 1 + below(generator, limit - OPERATOR_FIRST_FREE - 1);
}

void add_axioms(Generator *generator)
{
    Specification *specification = generator->specification;
    int defined_end = specification->operator_count;
    if (uses(generator, FEATURE_DIVERGENCE, 50))
        add_divergence(generator);
    for (int head = generator->constants_end; head < generator->first_defined; head++)
        if (head != generator->successor && chance(generator, specification->operators[head].mixfix ? 40 : 8))
            add_definition(generator, head);
    for (int head = generator->first_defined; head < generator->aliases_end; head++)
        add_alias(generator, head);
    for (int head = generator->aliases_end; head < generator->copiers_end; head++)
        add_copier(generator, head);
    for (int head = generator->copiers_end; head < defined_end; head++)
        add_definition(generator, head);
    for (int left = specification->searches ? 3 + below(generator, 6) : 0; left > 0; left--) {
        int head = draw_head(generator, chance(generator, 15) ? defined_end : generator->first_defined);
        add_axiom(generator, head, below(generator, 2), AXIOM_TRANSITION);
    }
}

void add_passage(Generator *generator, Layer layer)
{
    if (chance(generator, 60))
        add_operator(generator, "n", 0, draw_sort(generator))->layer = layer;
    for (int left = 1 + below(generator, 3); left > 0; left--) {
        int head = draw_head(generator, generator->specification->operator_count);
        if (head != generator->endless)
            add_axiom(generator, head, layer, uses(generator, FEATURE_TRANSITIONS, 30) ? AXIOM_TRANSITION : AXIOM_CASE);
    }
}
