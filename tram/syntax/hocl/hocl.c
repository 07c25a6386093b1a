/* Reads by recursive descent, with a function for each rule of the grammar. As in any Reader, the text seems to have
 * ended after the first error, so no function need check for one. */
#include "tram/syntax/hocl/hocl.h"

#include "tram/support/stack.h"
#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/draft.h"
#include "tram/syntax/hocl/element.h"
#include "tram/syntax/hocl/scanner.h"
#include "tram/syntax/reader.h"
#include "tram/term/literal.h"

#include <ctype.h>

typedef struct {
    Reader *reader; /* its lexer's offset is the end of the last token that was taken */
    Lexeme next;
} Parser;

static const Element *read_element(Parser *parser);
static const Element *read_operand(Parser *parser);

/* Tokens. */

static Lexeme lexeme_at(const Parser *parser, size_t offset)
{
    const Reader *reader = parser->reader;
    return scan_lexeme(reader->lexer.names, reader->declared, reader->lexer.source, offset);
}

static Lexeme take(Parser *parser)
{
    Lexeme taken = parser->next;
    if (parser->reader->failed)
        return taken;
    parser->reader->lexer.offset = taken.place.end;
    parser->next = lexeme_at(parser, taken.place.end);
    return taken;
}

static bool is_sign(Lexeme lexeme, const char *list)
{
    return lexeme.kind == LEXEME_SIGN && is_one_of(lexeme.name, list);
}

static bool sees(const Parser *parser, const char *list)
{
    return is_sign(parser->next, list);
}

static bool accept(Parser *parser, const char *list)
{
    bool seen = sees(parser, list);
    if (seen)
        take(parser);
    return seen;
}

static void fail(Parser *parser, Place place, const char *message)
{
    reader_fail(parser->reader, place, "%s", message);
    parser->next.kind = LEXEME_END;
}

static void expected(Parser *parser, const char *what)
{
    Lexeme found = parser->next;
    if (found.kind == LEXEME_END) {
        parser->reader->starved |= !parser->reader->failed;
        fail(parser, place_at(found.place.source, parser->reader->lexer.offset),
             format_string("expected %s, but the text ends here", what));
    } else if (found.kind == LEXEME_UNCLOSED_STRING) {
        fail(parser, found.place, "this string is not closed on its line");
    } else if (iscntrl((unsigned char)found.name[0])) {
        fail(parser, found.place, "a control character: is this a text file?");
    } else {
        fail(parser, found.place,
             format_string("expected %s, but found '%s'%s", what, found.name,
                           is_sign(found, "=") ? "; to compare, write '=='" : ""));
    }
}

static void expect(Parser *parser, const char *sign)
{
    if (!accept(parser, sign))
        expected(parser, format_string("'%s'", sign));
}

static Name expect_name(Parser *parser, const char *what)
{
    if (parser->next.kind != LEXEME_NAME)
        expected(parser, what);
    return take(parser).name;
}

static void close_bracket(Parser *parser, Lexeme opener, const char *closers)
{
    if (parser->reader->failed || accept(parser, closers))
        return;
    if (parser->next.kind != LEXEME_END && !sees(parser, "; in ) > ⟩")) {
        expected(parser, format_string("',' or '%c'", *closers));
        return;
    }
    Lexeme found = parser->next;
    parser->reader->starved = found.kind == LEXEME_END;
    fail(parser, opener.place, format_string("this '%s' is never closed", opener.name));
    if (found.kind != LEXEME_END)
        report_note(parser->reader->host, found.place, "it is still open at this '%s'", found.name);
}

/* Values. */

static Element *begin(ElementKind kind, Place start)
{
    return NEW(Element, kind, .place = start);
}

static const Element *finish(const Parser *parser, Element *element)
{
    element->place.end = parser->reader->lexer.offset;
    return element;
}

static Element *read_molecule(Parser *parser)
{
    Element *molecule = begin(ELEMENT_MOLECULE, parser->next.place);
    do {
        if (!accept(parser, "nothing"))
            PUSH(molecule->parts, read_element(parser));
    } while (accept(parser, ","));
    finish(parser, molecule);
    return molecule;
}

static Element *read_bracketed(Parser *parser, const char *closers)
{
    Lexeme opener = take(parser);
    Element *molecule = sees(parser, closers) ? begin(ELEMENT_MOLECULE, opener.place) : read_molecule(parser);
    close_bracket(parser, opener, closers);
    molecule->place = opener.place;
    finish(parser, molecule);
    return molecule;
}

