/* Declarations of operators: their names, sorts and attributes. */
#include "tram/support/spelling.h"
#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/statement.h"

#define ATTRIBUTE_KEYWORDS                                                                                             \
    "assoc associative comm commutative idem idempotent id: idr: prec: precedence: "                                   \
    "strat: strategy: l-assoc left-assoc r-assoc right-assoc memo constr ctor constructor coherent beh-coherent "      \
    "demod meta-demod prec precedence strat strategy primitive: known-as:"
/* A predicate has no result sort to end its sorts, so the next declaration does. */
#define AFTER_PREDICATE                                                                                                \
    PREDICATE_KEYWORDS                                                                                                 \
    " { } [ . op ops bop bops var vars eq ceq cq beq bceq bcq cbeq ax bax trans ctrans "                               \
    "btrans bctrans trns ctrns tr ctr rl crl rule crule let pr protecting ex extending us using inc including "        \
    "btr bctr brl bcrl brule bcrule signature sig axioms axiom axs imports red reduce exec parse close *"

static bool ends_identity(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader;
    if (spells(next, "}"))
        return phrase_count(phrase, "{") == phrase_count(phrase, "}");
    return phrase->tokens.count && is_one_of(next, ATTRIBUTE_KEYWORDS " -- **");
}

static void read_attribute(Reader *reader, OperatorDraft *draft)
{
    Attributes *attributes = &draft->attributes;
    Word word = reader_name(reader, "an attribute or '}'");
    Name name = word.name;
    if (set_plain_attribute(attributes, name))
        return;
    if (is_one_of(name, "id: idr:")) {
        read_identity(reader, spells(name, "id:"), ends_identity, draft);
    } else if (is_one_of(name, "prec: precedence: prec precedence")) {
        attributes->precedence = read_precedence(reader);
    } else if (is_one_of(name, "strat: strategy: strat strategy")) {
        attributes->strategy = read_strategy(reader, draft->arguments.count);
        strategy_finish(&attributes->strategy);
    } else if (is_one_of(name, "l-assoc left-assoc r-assoc right-assoc")) {
        attributes->grouping = name[0] == 'l' ? GROUPING_LEFT : GROUPING_RIGHT;
    } else if (is_one_of(name, "constr ctor constructor")) {
        attributes->constructor = true;
    } else if (is_one_of(name, "coherent beh-coherent")) {
        attributes->coherent = true;
    } else if (spells(name, "primitive:") && reader->lexer.source->standard) {
        read_primitive(reader, attributes);
    } else if (spells(name, "known-as:") && reader->lexer.source->standard) {
        attributes->known_as = reader_name(reader, "a name").name;
    } else if (!is_one_of(name, "demod meta-demod")) {
        bool lacks_space = strchr(name, ':') && name[strlen(name) - 1] != ':';
        Speller speller = {.word = name};
        speller_offer_list(&speller, ATTRIBUTE_KEYWORDS);
        reader_fail(reader, word.place, "'%s' is not an attribute of operators%s", name,
                    lacks_space                      ? ": put a space after the colon"
                    : starts_statement(reader, word) ? ": is a '}' missing before it?"
                                                     : speller_advice(&speller));
    }
}

void cafeobj_read_attributes(Reader *reader, OperatorDraft *draft)
{
    while (reader_until(reader, "}"))
        if (!reader_accept(reader, ","))
            read_attribute(reader, draft);
}

static void read_operator_sorts(Reader *reader, Word keyword, OperatorDraft *draft)
{
    if (is_one_of(keyword.name, PREDICATE_KEYWORDS)) {
        while (reader_peek(reader).name && !is_one_of(reader_peek(reader).name, AFTER_PREDICATE))
            PUSH(draft->arguments, reader_name(reader, "a sort"));
        draft->result = (Word){name_of(reader->lexer.names, "Bool"), keyword.place};
        return;
    }
    while (reader_until(reader, "->"))
        PUSH(draft->arguments, reader_name(reader, "a sort or '->'"));
    draft->result = reader_name(reader, "the sort of the result");
}

/* OBJ3 and Maude write attributes so. */
static void warn_of_brackets(const Reader *reader)
{
    if (!reader_sees(reader, "["))
        return;
    Lexer ahead = reader->lexer;
    Token bracket = lexer_next(&ahead);
    if (!reader->failed && is_one_of(bracket.name, "[") && is_one_of(lexer_next(&ahead).name, ATTRIBUTE_KEYWORDS))
        report_warning(reader->host, word_of_token(ahead.source, bracket).place,
                       "these brackets declare sorts: attributes go in braces, as in {assoc comm}");
}

void cafeobj_read_operators(Reader *reader, Word keyword, ModuleDraft *module)
{
    OperatorDraft draft = {.attributes = {.precedence = -1, .behavioural = keyword.name[0] == 'b'}};
    Phrase names = read_operator_names(reader, keyword);
    read_operator_sorts(reader, keyword, &draft);
    warn_of_brackets(reader);
    if (reader_accept(reader, "{"))
        cafeobj_read_attributes(reader, &draft);

    add_operator_drafts(reader, keyword, &names, draft, module);
    /* The period is optional. Left here, it would be a command of its own, at as much cost again. */
    reader_accept(reader, ".");
}
