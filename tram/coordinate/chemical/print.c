/* Prints atoms and molecules. A solution has its numbers first, by value, and then the rest in the order of their text.
 */
#include "tram/coordinate/chemical/operations.h"
#include "tram/syntax/printer.h"
#include "tram/theory/sequence.h"

#include <math.h>
#include <stdlib.h>

static const Generated *generated_at(const Chemistry *chemistry, Term atom)
{
    const Symbol *symbol = chemistry->module->signature->symbols[term_symbol(atom)];
    return symbol ? generated_of(chemistry, symbol->overloads.items[0].declaration) : NULL;
}

static bool is_bag(const Chemistry *chemistry, Term term)
{
    return is_core(chemistry, term, CORE_NOTHING) || is_core(chemistry, term, CORE_ONE) ||
           is_core(chemistry, term, CORE_BAG);
}

const char *molecule_sort_name(const Chemistry *chemistry, Term molecule)
{
    static const char *const literals[SYMBOL_FIRST_FREE] = {[SYMBOL_BIG_INTEGER] = "Int",
                                                            [SYMBOL_FLOAT] = "Float",
                                                            [SYMBOL_STRING] = "String",
                                                            [SYMBOL_FALSE] = "Bool",
                                                            [SYMBOL_TRUE] = "Bool"};
    SymbolId id = term_symbol(molecule);
    if (id < SYMBOL_FIRST_FREE && literals[id])
        return literals[id];
    if (!generated_at(chemistry, molecule))
        return chemistry->module->signature->sorts.items[term_sort(chemistry->module->signature, molecule)].name;
    if (rule_in_atom(chemistry, molecule))
        return "Rule";
    if (is_core(chemistry, molecule, CORE_PAIR))
        return "Pair";
    if (is_core(chemistry, molecule, CORE_SOLUTION))
        return "Solution";
    bool is_many = is_bag(chemistry, molecule) || is_core(chemistry, molecule, CORE_BOTH) ||
                   is_core(chemistry, molecule, CORE_RANGE);
    return is_many ? "Molecule" : "Constant";
}

static int compare_number_entries(const void *left, const void *right)
{
    Term one = *(const Term *)left, other = *(const Term *)right;
    int order = compare_numbers(one, other);
    return order ? order : ORDER(term_symbol(one), term_symbol(other));
}

typedef struct {
    size_t start, length;
} Slice;

static int compare_slices(const void *left, const void *right, void *bytes)
{
    const Slice *one = left, *other = right;
    int order = memcmp((char *)bytes + one->start, (char *)bytes + other->start,
                       one->length < other->length ? one->length : other->length);
    return order ? order : ORDER(one->length, other->length);
}

static void print_in_order(Text *text, const Chemistry *chemistry, const Term *atoms, size_t count)
{
    /* So a list of nested solutions is not copied at each level. */
    if (count == 1) {
        print_molecule(text, chemistry, *atoms);
        return;
    }
    Text texts = {0};
    Slice *slices = allocate_bytes((count + 1) * sizeof(Slice));
    for (size_t i = 0; i < count; i++) {
        slices[i].start = texts.length;
        print_molecule(&texts, chemistry, atoms[i]);
        slices[i].length = texts.length - slices[i].start;
    }
    qsort_r(slices, count, sizeof(Slice), compare_slices, texts.bytes);
    for (size_t i = 0; i < count; i++) {
        text_add(text, i ? ", " : "");
        text_append(text, texts.bytes + slices[i].start, slices[i].length);
    }
}

static void print_bag(Text *text, const Chemistry *chemistry, Term bag)
{
    const Symbol *symbol = chemistry->core[CORE_BAG]->symbol;
    if (is_core(chemistry, bag, CORE_NOTHING))
        return;
    size_t count = sequence_length(symbol, bag), numbers = 0;
    Term *atoms = allocate_bytes(count * sizeof(Term));
    sequence_copy(symbol, bag, 0, count, atoms);
    for (size_t i = 0; i < count; i++) {
        Term atom = atoms[i] = term_node(atoms[i])->arguments[0];
        if (is_number(atom)) {
            atoms[i] = atoms[numbers];
            atoms[numbers++] = atom;
        }
    }
    qsort(atoms, numbers, sizeof(Term), compare_number_entries);
    for (size_t i = 0; i < numbers; i++) {
        print_molecule(text, chemistry, atoms[i]);
        text_add(text, i + 1 < count ? ", " : "");
    }
    print_in_order(text, chemistry, atoms + numbers, count - numbers);
}

