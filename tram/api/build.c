/* The ways in which a host makes a term. */
#include "tram/api/call.h"
#include "tram/elaborate/library.h"
#include "tram/syntax/parser.h"
#include "tram/syntax/printer.h"
#include "tram/theory/value.h"

#include <math.h>

static Scope scope_of(const Call *call)
{
    return (Scope){&call->tram->host, &call->tram->library->names, .module = call->module};
}

static const Sort *find_sort(const Call *call)
{
    Scope scope = scope_of(call);
    return scope_sort(&scope, (Word){.name = call->sort});
}

static const void *parse(const Call *call)
{
    Reader reader = call_reader(call, "term", call->text);
    reader.lexer.names->sparing = true;
    Phrase phrase = call_read_rest(&reader);
    reader.lexer.names->sparing = false;
    if (!phrase.tokens.count)
        reader_expected(&reader, "a term");
    Scope scope = scope_of(call);
    return reader.failed ? NULL : parse_term(&scope, &phrase, NULL);
}

TramTerm *tram_parse(const TramModule *module, const char *text)
{
    return call_for_term(module, (Call){.text = text}, parse);
}

static bool takes(const Signature *signature, const Symbol *symbol, const Pattern **arguments, size_t count)
{
    bool assoc = symbol->theory & THEORY_ASSOC;
    if (!symbol->overloads.count || (assoc ? count < 2 : count != symbol->arity))
        return false;
    for (size_t i = 0; i < count; i++) {
        bool related = false;
        EACH (overload, symbol->overloads)
            related |= sorts_related(signature, arguments[i]->sort, overload.arguments[assoc ? 0 : i]);
        if (!related)
            return false;
    }
    return true;
}

static const Pattern *applied(const Signature *signature, const Symbol *symbol, const Pattern **arguments, size_t count)
{
    const Pattern *result = pattern_apply(signature, symbol, arguments + count - symbol->arity);
    for (size_t i = count - symbol->arity; i-- > 0;)
        result = pattern_apply(signature, symbol, (const Pattern *[]){arguments[i], result});
    return result;
}

/* As in the parser, a well-sorted reading beats one that needs an error sort. One of the sort asked for beats both. */
static int merit(const Signature *signature, const Pattern *reading, SortId wanted)
{
    if (!sorts_related(signature, reading->sort, wanted))
        return 0;
    return 1 + !sort_is_error(signature, reading->sort) + (wanted && sort_at_most(signature, reading->sort, wanted));
}

static const void *apply(const Call *call)
{
    const Signature *signature = call->module->signature;
    const Pattern **arguments = NEW_ARRAY(const Pattern *, call->count), *best = NULL;
    for (size_t i = 0; i < call->count; i++)
        if (!(arguments[i] = call_pattern(call, i)))
            return NULL;
    Name name = call_operator_name(call, call->text);
    const Sort *sort = call->sort ? find_sort(call) : NULL;
    if (!name || (call->sort && !sort))
        return NULL;

    int best_merit = 0;
    bool known = false, tied = false;
    for (const Signature *layer = signature; layer; layer = layer->base) {
        const Symbols *namesakes = map_get(&layer->by_name, name);
        known |= namesakes != NULL;
        for (size_t i = 0; namesakes && i < namesakes->count; i++) {
            if (!takes(signature, namesakes->items[i], arguments, call->count))
                continue;
            const Pattern *reading = applied(signature, namesakes->items[i], arguments, call->count);
            int value = merit(signature, reading, sort ? signature_sort(signature, sort) : SORT_UNIVERSAL);
            tied = value == best_merit || (tied && value < best_merit);
            best = value > best_merit ? reading : best;
            best_merit = value > best_merit ? value : best_merit;
        }
    }
    if (!known)
        return call_fail(call, "%s has no operator '%s'", call->module->title, call->text);
    if (!best)
        return call_fail(call, "no '%s' in %s fits: check the sorts and the number of the arguments", call->text,
                         call->module->title);
    return tied ? call_fail(call, "'%s' is ambiguous here: give the sort of its result", call->text) : best;
}

TramTerm *tram_apply(const TramModule *module, const char *name, const char *sort, size_t count,
                     TramTerm *const *arguments)
{
    Call call = {.text = name, .sort = sort, .terms = (const TramTerm *const *)arguments, .count = count};
    return call_for_term(module, call, apply);
}

static const void *make_variable(const Call *call)
{
    const Sort *sort = find_sort(call);
    Lexer lexer = call_reader(call, "name", call->text).lexer;
    Name name = lexer_next(&lexer).name;
    if (!name || !spells(name, call->text) || strpbrk(name, ":\"(),[]{}"))
        return call_fail(call, "'%s' cannot name a variable", call->text);
    return sort ? pattern_of_variable(call->module->signature, NEW(Variable, name, sort)) : NULL;
}

TramTerm *tram_variable(const TramModule *module, const char *name, const char *sort)
{
    return call_for_term(module, (Call){.text = name, .sort = sort}, make_variable);
}

static const Pattern *admitted(const Call *call, Term literal, const char *home)
{
    const Pattern *pattern = pattern_of_literal(literal);
    if (call->module->signature->sorts.items[pattern->sort].sort)
        return pattern;
    return call_fail(call, "%s has no such literal: it would have to import %s", call->module->title, home);
}

static const void *make_integer(const Call *call)
{
    int64_t value = *(const int64_t *)call->extra;
    mp_limb_t limb = value < 0 ? -(mp_limb_t)value : (mp_limb_t)value;
    mpz_t view;
    return admitted(call, literal_of_integer(mpz_roinit_n(view, &limb, ORDER(value, 0))), value < 0 ? "INT" : "NAT");
}

TramTerm *tram_integer(const TramModule *module, int64_t value)
{
    return call_for_term(module, (Call){.extra = &value}, make_integer);
}

static const void *make_float(const Call *call)
{
    double value = *(const double *)call->extra;
    return isfinite(value) ? admitted(call, literal_of_float(value), "FLOAT")
                           : call_fail(call, "a float must be finite");
}

TramTerm *tram_float(const TramModule *module, double value)
{
    return call_for_term(module, (Call){.extra = &value}, make_float);
}

static const void *make_string(const Call *call)
{
    return admitted(call, literal_of_string(call->text, call->count), "STRING");
}

TramTerm *tram_string(const TramModule *module, const char *bytes, size_t length)
{
    return call_for_term(module, (Call){.text = bytes, .count = length}, make_string);
}
