/* `tram check`: reports every error in some files, and reduces nothing. */
#pragma once
#include "worker/transport.h"

int check_main(Transport *transport, int count, char **arguments);
