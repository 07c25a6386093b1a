#include "tests/random/specification.h"

#include <stdlib.h>
#include <string.h>

#define INFIX(spelling, sort, result, ...)                                                                             \
    {                                                                                                                  \
        .name = spelling, .arity = 2, .infix = true, .wide = {{sort, sort}, result}, __VA_ARGS__                       \
    }

static const Function built_in[OPERATOR_FIRST_FREE] = {
    [OPERATOR_NUMERAL] = {.wide.result = NUMBER_SORT},
    [OPERATOR_FALSE] = {.name = "false"},
    [OPERATOR_TRUE] = {.name = "true"},
    [OPERATOR_IF] = {.name = "if", .arity = 3, .steps = {1, 0}, .step_count = 2},
    [OPERATOR_EQUAL] = INFIX("==", TOP_SORT, TRUTH_SORT, ),
    [OPERATOR_UNEQUAL] = INFIX("=/=", TOP_SORT, TRUTH_SORT, ),
    [OPERATOR_NOT] = {.name = "not", .arity = 1},
    [OPERATOR_AND] = INFIX("and", TRUTH_SORT, TRUTH_SORT, .assoc = true, .comm = true),
    [OPERATOR_OR] = INFIX("or", TRUTH_SORT, TRUTH_SORT, .assoc = true, .comm = true),
    [OPERATOR_PLUS] = INFIX("+", NUMBER_SORT, NUMBER_SORT, .assoc = true, .comm = true),
    [OPERATOR_MINUS] = INFIX("-", NUMBER_SORT, NUMBER_SORT, ),
    [OPERATOR_LESS] = INFIX("<", NUMBER_SORT, TRUTH_SORT, ),
};

Specification *specification_new(uint64_t seed)
{
    Specification *specification = calloc(1, sizeof *specification);
    if (!specification)
        abort();
    specification->seed = seed;
    specification->sort_count = TOP_SORT + 1;
    specification->operator_count = OPERATOR_FIRST_FREE;
    memcpy(specification->operators, built_in, sizeof built_in);
    return specification;
}

Tree *tree_new(Specification *specification, int head)
{
    if (specification->tree_count == MOST_TREES)
        abort();
    Tree *tree = &specification->trees[specification->tree_count++];
    *tree = (Tree){.head = head};
    return tree;
}

static int error_sort(int sort)
{
    return ((sort & ~ILL_SORTED) < TOP_SORT ? sort : TOP_SORT) | ILL_SORTED;
}

bool sort_within(const Specification *specification, int lower, int upper)
{
    if ((lower | upper) & ILL_SORTED)
        return error_sort(lower) == upper;
    while (lower != upper && lower > TOP_SORT)
        lower = specification->parents[lower];
    return lower == upper;
}

const Typing *tree_typing(const Specification *specification, Tree *tree)
{
    const Function *head = &specification->operators[tree->head];
    bool narrow = head->overloaded, wide = true;
    for (int i = 0; i < head->arity; i++) {
        int sort = tree_sort(specification, tree->arguments[i]);
        narrow &= sort_within(specification, sort, head->narrow.arguments[i]);
        wide &= sort_within(specification, sort, head->wide.arguments[i]);
    }
    return narrow ? &head->narrow : wide ? &head->wide : NULL;
}

static int sort_of_branches(const Specification *specification, Tree *conditional)
{
    int sort = tree_sort(specification, conditional->arguments[1]);
    int other = tree_sort(specification, conditional->arguments[2]);
    if ((sort | other | tree_sort(specification, conditional->arguments[0])) & ILL_SORTED)
        return error_sort(sort);
    while (!sort_within(specification, other, sort))
        sort = specification->parents[sort];
    return sort;
}

