/* The library: the modules and views that have names, and what must be built again when one is redefined.
 *
 * Every function that returns NULL or false has reported why. */
#pragma once
#include "tram/module/morphism.h"
#include "tram/syntax/draft.h"
#include "tram/syntax/scope.h"

typedef struct {
    Name module, name;
    const Primitive *primitive;
} HostOperator;

/* A view that has a name. */
typedef struct {
    ViewDraft draft;
    const View *view;
    bool stale; /* its theory or its target uses a module that has been defined again */
} NamedView;

typedef struct Opening Opening;

typedef struct Library {
    const TramHost *host;
    struct Machine *machine; /* for proofs */
    /* Adds what can be proved of a module that was just built: see prove/equivalence.h. */
    void (*derive)(struct Library *library, Module *module);
    Names names;
    Map modules;        /* the user's, by name */
    Map views;          /* name to NamedView */
    Map definitions;    /* what each of the user's modules was built from */
    Map standard;       /* for each Language, a Map of its standard modules that have been loaded, by name */
    Modules defined;    /* the user's, oldest first */
    Modules recent;     /* those of them that have their tables, the least recently used first */
    Modules used;       /* those whose operators are functions in HOCL */
    Map standard_views; /* name to NamedView, for those that have been loaded */
    Copies copies;
    VECTOR(Opening) openings; /* of recent passages, oldest first: see opening.h */
    VECTOR(HostOperator) host_operators;
    bool always_memo;         /* every operator of the user's has the attribute */
    bool omit_bool, omit_rwl; /* import neither unasked */
    Words includes;           /* other modules that each new one imports unasked */
    bool accept_equivalence;  /* define `=*=` even where its proof is not a simple one */
    Map declared;             /* see Reader */
    bool checking;            /* building goes on after a wrong declaration: see command/check.h */
    bool derives_in_check;    /* since a part of the text is to be run after all */
    Map lost;                 /* in a check: 1 for each module or view whose latest definition failed */
} Library;

/* The user's module of that name, or else the standard one. NULL, without a report, if there is neither. One that uses
 * a module since redefined is built again, which may fail. */
Module *library_find(Library *library, Name name, const Language *language);
/* Makes the module known by its name, in place of any other. */
void library_enter(Library *library, Module *module);
/* The same, for a module that has no draft. It is never built again. */
void library_adopt(Library *library, Module *module);
/* Forgets the user's modules and views. */
void library_forget(Library *library);
/* For when a term may no longer be read as it was. */
void library_forget_openings(Library *library);
/* One that is not known by its name. NULL if it cannot be built. */
NamedView *library_build_view(Library *library, Name name, const ViewDraft *draft);
bool library_define(Library *library, const ModuleDraft *draft);
/* Builds the view and, if `name` has one, makes it known by that name. */
bool library_define_view(Library *library, Word name, const ViewDraft *draft);
/* The view as its modules now are, which may mean that it is built again. */
const View *library_current_view(Library *library, NamedView *named);
/* Notes that the module is about to be used. Each module's tables describe all that it imports, so together they
 * could take space that is quadratic in the text: this drops those of modules that have long been idle. It spares
 * `selected`, which may be NULL, and the modules that it is a layer on. Nothing else may be using any tables. */
void library_touch(Library *library, Module *module, const Module *selected);
/* The module with its signature built, ready for parsing. */
bool library_scope(Library *library, Module *module, Scope *scope);
