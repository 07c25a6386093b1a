#include "tram/program/collapse.h"

#include "tram/program/lowering.h"
#include "tram/program/slots.h"
#include "tram/theory/primitive.h"
#include "tram/theory/value.h"

/* Every combination of this many variables is judged. Any more are judged one at a time. */
enum { COMBINED_MOST = 10 };

/* A variable that could take an identity. */
typedef struct {
    const Pattern *variable, *identity;
    const Symbol *symbol;
} Candidate;

typedef VECTOR(Candidate) Candidates;

static const Pattern *identity_of(const Signature *signature, const Symbol *symbol)
{
    return signature_import(signature, symbol->identity_source->attributes.identity);
}

static const Candidate *find_candidate(Candidates candidates, const Pattern *variable)
{
    for (size_t i = 0; i < candidates.count; i++)
        if (candidates.items[i].variable->variable == variable->variable)
            return &candidates.items[i];
    return NULL;
}

static void add_candidate(const Signature *signature, const Symbol *symbol, const Pattern *argument,
                          Candidates *candidates)
{
    if (argument->kind != PATTERN_VARIABLE || variable_is_constant(argument->variable) ||
        find_candidate(*candidates, argument))
        return;
    const Pattern *identity = identity_of(signature, symbol);
    if (sort_at_most(signature, identity->sort, argument->sort))
        PUSH(*candidates, (Candidate){argument, identity, symbol});
}

static void find_candidates(const Signature *signature, const Pattern *pattern, Candidates *candidates)
{
    stack_check();
    for (size_t i = 0; i < pattern->count; i++) {
        if (pattern->symbol->theory & THEORY_MATCHES_IDENTITY)
            add_candidate(signature, pattern->symbol, pattern->arguments[i], candidates);
        find_candidates(signature, pattern->arguments[i], candidates);
    }
}

/* Instances. */

/* The pattern with each of the variables replaced by its identity, and with identities dropped. */
static const Pattern *collapsed(const Signature *signature, const Pattern *pattern, Candidates vanishing)
{
    const Candidate *candidate =
        pattern && pattern->kind == PATTERN_VARIABLE ? find_candidate(vanishing, pattern) : NULL;
    if (candidate)
        return candidate->identity;
    if (!pattern || !pattern->count)
        return pattern;
    stack_check();
    Pattern *copy = pattern_copy(pattern);
    for (size_t i = 0; i < pattern->count; i++)
        copy->arguments[i] = collapsed(signature, pattern->arguments[i], vanishing);
    if (pattern->symbol->theory & THEORY_MATCHES_IDENTITY) {
        const Pattern *identity = identity_of(signature, pattern->symbol);
        for (int i = 0; i < 2; i++)
            if (pattern_equal(copy->arguments[i], identity) && symbol_drops_from(pattern->symbol, i))
                return copy->arguments[!i];
    }
    signature_resolve(signature, copy);
    return copy;
}

static bool is_truth(const Pattern *pattern, bool truth)
{
    return pattern && pattern->symbol && pattern->symbol->id == (truth ? SYMBOL_TRUE : SYMBOL_FALSE);
}

/* `and` if `absorbing` is false, and `or` if it is true. */
static const Pattern *simplified_connective(const Pattern *pattern, bool absorbing)
{
    for (int i = 0; i < 2; i++) {
        if (is_truth(pattern->arguments[i], absorbing))
            return pattern->arguments[i];
        if (is_truth(pattern->arguments[i], !absorbing))
            return pattern->arguments[!i];
    }
    return pattern;
}

/* A test such as `B == none` may rule out the part that would recur. CafeOBJ sees through these operators alone. */
static const Pattern *simplified(const Signature *signature, const Pattern *pattern)
{
    if (!pattern || !pattern->count)
        return pattern;
    stack_check();
    Pattern *copy = pattern_copy(pattern);
    const Pattern **arguments = copy->arguments;
    for (size_t i = 0; i < pattern->count; i++)
        arguments[i] = simplified(signature, arguments[i]);

    const Primitive *primitive = pattern->symbol->primitive;
    if (!primitive)
        return copy;
    if ((primitive->role == ROLE_EQUAL || primitive->role == ROLE_UNEQUAL) && pattern_equal(arguments[0], arguments[1]))
        return pattern_apply(signature, signature->symbols[primitive->role == ROLE_EQUAL ? SYMBOL_TRUE : SYMBOL_FALSE],
                             NULL);
    if (primitive->role == ROLE_IF && is_truth(arguments[0], true))
        return arguments[1];
    if (primitive->role == ROLE_IF && is_truth(arguments[0], false))
        return arguments[2];
    if (primitive->shortcut == SHORTCUT_AND || primitive->shortcut == SHORTCUT_OR)
        return simplified_connective(copy, primitive->shortcut == SHORTCUT_OR);
    return copy;
}

