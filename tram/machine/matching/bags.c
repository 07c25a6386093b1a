/* Compiles AC patterns: a loop for each argument that takes one element, over the elements that have its key.
 *
 * Those stand together in the sorted bag, so the loop begins at the first of them: see seek.h. */
#include "tram/machine/matching/matching.h"
#include "tram/module/pattern.h"
#include "tram/theory/bag.h"

/* Whether the pattern stands for one term, which costs no more to build than to match. */
static bool is_known(const Matching *matching, const CompiledPattern *pattern)
{
    if (pattern->kind != COMPILED_APPLICATION)
        return pattern->kind == COMPILED_LITERAL || matching->slots.items[pattern->slot];
    stack_check();
    bool known = operator_only_builds(consult(matching->compiler, pattern->symbol));
    for (size_t i = 0; known && i < pattern->count; i++)
        known = is_known(matching, pattern->arguments[i]);
    return known;
}

/* Whether a known term has a variable from a lazy argument. */
static bool is_lazy(const Matching *matching, const CompiledPattern *pattern)
{
    if (pattern->kind == COMPILED_VARIABLE)
        return is_held_unreduced(matching->slots.items[pattern->slot]);
    bool lazy = false;
    for (size_t i = 0; !lazy && i < pattern->count; i++)
        lazy = is_lazy(matching, pattern->arguments[i]);
    return lazy;
}

/* A lazy variable is compared as it stands, so it must not be reduced. */
static Register emit_known(Matching *matching, const CompiledPattern *pattern)
{
    Expression *value = expression_of(matching->compiler, pattern->source, matching->slots);
    return is_lazy(matching, pattern) ? emit_unreduced(matching->compiler, value)
                                      : emit_reduced(matching->compiler, value);
}

/* The symbol that every term which matches has on top, or NULL. */
static const Symbol *top_of(const CompiledPattern *pattern)
{
    return pattern->symbol && !symbol_collapses(pattern->symbol) ? pattern->symbol : NULL;
}

/* Fills in the key, and puts its values in `values`, which has so much room. Returns their number. */
static size_t emit_key(Matching *matching, const CompiledPattern *element, Key *key, Register *values, size_t room)
{
    key->top = top_of(element);
    if (!element->symbol && is_known(matching, element))
        values[key->value_count++] = emit_known(matching, element);
    if (!key->top || symbol_has_theory(key->top))
        return key->value_count;

    size_t count = 0;
    for (; count < element->count && count < room && is_known(matching, element->arguments[count]); count++)
        values[count] = emit_known(matching, element->arguments[count]);
    key->value_count = count;
    if (count == element->count || !top_of(element->arguments[count]))
        return count;
    stack_check();
    Key *inner = NEW_ARRAY(Key, 1);
    key->inner = inner;
    return count + emit_key(matching, element->arguments[count], inner, values + count, room - count);
}

/* Goes on if the term has the key. Returns its arguments, if its symbol is a free one. */
static Expression **emit_has_key(Compiler *compiler, const Key *key, Register term, const Register *values, Label exit)
{
    bool is_free = key->top && !symbol_has_theory(key->top);
    if (key->top)
        emit_key_test(compiler, term, TERM_CONSTANT(key->top->id), exit);
    Expression **arguments = is_free ? emit_arguments_of(compiler, term, key->top->arity) : NULL;
    for (size_t i = 0; i < key->value_count; i++)
        emit_requirement(compiler, (Instruction){OP_EQUAL, OPERANDS(is_free ? arguments[i]->value : term, values[i])},
                         exit);
    if (is_free && key->inner)
        emit_has_key(compiler, key->inner, arguments[key->value_count]->value, values + key->value_count, exit);
    return arguments;
}

static bool may_take_same(const CompiledPattern *one, const CompiledPattern *other)
{
    return !top_of(one) || !top_of(other) || top_of(one) == top_of(other);
}

