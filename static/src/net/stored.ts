export interface Stored<T> {
  read: () => T | undefined;
  write: (value: T | undefined) => void;
}

/** A value in the browser's storage. Where storage is blocked, as in some frames, it lasts as long as the page. */
export function stored<T>(area: "localStorage" | "sessionStorage", name: string): Stored<T> {
  const key = `rapt.${name}`;
  let inMemory: T | undefined;
  return {
    read() {
      try {
        const json = window[area].getItem(key);
        return json === null ? inMemory : (JSON.parse(json) as T);
      } catch {
        return inMemory;
      }
    },
    write(value) {
      try {
        if (value === undefined) window[area].removeItem(key);
        else window[area].setItem(key, JSON.stringify(value));
      } catch {
        inMemory = value;
      }
    },
  };
}
