/* Runs a goal once for each way to choose among matches, within bounds, and says what came of it. */
#include "tests/random/canonical.h"
#include "tests/random/naive/rewriter.h"
#include "tests/random/print.h"

#include <stdlib.h>
#include <string.h>

enum { FUEL = 10000, MOST_RUNS = 50, TREES_KEPT_SPARE = 1000 };

void rewriter_spend(Rewriter *rewriter, bool within_bounds)
{
    if (!within_bounds || --rewriter->fuel < 0 || rewriter->specification->tree_count > MOST_TREES - TREES_KEPT_SPARE)
        longjmp(rewriter->give_up, 1);
}

int rewriter_choose(Rewriter *rewriter, int count)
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

static Tree *unbuilt_copy(Rewriter *rewriter, Tree *tree)
{
    tree = tree_current(tree);
    Tree *copy = tree_new(rewriter->specification, tree->head);
    copy->number = tree->number;
    for (int i = 0; i < head_of(rewriter, tree)->arity; i++)
        copy->arguments[i] = unbuilt_copy(rewriter, tree->arguments[i]);
    return copy;
}

static char *outcome_of_goal(Rewriter *rewriter)
{
    Specification *specification = rewriter->specification;
    find_axioms(rewriter);
    find_habits(rewriter);
    Tree *result = rewriter_instantiate(rewriter, rewriter->goal->term, NULL);
    rewriter_build(rewriter, result);
    rewriter_reduce(rewriter, result);
    States solutions = {0};
    if (rewriter->goal->search.arrow) {
        solutions = search_from(rewriter, result);
        result = tree_new(specification, solutions.count ? OPERATOR_TRUE : OPERATOR_FALSE);
    }

    rewriter->verdict.stale_sort |=
        tree_sort(specification, result) != tree_sort(specification, unbuilt_copy(rewriter, result));

    char *answers[1 + MOST_STATES] = {answer_text(specification, result)};
    for (int i = 0; i < solutions.count; i++)
        answers[1 + i] = answer_text(specification, solutions.items[i]);
    char *outcome = canonical_outcome(answers, 1 + (size_t)solutions.count);
    for (int i = 0; i <= solutions.count; i++)
        free(answers[i]);
    return outcome;
}

/* NULL if the rewriter gave up. */
static char *run_within_bounds(Rewriter *rewriter)
{
    if (setjmp(rewriter->give_up))
        return NULL;
    return outcome_of_goal(rewriter);
}

static char *run(Rewriter *rewriter)
{
    rewriter->fuel = FUEL;
    rewriter->as_written = false;
    rewriter->choices_made = rewriter->verdict.rewrites = rewriter->depth = 0;
    int tree_count = rewriter->specification->tree_count;
    char *outcome = run_within_bounds(rewriter);
    rewriter->specification->tree_count = tree_count;
    return outcome;
}

static Verdict explore(Rewriter *rewriter)
{
    Verdict *verdict = &rewriter->verdict;
    int runs = 0;
    do {
        char *answer = ++runs <= MOST_RUNS ? run(rewriter) : NULL;
        verdict->free_choice |= answer && verdict->answer && strcmp(answer, verdict->answer) != 0;
        free(verdict->answer);
        verdict->answer = answer;
    } while (verdict->answer && plan_next_run(rewriter));
    return *verdict;
}

static bool agree(Verdict one, Verdict other)
{
    return other.answer && strcmp(one.answer, other.answer) == 0 && one.free_choice == other.free_choice;
}

Verdict naive_reduce(Specification *specification, const Goal *goal)
{
    return explore(&(Rewriter){specification, .goal = goal});
}

/* A search that stops at `wanted` solutions may have any that many of the nearest. Both outcomes are sorted. */
static bool is_selection(const char *outcome, const char *whole, int wanted)
{
    int count = 0;
    for (size_t length; *whole && *outcome; whole += length) {
        length = strcspn(whole, "\n") + 1;
        if (strncmp(outcome, whole, length) == 0) {
            outcome += length;
            count++;
        }
    }
    return !*outcome && count == 1 + wanted;
}

static int solution_count(const char *outcome)
{
    int count = -1;
    for (; *outcome; outcome++)
        count += *outcome == '\n';
    return count;
}

static bool fits(const char *outcome, const char *found, int wanted)
{
    return wanted && solution_count(found) > wanted ? is_selection(outcome, found, wanted)
                                                    : strcmp(outcome, found) == 0;
}

bool naive_allows(Specification *specification, const Goal *goal, const char *outcome)
{
    Rewriter rewriter = {specification, .goal = goal};
    bool allowed;
    do {
        char *found = run(&rewriter);
        allowed = found && fits(outcome, found, goal->search.wanted);
        free(found);
    } while (!allowed && plan_next_run(&rewriter));
    return allowed;
}

bool naive_excuses_cafeobj(Specification *specification, const Goal *goal, Verdict verdict)
{
    Verdict imitated = explore(&(Rewriter){specification, goal, .imitating = true});
    bool excused = verdict.cafeobj_departs || imitated.cafeobj_departs || !agree(verdict, imitated);
    free(imitated.answer);
    return excused;
}
