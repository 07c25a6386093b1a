/* Commands: everything that can stand at the top of a file. */
#include "tram/support/spelling.h"
#include "tram/syntax/idiom.h"
#include "tram/syntax/maude/maude.h"
#include "tram/syntax/statement.h"

#define KEYWORDS "fmod mod fth th view reduce rewrite frewrite continue search match xmatch parse select show load set"
/* What `show` may say of a module, before naming it. */
#define ASPECTS "module mod all sorts ops vars mbs eqs rls rules"

static const Refusal refusals[] = {
    {"smod sth strat strats sd csd srew srewrite dsrew dsrewrite", "belongs to the strategy language"},
    {"unify irred irredundant", "needs unification"},
    {"variant get filtered vu-narrow fvu-narrow narrow {", "needs variants or narrowing"},
    {"check smt-search", "needs an SMT solver"},
    {"erew erewrite loop", "needs external objects"},
    {"( omod oth class subclass subclasses", "belongs to Full Maude"},
    {"special", "binds an operator to Maude's own code"},
    {"debug step resume abort where", "belongs to Maude's debugger"},
    {0},
};

bool maude_refuses(Reader *reader, Word keyword)
{
    return refuse_keyword(reader, refusals, keyword);
}

static void read_module(Reader *reader, Command *command)
{
    command->module = maude_read_module(reader, command->keyword);
}

/* `[n]` or `[n, m]`, where either may be left out. A term may start in the same way; Maude takes the bounds. */
static void read_bounds(Sentence *sentence, Command *command)
{
    command->bounds[0] = command->bounds[1] = SIZE_MAX;
    size_t length = 1;
    for (Name next; (next = sentence_peek(sentence, length)) && !next[strspn(next, "0123456789,")];)
        length++;
    if (length == 1 || length > 4 || !is_one_of(sentence_peek(sentence, length), "]") ||
        !sentence_peek(sentence, length + 1) || !sentence_accept(sentence, "["))
        return;
    if (!is_one_of(sentence_peek(sentence, 0), ","))
        command->bounds[0] = sentence_number(sentence, "a bound", SMALL_MAX);
    if (sentence_accept(sentence, ","))
        command->bounds[1] = sentence_number(sentence, "a bound", SMALL_MAX);
    sentence_expect(sentence, "]");
}

static void read_subject_and_term(Sentence *sentence, Command *command)
{
    if (phrase_count(&sentence->phrase, ":") && sentence_accept(sentence, "in")) {
        command->subject = maude_read_expression(sentence);
        sentence_expect(sentence, ":");
    }
    command->term = sentence_phrase(sentence, "a term", "");
}

static void read_term(Reader *reader, Command *command)
{
    Sentence sentence = sentence_read(reader, ENDING_LINE);
    read_subject_and_term(&sentence, command);
}

/* `such that` becomes its short form, which is one token. */
static void shorten_such_that(Names *names, Phrase *phrase)
{
    Token *tokens = phrase->tokens.items;
    for (size_t i = 0; i + 1 < phrase->tokens.count; i++) {
        if (spells(tokens[i].name, "such") && spells(tokens[i + 1].name, "that")) {
            tokens[i + 1] = (Token){name_of(names, "s.t."), tokens[i].offset, tokens[i + 1].end};
            memmove(tokens + i, tokens + i + 1, (--phrase->tokens.count - i) * sizeof *tokens);
            return;
        }
    }
}

static void read_bounded(Reader *reader, Command *command)
{
    Sentence sentence = sentence_read(reader, ENDING_LINE);
    read_bounds(&sentence, command);
    read_subject_and_term(&sentence, command);
    if (command->kind != COMMAND_REWRITE)
        shorten_such_that(reader->lexer.names, &command->term);
}

static void read_continue(Reader *reader, Command *command)
{
    Sentence sentence = sentence_read(reader, ENDING_PERIOD);
    command->bounds[0] = sentence_peek(&sentence, 0) ? sentence_number(&sentence, "a bound", SMALL_MAX) : SIZE_MAX;
    sentence_expect_end(&sentence);
}

