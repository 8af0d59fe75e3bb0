// Keeps the picture in step with the settings. It knows neither the document nor the network.
// One request is in flight at a time, then the latest settings are sent. Meanwhile frames for the
// slider's other stops are fetched ahead, so that a drag paints without waiting for the server.
// While the slider moves, frames may be `rough`. Only an exact one counts as an answer.
import { continuing, differing, patched, stopOf } from "./query.js";

const [AHEAD, LIVE, AT_REST, JUDGED, SHARPENED] = [0, 1, 2, 3, 4];
const LIVE_GAP_MS = 140; // between requests, while frames fetched ahead carry a drag
const REST_MS = 220;
const PATIENCE_MS = 600; // a request older than this is dropped once the settings stand still
const EARLY_MS = 1000; // between looks at a long solve
const HEAD_START_MS = 1200; // of the coarse previews, over the verdicts
const MOST_TRIES = 3,
  RETRY_MS = 1000; // for the panels and verdicts that come after a frame
const UNANSWERED =
  "Some panels or verdicts could not be fetched. Change a setting, or reload, to try again.";
const NEAR_STOPS = 4; // a frame this close is a safe guide to signs
const quickPart = (/** @type {Frame} */ { shown, panels, texts }) => ({ shown, panels, texts });
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

export class Scheduler {
  /** @type {Query} */ state = {};
  /** @type {Query} */ lastGood; // the last settings that gave a picture
  /** @type {Shown} */ shown;
  // `turn` counts changes, and `epoch` those other than of eps. One made `below` the fold hurries those panels.
  // A rank that was not chosen, but followed through a drag, lasts only as long as its graph.
  wanted = {
    turn: 0,
    epoch: 0,
    epsMoved: false,
    direction: 1,
    below: false,
    rankChosen: false,
    sliding: false,
    slidAt: -Infinity,
  };
  painted = { turn: -1, epoch: -1 };
  answer = { turn: -1, at: 0, failed: "", later: [], again: null, mode: null }; // of the last whole frame
  /** @type {{ frames: Map<number, Frame>, runner: number, prepared?: { query: Query, frame: Frame }, previews?: { epoch: number, headStart: Promise<unknown>, fine: Promise<unknown> } }} */
  ahead = { frames: new Map(), runner: 0 }; // frames by eps, which last for one epoch
  rested = -1; // the last turn whose later panels have all come
  #flight = null;
  #timer;
  #refreshedFor = "";

  connect(/** @type {Feed} */ feed, /** @type {Display} */ screen) {
    this.feed = feed;
    this.screen = screen;
  }

  settled = () => this.answer.turn === this.wanted.turn && !this.#flight;
  complete = () => this.rested === this.wanted.turn;
  caughtUp = () => [this.painted.turn, this.answer.turn].includes(this.wanted.turn);
  go = (query, remember) => this.change({ "*": null, view: null, pin: null, ...query }, remember);

