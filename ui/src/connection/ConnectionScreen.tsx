import { CircleCheck, LoaderCircle, Lock, OctagonAlert, Plug } from "lucide-react";
import { useEffect, useState, type ComponentProps, type SyntheticEvent } from "react";
import { api } from "../api/client";
import type { Connection, Server } from "../api/generated";
import { Button } from "../components/Button";
import { Choice } from "../components/Choice";
import { t } from "../messages";
import { causeOf, confirmDanger, notify } from "../state/notices";
import { stationInfo } from "../state/session";
import { useStation } from "../state/station";

const text = t.connection;

const BLANK: Server = {
  host: "",
  port: 5432,
  database: "artex",
  user: "",
  password: null,
  tls: "verify",
  root_certificate: null,
};

function Entry({ label, ...input }: ComponentProps<"input"> & { label: string }) {
  return (
    <label className="field stacked">
      {label}
      <input autoComplete="off" spellCheck={false} {...input} />
    </label>
  );
}

function ServerFields({ server, stored }: { server: Server; stored: boolean }) {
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

function readServer(form: FormData): Connection {
  const value = (name: string) => form.get(name) as string;
  const port = /^\d+$/.test(value("port").trim()) ? Number(value("port")) : 0;
  if (port < 1 || port > 65_535) throw new Error(text.badPort);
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

function Failure({ title, cause }: { title: string; cause: string }) {
  return (
    <p className="alarm" role="alert">
      <OctagonAlert />
      <span>
        <b>{title}</b>
        <br />
        {cause}
      </span>
    </p>
  );
}

function ConnectionForm({ stored, onChanged }: { stored: Connection; onChanged: (connection: Connection) => void }) {
  const [kind, setKind] = useState(stored.kind);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);

  async function connect(form: FormData) {
    const connection: Connection = kind === "server" ? readServer(form) : { kind: "private" };
    const flying = useStation.getState().workers.some(({ phase }) => phase === "flying");
    if (flying && !(await confirmDanger(text.whileFlying))) return;
    await api.connect(connection);
    onChanged(connection);
    notify({ tone: "success", topic: "connection", title: text.changed });
  }

  const submit = (event: SyntheticEvent<HTMLFormElement>) => {
    event.preventDefault();
    setBusy(true);
    setFailure(null);
    connect(new FormData(event.currentTarget))
      .catch((error: unknown) => setFailure(causeOf(error)))
      .finally(() => setBusy(false));
  };

  return (
    <form onSubmit={submit}>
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
      {failure !== null && <Failure title={text.failed} cause={failure} />}
      <Button
        type="submit"
        icon={busy ? LoaderCircle : Plug}
        look="primary"
        aria-busy={busy}
        disabled={busy || (kind === "private" && stored.kind === "private")}
      >
        {text.connect}
      </Button>
    </form>
  );
}

function Status() {
  const database = useStation((state) => state.database);
  const lost = useStation((state) => state.lost);
  if (lost || database.state !== "ready") return null;
  return (
    <p className="with-icon state completed" role="status">
      <CircleCheck />
      {text.connected(database.server)}
    </p>
  );
}

export function ConnectionScreen() {
  const [stored, setStored] = useState<Connection | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const lost = useStation((state) => state.lost);
  const { version, data_dir, offline } = stationInfo();
  useEffect(() => {
    if (!lost) api.connection().then(setStored, (error: unknown) => setFailure(causeOf(error)));
  }, [lost]);

  return (
    <div className="screen connection-screen">
      <section className="card">
        <header className="spread">
          <h2>{text.title}</h2>
          <Status />
        </header>
        <p className="muted">{text.purpose}</p>
        {stored?.kind === "environment" ? (
          <p className="with-icon">
            <Lock />
            {text.environment}
          </p>
        ) : stored ? (
          <ConnectionForm stored={stored} onChanged={setStored} />
        ) : (
          failure !== null && <Failure title={text.unreadable} cause={failure} />
        )}
      </section>
      <small className="muted">{text.about(version, data_dir, offline)}</small>
    </div>
  );
}
