/* A generational copying collector, after Cheney ("A nonrecursive list compacting algorithm", CACM, 1970) and Ungar
 * ("Generation scavenging", 1984).
 *
 * To collect, each node that a root points to is copied to the end of the tenured space, and its old header becomes the
 * address of the copy. Its first argument is copied next, and the others wait on a small stack. So a term comes to lie
 * in the order in which it is written, and will most likely be walked. With one root at f(g(a, b), a), where a and b
 * are nodes too:
 *
 *     f              its second argument waits
 *     f g a          so does that of g
 *     f g a b        g has its arguments
 *     f g a b        a has moved already, so f gets its new address, and the term stays shared
 *
 * If the stack is full, an argument is left as it is. The copies are then scanned in order from there on, with the
 * space as its own queue, so a term of any depth takes no more room to copy.
 *
 * Most collections empty only the nursery. An older node points there only if it was a suspension that has been given
 * its value, or was made outside the nursery, and those are `remembered`. When the tenured space has grown enough, it
 * is emptied along with the nursery into the other space, or into Boehm's heap if that might not be large enough. */
#include "tram/term/heap.h"

#include "tram/support/pages.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

enum {
    NURSERY_WORDS = 64 << 10, /* small enough to stay in the second-level cache */
    NURSERY_MOST_WORDS = 16 << 20,
    TENURE_LEAST_WORDS = 512 << 10,
    TENURE_MOST_WORDS = 256 << 20,
    TENURE_GROWTH = 3,           /* a space fills to this many times what it began with */
    SPURT_GROWTH = 24,           /* or to this many, if most of the last space survived, */
    SPURT_MOST_WORDS = 48 << 20, /* but then to no more than this */
    PENDING_LIMIT = 1024,        /* more than ARITY_LIMIT */
    PAGE_WORDS = 8 << 10,        /* a whole number of pages on any processor */
    ROOTS_SLACK_WORDS = 2 << 20  /* native code pushes roots without a check too */
};

static size_t at_most(size_t count, size_t most)
{
    return count < most ? count : most;
}

bool heap_open(Heap *heap, size_t memory_limit)
{
    /* Rounded down, so that a 32nd of it is whole pages. */
    size_t words = memory_limit / sizeof(Term);
    words -= words % (32 * (size_t)PAGE_WORDS);
    size_t nursery_words = NURSERY_WORDS + at_most(words / 32, NURSERY_MOST_WORDS);
    size_t space_words = at_most(words / 16, TENURE_MOST_WORDS);
    *heap = (Heap){.nursery_size = (nursery_words + NURSERY_SLACK_WORDS) * sizeof(Term),
                   .space_words = space_words,
                   .roots_size = (words / 4 + ROOTS_SLACK_WORDS) * sizeof(Term)};
    heap->movable_size = heap->nursery_size + 2 * space_words * sizeof(Term);
    heap->movable = reserve_pages(heap->movable_size);
    heap->roots = reserve_pages(heap->roots_size);
    if (!heap->movable || !heap->roots)
        return false;

    heap->nursery = heap->movable + space_words;
    heap->end = heap->nursery + nursery_words;
    heap->tenured = heap->tenured_next = heap->movable;
    heap->roots_end = heap->roots + words / 4;
    heap->ranges[RANGE_TENURED] = (RootRange){.base = heap->tenured, .top = (void **)&heap->tenured_next};
    heap->ranges[RANGE_NURSERY] =
        (RootRange){.base = heap->nursery, .top = (void **)&heap->next, .capacity = heap->nursery_size};
    heap->ranges[RANGE_ROOTS] =
        (RootRange){.base = heap->roots, .top = (void **)&heap->top, .capacity = heap->roots_size};
    heap_reset(heap);
    for (size_t i = 0; i < LENGTH(heap->ranges); i++)
        collector_add_roots(&heap->ranges[i]);
    return true;
}

void heap_close(Heap *heap)
{
    for (size_t i = 0; i < LENGTH(heap->ranges); i++)
        collector_remove_roots(&heap->ranges[i]);
    release_pages(heap->movable, heap->movable_size);
    release_pages(heap->roots, heap->roots_size);
}

