/* Runs the program that $TRAM names on a pseudo-terminal, as a person would. A test has one at a time. */
#pragma once

/* Each test gets a home folder of its own, which terminal_clean_up removes. */
void terminal_set_up(void);
void terminal_clean_up(void);

/* The arguments end with NULL. */
void start_tram(const char *const *arguments);
#define START(...) start_tram((const char *const[]){"tram", __VA_ARGS__})

void type(const char *keys);
/* Reads up to the text, or fails the test. Returns what came before it, which lasts until the next call. */
const char *await(const char *text);
/* Waits until tram has shown the prompt and is reading keys. */
void await_prompt(const char *prompt);
void send_signal(int number);
/* The exit status as a shell gives it. */
int await_end(void);
