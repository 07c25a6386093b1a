/* Compiles the parts of a pattern that need no sequence, and the loops for those that do. */
#include "tram/machine/matching/matching.h"

#include "tram/machine/matching/recall.h"
#include "tram/machine/probe.h"

#include <assert.h>

bool compiles_matching(const Compiler *compiler)
{
    return !plan_keeps_suspensions(compiler->plan) && !compiler->forking;
}

bool only_combines(const Compiler *compiler, const Operator *callee)
{
    return compiles_matching(compiler) && callee->inert && symbol_has_theory(callee->symbol) &&
           !compiler->plan->profiled;
}

bool stays_reduced(const Compiler *compiler, const Operator *callee)
{
    const Plan *plan = compiler->plan;
    bool stays = compiles_matching(compiler) && !plan->program->behavioural && !callee->primitive && !callee->varies;
    for (unsigned i = 0; stays && !callee->inert && i < callee->symbol->arity; i++)
        stays = operator_reduces_first(callee, i);
    return stays;
}

Matching matching_open(Compiler *compiler, const Rule *rule, Label failure, Label general)
{
    return (Matching){compiler, environment_new(rule->slot_count), failure, .general = general, .yield = REGISTER_NONE};
}

/* Loops. */

static void open_loop(Matching *matching, Loop loop)
{
    loop.head = new_label(matching->compiler);
    loop.next = new_label(matching->compiler);
    loop.exit = matching->failure;
    place_label(matching->compiler, loop.head);
    matching->failure = loop.next;
    PUSH(matching->loops, loop);
}

Register emit_seek(Compiler *compiler, const Seek *seek, const Register *operands, uint32_t count, Label none)
{
    /* Native code has the identity in its source, so that must be known by now. */
    theory_identity(compiler->plan->store, seek->symbol);
    Instruction instruction = serving(OP_SEEK, service_seek, seek, operands, count);
    instruction.jump = jump_to(compiler, none);
    instruction.target = new_registers(compiler, CURSOR_SIZE);
    emit(compiler, instruction);
    return instruction.target;
}

Register emit_loop(Matching *matching, const Seek *seek, const Register *operands, uint32_t count)
{
    Register cursor = emit_seek(matching->compiler, seek, operands, count, matching->failure);
    open_loop(matching, (Loop){.symbol = seek->symbol, .subject = operands[0], .cursor = cursor});
    return cursor;
}

Register emit_loop_from(Matching *matching, const Symbol *symbol, Register subject, Register base, size_t offset)
{
    const Seek *seek = NEW(Seek, symbol, .most = SIZE_MAX, .by_index = true, .offset = offset);
    return emit_loop(matching, seek, (Register[]){subject, base}, 2);
}

/* Within a leaf this is one instruction. The library finds the next leaf. */
static void emit_advance(Compiler *compiler, Loop loop)
{
    Register cursor = loop.cursor;
    emit(compiler, (Instruction){OP_NEXT, OPERANDS(cursor + CURSOR_LEAF, cursor + CURSOR_AHEAD, cursor + CURSOR_INDEX),
                                 .jump = loop.head});
    Register only_leaf = emit_value(compiler, (Instruction){OP_SAME, OPERANDS(cursor + CURSOR_LEAF, loop.subject)});
    emit_test(compiler, OP_IF, only_leaf, TERM_TRUE, loop.exit);
    Register found = emit_perform(compiler, service_next_leaf, loop.symbol,
                                  (Register[]){loop.subject, cursor + CURSOR_LEAF, cursor + CURSOR_INDEX}, 3);
    emit_test(compiler, OP_IF, found, TERM_NONE, loop.exit);
    emit(compiler, (Instruction){OP_UNPACK, .target = cursor, OPERANDS(found), .width = CURSOR_SIZE});
}

void matching_close(Matching *matching)
{
    Compiler *compiler = matching->compiler;
    emit_jump(compiler, matching->failure);
    while (matching->loops.count) {
        Loop loop = matching->loops.items[--matching->loops.count];
        if (!place_label(compiler, loop.next))
            continue;
        if (loop.cursor != REGISTER_NONE)
            emit_advance(compiler, loop);
        emit_jump(compiler, loop.head);
    }
}

