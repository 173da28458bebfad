// Writes the TypeScript that carries one value into WebAssembly's memory or out of it, and that value's type.
// In the code that it writes, `$world` is the world of the call, or null.
import { measure } from "./headers.js";
import { BIGINTS, bare, isHandle, typeName, words } from "./rules.js";

const LISTS = { float: "Floats", uint32_t: "Integers", bool: "Flags" };

export const plus = (at, offset) => (offset ? `${at} + ${offset}` : at);

export class Marshal {
  /** The structs that need a writer, and those that need a reader. They grow as code is written. */
  written = new Set();
  read = new Set();

  constructor(api) {
    this.api = api;
  }

  sizeOf(type) {
    return measure(this.api, { type }).size;
  }

  hasDefaults(type) {
    return this.api.functions.has(type.replace(/_def$/, "_defaults"));
  }

  /** The words that index an array whose length is an enum's count. */
  keysOf({ bound }) {
    const owner = [...this.api.enums.values()].find(({ values }) => values.some(({ name }) => name === bound));
    return owner && { type: typeName(owner.name), words: words(owner).map(({ word }) => word) };
  }

  /** A struct that goes both ways has two types. Which do is known only at the end, so this leaves a mark. */
  structType(type, direction) {
    return `«${direction} ${type}»`;
  }

  resolveTypes(code) {
    return code.replace(/«(in|out) (\w+)»/g, (_, direction, type) => {
      const name = typeName(type);
      if (!this.written.has(type) || !this.read.has(type)) return name;
      if (type.endsWith("_def")) return direction === "in" ? name : `Full${name}`;
      return direction === "in" ? `${name}Like` : name;
    });
  }

  /** The TypeScript type of a declaration, going "in" or "out". */
  typeOf(item, direction) {
    const { type, length, bits, name } = item;
    if (length) {
      const element = this.typeOf({ type }, direction);
      const keys = this.keysOf(item);
      if (keys)
        return direction === "in" ? `Partial<Record<${keys.type}, ${element}>>` : `Record<${keys.type}, ${element}>`;
      return type === "uint8_t" ? "Uint8Array" : direction === "in" ? `ArrayLike<${element}>` : `${element}[]`;
    }
    if (bits && direction === "in") return `number | readonly ${typeName(bits)}[]`;
    if (type === "char") return "string";
    if (type === "bool") return "boolean";
    if (type === "uint64_t" && BIGINTS.test(name)) return direction === "in" ? "number | bigint" : "bigint";
    if (type === "thud_body" && direction === "in") return "BodyLike";
    if (this.api.enums.has(type) || type === "thud_shape" || isHandle(this.api, type)) return typeName(type);
    return this.api.structs.has(type) ? this.structType(type, direction) : "number";
  }

  listType(type) {
    if (type === "thud_vec3") return "Points";
    if (type === "bool") return "ArrayLike<boolean | number>";
    if (LISTS[type]) return "ArrayLike<number>";
    return `readonly (${this.typeOf({ type }, "in")}${isHandle(this.api, type) ? " | null" : ""})[]`;
  }

  /** Gives a struct its defaults. */
  blank(type, at) {
    if (this.hasDefaults(type)) return `engine.${bare(type).replace(/_def$/, "_defaults")}(${at});`;
    if (!this.api.structs.has(type) || isHandle(this.api, type) || /^thud_(vec3|quat|shape)$/.test(type)) return "";
    this.written.add(type);
    return `blank${typeName(type)}(${at});`;
  }

  /** Statements that check `value` and store it. `label` names it in messages. */
  store(item, at, value, label) {
    const { type, length, bits } = item;
    if (length) return this.storeArray(item, at, value, label);
    if (bits) return `writeBits(${at}, ${value}, ${label}, ${typeName(bits)});`;
    if (this.api.enums.has(type)) return `writeWord(${at}, ${value}, ${label}, ${typeName(type)});`;
    // In line, since a float that is passed to a function may be boxed.
    const check = `if (typeof ${value} !== "number") throw wrongType(${label}, ${value}, "a number");`;
    if (type === "float") return `${check} F32[(${at}) >> 2] = ${value};`;
    if (type === "double") return `${check} F64[(${at}) >> 3] = ${value};`;
    const scalar = { bool: "Bool", int32_t: "Int32", uint32_t: "Uint32", size_t: "Uint32", uint64_t: "Uint64" }[type];
    if (scalar) return `write${scalar}(${at}, ${value}, ${label});`;
    if (isHandle(this.api, type)) return `writeHandle(${at}, ${value}, ${label}, $world, ${typeName(type)});`;
    if (type === "thud_shape") return `writeShape(${at}, ${value}, ${label});`;
    if (!this.api.structs.has(type)) throw new Error(`cannot pass a ${type} to the engine`);
    this.written.add(type);
    return `write${typeName(type)}(${at}, ${value}, ${label}${/^thud_(vec3|quat)$/.test(type) ? "" : ", $world"});`;
  }

