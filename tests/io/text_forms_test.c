// Files as people really save them give the same result as clean ones.
#include "files.h"

static const char SCENE[] = "{\n\"thud\": 1,\n\"bodies\": [{\"mesh\": \"quad.obj\", \"layers\": 1},\n"
                            "{\"name\": \"\xC3\xA9 // \xF0\x9F\x8E\xB2,]\", \"sphere\": 1}]\n}\n";
static const char NAME[] = "\xC3\xA9 // \xF0\x9F\x8E\xB2,]";
static const char QUAD[] = "v -9 2 -9\nv -9 2 9\nv 9 2 9\nv 9 2 -9\nf 1 2 3\nf 1 3 4\n";

static uint64_t hash_of(const char *path) {
    thud_scene *scene = open_scene_file(path);
    assert_int_not_equal(thud_scene_find(scene, NAME).id, 0);
    uint64_t hash = thud_world_hash(thud_scene_world(scene));
    thud_scene_destroy(scene);
    return hash;
}

static uint64_t clean_hash(void) {
    write_text("quad.obj", QUAD);
    return hash_of(write_text("scene.json", SCENE));
}

typedef enum Encoding { MARKED_UTF8, CRLF, CR, UTF16_LE, UTF16_BE, ENCODINGS } Encoding;

static size_t put_unit(char *out, unsigned unit, Encoding encoding) {
    bool big = encoding == UTF16_BE;
    out[big] = (char)unit;
    out[!big] = (char)(unit >> 8);
    return 2;
}

// Knows only the characters that these files hold.
static void write_encoded(const char *path, const char *text, Encoding encoding) {
    char out[1024] = "\xEF\xBB\xBF";
    size_t size = encoding == MARKED_UTF8 ? 3 : 0;
    if (encoding == UTF16_LE || encoding == UTF16_BE) size = put_unit(out, 0xFEFF, encoding);
    for (const char *c = text; *c; c++) {
        if (encoding < UTF16_LE) {
            if (*c == '\n' && encoding != MARKED_UTF8) out[size++] = '\r';
            if (*c != '\n' || encoding != CR) out[size++] = *c;
        } else if (*c == '\xF0') {
            size += put_unit(out + size, 0xD83C, encoding);
            size += put_unit(out + size, 0xDFB2, encoding);
        } else if ((*c & 0xC0) != 0x80) {
            size += put_unit(out + size, *c == '\xC3' ? 0xE9 : (unsigned char)*c, encoding);
        }
    }
    write_bytes(path, out, size);
}

static void encodings_and_line_ends_change_nothing(void **state) {
    (void)state;
    uint64_t clean = clean_hash();
    for (Encoding encoding = 0; encoding < ENCODINGS; encoding++) {
        write_encoded("scene.json", SCENE, encoding);
        write_encoded("quad.obj", QUAD, encoding);
        assert_int_equal(hash_of("scene.json"), clean);
    }
    static const struct {
        const char *bytes;
        size_t size;
        const char *cause;
    } OTHERS[] = {{"{\0}\0", 4, "UTF-16 with a byte-order mark"},
                  {"\xFF\xFE\0\0{\0\0\0}\0\0\0", 12, "UTF-16 with a byte-order mark"},
                  {"\xFF\xFE{\0}", 5, "cut off"},
                  {"\xFF\xFE\0\xDC}\0", 6, "unpaired surrogate"}};
    for (size_t i = 0; i < sizeof OTHERS / sizeof *OTHERS; i++) {
        thud_error error;
        assert_null(thud_scene_parse(OTHERS[i].bytes, OTHERS[i].size, "other.json", NULL, &error));
        assert_error(error, THUD_ERROR_DATA, OTHERS[i].cause);
    }
    assert_error(scene_error("{\"bodies\": [{\"name\": \"\xE9\"}]}"), THUD_ERROR_DATA, "save the file as UTF-8");
    assert_error(scene_error("{\"bodies\": [{\"mesh\": \"art\\quad.obj\"}]}"), THUD_ERROR_DATA, "backslash twice");
}