/* The search for the elements of one bag. */
typedef struct {
    const CompiledPattern *pattern;
    Register subject;
    Register *indexes, *elements; /* by argument; REGISTER_NONE until it has taken one */
} Taking;

/* Passes over an element that is taken already, and one that equals the last that was tried, which is in `previous`. */
static void emit_skips(Matching *matching, const Taking *taking, size_t argument, Register cursor, Register previous)
{
    Compiler *compiler = matching->compiler;
    const CompiledPattern *pattern = taking->pattern;
    for (size_t other = 0; other < pattern->single_count; other++) {
        if (taking->indexes[other] == REGISTER_NONE ||
            !may_take_same(pattern->arguments[other], pattern->arguments[argument]))
            continue;
        Label free = new_label(compiler);
        Register taken =
            emit_value(compiler, (Instruction){OP_SAME, OPERANDS(cursor + CURSOR_INDEX, taking->indexes[other])});
        emit_test(compiler, OP_UNLESS, taken, TERM_TRUE, free);
        emit_move(compiler, previous, emit_constant(compiler, TERM_CONSTANT(SYMBOL_UNDER_WAY)));
        emit_jump(compiler, matching->failure);
        place_label(compiler, free);
    }
    Label differs = new_label(compiler);
    emit_test(compiler, OP_IF, previous, TERM_CONSTANT(SYMBOL_UNDER_WAY), differs);
    Register repeated = emit_value(compiler, (Instruction){OP_EQUAL, OPERANDS(previous, cursor + CURSOR_ELEMENT)});
    emit_test(compiler, OP_IF, repeated, TERM_TRUE, matching->failure);
    place_label(compiler, differs);
    emit_move(compiler, previous, cursor + CURSOR_ELEMENT);
}

/* Whether to build and reduce the pattern, once it has matched a normal form, gives that very term. */
static bool gives_subject(Compiler *compiler, const CompiledPattern *pattern)
{
    if (pattern->kind != COMPILED_APPLICATION)
        return true;
    stack_check();
    bool gives = stays_reduced(compiler, consult(compiler, pattern->symbol)) && !symbol_has_theory(pattern->symbol);
    for (size_t i = 0; gives && i < pattern->count; i++)
        gives = gives_subject(compiler, pattern->arguments[i]);
    return gives;
}

/* `equal` is the index of an element that is known to be the first with this one's value, or REGISTER_NONE. */
static void emit_element(Matching *matching, Taking *taking, size_t argument, Seek *seek, Register equal)
{
    Key *key = &seek->key;
    Compiler *compiler = matching->compiler;
    const CompiledPattern *pattern = taking->pattern->arguments[argument];
    Register operands[1 + ARITY_LIMIT] = {taking->subject};
    size_t value_count = emit_key(matching, pattern, key, operands + 1, ARITY_LIMIT);
    Register previous = emit_constant(compiler, TERM_CONSTANT(SYMBOL_UNDER_WAY));
    Label exit = matching->failure;
    Register cursor = equal != REGISTER_NONE ? emit_loop_from(matching, seek->symbol, taking->subject, equal, 1)
                                             : emit_loop(matching, seek, operands, (uint32_t)(1 + value_count));
    Register element = cursor + CURSOR_ELEMENT;

    /* The first element without the key ends the loop. */
    Expression **arguments = emit_has_key(compiler, key, element, operands + 1, exit);
    bool is_free = arguments;
    /* Most elements fail on a symbol, which is cheaper to test than whether they repeat the last. */
    for (size_t i = key->value_count; is_free && i < pattern->count; i++)
        if (top_of(pattern->arguments[i]))
            emit_key_test(compiler, arguments[i]->value, TERM_CONSTANT(top_of(pattern->arguments[i])->id),
                          matching->failure);
    emit_skips(matching, taking, argument, cursor, previous);
    taking->indexes[argument] = cursor + CURSOR_INDEX;
    taking->elements[argument] = element;

    if (is_free) {
        /* The right side knows those arguments by the expressions that the key was made of. */
        for (size_t i = 0; i < key->value_count; i++)
            arguments[i] = expression_of(compiler, pattern->arguments[i]->source, matching->slots);
        reuse_subject(compiler, key->top, arguments, element);
        emit_match_arguments(matching, pattern, arguments, key->value_count);
    } else if (!key->value_count) {
        emit_match(matching, pattern, expression_in(compiler, element, true));
    }
    /* A right side that repeats the pattern has the element itself, which it may then leave where it is. */
    if (compiler->reachable && pattern->symbol && plan_shares_values(compiler->plan, false) &&
        gives_subject(compiler, pattern) && !is_lazy(matching, pattern))
        know(compiler, &expression_of(compiler, pattern->source, matching->slots)->value, element);
}

