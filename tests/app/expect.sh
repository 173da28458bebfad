# For the tests of the command, whose path is their first argument. Works in a folder of its own.
set -eu
thud=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export ASAN_OPTIONS="${ASAN_OPTIONS:-}:detect_leaks=0" # OpenGL drivers keep memory to the end.
unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR

fail() {
    echo "FAILED: $*" >&2
    cat out err >&2
    exit 1
}

# expect STATUS FILE WORDS ARGUMENT...: the command ends so, with these words in out or err.
expect() {
    local wanted=$1 file=$2 words=$3 status=0
    shift 3
    "$thud" "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "thud $* ended with $status, not $wanted"
    grep -qF -- "$words" "$file" || fail "thud $* didn't say \"$words\""
}
