#include "tram/coordinate/chemical/operations.h"

#include "tram/machine/state.h"

#include <math.h>

enum { ATOMS_SHOWN_BYTES = 300 };

/* Misfits. */

Term note_misfit(Chemistry *chemistry, const char *operation, const Term *operands, unsigned count)
{
    if (chemistry->trouble)
        return TERM_FALSE;
    chemistry->trouble = TROUBLE_MISFIT;
    chemistry->misfit = (Misfit){operation, .count = count};
    for (unsigned i = 0; i < count && i < MISFIT_TYPES_MOST; i++)
        chemistry->misfit.types[i] = operands[i] == term_of_small(0) ? "0" : molecule_sort_name(chemistry, operands[i]);
    return TERM_FALSE;
}

bool did_fit(Chemistry *chemistry)
{
    Trouble trouble = chemistry->trouble;
    if (trouble == TROUBLE_MISFIT)
        chemistry->trouble = TROUBLE_NONE;
    return !trouble;
}

static void describe_reaction(Text *text, const Chemistry *chemistry, const ChemicalRule *rule, Term reactants)
{
    Text atoms = {0};
    print_reactants(&atoms, chemistry, reactants);
    text_format(text, "%s fails on %s: ", rule->is_named ? format_string("the rule '%s'", rule->name) : "this rule",
                text_abridged(&atoms, ATOMS_SHOWN_BYTES));
}

static void describe_misfit(Text *text, const Misfit *misfit)
{
    text_format(text, "'%s' cannot be applied to %s", misfit->operation, misfit->count ? misfit->types[0] : "nothing");
    for (unsigned i = 1; i < misfit->count && i < MISFIT_TYPES_MOST; i++)
        text_format(text, "%s%s", i + 1 == misfit->count ? " and " : ", ", misfit->types[i]);
    if (misfit->count > MISFIT_TYPES_MOST)
        text_add(text, " and more");
}

void blame_misfit(Chemistry *chemistry, Term reactants)
{
    if (chemistry->trouble != TROUBLE_MISFIT)
        return;
    Text text = {0};
    const ChemicalRule *rule = NULL;
    if (reactants != TERM_FALSE) {
        rule = rule_in_atom(chemistry, term_node(reactants)->arguments[POSITION_RULE]);
        describe_reaction(&text, chemistry, rule, reactants);
    }
    describe_misfit(&text, &chemistry->misfit);
    chemistry->failure = (Failure){text_string(&text), rule};
    chemistry->trouble = TROUBLE_FAILURE;
}

static Term or_misfit(Term result, const Symbol *symbol, const Term *operands)
{
    return result ? result : note_misfit(chemistry_at(symbol), symbol->primitive->name, operands, symbol->arity);
}

/* Numbers. */

static bool is_float(Term atom)
{
    return term_symbol(atom) == SYMBOL_FLOAT;
}

bool is_number(Term atom)
{
    return term_is_rational(atom) || is_float(atom);
}

static double float_of(Term number)
{
    if (term_is_small(number))
        return (double)term_small(number);
    return is_float(number) ? literal_float(number) : mpq_get_d(literal_rational(number, &(RationalView){0}));
}

/* HOCL makes none, but a function of Maude's may. */
static bool is_infinite(Term atom)
{
    return is_float(atom) && isinf(literal_float(atom));
}

/* A finite float is a fraction whose denominator is a power of two. */
static Term exact_value(Term atom)
{
    if (!is_float(atom) || is_infinite(atom))
        return atom;
    mpq_t value;
    mpq_init(value);
    mpq_set_d(value, literal_float(atom));
    return literal_take_rational(value);
}

int compare_numbers(Term left, Term right)
{
    if (is_float(left) && is_float(right))
        return ORDER(literal_float(left), literal_float(right));
    if (is_infinite(left))
        return ORDER(literal_float(left), 0);
    if (is_infinite(right))
        return ORDER(0, literal_float(right));
    return literal_compare(exact_value(left), exact_value(right));
}

uint64_t atom_hash(Store *store, Term atom)
{
    return term_hash(store, exact_value(atom));
}

