/** Long enough for a debug build on a machine that is busy with something else. */
const PATIENCE_MS = 120_000;

/** Asks until the answer is truthy. An error counts as "not yet", and is the cause if time runs out. */
export async function until<T>(what: string, probe: () => T | Promise<T>, patienceMs = PATIENCE_MS) {
  const deadline = Date.now() + patienceMs;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const answer = await probe();
      if (answer) return answer;
      cause = undefined;
    } catch (error) {
      cause = error;
    }
    await new Promise((resolve) => setTimeout(resolve, 150));
  }
  throw new Error(`timed out waiting for ${what}`, { cause });
}
