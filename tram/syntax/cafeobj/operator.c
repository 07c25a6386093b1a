/* Declarations of operators: their names, ranks and attributes. */
#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/theory/primitive.h"

#include <stdlib.h>

#define ATTRIBUTE_KEYWORDS                                                                                             \
    "assoc associative comm commutative idem idempotent id: idr: prec: precedence: strat: strategy: l-assoc "          \
    "left-assoc r-assoc right-assoc memo constr ctor constructor coherent demod primitive:"
/* A predicate has no result sort to end its rank, so the next declaration does. */
#define AFTER_PREDICATE                                                                                                \
    "{ } [ . op ops bop bops pred preds bpred bpreds var vars eq ceq cq beq bceq bcq cbeq ax bax trans ctrans "        \
    "btrans bctrans trns ctrns tr ctr rl crl rule crule let pr protecting ex extending us using inc including "        \
    "signature axioms imports red reduce exec parse close *"

enum { PRECEDENCE_LIMIT = 1000 };

static long read_number(Reader *reader, const char *what, long lowest, long highest)
{
    Word word = reader_name(reader, what);
    char *end;
    long number = strtol(word.name, &end, 10);
    if (*end || number < lowest || number > highest) {
        reader_fail(reader, word.place, "expected %s from %ld to %ld, but found '%s'", what, lowest, highest,
                    word.name);
        return 0;
    }
    return number;
}

static Strategy read_strategy(Reader *reader, long arity)
{
    VECTOR(Step) steps = {0};
    unsigned groups = 0;
    reader_expect(reader, "(");
    while (reader_until(reader, ")")) {
        if (reader_accept(reader, "{")) {
            groups++;
            do {
                long number = read_number(reader, "an argument's number", 1, arity);
                PUSH(steps, (Step){STEP_ARGUMENT, (unsigned)number - 1, groups});
            } while (reader_until(reader, "}"));
            continue;
        }
        long number = read_number(reader, "an argument's number", -arity, arity);
        StepKind kind = number > 0 ? STEP_ARGUMENT : number < 0 ? STEP_ON_DEMAND : STEP_TOP;
        PUSH(steps, (Step){kind, .argument = number ? (unsigned)labs(number) - 1 : 0});
    }
    PUSH(steps, (Step){0});
    Strategy strategy = {steps.items, steps.count - 1};
    strategy_finish(&strategy);
    return strategy;
}

static size_t count_of(const Phrase *phrase, const char *spelling)
{
    size_t count = 0;
    EACH (token, phrase->tokens)
        count += spells(token.name, spelling);
    return count;
}

static bool ends_identity(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader;
    if (spells(next, "}"))
        return count_of(phrase, "{") == count_of(phrase, "}");
    return phrase->tokens.count && is_one_of(next, ATTRIBUTE_KEYWORDS " -- **");
}

static void read_primitive(Reader *reader, Attributes *attributes)
{
    Word name = reader_name(reader, "a primitive");
    if (is_one_of(name.name, "true false"))
        attributes->fixed_symbol = spells(name.name, "true") ? SYMBOL_TRUE : SYMBOL_FALSE;
    else
        attributes->primitive = primitive_named(name.name);
    if (!attributes->fixed_symbol && !attributes->primitive)
        reader_fail(reader, name.place, "there is no primitive '%s'", name.name);
}

