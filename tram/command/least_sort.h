/* The least sort of a reduced term. With Maude's memberships that may be below the one that the term holds. */
#pragma once
#include "tram/machine/machine.h"
#include "tram/module/module.h"

/* The machine must have entered the module. If that has memberships this reduces, so any Term may move. */
SortId least_sort(Machine *machine, Module *module, const Pattern *value);
/* Whether it could be below this one. */
bool may_have_lesser_sort(Module *module, SortId declared);
