// Keeps the picture in step with the settings. It knows neither the document nor the network.
// One request is in flight at a time, then the latest settings are sent. Meanwhile frames for the
// slider's other stops are fetched ahead, so that a drag paints without waiting for the server.
// While the slider moves, frames may be `rough`. Only an exact one counts as an answer.
import { preparePreviews } from "./previews.js";
import { continuing, differing, patched, stopOf } from "./query.js";
import { MOST_TRIES, POLL_MS, RETRY_MS, sleep } from "./waiting.js";

const [AHEAD, LIVE, AT_REST, JUDGED, SHARPENED] = [0, 1, 2, 3, 4]; // `Pace` in views/view.py
const LIVE_GAP_MS = 140; // between requests, while frames fetched ahead carry a drag
const REST_MS = 220; // settings that have stood still for this long are at rest
const PATIENCE_MS = 600; // a request older than this is dropped once the settings stand still
const EARLY_MS = 1000; // between looks at a long solve
const BUSY_MS = 15; // how long fetching ahead waits while the picture lags behind the settings
const REFUSED_MS = 40; // and how long after the server has dropped its request for another
const NEAR_STOPS = 4; // a frame this close is a safe guide to signs
const NO_SERVER = "The server does not answer. Trying again…";
const UNANSWERED =
  "Some panels or verdicts could not be fetched. Change a setting, or reload, to try again.";

/**
 * A `turn` counts the changes of settings, and an `epoch` those of anything but eps.
 * @typedef {{ turn: number, epoch: number }} Moment
 * @typedef {Moment & { urgent: boolean, started: number, stop: AbortController }} Flight
 * @typedef {Frame & { shown: Shown }} Picture
 */

/**
 * The part of a frame that is enough to follow a drag.
 * @type {(frame: Frame, shown: Shown) => Picture}
 */
const quickPart = ({ panels, texts }, shown) => ({ shown, panels, texts });

export class Scheduler {
  /** @type {Query} */
  state = {};
  /** The last settings that gave a picture. @type {Query | undefined} */
  lastGood;
  /** @type {Shown | undefined} */
  shown;
  // What the latest change asked for.
  wanted = {
    turn: 0,
    epoch: 0,
    epsMoved: false, // nothing but eps changed
    direction: 1, // of the last move of eps
    below: false, // it was made below the fold, so the panels there come with the first frame
    rankChosen: false, // otherwise the rank was only followed through a drag
    whole: false, // it opened a link or a scene, which no further change is likely to follow
    sliding: false, // a slider made it
    slidAt: -Infinity, // when, if that was the slider of eps
  };
  /** The settings that the picture shows. @type {Moment} */
  painted = { turn: -1, epoch: -1 };
  /**
   * What the last whole frame said, and when it came.
   * @type {{ turn: number, at: number, failed?: string, later: number[] } & Pick<Frame, "again" | "mode">}
   */
  answer = { turn: -1, at: 0, later: [] };
  /** The frames of the present epoch, by eps. @type {Map<number, Picture>} */
  framesAhead = new Map();
  /** @type {{ query: Query, frame: Frame } | undefined} */
  #likelyNext;
  /** @type {{ epoch: number } & ReturnType<typeof preparePreviews> | undefined} */
  #previews;
  /** @type {{ feed: Feed, screen: Display } | undefined} */
  #sides;
  /** @type {Flight | null} */
  #flight = null;
  #rested = -1; // the last turn whose later panels have all come
  #runs = 0; // of `#runAhead`, of which only the latest goes on
  #timer;
  #refreshedFor = "";

  connect(/** @type {Feed} */ feed, /** @type {Display} */ screen) {
    this.#sides = { feed, screen };
  }

  get feed() {
    return this.#connected().feed;
  }

  get screen() {
    return this.#connected().screen;
  }

  #connected() {
    if (!this.#sides) throw new Error("The scheduler is not connected yet.");
    return this.#sides;
  }

  settled = () => this.answer.turn === this.wanted.turn && !this.#flight;
  complete = () => this.#rested === this.wanted.turn;
  caughtUp = () => [this.painted.turn, this.answer.turn].includes(this.wanted.turn);
  go = (query, remember) => this.change({ "*": null, view: null, pin: null, ...query }, remember);

