/** Does the work once for each key. A failure is forgotten, so that the next call tries again. */
export function remembered<Key, Value>(work: (key: Key) => Promise<Value>): (key: Key) => Promise<Value> {
  const results = new Map<Key, Promise<Value>>();
  return (key) => {
    if (!results.has(key)) {
      const result = work(key);
      results.set(key, result);
      result.catch(() => results.delete(key));
    }
    return results.get(key) as Promise<Value>;
  };
}
