/* Module expressions: names, instances, renamings and sums, and the views in them. */
#include "tram/support/collector.h"
#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/statement.h"

#define MAP_KEYWORDS "sort hsort op bop pred bpred var vars"

static bool ends_source(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader;
    return phrase->tokens.count && spells(next, "->");
}

/* A comma may be part of the name, as in `_,_`, so what comes after it decides. */
static bool ends_image(const Reader *reader, const Phrase *phrase, Name next)
{
    if (!phrase->tokens.count)
        return false;
    bool ends = spells(next, ",") ? is_one_of(reader_peek(reader).name, MAP_KEYWORDS " }")
                                  : is_one_of(next, "} . -- ** --> **> sort hsort op bop");
    return ends && !phrase_open_brackets(phrase);
}

static void read_map(Reader *reader, Maps *maps)
{
    if (!is_one_of(reader_peek(reader).name, MAP_KEYWORDS)) {
        reader_expected(reader, "'sort', 'op' or '}'");
        return;
    }
    Name keyword = reader_statement(reader).name;
    if (is_one_of(keyword, "sort hsort")) {
        Word from = reader_name(reader, "a sort");
        reader_expect(reader, "->");
        PUSH(maps->sorts, (SortMap){from, reader_name(reader, "a sort")});
    } else if (is_one_of(keyword, "var vars")) {
        Words names = read_variable_names(reader);
        Word sort = reader_name(reader, "a sort");
        EACH (name, names)
            PUSH(maps->variables, (VariableDraft){name, sort});
    } else {
        Phrase from = reader_phrase(reader, ends_source);
        reader_expect(reader, "->");
        PUSH(maps->operators, (OperatorMap){from, .to = reader_phrase(reader, ends_image)});
        reader_declare_phrase(reader, &LAST(maps->operators).to);
    }
}

static Maps read_maps(Reader *reader)
{
    Maps maps = {0};
    reader_expect(reader, "{");
    while (reader_until(reader, "}"))
        if (!reader_accept(reader, ",") && !reader_accept(reader, "."))
            read_map(reader, &maps);
    return maps;
}

ViewDraft cafeobj_read_view(Reader *reader)
{
    ViewDraft view = {.place = reader_peek(reader).place};
    if (reader_accept(reader, "from"))
        view.theory = cafeobj_read_expression(reader);
    reader_expect(reader, "to");
    view.target = cafeobj_read_expression(reader);
    view.maps = read_maps(reader);
    return view;
}

static Argument read_argument(Reader *reader)
{
    Argument argument = {.view.place = reader_peek(reader).place};
    Reader ahead = {.host = reader->host, .lexer = reader->lexer, .failed = reader->failed};
    lexer_skip_comments(&ahead.lexer, NULL);
    lexer_next(&ahead.lexer);
    if (reader_sees(&ahead, "<=")) {
        argument.parameter = reader_name(reader, "a parameter");
        reader_next(reader);
    }
    if (reader_accept(reader, "view")) {
        argument.view = cafeobj_read_view(reader);
        return argument;
    }
    argument.view.target = cafeobj_read_expression(reader);
    if (reader_sees(reader, "{"))
        argument.view.maps = read_maps(reader);
    return argument;
}

/* A star that a bracket follows opens a declaration of hidden sorts. */
static bool sees_renaming(const Reader *reader)
{
    if (!reader_sees(reader, "*"))
        return false;
    Reader ahead = {.host = reader->host, .lexer = reader->lexer};
    reader_next(&ahead);
    return !reader_sees(&ahead, "[");
}

/* Whether the bracket that is next is followed by more of a module expression, or by a final period. */
static bool expression_outlasts_bracket(const Reader *reader)
{
    Lexer ahead = reader->lexer;
    size_t depth = 0;
    Name name;
    do {
        name = lexer_next(&ahead).name;
        depth = depth_after(depth, name, "[", "]");
    } while (name && depth);
    return is_one_of(lexer_next_on_line(&ahead).name, ". + *");
}

/* `LIST[NAT]` is the older spelling of `LIST(NAT)`. But `open LIST [Key]`, which lacks its period, declares a sort. */
static bool sees_bracketed_arguments(const Reader *reader, bool may_lack_period)
{
    if (!reader_sees(reader, "["))
        return false;
    size_t bracket = reader_peek(reader).place.offset;
    if (!may_lack_period || bracket == reader->lexer.offset)
        return true;
    Lexer line = reader->lexer;
    return lexer_next_on_line(&line).name && expression_outlasts_bracket(reader);
}

static const ModuleExpression *read_operand(Reader *reader, bool may_lack_period)
{
    stack_check();
    const ModuleExpression *operand;
    if (reader_accept(reader, "(")) {
        operand = cafeobj_read_expression(reader);
        reader_expect(reader, ")");
    } else {
        operand = NEW(ModuleExpression, EXPRESSION_NAME, .word = reader_name(reader, "a module"));
    }
    for (;;) {
        if (sees_renaming(reader)) {
            Word star = reader_next(reader);
            operand = NEW(ModuleExpression, EXPRESSION_RENAMING, star, operand, .renaming = read_maps(reader));
        } else if (reader_sees(reader, "(") || sees_bracketed_arguments(reader, may_lack_period)) {
            ModuleExpression *instance =
                NEW(ModuleExpression, EXPRESSION_INSTANCE, reader_next(reader), .left = operand);
            do
                PUSH(instance->arguments, read_argument(reader));
            while (reader_accept(reader, ","));
            reader_expect(reader, spells(instance->word.name, "(") ? ")" : "]");
            operand = instance;
        } else {
            return operand;
        }
    }
}

static const ModuleExpression *read_inner_operand(Reader *reader)
{
    return read_operand(reader, false);
}

static const ModuleExpression *read_opened_operand(Reader *reader)
{
    return read_operand(reader, true);
}

const ModuleExpression *cafeobj_read_expression(Reader *reader)
{
    return read_sum(reader, read_inner_operand);
}

const ModuleExpression *cafeobj_read_opened_expression(Reader *reader)
{
    return read_sum(reader, read_opened_operand);
}