  // With `remember`, Back undoes the change.
  change(/** @type {Patch} */ patch, remember = true, sliding = false) {
    const { wanted, answer } = this;
    const next = patched(this.state, this.feed.allowed?.(patch) ?? patch);
    const keys = differing(this.state, next);
    if (!keys.length && answer.turn >= 0 && !answer.failed) return;
    this.state = next;
    wanted.turn++;
    if ("rank" in patch || "*" in patch) wanted.rankChosen = "rank" in next;
    wanted.below = this.screen.belowFold();
    wanted.epsMoved = keys.join() === "eps" && next.eps !== undefined;
    wanted.whole = "*" in patch;
    wanted.sliding = sliding;
    wanted.slidAt = sliding && wanted.epsMoved ? performance.now() : -Infinity;
    if (wanted.epsMoved) {
      const eps = Number(next.eps);
      const atHand = this.#atHand(eps);
      wanted.direction = Math.sign(eps - (this.shown?.eps ?? eps)) || wanted.direction;
      if (atHand) this.#show(atHand, wanted);
    } else {
      wanted.epoch++;
      this.framesAhead.clear();
      const likely = this.#likelyNext;
      if (likely && !differing(likely.query, next).length) this.#show(likely.frame, wanted);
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
  // Its verdicts follow once those of the present settings are in. If this fails, the scene is
  // simply fetched when its time comes.
  async prepare(/** @type {Query} */ query) {
    const { epoch } = this.wanted;
    const fetched = async (paces, due) => {
      for (; epoch === this.wanted.epoch; await sleep(POLL_MS)) {
        if (!due()) continue;
        const frame = await this.#fetchIdly({ query, paces });
        if (frame.shown && paces.includes(LIVE)) this.#likelyNext = { query, frame };
        if (!frame.cancelled) return frame;
      }
    };
    if (!(await fetched([AHEAD, LIVE], this.settled))?.later?.includes(JUDGED)) return;
    await fetched([JUDGED], this.complete);
    await fetched([AHEAD, LIVE], this.settled);
  }

  /**
   * A request that gives way to others. If it fails, the reply is empty.
   * @type {(request: object) => Promise<Reply>}
   */
  #fetchIdly = (request) => this.feed.frame({ ...request, ahead: true }).catch(() => ({}));

  #hurried = () => performance.now() - this.wanted.slidAt < LIVE_GAP_MS;

  // The frame that was fetched ahead for a coupling. A rough one will do only in a drag.
  #atHand(/** @type {number} */ eps) {
    const frame = this.framesAhead.get(eps);
    return frame && (this.#hurried() || !frame.shown.rough) ? frame : undefined;
  }

  // The nearest frame to take the rank and sign from; of two, the one that the drag has passed.
  #guideFor(/** @type {number} */ eps) {
    const ladder = this.screen.ladder();
    const stop = stopOf(eps, ladder);
    for (let away = 0; away <= NEAR_STOPS; away++) {
      const step = this.wanted.direction * away;
      const frame =
        this.framesAhead.get(ladder[stop - step]) ?? this.framesAhead.get(ladder[stop + step]);
      if (frame) return frame.shown;
    }
  }

  // Decides what comes next: a request now, one later, or the work for settings at rest.
  #pump() {
    const { turn } = this.wanted;
    const send = () => this.#send();
    clearTimeout(this.#timer);
    if (this.#flight) {
      const wait = Math.max(LIVE_GAP_MS, this.#flight.started + PATIENCE_MS - performance.now());
      if (this.#flight.turn !== turn) this.#timer = setTimeout(send, wait);
    } else if (this.answer.turn === turn) {
      this.#timer = setTimeout(() => this.#rest(), this.wanted.whole ? 0 : REST_MS);
    } else {
      const wait =
        this.painted.turn === turn ? this.answer.at + LIVE_GAP_MS - performance.now() : 0;
      if (wait > 0) this.#timer = setTimeout(send, wait);
      else send();
    }
  }

  async #send() {
    const { state, shown, wanted, painted, answer, framesAhead } = this;
    const { turn, epoch, sliding } = wanted;
    const eps = Number(state.eps);
    const started = performance.now();
    // A frame fetched ahead already shows these settings, and only the other panels are needed.
    const carried = painted.turn === turn && Boolean(this.#atHand(eps));
    this.#flight?.stop.abort();
    const mine = { turn, epoch, urgent: !carried, started, stop: new AbortController() };
    this.#flight = mine;
    const follows = shown && wanted.epsMoved && !carried && painted.epoch === epoch && eps >= 0;
    const guide = follows && this.#guideFor(eps);
    const request = follows ? continuing(state, guide || shown, state.eps) : { query: state };
    // In a drag that has outrun the frames fetched ahead, the quick panels come first.
    const partial =
      follows && shown.reach > 0 && !answer.failed && started - answer.at < 2 * LIVE_GAP_MS;
    const paces = partial
      ? [AHEAD]
      : [...(carried ? [] : [AHEAD]), LIVE, ...(wanted.below ? [AT_REST] : [])];
    const gradual = Boolean(answer.again) && painted.turn === turn;
    const asked = { ...request, paces, hurried: this.#hurried(), sliding, gradual, first: !shown };
    const looking = setTimeout(() => this.#showEarly(mine), EARLY_MS);
    let frame = await this.feed.frame(asked, mine.stop.signal).catch(() => null);
    clearTimeout(looking);
    if (!frame && this.#flight === mine) {
      this.screen.showBanner(NO_SERVER);
      await sleep(RETRY_MS);
    }
    if (this.#flight !== mine) return;
    this.#flight = null;
    if (!frame || frame.cancelled) return this.#pump();
    if (partial && frame.shown) frame = quickPart(frame, frame.shown);
    else if (frame.shown?.rough || (carried && framesAhead.get(eps)?.shown.rough))
      answer.at = performance.now();
    else Object.assign(answer, frame.again ? { at: 0 } : { turn, at: performance.now() });
    if (frame.shown && !carried && epoch === wanted.epoch) {
      // After a jump, the old frames' signs need not agree with the new ones.
      if (follows && !guide) framesAhead.clear();
      framesAhead.set(frame.shown.eps, quickPart(frame, frame.shown));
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

  // Draws the ranks that a long solve has verified so far. They change no setting.
  async #showEarly(/** @type {Flight} */ flight) {
    const { screen, state: query } = this;
    const current = () => this.#flight === flight && flight.turn === this.wanted.turn;
    for (let beyond = 0; current(); await sleep(EARLY_MS)) {
      const frame = await this.#fetchIdly({ query, beyond, tab: "" });
      if (!frame.shown || !current()) continue;
      beyond = frame.shown.last ?? beyond;
      screen.showRegions(frame);
      screen.showReadings(frame.controls ?? {});
      screen.showPanels(frame.panels ?? {}, flight.turn);
      screen.showTexts(frame.texts ?? {});
    }
  }

  #show(/** @type {Frame} */ frame, /** @type {Moment} */ { turn, epoch }) {
    const { screen, wanted } = this;
    const latest = turn === wanted.turn;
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
      const { error, later = [], again, mode } = frame;
      this.#adopt(frame.patch ?? {});
      Object.assign(this.answer, { failed: error?.message, later, again, mode });
      screen.showFault(error, frame.notice);
    }
    if (latest && frame.shown) this.lastGood = this.state;
  }

  // Takes over a change that Python made, which needs no new frame.
  #adopt(/** @type {Patch} */ patch) {
    const next = patched(this.state, patch);
    if (!differing(this.state, next).length) return;
    this.state = next;
    this.feed.changed([], false);
  }

  // Fetches the later panels and the verdicts, one pace after another.
  async #rest() {
    this.#runAhead();
    const { turn } = this.wanted;
    for (const pace of this.answer.later) {
      if (pace === JUDGED && turn === this.wanted.turn) await this.#preparePreviews().headStart;
      for (let again = true; again && turn === this.wanted.turn;) {
        const frame = await this.#fetchAtRest(pace, turn);
        if (frame) this.#showAtRest(frame, pace, turn);
        again = Boolean(frame?.again);
      }
    }
    this.#rested = Math.max(this.#rested, turn); // an older turn's verdicts may come last
  }

  // Gives nothing once the settings have changed, or after a failure, which the banner reports.
  async #fetchAtRest(/** @type {number} */ pace, /** @type {number} */ turn) {
    for (let failures = 0; turn === this.wanted.turn;) {
      const frame = await this.#fetchIdly({ query: this.state, paces: [pace], resting: true });
      if (turn !== this.wanted.turn) return;
      if (frame.panels) return frame;
      if (!frame.cancelled && ++failures === MOST_TRIES)
        return void this.screen.showBanner(frame.error?.message ?? UNANSWERED);
      await sleep(frame.cancelled ? POLL_MS : RETRY_MS);
    }
  }

  #showAtRest(/** @type {Frame} */ frame, /** @type {number} */ pace, /** @type {number} */ turn) {
    // The verdicts, or a place that the link names, may choose another rank, and all panels must
    // follow. That is done only once, or a server that kept no verdicts would be asked for ever.
    const { shown } = frame;
    const overruled =
      shown && (shown.rank !== this.shown?.rank || shown.place !== this.shown?.place);
    if (overruled && this.#refreshedFor !== `${turn} ${pace}`) {
      this.#refreshedFor = `${turn + 1} ${pace}`;
      return this.refresh();
    }
    if (pace === SHARPENED) this.screen.showRegions({ ...frame, mode: this.answer.mode });
    this.screen.showPanels(frame.panels ?? {}, turn);
    this.screen.showTexts(frame.texts ?? {});
  }

  // The nearest stop that has no frame, and its neighbour as the guide to rank and sign. Stops
  // against the way of the drag count as twice as far.
  #nextAhead(/** @type {Shown} */ shown) {
    const ladder = this.screen.ladder();
    const here = stopOf(shown.eps, ladder);
    const gaps = [this.wanted.direction, -this.wanted.direction].flatMap((way, against) => {
      let guide = shown;
      for (let away = 0; away <= shown.reach && here + way * away in ladder; away++) {
        const eps = ladder[here + way * away];
        const frame = this.framesAhead.get(eps);
        if (!frame) return [{ eps, guide, distance: away * (against + 1) }];
        guide = frame.shown;
      }
      return [];
    });
    return gaps.sort((a, b) => a.distance - b.distance).at(0);
  }

