// The entry of the live page. Dash calls `connect` once the shell is there.
import { handle } from "./handle.js";
import { unpacked } from "./query.js";
import { screen } from "./screen.js";
import { feed, link } from "./server.js";
import { session } from "./session.js";
import { startTours } from "./tours.js";
import { startUploads } from "./uploads.js";

async function connect(start) {
  session.connect(feed, screen);
  startUploads(start);
  session.go(
    await startTours(start, location.search ? unpacked(location.search) : start.query),
    false,
  );
  addEventListener("popstate", () => session.go(unpacked(location.search), false));
}

Object.assign(handle, { connect, link });
