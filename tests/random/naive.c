#include "tests/random/canonical.h"
#include "tests/random/rewriter.h"

#include <stdlib.h>
#include <string.h>

enum { FUEL = 20000, MOST_DEPTH = 100, MOST_RUNS = 100, MOST_ANSWER_SIZE = 300, TREES_KEPT_SPARE = 1000 };

void rewriter_spend(Rewriter *rewriter, bool within_bounds)
{
    if (!within_bounds || --rewriter->fuel < 0 || rewriter->specification->tree_count > MOST_TREES - TREES_KEPT_SPARE)
        longjmp(rewriter->give_up, 1);
}

static const Function *head_of(const Rewriter *rewriter, const Tree *tree)
{
    return &rewriter->specification->operators[tree->head];
}

static int choose(Rewriter *rewriter, int count)
{
    if (count < 2)
        return 0;
    rewriter_spend(rewriter, rewriter->choices_made < MOST_CHOICES);
    if (rewriter->choices_made == rewriter->choices_planned)
        rewriter->choices[rewriter->choices_planned++].taken = 0;
    rewriter->choices[rewriter->choices_made].count = count;
    return rewriter->choices[rewriter->choices_made++].taken;
}

static bool plan_next_run(Rewriter *rewriter)
{
    for (int last = rewriter->choices_planned - 1; last >= 0; last--, rewriter->choices_planned--)
        if (++rewriter->choices[last].taken < rewriter->choices[last].count)
            return true;
    return false;
}

/* Counts a shared part each time that it is reached, as printing and finding a sort do. */
static void bound_size(Rewriter *rewriter, Tree *tree, int *size)
{
    tree = tree_current(tree);
    if (++*size > MOST_ANSWER_SIZE)
        rewriter_spend(rewriter, false);
    for (int i = 0; i < head_of(rewriter, tree)->arity; i++)
        bound_size(rewriter, tree->arguments[i], size);
}

Tree *rewriter_join(Rewriter *rewriter, int head, Tree *left, Tree *right)
{
    if (!left || !right)
        return left ? left : right;
    Tree *tree = tree_new(rewriter->specification, head);
    tree->arguments[0] = left;
    tree->arguments[1] = right;
    return tree;
}

/* CafeOBJ gives a wrong sort to an `if` with sibling branches, and leaves a difference of an `if` stuck, or a sum of
 * two. */
static bool is_missorted(const Specification *specification, Tree *tree)
{
    if (tree->head == OPERATOR_MINUS)
        return tree->arguments[0]->head == OPERATOR_IF || tree->arguments[1]->head == OPERATOR_IF;
    if (tree->head == OPERATOR_PLUS)
        return tree->arguments[0]->head == OPERATOR_IF && tree->arguments[1]->head == OPERATOR_IF;
    if (tree->head != OPERATOR_IF)
        return false;
    int one = tree_sort(specification, tree->arguments[1]), other = tree_sort(specification, tree->arguments[2]);
    return !sort_within(specification, one, other) && !sort_within(specification, other, one);
}

bool is_identity_of(const Rewriter *rewriter, int head, const Tree *tree)
{
    if (head == OPERATOR_PLUS)
        return tree->head == OPERATOR_NUMERAL && !tree->number;
    int identity = rewriter->specification->operators[head].identity;
    return identity && tree->head == identity;
}

Tree *drop_identity(const Rewriter *rewriter, Tree *tree)
{
    for (int i = 0; head_of(rewriter, tree)->arity == 2 && i < 2; i++)
        if (is_identity_of(rewriter, tree->head, tree_current(tree->arguments[i])))
            return tree->arguments[1 - i];
    return NULL;
}

/* The value of a variable is shared, and all else is new. A goal has no `match`. */
static Tree *instantiate(Rewriter *rewriter, const Tree *pattern, const Match *match)
{
    if (match && pattern->head == OPERATOR_VARIABLE)
        return match->values[pattern->number];
    rewriter_spend(rewriter, true);
    Tree *tree = tree_new(rewriter->specification, pattern->head);
    tree->number = pattern->number;
    for (int i = 0; i < head_of(rewriter, pattern)->arity; i++)
        tree->arguments[i] = instantiate(rewriter, pattern->arguments[i], match);
    rewriter->verdict.cafeobj_departs |= is_missorted(rewriter->specification, tree);
    /* CafeOBJ drops identities as it builds a right side, even from a part that is never reduced. */
    Tree *rest = rewriter->imitating && match ? drop_identity(rewriter, tree) : NULL;
    return rest ? rest : tree;
}

