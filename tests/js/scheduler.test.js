import assert from "node:assert/strict";
import { test } from "node:test";
import { Scheduler } from "../../assets/js/scheduler.js";

const [AHEAD, LIVE, AT_REST, JUDGED, SHARPENED] = [0, 1, 2, 3, 4];
const LADDER = Array.from({ length: 21 }, (_, stop) => stop / 100);

// A scheduler that shows its first frame, on a clock and a server that the test drives.
async function opened(t, { reach = 0, prepare = undefined, ...first } = {}) {
  let now = 10_000;
  t.mock.timers.enable({ apis: ["setTimeout"] });
  t.mock.method(performance, "now", () => now);
  const [open, painted, panels, banners, faults] = [[], [], [], [], []];
  const pass = async (ms = 0) => {
    await new Promise(setImmediate);
    for (let gone = 0; gone < ms; gone += 5) {
      now += 5;
      t.mock.timers.tick(5);
      await new Promise(setImmediate);
    }
  };
  const scheduler = new Scheduler();
  scheduler.connect(
    {
      frame: (request, signal) =>
        new Promise((resolve, reject) => open.push({ ...request, signal, resolve, reject })),
      changed() {},
      prepare,
    },
    {
      ladder: () => LADDER,
      belowFold: () => false,
      changed() {},
      showRegions: () => false,
      showReadings() {},
      showTexts() {},
      showPanels: (shown) => panels.push(...Object.keys(shown)),
      showFault: (error) => error && faults.push(error.message),
      showBanner: (message) => banners.push(message),
      painted: ({ shown }) => painted.push(shown.eps),
    },
  );
  // Answers the oldest open request, and returns it.
  async function answer({ shown, ...rest } = {}) {
    const request = open.shift(),
      whole = request.paces.includes(LIVE) && { regions: {}, patch: {} };
    request.resolve({
      shown: { eps: Number(request.query.eps), reach, rank: 3, ...shown },
      panels: {},
      texts: {},
      ...whole,
      ...rest,
    });
    await pass();
    return request;
  }
  async function reply(frame) {
    open.shift().resolve(frame);
    await pass();
  }
  scheduler.change({ eps: "0.1", k: "10" });
  assert.equal((await answer(first)).first, true);
  return { scheduler, open, painted, panels, banners, faults, pass, answer, reply };
}

test("one request is in flight, and then the latest settings go", async (t) => {
  const { scheduler, open, painted, answer } = await opened(t);
  for (const eps of ["0.11", "0.12", "0.13"]) scheduler.change({ eps });
  assert.equal(open.length, 1);
  await answer();
  assert.equal(scheduler.settled(), false);
  await answer();
  assert.deepEqual([painted, open, scheduler.settled()], [[0.1, 0.11, 0.13], [], true]);
});

test("a change to the same settings asks for nothing", async (t) => {
  const { scheduler, open, pass } = await opened(t);
  scheduler.change({ eps: "0.1", absent: null });
  await pass(500);
  assert.deepEqual(open, []);
});

test("a slow request is dropped once the settings stand still, and its reply is ignored", async (t) => {
  const { scheduler, open, painted, pass, answer } = await opened(t);
  scheduler.change({ eps: "0.11" });
  scheduler.change({ eps: "0.12" });
  await pass(590);
  assert.equal(open.length, 1);
  await pass(20);
  assert.deepEqual(
    open.map(({ signal }) => signal.aborted),
    [true, false],
  );
  await answer();
  await answer();
  assert.deepEqual(painted, [0.1, 0.12]);
});

test("a move of eps continues the shown vector, and adopts the rank that Python found", async (t) => {
  const { scheduler, open, answer } = await opened(t);
  scheduler.change({ eps: "0.11" });
  const request = await answer({ shown: { rank: 4, flip: true } });
  assert.deepEqual([request.query.rank, request.came_from], ["3", [0.1, null]]);
  assert.deepEqual([scheduler.state, open], [{ eps: "0.11", k: "10", rank: "4", flip: "1" }, []]);
});

