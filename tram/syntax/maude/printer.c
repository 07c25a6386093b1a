/* A term gets the parentheses that it needs to be read back, and no others. There are two reasons for a pair:
 *
 *     (a + b) * c     its precedence is too loose for its place
 *     (- a) + b       the operator beside it could be taken into its outermost argument, if `-_` is as loose as `_+_`
 *
 * It gets a sort, as in `(nil).List`, if another operator has its name and the kinds of its arguments, and what stands
 * around it does not tell its kind. */
#include "tram/syntax/maude/printer.h"
#include "tram/module/structured_name.h"
#include "tram/support/collector.h"
#include "tram/syntax/grammar.h"
#include "tram/syntax/printer.h"
#include "tram/theory/maude/literal.h"
#include "tram/theory/primitive.h"
#include "tram/theory/sequence.h"
#include "tram/theory/value.h"

/* What printing needs to know of a symbol. */
typedef struct {
    const Symbol *symbol;
    Form form;
    const Name *format; /* a word for each gap in its notation, or NULL */
    bool iterated;
    bool has_namesake, shares_arguments, shares_result; /* the last two speak of kinds */
} Layout;

/* An operator at one side of a term, with an argument place that faces it. */
typedef struct {
    int precedence;
    SortId kind; /* of that argument; SORT_UNIVERSAL if there is no such operator */
} Neighbour;

typedef struct {
    int bound; /* the loosest precedence that needs no parentheses */
    Neighbour left, right;
    bool kind_is_known;
} Setting;

typedef struct {
    Text *text;
    const Signature *signature;
    const Layout **layouts; /* by symbol */
    int indent;
} Printer;

static void print(Printer *printer, Term term, Setting setting);

static Setting enclosed(bool kind_is_known)
{
    return (Setting){PRECEDENCE_ANY, .kind_is_known = kind_is_known};
}

static SortId argument_kind(const Printer *printer, const Symbol *symbol, unsigned argument)
{
    return sort_kind(printer->signature, symbol->overloads.items[0].arguments[argument]);
}

static void compare_with_namesake(const Printer *printer, Layout *layout, const Symbol *other)
{
    const Symbol *symbol = layout->symbol;
    if (other == symbol || !other->overloads.count || other->internal || other->arity != symbol->arity)
        return;
    bool same = true;
    for (unsigned i = 0; i < symbol->arity; i++)
        same &= argument_kind(printer, symbol, i) == argument_kind(printer, other, i);
    layout->has_namesake = true;
    layout->shares_arguments |= same;
    layout->shares_result |= other->kind == symbol->kind;
}

static bool format_fits(const Name *format, const Notation *notation, unsigned arity)
{
    size_t count = 0;
    while (format && format[count])
        count++;
    return count == notation->parts.count + 1 && (notation->holes || !arity);
}

static const Layout *layout_of(Printer *printer, const Symbol *symbol)
{
    if (printer->layouts[symbol->id])
        return printer->layouts[symbol->id];
    Layout layout = {symbol, .form = form_of(printer->signature, symbol, symbol->overloads.items[0].declaration)};
    EACH (overload, symbol->overloads) {
        const Attributes *attributes = &overload.declaration->attributes;
        layout.format =
            format_fits(attributes->format, symbol->notation, symbol->arity) ? attributes->format : layout.format;
        layout.iterated |= attributes->iterated && symbol->arity == 1;
    }
    for (const Signature *layer = printer->signature; layer; layer = layer->base) {
        const Symbols *namesakes = map_get(&layer->by_name, symbol->notation->name);
        for (size_t i = 0; namesakes && i < namesakes->count; i++)
            compare_with_namesake(printer, &layout, namesakes->items[i]);
    }
    /* An operator on all kinds stands for one on each. */
    if (symbol->arity && !argument_kind(printer, symbol, symbol->arity - 1)) {
        layout.has_namesake = true;
        layout.shares_result = symbol->kind != SORT_UNIVERSAL;
    }
    layout.shares_arguments |=
        !symbol->arity && signature_has_literal(printer->signature, maude_literal_read(symbol->notation->name));
    return printer->layouts[symbol->id] = duplicate(&layout, sizeof layout);
}

/* Leaves. */

static void print_qualifier(Printer *printer, Term term)
{
    const Signature *signature = printer->signature;
    const char *name = signature->sorts.items[term_sort(signature, term)].name;
    if (*name == '[')
        text_format(printer->text, ").%.*s", (int)structured_name_length(name + 1), name + 1);
    else
        text_format(printer->text, ").%s", name);
}

