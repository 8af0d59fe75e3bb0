// `window.eigenlens`, the only global: for Dash's clientside callback, tests and benchmarks.
import { actions, ladder, session } from "./session.js";

export const handle = (window.eigenlens = {
  get state() {
    return session.state;
  },
  get shown() {
    return session.shown;
  },
  change: (patch) => session.change(patch),
  go: (query) => session.go(query),
  settled: () => session.settled(),
  complete: () => session.complete(),
  framesAhead: () => session.framesAhead.size,
  ladder,
  actions,
});
