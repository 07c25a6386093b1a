/* Unfolding (Burstall and Darlington, 1977): applies an equation at compile time, where a call's own text shows which
 * one applies. With `eq first(pair(A, B)) = A`, a right side `first(pair(f(X), g(X)))` becomes `f(X)`.
 *
 * The arguments that the call would reduce are still reduced, and in the same order, so there
 * `g(X)` is too. A constructor term among them is built only if the right side keeps it. */
#include "tram/machine/probe.h"

enum {
    UNFOLDINGS_LIMIT = 400, /* tried on account of one call */
    GROWTH_LIMIT = 12       /* applications that may take its place */
};

typedef enum { VERDICT_MATCHES, VERDICT_UNKNOWN, VERDICT_FAILS } Verdict;

/* One that is under way. */
struct Unfolding {
    const Expression *call;
    const struct Unfolding *outer;
};

static Expression *resolved(Expression *expression)
{
    while (expression->unfolded)
        expression = expression->unfolded;
    return expression;
}

static bool is_constructor(Compiler *compiler, const Expression *expression)
{
    return expression->symbol && operator_only_builds(consult(compiler, expression->symbol));
}

static Verdict judge(Compiler *compiler, const Pattern *pattern, Expression *const *arguments, Expression **slots)
{
    stack_check();
    Verdict verdict = VERDICT_MATCHES;
    for (unsigned i = 0; i < pattern->count && verdict != VERDICT_FAILS; i++) {
        const Pattern *part = pattern->arguments[i];
        const Expression *subject = resolved(arguments[i]);
        Verdict own = VERDICT_UNKNOWN;
        if (part->kind == PATTERN_VARIABLE && part->slot != SLOT_NONE) {
            if (!slots[part->slot] && plan_fits(compiler->plan, pattern->symbol, i, part->sort))
                own = VERDICT_MATCHES;
            slots[part->slot] = arguments[i];
        } else if (part->kind == PATTERN_APPLICATION && is_constructor(compiler, subject)) {
            own = part->symbol == subject->symbol ? judge(compiler, part, subject->arguments, slots) : VERDICT_FAILS;
        } else if (part->kind == PATTERN_LITERAL && term_is_small(part->literal) && term_is_small(subject->constant)) {
            own = part->literal == subject->constant ? VERDICT_MATCHES : VERDICT_FAILS;
        }
        if (own != VERDICT_MATCHES)
            verdict = own;
    }
    return verdict;
}

static unsigned occurrences(const Pattern *pattern, unsigned slot)
{
    stack_check();
    unsigned count = pattern->kind == PATTERN_VARIABLE && pattern->slot == slot;
    for (size_t i = 0; i < pattern->count; i++)
        count += occurrences(pattern->arguments[i], slot);
    return count;
}

/* A suspension is reduced once, but a copy of its text in each of two branches might be reduced twice. */
static bool repeats_work(const Compiler *compiler, const Expression *call, const Rule *rule)
{
    Strategy eager = plan_eager_steps(compiler->plan, call->symbol);
    for (unsigned i = 0; i < call->count; i++)
        if (!strategy_reduces(eager, eager.count, i) && call->arguments[i]->symbol && !call->arguments[i]->constant &&
            occurrences(rule->right, rule->left->arguments[i]->slot) > 1)
            return true;
    return false;
}

/* Recursion is unfolded only as far as it takes constructors apart. */
static bool merely_recurs(const Compiler *compiler, const Rule *rule)
{
    for (size_t i = 0; i < rule->left->count; i++)
        if (rule->left->arguments[i]->kind != PATTERN_VARIABLE)
            return false;
    bool recurs = compiler->routine->symbol == rule->left->symbol;
    for (const struct Unfolding *unfolding = compiler->unfolding; unfolding; unfolding = unfolding->outer)
        recurs |= unfolding->call->symbol == rule->left->symbol;
    return recurs;
}

/* `instance` is the expression for `pattern`. */
static size_t growth_of(const Pattern *pattern, const Expression *instance)
{
    if (pattern->kind != PATTERN_APPLICATION || instance->constant)
        return 0;
    stack_check();
    size_t growth = instance->unfolded ? instance->growth : 1;
    for (size_t i = 0; i < pattern->count; i++)
        growth += growth_of(pattern->arguments[i], instance->arguments[i]);
    return growth;
}

static void apply(Compiler *compiler, Expression *call, const Rule *rule, Environment slots)
{
    if (!compiler->unfolding)
        compiler->unfoldings_left = UNFOLDINGS_LIMIT;
    if (!compiler->unfoldings_left)
        return;
    compiler->unfoldings_left--;
    struct Unfolding unfolding = {call, compiler->unfolding};
    compiler->unfolding = &unfolding;
    Expression *right = expression_of(compiler, rule->right, slots);
    compiler->unfolding = unfolding.outer;

    call->growth = growth_of(rule->right, right);
    if (!compiler->unfoldings_left || call->growth > GROWTH_LIMIT)
        return;
    call->unfolded = right;
    call->decided = right->decided;
    call->constant = right->constant;
    for (unsigned i = 0; i < call->count; i++)
        call->constant = call->arguments[i]->constant ? call->constant : TERM_NONE;
}

void unfold(Compiler *compiler, Expression *call)
{
    const Plan *plan = compiler->plan;
    const Operator *callee = consult(compiler, call->symbol);
    if (!plan_hides_suspensions(plan) || plan->laziness.extracts_suspensions || plan->profiled || compiler->forking ||
        callee->primitive || plan_remembers(plan, call->symbol) || symbol_has_theory(call->symbol) ||
        strategy_first_top(callee->strategies[0]) == callee->strategies[0].count)
        return;
    EACH (rule, callee->rules) {
        if (rule->general)
            return;
        Environment slots = environment_new(rule->slot_count);
        Verdict verdict = judge(compiler, rule->left, call->arguments, slots.items);
        if (verdict == VERDICT_FAILS)
            continue;
        if (verdict == VERDICT_MATCHES && !rule->condition && !repeats_work(compiler, call, rule) &&
            !merely_recurs(compiler, rule))
            apply(compiler, call, rule, slots);
        return;
    }
}

void unfold_notice_use(Compiler *compiler, const Expression *expression)
{
    for (const struct Unfolding *unfolding = compiler->unfolding; unfolding; unfolding = unfolding->outer)
        if (unfolding->call == expression)
            compiler->unfoldings_left = 0;
}

/* Does all the work of reducing the expression, except to build the constructors on top. */
static void emit_work(Compiler *compiler, Expression *expression)
{
    if (expression->constant || expression->value != REGISTER_NONE || expression->only_builds != REGISTER_NONE)
        return;
    stack_check();
    if (expression->held != REGISTER_NONE || !is_constructor(compiler, resolved(expression))) {
        emit_reduced(compiler, expression);
        return;
    }
    emit_argument_work(compiler, expression);
    if (expression->unfolded)
        emit_work(compiler, expression->unfolded);
    know(compiler, &expression->only_builds, 0);
}

void emit_argument_work(Compiler *compiler, const Expression *application)
{
    Strategy eager = plan_eager_steps(compiler->plan, application->symbol);
    for (size_t i = 0; i < eager.count; i++)
        emit_work(compiler, application->arguments[eager.steps[i].argument]);
}
