/* The pool's socket, which is a file that only its owner may use. */
#pragma once
#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    int listener;
    struct stat file;
} Address;

/* Makes the socket, in place of one that a dead pool has left. False, after a message, if it cannot. */
bool address_open(Address *address, const char *path);
/* Removes the file, unless another has taken its place. */
void address_close(Address *address);
/* Whether the file at `path` is still the one that `file` describes. */
bool address_is_there(const Address *address);

/* Returns a socket that blocks, or -1 and the cause in `fault`. */
int address_connect(const char *path, const char **fault);

/* These pass a descriptor over a socket. The second ends the process if none comes. */
bool descriptor_send(int socket, int descriptor);
int descriptor_receive(int socket);
