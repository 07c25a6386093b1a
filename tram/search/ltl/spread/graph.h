/* Graphs whose vertices lie on the members of an exchange. Each member holds the edges that leave its own.
 *
 * Every member makes each call here at the same point, since each is made of rounds of the post. */
#pragma once
#include "tram/search/ltl/system.h"
#include "tram/search/spread/post.h"

typedef struct {
    uint32_t vertex;
    uint16_t member;
    uint16_t promises; /* of an edge of a product, as its source's member numbers them */
} Arc;

/* One member's part. A vertex has all of its arcs or, until it is expanded, none. */
typedef struct {
    VECTOR(Extent) extents; /* of `arcs`, by vertex */
    VECTOR(Arc) arcs;
} Graph;

/* A sweep sends a word along the arcs of some vertices, and then of those that it wakes, until none is awake. */
typedef struct Sweep {
    Post *post;
    const Graph *graph;
    Numbers awake;
    size_t rounds;

    void *context;
    bool (*follows)(const struct Sweep *sweep, Arc arc); /* NULL to follow all */
    /* The word has come to one of this member's vertices. Returns whether that wakes it. */
    bool (*reaches)(const struct Sweep *sweep, uint32_t vertex, Arc source);
} Sweep;

/* One round. Returns whether any member had a vertex awake. */
bool sweep_step(Sweep *sweep);
void sweep_run(Sweep *sweep);

/* The distance of the farthest vertex from `start`, which is NUMBER_NONE on every member but its own. */
size_t graph_depth(const Graph *graph, Post *post, uint32_t start);
