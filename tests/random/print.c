#include "tests/random/print.h"

#include <inttypes.h>
#include <stdio.h>

static const char *sort_name(int sort)
{
    static const char *const names[MOST_SORTS] = {"Bool", "Zero",  "NzNat", "Nat", "NzInt", "Int",
                                                  "Top",  "Other", "A",     "B",   "C",     "D"};
    return names[sort & ~ILL_SORTED];
}

static void print_term(FILE *stream, const Specification *specification, Tree *tree);

static void print_argument(FILE *stream, const Specification *specification, const char *before, Tree *tree)
{
    bool mixfix = specification->operators[tree_current(tree)->head].mixfix;
    fputs(before, stream);
    if (mixfix)
        putc('(', stream);
    print_term(stream, specification, tree);
    if (mixfix)
        putc(')', stream);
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
    } else if (tree->head == OPERATOR_HAS_SORT) {
        print_argument(stream, specification, "", tree->arguments[0]);
        fprintf(stream, " :is %s", sort_name((int)tree->number));
    } else if (head->mixfix) {
        if (head->arity == 2) {
            print_argument(stream, specification, "", tree->arguments[0]);
            putc(' ', stream);
        }
        fputs(head->name, stream);
        print_argument(stream, specification, " ", tree->arguments[head->arity - 1]);
    } else {
        fputs(head->name, stream);
        for (int i = 0; i < head->arity; i++)
            print_argument(stream, specification, i ? "," : "(", tree->arguments[i]);
        if (head->arity)
            putc(')', stream);
    }
}

char *answer_text(const Specification *specification, Tree *tree)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    putc('(', stream);
    print_term(stream, specification, tree);
    int sort = tree_sort(specification, tree);
    /* An error sort is named for the greatest sorts of its kind. RWL adds one for the bounds of a search. */
    if (sort == (TRUTH_SORT | ILL_SORTED))
        fputs("):?*Condition*", stream);
    else if (sort == (specification->number_sort | ILL_SORTED) && specification->searches)
        fprintf(stream, "):?%s+NzNat*", sort_name(sort));
    else
        fprintf(stream, "):%s%s", sort & ILL_SORTED ? "?" : "", sort_name(sort));
    fclose(stream);
    return text;
}

static void print_declaration(FILE *stream, const Specification *specification, const Function *head,
                              const Typing *typing)
{
    fprintf(stream, head->mixfix ? "  op _%s_ :" : "  op %s :", head->name);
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

static void print_equation(FILE *stream, const Specification *specification, const Equation *equation)
{
    fputs(equation->condition ? "  c" : "  ", stream);
    print_argument(stream, specification, equation->transition ? "trans " : "eq ", equation->left);
    print_argument(stream, specification, equation->transition ? " => " : " = ", equation->right);
    if (equation->condition)
        print_argument(stream, specification, " if ", equation->condition);
    fputs(" .\n", stream);
}

static void print_layer(FILE *stream, const Specification *specification, Layer layer)
{
    for (int i = OPERATOR_FIRST_FREE; i < specification->operator_count; i++) {
        const Function *head = &specification->operators[i];
        for (int k = 0; head->layer == layer && k < head->typing_count; k++)
            print_declaration(stream, specification, head, &head->typings[k]);
    }
    for (int i = 0; i < specification->equation_count; i++)
        if (specification->equations[i].layer == layer)
            print_equation(stream, specification, &specification->equations[i]);
}

static void print_imports_and_sorts(FILE *stream, const Specification *specification)
{
    if (specification->number_sort)
        fputs(specification->number_sort == INTEGER_SORT ? "  pr(INT)\n" : "  pr(NAT)\n", stream);
    if (specification->searches)
        fputs("  pr(RWL)\n", stream);
    for (int sort = TOP_SORT; sort < MOST_SORTS; sort++) {
        unsigned above = specification->uppers[sort] & ~(1U << sort);
        if (specification->uppers[sort] && !above)
            fprintf(stream, "  [%s]\n", sort_name(sort));
        for (int parent = TOP_SORT; above && parent < sort; parent++)
            if (specification->uppers[parent] == above)
                fprintf(stream, "  [%s < %s]\n", sort_name(sort), sort_name(parent));
    }
}

static void print_bound(FILE *stream, const char *before, int bound)
{
    if (bound)
        fprintf(stream, "%s%d", before, bound);
    else
        fprintf(stream, "%s*", before);
}

static void print_goal(FILE *stream, const Specification *specification, const Goal *goal)
{
    const SearchGoal *search = &goal->search;
    print_argument(stream, specification, goal->executes ? "exec " : "red ", goal->term);
    if (search->arrow) {
        print_bound(stream, " =(", search->wanted);
        print_bound(stream, ",", search->depth);
        fprintf(stream, ")=>%c", search->arrow);
        print_argument(stream, specification, " ", search->target);
    }
    if (search->condition)
        print_argument(stream, specification, " suchThat ", search->condition);
    fputs(" .\n", stream);
}

char *goal_text(const Specification *specification, const Goal *goal)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    print_goal(stream, specification, goal);
    fclose(stream);
    return text;
}

char *specification_text(const Specification *specification, char *const *commands)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    uint64_t seed = specification->seed;
    fprintf(stream, "mod! LIBRARY-%" PRIu64 " {\n", seed);
    print_imports_and_sorts(stream, specification);
    print_layer(stream, specification, LAYER_LIBRARY);
    fprintf(stream, "}\nmod! CASE-%" PRIu64 " {\n  pr(LIBRARY-%" PRIu64 ")\n", seed, seed);
    print_layer(stream, specification, LAYER_MODULE);
    fprintf(stream, "}\nselect CASE-%" PRIu64 " .\n", seed);

    Layer layer = LAYER_MODULE;
    for (int i = 0; i < specification->goal_count; i++) {
        const Goal *goal = &specification->goals[i];
        if (goal->layer < layer) {
            fputs("close\n", stream);
            layer = LAYER_MODULE;
        }
        if (goal->layer > layer && layer == LAYER_MODULE)
            fprintf(stream, "open CASE-%" PRIu64 " .\n", seed);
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
