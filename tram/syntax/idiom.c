#include "tram/syntax/idiom.h"

#include "tram/syntax/statement.h"
#include "tram/theory/primitive.h"

#include <stdlib.h>

enum { PRECEDENCE_LIMIT = 1000 };

long read_number(Reader *reader, const char *what, long lowest, long highest)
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

int read_precedence(Reader *reader)
{
    return (int)read_number(reader, "a precedence", 0, PRECEDENCE_LIMIT);
}

Strategy read_strategy(Reader *reader, size_t arity)
{
    VECTOR(Step) steps = {0};
    unsigned groups = 0;
    reader_expect(reader, "(");
    while (reader_until(reader, ")")) {
        if (reader_accept(reader, "{")) {
            groups++;
            do {
                long number = read_number(reader, "an argument's number", 1, (long)arity);
                PUSH(steps, (Step){STEP_ARGUMENT, (unsigned)number - 1, groups});
            } while (reader_until(reader, "}"));
            continue;
        }
        long number = read_number(reader, "an argument's number", -(long)arity, (long)arity);
        StepKind kind = number > 0 ? STEP_ARGUMENT : number < 0 ? STEP_ON_DEMAND : STEP_TOP;
        PUSH(steps, (Step){kind, .argument = number ? (unsigned)labs(number) - 1 : 0});
    }
    PUSH(steps, (Step){0});
    return (Strategy){steps.items, steps.count - 1};
}

bool set_plain_attribute(Attributes *attributes, Name word)
{
    if (is_one_of(word, "assoc associative"))
        attributes->theory |= THEORY_ASSOC;
    else if (is_one_of(word, "comm commutative"))
        attributes->theory |= THEORY_COMM;
    else if (is_one_of(word, "idem idempotent"))
        attributes->theory |= THEORY_IDEM;
    else if (spells(word, "memo"))
        attributes->memo = true;
    else
        return false;
    return true;
}

void read_identity(Reader *reader, bool matches, PhraseEnd *ends, OperatorDraft *draft)
{
    draft->attributes.theory |= THEORY_DROPS_IDENTITY | (matches ? THEORY_MATCHES_IDENTITY : 0);
    Phrase identity = reader_phrase(reader, ends);
    draft->identity = duplicate(&identity, sizeof identity);
    if (!identity.tokens.count)
        reader_expected(reader, "the identity");
}

/* The colon may touch a last underscore, as in `op -_: Int -> Int`. */
static bool is_colon(Name name)
{
    size_t length = strlen(name);
    return name[length - 1] == ':' && (length == 1 || name[length - 2] == '_');
}

static bool has_arrow(const Phrase *phrase)
{
    EACH (token, phrase->tokens)
        if (strstr(token.name, "->") && !strchr(token.name, '_'))
            return true;
    return false;
}

/* A name may hold colons of its own: the last one before the sorts ends it. If an arrow and then a new statement come
 * first, the colon is missing. */
static bool ends_names(const Reader *reader, const Phrase *phrase, Name next)
{
    Word word = {next, {phrase->source, phrase->end, reader->lexer.offset}};
    if ((starts_statement(reader, word) || spells(next, "}")) && has_arrow(phrase) && !phrase_open_brackets(phrase))
        return true;
    if (!is_colon(next) || (!next[1] && !phrase->tokens.count))
        return false;
    Name after = reader_peek(reader).name;
    return !after || (after[0] != '_' && !spells(after, ":"));
}

Phrase read_operator_names(Reader *reader, Word keyword)
{
    Phrase names = reader_phrase(reader, ends_names);
    Name next = reader_peek(reader).name;
    if (!next || !is_colon(next)) {
        reader_blame_statement(reader, "':', with a space on each side, before its sorts");
        reader_fail(reader, keyword.place, "this declaration needs a ':', with a space on each side, before its sorts");
        return names;
    }
    Word colon = reader_next(reader);
    if (colon.name[1]) {
        Name rest = name_of_bytes(reader->lexer.names, colon.name, strlen(colon.name) - 1);
        PUSH(names.tokens, (Token){rest, colon.place.offset, colon.place.end - 1});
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
        depth = depth_after(depth, token.name, "(", ")");
        if (*position == names->tokens.count)
            return name;
        bool touches = names->tokens.items[*position].offset == token.end;
        if (!depth && (!touches || spells(name.tokens.items[0].name, "(")))
            return name;
    }
}

void add_operator_drafts(Reader *reader, Word keyword, const Phrase *names, OperatorDraft draft, ModuleDraft *module)
{
    bool several = keyword.name[strlen(keyword.name) - 1] == 's';
    for (size_t position = 0; !reader->failed && position < names->tokens.count;) {
        Phrase name = several ? next_name(names, &position) : *names;
        draft.place = phrase_range(&name, 0, name.tokens.count);
        draft.notation = phrase_notation(reader->lexer.names, name);
        PUSH(module->operators, draft);
        EACH (part, draft.notation.parts)
            reader_declare(reader, part);
        if (!several)
            break;
    }
}

