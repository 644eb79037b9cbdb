import type { Progress } from '@noisy-channel/core';

export interface ProgressDisplay {
  update: (progress: Progress) => void;
  /** Prints a line that stays. */
  log: (message: string) => void;
  stop: () => void;
}

/** In a log, quick steps are not worth a line. */
const SECONDS_BETWEEN_LINES = 2;

/** Shows progress on standard error: bars with an ETA on a terminal, plain lines elsewhere. */
export async function showProgress(): Promise<ProgressDisplay> {
  return process.stderr.isTTY ? bars() : plainLines();
}

async function bars(): Promise<ProgressDisplay> {
  const { MultiBar } = await import('cli-progress');
  const display = new MultiBar({
    format: '{bar} {percentage}% ETA {eta_formatted}  {label}',
    barsize: 24,
    clearOnComplete: true,
    // Keeps the terminal's settings as they are, so a Ctrl-C has nothing to restore.
    linewrap: true,
  });
  const running = new Map<string, ReturnType<typeof display.create>>();
  return {
    update({ label, done, total }) {
      const bar = running.get(label) ?? display.create(total, 0, { label });
      running.set(label, bar);
      bar.update(done);
      if (done < total) return;
      display.remove(bar);
      running.delete(label);
    },
    log(message) {
      if (running.size > 0) display.log(`${message}\n`);
      else console.error(message);
    },
    stop() {
      running.clear();
      display.stop();
    },
  };
}

function plainLines(): ProgressDisplay {
  let lastLine = performance.now();
  return {
    update({ label, done, total }) {
      if (performance.now() - lastLine < 1000 * SECONDS_BETWEEN_LINES) return;
      lastLine = performance.now();
      console.error(`${label}: ${done} of ${total}`);
    },
    log: console.error,
    stop: () => undefined,
  };
}
