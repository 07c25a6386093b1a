/* `tram check`: reports every error in some files, and reduces nothing. */
#pragma once

int check_main(int count, char **arguments);
