#include "tram/syntax/statement.h"

#include "tram/support/spelling.h"

#define COMMENT_MARKS "-- --> ** **> --- *** ***>"
#define MODULE_KEYWORDS "mod mod! mod* module module! module* obj th view make"
#define CITP_KEYWORDS ":goal :apply :auto :ind :csp :csp- :ctf :ctf- :init :def :use :embed :select :show :red"
#define COMMAND_KEYWORDS                                                                                               \
    MODULE_KEYWORDS " " CITP_KEYWORDS " select open openr close red reduce exec execute bred parse why show set in"    \
                    " ipsgopen set-output :save-proof"
#define NAMING_KEYWORDS "op ops bop bops pred preds var vars let sort sorts"
#define DECLARATION_KEYWORDS NAMING_KEYWORDS " " IMPORT_KEYWORDS " eq ceq cq beq bceq trans ctrans subsort subsorts"
#define END_KEYWORDS "endo jbo endth endv"

static bool starts_line(Place place)
{
    const char *text = place.source->text;
    while (place.offset && (text[place.offset - 1] == ' ' || text[place.offset - 1] == '\t'))
        place.offset--;
    return !place.offset || text[place.offset - 1] == '\n' || text[place.offset - 1] == '\r';
}

static Place end_of(Word word)
{
    return place_at(word.place.source, word.place.end);
}

static Word next_word(Lexer *lexer)
{
    lexer_skip_comments(lexer, NULL);
    return word_of_token(lexer->source, lexer_next(lexer));
}

Word reader_statement(Reader *reader)
{
    return reader->statement = reader_next(reader);
}

void reader_declare(Reader *reader, Name name)
{
    if (reader->declared && !reader->failed && name && *name)
        map_put(reader->declared, name, name);
}

void reader_declare_phrase(Reader *reader, const Phrase *phrase)
{
    if (!phrase->tokens.count)
        return;
    Notation notation = phrase_notation(reader->lexer.names, *phrase);
    EACH (part, notation.parts)
        reader_declare(reader, part);
}

bool reader_has_declared(const Reader *reader, Name name)
{
    return reader->declared && map_get(reader->declared, name);
}

/* Whether the word could start a statement, wherever it stands. */
static bool is_statement_keyword(Name name)
{
    return is_one_of(name, COMMAND_KEYWORDS " " DECLARATION_KEYWORDS " " END_KEYWORDS);
}

bool starts_statement(const Reader *reader, Word word)
{
    if (!word.name || !starts_line(word.place) || !is_statement_keyword(word.name) ||
        reader_has_declared(reader, word.name))
        return false;
    return word.place.source->text[end_of(word).offset] != '(' || is_one_of(word.name, IMPORT_KEYWORDS);
}

/* A missing period. */

static bool closes_module(const Phrase *sentence)
{
    size_t depth = 0;
    EACH (token, sentence->tokens)
        depth = depth_after(depth, token.name, "{", "}");
    return !depth;
}

/* As `set:Set` does. */
static bool declares_on_the_fly(const Phrase *sentence, Name name)
{
    EACH (token, sentence->tokens)
        if (strncmp(token.name, name, strlen(name)) == 0 && token.name[strlen(name)] == ':')
            return true;
    return false;
}

bool sentence_runs_on(const Reader *reader, const Phrase *sentence, Word word)
{
    if (word.name[0] == '}')
        return (!reader_has_declared(reader, word.name) || starts_line(word.place)) && closes_module(sentence);
    if (word.name[0] == word.name[1] && is_one_of(word.name, COMMENT_MARKS))
        return !reader_has_declared(reader, word.name);
    return starts_statement(reader, word) && !declares_on_the_fly(sentence, word.name);
}

/* Whether the token starts a comment, after which the term goes on. */
static bool is_comment_inside(const Phrase *sentence, size_t index)
{
    if (index == sentence->tokens.count || !is_one_of(sentence->tokens.items[index].name, COMMENT_MARKS))
        return false;
    Lexer ahead = lexer_open(NEW_ARRAY(Names, 1), sentence->source);
    ahead.offset = sentence->tokens.items[index].offset;
    Name next = next_word(&ahead).name;
    return next && !is_statement_keyword(next) && !is_one_of(next, "[ }");
}

