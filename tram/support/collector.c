#include "tram/support/collector.h"

#include "tram/support/pages.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc.h>
#include <gc/gc_mark.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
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
    STACK_MARGIN = 8 << 20,      /* room for the calls between two checks */
    COLLECTION_MINIMUM = 4 << 20 /* bytes allocated between two collections, at least */
};

struct Stack {
    char *base;
    size_t size;
    int countdown; /* to the next check of the limits */
    LimitCheck limits;
    jmp_buf *catcher;
    void (*body)(void *);
    void *argument;
    Fault fault;
    const Stack *owner; /* itself, or the one that it was made alike */
    bool visiting;      /* the collector knows the thread only while it is on this stack */
    ucontext_t *host;
    RootRange *paused;     /* from its saved context up, or NULL */
    const void *host_base; /* these two are for AddressSanitizer */
    size_t host_size;
};

static struct {
    pthread_once_t started;
    size_t shares; /* added up */
    size_t sharers;
    RootRange *ranges;
    GC_push_other_roots_proc push_threads;
} collector = {.started = PTHREAD_ONCE_INIT};

static _Thread_local Stack *current;

static void push_roots(void)
{
    size_t size = 0;
    for (RootRange *range = collector.ranges; range; range = range->next) {
        GC_push_all_eager(range->base, *range->top);
        size += (size_t)((char *)*range->top - (char *)range->base);
    }
    /* The collector does not count these roots when it decides how soon to run again. */
    GC_set_min_bytes_allocd(COLLECTION_MINIMUM + size / 2);
    GC_set_max_retries(collector.sharers > 1);
    if (collector.push_threads)
        collector.push_threads();
}

/* Page faults would be a third of a short proof score's time. A block is the only way to learn where the heap lies. */
static void prepare_heap(void)
{
    GC_expand_hp(COLLECTION_MINIMUM + HUGE_PAGE);
    char *block = GC_malloc_atomic_ignore_off_page(COLLECTION_MINIMUM + HUGE_PAGE);
    if (block)
        advise_huge_pages(block, COLLECTION_MINIMUM + HUGE_PAGE);
    GC_free(block);
}

/* A host that uses the collector itself has made the settings that must come first. */
static void start(void)
{
    bool own = !GC_is_init_called();
    if (own) {
        GC_set_all_interior_pointers(0);
        GC_set_no_dls(1);
        GC_set_markers_count(1);
        GC_set_stackbottom(NULL, &(struct GC_stack_base){.mem_base = __builtin_frame_address(0)});
    }
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_INIT();
    GC_set_free_space_divisor(1);
    GC_set_min_bytes_allocd(COLLECTION_MINIMUM);
    prepare_heap();
    collector.push_threads = GC_get_push_other_roots();
    GC_set_push_other_roots(push_roots);
    GC_allow_register_threads();
    if (own)
        GC_unregister_my_thread();
}

/* A full heap is the end for a lone engine, which would otherwise crawl from one collection to the next. But it may be
 * full of another's garbage, so while it is shared, and until the first collection after that, it gets one more. */
void collector_start(size_t share)
{
    pthread_once(&collector.started, start);
    GC_alloc_lock();
    if (collector.sharers++)
        GC_set_max_retries(1);
    GC_set_max_heap_size(collector.shares += share);
    GC_alloc_unlock();
}

void collector_stop(size_t share)
{
    GC_alloc_lock();
    collector.sharers--;
    GC_set_max_retries(1);
    GC_set_max_heap_size(collector.shares -= share);
    GC_alloc_unlock();
}

void collector_add_roots(RootRange *range)
{
    if (!range->owner && current)
        range->owner = current->owner;
    GC_alloc_lock();
    range->next = collector.ranges;
    collector.ranges = range;
    GC_alloc_unlock();
}

void collector_move_roots(RootRange *range, void *base, void *top)
{
    GC_alloc_lock();
    range->base = base;
    *(void **)range->top = top;
    GC_alloc_unlock();
}

void collector_remove_roots(RootRange *range)
{
    GC_alloc_lock();
    RootRange **link = &collector.ranges;
    while (*link && *link != range)
        link = &(*link)->next;
    if (*link)
        *link = range->next;
    GC_alloc_unlock();
}

void collector_collect(void)
{
    GC_gcollect();
}

void collector_wait(void)
{
    GC_alloc_lock();
    GC_alloc_unlock();
}

size_t collector_collections(void)
{
    return GC_get_gc_no();
}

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
        /* Its frames never return, and so leave their marks for whatever is mapped there next. */
        ASAN_UNPOISON_MEMORY_REGION((char *)stack->paused->base - HUGE_PAGE,
                                    (char *)*stack->paused->top - (char *)stack->paused->base + HUGE_PAGE);
    }
    if (stack)
        release_pages(stack->base, stack->size);
    free(stack);
}

/* A collection on another thread must not find this one between two stacks. So a thread changes stacks either
 * unknown to the collector, or with the collector's lock, which the other side lets go. */
static void arrive(const Stack *stack)
{
    struct GC_stack_base bottom = {.mem_base = stack->base + stack->size};
    if (stack->visiting) {
        GC_register_my_thread(&bottom);
        return;
    }
    GC_set_stackbottom(NULL, &bottom);
    GC_alloc_unlock();
}

static void depart(const Stack *stack)
{
    if (stack->visiting)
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

static Fault visit(Stack *stack, ucontext_t *guest)
{
    /* The collector follows a thread that it knows, so the stack that is left becomes a root, registers and all. */
    ucontext_t host;
    struct GC_stack_base bottom;
    RootRange suspended = {.base = &host, .top = &bottom.mem_base};
    stack->visiting = !GC_thread_is_registered();
    if (!stack->visiting) {
        GC_get_my_stackbottom(&bottom);
        collector_add_roots(&suspended);
        GC_alloc_lock();
    }
    Stack *outer = current;
    current = stack;
    stack->host = &host;

    __sanitizer_start_switch_fiber(NULL, stack->base, stack->size);
    swapcontext(&host, guest);
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);

    stack->host = NULL;
    current = outer;
    if (!stack->visiting) {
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
    return visit(stack, &guest);
}

bool stack_is_suspended(const Stack *stack)
{
    return stack->host && stack != current;
}

void stack_visit_roots(bool own, void (*see)(void *context, void *const *start, void *const *end), void *context)
{
    for (const RootRange *range = collector.ranges; range; range = range->next)
        if ((range->owner == current->owner) == own)
            see(context, range->base, *range->top);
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
    return visit(stack, stack->paused->base);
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
