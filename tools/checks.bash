# What the check scripts share. `check NAME COMMAND...` runs a command beside up to $JOBS others and shows its output
# only if it fails; `finish` waits for them all. With names as arguments, a script runs the checks that match one.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

ROOT=$PWD
BUILD=$(realpath -m "${BUILD:-build}")
JOBS=${JOBS:-$(nproc)}
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
only=("$@")

STRICT=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wvla -Wundef -Werror)

is_chosen() {
    ((${#only[@]})) || return 0
    for word in "${only[@]}"; do [[ $1 != *"$word"* ]] || return 0; done
    return 1
}

# The command starts in an empty folder outside the checkout, and stops at its first failure.
check() {
    local name=$1 folder
    shift
    is_chosen "$name" || return 0
    while (($(jobs -rp | wc -l) >= JOBS)); do wait -n; done
    folder=$(mktemp -d -p "$SCRATCH")
    {
        local start=$SECONDS verdict=passed
        (set -e; cd "$folder"; "$@") >"$folder.log" 2>&1 </dev/null
        (($? == 0)) || { verdict=FAILED; tail -n 60 "$folder.log"; }
        echo "$verdict: $name ($((SECONDS - start)) s)" | tee -a "$SCRATCH/verdicts" ${VERDICTS:+"$VERDICTS"}
    } &
}

finish() {
    wait
    [[ -s $SCRATCH/verdicts ]] && ! grep -q ^FAILED "$SCRATCH/verdicts"
}

fail() {
    echo "$*" >&2
    return 1
}

# Writes each whole C program of a Markdown page to PREFIX-1.c, PREFIX-2.c and so on.
extract_programs() {
    awk -v prefix="$2" '/^```/ { file = $0 == "```c" ? prefix "-" ++count ".c" : ""; next } file { print >file }' "$1"
}

# links_lead_somewhere FOLDER: each link in its pages names a file that is there, and a heading that the file has.
links_lead_somewhere() {
    local page target heading file broken=0
    cd "$1"
    while IFS=':#' read -r page target heading; do
        file=$(dirname "$page")/${target:-$(basename "$page")}
        if [[ ! -e $file ]]; then
            fail "$page links to $target, which is missing" || broken=1
        elif [[ $heading ]] &&
            ! sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; p}' "$file" | grep -icx -- "$heading" >/dev/null; then
            fail "$page links to $target#$heading, which is no heading" || broken=1
        fi
    done < <(grep -oE '\]\([^):]+\)' ./*.md docs/*.md | sed -E 's/\]\(|\)$//g')
    ((!broken))
}

# Writes thud.c and the hashes that every other build must print.
prepare_reference() {
    cmake -D OUTPUT="$SCRATCH" -P cmake/two_files.cmake &&
        "$BUILD/tests/one_result" sets >"$SCRATCH/reference" 2>"$SCRATCH/reference.log" ||
        { cat "$SCRATCH/reference.log"; exit 1; }
}

# link_test COMPILER ARGUMENTS...: builds a test program against ./thud.o. The flags under test are for thud.o alone.
link_test() {
    "$@" -O1 -ffp-contract=off -I "$ROOT/include" -I "$ROOT/tests" -I "$ROOT/tests/support/without_cmocka" thud.o -lm
}

# same_hashes COMMAND...: runs a build of tests/one_result, leaving the ways that it tried in ./ways.
same_hashes() {
    "$@" 2>ways | tr -d '\r' >hashes || fail "$(cat ways)"
    diff "$SCRATCH/reference" hashes >difference ||
        fail "The first steps to differ from the main build's: $(awk '$1 == ">" && !seen[$2]++' difference)"
}
