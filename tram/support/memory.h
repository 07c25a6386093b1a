/* Collected memory, and the growable array that is built on it.
 *
 * Allocation never returns NULL: it raises FAULT_MEMORY. Only a pointer to the
 * start of a block keeps the block alive. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed, and scanned for pointers. */
void *allocate(size_t size);
/* Neither zeroed nor scanned. */
void *allocate_bytes(size_t size);
void *duplicate(const void *block, size_t size);
/* Returns a larger copy of `items`, and updates `capacity`. */
void *enlarge(const void *items, size_t *capacity, size_t item_size);

#define NEW(Type, ...) ((Type *)duplicate(&(Type){__VA_ARGS__}, sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)allocate(sizeof(Type) * (count)))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#define VECTOR(Type)                                                                                                   \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

#define PUSH(vector, ...)                                                                                              \
    do {                                                                                                               \
        __typeof__(*(vector).items) pushed_ = __VA_ARGS__;                                                             \
        if ((vector).count == (vector).capacity)                                                                       \
            (vector).items = enlarge((vector).items, &(vector).capacity, sizeof pushed_);                              \
        (vector).items[(vector).count++] = pushed_;                                                                    \
    } while (0)

#define LAST(vector) ((vector).items[(vector).count - 1])

/* Binds `item` to each element in turn, those pushed meanwhile included. The inner loop runs once, to declare
 * `item`. A `break` leaves it with the flag still set, and that ends the outer loop too. */
#define EACH(item, vector)                                                                                             \
    for (size_t item##_index = 0, item##_on = 1; item##_on && item##_index < (vector).count;                           \
         item##_on = !item##_on, item##_index++)                                                                       \
        for (__typeof__(*(vector).items) item = (vector).items[item##_index]; item##_on; item##_on = 0)

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))