// A save tells scenes apart by their values, so it still loads.
static void comments_commas_and_key_order_change_nothing(void **state) {
    (void)state;
    uint64_t clean = clean_hash();
    thud_scene *scene = open_scene_file("scene.json");
    assert_ok(thud_world_save_file(thud_scene_world(scene), "state", NULL));
    thud_scene_destroy(scene);
    scene = open_scene("// \"a\" level {\n{/* , ] */ \"bodies\": [{\"layers\": 1.0, \"mesh\": \"quad.obj\",},\n"
                       "{\"sphere\": 1e0, \"name\": \"\\u00e9 // \\ud83c\\udfb2,]\"}, // last\n], \"thud\": 1.0,}//");
    assert_int_equal(thud_world_hash(thud_scene_world(scene)), clean);
    assert_ok(thud_world_load_file(thud_scene_world(scene), "state", NULL));
    thud_scene_destroy(scene);
}

static void forms_of_obj_change_nothing(void **state) {
    (void)state;
    static const char *const FORMS[] = {
        "v -9 2 -9\nv -9 2 9\nv 9 2 9\nv 9 2 -9\nf 1 2 3 4",
        "mtllib gone.mtl\nv -9 2 -9\nv -9 2 9\nv 9 2 9\nv 9 2 -9\nvt 0 0\nf -4/1 -3/1 -2/1 -1/1\n",
        "  v -9 2 -9 # first\n\tv\t-9\t2\t9\n\n# more\nv 9.0 +2 9e0  \nv 9 2 \\\n-9\n f 1 2 3 # one\nf 1 3 4\n",
        "v -9 2 -9 1 0 0\nv -9 2 9 1 0 0\nv 9 2 9 1 0 0\nv 9 2 -9 1 0 0\ns off\nf 1 2 3\nl 1 3\nf 1 3 4\n",
        "v -9 2 -9 1 0 0 1\nv -9 2 9 .5 0 0 1\nv 18 4 18 2\nv 9 2 -9 1 0 0 1\nf 1 2 3 4\n",
        "v .5 .5 .5\nv -.9e1 .2e1 -9.\nv -9 2 9\nv .9E+1 2 9\nv 9 2 -9\nv 0 0 0\nf 2 3 4 5\n",
        "v -9 2 -9\nv -9 2 9\nv 9 2 9\nv 9 2 -9\nvt 1\nvt nan nan\nvt 1.#QNAN -1.#IND\nvt .5 .5\nf 1/1 2/2 3/3 4/4\n",
    };
    for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++) {
        thud_model *model = open_model(write_text("form.obj", FORMS[i]), NULL);
        for (int side = 0; side < 2; side++) {
            thud_hit hit = model_hit_below(model, NULL, side ? 8 : -8, side ? -8 : 8);
            assert_int_equal(hit.triangle, side);
            assert_near(hit.point.y, 2, 1e-6);
        }
        thud_model_destroy(model);
    }
}

static void paths_are_as_windows_writes_them(void **state) {
    (void)state;
    write_text("my l\xC3\xA9vel.OBJ", QUAD);
    thud_scene *scene = open_scene("{\"bodies\": [{\"mesh\": \".\\\\my l\\u00e9vel.OBJ\"}]}");
    assert_string_equal(thud_scene_file(scene, 1), "./my l\xC3\xA9vel.OBJ");
    thud_scene_destroy(scene);
}

static void text_is_escaped_for_printing(void **state) {
    (void)state;
    char shown[64];
    assert_string_equal(thud_printable("a\n\x1b \xC3\xA9 \xC2\x9B \xE2\x80\xAE \xFF\xC3", shown, sizeof shown),
                        "a\\u000a\\u001b \xC3\xA9 \\u009b \\u202e \\xff\\xc3");
    assert_string_equal(thud_printable("ab\xC3\xA9", shown, 4), "ab");
    assert_string_equal(thud_printable(NULL, shown, sizeof shown), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_and_line_ends_change_nothing),
        cmocka_unit_test(comments_commas_and_key_order_change_nothing),
        cmocka_unit_test(forms_of_obj_change_nothing),
        cmocka_unit_test(paths_are_as_windows_writes_them),
        cmocka_unit_test(text_is_escaped_for_printing),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