static void report_left_open(const TramHost *host, Word statement, Word last)
{
    Place end = end_of(last);
    const char *subject = statement.name ? format_string("this '%s'", statement.name) : "this";
    if (end.source->text[end.offset - 1] == '.')
        report_error(host, (Place){end.source, end.offset - 1, end.offset},
                     "%s is left open: its final period needs a space before it", subject);
    else
        report_error(host, end, "%s is left open: it needs a final ' .' here", subject);
    if (statement.name && place_locate(statement.place).line != place_locate(end).line)
        report_note(host, statement.place, "it starts here");
}

void report_missing_period(const TramHost *host, const Phrase *sentence, size_t index)
{
    if (is_comment_inside(sentence, index))
        report_error(host, phrase_place(sentence, index),
                     "a comment cannot stand inside a term: move it after the final ' .'");
    else
        report_left_open(host, sentence->statement,
                         (Word){sentence->tokens.items[index - 1].name, phrase_place(sentence, index - 1)});
}

/* Where a statement starts in the middle of a line of the sentence, or 0. */
static size_t statement_on_same_line(const Reader *reader, const Phrase *sentence)
{
    const Token *tokens = sentence->tokens.items;
    for (size_t i = 1; i + 1 < sentence->tokens.count; i++)
        if (is_one_of(tokens[i].name, "red exec eq ceq open close select mod! mod*") &&
            !spells(tokens[i + 1].name, "(") && !reader_has_declared(reader, tokens[i].name) &&
            !declares_on_the_fly(sentence, tokens[i].name))
            return i;
    return 0;
}

void reader_check_sentence(Reader *reader, const Phrase *sentence)
{
    size_t start = sentence->run_on ? sentence->run_on : statement_on_same_line(reader, sentence);
    if (reader->failed || !start)
        return;
    reader->failed = true;
    report_missing_period(reader->host, sentence, start);
}

Phrase reader_unparsed_sentence(Reader *reader)
{
    Phrase sentence = reader_sentence(reader);
    reader_check_sentence(reader, &sentence);
    return sentence;
}

bool statement_follows(const Reader *reader)
{
    Name next = reader_peek(reader).name;
    return !next || ((is_statement_keyword(next) || is_one_of(next, "[ }")) && !reader_has_declared(reader, next));
}

/* Other mistakes that show only later. */

/* The last thing in quotes, as `->` is in "a sort or '->'". NULL if there is none. */
static const char *mark_in(const char *what)
{
    const char *end = strrchr(what, '\''), *start = end ? memrchr(what, '\'', (size_t)(end - what)) : NULL;
    return start ? format_string("%.*s", (int)(end - start - 1), start + 1) : NULL;
}

void reader_blame_statement(Reader *reader, const char *what)
{
    const char *mark = mark_in(what);
    Word statement = reader->statement, found = reader_peek(reader), last = statement;
    if (reader->failed || reader->run_on.run_on || !statement.name || !is_one_of(mark, ": :: -> ] ."))
        return;
    bool period = spells(mark, ".");
    Lexer lexer = reader->lexer;
    lexer.offset = end_of(statement).offset;
    for (Word word; !reader->failed && (word = next_word(&lexer)).name && word.place.offset <= found.place.offset;) {
        const char *glued =
            period || spells(word.name, mark) || strchr(word.name, '_') ? NULL : strstr(word.name, mark);
        if (glued)
            reader_fail(reader, place_at(lexer.source, word.place.offset + (size_t)(glued - word.name)),
                        "'%s' is read as one word: put a space on each side of '%s'", word.name, mark);
        else if (!period && starts_statement(reader, word))
            reader_fail(reader, end_of(last), "this '%s' is left open: expected %s", statement.name, what);
        if (word.place.offset < found.place.offset)
            last = word;
    }
    if (period && !lexer.error && (!found.name || is_statement_keyword(found.name))) {
        reader->failed = true;
        reader->starved = !found.name;
        report_left_open(reader->host, statement, last);
    }
}

