#include "worker/openings.h"

#include <stdlib.h>

void openings_add(Openings *openings, Parcel *opening)
{
    queue_push(&openings->others, opening);
}

static bool is_at(const Parcel *opening, Position position)
{
    return opening && position_compare(opening->message.position, position) == 0;
}

void openings_remove(Openings *openings, Position position)
{
    if (is_at(openings->target, position)) {
        free(openings->target);
        openings->target = NULL;
        return;
    }
    ParcelQueue all = openings->others;
    openings->others = (ParcelQueue){0};
    for (Parcel *opening; (opening = queue_pop(&all));) {
        if (is_at(opening, position))
            free(opening);
        else
            queue_push(&openings->others, opening);
    }
}

bool openings_choose(Openings *openings, unsigned turn)
{
    if (!openings->target && openings->others.first) {
        while (turn--)
            queue_push(&openings->others, queue_pop(&openings->others));
        openings->target = queue_pop(&openings->others);
    }
    return openings->target;
}

void openings_clear(Openings *openings)
{
    queue_clear(&openings->others);
    free(openings->target);
    openings->target = NULL;
}
