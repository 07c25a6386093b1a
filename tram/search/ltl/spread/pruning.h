/* Pruning: the emptiness check for a product that lies on several members, where a depth-first walk would not do.
 *
 * It is OWCTY (K. Fisler, R. Fraer, G. Kamhi, M. Y. Vardi and Z. Yang, "Is There a Best Symbolic Cycle-Detection
 * Algorithm?", TACAS 2001), as I. Cerna and R. Pelanek spread it in "Distributed Explicit Fair Cycle Detection", SPIN
 * 2003. These steps take away vertices that no accepted cycle can pass, until none takes any more:
 *
 *     for each until       those that cannot be reached from an arc that keeps its promise
 *     for each fairness    those that enable it, and cannot be reached from an arc that takes it
 *     and then             those that no arc enters
 *
 * What is left is the accepting cycles, and some of what they lead to. Every member makes each call at the same point.
 */
#pragma once
#include "tram/search/ltl/spread/builder.h"

/* This member's vertices that are left, as bits, or NULL if no member has any. */
const uint64_t *prune(Builder *builder);

/* How a vertex was first reached in a sweep. */
typedef struct {
    uint32_t source; /* NUMBER_NONE if it was not */
    uint16_t member;
    bool is_first; /* the sweep began with that arc */
} Backlink;

/* By vertex: the way back, among those that are left, to an arc whose promises lack that bit. */
const Backlink *ways_back_to_arcs(Builder *builder, const uint64_t *left, size_t bit);
/* And the way back to the start, among all. */
const Backlink *ways_back_to_start(Builder *builder);
