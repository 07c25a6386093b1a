/* The commands that IPSG, the proof score generator of Tran and Ogata, adds to CafeOBJ. */
#pragma once
#include "tram/syntax/idiom.h"

/* From the module after `ipsgopen` to `close`. */
void read_generation(Reader *reader, Command *command);
/* The names of one or more files, and the period after them, into `command->words`. */
void read_file_names(Reader *reader, Command *command);
