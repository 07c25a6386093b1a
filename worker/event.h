/* An engine's event in a packet. */
#pragma once
#include "tram/tram.h"
#include "worker/packet.h"

Packet *event_packet(uint32_t section, const TramEvent *event);
/* Its strings point into the packet. */
TramEvent event_in(Packet *packet);

/* Whether the event tells how the run is going, and so does not wait for its place in the transcript. */
static inline bool event_is_urgent(TramEventKind kind)
{
    return kind == TRAM_EVENT_PULSE || kind == TRAM_EVENT_PASSAGE;
}
