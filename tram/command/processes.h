/* `exec` of a process: runs it in a lowered module, and gives the answer in the user's own. */
#pragma once
#include "tram/command/state.h"
#include "tram/program/mode.h"
#include "tram/syntax/draft.h"

bool runs_processes(const Module *module, Mode mode, const Pattern *input);
/* `command` is NULL if the run is no command's, and so is neither shown nor shared among ranks. Returns NULL where
 * another rank leads it. Afterwards the machine has entered `module`. A mistake in the program raises FAULT_REPORTED.
 */
const Pattern *run_processes(Tram *tram, Module *module, const Pattern *input, const Command *command);