test("frames are fetched ahead within reach, the way of the drag first, and paint at once", async (t) => {
  const { scheduler, open, painted, pass, answer } = await opened(t, { reach: 2 });
  await pass(250);
  const fetched = [];
  while (open.length) fetched.push((await answer()).query.eps);
  assert.deepEqual(fetched, ["0.11", "0.12", "0.09", "0.08"]);
  scheduler.change({ eps: "0.12" });
  assert.deepEqual([painted, scheduler.caughtUp(), open[0].paces], [[0.1, 0.12], true, [LIVE]]);
});

test("another change discards the frames fetched ahead, even one still on its way", async (t) => {
  const { scheduler, open, pass, answer } = await opened(t, { reach: 2 });
  await pass(250);
  await answer();
  scheduler.change({ k: "20" });
  open.reverse();
  await answer();
  assert.equal((await answer()).ahead, true);
  assert.deepEqual([...scheduler.framesAhead.keys()], [0.1]);
});

test("a drag that outruns the frames fetched ahead gets the quick panels first", async (t) => {
  const { scheduler, pass, answer } = await opened(t, { reach: 2 });
  scheduler.change({ eps: "0.11" });
  assert.deepEqual((await answer()).paces, [AHEAD]);
  assert.equal(scheduler.settled(), false);
  await pass(150);
  assert.deepEqual([(await answer()).paces, scheduler.settled()], [[LIVE], true]);
});

test("slow panels wait until the settings stand still, and are asked for again if cancelled", async (t) => {
  const { open, panels, pass, reply } = await opened(t, { later: [AT_REST] });
  await pass(200);
  assert.deepEqual(open, []);
  await pass(30);
  await reply({ cancelled: true });
  await pass(110);
  assert.deepEqual(open[0].paces, [AT_REST]);
  await reply({ panels: { gallery: {} } });
  assert.deepEqual(panels, ["gallery"]);
});

test("a link or a scene gets its later panels without a pause", async (t) => {
  const { scheduler, open, pass, answer } = await opened(t);
  scheduler.go({ eps: "0.2", scene: "2" });
  await answer({ later: [AT_REST] });
  await pass(5);
  assert.deepEqual(open[0].paces, [AT_REST]);
});

test("verdicts come last, and are not shown on settings that have changed since", async (t) => {
  const { scheduler, open, panels, pass, reply } = await opened(t, { later: [AT_REST, JUDGED] });
  await pass(230);
  await reply({ panels: { gallery: {} } });
  assert.deepEqual([open[0].paces, scheduler.complete()], [[JUDGED], false]);
  scheduler.change({ rank: "4" });
  await reply({ panels: { findings: {} } });
  assert.deepEqual([panels, scheduler.complete()], [["gallery"], false]);
});

const FAILURES = {
  "no network": (request) => request.reject(new Error("no network")),
  "a fault of the server": (request) =>
    request.resolve({ regions: {}, patch: {}, error: { message: "The server failed." } }),
};

for (const [name, fail] of Object.entries(FAILURES)) {
  test(`with ${name}, each later pace is tried three times and then reported`, async (t) => {
    const later = [AT_REST, SHARPENED, JUDGED];
    const { scheduler, open, banners, pass } = await opened(t, { later });
    await pass(230);
    for (const [reported, pace] of later.entries()) {
      for (let tries = 0; tries < 3; tries++) {
        assert.deepEqual([open[0].paces, banners.length], [[pace], reported]);
        fail(open.shift());
        await pass(1010);
      }
    }
    assert.deepEqual([open.length, banners.length, scheduler.complete()], [0, 3, true]);
  });

  test(`after ${name}, a later pace that then comes is shown with no banner`, async (t) => {
    const { open, panels, banners, pass, reply } = await opened(t, { later: [AT_REST] });
    await pass(230);
    fail(open.shift());
    await pass(1010);
    await reply({ panels: { gallery: {} } });
    assert.deepEqual([panels, banners], [["gallery"], []]);
  });

  test(`after ${name}, frames ahead and the next scene are fetched when needed`, async (t) => {
    const { scheduler, open, painted, pass, answer } = await opened(t, { reach: 1 });
    await pass(250);
    scheduler.prepare({ eps: "0.2", scene: "2" });
    await pass();
    assert.equal(open.length, 2);
    open.splice(0).forEach(fail);
    await pass(500);
    scheduler.change({ eps: "0.11" });
    await answer();
    await pass(250);
    assert.equal((await answer()).query.eps, "0.12");
    open.splice(0);
    scheduler.go({ eps: "0.2", scene: "2" });
    await answer();
    assert.deepEqual(painted, [0.1, 0.11, 0.2]);
  });

  test(`${name} in a drag's quick request or in gradual work is reported`, async (t) => {
    const { scheduler, open, banners, faults, pass } = await opened(t, { reach: 2, again: {} });
    fail(open.shift());
    await pass(1010);
    open.shift()?.resolve({ shown: { eps: 0.1, reach: 2 }, regions: {}, patch: {} });
    await pass();
    scheduler.change({ eps: "0.11" });
    fail(open.shift());
    await pass();
    assert.equal(banners.length + faults.length, 2);
  });
}

