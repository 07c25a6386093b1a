/* Each symbol gets a form for each way to write it. `op _+_ : Nat Nat -> Nat {assoc prec: 33}` gets
 *
 *     _ + _            precedence 33; the left argument may have at most 32, the right one 33
 *     _+_ ( _ , _ )    precedence 0
 *
 * The first is listed as following `+`, and the second as leading with `_+_`. To lower one bound is what makes a chain
 * group to the other side. This is OBJ's `gather`: see Goguen, Winkler, Meseguer, Futatsugi and Jouannaud,
 * "Introducing OBJ" (2000). */
#include "tram/syntax/grammar.h"

#include <assert.h>

const TokenUses *grammar_uses(const Grammar *grammar, Name token)
{
    const TokenUses *uses = NULL;
    for (; grammar && !uses; grammar = grammar->base)
        uses = map_get(&grammar->uses, token);
    return uses;
}

static Forms copy_of(Forms forms)
{
    Forms copy = {0};
    EACH (form, forms)
        PUSH(copy, form);
    return copy;
}

/* An entry starts as a copy of the base's, so a lookup can stop at the first that it finds. */
static TokenUses *own_uses(Grammar *grammar, Name token)
{
    TokenUses *uses = map_get(&grammar->uses, token);
    if (uses)
        return uses;
    const TokenUses *inherited = grammar_uses(grammar->base, token);
    uses = NEW_ARRAY(TokenUses, 1);
    if (inherited)
        *uses = (TokenUses){copy_of(inherited->leading), copy_of(inherited->following)};
    map_put(&grammar->uses, token, uses);
    return uses;
}

static void add_form(Grammar *grammar, const Form *form)
{
    EACH (part, form->parts)
        if (part && !grammar_uses(grammar, part))
            own_uses(grammar, part);
    const Name *parts = form->parts.items;
    Forms *forms = &grammar->juxtapositions;
    if (parts[0])
        forms = &own_uses(grammar, parts[0])->leading;
    else if (parts[1])
        forms = &own_uses(grammar, parts[1])->following;
    PUSH(*forms, form);
}

typedef struct {
    Names *names;
    Name open, comma, close;
} Punctuation;

/* f(a, b), and also _+_(a, b). */
static const Form *call_form(const Symbol *symbol, const Punctuation *punctuation)
{
    Form *form = NEW(Form, .symbol = symbol);
    const TermRules *rules = &symbol->overloads.items[0].declaration->owner->language->terms;
    form->flat = symbol->theory & THEORY_ASSOC && rules->has_flat_calls;
    form->call_bound = rules->call_bound;
    Text joined = {0};
    EACH (part, symbol->notation->parts) {
        if (symbol->notation->holes)
            text_add(&joined, part ? part : "_");
        else
            PUSH(form->parts, part);
    }
    if (joined.length)
        PUSH(form->parts, name_of_bytes(punctuation->names, joined.bytes, joined.length));
    for (unsigned i = 0; i < symbol->arity; i++) {
        PUSH(form->parts, i ? punctuation->comma : punctuation->open);
        PUSH(form->parts, NULL);
    }
    if (symbol->arity)
        PUSH(form->parts, punctuation->close);
    return form;
}

/* Whether some result of the symbol may be that argument of it. */
static bool may_nest(const Signature *signature, const Symbol *symbol, unsigned argument)
{
    EACH (inner, symbol->overloads)
        EACH (outer, symbol->overloads)
            if (sort_at_most(signature, inner.result, outer.arguments[argument]))
                return true;
    return false;
}

/* An operator within one kind groups to a side if its sorts allow no other way. */
static Grouping grouping_by_sorts(const Signature *signature, const Symbol *symbol)
{
    const SortId *arguments = symbol->overloads.items[0].arguments;
    unsigned last = symbol->arity - 1;
    if (sort_kind(signature, arguments[0]) != symbol->kind || sort_kind(signature, arguments[last]) != symbol->kind)
        return GROUPING_NONE;
    bool left = may_nest(signature, symbol, 0), right = may_nest(signature, symbol, last);
    return left == right ? GROUPING_NONE : left ? GROUPING_LEFT : GROUPING_RIGHT;
}

/* Maude's default. Only an argument that has a token on each side may be of any precedence. */
static const char *default_gather(const Symbol *symbol, Grouping grouping)
{
    const Notation *notation = symbol->notation;
    char *gather = NEW_ARRAY(char, symbol->arity + 1), *letter = gather;
    EACH (part, notation->parts) {
        bool is_at_edge = part_index == 0 || part_index + 1 == notation->parts.count;
        bool is_enclosed =
            !is_at_edge && notation->parts.items[part_index - 1] && notation->parts.items[part_index + 1];
        if (!part)
            *letter++ = is_enclosed ? '&' : 'E';
    }
    if (grouping != GROUPING_NONE)
        gather[grouping == GROUPING_RIGHT ? 0 : symbol->arity - 1] = 'e';
    return gather;
}