static size_t least_length(const CompiledPattern *pattern)
{
    size_t least = 0;
    for (size_t i = 0; i < pattern->count; i++)
        least += !pattern->arguments[i]->takes_none;
    return least;
}

static Taking taking_new(const CompiledPattern *pattern, Register subject)
{
    Taking taking = {pattern, subject, allocate_bytes(pattern->count * sizeof(Register)),
                     allocate_bytes(pattern->count * sizeof(Register))};
    for (size_t i = 0; i < pattern->count; i++)
        taking.indexes[i] = REGISTER_NONE;
    return taking;
}

static const Remainder *remainder_of(Taking taking, size_t count)
{
    return NEW(Remainder, taking.pattern->symbol, taking.subject, count, taking.indexes, taking.elements);
}

/* In `X ; X` the second X is the neighbour of the first. Returns the index of the first, or REGISTER_NONE. */
static Register index_of_equal(const Taking *taking, size_t argument)
{
    CompiledPattern *const *arguments = taking->pattern->arguments;
    for (size_t i = 0; arguments[argument]->kind == COMPILED_VARIABLE && i < taking->pattern->single_count; i++)
        if (taking->indexes[i] != REGISTER_NONE && pattern_equal(arguments[i]->source, arguments[argument]->source))
            return taking->indexes[i];
    return REGISTER_NONE;
}

/* Goes on if the term has the symbols that the pattern has, down to any theory. */
static void emit_outline_test(Compiler *compiler, const CompiledPattern *pattern, Register term, Label failure)
{
    stack_check();
    emit_key_test(compiler, term, TERM_CONSTANT(pattern->symbol->id), failure);
    if (symbol_has_theory(pattern->symbol))
        return;
    Register first = emit_unpack(compiler, term, pattern->symbol->arity);
    for (Register i = 0; i < pattern->count; i++)
        if (top_of(pattern->arguments[i]))
            emit_outline_test(compiler, pattern->arguments[i], first + i, failure);
}

/* How many elements of bags the pattern has to find. */
static size_t count_searches(const CompiledPattern *pattern)
{
    stack_check();
    size_t count = pattern->symbol && theory_of(pattern->symbol) == &ac_theory ? pattern->single_count : 0;
    for (size_t i = 0; i < pattern->count; i++)
        count += count_searches(pattern->arguments[i]);
    return count;
}

/* With `< O : C | a: X, b: Y, REST > to(O, ping)`, it would be a waste to find the attributes of each object when there
 * is no `ping` at all. So an element that comes after such work is first looked for by its symbols alone. */
static void emit_look_ahead(Matching *matching, const CompiledPattern *pattern, Register subject)
{
    Compiler *compiler = matching->compiler;
    for (size_t i = 0, searches = 0; i < pattern->single_count; searches += count_searches(pattern->arguments[i++])) {
        const CompiledPattern *element = pattern->arguments[i];
        if (searches < 2 || !top_of(element))
            continue;
        Label present = jump_to(compiler, new_label(compiler));
        Matching ahead = {compiler, .failure = matching->failure};
        const Seek *seek = NEW(Seek, pattern->symbol, .most = SIZE_MAX, .key.top = element->symbol);
        Register found = emit_loop(&ahead, seek, &subject, 1) + CURSOR_ELEMENT;
        emit_key_test(compiler, found, TERM_CONSTANT(element->symbol->id), matching->failure);
        emit_outline_test(compiler, element, found, ahead.failure);
        emit_jump(compiler, present);
        matching_close(&ahead);
        place_label(compiler, present);
    }
}

