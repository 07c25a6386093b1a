/* HOCL's operations and types, as primitives.
 *
 * Invariant: each always gives a value, and a test gives true or false. One that does not fit its operands says so in
 * the chemistry's `trouble`. */
#pragma once
#include "tram/coordinate/chemical/chemistry.h"
#include "tram/theory/primitive.h"

typedef struct {
    Primitive primitive; /* its name is the sign */
    unsigned arity;
    bool is_test;
} ChemicalOperation;

/* `and` and `or` take one operand here, and only check that it is true or false. */
const ChemicalOperation *operation_of(const char *sign, size_t arity);
/* The test for `int`, `bool`, `float` or `string`. NULL for any other name. */
const Primitive *builtin_type(const char *name);

/* Whether a condition is true, did fit, and is not to be skipped. It forgets a misfit, for the sake of the next match.
 */
extern const Primitive holds_primitive;
/* Notes that a function does not fit its arguments. It takes a tuple of them all. */
extern const Primitive refuse_primitive;

/* Of a primitive that the lowering has declared. */
static inline Chemistry *chemistry_at(const Symbol *symbol)
{
    return ((const Generated *)symbol->overloads.items[0].declaration)->chemistry;
}

/* Returns a stand-in for the result. */
Term note_misfit(Chemistry *chemistry, const char *operation, const Term *operands, unsigned count);
/* Forgets a misfit, and returns whether there was no trouble. */
bool did_fit(Chemistry *chemistry);
/* Makes a misfit a failure. `reactants` is a tuple of the rule and its atoms, or false outside any rule. */
void blame_misfit(Chemistry *chemistry, Term reactants);

bool is_number(Term atom);
int compare_numbers(Term left, Term right);
/* The same for all atoms that are `==`, as 2 and 2.0 are. */
uint64_t atom_hash(Store *store, Term atom);
