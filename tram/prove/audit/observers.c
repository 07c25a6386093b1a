/* Sorts and operators are known by their names here, so that overloading makes no difference and no table is needed. */
#include "tram/prove/audit/observers.h"

#include "tram/syntax/printer.h"

static size_t count_states(const Declaration *constructor)
{
    size_t count = 0;
    for (unsigned i = 0; i < constructor->arity; i++)
        count += constructor->arguments[i] == constructor->result;
    return count;
}

/* In older specifications nothing is marked `constr`, and every operator that gives a hidden state is one. */
static bool constructs(const Declaration *declaration)
{
    return declaration->attributes.constructor || (declaration->result->hidden && declaration->arity);
}

static bool is_step(const Pattern *term)
{
    return term->kind == PATTERN_APPLICATION && constructs(term->declaration) && count_states(term->declaration) == 1 &&
           !term->declaration->attributes.theory;
}

static Declarations constructors_of(const Module *module, const Sort *state)
{
    Declarations found = {0};
    EACH (member, module->closure)
        EACH (declaration, member->declarations)
            if (declaration->result == state && constructs(declaration))
                PUSH(found, declaration);
    return found;
}

/* Numbers and lists have one constructor that is a step, and their operators are often partial on purpose. */
static bool is_state(const Module *module, const Sort *sort)
{
    size_t steps = 0;
    Declarations constructors = constructors_of(module, sort);
    EACH (constructor, constructors) {
        if (count_states(constructor) > 1)
            return false;
        steps += count_states(constructor);
    }
    bool stutters = false;
    EACH (member, module->closure)
        EACH (axiom, member->axioms)
            stutters |= is_step(axiom->left) && axiom->left->declaration->result == sort && axiom->condition &&
                        axiom->right->kind == PATTERN_VARIABLE;
    return steps > 1 || stutters || sort->hidden || strchr(sort->owner->keyword, '*');
}

bool is_transition(const Module *module, const Pattern *term)
{
    return is_step(term) && is_state(module, term->declaration->result);
}

/* The argument at which an equation observes a step, or SIZE_MAX. */
static size_t observed_argument(const Axiom *axiom)
{
    const Pattern *left = axiom->left;
    if (axiom->transition || left->kind != PATTERN_APPLICATION || left->declaration->owner->standard)
        return SIZE_MAX;
    for (size_t i = 0; i < left->count; i++)
        if (is_step(left->arguments[i]) && left->declaration->result != left->arguments[i]->declaration->result)
            return i;
    return SIZE_MAX;
}

bool is_observer(const Module *module, const Declaration *declaration)
{
    EACH (member, module->closure) {
        EACH (axiom, member->axioms) {
            size_t argument = observed_argument(axiom);
            if (argument != SIZE_MAX && axiom->left->declaration == declaration)
                return is_state(module, axiom->left->arguments[argument]->declaration->result);
        }
    }
    return false;
}

static bool is_namesake(const Pattern *term, const Declaration *declaration)
{
    return term->kind == PATTERN_APPLICATION && term->declaration->notation.name == declaration->notation.name &&
           term->count == declaration->arity;
}

static bool has_equation(const Module *module, const Declaration *observer, size_t argument,
                         const Declaration *constructor)
{
    EACH (member, module->closure) {
        EACH (axiom, member->axioms) {
            const Pattern *left = axiom->left;
            if (axiom->transition)
                continue;
            if (is_namesake(left, constructor) && !axiom->condition)
                return true;
            if (is_namesake(left, observer) && (is_namesake(left->arguments[argument], constructor) ||
                                                left->arguments[argument]->kind == PATTERN_VARIABLE))
                return true;
        }
    }
    return false;
}

static void audit_observer(Library *library, const Module *module, const Axiom *axiom, size_t argument, Map *warned)
{
    const Declaration *observer = axiom->left->declaration;
    const Sort *state = axiom->left->arguments[argument]->declaration->result;
    Declarations constructors = is_state(module, state) ? constructors_of(module, state) : (Declarations){0};
    EACH (constructor, constructors) {
        if (has_equation(module, observer, argument, constructor))
            continue;
        Name message =
            name_of(&library->names,
                    format_string("the observer '%s' has no equation for the constructor '%s'",
                                  notation_spelling(&observer->notation), notation_spelling(&constructor->notation)));
        if (!map_get(warned, message))
            report_warning(library->host, constructor->place, "%s", message);
        map_put(warned, message, message);
    }
}

void audit_observers(Library *library, const Module *module, Map *warned)
{
    Map audited = {0};
    EACH (member, module->closure) {
        EACH (axiom, member->axioms) {
            size_t argument = observed_argument(axiom);
            if (argument == SIZE_MAX || map_get(&audited, axiom->left->declaration))
                continue;
            map_put(&audited, axiom->left->declaration, axiom);
            audit_observer(library, module, axiom, argument, warned);
        }
    }
}
