#include "tram/editing/declaration.h"

#include "tram/command/state.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"
#include "tram/theory/value.h"

/* A signature knows the name of a kind, which Maude writes as `[Nat]`. */
static const char *sort_spelling(const Tram *tram, const Declaration *declaration, const Sort *sort)
{
    const Signature *signature = sort->proper ? signature_of((Module *)declaration->owner, &tram->host) : NULL;
    return signature ? signature->sorts.items[signature_sort(signature, sort)].name : sort->name;
}

static void describe_theory(Text *text, const Tram *tram, const Declaration *declaration)
{
    const Attributes *attributes = &declaration->attributes;
    unsigned theory = attributes->theory;
    text_format(text, "%s%s%s", theory & THEORY_ASSOC ? " assoc" : "", theory & THEORY_COMM ? " comm" : "",
                theory & THEORY_IDEM ? " idem" : "");
    const Signature *signature = attributes->identity ? signature_of((Module *)declaration->owner, &tram->host) : NULL;
    if (!signature)
        return;
    text_add(text, theory & THEORY_KEEPS_LEFT ? " right" : theory & THEORY_KEEPS_RIGHT ? " left" : "");
    text_add(text, theory & THEORY_MATCHES_IDENTITY ? " id: " : " idr: ");
    print_term(text, signature, term_of_pattern(signature_import(signature, attributes->identity)));
}

/* Each has a space before it. */
static void describe_attributes(Text *text, const Tram *tram, const Declaration *declaration)
{
    static const char *const groupings[] = {"", " l-assoc", " r-assoc"};
    const Attributes *attributes = &declaration->attributes;
    const Language *language = declaration->owner->language;
    if (attributes->constructor)
        text_add(text, is_one_of("ctor", language->keywords) ? " ctor" : " constr");
    describe_theory(text, tram, declaration);
    text_format(text, "%s%s", attributes->memo ? " memo" : "", attributes->iterated ? " iter" : "");
    if (attributes->precedence >= 0)
        text_format(text, " prec%s %d", language->spelling.attribute_mark, attributes->precedence);
    text_add(text, groupings[attributes->grouping]);
    for (unsigned i = 0; attributes->gather && i < declaration->arity; i++)
        text_format(text, "%s%c%s", i ? " " : " gather (", attributes->gather[i],
                    i + 1 < declaration->arity ? "" : ")");
}

const char *describe_operator(const Tram *tram, const Declaration *declaration)
{
    const Brackets *brackets = &declaration->owner->language->spelling.attributes;
    Text text = {0}, marks = {0};
    text_format(&text, "%s %s :", declaration->attributes.behavioural ? "bop" : "op",
                notation_spelling(&declaration->notation));
    for (unsigned i = 0; i < declaration->arity; i++)
        text_format(&text, " %s", sort_spelling(tram, declaration, declaration->arguments[i]));
    text_format(&text, " -> %s", sort_spelling(tram, declaration, declaration->result));
    describe_attributes(&marks, tram, declaration);
    if (marks.length)
        text_format(&text, " %s%s%c", brackets->open, text_string(&marks) + 1, *brackets->close);
    return text_string(&text);
}
