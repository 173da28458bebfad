// Plays the named files through a fuzz target, for compilers without libFuzzer.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The buffer has the file's exact size, so that a sanitizer sees a read past its end.
static bool replay(FILE *file) {
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length < 0 || fseek(file, 0, SEEK_SET) != 0) return false;
    size_t size = (size_t)length;
    uint8_t *data = malloc(size ? size : 1);
    bool whole = data && fread(data, 1, size, file) == size;
    if (whole) LLVMFuzzerTestOneInput(data, size);
    free(data);
    return whole;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        (void)fprintf(stderr, "%s\n", argv[i]);
        FILE *file = fopen(argv[i], "rb");
        bool played = file && replay(file);
        if (file) (void)fclose(file);
        if (!played) {
            perror(argv[i]);
            return 1;
        }
    }
    return 0;
}
