// The testbed's figures, and its list of keys.
#ifndef VIEW_PANELS_H
#define VIEW_PANELS_H

#include "view/testbed.h"

void panels_draw(const Testbed *testbed, Overlay *overlay);

#endif
