// What a game asks of a model.
#include "model/model.h"

#include "base/parse.h"

void thud_model_destroy(thud_model *model) {
    if (!model) return;
    json_decref(model->gltf);
    arena_release(&model->arena);
    free(model);
}

const thud_node *thud_model_node(const thud_model *model, size_t index) {
    return model && index < model->node_count ? &model->nodes[index] : NULL;
}

bool name_lists(const char *list, const char *name) {
    Span rest = span_of(list), word;
    while (span_next_word(&rest, &word))
        if (span_is(word, name)) return true;
    return false;
}

const thud_node *thud_model_find(const thud_model *model, const char *name) {
    if (!model || !name) return NULL;
    for (size_t i = 0; i < model->node_count; i++)
        if (!strcmp(model->nodes[i].name, name)) return &model->nodes[i];
    for (size_t i = 0; model->names_are_lists && i < model->node_count; i++)
        if (name_lists(model->nodes[i].name, name)) return &model->nodes[i];
    return NULL;
}

// Compares the letters alone. `word` is in lower case.
static bool letters_spell(const char *name, const char *word) {
    for (; *name; name++) {
        int letter = (unsigned char)*name | 0x20;
        if (letter >= 'a' && (letter <= 'z' || letter >= 0x80) && letter != *word++) return false;
    }
    return !*word;
}

const thud_node *thud_model_spawn(const thud_model *model) {
    static const char *const MARKERS[] = {"spawn", "spawnpoint", "playerspawn", "playerstart", "infoplayerstart"};
    const thud_node *node = thud_model_find(model, "spawn");
    for (size_t m = 0; !node && model && m < LENGTH_OF(MARKERS); m++)
        for (size_t i = 0; !node && i < model->node_count; i++)
            if (letters_spell(model->nodes[i].name, MARKERS[m])) node = &model->nodes[i];
    return node;
}

const char *thud_model_material(const thud_model *model, uint32_t material) {
    return model && material >= 1 && material <= model->materials.count ? model->materials.items[material - 1] : NULL;
}

const thud_appearance *thud_model_appearance(const thud_model *model, size_t index) {
    return model && index >= 1 && index <= model->appearances.count ? &model->appearances.items[index - 1] : NULL;
}

const char *thud_model_file(const thud_model *model, size_t index) {
    return model && index < model->files.count ? model->files.items[index] : NULL;
}

const char *thud_model_warning(const thud_model *model, size_t index) {
    return model && index < model->warnings.count ? model->warnings.items[index] : NULL;
}
