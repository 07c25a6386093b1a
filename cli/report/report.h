/* Reports: what the command makes of an engine's events, beside the transcript or in place of it.
 *
 * Invariant: only the front rank opens a report, and it sees the events of all ranks. */
#pragma once
#include "cli/terminal.h"
#include "worker/worker.h"

enum { EXIT_UNEXPECTED = 7 };

typedef struct {
    bool json, profile, statistics;
    const char *expected; /* NULL unless results are to be checked */
    const char *graph_path;
    When progress;
} ReportOptions;

/* One kind of report. Each keeps its state to itself, as there is one run in a process. */
typedef struct {
    unsigned events; /* those that it needs */
    void (*observe)(const TramEvent *event);
    /* Returns an exit status. May be NULL. */
    int (*close)(void);
} Report;

extern const Report json_report, expect_report, graph_report, profile_report, progress_report, searches_report;
extern const Report partitions_report, processes_report;

/* A time in which a process of LINDA worked or waited, as TRAM_EVENT_PROCESS tells it. */
typedef struct {
    size_t process;
    RankId rank;
    double start, seconds;
    char *wait, *place; /* NULL for work */
} ProcessSpell;

/* Hands over the spells that were observed, and frees them. */
void processes_drain(void (*take)(void *context, const ProcessSpell *spell), void *context);

void expect_open(const char *expected);
OptionReader option_graph; /* const char *, a path that is safe to write over */
/* If it fails it says why, and the run goes on without it. */
void graph_open(const char *path);
/* Its table follows that of the ranks. */
void searches_show(void);
/* Makes the host count the passages in what it reads. */
void progress_open(TramHost *host, const Job *job, unsigned ranks);
/* For a client, which learns the number only when its job begins. Does nothing if there is no progress line. */
void progress_count_ranks(unsigned ranks);
/* The line waits for a second again, as at the start. */
void progress_restart(void);

/* Every rank calls it, and gets the same events in its host. */
void reports_open(const ReportOptions *options, TramHost *host, const Job *job, World world);
/* Ends each report. Returns the exit status that they ask for. */
int reports_close(void);
