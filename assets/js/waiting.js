// Pauses, and requests that are tried again.

export const POLL_MS = 100; // between looks at whether something may go on
export const RETRY_MS = 1000;
export const MOST_TRIES = 3;

export const sleep = (/** @type {number} */ ms) => new Promise((wake) => setTimeout(wake, ms));

/**
 * What the request resolves to. After the last failed try, this rejects as the request did.
 * @type {<T>(request: () => Promise<T>) => Promise<T>}
 */
export async function retrying(request) {
  for (let tries = 1; tries < MOST_TRIES; tries++) {
    try {
      return await request();
    } catch {
      await sleep(RETRY_MS);
    }
  }
  return request();
}