  storeArray(item, at, value, label) {
    const { type, length } = item;
    const size = this.sizeOf(type);
    const keys = this.keysOf(item);
    if (type === "uint8_t") return `writeBytes(${at}, ${value}, ${label}, ${length});`;
    if (!keys)
      return `checkShortList(${value}, ${label}, ${length}); clear(${at}, ${size * length});
        for (let i = 0; i < ${value}.length; i++) { const item = ${value}[i]!; ${this.store({ type }, `${at} + ${size} * i`, "item", label)} }`;
    const stores = keys.words.map(
      (word, i) =>
        `if (${value}.${word} !== undefined) { ${this.store({ type }, plus(at, i * size), `${value}.${word}`, `"${word}"`)} }`,
    );
    return `checkKeys(${value}, ${label}, ${keys.type});\n${stores.join("\n")}`;
  }

  /** Statements that copy a list into scratch memory, store its address at `at`, and set the variable `count`. */
  storeList(type, at, value, label, count) {
    const copy = type === "thud_vec3" ? "Points" : LISTS[type];
    if (copy) return `${count} = write${copy}(${at}, ${value}, ${label});`;
    const size = this.sizeOf(type);
    return `${count} = lengthOf(${value}, ${label});
      for (let i = 0, item = pointTo(${at}, ${count} * ${size}); i < ${count}; i++, item += ${size}) {
        ${this.blank(type, "item")} ${this.store({ type }, "item", `${value}[i]!`, label)}
      }`;
  }

  /** Whether a value is an object that a reader fills, so that it can be reused. */
  isFilled({ type, length }) {
    return Boolean(length) || (this.api.structs.has(type) && type !== "thud_shape" && !isHandle(this.api, type));
  }

  /** An expression for the value at `at`, which reuses the object `out` if there is one. */
  load(item, at, out = "undefined") {
    const { type, length, name } = item;
    if (length) return this.loadArray(item, at, out);
    if (this.api.enums.has(type)) return `${typeName(type)}Words[I32[(${at}) >> 2]!]!`;
    const view = { float: "F32", int32_t: "I32", uint32_t: "U32", size_t: "U32" }[type];
    if (view) return `${view}[(${at}) >> 2]!`;
    if (type === "double") return `F64[(${at}) >> 3]!`;
    if (type === "bool") return `U8[${at}] !== 0`;
    if (type === "char") return `readText(I32[(${at}) >> 2]!)`;
    if (type === "uint64_t") return `read${BIGINTS.test(name) ? "Big" : ""}Uint64(${at})`;
    if (type === "thud_shape" || isHandle(this.api, type)) return `read${typeName(type)}(${at}, $world)`;
    if (!this.api.structs.has(type)) throw new Error(`cannot take a ${type} from the engine`);
    this.read.add(type);
    return `read${typeName(type)}(${at}, ${/^thud_(vec3|quat)$/.test(type) ? "" : "$world, "}${out})`;
  }

  loadArray(item, at, out) {
    const { type, length } = item;
    if (type === "uint8_t") return `readBytes(${at}, ${length}, ${out})`;
    const keys = this.keysOf(item);
    const rest = `${this.sizeOf(type)}, ${this.elementReader(type)}, $world, ${out}`;
    return keys ? `readRecord(${at}, ${keys.type}Words, ${rest})` : `readList(${at}, ${length}, ${rest})`;
  }

  /** The name of a function that reads one element of a list. */
  elementReader(type) {
    this.load({ type }, "");
    return { float: "readFloat", double: "readDouble", thud_vec3: "readPoint" }[type] ?? `read${typeName(type)}`;
  }
}
