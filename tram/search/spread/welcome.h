/* Welcomes: the first letter to a new member of a search, which says what is sought and where checkpoints go. */
#pragma once
#include "tram/search/spread/explorer.h"

/* The explorer is the leader's. */
void welcome_write(const Explorer *explorer, Bytes *letter);
/* For a Driver: reads the letter, and explores until the exchange is closed. */
_Noreturn void welcome_take_part(Machine *machine, Names *names, Exchange *exchange);
