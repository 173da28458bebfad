// The description as text for a person. All that comes from a file goes through thud_printable().
#include "inspect/inspect.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAME_COLUMNS = 28, MAX_INDENT = 20 };

static double number_of(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

// Gives how many characters it printed.
static int print_escaped(const char *text) {
    char shown[2048];
    int characters = 0;
    (void)fputs(thud_printable(text, shown, sizeof shown), stdout);
    for (const char *byte = shown; *byte; byte++) characters += (*byte & 0xc0) != 0x80;
    return characters;
}

static void print_member(const char *before, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    if (!text) return;
    (void)fputs(before, stdout);
    print_escaped(text);
}

static int print_name(const json_t *name) {
    return print_escaped(json_string_length(name) ? json_string_value(name) : "(no name)");
}

static void start_row(const json_t *object, int indent) {
    int used = printf("  %*s", indent, "");
    used += print_name(json_object_get(object, "name"));
    printf("%*s", used < NAME_COLUMNS ? NAME_COLUMNS - used : 2, "");
}

// To a ten-thousandth, which hides the noise of rotations.
static void print_vector(const json_t *object, const char *key, const char *before, const char *between,
                         const char *after) {
    const json_t *vector = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(vector); i++)
        printf("%s%g", i ? between : before, round(json_number_value(json_array_get(vector, i)) * 1e4) / 1e4 + 0.0);
    if (json_array_size(vector)) (void)fputs(after, stdout);
}

static void print_count(double count, const char *noun) { printf("%.0f %s%s", count, noun, count == 1 ? "" : "s"); }

static void end_row(const json_t *object) {
    const json_t *properties = json_object_get(object, "properties");
    char *text = json_object_size(properties) ? json_dumps(properties, JSON_REAL_PRECISION(7)) : NULL;
    if (text) {
        printf("; ");
        print_escaped(text);
    }
    free(text);
    putchar('\n');
}

static void print_node(const json_t *node) {
    start_row(node, (int)fmin(2 * number_of(node, "depth"), MAX_INDENT));
    if (number_of(node, "triangles") > 0) {
        print_count(number_of(node, "triangles"), "triangle");
        print_vector(node, "size", ", ", " x ", " m");
    } else {
        printf("empty");
    }
    print_vector(node, "position", ", at (", ", ", ")");
    const json_t *materials = json_object_get(node, "materials");
    for (size_t i = 0; i < json_array_size(materials); i++) {
        printf(i ? ", " : "; of ");
        print_name(json_array_get(materials, i));
    }
    end_row(node);
}

static void print_material(const json_t *material) {
    start_row(material, 0);
    printf("id %.0f, ", number_of(material, "id"));
    print_count(number_of(material, "triangles"), "triangle");
    print_vector(material, "colour", ", colour (", ", ", ")");
    if (number_of(material, "alpha") < 1) printf(", alpha %g", number_of(material, "alpha"));
    print_member(", texture ", material, "texture");
    end_row(material);
}

static void print_body(const json_t *body) {
    start_row(body, 0);
    print_member("", body, "type");
    print_member(" ", body, "shape");
    if (number_of(body, "triangles") > 0) {
        printf(" of ");
        print_count(number_of(body, "triangles"), "triangle");
    }
    print_vector(body, "size", ", ", " x ", " m");
    print_vector(body, "position", ", at (", ", ", ")");
    if (number_of(body, "mass") > 0) printf(", %g kg", number_of(body, "mass"));
    if (json_is_true(json_object_get(body, "sensor"))) printf(", sensor");
    if (json_is_true(json_object_get(body, "ladder"))) printf(", ladder");
    end_row(body);
}

static void print_joint(const json_t *joint) {
    start_row(joint, 0);
    print_member("", joint, "type");
    for (int end = 0; end < 2; end++) {
        const json_t *name = json_object_get(joint, end ? "b" : "a");
        printf(end ? " to " : " from ");
        if (json_is_null(name))
            printf("the world");
        else
            print_name(name);
    }
    print_vector(joint, "anchor", ", at (", ", ", ")");
    end_row(joint);
}

static void print_warning(const json_t *warning) {
    printf("  ");
    print_escaped(json_string_value(warning));
    putchar('\n');
}

static void print_list(const char *title, const json_t *object, const char *key,
                       void (*print_item)(const json_t *item)) {
    const json_t *list = json_object_get(object, key);
    if (json_array_size(list)) printf("\n%s (%zu)\n", title, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++) print_item(json_array_get(list, i));
}

static void print_model(const json_t *model) {
    print_member("", model, "file");
    printf(": ");
    print_count(number_of(model, "triangles"), "triangle");
    print_vector(model, "size", ", ", " x ", " m");
    print_vector(model, "min", ", from (", ", ", ")");
    print_vector(model, "max", " to (", ", ", ")");
    print_member("\nThe player starts at ", model, "spawn");
    putchar('\n');
    print_list("Nodes", model, "nodes", print_node);
    print_list("Materials", model, "materials", print_material);
}

void print_description(const json_t *description) {
    const json_t *models = json_object_get(description, "models");
    if (!json_array_size(models)) {
        print_member("", description, "file");
        printf(": a scene with no models\n");
    }
    for (size_t i = 0; i < json_array_size(models); i++) {
        if (i) putchar('\n');
        print_model(json_array_get(models, i));
    }
    print_list("Bodies", description, "bodies", print_body);
    print_list("Joints", description, "joints", print_joint);
    print_list("Warnings", description, "warnings", print_warning);
}
