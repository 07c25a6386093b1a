/* No rank asks another for its load, since a busy one would be slow to answer. A rank counts as busy from when it is
 * sent an errand, and its answer says for how long it really was. */
#include "tram/coordinate/chemical/grid.h"

#include "tram/coordinate/chemical/load.h"
#include "tram/coordinate/chemical/operations.h"
#include "tram/coordinate/chemical/tasks.h"
#include "tram/support/clock.h"

#include <math.h>

/* A rank that has not come by then may be leading a grid of its own. The leader does the work of its resource. */
#define MUSTER_SECONDS 5.0
/* A task with no place is sent away only while tasks take longer than this. */
#define WORTH_SENDING_SECONDS 200e-6

enum { PAUSE_NANOSECONDS = 1000000, ERRANDS_AHEAD = 2 };

typedef enum { LETTER_GREETING, LETTER_TASK, LETTER_RESULT } LetterKind;

/* What a parcel starts with. A greeting goes on with the name of the sender's processor, and the others with a term. */
typedef struct {
    uint32_t kind, size; /* of the grid */
    uint64_t number;     /* of the errand */
    uint64_t memory;     /* that the sender has left */
    double seconds;      /* that the errand took */
} Letter;

typedef struct {
    bool is_present;
    Member member;
    Usage usage;
    unsigned errands; /* that it has from this rank */
    const char *processor;
    size_t memory;
} Resource;

struct Grid {
    Chemistry *chemistry;
    Machine *machine;
    Exchange *exchange; /* NULL on one rank */
    unsigned rank, size;
    VECTOR(Resource) resources; /* by rank */
    VECTOR(Errand *) errands;   /* that have no result yet */
    uint64_t sent;
    VECTOR(Parcel) requests;
    size_t served;       /* of those */
    bool is_pinned;      /* the work under way has its place here */
    double task_seconds; /* that the latest took */
    size_t memory;       /* left here, as of `measured` */
    double measured;
};

/* Loads. */

static Usage *own_usage(const Grid *grid)
{
    return &grid->resources.items[grid->rank].usage;
}

void grid_note_work(Grid *grid)
{
    if (!own_usage(grid)->since)
        own_usage(grid)->since = clock_seconds();
}

bool grid_is_at_rest(const Grid *grid)
{
    EACH (resource, grid->resources)
        if (resource.usage.since || usage_load(&resource.usage) > 0)
            return false;
    return true;
}

static size_t own_memory(Grid *grid)
{
    if (clock_seconds() > grid->measured + LOAD_SECONDS / 10) {
        grid->memory = memory_left(grid->chemistry->options.host->memory_limit);
        grid->measured = clock_seconds();
    }
    return grid->memory;
}

/* Letters. */

static void post(Grid *grid, Member to, Letter letter, Parcel contents)
{
    letter.size = grid->size;
    letter.memory = own_memory(grid);
    char *bytes = allocate_bytes(sizeof letter + contents.length);
    memcpy(bytes, &letter, sizeof letter);
    memcpy(bytes + sizeof letter, contents.bytes, contents.length);
    exchange_send(grid->exchange, to, bytes, sizeof letter + contents.length);
}

static Term term_in(const Grid *grid, Parcel parcel)
{
    return exchange_decode(grid->exchange, (const Letter *)parcel.bytes + 1, parcel.length - sizeof(Letter));
}

static void take_result(Grid *grid, Resource *sender, Parcel parcel)
{
    const Letter *letter = parcel.bytes;
    size_t index = 0;
    while (grid->errands.items[index]->number != letter->number)
        index++;
    grid->errands.items[index]->result = parcel;
    grid->errands.items[index] = grid->errands.items[--grid->errands.count];

    double end = fmin(clock_seconds(), sender->usage.since + letter->seconds);
    usage_end_spell(&sender->usage, end);
    sender->usage.since = --sender->errands ? end : 0;
    grid->task_seconds = letter->seconds;
}

static void grow_to(Grid *grid, unsigned size)
{
    grid->size = size > grid->size ? size : grid->size;
    while (grid->resources.count < grid->size)
        PUSH(grid->resources, (Resource){0});
}

