#include "tram/search/spread/spread.h"

#include "tram/machine/state.h"
#include "tram/search/spread/explorer.h"

#include <stdlib.h>

/* Among more members than this, numbering the states is work enough for the leader, so it owns none. */
enum { OWNING_LEADER_MOST = 16 };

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
    Member members; /* that have been welcomed */
    Order order;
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
        machine_poll(tester->machine);
        Term term = unpack(leader->trail->packer, &tester->machine->store, solution.state);
        if (tester_report(tester, state, term, NULL))
            return true;
    }
    stand_before(leader, start, key_of((uint32_t)(start.level_end - start.current), 0));
    return false;
}

/* Orders. */

static void regroup(Leader *leader)
{
    Member before = leader->members;
    muster_admit(leader->mustering, leader->now->known);
    leader->members = leader->mustering->exchange->count;
    leader->order = (Order){leader->members > OWNING_LEADER_MOST, leader->members, .regroups = true};
    for (Member member = before; member < leader->members; member++) {
        explorer_write_welcome(&leader->explorer, &leader->letter);
        post_send_letter(post_of(leader), member, &leader->letter);
        bytes_add(&leader->letter, &leader->order, sizeof leader->order);
        post_send_letter(post_of(leader), member, &leader->letter);
    }
}

static void give_first_orders(Leader *leader)
{
    regroup(leader);
    bytes_add(&leader->letter, &leader->order, sizeof leader->order);
    for (uint32_t position = 0; position < leader->now->level_end - leader->now->current; position++)
        bytes_add(&leader->letter, &position, sizeof position);
    post_send_letter(post_of(leader), MEMBER_LEADER, &leader->letter);
}

static void give_orders(Leader *leader)
{
    const Standpoint *now = leader->now;
    Member reporters = leader->members;
    if (leader->order.pauses)
        regroup(leader);
    else
        leader->order = (Order){.pauses = muster_is_due(leader->mustering, now->known, now->level_end - now->current)};
    for (Member member = 0; member < reporters; member++) {
        ReportView report = report_from(leader, member);
        bytes_add(&leader->letter, &leader->order, sizeof leader->order);
        level_positions(&leader->level, report.keys, report.counts.found, &leader->letter);
        post_drop_letter(post_of(leader), member);
        post_send_letter(post_of(leader), member, &leader->letter);
    }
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
    for (size_t state = now->current; state < now->level_end; state++)
        PUSH_PLAIN(leader.explorer.places, (uint32_t)state);
    leader.explorer.level_end = now->level_end;
    tester->space = NULL;
    progress->trail = leader.trail;

    machine->search.is_spread = true;
    SearchEnd end = walk(&leader);
    machine->search.is_spread = false;
    leader.trail->count = now->known;
    return end;
}
