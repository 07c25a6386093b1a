/* `tram bench`: times specifications in a batch. */
#pragma once

int bench_main(int count, char **arguments);
