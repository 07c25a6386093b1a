#include "tram/syntax/printer.h"

#include <assert.h>

#include "tram/syntax/grammar.h"
#include "tram/theory/sequence.h"

typedef struct {
    Text *text;
    const Signature *signature;
    Names variables; /* those whose sort has been shown */
    Style style;
} Printer;

/* A place in a term is known by the least precedence that is parenthesised there. */
enum { ENCLOSE_ALL = -1, ENCLOSE_NONE = PRECEDENCE_ANY };

static inline void print(Printer *printer, Term term, int enclose);

static const Language *language_of(const Printer *printer)
{
    return printer->signature->module->language;
}

static bool omits_parentheses(const Printer *printer)
{
    return language_of(printer)->spelling.omits_parentheses;
}

static void put(Printer *printer, char byte)
{
    text_append(printer->text, &byte, 1);
}

/* Names are short, and a large term has millions of them, so this loop is faster than strlen and memcpy. */
static inline void put_name(Printer *printer, const char *name)
{
    Text *text = printer->text;
    char *bytes = text->bytes;
    size_t length = text->length, capacity = text->capacity;
    while (*name && length + 1 < capacity)
        bytes[length++] = *name++;
    text->length = length;
    if (*name)
        text_add(text, name);
}

/* 0.1 and 2.0E7, for Lisp's 0.1d0 and 2.0d7. */
static void print_plain_float(Printer *printer, Term term)
{
    Text text = {0};
    literal_print(&text, term);
    const char *digits = text_string(&text), *mark = strchr(digits, 'd');
    text_append(printer->text, digits, (size_t)(mark - digits));
    if (!spells(mark, "d0"))
        text_format(printer->text, "E%s", mark + 1);
}

/* In CafeOBJ, only a variable that is declared on the fly shows its sort. */
static bool shows_sort(const Printer *printer, const Literal *variable)
{
    if (printer->style.variable_sorts || !language_of(printer)->terms.declares_variables)
        return printer->style.variable_sorts;
    for (const Module *layer = printer->signature->module; layer; layer = layer->base) {
        for (size_t i = 0; i < layer->variables.capacity; i++) {
            const Variable *declared = layer->variables.entries[i].value;
            if (declared && spells(declared->name, variable->bytes))
                return signature_sort(printer->signature, declared->sort) != variable->sort;
        }
    }
    return true;
}

static void print_literal(Printer *printer, Term term)
{
    if (term_symbol(term) == SYMBOL_FLOAT && !language_of(printer)->spelling.has_lisp_floats)
        print_plain_float(printer, term);
    else if (term_symbol(term) == SYMBOL_STRING && !language_of(printer)->lexis.has_strings)
        text_append(printer->text, term_literal(term)->bytes, term_literal(term)->length);
    else
        literal_print(printer->text, term);
    if (term_symbol(term) != SYMBOL_VARIABLE || !shows_sort(printer, term_literal(term)))
        return;
    const char *sort = printer->signature->sorts.items[term_literal(term)->sort].name;
    size_t known = printer->variables.count;
    name_of(&printer->variables, format_string("%s:%s", term_literal(term)->bytes, sort));
    if (printer->variables.count > known)
        text_format(printer->text, ":%s", sort);
}

/* What printing needs to know of a mixfix application. */
typedef struct {
    int precedence;
    int first, last, inner; /* the places of its arguments */
} Layout;

static int place_in_prefix(const Printer *printer)
{
    return !omits_parentheses(printer) || printer->style.parentheses ? ENCLOSE_ALL : ENCLOSE_NONE;
}

/* OBJ3 leaves out the parentheses that precedence makes plainly needless. */
__attribute__((noinline)) static Layout layout_of(const Printer *printer, const Symbol *symbol, Term term)
{
    const Notation *notation = symbol->notation;
    if (!omits_parentheses(printer) || printer->style.parentheses)
        return (Layout){0, ENCLOSE_ALL, ENCLOSE_ALL, ENCLOSE_ALL};
    if (!notation->holes)
        return (Layout){0, ENCLOSE_NONE, ENCLOSE_NONE, ENCLOSE_NONE};
    const Overload *overload = symbol->overloads.items;
    while (overload < &LAST(symbol->overloads) &&
           !sort_at_most(printer->signature, term_node(term)->sort, overload->result))
        overload++;
    Form form = form_of(printer->signature, symbol, overload->declaration);
    Layout layout = {form.precedence, notation->parts.items[0] ? ENCLOSE_NONE : form.left_bound,
                     LAST(notation->parts) ? ENCLOSE_NONE : form.right_bound, ENCLOSE_NONE};
    if (symbol->arity == 1 && layout.first < layout.last)
        layout.last = layout.first;
    return layout;
}

