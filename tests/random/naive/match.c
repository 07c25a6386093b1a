/* Matching by brute force: modulo a theory, try every way to deal the subject's elements out to the pattern's. */
#include "tests/random/naive/rewriter.h"

/* A list of what is still to be matched. */
typedef struct Task {
    Tree *pattern, *subject;
    const struct Task *next;
    bool on_demand;
} Task;

static bool is_identity_of(const Rewriter *rewriter, int head, const Tree *tree)
{
    if (head == OPERATOR_PLUS || head == OPERATOR_TIMES)
        return tree->head == OPERATOR_NUMERAL && tree->number == (head == OPERATOR_TIMES);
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

/* Whether the tree is the identity of `head` or, under assoc, is made of nothing else. */
static bool is_empty(const Rewriter *rewriter, int head, Tree *tree)
{
    tree = tree_current(tree);
    if (tree->head == head && head_of(rewriter, tree)->assoc)
        return is_empty(rewriter, head, tree->arguments[0]) && is_empty(rewriter, head, tree->arguments[1]);
    return is_identity_of(rewriter, head, tree);
}

/* Only a term that is not yet reduced can still hold an identity. CafeOBJ takes that for an element like any other. */
static Tree *without_identities(Rewriter *rewriter, Tree *tree)
{
    tree = tree_current(tree);
    for (int i = 0; !tree->reduced && head_of(rewriter, tree)->arity == 2 && i < 2; i++) {
        if (is_empty(rewriter, tree->head, tree->arguments[i])) {
            rewriter->verdict.cafeobj_departs = true;
            return without_identities(rewriter, tree->arguments[1 - i]);
        }
    }
    return tree;
}

static void add_elements(Rewriter *rewriter, Elements *elements, int head, Tree *tree, bool split)
{
    tree = tree_current(tree);
    bool assoc = rewriter->specification->operators[head].assoc;
    if (tree->head == head && split) {
        for (int i = 0; i < 2; i++)
            add_elements(rewriter, elements, head, tree->arguments[i], assoc);
        return;
    }
    if (assoc && is_identity_of(rewriter, head, tree))
        return;
    rewriter_spend(rewriter, elements->count < MOST_ELEMENTS);
    elements->items[elements->count++] = tree;
}

Elements elements_of(Rewriter *rewriter, int head, Tree *tree)
{
    Elements elements = {0};
    add_elements(rewriter, &elements, head, tree, true);
    return elements;
}

static bool elements_equal(Rewriter *rewriter, Elements ones, Elements others, bool comm)
{
    if (ones.count != others.count)
        return false;
    for (int i = 0; i < ones.count; i++) {
        int k = i;
        while (!trees_equal(rewriter, ones.items[i], others.items[k]))
            if (!comm || ++k == others.count)
                return false;
        others.items[k] = others.items[i];
    }
    return true;
}

bool trees_equal(Rewriter *rewriter, Tree *left, Tree *right)
{
    if (!left || !right)
        return left == right;
    left = without_identities(rewriter, left);
    right = without_identities(rewriter, right);
    if (left->head != right->head || left->number != right->number)
        return false;
    const Function *head = &rewriter->specification->operators[left->head];
    if (head->assoc || head->comm)
        return elements_equal(rewriter, elements_of(rewriter, left->head, left),
                              elements_of(rewriter, left->head, right), head->comm);
    for (int i = 0; i < head->arity; i++)
        if (!trees_equal(rewriter, left->arguments[i], right->arguments[i]))
            return false;
    return true;
}

/* Elements that a match has just joined again do not count. */
static bool holds_suspension(const Rewriter *rewriter, Tree *tree)
{
    tree = tree_current(tree);
    bool found = tree->built && !tree->reduced;
    for (int i = 0; !found && i < head_of(rewriter, tree)->arity; i++)
        found = holds_suspension(rewriter, tree->arguments[i]);
    return found;
}

/* Two suspensions that are equal now may not stay so, since one may be shared with a place where it is reduced. */
static bool interchangeable(Rewriter *rewriter, Tree *one, Tree *other)
{
    return one == other || (trees_equal(rewriter, one, other) && !holds_suspension(rewriter, one) &&
                            !holds_suspension(rewriter, other));
}

static void record(Rewriter *rewriter, const Match *match, Matches *matches)
{
    for (int i = 0; i < matches->count; i++) {
        const Match *known = &matches->items[i];
        bool same =
            trees_equal(rewriter, known->before, match->before) && trees_equal(rewriter, known->after, match->after);
        for (int k = 0; same && k < MOST_VARIABLES; k++)
            same = interchangeable(rewriter, known->values[k], match->values[k]);
        if (same)
            return;
    }
    rewriter_spend(rewriter, matches->count < MOST_MATCHES);
    matches->items[matches->count++] = *match;
}

static void solve(Rewriter *rewriter, const Task *task, Match match, Matches *matches);

/* Hand 0 is what stays before the match, then comes one for each element of the pattern, then what stays after. */
typedef struct {
    const Task *task;
    Elements patterns, subjects;
    bool top, extends;
    int hands[MOST_ELEMENTS]; /* who gets each element of the subject */
} Deal;

static void solve_dealt(Rewriter *rewriter, const Deal *deal, Match match, Matches *matches)
{
    int head = deal->task->pattern->head, count = deal->patterns.count;
    const Function *declared = &rewriter->specification->operators[head];
    Tree *hands[MOST_ELEMENTS + 2] = {0};
    for (int i = deal->subjects.count; i-- > 0;) {
        Tree **hand = &hands[deal->hands[i]];
        /* Without assoc only the whole subject is both elements. At the top of an equation that would never end. */
        if (*hand && !declared->assoc && deal->top)
            return;
        *hand = *hand && !declared->assoc ? deal->task->subject
                                          : rewriter_join(rewriter, head, deal->subjects.items[i], *hand);
    }
    if (deal->extends) {
        /* The part of a longer term that a left side matches is never empty. */
        int taken = 0;
        for (int i = 1; i <= count; i++)
            taken += hands[i] != NULL;
        if (!taken)
            return;
        match.before = hands[0];
        match.after = hands[count + 1];
    }

    Task tasks[MOST_ELEMENTS];
    for (int i = 0; i < count; i++) {
        if (!hands[i + 1] && (!declared->matches_identity || rewriter->as_written))
            return;
        /* CafeOBJ misses some of the matches that need the identity of an operator that is only comm. */
        rewriter->verdict.cafeobj_departs |= !hands[i + 1] && declared->comm && !declared->assoc;
        Tree *subject = hands[i + 1] ? hands[i + 1] : tree_new(rewriter->specification, declared->identity);
        tasks[i] = (Task){deal->patterns.items[i], subject, .next = i + 1 < count ? &tasks[i + 1] : deal->task->next};
    }
    solve(rewriter, tasks, match, matches);
}

static void deal_from(Rewriter *rewriter, Deal *deal, int element, const Match *match, Matches *matches)
{
    rewriter_spend(rewriter, true);
    if (element == deal->subjects.count) {
        solve_dealt(rewriter, deal, *match, matches);
        return;
    }
    bool comm = rewriter->specification->operators[deal->task->pattern->head].comm;
    int first = comm ? 1 : element ? deal->hands[element - 1] : !deal->extends;
    for (int hand = first; hand <= deal->patterns.count + deal->extends; hand++) {
        deal->hands[element] = hand;
        deal_from(rewriter, deal, element + 1, match, matches);
    }
}

static void solve_modulo(Rewriter *rewriter, const Task *task, bool top, const Match *match, Matches *matches)
{
    int head = task->pattern->head;
    Deal deal = {task, elements_of(rewriter, head, task->pattern), elements_of(rewriter, head, task->subject), top,
                 .extends = top && rewriter->specification->operators[head].assoc};
    rewriter->verdict.cafeobj_departs |= drop_identity(rewriter, tree_current(task->subject)) && !top;
    if (tree_current(task->subject)->head == rewriter->specification->operators[head].identity)
        deal.subjects.count = 0;
    deal_from(rewriter, &deal, 0, match, matches);
}

unsigned demanded_arguments(const Function *head)
{
    unsigned bits = 0;
    for (int i = 0; i < head->step_count; i++)
        bits |= head->steps[i] < 0 ? 1U << (-head->steps[i] - 1) : 0;
    return bits;
}

static void solve_free(Rewriter *rewriter, const Task *task, unsigned demanded, const Match *match, Matches *matches)
{
    Tree *pattern = task->pattern, *subject = tree_current(task->subject);
    if (pattern->head != subject->head || pattern->number != subject->number)
        return;
    Task tasks[MOST_ARGUMENTS];
    const Task *next = task->next;
    for (int i = rewriter->specification->operators[pattern->head].arity; i-- > 0; next = &tasks[i])
        tasks[i] = (Task){pattern->arguments[i], subject->arguments[i], next, demanded >> i & 1};
    solve(rewriter, next, *match, matches);
}

static bool has_theory(const Function *head)
{
    return head->assoc || head->comm || head->matches_identity;
}

/* Whether the subject need not be reduced on demand. Under a theory its top is enough. */
static bool will_do(Rewriter *rewriter, const Task *task, const Match *match)
{
    const Function *head = &rewriter->specification->operators[task->pattern->head];
    if (has_theory(head) && tree_current(task->subject)->head == task->pattern->head)
        return true;
    Matches matches;
    matches.count = 0;
    Task alone = {task->pattern, .subject = task->subject};
    if (has_theory(head))
        solve_modulo(rewriter, &alone, false, match, &matches);
    else
        solve_free(rewriter, &alone, demanded_arguments(head), match, &matches);
    return matches.count;
}

static void solve(Rewriter *rewriter, const Task *task, Match match, Matches *matches)
{
    if (!task) {
        record(rewriter, &match, matches);
        return;
    }
    Tree *pattern = task->pattern, *subject = tree_current(task->subject);
    const Function *head = &rewriter->specification->operators[pattern->head];
    if (pattern->head == OPERATOR_VARIABLE) {
        /* In CafeOBJ a variable may fail to match an `if` that is not yet reduced, or has a numeral for a branch. */
        rewriter->verdict.cafeobj_departs |=
            subject->head == OPERATOR_IF &&
            (!subject->reduced || tree_current(subject->arguments[1])->head == OPERATOR_NUMERAL ||
             tree_current(subject->arguments[2])->head == OPERATOR_NUMERAL);
        Tree **value = &match.values[pattern->number];
        if (*value ? !trees_equal(rewriter, *value, subject)
                   : !sort_within(rewriter->specification, tree_sort(rewriter->specification, subject), pattern->sort))
            return;
        *value = *value ? *value : subject;
        solve(rewriter, task->next, match, matches);
        return;
    }
    /* CafeOBJ marks the term, where tram goes by the place that it stands in. */
    if ((rewriter->imitating ? subject->marked : task->on_demand) && !subject->reduced && !rewriter->as_written &&
        !will_do(rewriter, task, &match)) {
        if (rewriter->peeking) {
            rewriter->peeked = true;
            solve(rewriter, task->next, match, matches);
            return;
        }
        /* In CafeOBJ a numeral demands nothing. */
        rewriter->verdict.cafeobj_departs |= pattern->head == OPERATOR_NUMERAL;
        rewriter_reduce(rewriter, subject);
    }
    if (has_theory(head))
        solve_modulo(rewriter, task, false, &match, matches);
    else
        solve_free(rewriter, task, demanded_arguments(head), &match, matches);
}

static void solve_root(Rewriter *rewriter, const Task *task, bool left_side, Matches *matches)
{
    matches->count = 0;
    if (!left_side)
        solve(rewriter, task, (Match){0}, matches);
    else if (has_theory(head_of(rewriter, task->pattern)))
        solve_modulo(rewriter, task, true, &(Match){0}, matches);
    else
        solve_free(rewriter, task, task->subject->granted, &(Match){0}, matches);
}

/* Whether an argument is reduced for a pattern that fails elsewhere depends on the order of matching, which is free. */
static void find(Rewriter *rewriter, const Task *task, bool left_side, Matches *matches)
{
    rewriter->peeking = true;
    rewriter->peeked = false;
    solve_root(rewriter, task, left_side, matches);
    rewriter->peeking = false;
    if (!rewriter->peeked)
        return;
    bool hopeless = !matches->count;
    long steps = rewriter->steps;
    solve_root(rewriter, task, left_side, matches);
    rewriter_spend(rewriter, !hopeless || steps == rewriter->steps);
}

void find_matches(Rewriter *rewriter, const Equation *equation, Tree *subject, Matches *matches)
{
    find(rewriter, &(Task){equation->left, .subject = subject}, true, matches);
    drop_looping_matches(rewriter, equation, matches);
}

bool matches_as_written(Rewriter *rewriter, Tree *pattern, Tree *term)
{
    Matches matches;
    rewriter->as_written = true;
    solve_root(rewriter, &(Task){pattern, .subject = term}, false, &matches);
    rewriter->as_written = false;
    return matches.count;
}

void find_instances(Rewriter *rewriter, Tree *pattern, Tree *subject, Matches *matches)
{
    find(rewriter, &(Task){pattern, .subject = subject}, false, matches);
}
