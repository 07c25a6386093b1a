#include "tests/fixture/stack.h"
#include "tram/term/literal.h"
#include "worker/wire.h"

enum { PAIR = SYMBOL_FIRST_FREE, SOME_SORT = SORT_FIRST_FREE };

static Heap *new_heap(void)
{
    Heap *heap = NEW_ARRAY(Heap, 1);
    cr_assert(heap_open(heap, TEST_MEMORY_LIMIT));
    return heap;
}

static Term pair(Heap *heap, Term left, Term right, uint8_t flags)
{
    Node *node = heap_node(heap, PAIR, SOME_SORT, 2);
    node->flags = flags;
    node->arguments[0] = left;
    node->arguments[1] = right;
    return (Term)node;
}

static Term part(Term term, int index)
{
    return term_node(term)->arguments[index];
}

static Term sent(Heap *heap, Term term)
{
    Packet *packet = wire_encode((Message){0}, term);
    Term copy = wire_decode(heap, packet);
    free(packet);
    cr_assert_neq(copy, TERM_NONE);
    return copy;
}

StackTest(wire, words_that_are_terms_travel_as_they_are)
{
    Heap *heap = new_heap();
    const Term terms[] = {term_of_small(0), term_of_small(SMALL_MIN), term_of_small(SMALL_MAX), TERM_TRUE};
    for (size_t i = 0; i < LENGTH(terms); i++)
        cr_expect_eq(sent(heap, terms[i]), terms[i]);
    heap_close(heap);
}

StackTest(wire, symbols_sorts_and_flags_survive_in_the_copy_and_in_the_original)
{
    Heap *heap = new_heap();
    const uint8_t flags[] = {0, NODE_UNREDUCED, NODE_TREE, NODE_UNREDUCED | NODE_UNTRIED, NODE_RAW};
    for (size_t i = 0; i < LENGTH(flags); i++) {
        Term original = pair(heap, TERM_FALSE, term_of_small(-5), flags[i]);
        const Term both[] = {original, sent(heap, original)};
        cr_expect_neq(both[0], both[1]);
        for (int j = 0; j < 2; j++) {
            const Node *node = term_node(both[j]);
            cr_expect(node->symbol == PAIR && node->sort == SOME_SORT && node->flags == flags[i] && node->size == 2);
            cr_expect(node->arguments[0] == TERM_FALSE && node->arguments[1] == term_of_small(-5));
        }
    }
    heap_close(heap);
}

StackTest(wire, sharing_survives)
{
    Heap *heap = new_heap();
    Term term = TERM_TRUE;
    for (int depth = 0; depth < 100; depth++)
        term = pair(heap, term, term, NODE_UNREDUCED);

    Term copy = sent(heap, term);

    for (int depth = 0; depth < 100; depth++, copy = part(copy, 0))
        cr_assert_eq(part(copy, 0), part(copy, 1));
    cr_expect_eq(copy, TERM_TRUE);
    heap_close(heap);
}

StackTest(wire, an_indirection_gives_way_to_its_value)
{
    Heap *heap = new_heap();
    Term value = pair(heap, TERM_TRUE, TERM_FALSE, 0), suspension = pair(heap, TERM_TRUE, TERM_TRUE, NODE_UNREDUCED);
    heap_update(heap, suspension, value);

    Term copy = sent(heap, pair(heap, value, suspension, 0));

    cr_expect_eq(part(copy, 0), part(copy, 1));
    cr_expect_eq(part(part(copy, 1), 1), TERM_FALSE);
    heap_close(heap);
}

StackTest(wire, literals_of_every_kind_survive)
{
    Heap *heap = new_heap();
    const Term literals[] = {literal_read("-123456789012345678901234567890"),
                             literal_read("22/7"),
                             literal_of_float(0.1),
                             literal_of_character(0x3bb),
                             literal_of_string("", 0),
                             literal_of_string("eight\0by", 8),
                             literal_of_string("nine byte", 9)};
    for (size_t i = 0; i < LENGTH(literals); i++) {
        Term copy = sent(heap, pair(heap, literals[i], pair(heap, TERM_TRUE, TERM_TRUE, 0), 0));
        cr_assert_eq(term_symbol(part(copy, 0)), term_symbol(literals[i]));
        cr_expect_eq(term_node(part(copy, 0))->sort, term_node(literals[i])->sort);
        cr_expect_eq(literal_compare(part(copy, 0), literals[i]), 0);
        cr_expect_eq(part(part(copy, 1), 1), TERM_TRUE, "what follows a literal is still in step");
    }
    heap_close(heap);
}

StackTest(wire, a_term_deeper_than_any_stack_and_larger_than_the_nursery_survives_a_collection)
{
    enum { DEPTH = 1000000 };
    Heap *heap = new_heap();
    Term term = TERM_TRUE;
    for (int depth = 0; depth < DEPTH; depth++)
        term = pair(heap, term, term_of_small(depth), 0);

    Term *copy = heap_root(heap, sent(heap, term));
    heap_collect(heap);
    collect_and_scribble();

    int depth = DEPTH;
    for (term = *copy; term_is_node(term) && part(term, 1) == term_of_small(depth - 1); depth--)
        term = part(term, 0);
    cr_expect_eq(depth, 0);
    cr_expect_eq(term, TERM_TRUE);
    heap_close(heap);
}

StackTest(wire, a_packet_that_is_cut_short_is_refused)
{
    Heap *heap = new_heap();
    Term term = pair(heap, literal_of_string("some more bytes", 15), pair(heap, TERM_TRUE, TERM_FALSE, 0), 0);
    Packet *packet = wire_encode((Message){0}, term);

    while (packet->length) {
        packet->length -= sizeof(uint64_t);
        cr_expect_eq(wire_decode(heap, packet), TERM_NONE, "at %d bytes", (int)packet->length);
    }
    free(packet);
    heap_close(heap);
}

StackTest(wire, a_header_that_no_encoder_writes_is_refused)
{
    Heap *heap = new_heap();
    const Node headers[] = {{.symbol = SYMBOL_INDIRECTION},
                            {.symbol = SYMBOL_FIRST_FREE, .flags = NODE_FORWARDED},
                            {.symbol = SYMBOL_FIRST_FREE},
                            {.symbol = SYMBOL_STRING, .size = 1}};
    for (size_t i = 0; i < LENGTH(headers); i++) {
        uint64_t words[3] = {8};
        memcpy(&words[1], &headers[i], sizeof(Node));
        Packet *packet = packet_new((Message){0}, words, (headers[i].size + 2U) * sizeof *words);
        cr_expect_eq(wire_decode(heap, packet), TERM_NONE, "header %zu", i);
        free(packet);
    }
    heap_close(heap);
}