static Tree *copy_unreduced(Rewriter *rewriter, Tree *value)
{
    value = tree_current(value);
    if (value->reduced)
        return value;
    rewriter_spend(rewriter, true);
    Tree *copy = tree_new(rewriter->specification, value->head);
    *copy = *value;
    for (int i = 0; i < head_of(rewriter, value)->arity; i++)
        copy->arguments[i] = copy_unreduced(rewriter, value->arguments[i]);
    return copy;
}

/* CafeOBJ copies the unreduced part of a value at each rewrite, which loses sharing and a failed condition's work. */
static Tree *hand_on(Rewriter *rewriter, Tree *value)
{
    return rewriter->imitating ? copy_unreduced(rewriter, value) : tree_current(value);
}

static bool has_ill_sorted_part(const Rewriter *rewriter, Tree *tree)
{
    for (int i = 0; tree && i < head_of(rewriter, tree)->arity; i++)
        if (has_ill_sorted_part(rewriter, tree->arguments[i]))
            return true;
    return tree && tree_sort(rewriter->specification, tree) & ILL_SORTED;
}

/* In an importing module CafeOBJ moves the equations that have an ill-sorted part in front of the others. */
static bool is_reordered(const Rewriter *rewriter, int head)
{
    int count = 0, moved = 0;
    for (int i = 0; i < rewriter->specification->equation_count; i++) {
        const Equation *equation = &rewriter->specification->equations[i];
        if (equation->left->head != head || equation->layer > rewriter->layer)
            continue;
        count++;
        moved += has_ill_sorted_part(rewriter, equation->right) || has_ill_sorted_part(rewriter, equation->condition);
    }
    return moved && count > 1;
}

static Tree *truth(Rewriter *rewriter, bool value)
{
    return tree_new(rewriter->specification, value ? OPERATOR_TRUE : OPERATOR_FALSE);
}

static Tree *numeral(Rewriter *rewriter, long value)
{
    rewriter_spend(rewriter, labs(value) < 1L << 60);
    Tree *tree = tree_new(rewriter->specification, OPERATOR_NUMERAL);
    tree->number = value;
    return tree;
}

/* The engine's canonical forms may decide a test that is stuck here. */
static Tree *guess(Rewriter *rewriter, Tree *otherwise)
{
    int choice = rewriter->guessing && rewriter->verdict.unmodelled ? choose(rewriter, 3) : 0;
    return choice ? truth(rewriter, choice == 1) : otherwise;
}

static Tree *apply_built_in(Rewriter *rewriter, Tree *tree)
{
    Tree *left = tree_current(tree->arguments[0]), *right = tree_current(tree->arguments[tree->head != OPERATOR_NOT]);
    if (tree->head == OPERATOR_IF && left->head != OPERATOR_TRUE && left->head != OPERATOR_FALSE)
        return NULL;
    if (tree->head == OPERATOR_IF)
        return hand_on(rewriter, tree->arguments[left->head == OPERATOR_TRUE ? 1 : 2]);
    if (tree->head == OPERATOR_EQUAL || tree->head == OPERATOR_UNEQUAL)
        return guess(rewriter, truth(rewriter, trees_equal(rewriter, left, right) == (tree->head == OPERATOR_EQUAL)));
    if (left->head > OPERATOR_TRUE || right->head > OPERATOR_TRUE) {
        rewriter->verdict.unmodelled = true;
        return head_of(rewriter, tree)->wide.result == TRUTH_SORT ? guess(rewriter, NULL) : NULL;
    }
    switch (tree->head) {
    case OPERATOR_NOT: return truth(rewriter, left->head == OPERATOR_FALSE);
    case OPERATOR_AND: return left->head == OPERATOR_TRUE ? right : left;
    case OPERATOR_OR: return left->head == OPERATOR_TRUE ? left : right;
    case OPERATOR_PLUS: return numeral(rewriter, left->number + right->number);
    case OPERATOR_MINUS: return numeral(rewriter, left->number - right->number);
    default: return truth(rewriter, left->number < right->number);
    }
}

static bool holds(Rewriter *rewriter, const Tree *pattern, const Match *match)
{
    Tree *condition = instantiate(rewriter, pattern, match);
    rewriter_reduce(rewriter, condition);
    return tree_current(condition)->head == OPERATOR_TRUE;
}

static Tree *apply_equation(Rewriter *rewriter, const Equation *equation, Tree *tree)
{
    Matches matches;
    find_matches(rewriter, equation->left, tree, &matches);
    int first = choose(rewriter, matches.count);
    for (int i = 0; i < matches.count; i++) {
        Match *match = &matches.items[(first + i) % matches.count];
        for (int k = 0; k < MOST_VARIABLES; k++)
            match->values[k] = match->values[k] ? hand_on(rewriter, match->values[k]) : NULL;
        rewriter->verdict.cafeobj_departs |= is_reordered(rewriter, tree->head);
        if (equation->condition && !holds(rewriter, equation->condition, match))
            continue;
        rewriter->verdict.rewrites++;
        Tree *right = rewriter_join(rewriter, tree->head, instantiate(rewriter, equation->right, match), match->after);
        return rewriter_join(rewriter, tree->head, match->before, right);
    }
    return NULL;
}

