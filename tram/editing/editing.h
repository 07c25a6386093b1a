/* What an editor asks about a text. Each question checks the text afresh, as `tram check` does, and listens.
 *
 * Invariant: only editing_run reduces anything. An analysis needs an engine that has done nothing else, and serves one
 * question. What a callback is given is valid only during that call. */
#pragma once
#include "tram/support/indexer.h"

typedef struct {
    Tram *tram;
    char *const *earlier; /* files that are read first */
    size_t earlier_count;
    const char *path, *text;
    size_t length;
    void *context; /* for the callbacks below */

    /* These say where the analysis stands, for the host's own callbacks. */
    size_t command, command_end; /* the offsets of the text's latest command */
    size_t passage;              /* the number of the one that is open, from 1; else 0 */
    const Place *reported;       /* of a diagnostic that has a line */
    bool running;
} Analysis;

/* Only reports the errors. */
void editing_check(Analysis *analysis);

/* In an outline, `nested` items follow the one that they are in. */
typedef enum {
    ITEM_MODULE,
    ITEM_VIEW,
    ITEM_SORT,
    ITEM_OPERATOR,
    ITEM_CONSTANT,
    ITEM_VARIABLE,
    ITEM_AXIOM,
    ITEM_PASSAGE,
    ITEM_REDUCTION,
    ITEM_KEYWORD,
    ITEM_WORD /* of the text, with no known meaning */
} ItemKind;

typedef struct {
    ItemKind kind;
    const char *name, *detail;
    Place place, whole; /* of its name or keyword, and of all of it */
    bool nested;
    bool standard; /* it comes from a standard module, or from the language */
} Item;

typedef void ItemTaker(void *context, const Item *item);

void editing_outline(Analysis *analysis, ItemTaker *take);
/* Every word that could be written at the offset, each once for each kind. They have no places. */
void editing_complete(Analysis *analysis, size_t offset, ItemTaker *take);

typedef VECTOR(Place) Places;

/* A name in a text, and where what it means is declared. What standard modules declare has no place. */
typedef struct {
    Place place;
    Places definitions;      /* an operator has one for each overload, and that which applies comes first */
    bool declares;           /* it is one of those */
    bool local;              /* no other file can mean the same */
    const char *description; /* in lines; only from editing_explain */
} Reference;

typedef void ReferenceTaker(void *context, const Reference *reference);

/* The name at the offset, if there is one. */
void editing_explain(Analysis *analysis, size_t offset, ReferenceTaker *take);
/* Every name in the text and in the files that it reads. One may come twice. */
void editing_references(Analysis *analysis, ReferenceTaker *take);

/* Runs the passage or the reduction whose item has its place at the offset, and checks what comes before it.
 * Returns false if there is none, or if an error left it without a module. */
bool editing_run(Analysis *analysis, size_t offset);
