/* Declarations of operators: their sorts and attributes. */
#include "tram/syntax/obj3/obj3.h"

#define ATTRIBUTE_KEYWORDS                                                                                             \
    "assoc associative comm commutative idem idempotent id: identity: idr: identity-rules: prec precedence gather "    \
    "gathering strat strategy memo intrinsic poly polymorphic primitive:"

static bool ends_identity(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader;
    bool ends = is_one_of(next, "] .") || (phrase->tokens.count && is_one_of(next, ATTRIBUTE_KEYWORDS));
    return ends && !phrase_open_brackets(phrase);
}

static const char *read_gather(Reader *reader, Word keyword, size_t arity)
{
    Text letters = {0};
    reader_expect(reader, "(");
    while (reader_until(reader, ")")) {
        if (is_one_of(reader_peek(reader).name, "e E &"))
            text_add(&letters, reader_next(reader).name);
        else
            reader_expected(reader, "'e', 'E', '&' or ')'");
    }
    if (letters.length != arity)
        reader_fail(reader, keyword.place, "'%s' needs one letter for each of the %zu arguments", keyword.name, arity);
    return text_string(&letters);
}

static void read_attribute(Reader *reader, OperatorDraft *draft)
{
    Attributes *attributes = &draft->attributes;
    Word word = reader_name(reader, "an attribute or ']'");
    Name name = word.name;
    if (set_plain_attribute(attributes, name))
        return;
    if (is_one_of(name, "id: identity: idr: identity-rules:")) {
        read_identity(reader, is_one_of(name, "id: identity:"), ends_identity, draft);
    } else if (is_one_of(name, "prec precedence")) {
        attributes->precedence = read_precedence(reader);
    } else if (is_one_of(name, "gather gathering")) {
        attributes->gather = read_gather(reader, word, draft->arguments.count);
    } else if (is_one_of(name, "strat strategy")) {
        attributes->strategy = read_strategy(reader, draft->arguments.count);
    } else if (spells(name, "primitive:") && reader->lexer.source->standard) {
        read_primitive(reader, attributes);
    } else if (!spells(name, "intrinsic") && !obj3_refuses(reader, word)) {
        const char *hint = is_one_of(name, "prec: strat: gather:") ? ": OBJ3 writes it without the colon"
                           : strchr(name, ':')                     ? ": put a space after the colon"
                                                                   : "";
        reader_fail(reader, word.place, "'%s' is not an attribute of operators%s", name, hint);
    }
}

static bool ends_constraint(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)phrase;
    return spells(next, ".") || (spells(next, "[") && is_one_of(reader_peek(reader).name, ATTRIBUTE_KEYWORDS));
}

void obj3_read_operators(Reader *reader, Word keyword, ModuleDraft *module)
{
    OperatorDraft draft = {.attributes.precedence = -1};
    Phrase names = read_operator_names(reader, keyword);
    while (reader_until(reader, "->"))
        PUSH(draft.arguments, obj3_read_sort(reader, "a sort or '->'"));
    draft.result = obj3_read_sort(reader, "the sort of the result");
    if (spells(keyword.name, "op-as")) {
        reader_expect(reader, "for");
        reader_phrase(reader, ends_constraint);
        if (!reader->failed)
            report_warning(reader->host, keyword.place, "'op-as' is read as 'op': its condition is ignored");
    }
    while (reader_accept(reader, "["))
        while (reader_until(reader, "]"))
            read_attribute(reader, &draft);
    reader_expect(reader, ".");
    add_operator_drafts(reader, keyword, &names, draft, module);
}
