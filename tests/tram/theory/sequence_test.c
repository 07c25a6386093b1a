/* Seeded edits of a sequence, each checked against the same edit of a plain array. */
#include "tram/theory/sequence.h"

#include "tests/fixture/random.h"
#include "tests/fixture/stack.h"

enum { SEED_COUNT = 20, EDIT_COUNT = 300, MOST = 4000 };

typedef struct {
    Term items[MOST];
    size_t count;
} Array;

typedef struct {
    Store store;
    const Symbol *symbol;
    Random random;
    uint64_t seed;
    Term *sequence; /* a root */
    Array model;
} Trial;

/* An assoc operator on the positive numbers, which serve as elements. */
static Trial *trial_new(uint64_t seed)
{
    Names names = {0};
    static const Language language;
    Module *module = module_new(name_of(&names, "LIST"), &language);
    Sort *sort = module_add_sort(module, name_of(&names, "List"));
    sort->literal = SORT_POSITIVE;
    Declaration *join = NEW(Declaration, .notation = notation_of(&names, (Name[]){name_of(&names, "_;_")}, 1),
                            .arity = 2, .arguments = duplicate((const Sort *[]){sort, sort}, 2 * sizeof(Sort *)),
                            .result = sort, .attributes.theory = THEORY_ASSOC, .owner = module);
    PUSH(module->declarations, join);

    Trial *trial = NEW(Trial, .random = {seed}, .seed = seed);
    trial->store.signature = signature_of(module, NULL);
    trial->symbol = signature_symbol(trial->store.signature, join);
    cr_assert(heap_open(&trial->store.heap, 16 << 20));
    trial->sequence = heap_root(&trial->store.heap, TERM_NONE);
    return trial;
}

/* Returns the height, or -1 if some part is out of balance. */
static int balanced_height(const Symbol *symbol, Term sequence)
{
    if (!term_has_top(sequence, symbol) || !(term_node(sequence)->flags & NODE_TREE))
        return 0;
    int left = balanced_height(symbol, term_node(sequence)->arguments[TREE_LEFT]);
    int right = balanced_height(symbol, term_node(sequence)->arguments[TREE_RIGHT]);
    if (left < 0 || right < 0 || left - right > 1 || right - left > 1)
        return -1;
    return 1 + (left > right ? left : right);
}

static bool is_fingered(const Symbol *symbol, Term sequence, int side)
{
    return sequence_is_tree(symbol, sequence) && !sequence_is_tree(symbol, term_node(sequence)->arguments[side]);
}

/* The balance holds below one leaf at either end. */
static bool is_balanced(const Symbol *symbol, Term sequence, bool left_taken, bool right_taken)
{
    if (balanced_height(symbol, sequence) >= 0)
        return true;
    const Term *parts = term_node(sequence)->arguments;
    return (!left_taken && is_fingered(symbol, sequence, TREE_LEFT) &&
            is_balanced(symbol, parts[TREE_RIGHT], true, right_taken)) ||
           (!right_taken && is_fingered(symbol, sequence, TREE_RIGHT) &&
            is_balanced(symbol, parts[TREE_LEFT], left_taken, true));
}

static void expect_agreement(Trial *trial)
{
    heap_collect(&trial->store.heap);
    Term sequence = *trial->sequence;
    size_t count = trial->model.count, same = 0;
    unsigned long seed = trial->seed;
    cr_assert_eq(sequence_length(trial->symbol, sequence), count, "seed %lu", seed);

    Term *spread = sequence_spread(&trial->store, trial->symbol, sequence);
    while (same < count && spread[same] == trial->model.items[same] &&
           sequence_at(trial->symbol, sequence, same) == spread[same])
        same++;
    trial->store.heap.top = spread;
    cr_assert_eq(same, count, "seed %lu: element %zu differs", seed, same);
    cr_assert(is_balanced(trial->symbol, sequence, false, false), "seed %lu: out of balance", seed);
    cr_assert(!count || store_sort(&trial->store, sequence) == SORT_POSITIVE, "seed %lu: wrong sort", seed);

    /* A hash must not depend on how the tree is cut, nor on the notes that earlier edits left. */
    if (count) {
        cr_assert_eq(sequence_first(trial->symbol, sequence), trial->model.items[0], "seed %lu", seed);
        Term afresh = sequence_of(&trial->store, trial->symbol, trial->model.items, count);
        cr_assert_eq(term_hash(&trial->store, sequence), term_hash(&trial->store, afresh));
        cr_assert(term_equal(&trial->store, sequence, afresh));
    }
}

static void splice(Array *array, size_t start, size_t removed, const Term *added, size_t count)
{
    memmove(array->items + start + count, array->items + start + removed,
            (array->count - start - removed) * sizeof(Term));
    for (size_t i = 0; i < count; i++)
        array->items[start + i] = added[i];
    array->count += count - removed;
}