/* Variables. */

/* The code compares identities as words. */
static bool has_plain_identity(const Matching *matching, const Symbol *symbol)
{
    Term identity = theory_identity(matching->compiler->plan->store, symbol);
    return !identity || !term_is_node(identity);
}

static bool has_plain_theory(const Matching *matching, const Symbol *symbol)
{
    return has_plain_identity(matching, symbol) && !(symbol->theory & THEORY_MATCHES_IDEM) &&
           !symbol_keeps_an_end(symbol);
}

/* `fits` says that the sort needs no test. */
static void emit_variable(Matching *matching, const CompiledPattern *variable, Expression *subject, bool fits)
{
    Compiler *compiler = matching->compiler;
    Expression **slot = &matching->slots.items[variable->slot];
    if (*slot) {
        Register earlier = emit_unreduced(compiler, *slot), value = emit_unreduced(compiler, subject);
        emit_requirement(compiler, (Instruction){OP_EQUAL, OPERANDS(earlier, value)}, matching->failure);
        return;
    }
    *slot = subject;
    if (!fits && subject->tested != variable->sort && !plan_takes_all(compiler->plan, variable->sort)) {
        Register value = emit_unreduced(compiler, subject);
        emit_requirement(compiler, (Instruction){OP_FITS, .sort = variable->sort, OPERANDS(value)}, matching->failure);
    }
    if (!variable->collapses)
        return;
    const Symbol *never = never_collapses(variable->collapses, variable->slot);
    if (!never || !has_plain_identity(matching, never) || is_held_unreduced(subject))
        emit_jump(compiler, matching->general);
    else
        emit_test(compiler, OP_IF, emit_reduced(compiler, subject), never->identity, matching->failure);
}

void emit_match_part(Matching *matching, const CompiledPattern *variable, const Symbol *symbol, Register whole,
                     Expression *part)
{
    Compiler *compiler = matching->compiler;
    /* The count of elements has seen to a collapse of this very operator. */
    bool unrestricted = !variable->collapses || never_collapses(variable->collapses, variable->slot) == symbol;
    if (matching->slots.items[variable->slot] || !unrestricted ||
        !sort_takes_parts(compiler->plan->store->signature, symbol, variable->sort)) {
        emit_variable(matching, variable, part, false);
        return;
    }
    matching->slots.items[variable->slot] = part;
    if (plan_takes_all(compiler->plan, variable->sort))
        return;
    Label fits = new_label(compiler);
    Instruction test = {OP_FITS, .sort = variable->sort, OPERANDS(whole)};
    emit_test(compiler, OP_IF, emit_value(compiler, test), TERM_TRUE, fits);
    Register value = emit_reduced(compiler, part);
    emit_requirement(compiler, (Instruction){OP_FITS, .sort = variable->sort, OPERANDS(value)}, matching->failure);
    place_label(compiler, fits);
}

/* Applications. */

Expression **emit_arguments_of(Compiler *compiler, Register term, unsigned arity)
{
    Register first = emit_unpack(compiler, term, arity);
    Expression **arguments = NEW_ARRAY(Expression *, arity + 1);
    for (unsigned i = 0; i < arity; i++)
        arguments[i] = expression_in(compiler, first + i, true);
    return arguments;
}

void emit_match_arguments(Matching *matching, const CompiledPattern *pattern, Expression *const *arguments,
                          size_t matched)
{
    const Symbol *symbol = pattern->symbol;
    /* As in the general matcher, the arguments that match in only one way go first. */
    for (int simple = 1; simple >= 0; simple--) {
        for (size_t i = matched; i < pattern->count && matching->compiler->reachable; i++) {
            const CompiledPattern *argument = pattern->arguments[i];
            if (argument->simple != simple)
                continue;
            if (argument->kind != COMPILED_VARIABLE) {
                emit_match(matching, argument, arguments[i]);
                continue;
            }
            /* After a collapse, an argument is whatever the subject was. */
            bool fits = !(symbol->theory & THEORY_MATCHES_IDENTITY) &&
                        plan_fits(matching->compiler->plan, symbol, (unsigned)i, argument->sort);
            emit_variable(matching, argument, arguments[i], fits);
        }
    }
}

