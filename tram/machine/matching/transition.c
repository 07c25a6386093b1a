/* Compiles the transitions of an operator to one routine, which a search calls: see yield.h.
 *
 * Where an equation would return, a transition yields its right side and then fails, which leads to its next match. */
#include "tram/machine/matching/matching.h"
#include "tram/machine/matching/recall.h"
#include "tram/machine/probe.h"
#include "tram/machine/yield.h"

/* The routine's arguments. */
enum { TRANSITION_TERM, TRANSITION_YIELD, TRANSITION_ARITY };

static Term service_yield(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)machine;
    Yield *yield = yield_in(operands[0]);
    bool stops = instruction->count == 1 ? yield->try_transition(yield, instruction->data)
                                         : yield->take(yield, instruction->data, operands + 1);
    return stops ? TERM_TRUE : TERM_NONE;
}

static Term service_admits(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)machine;
    Yield *yield = yield_in(operands[0]);
    return term_of_truth(!yield->admits || yield->admits(yield, *(const size_t *)instruction->data));
}

static void emit_admission(Compiler *compiler, size_t index, Label next)
{
    Register admitted =
        emit_compute(compiler, service_admits, duplicate(&index, sizeof index), (Register[]){TRANSITION_YIELD}, 1);
    emit_test(compiler, OP_UNLESS, admitted, TERM_TRUE, next);
}

static bool reaches_rewriter(const Plan *plan)
{
    EACH (callee, plan->reached)
        if (operator_has_role(callee, ROLE_REWRITE))
            return true;
    return false;
}

/* With no successor, leaves the transition to the caller. */
static void emit_yield(Compiler *compiler, const Rule *rule, Expression *successor)
{
    Register operands[] = {TRANSITION_YIELD, successor ? emit_reduced(compiler, successor) : REGISTER_NONE};
    emit_return_if_any(compiler, emit_perform(compiler, service_yield, rule, operands, successor ? 2 : 1));
}

/* The two terms joined, where `rest` may be TERM_NONE at run time. */
static Expression *emit_join_with(Compiler *compiler, const Symbol *symbol, Expression *term, Expression *rest,
                                  bool before)
{
    Register joined = new_registers(compiler, 1), other = emit_reduced(compiler, rest);
    Label done = new_label(compiler);
    emit_move(compiler, joined, emit_reduced(compiler, term));
    term = expression_in(compiler, joined, true);
    emit_test(compiler, OP_IF, other, TERM_NONE, done);
    Expression *pair[] = {before ? rest : term, before ? term : rest};
    emit_move(compiler, joined, emit_reduced(compiler, expression_applying(compiler, symbol, pair)));
    place_label(compiler, done);
    return expression_in(compiler, joined, true);
}

static void emit_transition(Compiler *compiler, const Rule *rule, Label next)
{
    const CompiledPattern *pattern = rule->compiled_left;
    const Symbol *symbol = pattern->symbol;
    Matching matching = matching_open(compiler, rule, next, next);
    matching.yield = TRANSITION_YIELD;
    Expression *rest[2] = {NULL, NULL};
    if (theory_of(symbol) == &ac_theory)
        rest[1] = expression_of_remainder(
            compiler, emit_match_elements(&matching, pattern, TRANSITION_TERM, pattern->single_count, REGISTER_NONE));
    else if (theory_of(symbol) == &assoc_theory)
        emit_match_stretch(&matching, pattern, TRANSITION_TERM, NULL, rest);
    else if (symbol_has_theory(symbol))
        emit_match_pair(&matching, pattern, TRANSITION_TERM, false);
    else
        emit_match(&matching, pattern, expression_in(compiler, TRANSITION_TERM, true));
    emit_conjuncts(&matching, rule);

    Expression *successor = expression_of(compiler, rule->right, matching.slots);
    if (compiler->reachable)
        emit_recall_of_elements(compiler, TRANSITION_YIELD, successor);
    if (rest[1] && rest[1]->remainder && only_combines(compiler, consult(compiler, symbol)) &&
        !symbol_grouping_matters(symbol))
        successor = expression_applying(compiler, symbol, (Expression *[]){successor, rest[1]});
    else if (rest[1])
        successor = emit_join_with(compiler, symbol, successor, rest[1], false);
    if (rest[0])
        successor = emit_join_with(compiler, symbol, successor, rest[0], true);
    emit_yield(compiler, rule, successor);
    matching_close(&matching);
}

