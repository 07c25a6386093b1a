#include "cli/lsp/child.h"

#include "cli/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

_Noreturn static void work(int descriptor, Answerer *answer, Question *question, double seconds)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (seconds > 0 && seconds < INT_MAX)
        alarm((unsigned)seconds + 1);
    question->reads = json_object();
    json_t *result = answer(question);
    char *text = need(json_dumps(json_pack("{so ss*}", "answer", result, "warning", question->warning), JSON_COMPACT));
    FILE *stream = need(fdopen(descriptor, "w"));
    fputs(text, stream);
    _exit(fclose(stream) ? EXIT_FAILURE : EXIT_SUCCESS);
}

bool child_start(Child *child, Answerer *answer, Question question, double seconds)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return false;
    pid_t process = fork();
    if (!process)
        work(ends[1], answer, &question, seconds);
    close(ends[1]);
    if (process < 0)
        close(ends[0]);
    else
        *child = (Child){process, .descriptor = ends[0]};
    return process > 0;
}

bool child_listen(Child *child)
{
    return inflow_read(&child->output, child->descriptor);
}

json_t *child_end(Child *child)
{
    int status = 0;
    kill(child->process, SIGKILL);
    waitpid(child->process, &status, 0);
    close(child->descriptor);
    json_t *outcome = json_loadb(child->output.bytes, child->output.length, JSON_ALLOW_NUL, NULL);
    free(child->output.bytes);
    *child = (Child){0};
    if (outcome)
        return outcome;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return json_pack("{ss}", "failed", "tram gave up on this text at the time limit");
    return json_pack("{ss+}", "failed", "tram failed on this text: ",
                     WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "see its standard error");
}
