import { Fragment, useEffect, useEffectEvent } from "react";
import type { Job, LatLon, Trail } from "../api/generated";
import { ModeBadge, modeOf } from "../components/Badges";
import { missionVertices } from "../lib/geometry";
import { FleetLayer } from "../map/aircraft";
import type { Chart } from "../map/chart";
import { MapView } from "../map/MapView";
import { pathLayer, plannedLayer, shapeLayer } from "../map/shapes";
import { useLayers } from "../map/useLayers";
import { t } from "../messages";
import { currentMission } from "../state/editor";
import { staleness, useStation } from "../state/station";
import type { JobView } from "./useJobMap";

const flownLayer = (chart: Chart, trail: Trail) => pathLayer(chart, trail.points, trail.worker_id, "flown");

function JobLayers({ chart, view }: { chart: Chart; view: JobView }) {
  useLayers(chart, view.mission.features, shapeLayer);
  useLayers(chart, view.planned, plannedLayer);
  useLayers(chart, [...view.flights.values()], flownLayer);
  return null;
}

/** Every aircraft on the board, whichever job it flies. */
function followFleet(chart: Chart) {
  const layer = new FleetLayer(chart).addTo(chart.map);

  function draw() {
    const station = useStation.getState();
    const fleet = station.workers.flatMap((worker) => {
      const { id, telemetry } = worker;
      if (!telemetry) return [];
      const [mode, stale] = [modeOf(worker.live), staleness(station, worker)];
      const caption = stale ? `${id} · ${t.aircraft.stale[stale]}` : id;
      return { ...telemetry, id, caption, tag: t.mode.short[mode], real: mode !== "rehearsal", stale: stale !== null };
    });
    layer.update(fleet, t.aircraft.onMap(fleet.length));
  }

  draw();
  const unsubscribe = useStation.subscribe(draw);
  return () => {
    unsubscribe();
    layer.remove();
  };
}

function Fleet({ chart }: { chart: Chart }) {
  useEffect(() => followFleet(chart), [chart]);
  return null;
}

/** Shows the whole of `extent` once for each subject, and after that leaves the view to the user. */
function Camera({ chart, subject, extent }: { chart: Chart; subject: unknown; extent: () => LatLon[] }) {
  const fit = useEffectEvent(() => chart.fit(extent()));
  useEffect(() => fit(), [subject]);
  return null;
}

interface Props {
  job: Job | undefined;
  view: JobView | null;
  /** An aircraft's place that the user asked to see. */
  spot: LatLon | null;
}

export function FlyMap({ job, view, spot }: Props) {
  const anyPlaced = useStation(({ workers }) => workers.some(({ telemetry }) => telemetry));
  const anyLive = useStation(({ workers }) => workers.some(({ telemetry, live }) => telemetry && live !== false));
  const extent = (): LatLon[] => {
    if (view)
      return view.planned.length > 0 ? view.planned.flatMap(({ points }) => points) : missionVertices(view.mission);
    const aircraft = useStation.getState().workers.flatMap(({ telemetry }) => telemetry ?? []);
    return aircraft.length > 0 ? aircraft : missionVertices(currentMission());
  };
  return (
    <MapView ground={view?.mission.settings.ground} extent={extent}>
      {(chart, turn) => (
        <>
          <Camera chart={chart} subject={view ? job?.id : anyPlaced} extent={extent} />
          <Camera chart={chart} subject={spot} extent={() => (spot ? [spot] : [])} />
          <Fragment key={turn}>
            {view && <JobLayers chart={chart} view={view} />}
            <Fleet chart={chart} />
          </Fragment>
          {job && (
            <div className={`map-mode ${modeOf(job.live)}`}>
              <p className="floating">
                <ModeBadge live={job.live} />
                {job.live ? t.mode.liveMeans : t.mode.rehearsalMeans}
              </p>
              {!job.live && anyLive && (
                <p className="floating">
                  <ModeBadge live />
                  {t.mode.liveToo}
                </p>
              )}
            </div>
          )}
        </>
      )}
    </MapView>
  );
}