/* Mostly a lone element or a few, sometimes many; never more than the model has room for. */
static void draw(Trial *trial, Array *array)
{
    Random *random = &trial->random;
    array->count = random_chance(random, 50) ? 1 : random_below(random, random_chance(random, 80) ? 20 : 400);
    if (trial->model.count + array->count > MOST)
        array->count = 0;
    for (size_t i = 0; i < array->count; i++)
        array->items[i] = term_of_small(1 + random_below(random, 1000));
}

static void join_at_an_end(Trial *trial)
{
    Array more;
    draw(trial, &more);
    Term added = sequence_of(&trial->store, trial->symbol, more.items, more.count), old = *trial->sequence;
    bool front = random_chance(&trial->random, 50);
    *trial->sequence = sequence_join(&trial->store, trial->symbol, front ? added : old, front ? old : added);
    splice(&trial->model, front ? 0 : trial->model.count, 0, more.items, more.count);
}

static void remove_some(Trial *trial)
{
    for (unsigned left = random_below(&trial->random, 30); left && trial->model.count; left--) {
        size_t index = random_below(&trial->random, trial->model.count);
        *trial->sequence = sequence_remove(&trial->store, trial->symbol, *trial->sequence, index);
        splice(&trial->model, index, 1, NULL, 0);
    }
}

static void slice(Trial *trial)
{
    size_t count = trial->model.count, start = random_below(&trial->random, count / 4 + 1);
    size_t end = count - random_below(&trial->random, count / 4 + 1);
    *trial->sequence = sequence_slice(&trial->store, trial->symbol, *trial->sequence, start, end);
    trial->model.count = end;
    splice(&trial->model, 0, start, NULL, 0);
}

static size_t place_of(const Array *array, Term element)
{
    size_t index = 0;
    while (index < array->count && array->items[index] < element)
        index++;
    return index;
}

static void merge(Trial *trial, bool cancel)
{
    Array more;
    draw(trial, &more);
    terms_sort(&trial->store, more.items, more.count);
    size_t kept = 0;
    for (size_t i = 0; i < more.count; i++)
        if (!cancel || !kept || more.items[i] != more.items[kept - 1])
            more.items[kept++] = more.items[i];
    Term added = sequence_of(&trial->store, trial->symbol, more.items, kept);
    *trial->sequence = sequence_merge(&trial->store, trial->symbol, *trial->sequence, added, cancel);

    for (size_t i = 0; i < kept; i++) {
        size_t index = place_of(&trial->model, more.items[i]);
        bool paired = cancel && index < trial->model.count && trial->model.items[index] == more.items[i];
        splice(&trial->model, index, paired, &more.items[i], !paired);
    }
}

/* A run of single elements, which are added at one end or taken from it. */
static void work_at_an_end(Trial *trial)
{
    Store *store = &trial->store;
    bool front = random_chance(&trial->random, 50), adds = random_chance(&trial->random, 50);
    for (unsigned left = random_below(&trial->random, 70); left && trial->model.count != (adds ? MOST : 0); left--) {
        Term old = *trial->sequence, element = term_of_small(1 + random_below(&trial->random, 1000));
        size_t index = front ? 0 : trial->model.count - !adds;
        *trial->sequence = adds ? sequence_join(store, trial->symbol, front ? element : old, front ? old : element)
                                : sequence_remove(store, trial->symbol, old, index);
        splice(&trial->model, index, !adds, &element, adds);
    }
}

static void edit_list(Trial *trial)
{
    unsigned choice = random_below(&trial->random, 10);
    (choice < 6 ? join_at_an_end : choice < 9 ? remove_some : slice)(trial);
}

static void edit_queue(Trial *trial)
{
    (random_chance(&trial->random, 85) ? work_at_an_end : edit_list)(trial);
}

static void edit_bag(Trial *trial)
{
    if (random_chance(&trial->random, 40))
        remove_some(trial);
    else
        merge(trial, false);
    Term sought = term_of_small(1 + random_below(&trial->random, 1001));
    cr_assert_eq(sequence_find(&trial->store, trial->symbol, *trial->sequence, sought), place_of(&trial->model, sought),
                 "seed %lu", (unsigned long)trial->seed);
}

static void edit_sum(Trial *trial)
{
    merge(trial, true);
}

static void run_trials(void (*edit)(Trial *))
{
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        Trial *trial = trial_new(seed);
        for (int i = 0; i < EDIT_COUNT; i++) {
            edit(trial);
            expect_agreement(trial);
        }
        heap_close(&trial->store.heap);
    }
}

StackTest(sequence, work_at_the_ends_keeps_order_and_balance)
{
    run_trials(edit_queue);
}

StackTest(sequence, joins_slices_and_removals_keep_order_and_balance)
{
    run_trials(edit_list);
}

StackTest(sequence, merges_keep_a_bag_sorted_and_searchable)
{
    run_trials(edit_bag);
}

StackTest(sequence, a_cancelling_merge_drops_what_both_sides_have)
{
    run_trials(edit_sum);
}
