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

const Symbol *signature_internal(const Signature *signature, const char *name)
{
    for (; signature; signature = signature->base)
        EACH (symbol, signature->internal)
            if (spells(symbol->notation->name, name))
                return symbol;
    return NULL;
}

const Sort *signature_sort_numbered(const Signature *signature, SortId id)
{
    if (signature->sorts.items[id].sort)
        return signature->sorts.items[id].sort;
    EACH (info, signature->sorts)
        if (info.sort && info.kind == id)
            return info.sort->error;
    return NULL;
}

bool sorts_at_most(const Signature *signature, const SortId *lower, const SortId *upper, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!sort_at_most(signature, lower[i], upper[i]))
            return false;
    return true;
}

bool overload_at_most(const Signature *signature, const Symbol *symbol, const Overload *lower, const Overload *upper)
{
    return sorts_at_most(signature, lower->arguments, upper->arguments, symbol->arity) &&
           (sort_at_most(signature, lower->result, upper->result) ||
            !sorts_at_most(signature, upper->arguments, lower->arguments, symbol->arity));
}

const Overload *symbol_overload(const Signature *signature, const Symbol *symbol, const SortId *arguments)
{
    const Overload *best = NULL;
    for (const Overload *overload = symbol->overloads.items, *end = overload + symbol->overloads.count; overload < end;
         overload++) {
        if (best && (overload->result == best->result || !sort_at_most(signature, overload->result, best->result)))
            continue;
        if (sorts_at_most(signature, arguments, overload->arguments, symbol->arity) ||
            (symbol->theory & THEORY_COMM &&
             sorts_at_most(signature, (SortId[]){arguments[1], arguments[0]}, overload->arguments, 2)))
            best = overload;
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
    const Overload *overload = symbol_overload(signature, symbol, arguments);
    /* A prover may make a constant for a variable that takes every sort. */
    if (symbol->kind != SORT_UNIVERSAL || !symbol->arity)
        return overload ? overload->result : symbol->kind;
    assert(symbol->arity >= 2);
    SortId branches = least_upper_bound(signature, arguments[symbol->arity - 2], arguments[symbol->arity - 1]);
    return overload ? branches : sort_kind(signature, branches);
}

void signature_resolve(const Signature *signature, Pattern *application)
{
    const Symbol *symbol = application->symbol;
    SortId sorts[ARITY_LIMIT];
    for (unsigned i = 0; i < symbol->arity; i++)
        sorts[i] = application->arguments[i]->sort;
    const Overload *overload = symbol_overload(signature, symbol, sorts);
    application->declaration = (overload ? overload : &LAST(symbol->overloads))->declaration;
    application->sort = overload && symbol->kind ? overload->result : symbol_sort(signature, symbol, sorts);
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

static Overload overload_of(const Signature *signature, const Declaration *declaration)
{
    Overload overload = {declaration, allocate_bytes(declaration->arity * sizeof(SortId)),
                         signature_sort(signature, declaration->result)};
    for (unsigned i = 0; i < declaration->arity; i++)
        overload.arguments[i] = signature_sort(signature, declaration->arguments[i]);
    return overload;
}

/* Whether `wide` extends a standard operator to the user's sorts without its attributes, as `_+_ : Exp Exp -> Exp` does
 * when Nat < Exp. The two stay different symbols, so that expressions are not taken to be assoc and comm. */
static bool extends_without_theory(const Signature *signature, const Overload *wide, const Overload *narrow)
{
    const Declaration *standard = narrow->declaration;
    if (standard->owner->language->modules.identifies_by_name)
        return false;
    return standard->owner->standard && standard->attributes.theory && wide->declaration->arity == 2 &&
           !wide->declaration->attributes.theory && !wide->declaration->owner->standard &&
           sort_kind(signature, wide->result) == sort_kind(signature, narrow->result) &&
           sorts_related(signature, wide->arguments[0], narrow->arguments[0]) &&
           sorts_related(signature, wide->arguments[1], narrow->arguments[1]) &&
           !wide->declaration->result->owner->standard && !sort_at_most(signature, wide->result, narrow->result);
}

/* Older files declare `if_then_else_fi` for their own sorts. */
static bool repeats_choice(const Signature *signature, const Overload *choice, const Overload *own)
{
    return choice->result == SORT_UNIVERSAL && own->arguments[0] == choice->arguments[0] &&
           sorts_related(signature, own->arguments[1], own->result) &&
           sorts_related(signature, own->arguments[2], own->result);
}

/* In OBJ3, modules that know nothing of each other keep their operators apart, however alike. */
static bool are_kept_apart(const Overload *left, const Overload *right)
{
    const Declaration *one = left->declaration, *other = right->declaration;
    return one->owner->language->modules.keeps_declarations_apart && one->arity == other->arity &&
           left->result == right->result &&
           memcmp(left->arguments, right->arguments, one->arity * sizeof(SortId)) == 0 && !one->attributes.primitive &&
           !module_includes(one->owner, other->owner) && !module_includes(other->owner, one->owner);
}

static bool has_lookalike(const Symbol *symbol, const Overload *overload)
{
    EACH (other, symbol->overloads)
        if (are_kept_apart(&other, overload))
            return true;
    return false;
}

/* Whether two declarations of one name are one operator. */
static bool are_one_operator(const Signature *signature, const Overload *left, const Overload *right)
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
    if (one->owner->language->modules.identifies_by_name || sort_at_most(signature, left->result, right->result) ||
        sort_at_most(signature, right->result, left->result))
        return true;
    /* A list and a set of the same elements share a kind, but neither their `nil` nor their `__`. */
    if (one->attributes.primitive && one->attributes.primitive == other->attributes.primitive)
        return true;
    return !one->attributes.theory && !other->attributes.theory &&
           memcmp(left->arguments, right->arguments, one->arity * sizeof(SortId)) != 0;
}

static bool symbol_takes(const Signature *signature, const Symbol *symbol, const Overload *overload)
{
    EACH (other, symbol->overloads)
        if (are_one_operator(signature, &other, overload))
            return true;
    return false;
}

static bool is_strictly_narrower(const Signature *signature, const Symbol *symbol, const Overload *one,
                                 const Overload *other)
{
    return overload_at_most(signature, symbol, one, other) && !overload_at_most(signature, symbol, other, one);
}

/* A module that is reached under two names, or that repeats a declaration, only makes each search for a sort longer. */
static bool adds_nothing(const Symbol *symbol, const Overload *overload)
{
    const Attributes *attributes = &overload->declaration->attributes;
    if (!overload->declaration->owner->language->modules.identifies_by_name)
        return false;
    EACH (known, symbol->overloads)
        if (known.result == overload->result &&
            memcmp(known.arguments, overload->arguments, symbol->arity * sizeof(SortId)) == 0 &&
            known.declaration->attributes.precedence == attributes->precedence &&
            known.declaration->attributes.strategy.count == attributes->strategy.count)
            return true;
    return false;
}

static void insert_overload(const Signature *signature, Symbol *symbol, Overload overload)
{
    size_t place = 0;
    while (place < symbol->overloads.count &&
           !is_strictly_narrower(signature, symbol, &overload, &symbol->overloads.items[place]))
        place++;
    PUSH(symbol->overloads, overload);
    Overload *overloads = symbol->overloads.items;
    memmove(overloads + place + 1, overloads + place, (symbol->overloads.count - 1 - place) * sizeof(Overload));
    overloads[place] = overload;
}

static void add_overload(Signature *signature, Symbol *symbol, Overload overload)
{
    const Attributes *attributes = &overload.declaration->attributes;
    symbol->internal = attributes->internal && (symbol->internal || !symbol->overloads.count);
    if (!adds_nothing(symbol, &overload))
        insert_overload(signature, symbol, overload);
    if (attributes->frozen)
        symbol->frozen = attributes->frozen;
    symbol->theory |= attributes->theory;
    symbol->memo |= attributes->memo;
    symbol->behavioural |= attributes->behavioural || attributes->coherent;
    if (attributes->theory & THEORY_DROPS_IDENTITY && !symbol->identity_source)
        symbol->identity_source = overload.declaration;
    if (attributes->primitive)
        symbol->primitive = attributes->primitive;
    if (attributes->fixed_symbol)
        symbol->id = attributes->fixed_symbol;
    if (attributes->retract) {
        symbol->retract = true;
        signature->retract = symbol;
    }
    if (attributes->known_as && spells(attributes->known_as, "then"))
        signature->sequencing = symbol;
    map_put(&signature->by_declaration, overload.declaration, symbol);
}

/* A declaration may bridge symbols that were apart until now: they become one. */
static void add_declaration(Signature *signature, const Declaration *declaration)
{
    Overload overload = overload_of(signature, declaration);
    Symbols *namesakes = map_get(&signature->by_name, declaration->notation.name);
    if (!namesakes)
        map_put(&signature->by_name, declaration->notation.name, namesakes = NEW_ARRAY(Symbols, 1));
    Symbol *home = NULL, *narrower = NULL;
    bool needs_qualifier = false;
    EACH (symbol, *namesakes) {
        if (has_lookalike(symbol, &overload)) {
            symbol->needs_qualifier = true;
            needs_qualifier = true;
            continue;
        }
        EACH (other, symbol->overloads)
            if (extends_without_theory(signature, &overload, &other))
                narrower = symbol;
        if (!symbol_takes(signature, symbol, &overload))
            continue;
        if (!home) {
            home = symbol;
            continue;
        }
        EACH (moved, symbol->overloads)
            add_overload(signature, home, moved);
        symbol->overloads.count = 0;
    }
    if (!home) {
        home = NEW(Symbol, .arity = declaration->arity, .notation = &declaration->notation,
                   .kind = sort_kind(signature, overload.result));
        PUSH(*namesakes, home);
        PUSH(signature->own_symbols, home);
    }
    if (narrower && narrower != home)
        home->narrower = narrower;
    home->needs_qualifier |= needs_qualifier;
    add_overload(signature, home, overload);
}

/* It is stable, so that symbols of one arity stay in the order of their declarations. */
static void sort_by_arity(Symbols *symbols)
{
    Symbols sorted = {0};
    for (unsigned arity = 0; sorted.count < symbols->count; arity++)
        EACH (symbol, *symbols)
            if (symbol->arity == arity)
                PUSH(sorted, symbol);
    *symbols = sorted;
}

static SortId nonempty_sort(const Signature *signature, const Symbol *symbol)
{
    SortId some = symbol->overloads.items[0].result, all = LAST(symbol->overloads).result;
    if (symbol->arity != 2 || !(symbol->theory & THEORY_ASSOC) || symbol->primitive || some == all ||
        !sort_at_most(signature, some, all))
        return SORT_UNIVERSAL;
    EACH (overload, symbol->overloads) {
        SortId left = overload.arguments[0], right = overload.arguments[1];
        if ((left != some && left != all) || (right != some && right != all) ||
            overload.result != (left == some || right == some ? some : all))
            return SORT_UNIVERSAL;
    }
    const Overload *first = symbol_overload(signature, symbol, (SortId[]){some, all});
    const Overload *second = symbol_overload(signature, symbol, (SortId[]){all, some});
    bool absorbs = first && second && first->result == some && second->result == some;
    return absorbs ? some : SORT_UNIVERSAL;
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
    if (signature->module->language->rewriting.orders_by_arity)
        sort_by_arity(&signature->own_symbols);
    size_t kept = 0;
    EACH (symbol, signature->own_symbols) {
        if (!symbol->overloads.count)
            continue;
        signature->own_symbols.items[kept++] = symbol;
        if (!symbol->id)
            symbol->id = (SymbolId)count++;
        assert(!base || symbol->id >= base->symbol_count);
        signature->symbols[symbol->id] = symbol;
        symbol->nonempty = nonempty_sort(signature, symbol);
        if (symbol->internal && symbol->arity)
            PUSH(signature->internal, symbol);
        signature->has_literal_names |= !symbol->arity && strchr("0123456789-'\"", *symbol->notation->name);
        signature->constant_sorts[symbol->id] = symbol->overloads.items[0].result;
    }
    signature->own_symbols.count = kept;
    signature->symbol_count = count;
}

static bool overloads_base(const Signature *base, const Declaration *declaration)
{
    Overload overload = overload_of(base, declaration);
    for (const Signature *layer = base; layer; layer = layer->base) {
        const Symbols *namesakes = map_get(&layer->by_name, declaration->notation.name);
        for (size_t i = 0; namesakes && i < namesakes->count; i++)
            EACH (other, namesakes->items[i]->overloads)
                if (are_one_operator(base, &other, &overload) || extends_without_theory(base, &overload, &other))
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
        signature->sequencing = base->sequencing;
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
