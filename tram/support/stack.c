#include "tram/support/stack.h"

#include "tram/support/collector.h"
#include "tram/support/pages.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <assert.h>
#include <gc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(...) ((void)0)
#define __sanitizer_start_switch_fiber(...) ((void)0)  // NOLINT(bugprone-reserved-identifier)
#define __sanitizer_finish_switch_fiber(...) ((void)0) // NOLINT(bugprone-reserved-identifier)
#endif

enum {
    CALLS_PER_LIMIT_CHECK = 1024,
    STACK_MARGIN = 8 << 20 /* room for the calls between two of stack_check */
};

struct Stack {
    char *base;
    size_t size;
    int countdown; /* to the next check of the limits */
    LimitCheck limits;
    HeapShare share;
    jmp_buf *catcher;
    void (*body)(void *);
    void *argument;
    Fault fault;
    Stack *owner;          /* itself, or the one that it was made alike */
    bool registers_thread; /* the thread is registered with the collector only while it is on this stack */
    ucontext_t *host;      /* where the thread came from; NULL unless the stack is in use */
    pthread_t thread;
    RootRange *paused;     /* from its saved context up, or NULL */
    const void *host_base; /* these two are for AddressSanitizer */
    size_t host_size;
};

static _Thread_local Stack *current;

Stack *stack_new(size_t size)
{
    Stack *stack = calloc(1, sizeof *stack);
    if (!stack)
        return NULL;
    stack->size = (size + STACK_MARGIN) & ~(size_t)0xffff;
    stack->owner = stack;
    stack->base = reserve_pages(stack->size);
    if (stack->base)
        return stack;
    free(stack);
    return NULL;
}

Stack *stack_new_alike(void)
{
    Stack *stack = stack_new(current->size - STACK_MARGIN);
    if (stack) {
        stack->limits = current->limits;
        stack->owner = current->owner;
    }
    return stack;
}

void stack_free(Stack *stack)
{
    if (stack && stack->paused) {
        collector_remove_roots(stack->paused);
        /* Its frames never return, so AddressSanitizer's marks on them would outlive the mapping. */
        ASAN_UNPOISON_MEMORY_REGION((char *)stack->paused->base - HUGE_PAGE,
                                    (char *)*stack->paused->top - (char *)stack->paused->base + HUGE_PAGE);
    }
    if (stack)
        release_pages(stack->base, stack->size);
    free(stack);
}

/* A collection on another thread must not find this one between two stacks. So a thread changes stacks either
 * while it is not registered, or while it holds the collector's lock: `depart` takes that, and `arrive` releases it. */
static void arrive(const Stack *stack)
{
    struct GC_stack_base bottom = {.mem_base = stack->base + stack->size};
    if (stack->registers_thread) {
        GC_register_my_thread(&bottom);
        return;
    }
    GC_set_stackbottom(NULL, &bottom);
    GC_alloc_unlock();
}

static void depart(const Stack *stack)
{
    if (stack->registers_thread)
        GC_unregister_my_thread();
    else
        GC_alloc_lock();
}

static void enter(void)
{
    Stack *stack = current;
    __sanitizer_finish_switch_fiber(NULL, &stack->host_base, &stack->host_size);
    arrive(stack);
    stack->fault = fault_catch(stack->body, stack->argument);
    depart(stack);
    __sanitizer_start_switch_fiber(NULL, stack->host_base, stack->host_size);
    setcontext(stack->host);
}

