#include "tram/search/packing.h"

#include "tram/theory/sequence.h"
#include "tram/theory/theory.h"

enum {
    SPELT_DEPTH = 3,   /* levels of a state that are spelt out, if no sequence comes first */
    SPELT_MOST = 160,  /* arguments in all. A longer sequence is a part, and so shares its subtrees with others */
    SPELT_SIZE = 11,   /* the most bytes that one of them takes, */
    SPELT_NUMBERS = 4, /* and the most numbers */
    RECENT_LEAST = 64,
    RECENT_MOST = 16384
};

/* All that packing needs to know of a part. */
typedef struct Recent {
    Term term;
    uint64_t hash;
    uint8_t bytes[NUMBER_ROOM];
    uint32_t length;
    PartNumber number;
} Recent;

typedef struct {
    Packer *packer;
    Store *store;
    uint8_t *end;
    uint32_t *numbers_end;
    size_t room; /* for arguments */
    bool failed;
} Packing;

static Recent *recent_of(Recent *recent, size_t capacity, Term term)
{
    return &recent[term * HASH_BASE >> 40 & (capacity - 1)];
}

static __attribute__((noinline)) void look_up(Packing *packing, Term term, Recent *found)
{
    Packer *packer = packing->packer;
    PartNumber number = packing->failed ? PART_NONE : parts_number(&packer->parts, packing->store, term);
    *found = (Recent){.term = term};
    packing->failed = !number;
    if (!number)
        return;
    found->length = (uint32_t)(number_write(found->bytes, number) - found->bytes);
    found->number = number;
    found->hash = parts_hash(&packer->parts, number);
    /* Any other term may move, and a new part may be undone. */
    if (parts_term(&packer->parts, number) == term && number <= packer->parts_before) {
        *recent_of(packer->recent, packer->recent_capacity, term) = *found;
        packer->misses++;
    }
}

/* Writes the terms as parts, and returns `digits` with their hashes added. A search spends much of its time here. */
static uint64_t write_parts(Packing *packing, const Term *terms, size_t count, uint64_t digits)
{
    Recent *recent = packing->packer->recent, missed;
    size_t capacity = packing->packer->recent_capacity;
    uint8_t *end = packing->end;
    uint32_t *numbers = packing->numbers_end;
    for (const Term *term = terms; term < terms + count; term++) {
        const Recent *part = recent_of(recent, capacity, *term);
        if (__builtin_expect(part->term != *term, false)) {
            look_up(packing, *term, &missed);
            part = &missed;
        }
        digits = digits * HASH_BASE + part->hash;
        size_t length = part->length;
        *numbers++ = part->number;
        memcpy(end, part->bytes, NUMBER_ROOM);
        end += length;
    }
    packing->end = end;
    packing->numbers_end = numbers;
    return digits;
}

/* Whether a long sequence has the same sorts within it however it is cut. */
static bool may_be_cut_anew(const Symbol *symbol, const Node *tree)
{
    return tree->flags == NODE_TREE && tree->size == TREE_SIZE && symbol->overloads.count == 1 &&
           tree->sort != symbol->kind && !symbol_grouping_matters(symbol);
}

/* The number of arguments to spell out, or 0 if the term is to be a part. */
static size_t spelt_count(const Packing *packing, Term term, unsigned depth)
{
    if (!term_is_node(term) || term_node(term)->symbol < SYMBOL_FALSE)
        return 0;
    const Node *node = term_node(term);
    const Symbol *symbol = store_symbol(packing->store, term);
    if (node->flags ? !may_be_cut_anew(symbol, node) : depth >= SPELT_DEPTH && !(symbol->theory & THEORY_ASSOC))
        return 0;
    size_t count = sequence_length(symbol, term);
    return count <= packing->room ? count : 0;
}

