import type L from "leaflet";
import { Fragment, useEffect, useMemo } from "react";
import type { Feature } from "../api/generated";
import { missionVertices } from "../lib/geometry";
import { pick } from "../lib/picking";
import { locate, type Chart } from "../map/chart";
import { label } from "../map/labels";
import { MapView } from "../map/MapView";
import { glowLayer, pathLayer, plannedLayer, shapeLayer, sortieLabel } from "../map/shapes";
import { useLayers } from "../map/useLayers";
import { currentMission, selectFeatures, useEditor, useMission, useSettings } from "../state/editor";
import { point, usePointing } from "../state/pointer";
import { usePreview } from "../state/preview";
import { useSketch } from "../state/sketch";
import { Drawing } from "./Drawing";
import { followSelection } from "./reshape";
import { GoTo, Tools } from "./Tools";

const MOST_LABELS = 40;
const POINTING_REACH_PX = 14;

function selectableLayer(chart: Chart, feature: Feature): L.Layer {
  return shapeLayer(chart, feature).on("click", ({ originalEvent }) => {
    const index = currentMission().features.indexOf(feature);
    selectFeatures(pick(useEditor.getState().selection.features, index, originalEvent, Number));
  });
}

function Shapes({ chart }: { chart: Chart }) {
  const { features } = useMission();
  const selected = useEditor(({ selection }) => selection.features);
  useLayers(chart, features, selectableLayer);
  useLayers(chart, selected.length > 1 ? selected.flatMap((index) => features[index] ?? []) : [], glowLayer);
  return null;
}

function Sorties({ chart }: { chart: Chart }) {
  const { preview, pending } = usePreview();
  const tracks = useMemo(() => preview?.sorties.map(({ track }) => track) ?? [], [preview]);
  const picked = usePointing(({ sortie }) => (sortie === null ? undefined : tracks[sortie]));
  useLayers(chart, tracks, plannedLayer);
  useLayers(chart, tracks.length > MOST_LABELS ? [] : tracks, sortieLabel);
  useEffect(() => picked && chart.show([pathLayer(chart, picked.points, picked.aircraft, "picked")]), [chart, picked]);
  useEffect(() => void chart.map.getContainer().classList.toggle("replanning", pending), [chart, pending]);
  return null;
}

/** Tells the height profile where the pointer is, and shows where the profile's own cursor stands. */
function ProfileLink({ chart }: { chart: Chart }) {
  const place = usePointing(({ onProfile }) => onProfile);
  useEffect(() => (place ? chart.show([label(chart.place(place), "cursor", "")]) : undefined), [chart, place]);
  useEffect(() => {
    const { map } = chart;
    const mousemove = ({ latlng, containerPoint, originalEvent }: L.LeafletMouseEvent) => {
      const reach_m = latlng.distanceTo(map.containerPointToLatLng(containerPoint.add([POINTING_REACH_PX, 0])));
      point({ onMap: originalEvent.buttons ? null : { at: locate(latlng), reach_m } });
    };
    return chart.listen({ mousemove, mouseout: () => point({ onMap: null }) });
  }, [chart]);
  return null;
}

function Camera({ chart }: { chart: Chart }) {
  const focus = useEditor((state) => state.focus);
  useEffect(() => followSelection(chart), [chart]);
  useEffect(() => {
    chart.fit(focus.places);
    return chart.show(focus.marked ? focus.places.map((place) => label(chart.place(place), "pin", "")) : []);
  }, [chart, focus]);
  return null;
}

export function PlanMap() {
  const tool = useSketch((sketch) => sketch.tool);
  const { ground } = useSettings();
  return (
    <MapView ground={ground} extent={() => missionVertices(currentMission())}>
      {(chart, turn) => (
        <>
          <Camera chart={chart} />
          <ProfileLink chart={chart} />
          <Fragment key={turn}>
            <Shapes chart={chart} />
            <Sorties chart={chart} />
          </Fragment>
          <div className="map-top">
            <Tools />
            <GoTo />
          </div>
          {tool && <Drawing key={tool} chart={chart} tool={tool} />}
        </>
      )}
    </MapView>
  );
}
