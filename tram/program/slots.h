/* Slots: the variables of some patterns, numbered in the order in which they first occur.
 *
 * A matcher keeps the value of each variable in its slot. A variable without one stands for itself. */
#pragma once
#include "tram/module/pattern.h"

typedef struct {
    Patterns variables; /* by slot */
    bool by_name;       /* variables with one name and sort are one, as they must be if they were not read together */
} Slots;

/* SLOT_NONE if the variable has none. */
uint32_t slots_find(const Slots *slots, const Pattern *variable);
/* Gives each new variable of the pattern the next slot. */
void slots_add(Slots *slots, const Pattern *pattern);
/* Writes the slots into a pattern that nothing else uses, and returns it. */
const Pattern *slots_mark(const Slots *slots, const Pattern *pattern);
/* Both of those, on a copy that is made for the signature. */
const Pattern *pattern_with_slots(const Signature *signature, const Pattern *pattern, Slots *slots);
