export type Outcome<Reply> = { reply: Reply } | { error: unknown };

/**
 * Keeps one request in flight. Values offered meanwhile replace one another, and only the outcome
 * for the newest is reported.
 */
export function latestOnly<Value, Reply>(
  request: (value: Value) => Promise<Reply>,
  report: (value: Value, outcome: Outcome<Reply>) => void,
): (value: Value) => void {
  let newest: { value: Value };
  let busy = false;

  async function start() {
    const sent = newest;
    busy = true;
    const outcome = await request(sent.value).then(
      (reply) => ({ reply }),
      (error: unknown) => ({ error }),
    );
    busy = false;
    if (sent === newest) report(sent.value, outcome);
    else void start();
  }

  return (value) => {
    newest = { value };
    if (!busy) void start();
  };
}