static void print_variable(Printer *printer, const Literal *variable)
{
    const Signature *signature = printer->signature;
    const Map *declared = &signature->module->variables;
    /* One that stands for a variable of a refined sort is named as that is written: see program/membership.c. */
    bool stands_in = variable->bytes[0] == ' ';
    text_add(printer->text, variable->bytes + stands_in);
    if (stands_in)
        return;
    /* The variables of a standard module are its own affair. */
    for (size_t i = 0; !signature->module->standard && i < declared->capacity; i++) {
        const Variable *known = declared->entries[i].value;
        if (known && spells(known->name, variable->bytes) && signature_sort(signature, known->sort) == variable->sort)
            return;
    }
    text_format(printer->text, ":%s", signature->sorts.items[variable->sort].name);
}

static void print_literal(Printer *printer, Term term, bool kind_is_known)
{
    bool qualified = false;
    if (!kind_is_known && printer->signature->has_literal_names) {
        Text spelling = {0};
        maude_literal_print(&spelling, term);
        EACH (symbol, printer->signature->own_symbols)
            qualified |= !symbol->arity && spells(symbol->notation->name, text_string(&spelling));
    }
    text_add(printer->text, qualified ? "(" : "");
    maude_literal_print(printer->text, term);
    if (qualified)
        print_qualifier(printer, term);
}

/* Applications. */

static bool is_tight(Name part)
{
    return part && !part[1] && strchr("()[]{},", *part);
}

/* Returns whether the word of a `format` wrote any space. Colours are left out. */
static bool obey_format(Printer *printer, const char *word)
{
    size_t length = printer->text->length;
    for (; *word; word++) {
        switch (*word) {
        case '+': printer->indent++; break;
        case '-': printer->indent -= printer->indent > 0; break;
        case 'i': text_format(printer->text, "%*s", printer->indent, ""); break;
        case 's': text_add(printer->text, " "); break;
        case 't': text_add(printer->text, "\t"); break;
        case 'n': text_add(printer->text, "\n"); break;
        default: break;
        }
    }
    return printer->text->length != length;
}

/* What stands before a part of the notation or, after the last, at its end. */
static void print_gap(Printer *printer, const Layout *layout, size_t part)
{
    const Notation *notation = layout->symbol->notation;
    if (layout->format && obey_format(printer, layout->format[part]))
        return;
    if (part && part < notation->parts.count && !is_tight(notation->parts.items[part - 1]) &&
        !is_tight(notation->parts.items[part]))
        text_add(printer->text, " ");
}

/* Prints the tokens from `part` up to the next argument, or to the end. Returns the part after that argument. */
static size_t print_tokens(Printer *printer, const Layout *layout, size_t part)
{
    const Notation *notation = layout->symbol->notation;
    print_gap(printer, layout, part);
    while (part < notation->parts.count && notation->parts.items[part]) {
        text_add(printer->text, notation->parts.items[part++]);
        print_gap(printer, layout, part);
    }
    return part + 1;
}

typedef VECTOR(Term) Elements;

/* A term that has not been reduced yet has parts with its own symbol on top. */
static void collect_elements(const Symbol *symbol, Term term, Elements *elements)
{
    stack_check();
    term = term_follow(term);
    if (!term_has_top(term, symbol)) {
        PUSH(*elements, term);
        return;
    }
    for (size_t i = 0; i < sequence_length(symbol, term); i++)
        collect_elements(symbol, sequence_at(symbol, term, i), elements);
}

static Elements arguments_of(const Symbol *symbol, Term term)
{
    Elements elements = {0};
    if (symbol->theory & THEORY_ASSOC)
        collect_elements(symbol, term, &elements);
    else if (symbol->arity)
        elements = (Elements){term_node(term)->arguments, .count = symbol->arity};
    return elements;
}

static void print_prefix(Printer *printer, const Layout *layout, Elements arguments, bool kinds_are_known)
{
    print_tokens(printer, layout, 0);
    EACH (argument, arguments) {
        text_add(printer->text, argument_index ? ", " : "(");
        print(printer, argument,
              (Setting){printer->signature->module->language->terms.call_bound, .kind_is_known = kinds_are_known});
    }
    text_add(printer->text, arguments.count ? ")" : "");
}

/* `f^3(a)`. */
static void print_iterated(Printer *printer, const Symbol *symbol, Term term, bool kind_is_known)
{
    size_t count = 0;
    for (; term_has_top(term, symbol); count++)
        term = term_follow(term_node(term)->arguments[0]);
    text_format(printer->text, "%s^%zu(", notation_spelling(symbol->notation), count);
    print(printer, term, enclosed(kind_is_known));
    text_add(printer->text, ")");
}

