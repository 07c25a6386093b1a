#include "tram/syntax/cafeobj/generation.h"

#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/generation_draft.h"
#include "tram/syntax/statement.h"

static bool ends_claim(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader;
    return phrase->tokens.count && is_one_of(next, ". induction inv generate close -- ** --> **>");
}

/* `S:Sys`, `S : Sys` or `S`. */
static void read_induction(Reader *reader, RequestDraft *request)
{
    reader_expect(reader, "on");
    request->variable = reader_name(reader, "the variable of the induction");
    const char *name = request->variable.name, *colon = strchr(name, ':');
    if (colon) {
        request->sort = (Word){name_of(reader->lexer.names, colon + 1), request->variable.place};
        request->variable.name = name_of_bytes(reader->lexer.names, name, (size_t)(colon - name));
    } else if (reader_accept(reader, ":")) {
        request->sort = reader_name(reader, "a sort");
    }
    request->excludes = reader_accept(reader, "exclude");
    if (!request->excludes && !reader_accept(reader, "only"))
        return;
    do {
        if (reader_sees(reader, "."))
            reader_expected(reader, "a constructor");
        PUSH(request->constructors, reader_name(reader, "a constructor"));
        reader_accept(reader, ",");
    } while (!reader->failed && !is_one_of(reader_peek(reader).name, ". generate close"));
}

static void read_statement(Reader *reader, GenerationDraft *draft)
{
    if (!is_one_of(reader_peek(reader).name, "inv generate :enableCsFirst")) {
        reader_expected(reader, "'inv', 'generate' or 'close'");
        return;
    }
    RequestDraft request = {.keyword = reader_statement(reader)};
    request.claim = reader_phrase(reader, ends_claim);
    if (spells(request.keyword.name, "generate")) {
        if (reader_accept(reader, "induction"))
            read_induction(reader, &request);
        PUSH(draft->requests, request);
    } else if (spells(request.keyword.name, "inv")) {
        PUSH(draft->lemmas, request.claim);
    }
    reader_expect(reader, ".");
}

/* `:enableCsFirst(N)` only tunes the order of IPSG's own splits, so it is passed over. */
void read_generation(Reader *reader, Command *command)
{
    GenerationDraft *draft = NEW_ARRAY(GenerationDraft, 1);
    command->generation = draft;
    command->subject = cafeobj_read_opened_expression(reader);
    reader_accept(reader, ".");
    while (reader_until(reader, "close"))
        read_statement(reader, draft);
}

void read_file_names(Reader *reader, Command *command)
{
    for (Lexer ahead = reader->lexer; !command->words.count || lexer_next_on_line(&ahead).name; ahead = reader->lexer) {
        read_file_name(reader, command);
        if (reader->failed || (command->words.count && spells(command->name.name, ".")))
            return;
        PUSH(command->words, command->name);
    }
}
