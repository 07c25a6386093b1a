/* Commands: everything that can stand at the top of a file. */
#include "tram/syntax/obj3/obj3.h"
#include "tram/syntax/statement.h"

/* What `show` may say of a module, before naming it. */
#define ASPECTS "abbrev all eqs mod name ops params principal-sort psort rules select sign sorts subs vars"

/* Leaving one of these out could change an answer, so each is refused by name. */
static const Refusal refusals[] = {
    {"ev eval evq eval-quiet bsort bq beq cbq cbeq poly polymorphic", "needs Lisp"},
    {"save restore", "works on OBJ3's own state"},
    {0},
};

bool obj3_refuses(Reader *reader, Word keyword)
{
    if (keyword.name && !refuse_keyword(reader, refusals, keyword) && is_one_of(keyword.name, "-- ** --> **>"))
        reader_fail(reader, keyword.place, "'%s' starts no comment in OBJ3: write '%c%s'", keyword.name,
                    keyword.name[0], keyword.name);
    return reader->failed;
}

static void read_module(Reader *reader, Command *command)
{
    command->module = obj3_read_module(reader, command->keyword);
}

/* A view with no name is only checked. */
static void read_view(Reader *reader, Command *command)
{
    if (!reader_sees(reader, "from"))
        command->name = reader_name(reader, "the view's name");
    if (!is_one_of(reader_peek(reader).name, "from of"))
        reader_expected(reader, "'from'");
    command->view = obj3_read_view(reader);
}

/* `open` stands for the module that is open. */
static void read_subject(Reader *reader, Command *command)
{
    if (!reader_sees(reader, ".") && !reader_accept(reader, "open"))
        command->subject = obj3_read_named_expression(reader);
    reader_expect(reader, ".");
}

static void read_open(Reader *reader, Command *command)
{
    command->lasting = spells(command->keyword.name, "openr");
    read_subject(reader, command);
}

static void read_context(Reader *reader, Command *command)
{
    if (!reader_accept(reader, "in"))
        return;
    if (!reader_accept(reader, "open"))
        command->subject = obj3_read_named_expression(reader);
    reader_expect(reader, ":");
}

static void read_term(Reader *reader, Command *command)
{
    read_context(reader, command);
    command->term = reader_sentence(reader);
}

/* `parse` goes on after a term with no reading, so a missing period must be caught here. */
static void read_parsed_term(Reader *reader, Command *command)
{
    read_term(reader, command);
    reader_check_sentence(reader, &command->term);
}

static bool ends_tested(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader, (void)phrase;
    return is_one_of(next, "expect: .");
}

static void read_test(Reader *reader, Command *command)
{
    if (!reader_accept(reader, "red"))
        reader_expect(reader, "reduction");
    read_context(reader, command);
    command->term = reader_phrase(reader, ends_tested);
    if (!command->term.tokens.count)
        reader_expected(reader, "a term");
    reader_expect(reader, "expect:");
    command->expected = reader_sentence(reader);
}

/* `rl M`, or `rl .` for the current module. Terms follow, up to a lone period. */
static void read_loop(Reader *reader, Command *command)
{
    if (!reader_accept(reader, "."))
        command->subject = NEW(ModuleExpression, EXPRESSION_NAME, .word = reader_name(reader, "a module or '.'"));
    reader->looping = true;
}

static void read_call_that(Reader *reader, Command *command)
{
    if (spells(command->keyword.name, "call"))
        reader_expect(reader, "that");
    Word name = reader_name(reader, "a name");
    reader_expect(reader, ".");
    if (!reader->that.tokens.count)
        reader_fail(reader, command->keyword.place,
                    "there is no term before this to name: it must follow a reduction in the same file");
    obj3_add_let(reader, name, (Word){0}, reader->that, &command->module);
}

static void read_words(Reader *reader, Command *command)
{
    Phrase phrase = reader_unparsed_sentence(reader);
    EACH (token, phrase.tokens)
        PUSH(command->words, (Word){token.name, phrase_place(&phrase, token_index)});
}

