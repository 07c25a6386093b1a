/* Compiles right sides and conditions. A subterm that is certain to be reduced is a call; any other, a suspension.
 *
 * If `f` reduces only its first argument before it tries its equations, `f(g(X), h(X))` becomes
 *
 *     r1 = call g(r0)
 *     r2 = build h(r0), unreduced
 *     tail f(r1, r2)
 *
 * An optimised plan makes one Expression of equal subterms, and remembers which register has its value: local value
 * numbering (Cocke and Schwartz, 1970). */
#include "tram/machine/matching/matching.h"

#include <assert.h>

typedef VECTOR(Register) Registers;

/* Everything is kept in the compiler's map, because the trail points into the middle of it. */
static Expression *expression_new(Compiler *compiler, const void *key, uint32_t count)
{
    Expression *expression = allocate(sizeof(Expression) + count * sizeof(Expression *));
    *expression =
        (Expression){.held = REGISTER_NONE, .value = REGISTER_NONE, .only_builds = REGISTER_NONE, .count = count};
    map_put(&compiler->expressions, key ? key : expression, expression);
    return expression;
}

Expression *expression_in(Compiler *compiler, Register holder, bool reduced)
{
    Expression *expression = expression_new(compiler, NULL, 0);
    expression->held = holder;
    expression->value = reduced ? holder : REGISTER_NONE;
    return expression;
}

Expression *expression_by_recipe(Compiler *compiler, Service *service, const void *data, const Register *operands,
                                 uint32_t count)
{
    Expression *expression = expression_new(compiler, NULL, 0);
    expression->recipe = NEW(Instruction, OP_COMPUTE, .service = service, .data = data, .count = count,
                             .operands = duplicate(operands, count * sizeof(Register)));
    return expression;
}

/* The one expression for `head` and these arguments. It has no uses yet if it is new. */
static Expression *intern(Compiler *compiler, Term head, Expression *const *arguments, uint32_t count)
{
    Name key = NULL;
    if (compiler->plan->optimised) {
        Term words[ARITY_LIMIT + 1] = {head};
        for (uint32_t i = 0; i < count; i++)
            words[i + 1] = (Term)arguments[i];
        key = name_of_bytes(&compiler->keys, (const char *)words, (count + 1) * sizeof(Term));
    }
    Expression *expression = key ? map_get(&compiler->expressions, key) : NULL;
    if (!expression)
        expression = expression_new(compiler, key, count);
    for (uint32_t i = 0; i < count; i++)
        expression->arguments[i] = arguments[i];
    return expression;
}

static Expression *expression_for(Compiler *compiler, Term constant)
{
    Expression *expression = intern(compiler, constant, NULL, 0);
    expression->constant = constant;
    expression->decided = term_is_truth(constant);
    return expression;
}

/* A term of constructors alone is built once, here. */
static Term ground_constant(Compiler *compiler, const Expression *application)
{
    Term arguments[ARITY_LIMIT];
    for (uint32_t i = 0; i < application->count; i++)
        if (!(arguments[i] = application->arguments[i]->constant))
            return TERM_NONE;
    Term term = store_node(compiler->plan->store, application->symbol, arguments, 0);
    return term_is_node(term) ? (Term)duplicate(term_node(term), node_words(application->count) * sizeof(Term)) : term;
}

static bool is_decided(const Operator *callee, const Expression *application)
{
    Decides decides = operator_decides(callee);
    for (uint32_t i = 0; decides == DECIDES_IF_ARGUMENTS_DO && i < application->count; i++)
        if (!application->arguments[i]->decided)
            return false;
    return decides != DECIDES_NOT;
}

Expression *expression_applying(Compiler *compiler, const Symbol *symbol, Expression *const *arguments)
{
    const Plan *plan = compiler->plan;
    Expression *expression = intern(compiler, (Term)symbol, arguments, symbol->arity);
    if (expression->uses++) {
        unfold_notice_use(compiler, expression);
        return expression;
    }
    expression->symbol = symbol;
    const Operator *callee = consult(compiler, symbol);
    if (operator_only_builds(callee))
        expression->constant = ground_constant(compiler, expression);
    expression->decided = is_decided(callee, expression);
    expression->recurses = plan->optimised && plan->operators[symbol->id].recurses;
    for (uint32_t i = 0; i < expression->count; i++) {
        const Expression *argument = arguments[i];
        expression->recurses |= argument->recurses;
        expression->adds_to_remainder |= argument->remainder
                                             ? argument->remainder->symbol == symbol
                                             : argument->symbol == symbol && argument->adds_to_remainder;
    }
    unfold(compiler, expression);
    return expression;
}

