#!/bin/bash
# `thud play` and `thud view` with no display, and with bad arguments. Usage: no_display_test.sh THUD
source "$(dirname "$0")/expect.sh"

# A blank picture of this size would pack into under a kilobyte.
expect_picture() {
    [ "$(od -An -tx1 -j16 -N8 "$1" | tr -d ' ')" = 00000140000000b4 ] || fail "$1 isn't a PNG of 320 by 180"
    [ "$(wc -c <"$1")" -gt 10000 ] || fail "$1 shows next to nothing"
}

expect 0 out "took 20 of 20 gems" play --size 320x180
expect_picture thud-play.png
expect 0 out "Saved a picture" view --steps=60 --size 320x180 --picture=bridge.png -- bridge
expect_picture bridge.png
# With no OpenGL driver either, the picture is traced.
__EGL_VENDOR_LIBRARY_FILENAMES=none.json expect 0 out "on the ground" play course --size 320x180 --picture traced.png
expect_picture traced.png

expect 1 err "use --picture" view
expect 1 err "missing/a.png" view --size 320x180 --quality low --picture missing/a.png
expect 0 out "--scale" play --help
expect 2 err "missing.obj" play missing.obj
expect 2 err "missing.json" view missing.json
expect 2 err '--scale is "nan", but must be a number' play level.obj --scale nan
expect 2 err "must be x, y or z" play level.obj --up w
expect 2 err "--size needs a value: a size" play --size
expect 2 err "ends in .png" play --picture level.obj
expect 2 err "takes no value" play --debug=no
expect 2 err '"--bot" is no option of view' view --bot
expect 2 err '"-xy" is no option of play' play -xy
expect 2 err "takes one file" view a.obj -- b.obj
expect 2 err "are for a model" play course --scale 2
expect 2 err "only the built-in course" play level.obj --bot
