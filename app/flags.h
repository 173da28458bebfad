// How every command spells a flag: "--flag", "--flag value" or "--flag=value".
#ifndef APP_FLAGS_H
#define APP_FLAGS_H

#include <stdbool.h>
#include <string.h>

static inline bool names_flag(const char *argument, const char *name) {
    size_t length = strcspn(argument, "=");
    return strlen(name) == length && strncmp(argument, name, length) == 0;
}

// Of the flag at argv[*at], moving on if that takes the next argument. NULL if there is none.
static inline const char *take_flag_value(char **argv, int *at) {
    const char *equals = strchr(argv[*at], '=');
    return equals ? equals + 1 : argv[++*at];
}

#endif
