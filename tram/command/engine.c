/* The engine's handle, and the edge where faults become diagnostics. */
#include "tram/command/state.h"

#include "tram/machine/profile.h"
#include "tram/native/native.h"

#include <stdlib.h>

static Term reduce_here(void *context, Machine *machine, const Pattern *input)
{
    (void)context;
    return machine_reduce(machine, input);
}

static void open_machine(void *argument)
{
    Tram *tram = argument;
    tram->library.machine = tram->machine = machine_new(&tram->host);
    if (!tram->machine)
        fault_raise(FAULT_MEMORY);
    search_attach(tram->machine);
    if (!tram->host.interpret)
        native_attach(tram->machine);
}

static void discard_text(void *context, const char *text, size_t length)
{
    (void)context, (void)text, (void)length;
}

static void discard_diagnostic(void *context, const TramDiagnostic *diagnostic)
{
    (void)context, (void)diagnostic;
}

static TramHost with_defaults(const TramHost *given, size_t size)
{
    TramHost host = {0};
    if (given)
        memcpy(&host, given, size < sizeof host ? size : sizeof host);
    host.write = host.write ? host.write : discard_text;
    host.diagnose = host.diagnose ? host.diagnose : discard_diagnostic;
    host.read = host.read ? host.read : tram_read_file;
    host.events = host.observe ? host.events : 0;
    if (!host.memory_limit)
        host.memory_limit = tram_default_memory_limit(1);
    else if (host.memory_limit < TRAM_MEMORY_LEAST)
        host.memory_limit = TRAM_MEMORY_LEAST;
    return host;
}

const char *tram_version(void)
{
    return TRAM_VERSION;
}

Tram *tram_new_sized(const TramHost *host, size_t size)
{
    Tram *tram = calloc(1, sizeof *tram);
    if (!tram)
        return NULL;
    tram->host = with_defaults(host, size);
    double limit = (double)tram->host.memory_limit;
    collector_start(tram->meter.heap_share = (size_t)(limit * COLLECTOR_SHARE));
    tram->stack = stack_new((size_t)(limit * STACK_SHARE));
    tram->end = tram + 1;
    tram->roots = (RootRange){.base = tram, .top = &tram->end, .owner = tram->stack};
    collector_add_roots(&tram->roots);
    tram->library.host = &tram->host;
    tram->reducer.reduce = reduce_here;
    tram->transcript = (Text){.drain = tram->host.write, .context = tram->host.context};
    if (tram->stack) {
        stack_set_limit_check(tram->stack, meter_limit_check(tram));
        stack_set_heap_share(tram->stack, tram->meter.heap_share);
    }
    if (tram->stack && !stack_run(tram->stack, open_machine, tram))
        return tram;
    tram_free(tram);
    return NULL;
}

void tram_free(Tram *tram)
{
    if (!tram)
        return;
    if (tram->machine)
        machine_free(tram->machine);
    handles_free(&tram->handles);
    stack_free(tram->stack);
    collector_remove_roots(&tram->roots);
    collector_stop(tram->meter.heap_share);
    free(tram);
}

Machine *tram_machine(Tram *tram)
{
    return tram->machine;
}

void tram_set_reducer(Tram *tram, Reducer reducer)
{
    tram->reducer = reducer;
}

typedef struct {
    Tram *tram;
    bool (*body)(Tram *tram, void *argument);
    void *argument;
    bool good;
} Work;

static void do_work(void *argument)
{
    Work *work = argument;
    work->good = work->body(work->tram, work->argument);
}

/* The costs of a reduction that was cut short may be just what the user is after. */
static void recover(void *argument)
{
    Tram *tram = argument;
    tram->library.names.sparing = false;
    tram->replaying = false;
    machine_recover(tram->machine);
    /* A full heap refuses the next block without looking for garbage first. */
    if (tram->status == TRAM_OUT_OF_MEMORY)
        collector_collect();
    event_costs(tram);
}

static TramStatus call_afresh(Work *work)
{
    Tram *tram = work->tram;
    tram->activity = ACTIVITY_CALL;
    tram->deferred = FAULT_NONE;
    tram->place = (Place){0};
    atomic_store_explicit(&tram->meter.cancelled, false, memory_order_relaxed);
    Fault fault = stack_run(tram->stack, do_work, work);
    meter_stop(tram);
    text_flush(&tram->transcript);
    tram->status = fault ? meter_report(tram, fault) : work->good ? TRAM_OK : TRAM_FAILED;
    if (fault) {
        stack_set_limit_check(tram->stack, (LimitCheck){0});
        stack_run(tram->stack, recover, tram);
        stack_set_limit_check(tram->stack, meter_limit_check(tram));
    }
    tram->activity = ACTIVITY_NONE;
    return tram->status;
}

/* It is a part of the reduction that called the function, and spends from that one's budget. */
static TramStatus call_from_function(Work *work)
{
    Tram *tram = work->tram;
    if (!tram->deferred)
        tram->deferred = stack_run(tram->stack, do_work, work);
    return work->good ? TRAM_OK : TRAM_FAILED;
}

/* Its stack is in use, and so is the machine, by the frames that lie beneath another engine's. */
static bool is_reachable(Tram *tram)
{
    if (!stack_is_suspended(tram->stack))
        return true;
    tram->status = TRAM_FAILED;
    return report_error(&tram->host, (Place){0}, "this engine is waiting for another, and takes no calls until then");
}

bool engine_call(Tram *tram, bool (*body)(Tram *tram, void *argument), void *argument)
{
    Work work = {tram, body, argument, false};
    /* The caller is a callback such as `diagnose`, which a report would only call again. */
    if (tram->activity == ACTIVITY_CALL || !is_reachable(tram))
        return false;
    tram->status = tram->activity == ACTIVITY_NONE ? call_afresh(&work) : call_from_function(&work);
    return tram->status == TRAM_OK;
}

bool engine_is_free(Tram *tram)
{
    return tram->activity != ACTIVITY_HOST_FUNCTION ||
           report_error(&tram->host, (Place){0},
                        "a function that computes an operator may only make terms and look at them");
}

bool tram_within(Tram *tram, void (*body)(void *context), void *context)
{
    return is_reachable(tram) && !stack_run(tram->stack, body, context);
}

TramStatus tram_status(const Tram *tram)
{
    return tram->status;
}

typedef struct {
    const char *name;
    const char *text; /* NULL to read the file of that name */
    size_t length;
} Input;

static bool run_input(Tram *tram, void *argument)
{
    const Input *input = argument;
    if (!engine_is_free(tram))
        return false;
    tram->quit = false;
    tram->reading.count = 0;
    search_listen(tram->machine, search_reporter(tram));
    if (tram->host.events & (TRAM_EVENT_EQUATION_COST | TRAM_EVENT_OPERATOR_COST))
        machine_profile(tram->machine);
    bool good = input->text ? run_source(tram, input->name, input->text, input->length)
                            : run_file(tram, input->name, (Place){0});
    meter_start(tram);
    return good && flush_passage(tram);
}

bool tram_run_file(Tram *tram, const char *path)
{
    return engine_call(tram, run_input, &(Input){.name = path});
}

bool tram_run_text(Tram *tram, const char *name, const char *text, size_t length)
{
    return engine_call(tram, run_input, &(Input){name ? name : "text", text ? text : "", length});
}
