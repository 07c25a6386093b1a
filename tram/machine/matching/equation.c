/* Compiles an equation that a net cannot match: its left side, its condition and its right side. */
#include "tram/machine/matching/equation.h"

#include "tram/machine/probe.h"

/* Returns the node that service_match makes. */
static Register emit_general_match(const Equation *equation, Label failure)
{
    Compiler *compiler = equation->compiler;
    const Symbol *symbol = equation->rule->left->symbol;
    Register *operands = emit_operands(compiler, equation->subject.arguments, symbol->arity);
    operands[symbol->arity] = equation->subject.combined;
    const CompiledRule *compiled = compile_rule(compiler->plan, equation->rule, equation->number, compiler->whole);
    Register found = emit_perform(compiler, service_match, compiled, operands, symbol->arity + symbol_combines(symbol));
    emit_test(compiler, OP_IF, found, TERM_NONE, failure);
    return found;
}

static void emit_right_side(const Equation *equation, Register first)
{
    Compiler *compiler = equation->compiler;
    const Rule *rule = equation->rule;
    Expression **slots = NEW_ARRAY(Expression *, rule->slot_count + 2);
    for (unsigned i = 0; i < rule->slot_count + 2; i++)
        slots[i] = expression_in(compiler, first + i, false);
    emit_commitment(compiler, rule);
    Expression *right = expression_of(compiler, rule->right, (Environment){slots, rule->slot_count});
    if (rule->left->symbol->theory & THEORY_ASSOC)
        emit_extended(compiler, rule->left->symbol, right, slots[rule->slot_count], slots[rule->slot_count + 1]);
    else
        emit_return(compiler, right);
}

static void emit_general_equation(const Equation *equation, Label failure)
{
    Register found = emit_general_match(equation, failure);
    emit_right_side(equation, emit_unpack(equation->compiler, found, equation->rule->slot_count + 2));
}

/* An equation on an operator that is not assoc. Its right side is within the loops, and builds only what it uses. */
static void emit_whole_equation(const Equation *equation, Label failure)
{
    Compiler *compiler = equation->compiler;
    const Rule *rule = equation->rule;
    Matching matching = matching_open(compiler, rule, failure, equation->general);
    if (symbol_combines(rule->left->symbol))
        emit_match_pair(&matching, rule->compiled_left, equation->subject.combined, false);
    else
        emit_match_arguments(&matching, rule->compiled_left, equation->subject.arguments, 0);
    emit_conjuncts(&matching, rule);
    if (compiler->reachable) {
        emit_commitment(compiler, rule);
        emit_return(compiler, expression_of(compiler, rule->right, matching.slots));
    }
    matching_close(&matching);
    if (place_label(compiler, equation->general))
        emit_general_equation(equation, failure);
}

void emit_hand_over(const Equation *equation, const Matching *matching, Expression *const *rest)
{
    Compiler *compiler = equation->compiler;
    unsigned count = equation->rule->slot_count;
    for (unsigned i = 0; i < count + 2; i++) {
        Expression *value = i < count ? matching->slots.items[i] : rest[i - count];
        emit_move(compiler, equation->slots + i,
                  value ? emit_unreduced(compiler, value) : emit_constant(compiler, TERM_NONE));
    }
    emit_jump(compiler, equation->matched);
}

static void emit_list_equation(const Equation *equation, Label failure)
{
    Compiler *compiler = equation->compiler;
    Matching matching = matching_open(compiler, equation->rule, failure, equation->general);
    Expression *rest[2];
    emit_match_stretch(&matching, equation->rule->compiled_left, equation->subject.combined,
                       emit_operands(compiler, equation->subject.arguments, 2), rest);
    emit_conjuncts(&matching, equation->rule);
    if (compiler->reachable)
        emit_hand_over(equation, &matching, rest);
    matching_close(&matching);
}

/* An equation on an assoc operator, which may match a part of the term. */
static void emit_partial_equation(Equation *equation, Label failure)
{
    Compiler *compiler = equation->compiler;
    unsigned count = equation->rule->slot_count + 2;
    equation->slots = new_registers(compiler, count);
    equation->matched = new_label(compiler);
    if (equation->rule->left->symbol->theory & THEORY_COMM)
        emit_bag_equation(equation, failure);
    else
        emit_list_equation(equation, failure);
    if (place_label(compiler, equation->general)) {
        Register found = emit_general_match(equation, failure);
        emit(compiler, (Instruction){OP_UNPACK, .target = equation->slots, OPERANDS(found), .width = count});
    }
    if (place_label(compiler, equation->matched))
        emit_right_side(equation, equation->slots);
}

/* A lazy strategy may leave the combined arguments raw. */
static bool is_canonical(const Rule *rule, Subject subject)
{
    return !symbol_combines(rule->left->symbol) ||
           (subject.arguments[0]->value != REGISTER_NONE && subject.arguments[1]->value != REGISTER_NONE);
}

void emit_equation(Compiler *compiler, const Rule *rule, size_t number, Subject subject, Label failure)
{
    Equation equation = {compiler, rule, number, subject, .general = new_label(compiler)};
    emit_rule_mark(compiler, rule, false);
    if (!compiles_rule(compiler, rule, false) || !is_canonical(rule, subject))
        emit_general_equation(&equation, failure);
    else if (rule->left->symbol->theory & THEORY_ASSOC)
        emit_partial_equation(&equation, failure);
    else
        emit_whole_equation(&equation, failure);
}
