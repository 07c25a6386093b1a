#include "tram/program/sieve.h"

enum {
    WORD_BITS = 64,
    SIFTED_MOST = 3 /* the first few arguments nearly always tell the rules apart */
};

/* What a row wants of one argument. A zeroed one allows anything. */
typedef struct {
    SymbolId symbol;
    SortId sort;
} Top;

typedef struct Mesh {
    Top *wanted; /* by row */
    Map sets;    /* from a top to a bit for each row */
} Mesh;

/* Where a variable is repeated, the term need only equal another, and a term with a suspension may do so in spite of
 * its sort. */
static bool is_repeated(const Pattern *left, unsigned argument)
{
    for (unsigned i = 0; i < left->count; i++)
        if (i != argument && pattern_mentions(left->arguments[i], left->arguments[argument]->variable))
            return true;
    return false;
}

/* NULL if a term with any symbol on top might match. */
static const Symbol *symbol_wanted(const Pattern *pattern)
{
    if (pattern->kind != PATTERN_APPLICATION)
        return NULL;
    const Symbol *symbol = pattern->symbol;
    bool may_collapse =
        symbol->theory & THEORY_DROPS_IDENTITY || symbol_collapses(symbol) || (symbol->theory && symbol->primitive);
    return may_collapse ? NULL : symbol;
}

static Top top_wanted(const Rule *rule, unsigned argument)
{
    const Pattern *pattern = rule->left->arguments[argument];
    if (pattern->kind == PATTERN_VARIABLE && !is_repeated(rule->left, argument))
        return (Top){.sort = rule->compiled_left->arguments[argument]->sort};
    return (Top){.symbol = symbol_wanted(pattern) ? pattern->symbol->id : 0};
}

const Sieve *sieve_new(const Symbol *symbol, Rules rules)
{
    Sieve sieve = {symbol, rules, .orders = symbol_only_commutes(symbol) ? 2 : 1};
    sieve.rows = rules.count * sieve.orders;
    /* The matcher is as quick to refuse a lone rule. */
    if (sieve.rows > 1)
        sieve.sifted = symbol->arity < SIFTED_MOST ? symbol->arity : SIFTED_MOST;
    sieve.meshes = NEW_ARRAY(Mesh, sieve.sifted);
    for (unsigned i = 0; i < sieve.sifted; i++) {
        Top *wanted = sieve.meshes[i].wanted = allocate_bytes(sieve.rows * sizeof(Top));
        EACH (rule, rules)
            for (unsigned swapped = 0; swapped < sieve.orders; swapped++)
                *wanted++ = rule ? top_wanted(rule, i ^ swapped) : (Top){0};
    }
    return duplicate(&sieve, sizeof sieve);
}

static const uint64_t *rows_allowing(const Sieve *sieve, Mesh *mesh, const Signature *signature, Term term)
{
    Top top = {term_symbol(term), term_sort(signature, term)};
    const void *key = (const void *)((uintptr_t)top.symbol << 32 | (uintptr_t)top.sort << 1 | 1);
    uint64_t *set = map_get(&mesh->sets, key);
    if (set)
        return set;
    size_t size = (sieve->rows / WORD_BITS + 1) * sizeof *set;
    set = memset(allocate_bytes(size), 0, size);
    for (size_t row = 0; row < sieve->rows; row++) {
        Top wanted = mesh->wanted[row];
        if (wanted.symbol ? wanted.symbol == top.symbol : sort_at_most(signature, top.sort, wanted.sort))
            set[row / WORD_BITS] |= (uint64_t)1 << row % WORD_BITS;
    }
    map_put(&mesh->sets, key, set);
    return set;
}

size_t sieve_next(const Sieve *sieve, const Store *store, const Term *arguments, size_t row)
{
    if (row >= sieve->rows)
        return SIZE_MAX;
    const uint64_t *sets[SIFTED_MOST];
    for (unsigned i = 0; i < sieve->sifted; i++)
        sets[i] = rows_allowing(sieve, &sieve->meshes[i], store->signature, term_follow(arguments[i]));
    for (; row < sieve->rows; row += WORD_BITS - row % WORD_BITS) {
        uint64_t bits = UINT64_MAX << row % WORD_BITS;
        for (unsigned i = 0; i < sieve->sifted; i++)
            bits &= sets[i][row / WORD_BITS];
        if (bits)
            return row - row % WORD_BITS + (size_t)__builtin_ctzll(bits);
    }
    return SIZE_MAX;
}

bool sieve_decides(const Rule *rule)
{
    const Pattern *left = rule->left;
    for (unsigned i = 0; i < left->count; i++)
        if (left->arguments[i]->kind != PATTERN_VARIABLE || left->arguments[i]->slot != i)
            return false;
    return left->count <= SIFTED_MOST && !symbol_combines(left->symbol);
}

bool rule_allows(const Rule *rule, const Term *arguments)
{
    for (unsigned i = 0; i < rule->left->count; i++) {
        const Symbol *wanted = symbol_wanted(rule->left->arguments[i]);
        if (wanted && wanted->id != term_symbol(term_follow(arguments[i])))
            return false;
    }
    return true;
}
