/* Where a program would repeat its work without end, and what keeps it from sparing itself that. */
#pragma once
#include "tram/program/plan.h"

/* Whether the operator observes a transition system whose guards observe the state before:
 *
 *     ceq count(tick(W)) = count(W) + 1 if may(W) .        eq may(W) = count(W) < clock(W) .
 *
 * Each step then multiplies the work, unless an optimised plan remembers the operator's results as `memo` would. */
bool operator_reobserves(const Plan *plan, const Operator *callee);

/* Whether the user's equations could tell a Boolean formula from its abbreviation (theory/abbreviation.h). They can if
 * a pattern has a connective in it, or if formulas may be elements of a bag, whose order decides between matches. */
bool module_inspects_formulas(const Module *module);