static void take_step(Reader *reader, Command *command, const StepDraft *step)
{
    command->kind = COMMAND_APPLY;
    command->step = step;
    if (reader->reduced)
        command->term = reader->that;
    if (step->action != ACTION_PRINT)
        reader->that = (Phrase){0};
}

static void read_apply(Reader *reader, Command *command)
{
    take_step(reader, command, read_step(reader, obj3_read_sort));
}

static void read_show(Reader *reader, Command *command)
{
    if (reader_accept(reader, "term") || reader_accept(reader, "that")) {
        take_step(reader, command, NEW(StepDraft, .action = ACTION_PRINT));
        reader_expect(reader, ".");
        return;
    }
    while (is_one_of(reader_peek(reader).name, ASPECTS))
        PUSH(command->words, reader_next(reader));
    if (is_one_of(reader_peek(reader).name, "modes modules pending op rule sort time verbose param sub ?"))
        read_words(reader, command);
    else
        read_subject(reader, command);
}

static void read_do(Reader *reader, Command *command)
{
    if (!is_one_of(reader_peek(reader).name, "clear gc ?") && !obj3_refuses(reader, reader_peek(reader)))
        reader_expected(reader, "'clear memo' or 'gc'");
    read_words(reader, command);
}

static const CommandForm commands[] = {
    {".", COMMAND_NOTHING, NULL},
    {"red reduce", COMMAND_REDUCE, read_term},
    {"open openr", COMMAND_OPEN, read_open},
    {"close", COMMAND_CLOSE, NULL},
    {"obj ob object th theory make", COMMAND_MODULE, read_module},
    {"view", COMMAND_VIEW, read_view},
    {"select", COMMAND_SELECT, read_subject},
    {"test", COMMAND_REDUCE, read_test},
    {"rl red-loop", COMMAND_SELECT, read_loop},
    {"call-that call", COMMAND_DECLARE, read_call_that},
    {"start start-term", COMMAND_START, read_term},
    {"apply", COMMAND_APPLY, read_apply},
    {"why", COMMAND_WHY, read_term},
    {"parse", COMMAND_PARSE, read_parsed_term},
    {"in input", COMMAND_INPUT, read_file_name},
    {"cd", COMMAND_CHANGE_DIRECTORY, read_file_name},
    {"show sh", COMMAND_SHOW, read_show},
    {"set", COMMAND_SET, read_words},
    {"do", COMMAND_CLEAN_MEMO, read_do},
    {"eof", COMMAND_END, NULL},
    {"quit q", COMMAND_QUIT, NULL},
    {"ls pwd ?", COMMAND_NOTHING, skip_display},
    {0},
};

static void read_rest(Reader *reader, Command *command)
{
    Word keyword = command->keyword;
    if (read_command_form(reader, commands, command))
        return;
    if (obj3_read_declaration(reader, keyword, &command->module))
        command->kind = COMMAND_DECLARE;
    else if (!obj3_refuses(reader, keyword))
        reader_fail(reader, keyword.place, "'%s' is not a command of OBJ3%s", keyword.name,
                    keyword_advice(keyword, OBJ3_KEYWORDS " view select show parse why"));
}

Command obj3_read_command(Reader *reader)
{
    Command command = {COMMAND_END, .keyword = reader_peek(reader)};
    reader->looping = reader->looping && command.keyword.name && !spells(command.keyword.name, ".");
    if (reader->looping) {
        lexer_skip_comments(&reader->lexer, &reader->echo);
        reader->statement = (Word){0};
        command.kind = COMMAND_REDUCE;
        command.term = reader_sentence(reader);
    } else if (reader_statement(reader).name) {
        read_rest(reader, &command);
    }
    if (command.kind == COMMAND_REDUCE || command.kind == COMMAND_START)
        reader->that = command.term;
    if (command.kind != COMMAND_SHOW && command.kind != COMMAND_SET)
        reader->reduced = command.kind == COMMAND_REDUCE;
    command.echo = reader->echo;
    reader->echo = (Text){0};
    return command;
}
