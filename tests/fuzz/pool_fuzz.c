/* Gives the input to a pool's coordinator, as what one client sends over the socket. The one other rank is a model,
 * which reads the request as a real one would, and asks for a file. All that the client is sent must be whole frames.
 */
#include "tests/fuzz/fuzz.h"

#include "cli/pool/pool.h"
#include "cli/remote/request.h"
#include "worker/pool/membership.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORKER = 1, PIECE_SIZE = 7 };

static void keep(void *sent, RankId to, Packet *packet)
{
    assert(to == WORKER);
    queue_push(sent, packet);
}

static void play_worker(Pool *pool, PacketQueue *sent)
{
    for (Packet *packet; (packet = queue_pop(sent)); free(packet)) {
        if (packet->message.kind != MESSAGE_JOIN)
            continue;
        size_t length;
        const char *bytes = join_job(packet, &length);
        Words request = words_split(bytes, length);
        Options options;
        if (!request_read(&options, &request))
            assert(options.job.path_count && options.job.start.searched <= options.job.start.section);
        words_free(&request);
        pool_receive(pool, packet_new((Message){.kind = MESSAGE_OUTPUT, .from = WORKER, .count = 1}, NULL, 0));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    PacketQueue sent = {0};
    Transport *transport = transport_new((Carrier){&sent, .send = keep}, (World){.size = 2}, NULL);
    Pool pool;
    pool_open(&pool, transport);
    Connection *client = pool_admit(&pool, dup(STDERR_FILENO));
    for (size_t done = 0; done < size; done += PIECE_SIZE) {
        frames_append(&client->input, data + done, size - done < PIECE_SIZE ? size - done : PIECE_SIZE);
        pool_hear(&pool, client);
        groups_settle(pool.groups);
        play_worker(&pool, &sent);
    }
    json_decref(pool_describe(&pool));

    for (Frame frame; frames_take(&client->output, &frame);)
        assert(frame.head.kind >= FRAME_BEGIN && (!frame.head.length || !frame.bytes[frame.head.length - 1]));
    assert(!frames_size(&client->output));

    pool_hang_up(&pool, client);
    if (pool.groups->posts[WORKER].group)
        pool_receive(&pool, packet_new((Message){.kind = MESSAGE_FREE, .from = WORKER}, NULL, 0));
    pool_settle(&pool);
    assert(!pool.connections && !pool.groups->first);
    queue_clear(&sent);
    pool_close(&pool);
    transport_close(transport);
    return 0;
}
