// Writes a method or a function for each public call. What a parameter is for follows from its type and its neighbours.
import { plus } from "./marshal.js";
import { OMITTED, WRAPPED, bare, bitsIn, camel, doc, isHandle, placeOf, typeName } from "./rules.js";

// The room that a list of results gets at first. A call that finds more is made again.
const LIST_BYTES = 65536;

const slotOf = ({ offset }) => plus("$at", offset);
const cell = (parameter) => `U32[(${slotOf(parameter)}) >> 2]`;

class Binding {
  signature = [];
  before = [];
  /** What the call gives: its `type`, the expression for its `value`, and the type of the `out` that it can reuse. */
  output = undefined;

  constructor(marshal, call) {
    Object.assign(this, { marshal, api: marshal.api, call, place: placeOf(marshal.api, call) });
    this.invoke = `engine.${bare(call.name)}($at); check();`;
    const rest = [...call.parameters];
    while (rest.length) this.take(rest.shift(), rest);
    this.takeResult();
  }

  take(parameter, rest) {
    const { type, pointer, isConst, length } = parameter;
    const takeNext = (name) => (rest[0]?.name === name ? rest.shift() : undefined);
    if (this.place.implied.includes(parameter)) this.takeThis(parameter);
    else if (type === "thud_allocator") this.before.push(`${cell(parameter)} = 0;`);
    else if (type === "thud_error") this.before.push(`${cell(parameter)} = failure;`);
    else if (type === "void" && WRAPPED.test(this.call.name)) this.takeValue({ ...parameter, type: "size_t" });
    else if (length) this.giveNumbers(parameter, slotOf(parameter), length);
    else if (!pointer) this.takeValue(parameter);
    else if (isConst && rest[0]?.name === "count") this.takeList(parameter, rest.shift());
    else if (isConst) this.takePointer(parameter);
    else if (rest[0]?.name === "capacity") this.giveList(parameter, rest.shift(), takeNext("count"));
    else if (this.inputCount) this.giveForEach(parameter);
    else this.givePointer(parameter);
  }

  takeThis(parameter) {
    const address = /Never an error/.test(this.call.comment) ? "$world.pointer" : "$world.address()";
    const isWorld = parameter.type === "thud_world";
    this.before.push(
      isWorld ? `${cell(parameter)} = ${address};` : this.marshal.store(parameter, slotOf(parameter), "this", '"this"'),
    );
  }

  takeValue(parameter) {
    const name = camel(parameter.name);
    const { comment, parameters } = this.call;
    const item = {
      ...parameter,
      bits: parameter.type === "uint32_t" && parameter === parameters.at(-1) && bitsIn(comment),
    };
    const nullable = comment.includes(`A null ${parameter.name}`) ? " | null" : "";
    this.signature.push({ name, type: this.marshal.typeOf(item, "in") + nullable });
    this.before.push(
      this.marshal.blank(item.type, slotOf(item)),
      this.marshal.store(item, slotOf(item), name, `"${name}"`),
    );
  }

  takeList(parameter, count) {
    const name = camel(parameter.name);
    this.signature.push({ name, type: this.marshal.listType(parameter.type) });
    const copy = this.marshal.storeList(parameter.type, slotOf(parameter), name, `"${name}"`, "$count");
    this.before.push(`let $count; ${copy} ${cell(count)} = $count;`);
    this.inputCount = "$count";
  }