/* `idem` is the first equation of the module that declares the operator. */
static Tree *apply_idempotence(Rewriter *rewriter, Tree *tree, const Typing *typing)
{
    Tree twice = {.head = OPERATOR_VARIABLE, .sort = typing->arguments[0]};
    Tree left = {.head = tree->head, .arguments = {&twice, &twice}};
    Tree *result = apply_equation(rewriter, &(Equation){.left = &left, .right = &twice}, tree);
    rewriter->verdict.cafeobj_departs |= result && head_of(rewriter, tree)->assoc;
    return result;
}

static Tree *apply_layer(Rewriter *rewriter, Tree *tree, const Typing *typing, Layer layer)
{
    Specification *specification = rewriter->specification;
    Tree *result =
        layer == LAYER_LIBRARY && head_of(rewriter, tree)->idem ? apply_idempotence(rewriter, tree, typing) : NULL;
    for (int i = 0; !result && i < specification->equation_count; i++) {
        const Equation *equation = &specification->equations[i];
        if (equation->layer == layer && equation->left->head == tree->head &&
            tree_typing(specification, equation->left) == typing)
            result = apply_equation(rewriter, equation, tree);
    }
    return result;
}

static Tree *apply_declared(Rewriter *rewriter, Tree *tree, const Typing *typing)
{
    Tree *result = NULL;
    /* For a term of a narrower declaration, CafeOBJ tries the wider one's imported equations first. */
    bool swapped = rewriter->imitating && tree_typing(rewriter->specification, tree) != typing;
    for (int layer = rewriter->layer; !result && layer >= 0; layer--)
        result = apply_layer(rewriter, tree, typing, swapped && layer <= LAYER_MODULE ? LAYER_MODULE - layer : layer);
    return result;
}

/* What the tree rewrites to in one step at the top, or NULL. `entry` is its declaration before any argument was
 * reduced. */
static Tree *rewrite(Rewriter *rewriter, Tree *tree, const Typing *entry)
{
    const Function *head = head_of(rewriter, tree);
    /* CafeOBJ drops no identity from a term that has an error sort, and turns such a difference into a sum. */
    rewriter->verdict.cafeobj_departs |=
        (head->identity || tree->head == OPERATOR_PLUS || tree->head == OPERATOR_MINUS) &&
        !tree_typing(rewriter->specification, tree);
    if (tree->head < OPERATOR_FIRST_FREE)
        return head->arity ? apply_built_in(rewriter, tree) : NULL;
    Tree *result = drop_identity(rewriter, tree);
    /* CafeOBJ tries the equations of the declaration that a term started with before it looks for a narrower one. */
    if (!result && rewriter->imitating && entry == &head->wide)
        result = apply_declared(rewriter, tree, entry);
    if (!result && head->overloaded)
        result = apply_declared(rewriter, tree, &head->narrow);
    return result ? result : apply_declared(rewriter, tree, &head->wide);
}

static int default_strategy(const Rewriter *rewriter, Tree *tree, int *steps)
{
    const Specification *specification = rewriter->specification;
    const Function *head = head_of(rewriter, tree);
    bool needed[MOST_ARGUMENTS] = {0}, defined = false;
    for (int i = 0; i < specification->equation_count; i++) {
        const Equation *equation = &specification->equations[i];
        if (equation->layer > rewriter->layer || equation->left->head != tree->head ||
            tree_typing(specification, equation->left) != &head->wide)
            continue;
        defined = true;
        for (int k = 0; k < head->arity; k++) {
            const Tree *argument = equation->left->arguments[k];
            needed[k] |= argument->head != OPERATOR_VARIABLE || argument->sort != head->wide.arguments[k];
        }
    }
    bool eager = !defined || head->assoc || head->comm || tree_typing(specification, tree) == &head->narrow;

    int count = 0;
    for (int k = 0; k < head->arity; k++)
        if (eager || needed[k])
            steps[count++] = k + 1;
    if (count < head->arity)
        steps[count++] = 0;
    for (int k = 0; k < head->arity; k++)
        if (!eager && !needed[k])
            steps[count++] = k + 1;
    steps[count++] = 0;
    return count;
}

