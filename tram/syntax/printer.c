#include "tram/syntax/printer.h"

#include "tram/theory/sequence.h"

typedef struct {
    Text *text;
    const Signature *signature;
    Names variables; /* those whose sort has been shown */
} Printer;

static void print(Printer *printer, Term term, bool enclose);

static void put(Printer *printer, char byte)
{
    text_append(printer->text, &byte, 1);
}

static void print_literal(Printer *printer, Term term)
{
    literal_print(printer->text, term);
    if (term_symbol(term) != SYMBOL_VARIABLE)
        return;
    const char *sort = printer->signature->sorts.items[term_literal(term)->sort].name;
    size_t known = printer->variables.count;
    name_of(&printer->variables, format_string("%s:%s", term_literal(term)->bytes, sort));
    if (printer->variables.count > known)
        text_format(printer->text, ":%s", sort);
}

/* Prints an application up to its last argument. Returns the index of the part after that argument. */
static size_t print_opening(Printer *printer, const Symbol *symbol, const Term *arguments)
{
    const Notation *notation = symbol->notation;
    if (!notation->holes) {
        text_add(printer->text, notation->name);
        put(printer, '(');
        for (unsigned i = 0; i + 1 < symbol->arity; i++) {
            print(printer, arguments[i], true);
            put(printer, ',');
        }
        return 0;
    }
    for (size_t part = 0, argument = 0;; part++) {
        if (notation->parts.items[part])
            text_add(printer->text, notation->parts.items[part]);
        else if (argument + 1 < symbol->arity)
            print(printer, arguments[argument++], true);
        else
            return part + 1;
        put(printer, ' ');
    }
}

static void print_closing(Printer *printer, const Notation *notation, size_t part)
{
    if (!notation->holes) {
        put(printer, ')');
        return;
    }
    for (; part < notation->parts.count; part++) {
        put(printer, ' ');
        text_add(printer->text, notation->parts.items[part]);
    }
}

/* The elements are grouped to the right. */
static void print_sequence(Printer *printer, const Symbol *symbol, Term sequence)
{
    size_t length = sequence_length(symbol, sequence), rest = 0;
    bool mixfix = symbol->notation->holes;
    for (size_t i = 0; i + 1 < length; i++) {
        if (i && mixfix)
            put(printer, '(');
        rest = print_opening(printer, symbol, (Term[]){sequence_at(symbol, sequence, i), TERM_NONE});
    }
    print(printer, sequence_at(symbol, sequence, length - 1), true);
    for (size_t i = length - 1; i-- > 0;) {
        print_closing(printer, symbol->notation, rest);
        if (i && mixfix)
            put(printer, ')');
    }
}

/* Loops down the last argument for as long as only parentheses are owed, as in a list or a numeral. */
static void print(Printer *printer, Term term, bool enclose)
{
    size_t owed = 0;
    for (stack_check();; enclose = true) {
        term = term_follow(term);
        if (symbol_is_literal(term_symbol(term))) {
            print_literal(printer, term);
            break;
        }
        const Symbol *symbol = printer->signature->symbols[term_symbol(term)];
        if (!symbol || !symbol->arity) {
            text_add(printer->text, symbol ? symbol->notation->name : "...");
            break;
        }
        const Notation *notation = symbol->notation;
        if (enclose && notation->holes) {
            put(printer, '(');
            owed++;
        }
        if (symbol->theory & THEORY_ASSOC) {
            print_sequence(printer, symbol, term);
            break;
        }
        size_t rest = print_opening(printer, symbol, term_node(term)->arguments);
        term = term_node(term)->arguments[symbol->arity - 1];
        if (notation->holes && rest < notation->parts.count) {
            print(printer, term, true);
            print_closing(printer, notation, rest);
            break;
        }
        owed += !notation->holes;
    }
    for (; owed; owed--)
        put(printer, ')');
}

void print_term(Text *text, const Signature *signature, Term term)
{
    print(&(Printer){text, .signature = signature}, term, false);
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
    print(printer, term_of_pattern(signature_import(printer->signature, side)), true);
}

void print_axiom(Text *text, const Signature *signature, const Axiom *axiom)
{
    Printer printer = {text, .signature = signature};
    text_format(text, "%s%s%s", axiom->behavioural ? "b" : "", axiom->condition ? "c" : "",
                axiom->transition ? "trans" : "eq");
    if (axiom->label)
        text_format(text, " [%s]:", axiom->label);
    print_side(&printer, " ", axiom->left);
    print_side(&printer, axiom->transition ? " => " : " = ", axiom->right);
    if (axiom->condition)
        print_side(&printer, " if ", axiom->condition);
}

Term term_of_pattern(const Pattern *pattern)
{
    if (pattern->kind != PATTERN_APPLICATION)
        return store_leaf(pattern);
    if (!pattern->count)
        return TERM_CONSTANT(pattern->symbol->id);
    stack_check();
    Node *node = heap_lasting_node(pattern->symbol->id, pattern->sort, pattern->count);
    for (size_t i = 0; i < pattern->count; i++)
        node->arguments[i] = term_of_pattern(pattern->arguments[i]);
    return (Term)node;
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