void grid_poll(Grid *grid)
{
    for (Parcel parcel; grid->exchange && exchange_receive(grid->exchange, &parcel);) {
        parcel.bytes = memcpy(allocate_bytes(parcel.length), parcel.bytes, parcel.length);
        const Letter *letter = parcel.bytes;
        grow_to(grid, letter->size);
        Resource *sender = &grid->resources.items[exchange_rank(grid->exchange, parcel.from)];
        sender->memory = letter->memory;
        if (letter->kind == LETTER_GREETING)
            sender->processor = format_string("%s", (const char *)(letter + 1));
        else if (letter->kind == LETTER_RESULT)
            take_result(grid, sender, parcel);
        else
            PUSH(grid->requests, parcel);
    }
}

/* Errands. */

unsigned grid_own_rank(const Grid *grid)
{
    return grid->rank;
}

int grid_rank_of(const Grid *grid, Term atom)
{
    if (!is_core(grid->chemistry, atom, CORE_RESOURCE))
        return NO_RANK;
    int64_t rank = term_small(term_node(atom)->arguments[0]);
    if (rank >= grid->size)
        return NO_RANK;
    return grid->resources.items[rank].is_present ? (int)rank : (int)grid->rank;
}

int grid_spare_rank(const Grid *grid)
{
    int best = NO_RANK;
    unsigned fewest = grid->is_pinned || grid->task_seconds < WORTH_SENDING_SECONDS ? 0 : ERRANDS_AHEAD;
    EACH (resource, grid->resources) {
        if (resource.is_present && resource_index != grid->rank && resource.errands < fewest) {
            best = (int)resource_index;
            fewest = resource.errands;
        }
    }
    return best;
}

Errand *grid_send(Grid *grid, unsigned rank, Term task)
{
    Resource *resource = &grid->resources.items[rank];
    PUSH(grid->errands, NEW(Errand, ++grid->sent, .rank = rank));
    if (!resource->errands++)
        resource->usage.since = clock_seconds();
    post(grid, resource->member, (Letter){LETTER_TASK, .number = grid->sent}, exchange_encode(grid->exchange, task));
    return LAST(grid->errands);
}

Term grid_result(Grid *grid, const Errand *errand)
{
    return term_in(grid, errand->result);
}

Term grid_attempt(Grid *grid, Term task, bool is_placed)
{
    Machine *machine = grid->machine;
    bool was_pinned = grid->is_pinned;
    uint64_t rewrites = machine_rewrites(machine);
    double start = clock_seconds();
    grid_note_work(grid);
    grid->is_pinned |= is_placed;
    Term result = attempt_task(grid->chemistry, machine, task);
    grid->is_pinned = was_pinned;
    grid->task_seconds = clock_seconds() - start;
    if (grid->exchange && is_placed)
        exchange_count_task(grid->exchange, start, machine_rewrites(machine) - rewrites);
    return result;
}

/* Whatever is sent here stays here, so no task goes round for ever. */
static void serve(Grid *grid)
{
    Parcel request = grid->requests.items[grid->served++];
    if (grid->served == grid->requests.count)
        grid->served = grid->requests.count = 0;
    Term result = grid_attempt(grid, term_in(grid, request), true);
    Letter answer = {LETTER_RESULT, .number = ((const Letter *)request.bytes)->number, .seconds = grid->task_seconds};
    post(grid, request.from, answer, exchange_encode(grid->exchange, result));
}

void grid_wait(Grid *grid, bool briefly)
{
    size_t errands = grid->errands.count;
    grid_poll(grid);
    if (grid->requests.count) {
        serve(grid);
        return;
    }
    if (own_usage(grid)->since)
        usage_end_spell(own_usage(grid), clock_seconds());
    if (grid->errands.count < errands)
        return;
    check_limits(0);
    if (briefly)
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    else
        exchange_wait(grid->exchange);
}

/* Opening and closing. */

