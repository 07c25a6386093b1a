#include "tram/program/sieve.h"

enum { WORD_BITS = 64 };

Sieve sieve_of(const Symbol *symbol, Rules rules)
{
    return (Sieve){symbol, rules, symbol_only_commutes(symbol) ? 2 : 1, NEW_ARRAY(Map, symbol->arity)};
}

/* Where a variable is repeated, the term need only equal another, and a term with a suspension may do so in spite of
 * its sort. */
static bool is_repeated(const Pattern *left, unsigned argument)
{
    for (unsigned i = 0; i < left->count; i++)
        if (i != argument && pattern_mentions(left->arguments[i], left->arguments[argument]->variable))
            return true;
    return false;
}

/* The term must be followed already. */
static bool allows(const Store *store, const Rule *rule, unsigned argument, Term term)
{
    const CompiledPattern *pattern = rule->compiled_left->arguments[argument];
    if (pattern->kind == COMPILED_VARIABLE)
        return store_fits(store, term, pattern->sort) || is_repeated(rule->left, argument);
    return pattern->kind == COMPILED_LITERAL || symbol_has_theory(pattern->symbol) ||
           pattern->symbol->id == term_symbol(term);
}

bool rule_allows(const Store *store, const Rule *rule, const Term *arguments)
{
    for (unsigned i = 0; i < rule->left->count; i++)
        if (!allows(store, rule, i, term_follow(arguments[i])))
            return false;
    return true;
}

static const uint64_t *set_for(const Sieve *sieve, const Store *store, unsigned argument, Term term)
{
    const void *top = (const void *)((uintptr_t)term_symbol(term) << 32 | (uintptr_t)store_sort(store, term) << 1 | 1);
    uint64_t *set = map_get(&sieve->sets[argument], top);
    if (set)
        return set;
    size_t rows = sieve->rules.count * sieve->orders, size = (rows / WORD_BITS + 1) * sizeof *set;
    set = memset(allocate_bytes(size), 0, size);
    for (size_t row = 0; row < rows; row++) {
        const Rule *rule = sieve->rules.items[row / sieve->orders];
        unsigned swapped = (unsigned)(row % sieve->orders);
        if (rule ? allows(store, rule, argument ^ swapped, term) : !swapped)
            set[row / WORD_BITS] |= (uint64_t)1 << row % WORD_BITS;
    }
    map_put(&sieve->sets[argument], top, set);
    return set;
}

size_t sieve_next(const Sieve *sieve, const Store *store, const Term *arguments, size_t row)
{
    /* The first few arguments nearly always tell the rules apart. */
    enum { SIFTED_MOST = 3 };
    const uint64_t *sets[SIFTED_MOST];
    unsigned sifted = sieve->symbol->arity < SIFTED_MOST ? sieve->symbol->arity : SIFTED_MOST;
    size_t rows = sieve->rules.count * sieve->orders;
    if (row >= rows)
        return SIZE_MAX;
    for (unsigned i = 0; i < sifted; i++)
        sets[i] = set_for(sieve, store, i, term_follow(arguments[i]));
    for (; row < rows; row += WORD_BITS - row % WORD_BITS) {
        uint64_t bits = UINT64_MAX << row % WORD_BITS;
        for (unsigned i = 0; i < sifted; i++)
            bits &= sets[i][row / WORD_BITS];
        if (bits)
            return row - row % WORD_BITS + (size_t)__builtin_ctzll(bits);
    }
    return SIZE_MAX;
}
