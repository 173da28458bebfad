// How C's names and comments read in JavaScript, and the few places where the package departs from the headers.

/** Calls that the package makes needless, or makes itself. */
export const OMITTED = /^thud_(\w+_defaults|world_(create|error|events)|shape_(retain|release))$/;

/** Calls that src/world.ts wraps. They are generated as internal methods whose names start with `raw`. */
export const WRAPPED = /^thud_world_(destroy|step|advance|(snapshot|save)(_size)?|restore|load|forget_snapshots)$/;

/** Members that mean nothing to JavaScript. They keep their defaults. */
export const HIDDEN = /^(tag|allocator|jobs|threads|error|on_error|before_step|(\w+_)?context|v1_space)$/;

/** What a member is when left out, in a struct that has no defaults function and where zero would be of no use. */
export const BLANKS = {
  thud_transform: { rotation: "IDENTITY", scale: "ONE" },
  thud_part: { transform: "{}" },
  thud_ray: { length: "Infinity" },
  thud_draw: { flags: "DrawFlag.shapes" },
};

/** The other 64-bit numbers are counts and indices, which a double holds. */
export const BIGINTS = /^(scene_id|thud_world_hash)$/;

const RENAMED = {
  thud_event: "WorldEvent",
  thud_result: "ErrorCode",
  thud_character_of: "asCharacter",
  thud_move_start: "startMove",
  thud_move_cancel: "cancelMove",
  thud_move_get_state: "getMoveState",
  thud_body_draw_matrices: "drawMatrices",
};

export const camel = (name) => name.toLowerCase().replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const capital = (name) => name[0].toUpperCase() + name.slice(1);
export const bare = (name) => name.replace(/^thud_/i, "");
export const typeName = (name) => RENAMED[name] ?? capital(camel(bare(name)));

export const isHandle = (api, type) => /^Names a /.test(api.structs.get(type)?.comment ?? "");

/** The values of an enum as JavaScript spells them: without the words that they all start with. */
export function words({ values }) {
  let prefix = values[0].name;
  while (!prefix.endsWith("_") || !values.every(({ name }) => name.startsWith(prefix))) prefix = prefix.slice(0, -1);
  return values
    .filter(({ name }) => !name.endsWith("_COUNT"))
    .map((value) => ({ ...value, word: camel(value.name.slice(prefix.length).replace(/^ERROR_/, "")) }));
}

/** The enum whose bits a comment speaks of. */
export const bitsIn = (comment) => /::(thud_\w+) bits/.exec(comment)?.[1];

/** The class that a call is a method of, if any; the parameters that `this` supplies; and its name there. */
export function placeOf(api, { name, parameters: [first, second], parameters, result }) {
  const made = /^thud_(\w+)_create$/.exec(name);
  const short = (type) => RENAMED[name] ?? camel(made ? `create_${made[1]}` : bare(name).replace(`${bare(type)}_`, ""));
  const hasWorld = first?.type === "thud_world";
  if (hasWorld && second && !second.pointer && isHandle(api, second.type) && !name.startsWith("thud_world_"))
    return { owner: second.type, implied: [first, second], name: short(second.type) };
  if (hasWorld) return { owner: "thud_world", implied: [first], name: short("thud_world") };
  // A world owns the shapes that it makes, so that disposing of it frees them.
  if (result.type === "thud_shape" && parameters.some(({ type }) => type === "thud_allocator"))
    return { owner: "thud_world", implied: [], name: short("thud_world") };
  if (first?.type === "thud_shape") return { owner: "thud_shape", implied: [first], name: short("thud_shape") };
  return { implied: [], name: camel(bare(name)) };
}

// C reports failure in values and fills the caller's arrays. JavaScript throws, and returns arrays.
const REWORDINGS = [
  [/ ?Gives a null handle on failure\.| ?Here and below, `error` may be NULL\.| Both pointers may be NULL\./g, ""],
  [/; (all )?zeros? for (a bad handle|an invalid one)|, and gives zeros/g, ""],
  [/If so, fills `\w+`, which may be NULL\./, "Gives its details if so, and otherwise null."],
  [/Writes up to `capacity` wheels, .*/, ""],
  [/ ?Writes up to `capacity`, and gives how many there are\./, ""],
  [/Writes the `capacity` that come first/, "They come"],
  [/Writes the (\w+) `capacity` in order/, "The $1 comes first"],
  [/Writes up to `capacity` (of )?(.*?),? and (gives )?how many( there are)?( in all)?( to `count`)?/, "Gives $2"],
  [/, and gives how many there are in all| Gives how many rays hit\./, ""],
  [/each of `count` rays, in `hits\[i\]`/, "each ray; a miss has a null `body`"],
  [/ Their shapes last .*|: zero for another kind of shape| The shape in it is borrowed from the body\./g, ""],
  [/, or a pointer cast through `uintptr_t`|, for C\+\+ .*literals|, as OpenGL takes it/, ""],
  [/Zero, or `vertex_count`\./, ""],
  [/::thud_world_def::before_step/, "`World.beforeStep`"],
  [/\bNULL\b/g, "null"],
  [/\bINFINITY\b/g, "Infinity"],
];

function jsName(api, name) {
  const call = api.functions.get(name);
  if (call) {
    const place = placeOf(api, call);
    return `${place.owner ? `${typeName(place.owner)}.` : ""}${place.name}()`;
  }
  if (name.startsWith("thud_")) return typeName(name);
  const value = [...api.enums.values()].flatMap(words).find((value) => value.name === name);
  return value ? `"${value.word}"` : bare(name);
}

/** A header's comment as a JSDoc line. */
export function doc(api, comment) {
  const text = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), comment)
    .replace(/`[a-z_]+`/g, (name) => (name.startsWith("`thud_") ? name : camel(name)))
    .replace(/::(thud_\w+)::(\w+)/g, (_, type, member) => `\`${typeName(type)}.${camel(member)}\``)
    .replace(/`thud_body_` functions/, "the methods of `Body`")
    .replace(/(?:::)?\b(thud_\w+)(?:\(\))?/gi, (_, name) => `\`${jsName(api, name)}\``);
  return `/** ${text.trim()} */\n`;
}
