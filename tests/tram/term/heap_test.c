#include "tram/term/heap.h"

#include "tests/fixture/stack.h"
#include "tram/term/literal.h"

enum { PAIR = SYMBOL_FIRST_FREE, CALL };

static Heap *open_heap(void)
{
    Heap *heap = NEW(Heap, 0);
    cr_assert(heap_open(heap, 16 << 20));
    return heap;
}

static Term pair(Heap *heap, Term left, Term right)
{
    Node *node = heap_node(heap, PAIR, SORT_FIRST_FREE, 2);
    node->arguments[0] = left;
    node->arguments[1] = right;
    return (Term)node;
}

static Term suspension(Heap *heap)
{
    Node *node = heap_node(heap, CALL, SORT_FIRST_FREE, 0);
    node->flags = NODE_UNREDUCED;
    return (Term)node;
}

static Term argument(Term term, unsigned index)
{
    return term_node(term)->arguments[index];
}

StackTest(heap, a_rooted_term_is_promoted_with_its_sharing)
{
    Heap *heap = open_heap();
    Term shared = pair(heap, term_of_small(-4), TERM_TRUE);
    Term *whole = heap_root(heap, pair(heap, shared, shared)), *part = heap_root(heap, shared);
    heap_collect(heap);
    collect_and_scribble();

    cr_expect_not(heap_is_young(heap, *whole) || heap_is_young(heap, *part));
    cr_expect_eq(argument(*whole, 0), *part);
    cr_expect_eq(argument(*whole, 1), *part);
    cr_expect_eq(argument(*part, 0), term_of_small(-4));
    cr_expect_eq(argument(*part, 1), TERM_TRUE);
    cr_expect_eq(heap->next, heap->nursery);
    heap_close(heap);
}

StackTest(heap, a_number_that_looks_like_a_young_address_is_left_alone)
{
    Heap *heap = open_heap();
    Term number = pair(heap, TERM_TRUE, TERM_TRUE) | 1;
    Term *root = heap_root(heap, number);
    heap_collect(heap);
    cr_expect_eq(*root, number);
    heap_close(heap);
}

StackTest(heap, an_indirection_is_cut_out_of_a_node_but_stays_in_a_root)
{
    Heap *heap = open_heap();
    Term call = suspension(heap);
    Term *holder = heap_root(heap, pair(heap, call, TERM_TRUE)), *root = heap_root(heap, call);
    heap_update(heap, call, pair(heap, TERM_FALSE, TERM_FALSE));
    heap_collect(heap);

    cr_expect_eq(term_symbol(argument(*holder, 0)), PAIR);
    cr_expect_eq(term_symbol(*root), SYMBOL_INDIRECTION);
    cr_expect_eq(term_follow(*root), argument(*holder, 0));
    heap_close(heap);
}

StackTest(heap, an_old_suspension_keeps_its_young_value)
{
    Heap *heap = open_heap();
    Term *root = heap_root(heap, suspension(heap));
    heap_collect(heap);
    heap_update(heap, *root, pair(heap, term_of_small(1), term_of_small(2)));
    heap_collect(heap);
    pair(heap, TERM_FALSE, TERM_FALSE);

    cr_expect_eq(argument(term_follow(*root), 1), term_of_small(2));
    heap_close(heap);
}

StackTest(heap, a_young_node_keeps_an_old_literal_alive)
{
    Heap *heap = open_heap();
    Term list = TERM_FALSE;
    for (int i = 0; i < 1000; i++)
        list = pair(heap, literal_of_float(i), list);
    collect_and_scribble();

    for (int i = 1000; i-- > 0; list = argument(list, 1))
        cr_assert_eq(literal_float(argument(list, 0)), i);
    heap_close(heap);
}

/* With no safe point on the way, the nursery fills up and the rest is made in the old heap. */
static void expect_chain_survives(unsigned through)
{
    enum { DEPTH = 1000000 };
    Heap *heap = open_heap();
    Term *root = heap_root(heap, TERM_FALSE);
    for (int i = 0; i < DEPTH; i++) {
        Term leaf = pair(heap, term_of_small(i), TERM_TRUE);
        *root = through ? pair(heap, leaf, *root) : pair(heap, *root, leaf);
    }
    heap_collect(heap);
    memset(heap->nursery, 0, (size_t)(heap->end - heap->nursery) * sizeof(Term));
    collect_and_scribble();

    int left = DEPTH;
    for (Term link = *root; term_is_node(link) && argument(argument(link, !through), 0) == term_of_small(left - 1);
         link = argument(link, through))
        left--;
    cr_expect_eq(left, 0);
    heap_close(heap);
}

StackTest(heap, a_chain_longer_than_the_nursery_survives_through_either_argument)
{
    expect_chain_survives(0);
    expect_chain_survives(1);
}

/* Each link is the first argument of the next, so the second arguments all wait, and overflow the collector's stack. */
static Term comb(Heap *heap, int teeth, Term last_tooth)
{
    Term link = TERM_FALSE;
    for (int i = 0; i < teeth; i++)
        link = pair(heap, link, i ? pair(heap, term_of_small(i), TERM_TRUE) : last_tooth);
    return link;
}

