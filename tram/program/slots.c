#include "tram/program/slots.h"

#include "tram/support/collector.h"

uint32_t slots_find(const Slots *slots, const Pattern *variable)
{
    EACH (known, slots->variables) {
        bool namesake =
            slots->by_name && known->variable->name == variable->variable->name && known->sort == variable->sort;
        if (namesake || known->variable == variable->variable)
            return (uint32_t)known_index;
    }
    return SLOT_NONE;
}

void slots_add(Slots *slots, const Pattern *pattern)
{
    stack_check();
    if (pattern->kind == PATTERN_VARIABLE && !variable_is_constant(pattern->variable) &&
        slots_find(slots, pattern) == SLOT_NONE)
        PUSH(slots->variables, pattern);
    for (size_t i = 0; i < pattern->count; i++)
        slots_add(slots, pattern->arguments[i]);
}

const Pattern *slots_mark(const Slots *slots, const Pattern *pattern)
{
    stack_check();
    if (pattern->kind == PATTERN_VARIABLE)
        ((Pattern *)pattern)->slot = slots_find(slots, pattern);
    for (size_t i = 0; i < pattern->count; i++)
        slots_mark(slots, pattern->arguments[i]);
    return pattern;
}

const Pattern *pattern_with_slots(const Signature *signature, const Pattern *pattern, Slots *slots)
{
    pattern = signature_import(signature, pattern);
    slots_add(slots, pattern);
    return slots_mark(slots, pattern);
}