/* The standard modules' primitive of that name, on two exact numbers or else on two floats. */
static Term calculate(Store *store, const char *name, Term left, Term right)
{
    if (!is_number(left) || !is_number(right))
        return TERM_NONE;
    if (is_float(left) != is_float(right)) {
        if (!isfinite(float_of(left)) || !isfinite(float_of(right)))
            return TERM_NONE;
        left = literal_of_float(float_of(left));
        right = literal_of_float(float_of(right));
    }
    return primitive_named(name)->apply(store, (Term[]){left, right});
}

static int sign_of(Term number)
{
    int order = compare_numbers(number, term_of_small(0));
    return ORDER(order, 0);
}

/* The standard remainder has the dividend's sign. */
static Term modulo(Store *store, Term dividend, Term divisor)
{
    Term rest = calculate(store, "remainder", dividend, divisor);
    return rest && sign_of(rest) == -sign_of(divisor) ? calculate(store, "add", rest, divisor) : rest;
}

static bool are_integers(const Term *operands)
{
    return term_is_integer(operands[0]) && term_is_integer(operands[1]);
}

static Term quotient(Store *store, const Term *operands)
{
    if (!are_integers(operands))
        return calculate(store, "divide", operands[0], operands[1]);
    Term rest = modulo(store, operands[0], operands[1]);
    return rest ? calculate(store, "quotient", calculate(store, "subtract", operands[0], rest), operands[1]) : rest;
}

static Term divides(Store *store, const Term *operands)
{
    return are_integers(operands) ? calculate(store, "divides", operands[0], operands[1]) : TERM_NONE;
}

static Term range(Store *store, const Symbol *symbol, const Term *operands)
{
    const Symbol *constructor = chemistry_at(symbol)->core[CORE_RANGE]->symbol;
    return are_integers(operands) ? store_node(store, constructor, operands, 0) : TERM_NONE;
}

/* Comparisons. */

static bool are_equal(Store *store, const Term *operands)
{
    if (is_number(operands[0]) && is_number(operands[1]))
        return compare_numbers(operands[0], operands[1]) == 0;
    return term_equal(store, operands[0], operands[1]);
}

static bool are_ordered(const Term *operands)
{
    return (is_number(operands[0]) && is_number(operands[1])) ||
           (term_symbol(operands[0]) == SYMBOL_STRING && term_symbol(operands[1]) == SYMBOL_STRING);
}

static int order_of(const Term *operands)
{
    return is_number(operands[0]) ? compare_numbers(operands[0], operands[1])
                                  : literal_compare(operands[0], operands[1]);
}

/* The primitives. */

/* One whose result is `expression`, in the operands `x`. TERM_NONE is a misfit. */
#define OPERATION(name, expression)                                                                                    \
    static Term name(Store *store, const Symbol *symbol, const Term *x)                                                \
    {                                                                                                                  \
        (void)store;                                                                                                   \
        return or_misfit(expression, symbol, x);                                                                       \
    }
#define COMPARISON(name, relation) OPERATION(name, are_ordered(x) ? term_of_truth(order_of(x) relation 0) : TERM_NONE)

OPERATION(do_add, calculate(store, "add", x[0], x[1]))
OPERATION(do_subtract, calculate(store, "subtract", x[0], x[1]))
OPERATION(do_multiply, calculate(store, "multiply", x[0], x[1]))
OPERATION(do_negate, calculate(store, "subtract", term_of_small(0), x[0]))
OPERATION(do_divide, quotient(store, x))
OPERATION(do_modulo, modulo(store, x[0], x[1]))
OPERATION(do_divides, divides(store, x))
OPERATION(do_range, range(store, symbol, x))
OPERATION(do_equal, term_of_truth(are_equal(store, x)))
OPERATION(do_unequal, term_of_truth(!are_equal(store, x)))
COMPARISON(do_less, <)
COMPARISON(do_at_most, <=)
COMPARISON(do_greater, >)
COMPARISON(do_at_least, >=)
OPERATION(do_not, term_is_truth(x[0]) ? term_of_truth(x[0] == TERM_FALSE) : TERM_NONE)
OPERATION(do_truth, term_is_truth(x[0]) ? x[0] : TERM_NONE)
OPERATION(do_is_integer, term_of_truth(term_is_integer(x[0])))
OPERATION(do_is_truth, term_of_truth(term_is_truth(x[0])))
OPERATION(do_is_float, term_of_truth(is_float(x[0])))
OPERATION(do_is_string, term_of_truth(term_symbol(x[0]) == SYMBOL_STRING))