bool reader_leaves_module(Reader *reader, Word name, const char *end)
{
    Word found = reader_peek(reader);
    if (reader->failed || !name.name || (found.name && !is_one_of(found.name, COMMAND_KEYWORDS)))
        return false;
    if (found.name)
        reader_fail(reader, found.place, "'%s' cannot stand inside a module: is the '%s' of %s missing?", found.name,
                    end, name.name);
    else if (!reader_next(reader).name)
        reader_fail(reader, found.place, "the text ends here, but %s has no '%s'", name.name, end);
    if (!reader->run_on.run_on && !reader->lexer.error)
        report_note(reader->host, name.place, "%s starts here", name.name);
    reader->failed = !reader->recovers || reader->lexer.error;
    return true;
}

const char *keyword_advice(Word word, const char *keywords)
{
    const Language *language = word.place.source->language;
    if (strchr("/#%;-*", word.name[0]))
        return format_string(": %s", language->spelling.comment_advice);
    for (const Advice *advice = language->foreign_keywords; advice->keywords; advice++)
        if (is_one_of(word.name, advice->keywords))
            return format_string(": %s", advice->text);
    Speller speller = {.word = word.name};
    speller_offer_list(&speller, keywords);
    return speller_advice(&speller);
}

/* Recovery. */

/* Those before the colon. A keyword that is misspelt counts as declaring them only if there is one. */
static void lose_names(Lexer lexer, Word keyword, ModuleDraft *module)
{
    size_t count = module->lost.count;
    for (Word word; (word = next_word(&lexer)).name && !starts_line(word.place) && !spells(word.name, "=");) {
        if (spells(word.name, ":"))
            return;
        Name name = name_of_bytes(lexer.names, word.name, strcspn(word.name + 1, ":") + 1);
        Notation notation = notation_of(lexer.names, &name, 1);
        EACH (part, notation.parts)
            if (part && !is_one_of(part, "( ) ,"))
                PUSH(module->lost, part);
        if (name != word.name)
            break;
    }
    if (!is_one_of(keyword.name, NAMING_KEYWORDS " [ *"))
        module->lost.count = count;
}

/* After a wrong heading the whole module is skipped, and so is all within the braces of a CITP command. */
static void skip_statement(Reader *reader, Word keyword, bool in_module)
{
    bool heading = is_one_of(keyword.name, MODULE_KEYWORDS);
    size_t braces = 0;
    for (bool ended = false;;) {
        Lexer ahead = reader->lexer;
        Word word = next_word(&ahead);
        bool starts = starts_statement(reader, word) || (ended && is_statement_keyword(word.name)) ||
                      (is_one_of(word.name, "[") && starts_line(word.place));
        bool within = heading || (braces && keyword.name[0] == ':');
        if (!word.name || (starts && (!within || is_one_of(word.name, COMMAND_KEYWORDS))))
            return;
        if (spells(word.name, "}") && !braces && in_module)
            return;
        braces = depth_after(braces, word.name, "{", "}");
        ended = spells(word.name, ".");
        reader->lexer = ahead;
    }
}

bool reader_recover(Reader *reader, Word keyword, ModuleDraft *module, const ModuleDraft *before)
{
    if (!reader->failed || !reader->recovers || reader->lexer.error || !keyword.name)
        return false;
    reader->failed = false;
    reader->run_on = (Phrase){0};
    reader->lexer.offset = end_of(keyword).offset;
    *module = *before;
    module->lost_import |= is_one_of(keyword.name, IMPORT_KEYWORDS " dfn define");
    if (!is_statement_keyword(keyword.name) || is_one_of(keyword.name, NAMING_KEYWORDS))
        lose_names(reader->lexer, keyword, module);
    skip_statement(reader, keyword, module->name.name);
    return true;
}
