/* Declarations of operators: their names, sorts and attributes. */
#include "tram/syntax/idiom.h"
#include "tram/syntax/maude/maude.h"
#include "tram/syntax/statement.h"
#include "tram/theory/primitive.h"

#define ATTRIBUTES                                                                                                     \
    "assoc associative comm commutative idem idempotent memo ctor constructor iter iterated id: identity: left right " \
    "prec precedence gather format frozen strat strategy metadata latex poly special known-as: ditto config "          \
    "configuration obj object msg message portal"

enum { PRECEDENCE_MOST = 127 };

/* Of a bracket, a comma, or the word up to the next such or backquote. 0 at a backquote. */
static size_t piece_length(const char *text)
{
    return strchr("()[]{},", *text) ? 1 : strcspn(text, "`()[]{},");
}

Phrase maude_operator_name(Names *names, Phrase name)
{
    name = phrase_unwrapped(name);
    Phrase split = {name.source, .end = name.end};
    EACH (token, name.tokens) {
        for (const char *next = token.name; *next;) {
            bool is_text = next == token.name && strchr("'\"", *next);
            size_t length = is_text ? strlen(next) : piece_length(next);
            if (length)
                PUSH(split.tokens, (Token){name_of_bytes(names, next, length), token.offset, token.end});
            next += length ? length : 1;
        }
    }
    if (split.tokens.count && spells(split.tokens.items[0].name, "(")) {
        /* These parentheses are a part of the name, so it gets another pair for phrase_notation to take off. */
        Token first = split.tokens.items[0], last = LAST(split.tokens);
        PUSH(split.tokens, first);
        memmove(split.tokens.items + 1, split.tokens.items, (split.tokens.count - 1) * sizeof(Token));
        PUSH(split.tokens, (Token){name_of(names, ")"), last.offset, last.end});
    }
    return split.tokens.count ? split : name;
}

static Words read_parenthesised(Sentence *sentence)
{
    Words words = {0};
    sentence_expect(sentence, "(");
    for (size_t depth = 0; depth ? sentence_peek(sentence, 0) != NULL : sentence_until(sentence, ")");) {
        PUSH(words, sentence_next(sentence));
        depth = depth_after(depth, LAST(words).name, "(", ")");
    }
    return words;
}

static const char *read_gather(Sentence *sentence, Word keyword, const OperatorDraft *draft)
{
    Words words = read_parenthesised(sentence);
    Text letters = {0};
    EACH (word, words)
        text_add(&letters, word.name);
    const char *gather = text_string(&letters);
    if (gather[strspn(gather, "eE&")] || (draft->result.name && letters.length != draft->arguments.count))
        reader_fail(sentence->reader, keyword.place, "'gather' needs 'e', 'E' or '&' for each argument");
    return letters.length ? gather : NULL;
}

static void read_tolerable_precedence(Sentence *sentence, Word keyword, Attributes *attributes)
{
    size_t precedence = sentence_number(sentence, "a precedence", INT32_MAX);
    if (precedence <= PRECEDENCE_MOST)
        attributes->precedence = (int)precedence;
    else
        report_warning(sentence->reader->host, keyword.place, "a precedence above %d is ignored", PRECEDENCE_MOST);
}

static const Name *read_format(Sentence *sentence)
{
    Words words = read_parenthesised(sentence);
    Name *format = NEW_ARRAY(Name, words.count + 1);
    EACH (word, words)
        format[word_index] = word.name;
    return format;
}

static const bool *read_frozen(Sentence *sentence, size_t arity)
{
    bool *frozen = NEW_ARRAY(bool, arity + 1), listed = sentence_accept(sentence, "(");
    memset(frozen + 1, !listed, arity);
    while (listed && sentence_until(sentence, ")"))
        frozen[sentence_number(sentence, "an argument's number", arity)] = true;
    return duplicate(frozen + 1, arity);
}

/* Each argument that is listed takes a term of any kind. */
static void read_polymorphic(Sentence *sentence, Word keyword, OperatorDraft *draft)
{
    sentence_expect(sentence, "(");
    while (sentence_until(sentence, ")")) {
        size_t number = sentence_number(sentence, "an argument's number", draft->arguments.count);
        if (number)
            draft->arguments.items[number - 1].name = name_of(sentence->reader->lexer.names, "*Universal*");
        else
            reader_fail(sentence->reader, keyword.place, "'poly' is not supported for the result of an operator");
    }
}