/* What one overloaded declaration says of precedence or grouping holds for all. In OBJ3 each may say otherwise,
 * and none changes how a module that it imports is written. */
Form form_of(const Signature *signature, const Symbol *symbol, const Declaration *declaration)
{
    bool infix = !symbol->notation->parts.items[0] && !LAST(symbol->notation->parts);
    bool apart = declaration->owner->language->modules.keeps_declarations_apart;
    const Declaration *ruling = apart ? declaration : symbol->overloads.items[0].declaration;
    const char *gather = declaration->attributes.gather;
    Grouping grouping = GROUPING_NONE;
    for (const Symbol *relative = symbol; relative; relative = relative->narrower) {
        EACH (overload, relative->overloads) {
            if (apart && !module_includes(declaration->owner, overload.declaration->owner))
                continue;
            if (ruling->attributes.precedence < 0)
                ruling = overload.declaration;
            if (grouping == GROUPING_NONE)
                grouping = overload.declaration->attributes.grouping;
            if (!gather)
                gather = overload.declaration->attributes.gather;
        }
        if (grouping == GROUPING_NONE && relative->theory & THEORY_ASSOC)
            grouping = GROUPING_RIGHT;
    }
    if (!gather && symbol->notation->holes && declaration->owner->language->terms.groups_by_sorts) {
        if (infix && grouping == GROUPING_NONE)
            grouping = grouping_by_sorts(signature, symbol);
        gather = default_gather(symbol, infix ? grouping : GROUPING_NONE);
    }

    Form form = {symbol, .precedence = declaration_precedence(ruling), .gather = gather};
    form.left_bound = form.right_bound = form.precedence;
    if (gather) {
        form.left_bound = gather_bound(gather[0], form.precedence);
        form.right_bound = gather_bound(gather[symbol->arity - 1], form.precedence);
    } else if (infix && grouping == GROUPING_RIGHT) {
        form.left_bound = gather_bound('e', form.precedence);
    } else if (infix && grouping == GROUPING_LEFT) {
        form.right_bound = gather_bound('e', form.precedence);
    }
    return form;
}

static bool is_form_of(const Signature *signature, const Form *form, const Declaration *declaration)
{
    Form other = form_of(signature, form->symbol, declaration);
    return form->precedence == other.precedence && form->left_bound == other.left_bound &&
           form->right_bound == other.right_bound;
}

bool form_takes(const Signature *signature, const Form *form, const SortId *arguments)
{
    if (!form->partial)
        return true;
    EACH (overload, form->symbol->overloads)
        if (sorts_at_most(signature, arguments, overload.arguments, form->symbol->arity) &&
            is_form_of(signature, form, overload.declaration))
            return true;
    return false;
}

static void add_mixfix_forms(Grammar *grammar, const Signature *signature, const Symbol *symbol)
{
    VECTOR(Form *) forms = {0};
    EACH (overload, symbol->overloads) {
        bool known = forms.count && !overload.declaration->owner->language->modules.keeps_declarations_apart;
        for (size_t i = 0; !known && i < forms.count; i++)
            known = is_form_of(signature, forms.items[i], overload.declaration);
        if (known)
            continue;
        Form form = form_of(signature, symbol, overload.declaration);
        EACH (part, symbol->notation->parts)
            PUSH(form.parts, part);
        PUSH(forms, duplicate(&form, sizeof form));
        add_form(grammar, LAST(forms));
    }
    EACH (form, forms)
        form->partial = forms.count > 1;
}

const Grammar *grammar_of(Module *module, Names *names)
{
    if (module->grammar)
        return module->grammar;
    const Signature *signature = module->signature;
    Grammar *grammar = NEW_ARRAY(Grammar, 1);
    if (signature->base) {
        assert(signature->base == module->base->signature);
        grammar->base = grammar_of(module->base, names);
        grammar->juxtapositions = copy_of(grammar->base->juxtapositions);
    }
    Punctuation punctuation = {names, name_of(names, "("), name_of(names, ","), name_of(names, ")")};
    EACH (symbol, signature->own_symbols) {
        if (symbol->internal)
            continue;
        if (!symbol->retract)
            add_form(grammar, call_form(symbol, &punctuation));
        if (symbol->notation->holes)
            add_mixfix_forms(grammar, signature, symbol);
    }
    return module->grammar = grammar;
}
