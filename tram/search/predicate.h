/* CafeOBJ's search predicates, such as `S =(N,D)=>* P`: a machine computes them once this is attached to it. */
#pragma once
#include "tram/search/checkpoint/folder.h"
#include "tram/search/report.h"

void search_attach(Machine *machine);
/* Holds for the searches that follow. */
void search_listen(Machine *machine, SearchListener listener);
/* So does this. Each text that the engine runs from then on must be noticed. */
void search_save_in(Machine *machine, CheckpointFolder folder);
void search_notice_source(Machine *machine, const Source *source);
/* How the latest search reached a state. No steps if it has no such state. */
Path search_path(Machine *machine, size_t state);
/* Of the last search to end in the latest reduction. No states if it made none. */
SearchTotals search_last_totals(Machine *machine);
/* Of the outermost search that is under way, or that a fault has just ended. No states if there is none. */
SearchTotals search_running_totals(Machine *machine);

/* Where a search keeps its progress, so that it can go on after a fault, in a later reduction of the same term. */
typedef struct Bookmark Bookmark;

Bookmark *search_bookmark(void);
/* Lets go of its states, so that the search must begin again. */
void search_clear_bookmark(Bookmark *bookmark);
/* Holds for the reductions that follow, each of which must be of that one predicate, until it is called with NULL. */
void search_keep_in(Machine *machine, Bookmark *bookmark);
