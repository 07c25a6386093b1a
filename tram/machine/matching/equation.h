/* An equation that is being compiled, as equation.c shares it with newcomer.c. */
#pragma once
#include "tram/machine/matching/matching.h"

typedef struct {
    Compiler *compiler;
    const Rule *rule;
    size_t number;
    Subject subject;
    /* If it may match a part of the term, several loops lead to one copy of its right side, at `matched`. That takes
     * its slots from these registers, and then what is left before and after the match. */
    Register slots;
    Label matched, general;
} Equation;

/* Jumps to the right side. Either of `rest` may be NULL. */
void emit_hand_over(const Equation *equation, const Matching *matching, Expression *const *rest);
/* For an equation on an AC operator. Control does not go on. */
void emit_bag_equation(const Equation *equation, Label failure);
