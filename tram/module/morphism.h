/* Morphisms: copying a module with its sorts and operators mapped, for parameters, instances and renamings.
 *
 * A copy has no variables: as in CafeOBJ, a passage on it is free to use their names.
 *
 * Invariant: only the modules that a morphism affects are copied, and the same
 * morphism on the same module gives the same copy, so that LIST(NAT) is one
 * module however often it is written. */
#pragma once
#include "tram/module/copies.h"

/* What an operator is mapped to: another operator, or a term over `parameters`. */
typedef struct {
    const Declaration *declaration;
    const Pattern *term;
    const Variable **parameters;
} Image;

/* A zeroed Mapping changes nothing. */
typedef struct {
    Map sorts;        /* Sort to Sort */
    Map declarations; /* Declaration to Image */
} Mapping;

/* Says how `target` is a model of `theory`. */
typedef struct {
    const char *title;
    Module *theory, *target;
    Mapping mapping;
    Modules parameters; /* of the view itself, which its target uses */
} View;

typedef struct {
    Module *parameter;
    const View *view; /* from the parameter's theory */
    bool stays_free;  /* the view's target is a new parameter of the same name */
} Binding;

typedef struct {
    Map sorts;        /* Sort to Name */
    Map declarations; /* Declaration to Notation */
    Map syntax;       /* Declaration to Attributes, whose precedence, gather and format replace its own */
    Map labels;       /* Name to Name */
} Renaming;

const Sort *mapping_sort(const Mapping *mapping, const Sort *sort);

Module *module_parameter(Names *names, Name name, Module *theory);
/* From the parameter's theory to the parameter. */
View *parameter_view(Module *parameter);
/* It keeps the title of the first, whose target is the theory of the second. */
View *view_composed(const View *first, const View *second);
View *view_instantiate(Copies *copies, Names *names, const View *view, const Binding *bindings, size_t count);
Module *module_instantiate(Copies *copies, Names *names, Module *module, const Binding *bindings, size_t count);
Module *module_rename(Copies *copies, Module *module, const Renaming *renaming);
Module *module_sum(Copies *copies, Module *left, Module *right);
