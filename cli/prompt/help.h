/* `help` at the prompt. */
#pragma once
#include "tram/dialogue.h"

/* A command in full or, for NULL, a line on each. */
void help_show(const char *command);
void help_list_commands(NameTaker *take, void *context);
