/* What `tram pool status` shows: the coordinator describes the pool in JSON, and the client makes tables of that. */
#include "cli/json_text.h"
#include "cli/memory.h"
#include "cli/pool/pool.h"
#include "cli/remote/request.h"
#include "cli/terminal.h"
#include "tram/support/clock.h"

#include <ctype.h>
#include <string.h>

enum { FORMAT_VERSION = 1, WORDS_SHOWN = 100, WORD_SHOWN = 1000 };

static json_t *describe_rank(const Pool *pool, RankId rank)
{
    static const char *const duties[] = {
        [DUTY_FREE] = "free", [DUTY_SERVING] = "serving", [DUTY_LEAVING] = "leaving", [DUTY_DEAD] = "lost"};
    Post post = pool->groups->posts[rank];
    const Whereabouts *whereabouts = &pool->whereabouts[rank];
    return json_pack("{si so si ss so}", "rank", rank, "host", json_text(whereabouts->host), "pid",
                     whereabouts->process, "state", rank == RANK_FRONT ? "coordinator" : duties[post.duty], "job",
                     post.group ? json_integer((json_int_t)post.group->job) : json_null());
}

static json_t *describe_arguments(const Connection *connection)
{
    json_t *arguments = json_array();
    const char *word = connection->request, *end = word + connection->request_length;
    for (int i = 0; word < end && json_array_size(arguments) < WORDS_SHOWN; word += strlen(word) + 1, i++)
        if (i > WORD_COMMAND)
            json_array_append_new(arguments, json_bytes(word, (size_t)terminal_fitting(word, WORD_SHOWN)));
    return arguments;
}

static json_t *describe_job(const Pool *pool, const Group *group)
{
    const Connection *connection = pool_connection_of(pool, group);
    json_t *job = json_pack("{sI so sf}", "job", (json_int_t)group->job, "arguments", describe_arguments(connection),
                            "seconds", clock_seconds() - connection->since);
    if (!group->view)
        return job;
    json_t *members = json_array();
    for (RankId seat = 0; seat < group->view->size; seat++)
        if (view_has(group->view, seat))
            json_array_append_new(members, json_integer(group_seat(group->front, seat)));
    json_object_update_new(job, json_pack("{sI so}", "view", (json_int_t)group->view->number, "members", members));
    return job;
}

json_t *pool_describe(const Pool *pool)
{
    json_t *ranks = json_array(), *groups = json_array(), *queue = json_array();
    for (RankId rank = 0; rank < pool->groups->size; rank++)
        json_array_append_new(ranks, describe_rank(pool, rank));
    for (const Group *group = pool->groups->first; group; group = group->next)
        if (!group->over)
            json_array_append_new(group->view ? groups : queue, describe_job(pool, group));
    return need(json_pack("{si sI sb sI so so so}", "version", FORMAT_VERSION, "view",
                          (json_int_t)transport_view(pool->transport)->number, "stopping", pool->stopping, "jobs",
                          (json_int_t)pool->jobs_taken, "ranks", ranks, "groups", groups, "queue", queue));
}

/* Tables. */

static json_int_t number_in(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* A terminal would obey a control character. */
static void show_word(const json_t *word)
{
    for (size_t i = 0; i < json_string_length(word); i++)
        putchar(iscntrl((unsigned char)json_string_value(word)[i]) ? '?' : json_string_value(word)[i]);
}

static void show_job(const json_t *job)
{
    size_t i;
    const json_t *item, *members = json_object_get(job, "members");
    printf("%6lld %9.1f ", number_in(job, "job"), json_number_value(json_object_get(job, "seconds")));
    int width = members ? printf("%6lld  ", number_in(job, "view")) : printf("%6s  queued", "");
    json_array_foreach (members, i, item)
        width += printf("%s%lld", i ? "," : "", json_integer_value(item));
    printf("%*s", width < 20 ? 20 - width : 0, "");
    json_array_foreach (json_object_get(job, "arguments"), i, item) {
        putchar(' ');
        show_word(item);
    }
    putchar('\n');
}

void pool_show(const json_t *description)
{
    size_t i;
    const json_t *item, *groups = json_object_get(description, "groups"),
                        *queue = json_object_get(description, "queue");
    printf("view %lld; jobs: %lld taken, %zu running, %zu queued%s\n\n", number_in(description, "view"),
           number_in(description, "jobs"), json_array_size(groups), json_array_size(queue),
           json_is_true(json_object_get(description, "stopping")) ? "; stopping" : "");
    printf("%6s %9s  %-12s host\n", "rank", "process", "state");
    json_array_foreach (json_object_get(description, "ranks"), i, item) {
        printf("%6lld %9lld  %-12s ", number_in(item, "rank"), number_in(item, "pid"),
               json_string_value(json_object_get(item, "state")));
        show_word(json_object_get(item, "host"));
        putchar('\n');
    }
    if (json_array_size(groups) + json_array_size(queue))
        printf("\n%6s %9s %6s  %-12s arguments\n", "job", "seconds", "view", "members");
    json_array_foreach (groups, i, item)
        show_job(item);
    json_array_foreach (queue, i, item)
        show_job(item);
}
