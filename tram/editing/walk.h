/* A walk is one check of a text, with an indexer that makes a Mention of each name. Each question is a kind of walk. */
#pragma once
#include "tram/editing/editing.h"
#include "tram/module/signature.h"
#include "tram/syntax/draft.h"

typedef struct {
    Place place;
    Entity entity;             /* of an operator, the object is NULL */
    Declarations declarations; /* of an operator; that which applies comes first */
    bool declares;
    bool is_inline; /* a variable that its own phrase or element declares */
    bool continues; /* it is not the operator's first word, as `then` is not */
    bool is_silent; /* it names nothing, as a literal or a bracket, and only shows the term */
    Place term;     /* on top of which it stands, if that is known */
    const char *sort;
    const char *description; /* of what an element binds, which is no object of a module's; else NULL */
} Mention;

/* A question puts this first in a struct of its own. Any of its functions may be NULL. */
typedef struct Walk {
    Indexer indexer;
    Analysis *analysis;
    void (*mention)(struct Walk *walk, const Mention *mention);
    /* As for an Indexer, but with the place of all of the command. */
    bool (*command)(struct Walk *walk, const Command *command, Place whole);
    void (*finish)(struct Walk *walk);
    bool has_focus; /* the only terms that matter are those at this offset of the text */
    size_t focus;

    const Source *home; /* the text, from its first command on */
    bool in_text;
    size_t passages;
    Module *focused; /* in which the phrase at the focus was read */
    Map places;      /* of declarations, by their objects and by their names */
    Map modules;     /* the places of modules, parameters and views, by name */
} Walk;

/* Makes the walk, in a copy of those `size` bytes that the collector can see. */
void walk_text(const Walk *walk, size_t size);
void walk_mention(Walk *walk, Mention mention);
Places walk_definitions(const Walk *walk, const Mention *mention);
/* Mentions what the word would mean in the module, to go by its spelling alone. Returns whether it means anything. */
bool walk_by_name(Walk *walk, Module *module, Word word);

static inline bool walk_is_home(const Walk *walk, Place place)
{
    return place.source && place.source == walk->home;
}

/* A cursor is in a word at either of its ends too. */
static inline bool walk_has_focus_in(const Walk *walk, Place place)
{
    return walk_is_home(walk, place) && place.offset <= walk->focus && walk->focus <= place.end;
}

/* Narrows the place to the name within it, as to `Nat` in `X:Nat`. False if a reader made the name up. */
bool narrow_to_name(Place *place, const char *name);

/* The `phrase` of a walk's indexer. */
void index_phrase(Indexer *indexer, const struct Chart *chart, const Pattern *const parts[3]);

/* For a command that has an element, even one that is cut short by an error. */
void index_element(Walk *walk, const struct Element *element);
/* Of the name that it has or binds. */
Place element_name_place(const struct Element *element);
bool element_is_rule(const struct Element *element);
