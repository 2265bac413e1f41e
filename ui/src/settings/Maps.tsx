import { FolderOpen, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, transport } from "../api/client";
import type { MapSource, NewMapSource } from "../api/generated";
import { confirmDanger } from "../components/ask";
import { IconButton } from "../components/Button";
import { Choice } from "../components/Choice";
import { Entry, Form } from "../components/Dialog";
import { t } from "../messages";
import { loadSources, showSource, useMaps, useSource } from "../state/maps";
import { attempt } from "../state/notices";
import { prefer } from "../state/preferences";
import { useMayAct } from "../state/session";

type Kind = NewMapSource["kind"];

async function describe(kind: Kind, value: (name: string) => string): Promise<NewMapSource | null> {
  if (kind === "tianditu") return { kind, key: value("key").trim() };
  if (kind === "file") {
    const path = transport.pickMapFile ? await transport.pickMapFile(t.maps.kinds.file.label) : value("path");
    return path ? { kind, path } : null;
  }
  return {
    kind,
    name: value("name"),
    url: value("url").trim(),
    attribution: value("attribution"),
    max_zoom: Number(value("max_zoom")),
    gcj02: value("gcj02") !== "",
    may_store: value("may_store") !== "",
  };
}

function AddMap() {
  const text = t.maps;
  const [kind, setKind] = useState<Kind>("file");
  const picks = kind === "file" && transport.pickMapFile;
  async function add(value: (name: string) => string) {
    const source = await describe(kind, value);
    if (source) await showSource((await api.addMap(source)).id);
  }
  return (
    <Form
      action={picks ? text.chooseFile : text.add}
      icon={picks ? FolderOpen : Plus}
      failed={text.failed}
      onSubmit={add}
    >
      <h2>{text.addTitle}</h2>
      <div className="kinds">
        {(["file", "server", "tianditu"] as const).map((option) => (
          <Choice
            key={option}
            name="kind"
            value={option}
            {...text.kinds[option]}
            checked={kind === option}
            onChange={() => setKind(option)}
          />
        ))}
      </div>
      {kind === "file" && !picks && <Entry name="path" label={text.path} required />}
      {kind === "tianditu" && <Entry name="key" label={text.key} required />}
      {kind === "server" && (
        <>
          <Entry name="url" label={text.url} placeholder={text.urlHint} required />
          <div className="columns">
            <Entry name="name" label={t.shapes.name} required />
            <Entry name="attribution" label={text.attribution} required />
            <Entry name="max_zoom" label={text.maxZoom} type="number" min={1} max={22} defaultValue={18} required />
          </div>
          <Choice type="checkbox" name="gcj02" {...text.gcj02} />
          <Choice type="checkbox" name="may_store" {...text.mayStore} />
        </>
      )}
    </Form>
  );
}

function removeMap({ id, name }: MapSource) {
  attempt("maps", t.maps.failed, async () => {
    if (!(await confirmDanger(t.maps.confirmRemove(name)))) return;
    await api.removeMap(id);
    await loadSources();
  });
}

export function MapSettings() {
  const sources = useMaps((maps) => maps.sources);
  const shown = useSource();
  const mayAct = useMayAct();
  return (
    <>
      {sources.map((source) => (
        <div key={source.id} className="spread">
          <Choice
            name="map"
            label={source.name}
            hint={[source.attribution, t.maps.offline(source.kind === "file", source.may_store)]
              .filter(Boolean)
              .join(" · ")}
            checked={source === shown}
            onChange={() => prefer({ map: source.id })}
          />
          {mayAct && source.kind !== "openstreetmap" && (
            <IconButton
              icon={Trash2}
              label={t.maps.confirmRemove(source.name).title}
              onClick={() => removeMap(source)}
            />
          )}
        </div>
      ))}
      {mayAct && <AddMap key={sources.length} />}
    </>
  );
}
