/* The commands that generate proof scores and save them, and what they leave for one another. */
#pragma once
#include "tram/command/state.h"
#include "tram/prove/generate/ledger.h"
#include "tram/syntax/draft.h"

/* One `generate`. */
typedef struct Order Order;

/* Only the engine that writes the transcript between spans fills it in. */
typedef struct Generation {
    Ledger ledger;
    VECTOR(Order *) partial; /* their verdicts wait for the other constructors */
    bool has_news;           /* since the last summary */
    Text unsaved;            /* the scores since the last `:save-proof` */
    const char *output;      /* of `set-output`, or NULL */
} Generation;

bool run_generation(Tram *tram, const Command *command);
bool check_generation(Tram *tram, const Command *command);
bool run_set_output(Tram *tram, const Command *command);
bool run_save_proof(Tram *tram, const Command *command);
/* At the end of a text that the host gave: says what is proved, if anything was generated. */
void summarise_generation(Tram *tram);