static Fault switch_to(Stack *stack, ucontext_t *guest)
{
    /* The collector scans only the stack that a thread is on, so the one that it leaves becomes a range of roots.
     * That starts at `host`, where swapcontext saves the registers. */
    ucontext_t host;
    struct GC_stack_base bottom;
    RootRange suspended = {.base = &host, .top = &bottom.mem_base};
    stack->registers_thread = !GC_thread_is_registered();
    if (!stack->registers_thread) {
        GC_get_my_stackbottom(&bottom);
        collector_add_roots(&suspended);
        GC_alloc_lock();
    }
    Stack *outer = current;
    current = stack;
    stack->thread = pthread_self();
    stack->host = &host;

    __sanitizer_start_switch_fiber(NULL, stack->base, stack->size);
    swapcontext(&host, guest);
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);

    stack->host = NULL;
    current = outer;
    if (!stack->registers_thread) {
        GC_set_stackbottom(NULL, &bottom);
        GC_alloc_unlock();
        collector_remove_roots(&suspended);
    }
    return stack->fault;
}

Fault stack_run(Stack *stack, void (*body)(void *), void *argument)
{
    if (stack == current)
        return fault_catch(body, argument);
    assert(!stack_is_suspended(stack));
    ucontext_t guest;
    getcontext(&guest);
    guest.uc_stack = (stack_t){.ss_sp = stack->base, .ss_size = stack->size};
    guest.uc_link = NULL;
    /* Many hosts block all signals in their threads, and the collector would wait for such a thread for ever. */
    sigdelset(&guest.uc_sigmask, GC_get_suspend_signal());
    sigdelset(&guest.uc_sigmask, GC_get_thr_restart_signal());
    makecontext(&guest, enter, 0);
    stack->body = body;
    stack->argument = argument;
    return switch_to(stack, &guest);
}

bool stack_is_suspended(const Stack *stack)
{
    return stack->host && stack != current;
}

bool stack_runs_on_another_thread(const Stack *stack)
{
    return stack->host && !pthread_equal(stack->thread, pthread_self());
}

const Stack *stack_owner(void)
{
    return current ? current->owner : NULL;
}

void *stack_bottom(void)
{
    return current->base + current->size;
}

void stack_set_heap_share(Stack *stack, size_t bytes)
{
    stack->share = (HeapShare){.bytes = bytes};
}

HeapShare *stack_heap_share(void)
{
    return &current->owner->share;
}

void stack_pause(void)
{
    Stack *stack = current;
    ucontext_t guest;
    void *bottom = stack->base + stack->size;
    RootRange suspended = {.base = &guest, .top = &bottom};
    collector_add_roots(stack->paused = &suspended);
    stack->fault = FAULT_PAUSED;

    depart(stack);
    __sanitizer_start_switch_fiber(NULL, stack->host_base, stack->host_size);
    swapcontext(&guest, stack->host);
    __sanitizer_finish_switch_fiber(NULL, &stack->host_base, &stack->host_size);
    arrive(stack);

    stack->paused = NULL;
    collector_remove_roots(&suspended);
}

Fault stack_resume(Stack *stack)
{
    assert(stack->paused);
    return switch_to(stack, stack->paused->base);
}

void stack_check(void)
{
    Stack *stack = current;
    if (!stack)
        return;
    if ((char *)__builtin_frame_address(0) < stack->base + STACK_MARGIN)
        fault_raise(FAULT_DEPTH);
    if (--stack->countdown < 0)
        check_limits(0);
}

void stack_set_limit_check(Stack *stack, LimitCheck limits)
{
    stack->limits = limits;
}

void check_limits(size_t scratch)
{
    current->countdown = CALLS_PER_LIMIT_CHECK;
    if (current->limits.check)
        current->limits.check(current->limits.context, scratch);
}

Fault fault_catch(void (*body)(void *), void *argument)
{
    jmp_buf catcher, *outer = current->catcher;
    current->catcher = &catcher;
    if (setjmp(catcher)) {
        current->catcher = outer;
        return current->fault;
    }
    body(argument);
    current->catcher = outer;
    return FAULT_NONE;
}

void fault_raise(Fault fault)
{
    /* AddressSanitizer clears the marks of abandoned frames itself only up to 64 MB. */
    ASAN_UNPOISON_MEMORY_REGION(__builtin_frame_address(0),
                                (char *)current->catcher - (char *)__builtin_frame_address(0));
    current->fault = fault;
    longjmp(*current->catcher, 1);
}
