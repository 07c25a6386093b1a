#include "worker/mpi/stream.h"

#include <criterion/criterion.h>
#include <string.h>

Test(stream, packets_come_out_whole_wherever_the_pieces_are_cut)
{
    enum { PACKETS = 9, PIECE_MOST = 40 };
    char bytes[PACKETS * PACKETS * PACKETS];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)i;

    for (size_t capacity = 1; capacity <= PIECE_MOST; capacity++) {
        Outflow outflow = {0};
        Inflow inflow = {0};
        PacketQueue arrived = {0};
        for (size_t i = 0; i < PACKETS; i++)
            queue_push(&outflow.packets, packet_new((Message){.count = i}, bytes, i * i * i));
        uint64_t piece[PIECE_MOST];
        for (size_t words; (words = outflow_take(&outflow, piece, capacity));) {
            cr_assert_leq(words, capacity);
            inflow_add(&inflow, piece, words, &arrived);
        }

        for (size_t i = 0; i < PACKETS; i++, free(queue_pop(&arrived))) {
            cr_assert_not_null(arrived.first);
            cr_assert_eq(arrived.first->message.count, i);
            cr_assert_eq(arrived.first->length, i * i * i);
            cr_assert_eq(memcmp(arrived.first->words, bytes, i * i * i), 0);
        }
        cr_assert_null(arrived.first);
    }
}
