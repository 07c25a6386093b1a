/* Declarations of one name become one symbol if they overload one another, which roughly means that their sorts are of
 * the same kinds. With `Nat < Int`,
 *
 *     op _+_ : Nat Nat -> Nat    op _+_ : Int Int -> Int    op _+_ : String String -> String
 *
 * make two symbols, the first with two declarations. A term holds a symbol, never a declaration. Its least sort is the
 * least result of the declarations that take its arguments: `1 + 2` is a Nat, `1 + -2` an Int, and if none takes them
 * it has the error sort. See Goguen and Meseguer, "Order-sorted algebra I" (1992).
 *
 * A layer that only adds symbols extends the signature below it, and shares its sorts. Any other module gets a
 * signature of its own, which is built from all the declarations that it sees. */
#include "tram/module/signature.h"

#include <assert.h>

#include "tram/module/sort_order.h"
#include "tram/support/collector.h"

/* A lookup walks the chain of extended signatures, so a long one is flattened. */
enum { EXTENSION_LIMIT = 16 };

SortId signature_sort(const Signature *signature, const Sort *sort)
{
    if (sort->proper)
        return sort_kind(signature, signature_sort(signature, sort->proper));
    return (SortId)map_get_number(&signature->sort_ids, sort);
}

const Symbol *signature_symbol(const Signature *signature, const Declaration *declaration)
{
    const Symbol *symbol = NULL;
    for (; signature && !symbol; signature = signature->base)
        symbol = map_get(&signature->by_declaration, declaration);
    return symbol;
}

bool sorts_at_most(const Signature *signature, const SortId *lower, const SortId *upper, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!sort_at_most(signature, lower[i], upper[i]))
            return false;
    return true;
}

bool rank_at_most(const Signature *signature, const Symbol *symbol, const Rank *lower, const Rank *upper)
{
    return sorts_at_most(signature, lower->arguments, upper->arguments, symbol->arity) &&
           (sort_at_most(signature, lower->result, upper->result) ||
            !sorts_at_most(signature, upper->arguments, lower->arguments, symbol->arity));
}

const Rank *symbol_rank(const Signature *signature, const Symbol *symbol, const SortId *arguments)
{
    const Rank *best = NULL;
    for (const Rank *rank = symbol->ranks.items, *end = rank + symbol->ranks.count; rank < end; rank++) {
        if (best && (rank->result == best->result || !sort_at_most(signature, rank->result, best->result)))
            continue;
        if (sorts_at_most(signature, arguments, rank->arguments, symbol->arity) ||
            (symbol->theory & THEORY_COMM &&
             sorts_at_most(signature, (SortId[]){arguments[1], arguments[0]}, rank->arguments, 2)))
            best = rank;
    }
    return best;
}

static SortId least_upper_bound(const Signature *signature, SortId left, SortId right)
{
    if (sort_at_most(signature, left, right))
        return right;
    if (sort_at_most(signature, right, left))
        return left;
    SortId best = sort_kind(signature, left);
    for (SortId sort = 1; sort < (SortId)signature->sorts.count; sort++)
        if (sort_at_most(signature, left, sort) && sort_at_most(signature, right, sort) &&
            sort_at_most(signature, sort, best))
            best = sort;
    return best;
}

SortId symbol_sort(const Signature *signature, const Symbol *symbol, const SortId *arguments)
{
    if (symbol->retract) {
        assert(symbol->arity == 3);
        return arguments[2];
    }
    const Rank *rank = symbol_rank(signature, symbol, arguments);
    if (symbol->kind != SORT_UNIVERSAL)
        return rank ? rank->result : symbol->kind;
    assert(symbol->arity >= 2);
    SortId branches = least_upper_bound(signature, arguments[symbol->arity - 2], arguments[symbol->arity - 1]);
    return rank ? branches : sort_kind(signature, branches);
}

void signature_resolve(const Signature *signature, Pattern *application)
{
    const Symbol *symbol = application->symbol;
    SortId sorts[ARITY_LIMIT];
    for (unsigned i = 0; i < symbol->arity; i++)
        sorts[i] = application->arguments[i]->sort;
    const Rank *rank = symbol_rank(signature, symbol, sorts);
    application->declaration = (rank ? rank : &LAST(symbol->ranks))->declaration;
    application->sort = rank && symbol->kind ? rank->result : symbol_sort(signature, symbol, sorts);
}

const Pattern *signature_import(const Signature *signature, const Pattern *pattern)
{
    if (!pattern || pattern->kind == PATTERN_LITERAL)
        return pattern;
    stack_check();
    Pattern *copy = pattern_copy(pattern);
    for (size_t i = 0; i < pattern->count; i++)
        copy->arguments[i] = signature_import(signature, pattern->arguments[i]);
    if (pattern->kind == PATTERN_APPLICATION) {
        copy->symbol = signature_symbol(signature, pattern->declaration);
        signature_resolve(signature, copy);
    } else {
        copy->sort = signature_sort(signature,
                                    pattern->kind == PATTERN_VARIABLE ? pattern->variable->sort : pattern->named_sort);
    }
    return copy;
}