static bool is_captured(const Printer *printer, const Symbol *symbol, unsigned argument, int bound, Neighbour neighbour)
{
    SortId kind = argument_kind(printer, symbol, argument);
    return neighbour.kind && neighbour.precedence <= bound && neighbour.kind == kind;
}

static bool needs_parentheses(const Printer *printer, const Layout *layout, Setting setting)
{
    const Symbol *symbol = layout->symbol;
    const Form *form = &layout->form;
    return setting.bound < form->precedence ||
           (!symbol->notation->parts.items[0] && is_captured(printer, symbol, 0, form->left_bound, setting.left)) ||
           (!LAST(symbol->notation->parts) &&
            is_captured(printer, symbol, symbol->arity - 1, form->right_bound, setting.right));
}

/* Of the argument that stands just before `part`. `outer` is the application's own. */
static Setting setting_within(const Printer *printer, const Layout *layout, size_t part, unsigned argument,
                              Setting outer)
{
    const Form *form = &layout->form;
    const Notation *notation = layout->symbol->notation;
    Neighbour own = {form->precedence, argument_kind(printer, layout->symbol, argument)};
    if (part == 1)
        return (Setting){form->left_bound, outer.left, own, outer.kind_is_known};
    if (part == notation->parts.count)
        return (Setting){form->right_bound, own, outer.right, outer.kind_is_known};
    Setting setting = enclosed(outer.kind_is_known);
    if (form->gather)
        setting.bound = gather_bound(form->gather[argument], form->precedence);
    return setting;
}

/* The elements of an assoc term are grouped to the right, in parentheses only if they would be read otherwise. */
static void print_mixfix(Printer *printer, const Layout *layout, Elements arguments, Setting setting)
{
    const Form *form = &layout->form;
    unsigned last = layout->symbol->arity - 1;
    bool grouped = form->right_bound < form->precedence && form->left_bound < form->precedence;
    size_t part = 0;
    EACH (argument, arguments) {
        bool is_last = argument_index + 1 == arguments.count, starts_again = argument_index >= last && !is_last;
        part = print_tokens(printer, layout, part);
        if (starts_again) {
            text_add(printer->text, grouped ? "(" : "");
            part = print_tokens(printer, layout, 0);
        }
        unsigned place = starts_again ? 0 : is_last ? last : (unsigned)argument_index;
        print(printer, argument, setting_within(printer, layout, part, place, setting));
    }
    for (size_t i = last; i < arguments.count; i++) {
        print_tokens(printer, layout, part);
        text_add(printer->text, grouped && i + 1 < arguments.count ? ")" : "");
    }
}

static void print_application(Printer *printer, const Layout *layout, Term term, Setting setting)
{
    const Symbol *symbol = layout->symbol;
    bool qualified = layout->shares_arguments && !setting.kind_is_known;
    bool kinds_are_known = !layout->has_namesake || (!layout->shares_result && (setting.kind_is_known || qualified));
    text_add(printer->text, qualified ? "(" : "");
    if (layout->iterated && term_has_top(term_follow(term_node(term)->arguments[0]), symbol)) {
        print_iterated(printer, symbol, term, kinds_are_known);
    } else if (!symbol->notation->holes) {
        print_prefix(printer, layout, arguments_of(symbol, term), kinds_are_known);
    } else {
        bool parenthesised = !qualified && needs_parentheses(printer, layout, setting);
        setting.kind_is_known = kinds_are_known;
        text_add(printer->text, parenthesised ? "(" : "");
        print_mixfix(printer, layout, arguments_of(symbol, term),
                     parenthesised || qualified ? enclosed(kinds_are_known) : setting);
        text_add(printer->text, parenthesised ? ")" : "");
    }
    if (qualified)
        print_qualifier(printer, term);
}

/* An explanation may show a condition as the engine has it. Returns false if the term is no such part of one. */
static bool print_internal(Printer *printer, const Symbol *symbol, Term term)
{
    static const struct {
        const char *name, *separator;
    } forms[] = {{"*and*", " /\\ "},
                 {"*equal*", " = "},
                 {"*match*", " := "},
                 {"*has-sort*", " : "},
                 {"*member*", " : "},
                 {"*has-successors*", " >= "},
                 {"*without-successors*", " - "}};
    for (size_t i = 0; symbol->internal && i < LENGTH(forms); i++) {
        if (!spells(symbol->notation->name, forms[i].name))
            continue;
        print(printer, term_node(term)->arguments[0], enclosed(false));
        bool is_test = symbol_has_role(symbol, ROLE_EQUAL) && term_node(term)->arguments[1] == TERM_TRUE;
        text_add(printer->text, is_test ? "" : forms[i].separator);
        if (!is_test)
            print(printer, term_node(term)->arguments[1], enclosed(false));
        return true;
    }
    return false;
}

