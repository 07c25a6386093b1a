/* Compiles an operator's strategy list to its routine: the E-strategy of OBJ (Futatsugi and others, 1985).
 *
 * For `strat: (1 0 2 0)` the caller has already reduced argument 1. The routine is then
 *
 *     0   the net of the rules (net.c), which returns if one applies
 *     2   reduce argument 2
 *     0   if that changed it, call this routine again
 *         build the term as it now stands, and return it */
#include "tram/machine/liveness.h"
#include "tram/machine/probe.h"

enum { VARIANT_LIMIT = 16 };

typedef struct {
    Compiler *compiler;
    const Operator *callee;
    Expression **arguments;
} Body;

static Body body_of(Compiler *compiler, const Operator *callee)
{
    const Symbol *symbol = callee->symbol;
    Strategy eager = plan_eager_steps(compiler->plan, symbol);
    Body body = {compiler, callee, NEW_ARRAY(Expression *, symbol->arity + 1)};
    for (unsigned i = 0; i < symbol->arity; i++)
        body.arguments[i] = expression_in(compiler, i, strategy_reduces(eager, eager.count, i));
    return body;
}

static void emit_argument(const Body *body, unsigned index)
{
    Compiler *compiler = body->compiler;
    Expression *argument = body->arguments[index];
    const Symbol *symbol = body->callee->symbol;
    SortId sort = LAST(symbol->overloads).arguments[index];
    bool hidden = sort == SORT_UNIVERSAL || compiler->plan->store->signature->sorts.items[sort].hidden;
    const Symbol *observer = body->callee->observes && hidden ? symbol : NULL;
    if (compiler->plan->watched && argument->value == REGISTER_NONE)
        know(compiler, &argument->value, emit_watched_argument(compiler, argument->held, observer));
    else if (observer && argument->value == REGISTER_NONE)
        know(compiler, &argument->value, emit_perform(compiler, service_observe, symbol, &argument->held, 1));
    else
        emit_reduced(compiler, argument);
}

static void emit_unrewritten(Compiler *compiler, Instruction exit)
{
    emit(compiler, (Instruction){.opcode = OP_REFUND});
    emit(compiler, exit);
}

/* A later `0` of the strategy. If no argument has changed since the rules were last tried, they would fail again, so
 * they are skipped. If one has, the operator is called afresh on the arguments as they now are, which tries them.
 * `tried` marks the arguments that were reduced before the last try, and so cannot have changed. */
static void emit_retry(const Body *body, bool *tried)
{
    Compiler *compiler = body->compiler;
    const Symbol *symbol = body->callee->symbol;
    Label again = new_label(compiler), unchanged = new_label(compiler);
    for (unsigned i = 0; i < symbol->arity; i++) {
        const Expression *argument = body->arguments[i];
        if (argument->value == argument->held || tried[i])
            continue;
        tried[i] = argument->value != REGISTER_NONE;
        Register now =
            tried[i] ? argument->value : emit_value(compiler, (Instruction){OP_FOLLOW, OPERANDS(argument->held)});
        emit_test(compiler, OP_UNLESS, emit_value(compiler, (Instruction){OP_SAME, OPERANDS(now, argument->held)}),
                  TERM_TRUE, again);
    }
    emit_jump(compiler, unchanged);
    if (place_label(compiler, again))
        emit_unrewritten(compiler, (Instruction){OP_TAIL, .symbol = symbol, .count = symbol->arity,
                                                 .operands = emit_operands(compiler, body->arguments, symbol->arity)});
    place_label(compiler, unchanged);
}