static void read_attribute(Reader *reader, OperatorDraft *draft)
{
    Attributes *attributes = &draft->attributes;
    Word word = reader_name(reader, "an attribute or '}'");
    Name name = word.name;
    if (is_one_of(name, "assoc associative")) {
        attributes->theory |= THEORY_ASSOC;
    } else if (is_one_of(name, "comm commutative")) {
        attributes->theory |= THEORY_COMM;
    } else if (is_one_of(name, "idem idempotent")) {
        attributes->theory |= THEORY_IDEM;
    } else if (is_one_of(name, "id: idr:")) {
        attributes->theory |= THEORY_DROPS_IDENTITY | (spells(name, "id:") ? THEORY_MATCHES_IDENTITY : 0);
        draft->identity = reader_phrase(reader, ends_identity);
        if (!draft->identity.tokens.count)
            reader_expected(reader, "the identity");
    } else if (is_one_of(name, "prec: precedence:")) {
        attributes->precedence = (int)read_number(reader, "a precedence", 0, PRECEDENCE_LIMIT);
    } else if (is_one_of(name, "strat: strategy:")) {
        attributes->strategy = read_strategy(reader, (long)draft->arguments.count);
    } else if (is_one_of(name, "l-assoc left-assoc r-assoc right-assoc")) {
        attributes->grouping = name[0] == 'l' ? GROUPING_LEFT : GROUPING_RIGHT;
    } else if (spells(name, "memo")) {
        attributes->memo = true;
    } else if (is_one_of(name, "constr ctor constructor")) {
        attributes->constructor = true;
    } else if (spells(name, "coherent")) {
        attributes->coherent = true;
    } else if (spells(name, "primitive:") && reader->lexer.source->standard) {
        read_primitive(reader, attributes);
    } else if (!spells(name, "demod")) {
        bool lacks_space = strchr(name, ':') && name[strlen(name) - 1] != ':';
        reader_fail(reader, word.place, "'%s' is not an attribute of operators%s", name,
                    lacks_space ? ": put a space after the colon" : "");
    }
}

/* The colon may touch a last underscore, as in `op -_: Int -> Int`. */
static bool is_colon(Name name)
{
    size_t length = strlen(name);
    return name[length - 1] == ':' && (length == 1 || name[length - 2] == '_');
}

/* A name may hold colons of its own: the last one before the sorts ends it. */
static bool ends_names(const Reader *reader, const Phrase *phrase, Name next)
{
    if (!is_colon(next) || (!next[1] && !phrase->tokens.count))
        return false;
    Name after = reader_peek(reader).name;
    return !after || (after[0] != '_' && !spells(after, ":"));
}

static Phrase read_names(Reader *reader, Word keyword)
{
    Phrase names = reader_phrase(reader, ends_names);
    Word colon = reader_next(reader);
    if (!colon.name) {
        reader_fail(reader, keyword.place, "this declaration needs a ':', with a space on each side, before its sorts");
    } else if (colon.name[1]) {
        Name rest = name_of_bytes(reader->lexer.names, colon.name, strlen(colon.name) - 1);
        PUSH(names.tokens, (Token){rest, colon.place.offset});
    }
    return names;
}

/* In `ops`, space outside parentheses separates names. So does a parenthesis that closes. */
static Phrase next_name(const Phrase *names, size_t *position)
{
    Phrase name = {.source = names->source};
    size_t depth = 0;
    for (;;) {
        Token token = names->tokens.items[(*position)++];
        PUSH(name.tokens, token);
        depth += spells(token.name, "(");
        depth -= spells(token.name, ")");
        if (*position == names->tokens.count)
            return name;
        bool touches = names->tokens.items[*position].offset == token.offset + strlen(token.name);
        if (!depth && (!touches || spells(name.tokens.items[0].name, "(")))
            return name;
    }
}

static void read_rank(Reader *reader, Word keyword, OperatorDraft *draft)
{
    if (strstr(keyword.name, "pred")) {
        while (reader_peek(reader).name && !is_one_of(reader_peek(reader).name, AFTER_PREDICATE))
            PUSH(draft->arguments, reader_name(reader, "a sort"));
        draft->result = (Word){name_of(reader->lexer.names, "Bool"), keyword.place};
        return;
    }
    while (reader_until(reader, "->"))
        PUSH(draft->arguments, reader_name(reader, "a sort or '->'"));
    draft->result = reader_name(reader, "the sort of the result");
}

void cafeobj_read_operators(Reader *reader, Word keyword, ModuleDraft *module)
{
    OperatorDraft draft = {.attributes = {.precedence = -1, .behavioural = keyword.name[0] == 'b'}};
    Phrase names = read_names(reader, keyword);
    read_rank(reader, keyword, &draft);
    if (reader_accept(reader, "{"))
        while (reader_until(reader, "}"))
            if (!reader_accept(reader, ","))
                read_attribute(reader, &draft);

    bool several = keyword.name[strlen(keyword.name) - 1] == 's';
    for (size_t position = 0; !reader->failed && position < names.tokens.count;) {
        draft.place = phrase_place(&names, position);
        draft.notation = phrase_notation(reader->lexer.names, several ? next_name(&names, &position) : names);
        PUSH(module->operators, draft);
        if (!several)
            break;
    }
}
