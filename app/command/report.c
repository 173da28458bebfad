#include "command/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int report(const char *format, ...) {
    char message[1024], shown[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "thud: %s\n", thud_printable(message, shown, sizeof shown));
    return EXIT_BAD_INPUT;
}

int report_error(const thud_error *error) {
    report("%s", error->message);
    return error->code == THUD_ERROR_MEMORY ? EXIT_FAILURE : EXIT_BAD_INPUT;
}

int finish_output(void) {
    if (!fflush(stdout) && !ferror(stdout)) return EXIT_SUCCESS;
    report("cannot write the output: %s", strerror(errno));
    return EXIT_FAILURE;
}
