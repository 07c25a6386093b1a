#include "tram/search/spread/spread.h"

#include "tram/machine/state.h"
#include "tram/search/checkpoint/checkpoint.h"
#include "tram/search/spread/welcome.h"
#include "tram/support/clock.h"

#include <stdlib.h>

/* Among more members than this, numbering the states is work enough for the leader, so it owns none. */
enum { OWNING_LEADER_MOST = 16 };
/* The states of a checkpoint may need the memory of every rank, so the leader waits this long for them all. */
#define RESUMING_WAIT_SECONDS 2

typedef struct {
    Key key;
    const uint8_t *state; /* packed */
} Candidate;

typedef struct {
    Explorer explorer;
    Mustering *mustering;
    Standpoint *now;
    Trail *trail;
    Level level;
    Member members;               /* that have been welcomed */
    bool admits_next, saves_next; /* at the next order */
    Checkpoint *checkpoint;       /* may be NULL */
    VECTOR(Candidate) solutions;
    Bytes letter;
} Leader;

static Post *post_of(Leader *leader)
{
    return &leader->explorer.router.post;
}

/* Reports. */

typedef struct {
    Report counts;
    const Key *degrees, *keys;
    const uint8_t *solutions;
} ReportView;

static ReportView report_from(Leader *leader, Member member)
{
    const Report *report = post_await_letter(post_of(leader), member).bytes;
    const Key *degrees = (const Key *)(report + 1), *keys = degrees + report->expanded;
    return (ReportView){*report, degrees, keys, (const uint8_t *)(keys + report->found)};
}

static void read_solutions(Leader *leader, ReportView report)
{
    const Shard *shard = &leader->explorer.router.shard;
    ReceivingDictionary dictionary = {0};
    for (size_t i = 0; i < report.counts.solutions; i++) {
        Key key;
        bytes_read(&report.solutions, &key, sizeof key);
        Packed state = transfer_read(&dictionary, shard->packer, shard->store, &report.solutions);
        PUSH(leader->solutions, (Candidate){key, duplicate(state.bytes, state.length + NUMBER_ROOM)});
    }
}

static void number_level(Leader *leader)
{
    Level *level = &leader->level;
    level_begin(level, leader->now->level_end - leader->now->current);
    for (Member member = 0; member < leader->members; member++) {
        ReportView report = report_from(leader, member);
        level_add_degrees(level, report.degrees, report.counts.expanded);
    }
    level_end_degrees(level);
    leader->solutions.count = 0;
    for (Member member = 0; member < leader->members; member++) {
        ReportView report = report_from(leader, member);
        level_add_keys(level, report.keys, report.counts.found);
        read_solutions(leader, report);
    }
    level_end_keys(level, leader->trail, leader->now->current);
}

/* Solutions. */

static int compare_candidates(const void *one, const void *other)
{
    return ORDER(((const Candidate *)one)->key, ((const Candidate *)other)->key);
}

/* Stands where a lone search would, just before it took the transition with that key. */
static void stand_before(Leader *leader, Standpoint start, Key key)
{
    leader->now->known = start.known + level_found_before(&leader->level, key);
    if (start.depth < leader->explorer.tester->query->depth_limit)
        leader->now->transitions = start.transitions + level_transitions_before(&leader->level, key);
}

/* Returns whether the search is over. */
static bool report_solutions(Leader *leader)
{
    Tester *tester = leader->explorer.tester;
    Standpoint *now = leader->now, start = *now;
    if (leader->solutions.count)
        qsort(leader->solutions.items, leader->solutions.count, sizeof(Candidate), compare_candidates);
    EACH (solution, leader->solutions) {
        /* A final state is a solution when it is expanded, and any other when it is found. */
        bool is_final = tester->query->reach == REACH_FINAL;
        stand_before(leader, start, is_final ? solution.key : solution.key + 1);
        size_t state = is_final ? start.current + key_position(solution.key) : now->known - 1;
        if (leader->checkpoint)
            PUSH_PLAIN(leader->checkpoint->manifest.solutions, state);
        machine_poll(tester->machine);
        Term term = unpack(leader->trail->packer, &tester->machine->store, solution.state);
        if (tester_report(tester, state, term, NULL))
            return true;
    }
    stand_before(leader, start, key_of((uint32_t)(start.level_end - start.current), 0));
    return false;
}

/* Checkpoints. */

static void save(Leader *leader)
{
    double since = clock_seconds();
    explorer_await_order(&leader->explorer);
    Log *archives = NEW_ARRAY(Log, leader->members);
    for (Member member = 0; member < leader->members; member++) {
        archives[member] = *(const Log *)post_await_letter(post_of(leader), member).bytes;
        post_drop_letter(post_of(leader), member);
    }
    checkpoint_save(leader->checkpoint, archives, leader->members, leader->trail, *leader->now, since);
}

