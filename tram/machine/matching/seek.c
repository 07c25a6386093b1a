#include "tram/machine/matching/matching.h"

static Term cursor_tuple_at(Store *store, Term leaf, size_t ahead, size_t index, Term element)
{
    Term cursor[CURSOR_SIZE] = {[CURSOR_LEAF] = leaf,
                                [CURSOR_AHEAD] = term_of_small((int64_t)ahead),
                                [CURSOR_INDEX] = term_of_small((int64_t)index),
                                [CURSOR_ELEMENT] = element};
    return tuple_of(store, cursor, CURSOR_SIZE);
}

/* The cursor is at an element, or just after its leaf. */
static Term cursor_tuple(Store *store, const Symbol *symbol, Term sequence, Cursor cursor)
{
    if (cursor.offset == sequence_length(symbol, cursor.leaf))
        cursor = sequence_cursor(symbol, sequence, cursor.index);
    if (!term_has_top(cursor.leaf, symbol))
        return cursor_tuple_at(store, cursor.leaf, 0, cursor.index, cursor.leaf);
    const Node *leaf = term_node(cursor.leaf);
    return cursor_tuple_at(store, cursor.leaf, leaf->size - cursor.offset - 1, cursor.index,
                           leaf->arguments[cursor.offset]);
}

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

Term service_seek(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Seek *seek = instruction->data;
    const Symbol *symbol = seek->symbol;
    Term sequence = sequence_to_loop_over(machine, symbol, operands);
    size_t length = sequence_length(symbol, sequence);
    size_t index = seek->by_index ? (size_t)term_small(operands[1]) + seek->offset : 0;
    if (length < seek->least || length > seek->most || index >= length)
        return TERM_NONE;
    Sought sought = {&machine->store, &seek->key, operands + 1};
    Cursor cursor = seek->key.top || seek->key.value_count ? sequence_search(symbol, sequence, precedes, &sought)
                                                           : sequence_cursor(symbol, sequence, index);
    return cursor.index < length ? cursor_tuple(&machine->store, symbol, sequence, cursor) : TERM_NONE;
}

/* To find each leaf from the root would take longer than to go through it, so the longer a loop runs, the more of the
 * elements ahead are copied into one. */
Term service_next_leaf(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Symbol *symbol = instruction->data;
    Term sequence = sequence_to_loop_over(machine, symbol, operands);
    size_t start = (size_t)term_small(operands[2]) + 1, length = sequence_length(symbol, sequence);
    bool was_copy = term_symbol(operands[1]) == SYMBOL_UNDER_WAY;
    size_t count = 2 * (was_copy ? term_node(operands[1])->size : sequence_length(symbol, operands[1]));
    count = count < ARITY_LIMIT ? count : ARITY_LIMIT;
    count = count < length - start ? count : length - start;
    if (!count)
        return TERM_NONE;
    Node *leaf = heap_node(&machine->store.heap, SYMBOL_UNDER_WAY, SORT_UNIVERSAL, count);
    sequence_copy(symbol, sequence, start, start + count, leaf->arguments);
    return cursor_tuple_at(&machine->store, (Term)leaf, count - 1, start, leaf->arguments[0]);
}

Term service_element(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)machine;
    const Spot *spot = instruction->data;
    Term list = as_sequence(spot->symbol, operands[0]);
    size_t index = (size_t)term_small(operands[1]) + spot->offset, length = sequence_length(spot->symbol, list);
    if (index + (spot->from_end ? spot->from_end : 1) > length)
        return TERM_NONE;
    if (spot->from_end == 1)
        return sequence_last(spot->symbol, list);
    index = spot->from_end ? length - spot->from_end : index;
    return index ? sequence_at(spot->symbol, list, index) : sequence_first(spot->symbol, list);
}