Environment environment_new(unsigned count)
{
    return (Environment){NEW_ARRAY(Expression *, count + 1), count};
}

Expression *expression_of(Compiler *compiler, const Pattern *pattern, Environment slots)
{
    if (pattern->kind == PATTERN_VARIABLE && pattern->slot != SLOT_NONE)
        return slots.items[pattern->slot];
    if (pattern->kind != PATTERN_APPLICATION)
        return expression_for(compiler, store_leaf(pattern));
    stack_check();
    Expression **arguments = NEW_ARRAY(Expression *, pattern->count + 1);
    for (size_t i = 0; i < pattern->symbol->arity; i++)
        arguments[i] = expression_of(compiler, pattern->arguments[i], slots);
    Expression *expression = expression_applying(compiler, pattern->symbol, arguments);
    expression->source = pattern;
    expression->environment = slots;
    return expression;
}

void reuse_subject(Compiler *compiler, const Symbol *symbol, Expression *const *arguments, Register subject)
{
    if (symbol->arity && consult(compiler, symbol)->inert && plan_hides_suspensions(compiler->plan))
        know(compiler, &expression_applying(compiler, symbol, arguments)->value, subject);
}

static Register holder_of(const Expression *expression)
{
    return expression->value != REGISTER_NONE ? expression->value : expression->held;
}

static const Pattern *template_slot(Registers *operands, Register holder)
{
    Pattern *variable = pattern_new(PATTERN_VARIABLE, 0);
    variable->slot = 0;
    while (variable->slot < operands->count && operands->items[variable->slot] != holder)
        variable->slot++;
    if (variable->slot == operands->count)
        PUSH(*operands, holder);
    return variable;
}

/* A pattern whose slots are `operands`. With `reuse`, what is already in a register is taken from there. */
static const Pattern *template_of(const Expression *expression, Registers *operands, bool reuse)
{
    if (expression->constant) {
        Pattern *literal = pattern_new(PATTERN_LITERAL, 0);
        literal->literal = expression->constant;
        return literal;
    }
    Register holder = holder_of(expression);
    if (!expression->symbol || (reuse && holder != REGISTER_NONE && operands->count < RULE_SLOT_LIMIT / 2))
        return template_slot(operands, holder);
    stack_check();
    Pattern *template = pattern_new(PATTERN_APPLICATION, expression->count);
    template->symbol = expression->symbol;
    for (uint32_t i = 0; i < expression->count; i++)
        template->arguments[i] = template_of(expression->arguments[i], operands, reuse);
    return template;
}

static Instruction applying(Compiler *compiler, Opcode opcode, const Expression *expression, const Register *operands)
{
    return (Instruction){opcode, .sort = plan_sort(compiler->plan, expression->symbol), .symbol = expression->symbol,
                         .operands = operands, .count = expression->count};
}

static Register *new_operands(const Expression *expression)
{
    return allocate_bytes((expression->count + 1) * sizeof(Register));
}

/* Counts a use of what a register holds, if a suspension may be reached from that. */
static void note_use(Compiler *compiler, const Expression *expression)
{
    bool may_keep = !expression->symbol && plan_keeps_suspensions(compiler->plan);
    compiler->lazy_uses += expression->value == REGISTER_NONE || may_keep;
}

