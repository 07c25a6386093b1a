/* The protocol's messages on standard input and output: each is a Content-Length header, an empty line, and JSON. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

enum {
    ERROR_PARSE = -32700,
    ERROR_INVALID_REQUEST = -32600,
    ERROR_NO_METHOD = -32601,
    ERROR_INVALID_PARAMETERS = -32602,
    ERROR_NOT_INITIALIZED = -32002,
    ERROR_CANCELLED = -32800,
    ERROR_REQUEST_FAILED = -32803
};

/* Bytes as they arrive from a descriptor. A zeroed one is empty. */
typedef struct {
    char *bytes;
    size_t start, length, capacity; /* those before `start` have been taken */
} Inflow;

/* Reads once. False at the end. */
bool inflow_read(Inflow *inflow, int descriptor);
/* The next message, or NULL if no whole one has arrived. One that is not JSON is answered with an error. */
json_t *wire_take(Inflow *inflow);

/* Each takes over the value that is its last argument. */
void wire_send(json_t *message);
void wire_notify(const char *method, json_t *parameters);
void wire_respond(json_t *id, json_t *result);
void wire_refuse(json_t *id, int code, const char *message);
