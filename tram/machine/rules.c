/* Compiles a whole rule that a net cannot match: its left side, its condition and its right side, as an equation that
 * returns or as a transition that yields. The general matcher takes what the compiled code cannot. */
#include "tram/machine/matching.h"
#include "tram/machine/probe.h"
#include "tram/machine/yield.h"
#include "tram/module/pattern.h"
#include "tram/theory/agenda.h"
#include "tram/theory/bag.h"

/* There is a copy of the loops for each single argument of a pattern on an AC operator. */
enum { PINNED_MOST = 4 };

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

static bool is_compiled(const Compiler *compiler, const Rule *rule, bool transition)
{
    if (!compiles_matching(compiler) || rule->hidden || rule->axiom->unit)
        return false;
    /* To begin again would repeat a transition's successors, or the work of a condition. */
    return (!transition && !rule->conjuncts.count) || compiles_whole(compiler->plan, rule);
}

/* Equations. */

/* The registers from which the right side takes its slots, and then what is left before and after the match. */
typedef struct {
    Compiler *compiler;
    const Rule *rule;
    size_t number;
    Subject subject;
    Register slots;
    Label matched, general;
} Equation;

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

/* Hands a match of a part to the one copy of the right side. Either of `rest` may be NULL. */
static void emit_hand_over(const Equation *equation, const Matching *matching, Expression *const *rest)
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

/* Equations on an AC operator. A match must use an element that is new, if it is known which those are. */

enum { START_ANYWHERE, START_AT_NEWCOMER, START_ON_AGENDA };

/* The operands are the bag's two parts and the bag itself. */
static Term service_start(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Symbol *symbol = instruction->data;
    Term bag = operands[2];
    Term newcomer = match_newcomer(symbol, &(Extension){.left = operands[0], .right = operands[1]}, STAGE_UNTRIED);
    int mode = agenda_of(symbol, bag) ? START_ON_AGENDA : newcomer ? START_AT_NEWCOMER : START_ANYWHERE;
    /* The bag was made just now, by putting the newcomer before any equal element. */
    size_t length = sequence_length(symbol, bag), index = machine->store.latest_insertion;
    Term terms[START_SIZE] = {[START_MODE] = term_of_small(mode),
                              [START_LENGTH] = term_of_small((int64_t)length),
                              [START_INDEX] = term_of_small((int64_t)index),
                              [START_ELEMENT] = newcomer ? newcomer : TERM_FALSE};
    return tuple_of(&machine->store, terms, START_SIZE);
}

Register emit_start(Compiler *compiler, const Operator *callee, Expression *const *arguments,
                    const Expression *combined)
{
    if (!compiles_matching(compiler) || theory_of(callee->symbol) != &ac_theory ||
        arguments[0]->value == REGISTER_NONE || arguments[1]->value == REGISTER_NONE)
        return REGISTER_NONE;
    Register operands[] = {arguments[0]->value, arguments[1]->value, combined->value};
    return emit_unpack(compiler, emit_perform(compiler, service_start, callee->symbol, operands, 3), START_SIZE);
}

typedef struct {
    const CompiledPattern *pattern;
    size_t number;
} AgendaReader;

static bool may_match_any(const CompiledPattern *pattern, Term element)
{
    for (size_t i = 0; i < pattern->single_count; i++) {
        const Symbol *top = pattern->arguments[i]->symbol;
        if (!top || top->theory & THEORY_MATCHES_IDENTITY || top->id == term_symbol(element))
            return true;
    }
    return false;
}

/* The index of the next element on the agenda, and that element; or TERM_NONE. The operands are the bag, and whether
 * the element at the rule's place has been tried. */
static Term service_agenda(Machine *machine, const Instruction *instruction, Term *operands)
{
    const AgendaReader *reader = instruction->data;
    const Symbol *symbol = reader->pattern->symbol;
    Store *store = &machine->store;
    Term bag = sequence_to_loop_over(machine, symbol, operands);
    if (operands[1] == TERM_TRUE)
        agenda_advance(symbol, bag, reader->number);
    for (Term element; (element = agenda_element(symbol, bag, reader->number));
         agenda_advance(symbol, bag, reader->number)) {
        size_t index = may_match_any(reader->pattern, element) ? sequence_find(store, symbol, bag, element) : SIZE_MAX;
        if (index < sequence_length(symbol, bag) && term_equal(store, element, sequence_at(symbol, bag, index)))
            return tuple_of(store, (Term[]){term_of_small((int64_t)index), element}, 2);
    }
    return TERM_NONE;
}

