/* The parts of a search that spreads, at sizes that whole searches seldom reach. tests/worker has those. */
#include "tests/fixture/run.h"
#include "tram/command/engine.h"
#include "tram/machine/state.h"
#include "tram/search/checkpoint/manifest.h"
#include "tram/search/spread/level.h"
#include "tram/search/spread/transfer.h"
#include "tram/theory/theory.h"

#include <unistd.h>

/* Runs `body` on an engine's stack, in place of each reduction of the text. */
static void within_reduction(const char *text, Term (*body)(void *context, Machine *machine, const Pattern *input))
{
    Run *run = run_new(false);
    tram_set_reducer(run->tram, (Reducer){.reduce = body});
    cr_assert(run_more(run, text), "%s", run->diagnostics);
    run_free(run);
}

static Term send_through_four_slots(void *context, Machine *machine, const Pattern *input)
{
    (void)context;
    Store *store = &machine->store;
    Term term = machine_reduce(machine, input);
    Packer sender = {0}, receiver = {0};
    SendingDictionary sent = {.slot_count = 4};
    ReceivingDictionary received = {0};
    parts_number(&receiver.parts, store, TERM_TRUE);
    for (int time = 0; time < 3; time++) {
        Bytes bytes = {0};
        cr_assert(pack(&sender, store, term));
        transfer_write(&sent, &sender, store, &bytes);
        const uint8_t *cursor = bytes.items;
        Term copy = unpack(&receiver, store, transfer_read(&received, &receiver, store, &cursor).bytes);
        cr_expect_eq(cursor, bytes.items + bytes.count);
        cr_expect(term_equal(store, copy, term));
    }
    cr_expect_gt(sender.parts.all.count, 400);
    return term;
}

Test(spread, a_state_arrives_whole_though_its_parts_push_one_another_out_of_the_dictionary)
{
    within_reduction("mod! M { pr(NAT + STRING) [Item < Bag] op item : Nat String Item -> Item  op end : -> Item\n"
                     "  op _&_ : Bag Bag -> Bag {assoc comm}  op bag : Nat -> Bag  op top : Bag Bag -> Bag\n"
                     "  eq bag(0) = end .\n"
                     "  eq bag(N:NzNat) = item(N * 10000000000000000000, \"text\", item(N, \"\", end)) & bag(p N) . }\n"
                     "red in M : top(bag(200), bag(20)) .\n",
                     send_through_four_slots);
}

static Term number_a_level(void *context, Machine *machine, const Pattern *input)
{
    (void)context;
    Level level = {0};
    Trail trail = {0}, copy = {0};
    trail_add(&trail, 0, 0);
    level_begin(&level, 40);
    for (uint32_t position = 0; position < 40; position++)
        level_add_degrees(&level, &(Key){key_of(position, position == 1 ? 0 : 300)}, 1);
    level_end_degrees(&level);
    const Key keys[] = {key_of(39, 299), key_of(0, 70), key_of(2, 0), key_of(0, 3)};
    level_add_keys(&level, keys, LENGTH(keys));
    level_end_keys(&level, &trail, 0);

    const uint32_t positions[] = {3, 1, 2, 0};
    for (size_t i = 0; i < LENGTH(keys); i++)
        cr_expect_eq(level_found_before(&level, keys[i]), positions[i]);
    cr_expect_eq(level_transitions_before(&level, keys[2]), 300);

    Bytes bytes = {0};
    trail_write(&trail, 0, trail.count, &bytes);
    trail_read(&copy, bytes);
    cr_assert_eq(copy.count, 1 + LENGTH(keys));
    for (size_t i = 0; i < LENGTH(keys); i++) {
        Origin origin = trail_origin(&copy, 1 + positions[i]);
        cr_expect_eq(key_of((uint32_t)origin.parent, origin.ordinal), keys[i]);
    }
    return machine_reduce(machine, input);
}

Test(spread, states_are_numbered_by_their_keys_and_a_trail_keeps_large_steps)
{
    within_reduction("red in BOOL : true .\n", number_a_level);
}

static Term change_the_release(void *context, Machine *machine, const Pattern *input)
{
    (void)context;
    char path[] = "/tmp/tram-manifest-XXXXXX";
    close(mkstemp(path));
    Manifest manifest = {.provenance.release = manifest_release(), .standpoint.known = 7}, read;
    cr_assert_eq(manifest_write(path, path, &manifest), 0);
    cr_expect_eq(manifest_read(path, &read), MANIFEST_READ);
    cr_expect_eq(read.standpoint.known, 7);
    manifest.provenance.release++;
    cr_assert_eq(manifest_write(path, path, &manifest), 0);
    cr_expect_eq(manifest_read(path, &read), MANIFEST_OF_ANOTHER_RELEASE);
    unlink(path);
    return machine_reduce(machine, input);
}

Test(spread, a_manifest_of_another_release_is_told_apart)
{
    within_reduction("red in BOOL : true .\n", change_the_release);
}
