#include "game/menu.h"

#include "window/numbers.h"

#include <stdio.h>

Area menu_row(const Overlay *overlay, int row) {
    return (Area){MENU_LEFT, overlay->height / 2 - 30 + 56 * (float)row, MENU_WIDTH, 48};
}

int menu_row_count(const Menu *menu) {
    int count = 0;
    while (menu->choices[count] != CHOICE_NONE) count++;
    return count;
}

static int pressed_any(const Input *input, int key, int letter, int pad, int stick) {
    return input->pressed[key] || input->pressed[letter] || input->pressed[pad] || input->pressed[stick];
}

// In tenths, and in larger steps once it is high.
static float nudged(float sensitivity, int way) {
    float step = sensitivity + 0.05f * (float)way > 2 ? 0.5f : 0.1f;
    return clamp(roundf((sensitivity + step * (float)way) * 10) / 10, 0.1f, 10);
}

Choice menu_update(Menu *menu, const Input *input, const Overlay *overlay, LookSettings *look) {
    int count = menu_row_count(menu);
    int down = pressed_any(input, GLFW_KEY_DOWN, GLFW_KEY_S, PAD(DPAD_DOWN), STICK_DOWN) -
               pressed_any(input, GLFW_KEY_UP, GLFW_KEY_W, PAD(DPAD_UP), STICK_UP);
    int right = pressed_any(input, GLFW_KEY_RIGHT, GLFW_KEY_D, PAD(DPAD_RIGHT), STICK_RIGHT) -
                pressed_any(input, GLFW_KEY_LEFT, GLFW_KEY_A, PAD(DPAD_LEFT), STICK_LEFT);
    bool chosen = pressed_any(input, GLFW_KEY_ENTER, GLFW_KEY_SPACE, PAD(A), GLFW_KEY_KP_ENTER);
    menu->selected = count ? (menu->selected + down + count) % count : 0;

    float x = input->pointer_x * overlay->width, y = input->pointer_y * overlay->height;
    bool clicked = input->pressed[MOUSE(LEFT)], moved = input->motion_x != 0 || input->motion_y != 0;
    for (int row = 0; row < count; row++) {
        if (!(clicked || moved) || !area_holds(menu_row(overlay, row), x, y)) continue;
        menu->selected = row;
        chosen |= clicked;
        if (clicked) right = x > MENU_LEFT + MENU_WIDTH - 66 ? 1 : -1; // Either side of the value.
    }

    Choice choice = menu->choices[menu->selected];
    if (choice == CHOICE_SENSITIVITY && right) look->sensitivity = nudged(look->sensitivity, right);
    if (choice == CHOICE_INVERT && (right || chosen)) look->invert = !look->invert;
    return chosen && choice != CHOICE_SENSITIVITY && choice != CHOICE_INVERT ? choice : CHOICE_NONE;
}

void menu_draw(const Menu *menu, LookSettings look, Overlay *overlay) {
    static const char *const labels[] = {[CHOICE_PLAY] = "Play",          [CHOICE_RESUME] = "Resume",
                                         [CHOICE_RESTART] = "Restart",    [CHOICE_PLAY_AGAIN] = "Play again",
                                         [CHOICE_BOT] = "Watch the bot",  [CHOICE_SENSITIVITY] = "Sensitivity",
                                         [CHOICE_INVERT] = "Invert look", [CHOICE_QUIT] = "Quit"};
    for (int row = 0; row < menu_row_count(menu); row++) {
        Choice choice = menu->choices[row];
        Area area = menu_row(overlay, row);
        bool selected = row == menu->selected;
        overlay_panel(overlay, area, 14, selected ? INK_GOLD : INK_WHITE, selected ? 1 : 0.1f);
        TextStyle style = {.size = 17, .colour = selected ? INK_NAVY : INK_WHITE, .bold = selected};
        float y = area.y + area.height / 2;
        overlay_text(overlay, area.x + 20, y, style, labels[choice]);
        char value[24] = "";
        if (choice == CHOICE_SENSITIVITY) snprintf(value, sizeof value, "< %.1f >", (double)look.sensitivity);
        if (choice == CHOICE_INVERT) snprintf(value, sizeof value, "%s", look.invert ? "on" : "off");
        style.align = ALIGN_CENTRE;
        overlay_text(overlay, area.x + area.width - 66, y, style, value);
    }
}