/* What a match leaves: the value of the pattern's variadic argument, or else the extension. The operands are the bag,
 * the mode, and the indexes of what was taken. */
static Term service_rest(Machine *machine, const Instruction *instruction, Term *operands)
{
    const CompiledPattern *pattern = instruction->data;
    const Symbol *symbol = pattern->symbol;
    Store *store = &machine->store;
    Stage stage = operands[1] == term_of_small(START_AT_NEWCOMER) ? STAGE_NORMAL : STAGE_UNTRIED;
    Term rest = TERM_NONE;
    if (sequence_length(symbol, operands[0]) > pattern->single_count)
        rest = bag_change(store, symbol, operands[0],
                          (BagChange){.taken = operands + 2, .taken_count = pattern->single_count});
    if (stage == STAGE_UNTRIED)
        rest = agenda_pass_on(store, symbol, operands[0], rest);
    if (pattern->count > pattern->single_count)
        return match_part(store, symbol, rest, stage);
    match_leave(store, symbol, rest, stage, &rest);
    return rest;
}

/* With `eq X ; Y = X`, if the newcomer is Y then the result is the normal form that it was added to, or a part of it.
 */
static void emit_absorption(const Equation *equation, const Remainder *taken, size_t pinned, Register mode)
{
    Compiler *compiler = equation->compiler;
    const CompiledPattern *pattern = equation->rule->compiled_left;
    size_t kept = 0;
    while (kept < pattern->single_count &&
           (kept == pinned || !pattern_equal(pattern->arguments[kept]->source, equation->rule->right)))
        kept++;
    if (kept == pattern->single_count || pinned == pattern->single_count || pattern->count > pattern->single_count ||
        !pattern->arguments[kept]->simple || symbol_grouping_matters(pattern->symbol))
        return;
    Label other_mode = new_label(compiler);
    emit_test(compiler, OP_UNLESS, mode, term_of_small(START_AT_NEWCOMER), other_mode);
    Register *indexes = duplicate(taken->indexes, taken->count * sizeof(Register));
    indexes[kept] = indexes[taken->count - 1];
    emit_commitment(compiler, equation->rule);
    emit_return(compiler, expression_of_remainder(compiler, NEW(Remainder, taken->symbol, taken->whole,
                                                                taken->count - 1, .indexes = indexes)));
    place_label(compiler, other_mode);
}

/* One copy of the loops. If `pinned` is a single argument, it takes the element in the registers from `start` on. */
static void emit_bag_loops(const Equation *equation, size_t pinned, Register start, Label failure)
{
    Compiler *compiler = equation->compiler;
    const CompiledPattern *pattern = equation->rule->compiled_left;
    Matching matching = matching_open(compiler, equation->rule, failure, equation->general);
    const Remainder *taken = emit_match_elements(&matching, pattern, equation->subject.combined, pinned, start);
    emit_conjuncts(&matching, equation->rule);
    if (compiler->reachable) {
        Register operands[2 + PINNED_MOST] = {taken->whole, start + START_MODE};
        if (pinned == pattern->single_count)
            operands[1] = emit_constant(compiler, term_of_small(START_ANYWHERE));
        emit_absorption(equation, taken, pinned, operands[1]);
        memcpy(operands + 2, taken->indexes, taken->count * sizeof(Register));
        Register left = emit_perform(compiler, service_rest, pattern, operands, (uint32_t)(2 + taken->count));
        Expression *rest[2] = {NULL, expression_in(compiler, left, false)};
        if (pattern->count > pattern->single_count) {
            matching.slots.items[pattern->arguments[pattern->single_count]->slot] = rest[1];
            rest[1] = NULL;
        }
        emit_hand_over(equation, &matching, rest);
    }
    matching_close(&matching);
}

static bool repeats_earlier(const CompiledPattern *pattern, size_t argument)
{
    for (size_t i = 0; i < argument; i++)
        if (pattern_equal(pattern->arguments[i]->source, pattern->arguments[argument]->source))
            return true;
    return false;
}