/* A variable beside the elements of a partial match could take any share of the rest, and each is a successor. */
static bool is_compiled_transition(Compiler *compiler, const Rule *rule)
{
    const CompiledPattern *pattern = rule->compiled_left;
    const Operator *callee = consult(compiler, pattern->symbol);
    bool partial = pattern->symbol->theory & THEORY_ASSOC;
    if (partial && (has_variadic(pattern) || pattern->count < 2 || !operator_reduces_first(callee, 0) ||
                    !operator_reduces_first(callee, 1)))
        return false;
    return compiles_rule(compiler, rule, true);
}

Routine *plan_compile_transitions(Plan *plan, const Symbol *symbol)
{
    if (!plan->searches || plan_keeps_suspensions(plan) || !plan_operator(plan, symbol)->transitions.count)
        return NULL;
    Routine **routine = &plan->operators[symbol->id].transitions;
    if (*routine)
        return *routine;
    Compiler compiler = compiler_open(plan, NULL, TRANSITION_ARITY, NULL);
    emit(&compiler, (Instruction){.opcode = OP_REFUND});
    bool takes_turns = reaches_rewriter(plan);
    EACH (rule, plan_operator(plan, symbol)->transitions) {
        Label next = new_label(&compiler);
        if (takes_turns)
            emit_admission(&compiler, rule_index, next);
        emit_rule_mark(&compiler, rule, false);
        if (is_compiled_transition(&compiler, rule))
            emit_transition(&compiler, rule, next);
        else
            emit_yield(&compiler, rule, NULL);
        place_label(&compiler, next);
    }
    Register falsehood = emit_constant(&compiler, TERM_FALSE);
    emit(&compiler, (Instruction){OP_RETURN, OPERANDS(falsehood)});
    return *routine = compiler_close(&compiler);
}

/* Whether the condition needs only the pattern's variables, binds none, and shows nothing when it is reduced. */
static bool suits_a_filter(const Plan *plan, const Pattern *condition, size_t slot_count)
{
    if (condition->kind != PATTERN_APPLICATION)
        return condition->kind != PATTERN_VARIABLE || condition->slot < slot_count;
    stack_check();
    const Operator *callee = plan_operator(plan, condition->symbol);
    bool suits = plan->operators[condition->symbol->id].reached && !operator_searches(callee) &&
                 !operator_has_role(callee, ROLE_MATCH) && !operator_has_role(callee, ROLE_REACH);
    for (size_t i = 0; suits && i < condition->count; i++)
        suits = suits_a_filter(plan, condition->arguments[i], slot_count);
    return suits;
}

const Routine *plan_compile_filter(Plan *plan, const CompiledPattern *pattern, const Pattern *condition,
                                   size_t slot_count)
{
    if (!plan->searches || plan_keeps_suspensions(plan) || slot_count > RULE_SLOT_LIMIT)
        return NULL;
    Compiler compiler = compiler_open(plan, NULL, 1, NULL);
    emit(&compiler, (Instruction){.opcode = OP_REFUND});
    Label never = new_label(&compiler), perhaps = new_label(&compiler);
    Matching matching = matching_open(&compiler, &(Rule){.slot_count = (unsigned)slot_count}, never, perhaps);
    emit_match(&matching, pattern, expression_in(&compiler, 0, true));
    if (compiler.reachable && condition && !plan->profiled && suits_a_filter(plan, condition, slot_count))
        emit_condition(&compiler, expression_of(&compiler, condition, matching.slots), matching.failure);
    emit_jump(&compiler, perhaps);
    matching_close(&matching);
    for (int truth = 0; truth < 2; truth++) {
        if (!place_label(&compiler, truth ? perhaps : never))
            continue;
        Register answer = emit_constant(&compiler, term_of_truth(truth));
        emit(&compiler, (Instruction){OP_RETURN, OPERANDS(answer)});
    }
    return plan->filter = compiler_close(&compiler);
}
