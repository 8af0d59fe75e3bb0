// Has the server solve the couplings that previews start from, first the coarse and then the fine.
// They share the cores with the verdicts, which come first unless the slider has been moved.
import { POLL_MS, retrying, sleep } from "./waiting.js";

const HEAD_START_MS = 1200; // how long the verdicts wait for the coarse couplings

/**
 * `headStart` resolves when the verdicts may begin, and `finished` after the last coupling.
 * @param {Shown["prepare"]} couplings
 * @param {(eps: number) => Promise<unknown>} solve
 * @param {{ wanted(): boolean, complete(): boolean, dragged(): boolean }} page
 */
export function preparePreviews(couplings, solve, { wanted, complete, dragged }) {
  // Two requests are out at most. Each of `permissions` says when one of them may be sent.
  const solveAll = ([...left], /** @type {(() => boolean)[]} */ permissions) =>
    Promise.all(
      permissions.map(async (permitted) => {
        while (left.length && wanted()) {
          if (!permitted()) {
            await sleep(POLL_MS);
            continue;
          }
          const eps = left.shift();
          // Without its previews a drag is slower but still right, so a failure is not announced.
          await retrying(async () => wanted() && solve(eps)).catch(() => {});
        }
      }),
    );
  const headStartEnds = performance.now() + HEAD_START_MS;
  const coarse = solveAll(couplings?.coarse ?? [], [
    () => true,
    () => performance.now() < headStartEnds || complete(),
  ]);
  const finished = coarse.then(async () => {
    await solveAll(couplings?.fine ?? [], [() => dragged() || complete(), complete]);
  });
  return { headStart: Promise.race([coarse, sleep(HEAD_START_MS)]), finished };
}