/* Returns the canonical form of the arguments, on which no rule applied. */
static Register emit_combined_try(const Body *body)
{
    Compiler *compiler = body->compiler;
    const Symbol *symbol = body->callee->symbol;
    if (body->callee->primitive)
        emit_primitive(compiler, body->callee, body->arguments);
    if (!body->callee->rules.count)
        return REGISTER_NONE;
    bool reduced = body->arguments[0]->value != REGISTER_NONE && body->arguments[1]->value != REGISTER_NONE;
    Register combined = (reduced ? emit_compute : emit_perform)(compiler, service_combine, body->callee,
                                                                emit_operands(compiler, body->arguments, 2), 2);
    Label collapsed = new_label(compiler), whole = new_label(compiler);
    emit_key_test(compiler, combined, TERM_CONSTANT(symbol->id), collapsed);
    emit_jump(compiler, whole);
    place_label(compiler, collapsed);
    emit_unrewritten(compiler, (Instruction){OP_RETURN, OPERANDS(combined)});
    place_label(compiler, whole);
    emit_try(compiler, body->callee, body->arguments, expression_in(compiler, combined, true));
    return combined;
}

static void emit_stuck(const Body *body, Register combined)
{
    Compiler *compiler = body->compiler;
    const Symbol *symbol = body->callee->symbol;
    if (plan_expects_rewrite(compiler->plan, symbol)) {
        emit(compiler, (Instruction){.opcode = OP_ABANDON});
        return;
    }
    const Register *operands = emit_operands(compiler, body->arguments, symbol->arity);
    Register stuck;
    if (combined != REGISTER_NONE)
        stuck = emit_compute(compiler, service_normal_form, symbol, &combined, 1);
    else if (symbol_has_theory(symbol))
        stuck = emit_perform(compiler, service_normal_form, symbol, operands, 2);
    else if (symbol->arity)
        stuck = emit_value(compiler, (Instruction){OP_BUILD, .sort = plan_sort(compiler->plan, symbol),
                                                   .symbol = symbol, .operands = operands, .count = symbol->arity});
    else
        stuck = emit_value(compiler, (Instruction){OP_CONSTANT, .constant = TERM_CONSTANT(symbol->id)});
    emit_unrewritten(compiler, (Instruction){OP_RETURN, OPERANDS(stuck)});
}

/* The operator as the try at that step sees it. An `owise` equation waits for the last try. */
static const Operator *operator_at(const Operator *callee, Strategy strategy, size_t step)
{
    if (demands_late(strategy))
        callee = operator_after(callee, (Strategy){strategy.steps, step});
    Strategy rest = {strategy.steps + step + 1, strategy.count - step - 1};
    if (strategy_first_top(rest) == rest.count)
        return callee;
    Operator *early = duplicate(callee, sizeof *callee);
    while (operator_has_otherwise(early))
        early->rules.count--;
    return early;
}

static void emit_strategy(const Body *body, Strategy strategy)
{
    Compiler *compiler = body->compiler;
    const Symbol *symbol = body->callee->symbol;
    size_t first_top = strategy_first_top(strategy);
    bool tries_differ = demands_late(strategy) || operator_has_otherwise(body->callee);
    bool tried[ARITY_LIMIT] = {false};
    Register combined = REGISTER_NONE;
    for (size_t i = 0; i < strategy.count && compiler->reachable; i++) {
        Step step = strategy.steps[i];
        if (step.kind == STEP_ARGUMENT) {
            emit_argument(body, step.argument);
            tried[step.argument] |= i < first_top;
            combined = REGISTER_NONE;
        } else if (step.kind == STEP_TOP && tries_differ && !symbol_combines(symbol)) {
            emit_try(compiler, operator_at(body->callee, strategy, i), body->arguments, NULL);
        } else if (step.kind == STEP_TOP && i > first_top) {
            emit_retry(body, tried);
        } else if (step.kind == STEP_TOP && symbol_combines(symbol)) {
            combined = emit_combined_try(body);
        } else if (step.kind == STEP_TOP) {
            emit_try(compiler, body->callee, body->arguments, NULL);
        }
    }
    if (compiler->reachable)
        emit_stuck(body, combined);
}

