#include "worker/event.h"

#include <string.h>

/* The strings follow the event in this order. Its pointers then say only which of them are there. */
static const size_t strings[] = {offsetof(TramEvent, file), offsetof(TramEvent, module), offsetof(TramEvent, subject),
                                 offsetof(TramEvent, term), offsetof(TramEvent, sort)};
enum { STRING_COUNT = sizeof strings / sizeof *strings };

static const char **string_of(TramEvent *event, size_t index)
{
    return (const char **)((char *)event + strings[index]);
}

Packet *event_packet(uint32_t section, const TramEvent *event)
{
    TramEvent copy = *event;
    size_t length = sizeof copy;
    for (size_t i = 0; i < STRING_COUNT; i++)
        if (*string_of(&copy, i))
            length += strlen(*string_of(&copy, i)) + 1;
    Packet *packet = packet_new((Message){.kind = MESSAGE_EVENT, .position.section = section}, NULL, length);
    char *next = mempcpy(packet_bytes(packet), &copy, sizeof copy);
    for (size_t i = 0; i < STRING_COUNT; i++)
        if (*string_of(&copy, i))
            next = stpcpy(next, *string_of(&copy, i)) + 1;
    return packet;
}

TramEvent event_in(Packet *packet)
{
    TramEvent event;
    memcpy(&event, packet_bytes(packet), sizeof event);
    const char *next = packet_bytes(packet) + sizeof event;
    for (size_t i = 0; i < STRING_COUNT; i++) {
        if (*string_of(&event, i)) {
            *string_of(&event, i) = next;
            next += strlen(next) + 1;
        }
    }
    return event;
}
