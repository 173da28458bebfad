// Writes the C side of the bindings: for each public call, an export that takes the address of its frame. Nothing but
// that address crosses between the languages, so no call makes a BigInt or boxes a float.
import { bare } from "./rules.js";

const declare = ({ isConst, type, pointer, name, length }) =>
  `${isConst ? "const " : ""}${type} ${pointer ? "*" : ""}${name}${length ? `[${length}]` : ""}`;

function checkLayout(name, { size, members }) {
  const offsets = members.map((member) => ` && offsetof(${name}, ${member.name}) == ${member.offset}`);
  return `_Static_assert(sizeof(${name}) == ${size}${offsets.join("")}, "the layout of ${name}");\n`;
}

function exportCall({ name, frame, parameters, result }) {
  const type = `frame_of_${name}`;
  const assignment = result.type === "void" ? "" : "frame->result = ";
  const call = `${name}(${parameters.map(({ name }) => `frame->${name}`).join(", ")})`;
  return `typedef struct { ${frame.members.map((member) => `${declare(member)};`).join(" ")} } ${type};
${checkLayout(type, frame)}EXPORT(${bare(name)}) void call_${name}(${type} *frame) { ${assignment}${call}; }\n`;
}

export function emitC(api) {
  const layouts = [...api.structs.values()].map((struct) => checkLayout(struct.name, struct));
  return ['#include "host.h"\n', ...layouts, ...[...api.functions.values()].map(exportCall)].join("\n");
}
