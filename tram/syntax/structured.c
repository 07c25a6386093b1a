#include "tram/syntax/structured.h"
#include "tram/syntax/reader.h"

/* No name of a sort has more tokens. It keeps the search for their ends linear. */
enum { SORT_TOKENS_MOST = 200 };

/* Where a sort would start in the token, or NULL. */
static const char *sort_within(const Phrase *phrase, size_t index)
{
    Name token = phrase->tokens.items[index].name, before = index ? phrase->tokens.items[index - 1].name : NULL;
    const char *colon = strrchr(token, ':');
    if (colon)
        return colon > token && *token != '"' ? colon + 1 : NULL;
    if (token[0] == '.' && token[1])
        return token + 1;
    return is_one_of(before, ": ::") ? token : NULL;
}

/* Joins the tokens from `start` on, as far as they name a sort. Returns the index after them. */
static size_t join_sort(const Scope *scope, const Phrase *phrase, size_t start, Token *joined)
{
    const Token *tokens = phrase->tokens.items;
    const char *sort = sort_within(phrase, start);
    size_t end = start + 1, depth = 0;
    Text name = {0};
    text_add(&name, tokens[start].name);
    for (size_t i = end; sort && i < phrase->tokens.count && i < start + SORT_TOKENS_MOST; i++) {
        if (!depth && !spells(tokens[i].name, *sort ? "{" : "["))
            break;
        depth = depth_after(depth, tokens[i].name, "{ [", "} ]");
        text_add(&name, tokens[i].name);
        if (!depth && scope_sorts(scope, text_string(&name) + (sort - tokens[start].name)).count) {
            *joined = (Token){name_of(scope->names, text_string(&name)), tokens[start].offset, tokens[i].end};
            end = i + 1;
        }
        if (!depth && !*sort)
            break;
    }
    return end;
}

const Phrase *phrase_with_whole_sorts(const Scope *scope, const Phrase *phrase)
{
    Phrase *whole = duplicate(phrase, sizeof *phrase);
    whole->tokens.items = NEW_ARRAY(Token, phrase->tokens.count);
    whole->tokens.capacity = phrase->tokens.count;
    whole->tokens.count = 0;
    for (size_t i = 0; i < phrase->tokens.count;) {
        Token token = phrase->tokens.items[i];
        if (i == phrase->run_on)
            whole->run_on = whole->tokens.count;
        bool opens = i + 1 < phrase->tokens.count && strchr("{[", phrase->tokens.items[i + 1].name[0]);
        i = opens ? join_sort(scope, phrase, i, &token) : i + 1;
        PUSH(whole->tokens, token);
    }
    return whole;
}
