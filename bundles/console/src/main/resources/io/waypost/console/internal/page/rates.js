// The last few minutes of rates, worked out from the counters in each status.

const KEPT_SECONDS = 300;

/** A status that comes sooner after the last would give a rate of mostly noise. */
const SHORTEST_SECONDS = 0.9;

/** A longer silence, as while the tab was hidden, is drawn as a gap. */
const LONGEST_SECONDS = 10;

/** Oldest first. Each has its `time` in seconds, and a gap has nothing else. */
export const samples = [];

let previous;

export const sum = (counts) => Object.values(counts).reduce((total, count) => total + count, 0);

export function record(status) {
  const time = Date.now() / 1000;
  const counters = { ...status.counters, refused: sum(status.losses.refused), dropped: sum(status.losses.dropped) };
  const seconds = time - previous?.time;
  if (seconds >= 0 && seconds < SHORTEST_SECONDS) {
    return;
  }
  if (seconds < 0) {
    samples.length = 0;
  } else if (seconds > LONGEST_SECONDS || status.uptimeSeconds < previous?.uptime) {
    samples.push({ time });
  } else if (previous) {
    const rates = Object.entries(counters).map(([name, count]) => [
      name,
      Math.max(0, count - previous.counters[name]) / seconds,
    ]);
    samples.push({ time, queued: status.parts.queue?.queuedMessages, ...Object.fromEntries(rates) });
  }
  previous = { time, counters, uptime: status.uptimeSeconds };
  while (samples[0]?.time < time - KEPT_SECONDS) {
    samples.shift();
  }
}
