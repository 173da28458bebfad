#ifndef RENDER_QUALITY_H
#define RENDER_QUALITY_H

typedef enum Quality {
    QUALITY_AUTO, // Low on a software renderer, else high.
    QUALITY_LOW,  // Coarser shadows, no ambient occlusion, cheaper anti-aliasing, and a cap on the pixels drawn.
    QUALITY_HIGH
} Quality;

#endif
