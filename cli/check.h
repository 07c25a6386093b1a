/* `tram check`: reports every error in some files, and reduces nothing. */
#pragma once
#include "worker/link.h"

int check_main(Link *link, int count, char **arguments);
