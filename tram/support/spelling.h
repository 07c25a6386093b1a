/* Spelling: the names nearest to one that is unknown. */
#pragma once
#include "tram/support/text.h"

enum { SUGGESTIONS_MOST = 3 };

/* Set `word`, and zero the rest. */
typedef struct {
    const char *word;
    const char *nearest[SUGGESTIONS_MOST];
    size_t count;
    unsigned distance;
} Speller;

void speller_offer(Speller *speller, const char *name);
/* Offers each word of a list that spaces separate. */
void speller_offer_list(Speller *speller, const char *list);
/* `: did you mean 'a' or 'b'?`, or the empty string. */
const char *speller_advice(const Speller *speller);