RootStack *heap_add_roots(Heap *heap)
{
    RootStack *stack = NEW(RootStack, .next = heap->aside);
    stack->top = stack->roots = reserve_pages(heap->roots_size);
    if (!stack->roots)
        return NULL;
    stack->range = (RootRange){.base = stack->roots, .top = (void **)&stack->top};
    collector_add_roots(&stack->range);
    return heap->aside = stack;
}

void heap_exchange_roots(Heap *heap, RootStack *other)
{
    Term *roots = other->roots;
    other->roots = heap->roots;
    heap->roots_end = roots + (heap->roots_end - heap->roots);
    heap->roots = roots;
    collector_swap_roots(&heap->ranges[RANGE_ROOTS], &other->range);
}

void heap_drop_roots(Heap *heap)
{
    for (; heap->aside; heap->aside = heap->aside->next) {
        collector_remove_roots(&heap->aside->range);
        release_pages(heap->aside->roots, heap->roots_size);
    }
}

/* Stale pointers would keep their nodes alive. */
static void forget(Nodes *nodes)
{
    while (nodes->count)
        nodes->items[--nodes->count] = NULL;
}

static void empty_nursery(Heap *heap)
{
    /* Boehm, on another thread, must learn of the copies before it loses sight of the originals. */
    atomic_signal_fence(memory_order_seq_cst);
    forget(&heap->remembered);
    heap->next = heap->nursery;
    collector_clear_overrun(&heap->ranges[RANGE_NURSERY]);
    collector_clear_overrun(&heap->ranges[RANGE_ROOTS]);
    heap->young_moves++;

    /* Every collection scans all the roots, so a deep stack earns a larger nursery. */
    size_t words = NURSERY_WORDS + (size_t)(heap->top - heap->roots) / 2;
    for (const RootStack *stack = heap->aside; stack; stack = stack->next)
        words += (size_t)(stack->top - stack->roots) / 2;
    assert(heap->top >= heap->roots);
    heap->limit = heap->nursery + (heap->stress ? 0 : at_most(words, (size_t)(heap->end - heap->nursery)));
}

/* How far a space may fill, if it begins with the `kept` words of the `used` ones. While a large term is being built,
 * a collection frees little, and its copy touches as many fresh pages again. So the next one is put off. */
static size_t tenure_limit(const Heap *heap, size_t used, size_t kept)
{
    if (heap->stress)
        return TENURE_GROWTH * kept;
    size_t usual = TENURE_LEAST_WORDS + TENURE_GROWTH * kept;
    size_t spurt = at_most(SPURT_GROWTH * kept, at_most(SPURT_MOST_WORDS, heap->space_words / 4 * 3));
    return kept > used / 2 && spurt > usual ? spurt : usual;
}

/* Leaves the tenured space for one that is filled from `start` to `next`. */
static void change_space(Heap *heap, Term *start, Term *next)
{
    Term *old = heap->tenured;
    size_t used = (size_t)(heap->tenured_next - old);
    heap->tenured = start;
    collector_move_roots(&heap->ranges[RANGE_TENURED], start, next);
    /* Until that call, Boehm knew the literals of the tenured nodes only through the old space. */
    if (used > 2 * (size_t)TENURE_LEAST_WORDS)
        discard_pages(old + TENURE_LEAST_WORDS, (used - TENURE_LEAST_WORDS) * sizeof(Term));
    heap->tenured_moves++;
    heap->tenure_limit = tenure_limit(heap, used, (size_t)(next - start));
    heap->collections = collector_collections();
    forget(&heap->lasting_parents);
    empty_nursery(heap);
}

void heap_reset(Heap *heap)
{
    heap->top = heap->roots;
    heap->resets++;
    forget(&heap->unscanned);
    change_space(heap, heap->tenured, heap->tenured);
}

Node *heap_lasting_node(SymbolId symbol, SortId sort, unsigned size)
{
    Node *node = allocate(node_words(size) * sizeof(Term));
    *node = (Node){.symbol = symbol, .sort = sort, .size = (uint8_t)size};
    return node;
}

