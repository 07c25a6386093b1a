/* Compiles an equation on an AC operator itself, so that it tries only the matches that use a new element.
 *
 * With `ceq X ; Y = X if X divides Y`, when 9 is added to the normal form `2 ; 3 ; 5`, no pair without the 9 can match.
 * So the code pins X to the 9 and loops over the others for Y, and then pins Y and loops for X. After a union of large
 * bags it does that for each element on the agenda (theory/agenda.h). If it is not known which elements are new, a
 * last copy of the loops pins nothing. This is semi-naive evaluation, as in Datalog (Bancilhon, 1986). */
#include "tram/machine/matching/equation.h"
#include "tram/module/pattern.h"
#include "tram/theory/agenda.h"
#include "tram/theory/bag.h"

/* There is a copy of the loops for each single argument. */
enum { PINNED_MOST = 4 };

enum { START_ANYWHERE, START_AT_NEWCOMER, START_ON_AGENDA };

/* The operands are the bag's two parts and the bag itself. */
static Term service_start(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Symbol *symbol = instruction->data;
    Term bag = operands[2];
    Extension parts = {.left = operands[0], .right = operands[1]};
    Term newcomer = match_newcomer(symbol, &parts, STAGE_UNTRIED);
    bool disjoint = match_has_junction(symbol, &parts, STAGE_UNTRIED) && !machine->store.repeats;
    int mode = agenda_of(symbol, bag) ? START_ON_AGENDA : newcomer ? START_AT_NEWCOMER : START_ANYWHERE;
    /* The bag was made just now, by putting the newcomer before any equal element. */
    size_t length = sequence_length(symbol, bag), index = machine->store.latest_insertion;
    Term terms[START_SIZE] = {[START_MODE] = term_of_small(mode),
                              [START_LENGTH] = term_of_small((int64_t)length),
                              [START_DISJOINT] = term_of_truth(disjoint),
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
    return emit_unpack(compiler, emit_compute(compiler, service_start, callee->symbol, operands, 3), START_SIZE);
}

typedef struct {
    const CompiledPattern *pattern;
    size_t number;
} AgendaReader;

static bool may_match_any(const CompiledPattern *pattern, Term element)
{
    for (size_t i = 0; i < pattern->single_count; i++) {
        const Symbol *top = pattern->arguments[i]->symbol;
        if (!top || symbol_collapses(top) || top->id == term_symbol(element))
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
                          &(BagChange){.taken = operands + 2, .taken_count = pattern->single_count});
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
        Register left = emit_compute(compiler, service_rest, pattern, operands, (uint32_t)(2 + taken->count));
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

void emit_bag_equation(const Equation *equation, Label failure)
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

    /* `X ; X` matched in neither of two normal forms, and so cannot match in their union if they share no element. */
    if (pattern->count == 2 && pattern->single_count == 2 && repeats_earlier(pattern, 1) &&
        pattern->arguments[0]->simple)
        emit_test(compiler, OP_IF, start + START_DISJOINT, TERM_TRUE, failure);

    /* As in the general matcher, a bag that is no longer than the pattern has no newcomer. */
    Label any_elements = new_label(compiler);
    for (size_t length = 2; length <= pattern->count; length++)
        emit_test(compiler, OP_IF, start + START_LENGTH, term_of_small((int64_t)length), any_elements);
    emit_test(compiler, OP_IF, start + START_MODE, term_of_small(START_ANYWHERE), any_elements);
    emit_pinned_loops(equation, failure);
    place_label(compiler, any_elements);
    emit_bag_loops(equation, pattern->single_count, start, failure);
}
