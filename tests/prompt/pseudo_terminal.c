#include "tests/prompt/pseudo_terminal.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 60000, SCREEN_SIZE = 1 << 20 };

static char home[] = "/tmp/tram-prompt-XXXXXX";
static pid_t child;
static int terminal;
static char unread[SCREEN_SIZE], passed[SCREEN_SIZE];

void terminal_set_up(void)
{
    cr_assert_not_null(mkdtemp(home));
    setenv("HOME", home, 1);
    setenv("TERM", "xterm", 1);
    setenv("LC_ALL", "C", 1);
    unsetenv("XDG_STATE_HOME");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("EDITRC");
    unsetenv("NO_COLOR");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void terminal_clean_up(void)
{
    if (child) {
        send_signal(SIGHUP);
        await_end();
    }
    nftw(home, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void start_tram(const char *const *arguments)
{
    const char *program = getenv("TRAM");
    cr_assert_not_null(program, "TRAM must name the program");
    *unread = '\0';
    child = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 40, .ws_col = 120});
    cr_assert_geq(child, 0);
    if (child)
        return;
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    if (program)
        execv(program, (char *const *)arguments);
    _exit(127);
}

void type(const char *keys)
{
    cr_assert_eq(write(terminal, keys, strlen(keys)), (ssize_t)strlen(keys));
}

/* libedit goes back to the margin, and then forward again, before it shows a completion. */
static void drop_cursor_moves(char *text)
{
    for (char *move = text; (move = strstr(move, "\r\033["));) {
        char *end = move + 3 + strspn(move + 3, "0123456789");
        if (*end == 'G')
            memmove(move, end + 1, strlen(end + 1) + 1);
        else
            move++;
    }
}

static bool read_more(void)
{
    size_t length = strlen(unread);
    if (poll(&(struct pollfd){terminal, POLLIN, 0}, 1, PATIENCE_MILLISECONDS) != 1)
        return false;
    ssize_t count = read(terminal, unread + length, sizeof unread - length - 1);
    unread[length + (count > 0 ? count : 0)] = '\0';
    drop_cursor_moves(unread);
    return count > 0;
}

const char *await(const char *text)
{
    while (!strstr(unread, text))
        cr_assert(read_more(), "waited in vain for '%s', and saw:\n%s", text, unread);
    const char *found = strstr(unread, text), *rest = found + strlen(text);
    snprintf(passed, sizeof passed, "%.*s", (int)(found - unread), unread);
    memmove(unread, rest, strlen(rest) + 1);
    return passed;
}

static bool is_asleep(void)
{
    char path[64], status[256] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", child);
    FILE *file = fopen(path, "r");
    if (file) {
        status[fread(status, 1, sizeof status - 1, file)] = '\0';
        fclose(file);
    }
    return strstr(status, ") S ");
}

void await_prompt(const char *prompt)
{
    await(prompt);
    for (int i = 0; i < PATIENCE_MILLISECONDS && !is_asleep(); i++)
        usleep(1000);
}

void send_signal(int number)
{
    kill(child, number);
}

int await_end(void)
{
    while (read_more())
        ;
    close(terminal);
    int status;
    waitpid(child, &status, 0);
    child = 0;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
