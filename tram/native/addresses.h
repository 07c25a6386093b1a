/* Native code holds no address, so that it can be cached: it finds them in a table, which starts with these. */
#pragma once

enum {
    ADDRESS_POLL,
    ADDRESS_FORCE,
    ADDRESS_EQUAL,
    ADDRESS_APPLY,
    ADDRESS_BUILD,
    ADDRESS_RUN,
    ADDRESS_ABANDON,
    ADDRESS_CONSTANT_SORTS,
    ADDRESS_FIRST_FREE
};

/* How a piece reaches the machine, which depends on its compiler: see preamble.h. */
enum { CONVENTION_REGISTERS, CONVENTION_PARAMETER, CONVENTION_COUNT };
