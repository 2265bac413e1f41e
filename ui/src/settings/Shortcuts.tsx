import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { t } from "../messages";
import { TOOL_KEYS } from "../plan/keys";
import { showDialog } from "../state/dialogs";
import type { Tool } from "../state/sketch";

export function showShortcuts() {
  const tools = (Object.entries(TOOL_KEYS) as [Tool, string][]).map(([tool, key]) => [key, t.tools.names[tool]]);
  void showDialog((close) => (
    <Dialog title={t.shortcuts.title} wide onClose={() => close()}>
      <dl className="shortcuts">
        {[...Object.entries(t.shortcuts.keys), ...tools].map(([keys, meaning]) => (
          <div key={keys} className="spread">
            <dt>{meaning}</dt>
            <dd>
              <kbd>{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
      <footer>
        <Button onClick={() => close()}>{t.app.close}</Button>
      </footer>
    </Dialog>
  ));
}
