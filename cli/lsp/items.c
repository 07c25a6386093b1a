/* Completion, the outline and the lenses, which are all lists of items. */
#include "cli/json_text.h"
#include "cli/lsp/question.h"
#include "cli/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The protocol's numbers for a SymbolKind, and for a CompletionItemKind. */
static const struct {
    int symbol, completion;
} kinds[] = {
    [ITEM_MODULE] = {2, 9},      [ITEM_VIEW] = {11, 8},     [ITEM_SORT] = {5, 7},   [ITEM_OPERATOR] = {12, 3},
    [ITEM_CONSTANT] = {14, 21},  [ITEM_VARIABLE] = {13, 6}, [ITEM_AXIOM] = {7, 10}, [ITEM_PASSAGE] = {3, 9},
    [ITEM_REDUCTION] = {24, 23}, [ITEM_KEYWORD] = {20, 14}, [ITEM_WORD] = {15, 1},
};

static Analysis *begin_list(Question *question)
{
    question->answer = json_array();
    return question_analyse(question, question->document, (TramHost){0});
}

static json_t *range_of(const Question *question, Place place)
{
    return document_range(question->document, place.offset, place.end);
}

/* Completion. */

static void take_completion(void *context, const Item *item)
{
    char *order = formatted("%d%s", item->standard, item->name);
    json_t *entry = json_pack("{so si so}", "label", json_text(item->name), "kind", kinds[item->kind].completion,
                              "sortText", json_text(order));
    if (*item->detail)
        json_object_set_new(entry, "detail", json_text(item->detail));
    json_array_append_new(((Question *)context)->answer, entry);
    free(order);
}

static bool starts_a_label(const json_t *items, const char *text, size_t length)
{
    for (size_t i = 0; i < json_array_size(items); i++)
        if (strncmp(json_string_value(json_object_get(json_array_get(items, i), "label")), text, length) == 0)
            return true;
    return false;
}

static bool is_in_word(char byte)
{
    return isalnum((unsigned char)byte) || byte & 0x80;
}

/* Languages differ in what ends a word, so the one being typed is the longest that starts a label: all of `is-em`, but
 * only the `Na` of `X:Na`. Failing that, it is the letters and digits before the cursor. */
static size_t start_of_word(const Question *question)
{
    enum { WORD_BYTES_MOST = 200 };
    const char *text = question->document->text;
    size_t end = question->offset, start = end;
    while (start && (unsigned char)text[start - 1] > ' ' && end - start < WORD_BYTES_MOST)
        start--;
    for (; start < end; start++)
        if (!(start && is_in_word(text[start - 1]) && is_in_word(text[start])) &&
            starts_a_label(question->answer, text + start, end - start))
            return start;
    while (start && is_in_word(text[start - 1]))
        start--;
    return start;
}

json_t *answer_completion(Question *question)
{
    editing_complete(begin_list(question), question->offset, take_completion);
    json_t *range = document_range(question->document, start_of_word(question), question->offset);
    for (size_t i = 0; i < json_array_size(question->answer); i++) {
        json_t *entry = json_array_get(question->answer, i);
        json_object_set_new(entry, "textEdit",
                            json_pack("{sO sO}", "range", range, "newText", json_object_get(entry, "label")));
    }
    return question->answer;
}

/* The outline. `state` is the latest symbol that is not nested. */

static void take_symbol(void *context, const Item *item)
{
    Question *question = context;
    json_t *outer = item->nested ? question->state : NULL, *list = question->answer;
    json_t *symbol = json_pack("{so si}", "name", json_text(item->name), "kind", kinds[item->kind].symbol);
    if (question->workspace->nests_symbols) {
        json_object_update_new(symbol, json_pack("{so so so s[]}", "detail", json_text(item->detail), "range",
                                                 range_of(question, item->whole), "selectionRange",
                                                 range_of(question, item->place), "children"));
        list = outer ? json_object_get(outer, "children") : list;
    } else {
        json_object_update_new(symbol, json_pack("{s{ss so} sO*}", "location", "uri", question->document->uri, "range",
                                                 range_of(question, item->whole), "containerName",
                                                 json_object_get(outer, "name")));
    }
    json_array_append_new(list, symbol);
    if (!item->nested)
        question->state = symbol;
}

json_t *answer_symbols(Question *question)
{
    editing_outline(begin_list(question), take_symbol);
    return question->answer;
}

/* Lenses, and the same as code actions for editors that show no lenses. */

static bool can_run(const Item *item)
{
    return item->kind == ITEM_PASSAGE || item->kind == ITEM_REDUCTION;
}

static json_t *command_to_run(const Question *question, const Item *item, const char *title)
{
    json_t *range = range_of(question, item->place);
    json_t *argument = json_pack("{s{ss sI} sO}", "textDocument", "uri", question->document->uri, "version",
                                 question->document->version, "position", json_object_get(range, "start"));
    json_decref(range);
    if (!title)
        title = item->kind == ITEM_PASSAGE ? "Run passage" : "Run";
    return json_pack("{ss ss s[o]}", "title", title, "command", RUN_COMMAND, "arguments", argument);
}

static void take_lens(void *context, const Item *item)
{
    Question *question = context;
    if (!can_run(item))
        return;
    char *key = formatted("%zu", item->place.offset);
    json_t *command =
        command_to_run(question, item, json_string_value(json_object_get(question->document->results, key)));
    json_array_append_new(question->answer,
                          json_pack("{so so}", "range", range_of(question, item->place), "command", command));
    free(key);
}

json_t *answer_lenses(Question *question)
{
    editing_outline(begin_list(question), take_lens);
    return question->answer;
}

static void take_action(void *context, const Item *item)
{
    Question *question = context;
    if (can_run(item) && item->whole.offset <= question->offset && question->offset <= item->whole.end)
        json_array_insert_new(question->answer, 0, command_to_run(question, item, NULL));
}

/* An editor that wants only some kinds of action, such as fixes on saving, may apply them without asking. */
json_t *answer_actions(Question *question)
{
    const json_t *parameters = question->parameters;
    if (json_array_size(json_object_get(json_object_get(parameters, "context"), "only")))
        return json_array();
    question->offset =
        document_offset(question->document, json_object_get(json_object_get(parameters, "range"), "start"));
    editing_outline(begin_list(question), take_action);
    return question->answer;
}