Node *heap_remembered_node(Heap *heap, SymbolId symbol, SortId sort, unsigned size)
{
    Node *node = heap_lasting_node(symbol, sort, size);
    PUSH(heap->remembered, node);
    return node;
}

/* Takes a whole free list from the collector at a time, which saves a lock for each node. */
static inline Term *allocate_lasting(Heap *heap, unsigned size)
{
    size_t pairs = size / 2 + 1;
    if (pairs >= FREE_LIST_COUNT)
        return allocate(node_words(size) * sizeof(Term));
    void **block = heap->free_lists[pairs];
    if (!block)
        block = collector_allocate_many(2 * pairs * sizeof(Term));
    heap->free_lists[pairs] = *block;
    return (Term *)block;
}

/* What a collection empties, and where to: a bump pointer, or NULL for Boehm's heap. */
typedef struct {
    Term start;
    size_t size;
    Term *next;
} Move;

/* Whether it lies where the collection empties. The subtraction wraps around for a term below that. */
TERM_INLINE bool is_condemned(const Move *move, Term term)
{
    return term - move->start < move->size && term_is_node(term);
}

/* A node that has moved has the address of its copy for a header, and so neither flags nor size, unlike any other.
 * Its arguments stay, because Boehm may look for literals before it knows where the copies are.
 * Returns TERM_NONE if it has not moved. */
TERM_INLINE Term forwarding_address(const Node *node)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "flags and size must be the high bytes");
    Term header;
    memcpy(&header, node, sizeof header);
    return header >> 48 ? TERM_NONE : header;
}

/* The slots of copies that still point to condemned nodes. */
typedef struct {
    Term **top, **end;
    Node *overflow; /* the first copy that had a slot for which there was no room, or NULL */
} Pending;

TERM_INLINE void put_off(Heap *heap, Pending *pending, Node *copy, Term *slot, bool lasting)
{
    if (__builtin_expect(pending->top < pending->end, true))
        *pending->top++ = slot;
    else if (lasting && !(heap->unscanned.count && LAST(heap->unscanned) == copy))
        PUSH(heap->unscanned, copy);
    else if (!lasting && !pending->overflow)
        pending->overflow = copy;
}

/* If there is a `pending`, the copy's condemned arguments are put off, other than the first. */
TERM_INLINE Node *promote(Heap *heap, Move *move, Pending *pending, Node *node, unsigned size, bool lasting)
{
    Node *copy = (Node *)(lasting ? allocate_lasting(heap, size) : move->next);
    if (!lasting)
        move->next += node_words(size);
    *copy = *node;
    copy->arguments[0] = size ? node->arguments[0] : TERM_NONE;
    for (unsigned i = size; i-- > 1;) {
        Term argument = copy->arguments[i] = node->arguments[i];
        if (pending && is_condemned(move, argument))
            put_off(heap, pending, copy, &copy->arguments[i], lasting);
    }
    memcpy(node, &(Term){(Term)copy}, sizeof(Term));
    return copy;
}

/* Moves the term in a slot, then its first argument, and so on down. Indirections are cut out. */
TERM_INLINE void move_branch(Heap *heap, Move *move, Pending *pending, Term *slot, bool lasting)
{
    for (Term term = *slot; is_condemned(move, term);) {
        Node *node = term_node(term), *copy;
        if (forwarding_address(node)) {
            *slot = forwarding_address(node);
            return;
        }
        if (__builtin_expect(node->symbol == SYMBOL_INDIRECTION, false)) {
            term = *slot = node->arguments[0];
            continue;
        }
        /* With a branch for each common size, the processor need not wait for one node to know where the next goes. */
        if (node->size == 1)
            copy = promote(heap, move, pending, node, 1, lasting);
        else if (node->size == 2)
            copy = promote(heap, move, pending, node, 2, lasting);
        else
            copy = promote(heap, move, pending, node, node->size, lasting);
        *slot = (Term)copy;
        slot = copy->arguments;
        term = *slot;
    }
}

