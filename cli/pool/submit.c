/* The client of a job in a pool. */
#include "cli/ending.h"
#include "cli/memory.h"
#include "cli/pool/address.h"
#include "cli/pool/command.h"
#include "cli/remote/request.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>

static void send_request(Client *client)
{
    Words request = request_write(client->options, client->reached);
    Buffer buffer;
    FILE *joined = buffer_open(&buffer);
    for (int i = 0; i < request.count; i++)
        fprintf(joined, "%s%c", request.items[i], '\0');
    char *bytes = buffer_close(&buffer, true);
    frames_add(&client->output, FRAME_JOB, 0, bytes, buffer.length);
    free(bytes);
    words_free(&request);
}

/* The ranks that helped may send their statistics after the front has ended the job. The pool then closes the socket.
 */
static void follow(Client *client)
{
    unsigned cancelling = 0;
    Heard heard = HEARD_NOTHING;
    while (heard != HEARD_CLOSE && (!client->ended || client->lingers) && cancelling <= CANCEL_TICKS) {
        if (ending_stopping() && !cancelling)
            frames_add(&client->output, FRAME_CANCEL, 0, NULL, 0);
        if (ending_stopping() && (!cancelling || heard == HEARD_NOTHING))
            cancelling++;
        heard = client_listen(client);
    }
}

Outcome pool_submit(const Options *options)
{
    Client client = {.options = options};
    for (bool again = false; !client.ended && !ending_stopping(); again = true) {
        const char *fault;
        int socket = address_connect(options->pool, &fault);
        if (socket < 0) {
            client_fail(&client, again ? EXIT_FAILURE : EXIT_USAGE,
                        again ? "the pool at '%s' ended before the job did: %s" : "cannot use a pool at '%s': %s",
                        options->pool, fault);
            break;
        }
        fcntl(socket, F_SETFL, O_NONBLOCK);
        client_connect(&client, socket);
        if (again)
            warnx("warning: the pool lost its ranks; new ones go on from the first unfinished command");
        send_request(&client);
        follow(&client);
        client_disconnect(&client);
        if (!client.ended && !client_forgives(&client))
            client_fail(&client, EXIT_FAILURE, "the pool lost its ranks again and again at the same command");
    }
    return client_close(&client);
}
