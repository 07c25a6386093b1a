#include "cli/pool/address.h"

#include "cli/memory.h"
#include "cli/remote/frames.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* A socket on which `act`, which is bind or connect, has been done, or -1 with errno set. */
static int socket_at(const char *path, int flags, __typeof__(connect) *act)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    /* An empty path would name a socket of the abstract namespace, which has no permissions. */
    if (!*path || strlen(path) >= sizeof address.sun_path) {
        errno = *path ? ENAMETOOLONG : ENOENT;
        return -1;
    }
    memcpy(address.sun_path, path, strlen(path));
    int made = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
    if (made < 0 || act(made, (struct sockaddr *)&address, sizeof address) == 0)
        return made;
    int cause = errno;
    close(made);
    errno = cause;
    return -1;
}

/* Returns NULL, or why the path is not free. */
static const char *clear_path(const char *path)
{
    struct stat file;
    if (lstat(path, &file) != 0)
        return NULL;
    if (!S_ISSOCK(file.st_mode))
        return "a file is there, and it is no socket";
    int other = socket_at(path, SOCK_NONBLOCK, connect);
    if (other >= 0) {
        close(other);
        return "a pool or another program is listening there";
    }
    return errno == ECONNREFUSED && unlink(path) == 0 ? NULL : strerror(errno);
}

/* A socket refuses clients until it listens, so it gets its name only then. Returns NULL, or what went wrong. */
static const char *listen_at(Address *address, const char *first_path)
{
    mode_t mask = umask(S_IXUSR | S_IRWXG | S_IRWXO);
    address->listener = socket_at(first_path, SOCK_NONBLOCK, bind);
    umask(mask);
    if (address->listener < 0)
        return strerror(errno);
    bool is_open = listen(address->listener, SOMAXCONN) == 0 && lstat(first_path, &address->file) == 0 &&
                   link(first_path, address->path) == 0;
    const char *fault = is_open ? NULL : strerror(errno);
    unlink(first_path);
    return fault;
}

bool address_open(Address *address, const char *path)
{
    *address = (Address){path, .listener = -1};
    char *first_path = formatted("%s.%d", path, getpid());
    const char *fault = clear_path(path);
    if (!fault)
        fault = listen_at(address, first_path);
    free(first_path);
    if (fault)
        warnx("error: cannot make the socket '%s': %s", path, fault);
    return !fault;
}

bool address_is_there(const Address *address)
{
    struct stat file;
    return lstat(address->path, &file) == 0 && file.st_dev == address->file.st_dev &&
           file.st_ino == address->file.st_ino;
}

void address_close(Address *address)
{
    if (address_is_there(address))
        unlink(address->path);
    close(address->listener);
}

int address_connect(const char *path, const char **fault)
{
    int pool = socket_at(path, 0, connect);
    *fault = pool < 0 ? strerror(errno) : "it belongs to another user";
    /* A pool may ask its client for any file. */
    if (pool < 0 || socket_is_owners(pool))
        return pool;
    close(pool);
    return -1;
}

typedef struct {
    char byte;
    struct iovec vector;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
} Handover;

static struct cmsghdr *prepare(Handover *handover)
{
    *handover = (Handover){.vector = {&handover->byte, 1},
                           .message = {.msg_iov = &handover->vector,
                                       .msg_iovlen = 1,
                                       .msg_control = handover->control,
                                       .msg_controllen = sizeof handover->control}};
    return (struct cmsghdr *)handover->control;
}

bool descriptor_send(int socket, int descriptor)
{
    Handover handover;
    struct cmsghdr *control = prepare(&handover);
    *control =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(control), &descriptor, sizeof descriptor);
    return sendmsg(socket, &handover.message, MSG_NOSIGNAL) == 1;
}

int descriptor_receive(int socket)
{
    Handover handover;
    struct cmsghdr *control = prepare(&handover);
    if (recvmsg(socket, &handover.message, MSG_CMSG_CLOEXEC) != 1 || control->cmsg_type != SCM_RIGHTS)
        errx(EXIT_FAILURE, "error: the coordinator was not given the pool's socket");
    int descriptor;
    memcpy(&descriptor, CMSG_DATA(control), sizeof descriptor);
    return descriptor;
}
