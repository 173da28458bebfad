#include "base/suggest.h"

enum { MAX_SUGGESTED_LENGTH = 64 };

static size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
static bool same_letter(char a, char b) { return a == b || ((a | 0x20) == (b | 0x20) && (a | 0x20) >= 'a'); }

// Levenshtein's distance, with a swap of neighbours as one edit, and case ignored.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][MAX_SUGGESTED_LENGTH + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            row[j] = i + j;
            if (i && j)
                row[j] = min_size(min_size(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = min_size(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *word) {
    size_t typed = strlen(suggestion->typed), length = strlen(word);
    if (typed > MAX_SUGGESTED_LENGTH || length > MAX_SUGGESTED_LENGTH) return;
    size_t distance = edit_distance(suggestion->typed, typed, word, length);
    bool shortened = typed >= 3 && !strncmp(suggestion->typed, word, typed);
    if ((shortened || distance <= (length + 2) / 3) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}