  change(/** @type {Patch} */ patch, remember = true, sliding = false) {
    const {
      wanted,
      answer,
      ahead: { frames, prepared },
    } = this;
    const next = patched(this.state, this.feed.allowed?.(patch) ?? patch),
      keys = differing(this.state, next);
    if (!keys.length && answer.turn >= 0 && !answer.failed) return;
    this.state = next;
    wanted.turn++;
    if ("rank" in patch || "*" in patch) wanted.rankChosen = "rank" in next;
    wanted.below = this.screen.belowFold();
    wanted.epsMoved = keys.join() === "eps" && next.eps !== undefined;
    wanted.sliding = sliding;
    wanted.slidAt = sliding && wanted.epsMoved ? performance.now() : -Infinity;
    if (wanted.epsMoved) {
      const eps = Number(next.eps);
      wanted.direction = Math.sign(eps - this.shown?.eps) || wanted.direction;
      if (this.#serves(eps)) this.#show(frames.get(eps), wanted);
    } else {
      wanted.epoch++;
      frames.clear();
      if (prepared && !differing(prepared.query, next).length) this.#show(prepared.frame, wanted);
    }
    this.feed.changed(keys, remember);
    this.screen.changed();
    this.#pump();
  }

  // Asks for the same settings again, once the server has what it lacked.
  refresh() {
    this.answer.turn = -1;
    this.change({}, false);
  }

  // Fetches the frame of settings that are likely to come next, such as the next scene's.
  // Its verdicts follow once those of the present settings are in.
  async prepare(query) {
    const { epoch } = this.wanted;
    const fetched = async (paces, due) => {
      for (; epoch === this.wanted.epoch; await sleep(100)) {
        if (!due()) continue;
        const frame = await this.#fetchIdly({ query, paces });
        if (frame.shown && paces.includes(LIVE)) this.ahead.prepared = { query, frame };
        if (!frame.cancelled) return frame;
      }
    };
    if (!(await fetched([AHEAD, LIVE], this.settled))?.later?.includes(JUDGED)) return;
    await fetched([JUDGED], this.complete);
    await fetched([AHEAD, LIVE], this.settled);
  }

  /** @type {(request: object) => Promise<Reply>} */
  #fetchIdly = (request) => this.feed.frame({ ...request, ahead: true }).catch(() => ({}));

  #hurried = () => performance.now() - this.wanted.slidAt < LIVE_GAP_MS;
  #serves = (eps) =>
    this.ahead.frames.has(eps) && (this.#hurried() || !this.ahead.frames.get(eps).shown.rough);

  #guideFor(eps) {
    const ladder = this.screen.ladder(),
      stop = stopOf(eps, ladder),
      { frames } = this.ahead;
    for (let away = 0; away <= NEAR_STOPS; away++) {
      const step = this.wanted.direction * away,
        frame = frames.get(ladder[stop - step]) ?? frames.get(ladder[stop + step]);
      if (frame) return frame.shown;
    }
    return null;
  }

  #pump() {
    const { turn } = this.wanted,
      send = () => this.#send();
    clearTimeout(this.#timer);
    if (this.#flight) {
      const wait = Math.max(LIVE_GAP_MS, this.#flight.started + PATIENCE_MS - performance.now());
      if (this.#flight.turn !== turn) this.#timer = setTimeout(send, wait);
    } else if (this.answer.turn === turn) {
      this.#timer = setTimeout(() => this.#rest(), REST_MS);
    } else {
      const wait =
        this.painted.turn === turn ? this.answer.at + LIVE_GAP_MS - performance.now() : 0;
      if (wait > 0) this.#timer = setTimeout(send, wait);
      else send();
    }
  }

  async #send() {
    const {
        state,
        shown,
        wanted,
        painted,
        answer,
        ahead: { frames },
      } = this,
      { turn, epoch } = wanted;
    const eps = Number(state.eps),
      carried = painted.turn === turn && this.#serves(eps),
      hurried = this.#hurried();
    this.#flight?.stop.abort();
    const mine = (this.#flight = {
      turn,
      epoch,
      urgent: !carried,
      started: performance.now(),
      stop: new AbortController(),
    });
    const follows = wanted.epsMoved && !carried && painted.epoch === epoch && eps >= 0;
    const guide = follows && this.#guideFor(eps);
    const request = follows ? continuing(state, guide || shown, state.eps) : { query: state };
    // In a drag that has outrun the frames fetched ahead, the quick panels come first.
    const partial =
      follows && shown.reach > 0 && !answer.failed && mine.started - answer.at < 2 * LIVE_GAP_MS;
    const paces = partial
      ? [AHEAD]
      : [...(carried ? [] : [AHEAD]), LIVE, ...(wanted.below ? [AT_REST] : [])];
    const looking = setTimeout(() => this.#showEarly(mine), EARLY_MS);
    let frame = await this.feed
      .frame(
        { ...request, paces, hurried, sliding: wanted.sliding, first: !shown },
        mine.stop.signal,
      )
      .catch(() => {});
    clearTimeout(looking);
    if (!frame && this.#flight === mine) {
      this.screen.showBanner("The server does not answer. Trying again…");
      await sleep(1000);
    }
    if (this.#flight !== mine) return;
    this.#flight = null;
    if (!frame || frame.cancelled) return this.#pump();
    if (partial && frame.shown) frame = quickPart(frame);
    else if (frame.shown?.rough || (carried && frames.get(eps)?.shown.rough))
      answer.at = performance.now();
    else Object.assign(answer, frame.again ? { at: 0 } : { turn, at: performance.now() });
    if (frame.shown && !carried && epoch === wanted.epoch) {
      // After a jump, the old frames' signs need not agree with the new ones.
      if (follows && !guide) frames.clear();
      frames.set(frame.shown.eps, quickPart(frame));
    }
    // People drag as soon as the plots appear, and painting the first ones leaves the server idle.
    if (!shown && frame.shown && turn === wanted.turn)
      this.#preparePreviews(frame.shown, patched(state, frame.patch ?? {}));
    // The server starts on newer settings while this frame is painted.
    if (turn !== wanted.turn && this.shown) this.#pump();
    try {
      this.#show(frame, mine);
    } finally {
      if (!this.#flight) this.#pump();
    }
  }

  // Draws the ranks that a long solve has verified so far. Nothing is taken over from them.
  async #showEarly(flight) {
    const { screen, state: query } = this,
      current = () => this.#flight === flight && flight.turn === this.wanted.turn;
    for (let beyond = 0; current(); await sleep(EARLY_MS)) {
      const frame = await this.#fetchIdly({ query, beyond, tab: "" });
      if (!frame.shown || !current()) continue;
      beyond = frame.shown.last;
      screen.showRegions(frame);
      screen.showReadings(frame.controls);
      screen.showPanels(frame.panels, flight.turn);
      screen.showTexts(frame.texts);
    }
  }

  #show(/** @type {Frame} */ frame, { turn, epoch }) {
    const { screen, wanted } = this,
      latest = turn === wanted.turn;
    const rebuilt = frame.regions && (frame.shown || latest) && screen.showRegions(frame);
    if (frame.controls && (latest || rebuilt)) screen.showReadings(frame.controls, !latest);
    screen.showPanels(frame.panels ?? {}, turn);
    if (frame.shown && turn >= this.painted.turn) {
      const { rank, automatic, flip } = (this.shown = frame.shown);
      Object.assign(this.painted, { turn, epoch });
      if (wanted.epsMoved && epoch === wanted.epoch && rank !== undefined) {
        this.#adopt({
          rank: wanted.rankChosen || rank !== automatic ? String(rank) : null,
          flip: flip ? "1" : null,
        });
        screen.showReadings({ rank: { text: String(rank) } });
      }
      screen.painted(frame);
    }
    if (latest && frame.regions) {
      this.#adopt(frame.patch);
      Object.assign(this.answer, {
        failed: frame.error?.message,
        later: frame.later ?? [],
        again: frame.again,
        mode: frame.mode,
      });
      screen.showFault(frame.error, frame.notice);
    }
    if (latest && frame.shown) this.lastGood = this.state;
  }

