#include "tram/search/spread/muster.h"

#include "tram/machine/state.h"

/* A smaller search is over before another rank has read the text up to it. */
enum { STATES_WORTH_CALLING = 1024, WIDTH_WORTH_CALLING = 128 };
/* The messages of a level cost about as much as expanding some dozens of states. */
enum { LEVELS_TO_JUDGE = 256, WIDTH_WORTH_STAYING = 64 };
/* A test that forces a tier spreads every search, and waits this long for the other ranks. */
#define FORCED_WAIT_SECONDS 5e-3

static bool is_forced(const Mustering *mustering)
{
    return mustering->machine->forced_tier != FORCED_NONE;
}

static bool is_large(const Mustering *mustering, size_t states, size_t width)
{
    return is_forced(mustering) || (states >= STATES_WORTH_CALLING && width >= WIDTH_WORTH_CALLING);
}

static void call(Mustering *mustering, size_t states, size_t width)
{
    if (mustering->is_refused || !is_large(mustering, states, width))
        return;
    if (!muster_has_given_up(mustering->machine))
        mustering->exchange = exchange_open(mustering->machine, mustering->driver);
    mustering->is_refused = !mustering->exchange;
    mustering->states_called = states;
}

bool muster_is_due(Mustering *mustering, size_t states, size_t width)
{
    if (!mustering->exchange)
        call(mustering, states, width);
    if (!mustering->exchange)
        return false;
    size_t before = mustering->states_admitted;
    if (before && ++mustering->levels > LEVELS_TO_JUDGE && states - before < WIDTH_WORTH_STAYING * mustering->levels)
        muster_give_up(mustering->machine);

    Muster muster = exchange_muster(mustering->exchange);
    if (is_forced(mustering))
        return muster.volunteers || !before;
    /* To admit a rank moves nearly every state. So unless it is the last to come, it waits until they have doubled. */
    size_t worth = muster.others ? 2 * mustering->states_called : before + before / 4;
    return muster.volunteers && width >= WIDTH_WORTH_CALLING && states >= worth;
}

bool muster_may_go_alone(const Mustering *mustering, size_t states, size_t width)
{
    Machine *machine = mustering->machine;
    if (!is_large(mustering, states, width) || muster_has_given_up(machine) || !machine->restartable ||
        machine->profile)
        return false;
    /* As exchange_open does, since a careful plan does not watch the speculations of the plan that will resume. */
    if (!machine->plan->optimised)
        fault_raise(FAULT_RESTART);
    return true;
}

Member muster_admit(Mustering *mustering, size_t states, double seconds)
{
    mustering->states_called = mustering->states_admitted = states;
    mustering->levels = 0;
    if (!mustering->exchange)
        return 1;
    exchange_admit(mustering->exchange, is_forced(mustering) ? FORCED_WAIT_SECONDS : seconds);
    return mustering->exchange->count;
}

void muster_close(Mustering *mustering)
{
    if (mustering->exchange)
        exchange_close(mustering->exchange);
    *mustering = (Mustering){mustering->machine, .driver = mustering->driver};
}

bool muster_has_given_up(const Machine *machine)
{
    return machine->program->failed_speculations & SPECULATE_SPREAD;
}

void muster_give_up(Machine *machine)
{
    machine->program->failed_speculations |= SPECULATE_SPREAD;
    fault_raise(FAULT_RESTART);
}

void muster_forget(Machine *machine)
{
    machine->program->failed_speculations &= ~(Speculations)SPECULATE_SPREAD;
}
