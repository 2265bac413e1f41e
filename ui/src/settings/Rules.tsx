import { api } from "../api/client";
import { Failure } from "../components/Dialog";
import { Field } from "../components/Field";
import { useFetched } from "../lib/useFetched";
import { t } from "../messages";
import { useStation } from "../state/station";

/** The board's own settings. The board judges each value, and an empty one means its default. */
export function RuleSettings() {
  const epoch = useStation((station) => station.epoch);
  const { value: settings, failure, refresh } = useFetched(api.settings, epoch);
  return (
    <div className="form rules">
      <p className="muted">{t.preferences.rulesHint}</p>
      {failure && <Failure cause={failure} />}
      {settings?.map(({ key, about, value, default_value }) => (
        <Field
          key={key}
          name={key}
          label={t.preferences.rules[key] ?? about}
          text={value}
          placeholder={default_value}
          onCommit={(text) => api.setSetting(key, text.trim() || default_value).then(refresh)}
        />
      ))}
    </div>
  );
}
