#include "worker/post.h"

#include "tram/support/clock.h"

static void sign(Post *post, Parcel *parcel, RankId copies)
{
    parcel->message.from = post->world.rank;
    post->statistics->bytes_sent += parcel_words(parcel) * sizeof(uint64_t) * (size_t)copies;
}

void post_send(Post *post, RankId to, Parcel *parcel)
{
    sign(post, parcel, to != post->world.rank);
    if (to == post->world.rank)
        queue_push(&post->own, parcel);
    else
        link_send(post->link, to, parcel);
}

void post_broadcast(Post *post, Parcel *parcel)
{
    sign(post, parcel, post->world.size - 1);
    link_broadcast(post->link, parcel);
}

void post_say(Post *post, RankId to, Message message)
{
    post_send(post, to, parcel_new(message, NULL, 0));
}

void post_deliver_own(Post *post)
{
    while (post->own.first)
        post->receive(post->context, queue_pop(&post->own));
}

void post_poll(Post *post)
{
    for (Parcel *parcel; (parcel = post->own.first ? queue_pop(&post->own) : link_poll(post->link));)
        post->receive(post->context, parcel);
    post->attend(post->context, false);
}

void post_wait(Post *post, State state)
{
    Parcel *parcel = queue_pop(&post->own);
    if (!parcel) {
        post->attend(post->context, true);
        double since = clock_seconds();
        parcel = link_wait(post->link);
        statistics_add_wait(post->statistics, since, state);
    }
    post->receive(post->context, parcel);
}
