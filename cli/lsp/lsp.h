/* `tram lsp`: a server of the Language Server Protocol, version 3.17. docs/editors.md says what it offers. */
#pragma once

/* Returns the exit status. */
int lsp_main(int count, char **arguments);