static Rank rank_of(const Signature *signature, const Declaration *declaration)
{
    Rank rank = {declaration, allocate_bytes(declaration->arity * sizeof(SortId)),
                 signature_sort(signature, declaration->result)};
    for (unsigned i = 0; i < declaration->arity; i++)
        rank.arguments[i] = signature_sort(signature, declaration->arguments[i]);
    return rank;
}

/* Whether `wide` extends a standard operator to the user's sorts without its attributes, as `_+_ : Exp Exp -> Exp` does
 * when Nat < Exp. The two stay different symbols, so that expressions are not taken to be assoc and comm. */
static bool extends_without_theory(const Signature *signature, const Rank *wide, const Rank *narrow)
{
    const Declaration *standard = narrow->declaration;
    return standard->owner->standard && standard->attributes.theory && wide->declaration->arity == 2 &&
           !wide->declaration->attributes.theory && !wide->declaration->owner->standard &&
           sort_kind(signature, wide->result) == sort_kind(signature, narrow->result) &&
           sorts_related(signature, wide->arguments[0], narrow->arguments[0]) &&
           sorts_related(signature, wide->arguments[1], narrow->arguments[1]) &&
           !wide->declaration->result->owner->standard && !sort_at_most(signature, wide->result, narrow->result);
}

/* Older files declare `if_then_else_fi` for their own sorts. */
static bool repeats_choice(const Signature *signature, const Rank *choice, const Rank *own)
{
    return choice->result == SORT_UNIVERSAL && own->arguments[0] == choice->arguments[0] &&
           sorts_related(signature, own->arguments[1], own->result) &&
           sorts_related(signature, own->arguments[2], own->result);
}

/* In OBJ3, modules that know nothing of each other keep their operators apart, however alike. */
static bool are_kept_apart(const Rank *left, const Rank *right)
{
    const Declaration *one = left->declaration, *other = right->declaration;
    return one->owner->language->modules.keeps_declarations_apart && one->arity == other->arity &&
           left->result == right->result &&
           memcmp(left->arguments, right->arguments, one->arity * sizeof(SortId)) == 0 && !one->attributes.primitive &&
           !module_includes(one->owner, other->owner) && !module_includes(other->owner, one->owner);
}

static bool has_lookalike(const Symbol *symbol, const Rank *rank)
{
    EACH (other, symbol->ranks)
        if (are_kept_apart(&other, rank))
            return true;
    return false;
}

/* Whether two declarations of one name are one operator. */
static bool are_one_operator(const Signature *signature, const Rank *left, const Rank *right)
{
    const Declaration *one = left->declaration, *other = right->declaration;
    if (one->arity != other->arity)
        return false;
    if (sort_kind(signature, left->result) != sort_kind(signature, right->result))
        return repeats_choice(signature, left, right);
    if (extends_without_theory(signature, right, left))
        return false;
    for (unsigned i = 0; i < one->arity; i++)
        if (left->arguments[i] && right->arguments[i] &&
            sort_kind(signature, left->arguments[i]) != sort_kind(signature, right->arguments[i]))
            return false;
    if (sort_at_most(signature, left->result, right->result) || sort_at_most(signature, right->result, left->result))
        return true;
    /* A list and a set of the same elements share a kind, but neither their `nil` nor their `__`. */
    if (one->attributes.primitive && one->attributes.primitive == other->attributes.primitive)
        return true;
    return !one->attributes.theory && !other->attributes.theory &&
           memcmp(left->arguments, right->arguments, one->arity * sizeof(SortId)) != 0;
}

static bool symbol_takes(const Signature *signature, const Symbol *symbol, const Rank *rank)
{
    EACH (other, symbol->ranks)
        if (are_one_operator(signature, &other, rank))
            return true;
    return false;
}

static bool is_strictly_narrower(const Signature *signature, const Symbol *symbol, const Rank *one, const Rank *other)
{
    return rank_at_most(signature, symbol, one, other) && !rank_at_most(signature, symbol, other, one);
}

static void add_rank(Signature *signature, Symbol *symbol, Rank rank)
{
    size_t place = 0;
    while (place < symbol->ranks.count && !is_strictly_narrower(signature, symbol, &rank, &symbol->ranks.items[place]))
        place++;
    PUSH(symbol->ranks, rank);
    Rank *ranks = symbol->ranks.items;
    memmove(ranks + place + 1, ranks + place, (symbol->ranks.count - 1 - place) * sizeof(Rank));
    ranks[place] = rank;

    const Attributes *attributes = &rank.declaration->attributes;
    symbol->theory |= attributes->theory;
    symbol->memo |= attributes->memo;
    symbol->behavioural |= attributes->behavioural || attributes->coherent;
    if (attributes->theory & THEORY_DROPS_IDENTITY && !symbol->identity_source)
        symbol->identity_source = rank.declaration;
    if (attributes->primitive)
        symbol->primitive = attributes->primitive;
    if (attributes->fixed_symbol)
        symbol->id = attributes->fixed_symbol;
    if (attributes->retract) {
        symbol->retract = true;
        signature->retract = symbol;
    }
    map_put(&signature->by_declaration, rank.declaration, symbol);
}

