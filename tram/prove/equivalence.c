/* Two states are behaviourally equivalent if no experiment tells them apart. An experiment applies some methods and
 * then an attribute, where a method is a `bop` with a hidden result and an attribute one with a visible result.
 *
 * If states that agree on all attributes still agree after any one method, then by induction they agree after any
 * number (Goguen and Malcolm, "A hidden agenda", 2000). For `bop read : C -> Int` and `bop add : Int C -> C`, this
 * file declares constants s, t and n, assumes `read(s) = read(t)`, and tries to prove `add(n, s) =*= add(n, t)` with
 *
 *     ceq S =*= T = true if read(S) == read(T) .
 *
 * If that succeeds, the module keeps the equation. program/derived.h says where else it holds. */
#include "tram/prove/equivalence.h"

#include "tram/module/pattern.h"
#include "tram/program/derived.h"
#include "tram/prove/cases.h"
#include "tram/support/collector.h"

typedef struct {
    Library *library;
    Module *module;
    const Sort *sort; /* of the states */
    Declarations attributes, methods;
    const Declaration *equivalent, *equal, *both, *truth;
} Proof;

static bool takes_state(const Proof *proof, const Declaration *declaration, unsigned argument)
{
    const Signature *signature = proof->module->signature;
    return sort_at_most(signature, signature_sort(signature, proof->sort),
                        signature_sort(signature, declaration->arguments[argument]));
}

static Variable parameter_of(const Proof *proof, const Declaration *declaration, unsigned argument)
{
    const char *name = format_string("argument%u-of-%s", argument, declaration->notation.name);
    return (Variable){name_of(&proof->library->names, name), declaration->arguments[argument]};
}

/* `comparison(f(one, ...), f(other, ...))`, where `parameters` has a term for each argument of f. */
static const Pattern *compare(const Proof *proof, const Signature *signature, const Declaration *comparison,
                              const Declaration *declaration, const Pattern *const states[2],
                              const Pattern *const *parameters)
{
    const Pattern *sides[2], **arguments = NEW_ARRAY(const Pattern *, declaration->arity);
    for (int side = 0; side < 2; side++) {
        for (unsigned i = 0; i < declaration->arity; i++)
            arguments[i] = takes_state(proof, declaration, i) ? states[side] : parameters[i];
        sides[side] = pattern_apply_declared(signature, declaration, arguments);
    }
    return pattern_apply_declared(signature, comparison, sides);
}

static Axiom theorem(const Proof *proof)
{
    const Signature *signature = proof->module->signature;
    Names *names = &proof->library->names;
    const Pattern *states[] = {pattern_of_variable(signature, NEW(Variable, name_of(names, "hs1"), proof->sort)),
                               pattern_of_variable(signature, NEW(Variable, name_of(names, "hs2"), proof->sort))};
    const Pattern *condition = NULL;
    EACH (attribute, proof->attributes) {
        const Pattern **parameters = NEW_ARRAY(const Pattern *, attribute->arity);
        for (unsigned i = 0; i < attribute->arity; i++) {
            Variable variable = parameter_of(proof, attribute, i);
            parameters[i] = pattern_of_variable(signature, duplicate(&variable, sizeof variable));
        }
        const Pattern *agrees = compare(proof, signature, proof->equal, attribute, states, parameters);
        condition = pattern_join(signature, signature_symbol(signature, proof->both), agrees, condition);
    }
    return (Axiom){.left = pattern_apply_declared(signature, proof->equivalent, states),
                   .right = pattern_apply_declared(signature, proof->truth, NULL),
                   .condition = condition,
                   .executable = true,
                   .proved_for = count_observers(proof->module, proof->sort)};
}