  // A definition that is left out is the defaults, and one that changes something starts from how that is now.
  takePointer(parameter) {
    const { marshal, call } = this;
    const { type } = parameter;
    const name = camel(parameter.name);
    const getter = call.name.endsWith("_set_def") && this.api.functions.get(call.name.replace("_set_", "_get_"));
    const nullable = /NULL/.test(call.comment)
      ? parameter === call.parameters.findLast((other) => other.isConst && other.pointer) && type !== "thud_draw"
      : type === "thud_filter";
    const optional = !getter && marshal.hasDefaults(type);
    this.signature.push({
      name,
      type: marshal.typeOf({ type }, "in") + (nullable ? " | null" : ""),
      optional: optional || nullable,
    });
    const start = getter
      ? `const $now = reserve(${getter.frame.size}); U8.copyWithin($now, $at, ${slotOf(parameter)});
         engine.${bare(getter.name)}($now); check(); const $to = $now + ${getter.result.offset}; ${cell(parameter)} = $to;`
      : `const $to = pointTo(${slotOf(parameter)}, ${marshal.sizeOf(type)}); ${marshal.blank(type, "$to")}`;
    const store = `{ ${start} ${marshal.store({ type }, "$to", optional ? `${name} === undefined ? {} as never : ${name}` : name, `"${name}"`)} }`;
    this.before.push(
      nullable ? `if (${name} ${optional ? "===" : "=="} null) ${cell(parameter)} = 0; else ${store}` : store,
    );
  }

  giveNumbers({ type }, at, count) {
    const view = type === "float" ? "Float32Array" : "Float64Array";
    this.output = {
      generic: `<Out extends NumberList = ${view}>`,
      type: "Out",
      out: "Out",
      value: `read${type === "float" ? "Floats" : "Doubles"}(${at}, ${count}, out ?? (new ${view}(${count}) as NumberList as Out))`,
    };
  }

  giveElements(type, count) {
    const { marshal } = this;
    const list = `${marshal.typeOf({ type }, "out")}[]`;
    const value = `readList($list, ${count}, ${marshal.sizeOf(type)}, ${marshal.elementReader(type)}, $world, out) as ${list}`;
    this.output = { type: list, out: list, value };
  }

  giveList(parameter, capacity, count) {
    const size = this.marshal.sizeOf(parameter.type);
    const room = (capacityText) =>
      `$list = pointTo(${slotOf(parameter)}, ${capacityText} * ${size}); ${cell(capacity)} = ${capacityText};`;
    const first = Math.floor(LIST_BYTES / size);
    if (count) {
      // Such a call changes the world, so it can't be made again. It gives at most one result for each body.
      this.before.push(
        `const $most = $world.stats().bodies, $total = pointTo(${slotOf(count)}, 4); const ${room("$most")}`,
      );
      this.giveElements(parameter.type, "U32[$total >> 2]!");
      return;
    }
    this.before.push(`let ${room(first)}`);
    if (this.call.result.type !== "size_t") return; // the result points at the list
    this.invoke += `const $total = ${cell(this.call.result)}!; if ($total > ${first}) { ${room("$total")} ${this.invoke} }`;
    this.giveElements(parameter.type, "$total");
  }

  giveForEach(parameter) {
    const each = parameter.type === "float" ? Number(/(\d+) floats for each/.exec(this.call.comment)[1]) : 1;
    this.before.push(
      `const $list = pointTo(${slotOf(parameter)}, $count * ${each * this.marshal.sizeOf(parameter.type)});`,
    );
    if (parameter.type === "float") this.giveNumbers(parameter, "$list", `${each} * $count`);
    else this.giveElements(parameter.type, "$count");
  }

  givePointer(parameter) {
    const { marshal, call } = this;
    const item = { type: parameter.type };
    const type = marshal.typeOf(item, "out");
    this.before.push(`const $value = pointTo(${slotOf(parameter)}, ${marshal.sizeOf(item.type)});`);
    if (parameter === call.parameters[0]) {
      // The subject of the call, which it changes.
      const name = camel(parameter.name);
      this.signature.push({ name, type });
      this.before.push(marshal.blank(item.type, "$value"), marshal.store(item, "$value", name, `"${name}"`));
      this.output = { type, value: marshal.load(item, "$value", name) };
    } else {
      const value = marshal.load(item, "$value", "out");
      this.output = { type, value, out: `Partial<${type}>` };
      if (call.result.type === "bool")
        Object.assign(this.output, { type: `${type} | null`, value: `U8[${slotOf(call.result)}] ? ${value} : null` });
    }
  }

