// One registry for all worlds. V8 in node 20 stops calling every registry back once one with work to do is collected.

interface Watcher<Note> {
  collected(note: Note): void;
}

const registry = new FinalizationRegistry<{ watcher: Watcher<unknown>; note: unknown }>(({ watcher, note }) =>
  watcher.collected(note),
);

/** @internal Tells `watcher` some time after `target` is collected. `note` must not hold the target. */
export function watch<Note>(target: object, watcher: Watcher<Note>, note: Note): void {
  registry.register(target, { watcher, note });
}
