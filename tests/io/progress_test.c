// The progress bar of `thud run`, on a pseudo-terminal. The test holds the run up by leaving its output unread.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#include "files.h"

#include <fcntl.h>
#include <sys/wait.h>

// Each step prints a line, and together they are far more than a pipe or a terminal holds.
#define STEPS "4000"
static const char SCENE[] = JSON({"bodies" : [ {"name" : "box", "type" : "kinematic", "box" : [ 1, 1, 1 ]} ]});

// The bar waits for half a second.
static const useconds_t HOLD_UP = 700000;

typedef struct Channel {
    int ours, theirs;
} Channel;

static Channel open_terminal(void) {
    int ours = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(ours >= 0 && !grantpt(ours) && !unlockpt(ours));
    Channel channel = {ours, open(ptsname(ours), O_RDWR | O_NOCTTY)};
    assert_true(channel.theirs >= 0);
    return channel;
}

static Channel open_pipe(void) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    return (Channel){ends[0], ends[1]};
}

static void read_to_end(int from, char *text, size_t capacity) {
    size_t size = 0;
    for (ssize_t more; (more = read(from, text + size, capacity - 1 - size)) > 0;) size += (size_t)more;
    assert_true(size < capacity - 1);
    text[size] = 0;
    close(from);
}

static char out[1 << 21], err[1 << 16];

// With one channel for both, all of the text is in `out`.
static void run_slowly(Channel output, Channel errors) {
    write_text("scene.json", SCENE);
    pid_t child = fork();
    if (child == 0) {
        dup2(output.theirs, STDOUT_FILENO);
        dup2(errors.theirs, STDERR_FILENO);
        execl(THUD_COMMAND, "thud", "run", "scene.json", "--steps", STEPS, "--every", "1", (char *)NULL);
        _exit(127);
    }
    close(output.theirs);
    if (errors.ours != output.ours) close(errors.theirs);
    assert_int_equal(read(output.ours, out, 1), 1);
    usleep(HOLD_UP);
    read_to_end(output.ours, out + 1, sizeof out - 1);
    if (errors.ours != output.ours) read_to_end(errors.ours, err, sizeof err);
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

// Leaves what a terminal would show: a carriage return goes back to write over its line.
static void apply_returns(char *text) {
    char *line = text, *cursor = text, *end = text;
    for (const char *next = text; *next; next++) {
        if (*next == '\r') {
            cursor = line;
            continue;
        }
        if (*next == '\n') cursor = end, line = end + 1;
        *cursor++ = *next;
        if (cursor > end) end = cursor;
    }
    *end = 0;
}

static void assert_only_json_lines(const char *text) {
    long count = 0;
    for (const char *line = text; *line; line += strcspn(line, "\n") + 1, count++) {
        assert_memory_equal(line, "{\"step", strlen("{\"step"));
        assert_int_equal(line[strcspn(line, "\n") - 1], '}');
    }
    assert_int_equal(count, strtol(STEPS, NULL, 10) + 1);
}

static void a_terminal_gets_a_bar_that_is_then_erased(void **state) {
    (void)state;
    run_slowly(open_pipe(), open_terminal());
    assert_only_json_lines(out);
    const char *bar = strstr(err, "\r[");
    assert_non_null(bar);
    size_t done = strspn(bar + 2, "#"), width = done + strspn(bar + 2 + done, ".");
    char *rest;
    long percent = strtol(bar + 2 + width + 1, &rest, 10);
    assert_int_equal(bar[2 + width], ']');
    assert_int_equal(*rest, '%');
    assert_near((double)done, (double)width * (double)percent / 100, 1);
    assert_non_null(strstr(rest, " s left"));
    apply_returns(err);
    assert_int_equal(strspn(err, " "), strlen(err));
}

static void the_bar_makes_way_for_lines_on_the_same_terminal(void **state) {
    (void)state;
    Channel terminal = open_terminal();
    run_slowly(terminal, terminal);
    assert_non_null(strstr(out, " s left"));
    apply_returns(out);
    assert_only_json_lines(out);
}

static void a_pipe_gets_no_bar(void **state) {
    (void)state;
    run_slowly(open_pipe(), open_pipe());
    assert_string_equal(err, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terminal_gets_a_bar_that_is_then_erased),
        cmocka_unit_test(the_bar_makes_way_for_lines_on_the_same_terminal),
        cmocka_unit_test(a_pipe_gets_no_bar),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