test("a coupling for previews that fails is tried again, and holds up nothing", async (t) => {
  const tried = [];
  const prepare = async ({ eps }) => assert.fail(tried.push(eps));
  const shown = { prepare: { coarse: [1] } };
  const { open, pass } = await opened(t, { prepare, shown, reach: 1 });
  await pass(2100);
  assert.deepEqual([tried, open[0].paces], [["1", "1", "1"], [AHEAD]]);
});

test("a drag has the fine couplings solved without waiting for the verdicts", async (t) => {
  const solving = [];
  const prepare = ({ eps }) => new Promise(() => solving.push(eps));
  const shown = { prepare: { fine: [0.3, 0.2] } };
  const { scheduler, pass } = await opened(t, { prepare, shown, later: [JUDGED] });
  await pass(500);
  assert.deepEqual(solving, []);
  scheduler.change({ eps: "0.11" }, true, true);
  await pass(105);
  assert.deepEqual(solving, ["0.3"]);
});

test("the server is told when any slider made the change, so that it writes nothing", async (t) => {
  const { scheduler, answer } = await opened(t);
  scheduler.change({ k: "11" }, true, true);
  assert.equal((await answer()).sliding, true);
  scheduler.change({ k: "12" });
  assert.equal((await answer()).sliding, false);
});

test("gradual work is asked for until it is done", async (t) => {
  const { scheduler, open, answer } = await opened(t, { again: { run: null } });
  assert.equal(scheduler.settled(), false);
  assert.equal((await answer()).gradual, true);
  assert.deepEqual([open, scheduler.settled()], [[], true]);
});

test("a change in the midst of gradual work is as urgent as any", async (t) => {
  const { scheduler, answer } = await opened(t, { again: {} });
  scheduler.change({ k: "20" });
  await answer({ again: {} });
  assert.equal((await answer()).gradual, false);
});

test("a lost server is announced and tried again", async (t) => {
  const { scheduler, open, banners, pass, answer } = await opened(t);
  scheduler.change({ k: "20" });
  open.shift().reject(new Error("no network"));
  await pass(1010);
  assert.equal((await answer()).query.k, "20");
  assert.deepEqual([banners.length, scheduler.settled()], [1, true]);
});

test("an error keeps the last good settings, and the same settings may be tried again", async (t) => {
  const { scheduler, open, faults, reply } = await opened(t);
  scheduler.change({ k: "x" });
  await reply({ regions: {}, patch: {}, error: { message: "Not a number." } });
  assert.deepEqual(
    [faults, scheduler.lastGood, scheduler.settled()],
    [["Not a number."], { eps: "0.1", k: "10" }, true],
  );
  scheduler.change({ k: "x" });
  assert.equal(open.length, 1);
});

test("a prepared scene paints before the server answers", async (t) => {
  const { scheduler, painted, answer } = await opened(t);
  scheduler.prepare({ eps: "0.2", scene: "2" });
  await answer();
  scheduler.go({ eps: "0.2", scene: "2" });
  assert.deepEqual(painted, [0.1, 0.2]);
});

test("a prepared scene gets its verdicts, and is then fetched again", async (t) => {
  const { scheduler, pass, answer } = await opened(t);
  await pass(250);
  scheduler.prepare({ eps: "0.2", scene: "2" });
  await answer({ later: [JUDGED] });
  const [second, third] = [await answer(), await answer()];
  assert.deepEqual([second.query.scene, second.paces, third.paces], ["2", [JUDGED], [AHEAD, LIVE]]);
});