int tree_sort(const Specification *specification, Tree *tree)
{
    tree = tree_current(tree);
    switch (tree->head) {
    case OPERATOR_VARIABLE: return tree->sort;
    case OPERATOR_IF: return sort_of_branches(specification, tree);
    case OPERATOR_EQUAL:
    case OPERATOR_UNEQUAL: return TRUTH_SORT;
    default: break;
    }
    const Typing *typing = tree_typing(specification, tree);
    return typing ? typing->result : error_sort(specification->operators[tree->head].wide.result);
}

static const char *sort_name(int sort)
{
    static const char *const names[MOST_SORTS] = {"Bool", "Int", "Top", "A", "B", "C", "D", "E"};
    return names[sort & ~ILL_SORTED];
}

static void print_term(FILE *stream, const Specification *specification, Tree *tree);

static void print_argument(FILE *stream, const Specification *specification, const char *before, Tree *tree)
{
    int head = tree_current(tree)->head;
    bool mixfix = specification->operators[head].infix || head == OPERATOR_IF || head == OPERATOR_NOT;
    fprintf(stream, mixfix ? "%s(" : "%s", before);
    print_term(stream, specification, tree);
    fputs(mixfix ? ")" : "", stream);
}

static void print_term(FILE *stream, const Specification *specification, Tree *tree)
{
    tree = tree_current(tree);
    const Function *head = &specification->operators[tree->head];
    if (tree->head == OPERATOR_VARIABLE) {
        fprintf(stream, "X%ld:%s", tree->number, sort_name(tree->sort));
    } else if (tree->head == OPERATOR_NUMERAL) {
        fprintf(stream, "%ld", tree->number);
    } else if (tree->head == OPERATOR_IF) {
        print_argument(stream, specification, "if ", tree->arguments[0]);
        print_argument(stream, specification, " then ", tree->arguments[1]);
        print_argument(stream, specification, " else ", tree->arguments[2]);
        fputs(" fi", stream);
    } else if (tree->head == OPERATOR_NOT) {
        print_argument(stream, specification, "not ", tree->arguments[0]);
    } else if (head->infix) {
        print_argument(stream, specification, "", tree->arguments[0]);
        fprintf(stream, " %s", head->name);
        print_argument(stream, specification, " ", tree->arguments[1]);
    } else {
        fputs(head->name, stream);
        for (int i = 0; i < head->arity; i++)
            print_argument(stream, specification, i ? "," : "(", tree->arguments[i]);
        fputs(head->arity ? ")" : "", stream);
    }
}

enum { ZERO = 1, POSITIVE = 2, NEGATIVE = 4, ANY_SIGN = 7 };

/* What the least sort of a well-sorted integer term allows. Elsewhere all of them are just Int. */
static unsigned signs_of(Tree *tree)
{
    tree = tree_current(tree);
    if (tree->head == OPERATOR_NUMERAL)
        return tree->number > 0 ? POSITIVE : tree->number < 0 ? NEGATIVE : ZERO;
    if (tree->head == OPERATOR_IF)
        return signs_of(tree->arguments[1]) | signs_of(tree->arguments[2]);
    unsigned signs =
        tree->head == OPERATOR_PLUS ? signs_of(tree->arguments[0]) | signs_of(tree->arguments[1]) : ANY_SIGN;
    return signs == POSITIVE ? POSITIVE : signs & NEGATIVE ? ANY_SIGN : ZERO | POSITIVE;
}

void print_answer(FILE *stream, const Specification *specification, Tree *tree)
{
    tree = tree_current(tree);
    fputs("(", stream);
    print_term(stream, specification, tree);
    int sort = tree_sort(specification, tree);
    static const char *const by_signs[] = {NULL, "Zero", "NzNat", "Nat", "NzInt", "Int", "NzInt", "Int"};
    if (sort == NUMBER_SORT)
        fprintf(stream, "):%s", by_signs[signs_of(tree)]);
    else if (sort == (TRUTH_SORT | ILL_SORTED))
        fputs("):?*Condition*", stream);
    else
        fprintf(stream, "):%s%s", sort & ILL_SORTED ? "?" : "", sort_name(sort));
}

