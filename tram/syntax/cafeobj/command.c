/* Commands: everything that can stand at the top of a file. */
#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/cafeobj/generation.h"
#include "tram/syntax/statement.h"
#include "tram/syntax/step_draft.h"

#define COMMON_KEYWORDS                                                                                                \
    "mod mod! mod* module view select open close red reduce exec why parse show set input quit op ops var vars eq "    \
    "ceq :goal :apply :ind :csp :ctf :init :def :show"

/* Leaving one of these out could change an answer, so each is refused by name. */
static const Refusal refusals[] = {
    {"ev evq lisp lispq eval bsort hbsort", "runs Lisp"},
    {"!", "needs a shell"},
    {"#define", "defines a macro"},
    {"attr attrs", "declares attributes apart from their operator"},
    {"autoload no-autoload", "loads modules on demand"},
    {"exec! execute! scase", "is obsolete"},
    {"cont continue stop", "interrupts a reduction"},
    {"resolve db option flag param sos passive list clause sigmatch lex save-option demod ax bax fax bfax frm bfrm "
     "goal bgoal pvar pvars",
     "belongs to PigNose"},
    {"save restore save-system prelude", "works on CafeOBJ's own state"},
    {"cbred", "needs circular coinduction"},
    {"regularize", "changes a signature"},
    {0},
};

static bool starts_command(Name name);

Words cafeobj_read_line(Reader *reader, const char *closers)
{
    Words words = {0};
    for (Token token; (token = lexer_next_on_line(&reader->lexer)).name && !spells(token.name, ".");) {
        PUSH(words, word_of_token(reader->lexer.source, token));
        if (is_one_of(token.name, closers))
            break;
    }
    return words;
}

static void read_module(Reader *reader, Command *command)
{
    command->module = cafeobj_read_module(reader, command->keyword);
}

static void read_make(Reader *reader, Command *command)
{
    command->module = (ModuleDraft){.name = reader_name(reader, "the module's name"), .keyword = "module"};
    reader_expect(reader, "(");
    PUSH(command->module.imports, cafeobj_read_expression(reader));
    reader_expect(reader, ")");
}

static void read_view(Reader *reader, Command *command)
{
    command->name = reader_name(reader, "the view's name");
    if (!reader_sees(reader, "from"))
        reader_expected(reader, "'from'");
    command->view = cafeobj_read_view(reader);
}

static void read_subject(Reader *reader, Command *command)
{
    if (reader_peek(reader).name && !reader_accept(reader, "."))
        command->subject = cafeobj_read_expression(reader);
}

static void read_open(Reader *reader, Command *command)
{
    if (!reader_accept(reader, "."))
        command->subject = cafeobj_read_opened_expression(reader);
}

/* In `exec in(T) ; P .` the `in` is LINDA's: no module expression and colon could go on from the parentheses. */
static bool starts_with_action(const Reader *reader)
{
    Lexer ahead = reader->lexer;
    lexer_skip_comments(&ahead, NULL);
    lexer_next(&ahead);
    Name token = lexer_next(&ahead).name;
    if (!is_one_of(token, "("))
        return false;
    for (size_t depth = 1; depth && token;)
        depth = depth_after(depth, token = lexer_next(&ahead).name, "(", ")");
    lexer_skip_comments(&ahead, NULL);
    token = lexer_next(&ahead).name;
    return token && !strchr(":+*({", token[0]);
}

static void read_term(Reader *reader, Command *command)
{
    if (reader_sees(reader, "in") && !starts_with_action(reader)) {
        reader_next(reader);
        command->subject = cafeobj_read_expression(reader);
        reader_expect(reader, ":");
    }
    command->term = reader_sentence(reader);
}

/* `parse` goes on after a term with no reading, so a missing period must be caught here. */
static void read_parsed_term(Reader *reader, Command *command)
{
    read_term(reader, command);
    reader_check_sentence(reader, &command->term);
}

static void read_words(Reader *reader, Command *command)
{
    command->words = cafeobj_read_line(reader, "");
}

static void read_show(Reader *reader, Command *command)
{
    read_words(reader, command);
    command->may_end_with_module = true;
}

