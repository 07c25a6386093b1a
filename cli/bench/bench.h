/* `tram bench`: times specifications in a batch. */
#pragma once
#include "worker/link.h"

int bench_main(Link *link, int count, char **arguments);
