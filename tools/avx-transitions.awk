# Reads `objdump -d --no-show-raw-insn` of x86-64 code, and lists the calls that reach SSE code while the upper halves
# of the registers may be in use. Each costs the processor a hundred cycles or so.
BEGIN { FS = "\t" }

/^[0-9a-f]+ <.*>:$/ { name = $0; gsub(/.*<|>:/, "", name) }

$1 ~ /^ *[0-9a-f]+:$/ {
    address = $1; gsub(/[ :]/, "", address)
    line[address] = ++count; text[count] = $2; owner[count] = name
    if ($2 ~ /^[^v].*%xmm/) is_sse[name] = 1
}

# Follows every path from an instruction until the upper halves are cleared.
function follow(at,    words, callee) {
    for (; at && !seen[at]++ && text[at] !~ /^(vzeroupper|ret|ud2)/; at++) {
        split(text[at], words, " ")
        callee = words[3]; gsub(/[<>]/, "", callee)
        if (callee in is_sse) found[owner[at] " calls " callee] = 1
        else if (words[1] ~ /^j/) waiting[++top] = line[words[2]]
        if (words[1] == "jmp" || owner[at + 1] != owner[at]) return
    }
}

END {
    for (i = 1; i <= count; i++) if (text[i] ~ /,%[yz]mm(1[0-5]|[0-9])([^0-9,][^,]*)?$/) waiting[++top] = i
    if (!top) { print "no AVX code was read"; exit 1 }
    while (top) follow(waiting[top--])
    for (call in found) { print call; failed = 1 }
    exit failed
}