/* A declaration may bridge symbols that were apart until now: they become one. */
static void add_declaration(Signature *signature, const Declaration *declaration)
{
    Rank rank = rank_of(signature, declaration);
    Symbols *namesakes = map_get(&signature->by_name, declaration->notation.name);
    if (!namesakes)
        map_put(&signature->by_name, declaration->notation.name, namesakes = NEW_ARRAY(Symbols, 1));
    Symbol *home = NULL, *narrower = NULL;
    bool needs_qualifier = false;
    EACH (symbol, *namesakes) {
        if (has_lookalike(symbol, &rank)) {
            symbol->needs_qualifier = true;
            needs_qualifier = true;
            continue;
        }
        EACH (other, symbol->ranks)
            if (extends_without_theory(signature, &rank, &other))
                narrower = symbol;
        if (!symbol_takes(signature, symbol, &rank))
            continue;
        if (!home) {
            home = symbol;
            continue;
        }
        EACH (moved, symbol->ranks)
            add_rank(signature, home, moved);
        symbol->ranks.count = 0;
    }
    if (!home) {
        home = NEW(Symbol, .arity = declaration->arity, .notation = &declaration->notation,
                   .kind = sort_kind(signature, rank.result));
        PUSH(*namesakes, home);
        PUSH(signature->own_symbols, home);
    }
    if (narrower && narrower != home)
        home->narrower = narrower;
    home->needs_qualifier |= needs_qualifier;
    add_rank(signature, home, rank);
}

static void number_symbols(Signature *signature)
{
    const Signature *base = signature->base;
    size_t count = base ? base->symbol_count : SYMBOL_FIRST_FREE, room = count + signature->own_symbols.count;
    if (base && !signature->own_symbols.count) {
        signature->symbols = base->symbols;
        signature->constant_sorts = base->constant_sorts;
        signature->symbol_count = count;
        return;
    }
    signature->symbols = NEW_ARRAY(Symbol *, room);
    signature->constant_sorts = allocate_bytes(room * sizeof(SortId));
    memset(signature->constant_sorts, 0, room * sizeof(SortId));
    if (base) {
        memcpy(signature->symbols, base->symbols, count * sizeof(Symbol *));
        memcpy(signature->constant_sorts, base->constant_sorts, count * sizeof(SortId));
    }
    size_t kept = 0;
    EACH (symbol, signature->own_symbols) {
        if (!symbol->ranks.count)
            continue;
        signature->own_symbols.items[kept++] = symbol;
        if (!symbol->id)
            symbol->id = (SymbolId)count++;
        assert(!base || symbol->id >= base->symbol_count);
        signature->symbols[symbol->id] = symbol;
        signature->constant_sorts[symbol->id] = symbol->ranks.items[0].result;
    }
    signature->own_symbols.count = kept;
    signature->symbol_count = count;
}

static bool overloads_base(const Signature *base, const Declaration *declaration)
{
    Rank rank = rank_of(base, declaration);
    for (const Signature *layer = base; layer; layer = layer->base) {
        const Symbols *namesakes = map_get(&layer->by_name, declaration->notation.name);
        for (size_t i = 0; namesakes && i < namesakes->count; i++)
            EACH (other, namesakes->items[i]->ranks)
                if (are_one_operator(base, &other, &rank) || extends_without_theory(base, &rank, &other))
                    return true;
    }
    return false;
}

static bool only_adds_operators(const Module *module)
{
    const Signature *base = module->base ? module->base->signature : NULL;
    if (!base || base->depth >= EXTENSION_LIMIT || module->closure.count > module->base->closure.count + 1 ||
        module->sorts.count || module->subsorts.count)
        return false;
    EACH (declaration, module->declarations)
        if (overloads_base(base, declaration))
            return false;
    return true;
}

const Signature *signature_of(Module *module, const TramHost *host)
{
    if (module->signature)
        return module->signature;
    Signature *signature = NEW(Signature, .module = module);
    bool extends = only_adds_operators(module);
    if (extends) {
        const Signature *base = signature->base = module->base->signature;
        signature->depth = base->depth + 1;
        signature->retract = base->retract;
        sort_order_share(signature, base);
    } else if (!sort_order_build(signature, host)) {
        return NULL;
    }
    for (size_t i = extends ? module->closure.count - 1 : 0; i < module->closure.count; i++)
        EACH (declaration, module->closure.items[i]->declarations)
            add_declaration(signature, declaration);
    number_symbols(signature);
    return module->signature = signature;
}
