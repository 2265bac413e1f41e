import { CircleCheck, Lock, Plug } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import type { Connection, Server } from "../api/generated";
import { confirmDanger } from "../components/ask";
import { Choice } from "../components/Choice";
import { Entry, Failure, Form } from "../components/Dialog";
import { useFetched } from "../lib/useFetched";
import { t } from "../messages";
import { notifyDone } from "../state/notices";
import { useMayAct } from "../state/session";
import { useStation } from "../state/station";

const BLANK: Server = {
  host: "",
  port: 5432,
  database: "artex",
  user: "",
  password: null,
  tls: "verify",
  root_certificate: null,
};

function ServerFields({ server, stored }: { server: Server; stored: boolean }) {
  const text = t.connection;
  const [tls, setTls] = useState(server.tls);
  return (
    <div className="server">
      <Entry name="host" label={text.host} defaultValue={server.host} required />
      <Entry name="port" label={text.port} defaultValue={server.port} required inputMode="numeric" />
      <Entry name="database" label={text.database} defaultValue={server.database} required />
      <Entry name="user" label={text.user} defaultValue={server.user} required />
      <Entry name="password" label={text.password} type="password" placeholder={stored ? text.passwordKept : ""} />
      <fieldset>
        <legend>{text.protection}</legend>
        {(["verify", "encrypt", "off"] as const).map((mode) => (
          <Choice
            key={mode}
            name="tls"
            value={mode}
            {...text.tls[mode]}
            checked={tls === mode}
            onChange={() => setTls(mode)}
          />
        ))}
      </fieldset>
      <label className="field stacked certificate" hidden={tls !== "verify"}>
        {text.certificate}
        <textarea
          name="certificate"
          rows={2}
          spellCheck={false}
          placeholder={text.certificateHint}
          defaultValue={server.root_certificate ?? ""}
        />
      </label>
    </div>
  );
}

function readServer(value: (name: string) => string): Connection {
  const port = /^\d+$/.test(value("port").trim()) ? Number(value("port")) : 0;
  if (port < 1 || port > 65_535) throw new Error(t.connection.badPort);
  return {
    kind: "server",
    host: value("host"),
    port,
    database: value("database"),
    user: value("user"),
    password: value("password") || null,
    tls: value("tls") as Server["tls"],
    root_certificate: value("certificate").trim() || null,
  };
}

function ConnectionForm({ stored, onChanged }: { stored: Connection; onChanged: () => void }) {
  const text = t.connection;
  const [kind, setKind] = useState(stored.kind);

  async function connect(value: (name: string) => string) {
    const connection: Connection = kind === "server" ? readServer(value) : { kind: "private" };
    const flying = useStation.getState().workers.some(({ phase }) => phase === "flying");
    if (flying && !(await confirmDanger(text.whileFlying))) return;
    await api.connect(connection);
    onChanged();
    notifyDone("connection", text.changed);
  }

  const disabled = !useMayAct() || (kind === "private" && stored.kind === "private");
  return (
    <Form action={text.connect} icon={Plug} failed={text.failed} disabled={disabled} onSubmit={connect}>
      <div className="kinds">
        {(["private", "server"] as const).map((option) => (
          <Choice
            key={option}
            name="kind"
            {...text.kinds[option]}
            checked={kind === option}
            onChange={() => setKind(option)}
          />
        ))}
      </div>
      {kind === "server" && (
        <ServerFields server={stored.kind === "server" ? stored : BLANK} stored={stored.kind === "server"} />
      )}
    </Form>
  );
}

export function ConnectionSettings() {
  const text = t.connection;
  const lost = useStation((state) => state.lost);
  const database = useStation((state) => state.database);
  const { value: stored, failure, refresh } = useFetched(api.connection, lost);
  return (
    <>
      <p className="muted">{text.purpose}</p>
      {!lost && database.state === "ready" && (
        <p className="with-icon state completed" role="status">
          <CircleCheck />
          {text.connected(database.server)}
        </p>
      )}
      {stored?.kind === "environment" ? (
        <p className="with-icon">
          <Lock />
          {text.environment}
        </p>
      ) : (
        stored && <ConnectionForm stored={stored} onChanged={refresh} />
      )}
      {failure && <Failure title={text.unreadable} cause={failure} />}
    </>
  );
}
