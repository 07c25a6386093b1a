/* An indexer is told what each name of a text turns out to mean. tram/editing/ has the one that serves an editor.
 *
 * A text points to its indexer, so whoever has a place can tell it. Invariant: it changes no reading, and it may be
 * told of one place several times. */
#pragma once
#include "tram/support/diagnostic.h"

struct Chart;
struct Pattern;

/* After each is what stands for it: see module/module.h. */
typedef enum {
    ENTITY_MODULE,   /* a Module, or NULL for a parameter that is being declared */
    ENTITY_VIEW,     /* nothing */
    ENTITY_SORT,     /* a Sort, or NULL for a new name that a renaming gives */
    ENTITY_OPERATOR, /* a Declaration */
    ENTITY_VARIABLE, /* a Variable */
    ENTITY_LET       /* the Pattern that it names */
} EntityKind;

typedef struct {
    EntityKind kind;
    Name name;
    const void *object;
} Entity;

typedef struct Indexer {
    void (*name)(struct Indexer *indexer, Place place, Entity entity, bool declares);
    /* A phrase has been read as these parts, of which any may be NULL. If it has no reading, all are. */
    void (*phrase)(struct Indexer *indexer, const struct Chart *chart, const struct Pattern *const parts[3]);
    /* Whether it needs to know the tokens of each subterm, in a phrase between these two offsets. */
    bool (*wants_terms)(struct Indexer *indexer, Place phrase);
    /* Comes before a command is obeyed, and returns whether to go on. `end` is 0 if the reader does not tell it. */
    bool (*command)(struct Indexer *indexer, const struct Command *command, size_t end);
    Place reported; /* of the latest diagnostic that had one; a host is told only where it starts */
} Indexer;

static inline Indexer *indexer_at(Place place)
{
    return place.source ? place.source->indexer : NULL;
}

static inline void index_declaration(Place place, Entity entity)
{
    if (indexer_at(place))
        indexer_at(place)->name(indexer_at(place), place, entity, true);
}

static inline void index_use(Place place, Entity entity)
{
    if (indexer_at(place))
        indexer_at(place)->name(indexer_at(place), place, entity, false);
}