/* Returns its hash. */
static uint64_t write_term(Packing *packing, Term term, unsigned depth)
{
    term = term_follow(term);
    size_t count = spelt_count(packing, term, depth);
    if (!count)
        return write_parts(packing, &term, 1, 0);

    const Node *node = term_node(term);
    const Symbol *symbol = store_symbol(packing->store, term);
    uint32_t heading[SPELT_NUMBERS] = {PART_NONE, node->symbol, node->sort, (uint32_t)count};
    for (size_t i = 0; i < SPELT_NUMBERS; i++) {
        packing->end = number_write(packing->end, heading[i]);
        *packing->numbers_end++ = heading[i];
    }
    packing->room -= count;
    uint64_t digits = 0;
    if (symbol->theory & THEORY_ASSOC) {
        for (size_t done = 0; done < count;) {
            Run run = sequence_run(symbol, &term, done);
            digits = write_parts(packing, run.elements, run.count, digits);
            done += run.count;
        }
    } else {
        for (size_t i = 0; i < count; i++)
            digits = digits * HASH_BASE + write_term(packing, node->arguments[i], depth + 1);
    }
    return hash_mix(digits, term_key(term));
}

uint8_t *packer_bytes(Packer *packer)
{
    if (!packer->bytes) {
        packer->numbers = allocate_bytes(sizeof(uint32_t) * (SPELT_MOST + 1) * SPELT_NUMBERS);
        packer->bytes = allocate_bytes((SPELT_MOST + 1) * SPELT_SIZE + NUMBER_ROOM);
    }
    return packer->bytes;
}

bool pack(Packer *packer, Store *store, Term term)
{
    /* Most searches are small, so the cache grows only as it proves too small. */
    if (packer->misses >= packer->recent_capacity && packer->recent_capacity < RECENT_MOST) {
        size_t capacity = packer->recent_capacity ? 4 * packer->recent_capacity : RECENT_LEAST;
        packer->recent = memset(allocate_bytes(capacity * sizeof(Recent)), 0, capacity * sizeof(Recent));
        packer->recent_capacity = capacity;
        packer->misses = 0;
    }
    packer->parts_before = packer->parts.all.count;
    uint8_t *bytes = packer_bytes(packer);
    Packing packing = {packer, store, bytes, packer->numbers, .room = SPELT_MOST};
    packer->hash = hash_finish(write_term(&packing, term, 0));
    packer->length = (size_t)(packing.end - packer->bytes);
    packer->number_count = (size_t)(packing.numbers_end - packer->numbers);
    return !packing.failed;
}

void pack_undo(Packer *packer)
{
    parts_truncate(&packer->parts, packer->parts_before);
}

static Term read_application(const Parts *parts, Store *store, const uint8_t **bytes);

static void read_terms(const Parts *parts, Store *store, const uint8_t **bytes, Term *terms, size_t count)
{
    const uint8_t *next = *bytes;
    for (size_t i = 0; i < count; i++) {
        PartNumber number = number_read(&next);
        if (number) {
            terms[i] = parts_term(parts, number);
        } else {
            *bytes = next;
            terms[i] = read_application(parts, store, bytes);
            next = *bytes;
        }
    }
    *bytes = next;
}

static Term read_application(const Parts *parts, Store *store, const uint8_t **bytes)
{
    const Symbol *symbol = store->signature->symbols[number_read(bytes)];
    SortId sort = (SortId)number_read(bytes);
    size_t count = number_read(bytes);
    if (count > FLAT_MOST && symbol->theory & THEORY_ASSOC) {
        Term elements[SPELT_MOST];
        read_terms(parts, store, bytes, elements, count);
        return sequence_of_sort(store, symbol, elements, count, sort);
    }
    Node *node = heap_node(&store->heap, symbol->id, sort, (unsigned)count);
    read_terms(parts, store, bytes, node->arguments, count);
    return (Term)node;
}

Term unpack(const Packer *packer, Store *store, const uint8_t *bytes)
{
    Term term;
    read_terms(&packer->parts, store, &bytes, &term, 1);
    return term;
}
