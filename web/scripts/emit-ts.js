// Writes the TypeScript side of the bindings.
import { emitCalls } from "./emit-calls.js";
import { emitStructs } from "./emit-structs.js";
import { Marshal } from "./marshal.js";
import { bare, doc, typeName, words } from "./rules.js";

const NOTICE = "// Generated from include/thud by web/scripts: make changes there.\n";

function emitEnum(api, item) {
  const name = typeName(item.name);
  const values = words(item);
  return `${doc(api, item.comment)}export const ${name} = {
${values.map(({ word, value, comment }) => `${doc(api, comment)}${word}: ${value},`).join("\n")}
} as const;
${doc(api, item.comment)}export type ${name} = keyof typeof ${name};
/** @internal */
export const ${name}Words: ${name}[] = [];
for (const [word, value] of Object.entries(${name})) ${name}Words[value] = word as ${name};\n`;
}

function emitConstants(api) {
  const { members, size } = api.structs.get("thud_shape");
  const offsets = members.map(({ name, offset }) => `${name}At: ${offset}`);
  return [
    NOTICE,
    ...api.constants.map(({ name, value, comment }) => `${doc(api, comment)}export const ${bare(name)} = ${value};\n`),
    ...[...api.enums.values()].map((item) => emitEnum(api, item)),
    `/** @internal */\nexport const ShapeLayout = { size: ${size}, ${offsets.join(", ")} };`,
    `/** @internal */\nexport const WorldDefSize = ${api.structs.get("thud_world_def").size};`,
    `/** @internal */\nexport const ErrorMessageAt = ${api.structs.get("thud_error").members[1].offset};`,
    `/** @internal */\nexport type CallName = ${[...api.functions.keys()].map((name) => `"${bare(name)}"`).join(" | ")};`,
  ].join("\n");
}

/** What a module exports for users: all but what is marked as internal. */
function publicExports(code, path) {
  const found = [...code.matchAll(/(?<!@internal \*\/\n)^export (const|function|class|interface) (\w+)/gm)];
  return `export { ${found.map(([, kind, name]) => (kind === "interface" ? `type ${name}` : name)).join(", ")} } from "${path}";\n`;
}

/** Imports all that a hand-written module exports. The compiler drops the names that go unused. */
function importAll(code, path) {
  const names = [...code.matchAll(/^export (?:abstract )?(?:const|let|function|class|interface|type) (\w+)/gm)].map(
    ([, name]) => name,
  );
  return `import { ${[...new Set(names)].join(", ")} } from "${path}";\n`;
}

/** The generated files by name. `source(name)` gives the text of a hand-written module. */
export function emitTypeScript(api, source) {
  const marshal = new Marshal(api);
  // The hand-written code needs these.
  marshal.written.add("thud_world_def").add("thud_vec3").add("thud_quat");
  marshal.read.add("thud_event").add("thud_vec3").add("thud_quat");
  const constants = emitConstants(api);
  const calls = marshal.resolveTypes(emitCalls(marshal) + emitStructs(marshal));
  const imports = ["engine", "values", "handles", "shapes", "lines"].map((name) =>
    importAll(source(name), `../${name}.js`),
  );
  return {
    "constants.ts": constants,
    "calls.ts": `${NOTICE}${imports.join("")}${importAll(constants, "./constants.js")}import type { World } from "../world.js";\n\n${calls}`,
    "index.ts": NOTICE + publicExports(constants, "./constants.js") + publicExports(calls, "./calls.js"),
  };
}