/* Tries the newcomer, or each element on the agenda, as each single argument in turn. */
static void emit_pinned_loops(const Equation *equation, Label failure)
{
    Compiler *compiler = equation->compiler;
    const CompiledPattern *pattern = equation->rule->compiled_left;
    Register start = new_registers(compiler, START_SIZE), tried = emit_constant(compiler, TERM_FALSE);
    for (Register i = 0; i < START_SIZE; i++)
        emit_move(compiler, start + i, equation->subject.start + i);
    Label next_element = new_label(compiler), has_element = new_label(compiler);
    emit_test(compiler, OP_IF, start + START_MODE, term_of_small(START_AT_NEWCOMER), has_element);

    place_label(compiler, next_element);
    Register found = emit_perform(compiler, service_agenda, NEW(AgendaReader, pattern, equation->number),
                                  (Register[]){equation->subject.combined, tried}, 2);
    emit_test(compiler, OP_IF, found, TERM_NONE, failure);
    emit(compiler, (Instruction){OP_UNPACK, .target = start + START_INDEX, OPERANDS(found), .width = 2});
    place_label(compiler, has_element);

    for (size_t pinned = 0; pinned < pattern->single_count && compiler->reachable; pinned++) {
        if (repeats_earlier(pattern, pinned))
            continue;
        Label next_argument = new_label(compiler);
        emit_bag_loops(equation, pinned, start, next_argument);
        place_label(compiler, next_argument);
    }
    if (!compiler->reachable)
        return;
    emit_test(compiler, OP_IF, start + START_MODE, term_of_small(START_AT_NEWCOMER), failure);
    emit_move(compiler, tried, emit_constant(compiler, TERM_TRUE));
    emit_jump(compiler, next_element);
}

/* The condition must not look at the rest, and there is at most one variable for that. */
static bool leaves_rest_unseen(const CompiledPattern *pattern)
{
    if (pattern->count == pattern->single_count)
        return pattern->count >= 2;
    return pattern->single_count && pattern->count == pattern->single_count + 1 &&
           pattern->arguments[pattern->single_count]->deferred;
}

static void emit_bag_equation(const Equation *equation, Label failure)
{
    Compiler *compiler = equation->compiler;
    const CompiledPattern *pattern = equation->rule->compiled_left;
    Register start = equation->subject.start;
    if (start == REGISTER_NONE || !leaves_rest_unseen(pattern) || pattern->single_count > PINNED_MOST) {
        emit_jump(compiler, equation->general);
        return;
    }
    SortId rest_sort =
        pattern->count > pattern->single_count ? pattern->arguments[pattern->single_count]->sort : SORT_UNIVERSAL;
    if (!plan_takes_all(compiler->plan, rest_sort))
        emit_requirement(compiler, (Instruction){OP_FITS, .sort = rest_sort, OPERANDS(equation->subject.combined)},
                         equation->general);

    /* As in the general matcher, a bag that is no longer than the pattern has no newcomer. */
    Label any_elements = new_label(compiler);
    for (size_t length = 2; length <= pattern->count; length++)
        emit_test(compiler, OP_IF, start + START_LENGTH, term_of_small((int64_t)length), any_elements);
    emit_test(compiler, OP_IF, start + START_MODE, term_of_small(START_ANYWHERE), any_elements);
    emit_pinned_loops(equation, failure);
    place_label(compiler, any_elements);
    emit_bag_loops(equation, pattern->single_count, start, failure);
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
    if (!is_compiled(compiler, rule, false) || !is_canonical(rule, subject))
        emit_general_equation(&equation, failure);
    else if (rule->left->symbol->theory & THEORY_ASSOC)
        emit_partial_equation(&equation, failure);
    else
        emit_whole_equation(&equation, failure);
}

/* Transitions. The routine's arguments are the term and the Yield. */

enum { TRANSITION_TERM, TRANSITION_YIELD, TRANSITION_ARITY };

static Term service_yield(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)machine;
    Yield *yield = (Yield *)term_small(operands[0]);
    bool stops = instruction->count == 1 ? yield->try_transition(yield, instruction->data)
                                         : yield->take(yield, instruction->data, operands + 1);
    return stops ? TERM_TRUE : TERM_NONE;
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
    return is_compiled(compiler, rule, true);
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
    EACH (rule, plan_operator(plan, symbol)->transitions) {
        Label next = new_label(&compiler);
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
