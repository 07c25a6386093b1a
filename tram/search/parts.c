#include "tram/search/parts.h"

#include "tram/theory/sequence.h"

static bool is_application(Term term)
{
    return term_is_node(term) && !symbol_is_literal(term_node(term)->symbol);
}

static uint64_t header_of(Term term)
{
    uint64_t header;
    memcpy(&header, term_node(term), sizeof header);
    return header;
}

/* Leaves: numbers, constants and literals. */

static uint64_t leaf_digits(Term leaf)
{
    return term_is_node(leaf) ? hash_digits_of_literal(leaf) : leaf;
}

static bool is_same_leaf(Term leaf, Term other)
{
    if (leaf == other || !term_is_node(leaf | other))
        return leaf == other;
    const Literal *one = term_literal(leaf), *another = term_literal(other);
    return header_of(leaf) == header_of(other) && one->length == another->length &&
           memcmp(one->bytes, another->bytes, one->length) == 0;
}

/* No fault can come between the two changes. */
static PartNumber add(Parts *parts, Part part, uint64_t key)
{
    if (parts->all.count == parts->all.capacity)
        parts->all.items = enlarge(parts->all.items, &parts->all.capacity, sizeof part);
    index_add(&parts->numbers, key, (PartNumber)parts->all.count + 1);
    PUSH(parts->all, part);
    return (PartNumber)parts->all.count;
}

static PartNumber number_leaf(Parts *parts, Term leaf)
{
    uint64_t digits = leaf_digits(leaf), key = hash_finish(digits);
    IndexProbe probe = index_probe(&parts->numbers, key);
    for (PartNumber number; index_next(&probe, &number);)
        if (is_same_leaf(leaf, parts_term(parts, number)))
            return number;
    return add(parts, (Part){leaf, digits}, key);
}

/* Applications. One is indexed by its own words, addresses and all, so it is found without a look below them. */

static inline uint64_t key_of(Term top, const Term *arguments)
{
    uint64_t key = header_of(top);
    for (unsigned i = 0; i < term_node(top)->size; i++)
        key = hash_mix(key * HASH_BASE, arguments[i]);
    return key;
}

static inline bool is_made_of(Term part, Term top, const Term *arguments)
{
    if (!term_is_node(part) || header_of(part) != header_of(top))
        return false;
    for (unsigned i = 0; i < term_node(top)->size; i++)
        if (term_node(part)->arguments[i] != arguments[i])
            return false;
    return true;
}

/* The part that has the header of `top`, and these very arguments. */
static inline PartNumber find(const Parts *parts, Term top, const Term *arguments)
{
    IndexProbe probe = index_probe(&parts->numbers, key_of(top, arguments));
    for (PartNumber number; index_next(&probe, &number);)
        if (is_made_of(parts_term(parts, number), top, arguments))
            return number;
    return PART_NONE;
}

static bool is_plain(const Node *node)
{
    return node->flags ? node->flags == NODE_TREE && node->size == TREE_SIZE : node->size;
}

/* Pushes the copies of the arguments as roots, and finds the node's digits. False if one can have no copy. */
static bool push_arguments(Parts *parts, Store *store, const Node *node, uint64_t *digits)
{
    const Symbol *symbol = store_symbol(store, (Term)node);
    bool tree = node->flags & NODE_TREE;
    for (unsigned i = 0; i < node->size; i++) {
        Term argument = term_follow(node->arguments[i]);
        PartNumber number = PART_NONE;
        if (term_is_node(argument) && !(number = parts_number(parts, store, argument)))
            return false;
        heap_root(&store->heap, number ? parts_term(parts, number) : argument);
        if (tree && i > TREE_RIGHT)
            continue;
        if (tree && term_has_top(argument, symbol))
            *digits = hash_shift(*digits, sequence_length(symbol, argument)) + parts->all.items[number - 1].digits;
        else
            *digits = *digits * HASH_BASE + (number ? parts_hash(parts, number) : argument);
    }
    return true;
}

static PartNumber add_copy(Parts *parts, Term top, const Term *arguments, uint64_t digits)
{
    const Node *node = term_node(top);
    Node *copy = heap_lasting_node(node->symbol, node->sort, node->size);
    copy->flags = node->flags;
    memcpy(copy->arguments, arguments, node->size * sizeof(Term));
    return add(parts, (Part){(Term)copy, digits}, key_of(top, arguments));
}

/* For an application that is new, or has an argument that is not yet the copy. */
static __attribute__((noinline)) PartNumber number_deeply(Parts *parts, Store *store, Term term)
{
    if (!is_plain(term_node(term)))
        return PART_NONE;
    PartNumber number = (PartNumber)notes_on(&parts->notes, &store->heap, term);
    if (number)
        return number;

    store_check_stack(store);
    size_t steps = store->steps;
    store->steps += term_node(term)->size;
    Term *arguments = store->heap.top;
    uint64_t digits = 0;
    if (push_arguments(parts, store, term_node(term), &digits) && !(number = find(parts, term, arguments)))
        number = add_copy(parts, term, arguments, digits);
    store->heap.top = arguments;
    if (number && is_worth_noting(&store->heap, term, store->steps - steps)) {
        store->steps = steps + 1;
        notes_add(&parts->notes, &store->heap, term, number, TERM_NONE);
    }
    return number;
}

PartNumber parts_number(Parts *parts, Store *store, Term term)
{
    term = term_follow(term);
    if (!is_application(term))
        return number_leaf(parts, term);
    const Node *node = term_node(term);
    for (unsigned i = 0; i < node->size; i++)
        if (heap_moves(&store->heap, node->arguments[i]))
            return number_deeply(parts, store, term);
    PartNumber number = find(parts, term, node->arguments);
    return number ? number : number_deeply(parts, store, term);
}

void parts_truncate(Parts *parts, size_t count)
{
    for (; parts->all.count > count; parts->all.count--) {
        Part part = LAST(parts->all);
        uint64_t key =
            is_application(part.term) ? key_of(part.term, term_node(part.term)->arguments) : hash_finish(part.digits);
        index_remove(&parts->numbers, key, (PartNumber)parts->all.count);
        LAST(parts->all) = (Part){0};
        parts->notes = (Notes){0};
    }
}