/* Says in `reduced` whether the term is known to be a value after all. */
static Register suspend(Compiler *compiler, Expression *expression, bool *reduced)
{
    bool shares = plan_hides_suspensions(compiler->plan);
    *reduced = true;
    if (expression->constant || expression->recipe)
        return emit_reduced(compiler, expression);
    if (holder_of(expression) != REGISTER_NONE && (shares || !expression->symbol)) {
        *reduced = expression->value != REGISTER_NONE;
        note_use(compiler, expression);
        return holder_of(expression);
    }

    stack_check();
    if (expression->only_builds != REGISTER_NONE)
        return emit_reduced(compiler, expression);
    const Operator *callee = consult(compiler, expression->symbol);
    Register *operands = new_operands(expression);
    *reduced = operator_only_builds(callee);
    for (uint32_t i = 0; i < expression->count; i++) {
        bool argument_reduced;
        operands[i] = suspend(compiler, expression->arguments[i], &argument_reduced);
        *reduced &= argument_reduced || !operator_reduces(callee, i);
    }
    /* Arithmetic on small integers costs less to do than to put off. */
    bool cheap = shares && callee->inlined && callee->primitive->shortcut;
    Instruction instruction = applying(compiler, cheap ? OP_SHORTCUT : OP_BUILD, expression, operands);
    instruction.flags = *reduced ? 0 : NODE_UNREDUCED;
    Register holder = emit_value(compiler, instruction);
    return shares ? know(compiler, *reduced ? &expression->value : &expression->held, holder) : holder;
}

Register emit_unreduced(Compiler *compiler, Expression *expression)
{
    bool reduced;
    return suspend(compiler, expression, &reduced);
}

static bool is_work(const Expression *expression)
{
    return expression->recurses && holder_of(expression) == REGISTER_NONE;
}

/* What a fork computes on its way is lost if it leaves, so none of that may be needed elsewhere. */
static bool shares_work(const Expression *expression)
{
    stack_check();
    for (uint32_t i = 0; i < expression->count; i++) {
        const Expression *argument = expression->arguments[i];
        if (is_work(argument) && (argument->uses > expression->uses || shares_work(argument)))
            return true;
    }
    return false;
}

/* Whether step `index` may be done elsewhere while the steps before it are done here. */
static bool forks(const Compiler *compiler, const Expression *application, Strategy eager, size_t index)
{
    const Plan *plan = compiler->plan;
    const Expression *argument = application->arguments[eager.steps[index].argument];
    if (!is_work(argument))
        return false;
    for (size_t i = 0; i < index; i++) {
        const Expression *earlier = application->arguments[eager.steps[i].argument];
        bool marked = eager.steps[i].group && eager.steps[i].group == eager.steps[index].group;
        if (is_work(earlier) && (marked || (plan->forks == FORKS_AUTOMATIC && argument->uses <= application->uses &&
                                            !shares_work(argument))))
            return true;
    }
    return false;
}

/* Returns the join that goes with the fork. */
static Instruction emit_fork(Compiler *compiler, const Expression *expression)
{
    Plan *plan = compiler->plan;
    Registers operands = {0}, record = {0};
    const Pattern *template = template_of(expression, &operands, plan_hides_suspensions(plan));
    uint32_t count = (uint32_t)operands.count;
    Register first = new_registers(compiler, count);
    emit(compiler, (Instruction){OP_FORK, .target = first, .operands = operands.items, .count = count,
                                 .data = NEW(Site, template, .count = count)});
    for (Register i = 0; i < count; i++)
        PUSH(record, first + i);
    return (Instruction){OP_JOIN, .operands = record.items, .count = count};
}

static Register emit_join(Compiler *compiler, Expression *expression, Instruction join)
{
    join.target = new_registers(compiler, 1);
    join.jump = jump_to(compiler, new_label(compiler));
    emit(compiler, join);
    emit_move(compiler, join.target, emit_reduced(compiler, expression));
    place_label(compiler, join.jump);
    return plan_hides_suspensions(compiler->plan) ? know(compiler, &expression->value, join.target) : join.target;
}

static Register *emit_arguments(Compiler *compiler, const Expression *application)
{
    Strategy eager = plan_eager_steps(compiler->plan, application->symbol);
    Register *operands = new_operands(application);
    Instruction *joins = compiler->forking ? NEW_ARRAY(Instruction, eager.count + 1) : NULL;
    /* The last argument is forked first, so that it is the oldest, and the first to leave. */
    for (size_t i = eager.count; joins && i-- > 0;)
        if (forks(compiler, application, eager, i))
            joins[i] = emit_fork(compiler, application->arguments[eager.steps[i].argument]);
    for (size_t i = 0; i < eager.count; i++) {
        Expression *argument = application->arguments[eager.steps[i].argument];
        if (argument->constant)
            continue;
        operands[eager.steps[i].argument] = joins && joins[i].opcode == OP_JOIN
                                                ? emit_join(compiler, argument, joins[i])
                                                : emit_reduced(compiler, argument);
    }
    /* Constants come last too, so that none is kept across a call. */
    for (uint32_t i = 0; i < application->count; i++)
        if (application->arguments[i]->constant || !strategy_reduces(eager, eager.count, i))
            operands[i] = emit_unreduced(compiler, application->arguments[i]);
    return operands;
}

