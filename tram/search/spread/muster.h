/* Mustering: decides when a search takes in other ranks, and when it must do without them.
 *
 * A search never waits for a rank. It calls for volunteers once it is large and wide, and goes on meanwhile.
 *
 * That a search can stay spread is a speculation. It fails if a state holds a suspension, if expanding one starts
 * another search, or if the levels stay too narrow to be worth their messages. The reduction then begins again, and
 * keeps its searches on one rank. */
#pragma once
#include "tram/machine/exchange.h"

/* It starts as zeros, but for its machine and its driver. */
typedef struct {
    Machine *machine;
    DriverKind driver;
    Exchange *exchange; /* NULL until it has called for volunteers */
    bool is_refused;
    size_t states_called, states_admitted; /* when it called, and when it last admitted some */
    size_t levels;                         /* since then */
} Mustering;

/* Call it once for each level, with the states so far and those in the level. Returns whether to admit volunteers. */
bool muster_is_due(Mustering *mustering, size_t states, size_t width);
/* Whether the search could spread now, if it does not mind having no other member. It may raise FAULT_RESTART. */
bool muster_may_go_alone(const Mustering *mustering, size_t states, size_t width);
/* Waits at most that long for the ranks that have not come. Returns the number of members. */
Member muster_admit(Mustering *mustering, size_t states, double seconds);
void muster_close(Mustering *mustering);

/* Whether the reduction has given up on spreading. */
bool muster_has_given_up(const Machine *machine);
_Noreturn void muster_give_up(Machine *machine);
/* Before a reduction: it may try again. */
void muster_forget(Machine *machine);
