import { useEffect, useEffectEvent, useState } from "react";
import { causeOf } from "../state/notices";

/** What `fetch` answers, asked again on `refresh` or when `key` changes. The last answer stays until the next. */
export function useFetched<Value>(fetch: () => Promise<Value>, key: unknown = null) {
  const [state, setState] = useState<{ value?: Value; failure?: string }>({});
  const [turn, setTurn] = useState(0);
  const ask = useEffectEvent(fetch);
  useEffect(() => {
    let current = true;
    ask().then(
      (value) => current && setState({ value }),
      (error: unknown) => current && setState({ failure: causeOf(error) }),
    );
    return () => void (current = false);
  }, [key, turn]);
  return { ...state, refresh: () => setTurn((count) => count + 1) };
}
