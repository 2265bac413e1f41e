import { expect, test, vi } from "vitest";
import { latestOnly } from "./latest";

test("one request is in flight, and only the newest value's outcome is reported", async () => {
  const sent: { value: number; resolve: (reply: string) => void; reject: (error: string) => void }[] = [];
  const report = vi.fn();
  const offer = latestOnly(
    (value: number) => new Promise<string>((resolve, reject) => sent.push({ value, resolve, reject })),
    report,
  );

  [1, 2, 3].forEach(offer);
  expect(sent.map(({ value }) => value)).toEqual([1]);
  sent[0]?.resolve("stale");
  await vi.waitFor(() => expect(sent.map(({ value }) => value)).toEqual([1, 3]));
  sent[1]?.reject("refused");
  await vi.waitFor(() => expect(report.mock.calls).toEqual([[3, { error: "refused" }]]));

  offer(4);
  sent[2]?.resolve("fresh");
  await vi.waitFor(() => expect(report).toHaveBeenLastCalledWith(4, { reply: "fresh" }));
});
