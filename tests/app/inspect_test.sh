#!/bin/bash
# `thud inspect`, as text and as JSON. Usage: inspect_test.sh THUD
source "$(dirname "$0")/expect.sh"

# level NAME PROPERTIES: a floor of one triangle, 16 m along x and z, with a node of that name on it.
level() {
    cat <<END
{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 2]}],
 "nodes": [{"name": "floor", "mesh": 0, "children": [1]}, {"name": "Spawn", "translation": [3, 0, 4]},
           {"name": "$1", "mesh": 0, "translation": [0, 2, 0], "scale": [0.5, 0.5, 0.5], "extras": $2}],
 "materials": [{"name": "glass", "alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.5, 1, 0.25]}}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
 "bufferViews": [{"buffer": 0, "byteLength": 36}],
 "buffers": [{"byteLength": 36,
              "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIBBAACAQQAAAAAAAAAA"}]}
END
}

says() { grep -qE -- "$1" out || fail "it didn't say /$1/"; }
# Without white space, so that a whole list can be matched.
json_says() { tr -d ' \n' <out | grep -qF -- "$1" || fail "the JSON lacks $1"; }

level lift '{"type": "kinematic", "stops": [1, 2.5]}' >level.gltf
expect 0 out "level.gltf: 2 triangles, 16 x 2 x 16 m, from (0, 0, 0) to (16, 2, 16)" inspect level.gltf
says "^The player starts at Spawn$"
says "^ +lift +1 triangle, 8 x 0 x 8 m, at \(0, 2, 0\); of glass; .*\"stops\": \[1, 2.5\]"
says "^ +Spawn +empty, at \(3, 0, 4\)$"
says "^  glass +id 1, 2 triangles, colour \(0.1, 0.5, 1\), alpha 0.25$"
says "^  lift +kinematic mesh of 1 triangle, 8 x 0 x 8 m"
expect 0 out "32 x 4 x 32 m" inspect --scale 2 level.gltf

expect 0 out '"spawn": "Spawn"' inspect level.gltf --json
json_says '{"name":"Spawn","parent":"floor",'
json_says '"triangles":2,"colour":[0.1,0.5,1.0],"alpha":0.25,"texture":null'
json_says '{"name":"lift","node":"lift","type":"kinematic","shape":"mesh","triangles":1,"size":[8.0,0.0,8.0]'

echo '{"bodies": [{"name": "door", "type": "dynamic", "box": [1, 2, 0.5], "density": 40}],
       "joints": [{"name": "pin", "type": "hinge", "b": "door", "anchor": [0.5, 0, 0], "axis": [0, 1, 0]}]}' >scene.json
expect 0 out "dynamic box, 1 x 2 x 0.5 m, at (0, 0, 0), 40 kg" inspect scene.json
says "^  pin +hinge from the world to door, at \(0.5, 0, 0\)$"

# Escape, C1's one-byte form of it, and a byte that is not UTF-8.
level '\u001b[2J\u009b\n' '{"\u001b]0;": "\u0007\u009b"}' >$'odd\e\xff.gltf'
for format in "" --json; do
    expect 0 out '[2J' inspect $'odd\e\xff.gltf' $format
    ! LC_ALL=C grep -qE $'[\x01-\x09\x0b-\x1f\x9b\xff]' out || fail "inspect $format printed a control character"
done

# The nodes are still listed when no level can be made of them.
level lift '{"type": "dynamic", "mass": -1}' >level.gltf
expect 2 err "lift" inspect level.gltf
says '"mass": -1'
expect 2 err "needs a model or a scene" inspect
expect 2 err "missing.glb" inspect missing.glb
[ ! -s out ] || fail "it described a file that is missing"
