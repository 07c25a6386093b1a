/* Queries: what a search looks for, and how far. */
#pragma once
#include "tram/program/slots.h"
#include "tram/theory/store.h"

/* Which states may be solutions. */
typedef enum {
    REACH_ANY,   /* `=>*` */
    REACH_LATER, /* `=>+`: all but the first */
    REACH_FINAL  /* `=>!`: those with no successor */
} Reach;

/* Every pattern but the target may be NULL. */
typedef struct {
    Reach reach;
    size_t wanted, depth_limit; /* SIZE_MAX for no bound */
    const Pattern *target, *such_that, *remark;
    const Pattern *premise; /* conditions are then assumed; if this is a variable, it stands for the latest */
    Slots slots;            /* of those four; the target's come first */
    size_t target_slot_count;
    const Pattern *state_equality; /* says whether the states in its slots 0 and 1 are one */
} Query;

/* A term in which the variables are literals, as a pattern. Its new variables are given slots. */
const Pattern *query_pattern(Store *store, Names *names, Term term, Slots *slots);