/* The space before a part of a mixfix operator, other than the first. */
static void print_gap(Printer *printer, const Notation *notation, size_t part)
{
    Name before = notation->parts.items[part - 1], after = notation->parts.items[part];
    if (!omits_parentheses(printer) || !((before && strchr("([{,", *before)) || (after && strchr("([{,}])", *after))))
        put(printer, ' ');
}

/* Prints an application of a prefix operator, up to its last argument. */
static inline void print_prefix(Printer *printer, const Symbol *symbol, int enclose, const Term *arguments)
{
    put_name(printer, symbol->notation->name);
    put(printer, '(');
    for (unsigned i = 0; i + 1 < symbol->arity; i++) {
        print(printer, arguments[i], enclose);
        put(printer, ',');
    }
}

/* Prints an application up to its last argument. Returns the index of the part after that argument. */
static size_t print_opening(Printer *printer, const Symbol *symbol, const Layout *layout, const Term *arguments)
{
    const Notation *notation = symbol->notation;
    if (!notation->holes) {
        print_prefix(printer, symbol, layout->inner, arguments);
        return 0;
    }
    for (size_t part = 0, argument = 0;; part++) {
        if (notation->parts.items[part])
            text_add(printer->text, notation->parts.items[part]);
        else if (argument + 1 < symbol->arity)
            print(printer, arguments[argument++], part ? layout->inner : layout->first);
        else
            return part + 1;
        print_gap(printer, notation, part + 1);
    }
}

static void print_closing(Printer *printer, const Notation *notation, size_t part)
{
    if (!notation->holes) {
        put(printer, ')');
        return;
    }
    for (; part < notation->parts.count; part++) {
        print_gap(printer, notation, part);
        text_add(printer->text, notation->parts.items[part]);
    }
}

/* A chain that is not reduced yet has parts with its own symbol on top. OBJ3 writes it flat all the same. */
static int place_in_chain(const Symbol *symbol, Term element, int enclose)
{
    return enclose != ENCLOSE_ALL && term_symbol(term_follow(element)) == symbol->id ? ENCLOSE_NONE : enclose;
}

/* The elements are grouped to the right, which OBJ3 does not show. */
static void print_sequence(Printer *printer, const Symbol *symbol, const Layout *layout, Term sequence)
{
    assert(symbol->arity == 2);
    size_t length = sequence_length(symbol, sequence), rest = 0;
    bool grouped = symbol->notation->holes && layout->inner == ENCLOSE_ALL;
    for (size_t i = 0; i + 1 < length; i++) {
        if (i && grouped)
            put(printer, '(');
        Term element = sequence_at(symbol, sequence, i);
        Layout here = *layout;
        here.first = place_in_chain(symbol, element, layout->first);
        rest = print_opening(printer, symbol, &here, (Term[]){element, TERM_NONE});
    }
    Term last = sequence_at(symbol, sequence, length - 1);
    print(printer, last, place_in_chain(symbol, last, layout->last));
    for (size_t i = length - 1; i-- > 0;) {
        print_closing(printer, symbol->notation, rest);
        if (i && grouped)
            put(printer, ')');
    }
}

/* Loops down the last argument for as long as only parentheses are owed, as in a list or a numeral.
 * With `qualified`, the top has its qualifier already. */