/* Judging an instance. */

static bool has_symbol(const Pattern *pattern, const Symbol *symbol)
{
    stack_check();
    bool found = pattern && pattern->symbol == symbol;
    for (size_t i = 0; pattern && !found && i < pattern->count; i++)
        found = has_symbol(pattern->arguments[i], symbol);
    return found;
}

/* Whether the compiled matches a subterm of the pattern, whose own variables count as constants. */
static bool matches_part(Matcher *matcher, const CompiledPattern *compiled, const Pattern *pattern)
{
    if (!pattern)
        return false;
    stack_check();
    bool found =
        pattern->symbol == compiled->symbol && match_once(matcher, compiled, value_as_written(matcher->store, pattern));
    for (size_t i = 0; !found && i < pattern->count; i++)
        found = matches_part(matcher, compiled, pattern->arguments[i]);
    return found;
}

static bool recurs(Store *store, const Pattern *left, const Pattern *right, const Pattern *condition)
{
    const Signature *signature = store->signature;
    if (left->kind != PATTERN_APPLICATION)
        return left->kind == PATTERN_VARIABLE;
    right = simplified(signature, right);
    condition = simplified(signature, condition);
    if (is_truth(condition, false) || !(has_symbol(right, left->symbol) || has_symbol(condition, left->symbol)))
        return false;

    /* A further collapse is judged on its own, so this match makes none. */
    Slots slots = {0};
    Candidates candidates = {0};
    left = pattern_with_slots(signature, left, &slots);
    find_candidates(signature, left, &candidates);
    Collapses none = {0};
    EACH (candidate, candidates)
        PUSH(none.never, (Collapse){.slot = candidate.variable->slot, .symbol = candidate.symbol});
    const CompiledPattern *compiled = compile_left_side(store, left, left, &none, false);
    Matcher matcher = matcher_open(store, slots.variables.count);
    bool found = matches_part(&matcher, compiled, right) || matches_part(&matcher, compiled, condition);
    store->heap.top = matcher.bindings;
    return found;
}

bool axiom_recurs(Store *store, const Axiom *axiom)
{
    return !store->signature->module->language->rewriting.collapses_freely &&
           recurs(store, axiom->left, axiom->right, axiom->condition);
}

static bool instance_recurs(Store *store, const Axiom *axiom, Candidates vanishing)
{
    const Signature *signature = store->signature;
    return recurs(store, collapsed(signature, axiom->left, vanishing), collapsed(signature, axiom->right, vanishing),
                  collapsed(signature, axiom->condition, vanishing));
}

/* A set of candidates is a number with a bit for each. It is allowed if its instance does not recur, and if it has
 * one member more than a set that is allowed. */
static bool *find_allowed(Store *store, const Axiom *axiom, const Candidate *candidates, size_t count)
{
    bool *allowed = NEW_ARRAY(bool, (size_t)1 << count);
    allowed[0] = true;
    for (size_t set = 1; set < (size_t)1 << count; set++) {
        Candidates members = {0};
        for (size_t i = 0; i < count; i++) {
            if (set >> i & 1) {
                PUSH(members, candidates[i]);
                allowed[set] |= allowed[set ^ (size_t)1 << i];
            }
        }
        allowed[set] = allowed[set] && !instance_recurs(store, axiom, members);
    }
    return allowed;
}

/* The matcher must see the value of a variable whose collapse depends on others, so there are as few such as can be. */
static void classify(Collapses *collapses, const bool *allowed, size_t count, size_t index, Collapse collapse)
{
    size_t bit = (size_t)1 << index;
    bool ever = false, matters = false;
    for (size_t set = 0; set < (size_t)1 << count; set++) {
        ever |= set & bit && allowed[set];
        matters |= allowed[set] != allowed[set ^ bit];
    }
    collapse.bit = bit;
    if (!ever)
        PUSH(collapses->never, collapse);
    else if (matters)
        PUSH(collapses->joint, collapse);
}

/* Whether it has an `id:` operator. It may have been read in an imported module. */
static bool has_identity(const Signature *signature, const Pattern *pattern)
{
    if (!pattern->count)
        return false;
    stack_check();
    bool found = signature_symbol(signature, pattern->declaration)->theory & THEORY_MATCHES_IDENTITY;
    for (size_t i = 0; !found && i < pattern->count; i++)
        found = has_identity(signature, pattern->arguments[i]);
    return found;
}

