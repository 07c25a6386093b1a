/* Prints the seconds that a million bare MPI round trips take between two ranks: the yardstick in docs/linda.md. */
#include <mpi.h>
#include <stdio.h>

enum { ROUND_TRIPS = 1000000 };

int main(void)
{
    int rank;
    long ball = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int turn = 0; rank < 2 && turn < 2 * ROUND_TRIPS; turn++) {
        if (turn % 2 == rank)
            MPI_Send(&ball, 1, MPI_LONG, !rank, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(&ball, 1, MPI_LONG, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (!rank)
        printf("%.3f\n", MPI_Wtime() - start);
    return MPI_Finalize();
}
