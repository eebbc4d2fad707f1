/** For a record written out in full, which has no keys but those of its type. */
export const keysOf = <Key extends string>(record: Partial<Record<Key, unknown>>) => Object.keys(record) as Key[];