/* The ways to see a term as two arguments, in the order in which they are tried. */
enum { PAIR_AS_IT_IS, PAIR_SWAPPED, PAIR_IDENTITY_LAST, PAIR_IDENTITY_FIRST, PAIR_WAYS };

/* The operands are the subject, the way to begin at, and the way to stop at. Returns the two, and the way to try next.
 */
static Term service_pair(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Symbol *symbol = instruction->data;
    Term subject = operands[0];
    const Term *arguments = term_has_top(subject, symbol) ? term_node(subject)->arguments : NULL;
    for (int64_t way = term_small(operands[1]); way < term_small(operands[2]); way++) {
        Term pair[3] = {subject, subject, term_of_small(way + 1)};
        if (way == PAIR_AS_IT_IS && arguments)
            pair[0] = arguments[0], pair[1] = arguments[1];
        else if (way == PAIR_SWAPPED && arguments && symbol->theory & THEORY_COMM &&
                 !term_equal(&machine->store, arguments[0], arguments[1]))
            pair[0] = arguments[1], pair[1] = arguments[0];
        else if (way >= PAIR_IDENTITY_LAST && symbol_drops_from(symbol, way == PAIR_IDENTITY_LAST))
            pair[way == PAIR_IDENTITY_LAST] = symbol->identity;
        else
            continue;
        return tuple_of(&machine->store, pair, 3);
    }
    return TERM_NONE;
}

void emit_match_pair(Matching *matching, const CompiledPattern *pattern, Register subject, bool collapses)
{
    Compiler *compiler = matching->compiler;
    Register way = emit_constant(compiler, term_of_small(PAIR_AS_IT_IS));
    Register end = emit_constant(compiler, term_of_small(collapses ? PAIR_WAYS : PAIR_IDENTITY_LAST));
    open_loop(matching, (Loop){.cursor = REGISTER_NONE});
    Register found = emit_compute(compiler, service_pair, pattern->symbol, (Register[]){subject, way, end}, 3);
    emit_test(compiler, OP_IF, found, TERM_NONE, LAST(matching->loops).exit);
    Expression **pair = emit_arguments_of(compiler, found, 3);
    emit_move(compiler, way, pair[2]->value);
    emit_match_arguments(matching, pattern, pair, 0);
}

/* Whether the argument is a new variable that needs a test, which any term of the declared sort would pass. */
static bool tests_declared_sort(const Matching *matching, const CompiledPattern *pattern, unsigned index)
{
    const Plan *plan = matching->compiler->plan;
    const CompiledPattern *argument = pattern->arguments[index];
    return argument->kind == COMPILED_VARIABLE && !matching->slots.items[argument->slot] &&
           !plan_fits(plan, pattern->symbol, index, argument->sort) &&
           sort_at_most(plan->store->signature, pattern->symbol->overloads.items->arguments[index], argument->sort);
}

/* A well-sorted term has arguments of the declared sorts, so a test of its own sort saves a look at each of them. */
static void emit_sort_tests(Matching *matching, const CompiledPattern *pattern, Register subject,
                            Expression **arguments)
{
    Compiler *compiler = matching->compiler;
    const Symbol *symbol = pattern->symbol;
    SortId result = symbol->overloads.items->result;
    if (symbol->overloads.count != 1 || !symbol->kind || symbol->retract ||
        sort_is_error(compiler->plan->store->signature, result))
        return;
    unsigned count = 0;
    for (unsigned i = 0; i < symbol->arity; i++)
        count += tests_declared_sort(matching, pattern, i);
    if (count < 2)
        return;
    Label fits = new_label(compiler);
    emit_test(compiler, OP_IF, emit_value(compiler, (Instruction){OP_FITS, .sort = result, OPERANDS(subject)}),
              TERM_TRUE, fits);
    for (unsigned i = 0; i < symbol->arity; i++) {
        if (!tests_declared_sort(matching, pattern, i))
            continue;
        arguments[i]->tested = pattern->arguments[i]->sort;
        emit_requirement(compiler, (Instruction){OP_FITS, .sort = arguments[i]->tested, OPERANDS(arguments[i]->value)},
                         matching->failure);
    }
    place_label(compiler, fits);
}

