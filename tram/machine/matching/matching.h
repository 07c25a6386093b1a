/* Compiled matching: turns a pattern with theories into loops of instructions, in an optimised plan.
 *
 * The code finds the matches that the general matcher would, in the same order. `count(K, K |-> V & REST)` becomes
 *
 *           cursor = seek the first element that is not less than `K |->`
 *     loop: if the element does not begin with `K |->`, fail
 *           V = its second argument
 *           if the condition is false, go to next
 *           return the right side, building REST only where it is used
 *     next: move the cursor on, and go to loop
 *
 * The code for a pattern falls through when it has matched. Each loop that it opens becomes the place to go on failure,
 * so what follows backtracks into it. Whatever these loops cannot express jumps to the general matcher instead, which
 * begins the rule again.
 *
 * Invariant: the plan keeps no suspensions, so every part of a reduced subject is reduced and canonical. */
#pragma once
#include "tram/machine/compiler.h"
#include "tram/machine/matching/seek.h"
#include "tram/theory/sequence.h"

/* The code that closes a loop comes after all that is inside it. */
typedef struct {
    Label head, next, exit;
    const Symbol *symbol;
    Register subject;
    Register cursor; /* REGISTER_NONE if the head itself moves on */
} Loop;

typedef struct {
    Compiler *compiler;
    Environment slots;
    Label failure; /* leads to the next match, if there is one */
    Label general;
    Register yield; /* in a transition; else REGISTER_NONE */
    VECTOR(Loop) loops;
} Matching;

/* What the rules of an operator are tried on. */
typedef struct {
    Expression *const *arguments;
    Register combined; /* their canonical form, if the operator combines them; else REGISTER_NONE */
    Register start;    /* see emit_start */
} Subject;

/* In matching.c. After any of these the code may be unreachable, and the caller then emits no more of the match. */

bool compiles_matching(const Compiler *compiler);
/* Whether a call of the operator would only put its arguments in canonical form, and so can be done in place. */
bool only_combines(const Compiler *compiler, const Operator *callee);
/* Whether the rule is worth compiling, as an equation or as a transition. */
bool compiles_rule(const Compiler *compiler, const Rule *rule, bool transition);
/* Whether a reduced application of the operator is sure to stay as it is, if it is built and reduced again. */
bool stays_reduced(const Compiler *compiler, const Operator *callee);
Matching matching_open(Compiler *compiler, const Rule *rule, Label failure, Label general);
/* Closes every loop. Control does not go on. */
void matching_close(Matching *matching);

void emit_match(Matching *matching, const CompiledPattern *pattern, Expression *subject);
/* Passes over the first `matched` of them. */
void emit_match_arguments(Matching *matching, const CompiledPattern *pattern, Expression *const *arguments,
                          size_t matched);
/* Of a reduced term. */
Expression **emit_arguments_of(Compiler *compiler, Register term, unsigned arity);
/* A binary operator that is not assoc. With `collapses`, the subject may be one argument and the identity the other. */
void emit_match_pair(Matching *matching, const CompiledPattern *pattern, Register subject, bool collapses);
/* Binds a variadic variable to a part of the whole, which is built only if it must be. */
void emit_match_part(Matching *matching, const CompiledPattern *variable, const Symbol *symbol, Register whole,
                     Expression *part);
/* Goes on if the rule's condition holds. */
void emit_conjuncts(Matching *matching, const Rule *rule);

/* Opens a loop over the elements, from the one that is sought. Returns the first register of its cursor. */
Register emit_loop(Matching *matching, const Seek *seek, const Register *operands, uint32_t count);
/* The same, from `offset` past the index in `base`. */
Register emit_loop_from(Matching *matching, const Symbol *symbol, Register subject, Register base, size_t offset);
/* Only finds the cursor. */
Register emit_seek(Compiler *compiler, const Seek *seek, const Register *operands, uint32_t count, Label none);

/* For services. */

/* A node whose arguments the code unpacks: the way to return several terms. */
static inline Term tuple_of(Store *store, const Term *terms, unsigned count)
{
    Node *tuple = heap_node(&store->heap, SYMBOL_UNDER_WAY, SORT_UNIVERSAL, count);
    for (unsigned i = 0; i < count; i++)
        tuple->arguments[i] = terms[i];
    return (Term)tuple;
}

/* The subject as a sequence, in which the identity is no element. It is a safe point, since each loop begins here. */
static inline Term sequence_to_loop_over(Machine *machine, const Symbol *symbol, const Term *subject)
{
    machine->refunds++;
    if (--machine->fuel < 0 || machine->store.heap.next > machine->store.heap.limit)
        machine_poll(machine);
    return as_sequence(symbol, *subject);
}

/* In bags.c. */

void emit_match_bag(Matching *matching, const CompiledPattern *pattern, Register subject);
/* Matches the arguments that take one element each. If `pinned` is one of them, it takes the element in `start`. */
const Remainder *emit_match_elements(Matching *matching, const CompiledPattern *pattern, Register subject,
                                     size_t pinned, Register start);
Expression *expression_of_remainder(Compiler *compiler, const Remainder *remainder);
/* The value of an AC term that only puts back in a remainder what was taken from it. REGISTER_NONE for any other. */
Register emit_put_back(Compiler *compiler, const Expression *application);
/* The value of an AC term that adds to a remainder, by one change to the whole. REGISTER_NONE if it is no such term. */
Register emit_bag_change(Compiler *compiler, const Expression *application);

/* In lists.c. */

void emit_match_list(Matching *matching, const CompiledPattern *pattern, Register subject);
/* Matches neighbours anywhere in the subject, where the pattern has no variadic argument. `junction` has the terms that
 * it was just joined from, or is NULL if it is a normal form. `rest` gets what is left before and after. */
void emit_match_stretch(Matching *matching, const CompiledPattern *pattern, Register subject, const Register *junction,
                        Expression **rest);

/* In newcomer.c. */

/* What the rules of an AC operator all need to know of the term that they are tried on. REGISTER_NONE for any other. */
Register emit_start(Compiler *compiler, const Operator *callee, Expression *const *arguments,
                    const Expression *combined);
/* The registers from `start` on. */
enum { START_MODE, START_LENGTH, START_DISJOINT, START_INDEX, START_ELEMENT, START_SIZE };

/* In equation.c. For a rule that a net cannot match. It returns if the rule applies, and else goes on or jumps to
 * `failure`. */
void emit_equation(Compiler *compiler, const Rule *rule, size_t number, Subject subject, Label failure);