static const Remainder *emit_singles(Matching *matching, Taking taking, size_t pinned, size_t most)
{
    const CompiledPattern *pattern = taking.pattern;
    if (matching->compiler->reachable)
        emit_look_ahead(matching, pattern, taking.subject);
    for (size_t i = 0; i < pattern->single_count && matching->compiler->reachable; i++) {
        if (i == pinned)
            continue;
        Seek *seek = NEW(Seek, pattern->symbol, least_length(pattern), .most = most);
        emit_element(matching, &taking, i, seek, index_of_equal(&taking, i));
    }
    return remainder_of(taking, pattern->single_count);
}

const Remainder *emit_match_elements(Matching *matching, const CompiledPattern *pattern, Register subject,
                                     size_t pinned, Register start)
{
    Taking taking = taking_new(pattern, subject);
    if (pinned < pattern->single_count) {
        taking.indexes[pinned] = start + START_INDEX;
        taking.elements[pinned] = start + START_ELEMENT;
        emit_match(matching, pattern->arguments[pinned],
                   expression_in(matching->compiler, start + START_ELEMENT, true));
    }
    return emit_singles(matching, taking, pinned, SIZE_MAX);
}

static bool is_plain_variable(const CompiledPattern *pattern)
{
    return pattern->kind == COMPILED_VARIABLE && pattern->multiplicity == 1;
}

/* `X ; Y` first gives X the first element, and that match is nearly always taken. The general matcher has the others.
 */
static void emit_first_split(Matching *matching, const CompiledPattern *pattern, Register subject)
{
    Compiler *compiler = matching->compiler;
    const CompiledPattern *first = pattern->arguments[0], *rest = pattern->arguments[1];
    if (!is_plain_variable(first) || !is_plain_variable(rest) || matching->slots.items[first->slot] ||
        (first->takes_none && !rest->takes_none)) {
        emit_jump(compiler, matching->general);
        return;
    }
    const Seek *seek = NEW(Seek, pattern->symbol, least_length(pattern), .most = SIZE_MAX);
    Register cursor = emit_seek(compiler, seek, &subject, 1, seek->least ? matching->failure : matching->general);
    matching->failure = matching->general;
    Taking taking = taking_new(pattern, subject);
    taking.indexes[0] = cursor + CURSOR_INDEX;
    taking.elements[0] = cursor + CURSOR_ELEMENT;
    emit_match(matching, first, expression_in(compiler, cursor + CURSOR_ELEMENT, true));
    if (compiler->reachable)
        emit_match_part(matching, rest, pattern->symbol, subject,
                        expression_of_remainder(compiler, remainder_of(taking, 1)));
}

void emit_match_bag(Matching *matching, const CompiledPattern *pattern, Register subject)
{
    size_t singles = pattern->single_count, variadics = pattern->count - singles;
    if (!singles && variadics == 2) {
        emit_first_split(matching, pattern, subject);
        return;
    }
    if (!singles || singles > RULE_SLOT_LIMIT || variadics > 1 ||
        (variadics && !is_plain_variable(pattern->arguments[singles]))) {
        emit_jump(matching->compiler, matching->general);
        return;
    }
    const Remainder *remainder =
        emit_singles(matching, taking_new(pattern, subject), singles, variadics ? SIZE_MAX : singles);
    if (variadics && matching->compiler->reachable)
        emit_match_part(matching, pattern->arguments[singles], pattern->symbol, subject,
                        expression_of_remainder(matching->compiler, remainder));
}

/* Right sides. */

typedef struct {
    const Symbol *symbol;
    size_t taken_count;
} Change;

