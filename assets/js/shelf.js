// The files of the visitor's own tour, which the browser keeps so that they outlast the server.

const STORE = "files";
let database;

// An IndexedDB request as a promise.
const done = (request) =>
  new Promise((resolve, reject) =>
    Object.assign(request, {
      onsuccess: () => resolve(request.result),
      onerror: () => reject(request.error),
    }),
  );

async function store() {
  database ??= done(
    Object.assign(indexedDB.open("eigenlens"), {
      onupgradeneeded: ({ target }) => target.result.createObjectStore(STORE),
    }),
  );
  return (await database).transaction(STORE, "readwrite").objectStore(STORE);
}

export const shelved = async (token) => done((await store()).get(token));

// Drops the files that are not `wanted`, and copies from the server those of `onHand` that the
// browser lacks. The server gives back only files that this browser uploaded.
export async function shelve(wanted, onHand) {
  const held = await done((await store()).getAllKeys());
  for (const token of held.filter((each) => !wanted(each)))
    await done((await store()).delete(token));
  for (const token of onHand.filter((each) => !held.includes(each))) {
    const response = await fetch(`api/upload/${token}`),
      content = await response.blob();
    if (response.ok) await done((await store()).put(content, token));
  }
}
