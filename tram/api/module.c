/* Modules as a host sees them: found by an expression, opened as passages, and listed. */
#include "tram/api/call.h"
#include "tram/command/handles.h"
#include "tram/command/runtime.h"
#include "tram/command/session.h"
#include "tram/elaborate/builder.h"
#include "tram/elaborate/library.h"
#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/languages.h"
#include "tram/syntax/maude/maude.h"
#include "tram/syntax/obj3/obj3.h"
#include "tram/syntax/printer.h"

/* That of the first loaded module that it names. Standard modules alone are CafeOBJ's, or Maude's for its hosts. */
static const Language *language_of_expression(const Call *call)
{
    Lexer lexer = call_reader(call, "module", call->text).lexer;
    for (Token token; (token = lexer_next(&lexer)).name;) {
        const Module *module = map_get(&call->tram->library->modules, token.name);
        if (module)
            return module->language;
    }
    return language_named(call->tram->host.language) == &maude_language ? &maude_language : &cafeobj_language;
}

static const ModuleExpression *read_expression(Reader *reader)
{
    const Language *language = reader->lexer.source->language;
    if (language != &maude_language)
        return language == &obj3_language ? obj3_read_expression(reader) : cafeobj_read_expression(reader);
    reader->statement.name = "expression";
    Sentence sentence = {reader, .phrase = call_read_rest(reader)};
    const ModuleExpression *expression = maude_read_expression(&sentence);
    if (sentence_peek(&sentence, 0))
        sentence_expected(&sentence, "the end of the module expression");
    return expression;
}

static const void *find_module(const Call *call)
{
    Tram *tram = call->tram;
    Selection subject;
    Reader reader = call->text ? call_reader_in(call, language_of_expression(call), "module", call->text)
                               : call_reader(call, "module", "");
    Command command = {.subject = call->text ? read_expression(&reader) : NULL};
    if (reader_peek(&reader).name)
        reader_expected(&reader, "the end of the module expression");
    bool found = !reader.failed && engine_is_free(tram) && choose_subject(tram, &command, &subject);
    return found && signature_of(subject.module, &tram->host) ? subject.module : NULL;
}

TramModule *tram_module(Tram *tram, const char *expression)
{
    Module *module = (Module *)call_engine(NULL, (Call){tram, .text = expression}, find_module);
    return module ? handle_new(tram, module, NULL) : NULL;
}

static const void *open_passage(const Call *call)
{
    Reader reader = call_reader(call, "passage", call->text);
    ModuleDraft draft = {0};
    for (Word keyword; (keyword = reader_next(&reader)).name;)
        if (!spells(keyword.name, ".") && !call->module->language->read_declaration(&reader, keyword, &draft))
            reader_fail(&reader, keyword.place, "expected a declaration, but found '%s'", keyword.name);
    if (reader.failed || !engine_is_free(call->tram))
        return NULL;
    const char *title = call->module->base ? call->module->title : format_string("%%%s", call->module->title);
    return build_layer(call->tram->library, call->module, title, &draft);
}

TramModule *tram_open(const TramModule *module, const char *declarations)
{
    Module *layer = (Module *)call_engine(module, (Call){.text = declarations}, open_passage);
    return layer ? handle_new(module->handle.tram, layer, NULL) : NULL;
}

TramModule *tram_keep_module(const TramModule *module)
{
    return module ? handle_new(module->handle.tram, module->handle.module, NULL) : NULL;
}

const char *tram_module_name(const TramModule *module)
{
    return module ? module->handle.module->title : NULL;
}

typedef struct {
    VECTOR(TramSort) sorts;
    VECTOR(TramOperator) operators;
} Listing;

typedef VECTOR(const char *) Strings;

static const char *sort_name(const Signature *signature, const Sort *sort)
{
    return sort->universal ? sort->name : signature->sorts.items[signature_sort(signature, sort)].name;
}

static TramSort describe_sort(const Signature *signature, const Sort *sort)
{
    SortId id = signature_sort(signature, sort);
    Strings above = {0};
    EACH (other, signature->sorts)
        if (other.sort && !other.sort->universal && other_index != id &&
            sort_at_most(signature, id, (SortId)other_index))
            PUSH(above, other.name);
    return (TramSort){sort_name(signature, sort), sort->owner->title, above.items, above.count};
}

static TramOperator describe_operator(const Signature *signature, const Declaration *declaration)
{
    const Attributes *attributes = &declaration->attributes;
    Strings arguments = {0};
    for (unsigned i = 0; i < declaration->arity; i++)
        PUSH(arguments, sort_name(signature, declaration->arguments[i]));
    unsigned flags = (attributes->theory & THEORY_ASSOC ? TRAM_ASSOC : 0) |
                     (attributes->theory & THEORY_COMM ? TRAM_COMM : 0) |
                     (attributes->theory & THEORY_IDEM ? TRAM_IDEM : 0) | (attributes->identity ? TRAM_IDENTITY : 0) |
                     (attributes->constructor ? TRAM_CONSTRUCTOR : 0) | (attributes->memo ? TRAM_MEMO : 0);
    return (TramOperator){notation_spelling(&declaration->notation),
                          declaration->owner->title,
                          arguments.items,
                          arguments.count,
                          sort_name(signature, declaration->result),
                          flags};
}

static const void *list(const Call *call)
{
    const Signature *signature = call->module->signature;
    Listing *listing = NEW_ARRAY(Listing, 1);
    EACH (member, call->module->closure) {
        EACH (sort, member->sorts)
            if (!sort->universal)
                PUSH(listing->sorts, describe_sort(signature, sort));
        EACH (declaration, member->declarations)
            if (!declaration->attributes.internal)
                PUSH(listing->operators, describe_operator(signature, declaration));
    }
    return listing;
}

static const Listing *listing_of(TramModule *module)
{
    if (module && !module->handle.object)
        module->handle.object = (void *)call_engine(module, (Call){0}, list);
    return module ? module->handle.object : NULL;
}

const TramSort *tram_sort_at(TramModule *module, size_t index)
{
    const Listing *listing = listing_of(module);
    return listing && index < listing->sorts.count ? &listing->sorts.items[index] : NULL;
}

const TramOperator *tram_operator_at(TramModule *module, size_t index)
{
    const Listing *listing = listing_of(module);
    return listing && index < listing->operators.count ? &listing->operators.items[index] : NULL;
}