static void read_cleaning(Reader *reader, Command *command)
{
    command->words = cafeobj_read_line(reader, "memo");
}

static void read_switch(Reader *reader, Command *command)
{
    command->words = cafeobj_read_line(reader, "on off on. off.");
    Name *value = command->words.count ? &LAST(command->words).name : NULL;
    if (value && is_one_of(*value, "on. off."))
        *value = name_of_bytes(reader->lexer.names, *value, strlen(*value) - 1);
}

static void read_requirement(Reader *reader, Command *command)
{
    read_file_name(reader, command);
    Lexer ahead = reader->lexer;
    Name next = lexer_next_on_line(&ahead).name;
    if (next && !starts_command(next))
        PUSH(command->words, word_of_token(ahead.source, lexer_next_on_line(&reader->lexer)));
}

/* CafeInMaude's `:id(name)` and `:proof(name)` only label passages. */
static void read_label(Reader *reader, Command *command)
{
    (void)command;
    reader_expect(reader, "(");
    while (reader_until(reader, ")"))
        reader_next(reader);
}

static void read_check(Reader *reader, Command *command)
{
    if (is_one_of(command->keyword.name, "unify"))
        reader_unparsed_sentence(reader);
    else
        cafeobj_read_line(reader, "");
    skip_display(reader, command);
}

static void read_apply(Reader *reader, Command *command)
{
    command->step = read_step(reader, NULL);
}

static void read_choose(Reader *reader, Command *command)
{
    command->step = read_choice(reader);
}

static void skip_report(Reader *reader, Command *command, const char *usage)
{
    command->kind = COMMAND_NOTHING;
    if (!reader->failed)
        report_warning(reader->host, command->keyword.place, "skipping this '%s': expected '%s'", command->keyword.name,
                       usage);
}

/* The first `to` outside parentheses parts the term from the pattern. */
static void read_match(Reader *reader, Command *command)
{
    Phrase whole = reader_unparsed_sentence(reader), *part = &command->term;
    command->term = command->expected = (Phrase){whole.source, .end = whole.end, .statement = whole.statement};
    size_t depth = 0;
    EACH (token, whole.tokens) {
        depth = depth_after(depth, token.name, "(", ")");
        if (!depth && part == &command->term && part->tokens.count && spells(token.name, "to")) {
            part->end = token.offset;
            part = &command->expected;
        } else {
            PUSH(part->tokens, token);
        }
    }
    if (!command->expected.tokens.count)
        skip_report(reader, command, "match TERM to PATTERN .");
}

static void read_find(Reader *reader, Command *command)
{
    Words words = cafeobj_read_line(reader, "");
    command->expected.source = reader->lexer.source;
    EACH (word, words)
        PUSH(command->expected.tokens, token_of_word(word));
    if (!words.count || !is_one_of(LAST(words).name, RULE_WORDS))
        skip_report(reader, command, "find +rule");
}

/* With a colon, `in` names a goal. */
static void read_inspected(Reader *reader, Command *command)
{
    if (command->keyword.name[0] == ':' && reader_accept(reader, "in")) {
        command->name = reader_name(reader, "the name of a goal");
        reader_expect(reader, ":");
    }
    read_parsed_term(reader, command);
}

