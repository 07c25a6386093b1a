/* A rank of the pool that serves jobs. Each has an engine of its own, and the front's host is a proxy. */
#include "cli/launch.h"
#include "cli/launcher/mpirun.h"
#include "cli/pool/pool.h"
#include "cli/pool/ranks.h"
#include "cli/ranks.h"
#include "cli/remote/proxy.h"
#include "tram/support/collector.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void send_output(Proxy *proxy)
{
    Membership *membership = proxy->context;
    while (membership->uncredited > UNCREDITED_MOST)
        membership_listen(membership, true);
    Frames *output = &proxy->output;
    Message message = {.kind = MESSAGE_OUTPUT, .position = position_of(proxy->reached), .count = proxy->reading};
    transport_send(membership->pool, RANK_FRONT,
                   packet_new(message, output->bytes + output->start, frames_size(output)));
    membership->uncredited += (int64_t)frames_size(output);
    output->start = output->end;
}

static bool receive_input(Proxy *proxy)
{
    Membership *membership = proxy->context;
    while (!membership->input.first && !membership->cancelled)
        membership_listen(membership, true);
    Packet *packet = queue_pop(&membership->input);
    if (!packet)
        return false;
    frames_append(&proxy->input, packet_bytes(packet), packet->length);
    free(packet);
    return true;
}

static bool look(void *context)
{
    membership_look(((Proxy *)context)->context);
    return false;
}

static void bear(void *context, Load load)
{
    membership_bear(((Proxy *)context)->context, load);
}

/* Leaves the last frames in the proxy's output. */
static void run(Membership *membership, Options *options, Proxy *proxy)
{
    Transport *transport = membership->transport;
    if (!options->host.memory_limit)
        options->host.memory_limit = tram_default_memory_limit(transport_world(transport).neighbours);
    proxy_attach(proxy, options);
    options->host.stop = &membership->cancelled;
    options->host.poll = look;
    options->job.bear = bear;
    options->job.survive = true;
    options->job.timeline = false;

    Statistics statistics;
    bool succeeded = worker_run(transport, &options->host, &options->job, &statistics);
    if (options->reports.statistics)
        proxy_add_statistics(proxy, ranks_row(membership->pool, &statistics));
    if (transport_is_front(transport))
        frames_add(&proxy->output, FRAME_END, succeeded, NULL, 0);
}

static void serve(Membership *membership, Packet *join)
{
    size_t length;
    const char *bytes = join_job(join, &length);
    Words request = words_split(bytes, length);
    Options options;
    Proxy proxy = {membership, send_output, .receive = receive_input};
    const char *fault = request_read(&options, &request);
    if (fault) {
        frames_add(&proxy.output, FRAME_REFUSAL, EXIT_USAGE, fault, strlen(fault) + 1);
    } else {
        if (join->message.position.section)
            options.job.start = milestone_at(join->message.position);
        run(membership, &options, &proxy);
    }

    /* The end of the job and the rank's freedom are one packet, so that a death cannot come between them. */
    Frames *output = &proxy.output;
    membership_leave(membership, frames_size(output) ? output->bytes + output->start : NULL, frames_size(output));
    frames_clear(output);
    frames_clear(&proxy.input);
    words_free(&request);
}

static void serve_jobs(Transport *transport)
{
    Membership membership = {.pool = transport};
    for (Packet *join; (join = membership_join(&membership)); free(join)) {
        serve(&membership, join);
        collector_shrink();
    }
}

int pool_rank_main(int count, char **arguments)
{
    Words words = mpirun_words(count, arguments);
    double patience = words.count ? strtod(words.items[0], NULL) : PATIENCE_SECONDS;
    words_free(&words);
    Transport *transport = transport_guard(launch_join(count, arguments), patience);

    Whereabouts own = {.process = getpid()};
    gethostname(own.host, sizeof own.host - 1);
    PacketQueue all = transport_gather(transport, packet_new((Message){0}, &own, sizeof own));
    if (transport_is_front(transport))
        coordinator_run(transport, mpirun_call_back(arguments), all);
    else
        serve_jobs(transport);
    transport_drain(transport);
    transport_close(transport);
    return EXIT_SUCCESS;
}