/* `sign` is "-" or "". */
static const Element *read_literal(Parser *parser, Place start, const char *sign)
{
    Lexeme lexeme = take(parser);
    int length = (int)strlen(lexeme.name);
    bool percent = lexeme.kind == LEXEME_NUMBER && lexeme.name[length - 1] == '%';
    Element *element = begin(ELEMENT_LITERAL, start);
    element->literal =
        literal_read(format_string("%s%.*s%s", sign, length - percent, lexeme.name, percent ? "e-2" : ""));
    if (!element->literal)
        fail(parser, lexeme.place, "this number is too large for a float, or has both an exponent and a '%'");
    return finish(parser, element);
}

static bool starts_argument(Lexeme lexeme)
{
    return (lexeme.kind >= LEXEME_NUMBER && lexeme.kind <= LEXEME_REST) || is_sign(lexeme, "( ⟨ not");
}

static const Element *read_named(Parser *parser)
{
    Element *named = begin(ELEMENT_NAME, parser->next.place);
    named->name = take(parser).name;
    if (accept(parser, "::")) {
        Element *type = begin(ELEMENT_NAME, parser->next.place);
        type->name = expect_name(parser, "a type");
        named->kind = ELEMENT_TYPED;
        PUSH(named->parts, type);
        return finish(parser, named);
    }
    if (!starts_argument(parser->next))
        return named;
    Element *application = begin(ELEMENT_APPLICATION, named->place);
    PUSH(application->parts, named);
    if (sees(parser, "(")) {
        const Element *arguments = read_bracketed(parser, ")");
        EACH (argument, arguments->parts)
            PUSH(application->parts, argument);
    } else {
        PUSH(application->parts, read_operand(parser));
    }
    return finish(parser, application);
}

static const Element *read_prefixed(Parser *parser)
{
    Lexeme sign = take(parser);
    if (is_sign(sign, "-") && parser->next.kind == LEXEME_NUMBER)
        return read_literal(parser, sign.place, "-");
    Element *operation = begin(ELEMENT_OPERATION, sign.place);
    operation->name = sign.name;
    PUSH(operation->parts, read_operand(parser));
    return finish(parser, operation);
}

static const Element *read_operand(Parser *parser)
{
    stack_check();
    Lexeme first = parser->next;
    if (first.kind == LEXEME_NUMBER || first.kind == LEXEME_STRING)
        return read_literal(parser, first.place, "");
    if (first.kind == LEXEME_NAME)
        return read_named(parser);
    if (sees(parser, "- not"))
        return read_prefixed(parser);
    if (sees(parser, "("))
        return read_bracketed(parser, ")");
    if (sees(parser, "< ⟨")) {
        Element *solution = read_bracketed(parser, "> ⟩");
        solution->kind = ELEMENT_SOLUTION;
        return solution;
    }
    if (first.kind != LEXEME_REST)
        expected(parser, "a value");
    return NEW(Element, ELEMENT_REST, first.place, .name = take(parser).name);
}

/* From the loosest to the tightest. */
static const char *const levels[] = {"or", "and", "== != < <= > >= div", "..", "+ -", "* / mod"};

static bool sees_operation(const Parser *parser, size_t level)
{
    if (!sees(parser, levels[level]))
        return false;
    if (!sees(parser, ">"))
        return true;
    Lexeme after = lexeme_at(parser, parser->next.place.end);
    return starts_argument(after) || is_sign(after, "- <");
}

static const Element *read_value(Parser *parser, size_t level)
{
    if (level == LENGTH(levels))
        return read_operand(parser);
    const Element *left = read_value(parser, level + 1);
    while (sees_operation(parser, level)) {
        Element *operation = begin(ELEMENT_OPERATION, left->place);
        operation->name = take(parser).name;
        PUSH(operation->parts, left);
        PUSH(operation->parts, read_value(parser, level + 1));
        left = finish(parser, operation);
    }
    return left;
}

/* Elements. */

static const Element *read_let(Parser *parser)
{
    Element *let = begin(ELEMENT_LET, take(parser).place);
    Place place = parser->next.place;
    let->name = expect_name(parser, "a name");
    if (is_constant_name(let->name) || is_one_of(let->name, "true false"))
        fail(parser, place, format_string("'%s' is a constant, so 'let' cannot bind it", let->name));
    expect(parser, "=");
    PUSH(let->parts, read_element(parser));
    expect(parser, "in");
    PUSH(let->parts, read_element(parser));
    return finish(parser, let);
}

