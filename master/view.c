#include "master/view.h"

#include <assert.h>
#include <stdlib.h>

static size_t bytes_for(RankId size)
{
    return sizeof(View) + (size_t)size * sizeof(Seat);
}

View *view_new(RankId size, RankId members)
{
    View *view = malloc(bytes_for(size));
    if (!view)
        return NULL;
    *view = (View){.size = size};
    for (RankId rank = 0; rank < size; rank++)
        view->seats[rank] = (Seat){.standing = rank < members ? STANDING_MEMBER : STANDING_ABSENT};
    return view;
}

size_t view_bytes(const View *view)
{
    return bytes_for(view->size);
}

void view_next(View *view)
{
    view->number++;
}

void view_change(View *view, RankId rank, Standing standing)
{
    assert(view->seats[rank].since < view->number);
    assert(view_has(view, rank) != (standing == STANDING_MEMBER));
    view->seats[rank] = (Seat){standing, view->number};
}

static bool changes(const View *view, RankId rank)
{
    return view->number && view->seats[rank].since == view->number;
}

bool view_gains(const View *view, RankId rank)
{
    return changes(view, rank) && view_has(view, rank);
}

bool view_loses(const View *view, RankId rank)
{
    return changes(view, rank) && !view_has(view, rank);
}

RankId view_count(const View *view)
{
    RankId count = 0;
    for (RankId rank = 0; rank < view->size; rank++)
        count += view_has(view, rank);
    return count;
}

Admission view_admit(const View *view, RankId receiver, const Message *message)
{
    if (message->view > view->number)
        return ADMISSION_HOLD;
    bool both_stayed =
        view_has_since(view, message->from, message->view) && view_has_since(view, receiver, message->view);
    return both_stayed ? ADMISSION_DELIVER : ADMISSION_DROP;
}
