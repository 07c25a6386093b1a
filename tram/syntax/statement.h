/* Statements: where one runs on into the next, and where reading can go on after a wrong one.
 *
 * Invariant: an operator may be named like a keyword, so a keyword that has been declared starts nothing. */
#pragma once
#include "tram/syntax/draft.h"
#include "tram/syntax/reader.h"

#define IMPORT_KEYWORDS "pr protecting ex extending inc including us using"

/* Takes the keyword that starts a statement. */
Word reader_statement(Reader *reader);
/* Notes that the word is now the name of an operator or a variable, or a part of one. */
void reader_declare(Reader *reader, Name name);
void reader_declare_phrase(Reader *reader, const Phrase *phrase);
bool reader_has_declared(const Reader *reader, Name name);

/* Whether the word is a common keyword of either language, at the start of a line. */
bool starts_statement(const Reader *reader, Word word);
/* Whether the text ends next, or goes on with such a keyword, wherever that stands. */
bool statement_follows(const Reader *reader);
/* Whether the word, which comes next, shows that the sentence should have ended before it. */
bool sentence_runs_on(const Reader *reader, const Phrase *sentence, Word word);
/* Reports that the sentence should have had its period before the token at `index`, which is not 0. */
void report_missing_period(const TramHost *host, const Phrase *sentence, size_t index);
/* A sentence that has swallowed a statement usually fails to parse, and is reported then. This fails at once. */
void reader_check_sentence(Reader *reader, const Phrase *sentence);
/* Reads and checks a sentence that nobody will parse. */
Phrase reader_unparsed_sentence(Reader *reader);

/* The next token is not `what`. Fails if the cause lies earlier in the statement. */
void reader_blame_statement(Reader *reader, const char *what);
/* Whether a command or the end of the text is next, though the module lacks its `end`. If so it reports that, and
 * fails unless it recovers. */
bool reader_leaves_module(Reader *reader, Word name, const char *end);
/* What to add to a message about a word that is none of the keywords, which spaces separate. */
const char *keyword_advice(Word word, const char *keywords);

/* If the reader has failed and recovers, moves past the statement of `keyword` and returns true.
 * The draft then goes back to `before`, and lists as lost what the statement was meant to declare. */
bool reader_recover(Reader *reader, Word keyword, ModuleDraft *module, const ModuleDraft *before);