static void read_select(Reader *reader, Command *command)
{
    Sentence sentence = sentence_read(reader, ENDING_PERIOD);
    command->subject = maude_read_expression(&sentence);
    sentence_expect_end(&sentence);
}

static void take_words(Sentence *sentence, Command *command)
{
    do
        PUSH(command->words, sentence_name(sentence, "a word"));
    while (sentence_peek(sentence, 0));
}

static void read_words(Reader *reader, Command *command)
{
    Sentence sentence = sentence_read(reader, ENDING_PERIOD);
    take_words(&sentence, command);
}

static void read_show(Reader *reader, Command *command)
{
    Sentence sentence = sentence_read(reader, ENDING_PERIOD);
    if (!is_one_of(sentence_peek(&sentence, 0), ASPECTS)) {
        command->kind = is_one_of(sentence_peek(&sentence, 0), "search") ? COMMAND_SEARCH_GRAPH : command->kind;
        take_words(&sentence, command);
        return;
    }
    PUSH(command->words, sentence_next(&sentence));
    if (sentence_peek(&sentence, 0))
        command->subject = maude_read_expression(&sentence);
    sentence_expect_end(&sentence);
}

static void pass_rest_of_line(Reader *reader)
{
    while (lexer_next_on_line(&reader->lexer).name)
        continue;
}

/* As in Maude, the rest of the line is ignored. */
static void read_file(Reader *reader, Command *command)
{
    read_file_name(reader, command);
    pass_rest_of_line(reader);
}

static void skip_sentence(Reader *reader, Command *command)
{
    sentence_read(reader, ENDING_LINE);
    skip_display(reader, command);
}

static void skip_line(Reader *reader, Command *command)
{
    pass_rest_of_line(reader);
    skip_display(reader, command);
}

static const CommandForm commands[] = {
    {".", COMMAND_NOTHING, NULL},
    {"fmod mod fth th", COMMAND_MODULE, read_module},
    {"view", COMMAND_VIEW, maude_read_view},
    {"red reduce", COMMAND_NORMALISE, read_term},
    {"rew rewrite frew frewrite", COMMAND_REWRITE, read_bounded},
    {"search", COMMAND_SEARCH, read_bounded},
    {"match xmatch", COMMAND_MATCHERS, read_bounded},
    {"cont continue", COMMAND_CONTINUE, read_continue},
    {"parse", COMMAND_PARSE, read_term},
    {"why", COMMAND_WHY, read_term},
    {"select", COMMAND_SELECT, read_select},
    {"load sload in", COMMAND_READ, read_file},
    {"cd pushd", COMMAND_CHANGE_DIRECTORY, read_file},
    {"popd", COMMAND_CHANGE_DIRECTORY, NULL},
    {"show", COMMAND_DISPLAY, read_show},
    {"set", COMMAND_SWITCH, read_words},
    {"do", COMMAND_CLEAN_MEMO, read_words},
    {"eof", COMMAND_END, NULL},
    {"quit q", COMMAND_QUIT, NULL},
    {"trace break print", COMMAND_NOTHING, skip_sentence},
    {"ls pwd", COMMAND_NOTHING, skip_line},
    {0},
};

static bool is_command(Name word)
{
    for (const Refusal *refusal = refusals; refusal->keywords; refusal++)
        if (is_one_of(word, refusal->keywords))
            return true;
    return !spells(word, ".") && form_of_command(commands, word);
}

/* In a check, the next command is taken to be the next line that starts like one. */
static void skip_to_command(Reader *reader)
{
    for (Word next; (next = reader_peek(reader)).name; reader_next(reader))
        if (is_command(next.name) && place_locate(next.place).column == 1)
            return;
}

Command maude_read_command(Reader *reader)
{
    Command command = {COMMAND_END, .keyword = reader_statement(reader)};
    Word keyword = command.keyword;
    if (keyword.name && !read_command_form(reader, commands, &command) && !maude_refuses(reader, keyword))
        reader_fail(reader, keyword.place, "'%s' is not a command of Maude%s", keyword.name,
                    keyword_advice(keyword, KEYWORDS));
    if (maude_recover(reader)) {
        command.kind = COMMAND_NOTHING;
        skip_to_command(reader);
    }
    reader->echo = (Text){0};
    return command;
}
