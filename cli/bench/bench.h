/* `tram bench`: times specifications in a batch. */
#pragma once
#include "worker/transport.h"

int bench_main(Transport *transport, int count, char **arguments);
