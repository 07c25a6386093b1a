/* What a rank can say of itself or knows of another: its load, its processor and its memory. */
#pragma once
#include "tram/support/memory.h"

#define LOAD_SECONDS 0.1

typedef struct {
    double start, end;
} BusySpell;

/* When a rank was busy, by clock_seconds. A zeroed one has always been idle. */
typedef struct {
    double since; /* 0 if it is idle now */
    VECTOR(BusySpell) spells;
} Usage;

/* It becomes idle at `end`. */
void usage_end_spell(Usage *usage, double end);
/* The share of the last LOAD_SECONDS in which it was busy, to the next hundredth. */
double usage_load(const Usage *usage);

const char *processor_name(void);
/* What is left of the limit. */
size_t memory_left(size_t limit);
