#!/bin/bash
# Drives the real window under Xvfb, and follows it by its title. It waits for each result, so any frame rate will do.
# Usage: window_test.sh THUD
set -eu
thud=$(realpath "$1")
command -v Xvfb >/dev/null && command -v xdotool >/dev/null || exit 77
folder=$(mktemp -d)
server='' game=''
trap 'kill $game $server 2>/dev/null || true; wait; rm -rf "$folder"' EXIT
cd "$folder"
export ASAN_OPTIONS="${ASAN_OPTIONS:-}:detect_leaks=0" # OpenGL drivers keep memory to the end.

fail() {
    echo "FAILED: $*; the title is \"$(xdotool getwindowname "${window:-0}")\"" >&2
    exit 1
}

# await COMMAND...: tries it until it succeeds.
await() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        [ $SECONDS -lt $deadline ] || fail "waited in vain for: $*"
        sleep 0.05
    done
}

found_window() { window=$(xdotool search --name '^Thud: ' 2>/dev/null); }
titled() { xdotool getwindowname "$window" | grep -q -- "$1"; }
# The colour of one pixel of the screen, from Xvfb's dump of it.
pixel_is() {
    local start=$(($(wc -c <Xvfb_screen0) - 800 * 600 * 4))
    [ "$(od -An -tx1 -j$((start + ($2 * 800 + $1) * 4)) -N3 Xvfb_screen0 | awk '{print $3 $2 $1}')" = "$3" ]
}

open_window() {
    "$thud" "$@" --size 400x288 &
    game=$!
    await found_window
    xdotool windowmove "$window" 0 0 windowfocus "$window" mousemove 390 20
}

expect_clean_exit() {
    wait $game || fail "it ended with status $?"
    game=''
}

Xvfb -displayfd 3 -screen 0 800x600x24 -fbdir . -nolisten tcp -noreset 3>display 2>/dev/null &
server=$!
await test -s display
DISPLAY=":$(cat display)"
export DISPLAY
unset WAYLAND_DISPLAY

echo "From the menu to the first gem, and back in time"
gold=ffc93c
open_window play
await titled "menu"
await pixel_is 140 142 $gold # The button "Play".
xdotool key Return
await titled "playing, 0 of 20 gems"
xdotool keydown w
await titled "playing, 1 of 20 gems"
xdotool keyup w keydown r
await titled "playing, 0 of 20 gems"
xdotool keyup r key Escape
await titled "paused"

echo "The menu follows a resize, for drawing and for the mouse"
xdotool windowsize "$window" 800 576
await pixel_is 280 284 $gold
xdotool mousemove 200 462 # On "Quit", with the cursor clear of the pixel that is read.
await pixel_is 280 462 $gold
xdotool click 1
expect_clean_exit

echo "The mouse turns the player, and a changed file reloads"
write_level() {
    echo '{"characters": [{}], "bounds": {"min": [-3, -3], "max": [3, 3]}, "bodies": [{"plane": true}, '"$1"']}' >level.json
}
gem='"sensor": true, "properties": {"pickup": true}'
write_level '{"box": [0.2, 2, 6], "position": [2.5, 1, 0], '"$gem"'}'
open_window play level.json
xdotool key Return
await titled "playing, 0 of 1 gems"
write_level '{"box": [0.2, 2'
await titled "reload failed"
write_level '{"box": [0.2, 2, 6], "position": [2.5, 1, 0], '"$gem"'}, {"sphere": 1, "position": [0, 9, 0], '"$gem"'}'
await titled "playing, 0 of 2 gems$"
for _ in 1 2 3 4 5 6 7; do xdotool mousemove_relative 100 0 sleep 0.05; done
xdotool keydown w
await titled "playing, 1 of 2 gems"
xdotool keyup w key Escape
await titled "paused"
xdotool key Up Return
expect_clean_exit

echo "A level with no gems starts at once, and pauses when another window takes the focus"
write_level '{"sphere": 1, "position": [0, 9, 0]}'
xdotool mousemove 100 100
open_window play level.json
await titled "playing"
sleep 0.5
titled "playing" || fail "it paused by itself"
xdotool windowfocus "$(xdotool search --maxdepth 0 '' 2>/dev/null)"
await titled "paused"
xdotool windowfocus "$window" key Up Return
expect_clean_exit

echo "Into a car, out again, and off the ground"
wheel() { echo '{"position": ['"$1"', -0.3, '"$2"'], "radius": 0.35, "drives": true}'; }
cat >car.json <<END
{"characters": [{}], "vehicles": [{"body": "car", "wheels": [$(wheel -1 -1), $(wheel 1 -1), $(wheel -1 1), $(wheel 1 1)]}],
 "bodies": [{"plane": true}, {"name": "car", "type": "dynamic", "box": [2, 0.5, 3], "position": [0, 0.65, -3], "mass": 900}]}
END
open_window play car.json
xdotool key e
await titled "playing, driving"
xdotool key e
await titled "playing$"
xdotool key v
await titled "playing, flying"
xdotool key Escape
await titled "paused"
xdotool key Up Return
expect_clean_exit

echo "The testbed steps"
open_window view seesaw --steps 5
await titled "seesaw, paused at step 5$"
xdotool key s
await titled "seesaw, paused at step 6$"
xdotool key Escape
expect_clean_exit
