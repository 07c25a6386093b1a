/* Modules, and every declaration in them but that of operators. */
#include "tram/support/collector.h"
#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/statement.h"

#define COMMON_KEYWORDS "op ops bop pred var vars eq ceq trans ctrans let pr protecting extending including using"

/* After the opening bracket. A chain such as `A B < C < D` puts each group below the next. */
static void read_sorts(Reader *reader, ModuleDraft *module, bool hidden)
{
    Words lower = {0}, group = {0};
    while (reader_until(reader, "]")) {
        if (is_one_of(reader_peek(reader).name, ", <") && (group.count || !lower.count)) {
            lower = spells(reader_next(reader).name, "<") ? group : (Words){0};
            group = (Words){0};
            continue;
        }
        Word name = reader_name(reader, "a sort or ']'");
        PUSH(group, name);
        PUSH(module->sorts, (SortDraft){name, .hidden = hidden});
        EACH (below, lower)
            PUSH(module->subsorts, (SubsortDraft){below, name});
    }
    if (lower.count && !group.count)
        reader_fail(reader, LAST(lower).place, "'%s <' needs a sort after it", LAST(lower).name);
    if (hidden)
        reader_expect(reader, "*");
}

/* A term may start with a bracket too; labels are told by the colon after theirs. */
static bool sees_labels(const Reader *reader)
{
    Lexer ahead = reader->lexer;
    if (!is_one_of(lexer_next(&ahead).name, "["))
        return false;
    Name name;
    do
        name = lexer_next(&ahead).name;
    while (name && !is_one_of(name, "[ ] ."));
    return is_one_of(name, "]") && is_one_of(lexer_next(&ahead).name, ":");
}

static void read_labels(Reader *reader, Clause *clause)
{
    reader_expect(reader, "[");
    while (reader_until(reader, "]")) {
        Word label = reader_next(reader);
        if (is_one_of(label.name, ":nonexec :non-exec :noexec"))
            clause->executable = false;
        else if (label.name && (!clause->name.name || strncmp(label.name, ":m-", strlen(":m-")) == 0))
            clause->name = label;
        else if (label.name)
            clause->other_labels = NEW(AxiomLabel, label.name, clause->other_labels);
    }
    reader_expect(reader, ":");
}

/* Whether the axiom so far has `mark` outside parentheses, and outside any `if ... fi`. */
static bool has_mark(const Phrase *axiom, const char *mark)
{
    size_t depth = 0, marks = 0;
    EACH (token, axiom->tokens) {
        depth = depth_after(depth, token.name, "(", ")");
        if (!depth && spells(token.name, mark))
            marks++;
        if (!depth && marks && spells(mark, "if") && spells(token.name, "fi"))
            marks--;
    }
    return marks;
}

/* A period cannot end an axiom that still awaits `mark`, so in `eq e . X = X .` the first is an operator. */
static bool ends_after(const Reader *reader, const Phrase *axiom, Name next, const char *mark)
{
    if (!spells(next, "."))
        return false;
    bool may_be_operator = !reader->declared || reader_has_declared(reader, next);
    return !may_be_operator || has_mark(axiom, mark) || statement_follows(reader);
}

static bool ends_equation(const Reader *reader, const Phrase *axiom, Name next)
{
    return ends_after(reader, axiom, next, "=");
}

static bool ends_transition(const Reader *reader, const Phrase *axiom, Name next)
{
    return ends_after(reader, axiom, next, "=>");
}

static bool ends_conditional(const Reader *reader, const Phrase *axiom, Name next)
{
    return ends_after(reader, axiom, next, "if");
}

/* CafeInMaude ends an equation in `{owise}`. It is a part of the term if `owise` is one of the user's names. */
static void take_otherwise(Reader *reader, Clause *clause)
{
    Phrase *phrase = &clause->phrase;
    const Token *mark = phrase->tokens.count > 3 ? &LAST(phrase->tokens) - 2 : NULL;
    if (!mark || !spells(mark[0].name, "{") || !is_one_of(mark[1].name, "owise otherwise") ||
        !spells(mark[2].name, "}") || reader_has_declared(reader, mark[1].name))
        return;
    if (clause->transition)
        reader_fail(reader, phrase_place(phrase, phrase->tokens.count - 2), "only an equation can be '%s'",
                    mark[1].name);
    clause->otherwise = true;
    phrase->end = mark->offset;
    phrase->tokens.count -= 3;
}