Words read_variable_names(Reader *reader)
{
    Words names = {0};
    bool glued = false;
    do {
        if (glued && starts_statement(reader, reader_peek(reader)))
            reader_expected(reader, "':' and a sort");
        PUSH(names, reader_name(reader, names.count ? "':' and a sort" : "a variable's name"));
        glued |= strchr(LAST(names).name, ':') != NULL;
        reader_accept(reader, ",");
    } while (reader_until(reader, ":"));
    EACH (name, names)
        reader_declare(reader, name.name);
    return names;
}

void read_file_name(Reader *reader, Command *command)
{
    Token token = lexer_next_on_line(&reader->lexer);
    command->name = word_of_token(reader->lexer.source, token);
    if (!token.name)
        reader_fail(reader, command->keyword.place, "'%s' needs a name after it", command->keyword.name);
    else if (token.name[0] == '"' && token.name[1] && token.name[strlen(token.name) - 1] == '"')
        command->name.name = name_of_bytes(reader->lexer.names, token.name + 1, strlen(token.name) - 2);
}

void skip_display(Reader *reader, Command *command)
{
    if (!reader->failed)
        report_warning(reader->host, command->keyword.place, "'%s' is skipped: it only displays information",
                       command->keyword.name);
}

void read_primitive(Reader *reader, Attributes *attributes)
{
    Word name = reader_name(reader, "a primitive");
    if (is_one_of(name.name, "true false"))
        attributes->fixed_symbol = spells(name.name, "true") ? SYMBOL_TRUE : SYMBOL_FALSE;
    else
        attributes->primitive = primitive_named(name.name);
    attributes->retract = spells(name.name, "retract");
    if (!attributes->fixed_symbol && !attributes->primitive)
        reader_fail(reader, name.place, "there is no primitive '%s'", name.name);
}

void read_builtin_sort(Reader *reader, ModuleDraft *module)
{
    static const char *const spellings[SORT_FIRST_FREE] = {
        [SORT_UNIVERSAL] = "universal",   [SORT_ZERO] = "zero",
        [SORT_POSITIVE] = "positive",     [SORT_NEGATIVE] = "negative",
        [SORT_FRACTION] = "fraction",     [SORT_FLOAT] = "float",
        [SORT_CHARACTER] = "character",   [SORT_STRING] = "string",
        [SORT_IDENTIFIER] = "identifier", [SORT_NEGATIVE_FRACTION] = "negative-fraction",
        [SORT_INFINITY] = "infinity"};
    Word name = reader_name(reader, "a sort");
    for (SortId id = 0; id < (SortId)SORT_FIRST_FREE; id++) {
        if (reader_accept(reader, spellings[id])) {
            PUSH(module->sorts, (SortDraft){name, .universal = id == SORT_UNIVERSAL, .literal = id});
            return;
        }
    }
    reader_expected(reader, "a kind of literal");
}

size_t phrase_open_brackets(const Phrase *phrase)
{
    size_t depth = 0;
    EACH (token, phrase->tokens) {
        depth = depth_after(depth, token.name, "[ {", "] }");
    }
    return depth;
}

const ModuleExpression *read_sum(Reader *reader, ExpressionReader *read_operand)
{
    const ModuleExpression *sum = read_operand(reader);
    while (reader_sees(reader, "+")) {
        Word plus = reader_next(reader);
        sum = NEW(ModuleExpression, EXPRESSION_SUM, plus, sum, .right = read_operand(reader));
    }
    return sum;
}

void read_parameters(Reader *reader, ModuleDraft *module, ExpressionReader *read_theory, const char *modes,
                     const char *closer)
{
    do {
        Words names = {0};
        if (is_one_of(reader_peek(reader).name, modes))
            reader_next(reader);
        do
            PUSH(names, reader_name(reader, names.count ? "'::' and a theory" : "a parameter"));
        while (reader_until(reader, "::"));
        const ModuleExpression *theory = read_theory(reader);
        EACH (name, names)
            PUSH(module->parameters, (ParameterDraft){name, theory});
    } while (reader_accept(reader, ","));
    reader_expect(reader, closer);
}

const CommandForm *form_of_command(const CommandForm *forms, Name keyword)
{
    while (forms->keywords && !is_one_of(keyword, forms->keywords))
        forms++;
    return forms->keywords ? forms : NULL;
}

bool read_command_form(Reader *reader, const CommandForm *forms, Command *command)
{
    const CommandForm *form = form_of_command(forms, command->keyword.name);
    if (!form)
        return false;
    command->kind = form->kind;
    if (form->read)
        form->read(reader, command);
    return true;
}

bool refuse_keyword(Reader *reader, const Refusal *refusals, Word keyword)
{
    while (refusals->keywords && !is_one_of(keyword.name, refusals->keywords))
        refusals++;
    if (refusals->keywords)
        reader_fail(reader, keyword.place, "'%s' %s, which is not supported", keyword.name, refusals->reason);
    return refusals->keywords;
}