const Collapses *collapses_of(Store *store, const Axiom *original)
{
    const Signature *signature = store->signature;
    if (signature->module->language->rewriting.collapses_freely || !has_identity(signature, original->left))
        return NULL;
    Axiom axiom = {.left = pattern_with_slots(signature, original->left, &(Slots){.by_name = false})};
    Candidates candidates = {0};
    find_candidates(signature, axiom.left, &candidates);
    if (!candidates.count)
        return NULL;
    axiom.right = signature_import(signature, original->right);
    axiom.condition = signature_import(signature, original->condition);
    const Symbol *top = axiom.left->symbol;
    if (!(top->theory & THEORY_MATCHES_IDENTITY) && !has_symbol(axiom.right, top) && !has_symbol(axiom.condition, top))
        return NULL;

    size_t count = candidates.count < COMBINED_MOST ? candidates.count : COMBINED_MOST;
    Collapses *collapses = NEW(Collapses, .allowed = find_allowed(store, &axiom, candidates.items, count));
    EACH (candidate, candidates) {
        Collapse collapse = {.slot = candidate.variable->slot, .symbol = candidate.symbol};
        if (candidate_index < count)
            classify(collapses, collapses->allowed, count, candidate_index, collapse);
        else if (instance_recurs(store, &axiom, (Candidates){&candidate, 1, 1}))
            PUSH(collapses->never, collapse);
    }
    return collapses;
}

/* Lone elements. */

/* Collects the variables that must vanish, and counts what is left. */
static size_t count_elements(const Signature *signature, const Symbol *symbol, const Pattern *pattern,
                             Candidates *vanishing)
{
    stack_check();
    if (pattern->symbol == symbol)
        return count_elements(signature, symbol, pattern->arguments[0], vanishing) +
               count_elements(signature, symbol, pattern->arguments[1], vanishing);
    if (signature->module->language->rewriting.collapses_freely &&
        pattern_equal(pattern, identity_of(signature, symbol)))
        return 0;
    add_candidate(signature, symbol, pattern, vanishing);
    return pattern->kind != PATTERN_VARIABLE || !find_candidate(*vanishing, pattern);
}

const Axiom *axiom_for_lone_element(const Signature *signature, const Axiom *axiom)
{
    const Symbol *symbol = axiom_symbol(signature, axiom);
    if (!symbol || !(symbol->theory & THEORY_MATCHES_IDENTITY))
        return NULL;
    const Pattern *left = signature_import(signature, axiom->left);
    Candidates vanishing = {0};
    if (count_elements(signature, symbol, left, &vanishing) != 1)
        return NULL;
    Axiom *lone = duplicate(axiom, sizeof *axiom);
    lone->left = collapsed(signature, left, vanishing);
    lone->right = collapsed(signature, signature_import(signature, axiom->right), vanishing);
    lone->condition = collapsed(signature, signature_import(signature, axiom->condition), vanishing);
    bool says_nothing = !axiom->transition && pattern_equal(lone->left, lone->right);
    /* An identity on the wrong side stays. */
    return says_nothing || axiom_symbol(signature, lone) == symbol ? NULL : lone;
}

Instances axioms_for_variable(const Signature *signature, const Axiom *axiom)
{
    const Pattern *variable = signature_import(signature, axiom->left);
    Instances instances = {0};
    if (variable->kind != PATTERN_VARIABLE || !signature->module->language->rewriting.collapses_freely ||
        (axiom->condition && pattern_mentions(axiom->condition, variable->variable)))
        return instances;
    EACH (symbol, signature->own_symbols) {
        EACH (overload, symbol->overloads) {
            if (symbol->internal || symbol->primitive || !sort_at_most(signature, overload.result, variable->sort))
                continue;
            const Pattern *arguments[ARITY_LIMIT];
            for (unsigned i = 0; i < symbol->arity; i++)
                arguments[i] = pattern_of_variable(
                    signature, NEW(Variable, format_string(" X%u", i), overload.declaration->arguments[i]));
            Axiom *instance = duplicate(axiom, sizeof *axiom);
            instance->left = pattern_apply(signature, symbol, arguments);
            instance->right = collapsed(signature, signature_import(signature, axiom->right),
                                        (Candidates){&(Candidate){variable, .identity = instance->left}, 1, 1});
            PUSH(instances, instance);
        }
    }
    return instances;
}
