/* Checking: reads and builds everything, reduces nothing, and goes on after each error.
 *
 * Invariant: what follows from an error is not reported. A module or view that could not be built is lost, and so
 * is whatever uses it. While the selection is lost, the commands that need one are left out. */
#pragma once
#include "tram/command/command.h"
#include "tram/syntax/reader.h"

/* After the reader has failed: whether it can go on. If so, the command becomes what is left of it. */
bool check_recover(Tram *tram, Reader *reader, Command *command);
/* Gives the command to `run`, unless an earlier error has made it pointless, and notes what is lost if it fails. */
void check_command(Tram *tram, const Command *command, CommandRunner *run);