/* Moves what the node's arguments reach. Returns the first copy that may still need the same, or NULL. */
TERM_INLINE Node *move_arguments(Heap *heap, Move *shared, Node *node, bool lasting)
{
    Term *slots[PENDING_LIMIT];
    Pending pending = {slots, slots + PENDING_LIMIT, NULL};
    Move move = *shared;
    for (unsigned i = node->size; i-- > 0;)
        *pending.top++ = &node->arguments[i];
    while (pending.top > slots)
        move_branch(heap, &move, &pending, *--pending.top, lasting);
    shared->next = move.next;
    return pending.overflow;
}

/* Moves all that `node` reaches. Copies in Boehm's heap do not lie in a row, so those that overflow wait in a list. */
static void scan(Heap *heap, Move *move, Node *node)
{
    for (Term *queue = NULL; move->next; queue += node_words(node->size)) {
        Node *overflow = move_arguments(heap, move, node, false);
        queue = queue ? queue : (Term *)overflow;
        if (!queue || queue == move->next)
            return;
        node = (Node *)queue;
    }
    for (;;) {
        move_arguments(heap, move, node, true);
        if (!heap->unscanned.count)
            return;
        node = LAST(heap->unscanned);
        heap->unscanned.items[--heap->unscanned.count] = NULL;
    }
}

/* An indirection in a root is not cut out. By it a routine sees that an argument was reduced while its rules were
 * tried. */
static void scan_slots(Heap *heap, Move *move, Term *slot, const Term *top)
{
    for (Move condemned = *move; slot < top; slot++) {
        if (!is_condemned(&condemned, *slot))
            continue;
        Node *node = term_node(*slot);
        if (!forwarding_address(node))
            scan(heap, move, promote(heap, move, NULL, node, node->size, !move->next));
        *slot = forwarding_address(node);
    }
}

static void scan_roots(Heap *heap, Move *move)
{
    scan_slots(heap, move, heap->roots, heap->top);
    for (RootStack *stack = heap->aside; stack; stack = stack->next)
        scan_slots(heap, move, stack->roots, stack->top);
}

static void collect_nursery(Heap *heap)
{
    Move move = {.start = (Term)heap->nursery, .size = heap->nursery_size, .next = heap->tenured_next};
    scan_roots(heap, &move);
    EACH (node, heap->remembered) {
        scan(heap, &move, node);
        if (!heap_moves(heap, (Term)node))
            PUSH(heap->lasting_parents, node);
    }
    assert(move.next <= heap->tenured + heap->space_words);
    heap->tenured_next = move.next;
    empty_nursery(heap);
}

/* The nursery lies between the two spaces, so it makes one range with either. */
static void collect_both(Heap *heap, bool lasting)
{
    bool low = heap->tenured == heap->movable;
    Move move = {.start = (Term)(low ? heap->tenured : heap->nursery),
                 .size = heap->nursery_size + heap->space_words * sizeof(Term)};
    /* Only Boehm can tell whether a lasting node is alive, so what one holds is left to Boehm too. */
    EACH (node, heap->lasting_parents)
        scan(heap, &move, node);
    EACH (node, heap->remembered)
        if (!heap_moves(heap, (Term)node))
            scan(heap, &move, node);

    Term *other = low ? heap->nursery + heap->nursery_size / sizeof(Term) : heap->movable;
    move.next = lasting ? NULL : other;
    scan_roots(heap, &move);
    assert(lasting || move.next <= other + heap->space_words);
    change_space(heap, other, lasting ? other : move.next);
}

void heap_collect(Heap *heap)
{
    collect_both(heap, true);
}

void heap_make_room(Heap *heap)
{
    assert((size_t)(heap->next - heap->nursery) * sizeof(Term) <= heap->nursery_size);
    size_t words = (size_t)(heap->next - heap->nursery) + (size_t)(heap->tenured_next - heap->tenured);
    /* Dead tenured nodes keep literals alive, which matters once Boehm has work to do. */
    if (words > at_most(heap->tenure_limit, heap->space_words) || heap->collections != collector_collections())
        collect_both(heap, words > heap->space_words);
    else
        collect_nursery(heap);
}
