// Reads the public headers into lists of constants, enums, structs and functions, and lays the structs out for wasm32.
// It is no C parser: it reads the headers as they are written, and throws at a declaration that it doesn't know. The
// compiler checks each size and offset: see emit-c.js.
import { readFileSync } from "node:fs";
import { join } from "node:path";

const SCALAR_SIZES = {
  bool: 1,
  char: 1,
  uint8_t: 1,
  int32_t: 4,
  uint32_t: 4,
  size_t: 4,
  float: 4,
  uint64_t: 8,
  double: 8,
};
const POINTER_SIZE = 4;

/** The text of each header that thud.h brings in. */
function headerTexts(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8");
  return [...read("thud/thud.h").matchAll(/#include "(.*)"/g)].map(([, name]) => read(name));
}

/** Puts `@N@` in place of each comment that comes before its subject, and `@<N@` for one that comes after. */
function liftComments(text, comments) {
  return text
    .replace(/\/\*\* @cond[^]*?@endcond \*\/|\/\*\* @file[^]*?\*\//g, "")
    .replace(/\/\*\*(<?)([^]*?)\*\//g, (_, after, body) => {
      comments.push(body.replace(/\s*\n\s*(\* )?/g, " ").trim());
      return `@${after}${comments.length - 1}@`;
    });
}

/** Reads one member or parameter, such as `const thud_vec3 *points` or `float matrix[16]`. */
function declaration(text, api) {
  const callback = /\(\*(\w+)\)/.exec(text);
  if (callback) return { name: callback[1], type: "callback", pointer: true };
  const match = /^(const )?(\w+) (\*?)(\w+)(?:\[(\w+)\])?$/.exec(text.trim().replace(/\s+/g, " "));
  if (!match) throw new Error(`cannot read the declaration "${text.trim()}"`);
  const [, isConst, type, star, name, bound] = match;
  const length = bound && (api.numbers.get(bound) ?? Number(bound));
  return { name, type, isConst: Boolean(isConst), pointer: Boolean(star), bound, length };
}

function readConstants(text, comment, api) {
  for (const [, before, name, value, after] of text.matchAll(
    /(?:@(\d+)@\s*)?#define (THUD_\w+) +([^@\n]+)(?:@<(\d+)@)?/g,
  )) {
    const factors = value.replace(/[()]/g, "").split("/");
    const [first, divisor = 1] = factors.map((factor) => {
      const word = factor.trim();
      return (
        api.numbers.get(word) ?? (word.endsWith("f") ? Math.fround(parseFloat(word)) : Number(word.replace(/U$/, "")))
      );
    });
    const number = divisor === 1 ? first : Math.fround(first / divisor);
    if (Number.isNaN(number)) throw new Error(`cannot read the value of ${name}`);
    api.numbers.set(name, number);
    api.constants.push({ name, value: number, comment: comment(before ?? after) });
  }
}

function readEnums(text, comment, api) {
  for (const [, index, name, body] of text.matchAll(/@(\d+)@\s*typedef enum (\w+) \{([^}]*)\}/g)) {
    const values = [...body.matchAll(/(\w+) = (\d+),?\s*@<(\d+)@/g)].map(([, name, value, index]) => {
      api.numbers.set(name, Number(value));
      return { name, value: Number(value), comment: comment(index) };
    });
    if (values.length !== body.match(/THUD_/g).length)
      throw new Error(`each value of ${name} needs a number and a comment`);
    api.enums.set(name, { name, values, comment: comment(index) });
  }
}

function readStructs(text, comment, api) {
  for (const [, index, name, body] of text.matchAll(/@(\d+)@\s*typedef struct (\w+) \{([^}]*)\}/g)) {
    const members = [...body.matchAll(/\s*(?:@(\d+)@)?([^;@]+);\s*(?:@<(\d+)@)?/g)].map(([, before, text, after]) => ({
      ...declaration(text, api),
      comment: comment(before ?? after),
    }));
    api.structs.set(name, { name, members, comment: comment(index) });
  }
}

function readFunctions(text, comment, api) {
  const found = [...text.matchAll(/@(\d+)@\s*THUD_API ([^(]+)\(([^;]*)\);/g)];
  if (found.length !== text.split("THUD_API").length - 1) throw new Error("each THUD_API function needs a comment");
  for (const [, index, head, list] of found) {
    const result = declaration(head, api);
    const parameters = list === "void" ? [] : list.split(",").map((text) => declaration(text, api));
    api.functions.set(result.name, {
      name: result.name,
      result: { ...result, name: "result" },
      parameters,
      comment: comment(index),
    });
  }
}

/** The size and alignment of one element of a declaration. */
export function measure(api, { type, pointer }) {
  const size = pointer ? POINTER_SIZE : api.enums.has(type) ? 4 : SCALAR_SIZES[type];
  if (size) return { size, alignment: size };
  const struct = api.structs.get(type);
  if (!struct) throw new Error(`the size of ${type} is unknown`);
  return layOut(api, struct);
}

/** Gives each member an `offset`, and the struct its `size` and `alignment`. */
export function layOut(api, struct) {
  if (struct.size) return struct;
  const roundUp = (size, alignment) => Math.ceil(size / alignment) * alignment;
  let end = 0;
  struct.alignment = 1;
  for (const member of struct.members) {
    const { size, alignment } = measure(api, member);
    member.offset = roundUp(end, alignment);
    end = member.offset + size * (member.length ?? 1);
    struct.alignment = Math.max(struct.alignment, alignment);
  }
  struct.size = roundUp(end, struct.alignment);
  return struct;
}

/** Each function also gets a `frame`: one struct of its parameters and its result, through which JavaScript calls it. */
export function readHeaders(folder) {
  const api = { constants: [], enums: new Map(), structs: new Map(), functions: new Map(), numbers: new Map() };
  const comments = [];
  const texts = headerTexts(folder).map((text) => liftComments(text, comments));
  for (const read of [readConstants, readEnums, readStructs, readFunctions])
    for (const text of texts) read(text, (index) => comments[index] ?? "", api);
  for (const struct of api.structs.values()) layOut(api, struct);
  for (const call of api.functions.values()) {
    const returns = call.result.type !== "void";
    call.frame = layOut(api, { members: returns ? [...call.parameters, call.result] : call.parameters });
  }
  return api;
}
