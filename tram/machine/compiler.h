/* The compiler's parts: an assembler, right sides (expression.c), and left sides (net.c).
 *
 * It makes one pass. What it knows on the way, such as which register holds
 * the value of a subterm, is on a trail, and is forgotten at a label as far
 * back as the first jump to it. Registers are freed in the same way. */
#pragma once
#include "tram/machine/service.h"

/* The expression for each variable of a rule. */
typedef struct {
    struct Expression **items;
    unsigned count;
} Environment;

/* What is left of an AC term once a match has taken some of its elements. */
typedef struct {
    const Symbol *symbol;
    Register whole;
    size_t count;
    const Register *indexes, *elements;
} Remainder;

/* A term that a routine may need. In an optimised plan, equal ones are one Expression. */
typedef struct Expression {
    const Symbol *symbol; /* NULL for a constant, and for what a register holds */
    Term constant;
    Register held;               /* it is here, perhaps unreduced */
    Register value;              /* it is here, reduced */
    Register only_builds;        /* unless REGISTER_NONE, all that is left of reducing it is to build constructors */
    struct Expression *unfolded; /* the right side that it is known to be rewritten to, or NULL */
    size_t growth;               /* the applications which that adds */
    const Instruction *recipe;   /* computes a part of a subject, when that is first needed */
    bool adds_to_remainder;      /* it is an AC term, and a remainder of that symbol is among its elements */
    const Remainder *remainder;  /* if the part is one */
    unsigned uses;
    const Pattern *source; /* with `environment`, what it was last made from */
    Environment environment;
    SortId tested; /* unless SORT_UNIVERSAL, a sort that this part of a subject is known to have */
    bool recurses;
    bool decided; /* it reduces to true or false */
    uint32_t count;
    struct Expression *arguments[];
} Expression;

/* Whether a register holds the term, but only in a form that may be unreduced, as for a lazy argument. */
static inline bool is_held_unreduced(const Expression *expression)
{
    return expression->held != REGISTER_NONE && expression->value == REGISTER_NONE;
}

typedef uint32_t Label;

typedef struct Compiler {
    Plan *plan;
    Routine *routine;
    Routine *whole; /* that which records the assumptions: this routine, or the one that it is a part of */
    VECTOR(Instruction) code;
    VECTOR(struct LabelState) labels;
    VECTOR(struct Fact) trail;
    Register registers;
    bool reachable;
    bool forking; /* the routine records its forks: see fork.h */

    Names keys;
    Map expressions;
    size_t lazy_uses; /* of terms that may be unreduced */
    const struct Unfolding *unfolding;
    unsigned unfoldings_left;
} Compiler;

/* In assemble.c. */

/* The routine's arguments are its first registers. `whole` may be NULL. */
Compiler compiler_open(Plan *plan, const Symbol *symbol, unsigned arity, Routine *whole);
Routine *compiler_close(Compiler *compiler);
/* Records the assumption. */
const Operator *consult(Compiler *compiler, const Symbol *symbol);

Register new_registers(Compiler *compiler, unsigned count);
/* Takes the operands from `operands` and `count`, which must last. */
void emit(Compiler *compiler, Instruction instruction);
/* The same, into a new register. */
Register emit_value(Compiler *compiler, Instruction instruction);
/* An instruction that calls a service. The operands are copied. */
Instruction serving(Opcode opcode, Service *service, const void *data, const Register *operands, uint32_t count);
Register emit_perform(Compiler *compiler, Service *service, const void *data, const Register *operands, uint32_t count);
/* For a service that reduces nothing, and never polls. */
Register emit_compute(Compiler *compiler, Service *service, const void *data, const Register *operands, uint32_t count);
#define OPERANDS(...)                                                                                                  \
    .operands = duplicate((Register[]){__VA_ARGS__}, sizeof((Register[]){__VA_ARGS__})),                               \
    .count = sizeof((Register[]){__VA_ARGS__}) / sizeof(Register)