static int strategy(const Rewriter *rewriter, Tree *tree, int *steps)
{
    const Function *head = head_of(rewriter, tree);
    /* CafeOBJ forgets the written list of a term that has an error sort. */
    bool ill_sorted = tree->head >= OPERATOR_FIRST_FREE && !tree_typing(rewriter->specification, tree);
    if (!head->step_count || (rewriter->imitating && ill_sorted))
        return default_strategy(rewriter, tree, steps);
    bool tries_top = false;
    for (int i = 0; i < head->step_count; i++) {
        steps[i] = head->steps[i];
        tries_top |= steps[i] == 0;
    }
    steps[head->step_count] = 0;
    return head->step_count + !tries_top;
}

/* Follows the strategy up to the first rewrite at the top, or to its end. */
static void advance(Rewriter *rewriter, Tree *tree)
{
    int steps[MOST_STEPS + 1], count = strategy(rewriter, tree, steps);
    const Typing *entry = tree_typing(rewriter->specification, tree);
    for (int i = 0; rewriter->remembering && head_of(rewriter, tree)->memo && i < head_of(rewriter, tree)->arity; i++)
        tree->arguments[i] = copy_unreduced(rewriter, tree->arguments[i]);
    for (int i = 0; i < count && !tree->replacement; i++) {
        if (steps[i] > 0) {
            rewriter_reduce(rewriter, tree->arguments[steps[i] - 1]);
        } else if (steps[i] < 0) {
            tree->granted |= 1U << (-steps[i] - 1);
            tree_current(tree->arguments[-steps[i] - 1])->marked = true;
        } else {
            tree->replacement = rewrite(rewriter, tree, entry);
            rewriter->steps += tree->replacement != NULL;
        }
        bound_size(rewriter, tree, &(int){0});
    }
    /* CafeOBJ reduces a term again at each visit unless its list ends with a try. */
    tree->reduced = !rewriter->imitating || !steps[count - 1];
}

void rewriter_reduce(Rewriter *rewriter, Tree *tree)
{
    rewriter_spend(rewriter, ++rewriter->depth < MOST_DEPTH);
    for (tree = tree_current(tree); !tree->reduced; tree = tree_current(tree)) {
        advance(rewriter, tree);
        rewriter_spend(rewriter, true);
        if (!tree->replacement)
            break;
    }
    rewriter->depth--;
}

static char *run(Rewriter *rewriter, const Tree *goal)
{
    rewriter->fuel = FUEL;
    rewriter->choices_made = rewriter->verdict.rewrites = 0;
    if (setjmp(rewriter->give_up))
        return NULL;
    Tree *tree = instantiate(rewriter, goal, NULL);
    rewriter_reduce(rewriter, tree);

    char *printed;
    size_t size;
    FILE *stream = open_memstream(&printed, &size);
    print_answer(stream, rewriter->specification, tree);
    fclose(stream);
    char *answer = canonical_answer(printed);
    free(printed);
    return answer;
}

static Verdict explore(Rewriter rewriter, Goal goal)
{
    Specification *specification = rewriter.specification;
    rewriter.layer = goal.layer;
    Verdict *verdict = &rewriter.verdict;
    int tree_count = specification->tree_count, runs = 0;
    do {
        char *answer = ++runs <= MOST_RUNS ? run(&rewriter, goal.term) : NULL;
        specification->tree_count = tree_count;
        verdict->free_choice |= answer && verdict->answer && strcmp(answer, verdict->answer) != 0;
        free(verdict->answer);
        verdict->answer = answer;
    } while (verdict->answer && plan_next_run(&rewriter));
    return *verdict;
}

static bool agree(Verdict one, Verdict other)
{
    return other.answer && strcmp(one.answer, other.answer) == 0 && one.free_choice == other.free_choice;
}

Verdict naive_reduce(Specification *specification, Goal goal)
{
    Verdict verdict = explore((Rewriter){.specification = specification}, goal);
    if (!verdict.answer)
        return verdict;
    Verdict imitated = explore((Rewriter){specification, .imitating = true}, goal);
    Verdict remembered = explore((Rewriter){specification, .remembering = true}, goal);
    Verdict guessed = verdict.unmodelled ? explore((Rewriter){specification, .guessing = true}, goal) : (Verdict){0};
    verdict.cafeobj_departs |= imitated.cafeobj_departs || !agree(verdict, imitated);
    if (!agree(verdict, remembered) || (verdict.unmodelled && !guessed.answer)) {
        free(verdict.answer);
        verdict.answer = NULL;
    }
    free(imitated.answer);
    free(remembered.answer);
    free(guessed.answer);
    return verdict;
}

bool naive_allows(Specification *specification, Goal goal, const char *answer)
{
    Rewriter rewriter = {.specification = specification, .layer = goal.layer};
    int tree_count = specification->tree_count;
    bool allowed;
    do {
        char *found = run(&rewriter, goal.term);
        specification->tree_count = tree_count;
        allowed = found && strcmp(found, answer) == 0;
        free(found);
    } while (!allowed && plan_next_run(&rewriter));
    return allowed;
}
