/* The engine's handle, and the edge where faults become diagnostics. */
#include "tram/command/engine.h"

#include "tram/command/citp/citp.h"
#include "tram/command/event.h"
#include "tram/command/explore/apply.h"
#include "tram/command/file.h"
#include "tram/command/generate/audit.h"
#include "tram/command/generate/generate.h"
#include "tram/command/handles.h"
#include "tram/command/meter.h"
#include "tram/command/reduce.h"
#include "tram/command/runtime.h"
#include "tram/command/session.h"
#include "tram/command/span.h"
#include "tram/command/switch.h"
#include "tram/coordinate/linda/linda.h"
#include "tram/elaborate/library.h"
#include "tram/machine/profile.h"
#include "tram/native/native.h"
#include "tram/prove/equivalence.h"

#include <stdlib.h>

/* A Tram and its parts are one block, which lies outside the collector's heap and is a root of it. */
typedef struct {
    Tram tram; /* first, so that a pointer to it is one to the block */
    RootRange roots;
    void *end;
    Runtime runtime;
    Meter meter;
    Handles handles;
    Events events;
    Library library;
    Session session;
    Files files;
    Switches switches;
    Calculation calculation;
    Citp citp;
    Generation generation;
    Audit audit;
    Spans spans;
} Engine;

static void connect_parts(Engine *engine)
{
    engine->tram = (Tram){.runtime = &engine->runtime,
                          .meter = &engine->meter,
                          .handles = &engine->handles,
                          .events = &engine->events,
                          .library = &engine->library,
                          .session = &engine->session,
                          .files = &engine->files,
                          .switches = &engine->switches,
                          .calculation = &engine->calculation,
                          .citp = &engine->citp,
                          .generation = &engine->generation,
                          .audit = &engine->audit,
                          .spans = &engine->spans};
}

Term reduce_here(void *context, Machine *machine, const Pattern *input)
{
    (void)context;
    return machine_reduce(machine, input);
}

static void open_machine(void *argument)
{
    Tram *tram = argument;
    tram->library->machine = tram->machine = machine_new(&tram->host);
    if (!tram->machine)
        fault_raise(FAULT_MEMORY);
    search_attach(tram->machine);
    linda_attach(tram->machine);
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
    Engine *engine = calloc(1, sizeof *engine);
    if (!engine)
        return NULL;
    Tram *tram = &engine->tram;
    connect_parts(engine);
    tram->host = with_defaults(host, size);
    double limit = (double)tram->host.memory_limit;
    collector_start(tram->meter->heap_share = (size_t)(limit * COLLECTOR_SHARE));
    tram->runtime->stack = stack_new((size_t)(limit * STACK_SHARE));
    engine->end = engine + 1;
    engine->roots = (RootRange){.base = engine, .top = &engine->end, .owner = tram->runtime->stack};
    collector_add_roots(&engine->roots);
    tram->library->host = &tram->host;
    tram->switches->trace = tram->host.trace;
    tram->library->derive = derive_equivalence;
    tram->spans->reducer.reduce = reduce_here;
    tram->transcript = (Text){.drain = tram->host.write, .context = tram->host.context};
    if (tram->runtime->stack) {
        stack_set_limit_check(tram->runtime->stack, meter_limit_check(tram));
        stack_set_heap_share(tram->runtime->stack, tram->meter->heap_share);
    }
    if (tram->runtime->stack && !stack_run(tram->runtime->stack, open_machine, tram))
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
    handles_free(tram->handles);
    stack_free(tram->runtime->stack);
    Engine *engine = (Engine *)tram;
    collector_remove_roots(&engine->roots);
    collector_stop(tram->meter->heap_share);
    free(engine);
}

Place tram_place(const Tram *tram)
{
    return tram->place;
}

Machine *tram_machine(Tram *tram)
{
    return tram->machine;
}

void tram_set_reducer(Tram *tram, Reducer reducer)
{
    tram->spans->reducer = reducer;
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
    tram->library->names.sparing = false;
    tram->events->replaying = false;
    machine_recover(tram->machine);
    /* A full heap refuses the next block without looking for garbage first. */
    if (tram->runtime->status == TRAM_OUT_OF_MEMORY)
        collector_collect();
    event_costs(tram);
}

