import { CalendarClock, Plus, Radio, X } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import type { When } from "../api/generated";
import { ModeBadge } from "../components/Badges";
import { Button, IconButton } from "../components/Button";
import { Choice } from "../components/Choice";
import { Dialog, Entry, Form } from "../components/Dialog";
import { settleFields } from "../components/Field";
import { Group } from "../components/Group";
import { Numbers } from "../components/Numbers";
import { datesBetween, localText } from "../lib/schedule";
import { t } from "../messages";
import { showDialog } from "../state/dialogs";
import { currentMission } from "../state/editor";
import { showJob } from "../state/station";

const HOUR_MS = 3_600_000;
const WEEKDAYS = [1, 2, 3, 4, 5, 6, 0];

const ownZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;
const inHours = (hours: number) => localText(new Date((Math.floor(Date.now() / HOUR_MS) + hours) * HOUR_MS));
// 1 January 2023 was a Sunday.
const weekdayName = (day: number) => new Date(2023, 0, 1 + day).toLocaleDateString(t.locale, { weekday: "short" });

function Repeats({ periods, onPeriods }: { periods: number[]; onPeriods: (periods: number[]) => void }) {
  const text = t.schedule;
  return (
    <>
      <div className="columns">
        <Entry name="first" type="date" label={text.firstDay} defaultValue={inHours(24).slice(0, 10)} required />
        <Entry name="last" type="date" label={text.lastDay} defaultValue={inHours(7 * 24).slice(0, 10)} required />
        <Entry name="zone" label={text.zone} defaultValue={ownZone()} list="zones" required />
        <datalist id="zones">
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
      <div className="spread">
        {WEEKDAYS.map((day) => (
          <Choice key={day} type="checkbox" name={`day-${day}`} label={weekdayName(day)} defaultChecked />
        ))}
      </div>
      {periods.map((period, index) => (
        <div key={period} className="columns">
          <Entry name={`start-${period}`} type="time" label={text.start} defaultValue="09:00" required />
          <Entry name={`end-${period}`} type="time" label={text.end} />
          {index === 0 ? (
            <Button icon={Plus} onClick={() => onPeriods([...periods, Math.max(...periods) + 1])}>
              {text.addPeriod}
            </Button>
          ) : (
            <IconButton icon={X} label={text.dropPeriod} onClick={() => onPeriods(periods.toSpliced(index, 1))} />
          )}
        </div>
      ))}
    </>
  );
}

function readWhen(kind: When["kind"], periods: number[], value: (name: string) => string): When {
  const moment = (name: string) => new Date(value(name)).toISOString();
  if (kind === "now") return { kind };
  if (kind === "at") return { kind, start: moment("start"), end: value("end") ? moment("end") : undefined };
  const weekdays = WEEKDAYS.filter((day) => value(`day-${day}`));
  return {
    kind,
    zone: value("zone"),
    days: datesBetween(value("first"), value("last"), weekdays),
    periods: periods.map((period) => ({ start: value(`start-${period}`), end: value(`end-${period}`) || undefined })),
  };
}

type Wanted = Record<"min_battery_percent" | "max_wind_m_s" | "min_free_storage_mb", number | null>;

function ScheduleDialog({ close }: { close: () => void }) {
  const text = t.schedule;
  // Nothing is picked beforehand, so that no stray key posts a job for real aircraft.
  const [live, setLive] = useState<boolean | null>(null);
  const [kind, setKind] = useState<When["kind"]>("now");
  const [periods, setPeriods] = useState([0]);
  const [wanted, setWanted] = useState<Wanted>({
    min_battery_percent: null,
    max_wind_m_s: null,
    min_free_storage_mb: null,
  });
  // Sent with every try, so that an answer lost on the way never posts the job twice.
  const [key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join("-"));

  async function post(value: (name: string) => string) {
    const { id } = await api.postJob({
      mission: currentMission(),
      crew: { kind: live ? "live" : "any_simulators" },
      when: readWhen(kind, periods, value),
      conditions: kind !== "now" && Object.values(wanted).some((limit) => limit !== null) ? wanted : null,
      priority: Number(value("priority")),
      key,
    });
    close();
    showJob(id);
  }

  return (
    <Dialog
      title={text.title(currentMission().name)}
      badge={live !== null && <ModeBadge live={live} />}
      wide
      onClose={close}
    >
      <Form
        action={live ? text.postLive : text.post}
        icon={live ? Radio : CalendarClock}
        danger={live === true}
        disabled={live === null}
        failed={text.failed}
        onSubmit={async (value) => (await settleFields()) && post(value)}
        onCancel={close}
      >
        <div className="kinds">
          <Choice name="crew" {...text.crews.live} checked={live === true} onChange={() => setLive(true)} />
          <Choice
            name="crew"
            value="simulated"
            {...text.crews.simulated}
            checked={live === false}
            onChange={() => setLive(false)}
          />
        </div>
        <div className="kinds">
          {(["now", "at", "repeat"] as const).map((option) => (
            <Choice
              key={option}
              name="when"
              value={option}
              label={text.kinds[option]}
              checked={kind === option}
              onChange={() => setKind(option)}
            />
          ))}
        </div>
        {kind === "at" && (
          <div className="columns">
            <Entry
              name="start"
              type="datetime-local"
              label={text.startIn(ownZone())}
              defaultValue={inHours(2)}
              required
            />
            <Entry name="end" type="datetime-local" label={text.end} />
          </div>
        )}
        {kind === "repeat" && <Repeats periods={periods} onPeriods={setPeriods} />}
        {kind !== "now" && (
          <Group title={text.conditions}>
            <p className="muted">{text.conditionsHint}</p>
            <Numbers
              of={wanted}
              specs={{
                min_battery_percent: { quantity: "percent", range: [0, 100], unset: text.any },
                max_wind_m_s: { quantity: "speed", unset: text.any },
                min_free_storage_mb: { quantity: "storage", unset: text.any },
              }}
              onChange={setWanted}
            />
          </Group>
        )}
        <div className="columns">
          <Entry name="priority" type="number" label={t.jobs.priority} defaultValue={0} required />
          <p className="muted">{t.jobs.priorityHint}</p>
        </div>
      </Form>
    </Dialog>
  );
}

export const showSchedule = () => void showDialog((close) => <ScheduleDialog close={close} />);
