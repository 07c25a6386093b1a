/* An engine's event in a parcel. */
#pragma once
#include "tram/tram.h"
#include "worker/parcel.h"

Parcel *event_parcel(uint32_t section, const TramEvent *event);
/* Its strings point into the parcel. */
TramEvent event_in(Parcel *parcel);

/* Whether the event tells how the run is going, and so does not wait for its place in the transcript. */
static inline bool event_is_urgent(TramEventKind kind)
{
    return kind == TRAM_EVENT_PULSE || kind == TRAM_EVENT_PASSAGE;
}