static const Element *read_rule(Parser *parser)
{
    Element *rule = begin(ELEMENT_RULE, parser->next.place);
    rule->name = take(parser).name;
    PUSH(rule->parts, read_molecule(parser));
    expect(parser, "by");
    PUSH(rule->parts, read_molecule(parser));
    if (accept(parser, "if"))
        PUSH(rule->parts, read_value(parser, 0));
    return finish(parser, rule);
}

static const Element *read_element(Parser *parser)
{
    stack_check();
    if (sees(parser, "let"))
        return read_let(parser);
    if (sees(parser, "replace replace-one"))
        return read_rule(parser);
    const Element *value = read_value(parser, 0);
    if (!accept(parser, ":"))
        return value;
    Element *pair = begin(ELEMENT_PAIR, value->place);
    PUSH(pair->parts, value);
    PUSH(pair->parts, read_element(parser));
    return finish(parser, pair);
}

/* Commands. */

static void read_use(Parser *parser, Command *command)
{
    Lexer *lexer = &parser->reader->lexer;
    Lexeme subject = parser->next;
    command->kind = COMMAND_USE;
    if (subject.kind == LEXEME_STRING) {
        command->name =
            (Word){name_of(lexer->names, term_literal(literal_read(take(parser).name))->bytes), subject.place};
        return;
    }
    if (subject.kind != LEXEME_NAME && subject.kind != LEXEME_NUMBER) {
        expected(parser, "a file in quotes, or a module");
        return;
    }
    /* A module's name may have any signs in it, as `BOOL+` has. */
    const char *text = lexer->source->text + subject.place.offset;
    size_t length = strcspn(text, " \t\r\n;/");
    parser->next.place.end = subject.place.offset + length;
    command->subject =
        NEW(ModuleExpression, EXPRESSION_NAME, .word = {name_of_word(lexer->names, text, length), take(parser).place});
}

/* Its words end with the line. */
static void read_switch(Parser *parser, Command *command)
{
    const Lexer *lexer = &parser->reader->lexer;
    size_t end = lexer->offset + strcspn(lexer->source->text + lexer->offset, "\r\n");
    command->kind = COMMAND_SET;
    while (parser->next.kind != LEXEME_END && parser->next.place.offset < end && !sees(parser, ";")) {
        Lexeme word = take(parser);
        if (!spells(word.name, "."))
            PUSH(command->words, (Word){word.name, word.place});
    }
}

/* `set` and `quit` are no keywords, so a module may have functions of those names. */
static bool sees_command(const Parser *parser, const char *list)
{
    Lexeme after = lexeme_at(parser, parser->next.place.end);
    return parser->next.kind == LEXEME_NAME && is_one_of(parser->next.name, list) && !is_sign(after, "(");
}

/* For a check, which goes on with the next element. */
static void skip_element(Parser *parser)
{
    parser->reader->failed = false;
    parser->next = lexeme_at(parser, parser->reader->lexer.offset);
    while (parser->next.kind != LEXEME_END && !accept(parser, ";"))
        take(parser);
}

static Command read_command(Reader *reader)
{
    Parser parser = {.reader = reader};
    parser.next = lexeme_at(&parser, reader->lexer.offset);
    Command command = {COMMAND_NOTHING, .keyword = {parser.next.name, parser.next.place}};
    if (parser.next.kind == LEXEME_END) {
        command.kind = COMMAND_END;
    } else if (accept(&parser, "use")) {
        read_use(&parser, &command);
    } else if (sees_command(&parser, "set")) {
        take(&parser);
        read_switch(&parser, &command);
    } else if (sees_command(&parser, "quit")) {
        take(&parser);
        command.kind = COMMAND_QUIT;
    } else if (!accept(&parser, ";")) {
        command.kind = COMMAND_REACT;
        command.element = read_element(&parser);
        command.needs_all_ranks = !reader->failed && element_names_grid(command.element);
        if (parser.next.kind != LEXEME_END)
            expect(&parser, ";");
    }
    if (reader->failed && reader->recovers) {
        skip_element(&parser);
        command.kind = COMMAND_NOTHING;
    }
    return command;
}

const Language hocl_language = {.name = "hocl",
                                .suffix = ".hocl",
                                .module_language = &cafeobj_language,
                                .read_command = read_command,
                                .keywords = "let in replace replace-one by if nothing use and or not div mod true "
                                            "false int bool float string grid Load Cpu MemSize"};
