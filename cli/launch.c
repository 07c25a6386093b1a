#include "cli/launch.h"

#include "cli/memory.h"
#include "cli/usage.h"
#include "worker/launcher.h"

#define XXH_INLINE_ALL
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Under another MPI's launcher, Open MPI makes each process a world of one, and each would run the whole job. */
static bool is_launcher_foreign(Launcher launcher, const Transport *transport)
{
    if (transport_world(transport).size > 1 || (launcher.size <= 1 && launcher.rank == 0))
        return false;
    warnx("error: by %s this is rank %ld of several, but MPI finds no other: the launcher belongs to another MPI. "
          "Use the mpirun of Open MPI %d, which tram was built with, or give --alone to run each copy by itself",
          launcher.rank_variable, launcher.rank, OPEN_MPI_RELEASE);
    return true;
}

/* Each argument is hashed by itself, so that `a b` differs from `'a b'`. */
static uint64_t hash_of(int count, char *const *arguments)
{
    uint64_t hash = 0;
    for (int i = 0; i < count; i++)
        hash = XXH64(arguments[i], strlen(arguments[i]), hash);
    return hash;
}

static Packet *command_line_packet(int count, char *const *arguments)
{
    Buffer buffer;
    FILE *line = buffer_open(&buffer);
    fputs(arguments[0], line);
    for (int i = 1; i < count; i++)
        fprintf(line, strchr(arguments[i], ' ') ? " '%s'" : " %s", arguments[i]);
    char *text = buffer_close(&buffer, true);
    Packet *packet = packet_new((Message){.count = hash_of(count, arguments)}, text, buffer.length + 1);
    free(text);
    return packet;
}

/* The front rank names the first rank that differs from it. */
static bool do_arguments_differ(Transport *transport, int count, char *const *arguments)
{
    if (transport_all_same(transport, hash_of(count, arguments)))
        return false;
    PacketQueue lines = transport_gather(transport, command_line_packet(count, arguments));
    RankId rank = RANK_FRONT;
    for (Packet *line = lines.first; line; line = line->next, rank++) {
        if (line->message.count != lines.first->message.count) {
            warnx("error: the ranks were given different arguments, and all must have the same\n"
                  "  rank 0: %s\n  rank %d: %s",
                  packet_bytes(lines.first), rank, packet_bytes(line));
            break;
        }
    }
    queue_clear(&lines);
    return true;
}

Transport *launch_join(int count, char *const *arguments)
{
    /* Read first, for MPI sets variables of its own as it starts. */
    Launcher launcher = launcher_read();
    Transport *transport = transport_open();
    if (is_launcher_foreign(launcher, transport) || do_arguments_differ(transport, count, arguments)) {
        transport_close(transport);
        exit(EXIT_USAGE);
    }
    return transport;
}