/* Where a result goes: into `target` and on to `end`, or, with REGISTER_NONE, to the routine's caller. */
typedef struct {
    Register target;
    Label end;
} Destination;

static void deliver(Compiler *compiler, Expression *expression, Destination destination)
{
    if (destination.target == REGISTER_NONE) {
        emit_return(compiler, expression);
        return;
    }
    emit_move(compiler, destination.target, emit_reduced(compiler, expression));
    emit_jump(compiler, destination.end);
}

/* The operator's own routine deals with a test that is neither true nor false. It is given the branches as the rule has
 * them, so a chain of n tests costs n instructions here, and no copies of what follows each. */
static void emit_undecided(Compiler *compiler, const Expression *branch, Register test, Destination destination)
{
    const Plan *plan = compiler->plan;
    /* In a plan that hides suspensions, the survey has found that this never happens. */
    if (plan->speculations & SPECULATE_DECIDED || plan_hides_suspensions(plan)) {
        emit_perform(compiler, service_undecided, NULL, NULL, 0);
        emit(compiler, (Instruction){OP_RETURN, OPERANDS(test)});
        return;
    }
    Environment slots = branch->environment;
    Register operands[1 + RULE_SLOT_LIMIT] = {test};
    for (unsigned i = 0; i < slots.count; i++)
        /* A later `:=` has yet to bind some. */
        operands[1 + i] = slots.items[i] ? emit_unreduced(compiler, slots.items[i]) : test;
    Register stuck = emit_perform(compiler, service_stuck_branch, branch->source, operands, 1 + slots.count);
    deliver(compiler, expression_in(compiler, stuck, false), destination);
}

static void emit_branch(Compiler *compiler, const Expression *branch, Destination destination)
{
    Role role = branch->symbol->primitive->role;
    Register test = emit_reduced(compiler, branch->arguments[0]);
    if (destination.target != REGISTER_NONE)
        jump_to(compiler, destination.end);
    for (int truth = 1; truth >= 0; truth--) {
        Label otherwise = new_label(compiler);
        if (truth || !branch->arguments[0]->decided)
            emit_test(compiler, OP_UNLESS, test, term_of_truth(truth), otherwise);
        unsigned taken = branch_taken(role, truth);
        deliver(compiler, taken ? branch->arguments[taken] : expression_for(compiler, term_of_truth(truth)),
                destination);
        place_label(compiler, otherwise);
    }
    if (compiler->reachable)
        emit_undecided(compiler, branch, test, destination);
}

static bool is_immediate(const Expression *expression)
{
    return expression->constant && !term_is_node(expression->constant);
}

/* `==` and `=/=` on the same terms make one comparison. */
static Register emit_comparison(Compiler *compiler, const Expression *application, const Register *operands)
{
    Expression *equality = intern(compiler, TERM_NONE, application->arguments, 2);
    Register equal = equality->value;
    if (equal == REGISTER_NONE) {
        bool word = is_immediate(application->arguments[0]) || is_immediate(application->arguments[1]);
        equal = emit_value(compiler, (Instruction){word ? OP_SAME : OP_EQUAL, .operands = operands, .count = 2});
        if (plan_hides_suspensions(compiler->plan))
            know(compiler, &equality->value, equal);
    }
    if (symbol_has_role(application->symbol, ROLE_EQUAL))
        return equal;
    Register falsehood = emit_reduced(compiler, expression_for(compiler, TERM_FALSE));
    return emit_value(compiler, (Instruction){OP_SAME, OPERANDS(equal, falsehood)});
}