bool cafeobj_read_axiom(Reader *reader, Word keyword, ModuleDraft *module)
{
    Clause clause = {CLAUSE_AXIOM, .executable = true, .place = keyword.place};
    const char *stem = keyword.name;
    /* `b` and `c` may come in either order, as in `bceq` and `cbeq`. */
    for (;; stem++) {
        if (*stem == 'b' && !clause.behavioural)
            clause.behavioural = true;
        else if (*stem == 'c' && !clause.conditional)
            clause.conditional = true;
        else
            break;
    }
    clause.transition = is_one_of(stem, "trans trns tr rl rule transition");
    if (!clause.transition && !is_one_of(stem, clause.conditional ? "eq q" : "eq"))
        return false;
    if (sees_labels(reader))
        read_labels(reader, &clause);
    PhraseEnd *ends = clause.transition ? ends_transition : ends_equation;
    clause.phrase = reader_sentence_until(reader, clause.conditional ? ends_conditional : ends);
    take_otherwise(reader, &clause);
    clause.place.end = reader->lexer.offset;
    PUSH(module->clauses, clause);
    return true;
}

static void read_variables(Reader *reader, ModuleDraft *module)
{
    Words names = read_variable_names(reader);
    Word sort = reader_name(reader, "a sort");
    EACH (name, names)
        PUSH(module->clauses, (Clause){CLAUSE_VARIABLE, name, .sort = sort});
}

static void read_let(Reader *reader, ModuleDraft *module)
{
    Word name = reader_name(reader, "a name");
    reader_declare(reader, name.name);
    reader_expect(reader, "=");
    PUSH(module->clauses, (Clause){CLAUSE_LET, name, .phrase = reader_sentence(reader)});
}

static void read_import(Reader *reader, ModuleDraft *module)
{
    if (reader_sees(reader, "as"))
        reader_fail(reader, reader_peek(reader).place, "naming an import with 'as' is not supported");
    reader_expect(reader, "(");
    PUSH(module->imports, cafeobj_read_expression(reader));
    reader_expect(reader, ")");
}

static void refuse(Reader *reader, Word keyword)
{
    if (!cafeobj_refuse(reader, keyword))
        reader_fail(reader, keyword.place, "expected a declaration or '}', but found '%s'%s", keyword.name,
                    keyword_advice(keyword, COMMON_KEYWORDS));
}

static void read_body(Reader *reader, ModuleDraft *module)
{
    stack_check();
    reader_expect(reader, "{");
    while (!reader_leaves_module(reader, module->name, "}") && reader_until(reader, "}")) {
        ModuleDraft before = *module;
        Word keyword = reader_statement(reader);
        if (!spells(keyword.name, ".") && keyword.name[0] != '"' && !cafeobj_read_declaration(reader, keyword, module))
            refuse(reader, keyword);
        reader_recover(reader, keyword, module, &before);
    }
}

bool cafeobj_read_declaration(Reader *reader, Word keyword, ModuleDraft *module)
{
    if (cafeobj_read_axiom(reader, keyword, module))
        return true;
    Name name = keyword.name;
    if (is_one_of(name, "op ops bop bops " PREDICATE_KEYWORDS))
        cafeobj_read_operators(reader, keyword, module);
    else if (is_one_of(name, "var vars"))
        read_variables(reader, module);
    else if (spells(name, "[") || (spells(name, "*") && reader_accept(reader, "[")))
        read_sorts(reader, module, spells(name, "*"));
    else if (is_one_of(name, IMPORT_KEYWORDS))
        read_import(reader, module);
    else if (is_one_of(name, "imports import signature sig axioms axiom axs"))
        read_body(reader, module);
    else if (spells(name, "let"))
        read_let(reader, module);
    else if (spells(name, "builtin-sort") && reader->lexer.source->standard)
        read_builtin_sort(reader, module);
    else
        return false;
    return true;
}

ModuleDraft cafeobj_read_module(Reader *reader, Word keyword)
{
    char mark = keyword.name[strlen(keyword.name) - 1];
    ModuleDraft module = {.name = reader_name(reader, "the module's name"),
                          .keyword = mark == '!'   ? "module!"
                                     : mark == '*' ? "module*"
                                                   : "module"};
    if (is_one_of(reader_peek(reader).name, "( ["))
        read_parameters(reader, &module, cafeobj_read_expression, IMPORT_KEYWORDS,
                        spells(reader_next(reader).name, "(") ? ")" : "]");
    if (is_one_of(reader_peek(reader).name, "principal-sort p-sort psort")) {
        reader_next(reader);
        module.principal_sort = reader_name(reader, "a sort");
    }
    read_body(reader, &module);
    return module;
}
