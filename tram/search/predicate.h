/* CafeOBJ's search predicates, such as `S =(N,D)=>* P`: a machine computes them once this is attached to it. */
#pragma once
#include "tram/search/report.h"

void search_attach(Machine *machine);
/* Holds for the searches that follow. */
void search_listen(Machine *machine, SearchListener listener);
/* How the latest search reached a state. No steps if it has no such state. */
Path search_path(Machine *machine, size_t state);