static const CommandForm commands[] = {
    {".", COMMAND_NOTHING, NULL},
    {"red reduce", COMMAND_REDUCE, read_term},
    {"open", COMMAND_OPEN, read_open},
    {"close", COMMAND_CLOSE, NULL},
    {"mod mod! mod* module module! module* sys:mod sys:mod! sys:mod* sys:module sys:module! sys:module*",
     COMMAND_MODULE, read_module},
    {"make", COMMAND_MODULE, read_make},
    {"view", COMMAND_VIEW, read_view},
    {"select", COMMAND_SELECT, read_subject},
    {"exec execute", COMMAND_EXECUTE, read_term},
    {"bred breduce", COMMAND_REDUCE_BEHAVIOURALLY, read_term},
    {"why", COMMAND_WHY, read_term},
    {"parse", COMMAND_PARSE, read_parsed_term},
    {"start", COMMAND_SET_TERM, read_term},
    {"apply", COMMAND_STEP, read_apply},
    {"choose", COMMAND_STEP, read_choose},
    {"match", COMMAND_MATCH, read_match},
    {"find", COMMAND_MATCH, read_find},
    {"binspect bgrind :binspect :bgrind", COMMAND_INSPECT, read_inspected},
    {"bshow bresolve :bshow :bresolve", COMMAND_INSPECT, read_words},
    {"in input", COMMAND_INPUT, read_file_name},
    {"load", COMMAND_LOAD, read_file_names},
    {"ipsgopen", COMMAND_GENERATE, read_generation},
    {"set-output", COMMAND_SET_OUTPUT, read_file_names},
    {":save-proof", COMMAND_SAVE_PROOF, NULL},
    {"require", COMMAND_REQUIRE, read_requirement},
    {"provide", COMMAND_PROVIDE, read_file_name},
    {"cd pushd", COMMAND_CHANGE_DIRECTORY, read_file_name},
    {"popd", COMMAND_CHANGE_DIRECTORY, NULL},
    {"show sh describe desc", COMMAND_SHOW, read_show},
    {"set", COMMAND_SET, read_switch},
    {"reset full-reset", COMMAND_RESET, NULL},
    {"eof", COMMAND_END, NULL},
    {"quit q :quit :q", COMMAND_QUIT, NULL},
    {":id :proof", COMMAND_NOTHING, read_label},
    {"full", COMMAND_RESET, read_words},
    {"clean", COMMAND_CLEAN_MEMO, read_cleaning},
    {"protect unprotect gc dribble", COMMAND_NOTHING, read_words},
    {"check look names name inspect inspect-term gendoc ls pwd dirs ? ?? ?ex ?example ?ap ?apropos ?com ?command com "
     "command commands version unify bg bguess :bguess",
     COMMAND_NOTHING, read_check},
    {0},
};

static bool starts_command(Name name)
{
    return form_of_command(commands, name);
}

bool cafeobj_refuse(Reader *reader, Word keyword)
{
    return refuse_keyword(reader, refusals, keyword);
}

static void read_rest(Reader *reader, Command *command)
{
    /* Most statements of a proof score are equations, so these are tried first. */
    if (cafeobj_read_declaration(reader, command->keyword, &command->module)) {
        command->kind = COMMAND_DECLARE;
        return;
    }
    if (read_command_form(reader, commands, command))
        return;
    command->citp = cafeobj_read_citp(reader, command->keyword);
    if (command->citp)
        command->kind = COMMAND_CITP;
    else if (command->keyword.name[0] == '"')
        command->kind = COMMAND_NOTHING;
    else if (!cafeobj_refuse(reader, command->keyword))
        reader_fail(reader, command->keyword.place, "'%s' is not a command%s", command->keyword.name,
                    keyword_advice(command->keyword, COMMON_KEYWORDS));
}

/* Moves past the equations and reductions of a passage that another rank runs. Every rank reads every passage, so
 * the time that this takes bounds a proof score's speed-up. One with a label or a subject is left to the full reader.
 */
static void skim(Reader *reader)
{
    for (Reader ahead = *reader;; reader->lexer = ahead.lexer) {
        lexer_skip_comments(&ahead.lexer, NULL);
        if (!is_one_of(lexer_next(&ahead.lexer).name, "eq ceq red") || is_one_of(reader_peek(&ahead).name, "[ in") ||
            !lexer_skip_sentence(&ahead.lexer))
            return;
    }
}

Command cafeobj_read_command(Reader *reader)
{
    /* Where a period is an operator too, it takes more than skimming to find the end of an axiom. */
    if (reader->skims && !reader_has_declared(reader, name_of(reader->lexer.names, ".")))
        skim(reader);
    Command command = {COMMAND_END, .keyword = reader_statement(reader)};
    if (command.keyword.name)
        read_rest(reader, &command);
    command.echo = reader->echo;
    reader->echo = (Text){0};
    return command;
}
