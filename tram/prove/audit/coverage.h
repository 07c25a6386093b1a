/* Coverage: whether the passages that conclude one thing have a case for every possibility between them. */
#pragma once
#include "tram/prove/audit/passage.h"

typedef struct Group Group;

/* Zeroed, it is empty. */
typedef struct {
    VECTOR(Group *) groups; /* in the order of their first passages */
    Names keys;
    Map by_key;
} Coverage;

void coverage_add(Coverage *coverage, Library *library, const Reduced *reduced);
/* Warns of the cases that no passage covers, and forgets the passages. */
void coverage_check(Coverage *coverage, Library *library);