/* Maude tries the equations once more at the end of every strategy. */
static Strategy read_steps(Sentence *sentence, size_t arity)
{
    VECTOR(Step) steps = {0};
    sentence_expect(sentence, "(");
    while (sentence_until(sentence, ")")) {
        size_t number = sentence_number(sentence, "an argument's number", arity);
        PUSH(steps, number ? (Step){STEP_ARGUMENT, .argument = (unsigned)number - 1} : (Step){.kind = STEP_TOP});
    }
    if (!steps.count || LAST(steps).kind != STEP_TOP)
        PUSH(steps, (Step){.kind = STEP_TOP});
    return (Strategy){steps.items, steps.count};
}

static void read_identity_of(Sentence *sentence, OperatorDraft *draft)
{
    Phrase identity = sentence_phrase(sentence, "the identity", ATTRIBUTES " ]");
    draft->identity = duplicate(&identity, sizeof identity);
    draft->attributes.theory |= THEORY_DROPS_IDENTITY | THEORY_MATCHES_IDENTITY;
}

static void read_one_sided_identity(Sentence *sentence, unsigned keeps, OperatorDraft *draft)
{
    if (!sentence_accept(sentence, "identity:"))
        sentence_expect(sentence, "id:");
    read_identity_of(sentence, draft);
    draft->attributes.theory |= keeps;
}

/* Those that only the standard modules may have. */
static bool read_standard_attribute(Sentence *sentence, Name name, Attributes *attributes)
{
    if (!sentence->phrase.source->standard || !is_one_of(name, "internal known-as: primitive:"))
        return false;
    Name value = spells(name, "internal") ? NULL : sentence_name(sentence, "a name").name;
    if (!value)
        attributes->internal = true;
    else if (spells(name, "known-as:"))
        attributes->known_as = value;
    else if (is_one_of(value, "true false"))
        attributes->fixed_symbol = spells(value, "true") ? SYMBOL_TRUE : SYMBOL_FALSE;
    else if (!(attributes->primitive = primitive_named(value)))
        sentence_expected(sentence, format_string("a primitive, not '%s'", value));
    return true;
}

/* `ditto` needs no work: the declarations of one operator pool their attributes. */
static void read_attribute(Sentence *sentence, OperatorDraft *draft)
{
    Attributes *attributes = &draft->attributes;
    Word word = sentence_name(sentence, "an attribute or ']'");
    Name name = word.name;
    if (set_plain_attribute(attributes, name) || is_one_of(name, "ditto portal") ||
        read_standard_attribute(sentence, name, attributes))
        return;
    if (is_one_of(name, "ctor constructor"))
        attributes->constructor = true;
    else if (is_one_of(name, "iter iterated"))
        attributes->iterated = true;
    else if (is_one_of(name, "config configuration"))
        attributes->postal_role = POSTAL_CONFIGURATION;
    else if (is_one_of(name, "obj object"))
        attributes->postal_role = POSTAL_OBJECT;
    else if (is_one_of(name, "msg message"))
        attributes->postal_role = POSTAL_MESSAGE;
    else if (is_one_of(name, "id: identity:"))
        read_identity_of(sentence, draft);
    else if (is_one_of(name, "left right"))
        read_one_sided_identity(sentence, spells(name, "left") ? THEORY_KEEPS_RIGHT : THEORY_KEEPS_LEFT, draft);
    else if (is_one_of(name, "prec precedence"))
        read_tolerable_precedence(sentence, word, attributes);
    else if (spells(name, "gather"))
        attributes->gather = read_gather(sentence, word, draft);
    else if (spells(name, "format"))
        attributes->format = read_format(sentence);
    else if (spells(name, "frozen"))
        attributes->frozen = read_frozen(sentence, draft->arguments.count);
    else if (is_one_of(name, "strat strategy"))
        attributes->strategy = read_steps(sentence, draft->arguments.count);
    else if (is_one_of(name, "poly polymorphic"))
        read_polymorphic(sentence, word, draft);
    else if (spells(name, "metadata"))
        sentence_name(sentence, "a string");
    else if (spells(name, "latex"))
        read_parenthesised(sentence);
    else if (!maude_refuses(sentence->reader, word))
        reader_fail(sentence->reader, word.place, "'%s' is not an attribute of operators%s", name,
                    strchr(name, ':') ? ": put a space after the colon" : "");
}