/* A shortcut with one operand gets it twice, so `x and x` checks that x is a truth value. */
static const ChemicalOperation operations[] = {
    {{"+", .call_host = do_add, .shortcut = SHORTCUT_ADD}, 2, false},
    {{"-", .call_host = do_subtract, .shortcut = SHORTCUT_SUBTRACT}, 2, false},
    {{"*", .call_host = do_multiply, .shortcut = SHORTCUT_MULTIPLY}, 2, false},
    {{"/", .call_host = do_divide, .shortcut = SHORTCUT_FLOOR_QUOTIENT}, 2, false},
    {{"mod", .call_host = do_modulo, .shortcut = SHORTCUT_MODULO}, 2, false},
    {{"-", .call_host = do_negate}, 1, false},
    {{"..", .call_host = do_range}, 2, false},
    {{"div", .call_host = do_divides, .shortcut = SHORTCUT_DIVIDES}, 2, true},
    {{"==", .call_host = do_equal, .shortcut = SHORTCUT_SAME}, 2, true},
    {{"!=", .call_host = do_unequal, .shortcut = SHORTCUT_DIFFERENT}, 2, true},
    {{"<", .call_host = do_less, .shortcut = SHORTCUT_LESS}, 2, true},
    {{"<=", .call_host = do_at_most, .shortcut = SHORTCUT_AT_MOST}, 2, true},
    {{">", .call_host = do_greater, .shortcut = SHORTCUT_GREATER}, 2, true},
    {{">=", .call_host = do_at_least, .shortcut = SHORTCUT_AT_LEAST}, 2, true},
    {{"not", .call_host = do_not, .shortcut = SHORTCUT_NOT}, 1, true},
    {{"and", .call_host = do_truth, .shortcut = SHORTCUT_AND}, 1, true},
    {{"or", .call_host = do_truth, .shortcut = SHORTCUT_AND}, 1, true},
};

const ChemicalOperation *operation_of(const char *sign, size_t arity)
{
    const ChemicalOperation *operation = operations;
    while (operation->arity != arity || !spells(operation->primitive.name, sign))
        operation++;
    return operation;
}

const Primitive *builtin_type(const char *name)
{
    static const Primitive types[] = {{"int", .call_host = do_is_integer, .shortcut = SHORTCUT_IS_INTEGER},
                                      {"bool", .call_host = do_is_truth},
                                      {"float", .call_host = do_is_float},
                                      {"string", .call_host = do_is_string}};
    for (size_t i = 0; i < LENGTH(types); i++)
        if (spells(types[i].name, name))
            return &types[i];
    return NULL;
}

static Term holds(Store *store, const Symbol *symbol, const Term *operands)
{
    Chemistry *chemistry = chemistry_at(symbol);
    machine_of(store)->refunds++;
    if (!did_fit(chemistry) || operands[0] != TERM_TRUE)
        return TERM_FALSE;
    if (!chemistry->skips)
        return TERM_TRUE;
    chemistry->skips--;
    return TERM_FALSE;
}

static Term refuse(Store *store, const Symbol *symbol, const Term *operands)
{
    const Node *call = term_node(operands[0]);
    Term function = call->arguments[0];
    Chemistry *chemistry = chemistry_at(symbol);
    bool is_named = !term_is_node(function) && !term_is_small(function) && !rule_in_atom(chemistry, function);
    const char *name =
        is_named ? store_symbol(store, function)->notation->name : molecule_sort_name(chemistry, function);
    return note_misfit(chemistry, name, call->arguments + 1, call->size - 1U);
}

const Primitive holds_primitive = {"holds", .call_host = holds};
const Primitive refuse_primitive = {"refuse", .call_host = refuse};
