/* Modules, and every declaration in them but that of operators. */
#include "tram/syntax/obj3/obj3.h"
#include "tram/syntax/statement.h"

#define MODULE_ENDS "endo endobj jbo bo endth ht"

Word obj3_read_sort(Reader *reader, const char *what)
{
    if (is_one_of(reader_peek(reader).name, OBJ3_KEYWORDS))
        reader_expected(reader, what);
    Word sort = reader_name(reader, what);
    if (*sort.name && sort.name[strlen(sort.name) - 1] == '.')
        reader_fail(reader, sort.place, "a final period needs a space before it");
    return sort;
}

/* The first sort that a module introduces is its principal one, unless it names another. */
static void introduce(ModuleDraft *module, Word sort)
{
    for (const ModuleDraft *part = module; part; part = part->earlier)
        if (part->principal_sort.name)
            return;
    module->principal_sort = sort;
}

/* What has been declared so far becomes a module of its own, which the declaration that follows can look into.
 * The equations stay together, and so keep their order. */
static void start_part(ModuleDraft *module)
{
    if (!module->name.name)
        return;
    ModuleDraft *earlier = duplicate(module, sizeof *module);
    *module = (ModuleDraft){earlier->name, earlier->keyword, .earlier = earlier, .clauses = earlier->clauses};
    memset(&earlier->clauses, 0, sizeof earlier->clauses);
}

static void read_sorts(Reader *reader, ModuleDraft *module)
{
    do {
        Word name = obj3_read_sort(reader, "a sort or '.'");
        if (spells(name.name, "<"))
            reader_fail(reader, name.place, "'<' belongs in a 'subsort' declaration");
        introduce(module, name);
        PUSH(module->sorts, (SortDraft){.name = name});
    } while (reader_until(reader, "."));
}

/* A chain such as `A B < C < D` puts each group below the next. */
static void read_subsorts(Reader *reader, ModuleDraft *module)
{
    Words lower = {0};
    for (;;) {
        Words group = {0};
        do {
            PUSH(group, obj3_read_sort(reader, "a sort, '<' or '.'"));
            EACH (below, lower)
                PUSH(module->subsorts, (SubsortDraft){below, LAST(group)});
        } while (!reader->failed && !is_one_of(reader_peek(reader).name, "< ."));
        if (!reader_accept(reader, "<"))
            break;
        lower = group;
    }
    reader_expect(reader, lower.count ? "." : "<");
}

static void read_principal_sort(Reader *reader, ModuleDraft *module)
{
    module->principal_sort = obj3_read_sort(reader, "a sort");
    reader_expect(reader, ".");
}

static void read_literal_sort(Reader *reader, ModuleDraft *module)
{
    read_builtin_sort(reader, module);
    if (module->sorts.count && !LAST(module->sorts).universal)
        introduce(module, LAST(module->sorts).name);
    reader_expect(reader, ".");
}

static bool has_arguments(const ModuleExpression *expression)
{
    for (; expression; expression = expression->left)
        if (expression->arguments.count || (expression->right && has_arguments(expression->right)))
            return true;
    return false;
}

/* An argument may be a sort or an operator of the module itself. */
static void add_import(ModuleDraft *module, const ModuleExpression *expression)
{
    if (has_arguments(expression) && (module->sorts.count || module->operators.count))
        start_part(module);
    PUSH(module->imports, expression);
}

static void read_import(Reader *reader, ModuleDraft *module)
{
    add_import(module, obj3_read_named_expression(reader));
    reader_expect(reader, ".");
}

/* `using M with A and B` copies M's imports A and B as well. */
static void read_using(Reader *reader, ModuleDraft *module)
{
    for (const char *joiner = "with";; joiner = "and") {
        ModuleExpression *used = duplicate(obj3_read_named_expression(reader), sizeof *used);
        used->used = true;
        add_import(module, used);
        if (!reader_accept(reader, joiner))
            break;
    }
    reader_expect(reader, ".");
}

static void read_define(Reader *reader, ModuleDraft *module)
{
    Word sort = obj3_read_sort(reader, "a sort");
    reader_expect(reader, "is");
    ModuleExpression *renamed = NEW(ModuleExpression, EXPRESSION_RENAMING, sort, .left = obj3_read_expression(reader));
    PUSH(renamed->renaming.sorts, (SortMap){.from.place = sort.place, .to = sort});
    add_import(module, renamed);
    introduce(module, sort);
    reader_expect(reader, ".");
}

static void read_variables(Reader *reader, ModuleDraft *module)
{
    Words names = read_variable_names(reader);
    Word sort = obj3_read_sort(reader, "a sort");
    EACH (name, names)
        PUSH(module->clauses, (Clause){CLAUSE_VARIABLE, name, .sort = sort});
    reader_expect(reader, ".");
}

static void read_variables_of(Reader *reader, ModuleDraft *module)
{
    const ModuleExpression *owner = reader_sees(reader, ".") ? NULL : obj3_read_expression(reader);
    PUSH(module->clauses, (Clause){CLAUSE_VARIABLES_OF, .owner = owner});
    reader_expect(reader, ".");
}

static void read_constraint(Reader *reader, ModuleDraft *module)
{
    (void)module;
    Phrase constraint = reader_unparsed_sentence(reader);
    if (!reader->failed)
        report_warning(reader->host, phrase_place(&constraint, 0), "this sort constraint is ignored");
}

