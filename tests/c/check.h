/* The assertions of the C tests. */
#ifndef CHECK_H
#define CHECK_H

#include <parlcg/parlcg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check(int holds, const char* what, const char* file, int line) {
    if (holds) return;
    printf("%s:%d: failed: %s (%s)\n", file, line, what, parlcg_last_error());
    exit(EXIT_FAILURE);
}

#define CHECK(holds) check((holds), #holds, __FILE__, __LINE__)
#define OK(call) CHECK((call) == PARLCG_OK)
#define FAILS(status, words, call) CHECK((call) == (status) && strstr(parlcg_last_error(), words))
#define REFUSES(words, call) FAILS(PARLCG_BAD_ARGUMENT, words, call)

void bad_arguments_are_refused(void);

#endif
