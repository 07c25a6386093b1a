#include "tram/syntax/rec/rec.h"

#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/rec/scanner.h"

#include <ctype.h>

enum { INCLUSION_LIMIT = 64 };

typedef struct {
    const TextClient *client;
    Scanner scanner; /* of the innermost file */
    unsigned depth;  /* of that file; the outermost has 0 */
    RecKind section; /* it carries on into an included file, and out of it */
    Map libraries;   /* the names of those that were read */
    ModuleDraft module;
    bool defined;           /* the module was handed over, so only goals may follow */
    VECTOR(Phrase) waiting; /* the goals that came before that */
} RecReader;

static bool read_file(RecReader *reader, const Source *source);

static bool sees(const RecReader *reader, RecKind kind)
{
    return reader->scanner.kind == kind;
}

static Word take(RecReader *reader)
{
    return scanner_advance(&reader->scanner);
}

static bool expected(const RecReader *reader, const char *what)
{
    const TramHost *host = reader->client->host;
    Word word = reader->scanner.word;
    if (!word.name)
        return report_error(host, word.place, "expected %s, but the text ends here", what);
    if (sees(reader, REC_STRAY) && iscntrl((unsigned char)word.name[0]))
        return report_error(host, word.place, "a control character: is this a text file?");
    return report_error(host, word.place, "expected %s, but found '%s'", what,
                        sees(reader, REC_INCLUDE) ? "#include" : word.name);
}

static bool expect(RecReader *reader, RecKind kind, const char *what, Word *word)
{
    if (!sees(reader, kind))
        return expected(reader, what);
    *word = take(reader);
    return true;
}

static Words read_names(RecReader *reader)
{
    Words names = {0};
    while (sees(reader, REC_NAME))
        PUSH(names, take(reader));
    return names;
}

/* Declarations. */

static Strategy innermost(size_t arity)
{
    return strategy_default((unsigned)arity, NULL, allocate_bytes(STRATEGY_DEFAULT_ROOM(arity) * sizeof(Step)));
}

static bool read_operator(RecReader *reader)
{
    Word name = take(reader), sign;
    /* An underscore is a letter here. */
    OperatorDraft draft = {.notation.name = name.name, .place = name.place};
    PUSH(draft.notation.parts, name.name);
    if (!expect(reader, REC_COLON, "':'", &sign))
        return false;
    draft.arguments = read_names(reader);
    if (!expect(reader, REC_ARROW, "a sort or '->'", &sign) || !expect(reader, REC_NAME, "a sort", &draft.result))
        return false;
    draft.attributes = (Attributes){.precedence = -1,
                                    .strategy = innermost(draft.arguments.count),
                                    .constructor = reader->section == REC_CONSTRUCTORS};
    PUSH(reader->module.operators, draft);
    return true;
}

static bool read_variables(RecReader *reader)
{
    Words names = read_names(reader);
    Word sort = {0};
    if (!expect(reader, REC_COLON, "a variable or ':'", &sort) || !expect(reader, REC_NAME, "a sort", &sort))
        return false;
    EACH (name, names)
        PUSH(reader->module.clauses, (Clause){CLAUSE_VARIABLE, name, sort, .place = name.place});
    return true;
}

/* Terms and rules. */

/* Adds the next token to the phrase, if it is of that kind. */
static bool move(RecReader *reader, RecKind kind, Phrase *phrase)
{
    if (!sees(reader, kind))
        return false;
    Word word = take(reader);
    PUSH(phrase->tokens, token_of_word(word));
    phrase->source = word.place.source;
    phrase->end = word.place.offset;
    return true;
}

/* A term ends by its shape, so it may take several lines. */
static bool read_term(RecReader *reader, Phrase *phrase)
{
    for (size_t depth = 0;;) {
        if (!move(reader, REC_NAME, phrase))
            return expected(reader, "a term");
        if (move(reader, REC_OPEN, phrase)) {
            depth++;
            continue;
        }
        while (depth && move(reader, REC_CLOSE, phrase))
            depth--;
        if (!depth)
            return true;
        if (!move(reader, REC_COMMA, phrase))
            return expected(reader, "',' or ')'");
    }
}

static bool read_condition(RecReader *reader, Phrase *phrase)
{
    if (!read_term(reader, phrase))
        return false;
    if (!move(reader, REC_EQUAL, phrase) && !move(reader, REC_UNEQUAL, phrase))
        return expected(reader, "'-><-', '->/<-', '=' or '<>'");
    return read_term(reader, phrase);
}

static bool read_rule(RecReader *reader)
{
    Clause rule = {CLAUSE_AXIOM, .executable = true, .place = reader->scanner.word.place};
    Phrase *phrase = &rule.phrase;
    if (!read_term(reader, phrase))
        return false;
    if (!move(reader, REC_ARROW, phrase))
        return expected(reader, "'->'");
    LAST(phrase->tokens).name = name_of(reader->client->names, "=");
    if (!read_term(reader, phrase))
        return false;
    for (RecKind joiner = REC_IF; move(reader, joiner, phrase); joiner = REC_AND_IF) {
        rule.conditional = true;
        if (!read_condition(reader, phrase))
            return false;
    }
    rule.place.end = LAST(phrase->tokens).end;
    PUSH(reader->module.clauses, rule);
    return true;
}