static Grid *grid_new(Chemistry *chemistry, Machine *machine, Exchange *exchange, unsigned size)
{
    Grid *grid = chemistry->grid = NEW(Grid, chemistry, machine, exchange, .task_seconds = INFINITY);
    grow_to(grid, size);
    for (Member member = 0; exchange && member < exchange->count; member++) {
        unsigned rank = (unsigned)exchange_rank(exchange, member);
        grow_to(grid, rank + 1);
        grid->resources.items[rank] = (Resource){true, .member = member};
        grid->rank = member == exchange->self ? rank : grid->rank;
    }
    const char *processor = grid->resources.items[grid->rank].processor = processor_name();
    for (Member member = 0; exchange && member < exchange->count; member++)
        if (member != exchange->self)
            post(grid, member, (Letter){.kind = LETTER_GREETING},
                 (Parcel){.bytes = processor, .length = strlen(processor) + 1});
    return grid;
}

void grid_open(Chemistry *chemistry, Machine *machine)
{
    Exchange *exchange = chemistry->options.spreads ? exchange_open(machine, DRIVER_CHEMICAL) : NULL;
    unsigned size = machine->scheduler.ranks ? machine->scheduler.ranks : 1;
    if (exchange) {
        exchange_admit(exchange, MUSTER_SECONDS);
        Muster absent = exchange_muster(exchange);
        size = exchange->count + absent.volunteers + absent.others;
    }
    grid_note_work(grid_new(chemistry, machine, exchange, size));
}

void grid_serve(Chemistry *chemistry, Machine *machine, Exchange *exchange)
{
    for (Grid *grid = grid_new(chemistry, machine, exchange, 1);;)
        grid_wait(grid, false);
}

void grid_close(Grid *grid)
{
    if (grid->exchange)
        exchange_close(grid->exchange);
}

/* Primitives. */

static Term list_resources(Store *store, const Symbol *symbol, const Term *operands)
{
    (void)operands;
    const Chemistry *chemistry = chemistry_at(symbol);
    Term molecule = TERM_CONSTANT(chemistry->core[CORE_NOTHING]->symbol->id);
    Term empty = build_core(chemistry, store, CORE_SOLUTION, &molecule);
    for (unsigned rank = chemistry->grid->size; rank-- > 0;) {
        Term resource = build_core(chemistry, store, CORE_RESOURCE, (Term[]){term_of_small(rank)});
        Term pair = build_core(chemistry, store, CORE_PAIR, (Term[]){resource, empty});
        molecule = build_core(chemistry, store, CORE_BOTH, (Term[]){pair, molecule});
    }
    return molecule;
}

static Term describe_resource(Store *store, const Symbol *symbol, const Term *operands)
{
    (void)store;
    Chemistry *chemistry = chemistry_at(symbol);
    Grid *grid = chemistry->grid;
    const char *name = symbol->primitive->name;
    int rank = grid_rank_of(grid, operands[0]);
    if (rank == NO_RANK || chemistry->trouble)
        return note_misfit(chemistry, name, operands, 1);
    if (spells(name, "Load")) {
        chemistry->loads_read++;
        return literal_of_float(usage_load(&grid->resources.items[rank].usage));
    }
    /* Its greeting may still be on the way. */
    for (grid_poll(grid); !grid->resources.items[rank].processor; grid_poll(grid))
        exchange_wait(grid->exchange);
    const Resource *resource = &grid->resources.items[rank];
    if (spells(name, "Cpu"))
        return literal_of_string(resource->processor, strlen(resource->processor));
    return term_of_small((int64_t)((unsigned)rank == grid->rank ? own_memory(grid) : resource->memory));
}

const Primitive grid_primitive = {"grid", .call_host = list_resources};

const Primitive *grid_function(Name name)
{
    static const Primitive functions[] = {{"Load", .call_host = describe_resource},
                                          {"Cpu", .call_host = describe_resource},
                                          {"MemSize", .call_host = describe_resource}};
    for (size_t i = 0; i < LENGTH(functions); i++)
        if (spells(functions[i].name, name))
            return &functions[i];
    return NULL;
}