test("a preview is no answer: the exact frame follows once the slider rests", async (t) => {
  const { scheduler, open, pass, answer } = await opened(t);
  scheduler.change({ eps: "0.11" }, true, true);
  assert.equal((await answer({ shown: { rough: true } })).hurried, true);
  assert.equal(scheduler.settled(), false);
  await pass(150);
  assert.deepEqual([open[0].hurried, open[0].paces.includes(AHEAD)], [false, true]);
  await answer();
  assert.deepEqual([scheduler.settled(), scheduler.shown.rough], [true, undefined]);
});

test("a typed coupling never shows a preview that was fetched ahead", async (t) => {
  const { scheduler, open, painted } = await opened(t);
  scheduler.framesAhead.set(0.12, { shown: { eps: 0.12, rough: true } });
  scheduler.change({ eps: "0.12" });
  assert.deepEqual([painted, open[0].hurried], [[0.1], false]);
});

test("a long solve shows its first ranks, and takes nothing over from them", async (t) => {
  const { scheduler, open, panels, pass } = await opened(t);
  scheduler.change({ k: "20", rank: "15" });
  await pass(1005);
  open.pop().resolve({
    shown: { last: 7, rough: true },
    regions: {},
    panels: { ipr: {} },
    texts: {},
    patch: { rank: "7" },
  });
  await pass(1005);
  assert.deepEqual(
    [panels, scheduler.state.rank, scheduler.settled(), open.at(-1).beyond],
    [["ipr"], "15", false, 7],
  );
});

test("a feed that cannot prepare previews, as in an exported file, still works ahead", async (t) => {
  const { open, pass } = await opened(t, { reach: 2, shown: { prepare: { coarse: [0.1, 1] } } });
  await pass(300);
  assert.deepEqual(
    open.map(({ paces }) => paces),
    [[AHEAD]],
  );
});

test("coarse couplings are solved at once and before the verdicts, and fine ones after those", async (t) => {
  const solving = [],
    prepare = ({ eps }) => new Promise((done) => solving.push({ eps, done }));
  const shown = { prepare: { coarse: [0.1, 1], fine: [0.3, 0.2, 0.5] } };
  const { open, pass, reply } = await opened(t, { prepare, shown, later: [JUDGED] });
  const asked = () => [solving.map(({ eps }) => eps), open.map(({ paces }) => paces)];
  assert.deepEqual(asked(), [["0.1", "1"], []]);
  await pass(500);
  assert.deepEqual(asked(), [["0.1", "1"], []]);
  for (const { done } of solving.splice(0)) done();
  await pass(500);
  assert.deepEqual(asked(), [[], [[JUDGED]]]);
  await reply({ panels: {} });
  await pass(105);
  assert.deepEqual(asked(), [["0.3", "0.2"], []]);
});

test("a scan is sharpened at rest until it is done, and a change neither waits for it nor resumes it", async (t) => {
  const { scheduler, open, panels, pass, reply } = await opened(t, { later: [SHARPENED, JUDGED] });
  const asked = () => open.map(({ paces, ahead }) => [paces, Boolean(ahead)]);
  await pass(300);
  await reply({ again: {}, panels: { scan: {} }, texts: {} });
  assert.deepEqual([asked(), panels], [[[[SHARPENED], true]], ["scan"]]);
  scheduler.change({ eps: "0.2" });
  await pass();
  assert.deepEqual(
    asked().map(([, ahead]) => ahead),
    [true, false],
  );
  await reply({ again: {}, panels: { scan: {} }, texts: {} });
  assert.deepEqual([open.length, panels], [1, ["scan"]]);
});

test("verdicts for older settings that come last leave the page complete", async (t) => {
  const { scheduler, open, pass, answer, reply } = await opened(t, { later: [JUDGED] });
  await pass(300);
  const older = open.shift();
  scheduler.change({ rank: "6" });
  await answer({ later: [JUDGED] });
  await pass(300);
  await reply({ panels: {} });
  older.resolve({ panels: {} });
  await pass();
  assert.equal(scheduler.complete(), true);
});
