/* Linked into a copy of the command, this makes it build all of a reduction's native code before it begins. */
#include "tram/machine/machine.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names
__typeof__(machine_new) __real_machine_new, __wrap_machine_new;

Machine *__wrap_machine_new(const TramHost *host)
{
    Machine *machine = __real_machine_new(host);
    if (machine)
        machine_force_tier(machine, FORCED_NATIVE);
    return machine;
}
// NOLINTEND(bugprone-reserved-identifier)