/* Commands. */

static const ModuleExpression *module_named(Word name)
{
    return NEW(ModuleExpression, EXPRESSION_NAME, .word = name);
}

static bool run_goal(const RecReader *reader, Phrase goal)
{
    Command command = {COMMAND_REDUCE, .keyword = {reader->scanner.spellings[REC_GOALS], phrase_place(&goal, 0)},
                       .subject = module_named(reader->module.name), .term = goal};
    return reader->client->run(reader->client->context, &command);
}

static bool define(RecReader *reader)
{
    const TextClient *client = reader->client;
    ModuleDraft *module = &reader->module;
    reader->defined = true;
    PUSH(module->imports, module_named((Word){name_of(client->names, "REC-CONDITION"), module->name.place}));
    if (!client->run(client->context, &(Command){COMMAND_MODULE, module->name, .module = *module}))
        return false;
    EACH (goal, reader->waiting)
        if (!run_goal(reader, goal))
            return false;
    return true;
}

static bool read_goal(RecReader *reader)
{
    Phrase goal = {0};
    if (spells(reader->scanner.word.name, "META"))
        return report_error(reader->client->host, reader->scanner.word.place,
                            "a META block is not run: put the terms that it prints in its place");
    if (!read_term(reader, &goal))
        return false;
    if (reader->defined)
        return run_goal(reader, goal);
    PUSH(reader->waiting, goal);
    return true;
}

/* Files and sections. */

static bool include(RecReader *reader, Word name)
{
    const TextClient *client = reader->client;
    if (reader->depth + 1 >= INCLUSION_LIMIT)
        return report_error(client->host, name.place, "files are nested %d deep: does '%s' include itself?",
                            INCLUSION_LIMIT, name.name);
    const Source *source = client->load(client->context, name);
    Scanner outer = reader->scanner;
    reader->depth++;
    bool good = source && read_file(reader, source);
    reader->depth--;
    reader->scanner = outer;
    return good;
}

/* `Octet` means octet.rec, which is read once however many files name it. */
static bool include_library(RecReader *reader, Word library)
{
    char *file = duplicate(format_string("%s.rec", library.name), strlen(library.name) + sizeof ".rec");
    for (char *next = file; *next; next++)
        if (*next >= 'A' && *next <= 'Z')
            *next += 'a' - 'A';
    library.name = name_of(reader->client->names, file);
    if (map_get(&reader->libraries, library.name))
        return true;
    map_put(&reader->libraries, library.name, library.name);
    return include(reader, library);
}

static bool read_header(RecReader *reader)
{
    Word name = {0};
    if (!expect(reader, REC_START, "'REC-SPEC'", &name) || !expect(reader, REC_NAME, "a name", &name))
        return false;
    if (!reader->depth)
        reader->module.name = name;
    if (sees(reader, REC_COLON)) {
        take(reader);
        Words libraries = read_names(reader);
        EACH (library, libraries)
            if (!include_library(reader, library))
                return false;
    }
    reader->section = REC_START;
    return true;
}

static bool start_section(RecReader *reader)
{
    reader->section = reader->scanner.kind;
    Word keyword = take(reader);
    if (reader->defined && reader->section != REC_GOALS)
        return report_error(reader->client->host, keyword.place, "%s must come before EVAL", keyword.name);
    return reader->section != REC_GOALS || reader->depth || reader->defined || define(reader);
}

static bool read_item(RecReader *reader)
{
    if (sees(reader, REC_INCLUDE))
        return include(reader, take(reader));
    if (reader->scanner.kind >= REC_SORTS && reader->scanner.kind <= REC_GOALS)
        return start_section(reader);
    if (reader->section == REC_START)
        return expected(reader, "a section such as SORTS");
    if (!sees(reader, REC_NAME))
        return expected(reader, "a name or a section");
    switch (reader->section) {
    case REC_SORTS: PUSH(reader->module.sorts, (SortDraft){.name = take(reader)}); return true;
    case REC_VARIABLES: return read_variables(reader);
    case REC_RULES: return read_rule(reader);
    case REC_GOALS: return read_goal(reader);
    default: return read_operator(reader);
    }
}

/* An included file may be a bare part of a specification. */
static bool read_file(RecReader *reader, const Source *source)
{
    reader->scanner = scanner_open(reader->client->names, source);
    bool whole = !reader->depth || sees(reader, REC_START);
    if (whole && !read_header(reader))
        return false;
    while (!sees(reader, REC_NOTHING) && !(whole && sees(reader, REC_END)))
        if (!read_item(reader))
            return false;
    Word end;
    if (whole && !expect(reader, REC_END, "'END-SPEC'", &end))
        return false;
    return sees(reader, REC_NOTHING) || expected(reader, "nothing after END-SPEC");
}

/* Goals are run as they are read, so that thousands of them take no more memory than one. */
static bool read_text(const TextClient *client, const Source *source)
{
    RecReader reader = {client, .module = {.keyword = "module", .omit_bool = true}};
    return read_file(&reader, source) && (reader.defined || define(&reader));
}

const Language rec_language = {.name = "rec",
                               .suffix = ".rec",
                               .module_language = &cafeobj_language,
                               .read_text = read_text,
                               .keywords = "REC-SPEC SORTS CONS OPNS VARS RULES EVAL END-SPEC if and-if"};