static bool is_made_by(const Printer *printer, Term term, const char *maker)
{
    const Symbol *symbol = symbol_is_literal(term_symbol(term)) ? NULL : printer->signature->symbols[term_symbol(term)];
    return symbol && symbol->primitive && spells(symbol->primitive->name, maker);
}

/* To Maude `s 2` and `- 2` are numerals as they stand, even where nothing has reduced them. Any other term is returned
 * as it is. */
static Term as_numeral(const Printer *printer, Term term)
{
    bool negated = is_made_by(printer, term, "negate");
    Term below = negated ? term_follow(term_node(term)->arguments[0]) : term;
    int64_t successors = 0;
    for (; is_made_by(printer, below, "successor"); successors++)
        below = term_follow(term_node(below)->arguments[0]);
    if (!term_is_small(below) || term_small(below) < 0 || term_small(below) > SMALL_MAX - successors)
        return term;
    int64_t magnitude = term_small(below) + successors;
    return magnitude ? term_of_small(negated ? -magnitude : magnitude) : term;
}

static void print(Printer *printer, Term term, Setting setting)
{
    stack_check();
    term = as_numeral(printer, term_follow(term));
    SymbolId id = term_symbol(term);
    if (id == SYMBOL_VARIABLE)
        print_variable(printer, term_literal(term));
    else if (symbol_is_literal(id))
        print_literal(printer, term, setting.kind_is_known);
    else if (!printer->signature->symbols[id])
        text_add(printer->text, "...");
    else if (!print_internal(printer, printer->signature->symbols[id], term))
        print_application(printer, layout_of(printer, printer->signature->symbols[id]), term, setting);
}

void maude_print_term(Text *text, const Signature *signature, Term term)
{
    Printer printer = {text, signature, .layouts = NEW_ARRAY(const Layout *, signature->symbol_count)};
    print(&printer, term, enclosed(false));
}

/* Axioms. */

void maude_print_pattern(Text *text, const Signature *signature, const Pattern *pattern)
{
    maude_print_term(text, signature, term_of_pattern(signature_import(signature, pattern)));
}

void maude_print_condition(Text *text, const Signature *signature, const Pattern *condition)
{
    stack_check();
    Role role = condition->declaration->attributes.primitive->role;
    const Pattern *left = condition->arguments[role == ROLE_REACH], *right = condition->arguments[role != ROLE_REACH];
    void (*print_side)(Text *, const Signature *, const Pattern *) =
        role == ROLE_AND_ALSO ? maude_print_condition : maude_print_pattern;
    static const char *const separators[] = {[ROLE_AND_ALSO] = " /\\ ",
                                             [ROLE_EQUAL] = " = ",
                                             [ROLE_MATCH] = " := ",
                                             [ROLE_REACH] = " => ",
                                             [ROLE_SORT_TEST] = " : "};
    print_side(text, signature, left);
    text_add(text, separators[role]);
    print_side(text, signature, right);
}

void maude_print_axiom(Text *text, const Signature *signature, const Axiom *axiom)
{
    text_format(text, "%s%s ", axiom->condition ? "c" : "", axiom->transition ? "rl" : axiom->membership ? "mb" : "eq");
    maude_print_pattern(text, signature, axiom->left);
    text_add(text, axiom->transition ? " => " : axiom->membership ? " : " : " = ");
    maude_print_pattern(text, signature, axiom->right);
    if (axiom->condition) {
        text_add(text, " if ");
        maude_print_condition(text, signature, axiom->condition);
    }
    Text attributes = {0};
    text_add(&attributes, axiom->executable ? "" : " nonexec");
    text_add(&attributes, axiom->otherwise ? " owise" : "");
    if (axiom->label)
        text_format(&attributes, " label %s", axiom->label);
    text_add(&attributes, axiom->printed ? " print" : "");
    for (const Name *item = axiom->printed; item && *item; item++)
        text_format(&attributes, " %s", *item);
    if (attributes.length)
        text_format(text, " [%s]", text_string(&attributes) + 1);
}