void obj3_add_let(Reader *reader, Word name, Word sort, Phrase value, ModuleDraft *module)
{
    Names *names = reader->lexer.names;
    reader_declare(reader, name.name);
    Clause equation = {CLAUSE_AXIOM, .phrase = {value.source, .end = value.end}, .executable = true,
                       .place = name.place};
    PUSH(equation.phrase.tokens, token_of_word(name));
    PUSH(equation.phrase.tokens, (Token){name_of(names, "="), name.place.end, name.place.end});
    EACH (token, value.tokens)
        PUSH(equation.phrase.tokens, token);
    if (!sort.name)
        start_part(module);
    PUSH(module->operators,
         (OperatorDraft){notation_of(names, &name.name, 1), .result = sort, .value = duplicate(&value, sizeof value),
                         .attributes.precedence = -1, .place = name.place});
    PUSH(module->clauses, equation);
}

/* `let x = .` names the term of the latest reduction. */
static void read_let(Reader *reader, ModuleDraft *module)
{
    Word name = reader_name(reader, "a name"), sort = {0};
    if (reader_accept(reader, ":"))
        sort = obj3_read_sort(reader, "a sort");
    reader_expect(reader, "=");
    Phrase value = reader->that.tokens.count && reader_accept(reader, ".") ? reader->that : reader_sentence(reader);
    obj3_add_let(reader, name, sort, value, module);
}

/* A period before `awaited` is an operator, unless a statement follows it. */
static bool ends_after(const Reader *reader, const Phrase *phrase, Name next, const char *awaited)
{
    if (!spells(next, "."))
        return false;
    if (phrase_count(phrase, awaited))
        return true;
    Name after = reader_peek(reader).name;
    return !after || is_one_of(after, OBJ3_KEYWORDS);
}

static bool ends_equation(const Reader *reader, const Phrase *phrase, Name next)
{
    return ends_after(reader, phrase, next, "=");
}

static bool ends_conditional(const Reader *reader, const Phrase *phrase, Name next)
{
    return ends_after(reader, phrase, next, "if");
}

static void read_equation(Reader *reader, Word keyword, ModuleDraft *module)
{
    Clause clause = {CLAUSE_AXIOM, .conditional = keyword.name[0] == 'c', .executable = true, .place = keyword.place};
    clause.phrase = reader_sentence_until(reader, clause.conditional ? ends_conditional : ends_equation);
    clause.place.end = reader->lexer.offset;
    PUSH(module->clauses, clause);
}

/* After the opening bracket. The first label names the equation. */
static void read_labelled(Reader *reader, ModuleDraft *module)
{
    Word label = reader_name(reader, "a label");
    while (reader_until(reader, "]"))
        if (!reader_accept(reader, ","))
            reader_name(reader, "a label or ']'");
    Word keyword = reader_peek(reader);
    if (is_one_of(keyword.name, "eq cq ceq let")) {
        reader_next(reader);
        if (spells(keyword.name, "let"))
            read_let(reader, module);
        else
            read_equation(reader, keyword, module);
        LAST(module->clauses).name = label;
    } else if (!obj3_refuses(reader, keyword)) {
        reader_expected(reader, "an equation after its labels");
    }
}

static const struct {
    const char *keywords;
    void (*read)(Reader *reader, ModuleDraft *module);
} declarations[] = {
    {"var vars", read_variables},
    {"sort sorts", read_sorts},
    {"subsort subsorts", read_subsorts},
    {"pr protecting ex extending inc including", read_import},
    {"us using", read_using},
    {"dfn define", read_define},
    {"psort principal-sort", read_principal_sort},
    {"vars-of", read_variables_of},
    {"let", read_let},
    {"[", read_labelled},
    {"as", read_constraint},
};

bool obj3_read_declaration(Reader *reader, Word keyword, ModuleDraft *module)
{
    for (size_t i = 0; i < LENGTH(declarations); i++) {
        if (is_one_of(keyword.name, declarations[i].keywords)) {
            declarations[i].read(reader, module);
            return true;
        }
    }
    if (is_one_of(keyword.name, "op ops op-as"))
        obj3_read_operators(reader, keyword, module);
    else if (is_one_of(keyword.name, "eq cq ceq"))
        read_equation(reader, keyword, module);
    else if (spells(keyword.name, "builtin-sort") && reader->lexer.source->standard)
        read_literal_sort(reader, module);
    else
        return false;
    return true;
}

static void read_body(Reader *reader, const char *end, ModuleDraft *module)
{
    while (!reader->failed && !is_one_of(reader_peek(reader).name, MODULE_ENDS)) {
        if (!reader_sees(reader, "parse") && reader_leaves_module(reader, module->name, end))
            return;
        ModuleDraft before = *module;
        Word keyword = reader_statement(reader);
        if (spells(keyword.name, "parse"))
            reader_unparsed_sentence(reader);
        else if (!spells(keyword.name, ".") && !obj3_read_declaration(reader, keyword, module) &&
                 !obj3_refuses(reader, keyword))
            reader_fail(reader, keyword.place, "expected a declaration or '%s', but found '%s'%s", end, keyword.name,
                        keyword_advice(keyword, OBJ3_KEYWORDS));
        reader_recover(reader, keyword, module, &before);
    }
    reader_next(reader);
}

ModuleDraft obj3_read_module(Reader *reader, Word keyword)
{
    bool theory = keyword.name[0] == 't';
    ModuleDraft module = {.name = reader_name(reader, "the module's name"), .keyword = theory ? "th" : "obj"};
    if (reader_accept(reader, "["))
        read_parameters(reader, &module, obj3_read_expression, "", "]");
    reader_expect(reader, "is");
    if (!spells(keyword.name, "make")) {
        read_body(reader, theory ? "endth" : "endo", &module);
        return module;
    }
    PUSH(module.imports, obj3_read_expression(reader));
    reader_accept(reader, ".");
    reader_expect(reader, "endm");
    return module;
}
