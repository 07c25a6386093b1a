/* Compares and hashes a host's terms, modulo the attributes.
 *
 * Each module numbers its symbols, and so orders the arguments of a comm operator, in its own way. A hash that holds in
 * all modules is therefore made of names, and adds up those of such arguments: `a + b` and `b + a` both give
 * mix(hash(+), hash(a) + hash(b)). */
#include "tram/api/call.h"
#include "tram/command/runtime.h"
#include "tram/machine/machine.h"
#include "tram/theory/hash.h"
#include "tram/theory/value.h"

#include <xxhash.h>

static int order_in(const Call *call, const Signature *signature, const Pattern *left, const Pattern *right)
{
    Store *store = machine_store(call->tram->machine);
    /* A function of the host's runs between two safe points. */
    if (call->tram->runtime->activity == ACTIVITY_CALL && store->heap.next > store->heap.limit)
        heap_make_room(&store->heap);
    store->signature = signature;
    int order = term_compare(store, value_import(store, left), value_import(store, right));
    return ORDER(order, 0);
}

static const void *compare(const Call *call)
{
    const Pattern *left = call_pattern(call, 0), *right = left ? call_pattern(call, 1) : NULL;
    if (right)
        *(int *)call->extra = order_in(call, call->module->signature, left, right);
    return right;
}

bool tram_compare(const TramModule *module, const TramTerm *left, const TramTerm *right, int *order)
{
    return call_engine(module, (Call){.terms = (const TramTerm *[]){left, right}, .count = 2, .extra = order}, compare);
}

/* A term's hash, before the name of its top is mixed in, so that an assoc operator can join two of its own. */
typedef struct {
    Name top;
    uint64_t digits;
    size_t count; /* of the elements */
} Digest;

static uint64_t hash_of(const Digest *digest)
{
    return hash_mix(XXH3_64bits(digest->top, strlen(digest->top)), digest->digits);
}

static const Digest *digest_of(Map *known, const Pattern *pattern);

static const Digest *digest_application(Map *known, const Pattern *pattern)
{
    const Symbol *symbol = pattern->symbol;
    for (int i = 0; symbol->identity_source && i < 2; i++)
        if (hash_of(digest_of(known, pattern->arguments[i])) ==
            hash_of(digest_of(known, symbol->identity_source->attributes.identity)))
            return digest_of(known, pattern->arguments[!i]);
    Digest *whole = NEW(Digest, .top = symbol->notation->name);
    for (size_t i = 0; i < pattern->count; i++) {
        const Digest *argument = digest_of(known, pattern->arguments[i]);
        bool joins = symbol->theory & THEORY_ASSOC && argument->top == whole->top;
        size_t count = joins ? argument->count : 1;
        if (!(symbol->theory & THEORY_COMM))
            whole->digits = hash_shift(whole->digits, count);
        whole->digits += joins ? argument->digits : hash_finish(hash_of(argument));
        whole->count += count;
    }
    return whole;
}

/* `known` has the digests of the parts so far, since they may be shared. */
static const Digest *digest_of(Map *known, const Pattern *pattern)
{
    if (pattern->kind == PATTERN_LITERAL)
        return NEW(Digest, "",
                   .digits =
                       term_is_node(pattern->literal) ? hash_digits_of_literal(pattern->literal) : pattern->literal);
    if (pattern->kind != PATTERN_APPLICATION)
        return NEW(Digest,
                   .top = pattern->kind == PATTERN_VARIABLE ? pattern->variable->name : pattern->named_sort->name);
    const Digest *digest = map_get(known, pattern);
    if (!digest) {
        stack_check();
        map_put(known, pattern, digest = digest_application(known, pattern));
    }
    return digest;
}

static uint64_t hash_of_term(const TramTerm *term)
{
    return hash_of(digest_of(&(Map){0}, pattern_held(term)));
}

static const void *find_hash(const Call *call)
{
    *(uint64_t *)call->extra = hash_of_term(call->terms[0]);
    return call->extra;
}

/* Whether the module sees every operator and sort that the term names. */
static bool can_express(const Module *module, const Pattern *pattern)
{
    stack_check();
    if (pattern->kind == PATTERN_LITERAL)
        return true;
    if (pattern->kind != PATTERN_APPLICATION)
        return signature_sort(module->signature,
                              pattern->kind == PATTERN_VARIABLE ? pattern->variable->sort : pattern->named_sort);
    for (size_t i = 0; i < pattern->count; i++)
        if (!can_express(module, pattern->arguments[i]))
            return false;
    return signature_symbol(module->signature, pattern->declaration);
}

static const void *decide_equality(const Call *call)
{
    bool *equal = (bool *)call->extra;
    *equal = false;
    /* The order alone would not do: it sees the numerals of a sum as one, so that 1 + 1 ties with 2. */
    if (call->terms[1]->handle.tram != call->tram || hash_of_term(call->terms[0]) != hash_of_term(call->terms[1]))
        return equal;
    for (int i = 0; i < 2; i++) {
        const Handle *home = &call->terms[i]->handle, *guest = &call->terms[!i]->handle;
        const Signature *signature = home->module->signature;
        if (home->module != guest->module && !can_express(home->module, guest->object))
            continue;
        const Pattern *other =
            home->module == guest->module ? guest->object : signature_import(signature, guest->object);
        *equal = !order_in(call, signature, home->object, other);
        break;
    }
    return equal;
}

bool tram_equal(const TramTerm *left, const TramTerm *right, bool *equal)
{
    Call call = {.terms = (const TramTerm *[]){left, right}, .count = 2, .extra = equal};
    return call_engine(module_of(left), call, decide_equality);
}

bool tram_hash(const TramTerm *term, uint64_t *hash)
{
    return call_engine(module_of(term), (Call){.terms = &term, .count = 1, .extra = hash}, find_hash);
}
