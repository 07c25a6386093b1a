#include "tram/machine/state.h"

void machine_add_driver(Machine *machine, DriverKind kind, Driver driver)
{
    machine->drivers[kind] = driver;
}

void machine_take_part(Machine *machine, DriverKind kind, Exchange *exchange)
{
    machine->observed = machine->program->mode != MODE_REDUCE;
    machine->drivers[kind].take_part(machine->drivers[kind].context, exchange);
}

Exchange *exchange_open(Machine *machine, DriverKind kind)
{
    const Scheduler *scheduler = &machine->scheduler;
    if (!scheduler->open_exchange || !machine->restartable || machine->profile || machine->program->behavioural)
        return NULL;
    if (!machine->plan->optimised)
        fault_raise(FAULT_RESTART);
    return scheduler->open_exchange(scheduler->context, kind);
}
