/* Behavioural equivalence. If no method can tell apart two states on which all attributes agree, then the module
 * gets the equation that says so:  ceq S =*= T = true if a(S) == a(T) and ...
 *
 * An attribute is a `bop` with a visible result, and a method one with a hidden result. As in CafeOBJ, only the
 * module's own count, and a proof that needs an assoc and comm operator, as one about several attributes does, is
 * accepted only after `set accept =*= proof on`. */
#include "tram/elaborate/library.h"

typedef struct {
    Library *library;
    Module *module;
    const Sort *sort;
    Declarations attributes, methods;
    const Declaration *equivalent, *equal, *both, *truth;
} Proof;

static const Declaration *standard_operator(Library *library, const Module *module, const char *name)
{
    Declarations found = module_find_declarations(module, name_of(&library->names, name));
    return found.count && found.items[0]->owner->standard ? found.items[0] : NULL;
}

/* These patterns belong to no signature until signature_import has copied them. */
static const Pattern *applied(const Declaration *declaration, const Pattern *const *arguments, unsigned count)
{
    Pattern *pattern = pattern_new(PATTERN_APPLICATION, count);
    pattern->declaration = declaration;
    for (unsigned i = 0; i < count; i++)
        pattern->arguments[i] = arguments[i];
    return pattern;
}

static const Pattern *binary(const Declaration *declaration, const Pattern *left, const Pattern *right)
{
    return applied(declaration, (const Pattern *[]){left, right}, 2);
}

static const Pattern *variable(Proof *proof, const char *name, const Sort *sort)
{
    Pattern *pattern = pattern_new(PATTERN_VARIABLE, 0);
    pattern->variable = NEW(Variable, name_of(&proof->library->names, name), sort);
    return pattern;
}

static const Pattern *constant(Proof *proof, Module *module, const char *name)
{
    Names *names = &proof->library->names;
    PUSH(module->declarations, NEW(Declaration, notation_of(names, &name, 1), .result = proof->sort, .owner = module));
    return applied(LAST(module->declarations), NULL, 0);
}

static void add_equation(Module *module, const Pattern *left, const Pattern *right, const Pattern *condition)
{
    const Signature *signature = module->signature;
    PUSH(module->axioms, NEW(Axiom, signature_import(signature, left), signature_import(signature, right),
                             signature_import(signature, condition), .executable = true));
}

/* The operator on that state, and on `variables`, which it fills in as far as it needs to. */
static const Pattern *on_state(Proof *proof, const Declaration *declaration, const Pattern *state,
                               const Pattern **variables)
{
    const Pattern **arguments = NEW_ARRAY(const Pattern *, declaration->arity);
    for (unsigned i = 0; i < declaration->arity; i++) {
        if (!variables[i])
            variables[i] = variable(proof, format_string("argument%u-of-%s", i, declaration->notation.name),
                                    declaration->arguments[i]);
        arguments[i] = declaration->arguments[i] == proof->sort ? state : variables[i];
    }
    return applied(declaration, arguments, declaration->arity);
}

static const Pattern *compare_on(Proof *proof, const Declaration *comparison, const Declaration *declaration,
                                 const Pattern *one, const Pattern *other)
{
    const Pattern **variables = NEW_ARRAY(const Pattern *, declaration->arity);
    const Pattern *left = on_state(proof, declaration, one, variables);
    return binary(comparison, left, on_state(proof, declaration, other, variables));
}

static void add_theorem(Proof *proof, Module *module)
{
    const Pattern *one = variable(proof, "hs1", proof->sort), *other = variable(proof, "hs2", proof->sort);
    const Pattern *condition = NULL;
    EACH (attribute, proof->attributes) {
        const Pattern *agrees = compare_on(proof, proof->equal, attribute, one, other);
        condition = condition ? binary(proof->both, agrees, condition) : agrees;
    }
    add_equation(module, binary(proof->equivalent, one, other), applied(proof->truth, NULL, 0), condition);
}

static bool is_congruence(Proof *proof)
{
    if (!proof->methods.count)
        return true;
    Module *trial = module_new(proof->module->name);
    module_import(trial, proof->module);
    const Pattern *one = constant(proof, trial, "one state"), *other = constant(proof, trial, "another state");
    const Signature *signature = signature_of(trial, proof->library->host);
    EACH (attribute, proof->attributes)
        if (attribute->arity == 1)
            add_equation(trial, applied(attribute, &one, 1), applied(attribute, &other, 1), NULL);
    add_theorem(proof, trial);

    machine_enter(proof->library->machine, trial, MODE_REDUCE);
    EACH (method, proof->methods) {
        const Pattern *goal = compare_on(proof, proof->equivalent, method, one, other);
        if (machine_reduce(proof->library->machine, signature_import(signature, goal)) != TERM_TRUE)
            return false;
    }
    return true;
}

static bool takes(const Declaration *declaration, const Sort *sort)
{
    for (unsigned i = 0; i < declaration->arity; i++)
        if (declaration->arguments[i] == sort)
            return true;
    return false;
}

static bool mentions_ac(const Pattern *pattern)
{
    stack_check();
    for (size_t i = 0; i < pattern->count; i++)
        if (mentions_ac(pattern->arguments[i]))
            return true;
    return pattern->count && pattern->symbol->theory & THEORY_ASSOC && pattern->symbol->theory & THEORY_COMM;
}

static bool is_simple(const Proof *proof)
{
    EACH (axiom, proof->module->axioms)
        if (proof->methods.count && mentions_ac(axiom->right))
            return false;
    return proof->attributes.count == 1;
}

static void try_sort(Proof proof)
{
    EACH (declaration, proof.module->declarations) {
        if (!declaration->attributes.behavioural || !takes(declaration, proof.sort))
            continue;
        if (declaration->result->hidden)
            PUSH(proof.methods, declaration);
        else
            PUSH(proof.attributes, declaration);
    }
    if (proof.attributes.count && (proof.library->accept_equivalence || is_simple(&proof)) && is_congruence(&proof))
        add_theorem(&proof, proof.module);
}

void derive_equivalence(Library *library, Module *module)
{
    EACH (info, module->signature->sorts) {
        if (!info.sort || !info.sort->hidden)
            continue;
        Proof proof = {library,
                       module,
                       info.sort,
                       .equivalent = standard_operator(library, module, "_ =*= _"),
                       .equal = standard_operator(library, module, "_ == _"),
                       .both = standard_operator(library, module, "_ and _"),
                       .truth = standard_operator(library, module, "true")};
        if (proof.equivalent && proof.equal && proof.both && proof.truth)
            try_sort(proof);
    }
}
