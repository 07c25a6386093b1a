#include "tests/random/tier.h"

#include "tram/command/engine.h"
#include "tram/machine/state.h"
#include "worker/wire.h"

#include <stdio.h>
#include <stdlib.h>

enum { MEMORY_LIMIT = 128 << 20, SECONDS_LIMIT = 60, REWRITE_LIMIT = 10 * 1000 * 1000, MOST_FORKS = 64 };

typedef struct {
    Machine *machine;
    TierResult result;
    Packet *sent[MOST_FORKS]; /* by entry */
} Trial;

static void write_text(void *stream, const char *text, size_t length)
{
    fwrite(text, 1, length, stream);
}

static void diagnose(void *stream, const TramDiagnostic *diagnostic)
{
    if (diagnostic->severity == TRAM_ERROR)
        fprintf(stream, "%u:%u: error: %s\n", diagnostic->line, diagnostic->column, diagnostic->message);
}

/* Sends each fork as soon as it is made, if the wire takes it. */
static void forked(void *context)
{
    Trial *trial = context;
    uint32_t entry = 0;
    while (entry < MOST_FORKS && trial->sent[entry])
        entry++;
    ForkView fork = {0};
    if (entry == MOST_FORKS || !machine_next_fork(trial->machine, &fork))
        return;
    trial->sent[entry] = wire_encode_within((Message){0}, machine_fork_term(trial->machine, fork),
                                            (WireBounds){fork.operands, fork.operand_count, SIZE_MAX});
    if (trial->sent[entry])
        machine_fork_leaves(trial->machine, fork, entry);
    else
        machine_fork_stays(trial->machine, fork);
    trial->result.forks_sent += trial->sent[entry] != NULL;
}

static Term receive(Trial *trial, Packet *packet)
{
    Term term = wire_decode(&machine_store(trial->machine)->heap, packet);
    free(packet);
    return term;
}

static Term join(void *context, uint32_t entry)
{
    Trial *trial = context;
    Term task = receive(trial, trial->sent[entry]);
    trial->sent[entry] = NULL;
    return receive(trial, wire_encode((Message){0}, machine_run_fork(trial->machine, task)));
}

static bool has_native_code(Machine *machine)
{
    for (size_t i = 0; i < machine_store(machine)->signature->symbol_count; i++)
        if (machine->routines[i] && machine->routines[i]->native)
            return true;
    return false;
}

static Term reduce(void *context, Machine *machine, const Pattern *input)
{
    Trial *trial = context;
    Term result = machine_reduce(machine, input);
    trial->result.native_goals += has_native_code(machine);
    return result;
}

TierResult tier_run(const Tier *tier, const char *text)
{
    Trial trial = {0};
    size_t size;
    FILE *stream = open_memstream(&trial.result.output, &size);
    Tram *tram = tram_new(&(TramHost){.context = stream,
                                      .write = write_text,
                                      .diagnose = diagnose,
                                      .interpret = tier->haste != HASTE_NATIVE,
                                      .memory_limit = MEMORY_LIMIT,
                                      .budget = {REWRITE_LIMIT, SECONDS_LIMIT}});
    if (!tram)
        abort();
    trial.machine = tram_machine(tram);
    machine_hurry(trial.machine, tier->haste);
    machine_store(trial.machine)->heap.stress = tier->stress;
    if (tier->forks)
        machine_schedule(trial.machine,
                         (Scheduler){.context = &trial, .forked = forked, .join = join, .automatic = true});
    tram_set_reducer(tram, (Reducer){.context = &trial, .reduce = reduce});

    trial.result.succeeded = tram_run_text(tram, "random.cafe", text, strlen(text));
    tram_free(tram);
    fclose(stream);
    /* A reduction that starts again leaves its forks unjoined. */
    for (size_t entry = 0; entry < MOST_FORKS; entry++)
        free(trial.sent[entry]);
    return trial.result;
}