void maude_read_attributes(Sentence *sentence, OperatorDraft *draft)
{
    while (sentence_until(sentence, "]"))
        read_attribute(sentence, draft);
    unsigned *theory = &draft->attributes.theory, keeps = THEORY_KEEPS_LEFT | THEORY_KEEPS_RIGHT;
    if (*theory & THEORY_COMM || (*theory & keeps) == keeps)
        *theory &= ~keeps;
    if (*theory & THEORY_IDEM && !(*theory & THEORY_ASSOC))
        *theory |= THEORY_MATCHES_IDEM;
}

/* A name may hold colons of its own: the last one before the arrow ends it. */
static size_t find_colon(const Phrase *declaration)
{
    size_t colon = 0, depth = 0;
    EACH (token, declaration->tokens) {
        if (!depth && colon && is_one_of(token.name, "-> ~>"))
            break;
        depth = depth_after(depth, token.name, "(", ")");
        colon = !depth && spells(token.name, ":") ? token_index : colon;
    }
    return colon;
}

/* In `ops`, each token outside parentheses is a name. So `ops a, b` declares a comma too. */
static Phrase next_name(const Phrase *declaration, size_t *position, size_t end, bool several)
{
    Phrase name = {.source = declaration->source};
    const Token *tokens = declaration->tokens.items;
    size_t depth = 0;
    do {
        PUSH(name.tokens, tokens[*position]);
        depth = depth_after(depth, tokens[(*position)++].name, "(", ")");
    } while (*position < end && (!several || depth));
    return name;
}

static Word kind_of(Names *names, Word sort)
{
    return sort.name[0] == '[' ? sort : (Word){name_of(names, format_string("[%s]", sort.name)), sort.place};
}

/* `~>` declares a partial operator: one on the kinds. */
static void read_sorts(Sentence *sentence, OperatorDraft *draft)
{
    while (sentence_peek(sentence, 0) && !is_one_of(sentence_peek(sentence, 0), "-> ~>"))
        PUSH(draft->arguments, sentence_sort(sentence, "a sort or '->'"));
    bool partial = sentence_accept(sentence, "~>");
    if (!partial)
        sentence_expect(sentence, "->");
    draft->result = sentence_sort(sentence, "the sort of the result");
    if (!partial)
        return;
    draft->result = kind_of(sentence->reader->lexer.names, draft->result);
    EACH (argument, draft->arguments)
        draft->arguments.items[argument_index] = kind_of(sentence->reader->lexer.names, argument);
}

void maude_read_operators(Reader *reader, Word keyword, ModuleDraft *module)
{
    Sentence sentence = sentence_read(reader, ENDING_STATEMENT);
    size_t colon = find_colon(&sentence.phrase);
    if (!colon) {
        reader_fail(reader, keyword.place, "this declaration needs a ':', with a space on each side, before its sorts");
        return;
    }
    sentence.position = colon + 1;
    OperatorDraft draft = {.attributes.precedence = -1};
    if (is_one_of(keyword.name, "msg msgs"))
        draft.attributes.postal_role = POSTAL_MESSAGE;
    read_sorts(&sentence, &draft);
    if (sentence_accept(&sentence, "["))
        maude_read_attributes(&sentence, &draft);
    sentence_expect_end(&sentence);
    for (size_t position = 0; !reader->failed && position < colon;) {
        Phrase name = next_name(&sentence.phrase, &position, colon, is_one_of(keyword.name, "ops msgs"));
        draft.place = phrase_range(&name, 0, name.tokens.count);
        draft.notation = phrase_notation(reader->lexer.names, maude_operator_name(reader->lexer.names, name));
        PUSH(module->operators, draft);
        EACH (part, draft.notation.parts)
            reader_declare(reader, part);
    }
}
