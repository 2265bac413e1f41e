import { until } from "./wait";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

export const KEYS = { enter: "\uE007", escape: "\uE00C", shift: "\uE008", alt: "\uE00A", down: "\uE015" };

export interface Point {
  x: number;
  y: number;
}

async function call<T>(url: string, method: string, body?: object): Promise<T> {
  const response = await fetch(url, { method, body: body && JSON.stringify(body) });
  const { value } = (await response.json()) as { value: T };
  if (!response.ok) throw new Error(`${method} ${url}: ${JSON.stringify(value).slice(0, 400)}`);
  return value;
}

const moveTo = ({ x, y }: Point) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y), duration: 0 });
const press = (button = 0) => ({ type: "pointerDown", button });
const lift = (button = 0) => ({ type: "pointerUp", button });
const pause = { type: "pause", duration: 60 };

/** The little of W3C WebDriver that the tests need. Elements are named by CSS selectors and waited for. */
export class Page {
  private constructor(private readonly session: string) {}

  static async open(port: number, capabilities: object): Promise<Page> {
    const driver = `http://127.0.0.1:${port}`;
    await until("the WebDriver server", () => call(`${driver}/status`, "GET"));
    const request = { capabilities: { alwaysMatch: capabilities } };
    const { sessionId } = await call<{ sessionId: string }>(`${driver}/session`, "POST", request);
    return new Page(`${driver}/session/${sessionId}`);
  }

  readonly post = <T>(path: string, body: object = {}) => call<T>(this.session + path, "POST", body);
  readonly close = () => call(this.session, "DELETE");
  readonly screenshot = async () => Buffer.from(await call<string>(`${this.session}/screenshot`, "GET"), "base64");
  readonly run = <T>(script: string, ...args: unknown[]) => this.post<T>("/execute/sync", { script, args });

  /** Waits for a script's promise. The script knows its arguments as `args`. */
  async settle<T>(body: string, ...args: unknown[]): Promise<T> {
    const script = `const args = [...arguments], done = args.pop();
      (async () => { ${body} })().then((value) => done({ value }), (error) => done({ failure: String(error) }));`;
    await this.post("/timeouts", { script: 300_000 });
    const { value, failure } = await this.post<{ value: T; failure?: string }>("/execute/async", { script, args });
    if (failure) throw new Error(failure);
    return value;
  }

  /** Reads a script's value from each match, which the script knows as `e`. */
  each<T>(selector: string, expression: string): Promise<T[]> {
    return this.run(`return [...document.querySelectorAll(arguments[0])].map((e) => ${expression})`, selector);
  }

  readonly texts = (selector: string) => this.each<string>(selector, "e.textContent");
  readonly count = async (selector: string) => (await this.each(selector, "1")).length;
  readonly waitFor = (selector: string, patienceMs?: number) => until(selector, () => this.count(selector), patienceMs);

  centres(selector: string): Promise<Point[]> {
    return this.each(selector, "(r => ({ x: r.x + r.width / 2, y: r.y + r.height / 2 }))(e.getBoundingClientRect())");
  }

  private async act(using: string, value: string, action: string, body?: object) {
    await until(`${action} on ${value}`, async () => {
      const element = await this.post<Record<typeof ELEMENT, string>>("/element", { using, value });
      await this.post(`/element/${element[ELEMENT]}/${action}`, body);
      return true;
    });
  }

  readonly click = (selector: string) => this.act("css selector", selector, "click");
  readonly sendKeys = (selector: string, text: string) => this.act("css selector", selector, "value", { text });

  /** Presses the usable button that has this label, or this text in one of its parts. */
  press(label: string, within = "") {
    const named = `normalize-space()="${label}" or @aria-label="${label}" or *[normalize-space()="${label}"]`;
    const usable = `not(@disabled or @aria-disabled="true" or ancestor::*[@inert])`;
    return this.act("xpath", `${within && `//${within}`}//button[(${named}) and ${usable}]`, "click");
  }

  /** Types over what a field holds. */
  async type(name: string, text: string, within = "") {
    await this.click(`${within} [name="${name}"]`);
    await this.run("document.activeElement.select()");
    await this.sendKeys(`${within} [name="${name}"]`, text);
  }

  readonly enter = (name: string, text: string, within = "") => this.type(name, text + KEYS.enter, within);
  readonly pick = (name: string, value: string, within = "") =>
    this.click(`${within} [name="${name}"] [value="${value}"]`);

  /** Holds a key down while something is done. */
  async holding(key: string, action?: () => Promise<unknown>) {
    const send = (type: string) =>
      this.post("/actions", { actions: [{ type: "key", id: "keys", actions: [{ type, value: key }] }] });
    await send("keyDown");
    await action?.();
    await send("keyUp");
  }

  readonly key = (key: string) => this.holding(key);
  readonly hover = (at: Point) => this.pointer([moveTo(at), pause]);

  private async pointer(actions: object[]) {
    await this.post("/actions", {
      actions: [{ type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions }],
    });
  }

  readonly clickAt = (at: Point, button = 0) => this.pointer([moveTo(at), pause, press(button), lift(button), pause]);

  drag(from: Point, by: Point) {
    const steps = [0.25, 0.5, 0.75, 1].map((share) => moveTo({ x: from.x + by.x * share, y: from.y + by.y * share }));
    return this.pointer([moveTo(from), pause, press(), ...steps.flatMap((step) => [step, pause]), lift()]);
  }
}
