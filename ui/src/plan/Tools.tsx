import { Magnet, MousePointer2, Search } from "lucide-react";
import { useState, type SyntheticEvent } from "react";
import { api } from "../api/client";
import type { LatLon } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { t } from "../messages";
import { markPlace } from "../state/editor";
import { causeOf } from "../state/notices";
import { prefer, usePreferences } from "../state/preferences";
import { addPlace, pickTool, useSketch, type Tool } from "../state/sketch";
import { ICONS } from "./icons";
import { TOOL_KEYS } from "./keys";

function ToolButton({ name, labelled }: { name: Tool; labelled?: boolean }) {
  const pressed = useSketch(({ tool }) => tool === name);
  return (
    <Button
      icon={ICONS[name]}
      look="quiet"
      className={labelled ? "" : "icon-only"}
      aria-label={t.tools.names[name]}
      aria-keyshortcuts={TOOL_KEYS[name]}
      aria-pressed={pressed}
      title={`${t.tools.names[name]} (${TOOL_KEYS[name]})`}
      onClick={() => pickTool(pressed ? null : name)}
    >
      {labelled && <span>{t.tools.names[name]}</span>}
    </Button>
  );
}

export function Tools() {
  const selecting = useSketch(({ tool }) => tool === null);
  const snap = usePreferences((preferences) => preferences.snap);
  return (
    <div className="floating tools" role="group" aria-label={t.tools.title}>
      <IconButton icon={MousePointer2} label={t.tools.select} aria-pressed={selecting} onClick={() => pickTool(null)} />
      {(["waypoint", "scan", "corridor", "orbit", "launch_site"] as const).map((name) => (
        <ToolButton key={name} name={name} labelled />
      ))}
      <hr />
      {(["no_fly", "circle", "obstacle", "fence", "hole"] as const).map((name) => (
        <ToolButton key={name} name={name} />
      ))}
      <hr />
      <ToolButton name="measure" />
      <IconButton
        icon={Magnet}
        label={t.tools.snap}
        className="icon-only toggle"
        aria-pressed={snap}
        onClick={() => prefer({ snap: !snap })}
      />
    </div>
  );
}

/** Goes to typed coordinates. While drawing it also puts a point there, so that no shape needs a mouse. */
export function GoTo() {
  const [text, setText] = useState("");
  const [refusal, setRefusal] = useState<string | null>(null);
  const drawing = useSketch(({ tool }) => tool !== null);
  const arrive = (place: LatLon) => {
    markPlace(place);
    if (drawing) setText("");
    addPlace(place);
  };
  const go = (event: SyntheticEvent) => {
    event.preventDefault();
    setRefusal(null);
    if (drawing && text === "") pickTool(null);
    else api.position(text).then(arrive, (error: unknown) => setRefusal(causeOf(error)));
  };
  const label = drawing ? t.map.addAt : t.map.goTo;
  return (
    <form className="floating go-to" onSubmit={go}>
      <Search />
      <input
        name="go-to"
        value={text}
        autoComplete="off"
        aria-label={label}
        placeholder={label}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
        onBlur={() => setRefusal(null)}
      />
      {refusal !== null && (
        <p className="refusal" role="alert">
          {refusal}
        </p>
      )}
    </form>
  );
}
