/* A rank that the launcher started. The front one has a proxy for its host. */
#include "cli/launcher/launcher.h"

#include "cli/launch.h"
#include "cli/launcher/mpirun.h"
#include "cli/ranks.h"
#include "cli/remote/proxy.h"

#include <err.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { BEAT_MILLISECONDS = 100 };

/* The line to the launcher. It outlives every function, since the thread that beats is never stopped. */
static struct {
    int socket;
    pthread_mutex_t lock;
} line = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Without the launcher, nobody wants the answers. */
static void send_all(Frames *frames)
{
    pthread_mutex_lock(&line.lock);
    while (frames_size(frames))
        if (!frames_send(frames, line.socket))
            _exit(EXIT_FAILURE);
    pthread_mutex_unlock(&line.lock);
}

/* On a thread of its own, so that a long collection is no silence. */
static void *beat(void *unused)
{
    for (Frames frames = {0};; poll(NULL, 0, BEAT_MILLISECONDS)) {
        frames_add(&frames, FRAME_BEAT, 0, NULL, 0);
        send_all(&frames);
    }
    return unused;
}

static void send_output(Proxy *proxy)
{
    send_all(&proxy->output);
}

static bool receive_input(Proxy *proxy)
{
    return frames_receive(&proxy->input, line.socket);
}

static void open_line(char **arguments, Proxy *proxy, World world)
{
    line.socket = mpirun_call_back(arguments);
    frames_add(&proxy->output, FRAME_BEGIN, (uint32_t)world.size, NULL, 0);
    pthread_t thread;
    if (pthread_create(&thread, NULL, beat, NULL) != 0)
        errx(EXIT_FAILURE, "error: cannot start a thread");
    pthread_detach(thread);
}

static void run(Transport *transport, Options *options, Proxy *proxy)
{
    Statistics statistics;
    bool succeeded = worker_run(transport, &options->host, &options->job, &statistics);
    if (options_want_statistics(options))
        for (PacketQueue rows = transport_gather(transport, ranks_row(transport, &statistics)); rows.first;)
            proxy_add_statistics(proxy, queue_pop(&rows));
    free(statistics.intervals);
    if (transport_is_front(transport))
        frames_add(&proxy->output, FRAME_END, succeeded, NULL, 0);
    proxy_close(proxy);
}

int launcher_rank_main(int count, char **arguments)
{
    Words request = mpirun_words(count, arguments);
    Options options;
    const char *fault = request_read(&options, &request);
    if (fault)
        errx(EXIT_USAGE, "error: %s", fault);
    /* Any other signal kills the rank, which is then lost like one that crashed. */
    options.host.stop = mpirun_catch_cancel();

    Transport *transport = launch_join(count, arguments);
    if (options.job.survive)
        transport = transport_guard(transport, options.patience);
    World world = transport_world(transport);
    if (!options.host.memory_limit)
        options.host.memory_limit = tram_default_memory_limit(world.neighbours);
    Proxy proxy = {.send = send_output, .receive = receive_input};
    proxy_attach(&proxy, &options);
    if (world.rank == RANK_FRONT)
        open_line(arguments, &proxy, world);
    run(transport, &options, &proxy);
    transport_close(transport);
    words_free(&request);
    return EXIT_SUCCESS;
}
