// Keeps a player's new secrets off a shared screen while the others have reason to look at it.

const texts = (rows, wanted = () => true) =>
  rows.flatMap(({ heading, title, things }) => things.filter(wanted).map(({ text }) => `${heading} ${title}: ${text}`));

// The board, and the dice, cards and tokens outside the viewer's seat. A pile that only changes its size is no news.
function commonView({ board, rows, seats, viewer }) {
  const others = seats.filter(({ name }) => name !== viewer).flatMap((seat) => seat.rows);
  const things = texts([...rows, ...others], ({ kind }) => kind !== "word");
  return [board, ...things.map((text) => text.replace(/ × \d+$/, ""))].join("\n");
}

const ownThings = ({ seats, viewer }) => texts(seats.find(({ name }) => name === viewer).rows);

// Whether the game has moved on so that it shows something to all, and also something new to the screen's holder.
export function needsNewClaim(before, scene) {
  if (!scene.viewer || before?.viewer !== scene.viewer || before.revision === scene.revision) return false;
  if (scene.held.length < 2 || commonView(before) === commonView(scene)) return false;
  const had = ownThings(before);
  const events = scene.log.filter(({ step }) => step > before.latest).flatMap((entry) => entry.events);
  return events.some(({ kind }) => kind === "chance") || ownThings(scene).some((text) => !had.includes(text));
}