static void emit_body(const Body *body)
{
    Compiler *compiler = body->compiler;
    const Operator *callee = body->callee;
    const Symbol *symbol = callee->symbol;
    emit_call_mark(compiler, symbol);
    /* From here on, an argument differs from its register only if it was reduced by this call. */
    for (unsigned i = 0; i < symbol->arity; i++)
        if (body->arguments[i]->value == REGISTER_NONE)
            emit(compiler, (Instruction){OP_FOLLOW, .target = i, OPERANDS(i)});
    if (!callee->varies) {
        emit_strategy(body, callee->strategies[0]);
        return;
    }

    size_t count = symbol->overloads.count;
    Register overload = emit_perform(compiler, service_overload, symbol,
                                     emit_operands(compiler, body->arguments, symbol->arity), symbol->arity);
    Label *labels = allocate_bytes(count * sizeof(Label));
    size_t *first = allocate_bytes(count * sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        first[i] = 0;
        while (!strategy_equal(callee->strategies[first[i]], callee->strategies[i]))
            first[i]++;
        labels[i] = new_label(compiler);
        if (first[i])
            emit_test(compiler, OP_IF, overload, term_of_small((int64_t)i), labels[first[i]]);
    }
    for (size_t i = 0; i < count; i++)
        if (first[i] == i && place_label(compiler, labels[i]))
            emit_strategy(body, callee->strategies[i]);
}

static Routine *compile_operator(Plan *plan, const Operator *callee, Routine *whole)
{
    const Symbol *symbol = callee->symbol;
    Compiler compiler = compiler_open(plan, symbol, symbol->arity, whole);
    Body body = body_of(&compiler, callee);
    bool notes_verdicts =
        symbol->internal && symbol->primitive == primitive_named("member") && !plan_keeps_suspensions(plan);
    if ((notes_verdicts || plan_remembers(plan, symbol)) && callee->rules.count && !whole) {
        const void *data = compile_operator(plan, callee, compiler.routine);
        if (notes_verdicts)
            data = NEW(MemberTest, data, NEW_ARRAY(Notes, plan->store->signature->sorts.count));
        Register result = emit_perform(&compiler, notes_verdicts ? service_member : service_memo, data,
                                       emit_operands(&compiler, body.arguments, symbol->arity), symbol->arity);
        emit_unrewritten(&compiler, (Instruction){OP_RETURN, OPERANDS(result)});
    } else {
        emit_body(&body);
    }
    return compiler_close(&compiler);
}

Routine *plan_compile_forking(Plan *plan, const Symbol *symbol)
{
    Compiler compiler = compiler_open(plan, symbol, symbol->arity, NULL);
    compiler.forking = true;
    emit(&compiler, (Instruction){.opcode = OP_FORKING});
    Body body = body_of(&compiler, plan_operator(plan, symbol));
    emit_body(&body);
    Routine *forking = compiler_close(&compiler);
    forking->liveness = liveness_of(forking);
    return forking;
}

static bool assumptions_hold(const Plan *plan, const Routine *routine)
{
    EACH (assumed, routine->assumptions)
        if (!operators_alike(assumed, plan_operator(plan, assumed->symbol)))
            return false;
    return true;
}

/* One that another careful plan compiled, and that serves for this one too. */
static Routine *find_variant(const Plan *plan, const Variants *variants)
{
    EACH (routine, *variants)
        if (assumptions_hold(plan, routine))
            return routine;
    return NULL;
}

/* Each keeps alive the operators that it assumed, so there is a limit. */
static Routine *keep_variant(const Variants *variants, Routine *routine)
{
    if (variants->count < VARIANT_LIMIT)
        PUSH(*(Variants *)variants, routine);
    return routine;
}

static Routine *routine_for(Plan *plan, const Operator *callee)
{
    if (plan->optimised || plan->watched)
        return compile_operator(plan, callee, NULL);
    if (callee->outline && plan_takes_fragments(plan))
        callee = callee->outline;
    Routine *routine = find_variant(plan, &callee->variants);
    return routine ? routine : keep_variant(&callee->variants, compile_operator(plan, callee, NULL));
}