static TramStatus call_afresh(Work *work)
{
    Tram *tram = work->tram;
    tram->runtime->activity = ACTIVITY_CALL;
    tram->runtime->deferred = FAULT_NONE;
    tram->place = (Place){0};
    atomic_store_explicit(&tram->meter->cancelled, false, memory_order_relaxed);
    Fault fault = stack_run(tram->runtime->stack, do_work, work);
    meter_stop(tram);
    text_flush(&tram->transcript);
    tram->runtime->status = fault ? meter_report(tram, fault) : work->good ? TRAM_OK : TRAM_FAILED;
    if (fault) {
        stack_set_limit_check(tram->runtime->stack, (LimitCheck){0});
        stack_run(tram->runtime->stack, recover, tram);
        stack_set_limit_check(tram->runtime->stack, meter_limit_check(tram));
    }
    tram->runtime->activity = ACTIVITY_NONE;
    return tram->runtime->status;
}

/* It is a part of the reduction that called the function, and spends from that one's budget. */
static TramStatus call_from_function(Work *work)
{
    Tram *tram = work->tram;
    if (!tram->runtime->deferred)
        tram->runtime->deferred = stack_run(tram->runtime->stack, do_work, work);
    return work->good ? TRAM_OK : TRAM_FAILED;
}

/* Its stack is in use, and so is the machine, by the frames that lie beneath another engine's. */
static bool is_reachable(Tram *tram)
{
    if (!stack_is_suspended(tram->runtime->stack))
        return true;
    tram->runtime->status = TRAM_FAILED;
    return report_error(&tram->host, (Place){0}, "this engine is waiting for another, and takes no calls until then");
}

bool engine_call(Tram *tram, bool (*body)(Tram *tram, void *argument), void *argument)
{
    Work work = {tram, body, argument, false};
    /* The caller is a callback such as `diagnose`, which a report would only call again. */
    if (tram->runtime->activity == ACTIVITY_CALL || !is_reachable(tram))
        return false;
    tram->runtime->status = tram->runtime->activity == ACTIVITY_NONE ? call_afresh(&work) : call_from_function(&work);
    return tram->runtime->status == TRAM_OK;
}

bool engine_is_free(Tram *tram)
{
    return tram->runtime->activity != ACTIVITY_HOST_FUNCTION ||
           report_error(&tram->host, (Place){0},
                        "a function that computes an operator may only make terms and look at them");
}

bool tram_within(Tram *tram, void (*body)(void *context), void *context)
{
    return is_reachable(tram) && !stack_run(tram->runtime->stack, body, context);
}

TramStatus tram_status(const Tram *tram)
{
    return tram->runtime->status;
}

typedef struct {
    const char *name;
    const char *text; /* NULL to read the file of that name */
    size_t length;
} Input;

static bool run_from_host(Tram *tram, void *argument)
{
    const Input *input = argument;
    if (!engine_is_free(tram))
        return false;
    tram->files->quit = false;
    tram->files->reading.count = 0;
    search_listen(tram->machine, search_reporter(tram));
    if (tram->host.events & (TRAM_EVENT_EQUATION_COST | TRAM_EVENT_OPERATOR_COST | TRAM_EVENT_TRANSITION_COST))
        machine_profile(tram->machine);
    bool good =
        input->text ? run_text(tram, input->name, input->text, input->length) : run_file(tram, input->name, (Place){0});
    meter_start(tram);
    citp_conclude(tram);
    if (good)
        summarise_generation(tram);
    return good && flush_passage(tram);
}

bool tram_run_file(Tram *tram, const char *path)
{
    return engine_call(tram, run_from_host, &(Input){.name = path});
}

bool tram_run_text(Tram *tram, const char *name, const char *text, size_t length)
{
    return engine_call(tram, run_from_host, &(Input){name ? name : "text", text ? text : "", length});
}
