// Writes each struct's interfaces, and its writer and reader.
import { plus } from "./marshal.js";
import { BLANKS, HIDDEN, bitsIn, camel, doc, isHandle, typeName } from "./rules.js";

// How long a list must be that has no count of its own, by what its comment says. The engine trusts these lengths.
const LENGTHS = [
  [/^One for each triangle/, ({ triangle_count }) => triangle_count],
  [/^One for each cell/, ({ rows, columns }) => `Math.max(${rows} - 1, 0) * Math.max(${columns} - 1, 0)`],
  [/^`rows \* columns` of them/, ({ rows, columns }) => `${rows} * ${columns}`],
];

const isList = ({ pointer, type }) => pointer && type !== "char" && type !== "callback";

/** The members that JavaScript sees. A list takes the place of the count that follows it. */
function visibleMembers(api, { members }) {
  const countOf = (i) =>
    isList(members[i] ?? {}) && members[i + 1]?.name.endsWith("_count") ? members[i + 1] : undefined;
  const inBody = (name) => api.structs.get("thud_body_def").members.find((member) => member.name === name);
  return members
    .map((member, i) => ({
      ...member,
      key: member.type === "callback" ? `${camel(member.name)}s` : camel(member.name),
      count: countOf(i),
      bits: bitsIn(member.comment.startsWith("As for a body") ? inBody(member.name).comment : member.comment),
    }))
    .filter(({ name }, i) => !HIDDEN.test(name) && !countOf(i - 1));
}

function emitInterface(marshal, struct, direction) {
  const { api } = marshal;
  const lines = visibleMembers(api, struct).map((member) => {
    if (member.type === "callback") return `/** Takes the lines, after those that it has. */\n${member.key}: Lines;`;
    const nullable = isList(member) ? direction === "in" : isHandle(api, member.type);
    const list = () => (direction === "in" ? marshal.listType(member.type) : `${marshal.typeOf(member, "out")}[]`);
    const type = isList(member) ? list() : marshal.typeOf(member, direction);
    // A definition that is read, changed and given back may hold a null handle, so the engine checks those.
    const optional = direction === "in" && !(/Required\./.test(member.comment) && !struct.isEdited);
    const blank = direction === "in" && BLANKS[struct.name]?.[member.name] === "Infinity";
    const comment = blank ? member.comment.replace(/;.*/, ". Default Infinity.") : member.comment;
    return `${doc(api, comment)}${member.key}${optional ? "?" : ""}: ${type}${nullable ? " | null" : ""};`;
  });
  return `${doc(api, struct.comment)}export interface ${marshal.structType(struct.name, direction)} {\n${lines.join("\n")}\n}\n`;
}

function storeListMember(marshal, struct, member) {
  const { key, type, comment, count } = member;
  const slot = ({ offset }) => `U32[(${plus("at", offset)}) >> 2]`;
  const copy = `let length; ${marshal.storeList(type, plus("at", member.offset), `$${key}`, `"${key}"`, "length")}`;
  if (count && comment.startsWith("Three for each triangle"))
    return `if ($${key} != null) { ${copy} ${slot(count)} = thirdOf(length, "${key}"); }
      else ${slot(count)} = thirdOf(${slot(struct.members.find(({ name }) => name === "vertex_count"))}!, "vertices");`;
  if (count) return `if ($${key} != null) { ${copy} ${slot(count)} = length; }`;
  const rule = LENGTHS.find(([pattern]) => pattern.test(comment));
  if (!rule) throw new Error(`the length of ${struct.name}.${member.name} is unknown: add it to LENGTHS`);
  const slots = Object.fromEntries(struct.members.map((other) => [other.name, `${slot(other)}!`]));
  return `if ($${key} != null) { ${copy} checkLength(length, ${rule[1](slots)}, "${key}"); }`;
}

function storeMember(marshal, struct, member) {
  const { key, offset, type, comment } = member;
  if (type === "callback") return `writeLines(${plus("at", offset)}, $${key});`;
  if (isList(member)) return storeListMember(marshal, struct, member);
  // To give a member is to ask for it: its flag follows, unless that is given too.
  const needed = /Needs `(\w+)`/.exec(comment)?.[1] ?? "enabled";
  const flag = struct.members.find(
    (other) => other.name === needed && other.type === "bool" && other.name !== member.name,
  );
  const implied = flag ? `if ($${camel(needed)} === undefined) U8[${plus("at", flag.offset)}] = 1;` : "";
  return `if ($${key} !== undefined) { ${marshal.store(member, plus("at", offset), `$${key}`, `"${key}"`)} ${implied} }`;
}

function emitWriter(marshal, struct) {
  const name = typeName(struct.name);
  const members = visibleMembers(marshal.api, struct);
  // Lists go last, since their lengths are checked against the other members.
  const ordered = [...members.filter((member) => !isList(member)), ...members.filter(isList)];
  const blanks = members
    .filter((member) => BLANKS[struct.name]?.[member.name])
    .map((member) => {
      const at = plus("at", member.offset);
      return `{ const value = ${BLANKS[struct.name][member.name]}; ${marshal.blank(member.type, at)} ${marshal.store(member, at, "value", '""')} }`;
    });
  return `const ${name}Keys = { ${members.map(({ key }) => `${key}: 0`).join(", ")} };
function blank${name}(at: number): void { const $world = null; clear(at, ${struct.size}); ${blanks.join("\n")} }
/** @internal */
export function write${name}(at: number, value: ${marshal.structType(struct.name, "in")}, name: string, $world: Owner): void {
checkKeys(value, name, ${name}Keys);
const { ${members.map(({ key }) => `${key}: $${key}`).join(", ")} } = value;
${ordered.map((member) => storeMember(marshal, struct, member)).join("\n")}
}\n`;
}

function loadMember(marshal, member) {
  const { key, type, count } = member;
  const at = plus("at", member.offset);
  if (isList(member)) {
    const list = `I32[(${at}) >> 2]!, U32[(${plus("at", count.offset)}) >> 2]!, ${marshal.sizeOf(type)}`;
    return `out.${key} = readList(${list}, ${marshal.elementReader(type)}, $world, out.${key});`;
  }
  if (!marshal.isFilled(member)) return `out.${key} = ${marshal.load(member, at)};`;
  // The property itself may be read-only, as the position of a three.js object is.
  return `if (out.${key}) ${marshal.load(member, at, `out.${key}`)}; else out.${key} = ${marshal.load(member, at)};`;
}

function emitReader(marshal, struct) {
  const type = marshal.structType(struct.name, "out");
  return `/** @internal */
export function read${typeName(struct.name)}(at: number, $world: Owner, out: Partial<${type}> = {}): ${type} {
${visibleMembers(marshal.api, struct)
  .map((member) => loadMember(marshal, member))
  .join("\n")}
return out as ${type};
}\n`;
}

/** Call it last: it writes the structs that other code has asked for, and those within them. */
export function emitStructs(marshal) {
  const { api } = marshal;
  const code = [];
  for (const [types, direction, emit] of [
    [marshal.written, "in", emitWriter],
    [marshal.read, "out", emitReader],
  ])
    for (const type of types) {
      // src/values.ts has these two.
      if (/^thud_(vec3|quat)$/.test(type)) continue;
      const struct = { ...api.structs.get(type), isEdited: api.functions.has(type.replace(/_def$/, "_set_def")) };
      code.push(emitInterface(marshal, struct, direction), emit(marshal, struct));
    }
  return code.join("\n");
}