Routine *plan_compile(Plan *plan, const Symbol *symbol)
{
    if (!plan->routines[symbol->id])
        plan->routines[symbol->id] = routine_for(plan, plan_operator(plan, symbol));
    return plan->routines[symbol->id];
}

/* `rule` is the one whose condition this is a part of, or NULL. */
static Routine *compile_term(Plan *plan, const Pattern *pattern, unsigned slot_count, Routine *whole, const Rule *rule)
{
    Compiler compiler = compiler_open(plan, NULL, slot_count, whole);
    Environment slots = environment_new(slot_count);
    for (unsigned i = 0; i < slot_count; i++)
        slots.items[i] = expression_in(&compiler, i, false);
    emit(&compiler, (Instruction){.opcode = OP_REFUND});
    Expression *term = expression_of(&compiler, pattern, slots);
    if (rule && plan->profiled) {
        term = expression_in(&compiler, emit_reduced(&compiler, term), true);
        emit_rule_mark(&compiler, rule, false);
    }
    emit_return(&compiler, term);
    return compiler_close(&compiler);
}

const Routine *plan_compile_fragment(Plan *plan, const Fragment *fragment)
{
    if (fragment->plan == plan->number)
        return fragment->latest;
    Routine *routine = find_variant(plan, &fragment->variants);
    if (!routine)
        routine =
            keep_variant(&fragment->variants, compile_term(plan, fragment->term, fragment->slot_count, NULL, NULL));
    ((Fragment *)fragment)->plan = plan->number;
    ((Fragment *)fragment)->latest = routine;
    return routine;
}

Routine *plan_compile_forking_term(Plan *plan, const Pattern *pattern)
{
    Compiler compiler = compiler_open(plan, NULL, 0, NULL);
    compiler.forking = true;
    emit(&compiler, (Instruction){.opcode = OP_REFUND});
    emit_return(&compiler, expression_of(&compiler, pattern, (Environment){0}));
    return compiler_close(&compiler);
}

const CompiledRule *compile_rule(Plan *plan, const Rule *rule, size_t number, Routine *whole)
{
    if (plan->watched)
        return compile_watched_rule(plan, rule, number);
    if (whole && plan_takes_fragments(plan))
        return NEW(CompiledRule, rule, .number = number);
    CompiledRule *compiled_rule =
        NEW(CompiledRule, rule, NEW_ARRAY(const Routine *, rule->conjuncts.count + 1), .number = number);
    EACH (conjunct, rule->conjuncts)
        compiled_rule->conjuncts[conjunct_index] = compile_term(plan, conjunct.term, rule->slot_count, whole, rule);
    return compiled_rule;
}

const CompiledRule *compile_transition(Plan *plan, const Rule *rule)
{
    const CompiledRule *compiled_rule = map_get(&plan->transitions, rule);
    if (compiled_rule)
        return compiled_rule;
    /* A careful plan lasts for one command, but a fragment serves the next too. */
    bool takes_fragments = !plan->optimised && !plan->profiled && !plan->watched;
    compiled_rule = takes_fragments ? NEW(CompiledRule, .rule = rule) : compile_rule(plan, rule, 0, NULL);
    map_put(&plan->transitions, rule, compiled_rule);
    return compiled_rule;
}

const CompiledRule *compile_condition(Plan *plan, const Pattern *condition, size_t slot_count)
{
    const Rule *rule = rule_of_condition(plan->store, condition, slot_count);
    const Routine **conjuncts = NEW_ARRAY(const Routine *, rule->conjuncts.count + 1);
    EACH (conjunct, rule->conjuncts)
        conjuncts[conjunct_index] = compile_term(plan, conjunct.term, rule->slot_count, NULL, NULL);
    return NEW(CompiledRule, rule, .conjuncts = conjuncts);
}