static Opcode opcode_for(Compiler *compiler, const Symbol *symbol)
{
    const Operator *callee = consult(compiler, symbol);
    if (only_combines(compiler, callee))
        return OP_PERFORM;
    if (operator_only_builds(callee))
        return OP_BUILD;
    if (callee->inlined && (operator_has_role(callee, ROLE_EQUAL) || operator_has_role(callee, ROLE_UNEQUAL)))
        return OP_EQUAL;
    if (callee->inlined && operator_branches(callee))
        return OP_IF;
    return callee->inlined && callee->primitive->shortcut ? OP_SHORTCUT : OP_CALL;
}

static Register emit_application(Compiler *compiler, const Expression *application)
{
    assert(application->symbol);
    stack_check();
    if (application->unfolded) {
        emit_argument_work(compiler, application);
        return emit_reduced(compiler, application->unfolded);
    }
    Opcode opcode = opcode_for(compiler, application->symbol);
    if (opcode == OP_IF) {
        Destination destination = {new_registers(compiler, 1), new_label(compiler)};
        emit_branch(compiler, application, destination);
        place_label(compiler, destination.end);
        return destination.target;
    }
    Register changed =
        opcode == OP_PERFORM ? emit_bag_change(compiler, application) : emit_put_back(compiler, application);
    if (changed != REGISTER_NONE)
        return changed;
    const Register *operands = emit_arguments(compiler, application);
    if (opcode == OP_PERFORM) {
        bool reduced = plan_eager_steps(compiler->plan, application->symbol).count == 2;
        return (reduced ? emit_compute : emit_perform)(compiler, service_normal_form, application->symbol, operands, 2);
    }
    if (opcode == OP_CALL && compiler->forking)
        return emit_perform(compiler, service_call, application->symbol, operands, application->count);
    return opcode == OP_EQUAL ? emit_comparison(compiler, application, operands)
                              : emit_value(compiler, applying(compiler, opcode, application, operands));
}

Register emit_reduced(Compiler *compiler, Expression *expression)
{
    const Plan *plan = compiler->plan;
    if (expression->value != REGISTER_NONE) {
        note_use(compiler, expression);
        return expression->value;
    }
    /* A constant is loaded afresh each time, so that it need not be kept across a call. */
    if (expression->constant)
        return emit_constant(compiler, expression->constant);
    if (expression->recipe)
        return know(compiler, &expression->value, emit_value(compiler, *expression->recipe));
    if (expression->held != REGISTER_NONE) {
        note_use(compiler, expression);
        return know(compiler, &expression->value,
                    emit_value(compiler, (Instruction){OP_FORCE, OPERANDS(expression->held)}));
    }
    size_t lazy_uses = compiler->lazy_uses;
    Register value = emit_application(compiler, expression);
    if (plan_shares_values(plan, compiler->lazy_uses != lazy_uses))
        know(compiler, &expression->value, value);
    return value;
}

void emit_return(Compiler *compiler, Expression *expression)
{
    stack_check();
    bool pending = expression->symbol && !expression->constant && holder_of(expression) == REGISTER_NONE;
    Opcode opcode = pending ? opcode_for(compiler, expression->symbol) : OP_RETURN;
    if (pending && expression->unfolded) {
        emit_argument_work(compiler, expression);
        emit_return(compiler, expression->unfolded);
    } else if (opcode == OP_IF) {
        emit_branch(compiler, expression, (Destination){.target = REGISTER_NONE});
    } else if (opcode == OP_CALL) {
        emit(compiler, applying(compiler, OP_TAIL, expression, emit_arguments(compiler, expression)));
    } else {
        Register value = emit_reduced(compiler, expression);
        emit(compiler, (Instruction){OP_RETURN, OPERANDS(value)});
    }
}

void emit_condition(Compiler *compiler, Expression *condition, Label failure)
{
    stack_check();
    if (condition->decided && condition->symbol && holder_of(condition) == REGISTER_NONE &&
        symbol_has_role(condition->symbol, ROLE_AND_ALSO)) {
        emit_condition(compiler, condition->arguments[0], failure);
        emit_condition(compiler, condition->arguments[1], failure);
    } else {
        emit_test(compiler, OP_UNLESS, emit_reduced(compiler, condition), TERM_TRUE, failure);
    }
}