  // A change that Python made, which needs no new frame.
  #adopt(patch) {
    const next = patched(this.state, patch);
    if (!differing(this.state, next).length) return;
    this.state = next;
    this.feed.changed([], false);
  }

  async #rest() {
    this.#runAhead();
    const { turn } = this.wanted,
      paces = [...this.answer.later];
    let failures = 0;
    while (paces.length && turn === this.wanted.turn) {
      if (paces[0] === JUDGED) await this.#preparePreviews().headStart;
      if (turn !== this.wanted.turn) break;
      const [pace] = paces;
      // Verdicts go under this page's name, so that a change of its settings stops them.
      const frame = await this.#fetchIdly({
        query: this.state,
        paces: [pace],
        ...(pace !== JUDGED && { tab: "" }),
      });
      const failed = !frame.cancelled && !frame.panels,
        retried = failed && ++failures < MOST_TRIES;
      if (frame.cancelled || retried) await sleep(retried ? RETRY_MS : 100);
      else if (!frame.again) paces.shift();
      if (turn !== this.wanted.turn) continue;
      if (failed && !retried) this.screen.showBanner(frame.error?.message ?? UNANSWERED);
      if (!frame.panels) continue;
      // The verdicts, or a place that the link names, may choose another rank. All panels follow.
      const overruled =
        frame.shown && ["rank", "place"].some((key) => frame.shown[key] !== this.shown[key]);
      if (overruled && this.#refreshedFor !== `${turn} ${pace}`) {
        this.#refreshedFor = `${turn + 1} ${pace}`; // only once, lest a server that keeps no verdicts is asked for ever
        return this.refresh();
      }
      if (pace === SHARPENED) this.screen.showRegions({ ...frame, mode: this.answer.mode });
      this.screen.showPanels(frame.panels, turn);
      this.screen.showTexts(frame.texts);
    }
    this.rested = Math.max(this.rested, turn); // an older turn's verdicts may come last
  }

  // The nearest stop without a frame, and the frame next to it; the way of the drag comes first.
  #nextAhead() {
    const {
      shown,
      wanted: { direction },
      ahead: { frames },
    } = this;
    const ladder = this.screen.ladder(),
      here = stopOf(shown.eps, ladder);
    const gaps = [direction, -direction].map((way, rank) => {
      for (
        let away = 0, guide = shown;
        away <= shown.reach && here + way * away in ladder;
        away++
      ) {
        const eps = ladder[here + way * away];
        if (!frames.has(eps)) return { eps, guide, cost: away * (rank + 1) };
        guide = frames.get(eps).shown;
      }
    });
    return gaps.filter(Boolean).sort((a, b) => a.cost - b.cost)[0];
  }

  // Once for each epoch, from coarse to fine. Previews from before the last of these are too rough to keep.
  #preparePreviews(shown = this.shown, state = this.state) {
    const { wanted, ahead } = this,
      { epoch } = wanted;
    if (ahead.previews?.epoch === epoch) return ahead.previews;
    const solveAll = (couplings, spare) => {
      const left = this.feed.prepare ? [...(couplings ?? [])] : [];
      const work = async (may) => {
        while (left.length && epoch === wanted.epoch) {
          await (may()
            ? this.feed.prepare({ ...state, eps: String(left.shift()) }).catch(() => {})
            : sleep(100));
        }
      };
      return Promise.all([work(() => true), work(spare)]);
    };
    const forget = () =>
      ahead.frames.forEach(({ shown }, eps) => shown.rough && ahead.frames.delete(eps));
    // After their head start, they leave a core to a drag or to the verdicts.
    const alone = performance.now() + HEAD_START_MS;
    const coarse = solveAll(
      shown?.prepare?.coarse,
      () => performance.now() < alone || this.complete(),
    );
    const fine = coarse.then(() => solveAll(shown?.prepare?.fine, this.complete)).then(forget);
    return (ahead.previews = {
      epoch,
      fine,
      headStart: Promise.race([coarse, sleep(HEAD_START_MS)]),
    });
  }

  async #runAhead() {
    const { wanted, painted, answer, ahead } = this,
      { epoch } = wanted,
      mine = ++ahead.runner;
    await this.#preparePreviews().fine;
    while (
      mine === ahead.runner &&
      epoch === wanted.epoch &&
      painted.epoch === epoch &&
      this.shown.reach &&
      !answer.failed
    ) {
      if (this.#flight?.urgent || painted.turn < wanted.turn) {
        await sleep(15);
        continue;
      }
      const next = this.#nextAhead();
      if (!next) return;
      const frame = await this.#fetchIdly({
        ...continuing(this.state, next.guide, next.eps),
        paces: [AHEAD],
        hurried: true,
      });
      if (frame.cancelled) await sleep(40);
      else if (!frame.shown) return;
      else if (
        epoch === wanted.epoch &&
        ahead.frames.has(next.guide.eps) &&
        !ahead.frames.has(next.eps)
      ) {
        ahead.frames.set(next.eps, quickPart(frame));
      }
    }
  }
}