/* 0.1 and 2.0E7, whatever the language of the modules. */
static void print_float(Text *text, Term number)
{
    if (isinf(literal_float(number))) {
        text_add(text, literal_float(number) < 0 ? "-Infinity" : "Infinity");
        return;
    }
    Text lisp = {0};
    literal_print(&lisp, number);
    const char *digits = text_string(&lisp), *mark = strchr(digits, 'd');
    text_append(text, digits, (size_t)(mark - digits));
    if (!spells(mark, "d0"))
        text_format(text, "E%s", mark + 1);
}

static void print_between(Text *text, const Chemistry *chemistry, const Term *parts, const char *sign)
{
    print_molecule(text, chemistry, parts[0]);
    text_add(text, sign);
    print_molecule(text, chemistry, parts[1]);
}

static bool is_empty(const Chemistry *chemistry, Term molecule)
{
    stack_check();
    if (!is_core(chemistry, molecule, CORE_BOTH))
        return is_core(chemistry, molecule, CORE_NOTHING);
    return is_empty(chemistry, term_node(molecule)->arguments[0]) &&
           is_empty(chemistry, term_node(molecule)->arguments[1]);
}

static void print_both(Text *text, const Chemistry *chemistry, const Term *parts)
{
    if (is_empty(chemistry, parts[0]))
        print_molecule(text, chemistry, parts[1]);
    else if (is_empty(chemistry, parts[1]))
        print_molecule(text, chemistry, parts[0]);
    else
        print_between(text, chemistry, parts, ", ");
}

static void print_node(Text *text, const Chemistry *chemistry, Term term)
{
    const Term *parts = term_node(term)->arguments;
    if (is_core(chemistry, term, CORE_SOLUTION)) {
        text_add(text, "<");
        print_bag(text, chemistry, parts[0]);
        text_add(text, ">");
    } else if (is_core(chemistry, term, CORE_RESOURCE)) {
        text_add(text, "R");
        literal_print(text, parts[0]);
    } else if (is_core(chemistry, term, CORE_RANGE)) {
        print_between(text, chemistry, parts, " .. ");
    } else if (is_core(chemistry, term, CORE_BOTH)) {
        print_both(text, chemistry, parts);
    } else {
        print_bag(text, chemistry, term);
    }
}

void print_molecule(Text *text, const Chemistry *chemistry, Term molecule)
{
    stack_check();
    for (; is_core(chemistry, molecule, CORE_PAIR); molecule = term_node(molecule)->arguments[1]) {
        Term first = term_node(molecule)->arguments[0];
        bool nested = is_core(chemistry, first, CORE_PAIR);
        text_add(text, nested ? "(" : "");
        print_molecule(text, chemistry, first);
        text_add(text, nested ? "):" : ":");
    }
    const Generated *generated = generated_at(chemistry, molecule);
    if (term_symbol(molecule) == SYMBOL_FLOAT)
        print_float(text, molecule);
    else if (symbol_is_literal(term_symbol(molecule)))
        literal_print(text, molecule);
    else if (term_is_truth(molecule))
        text_add(text, molecule == TERM_TRUE ? "true" : "false");
    else if (!generated)
        print_term(text, chemistry->module->signature, molecule);
    else if (is_core(chemistry, molecule, CORE_NOTHING))
        text_add(text, "nothing");
    else if (!term_is_node(molecule) || rule_in_atom(chemistry, molecule))
        text_add(text, generated->declaration.notation.name);
    else
        print_node(text, chemistry, molecule);
}

void print_reactants(Text *text, const Chemistry *chemistry, Term reactants)
{
    const Node *tuple = term_node(reactants);
    for (unsigned i = POSITION_RULE + 1; i < tuple->size; i++) {
        text_add(text, i > POSITION_RULE + 1 ? ", " : "");
        print_molecule(text, chemistry, tuple->arguments[i]);
    }
    text_add(text, tuple->size > POSITION_RULE + 1 ? "" : "nothing");
}
