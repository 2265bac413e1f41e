import { Database, Keyboard, Layers, LogOut, Scale, SlidersHorizontal } from "lucide-react";
import { create } from "zustand";
import { Button } from "../components/Button";
import { Choice } from "../components/Choice";
import { optionsOf, Select } from "../components/Select";
import { Tabs } from "../components/Tabs";
import { chime } from "../fly/sound";
import { t } from "../messages";
import { attempt } from "../state/notices";
import { prefer, usePreferences } from "../state/preferences";
import { signOut, stationInfo, useSession } from "../state/session";
import { ConnectionSettings } from "./Connection";
import { MapSettings } from "./Maps";
import { RuleSettings } from "./Rules";
import { showShortcuts } from "./Shortcuts";

function General() {
  const text = t.preferences;
  const { language, units, theme, sound } = usePreferences();
  const caller = useSession((session) => session.caller);
  return (
    <>
      <Select
        name="language"
        label={text.language}
        value={language}
        options={optionsOf(text.languages)}
        onChange={(language) => prefer({ language })}
      />
      <Select
        name="units"
        label={text.units}
        value={units}
        options={optionsOf(text.systems)}
        onChange={(units) => prefer({ units })}
      />
      <Select
        name="theme"
        label={text.theme}
        value={theme}
        options={optionsOf(text.themes)}
        onChange={(theme) => prefer({ theme })}
      />
      <Choice
        type="checkbox"
        label={text.sound}
        checked={sound}
        onChange={({ target }) => {
          prefer({ sound: target.checked });
          chime();
        }}
      />
      <div className="spread">
        <Button icon={Keyboard} onClick={showShortcuts}>
          {t.shortcuts.title}
        </Button>
        {caller && (
          <Button icon={LogOut} onClick={() => attempt("access", t.access.stillIn, signOut)}>
            {t.access.signOut(caller.name)}
          </Button>
        )}
      </div>
    </>
  );
}

const ICONS = { general: SlidersHorizontal, maps: Layers, database: Database, rules: Scale };
const PAGES = { general: General, maps: MapSettings, database: ConnectionSettings, rules: RuleSettings };

const usePage = create<keyof typeof PAGES>(() => "general");

export function SettingsScreen() {
  const page = usePage();
  const Page = PAGES[page];
  const { version, data_dir, offline } = stationInfo();
  return (
    <div className="screen page settings-screen">
      <section className="card">
        <Tabs icons={ICONS} labels={t.preferences.pages} current={page} onPick={(name) => usePage.setState(name)} />
        <Page />
      </section>
      <small>{t.preferences.about(version, data_dir, offline)}</small>
    </div>
  );
}