static void print_declaration(FILE *stream, const Specification *specification, const Function *head,
                              const Typing *typing)
{
    fprintf(stream, head->infix ? "  op _%s_ :" : "  op %s :", head->name);
    for (int i = 0; i < head->arity; i++)
        fprintf(stream, " %s", sort_name(typing->arguments[i]));
    fprintf(stream, " -> %s", sort_name(typing->result));
    if (!head->assoc && !head->comm && !head->idem && !head->identity && !head->memo && !head->step_count) {
        fputs(" .\n", stream);
        return;
    }
    fprintf(stream, " {%s%s%s%s", head->assoc ? " assoc" : "", head->comm ? " comm" : "", head->idem ? " idem" : "",
            head->memo ? " memo" : "");
    if (head->identity)
        fprintf(stream, " %s: %s", head->matches_identity ? "id" : "idr",
                specification->operators[head->identity].name);
    for (int i = 0; i < head->step_count; i++)
        fprintf(stream, "%s%s%d%s", i ? " " : " strat: (", head->parallel && i == 0 ? "{" : "", head->steps[i],
                head->parallel && i == 1 ? "}" : "");
    fputs(head->step_count ? ") }\n" : " }\n", stream);
}

static void print_layer(FILE *stream, const Specification *specification, Layer layer)
{
    for (int i = OPERATOR_FIRST_FREE; i < specification->operator_count; i++) {
        const Function *head = &specification->operators[i];
        if (head->layer == layer)
            print_declaration(stream, specification, head, &head->wide);
        if (head->layer == layer && head->overloaded)
            print_declaration(stream, specification, head, &head->narrow);
    }
    for (int i = 0; i < specification->equation_count; i++) {
        const Equation *equation = &specification->equations[i];
        if (equation->layer != layer)
            continue;
        print_argument(stream, specification, equation->condition ? "  ceq " : "  eq ", equation->left);
        print_argument(stream, specification, " = ", equation->right);
        if (equation->condition)
            print_argument(stream, specification, " if ", equation->condition);
        fputs(" .\n", stream);
    }
}

static void print_sorts(FILE *stream, const Specification *specification)
{
    fprintf(stream, "%s  [Top]\n", specification->numbers ? "  pr(INT)\n" : "");
    for (int sort = TOP_SORT + 1; sort < specification->sort_count; sort++)
        fprintf(stream, "  [%s < %s]\n", sort_name(sort), sort_name(specification->parents[sort]));
}

static void print_goal(FILE *stream, const Specification *specification, const Goal *goal)
{
    fputs("red ", stream);
    print_term(stream, specification, goal->term);
    fputs(" .\n", stream);
}

char *specification_text(const Specification *specification, char *const *commands)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    unsigned long seed = specification->seed;
    fprintf(stream, "mod! LIBRARY-%lu {\n", seed);
    print_sorts(stream, specification);
    print_layer(stream, specification, LAYER_LIBRARY);
    fprintf(stream, "}\nmod! CASE-%lu {\n  pr(LIBRARY-%lu)\n", seed, seed);
    print_layer(stream, specification, LAYER_MODULE);
    fprintf(stream, "}\nselect CASE-%lu .\n", seed);

    Layer layer = LAYER_MODULE;
    for (int i = 0; i < specification->goal_count; i++) {
        const Goal *goal = &specification->goals[i];
        if (goal->layer < layer) {
            fputs("close\n", stream);
            layer = LAYER_MODULE;
        }
        if (goal->layer > layer && layer == LAYER_MODULE)
            fprintf(stream, "open CASE-%lu .\n", seed);
        while (layer < goal->layer)
            print_layer(stream, specification, ++layer);
        if (commands)
            fputs(commands[i], stream);
        else
            print_goal(stream, specification, goal);
    }
    fputs(layer > LAYER_MODULE ? "close\n" : "", stream);
    fclose(stream);
    return text;
}
