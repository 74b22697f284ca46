import { useLayoutEffect, useState } from "preact/hooks";

/** A value that outlives components. Those that `use` it render again when it changes. */
export function atom<Value>(initial: Value) {
  let value = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next: Value): void {
      value = next;
      for (const listener of listeners) listener();
    },
    use(): Value {
      const [, show] = useState(value);
      useLayoutEffect(() => {
        const listener = () => show(() => value);
        listener();
        listeners.add(listener);
        return () => void listeners.delete(listener);
      }, []);
      return value;
    },
  };
}