static void emit_free(Matching *matching, const CompiledPattern *pattern, Register subject)
{
    Compiler *compiler = matching->compiler;
    const Symbol *symbol = pattern->symbol;
    emit_key_test(compiler, subject, TERM_CONSTANT(symbol->id), matching->failure);
    Expression **arguments = emit_arguments_of(compiler, subject, symbol->arity);
    reuse_subject(compiler, symbol, arguments, subject);
    emit_sort_tests(matching, pattern, subject, arguments);
    emit_match_arguments(matching, pattern, arguments, 0);
}

void emit_match(Matching *matching, const CompiledPattern *pattern, Expression *subject)
{
    Compiler *compiler = matching->compiler;
    stack_check();
    if (pattern->kind == COMPILED_VARIABLE) {
        emit_variable(matching, pattern, subject, false);
        return;
    }
    assert(pattern->symbol || pattern->kind == COMPILED_LITERAL);
    if (is_held_unreduced(subject) || (pattern->symbol && !has_plain_theory(matching, pattern->symbol))) {
        emit_jump(compiler, matching->general);
        return;
    }
    Register term = emit_reduced(compiler, subject);
    if (pattern->kind == COMPILED_LITERAL) {
        Register literal = emit_constant(compiler, pattern->literal);
        emit_requirement(compiler, (Instruction){OP_EQUAL, OPERANDS(term, literal)}, matching->failure);
    } else if (theory_of(pattern->symbol) == &free_theory) {
        emit_free(matching, pattern, term);
    } else if (theory_of(pattern->symbol) == &ac_theory) {
        emit_match_bag(matching, pattern, term);
    } else if (theory_of(pattern->symbol) == &assoc_theory) {
        emit_match_list(matching, pattern, term);
    } else {
        emit_match_pair(matching, pattern, term, pattern->symbol->theory & THEORY_MATCHES_IDENTITY);
    }
}

void emit_conjuncts(Matching *matching, const Rule *rule)
{
    Compiler *compiler = matching->compiler;
    for (size_t i = 0; i < rule->conjuncts.count && compiler->reachable; i++) {
        Conjunct conjunct = rule->conjuncts.items[i];
        Expression *term = expression_of(compiler, conjunct.term, matching->slots);
        if (matching->yield != REGISTER_NONE)
            emit_recall_of_condition(compiler, matching->yield, term);
        if (conjunct.pattern || compiler->plan->profiled) {
            term = expression_in(compiler, emit_reduced(compiler, term), true);
            emit_rule_mark(compiler, rule, false);
        }
        if (conjunct.pattern)
            emit_match(matching, conjunct.compiled, term);
        else
            emit_condition(compiler, term, matching->failure);
    }
}

/* Rules. */

/* Whether the code for the rule's patterns never needs the general matcher. It is found by compiling them for nothing.
 */
static bool compiles_whole(Plan *plan, const Rule *rule)
{
    Compiler trial = compiler_open(plan, NULL, 1, NULL);
    Matching matching = matching_open(&trial, rule, new_label(&trial), new_label(&trial));
    Expression *subject = expression_in(&trial, 0, true);
    emit_match(&matching, rule->compiled_left, subject);
    EACH (conjunct, rule->conjuncts)
        if (conjunct.pattern && trial.reachable)
            emit_match(&matching, conjunct.compiled, subject);
    matching_close(&matching);
    return !label_is_used(&trial, matching.general);
}

bool compiles_rule(const Compiler *compiler, const Rule *rule, bool transition)
{
    if (!compiles_matching(compiler) || rule->hidden || rule->axiom->unit || symbol_keeps_an_end(rule->left->symbol))
        return false;
    EACH (conjunct, rule->conjuncts)
        if (conjunct.reaches)
            return false;
    /* To begin again would repeat a transition's successors, or the work of a condition. */
    return (!transition && !rule->conjuncts.count) || compiles_whole(compiler->plan, rule);
}