static void print_spine(Printer *printer, Term term, int enclose, bool qualified)
{
    size_t owed = 0;
    for (stack_check();; qualified = false) {
        term = term_follow(term);
        if (symbol_is_literal(term_symbol(term))) {
            print_literal(printer, term);
            break;
        }
        const Symbol *symbol = printer->signature->symbols[term_symbol(term)];
        if (symbol && symbol->needs_qualifier && !qualified) {
            put(printer, '(');
            print_spine(printer, term, ENCLOSE_NONE, true);
            text_format(printer->text, ").%s", symbol->overloads.items[0].declaration->owner->name);
            break;
        }
        if (!symbol || !symbol->arity) {
            put_name(printer, symbol ? symbol->notation->name : "...");
            break;
        }
        const Term *arguments = term_node(term)->arguments;
        if (symbol->retract) {
            if (!printer->style.no_retracts) {
                text_format(printer->text, "r:%s>%s(", term_literal(arguments[1])->bytes,
                            term_literal(arguments[2])->bytes);
                owed++;
                enclose = ENCLOSE_NONE;
            }
            term = arguments[0];
            continue;
        }
        const Notation *notation = symbol->notation;
        if (!notation->holes && !(symbol->theory & THEORY_ASSOC)) {
            enclose = place_in_prefix(printer);
            print_prefix(printer, symbol, enclose, arguments);
            term = arguments[symbol->arity - 1];
            owed++;
            continue;
        }
        Layout layout = layout_of(printer, symbol, term);
        if (notation->holes && layout.precedence >= enclose) {
            put(printer, '(');
            owed++;
        }
        if (symbol->theory & THEORY_ASSOC) {
            print_sequence(printer, symbol, &layout, term);
            break;
        }
        size_t rest = print_opening(printer, symbol, &layout, arguments);
        term = arguments[symbol->arity - 1];
        enclose = layout.last;
        if (rest < notation->parts.count) {
            print(printer, term, enclose);
            print_closing(printer, notation, rest);
            break;
        }
    }
    for (; owed; owed--)
        put(printer, ')');
}

static inline void print(Printer *printer, Term term, int enclose)
{
    const Symbol *constant =
        term_is_node(term) || term_is_small(term) ? NULL : printer->signature->symbols[term_symbol(term)];
    if (constant && !constant->needs_qualifier)
        put_name(printer, constant->notation->name);
    else
        print_spine(printer, term, enclose, false);
}

void print_styled(Text *text, const Signature *signature, Term term, Style style)
{
    if (signature->module->language->print_term) {
        signature->module->language->print_term(text, signature, term);
        return;
    }
    Printer printer = {text, signature, .style = style};
    print(&printer, term, style.parentheses && omits_parentheses(&printer) ? ENCLOSE_ALL : ENCLOSE_NONE);
}

void print_term(Text *text, const Signature *signature, Term term)
{
    print_styled(text, signature, term, (Style){0});
}

void print_argument(Text *text, const Signature *signature, Term term)
{
    print(&(Printer){text, .signature = signature}, term, ENCLOSE_ALL);
}

void print_sorted(Text *text, const Signature *signature, Term term)
{
    text_add(text, "(");
    print_term(text, signature, term);
    text_add(text, "):");
    text_add(text, signature->sorts.items[term_sort(signature, term_follow(term))].name);
}

static void print_side(Printer *printer, const char *before, const Pattern *side)
{
    text_add(printer->text, before);
    print(printer, term_of_pattern(signature_import(printer->signature, side)),
          omits_parentheses(printer) ? ENCLOSE_NONE : ENCLOSE_ALL);
}

void print_axiom(Text *text, const Signature *signature, const Axiom *axiom)
{
    if (signature->module->language->print_axiom) {
        signature->module->language->print_axiom(text, signature, axiom);
        return;
    }
    Printer printer = {text, .signature = signature};
    printer.style.variable_sorts = language_of(&printer)->terms.declares_variables;
    bool label_comes_first = language_of(&printer)->spelling.label_comes_first;
    if (axiom->label && label_comes_first)
        text_format(text, "[%s] ", axiom->label);
    text_format(text, "%s%s%s", axiom->behavioural ? "b" : "", axiom->condition ? "c" : "",
                axiom->transition ? "trans" : "eq");
    if (axiom->label && !label_comes_first)
        text_format(text, " [%s]:", axiom->label);
    print_side(&printer, " ", axiom->left);
    print_side(&printer, axiom->transition ? " => " : " = ", axiom->right);
    if (axiom->condition)
        print_side(&printer, " if ", axiom->condition);
    const Brackets *brackets = &language_of(&printer)->spelling.attributes;
    if (axiom->otherwise)
        text_format(text, " %sowise%c", brackets->open, brackets->close[0]);
}

const char *notation_spelling(const Notation *notation)
{
    Text text = {0};
    EACH (part, notation->parts) {
        bool spaced = part && part_index && notation->parts.items[part_index - 1];
        text_format(&text, "%s%s", spaced ? " " : "", part ? part : "_");
    }
    return text_string(&text);
}
