#include "tests/fixture/stack.h"
#include "tram/support/text.h"

#include <stdlib.h>

static void descend(void *depth)
{
    stack_check();
    volatile size_t *count = depth;
    if (++*count < SIZE_MAX)
        descend(depth);
    --*count;
}

Test(collector, endless_recursion_is_a_fault_and_not_a_crash)
{
    size_t depth = 0;
    cr_expect_eq(run_on_stack(descend, &depth), FAULT_DEPTH);
    cr_expect_gt(depth, 10000);
}

static void hoard(void *unused)
{
    (void)unused;
    VECTOR(void *) blocks = {0};
    for (;;)
        PUSH(blocks, allocate_bytes(16 << 20));
}

Test(collector, a_full_heap_is_a_fault_and_not_a_crash)
{
    cr_expect_eq(run_on_stack(hoard, NULL), FAULT_MEMORY);
}

enum { PIECE_SIZE = 64 << 10, PIECES_MOST = TEST_MEMORY_LIMIT / PIECE_SIZE };

static void fill_with_pieces(void *pieces)
{
    for (size_t i = 0; i < PIECES_MOST; i++)
        ((void **)pieces)[i] = allocate_bytes(PIECE_SIZE);
}

StackTest(collector, a_heap_that_is_mostly_free_has_room_for_a_large_block)
{
    void **pieces = allocate(PIECES_MOST * sizeof *pieces);
    cr_assert_eq(fault_catch(fill_with_pieces, pieces), FAULT_MEMORY);
    for (size_t i = 0; i < PIECES_MOST; i++)
        if (i % 4)
            pieces[i] = NULL;
    collector_collect();

    pieces[1] = allocate_bytes(16 << 20);
    cr_expect_not_null(pieces[1]);
}

static void cancel(void *unused)
{
    (void)unused;
    fault_raise(FAULT_CANCELLED);
}

static void catch_and_raise_another(void *caught)
{
    *(Fault *)caught = fault_catch(cancel, NULL);
    fault_raise(FAULT_DEPTH);
}

Test(collector, a_fault_goes_to_the_nearest_catch)
{
    Fault inner = FAULT_NONE;
    cr_expect_eq(run_on_stack(catch_and_raise_another, &inner), FAULT_DEPTH);
    cr_expect_eq(inner, FAULT_CANCELLED);
}

static void collect(void *unused)
{
    (void)unused;
    collect_and_scribble();
}

Test(collector, a_stack_can_be_used_again_after_a_fault)
{
    collector_start(TEST_MEMORY_LIMIT);
    Stack *stack = stack_new(1 << 20);
    cr_expect_eq(stack_run(stack, cancel, NULL), FAULT_CANCELLED);
    cr_expect_eq(stack_run(stack, collect, NULL), FAULT_NONE);
    stack_free(stack);
}

enum { KEPT_COUNT = 500 };

static void fill(const char **strings)
{
    for (int i = 0; i < KEPT_COUNT; i++)
        strings[i] = format_string("kept %d", i);
}

static void expect_intact(const char **strings)
{
    for (int i = 0; i < KEPT_COUNT; i++)
        cr_assert_eq(strcmp(strings[i], format_string("kept %d", i)), 0, "string %d was freed", i);
}

StackTest(collector, a_suspended_stack_keeps_its_blocks_alive)
{
    const char *strings[KEPT_COUNT];
    fill(strings);
    cr_assert_eq(run_on_stack(collect, NULL), FAULT_NONE);
    expect_intact(strings);
}

StackTest(collector, a_root_range_keeps_its_blocks_alive)
{
    const char **strings = calloc(KEPT_COUNT, sizeof *strings);
    void *top = strings + KEPT_COUNT;
    RootRange range = {.base = strings, .top = &top};
    collector_add_roots(&range);
    fill(strings);
    collect_and_scribble();
    expect_intact(strings);
    collector_remove_roots(&range);
    free(strings);
}
