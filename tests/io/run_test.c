// The `thud` command, as a shell runs it.
#include "files.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

// clang-format off
static const char SCENE[] = JSON({
    "bodies": [{"name": "floor", "plane": true},
               {"type": "dynamic", "sphere": 0.5, "position": [5, 0.5, 0]},
               {"name": "a \"ball\"\u001b", "type": "dynamic", "sphere": 0.5, "position": [0, 0.6, 0]}],
    "characters": [{"name": "hero", "position": [-5, 0, 0], "input": [{"at": 0.25, "move": [0, -3]}]}]
});
// clang-format on
static const char BALL[] = "a \"ball\"\x1b";

typedef struct Outcome {
    int status; // or 128 plus the signal that ended it
    char out[1 << 16], err[1 << 12];
} Outcome;

typedef enum Disk { ROOMY_DISK, FULL_DISK, KILLED_WHILE_WRITING } Disk;

static const Outcome *run_on(Disk disk, const char *const *arguments) {
    static Outcome outcome;
    write_text("scene.json", SCENE);
    pid_t child = fork();
    if (child == 0) {
        dup2(open("out", O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
        dup2(open("err", O_WRONLY | O_CREAT | O_TRUNC, 0600), STDERR_FILENO);
        if (disk != ROOMY_DISK) setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        (void)signal(SIGXFSZ, disk == FULL_DISK ? SIG_IGN : SIG_DFL);
        execv(THUD_COMMAND, (char *const *)arguments);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    read_bytes("out", outcome.out, sizeof outcome.out);
    read_bytes("err", outcome.err, sizeof outcome.err);
    return &outcome;
}

#define THUD(...) run_on(ROOMY_DISK, (const char *[]){"thud", __VA_ARGS__, NULL})

// A list of the lines.
static json_t *lines_of(const Outcome *outcome) {
    assert_string_equal(outcome->err, "");
    assert_int_equal(outcome->status, 0);
    json_t *lines = json_array();
    for (const char *line = outcome->out; *line; line += strcspn(line, "\n") + 1)
        assert_int_equal(json_array_append_new(lines, json_loadb(line, strcspn(line, "\n"), 0, NULL)), 0);
    return lines;
}

static json_t *member(const json_t *lines, size_t line, const char *key) {
    return json_object_get(json_array_get(lines, line), key);
}

static void it_prints_named_things_with_every_digit(void **state) {
    (void)state;
    json_t *lines = lines_of(THUD("run", "scene.json", "--steps", "7", "--every=3", "--simd", "scalar"));
    assert_int_equal(json_array_size(lines), 4);
    assert_int_equal(json_integer_value(member(lines, 1, "step")), 6);
    assert_int_equal(json_integer_value(member(lines, 2, "step")), 7);
    assert_int_equal(json_object_size(member(lines, 2, "bodies")), 1);
    assert_true(json_is_true(json_object_get(json_object_get(member(lines, 2, "characters"), "hero"), "grounded")));
    assert_string_equal(json_string_value(member(lines, 3, "simd")), "scalar");

    thud_scene *scene = open_scene(SCENE);
    run_steps(thud_scene_world(scene), 7);
    const json_t *position = json_object_get(json_object_get(member(lines, 2, "bodies"), BALL), "position");
    assert_true((float)json_number_value(json_array_get(position, 1)) ==
                thud_body_transform(thud_scene_world(scene), thud_scene_find(scene, BALL)).position.y);
    assert_int_equal(strtoull(json_string_value(member(lines, 3, "hash")), NULL, 16),
                     thud_world_hash(thud_scene_world(scene)));
    thud_scene_destroy(scene);
    json_decref(lines);
}

static void contacts_are_those_of_named_pairs(void **state) {
    (void)state;
    json_t *lines = lines_of(THUD("run", "scene.json", "--steps", "20", "--contacts"));
    const json_t *contacts = member(lines, 0, "contacts");
    assert_int_equal(json_array_size(contacts), 2);
    for (size_t i = 0; i < 2; i++) {
        assert_string_equal(json_string_value(member(contacts, i, "a")), "floor");
        assert_string_equal(json_string_value(member(contacts, i, "phase")), "stay");
        assert_near(json_number_value(json_array_get(member(contacts, i, "normal"), 1)), 1, 1e-6);
    }
    json_decref(lines);
}

static void a_loaded_run_counts_on(void **state) {
    (void)state;
    json_t *whole = lines_of(THUD("run", "scene.json", "--steps", "40", "--contacts"));
    json_decref(lines_of(THUD("run", "scene.json", "--steps", "10", "--save", "state")));
    json_t *rest =
        lines_of(THUD("run", "scene.json", "--steps", "30", "--contacts", "--load", "state", "--threads", "2"));
    assert_true(json_equal(json_array_get(whole, 0), json_array_get(rest, 0)));
    assert_true(json_equal(member(whole, 1, "hash"), member(rest, 1, "hash")));
    json_decref(whole), json_decref(rest);
}

static void assert_refused(const Outcome *outcome, const char *words) {
    assert_int_equal(outcome->status, 2);
    assert_string_equal(outcome->out, "");
    if (!strstr(outcome->err, words)) fail_msg("\"%s\" lacks \"%s\"", outcome->err, words);
    assert_int_equal(strcspn(outcome->err, "\n\x1b"), strlen(outcome->err) - 1);
}

static void a_full_disk_or_a_kill_leaves_the_old_save_whole(void **state) {
    (void)state;
    static char before[1 << 16], after[1 << 16];
    const char *arguments[] = {"thud", "run", "scene.json", "--steps", "9", "--save", "kept", NULL};
    json_decref(lines_of(THUD("run", "scene.json", "--steps", "1", "--save", "kept")));
    assert_int_equal(chmod("kept", 0640), 0);
    size_t size = read_bytes("kept", before, sizeof before);

    assert_refused(run_on(FULL_DISK, arguments), "kept: cannot write");
    assert_int_not_equal(access("kept.0.part", F_OK), 0);
    assert_int_equal(run_on(KILLED_WHILE_WRITING, arguments)->status, 128 + SIGXFSZ);
    assert_int_equal(read_bytes("kept", after, sizeof after), size);
    assert_memory_equal(before, after, size);

    json_decref(lines_of(run_on(ROOMY_DISK, arguments)));
    json_t *lines = lines_of(THUD("run", "scene.json", "--steps", "0", "--load", "kept"));
    assert_int_equal(json_integer_value(member(lines, 0, "step")), 9);
    struct stat status;
    assert_true(!stat("kept", &status) && (status.st_mode & 0777) == 0640);
    json_decref(lines);
}

static void bad_input_gets_one_message_and_status_2(void **state) {
    (void)state;
    assert_refused(THUD("fly"), "\"fly\" is no command");
    assert_refused(THUD("run", "--steps", "1"), "needs a scene");
    assert_refused(THUD("run", "scene.json"), "needs --steps");
    assert_refused(THUD("run", "scene.json", "--steps"), "--steps needs a value");
    assert_refused(THUD("run", "scene.json", "--steps", "-1"), "--steps is \"-1\"");
    assert_refused(THUD("run", "scene.json", "--steps", "1", "--every", "0"), "--every is \"0\"");
    assert_refused(THUD("run", "scene.json", "--steps", "1", "--threads", "65"), "--threads is \"65\"");
    assert_refused(THUD("run", "scene.json", "--steps", "1", "--\x1b"), "\"--\\u001b\" is no option");
    assert_refused(
        THUD("run", "scene.json", "--steps", "1", "--simd", thud_simd_supported(THUD_SIMD_NEON) ? "sse2" : "neon"),
        "this processor lacks");
    assert_refused(THUD("run", "no\nwhere.json", "--steps", "1"), "no\\u000awhere.json: cannot open");
    assert_refused(THUD("run", "scene.json", "--steps", "1", "--load", "scene.json"), "scene.json: this is no save");
    assert_refused(THUD("run", write_text("level.OBJ", "v 0 0 0\n"), "--steps", "1"),
                   "level.OBJ: this is a model, not a scene");
    assert_refused(THUD("run", write_text("level.gltf", "{}"), "--steps", "1"), "this is a model");
    json_decref(lines_of(THUD("run", "scene.json", "--steps", "1", "--save", "state")));
    assert_refused(THUD("run", "scene.json", "--steps", "1", "--save", "./scene.json"), "would write over");
    assert_refused(THUD("run", "state", "--steps", "1"), "state: this is a save, not a scene");
    assert_refused(THUD("run", "scene.json", "--steps", "9", "--every", "1", "--save", "no/folder"),
                   "no/folder: cannot");
}

static void it_tells_its_use_and_version(void **state) {
    (void)state;
    assert_non_null(strstr(THUD("--help")->out, "thud run SCENE"));
    assert_non_null(strstr(THUD("run", "--help")->out, "--contacts"));
    assert_non_null(strstr(THUD("help", "run")->out, "--contacts"));
    assert_non_null(strstr(THUD("--version")->out, thud_version()));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_prints_named_things_with_every_digit),
        cmocka_unit_test(contacts_are_those_of_named_pairs),
        cmocka_unit_test(a_loaded_run_counts_on),
        cmocka_unit_test(a_full_disk_or_a_kill_leaves_the_old_save_whole),
        cmocka_unit_test(bad_input_gets_one_message_and_status_2),
        cmocka_unit_test(it_tells_its_use_and_version),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
