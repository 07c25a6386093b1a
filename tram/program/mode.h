/* Modes: which of a module's axioms a reduction uses. */
#pragma once

typedef enum {
    MODE_REDUCE,      /* the equations */
    MODE_EXECUTE,     /* the transitions too */
    MODE_BEHAVIOURAL, /* the equations, with behavioural ones in any place */
} Mode;