  takeResult() {
    const { marshal, call } = this;
    const item = { ...call.result, name: call.name };
    if (this.output || item.type === "void" || item.type === "thud_result") return;
    const type = marshal.typeOf(item, "out");
    const made = call.name.endsWith("_create");
    if (marshal.isFilled(item))
      this.output = { type, value: marshal.load(item, slotOf(item), "out"), out: `Partial<${type}>` };
    else if (made && item.type === "thud_shape")
      this.output = { type, value: `takeShape(${slotOf(item)}, $world, true, Shape)` };
    else if (!isHandle(this.api, item.type)) this.output = { type, value: marshal.load(item, slotOf(item)) };
    else
      this.output = {
        type: made ? type : `${type} | null`,
        value: marshal.load(item, slotOf(item)) + (made ? "!" : ""),
      };
  }

  code() {
    const { call, place, output, signature } = this;
    const parameters = signature.map(({ name, type, optional }, i) =>
      optional && signature.slice(i).every((later) => later.optional) ? `${name}?: ${type}` : `${name}: ${type}`,
    );
    if (output?.out) parameters.push(`out?: ${output.out}`);
    const wrapped = WRAPPED.test(call.name);
    const name = wrapped ? camel(`raw_${bare(call.name).replace("world_", "")}`) : place.name;
    const world = place.owner === "thud_world" ? "this as WorldCalls as World" : place.owner ? "this.world" : "null";
    const unchecked = place.owner === "thud_world" && !place.implied.length;
    return `${wrapped ? "/** @internal */\n" : doc(this.api, call.comment)}${place.owner ? "" : "export function "}${name}${output?.generic ?? ""}(${parameters.join(", ")}): ${output?.type ?? "void"} {
const $world = ${world}; ${unchecked ? "$world.address();" : ""}
const $at = enter(${call.frame.size});
try {
${this.before.filter(Boolean).join("\n")}
${this.invoke}
${output ? `return ${output.value};` : ""}
} finally { leave($at); }
}\n`;
  }
}

/** A body or a joint is an id. A character or a vehicle is a role of a body. */
function emitHandle(api, { name, comment, members: [member] }, methods) {
  const type = typeName(name);
  const isRole = member.type === "thud_body";
  const reader = isRole
    ? `const body = readBody(at, world); return body && roleOf(body, ${type}, roles${type});`
    : `return world && world.${bare(name)}Handles.read(at);`;
  return `${doc(api, comment)}export class ${type} extends ${isRole ? "Role" : "Handle"} {
/** @internal */ static readonly noun = "${bare(name)}";
${methods}}
${isRole ? `const roles${type} = new WeakMap<Body, ${type}>();` : ""}
function read${type}(at: number, world: Owner): ${type} | null { ${reader} }\n`;
}

export function emitCalls(marshal) {
  const { api } = marshal;
  const bindings = [...api.functions.values()]
    .filter(({ name }) => !OMITTED.test(name))
    .map((call) => {
      try {
        return new Binding(marshal, call);
      } catch (cause) {
        throw new Error(`cannot bind ${call.name}()`, { cause });
      }
    });
  const codeOf = (owner) =>
    bindings
      .filter(({ place }) => place.owner === owner)
      .map((binding) => binding.code())
      .join("\n");
  const handles = [...api.structs.values()].filter(({ name }) => isHandle(api, name));
  return `${handles.map((struct) => emitHandle(api, struct, codeOf(struct.name))).join("\n")}
/** A shape, which any number of bodies can share. One that a world made lasts until that world is disposed of. */
export class Shape extends ShapeData {\n${codeOf("thud_shape")}}
function readShape(at: number, world: Owner): Shape { return takeShape(at, world, false, Shape); }\n
/** The calls on a world that follow the C API one for one. */
export abstract class WorldCalls {\n${codeOf("thud_world")}}\n
${codeOf(undefined)}`;
}