/* The operands are the bag, the indexes of what is taken, and what is added. */
static Term service_change(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Change *change = instruction->data;
    size_t taken = change->taken_count;
    return bag_change(&machine->store, change->symbol, operands[0],
                      &(BagChange){operands + 1, taken, operands + 1 + taken, instruction->count - 1 - taken});
}

Expression *expression_of_remainder(Compiler *compiler, const Remainder *remainder)
{
    Register operands[1 + RULE_SLOT_LIMIT] = {remainder->whole};
    memcpy(operands + 1, remainder->indexes, remainder->count * sizeof(Register));
    Expression *expression =
        expression_by_recipe(compiler, service_change, NEW(Change, remainder->symbol, remainder->count), operands,
                             (uint32_t)(1 + remainder->count));
    expression->remainder = remainder;
    return expression;
}

typedef VECTOR(Expression *) Expressions;

static void flatten(const Expression *application, Expressions *parts)
{
    stack_check();
    for (int i = 0; i < 2; i++) {
        Expression *part = application->arguments[i];
        if (part->symbol == application->symbol && part->value == REGISTER_NONE && part->held == REGISTER_NONE)
            flatten(part, parts);
        else
            PUSH(*parts, part);
    }
}

/* The remainder among the parts of an AC term, which are then put in `parts` without it. NULL if there is none. */
static const Remainder *split_off_remainder(const Expression *application, Expressions *parts)
{
    if (!application->adds_to_remainder || symbol_grouping_matters(application->symbol))
        return NULL;
    Expressions all = {0};
    flatten(application, &all);
    const Remainder *remainder = NULL;
    EACH (part, all) {
        if (!remainder && part->remainder && part->remainder->symbol == application->symbol)
            remainder = part->remainder;
        else
            PUSH(*parts, part);
    }
    return all.count > ARITY_LIMIT ? NULL : remainder;
}

/* An element that is put back as it was is neither taken nor added. Returns whether the value is one, and marks it. */
static bool puts_back(const Remainder *remainder, bool *kept, Register value)
{
    for (size_t i = 0; i < remainder->count; i++) {
        if (!kept[i] && remainder->elements[i] == value) {
            kept[i] = true;
            return true;
        }
    }
    return false;
}

static Register emit_change(Compiler *compiler, const Remainder *remainder, const bool *kept, const Register *added,
                            size_t added_count)
{
    VECTOR(Register) operands = {0};
    PUSH(operands, remainder->whole);
    for (size_t i = 0; i < remainder->count; i++)
        if (!kept[i])
            PUSH(operands, remainder->indexes[i]);
    const Change *change = NEW(Change, remainder->symbol, operands.count - 1);
    for (size_t i = 0; i < added_count; i++)
        PUSH(operands, added[i]);
    if (operands.count == 1)
        return remainder->whole;
    return emit_compute(compiler, service_change, change, operands.items, (uint32_t)operands.count);
}

/* A part of a normal form is one too, so the operator's equations need not be tried. */
Register emit_put_back(Compiler *compiler, const Expression *application)
{
    Expressions parts = {0};
    const Remainder *remainder = split_off_remainder(application, &parts);
    if (!remainder || !remainder->elements || !stays_reduced(compiler, consult(compiler, application->symbol)))
        return REGISTER_NONE;
    bool kept[RULE_SLOT_LIMIT] = {false};
    EACH (part, parts)
        if (part->value == REGISTER_NONE || !puts_back(remainder, kept, part->value))
            return REGISTER_NONE;
    return emit_change(compiler, remainder, kept, NULL, 0);
}

Register emit_bag_change(Compiler *compiler, const Expression *application)
{
    Expressions parts = {0};
    const Remainder *remainder = split_off_remainder(application, &parts);
    if (!remainder)
        return REGISTER_NONE;
    bool kept[RULE_SLOT_LIMIT] = {false};
    VECTOR(Register) added = {0};
    EACH (part, parts) {
        Register value = emit_reduced(compiler, part);
        if (!puts_back(remainder, kept, value))
            PUSH(added, value);
    }
    return emit_change(compiler, remainder, kept, added.items, added.count);
}
