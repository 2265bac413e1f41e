/** A key and what it does. One that is `always` on works while a field is being typed in, too. */
export type Shortcut = [keys: string, action: () => void, always?: true];

/** A key press as people write it, such as `Ctrl+Shift+Z`. In another script, letters go by their place. */
function nameOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && letter && "Shift"];
  return [...held, letter ?? key].filter(Boolean).join("+");
}

const TYPED_IN = "input:not([type=radio], [type=checkbox]), textarea";

/** Listens for the shortcuts that hold at each moment, and gives back the way to stop. */
export function listenForKeys(shortcuts: () => Shortcut[], { overDialogs = false } = {}): () => void {
  function onKeyDown(event: KeyboardEvent) {
    if (event.defaultPrevented || event.isComposing || (!overDialogs && document.querySelector("dialog[open]"))) return;
    const within = (selector: string) => event.target instanceof Element && event.target.closest(selector) !== null;
    if (event.key === "Enter" && within("button, summary")) return;
    const name = nameOf(event);
    // A list takes plain keys to find its options.
    const taken = within(TYPED_IN) || (within("select") && !name.includes("+"));
    const found = shortcuts().find(([keys, , always]) => keys === name && (always ?? !taken));
    if (!found) return;
    event.preventDefault();
    found[1]();
  }
  addEventListener("keydown", onKeyDown);
  return () => removeEventListener("keydown", onKeyDown);
}