Label new_label(Compiler *compiler);
/* Notes a jump to the label from here, and returns it. */
Label jump_to(Compiler *compiler, Label label);
/* Puts that many arguments of a node in new registers, and returns the first. */
Register emit_unpack(Compiler *compiler, Register node, unsigned width);
void emit_move(Compiler *compiler, Register target, Register source);
Register emit_constant(Compiler *compiler, Term constant);
/* Goes on if the instruction gives true. */
void emit_requirement(Compiler *compiler, Instruction test, Label failure);
/* Goes on if the term has the key, as term_key gives it. */
void emit_key_test(Compiler *compiler, Register subject, Term key, Label failure);
/* OP_IF or OP_UNLESS. */
void emit_test(Compiler *compiler, Opcode opcode, Register subject, Term constant, Label label);
void emit_jump(Compiler *compiler, Label label);
/* Goes on if the result is TERM_NONE. */
void emit_return_if_any(Compiler *compiler, Register result);
bool label_is_used(const Compiler *compiler, Label label);
/* Returns whether anything comes here. */
bool place_label(Compiler *compiler, Label label);

/* Sets an expression's `held` or `value`, for as long as the code that follows can rely on it. */
Register know(Compiler *compiler, Register *fact, Register holder);

/* In expression.c. */

Expression *expression_in(Compiler *compiler, Register holder, bool reduced);
/* A reduced term that the service is to compute, if it is ever needed. The service is as for emit_compute. */
Expression *expression_by_recipe(Compiler *compiler, Service *service, const void *data, const Register *operands,
                                 uint32_t count);
/* With no expression yet for any slot. */
Environment environment_new(unsigned count);
Expression *expression_of(Compiler *compiler, const Pattern *pattern, Environment slots);
Expression *expression_applying(Compiler *compiler, const Symbol *symbol, Expression *const *arguments);

/* Notes that a reduced subject is that application, so that a right side which repeats it need not build it. */
void reuse_subject(Compiler *compiler, const Symbol *symbol, Expression *const *arguments, Register subject);

/* Each emits code, and returns the register that it leaves the term in. */
Register emit_reduced(Compiler *compiler, Expression *expression);
Register emit_unreduced(Compiler *compiler, Expression *expression);
void emit_return(Compiler *compiler, Expression *expression);
/* Goes on if the condition reduces to true. */
void emit_condition(Compiler *compiler, Expression *condition, Label failure);

/* In unfold.c. */

/* Sets `unfolded` for a new application, if it can. */
void unfold(Compiler *compiler, Expression *call);
/* A call that is used in its own unfolding must be left as it is. */
void unfold_notice_use(Compiler *compiler, const Expression *expression);
/* What must be done before an unfolded call's right side takes its place. */
void emit_argument_work(Compiler *compiler, const Expression *application);

/* In net.c. */

/* Tries the operator's rules. Each that applies returns; otherwise control goes on.
 * `combined` is the canonical form of the arguments if the symbol combines them, else NULL. */
void emit_try(Compiler *compiler, const Operator *callee, Expression *const *arguments, Expression *combined);
/* Returns the primitive's result, if it has one. */
void emit_primitive(Compiler *compiler, const Operator *callee, Expression *const *arguments);
/* The registers of the terms as they are now known. */
Register *emit_operands(Compiler *compiler, Expression *const *arguments, unsigned count);

/* From here on the rule is certain to apply. */
void emit_commitment(Compiler *compiler, const Rule *rule);
/* Returns the right side, between what a match left before and after it. Either may be TERM_NONE at run time. */
void emit_extended(Compiler *compiler, const Symbol *symbol, Expression *right, Expression *before, Expression *after);

/* In compile.c. `whole` may be NULL. */
const CompiledRule *compile_rule(Plan *plan, const Rule *rule, size_t number, Routine *whole);

/* demand.c */
bool demands_late(Strategy strategy);
/* The operator as a try sees it once these steps are done. */
const Operator *operator_after(const Operator *callee, Strategy done);
