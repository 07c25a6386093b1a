/* The transcript: puts the output of all sections in source order, on the front rank.
 *
 * Invariant: the host gets nothing of a section until every earlier one is
 * done, and nothing at all after the first that failed. */
#pragma once
#include "tram/tram.h"
#include "worker/parcel.h"

/* Set `host`, and zero the rest. */
typedef struct {
    const TramHost *host;
    uint32_t head; /* the first section that is not done */
    bool failed;
    ParcelQueue *held; /* by section */
    size_t capacity;
} Transcript;

Parcel *diagnostic_parcel(uint32_t section, const TramDiagnostic *diagnostic);

/* Takes a TEXT, DIAGNOSTIC, EVENT, DONE or FAILED parcel. Those of one section must come in order. */
void transcript_add(Transcript *transcript, Parcel *parcel);
void transcript_free(Transcript *transcript);
