/* State spaces: the states that a search has met, numbered from 0 in that order, and how it reached each.
 *
 * A state is kept packed, in memory that the collector does not scan, and its term is built again when it is asked
 * for. States are kept whole while they are few. From the first state that cannot be packed on, as when it holds a
 * suspension, they are kept whole too.
 *
 * Invariant: a stored state never changes, since no one else is given a suspension that it holds. A hash alone never
 * decides that a state is known. A fault leaves the space as it was. */
#pragma once
#include "tram/program/table.h"
#include "tram/search/packing.h"
#include "tram/search/plain.h"
#include "tram/search/records.h"
#include "tram/search/report.h"

/* One with only its store and signature set is empty. */
typedef struct {
    Store *store;
    const Signature *signature;
    Numbers states; /* where the record of each is */
    bool holds_suspensions;
    bool is_large; /* until it is, all its states are kept whole */

    Packer packer;
    Records records;
    Index index;                       /* of the records, by the hash of the state */
    VECTOR(const Axiom *) transitions; /* those that the records name, from 1 */
    Map transition_numbers;
    VECTOR(const Cell *) wholes; /* the keys are the terms of the last so many states */
    size_t resets;               /* the heap's, when the first of those was added */
} Space;

/* Where a reduced term belongs. */
typedef struct {
    size_t state;  /* the count of states, if it is none of them */
    uint64_t hash; /* as term_hash gives, and so the same on every rank */
    bool settled, packed;
} Lookup;

/* How a state was first reached. */
typedef struct {
    size_t parent;
    const Axiom *transition; /* NULL for the first state */
    uint32_t ordinal;        /* among the parent's successors */
} Origin;

Lookup space_look_up(Space *space, Term term);
/* Makes the term, which the latest lookup did not find, the next state. */
void space_add(Space *space, Term term, Lookup lookup, Origin origin);
Origin space_origin(const Space *space, size_t state);
/* A term that may move at the next safe point. */
Term space_term(const Space *space, size_t state);
/* No steps if there is no such state. */
Path space_path(const Space *space, size_t state);
/* Whether all its states are packed, as the next will be if it can. */
bool space_is_packed(const Space *space);
/* Keeps only the packer. */
void space_drop_states(Space *space);
/* False once a fault has lost the states that were kept whole. */
bool space_is_intact(const Space *space);
