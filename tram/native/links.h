/* Native code holds no address, so that it can be cached: it finds them in a table, which starts with these. */
#pragma once

enum {
    LINK_POLL,
    LINK_FORCE,
    LINK_EQUAL,
    LINK_APPLY,
    LINK_BUILD,
    LINK_PERFORM,
    LINK_RUN,
    LINK_CONSTANT_SORTS,
    LINK_SORT_ORDER,
    LINK_FIRST_FREE
};