/* The solutions that the saved levels had are reported again, so that the transcript is whole. */
static void resume_search(Leader *leader)
{
    Tester *tester = leader->explorer.tester;
    const Manifest *saved = &leader->checkpoint->manifest;
    checkpoint_read_trail(leader->checkpoint, leader->trail);
    if (leader->trail->count != saved->standpoint.known)
        muster_give_up(tester->machine);
    EACH (state, saved->solutions) {
        Path path = trail_path(leader->trail, tester->machine, state);
        tester_report(tester, state, LAST(path.steps).term, NULL);
    }
    *leader->now = saved->standpoint;
    leader->explorer.depth = saved->standpoint.depth;
    leader->explorer.resumed = saved->archives;
}

/* Orders. */

static Order next_order(Leader *leader)
{
    const Standpoint *now = leader->now;
    const Checkpoint *checkpoint = leader->checkpoint;
    Order order = {.archives = checkpoint && !checkpoint_has_failed(checkpoint), .saves = leader->saves_next};
    order.regroups = leader->admits_next;
    leader->admits_next = !order.regroups && muster_is_due(leader->mustering, now->known, now->known - now->current);
    leader->saves_next = !order.saves && checkpoint && checkpoint_is_due(checkpoint);
    order.pauses = leader->admits_next || leader->saves_next;
    return order;
}

/* A new member has no states yet, so its order has no positions. */
static void admit(Leader *leader, Order *order)
{
    Member before = leader->members;
    leader->members = muster_admit(leader->mustering, leader->now->known, order->resumes ? RESUMING_WAIT_SECONDS : 0);
    order->first_owner = leader->members > OWNING_LEADER_MOST;
    order->members = leader->members;
    for (Member member = before; member < leader->members; member++) {
        welcome_write(&leader->explorer, &leader->letter);
        post_send_letter(post_of(leader), member, &leader->letter);
        bytes_add(&leader->letter, order, sizeof *order);
        post_send_letter(post_of(leader), member, &leader->letter);
    }
}

static void give_first_orders(Leader *leader)
{
    Order order = {.regroups = true, .archives = leader->checkpoint};
    order.resumes = leader->checkpoint && leader->checkpoint->resumes;
    if (order.resumes)
        resume_search(leader);
    admit(leader, &order);
    bytes_add(&leader->letter, &order, sizeof order);
    post_send_letter(post_of(leader), MEMBER_LEADER, &leader->letter);
}

static void give_orders(Leader *leader)
{
    Member reporters = leader->members;
    Order order = next_order(leader);
    if (order.regroups)
        admit(leader, &order);
    for (Member member = 0; member < reporters; member++) {
        ReportView report = report_from(leader, member);
        bytes_add(&leader->letter, &order, sizeof order);
        level_positions(&leader->level, report.keys, report.counts.found, &leader->letter);
        post_drop_letter(post_of(leader), member);
        post_send_letter(post_of(leader), member, &leader->letter);
    }
    if (order.saves)
        save(leader);
}

/* The walk. */

static SearchEnd walk(Leader *leader)
{
    const Query *query = leader->explorer.tester->query;
    Standpoint *now = leader->now;
    for (give_first_orders(leader);; give_orders(leader)) {
        explorer_step(&leader->explorer);
        number_level(leader);
        if (report_solutions(leader))
            return SEARCH_FOUND_ENOUGH;
        if (now->depth >= query->depth_limit)
            return LAST(leader->level.offsets) ? SEARCH_REACHED_DEPTH : SEARCH_EXHAUSTED;
        if (!leader->level.found)
            return SEARCH_EXHAUSTED;
        now->depth++;
        now->current = now->level_end;
        now->level_end = now->known;
        if (now->depth >= query->depth_limit && query->reach != REACH_FINAL)
            return SEARCH_REACHED_DEPTH;
    }
}

SearchEnd spread_search(Tester *tester, Progress *progress, Mustering *mustering)
{
    Machine *machine = tester->machine;
    Space *space = progress->space;
    const Standpoint *now = &progress->now;
    Leader leader = {explorer_of(tester, &space->packer, mustering->exchange, now->depth), mustering, &progress->now,
                     trail_of(machine, space), .members = 1};
    leader.explorer.inherited = space;
    leader.explorer.level_end = now->current;
    if (progress->checkpoints)
        leader.checkpoint = checkpoint_open(progress->checkpoints, machine, tester->number);
    if (leader.checkpoint) {
        const Log *trail = &leader.checkpoint->trail;
        leader.explorer.archive.log = (Log){trail->stem, .mark.attempt = trail->mark.attempt};
    }
    tester->space = NULL;
    progress->trail = leader.trail;

    machine->search.is_spread = true;
    SearchEnd end = walk(&leader);
    machine->search.is_spread = false;
    leader.trail->count = now->known;
    if (leader.checkpoint)
        checkpoint_remove(leader.checkpoint);
    return end;
}
