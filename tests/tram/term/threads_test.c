/* A collection on another thread may come at any instruction. Each test here makes one come at a chosen moment. */
#include "tests/fixture/stack.h"
#include "tram/term/heap.h"
#include "tram/term/literal.h"

#include <sys/mman.h>

enum { CELL = SYMBOL_FIRST_FREE, COUNT = 200 };

static Heap *open_heap(void)
{
    Heap *heap = NEW(Heap, 0);
    cr_assert(heap_open(heap, TEST_MEMORY_LIMIT));
    return heap;
}

static Term numbered(int number)
{
    const char *text = format_string("literal %d", number);
    return literal_of_string(text, strlen(text));
}

static void expect_numbered(Term literal, int number)
{
    const char *text = format_string("literal %d", number);
    cr_assert_eq(term_symbol(literal), SYMBOL_STRING, "literal %d was freed", number);
    cr_assert_eq(literal_compare(literal, literal_of_string(text, strlen(text))), 0, "literal %d was freed", number);
}

static Term cell(Heap *heap, Term head, Term tail)
{
    Node *node = heap_node(heap, CELL, SORT_FIRST_FREE, 2);
    node->arguments[0] = head;
    node->arguments[1] = tail;
    return (Term)node;
}

/* As the operands of a call are, and whatever native code has pushed while it keeps the top in a register. */
StackTest(threads, a_literal_above_the_top_of_the_roots_survives)
{
    Heap *heap = open_heap();
    for (int i = 0; i < COUNT; i++)
        heap->top[i] = numbered(i);
    collect_on_another_thread();
    for (int i = 0; i < COUNT; i++)
        expect_numbered(heap->top[i], i);
    heap_close(heap);
}

/* As native code's nodes are, while it keeps the allocation pointer in a register. */
StackTest(threads, a_literal_in_a_node_past_the_allocation_pointer_survives)
{
    Heap *heap = open_heap();
    Term list = TERM_TRUE;
    for (int i = 0; i < COUNT; i++)
        list = cell(heap, numbered(i), list);
    heap->next = heap->nursery;
    collect_on_another_thread();
    for (int i = COUNT; i-- > 0; list = term_node(list)->arguments[1])
        expect_numbered(term_node(list)->arguments[0], i);
    heap_close(heap);
}

StackTest(threads, what_was_left_above_the_roots_is_cleared_once_it_has_been_scanned)
{
    Heap *heap = open_heap();
    for (int i = 0; i < COUNT; i++)
        heap->top[i] = numbered(i);
    collect_on_another_thread();
    heap_make_room(heap);
    for (int i = 0; i < COUNT; i++)
        cr_assert_eq(heap->top[i], TERM_NONE);
    heap_close(heap);
}

static bool collects_after_discarding;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names
int __real_madvise(void *pages, size_t size, int advice);

int __wrap_madvise(void *pages, size_t size, int advice)
{
    int status = __real_madvise(pages, size, advice);
    if (advice == MADV_DONTNEED && collects_after_discarding) {
        collects_after_discarding = false;
        collect_on_another_thread();
    }
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)

StackTest(threads, a_literal_survives_the_moment_when_the_old_tenured_space_is_given_back)
{
    enum { LENGTH = 1000000, SPACING = LENGTH / COUNT };
    Heap *heap = open_heap();
    Term *list = heap_root(heap, TERM_TRUE);
    for (int i = 0; i < LENGTH; i++) {
        *list = cell(heap, i % SPACING ? TERM_TRUE : numbered(i), *list);
        if (heap->next > heap->limit)
            heap_make_room(heap);
    }
    collects_after_discarding = true;
    heap->tenure_limit = 0;
    heap_make_room(heap);
    cr_assert_not(collects_after_discarding, "no space was given back");

    for (int i = LENGTH; i-- > 0; *list = term_node(*list)->arguments[1])
        if (i % SPACING == 0)
            expect_numbered(term_node(*list)->arguments[0], i);
    heap_close(heap);
}