  // Starts them once in each epoch.
  #preparePreviews(shown = this.shown, state = this.state) {
    const { wanted, feed, framesAhead } = this;
    const { epoch } = wanted;
    if (this.#previews?.epoch === epoch) return this.#previews;
    const { headStart, finished } = preparePreviews(
      feed.prepare && shown?.prepare,
      async (eps) => feed.prepare?.({ ...state, eps: String(eps) }),
      {
        wanted: () => epoch === wanted.epoch,
        complete: this.complete,
        dragged: () => wanted.epsMoved,
      },
    );
    // Previews that were drawn before the last coupling was solved are too rough to keep.
    const forget = () =>
      framesAhead.forEach((frame, eps) => frame.shown.rough && framesAhead.delete(eps));
    return (this.#previews = { epoch, headStart, finished: finished.then(forget) });
  }

  // Fetches frames for the slider's other stops. After a failure it starts again at the next rest,
  // and meanwhile a drag asks for each frame as it needs it.
  async #runAhead() {
    const { wanted, painted, answer, framesAhead } = this;
    const { epoch } = wanted;
    const mine = ++this.#runs;
    const current = () => mine === this.#runs && epoch === wanted.epoch && epoch === painted.epoch;
    await this.#preparePreviews().finished;
    while (current() && this.shown?.reach && !answer.failed) {
      if (this.#flight?.urgent || painted.turn < wanted.turn) {
        await sleep(BUSY_MS);
        continue;
      }
      const next = this.#nextAhead(this.shown);
      if (!next) return;
      const request = continuing(this.state, next.guide, next.eps);
      const frame = await this.#fetchIdly({ ...request, paces: [AHEAD], hurried: true });
      const fits = epoch === wanted.epoch && framesAhead.has(next.guide.eps);
      if (frame.cancelled) await sleep(REFUSED_MS);
      else if (!frame.shown) return;
      else if (fits && !framesAhead.has(next.eps))
        framesAhead.set(next.eps, quickPart(frame, frame.shown));
    }
  }
}
