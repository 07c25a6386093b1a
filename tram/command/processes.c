#include "tram/command/processes.h"

#include "tram/command/event.h"
#include "tram/command/span.h"
#include "tram/command/switch.h"
#include "tram/coordinate/linda/linda.h"

bool runs_processes(const Module *module, Mode mode, const Pattern *input)
{
    return mode == MODE_EXECUTE && linda_runs(module->signature, input);
}

static LindaAudience audience_of(Tram *tram, const Command *command)
{
    LindaAudience audience = {&tram->host, tram->place, .observes = !tram->events->replaying};
    if (!command)
        return audience;
    audience.place = phrase_range(&command->term, 0, command->term.tokens.count);
    audience.trace = tram->switches->trace || tram->switches->trace_whole ? &tram->transcript : NULL;
    return audience;
}

const Pattern *run_processes(Tram *tram, Module *module, const Pattern *input, const Command *command)
{
    Machine *machine = tram->machine;
    const Linda *linda = linda_lower(module, input, audience_of(tram, command));
    if (!linda)
        fault_raise(FAULT_REPORTED);
    machine_enter(machine, linda->module, MODE_EXECUTE);
    const Reducer *reducer = &tram->spans->reducer;
    Term result =
        command ? reducer->reduce(reducer->context, machine, linda->input) : machine_reduce(machine, linda->input);
    const Pattern *answer = result ? linda_restore(linda, machine_store(machine), result) : NULL;
    /* The costs name hidden operators, which only the lowered module can print. */
    event_costs(tram);
    machine_enter(machine, module, MODE_EXECUTE);
    return answer;
}
