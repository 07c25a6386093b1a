#include "cli/remote/frames.h"

#include "cli/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { RECEIVE_SIZE = 1 << 16 };

/* What has been taken is reclaimed once it is half of the block, so each byte is moved once on average. */
static char *make_room(Frames *frames, size_t length)
{
    size_t size = frames_size(frames);
    if (frames->start && frames->start >= size) {
        memmove(frames->bytes, frames->bytes + frames->start, size);
        frames->start = 0;
        frames->end = size;
    }
    if (frames->end + length > frames->capacity) {
        frames->capacity = 2 * frames->end + length;
        frames->bytes = need(realloc(frames->bytes, frames->capacity));
    }
    return frames->bytes + frames->end;
}

void frames_append(Frames *frames, const void *bytes, size_t length)
{
    if (!length)
        return;
    memcpy(make_room(frames, length), bytes, length);
    frames->end += length;
}

void frames_add(Frames *frames, FrameKind kind, uint32_t number, const void *bytes, size_t length)
{
    frames_append(frames, &(FrameHead){kind, number, length}, sizeof(FrameHead));
    frames_append(frames, bytes, length);
}

bool frames_peek(const Frames *frames, FrameHead *head)
{
    if (frames_size(frames) < sizeof *head)
        return false;
    memcpy(head, frames->bytes + frames->start, sizeof *head);
    return true;
}

bool frames_take(Frames *frames, Frame *frame)
{
    if (!frames_peek(frames, &frame->head) || frames_size(frames) - sizeof frame->head < frame->head.length)
        return false;
    frame->bytes = frames->bytes + frames->start + sizeof frame->head;
    frames->start += sizeof frame->head + frame->head.length;
    return true;
}

void frames_clear(Frames *frames)
{
    free(frames->bytes);
    *frames = (Frames){0};
}

static bool may_succeed_later(ssize_t outcome)
{
    return outcome < 0 && (errno == EAGAIN || errno == EINTR);
}

bool frames_receive(Frames *frames, int socket)
{
    ssize_t count = recv(socket, make_room(frames, RECEIVE_SIZE), RECEIVE_SIZE, 0);
    if (count > 0)
        frames->end += (size_t)count;
    return count > 0 || may_succeed_later(count);
}

bool frames_send(Frames *frames, int socket)
{
    if (!frames_size(frames))
        return true;
    ssize_t count = send(socket, frames->bytes + frames->start, frames_size(frames), MSG_NOSIGNAL);
    if (count > 0)
        frames->start += (size_t)count;
    return count > 0 || may_succeed_later(count);
}

bool socket_is_owners(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}