static bool keeps_agreement(const Proof *proof, const Declaration *method)
{
    Library *library = proof->library;
    VECTOR(Variable) unknowns = {0};
    PUSH(unknowns, (Variable){name_of(&library->names, "one state"), proof->sort});
    PUSH(unknowns, (Variable){name_of(&library->names, "another state"), proof->sort});
    for (unsigned i = 0; i < method->arity; i++)
        PUSH(unknowns, parameter_of(proof, method, i));
    const Pattern **constants = NEW_ARRAY(const Pattern *, unknowns.count);
    Goal goal = goal_with_constants(goal_of(library, proof->module), unknowns.items, unknowns.count, constants);
    const Signature *signature = goal.module->signature;
    const Pattern **states = constants, **parameters = constants + 2;

    Assumptions assumptions = {0};
    EACH (attribute, proof->attributes)
        if (attribute->arity == 1)
            PUSH(assumptions, assumption_of(goal, (Axiom){pattern_apply_declared(signature, attribute, &states[0]),
                                                          pattern_apply_declared(signature, attribute, &states[1]),
                                                          .executable = true}));
    PUSH(assumptions, assumption_of(goal, theorem(proof)));
    const Pattern *claim = compare(proof, signature, proof->equivalent, method, states, parameters);
    return holds_in_all_cases(goal_assume_only(goal, assumptions), claim);
}

static bool mentions_ac(const Pattern *pattern)
{
    stack_check();
    for (size_t i = 0; i < pattern->count; i++)
        if (mentions_ac(pattern->arguments[i]))
            return true;
    return pattern->count && pattern->symbol->theory & THEORY_ASSOC && pattern->symbol->theory & THEORY_COMM;
}

static size_t count_own(const Proof *proof, Declarations declarations)
{
    size_t count = 0;
    EACH (declaration, declarations)
        count += declaration->owner == proof->module;
    return count;
}

/* CafeOBJ distrusts a proof that uses an assoc and comm operator, as one about several attributes does. */
static bool needs_consent(const Proof *proof)
{
    EACH (axiom, proof->module->axioms)
        if (proof->methods.count && mentions_ac(axiom->right))
            return true;
    return count_own(proof, proof->attributes) > 1;
}

/* Whether the module has an equation for the sort from an import, which its own `bop`s have made void. */
static bool inherits_theorem(const Proof *proof)
{
    EACH (member, proof->module->closure)
        EACH (axiom, member->axioms)
            if (axiom->proved_for && axiom->left->arguments[0]->variable->sort == proof->sort)
                return true;
    return false;
}

/* Sorts the behavioural operators into attributes and methods. The induction fails, and so does this, unless each
 * has exactly one place for a state, which takes every state. */
static bool classify_operators(Proof *proof)
{
    Declarations operators = behavioural_operators(proof->module, proof->sort);
    EACH (declaration, operators) {
        unsigned places = 0;
        for (unsigned i = 0; i < declaration->arity; i++)
            places += takes_state(proof, declaration, i);
        if (places != 1)
            return false;
        if (declaration->result->hidden)
            PUSH(proof->methods, declaration);
        else
            PUSH(proof->attributes, declaration);
    }
    return proof->attributes.count;
}

static bool is_worth_trying(const Proof *proof)
{
    if (needs_consent(proof) && !proof->library->accept_equivalence)
        return false;
    return count_own(proof, proof->attributes) || (count_own(proof, proof->methods) && inherits_theorem(proof));
}

static void try_sort(Proof proof)
{
    if (!classify_operators(&proof) || !is_worth_trying(&proof))
        return;
    EACH (method, proof.methods)
        if (!keeps_agreement(&proof, method))
            return;
    Axiom proved = theorem(&proof);
    PUSH(proof.module->axioms, duplicate(&proved, sizeof proved));
    /* The proof may have made a program, which lacks the new equation. */
    memset(proof.module->programs, 0, sizeof proof.module->programs);
}

void derive_equivalence(Library *library, Module *module)
{
    Names *names = &library->names;
    EACH (info, module->signature->sorts) {
        if (!info.sort || !info.sort->hidden)
            continue;
        Proof proof = {.library = library,
                       .module = module,
                       .sort = info.sort,
                       .equivalent = module_find_standard(module, name_of(names, "_ =*= _")),
                       .equal = module_find_standard(module, name_of(names, "_ == _")),
                       .both = module_find_standard(module, name_of(names, "_ and _")),
                       .truth = module_find_standard(module, name_of(names, "true"))};
        if (proof.equivalent && proof.equal && proof.both && proof.truth)
            try_sort(proof);
    }
}
