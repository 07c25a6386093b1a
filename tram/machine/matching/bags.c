/* Compiles AC patterns: a loop for each argument that takes one element, over the elements that have its key.
 *
 * The key is what is known of an element beforehand: its symbol and its first few arguments. For `pc(P, L)` with P
 * bound, the elements that begin with `pc(P,` stand together in the sorted bag, and a binary search finds the first.
 * It goes on into the first argument that is known only in part, as far as `at(cell(P,` for `at(cell(P, X), L)`. */
#include "tram/machine/matching/matching.h"
#include "tram/module/pattern.h"
#include "tram/theory/bag.h"

typedef struct Key {
    const Symbol *symbol;
    size_t least, most; /* the lengths that the bag may have */
    const Symbol *top;  /* of the element; if NULL, the one value is the whole element, or there is none */
    size_t value_count;
    const struct Key *inner; /* of the argument after those values, or NULL; its own values follow them */
    size_t latest;           /* where it was last sought in a flat bag */
} Key;

typedef struct {
    Store *store;
    const Key *key;
    const Term *values;
} Sought;

static inline bool precedes(void *context, Term element)
{
    const Sought *sought = context;
    const Term *values = sought->values;
    if (!sought->key->top)
        return term_compare(sought->store, element, values[0]) < 0;
    for (const Key *key = sought->key;; key = key->inner) {
        if (term_symbol(element) != key->top->id)
            return term_symbol(element) < key->top->id;
        for (size_t i = 0; i < key->value_count; i++) {
            Term argument = term_node(element)->arguments[i], value = *values++;
            if (argument == value)
                continue;
            if (!term_is_node(argument) && !term_is_node(value))
                return compare_words(argument, value) < 0;
            int order = term_compare(sought->store, argument, value);
            if (order)
                return order < 0;
        }
        if (!key->inner)
            return false;
        element = term_node(element)->arguments[key->value_count];
    }
}

/* Whether a key that is only a symbol begins where it last did. One state of a system is much like the one before. */
static inline bool is_where_it_was(const Key *key, const Node *bag)
{
    size_t index = key->latest;
    return !key->value_count && !key->inner && index < bag->size &&
           term_symbol(bag->arguments[index]) == key->top->id &&
           (!index || term_symbol(bag->arguments[index - 1]) != key->top->id);
}

/* A cursor at the first element that may have the key, or TERM_NONE. The operands are the bag and the key's values. */
static Term service_seek(Machine *machine, const Instruction *instruction, Term *operands)
{
    Key *key = (Key *)instruction->data;
    Term bag = sequence_to_loop_over(machine, key->symbol, operands);
    size_t length = sequence_length(key->symbol, bag);
    if (length < key->least || length > key->most)
        return TERM_NONE;
    Sought sought = {&machine->store, key, operands + 1};
    /* Most bags are one flat node, and most keys have a symbol. */
    bool is_flat = term_has_top(bag, key->symbol) && !sequence_is_tree(key->symbol, bag);
    if (is_flat && !key->top && (!key->value_count || !term_is_node(operands[1]))) {
        /* A constant or a small number is equal only to the same word, and a scan for that has one branch to guess. */
        size_t index = 0;
        while (key->value_count && index < length && term_node(bag)->arguments[index] != operands[1])
            index++;
        return index < length ? cursor_tuple_at(&machine->store, bag, index, index) : TERM_NONE;
    }
    if (is_flat && key->top) {
        if (!is_where_it_was(key, term_node(bag)))
            key->latest = sequence_search(key->symbol, bag, precedes, &sought).index;
        size_t index = key->latest;
        bool found = index < length && term_symbol(term_node(bag)->arguments[index]) == key->top->id;
        return found ? cursor_tuple_at(&machine->store, bag, index, index) : TERM_NONE;
    }
    Cursor cursor = key->top || key->value_count ? sequence_search(key->symbol, bag, precedes, &sought)
                                                 : sequence_cursor(key->symbol, bag, 0);
    return cursor_tuple(&machine->store, key->symbol, bag, cursor);
}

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
static void emit_element(Matching *matching, Taking *taking, size_t argument, Key *key, Register equal)
{
    Compiler *compiler = matching->compiler;
    const CompiledPattern *pattern = taking->pattern->arguments[argument];
    Register operands[1 + ARITY_LIMIT] = {taking->subject};
    size_t value_count = emit_key(matching, pattern, key, operands + 1, ARITY_LIMIT);
    Register found = equal != REGISTER_NONE
                         ? emit_cursor_at(compiler, key->symbol, taking->subject, equal, 1)
                         : emit_perform(compiler, service_seek, key, operands, (uint32_t)(1 + value_count));
    Register previous = emit_constant(compiler, TERM_CONSTANT(SYMBOL_UNDER_WAY));
    Label exit = matching->failure;
    Register cursor = emit_loop(matching, key->symbol, taking->subject, found), element = cursor + CURSOR_ELEMENT;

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

static const Remainder *emit_singles(Matching *matching, Taking taking, size_t pinned, size_t most)
{
    const CompiledPattern *pattern = taking.pattern;
    for (size_t i = 0; i < pattern->single_count && matching->compiler->reachable; i++) {
        if (i == pinned)
            continue;
        Key *key = NEW(Key, pattern->symbol, least_length(pattern), .most = most);
        emit_element(matching, &taking, i, key, index_of_equal(&taking, i));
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
    Key *key = NEW(Key, pattern->symbol, least_length(pattern), .most = SIZE_MAX);
    Register found = emit_perform(compiler, service_seek, key, &subject, 1);
    emit_test(compiler, OP_IF, found, TERM_NONE, key->least ? matching->failure : matching->general);
    matching->failure = matching->general;
    Register cursor = emit_unpack(compiler, found, CURSOR_SIZE);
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
                      (BagChange){operands + 1, taken, operands + 1 + taken, instruction->count - 1 - taken});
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
    return emit_perform(compiler, service_change, change, operands.items, (uint32_t)operands.count);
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