static Term expect_comb(const Heap *heap, Term link, int teeth)
{
    for (int i = teeth - 1; i > 0; i--, link = argument(link, 0)) {
        cr_assert_not(heap_is_young(heap, link) || heap_is_young(heap, argument(link, 1)), "%d", i);
        cr_assert_eq(argument(argument(link, 1), 0), term_of_small(i));
    }
    return argument(link, 1);
}

StackTest(heap, a_term_that_is_deep_in_its_first_arguments_is_tenured_whole)
{
    enum { TEETH = 3000 };
    Heap *heap = open_heap();
    Term *root = heap_root(heap, comb(heap, TEETH, comb(heap, TEETH, TERM_TRUE)));
    heap_make_room(heap);

    cr_assert(heap_moves(heap, *root));
    cr_expect_eq(expect_comb(heap, expect_comb(heap, *root, TEETH), TEETH), TERM_TRUE);
    heap_close(heap);
}

StackTest(heap, a_node_of_any_size_is_promoted_whole)
{
    Heap *heap = open_heap();
    for (unsigned size = 1; size <= ARITY_LIMIT; size++) {
        Node *node = heap_node(heap, CALL, SORT_FIRST_FREE, size);
        for (unsigned i = 0; i < size; i++)
            node->arguments[i] = pair(heap, term_of_small(size), term_of_small(i));
        heap_root(heap, (Term)node);
    }
    heap_collect(heap);
    collect_and_scribble();

    for (unsigned size = 1; size <= ARITY_LIMIT; size++) {
        Term last = argument(heap->roots[size - 1], size - 1);
        cr_assert(argument(last, 0) == term_of_small(size) && argument(last, 1) == term_of_small(size - 1), "%u", size);
    }
    heap_close(heap);
}

/* Each round is a safe point. Under stress the tenured nodes change spaces as often as they can. */
static void churn(Heap *heap, int rounds)
{
    Term *garbage = heap_root(heap, TERM_FALSE);
    for (int round = 0; round < rounds; round++) {
        *garbage = TERM_FALSE;
        for (int i = 0; i < 2000; i++)
            *garbage = pair(heap, TERM_TRUE, *garbage);
        heap_make_room(heap);
    }
    heap->top = garbage;
}

StackTest(heap, a_tenured_term_keeps_its_sharing_and_its_literals_from_space_to_space)
{
    Heap *heap = open_heap();
    heap->stress = true;
    Term shared = pair(heap, literal_of_float(2.5), TERM_TRUE);
    Term *whole = heap_root(heap, pair(heap, shared, shared));
    for (int i = 0; i < 5; i++) {
        churn(heap, 7);
        collect_and_scribble();
    }

    cr_expect(heap_moves(heap, *whole) && !heap_is_young(heap, *whole));
    cr_expect_eq(argument(*whole, 0), argument(*whole, 1));
    cr_expect_eq(literal_float(argument(argument(*whole, 0), 0)), 2.5);
    heap_close(heap);
}

StackTest(heap, a_tenured_suspension_keeps_its_young_value)
{
    Heap *heap = open_heap();
    Term *root = heap_root(heap, suspension(heap));
    heap_make_room(heap);
    heap_update(heap, *root, pair(heap, term_of_small(1), term_of_small(2)));
    churn(heap, 2);

    cr_expect_eq(argument(term_follow(*root), 1), term_of_small(2));
    heap_close(heap);
}

StackTest(heap, what_a_lasting_node_holds_comes_to_last_and_stays_shared)
{
    Heap *heap = open_heap();
    heap->stress = true;
    Term *root = heap_root(heap, pair(heap, term_of_small(1), term_of_small(2)));
    Node *holder = heap_remembered_node(heap, CALL, SORT_FIRST_FREE, 1);
    holder->arguments[0] = *root;
    collect_and_scribble();
    churn(heap, 20);

    cr_expect_not(heap_moves(heap, *root));
    cr_expect_eq(holder->arguments[0], *root);
    cr_expect_eq(argument(*root, 1), term_of_small(2));
    heap_close(heap);
}

StackTest(heap, a_term_too_large_for_a_space_goes_to_boehm)
{
    Heap *heap = open_heap();
    Term *list = heap_root(heap, TERM_FALSE);
    int64_t length = (int64_t)heap->space_words;
    for (int64_t i = 0; i < length; i++) {
        *list = pair(heap, term_of_small(i), *list);
        if (heap->next > heap->limit)
            heap_make_room(heap);
    }
    collect_and_scribble();

    Term link = *list;
    while (length > 1 && argument(link, 0) == term_of_small(--length))
        link = argument(link, 1);
    cr_expect_eq(argument(link, 0), term_of_small(0));
    cr_expect_not(heap_moves(heap, link));
    heap_close(heap);
}

static void root_for_ever(void *heap)
{
    for (;;)
        heap_root(heap, TERM_TRUE);
}

StackTest(heap, too_many_roots_are_a_fault_that_a_reset_undoes)
{
    Heap *heap = open_heap();
    cr_expect_eq(fault_catch(root_for_ever, heap), FAULT_DEPTH);
    heap_reset(heap);
    cr_expect_eq(heap_root(heap, TERM_TRUE), heap->roots);
    heap_close(heap);
}
